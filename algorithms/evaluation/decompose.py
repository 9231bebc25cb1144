"""Part a learner's error into bias and variance (Kohavi and Wolpert, 1996)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Dataset, Floats, Ints, KauriError, Lazy, Learner, Run, Task, shares, wording
from algorithms.core.blocks import Blocks
from algorithms.core.learner import training_rows

REPEATS = 50
MOST_REPEATS = 1000


@dataclass(frozen=True)
class Decomposition:
    """Of the error rate, or of the mean squared error. One answer per row cannot show noise, so bias includes it."""

    error: float
    bias_squared: float
    variance: float
    task: Task
    repeats: int
    training_rows: int
    test_rows: int
    by: str = ""  # "group" or "time"

    def design(self) -> str:
        trained, tested = wording.count(self.training_rows, "row"), f"{self.test_rows:,}"
        about = "about " if self.by else ""
        others = {"": "others", "group": "rows of other groups", "time": "later rows"}[self.by]
        return f"{self.repeats:,} models, each from {about}{trained}, tested on the same {tested} {others}."


def decompose(learner: Learner, data: Dataset, run: Run, repeats: int = REPEATS) -> Decomposition:
    """Train on many halves of a pool of two thirds of the rows, and compare the answers for the rest.

    The samples depend on the seed alone, so that learners are compared on the same ones.
    """
    if not 2 <= repeats <= MOST_REPEATS:
        raise KauriError(
            f"For bias and variance, the number of repeats must be from 2 to {MOST_REPEATS:,}, not {repeats:,}."
        )
    data = training_rows(learner.settle(data, run), run, learner.texts(data.schema))
    if len(data) < 3:
        raise KauriError(f"Bias and variance need at least 3 rows with a target, not {len(data)}.")
    samples, held_out = (
        _samples(data, repeats, run) if data.blocks is None else _whole_blocks(data.blocks, repeats, run)
    )
    test, sizes = data.take(held_out), np.zeros(repeats)

    def answers(repeat: int, part: Run) -> Array:
        rows = samples[repeat]
        sizes[repeat] = len(rows)
        part = part.part(quiet=repeat > 0)  # the first has given the warnings that all would
        return learner.fit(data.take(rows), part.part(0.8)).decide(test, part.part(0.2))

    said = np.array(run.map(answers, range(repeats), noun="sample"))
    parts = class_parts(said, test.target) if data.schema.classes else number_parts(said, test.target)
    error, bias, variance = (float(part @ shares(test.weights)) for part in parts)
    kept = "" if data.blocks is None else data.blocks.kind
    return Decomposition(error, bias, variance, data.schema.task, repeats, round(sizes.mean()), len(test), kept)


def _samples(data: Dataset, repeats: int, run: Run) -> tuple[Sequence[Ints], Ints]:
    """The rows that each model learns from, and those that test them all."""
    size, order = len(data) // 3, run.random().permutation(len(data))

    def sample(repeat: int) -> Ints:
        return np.sort(run.item(repeat).item(0).random().permutation(order[: 2 * size])[:size])

    return Lazy(repeats, sample), np.sort(order[2 * size :])


def _whole_blocks(blocks: Blocks, repeats: int, run: Run) -> tuple[Sequence[Ints], Ints]:
    """Other groups test, or the latest rows. A sample takes whole groups or moments, since they vary as one."""
    thirds = blocks.split(2 / 3, run.random()) if blocks.count() >= 3 else None
    if thirds is None or blocks.take(thirds.training).count() < 2:
        what = "different times" if blocks.kind == "time" else "groups"
        raise KauriError(
            f"The rows have too few {what} for bias and variance. Two are needed for training, and one more for "
            "testing."
        )
    pool = Blocks("group", blocks.keys[thirds.training])

    def sample(repeat: int) -> Ints:
        return thirds.training[pool.split(0.5, run.item(repeat).item(0).random()).training]

    return Lazy(repeats, sample), thirds.test


def class_parts(said: Array, actual: Array) -> tuple[Floats, Floats, Floats]:
    """By row, from models by rows of decisions: error, bias² and variance. "Don't know" is one more wrong class."""
    right, squares = (said == actual).mean(axis=0), np.zeros(len(actual))
    for code in np.unique(said):
        squares += np.square((said == code).mean(axis=0))
    return 1 - right, (1 - 2 * right + squares) / 2, (1 - squares) / 2


def number_parts(said: Array, actual: Array) -> tuple[Floats, Floats, Floats]:
    gaps = said - actual
    with np.errstate(over="ignore", invalid="ignore"):
        return np.square(gaps).mean(axis=0), np.square(gaps.mean(axis=0)), gaps.var(axis=0)
