"""A model together with what its learner said of rows that it had not seen, and how several such are best mixed."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from algorithms.core import Dataset, Floats, Ints, Model, Run
from algorithms.core.blocks import Fold

MIXING_STEPS = 12


class CrossFit(NamedTuple):
    model: Model
    held_out: Floats  # the scores of `tested_rows`, each by a model that did not learn from that row


@runtime_checkable
class CrossFitter(Protocol):
    """A learner that needs inner folds anyway, and so gets the held-out scores for nothing."""

    def cross_fit(self, data: Dataset, folds: Sequence[Fold], run: Run) -> CrossFit: ...


def tested_rows(folds: Sequence[Fold]) -> Ints:
    """Fold after fold."""
    return np.concatenate([fold.test for fold in folds])


def greedy_shares(candidates: Sequence[Floats], loss_of: Callable[[Floats], float], run: Run) -> Floats:
    """Add to the mean, again and again, the candidate that helps most (Caruana and others, 2004)."""
    picks, total = np.zeros(len(candidates)), np.zeros_like(candidates[0])
    best_picks, least = picks, np.inf
    for step in range(1, MIXING_STEPS + 1):
        losses = []
        for scores in candidates:
            run.check()
            losses.append(loss_of((total + scores) / step))
        chosen = int(np.argmin(losses))
        picks[chosen] += 1
        total += candidates[chosen]
        if losses[chosen] < least and not math.isclose(losses[chosen], least):
            best_picks, least = picks.copy(), losses[chosen]
    shares: Floats = best_picks / best_picks.sum()
    return shares
