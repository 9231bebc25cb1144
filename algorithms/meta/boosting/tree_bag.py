"""One sequence of boosted trees, grown on some of the rows and watched on others."""

import numpy as np

from algorithms.core import Floats, Run
from algorithms.core.blocks import Fold
from algorithms.meta.boosting.grower import GRADIENT, BinnedRows, GrownTree, Shape, Workshop, columns_drawn, noise_of
from algorithms.meta.boosting.problem import Problem
from algorithms.meta.boosting.stopping import ROUNDS_AT_A_TIME, Bag

MOST_STEERING_OUTPUTS = 6  # of more classes, each tree's splits heed only a few; its leaves answer for all


class TreeBag(Bag):
    def __init__(self, problem: Problem, fold: Fold, shape: Shape, rate: float, run: Run) -> None:
        super().__init__(problem, fold)
        self.trees: list[GrownTree] = []
        self._shape, self._rate, self._random = shape, rate, run.random()
        by_column = problem.by_column.take(self.order, axis=1)
        by_row = np.ascontiguousarray(by_column[:, : len(fold.training)].T)
        self._rows = BinnedRows(by_row, by_column, problem.bins.sizes, problem.bins.is_nominal, problem.direction)
        steering = min(self.loss.outputs, MOST_STEERING_OUTPUTS)
        self._shop = Workshop.of(self._rows, shape, steering, int(self._random.integers(2**63)))

    def _step(self) -> None:
        from algorithms.meta.boosting.grower_kernels import grow, take_step

        if self._shape.label_cost and len(self.trees) % ROUNDS_AT_A_TIME == 0:
            self._shape = self._shape._replace(noise=noise_of(self.derivatives))
        shop, shape = self._shop, self._shape
        count = grow(self._rows, self._steering(), shape, columns_drawn(len(self._rows.sizes), shape), shop)
        nodes = shop.nodes[:count].copy()
        values, weight = take_step(
            nodes, shop.leaf_of_row, self.derivatives, self.weights, shape, self._rate, self.scores
        )
        self.trees.append(GrownTree.of(nodes, shop.left_bins[:count], values, weight))

    def _steering(self) -> Floats:
        """A class is drawn by the size of its gradients, as in SketchBoost."""
        if self.loss.outputs <= MOST_STEERING_OUTPUTS:
            return self.derivatives
        gradients = self.derivatives[:, :, GRADIENT]
        sizes = np.einsum("rc,rc->c", gradients, gradients)
        urgency = sizes / self._random.exponential(size=len(sizes))
        return self.derivatives.take(np.argsort(-urgency)[:MOST_STEERING_OUTPUTS], axis=1)
