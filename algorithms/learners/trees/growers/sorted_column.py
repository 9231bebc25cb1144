"""A number's rows in order and in blocks, as a stump's search reads them."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Codes, Dataset, Ints
from algorithms.numerics.ranks import ranking


class SortedColumn(NamedTuple):
    rows: Codes  # those with a value, rising
    rises: Bools  # by place in `rows`: whether a higher value follows
    nulls: Ints
    starts: Ints  # the places where blocks start, and the end. No block parts equal values
    cells: Codes  # by row: its block times the classes, plus its class. The nulls are one more block


def sorted_column(data: Dataset, index: int) -> SortedColumn:
    column, classes = data.columns[index], len(data.schema.classes)
    ranked = ranking(data, index)
    rows, nulls = ranked.known, np.sort(ranked.missing)
    rises = np.zeros(len(rows), np.bool_)
    rises[:-1] = ranked.ranks[1:] > ranked.ranks[:-1]
    if not classes:
        return SortedColumn(rows.astype(np.int32), rises, nulls, np.empty(0, np.int64), np.empty(0, np.int32))
    edges = np.concatenate([[0], np.flatnonzero(rises) + 1, [len(rows)]])
    size = max(math.isqrt(len(rows)) // 3, 8 * classes)
    starts = np.unique(edges[np.searchsorted(edges, [*range(0, len(rows), size), len(rows)])])
    cells = np.empty(len(column), np.int32)
    cells[ranked.order] = np.repeat(
        np.arange(len(starts), dtype=np.int32) * classes, np.diff(starts, append=len(column))
    )
    return SortedColumn(rows.astype(np.int32), rises, nulls, starts, cells + data.target)
