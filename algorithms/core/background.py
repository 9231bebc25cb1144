"""Made-up rows that stand for the training data, so that a model can be explained without keeping a real row."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array, Floats, read_only, shares
from algorithms.core.dataset import Dataset, blank_column
from algorithms.core.run import Run

ROWS = 64
MOST_GROUPS = 8
SMALLEST_GROUP = 25
DRAWN_PER_ROW = 16
MOST_AVERAGED = 4096  # rows whose answers give the average
MOST_PAIRS = 10_000_000
TILTING_ROUNDS = 8
STIFFNESS = 0.003  # keeps the weights near 1 where no weights could reach the average


def background_of(data: Dataset, run: Run) -> Dataset:
    """The rows are put in groups of similar targets. In each group, every input gets evenly spread values of its own.

    The values are dealt to the made-up rows at random, input by input. Only the groups tie the inputs together.
    """
    random = np.random.default_rng(0)
    drawn = _evenly_drawn(data, ROWS * DRAWN_PER_ROW)
    groups = MOST_GROUPS
    while groups > 1 and len(data) < groups * SMALLEST_GROUP:
        groups //= 2
    schema, inputs = data.schema.for_model, data.schema.inputs
    # Each group starts at another offset, so that together they also reach the rare values.
    offsets = ((random.permutation(groups) + 0.5) * DRAWN_PER_ROW / groups).astype(np.int64)
    ranks = offsets[:, None] + np.arange(0, len(drawn) // groups, DRAWN_PER_ROW)
    spread = np.empty((*ranks.shape, len(inputs)))
    for place, index in enumerate(inputs):
        run.check()
        values = np.sort(data.numbers(index, drawn).reshape(groups, -1), axis=1)
        spread[:, :, place] = np.take_along_axis(values, ranks, axis=1)
    dealt = random.permuted(spread, axis=1).reshape(ROWS, len(inputs))
    columns = [blank_column(attribute, ROWS) for attribute in schema.attributes]
    for index, column in zip(inputs, dealt.T, strict=True):
        if schema[index].is_coded:
            column = np.where(np.isnan(column), -1, column).astype(np.int32)
        columns[index] = read_only(np.ascontiguousarray(column))
    return Dataset(schema, tuple(columns), np.ones(ROWS), np.arange(1, ROWS + 1, dtype=np.int64))


def weighted_background(data: Dataset, answers: Callable[[Dataset], Floats], is_slow: bool, run: Run) -> Dataset:
    """Dealing the values out shifts a model's mean answer. Weights on the made-up rows bring it back to the real one.

    A slow model compares each row with all the training rows, so it is asked about fewer.
    """
    background = background_of(data, run)
    most = int(np.clip(MOST_PAIRS // len(data), ROWS, MOST_AVERAGED)) if is_slow else MOST_AVERAGED
    if len(data) > most or not data.usable().any():
        real = replace(data.take(_evenly_drawn(data, most)), weights=np.ones(most))
    else:
        real = data.take(data.usable())
    with np.errstate(all="ignore"):
        gaps = answers(background) - shares(real.weights) @ answers(real)
        spread = np.sqrt(gaps.var(axis=0).sum())
        if not np.isfinite(spread) or spread <= 1e-9 * np.abs(gaps).max():
            return background
    return replace(background, weights=ROWS * _tilted(gaps / spread))


def _tilted(gaps: Floats) -> Floats:
    """The most even shares under which the mean gap is about 0, by Newton's method (exponential tilting)."""
    tilt, portions = np.zeros(gaps.shape[1]), np.full(len(gaps), 1 / len(gaps))
    for _ in range(TILTING_ROUNDS):
        mean = portions @ gaps
        curvature = (gaps - mean).T * portions @ (gaps - mean) + STIFFNESS * np.eye(len(tilt))
        step = np.linalg.solve(curvature, mean + STIFFNESS * tilt)
        tilt -= step / max(np.ptp(gaps @ step), 1.0)
        logs = gaps @ tilt
        portions = shares(np.exp(logs - logs.max()))
    return portions


def _evenly_drawn(data: Dataset, count: int) -> Array:
    """Positions of rows, in the order of their targets. A heavy row comes more often."""
    usable = np.flatnonzero(data.usable())
    if not len(usable):  # as in a file to be scored
        usable, data = np.arange(len(data)), replace(data, weights=np.ones(len(data)))
    order = usable[np.argsort(data.target[usable], kind="stable")]
    ends = np.cumsum(data.weights[order] / data.weights[order].max())
    return np.asarray(order[np.searchsorted(ends, (np.arange(count) + 0.5) / count * ends[-1])])
