"""The frequent sets, each linked to its subsets, and the rules that part a set into two sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Codes, Floats, Ints, Run
from algorithms.learners.rules.association.items import NO_ITEM
from algorithms.learners.rules.association.itemsets import Itemsets

SETS_AT_ONCE = 20_000
RULES_AT_ONCE = 1000


class RuleSides(NamedTuple):
    """By rule, the numbers of three sets."""

    left: Ints
    right: Ints
    both: Ints

    @staticmethod
    def joined(parts: Sequence["RuleSides"]) -> "RuleSides":
        none = np.empty(0, np.int64)
        return RuleSides(*(np.concatenate(side) for side in zip((none, none, none), *parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Lattice:
    """Sets are numbered level by level, and in the order of their items. Set 0 is the empty one."""

    items: Codes  # sets by places, padded with NO_ITEM
    subsets: Codes  # for each of those items, the set without it
    counts: Floats
    lengths: Ints

    @staticmethod
    def of(levels: Sequence[Itemsets]) -> "Lattice":
        every, sizes = Itemsets.joined(levels), [len(level) for level in levels]
        lengths = np.repeat(np.arange(len(levels)), sizes)
        start_of_level_before = np.cumsum([0, 0, *sizes])[lengths]
        subsets = (every.subsets + start_of_level_before[:, None]).astype(np.int32)
        return Lattice(every.items, subsets, every.cover.copy(), lengths)

    @property
    def total(self) -> float:
        """The weight of all the baskets, since each holds the empty set."""
        return float(self.counts[0])

    @cached_property
    def _item_count(self) -> int:
        return int(self.items.max(initial=0)) + 1

    @cached_property
    def _keys(self) -> Ints:
        """Of every set but the empty one, rising: made of its last item and the set before that item."""
        sets, last = np.arange(1, len(self.items)), self.lengths[1:] - 1
        keys: Ints = self.subsets[sets, last].astype(np.int64) * self._item_count + self.items[sets, last]
        return keys

    def _extended(self, sets: Ints, items: Codes) -> Ints:
        """Each set with one later item more. Those sets must be frequent."""
        return 1 + np.searchsorted(self._keys, sets * self._item_count + items)

    def rules(self, length: int, least_confidence: float, most: int, run: Run) -> RuleSides | None:
        """Those with so many items in all, or None if there are more than `most`.

        Items move to the right side one by one. That never raises the confidence, so a rule that fails is not followed.
        """
        sets, parts, found = np.flatnonzero(self.lengths == length), [], 0
        for start in range(0, len(sets), SETS_AT_ONCE):
            both = sets[start : start + SETS_AT_ONCE]
            left, right, last_moved = both, np.zeros_like(both), np.full(len(both), -1)
            for moved in range(length - 1):
                run.check()
                rule, place = np.nonzero(np.arange(length) > last_moved[:, None])
                shorter = self.subsets[left[rule], place - moved].astype(np.int64)
                confident = self.counts[both[rule]] >= least_confidence * self.counts[shorter]
                rule, last_moved, left = rule[confident], place[confident], shorter[confident]
                both = both[rule]
                right = self._extended(right[rule], self.items[both, last_moved])
                parts.append(RuleSides(left, right, both))
                found += len(both)
                if found > most:
                    return None
        return RuleSides.joined(parts)

    def highest_confidence(self) -> float:
        """Of the rules with one item on the right, which no other rule beats."""
        sets, places = np.nonzero((self.items != NO_ITEM) & (self.lengths > 1)[:, None])
        return float((self.counts[sets] / self.counts[self.subsets[sets, places]]).max(initial=0))

    def improving(self, rules: RuleSides, run: Run) -> Bools:
        """Which rules are more confident than with any part of their left side, even with none of it."""
        confidence = self.counts[rules.both] / self.counts[rules.left]
        improves = np.ones(len(confidence), np.bool_)
        for start in range(0, len(confidence), RULES_AT_ONCE):
            rule = np.arange(start, min(start + RULES_AT_ONCE, len(confidence)))
            left, both, last_dropped = rules.left[rule], rules.both[rule], np.full(len(rule), NO_ITEM)
            while len(rule):
                run.check()
                droppable = (self.items[left] > last_dropped[:, None]) & improves[rule, None]
                source, place = np.nonzero(droppable)
                rule, left, both = rule[source], left[source], both[source]
                last_dropped = self.items[left, place]
                place_in_both = (self.items[both] == last_dropped[:, None]).argmax(axis=1)
                left = self.subsets[left, place].astype(np.int64)
                both = self.subsets[both, place_in_both].astype(np.int64)
                improves[rule[self.counts[both] / self.counts[left] >= confidence[rule]]] = False
        return improves
