"""Grow one rule on some of the rows, and prune it on the others."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core import Bools, Dataset, Floats, Run, Stored, first_highest, require, require_shape
from algorithms.core.conditions import Condition
from algorithms.learners.rules.sorted_rows import SortedRows
from algorithms.numerics.held_back import set_aside

RuleOrigin = Literal["built", "replaced", "revised"]


@dataclass(frozen=True, eq=False)
class RuleHistory(Stored, tag="rule-history"):
    """How a rule came about. Line k of each array is about its first k conditions, from none to all."""

    origin: RuleOrigin
    grown: tuple[Condition, ...]
    growing: Floats  # the weight covered in the rule's class, and in all
    pruning: Floats  # the same among the rows set aside
    worth: Floats  # what pruning made highest
    kept: int  # conditions

    def check(self) -> None:
        lines = len(self.grown) + 1
        for array, shape in ((self.growing, (lines, 2)), (self.pruning, (lines, 2)), (self.worth, (lines,))):
            require_shape(array, shape, "a rule's history")
            require(np.isfinite(array) & (array >= 0), "a rule's history")
        require(1 <= self.kept < lines, "a rule's history")

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.grown[: self.kept]

    @property
    def gains(self) -> Floats:
        """FOIL's gain of each condition, in bits."""
        hits, cover = self.growing.T
        gains: Floats = hits[1:] * np.diff(np.log2((hits + 1) / (cover + 1)))
        return gains


class Tally(NamedTuple):
    hits: float  # the weight of some rows in the rule's class
    cover: float  # and in all classes


class GrownRule(NamedTuple):
    history: RuleHistory
    covers: Bools  # by training row


class RuleGrower:
    """Sets of rows are masks over all the training rows."""

    def __init__(self, data: Dataset, min_cover: float, parts: int | None, run: Run) -> None:
        """One of the parts is set aside for pruning; with None, nothing is pruned."""
        self.data, self.run, self.sorted = data, run, SortedRows(data, run.part(0))
        self._least_hits, self._parts, self._random = min_cover - 1e-9, parts, run.random()
        self._targets = data.without([index for index in range(len(data.schema)) if index != data.schema.target_index])
        self._weights = self._own_weights = self.sorted.cases.weights

    def aim_at(self, label: int) -> None:
        self._own_weights = self._weights * (self.data.target == label)

    def tally(self, rows: Bools) -> Tally:
        places = np.flatnonzero(rows)
        return Tally(float(self._own_weights[places].sum()), float(self._weights[places].sum()))

    def split(self, rows: Bools) -> tuple[Bools, Bools]:
        """Into those to grow on and those to prune on, anew at each call."""
        aside = np.zeros(len(rows), np.bool_)
        if self._parts is not None:
            draw = self.run.part(0, seed=int(self._random.integers(2**31)))
            aside[rows] = set_aside(self._targets.take(rows), draw, self._parts)
        return rows & ~aside, aside

    def rule(
        self, growing: Bools, pruning: Bools, origin: RuleOrigin, start: tuple[Condition, ...] = ()
    ) -> GrownRule | None:
        """None if no condition gains anything."""
        grown = self._grow(growing, start)
        if not grown:
            return None
        on_growing, on_pruning = self._tallies(grown, growing), self._tallies(grown, pruning)
        hits, cover = on_pruning.T
        if origin == "built":
            worth = (hits + 1) / (cover + 2)
        else:
            negatives_left_out = (cover[0] - hits[0]) - (cover - hits)
            worth = np.maximum(hits + negatives_left_out, 0) / (cover[0] or 1)
        # Without a row of the class to judge by, pruning could only tell the rule to cover nothing.
        kept = 1 + int(first_highest(worth[1:])) if hits[0] > 0 else len(grown)
        history = RuleHistory(origin, grown, on_growing, on_pruning, worth, kept)
        return GrownRule(history, self._meeting(history.conditions))

    def _grow(self, rows: Bools, start: tuple[Condition, ...]) -> tuple[Condition, ...]:
        """Add the condition of the highest gain, until none gains."""
        grown, working = list(start), self.sorted.working
        chosen = (rows & self._meeting(start)).astype(np.int32)
        size = self.sorted.bring_forward(self.sorted.cases.order, working, 0, len(rows), chosen, 1)
        while size:
            self.run.check()
            place, low, high, above = self.sorted.kernels.best_condition(
                self.sorted.table, working, size, self._weights, self._own_weights, self._least_hits
            )
            if place < 0:
                break
            grown.append(condition := self.sorted.condition(place, low, high, above))
            covered = self.sorted.rows(working, 0, size)
            chosen[covered] = condition.holds(self.data.columns[condition.attribute][covered])
            size = self.sorted.bring_forward(working, working, 0, size, chosen, 1)
        return tuple(grown)

    def _tallies(self, conditions: tuple[Condition, ...], among: Bools) -> Floats:
        rows, tallies = np.flatnonzero(among), [self.tally(among)]
        for condition in conditions:
            rows = rows[condition.holds(self.data.columns[condition.attribute][rows])]
            tallies.append(Tally(self._own_weights[rows].sum(), self._weights[rows].sum()))
        return np.array(tallies)

    def _meeting(self, conditions: tuple[Condition, ...]) -> Bools:
        rows = np.ones(len(self.data), np.bool_)
        for condition in conditions:
            rows &= condition.holds(self.data.columns[condition.attribute])
        return rows
