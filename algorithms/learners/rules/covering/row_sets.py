"""The rows that remain to be covered, and those of the beam's recent members."""

import numpy as np

from algorithms.core import Codes, Dataset, Run
from algorithms.core.conditions import Condition
from algorithms.learners.rules.covering.search_space import RowSet, Space

MOST_BYTES = 2**27


class RowSets:
    """One rule's search passes through much the same candidates as the last, so their tallies are kept.

    Taking the few rows covered since then out of a tally is far quicker than making a new one.
    """

    def __init__(self, data: Dataset, most_kept: int, run: Run) -> None:
        self.space, self._data = Space.of(data, run), data
        self._removed, self._removals = np.empty(len(data), np.int32), 0
        self._recent: dict[frozenset[Condition], tuple[RowSet, Codes, int]] = {}
        self.remaining = self._tallied(np.arange(len(data), dtype=np.int32))
        self._room = min(MOST_BYTES // (5 * len(data) + self.remaining.blocks.nbytes), most_kept)

    def remove(self, rows: Codes) -> None:
        self._move(rows, -1.0, self.remaining)
        self._removed[self._removals : self._removals + len(rows)] = rows
        self._removals += len(rows)

    def restore(self) -> None:
        self._move(self._removed[: self._removals], 1.0, self.remaining)
        self._removals = 0
        self._recent.clear()

    def meeting(self, condition: Condition, within: Codes | None) -> Codes:
        """The remaining rows, among those or else among all, that meet the condition."""
        if within is not None:
            rows = within.compress(condition.holds(self._data.columns[condition.attribute].take(within)))
        else:
            place, labels = self._data.schema.inputs.index(condition.attribute), condition.labels
            bounds = (condition.low, condition.high) if labels is None else (labels[0] - 1, labels[0])
            start, end = np.searchsorted(self.space.values[place], bounds, side="right")
            rows = np.sort(self.space.order[place, start:end])  # memory is read faster in order
        return rows.compress(self.remaining.inside.take(rows))

    def tally(self, rule: frozenset[Condition], last: Condition, within: Codes | None) -> tuple[RowSet, Codes]:
        """Of a rule that adds a condition to those rows; and its own rows, some of which may be gone."""
        if rule in self._recent:
            tally, rows, removals = self._recent.pop(rule)
            gone = self._removed[removals : self._removals]
            self._move(gone.compress(tally.inside.take(gone)), -1.0, tally)
        else:
            rows = self.meeting(last, within)
            tally = self._tallied(rows)
        self._recent[rule] = tally, rows, self._removals
        if len(self._recent) > self._room:
            del self._recent[next(iter(self._recent))]
        return tally, rows

    def _tallied(self, rows: Codes) -> RowSet:
        classes = len(self._data.schema.classes)
        blocks = np.zeros((len(self.space.edges) + 1, classes + 1))
        tally = RowSet(np.zeros(len(self._data), np.bool_), blocks, np.zeros(classes))
        self._move(rows, 1.0, tally)
        return tally

    def _move(self, rows: Codes, sign: float, into: RowSet) -> None:
        from algorithms.learners.rules.covering import beam_kernels

        beam_kernels.move(self.space, rows, sign, into)
