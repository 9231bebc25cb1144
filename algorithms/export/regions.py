"""Sets of values, which can be carried back through a filter to the column that it read."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Bools, Floats
from algorithms.core.conditions import Condition


@dataclass(frozen=True, eq=False)
class Region:
    """The values in (edges[0], edges[1]], (edges[2], edges[3]] and so on. A label counts as its code."""

    edges: Floats
    null: bool = False

    @staticmethod
    def of_intervals(cuts: Array, chosen: Array, null: bool = False) -> "Region":
        """`chosen` marks some of the intervals that the cuts make, each of which ends with its cut."""
        bounds = np.concatenate([[-np.inf], cuts, [np.inf]])
        edges, repeats = np.unique(bounds[np.diff(chosen, prepend=False, append=False)], return_counts=True)
        return Region(edges[repeats % 2 == 1], null)

    @staticmethod
    def of_labels(chosen: Array, null: bool = False) -> "Region":
        return Region(np.arange(-0.5, len(chosen))[np.diff(chosen, prepend=False, append=False)], null)

    @staticmethod
    def of(condition: Condition) -> "Region":
        if condition.admits_no_value:
            return Region(np.empty(0), condition.or_null)
        if condition.labels is None:
            return Region(np.array([condition.low, condition.high]), condition.or_null)
        return Region.of_labels(np.bincount(condition.labels) > 0, condition.or_null)

    def holds(self, values: Array) -> Bools:
        """NaN is a null."""
        return np.where(np.isnan(values), self.null, np.searchsorted(self.edges, values) % 2 == 1)

    def others(self) -> "Region":
        return Region(np.setxor1d(self.edges, [-np.inf, np.inf]), not self.null)

    @property
    def intervals(self) -> list[list[float]]:
        pairs: list[list[float]] = self.edges.reshape(-1, 2).tolist()
        return [pair for pair in pairs if pair[0] < pair[1]]

    @property
    def points(self) -> list[float]:
        """Its values, if each interval holds just one."""
        pairs = self.intervals
        return [high for _, high in pairs] if all(np.nextafter(low, np.inf) == high for low, high in pairs) else []
