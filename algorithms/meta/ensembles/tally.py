"""Count votes as members arrive, in an order that does not depend on the threads."""

import threading
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from algorithms.core import Array, Dataset, Floats, Model, Run, first_highest, one_hot
from algorithms.core.arrays import across
from algorithms.evaluation.error_rates import error_of

Answer = TypeVar("Answer")

FEWEST_ROWS_FOR_THREADS = 2000


def in_order(
    work: Callable[[int, Run], Answer], count: int, take: Callable[[int, Answer], object], run: Run, noun: str = ""
) -> None:
    """Work in parallel, but hand each answer to `take` in turn, so that sums round alike and few answers wait."""
    waiting: dict[int, Answer] = {}
    lock, turn = threading.Lock(), 0

    def one(place: int, item_run: Run) -> None:
        nonlocal turn
        answer = work(place, item_run)
        with lock:
            waiting[place] = answer
            while turn in waiting:
                take(turn, waiting.pop(turn))
                turn += 1

    run.map(one, range(count), noun=noun)


def scoring(data: Dataset, run: Run) -> Run:
    return run if len(data) >= FEWEST_ROWS_FOR_THREADS else run.alone()


def ballot(member: Model, data: Dataset, averaged: bool, run: Run) -> Floats:
    """Rows by outputs: the member's probabilities or numbers, or a 1 for its class. "Don't know" gives zeros."""
    if averaged or not member.schema.classes:
        return member.score(data, run)
    return one_hot(member.decide(data, run), len(member.schema.classes))


class Tally:
    """The running vote on labelled rows, and its error after each member. A row counts once it has had a vote."""

    def __init__(self, data: Dataset) -> None:
        self.errors: list[float] = []
        self._data = data
        self._totals = np.zeros((len(data), len(data.schema.classes) or 1))
        self._mass = np.zeros(len(data))
        self._decisions = np.zeros(len(data))

    def add(self, ballots: Floats, vote: float = 1.0, rows: Array | slice = slice(None)) -> None:
        so_far = self._totals[rows] if isinstance(rows, slice) else self._totals.take(rows, axis=0)
        totals = so_far + vote * ballots[:, : self._totals.shape[1]]
        mass = self._mass[rows] + vote
        self._totals[rows], self._mass[rows] = totals, mass
        if self._data.schema.classes:
            self._decisions[rows] = np.where(across(np.logical_or, totals != 0), first_highest(totals), -1)
        else:
            self._decisions[rows] = totals[:, 0] / mass
        counted = slice(None) if self._mass.all() else np.flatnonzero(self._mass)
        self.errors.append(error_of(self._decisions[counted], self._data, counted))
