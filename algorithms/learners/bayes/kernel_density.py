"""A density with one normal bump on each training value, in time that grows only as the rows do."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core import Floats, Run, Schema, Stored, require, shares
from algorithms.learners.bayes.densities import NumbersByClass
from algorithms.learners.bayes.normal import (
    LEAST_DEVIATION,
    LEAST_MASS,
    MOST_STEPS,
    SteppedDensity,
    extent,
    in_steps,
    normal_mass,
    origin_of,
    tabulated,
)

REACH = 20  # deviations; what lies beyond is lost under LEAST_MASS
SPACING = 0.4  # of the grid, in deviations; its relative error is 2·exp(−π²/(2·SPACING²)), under 1e-13
FEW_BUMPS = 70  # about as many as a grid has within reach of one place
CELLS = 200_000  # at a time


@dataclass(frozen=True, eq=False)
class Bumps(Stored, tag="bumps"):
    """A mixture of normals with one deviation."""

    centres: Floats  # whole steps, rising
    shares: Floats
    deviation: float

    def check(self) -> None:
        require(self.centres.ndim == 1 and self.shares.shape == self.centres.shape != (0,), "the size of a density")
        require(np.abs(self.centres) <= MOST_STEPS, "a density")
        require((np.diff(self.centres) >= 0).all() and 0 < self.deviation < MOST_STEPS, "a density")
        require((self.shares >= 0) & (self.shares <= 1), "a density")

    def thinned(self) -> "Bumps":
        """The same density from fewer bumps.

        A normal is a normal mixture of normals, each with half its variance, and a coarse grid
        of those is already exact. All bumps can share one grid.
        """
        spacing, offsets = int(SPACING * self.deviation), (self.centres - self.centres[0]).astype(np.int64)
        if len(offsets) <= FEW_BUMPS or not 2 <= spacing <= offsets[-1]:
            return self
        deviation, cells = self.deviation / math.sqrt(2), int(offsets[-1]) // spacing + 1
        reach = math.ceil(REACH * deviation / spacing)
        distances = spacing * np.arange(-reach, reach + 1)[:, None] - np.arange(spacing)
        spread = np.exp(-0.5 * np.square(distances / deviation)) * (spacing / deviation / math.sqrt(2 * math.pi))
        by_cell = np.bincount(offsets, self.shares, cells * spacing).reshape(cells, spacing)
        nodes = np.arange(2 * reach + 1)[:, None] + np.arange(cells)
        grid = np.bincount(nodes.ravel(), np.einsum("ns,cs->nc", spread, by_cell).ravel()).astype(np.float64)
        return Bumps(self.centres[0] + spacing * (np.arange(len(grid)) - reach), grid, deviation)

    def masses(self, steps: Floats) -> Floats:
        """Each whole step takes only the bumps within its reach."""
        reach = REACH * self.deviation + 1
        firsts = np.searchsorted(self.centres, steps - reach)
        width = int((np.searchsorted(self.centres, steps + reach, "right") - firsts).max(initial=1))
        firsts = np.minimum(firsts, len(self.centres) - width)
        centres, parts = (np.lib.stride_tricks.sliding_window_view(a, width) for a in (self.centres, self.shares))
        masses, size = np.empty(len(steps)), max(CELLS // width, 1)
        for block in (slice(start, start + size) for start in range(0, len(steps), size)):
            distances = np.minimum(np.abs(centres[firsts[block]] - steps[block, None]), math.ceil(reach))
            each = tabulated(lambda whole: normal_mass(whole, self.deviation), distances)
            masses[block] = np.einsum("ij,ij->i", each, parts[firsts[block]])
        return masses


@dataclass(frozen=True, eq=False)
class KernelDensity(SteppedDensity, tag="kernel-density"):
    deviations: Floats  # by class: of the bump on one training value
    bumps: tuple[Bumps, ...]

    @staticmethod
    def fit(sample: NumbersByClass, index: int, run: Run) -> "KernelDensity":
        low, high, step = extent(sample.values)
        ends, deviations, bumps = np.cumsum(sample.sizes)[:-1], [], []
        origin = origin_of(sample.values, low, high, step)
        classes = zip(
            np.split(in_steps(sample.values, origin, step), ends), np.split(sample.weights, ends), strict=True
        )
        for steps, weights in classes:
            run.check()
            if not len(steps):  # as for a Gaussian, a class without a known value sits at 0
                steps, weights = np.zeros(1), np.ones(1)
            centres, places = np.unique(steps, return_inverse=True)
            deviations.append(max(float(np.ptp(centres)) / math.sqrt(max(weights.sum(), 1)), LEAST_DEVIATION))
            bumps.append(Bumps(centres, shares(np.bincount(places, weights)), deviations[-1]).thinned())
        return KernelDensity(index, low, high, step, sample.masses(), np.array(deviations), tuple(bumps), origin=origin)

    def check_against(self, schema: Schema) -> None:
        super().check_against(schema)
        require(self.deviations.shape == (len(self.bumps),) == self.weights.shape, "the size of a density")

    def log_masses(self, steps: Floats) -> Floats:
        distinct, places = np.unique(steps, return_inverse=True)
        logs: Floats = np.log(np.maximum([bumps.masses(distinct) for bumps in self.bumps], LEAST_MASS))
        return logs.take(places, axis=1)

    def parameters(self) -> dict[str, Floats]:
        return {"kernel width": self.in_units(self.deviations)} | super().parameters()

    def curve(self, label: int) -> tuple[Floats, Floats]:
        bumps = self.bumps[label]
        visible, margin = bumps.centres[bumps.shares > 1e-6 * bumps.shares.max()], 3 * bumps.deviation + 0.5
        steps = np.linspace(visible[0] - margin, visible[-1] + margin, 400)
        masses = normal_mass(steps[:, None] - bumps.centres, bumps.deviation) @ bumps.shares
        return self.values_at(steps), masses / self.step
