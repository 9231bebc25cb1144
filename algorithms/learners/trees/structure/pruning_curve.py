"""The nested subtrees that cost-complexity pruning chose among."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Ints, Stored, Table, require, require_shape, wording
from workbench.views.base.charts import Axis, Chart, Guide, Series


@dataclass(frozen=True, eq=False)
class PruningCurve(Stored, tag="pruning-curve"):
    """From the root alone to the largest tree. Errors are relative to the root's in training."""

    complexity: Floats  # the least at which this subtree is the best
    leaves: Ints
    training: Floats
    judged: Floats  # on rows that the tree did not grow on; empty if there were none
    standard_error: Floats
    chosen: int
    judge: str  # where those rows came from
    se: float  # by how many standard errors the chosen tree could be worse than the best

    def check(self) -> None:
        for array in (self.complexity, self.leaves, self.training):
            require_shape(array, (self.leaves.size,), "the pruning curve")
        for array in (self.judged, self.standard_error):
            require_shape(array, (self.leaves.size if self.judged.size else 0,), "the pruning curve")
        require(0 <= self.chosen < self.leaves.size, "the pruning curve")

    def exhibits(self) -> list[Exhibit]:
        x, chosen = self.leaves.astype(np.float64), self.chosen
        tips = [f"complexity {wording.number(value)}" for value in self.complexity.tolist()]
        series = [Series("Training", x, self.training, "line_points", 0, tips=tips)]
        guides = [Guide(f"Chosen: {wording.count(int(x[chosen]), 'leaf', 'leaves')}", x=x[chosen])]
        columns = [
            Column("Leaves", self.leaves, "whole"),
            Column("Complexity", self.complexity, "number", "The least price of a leaf that leads to this subtree."),
            Column("Training", self.training, "number"),
        ]
        note = "Errors are relative to the root's."
        if self.judged.size:
            series.append(Series(self.judge, x, self.judged, "line_points", 1, tips=tips))
            for name, sign in (("± standard error", 1), ("", -1)):
                series.append(Series(name, x, self.judged + sign * self.standard_error, "line", 1, True, True))
            columns.append(Column(self.judge, self.judged, "number"))
            columns.append(Column("SE", self.standard_error, "number", "The standard error."))
            within = f"within {wording.count(self.se, 'standard error')} of" if self.se else "with"
            note += f" The smallest tree {within} the lowest {self.judge.lower()} error is chosen."
        return [
            Chart("Pruning curve", Axis("Leaves", style="whole"), Axis("Relative error"), series, guides, note),
            Table("Subtrees", columns, highlight=[chosen]),
        ]
