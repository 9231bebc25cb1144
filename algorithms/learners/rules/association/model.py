"""A model of mined rules, which also knows how they were found."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Run, Table, require
from algorithms.core.filter import FittedFilter
from algorithms.learners.rules.model import RuleModel
from algorithms.numerics.binning import Binning
from workbench.views.base.viewer import View, Viewer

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
        parts = [super().describe(), self._stage_table().grid()]
        if self.binning.indices:
            parts.append(f"Cuts\n{self.binning.describe()}")
        return "\n\n".join(parts)

    def remarks(self) -> str:
        nulls = [] if self.filling is None else ["A missing value counts as the training mean or mode."]
        tally = (
            f"{self.stages[0][1]:,} mined, {self.stages[0][1] - len(self.rules):,} pruned, {len(self.rules):,} kept."
        )
        return " ".join([tally, super().remarks(), *nulls, *self.bounds])

    def views(self) -> list[View]:
        return [*super().views(), View("Mining", self._mining_view)]

    def _stage_table(self) -> Table:
        left = np.array([rules for _, rules in self.stages], dtype=np.float64)
        columns = [
            Column("Stage", [name for name, _ in self.stages]),
            Column("Rules left", left, "whole"),
            Column("Pruned", np.append(0, -np.diff(left)), "whole"),
        ]
        return Table("Mining", columns, " ".join(self.bounds))

    def _mining_view(self, _: Viewer) -> list[Exhibit]:
        attributes = [self.binning.schema[index] for index in self.binning.indices]
        cuts = [
            ", ".join(map(a.brief, c.tolist())) or "no cut" for a, c in zip(attributes, self.binning.cuts, strict=True)
        ]
        table = Table("Cuts", [Column("Attribute", [a.name for a in attributes]), Column("Cuts", cuts)])
        return [self._stage_table(), table] if cuts else [self._stage_table()]
