"""Training data in the form that the split kernels scan: every number replaced by its rank.

An entry is one integer that holds, from the top, a rank, a class and a case. A scan thus reads memory in order.
"""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from algorithms.core import Codes, Dataset, Floats, Ints, KauriError, Run, stats
from algorithms.core.memory import require_room
from algorithms.numerics.binning import bin_codes
from algorithms.numerics.ranks import ranking

NULLS = 1 << 62  # in place of a rank, so that they sort last
LEAST_GAP = 1e-5  # C4.5 takes closer values for one, which `_crowding` follows where that is harmless
MOST_JOINED = 0.4  # of a column's gaps
LONGEST_CHAIN = 0.05  # of its distinct values
INPUTS_AT_ONCE = 256


class Presorted(NamedTuple):
    """What stays the same in every node. Inputs are numbered from 0, in the schema's order."""

    codes: Codes  # rows by inputs: a number's rank or a label's code, -1 for a null
    labels: Codes
    classes: int
    case_bits: int
    rank_shift: int
    sorted_line: Ints  # by input: its line of `Cases.order`, or -1 if it is nominal
    starts: Ints  # input i's distinct values, or its labels, are starts[i] to starts[i + 1]
    distinct: Floats
    crowding: Ints  # by input: how far apart the ranks of values within LEAST_GAP can be; 0 parts them all
    xlog2x: Floats  # of 0, 1, 2, …, for nodes whose weights are whole


class Cases(NamedTuple):
    """One node. A row with a null enters several nodes as different cases, each with its own weight."""

    rows: Codes  # by case
    weights: Floats
    order: Ints  # entries: a rising line for each numeric input, and a last one without ranks
    start: int  # the node's stretch of every line; other nodes may own the rest
    end: int
    depth: int


def presort(
    data: Dataset, run: Run, ordinal: Collection[int] = (), bins: Mapping[int, Floats] = MappingProxyType({})
) -> tuple[Presorted, Cases]:
    """Ordinal labels are read as numbers. Binned numbers are read as labels, whose values are the upper bounds."""
    inputs, rows, classes = data.schema.inputs, len(data), len(data.schema.classes) or 1
    case_bits = rows.bit_length()
    rank_shift = case_bits + (classes - 1).bit_length()
    if rows << rank_shift >= NULLS:
        raise KauriError(f"A tree cannot take {rows:,} rows of {classes:,} classes.")
    labels = data.target.copy() if data.schema.classes else np.zeros(rows, np.int32)
    numeric = np.array([i in ordinal or not (data.schema[i].is_nominal or i in bins) for i in inputs], np.bool_)
    sorted_line = np.where(numeric, np.cumsum(numeric) - 1, -1)
    sorted_bytes = rows * (8 * int(numeric.sum()) + 4 * len(inputs))
    advice = "Use fewer rows or attributes."
    require_room(f"Sorting {rows:,} rows of {len(inputs):,} inputs", data, sorted_bytes, advice)
    codes = np.empty((min(len(inputs), INPUTS_AT_ONCE), rows), dtype=np.int32)
    order = np.empty((int(numeric.sum()) + 1, rows), dtype=np.int64)
    order[-1] = labels.astype(np.int64) << case_bits | np.arange(rows)

    def rank(place: int, _: Run) -> Floats:
        index, own_codes = inputs[place], codes[place % INPUTS_AT_ONCE]
        if numeric[place]:
            ranked, entries = ranking(data, index), order[sorted_line[place]]
            known = len(ranked.ranks)
            entries[:] = order[-1].take(ranked.order)
            entries[:known] |= ranked.ranks.astype(np.int64) << rank_shift
            entries[known:] |= NULLS
            own_codes[:] = ranked.by_row()
            return ranked.distinct
        if index in bins:
            own_codes[:] = bin_codes(data.columns[index], bins[index])
            return np.append(bins[index], np.inf)
        own_codes[:] = data.columns[index]
        return np.arange(len(data.schema[index].values), dtype=np.float64)

    distinct: list[Floats] = []
    by_row = np.empty((rows, len(inputs)), np.int32)
    for group in run.blocks(len(inputs), INPUTS_AT_ONCE):  # so that a wide table's codes are not held twice
        places = range(len(inputs))[group]
        distinct += run.part(len(places) / len(inputs)).for_rows(rows).map(rank, places)
        for block in run.part(0).blocks(rows, 2048):  # which stays in the cache while it is turned
            by_row[block, group] = codes[: len(places), block].T
    table = Presorted(
        by_row,
        labels,
        classes,
        case_bits,
        rank_shift,
        sorted_line,
        np.cumsum([0, *map(len, distinct)]),
        np.concatenate([np.empty(0), *distinct]),
        np.array([_crowding(values) for values in distinct], dtype=np.int64),
        stats.xlog2x(np.arange(int(min(data.weights.sum(), 4 * rows)) + 2, dtype=np.float64)),
    )
    return table, Cases(np.arange(rows, dtype=np.int32), data.weights.copy(), order, 0, rows, 0)


def _crowding(values: Floats) -> int:
    """An upper bound: the longest chain of close values.

    It is 0 if close values are common or form a long chain. They are then no rounding noise, but the column's unit.
    """
    close = np.flatnonzero(values[:-1] + LEAST_GAP >= values[1:])
    if not 0 < len(close) <= MOST_JOINED * len(values):
        return 0
    chain_ends = np.flatnonzero(np.diff(close) > 1)
    longest = int(np.diff(chain_ends, prepend=-1, append=len(close) - 1).max())
    return longest if longest < LONGEST_CHAIN * len(values) else 0
