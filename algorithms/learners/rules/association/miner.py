"""The miner of rules `items → class`, or `items → mean`: level by level, and one class at a time.

A rule that covers the same rows as one of its sub-rules says nothing new, nor does one that extends a faultless
rule. Neither is mined. A learner's own pruning also happens here, so that the bound is spent on useful rules.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Floats, Run
from algorithms.learners.rules.association.items import Items
from algorithms.learners.rules.association.itemsets import Best, Itemsets
from algorithms.learners.rules.association.levels import LevelSearch


class Sieve:
    """Prunes a rule by comparing it with its sub-rules of the same class. This one keeps every rule."""

    stage = ""  # says which rules pass
    inherited = False  # all sub-rules count, and not just those with one item less

    def bar(self, rules: Itemsets) -> Floats:
        """What a rule's extensions are compared with. The rule without items is asked too."""
        return rules.merit

    def keeps(self, rules: Itemsets, bars: Floats) -> Bools:
        """`bars` has the highest among each rule's sub-rules."""
        return np.ones(len(rules), np.bool_)

    def extends(self, rules: Itemsets) -> Bools:
        return np.ones(len(rules), np.bool_)


class MiningLimits(NamedTuple):
    least_hits: float
    least_merit: float
    max_length: int
    max_rules: int  # kept in all, and extended at each length for each class


class Mined(NamedTuple):
    rules: Itemsets  # by rank
    found: int  # that meet both minima
    sifted: int  # of those, that passed the sieve
    hit_length: bool
    hit_rules: bool


def mine(items: Items, limits: MiningLimits, sieve: Sieve, run: Run, *, numeric: bool = False) -> Mined:
    miner = _Miner(items, limits, sieve, numeric, Best(limits.max_rules))
    labels = np.flatnonzero((items.totals >= limits.least_hits) & (items.totals > 0)).tolist()
    for label in labels:
        miner.mine_class(label, run.part(1 / len(labels)))
    rules, hit_rules = miner.best.kept(), miner.hit_rules or miner.best.overflowed
    return Mined(rules.take(rules.ranking()), miner.found, miner.best.offered, miner.hit_length, hit_rules)


@dataclass
class _Miner:
    items: Items
    limits: MiningLimits
    sieve: Sieve
    numeric: bool
    best: Best
    found: int = 0
    hit_length: bool = False
    hit_rules: bool = False

    def mine_class(self, label: int, run: Run) -> None:
        items = self.items
        search = LevelSearch(items.bits, items.attributes, items.layout, self.limits.least_hits, label, self.numeric)
        level = search.root(run)
        level.bars[:] = self.sieve.bar(level)
        attributes = len(set(items.attributes.tolist()))
        longest = min(self.limits.max_length, attributes)
        for length in range(1, longest + 1):
            if not len(level):
                break
            following = Best(self.limits.max_rules)
            for frequent in search.after(level, run.part(1 / longest)):
                extendable = self._sift(frequent, level)
                if length < longest:
                    following.add(extendable)
                elif len(extendable) and length < attributes:
                    self.hit_length = True
            level = following.kept()
            self.hit_rules |= following.overflowed
        run.progress(1)

    def _sift(self, rules: Itemsets, level: Itemsets) -> Itemsets:
        """Store the rules that pass, and give those worth extending."""
        perfect = 0.0 if self.numeric else 1.0
        news = (rules.cover < level.cover[rules.subsets].min(axis=1)) & (
            level.merit[rules.subsets].max(axis=1) < perfect
        )
        rules = rules.take(news)
        bars, own = level.bars[rules.subsets].max(axis=1), self.sieve.bar(rules)
        rules.bars[:] = np.maximum(own, bars) if self.sieve.inherited else own
        confident = rules.merit >= self.limits.least_merit
        self.found += int(confident.sum())
        self.best.add(rules.take(confident & self.sieve.keeps(rules, bars)))
        return rules.take((rules.merit < perfect) & self.sieve.extends(rules))
