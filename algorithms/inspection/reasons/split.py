"""What every way of finding reasons gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core import Dataset, Floats, Run

Method = Literal["trees", "terms", "sampling"]


@dataclass(frozen=True, eq=False)
class Split:
    """A model's answers as a base and amounts. It is prepared once, and then serves any rows."""

    base: Floats  # by output
    amounts: Callable[[Dataset, Run], Floats]  # rows by the schema's attributes by outputs, for conformed rows
    methods: frozenset[Method]

    def totals(self, amounts: Floats) -> Floats:
        return np.asarray(self.base + amounts.sum(axis=1))


def weighted_sum(splits: Sequence[Split], weights: Floats, outputs: int) -> Split:
    """Shapley values add up as the answers do."""

    def amounts(rows: Dataset, run: Run) -> Floats:
        total = np.zeros((len(rows), len(rows.schema), outputs))
        for split, weight in zip(splits, weights, strict=True):
            total += weight * split.amounts(rows, run)[:, :, :outputs]
        return total

    base = weights @ np.array([split.base[:outputs] for split in splits])
    return Split(base, amounts, frozenset(method for split in splits for method in split.methods))
