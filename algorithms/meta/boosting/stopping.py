"""Grow several bags side by side, until the rows that they hold out gain no more."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core import Floats, Run
from algorithms.core.blocks import Fold
from algorithms.core.loss_curve import LossCurve
from algorithms.meta.boosting.problem import Problem

MOST_ROWS_WATCHED = 1000  # for the curve of the training loss
LEAST_GAIN = 1e-3  # of the loss; less does not prolong the search
NO_LOSS = 1e-5  # of the first loss; with less left, there is nothing more to learn
ROUNDS_AT_A_TIME = 10


class Bag:
    """One model in the making. Its arrays hold the rows that it learns from first, and then those held out."""

    def __init__(self, problem: Problem, fold: Fold) -> None:
        self.fold, self.loss = fold, problem.loss
        self.order, learnt = np.concatenate([fold.training, fold.test]), len(fold.training)
        self.target, self.weights = problem.target[self.order], problem.weights[self.order]
        self.start = self.loss.start(self.target[:learnt], self.weights[:learnt])
        self.scores = np.tile(self.start, (len(self.order), 1))
        self.derivatives = np.empty((learnt, self.loss.outputs, 2))
        self.training_losses: list[float] = []  # the mean, by round
        self.held_out_losses: list[float] = []  # the sum
        self.held_out_weight = float(self.weights[learnt:].sum())
        self._watched = np.arange(0, learnt, math.ceil(learnt / MOST_ROWS_WATCHED))
        self._watched_target = self.target[self._watched]
        self._watched_shares = self.weights[self._watched] / self.weights[self._watched].sum()
        self._note_losses()

    def advance(self, rounds: int, run: Run) -> None:
        for _ in range(rounds):
            run.check()
            self.loss.derive(self.scores, self.target, self.weights, self.derivatives)
            self._step()
            self._note_losses()

    def _step(self) -> None:
        """Fit the derivatives, and add that to the scores of all rows."""
        raise NotImplementedError

    def _note_losses(self) -> None:
        held_out = slice(len(self.derivatives), None)
        self.held_out_losses.append(
            self.loss.total(self.scores[held_out], self.target[held_out], self.weights[held_out])
        )
        watched = self.scores.take(self._watched, axis=0)
        self.training_losses.append(self.loss.total(watched, self._watched_target, self._watched_shares))


class Patience(NamedTuple):
    """How long to go on after the last gain."""

    rounds: int
    share: float  # of the rounds up to that gain, on top
    most_rounds: int


def grow_for(bags: Sequence[Bag], rounds: int, run: Run, on_rounds: Callable[[], None]) -> None:
    for done in range(0, rounds, ROUNDS_AT_A_TIME):
        _advance(bags, min(ROUNDS_AT_A_TIME, rounds - done), run)
        on_rounds()
        run.progress(done / rounds)


def grow_while_gaining(bags: Sequence[Bag], patience: Patience, run: Run, on_rounds: Callable[[], None]) -> int:
    """How many of these rounds give the least held-out loss. The bags stop together, which steadies that choice."""
    before = len(bags[0].held_out_losses) - 1
    while True:
        losses = held_out_losses(bags)[before:]
        if not len(losses):
            return 0
        rounds, best = len(losses) - 1, int(losses.argmin())
        last_gain = int(np.argmax(losses <= losses[best] * (1 + LEAST_GAIN)))
        enough = min(patience.rounds + (1 + patience.share) * last_gain, patience.most_rounds)
        if rounds >= enough or losses[best] <= NO_LOSS * losses[0]:
            return best
        run.progress(rounds / (enough + 2 * patience.rounds))
        _advance(bags, ROUNDS_AT_A_TIME, run)
        on_rounds()


def held_out_losses(bags: Sequence[Bag]) -> Floats:
    weight = sum(bag.held_out_weight for bag in bags)
    if not weight:
        return np.empty(0)
    losses: Floats = np.sum([bag.held_out_losses for bag in bags], axis=0) / weight
    return losses


def curve_of(bags: Sequence[Bag], name: str, kept: int) -> LossCurve:
    shown = bags[0].loss.shown
    return LossCurve(
        name, shown(np.mean([bag.training_losses for bag in bags], axis=0)), shown(held_out_losses(bags)), kept
    )


def _advance(bags: Sequence[Bag], rounds: int, run: Run) -> None:
    part = run.part(0).for_rows(bags[0].derivatives.size * len(bags))
    part.map(lambda bag, bag_run: bag.advance(rounds, bag_run), bags)
