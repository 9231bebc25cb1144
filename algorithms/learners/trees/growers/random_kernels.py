"""Grow a random tree.

Gini impurity is the squared error of the class indicators, so one scan serves classes and numbers: each
case adds an amount to a slot, and a side of a split earns its squared slots over its weight.

Sorting is the dear part. So the cases of a node are first summed in buckets of neighbouring ranks, and a bucket
is sorted and scanned only if an upper bound on the cuts inside it does not rule them out.
"""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Codes, Floats, Ints
from algorithms.core.jit import lean_kernel
from algorithms.learners.trees.growers.random_tables import (
    DEPTH,
    DIGIT_BITS,
    END,
    FIRST_CHILD,
    HIGH,
    INPUT,
    LOW,
    MAP,
    MOST_BUCKETS,
    NULL_BRANCH,
    SPREAD,
    START,
    WEIGHT,
    Buckets,
    Growing,
    KeySort,
    LabelOrder,
    NodeCases,
    RandomSpace,
    Ranked,
)
from algorithms.learners.trees.structure.tree import FORK, LEAF, ONE_PER_LABEL

CASE_BITS = 32  # a key is rank << CASE_BITS | case
CASE_MASK = (1 << CASE_BITS) - 1
SCALE_BITS = 32  # buckets per rank are a whole number, with this many bits after the point
FEW_CASES = 48  # up to here, comparing all pairs beats a radix sort
LABELS_PER_CASE = 16  # a node with more would only memorise its cases, and store a long map to do it
TOLERANCE = 1e-9


class CutTerms(NamedTuple):
    """What all the cuts of one node share."""

    size: int
    weight: float
    unsplit: float  # the score without a cut
    least: float  # weight on each side
    margin: float  # by which a later cut must be better


@lean_kernel
def sort_keys(sort: KeySort, size: int, low: int, high: int) -> None:
    """Sort the first `size` keys, whose ranks lie from `low` to `high`, into `rising`."""
    keys, rising, counts = sort
    if size <= FEW_CASES:
        for at in range(size):
            key, smaller = keys[at], 0
            for other in range(size):
                smaller += keys[other] < key
            rising[np.uint64(smaller)] = key
        return

    # A radix sort, from the lowest digit of the rank to the highest.
    bits, widest = 1, 8 if size < 1024 else DIGIT_BITS
    while (high - low) >> bits:
        bits += 1
    passes = (bits + widest - 1) // widest
    width = (bits + passes - 1) // passes
    mask, base = (1 << width) - 1, low << CASE_BITS
    for step in range(passes):
        source, goal = (keys, rising) if step % 2 == 0 else (rising, keys)
        shift = CASE_BITS + step * width
        for digit in range(mask + 1):
            counts[digit] = 0
        for at in range(size):
            counts[np.uint64((source[at] - base) >> shift & mask)] += 1
        start = 0
        for digit in range(mask + 1):
            counts[digit], start = start, start + counts[digit]
        for at in range(size):
            key = source[at]
            own_digit = np.uint64((key - base) >> shift & mask)
            goal[np.uint32(counts[own_digit])] = key
            counts[own_digit] += 1
    if passes % 2 == 0:
        for at in range(size):
            rising[at] = keys[at]


@lean_kernel
def _rank_labels(cases: NodeCases, size: int, labels: int, slot: int, order: LabelOrder) -> None:
    """Turn the labels of the cases into ranks by their mean in that slot. A null is one more label."""
    weights, means, rising, rank_of = order
    for label in range(labels):
        weights[label] = means[label] = 0.0
    for case in range(size):
        own = np.uint32(cases.ranks[case])
        weights[own] += cases.weights[case]
        means[own] += cases.amounts[case] * (cases.slots[case] == slot)
    present = 0
    for label in range(labels):
        if weights[label] > 0:
            means[label] /= weights[label]
            rising[present] = label
            present += 1
    _sort_by_mean(rising[:present], means)
    for rank in range(present):
        rank_of[rising[rank]] = rank
    for case in range(size):
        cases.ranks[case] = rank_of[np.uint32(cases.ranks[case])]


@lean_kernel
def _sort_by_mean(labels: Codes, means: Floats) -> None:
    """Shell's sort, which needs no memory."""
    gap = len(labels)
    while gap > 1:
        gap = (gap + 1) // 3 if gap > 4 else 1
        for end in range(gap, len(labels)):
            label, at = labels[end], end
            while at >= gap and means[labels[at - gap]] > means[label]:
                labels[at] = labels[at - gap]
                at -= gap
            labels[at] = label


