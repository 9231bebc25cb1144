"""A model of mined rules, which also knows how they were found."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Column, Dataset, Run, Table, require
from algorithms.core.filter import FittedFilter
from algorithms.learners.rules.model import RuleModel
from algorithms.numerics.binning import Binning

Stage = tuple[str, int]  # and the number of rules after it


@dataclass(frozen=True, eq=False)
class AssociationModel(RuleModel, tag="association-model"):
    binning: Binning
    stages: tuple[Stage, ...]
    bounds: tuple[str, ...]  # the limits that cut the search short, in words
    filling: FittedFilter | None = None

    mined = True

    def check(self) -> None:
        super().check()
        require(len(self.stages) > 0, "the stages")
        require(self.filling is None or self.filling.schema == self.schema, "the filling")

    def prepared(self, data: Dataset) -> Dataset:
        return data if self.filling is None else self.filling.apply(data, Run())

    def describe(self) -> str:
        parts = [super().describe(), self.stage_table().grid()]
        if self.binning.indices:
            parts.append(f"Cuts\n{self.binning.describe()}")
        return "\n\n".join(parts)

    def remarks(self) -> str:
        nulls = [] if self.filling is None else ["A missing value counts as the training mean or mode."]
        tally = (
            f"{self.stages[0][1]:,} mined, {self.stages[0][1] - len(self.rules):,} pruned, {len(self.rules):,} kept."
        )
        return " ".join([tally, super().remarks(), *nulls, *self.bounds])

    def stage_table(self) -> Table:
        left = np.array([rules for _, rules in self.stages], dtype=np.float64)
        columns = [
            Column("Stage", [name for name, _ in self.stages]),
            Column("Rules left", left, "whole"),
            Column("Pruned", np.append(0, -np.diff(left)), "whole"),
        ]
        return Table("Mining", columns, " ".join(self.bounds))
