"""Made-up rows that stand for the training data, so that a model can be explained without keeping a real row."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array, read_only
from algorithms.core.dataset import Dataset, blank_column

ROWS = 64
MOST_GROUPS = 8
SMALLEST_GROUP = 25
DRAWN_PER_ROW = 16


def background_of(data: Dataset) -> Dataset:
    """The rows are put in groups of similar targets. In each group, every input gets evenly spread values of its own.

    The values are dealt to the made-up rows at random, input by input. Only the groups tie the inputs together.
    """
    random = np.random.default_rng(0)
    drawn = _evenly_drawn(data)
    groups = MOST_GROUPS
    while groups > 1 and len(data) < groups * SMALLEST_GROUP:
        groups //= 2
    schema, inputs = data.schema.for_model, data.schema.inputs
    values = np.sort(data.matrix(inputs, drawn).reshape(groups, len(drawn) // groups, len(inputs)), axis=1)
    # Each group starts at another offset, so that together they also reach the rare values.
    offsets = ((random.permutation(groups) + 0.5) * DRAWN_PER_ROW / groups).astype(np.int64)
    spread = np.array([group[offset::DRAWN_PER_ROW] for group, offset in zip(values, offsets, strict=True)])
    dealt = random.permuted(spread, axis=1).reshape(ROWS, len(inputs))
    columns = [blank_column(attribute, ROWS) for attribute in schema.attributes]
    for index, column in zip(inputs, dealt.T, strict=True):
        if schema[index].is_coded:
            column = np.where(np.isnan(column), -1, column).astype(np.int32)
        columns[index] = read_only(np.ascontiguousarray(column))
    return Dataset(schema, tuple(columns), np.ones(ROWS), np.arange(1, ROWS + 1, dtype=np.int64))


def _evenly_drawn(data: Dataset) -> Array:
    """Positions of rows, in the order of their targets. A heavy row comes more often."""
    usable = np.flatnonzero(data.usable())
    if not len(usable):  # as in a file to be scored
        usable, data = np.arange(len(data)), replace(data, weights=np.ones(len(data)))
    order = usable[np.argsort(data.target[usable], kind="stable")]
    ends, count = np.cumsum(data.weights[order] / data.weights[order].max()), ROWS * DRAWN_PER_ROW
    return order[np.searchsorted(ends, (np.arange(count) + 0.5) / count * ends[-1])]