@lean_kernel
def _scan(cases: NodeCases, keys: Ints, node: CutTerms, below: float, best: float) -> tuple[float, int]:
    """Move the sorted cases to the left, which weighs `below`. Returns the new score to beat, and the cut or -1."""
    totals, left = cases.totals, cases.left
    left_squares = right_squares = 0.0
    for column in range(len(totals)):
        left_squares += left[column] ** 2
        right_squares += (totals[column] - left[column]) ** 2
    cut = -1
    for at in range(len(keys) - 1):
        key, next_key = keys[at], keys[at + 1]
        case = np.uint32(key & CASE_MASK)
        slot, amount = np.uint32(cases.slots[case]), cases.amounts[case]
        on_left = left[slot]
        left_squares += amount * (2 * on_left + amount)
        right_squares -= amount * (2 * (totals[slot] - on_left) - amount)
        left[slot] = on_left + amount
        below += cases.weights[case]
        above = node.weight - below
        score = left_squares / below + right_squares / above
        is_gap = key >> CASE_BITS != next_key >> CASE_BITS
        if is_gap & (min(below, above) >= node.least) & (score > best):
            best, cut = score + node.margin, key >> CASE_BITS
    return best, cut


@lean_kernel
def _fill_buckets(cases: NodeCases, size: int, count: int, low: int, scale: int, buckets: Buckets) -> None:
    """Sum each bucket in the line after its own, and chain its cases."""
    sums, first_case, next_case = buckets.sums, buckets.first_case, buckets.next_case
    for cell in range((count + 1) * sums.shape[1]):
        sums.flat[cell] = 0.0
    for empty in range(count):
        first_case[empty] = -1
    for case in range(size):
        bucket = np.uint64((cases.ranks[case] - low) * scale >> SCALE_BITS)
        next_case[case], first_case[bucket] = first_case[bucket], case
        line, amount = sums[bucket + np.uint64(1)], cases.amounts[case]
        line[np.uint32(cases.slots[case])] += amount
        line[WEIGHT] += cases.weights[case]
        if len(cases.totals) == 1:
            line[SPREAD] += abs(amount)


@lean_kernel
def _score_buckets(shares: Floats, node: CutTerms, count: int, buckets: Buckets) -> float:
    """Make the sums running ones, fill in the scores and bounds, and return the best score at a bucket's end.

    A cut gains, for each slot, the square of the left side's excess over its share, times 1/left + 1/right.
    Inside a bucket, the excess strays from the mean of its two ends by at most half of all its steps.
    """
    weight, least = node.weight, node.least
    reachable, factor_before = 0.0, weight / (least * (weight - least))
    for bucket in range(count):
        before, after = buckets.sums[bucket], buckets.sums[bucket + 1]
        inside = after[WEIGHT]
        below = after[WEIGHT] = before[WEIGHT] + inside
        squares = most_squares = 0.0
        for slot in range(len(shares)):
            amount, share = after[slot], shares[slot]
            after[slot] = before[slot] + amount
            excess = after[slot] - below * share
            steps = after[SPREAD] if len(shares) == 1 else amount + (inside - 2 * amount) * share
            squares += excess**2
            most_squares += (abs(2 * excess - amount + inside * share) + steps) ** 2
        allowed = min(max(below, least), weight - least)
        factor = weight / (allowed * (weight - allowed))
        end_score = node.unsplit + squares * factor if allowed == below else -1.0
        buckets.end_scores[bucket] = end_score
        buckets.inner_bounds[bucket] = node.unsplit + most_squares / 4 * max(factor, factor_before)
        reachable, factor_before = max(reachable, end_score), factor
    return reachable


