"""One additive model in the making, grown on some of the rows and watched on others."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core import Floats, Ints
from algorithms.core.arrays import divided
from algorithms.core.blocks import Fold
from algorithms.meta.boosting.grower import GRADIENT, HESSIAN
from algorithms.meta.boosting.problem import Problem
from algorithms.meta.boosting.stopping import Bag
from algorithms.meta.boosting.terms import TermGrid, all_cells, first_cells

CURVE, LABELS, PAIR = range(3)


class TermLayout(NamedTuple):
    """By term."""

    first_cell: Ints
    kind: Ints
    width: Ints  # of a pair's grid
    direction: Ints
    most_cells: int

    @staticmethod
    def of(grids: Sequence[TermGrid], problem: Problem) -> "TermLayout":
        firsts = [grid.columns[0] for grid in grids]
        kind = np.where(problem.bins.is_nominal[firsts], LABELS, CURVE)
        kind[[len(grid.columns) == 2 for grid in grids]] = PAIR
        width = np.array([grid.shape[-1] for grid in grids], np.int64)
        return TermLayout(first_cells(grids), kind, width, problem.direction[firsts], max(grid.size for grid in grids))


class TermPace(NamedTuple):
    rate: float = 0.15
    sharpness: float = 4.0  # how much more a term's best stump counts than its others
    greed: float = 0.5  # how much more the best term moves than the others; 0 moves all alike
    penalty: float = 1.0  # L2, on a stump's step
    label_penalty: float = 3.0
    momentum: float = 0.5


class TermBag(Bag):
    def __init__(self, problem: Problem, fold: Fold) -> None:
        super().__init__(problem, fold)
        self.grids: list[TermGrid] = []
        self.values = np.zeros((self.loss.outputs, 0))  # outputs by cells
        self._problem, usual = problem, TermPace()
        self._pace = usual._replace(
            penalty=usual.penalty / problem.haste, label_penalty=usual.label_penalty / problem.haste
        )

    def copy(self) -> "TermBag":
        """As it stands, without what it needs to go on."""
        twin = copy.copy(self)
        twin.grids, twin.scores, twin.values = list(self.grids), self.scores.copy(), self.values.copy()
        twin.training_losses, twin.held_out_losses = list(self.training_losses), list(self.held_out_losses)
        return twin

    def add_terms(self, grids: Sequence[TermGrid]) -> None:
        self.grids += grids
        self._layout = TermLayout.of(self.grids, self._problem)
        self._cells = all_cells(self.grids, self._problem.by_column.take(self.order, axis=1))
        self.values = np.pad(self.values, ((0, 0), (0, sum(grid.size for grid in grids))))
        self._last_step = np.zeros_like(self.values)

    def _step(self) -> None:
        from algorithms.meta.boosting.term_kernels import add_up, propose

        steps, gains = propose(self._cells, self.derivatives, self._layout, self._pace)
        portions = divided(gains, gains.max(), 0.0).clip(0) ** self._pace.greed
        steps *= portions.repeat(np.diff(self._layout.first_cell), axis=1)
        steps += self._pace.momentum * self._last_step
        moves = add_up(self._cells, steps)
        rate, shift = self._safe_step(moves[: len(self.derivatives)])
        self._last_step = steps * (rate / self._pace.rate)
        self.values += rate * steps
        self.start = self.start + shift
        self.scores += rate * moves + shift

    def _safe_step(self, moves: Floats) -> tuple[float, Floats]:
        """Inputs that tell the same would overshoot together, so the rate never passes the best one for their sum."""
        gradients, hessians = self.derivatives[:, :, GRADIENT], self.derivatives[:, :, HESSIAN]
        slope, curvature = np.einsum("ro,ro", gradients, moves), np.einsum("ro,ro,ro", hessians, moves, moves)
        rate = min(self._pace.rate, max(-slope, 0) / (curvature + 1e-12))
        shift = -np.einsum("ro->o", gradients) / (np.einsum("ro->o", hessians) + self._pace.penalty)
        return rate, self._pace.rate * shift
