"""One sequence of boosted trees, grown on some of the rows and watched on others."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Floats, Ints, Run
from algorithms.core.blocks import Fold
from algorithms.meta.boosting.grower import GRADIENT, BinnedRows, Shape, Workshop, columns_drawn
from algorithms.meta.boosting.losses import Loss
from algorithms.numerics.byte_bins import ByteBins, Bytes

MOST_STEERING_OUTPUTS = 6  # of more classes, each tree's splits heed only a few; its leaves answer for all
MOST_ROWS_WATCHED = 1000  # for the curve of the training loss


class Problem(NamedTuple):
    """The training data, prepared once for every bag."""

    bins: ByteBins
    by_column: Bytes
    direction: Ints
    loss: Loss
    target: Floats
    weights: Floats


class GrownTree(NamedTuple):
    nodes: Array
    left_bins: Array
    values: Floats
    weight: Floats


class Bag:
    def __init__(self, problem: Problem, fold: Fold, shape: Shape, rate: float, run: Run) -> None:
        self.fold, self.trees = fold, list[GrownTree]()
        self.training_losses: list[float] = []  # the mean, by round
        self.held_out_losses: list[float] = []  # the sum
        self._loss, self._shape, self._rate = problem.loss, shape, rate
        self._random = run.random()
        order, training = np.concatenate([fold.training, fold.test]), len(fold.training)
        by_column = problem.by_column.take(order, axis=1)
        by_row = np.ascontiguousarray(by_column[:, :training].T)
        self._rows = BinnedRows(by_row, by_column, problem.bins.sizes, problem.bins.is_nominal, problem.direction)
        self._target, self._weights = problem.target[order], problem.weights[order]
        self.start = self._loss.start(self._target[:training], self._weights[:training])
        self._scores = np.tile(self.start, (len(order), 1))
        self._derivatives = np.empty((training, self._loss.outputs, 2))
        steering = min(self._loss.outputs, MOST_STEERING_OUTPUTS)
        self._shop = Workshop.of(self._rows, shape, steering, int(self._random.integers(2**63)))
        self._watched = np.arange(0, training, -(-training // MOST_ROWS_WATCHED))

    @property
    def held_out_weight(self) -> float:
        return float(self._weights[len(self.fold.training) :].sum())

    def advance(self, rounds: int, run: Run) -> None:
        from algorithms.meta.boosting.grower_kernels import grow, take_step

        shop, loss, derivatives = self._shop, self._loss, self._derivatives
        columns = columns_drawn(len(self._rows.sizes), self._shape)
        held_out = [each[len(derivatives) :] for each in (self._scores, self._target, self._weights)]
        watched_target, watched_weights = self._target[self._watched], self._weights[self._watched]
        watched_weights /= watched_weights.sum()
        for _ in range(rounds):
            run.check()
            loss.derive(self._scores, self._target, self._weights, derivatives)
            count = grow(self._rows, self._steering(), self._shape, columns, shop)
            nodes = shop.nodes[:count].copy()
            values, weight = take_step(
                nodes, shop.leaf_of_row, derivatives, self._weights, self._shape, self._rate, self._scores
            )
            self.trees.append(GrownTree(nodes, shop.left_bins[:count].copy(), values, weight))
            self.held_out_losses.append(loss.total(*held_out))
            self.training_losses.append(loss.total(self._scores[self._watched], watched_target, watched_weights))

    def _steering(self) -> Floats:
        """A class is drawn by the size of its gradients, as in SketchBoost."""
        if self._loss.outputs <= MOST_STEERING_OUTPUTS:
            return self._derivatives
        gradients = self._derivatives[:, :, GRADIENT]
        sizes = np.einsum("rc,rc->c", gradients, gradients)
        urgency = sizes / self._random.exponential(size=len(sizes))
        return self._derivatives.take(np.argsort(-urgency)[:MOST_STEERING_OUTPUTS], axis=1)
