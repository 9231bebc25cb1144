"""RIPPER's rules for one class: build them, optimise them, and drop those that do not pay."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Bools
from algorithms.learners.rules.ripper.description_length import Coding
from algorithms.learners.rules.ripper.growing import GrownRule, RuleGrower

MOST_SURPLUS = 64  # bits above the shortest description so far, at which building stops


class _Reduced(NamedTuple):
    rules: list[GrownRule]
    bits: float  # the length of their description


class ClassRules:
    def __init__(self, grower: RuleGrower, rows: Bools, conditions: int, check_error: bool) -> None:
        """`rows` are those that the rules of earlier classes left, and the grower aims at the class."""
        self._grower, self._rows, self._check_error = grower, rows, check_error
        self._coding = Coding(conditions, *grower.tally(rows))

    def learn(self, optimizations: int) -> list[GrownRule]:
        rules = self._completed([])
        for _ in range(optimizations):
            for place in range(len(rules)):
                rules[place] = self._best_variant(rules, place)
            rules = self._reduced(self._completed(rules)).rules
        return rules if optimizations else self._reduced(rules).rules

    def _completed(self, rules: list[GrownRule]) -> list[GrownRule]:
        """With more rules for the rows of the class that these leave."""
        rules, left = list(rules), self._left_by(rules)
        shortest = self._bits(rules, self._rows & ~left)
        while self._grower.tally(left).hits > 0:
            rule = self._grower.rule(*self._grower.split(left), "built")
            if rule is None:
                break
            hits, cover = self._grower.tally(left & rule.covers)
            left = left & ~rule.covers
            bits = self._bits([*rules, rule], self._rows & ~left)
            if bits > shortest + MOST_SURPLUS or (self._check_error and hits <= cover / 2):
                break
            rules.append(rule)
            shortest = min(shortest, bits)
        return rules

    def _best_variant(self, rules: list[GrownRule], place: int) -> GrownRule:
        """The rule itself, a replacement grown from nothing, or a revision grown from it."""
        before, original, after = rules[:place], rules[place], rules[place + 1 :]
        left = self._left_by(before)
        if not self._grower.tally(left & original.covers).hits:
            return original
        growing, pruning = self._grower.split(left)
        pruning &= self._left_by(after)  # the other rules settle the rest, whatever this one does
        replacement = self._grower.rule(growing, pruning, "replaced")
        revision = self._grower.rule(growing, pruning, "revised", original.history.conditions)
        variants = [original]
        for rival in (revision, replacement):
            if rival is not None and rival.history.conditions != original.history.conditions:
                variants.append(rival)
        if len(variants) == 1:
            return original
        return min(variants, key=lambda rule: round(self._reduced([*before, rule, *after], place + 1).bits, 6))

    def _reduced(self, rules: list[GrownRule], first: int = 0) -> _Reduced:
        """Without each rule, from the last back to `first`, that lengthens the description."""
        kept, times_covered = list(rules), np.zeros(len(self._rows), np.int32)
        for rule in rules:
            times_covered += rule.covers
        hits, cover = self._grower.tally(self._rows & (times_covered > 0))
        for place in reversed(range(first, len(rules))):
            self._grower.run.check()
            rule = rules[place]
            own_hits, own_cover = self._grower.tally(self._rows & rule.covers & (times_covered == 1))
            saved = self._coding.error_bits(hits - own_hits, cover - own_cover) - self._coding.error_bits(hits, cover)
            mostly_wrong = self._check_error and own_hits <= own_cover / 2
            if mostly_wrong or saved <= self._coding.rule_bits(rule.history.kept):
                del kept[place]
                times_covered -= rule.covers
                hits, cover = hits - own_hits, cover - own_cover
        return _Reduced(kept, self._bits(kept, self._rows & (times_covered > 0)))

    def _bits(self, rules: list[GrownRule], covered: Bools) -> float:
        of_rules = sum(self._coding.rule_bits(rule.history.kept) for rule in rules)
        return of_rules + self._coding.error_bits(*self._grower.tally(covered))

    def _left_by(self, rules: list[GrownRule]) -> Bools:
        left = self._rows.copy()
        for rule in rules:
            left &= ~rule.covers
        return left
