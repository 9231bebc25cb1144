"""The coefficients of a given list of terms, under a ridge."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core import Dataset, Floats, Run, shares, stats
from algorithms.learners.functions.short_equation.factors import Product, product_values

# The ridge is 1 over the variance that we expect of a standardised coefficient.
NUMBER_RIDGE = 25.0
CLASS_RIDGE = 1.5
CONSTANT_RIDGE = 0.02  # so that a class without rows gets a finite score
LEAST_NOISE = 1e-8  # of the target's variance
MOST_STEPS = 25


class Slot(NamedTuple):
    """A term that still lacks its coefficient."""

    product: Product
    output: int  # the class whose score it adds to; 0 for a number


class StandardTerms:
    """Terms by rows, standardised."""

    def __init__(self, slots: Sequence[Slot], data: Dataset) -> None:
        self.slots = list(slots)
        self.outputs = np.array([slot.output for slot in slots], np.int64)
        self.is_constant = np.array([not slot.product for slot in slots], np.bool_)
        self.ridge = np.where(self.is_constant, CONSTANT_RIDGE, CLASS_RIDGE if data.schema.classes else NUMBER_RIDGE)
        values, weights = product_values([slot.product for slot in slots], data), shares(data.weights)
        sizes = np.maximum(np.maximum(values.max(axis=1), -values.min(axis=1)), 1e-300)
        values /= sizes[:, None]  # so that squares cannot overflow
        self.rows_reached = (values != 0) @ data.weights
        means = np.where(self.is_constant, 0.0, values @ weights)
        values -= means[:, None]
        deviations = np.sqrt(np.square(values) @ weights)
        deviations[deviations < 1e-9] = np.inf
        values /= deviations[:, None]
        self.values, self.means, self.deviations = values, means * sizes, deviations * sizes


class Fit:
    """The loss is minus the log likelihood: of the classes, or of normal errors around a standardised number."""

    def __init__(self, slots: Sequence[Slot], data: Dataset, run: Run, start: Floats | None = None) -> None:
        self.design, self._data = StandardTerms(slots, data), data
        self.centre, self.unit, self._noise = 0.0, 1.0, 1.0
        self.coefficients = np.zeros(len(slots)) if start is None else start
        if data.schema.classes:
            self._target = (np.arange(len(data.schema.classes))[:, None] == data.target).astype(np.float64)
            self._fit_classes(run)
        else:
            mean, deviation = stats.mean_and_deviation(data.target, data.weights)
            self.centre, self.unit = float(mean), float(deviation) or 1.0
            self._target = ((data.target - self.centre) / self.unit)[None]
            self._fit_number(run)

    @property
    def residuals(self) -> Floats:
        """Outputs by rows: minus the loss's first derivative by the score."""
        return np.asarray((self._target - self._answers) * (self._data.weights / self._noise))

    @property
    def curvatures(self) -> Floats:
        """Outputs by rows: its second derivative."""
        if self._data.schema.classes:
            return np.asarray(self._answers * (1 - self._answers) * self._data.weights)
        return self._data.weights[None] / self._noise

    def quadratic(self, design: StandardTerms) -> tuple[Floats, Floats]:
        """Near this fit, the loss is x·hessian·x / 2 - pull·x. The design must start with this fit's terms."""
        weights, outputs = self._data.weights, design.outputs
        if len(self._target) <= 2:  # all terms add to the last output
            rooted = design.values * np.sqrt(self.curvatures[-1])
            hessian, slope = rooted @ rooted.T, design.values @ self.residuals[-1]
        else:
            chances = self._answers[outputs]
            rooted = design.values * np.sqrt(chances * weights)
            shared = rooted * np.sqrt(chances)
            hessian = (rooted @ rooted.T) * (outputs[:, None] == outputs) - shared @ shared.T
            slope = np.einsum("tr,tr->t", design.values, self.residuals[outputs])
        pull = slope + hessian[:, : len(self.coefficients)] @ self.coefficients
        return hessian + np.diag(design.ridge), pull

    def _scores(self) -> Floats:
        by_output = np.arange(len(self._target))[:, None] == self.design.outputs
        return np.asarray((by_output * self.coefficients) @ self.design.values)

    def _fit_number(self, run: Run) -> None:
        """The ridge counts for less when the noise is small, so the two are found in turn."""
        weights = self._data.weights
        self._answers = self._scores()
        for _ in range(3):
            run.check()
            self.coefficients = np.asarray(np.linalg.solve(*self.quadratic(self.design)), np.float64)
            self._answers = self._scores()
            freedom = max(float(weights.sum()) - len(self.coefficients), 1.0)
            self._noise = max(float(np.square(self._target - self._answers)[0] @ weights) / freedom, LEAST_NOISE)

    def _fit_classes(self, run: Run) -> None:
        """Newton's method. A step is halved until it lowers the loss."""
        loss = self._move_to(self.coefficients)
        for _ in range(MOST_STEPS):
            run.check()
            start, before = self.coefficients, loss
            step = np.linalg.solve(*self.quadratic(self.design)) - start
            while (loss := self._move_to(start + step)) > before + 1e-6 and np.abs(step).max() > 1e-9:
                step /= 2
            if before - loss < 0.05:
                break

    def _move_to(self, coefficients: Floats) -> float:
        """It gives the loss there, with the ridge."""
        self.coefficients = coefficients
        scores = self._scores()
        scores -= scores.max(axis=0)
        odds = np.exp(scores)
        total = odds.sum(axis=0)
        self._answers = odds / total
        losses = np.log(total) - (scores * self._target).sum(axis=0)
        return float(losses @ self._data.weights + self.design.ridge @ np.square(coefficients) / 2)
