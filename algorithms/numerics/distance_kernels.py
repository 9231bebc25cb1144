"""The one exact distance, and the sums over neighbours."""

import math

import numpy as np

from algorithms.core.arrays import Array, Floats, Ints
from algorithms.core.jit import kernel


@kernel
def measure(queries: Floats, points: Floats, numbers: int, candidates: Ints) -> Floats:
    """From each query to its row of candidates. The first `numbers` columns are scaled numbers, the rest labels."""
    distances = np.empty(candidates.shape)
    for row in range(len(queries)):
        query = queries[row]
        for place in range(candidates.shape[1]):
            point = points[candidates[row, place]]
            total = 0.0
            for column in range(numbers):
                gap = query[column] - point[column]
                if math.isnan(gap):
                    known = point[column] if math.isnan(query[column]) else query[column]
                    gap = 1.0 if math.isnan(known) else max(known, 1 - known)
                total += gap * gap
            for column in range(np.uint64(numbers), np.uint64(len(query))):
                total += not query[column] == point[column]  # noqa: SIM201 (a null equals nothing)
            distances[row, place] = math.sqrt(total)
    return distances


@kernel
def lowest(table: Array, rows: Ints, count: int) -> Ints:
    """For each of these rows, the columns of its `count` lowest values. The highest of them comes last."""
    columns, heap = np.zeros((len(rows), count), np.int64), np.empty(count, table.dtype)
    for row in range(len(rows)):
        values, kept = table[rows[row]], columns[row, ::-1]
        heap[:], bar = np.inf, np.inf
        for column in range(len(values)):
            value = values[column]
            if value < bar:
                at = 0
                while 2 * at + 1 < count:
                    child = min(2 * at + 2, count - 1)
                    child -= heap[2 * at + 1] > heap[child]
                    if heap[child] <= value:
                        break
                    heap[at], kept[at], at = heap[child], kept[child], child
                heap[at], kept[at] = value, column
                bar = heap[0]
    return columns


@kernel
def add_votes(queries: Ints, points: Ints, votes: Floats, amounts: Floats, sums: Floats) -> None:
    for pair in range(len(queries)):
        for column in range(amounts.shape[1]):
            sums[queries[pair], column] += votes[pair] * amounts[points[pair], column]
