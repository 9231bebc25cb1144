"""Rows that a fold must not part: those of one group, or of one moment in time."""

import heapq
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, Ints, read_only
from algorithms.core.stored import Stored, require

NO_TIME = -1  # such a row is in no fold, since nobody knows whether it is past or future


@dataclass(frozen=True, eq=False)
class Fold:
    """Positions in the data."""

    training: Ints
    test: Ints


@dataclass(frozen=True, eq=False)
class Blocks(Stored, tag="blocks"):
    """They follow the rows into every fold, so that a learner's inner folds keep the rule of the outer ones."""

    kind: Literal["group", "time"]
    keys: Ints  # for each row: its group's number, or the rank of its time

    def check(self) -> None:
        require(self.keys.ndim == 1 and (self.keys >= (NO_TIME if self.kind == "time" else 0)).all(), "the folds' rule")

    def take(self, rows: Array | slice) -> "Blocks":
        return Blocks(self.kind, read_only(self.keys[rows]))

    def count(self) -> int:
        return len(np.unique(self.keys[self.keys != NO_TIME]))

    def most_folds(self) -> int:
        """The earliest stretch of time only trains."""
        return self.count() - 1 if self.kind == "time" else self.count()

    def folds(self, count: int, labels: Array | None, random: np.random.Generator) -> list[Fold]:
        """`count` is at most `most_folds`. With `labels`, the classes are spread over the folds as groups allow."""
        if self.kind == "time":
            stretch = self._stretches(count + 1)
            earlier = [np.flatnonzero((stretch >= 0) & (stretch <= fold)) for fold in range(count)]
            return [Fold(earlier[fold], np.flatnonzero(stretch == fold + 1)) for fold in range(count)]
        part = self._parts(count, labels, random)
        return [Fold(np.flatnonzero(part != fold), np.flatnonzero(part == fold)) for fold in range(count)]

    def split(self, training_share: float, random: np.random.Generator) -> Fold:
        """The earliest rows train, or else groups that are drawn at random. There must be two blocks."""
        known = np.flatnonzero(self.keys != NO_TIME)
        _, block, sizes = np.unique(self.keys[known], return_inverse=True, return_counts=True)
        order = np.arange(len(sizes)) if self.kind == "time" else random.permutation(len(sizes))
        ends = np.cumsum(sizes[order])[:-1]
        last = int(np.abs(ends - training_share * len(known)).argmin())
        trains = np.isin(block, order[: last + 1])
        return Fold(known[trains], known[~trains])

    def _stretches(self, count: int) -> Ints:
        """For each row, which of that many stretches of time it lies in. They hold about as many rows each."""
        known = self.keys != NO_TIME
        _, moment, sizes = np.unique(self.keys[known], return_inverse=True, return_counts=True)
        middles = np.cumsum(sizes) - sizes / 2
        later = np.arange(1, count)
        starts = np.searchsorted(middles, later * sizes.sum() / count)
        # However uneven the moments are, every stretch gets at least one.
        starts = np.maximum.accumulate(np.clip(starts - later, 0, len(sizes) - count)) + later
        stretch = np.full(len(self.keys), NO_TIME)
        stretch[known] = np.searchsorted(starts, moment, side="right")
        return stretch

    def _parts(self, count: int, labels: Array | None, random: np.random.Generator) -> Ints:
        """Class by class, and large groups first, each goes to the part that has the fewest rows of its class."""
        _, first, group, sizes = np.unique(self.keys, return_index=True, return_inverse=True, return_counts=True)
        kinds = np.zeros(len(sizes), np.int64) if labels is None else _commonest(labels, group, first)
        # Only roughly by size, or else groups of unequal sizes would give the same folds under every seed.
        order = np.lexsort((-sizes * random.uniform(0.5, 1.5, len(sizes)), kinds))
        part_of, totals = np.empty(len(sizes), np.int64), [0] * count
        for members in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1):
            emptiest = [(0, total, part) for part, total in enumerate(totals)]
            heapq.heapify(emptiest)
            for member, size in zip(members.tolist(), sizes[members].tolist(), strict=True):
                of_class, _, part = emptiest[0]
                part_of[member] = part
                totals[part] += size
                heapq.heapreplace(emptiest, (of_class + size, totals[part], part))
        parts: Ints = part_of[group]
        return parts


def _commonest(labels: Array, group: Ints, first: Ints) -> Ints:
    """Each group's commonest label."""
    commonest: Ints = labels[first].astype(np.int64)
    if (commonest[group] != labels).any():
        span = int(labels.max()) + 2
        pairs, rows = np.unique(group * span + labels + 1, return_counts=True)
        rising = pairs[np.argsort(rows, kind="stable")]
        commonest[rising // span] = rising % span - 1  # the last to be written stays
    return commonest
