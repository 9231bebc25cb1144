"""Names for the array types in use, and small operations on tables of scores."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]  # labels by position; -1 is missing, so mask before indexing
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Array = NDArray[Any]

MISSING = -1


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def column_batches(columns: int, rows: int) -> list[range]:
    """Short columns go together, so that each call has enough cells to be worth its cost. A long one goes alone."""
    size = max(100_000 // max(rows, 1), 1)
    return [range(start, min(start + size, columns)) for start in range(0, columns, size)]


def recode(codes: Array, new_codes: Any) -> Codes:
    """Replace each code by its entry in `new_codes`; missing stays missing."""
    table = np.append(np.asarray(new_codes, dtype=np.int32), np.int32(MISSING))
    result: Codes = table[codes]
    return result


def one_hot(codes: Array, width: int) -> Floats:
    """A row per code with a single 1; a missing code gives a row of zeros."""
    return np.asarray(codes[:, None] == np.arange(width), dtype=np.float64)


def across(combine: np.ufunc, table: Array) -> Array:
    """Reduce the last axis. For a few columns, numpy is far quicker a column at a time."""
    if table.ndim == 2 and 1 < table.shape[1] < 8 and len(table) > 64:
        return np.asarray(reduce(combine, table.T))
    return np.asarray(combine.reduce(table, axis=-1))


def divided(part: Array, whole: Array | float, otherwise: float = np.nan) -> Floats:
    """`otherwise` stands where the whole is not above 0."""
    quotient = np.full(np.shape(part), otherwise, np.float64)
    np.divide(part, whole, out=quotient, where=np.asarray(whole) > 0)
    return quotient


def shares(counts: Array) -> Floats:
    """Scale the last axis to sum to 1; where it sums to 0, the shares are equal."""
    totals = across(np.add, np.asarray(counts, np.float64))[..., None]
    equal = np.full(counts.shape, 1 / max(counts.shape[-1], 1))
    result: Floats = np.divide(counts, totals, out=equal, where=totals > 0)
    return result


def softmax(logs: Array) -> Floats:
    """Turn log scores into probabilities along the last axis."""
    peak = logs.max(axis=-1, keepdims=True)
    return shares(np.exp(logs - np.where(np.isfinite(peak), peak, 0)))


def first_highest(scores: Array, tolerance: float = 1e-12) -> Codes:
    """The first best position on the last axis, so that rounding noise never settles a tie."""
    enough = across(np.maximum, scores) - tolerance
    if scores.ndim != 2 or scores.shape[1] >= 8:
        return np.asarray((scores >= enough[..., None]).argmax(axis=-1), dtype=np.int32)
    first, searching = np.zeros(len(scores), np.int32), np.ones(len(scores), np.bool_)
    for column in scores.T[:-1]:
        searching &= column < enough
        first += searching
    return first


def cross_table(rows: Array, columns: Array, weights: Array, shape: tuple[int, int]) -> Floats:
    """Sum the weights by pair of codes, leaving out pairs with a missing code."""
    height, width = shape
    cells = (rows.astype(np.int64) + 1) * (width + 1) + columns + 1
    sums = np.bincount(cells, weights, (height + 1) * (width + 1))
    return np.ascontiguousarray(sums.reshape(height + 1, width + 1)[1:, 1:], dtype=np.float64)
