"""Grow a random tree.

Gini impurity is the squared error of the class indicators, so one scan serves classes and numbers: each
case adds an amount to a slot, and a side of a split earns its squared slots over its weight.

Sorting is the dear part. So the cases of a node are first summed in buckets of neighbouring ranks, and a bucket
is sorted and scanned only if an upper bound on the cuts inside it does not rule them out.
"""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Bools, Codes, Floats, Ints
from algorithms.core.jit import lean_kernel
from algorithms.learners.trees.structure.tree import FORK, LEAF, ONE_PER_LABEL

# The fields of a node. Its rows are rows[START:END]; a numeric cut lies between the ranks LOW and HIGH.
START, END, DEPTH, INPUT, LOW, HIGH, MAP, NULL_BRANCH, FIRST_CHILD, NODE_FIELDS = range(10)
CASE_BITS = 32  # a key is rank << CASE_BITS | case
CASE_MASK = (1 << CASE_BITS) - 1
FEW_CASES = 48  # up to here, comparing all pairs beats a radix sort
DIGIT_BITS = 11
MOST_BUCKETS = 512
SPREAD, WEIGHT = -2, -1  # a bucket's columns after its slots: the sum of absolute amounts, and of weights
LABELS_PER_CASE = 16  # a node with more would only memorise its cases, and store a long map to do it
TOLERANCE = 1e-9


class Ranked(NamedTuple):
    ranks: Codes  # inputs by rows; a null has the rank `levels`
    by_row: Codes  # the same, turned, which keeps a small node in the cache
    levels: Ints  # by input: its distinct values, or its labels
    nominal: Bools
    target: Floats
    classes: int  # 0 for a number
    tried: int
    min_leaf: float
    max_depth: int


class Growing(NamedTuple):
    rows: Codes
    weights: Floats  # by row
    nodes: Codes
    sums: Floats  # by node: class counts, or weight, mean and deviation
    waiting: Codes  # a stack of nodes
    maps: Codes  # from labels to branches, end to end


class Scratch(NamedTuple):
    ranks: Codes  # by case. Lines: of the input being tried, of the best so far, and the next case in the bucket
    keys: Ints  # lines: unsorted, sorted
    cases: Floats  # lines: weight, amount
    slots: Codes
    sides: Floats  # lines: the node's slots, those on the left, and the node's over its weight
    buckets: Floats  # a line for the cases before each bucket, and one for all
    scores: Floats  # by bucket. Lines: of the cut at its end, and the most of a cut inside it
    labels: Floats  # lines: weight, amount
    counts: Codes  # lines: by digit or label, and each bucket's first case
    inputs: Codes


class Contest(NamedTuple):
    """What all the cuts of one node share."""

    size: int
    weight: float
    unsplit: float  # the score without a cut
    least: float  # weight on each side
    margin: float  # by which a later cut must be better


