"""The range of each number in training, and the new rows that lie far outside it."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.dataset import Dataset
from algorithms.core.remedies import Remedy

Ranges = Mapping[str, tuple[float, float]]

MARGIN = 0.5  # of the range's width, on either side
MOST_ROWS_KEPT = 10_000


class FarRows(NamedTuple):
    column: str
    text: str
    row_numbers: tuple[int, ...]


def ranges_of(data: Dataset) -> Ranges:
    """Of the numbers and dates that vary."""
    ranges = {}
    for index in data.schema.numeric_inputs:
        low = float(np.fmin.reduce(data.columns[index], initial=np.inf))
        high = float(np.fmax.reduce(data.columns[index], initial=-np.inf))
        if low < high:
            ranges[data.schema[index].name] = low, high
    return ranges


def far_rows(data: Dataset, used: Collection[int], ranges: Ranges) -> list[FarRows]:
    """The data is in the model's own columns."""
    found = []
    for index in sorted(used):
        attribute, values = data.schema[index], data.columns[index]
        if attribute.name not in ranges:
            continue
        low, high = ranges[attribute.name]
        far = np.flatnonzero(_is_far(values, low, high))
        if len(far):
            text = (
                f"{wording.quoted(attribute.name)} lies far outside the training data in "
                f"{wording.count(len(far), 'row')}. In training it went from {attribute.brief(low)} to "
                f"{attribute.brief(high)}, but row {data.row_numbers[far[0]]} has {attribute.brief(values[far[0]])}. "
                "Check the unit. The model has never seen such a value, so its prediction can be far off."
            )
            found.append(FarRows(attribute.name, text, kept_numbers(data.row_numbers[far])))
    return found


def kept_numbers(row_numbers: Ints) -> tuple[int, ...]:
    return tuple(row_numbers[:MOST_ROWS_KEPT].tolist())


def showing(row_numbers: tuple[int, ...]) -> Remedy:
    return Remedy("show these rows", "rows", row_numbers, window_only=True)


def _is_far(values: Floats, low: float, high: float) -> Bools:
    margin = MARGIN * high - MARGIN * low
    far: Bools = (values < low - margin) | (values > high + margin)
    # Kilograms in a column of grams lie just below the range, by its width, but are a thousand times too small.
    if low > high / 100 > 0:
        far |= (values > 0) & (values < low / 20)
    return far
