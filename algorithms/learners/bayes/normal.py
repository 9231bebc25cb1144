"""Normal densities over numbers that are rounded to whole steps. Places and deviations are measured in steps."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from algorithms.core import Array, Attribute, Floats, Schema, require, require_shape, wording
from algorithms.learners.bayes.densities import NumberDensity, NumbersByClass
from algorithms.numerics.equation_text import digits_for

LEAST_MASS = 1e-75
LEAST_DEVIATION = 1 / 6
CONSTANT_STEP = 0.01
MOST_STEPS = 1e150  # so that squares stay finite
FAR = 1000  # in ranges: a column that lies this far from 0 has its steps counted from a round number near it
WIDE = 1000  # from this deviation up, a step's mass is a plain normal density to ten digits
MANY_CLASSES = 8  # with so many narrow densities, sorting the steps costs less than calculating one twice


@dataclass(frozen=True, eq=False)
class SteppedDensity(NumberDensity):
    step: float
    weights: Floats  # of each class's known values
    origin: float = field(default=0.0, kw_only=True)  # the value at step 0

    def log_masses(self, steps: Floats) -> Floats:
        """Classes by steps, which are whole and known."""
        raise NotImplementedError

    def in_units(self, steps: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return steps * self.step

    def values_at(self, steps: Floats) -> Floats:
        return self.origin + self.in_units(steps)

    def parameters(self) -> dict[str, Floats]:
        """By class, in the attribute's own unit."""
        return {"weight sum": self.weights, "precision": np.full(len(self.weights), self.step)}

    def check_against(self, schema: Schema) -> None:
        super().check_against(schema)
        require(0 < self.step < np.inf and math.isfinite(self.origin), "a precision")
        require_shape(self.weights, (len(schema.classes),), "a density")

    def logs(self, column: Array) -> Floats:
        nulls = np.flatnonzero(np.isnan(column))
        steps = in_steps(column, self.origin, self.step)
        steps[nulls] = in_steps(np.array([self.low]), self.origin, self.step)
        logs = self.log_masses(steps)
        logs[:, nulls] = 0
        return logs

    def cell(self, value: float) -> tuple[float, float]:
        return float(self.values_at(in_steps(np.array([value]), self.origin, self.step))[0]), self.step

    def figures(self, attribute: Attribute) -> list[list[str]]:
        digits = max(6, digits_for(self.origin, self.high - self.low))
        return [
            [name, *(wording.number(value, digits) for value in values)] for name, values in self.parameters().items()
        ]


@dataclass(frozen=True, eq=False)
class Gaussian(SteppedDensity, tag="gaussian"):
    means: Floats
    deviations: Floats

    @staticmethod
    def fit(sample: NumbersByClass, index: int) -> "Gaussian":
        low, high, step = extent(sample.values)
        origin = origin_of(sample.values, low, high, step)
        steps = in_steps(sample.values, origin, step, bounded=max(-low, high) < MOST_STEPS * step)
        first = steps[0] if len(steps) else 0.0  # centre first, or huge values lose their last digits
        steps -= first
        mass = sample.masses()
        divisor = np.where(mass > 0, mass, 1)
        means = sample.weighted_sums(steps) / divisor
        steps -= np.repeat(means, sample.sizes)
        steps *= steps
        deviations = np.maximum(np.sqrt(sample.weighted_sums(steps) / divisor), LEAST_DEVIATION)
        return Gaussian(index, low, high, step, mass, np.where(mass > 0, means + first, 0), deviations, origin=origin)

    def check_against(self, schema: Schema) -> None:
        super().check_against(schema)
        require(self.means.shape == self.deviations.shape == self.weights.shape, "the size of a density")
        require(np.isfinite(self.means) & np.isfinite(self.deviations) & (self.deviations > 0), "a density")

    def log_masses(self, steps: Floats) -> Floats:
        if np.count_nonzero(self.deviations < WIDE) < MANY_CLASSES:
            return tabulated(self._log_masses, steps)
        distinct, places = np.unique(steps, return_inverse=True)
        return self._log_masses(distinct).take(places, axis=1)

    def parameters(self) -> dict[str, Floats]:
        return {"mean": self.values_at(self.means), "std. dev.": self.in_units(self.deviations)} | super().parameters()

    def curve(self, label: int) -> tuple[Floats, Floats]:
        distances = np.linspace(-4, 4, 161) * (self.deviations[label] + 0.1)
        return self.values_at(self.means[label] + distances), normal_mass(distances, self.deviations[label]) / self.step

    def _log_masses(self, steps: Floats) -> Floats:
        logs, wide = steps - self.means[:, None], self.deviations >= WIDE
        narrow = np.log(np.maximum(normal_mass(logs[~wide], self.deviations[~wide, None]), LEAST_MASS))
        if not wide.any():
            return np.maximum(narrow, math.log(LEAST_MASS), out=narrow)
        # Rounding adds 1/12 to the variance (Sheppard's correction).
        variances = np.square(self.deviations[:, None]) + 1 / 12
        logs *= logs
        logs *= -0.5 / variances
        logs -= np.log(2 * math.pi * variances) / 2
        logs[~wide] = narrow
        return np.maximum(logs, math.log(LEAST_MASS), out=logs)


