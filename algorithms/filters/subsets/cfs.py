"""Correlation-based feature selection: a good set goes with the target, and its attributes not with each other."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Array, Dataset, Floats, Run, shares, stats
from algorithms.filters.correlation import CodedColumn, correlation, filled_cells
from algorithms.filters.subsets.search import Subset, SubsetJudge
from algorithms.numerics.binning import Binning

NOTHING = 1e-12  # a correlation that is only rounding


class CfsJudge(SubsetJudge):
    """For a class, the correlation is the symmetric uncertainty after MDL cuts. For a number it is Pearson's."""

    def __init__(self, data: Dataset, indices: Sequence[int], run: Run) -> None:
        target, self._portions = data.schema.require_target(), shares(data.weights)
        self._variables: dict[int, CodedColumn] = {}
        if data.schema.task == "class":
            numbers = [index for index in indices if not data.schema[index].is_coded]
            data = Binning.automatic(data, run, numbers).apply(data, run)
        else:
            self._variables = {index: CodedColumn.of(data, index) for index in (*indices, target)}
        self._columns = data.columns
        self._relevance = np.zeros(len(data.schema))
        for index in indices:
            run.check()
            self._relevance[index] = self._correlation(index, target)
        self.candidates = [index for index in indices if self._relevance[index] > NOTHING]
        self._links: dict[int, Floats] = {}

    def merit(self, subset: Subset, run: Run) -> float:
        members = sorted(subset)
        if not members:
            return 0.0
        overlap = self._summed_links(members, run)[members].sum()
        return float(self._relevance[members].sum() / np.sqrt(len(members) + overlap))

    def merits_beside(self, subset: Subset, changes: Sequence[int], run: Run) -> list[float]:
        members, changed = sorted(subset), list(changes)
        links, signs = self._summed_links(members, run), np.where(np.isin(changed, members), -1, 1)
        relevance = self._relevance[members].sum() + signs * self._relevance[changed]
        sizes, overlap = len(members) + signs, links[members].sum() + 2 * signs * links[changed]
        merits: list[float] = np.where(sizes > 0, relevance / np.sqrt(np.maximum(sizes + overlap, 1)), 0).tolist()
        return merits

    def locally_predictive(self, subset: Sequence[int], run: Run) -> tuple[int, ...]:
        """The other attributes, best first, that go more with the target than with any that is kept."""
        kept = list(subset)
        for index in sorted(self.candidates, key=lambda index: -self._relevance[index]):
            run.check()
            if index not in kept and all(self._correlation(index, other) <= self._relevance[index] for other in kept):
                kept.append(index)
        return tuple(kept[len(subset) :])

    def _summed_links(self, members: Sequence[int], run: Run) -> Floats:
        """By attribute: the sum of its correlations with these, itself left out."""
        total = np.zeros(len(self._relevance))
        for member in members:
            if member not in self._links:
                self._links[member] = np.zeros(len(total))
                for index in self.candidates:
                    run.check()
                    if index != member:
                        self._links[member][index] = self._correlation(member, index)
            total += self._links[member]
        return total

    def _correlation(self, first: int, second: int) -> float:
        if self._variables:
            return correlation(self._variables[first], self._variables[second], self._portions)
        return symmetric_uncertainty(self._columns[first], self._columns[second], self._portions)


def symmetric_uncertainty(first: Array, second: Array, portions: Floats) -> float:
    """From 0 to 1. As in C4.5, the gain is that of the rows where both are known, times their share."""
    known = (first >= 0) & (second >= 0)
    rows, columns, joint = filled_cells(first[known], second[known], portions[known])
    if not len(joint):
        return 0.0
    apart = float(stats.entropy(np.bincount(rows, joint)) + stats.entropy(np.bincount(columns, joint)))
    gain = max(apart - float(stats.entropy(joint)), 0.0) * float(joint.sum())
    return 2 * gain / apart if apart > NOTHING else 0.0
