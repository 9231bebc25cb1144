"""All the frequent sets and rules at one support, as far as the bounds allow."""

from typing import Literal, NamedTuple

from algorithms.core import Bools, Run
from algorithms.learners.rules.association.itemsets import Itemsets
from algorithms.learners.rules.association.levels import LevelSearch
from algorithms.unsupervised.associations.lattice import Lattice, RuleSides

Bound = Literal["", "max_sets", "max_rules"]


class SearchBounds(NamedTuple):
    max_length: int | None
    max_sets: int
    max_rules: int


class Findings(NamedTuple):
    """A level that would pass a bound is left out whole, so the result is complete for the shorter sets."""

    sets: Lattice
    rules: RuleSides
    improving: Bools
    bound: Bound  # the one that ended the search

    @property
    def longest(self) -> int:
        return int(self.sets.lengths[-1])


def find_rules(search: LevelSearch, least_confidence: float, bounds: SearchBounds, run: Run) -> Findings:
    levels, bound = _frequent_levels(search, bounds, run)
    sets, parts, room = Lattice.of(levels), [], bounds.max_rules
    for length in range(2, len(levels)):
        found = sets.rules(length, least_confidence, room, run)
        if found is None:
            sets, bound = Lattice.of(levels[:length]), "max_rules"
            break
        parts.append(found)
        room -= len(found.both)
    rules = RuleSides.joined(parts)
    return Findings(sets, rules, sets.improving(rules, run), bound)


def _frequent_levels(search: LevelSearch, bounds: SearchBounds, run: Run) -> tuple[list[Itemsets], Bound]:
    levels, room = [search.root(run)], bounds.max_sets
    while len(levels) - 1 != bounds.max_length:
        run.announce(f"sets of size {len(levels)}")
        parts = []
        for part in search.after(levels[-1], run.part((1 - run.fraction) / 3)):
            parts.append(part)
            room -= len(part)
            if room < 0:
                return levels, "max_sets"
        level = Itemsets.joined(parts)
        if not len(level):
            break
        levels.append(level)
    return levels, ""