@lean_kernel
def _best_cut(space: RandomSpace, node: CutTerms, low: int, high: int, best: float) -> tuple[float, int]:
    """The new score to beat, and the highest rank left of the first best cut or -1."""
    cases, sort, buckets = space.cases, space.sort, space.buckets
    slots, span = len(cases.totals), high - low + 1
    if node.size <= max(FEW_CASES, 4 * slots):
        for case in range(node.size):
            sort.keys[case] = np.int64(cases.ranks[case]) << CASE_BITS | case
        for slot in range(slots):
            cases.left[slot] = 0.0
        sort_keys(sort, node.size, low, high)
        return _scan(cases, sort.rising[: node.size], node, 0.0, best)

    count = min(int(3 * np.sqrt(node.size)), node.size // slots, span, MOST_BUCKETS)
    scale, cut = (count << SCALE_BITS) // span, -1
    _fill_buckets(cases, node.size, count, low, scale, buckets)
    reachable = _score_buckets(cases.shares, node, count, buckets)
    for bucket in range(count):
        if buckets.inner_bounds[bucket] + node.margin < max(best, reachable):
            continue
        last_rank = low + (((bucket + 1) << SCALE_BITS) - 1) // scale
        case, size, first_rank = buckets.first_case[bucket], np.int64(0), last_rank
        while case >= 0 and count < span:  # a bucket of one rank has no cut inside
            sort.keys[size] = np.int64(cases.ranks[case]) << CASE_BITS | case
            size, first_rank = size + 1, min(first_rank, cases.ranks[case])
            case = buckets.next_case[case]
        if size > 1:
            for slot in range(slots):
                cases.left[slot] = buckets.sums[bucket, slot]
            sort_keys(sort, int(size), first_rank, last_rank)
            best, inner_cut = _scan(cases, sort.rising[:size], node, buckets.sums[bucket, WEIGHT], best)
            cut = max(cut, inner_cut)
        if buckets.end_scores[bucket] > best:
            best, cut = buckets.end_scores[bucket] + node.margin, last_rank
    return best, cut


@lean_kernel
def _summarise(data: Ranked, rows: Codes, row_weights: Floats, sums: Floats, cases: NodeCases) -> tuple[float, float]:
    """Fill in the node's sums and its cases. Returns its weight, and its impurity times that."""
    weight = shift = impurity = 0.0
    if data.classes:
        for case in range(len(rows)):
            row = np.uint32(rows[case])
            slot, amount = np.uint32(data.target[row]), row_weights[row]
            cases.slots[case], cases.weights[case], cases.amounts[case] = slot, amount, amount
            sums[slot] += amount
            weight += amount
        for label in range(data.classes):
            cases.totals[label] = sums[label]
            impurity += sums[label] * (1 - sums[label] / weight)
        return weight, impurity
    # Distances are taken from the first value: far from 0, the mean itself is too coarse for them to sum to 0.
    first = data.target[rows[0]]
    for case in range(len(rows)):
        row = np.uint32(rows[case])
        cases.weights[case] = row_weights[row]
        weight += row_weights[row]
        shift += row_weights[row] * (data.target[row] - first)
    shift /= weight
    for case in range(len(rows)):
        distance = (data.target[np.uint32(rows[case])] - first) - shift
        cases.slots[case], cases.amounts[case] = 0, cases.weights[case] * distance
        impurity += cases.amounts[case] * distance
    cases.totals[0] = 0.0
    sums[0], sums[1], sums[2] = weight, first + shift, np.sqrt(impurity / weight)
    return weight, impurity


@lean_kernel
def _gather(data: Ranked, rows: Codes, place: int, ranks: Codes) -> tuple[int, int, bool]:
    """Look up the ranks of the rows. Returns the lowest, the highest known one, and whether there are nulls."""
    column = data.ranks[place] if len(rows) * 16 > len(data.target) else data.by_row[:, place]
    for case in range(len(rows)):
        ranks[case] = column[np.uint32(rows[case])]
    null, zero = np.int32(data.levels[place]), np.int32(0)
    low, high, has_nulls = null, zero, False
    for case in range(len(rows)):
        rank = ranks[case]
        low, high = min(low, rank), max(high, rank if rank < null else zero)
        has_nulls |= rank == null
    return int(low), int(high), has_nulls


@lean_kernel
def _put_nulls_last(ranks: Codes, high: int) -> None:
    for case in range(len(ranks)):
        ranks[case] = min(ranks[case], high + 1)


@lean_kernel
def _put_nulls_first(ranks: Codes, low: int, high: int) -> None:
    for case in range(len(ranks)):
        ranks[case] = low if ranks[case] > high else ranks[case] + 1


@lean_kernel
def _best_split(
    data: Ranked, rows: Codes, weight: float, impurity: float, draws: Floats, space: RandomSpace
) -> tuple[int, int, int]:
    """The input or LEAF, the highest of `best_ranks` on the left, and the number of inputs tried.

    It tries further inputs as long as none has lowered the impurity.
    """
    cases, inputs, size = space.cases, space.inputs, len(rows)
    ranks, unsplit = cases.ranks[:size], 0.0
    for slot in range(len(cases.totals)):
        cases.shares[slot] = cases.totals[slot] / weight
        unsplit += cases.totals[slot] * cases.shares[slot]
    least = max(data.min_leaf - TOLERANCE, TOLERANCE * weight)  # or else rounding could hide an empty side
    node = CutTerms(size, weight, unsplit, least, TOLERANCE * impurity)
    ordering_slot = cases.slots[int(draws[0] * size)]  # labels are sorted by the class of a random case
    best, chosen, chosen_cut, tried = -1.0, LEAF, -1, 0
    while tried < len(inputs) and (tried < data.tried or best <= unsplit + node.margin):
        drawn = tried + int(draws[1 + tried] * (len(inputs) - tried))
        place = inputs[drawn]
        inputs[drawn], inputs[tried] = inputs[tried], place
        tried += 1
        levels = data.levels[place]
        low, high, has_nulls = _gather(data, rows, place, ranks)
        if low >= high + has_nulls or (data.nominal[place] and levels > LABELS_PER_CASE * size):
            continue
        if data.nominal[place]:
            _rank_labels(cases, size, levels + 1, ordering_slot, space.labels)
            low, high, has_nulls = 0, levels, False
        for attempt in range(2 if has_nulls else 1):
            if attempt == 1:
                _put_nulls_first(ranks, low, high)
            elif has_nulls:
                _put_nulls_last(ranks, high)
            best, cut = _best_cut(space, node, low, high + has_nulls, best)
            if cut >= 0:
                chosen, chosen_cut = place, cut
                for case in range(size):
                    space.best_ranks[case] = ranks[case]
    return chosen, chosen_cut, tried


@lean_kernel
def _divide(data: Ranked, tree: Growing, node: int, place: int, cut: int, mapped: int, space: RandomSpace) -> int:
    """Write the node's test and move the rows of its left child to the front. Returns where the right's start."""
    nodes, null, ranks = tree.nodes, data.levels[place], space.cases.ranks
    rows = tree.rows[nodes[node, START] : nodes[node, END]]
    _gather(data, rows, place, ranks)
    if data.nominal[place]:
        nodes[node, MAP] = mapped
        for label in range(null):
            tree.maps[mapped + label] = -1
    highest_left, lowest_right, left, right = 0, null, np.uint64(0), np.uint64(0)
    for case in range(len(rows)):  # the rows stay in rising order, which the cache likes
        rank, goes_right = ranks[case], space.best_ranks[case] > cut
        # Written to both sides and counted on one, which leaves the processor nothing to guess.
        rows[left] = space.right_rows[right] = rows[case]
        left, right = left + np.uint64(1 - goes_right), right + np.uint64(goes_right)
        if rank == null:
            nodes[node, NULL_BRANCH] = goes_right
        elif data.nominal[place]:
            tree.maps[mapped + rank] = goes_right
        else:  # products, for the same reason
            highest_left = max(highest_left, rank * (1 - goes_right))
            lowest_right = min(lowest_right, rank + null * (1 - goes_right))
    for at in range(right):
        rows[left + np.uint64(at)] = space.right_rows[at]
    nodes[node, LOW], nodes[node, HIGH] = highest_left, lowest_right
    return int(nodes[node, START] + np.int64(left))


@lean_kernel
def grow_piece(
    data: Ranked, tree: Growing, size: int, height: int, mapped: int, draws: Floats, budget: int, space: RandomSpace
) -> tuple[int, int, int]:
    """Grow until the budget, the draws or the room for maps runs out. Returns the new size, height and mapped."""
    nodes, drawn, inputs, most_labels = tree.nodes, 0, len(data.levels), len(space.labels.ranks)
    while height and budget > 0 and drawn + inputs < len(draws) and mapped + most_labels <= len(tree.maps):
        height -= 1
        node = tree.waiting[height]
        start, end = nodes[node, START], nodes[node, END]
        rows = tree.rows[start:end]
        nodes[node, INPUT], nodes[node, MAP], nodes[node, NULL_BRANCH] = LEAF, ONE_PER_LABEL, FORK
        weight, impurity = _summarise(data, rows, tree.weights, tree.sums[node], space.cases)
        if impurity <= 0 or weight < 2 * data.min_leaf - TOLERANCE or nodes[node, DEPTH] >= data.max_depth:
            continue
        place, cut, tried = _best_split(data, rows, weight, impurity, draws[drawn:], space)
        drawn, budget = drawn + tried + 1, budget - tried * len(rows)
        if place == LEAF:
            continue
        middle = _divide(data, tree, node, place, cut, mapped, space)
        if middle in (start, end):  # only if sums overflow; such a node would be split for ever
            nodes[node, MAP], nodes[node, NULL_BRANCH] = ONE_PER_LABEL, FORK
            continue
        if data.nominal[place]:
            mapped += data.levels[place]
        nodes[node, INPUT], nodes[node, FIRST_CHILD] = place, size
        for low, high in ((np.int64(start), middle), (middle, np.int64(end))):
            nodes[size, START], nodes[size, END], nodes[size, DEPTH] = low, high, nodes[node, DEPTH] + 1
            tree.waiting[height] = size
            size, height = size + 1, height + 1
    return size, height, mapped