def extent(known_values: Floats) -> tuple[float, float, float]:
    """The lowest, the highest, and the mean gap between distinct values."""
    if not len(known_values):
        return 0.0, 0.0, CONSTANT_STEP
    low, high = float(known_values.min()), float(known_values.max())
    gaps = distinct_count(known_values, low, high) - 1
    if not gaps:
        return low, high, min(abs(low), 1) * CONSTANT_STEP or CONSTANT_STEP
    return low, high, min((high - low) / gaps, 1e308) or CONSTANT_STEP


def origin_of(known_values: Floats, low: float, high: float, step: float) -> float:
    """Where steps are counted from: 0 as in Weka, unless the unit's own zero would then decide the model."""
    if not 0 < high - low < 1e290:
        return 0.0
    origin = round(low, -math.ceil(math.log10(FAR * (high - low))))

    def lie_halfway(values: Floats) -> bool:
        return bool((np.abs((values - origin) / step % 1 - 0.5) < 1e-4).all())

    # Codes such as -1 and 1 all lie between two steps, and rounding would make them one value.
    return low if lie_halfway(known_values[:8]) and lie_halfway(known_values) else origin


def distinct_count(values: Floats, low: float, high: float) -> int:
    """Numbers with few decimals, as files mostly hold, are ticked off on a grid; others need a sort."""
    if scale := _grid_scale(values, low, high):
        scaled, lowest, slots = values * scale, np.rint(low * scale), np.empty(len(values), np.int64)
        np.subtract(np.rint(scaled, out=scaled), lowest, out=slots, casting="unsafe")
        if np.array_equal(np.divide(scaled, scale, out=scaled), values):
            ticked = np.zeros(int(np.rint(high * scale) - lowest) + 1, np.bool_)
            ticked[slots] = True
            return int(np.count_nonzero(ticked))
    ordered = np.sort(values)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + 1


def _grid_scale(values: Floats, low: float, high: float) -> float:
    """The least power of ten that makes a few of the values whole, since a coarse grid stays in the cache; else 0."""
    room = 16 * len(values)
    if len(values) <= 2000 or not 1e-9 < high - low <= room or abs(low) >= 1e15:
        return 0.0
    scales, few = (
        10.0 ** np.arange(math.floor(math.log10(room / (high - low))) + 1)[:, None],
        values[:: len(values) // 100],
    )
    whole = (np.rint(few * scales) / scales == few).all(axis=1)
    return float(scales[whole.argmax(), 0]) if whole.any() else 0.0


def in_steps(values: Array, origin: float, step: float, bounded: bool = False) -> Floats:
    with np.errstate(over="ignore"):
        steps: Floats = (values - origin if origin else values) / step
    np.rint(steps, out=steps)
    return steps if bounded else np.clip(steps, -MOST_STEPS, MOST_STEPS, out=steps)


def normal_mass(distances: Floats, deviations: Floats | float) -> Floats:
    """The mass of the one step at each distance from the mean, taken in the lower tail, which is exact."""
    from scipy.special import ndtr

    below = -np.abs(distances)
    mass: Floats = ndtr((below + 0.5) / deviations) - ndtr((below - 0.5) / deviations)
    return mass


def tabulated(function: Callable[[Floats], Floats], steps: Floats) -> Floats:
    """`function(steps)` for whole steps, worked out once for each step where they repeat a lot."""
    low, high = steps.min(initial=np.inf), steps.max(initial=-np.inf)
    if not 0 <= high - low < steps.size / 2:
        return function(steps)
    table = function(low + np.arange(high - low + 1))
    result: Floats = table.take((steps - low).astype(np.int64), axis=-1)
    return result
