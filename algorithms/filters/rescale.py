"""Put numbers on a common scale."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Attribute, Dataset, Floats, Run, require, require_shape, stats, wording
from algorithms.core.filter import Filter, FittedFilter


@dataclass(frozen=True, kw_only=True)
class _Rescale(Filter):
    works_on = "numbers"

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_learnable and attribute.kind == "numeric"

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Rescaling":
        zeros, halves = np.zeros(len(indices)), np.full(len(indices), 0.5)
        for place, index in enumerate(indices):
            run.check()
            rows = data.known(index) & (data.weights > 0)
            if rows.any():
                zeros[place], half = self._zero_and_half_unit(data.columns[index][rows], data.weights[rows])
                halves[place] = half or 0.5
        return Rescaling(data.schema.for_model, indices, zeros, halves)

    def _zero_and_half_unit(self, values: Floats, weights: Floats) -> tuple[float, float]:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Normalize(_Rescale):
    """Scale numbers so that they go from 0 to 1 in the training rows."""

    def _zero_and_half_unit(self, values: Floats, weights: Floats) -> tuple[float, float]:
        return values.min(), values.max() / 2 - values.min() / 2


@dataclass(frozen=True, kw_only=True)
class Standardize(_Rescale):
    """Scale numbers to a mean of 0 and a standard deviation of 1."""

    def _zero_and_half_unit(self, values: Floats, weights: Floats) -> tuple[float, float]:
        (mean, deviation), total = stats.mean_and_deviation(values, weights), weights.sum()
        return mean, deviation / 2 * ((total / (total - 1)) ** 0.5 if total > 1 else 1)


@dataclass(frozen=True, eq=False)
class Rescaling(FittedFilter, tag="rescaling"):
    indices: tuple[int, ...]
    zeros: Floats
    half_units: Floats  # halves, so that the widest range does not overflow

    def check(self) -> None:
        require(set(self.indices) <= set(self.schema.numeric_inputs), "a rescaling")
        for figures in (self.zeros, self.half_units):
            require_shape(figures, (len(self.indices),), "a rescaling")
        require(np.isfinite(self.zeros) & np.isfinite(self.half_units) & (self.half_units > 0), "a rescaling")

    def apply(self, data: Dataset, run: Run) -> Dataset:
        changes, largest = {}, np.finfo(np.float64).max
        for index, zero, half in zip(self.indices, self.zeros, self.half_units, strict=True):
            run.check()
            with np.errstate(over="ignore"):
                rescaled = (data.columns[index] / 2 - zero / 2) / half
            changes[index] = self.schema[index], np.clip(rescaled, -largest, largest)
        return data.with_fields(changes)

    def summary(self) -> str:
        return f"{wording.count(len(self.indices), 'attribute')} rescaled"

    def describe(self) -> str:
        return "\n".join(
            f"{self.schema[index].name}: minus {wording.number(zero, 6)}, divided by {wording.number(2 * half, 6)}"
            for index, zero, half in zip(self.indices, self.zeros.tolist(), self.half_units.tolist(), strict=True)
        )
