"""Split rows by the reduction of their standard deviation. A node is a range of places, rearranged in place."""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.jit import kernel
from algorithms.learners.trees.model_trees.arrays import PLACE_BITS, Limits, Nodes, Places

_PLACE = (1 << PLACE_BITS) - 1
_TIE = 1e-7  # of the node's deviation: the root of a rounding error


@kernel
def _scan(line: Ints, cases: Floats, totals: Floats, side: float, margin: float) -> tuple[float, int]:
    """The least sum of weight times deviation over the two sides, and how many places lie on the left."""
    total, mean, squares = totals[0], totals[1], totals[2]
    best, best_count = np.inf, 0
    weight = moment = left_squares = 0.0
    for count in range(1, len(line)):
        place = np.uint64(line[count - 1] & _PLACE)  # unsigned, which spares the test for a negative index
        offset, own = cases[place, 0] - mean, cases[place, 1]
        weight += own
        moment += own * offset
        left_squares += own * offset * offset
        if (line[count - 1] ^ line[count]) > _PLACE and side <= weight <= total - side:
            left = abs(weight * left_squares - moment * moment)
            right = abs((total - weight) * (squares - left_squares) - moment * moment)
            spread = np.sqrt(left) + np.sqrt(right)
            if spread < best - margin:
                best, best_count = spread, count
    return best, best_count


@kernel
def _best_split(places: Places, start: int, end: int, limits: Limits, totals: Floats) -> tuple[int, int]:
    """The input and the first place of the right side, or -1 and 0."""
    weight, spread = totals[0], np.sqrt(totals[0] * totals[2])
    best_gain, best_input, best_cut = 0.0, -1, 0
    if weight >= limits.node and spread > 0 and spread >= limits.deviation * weight:
        side, margin = max(limits.side, limits.side_share * weight), _TIE * spread
        for column in range(len(places.order)):
            left_over, count = _scan(places.order[column, start:end], places.cases, totals, side, margin)
            gain = (spread - left_over) * np.exp(-places.handicaps[column] / weight)
            if count and gain > best_gain + margin:
                best_gain, best_input, best_cut = gain, column, start + count
    return best_input, best_cut


@kernel
def _part(places: Places, start: int, cut: int, end: int, column: int) -> None:
    """Rows take their places in the column's order, so that each side lies together in memory."""
    moves, cases, rows = np.empty(end - start, np.int32), np.empty((end - start, 2)), np.empty(end - start, np.int64)
    for new in range(start, end):
        old = places.order[column, new] & _PLACE
        moves[old - start], rows[new - start] = new, places.rows[old]
        cases[new - start, 0], cases[new - start, 1] = places.cases[old, 0], places.cases[old, 1]
    for new in range(start, end):
        places.rows[new] = rows[new - start]
        places.cases[new, 0], places.cases[new, 1] = cases[new - start, 0], cases[new - start, 1]
    waiting = np.empty(end - cut + 1, np.int64)
    for other in range(len(places.order)):
        line, left, right = places.order[other, start:end], 0, 0
        for step in range(len(line)):
            entry = line[step]
            new = moves[np.uint64((entry & _PLACE) - start)]
            # Written to both sides, because a branch here would be mispredicted half of the time.
            line[np.uint64(left)] = waiting[np.uint64(right)] = entry & ~_PLACE | new
            left += new < cut
            right += new >= cut
        for step in range(right):
            line[left + step] = waiting[step]


@kernel
def advance(places: Places, nodes: Nodes, limits: Limits, first: int, budget: int) -> list[int]:
    """Grow from a node until about `budget` cells are scanned, and return the nodes that are still to do."""
    waiting, totals = [first], np.empty(3)
    while waiting and budget > 0:
        node = waiting.pop()
        start, end = nodes.start[node], nodes.end[node]
        origin, weight, moment, squares = places.cases[start, 0], 0.0, 0.0, 0.0
        for place in range(start, end):
            weight += places.cases[place, 1]
            moment += places.cases[place, 1] * (places.cases[place, 0] - origin)
        mean = origin + moment / weight
        for place in range(start, end):
            squares += places.cases[place, 1] * (places.cases[place, 0] - mean) ** 2
        totals[0], totals[1], totals[2] = weight, mean, squares
        column, cut = _best_split(places, start, end, limits, totals)
        budget -= (end - start + 8) * len(places.order)
        if column >= 0:
            _part(places, start, cut, end, column)
            # No two splits cut at the same place, so this numbering does not depend on who comes first.
            left, right = 2 * cut, 2 * cut + 1
            nodes.column[node], nodes.first_child[node] = column, left
            nodes.below[node], nodes.above[node] = places.rows[cut - 1], places.rows[cut]
            nodes.start[left], nodes.end[left], nodes.start[right], nodes.end[right] = start, cut, cut, end
            waiting.append(left)
            waiting.append(right)
    return waiting
