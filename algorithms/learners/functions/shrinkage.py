"""A logistic model whose ridge suits the data, by MacKay's (1992) evidence rule."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Floats, Ints, Run
from algorithms.learners.functions.likelihood import chances_and_loss
from algorithms.numerics.design import DesignMatrix

FIRST_RIDGE = 1.0
LEAST_RIDGE = 1e-4
MOST_ROUNDS = 10
SETTLED = 0.1  # the change in the ridge's logarithm
ROUGH_STEPS, FINAL_STEPS = 15, 200
MOST_WORK_FOR_AXES = 1_500**3  # beyond this, the columns are taken as uncorrelated when the ridge is chosen


class Shrunk(NamedTuple):
    parameters: Floats  # the intercept and then each column, by every class
    ridge: float


class Shrinkage:
    """Every class has its own scores and penalty, so that the order of the classes does not matter."""

    def __init__(self, design: DesignMatrix, labels: Ints, classes: int, run: Run) -> None:
        self._design, self._labels, self._classes = design, labels, classes
        self._weights = design.data.weights
        self._total = float(self._weights.sum())
        self._directions: Floats | None = None
        if min(design.shape) ** 2 * design.width <= MOST_WORK_FOR_AXES:
            self._directions, self._squares = design.axes(run)
        else:
            self._squares = design.squares(run)

    def fit(self, run: Run) -> Shrunk:
        """Fit, and set the ridge to half the parameters that the data determines over their sum of squares; repeat."""
        counts = np.bincount(self._labels, self._weights, self._classes)
        parameters = np.vstack([np.log(counts / self._total), np.zeros((len(self._squares), self._classes))])
        ridge, chances = FIRST_RIDGE, self._chances_and_loss(parameters)[0]
        for number in range(MOST_ROUNDS):
            run.progress(number / (MOST_ROUNDS + 1))
            parameters, chances = self._descend(parameters, chances, ridge, ROUGH_STEPS, run)
            size = max(float(np.square(parameters[1:]).sum()), 1e-300)
            earlier, ridge = ridge, max(min(self._determined(chances, ridge) / size / 2, self._total), LEAST_RIDGE)
            if abs(np.log(ridge / earlier)) < SETTLED:
                break
        parameters, _ = self._descend(parameters, chances, ridge, FINAL_STEPS, run)
        return Shrunk(np.vstack([parameters[0], self._on_columns(parameters[1:])]), ridge)

    def _determined(self, chances: Floats, ridge: float) -> float:
        """The effective number of parameters, as if every row had the mean curvature."""
        weighted = chances * (self._weights / self._total)
        by_class = np.linalg.eigvalsh(np.diag(weighted.sum(axis=1)) - weighted @ chances.T)
        curvatures = np.outer(self._squares, np.maximum(by_class, 0))
        return float((curvatures / (curvatures + 2 * ridge)).sum())

    def _descend(self, start: Floats, chances: Floats, ridge: float, steps: int, run: Run) -> tuple[Floats, Floats]:
        """L-BFGS, in units that give every parameter about the same curvature."""
        from scipy.optimize import minimize

        by_class = (chances * (1 - chances)) @ self._weights / self._total
        units = (np.outer(np.append(self._total, self._squares), by_class) + 2 * ridge) ** -0.5

        def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
            run.check()
            parameters = flat.reshape(start.shape) * units
            excess, loss = self._chances_and_loss(parameters)
            excess[self._labels, np.arange(len(self._labels))] -= 1
            excess *= self._weights
            slopes = self._design.sums(excess.T)
            if self._directions is not None:
                slopes = self._directions.T @ slopes
            gradient = np.vstack([excess.sum(axis=1), slopes + 2 * ridge * parameters[1:]])
            return loss + ridge * np.square(parameters[1:]).sum(), (gradient * units).ravel()

        found = minimize(
            loss_and_gradient,
            (start / units).ravel(),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": steps, "ftol": 1e-10, "gtol": 1e-4},
        )
        parameters = found.x.reshape(start.shape) * units
        return parameters, self._chances_and_loss(parameters)[0]

    def _on_columns(self, coefficients: Floats) -> Floats:
        return coefficients if self._directions is None else self._directions @ coefficients

    def _chances_and_loss(self, parameters: Floats) -> tuple[Floats, float]:
        scores = self._design.times(self._on_columns(parameters[1:])).T
        return chances_and_loss(np.add(scores, parameters[0][:, None], order="C"), self._labels, self._weights)
