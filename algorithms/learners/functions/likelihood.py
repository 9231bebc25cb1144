"""Maximum likelihood for the multinomial logistic model."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from algorithms.core import Floats, Ints, Run
from algorithms.numerics.design import Axes, DesignMatrix

MOST_NEWTON_PARAMETERS = 500  # beyond this, one Hessian costs more than many gradients
MOST_NEWTON_STEPS = 100
MOST_GRADIENT_STEPS = 400
MOST_CELLS_KEPT = 2**24  # of the whitened rows, which every Newton step reads
DRIFT = 0.01  # in rows: a gain this small is not worth making separable rows any surer


class Point(NamedTuple):
    parameters: Floats  # the intercept and then each axis, by every class but the last
    probabilities: Floats  # rows by classes
    loss: float


def chances_and_loss(scores: Floats, labels: Ints, weights: Floats) -> tuple[Floats, float]:
    """The softmax and the negative log likelihood. `scores` are classes by rows, which sums faster, and are used up."""
    scores -= scores.max(axis=0)
    own_scores = scores[labels, np.arange(len(labels))]
    chances = np.exp(scores, out=scores)
    sums = chances.sum(axis=0)
    chances /= sums
    return chances, float(weights @ (np.log(sums) - own_scores))


class Likelihood:
    """The negative log likelihood plus the ridge. The last class scores 0.

    It is minimised on whitened axes, where collinear columns are gone and the problem is well scaled.
    """

    def __init__(self, design: DesignMatrix, axes: Axes, labels: Ints, classes: int, ridge: float) -> None:
        self.design, self.labels, self._weights = design, labels, design.data.weights
        self.axes = axes
        self._rows = np.arange(len(labels))
        self._total = float(self._weights.sum())
        self.basis = axes.whitening * np.sqrt(self._total)
        self._ridge = np.append(0, ridge * self._total / axes.squares)[:, None]
        logs = np.log(np.bincount(labels, self._weights, classes))
        self._start = np.vstack([logs[:-1] - logs[-1], np.zeros((len(axes.squares), classes - 1))])
        self._kept_blocks: list[tuple[slice, Floats]] = []

    @property
    def is_small(self) -> bool:
        return self._start.size <= MOST_NEWTON_PARAMETERS

    def minimum(self, run: Run) -> Point:
        if not self._start.size:
            return self._at(self._start)
        return self._newton(run) if self.is_small else self._quasi_newton(run)

    def minimum_above(self, loss_per_parameter: float, run: Run) -> Point | None:
        """None as soon as the loss falls below that. Rows that a rare label sets apart are not pushed to certainty."""
        if not self._start.size:
            return self._at(self._start)
        least_loss = loss_per_parameter * self._start.size
        point = self._newton(run, least_loss, DRIFT)
        return point if point.loss >= least_loss else None

    def hessian(self, point: Point, run: Run) -> Floats:
        """Over the parameters class by class."""
        size, free = point.parameters.shape
        hessian = np.diag(np.tile(2 * self._ridge[:, 0], free))
        for rows, inputs in self._whitened(run.part(0)):
            run.check()
            chances = point.probabilities[rows, :free]
            if free == 1:  # one product instead of two
                scaled = inputs * np.sqrt(chances * point.probabilities[rows, 1:])
                hessian += scaled.T @ scaled
                continue
            scaled = (chances[:, :, None] * inputs[:, None, :]).reshape(len(inputs), -1)
            hessian -= scaled.T @ scaled
            for label, own in enumerate(np.split(scaled.T @ inputs, free)):
                span = slice(label * size, (label + 1) * size)
                hessian[span, span] += own
        # Rounding must not leave a direction without curvature.
        hessian[np.diag_indices_from(hessian)] += 1e-14 * self._total
        return hessian

    def _whitened(self, run: Run) -> Iterable[tuple[slice, Floats]]:
        """Blocks of rows as 1 and their place on each axis, times the root of their weight."""
        blocks = (
            (rows, np.hstack([np.ones((len(block), 1)), block @ self.basis]) * np.sqrt(self._weights[rows, None]))
            for rows, block in self.design.blocks(run, self._start.size)
        )
        if not self._kept_blocks and len(self._rows) * len(self._start) <= MOST_CELLS_KEPT:
            self._kept_blocks = list(blocks)
        return self._kept_blocks or blocks

    def _at(self, parameters: Floats) -> Point:
        scores = np.zeros((parameters.shape[1] + 1, len(self._rows)))
        scores[:-1] = (self.design.times(self.basis @ parameters[1:]) + parameters[0]).T
        chances, loss = chances_and_loss(scores, self.labels, self._weights)
        return Point(parameters, chances.T, float(loss + (self._ridge * np.square(parameters)).sum()))

    def _gradient(self, point: Point) -> Floats:
        excess = point.probabilities * self._weights[:, None]
        excess[self._rows, self.labels] -= self._weights
        slopes = np.vstack([excess[:, :-1].sum(axis=0), self.basis.T @ self.design.sums(excess[:, :-1])])
        return np.asarray(slopes + 2 * self._ridge * point.parameters)

    def _newton(self, run: Run, least_loss: float = 0.0, drift: float = 0.0) -> Point:
        point, promised = self._at(self._start), np.inf
        for number in range(MOST_NEWTON_STEPS):
            if point.loss < least_loss:
                break
            run.progress(1 - 0.8**number)
            gradient = self._gradient(point).T.ravel()
            step = np.linalg.solve(self.hessian(point, run), gradient)
            earlier, promised = promised, float(gradient @ step)
            # Near a true minimum the gains collapse. Where a coefficient has no limit, they only fall by a factor e.
            if earlier / 5 < promised < drift:
                break
            step = step.reshape(-1, len(point.parameters)).T
            if promised < 1e-13 * (point.loss + 1e-3):
                return self._at(point.parameters - step)
            for length in 0.5 ** np.arange(30):
                run.check()
                trial = self._at(point.parameters - length * step)
                if trial.loss < point.loss - 1e-4 * length * promised:
                    break
            else:
                return point
            point = trial
        return point

    def _quasi_newton(self, run: Run) -> Point:
        from scipy.optimize import minimize

        def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
            run.progress(run.fraction + (1 - run.fraction) / 100)
            point = self._at(flat.reshape(self._start.shape))
            return point.loss / self._total, self._gradient(point).ravel() / self._total

        found = minimize(
            loss_and_gradient,
            self._start.ravel(),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": MOST_GRADIENT_STEPS, "ftol": 1e-10, "gtol": 1e-7},
        )
        if found.nit >= MOST_GRADIENT_STEPS:
            run.warn(f"Logistic stopped after {MOST_GRADIENT_STEPS} steps, before its coefficients had converged.")
        return self._at(found.x.reshape(self._start.shape))
