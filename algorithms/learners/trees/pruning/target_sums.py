"""The numeric targets of the rows that arrive at each node of a tree."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset, Floats, Run
from algorithms.learners.trees.structure.model import NumberTree


@dataclass(frozen=True, eq=False)
class TargetSums:
    """The arrays are by node. Targets are standardised by the root's figures, so that squares keep their digits."""

    centre: float
    unit: float
    weight: Floats
    total: Floats
    squares: Floats

    @staticmethod
    def of(model: NumberTree, data: Dataset, run: Run) -> "TargetSums":
        centre = float(model.means[0, 0])
        unit = float(model.deviations[0, 0] or np.abs(data.target - centre).max(initial=0) or 1)

        def powers(rows: Dataset) -> Floats:
            standard = (rows.target - centre) / unit
            return np.column_stack([rows.weights, rows.weights * standard, rows.weights * standard**2])

        weight, total, squares = model.tree.tally(data, powers, run).T
        return TargetSums(centre, unit, weight, total, squares)

    def squared_errors(self, answers: Floats) -> Floats:
        """If each node gave its answer, in squared units."""
        standard = (answers - self.centre) / self.unit
        return np.maximum(self.squares - 2 * standard * self.total + standard**2 * self.weight, 0)
