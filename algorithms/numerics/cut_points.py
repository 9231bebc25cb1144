"""Where to cut a numeric attribute. Intervals are (a, b], and equal values are never parted."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Dataset, Floats, Ints, Run, cross_table, first_highest, stats
from algorithms.numerics.ranks import Ranking


@dataclass(frozen=True, eq=False)
class ValueTable:
    """An attribute's distinct values, rising, with each one's weight by class (or in one column)."""

    values: Floats
    counts: Floats

    @staticmethod
    def of(data: Dataset, index: int, *, by_class: bool) -> "ValueTable":
        rows = data.known(index) & (data.weights > 0) & (data.labelled() if by_class else True)
        ranked = Ranking.of(data.columns[index][rows])
        values, places = ranked.distinct, ranked.by_row()
        labels = data.target[rows] if by_class else np.zeros(len(places), np.int32)
        shape = len(values), len(data.schema.classes) if by_class else 1
        return ValueTable(values, cross_table(places, labels, data.weights[rows], shape))

    def cuts_before(self, places: Array) -> Floats:
        """The midpoints just below the values at these places."""
        return midpoints(self.values[places - 1], self.values[places])


def midpoints(low: Array, high: Array) -> Floats:
    """Always below `high`, even between neighbouring floats."""
    middle = low / 2 + high / 2
    cuts: Floats = np.where(middle < high, middle, low)
    return cuts


def decimal_midpoint(low: float, high: float) -> float:
    """The midpoint as a file would hold it, so that a value on the cut goes to the lower side in any unit."""
    low, high = float(low), float(high)  # numpy rounds less exactly than Python
    middle = low / 2 + high / 2 if low / 2 + high / 2 < high else low
    size = max(abs(low), abs(high))
    if not 0 < size < 1e300:
        return middle
    written = round(middle, 14 - math.floor(math.log10(size)))
    return written if low <= written < high else middle


@dataclass(frozen=True)
class CutTrial:
    """The best cut of the values from `start` up to `end`: it lies just below the value at `place`."""

    depth: int
    start: int
    end: int
    place: int
    weight: float
    gain: float
    bound: float

    @property
    def kept(self) -> bool:
        return self.gain > self.bound and self.gain > 1e-12


@dataclass(frozen=True, eq=False)
class Merges:
    """In order: each joins the values from `start` up to `place` with those from `place` up to `end`."""

    start: Ints
    place: Ints
    end: Ints
    chi_square: Floats
    threshold: float


def equal_width(values: Floats, bins: int) -> Floats:
    known = values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        return np.empty(0)
    width = known.max() / bins - known.min() / bins
    return np.unique(2 * (known.min() / 2 + width / 2 * np.arange(1, bins)))  # in halves, so as not to overflow


def equal_frequency(table: ValueTable, bins: int) -> Floats:
    """Each bin aims at an equal share of what is left, so that one heavy value costs only one bin."""
    below = np.append(0, np.cumsum(table.counts.sum(axis=1)))
    places, last = [0], len(table.values) - 1
    while len(places) < bins and places[-1] < last:
        start = places[-1]
        goal = below[start] + (below[-1] - below[start]) / (bins - len(places) + 1)
        after = int(np.searchsorted(below, goal))
        nearer = after - (goal - below[after - 1] <= below[min(after, last + 1)] - goal)
        places.append(min(max(int(nearer), start + 1), last))
    return table.cuts_before(np.array(places[1:], dtype=np.int64))


def class_runs(table: ValueTable) -> Floats:
    present = table.counts > 0
    same_class = (present[1:] | present[:-1]).sum(axis=1) == 1
    return table.cuts_before(np.flatnonzero(~same_class) + 1)


def gains(counts: Floats) -> Floats:
    """The information gain of cutting after each row of counts but the last."""
    running = np.cumsum(np.ascontiguousarray(counts.T), axis=1)  # numpy is slow to sum along a short last axis
    left, total = running[:, :-1], running[:, -1]
    sides = left, total[:, None] - left
    remaining = sum(stats.xlog2x(side.sum(axis=0)) - stats.xlog2x(side).sum(axis=0) for side in sides)
    gain: Floats = stats.entropy(total) - remaining / total.sum()
    return gain


def best_cut(table: ValueTable, start: int, end: int, depth: int = 0) -> CutTrial:
    """With Fayyad and Irani's bound: the gain at which a cut pays for its own description."""
    counts = table.counts[start:end]
    scan = gains(counts)
    best = int(first_highest(scan))
    sides = np.add.reduceat(counts, [0, best + 1])
    parts = np.array([sides.sum(axis=0), *sides])
    classes, weight = np.count_nonzero(parts, axis=1), float(parts[0].sum())
    cost = math.log2(max(weight - 1, 1)) + math.log2(3 ** int(classes[0]) - 2)
    cost += float(np.dot(classes * stats.entropy(parts), [-1, 1, 1]))
    return CutTrial(depth, start, end, start + best + 1, weight, float(scan[best]), cost / weight)


def mdl_trials(table: ValueTable, run: Run) -> list[CutTrial]:
    """Every cut that was tried, each followed by those within its halves."""
    trials, waiting = [], [(0, len(table.values), 0)]
    while waiting:
        run.check()
        start, end, depth = waiting.pop()
        if end - start > 1:
            trials.append(trial := best_cut(table, start, end, depth))
            if trial.kept:
                waiting += [(trial.place, end, depth + 1), (start, trial.place, depth + 1)]
    return trials


def mdl(table: ValueTable, run: Run) -> Floats:
    return table.cuts_before(np.array(sorted(t.place for t in mdl_trials(table, run) if t.kept), dtype=np.int64))


def binary(table: ValueTable) -> Floats:
    if len(table.values) < 2:
        return np.empty(0)
    return table.cuts_before(np.array([best_cut(table, 0, len(table.values)).place]))


def chimerge_steps(table: ValueTable, alpha: float, threshold: float | None, run: Run) -> Merges:
    from scipy.special import chdtri

    from algorithms.numerics.merge_kernels import Intervals, merge_some

    size = len(table.values)
    if threshold is None:
        threshold = float(chdtri(max(int(np.count_nonzero(table.counts.sum(axis=0))) - 1, 1), alpha))
    pairs = stats.chi_square(np.stack([table.counts[:-1], table.counts[1:]], axis=1))
    intervals = Intervals.of(table.counts, pairs)
    steps, statistics = np.empty((size, 3), np.int64), np.empty(size)
    done, batch = 0, 50_000
    while merged := merge_some(intervals, threshold, steps[done : done + batch], statistics[done : done + batch]):
        done += merged
        run.progress(done / size)
    return Merges(steps[:done, 0], steps[:done, 1], steps[:done, 2], statistics[:done], threshold)


def chimerge(table: ValueTable, alpha: float, threshold: float | None, run: Run) -> Floats:
    if len(table.values) < 2:
        return np.empty(0)
    merged = chimerge_steps(table, alpha, threshold, run).place
    return table.cuts_before(np.setdiff1d(np.arange(1, len(table.values)), merged))
