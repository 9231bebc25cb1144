"""Spoil some training values on purpose, to see how well a learner copes."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np

from algorithms.core import Array, Dataset, Option, OptionError, Run, Schema, require, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.positions import positions


@dataclass(frozen=True, kw_only=True)
class AddNoise(Filter):
    """Change a share of the training values at random, in the inputs or in the target.

    A label becomes another label, and a number becomes the number of another row. Test rows stay as they are.
    """

    percent: Annotated[float, Option("The percentage of each attribute's known values to change.", low=0, high=100)] = (
        10
    )
    on: Annotated[
        Literal["inputs", "target"], Option("Change the inputs, or change the target, which gives class noise.")
    ] = "inputs"

    def _check_options(self) -> None:
        if self.on == "target" and self.attributes:
            raise OptionError('AddNoise: attributes can only be used with on="inputs".', "attributes")

    @property
    def supervised(self) -> bool:
        return self.on == "target"

    @property
    def leak(self) -> str:
        return ""

    def with_names(self, schema: Schema) -> Self:
        if [positions(name, schema.names) for name in self.attributes] == [[schema.target_index]]:
            return replace(self, attributes=(), on="target")
        return super().with_names(schema)

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Noise":
        changed = (data.schema.require_target(),) if self.on == "target" else indices
        return Noise(data.schema.for_model, changed, self.percent, run.seed)


@dataclass(frozen=True, eq=False)
class Noise(FittedFilter, tag="noise"):
    indices: tuple[int, ...]
    percent: float
    seed: int

    def check(self) -> None:
        require({*self.indices} <= {*self.schema.inputs, self.schema.target_index}, "the noise")
        require(0 <= self.percent <= 100, "the noise")

    def apply(self, data: Dataset, run: Run) -> Dataset:
        return data

    def apply_to_training(self, data: Dataset, run: Run) -> Dataset:
        random, changes = run.part(0, seed=self.seed).random(), {}
        for index in self.indices:
            run.check()
            changes[index] = data.schema[index], self._noisy(data, index, random)
        return data.with_fields(changes)

    def _noisy(self, data: Dataset, index: int, random: np.random.Generator) -> Array:
        column, rows = data.columns[index].copy(), np.flatnonzero(data.known(index) & data.usable())
        drawn = random.choice(len(rows), round(len(rows) * self.percent / 100), replace=False)
        if data.schema[index].is_coded:
            # Only labels that these rows have, since the others may come from test rows.
            choices, places = np.unique(column[rows], return_inverse=True)
        else:
            choices, places = column[rows], np.arange(len(rows))
        if len(choices) > 1:
            others = (places[drawn] + random.integers(1, len(choices), len(drawn))) % len(choices)
            column[rows[drawn]] = choices[others]
        return column

    def summary(self) -> str:
        names = wording.listing((self.schema[index].name for index in self.indices), 3) or "no attribute"
        return f"{wording.exact(self.percent)}% of the training values changed in {names}"