def scratch_for(rows: int, inputs: int, classes: int, labels: int) -> Scratch:
    slots = classes or 1
    return Scratch(
        np.empty((3, rows), np.int32),
        np.empty((2, max(rows, labels)), np.int64),
        np.empty((2, rows)),
        np.empty(rows, np.int32),
        np.empty((3, slots)),
        np.empty((min(MOST_BUCKETS, rows // slots) + 1, slots + 2)),
        np.empty((2, MOST_BUCKETS)),
        np.empty((2, labels)),
        np.empty((2, max(1 << DIGIT_BITS, labels)), np.int32),
        np.arange(inputs, dtype=np.int32),
    )


@lean_kernel
def sort_keys(keys: Ints, size: int, low: int, high: int, counts: Codes) -> None:
    """Sort the start of line 0, whose ranks lie from `low` to `high`, into line 1."""
    if size <= FEW_CASES:
        for case in range(np.uint64(size)):
            key, place = keys[0, case], 0
            for other in range(np.uint64(size)):
                place += keys[0, other] < key
            keys[1, np.uint64(place)] = key
        return
    bits, widest = 1, 8 if size < 1024 else DIGIT_BITS
    while (high - low) >> bits:
        bits += 1
    passes = (bits + widest - 1) // widest
    width = (bits + passes - 1) // passes
    mask, base = (1 << width) - 1, low << CASE_BITS
    for step in range(passes):
        source, goal, shift = np.uint64(step & 1), np.uint64(~step & 1), CASE_BITS + step * width
        for digit in range(np.uint64(mask + 1)):
            counts[digit] = 0
        for case in range(np.uint64(size)):
            counts[np.uint64((keys[source, case] - base) >> shift & mask)] += 1
        start = 0
        for digit in range(np.uint64(mask + 1)):
            counts[digit], start = start, start + counts[digit]
        for case in range(np.uint64(size)):
            key = keys[source, case]
            bucket = np.uint64((key - base) >> shift & mask)
            keys[goal, np.uint32(counts[bucket])] = key
            counts[bucket] += 1
    if not passes & 1:
        for case in range(np.uint64(size)):
            keys[1, case] = keys[0, case]


@lean_kernel
def _rank_labels(scratch: Scratch, size: int, labels: int, slot: int) -> None:
    """Turn the labels of the cases into ranks by their mean in that slot. A null is one more label."""
    codes, keys, sums, ranks = scratch.ranks[0], scratch.keys, scratch.labels, scratch.counts[0]
    for label in range(labels):
        sums[0, label] = sums[1, label] = 0.0
    for case in range(size):
        label = codes[case]
        sums[0, label] += scratch.cases[0, case]
        sums[1, label] += scratch.cases[1, case] * (scratch.slots[case] == slot)
    present = 0
    for label in range(labels):
        if sums[0, label] > 0:
            sums[1, label] /= sums[0, label]
            keys[1, present] = label
            present += 1
    gap = present
    while gap > 1:  # Shell's sort
        gap = (gap + 1) // 3 if gap > 4 else 1
        for at in range(gap, present):
            label, to = keys[1, at], at
            while to >= gap and sums[1, keys[1, to - gap]] > sums[1, label]:
                keys[1, to] = keys[1, to - gap]
                to -= gap
            keys[1, to] = label
    for at in range(present):
        ranks[keys[1, at]] = at
    for case in range(size):
        codes[case] = ranks[codes[case]]


@lean_kernel
def _scan(scratch: Scratch, node: Contest, size: int, below: float, best: float) -> tuple[float, int]:
    """Move the sorted cases to the left, which weighs `below`. Returns the new score to beat, and the cut or -1."""
    keys, cases, slots, sides = scratch.keys, scratch.cases, scratch.slots, scratch.sides
    left_squares = right_squares = 0.0
    for column in range(sides.shape[1]):
        left_squares += sides[1, column] ** 2
        right_squares += (sides[0, column] - sides[1, column]) ** 2
    cut = -1
    for at in range(np.uint64(size - 1)):
        key = keys[1, at]
        case = np.uint32(key & CASE_MASK)
        slot, amount = np.uint32(slots[case]), cases[1, case]
        left = sides[1, slot]
        left_squares += amount * (2 * left + amount)
        right_squares -= amount * (2 * (sides[0, slot] - left) - amount)
        sides[1, slot] = left + amount
        below += cases[0, case]
        above = node.weight - below
        score = left_squares / below + right_squares / above
        allowed = ((key ^ keys[1, at + np.uint64(1)]) >> CASE_BITS != 0) & (min(below, above) >= node.least)
        if allowed & (score > best):
            best, cut = score + node.margin, key >> CASE_BITS
    return best, cut


@lean_kernel
def _fill_buckets(scratch: Scratch, size: int, count: int, low: int, scale: int) -> None:
    """Sum each bucket in the line after its own, and chain its cases."""
    ranks, cases, buckets, firsts = scratch.ranks, scratch.cases, scratch.buckets, scratch.counts[1]
    for cell in range(np.uint64((count + 1) * buckets.shape[1])):
        buckets.flat[cell] = 0.0
    for empty in range(np.uint64(count)):
        firsts[empty] = -1
    for case in range(np.uint64(size)):
        bucket = np.uint64((ranks[0, case] - low) * scale >> CASE_BITS)
        ranks[2, case], firsts[bucket] = firsts[bucket], case
        line, amount = buckets[bucket + np.uint64(1)], cases[1, case]
        line[np.uint32(scratch.slots[case])] += amount
        line[WEIGHT] += cases[0, case]
        if scratch.sides.shape[1] == 1:
            line[SPREAD] += abs(amount)


@lean_kernel
def _score_buckets(scratch: Scratch, node: Contest, count: int) -> float:
    """Make the sums running ones, fill in the scores, and return the best at a bucket's end.

    A cut gains, for each slot, the square of the left side's excess over its share, times 1/left + 1/right.
    Inside a bucket, the excess strays from the mean of its two ends by at most half of all its steps.
    """
    buckets, shares, weight, least = scratch.buckets, scratch.sides[2], node.weight, node.least
    reachable, factor_before = 0.0, weight / (least * (weight - least))
    for bucket in range(np.uint64(count)):
        before, after = buckets[bucket], buckets[bucket + np.uint64(1)]
        inside = after[WEIGHT]
        below = after[WEIGHT] = before[WEIGHT] + inside
        squares = most_squares = 0.0
        for slot in range(np.uint64(len(shares))):
            amount, share = after[slot], shares[slot]
            after[slot] = before[slot] + amount
            excess = after[slot] - below * share
            steps = after[SPREAD] if len(shares) == 1 else amount + (inside - 2 * amount) * share
            squares += excess**2
            most_squares += (abs(2 * excess - amount + inside * share) + steps) ** 2
        allowed = min(max(below, least), weight - least)
        factor = weight / (allowed * (weight - allowed))
        scratch.scores[0, bucket] = node.unsplit + squares * factor if allowed == below else -1.0
        scratch.scores[1, bucket] = node.unsplit + most_squares / 4 * max(factor, factor_before)
        reachable, factor_before = max(reachable, scratch.scores[0, bucket]), factor
    return reachable


@lean_kernel
def _best_cut(scratch: Scratch, node: Contest, low: int, high: int, best: float) -> tuple[float, int]:
    """The new score to beat, and the highest rank left of the first best cut or -1."""
    ranks, keys, sides, buckets, scores = scratch.ranks, scratch.keys, scratch.sides, scratch.buckets, scratch.scores
    if node.size <= max(FEW_CASES, 4 * sides.shape[1]):
        for case in range(np.uint64(node.size)):
            keys[0, case] = np.int64(ranks[0, case]) << CASE_BITS | np.int64(case)
        for slot in range(sides.shape[1]):
            sides[1, slot] = 0.0
        sort_keys(keys, node.size, low, high, scratch.counts[0])
        return _scan(scratch, node, node.size, 0.0, best)
    count = min(int(3 * np.sqrt(node.size)), node.size // sides.shape[1], high - low + 1, MOST_BUCKETS)
    scale, cut = (count << CASE_BITS) // (high - low + 1), -1
    _fill_buckets(scratch, node.size, count, low, scale)
    reachable = _score_buckets(scratch, node, count)
    for bucket in range(count):
        if scores[1, bucket] + node.margin < max(best, reachable):
            continue
        last = low + (((bucket + 1) << CASE_BITS) - 1) // scale
        case, size, first = scratch.counts[1, bucket], 0, last
        while case >= 0 and count <= high - low:
            keys[0, size] = np.int64(ranks[0, case]) << CASE_BITS | case
            case, size, first = ranks[2, case], size + 1, min(first, ranks[0, case])
        if size > 1:
            for slot in range(sides.shape[1]):
                sides[1, slot] = buckets[bucket, slot]
            sort_keys(keys, size, first, last, scratch.counts[0])
            best, inner_cut = _scan(scratch, node, size, buckets[bucket, WEIGHT], best)
            cut = max(cut, inner_cut)
        if scores[0, bucket] > best:
            best, cut = scores[0, bucket] + node.margin, last
    return best, cut


@lean_kernel
def _summarise(data: Ranked, tree: Growing, node: int, scratch: Scratch) -> tuple[float, float]:
    """Fill in the node's sums and its cases. Returns its weight, and its impurity times that."""
    rows, sums = tree.rows[tree.nodes[node, START] : tree.nodes[node, END]], tree.sums[node]
    cases, slots, sides, size = scratch.cases, scratch.slots, scratch.sides, np.uint64(len(rows))
    weight = shift = impurity = 0.0
    if data.classes:
        for case in range(size):
            row = np.uint32(rows[case])
            slot, amount = np.uint32(data.target[row]), tree.weights[row]
            slots[case], cases[0, case], cases[1, case] = slot, amount, amount
            sums[slot] += amount
            weight += amount
        for column in range(data.classes):
            sides[0, column] = sums[column]
            impurity += sums[column] * (1 - sums[column] / weight)
        return weight, impurity
    first = data.target[rows[0]]
    for case in range(size):
        row = np.uint32(rows[case])
        cases[0, case], cases[1, case] = tree.weights[row], data.target[row]
        weight += cases[0, case]
        shift += cases[0, case] * (cases[1, case] - first)
    shift /= weight
    for case in range(size):
        offset = (cases[1, case] - first) - shift  # far from 0, the mean itself is too coarse for these to sum to 0
        slots[case], cases[1, case] = 0, cases[0, case] * offset
        impurity += cases[1, case] * offset
    sides[0, 0], sums[0], sums[1], sums[2] = 0.0, weight, first + shift, np.sqrt(impurity / weight)
    return weight, impurity


@lean_kernel
def _gather(data: Ranked, rows: Codes, place: int, ranks: Codes) -> tuple[int, int, bool]:
    """Look up the ranks of the rows. Returns the lowest, the highest known one, and whether there are nulls."""
    column = data.ranks[place] if len(rows) * 16 > len(data.target) else data.by_row[:, place]
    for case in range(np.uint64(len(rows))):
        ranks[case] = column[np.uint32(rows[case])]
    null = np.int32(data.levels[place])
    low, high, nulls = null, np.int32(0), False
    for case in range(np.uint64(len(rows))):
        rank = ranks[case]
        low, high, nulls = min(low, rank), max(high, rank if rank < null else np.int32(0)), nulls | (rank == null)
    return int(low), int(high), nulls


@lean_kernel
def _best_split(
    data: Ranked, rows: Codes, weight: float, impurity: float, draws: Floats, scratch: Scratch
) -> tuple[int, int, int]:
    """The input or LEAF, the highest rank on the left in rank line 1, and the inputs tried.

    It tries further inputs as long as none has lowered the impurity.
    """
    ranks, sides, inputs, size = scratch.ranks, scratch.sides, scratch.inputs, len(rows)
    unsplit = 0.0
    for slot in range(sides.shape[1]):
        sides[2, slot] = sides[0, slot] / weight
        unsplit += sides[0, slot] * sides[2, slot]
    least = max(data.min_leaf - TOLERANCE, TOLERANCE * weight)  # or else rounding could hide an empty side
    node = Contest(size, weight, unsplit, least, TOLERANCE * impurity)
    best, chosen, chosen_cut, tried = -1.0, LEAF, -1, 0
    while tried < len(inputs) and (tried < data.tried or best <= unsplit + node.margin):
        drawn = tried + int(draws[1 + tried] * (len(inputs) - tried))
        place = inputs[drawn]
        inputs[drawn], inputs[tried] = inputs[tried], place
        tried += 1
        null = data.levels[place]
        low, high, nulls = _gather(data, rows, place, ranks[0])
        if low >= high + nulls or (data.nominal[place] and null > LABELS_PER_CASE * size):
            continue
        if data.nominal[place]:
            _rank_labels(scratch, size, null + 1, scratch.slots[int(draws[0] * size)])
            low, high, nulls = 0, null, False
        for side in range(1 + nulls):
            for case in range(np.uint64(size * nulls)):  # the nulls stand just above the rest, and then just below
                ranks[0, case] = (high + 1, low)[side] if ranks[0, case] > high else ranks[0, case] + side
            best, cut = _best_cut(scratch, node, low, high + nulls, best)
            if cut >= 0:
                chosen, chosen_cut = place, cut
                for case in range(np.uint64(size)):
                    ranks[1, case] = ranks[0, case]
    return chosen, chosen_cut, tried


@lean_kernel
def _divide(data: Ranked, tree: Growing, node: int, place: int, cut: int, mapped: int, scratch: Scratch) -> int:
    """Write the node's test and move the rows of its left child to the front. Returns where the right's start."""
    nodes, null, ranks, compared = tree.nodes, data.levels[place], scratch.ranks[0], scratch.ranks[1]
    rows = tree.rows[nodes[node, START] : nodes[node, END]]
    _gather(data, rows, place, ranks)
    if data.nominal[place]:
        nodes[node, MAP] = mapped
        for label in range(null):
            tree.maps[mapped + label] = -1
    low, high, left, right = 0, null, np.uint64(0), np.uint64(0)
    for case in range(np.uint64(len(rows))):  # the rows stay in rising order, which the cache likes
        rank, branch = ranks[case], compared[case] > cut
        rows[left] = scratch.slots[right] = rows[case]
        left, right = left + np.uint64(1 - branch), right + np.uint64(branch)
        if rank == null:
            nodes[node, NULL_BRANCH] = branch
        elif data.nominal[place]:
            tree.maps[mapped + rank] = branch
        else:
            low, high = max(low, rank * (1 - branch)), min(high, rank + null * (1 - branch))
    for at in range(right):
        rows[left + np.uint64(at)] = scratch.slots[at]
    nodes[node, LOW], nodes[node, HIGH] = low, high
    return int(nodes[node, START] + np.int64(left))


@lean_kernel
def grow_piece(
    data: Ranked, tree: Growing, size: int, height: int, mapped: int, draws: Floats, budget: int, scratch: Scratch
) -> tuple[int, int, int]:
    """Grow until the budget, the draws or the room for maps runs out. Returns the new size, height and mapped."""
    nodes, drawn, inputs = tree.nodes, 0, len(data.levels)
    while height and budget > 0 and drawn + inputs < len(draws) and mapped + scratch.labels.shape[1] <= len(tree.maps):
        height -= 1
        node = tree.waiting[height]
        start, end = nodes[node, START], nodes[node, END]
        nodes[node, INPUT], nodes[node, MAP], nodes[node, NULL_BRANCH] = LEAF, ONE_PER_LABEL, FORK
        weight, impurity = _summarise(data, tree, node, scratch)
        if impurity <= 0 or weight < 2 * data.min_leaf - TOLERANCE or nodes[node, DEPTH] >= data.max_depth:
            continue
        place, cut, tried = _best_split(data, tree.rows[start:end], weight, impurity, draws[drawn:], scratch)
        drawn, budget = drawn + tried + 1, budget - tried * (end - start)
        if place == LEAF:
            continue
        middle = _divide(data, tree, node, place, cut, mapped, scratch)
        if middle in (start, end):  # only if sums overflow; such a node would be split for ever
            nodes[node, MAP], nodes[node, NULL_BRANCH] = ONE_PER_LABEL, FORK
            continue
        mapped += data.levels[place] * data.nominal[place]
        nodes[node, INPUT], nodes[node, FIRST_CHILD] = place, size
        for low, high in ((np.int64(start), middle), (middle, np.int64(end))):
            nodes[size, START], nodes[size, END], nodes[size, DEPTH] = low, high, nodes[node, DEPTH] + 1
            tree.waiting[height] = size
            size, height = size + 1, height + 1
    return size, height, mapped
