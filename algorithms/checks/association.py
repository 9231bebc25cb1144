"""How closely the target follows an order of the rows, or a grouping of them."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Dataset, Floats, Ints

FEWEST_ROWS = 20
MOST_CLASS_VALUES = 20  # a number with no more values than this is judged as classes are
SURE = 4.0  # standard errors


@dataclass(frozen=True, eq=False)
class Target:
    """The target in some rows: as codes of classes, or as ranks, which no outlier can sway."""

    rows: Ints
    values: Array
    is_class: bool
    spread: float  # how much two rows differ on average

    @staticmethod
    def of(data: Dataset, rows: Ints) -> "Target":
        if data.schema.target.is_coded:
            codes = data.target[rows]
            shares = np.bincount(codes) / max(1, len(rows))
            return Target(rows, codes, True, float(1 - shares @ shares) if len(rows) else 0.0)
        values = ranks(data.target[rows])
        return Target(rows, values, False, 2 * float(values.var()) if len(rows) else 0.0)

    def agreement(self, order: Ints) -> Floats:
        """For each order along the last axis: 1 if neighbours have the same target, and about 0 by chance."""
        steps = np.diff(self.values[order])
        differences = steps != 0 if self.is_class else np.square(steps)
        agreement: Floats = 1 - differences.mean(axis=-1) / self.spread
        return agreement

    def explained(self, groups: Ints) -> float:
        """The share of the target's spread that lies between the groups, or 0 if that may be chance."""
        _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        between, within = len(sizes) - 1, len(groups) - len(sizes)  # degrees of freedom
        if not between or not within or not self.spread:
            return 0.0
        left = self._squares_within(groups, sizes)
        total = self._squares_within(np.zeros_like(groups), np.array([len(groups)]))
        chance = 1 + SURE * np.sqrt(2 / between + 2 / within)
        if (total - left) / between <= chance * left / within:
            return 0.0
        return 1 - (left / within) / (total / (len(groups) - 1))

    def _squares_within(self, groups: Ints, sizes: Ints) -> float:
        if self.is_class:
            classes = int(self.values.max()) + 1
            cells, rows = np.unique(groups * classes + self.values, return_counts=True)
            return float(len(groups) - (np.square(rows) / sizes[cells // classes]).sum())
        means = np.bincount(groups, self.values) / sizes
        return float(np.square(self.values - means[groups]).sum())


def ranks(values: Array) -> Floats:
    """Equal values share their mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    middles: Floats = np.cumsum(counts) - counts / 2
    return middles[places]


def rank_correlation(first: Array, second: Array) -> float:
    first, second = ranks(first), ranks(second)
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


def drawn(rows: Ints, most: int) -> Ints:
    """Some of the rows, shuffled, so that the file's order breaks no ties. Findings do not depend on a run's seed."""
    return np.random.default_rng(0).choice(rows, min(most, len(rows)), replace=False)
