"""Send rows down a stack of trees."""

import numpy as np

from algorithms.core.arrays import Array, Codes, Floats, Ints
from algorithms.core.jit import kernel

TOGETHER = 64


@kernel
def add_answers(
    roots: Ints,
    depths: Ints,
    column: Codes,
    left_child: Ints,
    left_bins: Array,
    values: Floats,
    by_row: Array,
    sums: Floats,
) -> None:
    """A few rows take a step each in turn, and a leaf leads to itself, so that no branch waits on the data."""
    nodes = np.empty(TOGETHER, np.uint64)
    for start in range(0, len(by_row), TOGETHER):
        rows, answers = by_row[start : start + TOGETHER], sums[start : start + TOGETHER]
        for tree in range(len(depths)):
            nodes[:] = roots[tree]
            for _ in range(depths[tree]):
                for row in range(len(rows)):
                    node = nodes[row]
                    bin = np.uint64(rows[row, np.uint32(column[node])])
                    goes_left = (left_bins[node, bin >> np.uint64(6)] >> (bin & np.uint64(63))) & np.uint64(1)
                    nodes[row] = np.uint64(left_child[node] + 1) - goes_left
            for output in range(values.shape[1]):
                for row in range(len(rows)):
                    answers[row, output] += values[nodes[row], output]
