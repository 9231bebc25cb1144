"""The cut of least entropy in one sorted column.

Logarithms cost far more than sums, so rows are first summed in blocks. A stretch of blocks is halved, and a
single block opened, only if a lower bound on the cuts inside it does not rule them out.
"""

import math

import numpy as np

from algorithms.core.arrays import Codes, Floats
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.trees.growers.sorted_column import SortedColumn
from algorithms.numerics.log_kernels import xlog2x


@lean_kernel
def _cost(left: Floats, total: Floats) -> float:
    """The entropy of both sides of a cut, times their weights."""
    left_weight = weight = class_terms = 0.0
    for label in range(len(total)):
        left_weight += left[label]
        weight += total[label]
        class_terms += xlog2x(left[label]) + xlog2x(total[label] - left[label])
    return xlog2x(left_weight) + xlog2x(weight - left_weight) - class_terms


@lean_kernel
def _floor(before: Floats, after: Floats, total: Floats) -> float:
    """No cut within a block costs less: the rows outside it, and the least that each row inside can add."""
    left, right = before.sum(), total.sum() - after.sum()
    cost = xlog2x(left) + xlog2x(right)
    for label in range(len(total)):
        on_left, inside, on_right = before[label], after[label] - before[label], total[label] - after[label]
        cost -= xlog2x(on_left) + xlog2x(on_right)
        if inside > 0:
            odds = min((left - on_left) / (on_left + inside), (right - on_right) / (on_right + inside))
            cost += inside * math.log2(1 + max(odds, 0.0))
    return cost


@kernel
def _running_sums(cells: Codes, weights: Floats, blocks: int, classes: int) -> Floats:
    """The class counts before each block, and after the last. By row, neighbours seldom share a cell."""
    sums = np.zeros((blocks + 2) * classes)  # the nulls fall in the last line
    for row in range(len(cells)):
        sums[np.uint32(cells[row] + classes)] += weights[row]
    for cell in range(classes, len(sums)):
        sums[cell] += sums[cell - classes]
    return sums.reshape((blocks + 2, classes))


@kernel
def least_entropy_cut(
    column: SortedColumn, weights: Floats, classes: int, ceiling: float, tolerance: float
) -> tuple[int, float]:
    """The last place left of the first best cut, and its entropy times weight in bits, or -1 if over `ceiling`."""
    rows, rises, starts, cells = column.rows, column.rises, column.starts, column.cells
    blocks = len(starts) - 1
    sums = _running_sums(cells, weights, blocks, classes)
    total = sums[blocks]
    reachable = ceiling  # a cost that some cut is known to reach
    for block in range(1, blocks, 4):
        reachable = min(reachable, _cost(sums[block], total))
    best, least = -1, ceiling
    waiting = [(0, blocks)]
    while blocks and waiting:
        block, end = waiting.pop()
        if _floor(sums[block], sums[end], total) > min(reachable, least) + 2 * tolerance:
            continue
        if end - block > 1:
            waiting.append(((block + end) // 2, end))
            waiting.append((block, (block + end) // 2))
            continue
        left = sums[block].copy()
        for place in range(starts[block], starts[block + 1]):
            left[cells[rows[place]] - block * classes] += weights[rows[place]]
            if rises[place]:
                cost = _cost(left, total)
                if cost < least - tolerance:
                    best, least = place, cost
    return best, least
