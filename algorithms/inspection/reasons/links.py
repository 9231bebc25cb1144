"""Amounts of an inner score, carried through the curve that turns the score into the answer.

A row is compared with each background row in turn. The inputs' amounts differ between the two, and the slope of the
straight line between the two answers scales those differences (Chen, Lundberg and Lee, 2022).
"""

from collections.abc import Callable

import numpy as np

from algorithms.core import Dataset, Floats, Run, shares, softmax
from algorithms.inspection.reasons.split import Split

TINY = 1e-9


def mapped(split: Split, change: Callable[[Floats], Floats], shift: Floats | float = 0.0) -> Split:
    """`change` is linear, and acts on the last axis."""
    return Split(change(split.base) + shift, lambda rows, run: change(split.amounts(rows, run)), split.methods)


def through_curve(split: Split, answer: Callable[[Dataset, Run], Floats], background: Dataset, run: Run) -> Split:
    """Each output of `answer` rises with the same output of the split."""
    start_amounts, start_answers = split.amounts(background, run), answer(background, run.part(0))
    start_scores, portions = split.totals(start_amounts), shares(background.weights)

    def amounts(rows: Dataset, run: Run) -> Floats:
        own = split.amounts(rows, run)
        moves = split.totals(own)[:, None] - start_scores
        is_moved = np.abs(moves) > TINY * np.ptp(start_scores, axis=0)
        slopes = _ratio(answer(rows, run.part(0))[:, None] - start_answers, moves, is_moved, 0.0) * portions[:, None]
        return np.asarray(own * slopes.sum(axis=1)[:, None] - np.einsum("rbo,bao->rao", slopes, start_amounts))

    return Split(portions @ start_answers, amounts, split.methods)


def through_softmax(split: Split, background: Dataset, run: Run) -> Split:
    start_amounts = split.amounts(background, run)
    start_scores, portions = split.totals(start_amounts), shares(background.weights)
    by_start_and_class = start_amounts.transpose(0, 2, 1).reshape(-1, start_amounts.shape[1])

    def amounts(rows: Dataset, run: Run) -> Floats:
        own = split.amounts(rows, run)
        scores, found = split.totals(own), np.zeros_like(own)
        for code in range(own.shape[2] if own.shape[2] > 1 else 0):
            run.check()
            slopes = _softmax_slopes(start_scores[None], scores[:, None], code) * portions[:, None]
            found[:, :, code] = np.einsum("rac,rc->ra", own, slopes.sum(axis=1))
            found[:, :, code] -= slopes.reshape(len(rows), -1) @ by_start_and_class
        return found

    return Split(portions @ softmax(start_scores), amounts, split.methods)


def _softmax_slopes(start: Floats, end: Floats, code: int) -> Floats:
    """By class: slopes that turn the changes of the scores into exactly the change of one class's probability.

    That probability is the logistic curve of the class's lead over its rivals, whose scores count as one.
    """
    start_rivals, end_rivals = np.delete(start, code, axis=2), np.delete(end, code, axis=2)
    start_rival, end_rival = np.logaddexp.reduce(start_rivals, axis=2), np.logaddexp.reduce(end_rivals, axis=2)
    start_shares, end_shares = np.exp(start_rivals - start_rival[..., None]), np.exp(end_rivals - end_rival[..., None])
    # The rivals' shares at the start give too small a change and those at the end too large a one. A mix is exact.
    least, most = ((each * (end_rivals - start_rivals)).sum(axis=2) for each in (start_shares, end_shares))
    mix = _ratio(end_rival - start_rival - least, most - least, most - least > TINY, 0.5).clip(0, 1)
    rival_shares = start_shares + mix[..., None] * (end_shares - start_shares)

    start_lead, end_lead = start[..., code] - start_rival, end[..., code] - end_rival
    start_chance, end_chance = (1 + np.tanh(start_lead / 2)) / 2, (1 + np.tanh(end_lead / 2)) / 2
    gain = end_lead - start_lead
    slope = _ratio(end_chance - start_chance, gain, np.abs(gain) > TINY, end_chance * (1 - end_chance))
    return np.asarray(slope[..., None] * np.insert(-rival_shares, code, 1.0, axis=2))


def _ratio(above: Floats, below: Floats, is_defined: np.ndarray, otherwise: Floats | float) -> Floats:
    return np.where(is_defined, above / np.where(is_defined, below, 1.0), otherwise)
