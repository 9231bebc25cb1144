"""A smooth map from a model's probabilities to ones that came true on held-out rows."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Floats, Run, Stored, require, shares, softmax
from algorithms.numerics.platt import softened_classes

FLOORS = (1e-12, 1e-4, 1e-2, 0.1)  # a high one suits a model that says 0 too easily, such as a tree
POWERS = (0.01, 10.0)  # above 0, so that a higher probability stays higher
LARGEST_SHIFT = 100.0  # of a logarithm; with the limits above, SQL can multiply it all out


@dataclass(frozen=True, eq=False)
class Calibration(Stored, tag="calibration"):
    """Each class gets factor × (probability + floor) ^ power, and these are scaled to add up to 1."""

    factors: Floats
    power: float = 1.0
    floor: float = FLOORS[0]
    rows: int = 0  # the held-out rows that it was learnt from

    @staticmethod
    def learnt(scores: Floats, actual: Array, weights: Floats, run: Run) -> "Calibration":
        """By the least log loss, at which each class's mean probability is its share of the rows."""
        wanted = softened_classes(actual, scores.shape[1], np.bincount(actual)[actual])
        fits = [_fit(scores, wanted, weights / weights.mean(), floor, run) for floor in FLOORS]
        _, best = min(fits, key=lambda loss_and_fit: loss_and_fit[0])
        return best

    def check(self) -> None:
        require(self.factors.ndim == 1 and ((self.factors > 0) & (self.factors <= 1)).all(), "a class's factor")
        require(POWERS[0] <= self.power <= POWERS[1] and FLOORS[0] <= self.floor <= 1, "the calibration")

    def apply(self, scores: Floats) -> Floats:
        return shares(self.factors * (scores + self.floor) ** self.power)


def _fit(scores: Floats, wanted: Floats, weights: Floats, floor: float, run: Run) -> tuple[float, Calibration]:
    """The best calibration with this floor, after its loss."""
    from scipy.optimize import minimize

    rows, classes = scores.shape
    logs = np.log(scores + floor)
    centre = np.average(logs, axis=0, weights=weights)
    logs -= centre  # so that the power and the shifts can be found almost apart
    wanted = wanted * weights[:, None]

    def loss(point: Floats) -> tuple[float, Floats]:
        run.check()
        power, shifts = point[0], point[1:]
        totals = power * logs + shifts
        totals -= totals.max(axis=1, keepdims=True)
        totals -= np.log(np.exp(totals).sum(axis=1, keepdims=True))
        excess = np.exp(totals) * weights[:, None] - wanted
        # The pull towards a power of 1 is worth about one row, so it matters only where there are few.
        value = (power - 1) ** 2 / 2 - (wanted * totals).sum()
        slopes = np.append(power - 1 + (excess * logs).sum(), excess.sum(axis=0))
        return value / rows, slopes / rows

    start = np.append(0.5, np.log(wanted.sum(axis=0) / rows))
    bounds = [POWERS, *[(None, None)] * classes]
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-12, "gtol": 1e-8})
    power = float(best.x[0])
    factors = np.maximum(softmax(best.x[1:] - power * centre), np.exp(-LARGEST_SHIFT))
    return float(best.fun), Calibration(factors / factors.max(), power, floor, rows)
