"""What a column holds, in a few figures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from algorithms.core.arrays import Array, Floats, Ints, column_batches
from algorithms.core.dataset import Dataset
from algorithms.core.schema import Attribute


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    """Rows are counted, not weighted. The figures of a column without numbers are NaN."""

    attribute: Attribute
    column: Array
    missing: int
    distinct: int
    counts: Ints | None = None
    low: float = np.nan
    high: float = np.nan
    mean: float = np.nan
    deviation: float = np.nan  # the sample's, as Weka shows it


def summarise(data: Dataset, index: int) -> ColumnSummary:
    return summarise_all(data, [index])[0]


def summarise_all(data: Dataset, indices: Sequence[int] | None = None) -> list[ColumnSummary]:
    """Of these columns, or of all. For wide data, this is much quicker than one column at a time."""
    indices = range(len(data.schema)) if indices is None else indices
    found = {index: _of_labels(data, index) for index in indices if data.schema[index].is_coded}
    numeric = [index for index in indices if index not in found]
    for batch in column_batches(len(numeric), len(data)):
        found |= _of_numbers(data, numeric[batch.start : batch.stop])
    return [found[index] for index in indices]


def _of_labels(data: Dataset, index: int) -> ColumnSummary:
    attribute, column = data.schema[index], data.columns[index]
    known = column[data.known(index)]
    counts = np.bincount(known, minlength=len(attribute.values))
    return ColumnSummary(attribute, column, len(data) - len(known), int(np.count_nonzero(counts)), counts)


def _of_numbers(data: Dataset, indices: list[int]) -> dict[int, ColumnSummary]:
    """Columns with equally many known values make one table, with a line for each column."""
    table = np.array([data.columns[index] for index in indices])
    is_known = ~np.isnan(table)
    sizes = np.count_nonzero(is_known, axis=1)
    found = {}
    for size in set(sizes.tolist()):
        alike = sizes == size
        known = table[is_known & alike[:, None]].reshape(np.count_nonzero(alike), size)
        for index, (distinct, *figures) in zip(compress(indices, alike), _figures(known), strict=True):
            missing = len(data) - size
            found[index] = ColumnSummary(data.schema[index], data.columns[index], missing, distinct, None, *figures)
    return found


def _figures(known: Floats) -> Iterable[tuple[int, float, float, float, float]]:
    """For each line: how many values differ, the lowest, the highest, the mean and the deviation."""
    lines, size = known.shape
    if not size:
        return [(0, np.nan, np.nan, np.nan, np.nan)] * lines
    known.sort(axis=1)
    low, high = known[:, 0], known[:, -1]
    distinct = np.count_nonzero(known[:, 1:] != known[:, :-1], axis=1) + 1
    # Scaling by a power of two changes no digit, and keeps the squares of huge values finite.
    scale = np.ldexp(1.0, np.frexp(np.maximum(np.abs(low), np.abs(high)))[1] - 1)
    offsets = known / scale[:, None] - (low / scale)[:, None]
    mean = (low / scale + offsets.mean(axis=1)) * scale
    with np.errstate(over="ignore"):
        deviation = offsets.std(axis=1) * scale * ((size / (size - 1)) ** 0.5 if size > 1 else np.nan)
    return zip(distinct.tolist(), low.tolist(), high.tolist(), mean.tolist(), deviation.tolist(), strict=True)
