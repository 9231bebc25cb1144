"""Score the splits of a node, divide its cases, and grow a piece of a tree as ID3 and C4.5 do.

Entropies are kept times their weight, so that moving one case changes just its class's terms.
Indices are unsigned in the inner loops, which spares numba's test for negative ones.
"""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.trees.growers.multiway_tables import BATCH, Choosing, Scores, Settings
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.numerics.presorted import LEAST_GAP, NULLS, Cases, Presorted

TOLERANCE = 1e-6
ROOT_HALF_BITS = int(np.sqrt(0.5).view(np.int64))
FRACTIONAL, WHOLE, UNIT = 0, 1, 2  # what all the weights in a node are


@lean_kernel
def _xlog2x(x: float) -> float:
    """Good to 14 digits. Unlike a call of the library's logarithm, a loop of these runs on vector units."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - ROOT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    odd = (mantissa - 1) / (mantissa + 1)
    z = odd * odd
    low, high = 1 + z * (1 / 3) + z * z * (1 / 5 + z * (1 / 7)), 1 / 9 + z * (1 / 11) + z * z * (1 / 13 + z * (1 / 15))
    logarithm = np.int32(exponent) + 2 / np.log(2) * odd * (low + z * z * (z * z) * high)  # the series of atanh
    return float(x * logarithm) if x > TOLERANCE else 0.0


@lean_kernel
def _term(data: Presorted, x: float, weighting: int) -> float:
    return _xlog2x(x) if weighting == FRACTIONAL else float(data.xlog2x[np.uint32(x)])


@lean_kernel
def _label(data: Presorted, entry: int) -> int:
    return (entry & (1 << data.rank_shift) - 1) >> data.case_bits


@lean_kernel
def _case(data: Presorted, entry: int) -> int:
    return entry & (1 << data.case_bits) - 1


@lean_kernel
def _is_gap(distinct: Floats, crowding: int, rank: int, next_rank: int) -> bool:
    if crowding and 0 < next_rank - rank <= crowding:
        return bool(distinct[rank] + LEAST_GAP < distinct[next_rank])
    return rank != next_rank


@lean_kernel
def _scan_whole(
    data: Presorted, place: int, entries: Ints, weights: Floats, unit: bool, least: float, margin: float, scores: Scores
) -> tuple[int, float, float, int]:
    """Over the known entries, whose class counts are the scratch's first line.

    Returns the last entry left of the best cut or -1, its gain, the weight on its left, and the number of cuts.
    """
    distinct, crowding, table = data.distinct[data.starts[place] :], data.crowding[place], data.xlog2x
    left, right, zero = scores.tallies[0], scores.tallies[1], np.uint64(0)
    below = above = zero
    for label in range(data.classes):
        left[label], right[label] = zero, np.uint64(scores.scratch[0, label])
        above += right[label]
    fewest, terms = np.uint64(np.ceil(least - TOLERANCE)), table[above]
    to_beat, best_at, best_below, candidates = margin, -1, zero, 0
    for at in range(len(entries) - 1):
        entry = entries[at]
        own = np.uint64(_label(data, entry))
        weight = np.uint64(1) if unit else np.uint64(np.int64(weights[np.uint64(_case(data, entry))]))
        had, has = left[own], right[own]
        left[own], right[own], below, above = had + weight, has - weight, below + weight, above - weight
        terms += (table[had + weight] - table[had]) + (table[has - weight] - table[has])
        is_gap = _is_gap(distinct, crowding, entry >> data.rank_shift, entries[at + 1] >> data.rank_shift)
        is_candidate = is_gap & (below >= fewest) & (above >= fewest)
        candidates += int(is_candidate)
        gain = terms - (table[below] + table[above])
        if gain > to_beat and is_candidate:
            to_beat, best_at, best_below = gain + margin, at, below
    return best_at, to_beat - margin, float(best_below), candidates


@lean_kernel
def _scan_fractional(
    data: Presorted, place: int, entries: Ints, weights: Floats, least: float, margin: float, scores: Scores
) -> tuple[int, float, float, int]:
    """As `_scan_whole`. The logarithms of a batch of entries are taken in a loop of their own."""
    distinct, crowding = data.distinct[data.starts[place] :], data.crowding[place]
    known, left, by_class, batch = scores.scratch[0], scores.scratch[1], scores.scratch[2], scores.batch
    total = below = 0.0
    for label in range(data.classes):
        left[label], by_class[label] = 0.0, _xlog2x(known[label])
        total += known[label]
    terms, to_beat, best_at, best_below, candidates = _xlog2x(total), margin, -1, 0.0, 0
    for start in range(0, len(entries) - 1, BATCH):
        these = entries[start : start + BATCH + 1]
        size = np.uint64(len(these) - 1)
        for at in range(size):
            own, weight = np.uint64(_label(data, these[at])), weights[np.uint64(_case(data, these[at]))]
            left[own], below = left[own] + weight, below + weight
            batch[at], batch[at + np.uint64(BATCH)], batch[at + np.uint64(2 * BATCH)] = left[own], known[own], below
        for at in range(np.uint64((np.int64(size) + 7) & -8)):
            on_left, in_all, so_far = batch[at], batch[at + np.uint64(BATCH)], batch[at + np.uint64(2 * BATCH)]
            batch[at] = _xlog2x(on_left) + _xlog2x(in_all - on_left)
            batch[at + np.uint64(BATCH)] = _xlog2x(so_far) + _xlog2x(total - so_far)
        for at in range(size):
            entry, so_far = these[at], batch[at + np.uint64(2 * BATCH)]
            own = np.uint64(_label(data, entry))
            terms, by_class[own] = terms + (batch[at] - by_class[own]), batch[at]
            is_gap = _is_gap(distinct, crowding, entry >> data.rank_shift, these[at + np.uint64(1)] >> data.rank_shift)
            is_candidate = is_gap & (min(so_far, total - so_far) > least - TOLERANCE)
            candidates += int(is_candidate)
            gain = terms - batch[at + np.uint64(BATCH)]
            if (gain > to_beat) & is_candidate:
                to_beat, best_at, best_below = gain + margin, start + int(np.int64(at)), so_far
    return best_at, to_beat - margin, best_below, candidates


@lean_kernel
def _score_numeric(
    data: Presorted, place: int, cases: Cases, counts: Floats, weighting: int, min_leaf: float, scores: Scores
) -> None:
    entries, known_counts = cases.order[data.sorted_line[place]][cases.start : cases.end], scores.scratch[0]
    total = known_weight = 0.0
    for label in range(data.classes):
        known_counts[label] = counts[label]
        total += counts[label]
    known = len(entries)
    while known and entries[known - 1] >= NULLS:
        known -= 1
        known_counts[_label(data, entries[known])] -= cases.weights[_case(data, entries[known])]
    for label in range(data.classes):
        known_weight += known_counts[label]
    least, margin = 0.1 * known_weight / data.classes, TOLERANCE * total
    least = min_leaf if least <= min_leaf + TOLERANCE else min(least, 25.0)
    scores.valid[place] = False
    # C4.5 counts rows here, whatever they weigh.
    if known < 2 * least - TOLERANCE or entries[0] >> data.rank_shift == entries[known - 1] >> data.rank_shift:
        return
    if weighting == FRACTIONAL:
        best = _scan_fractional(data, place, entries[:known], cases.weights, least, margin, scores)
    else:
        best = _scan_whole(data, place, entries[:known], cases.weights, weighting == UNIT, least, margin, scores)
    at, gain, below, candidates = best
    if at < 0 or gain <= np.log2(candidates) + margin:
        return
    parts = _term(data, below, weighting) + _term(data, known_weight - below, weighting)
    parts += _term(data, total - known_weight, weighting)
    scores.valid[place], scores.candidates[place] = True, candidates
    scores.cut[place], scores.next_rank[place] = entries[at] >> data.rank_shift, entries[at + 1] >> data.rank_shift
    scores.gain[place] = (gain - np.log2(candidates)) / total
    scores.split_info[place] = (_term(data, total, weighting) - parts) / total


@lean_kernel
def _score_nominal(
    data: Presorted, place: int, cases: Cases, total: float, weighting: int, settings: Settings, scores: Scores
) -> None:
    """Visits only the labels that the node has, which may be a few of thousands."""
    scratch, table, classes = scores.scratch, scores.table, np.uint64(data.classes)
    own, codes = cases.order[-1][cases.start : cases.end], data.codes[:, place]
    for entry in own:
        case = np.uint64(_case(data, entry))
        table[np.uint32(codes[np.uint32(cases.rows[case])] + 1), np.uint64(_label(data, entry))] += cases.weights[case]
    for label in range(classes):
        scratch[0, label] = table[0, label] = 0.0  # the first sums the known cases, and the second has the nulls
    known_weight = parts = cells = purity = 0.0
    large_branches, labels = 0, data.starts[place + 1] - data.starts[place]
    for at in range(min(labels, len(own))):
        line = table[np.uint32(1 + (at if labels <= len(own) else codes[cases.rows[_case(data, own[at])]]))]
        branch_weight = squares = 0.0
        for label in range(classes):
            cell, line[label] = line[label], 0.0
            branch_weight += cell
            scratch[0, label] += cell
            squares += cell * cell
            cells += _term(data, cell, weighting)
        known_weight += branch_weight
        parts += _term(data, branch_weight, weighting)
        large_branches += branch_weight > max(settings.min_leaf - TOLERANCE, 0)
        purity += squares / max(branch_weight, TOLERANCE)
    gain = _term(data, known_weight, weighting) - parts + cells
    for label in range(classes):
        gain -= _term(data, scratch[0, label], weighting)
        purity -= scratch[0, label] ** 2 / max(known_weight, TOLERANCE)
    if settings.choosing == Choosing.GINI:
        gain = purity
    parts += _term(data, total - known_weight, weighting)
    scores.valid[place], scores.cut[place], scores.candidates[place] = large_branches >= 2, -1, 1
    scores.gain[place] = gain / total if gain > TOLERANCE else 0.0
    scores.split_info[place] = (_term(data, total, weighting) - parts) / total


@lean_kernel
def _choose(scores: Scores, settings: Settings) -> int:
    """The input to test, or LEAF."""
    least_gain = 0.0
    if settings.choosing == Choosing.C45:
        gains, tests = 0.0, 0
        for place in range(len(scores.valid)):
            if scores.valid[place] and settings.averaged[place]:
                gains += scores.gain[place]
                tests += 1
        least_gain = gains / tests - 1e-3 if tests else np.inf
    chosen, best = LEAF, 0.0
    for place in range(len(scores.valid)):
        if scores.valid[place] and scores.gain[place] >= least_gain:
            merit = scores.gain[place]
            if settings.choosing == Choosing.C45 or settings.choosing == Choosing.RATIO:
                merit = merit / scores.split_info[place] if scores.split_info[place] > 0 else 0.0
            if merit > best + TOLERANCE:
                chosen, best = place, merit
    return chosen


@lean_kernel
def score_node(data: Presorted, cases: Cases, settings: Settings, counts: Floats, scores: Scores) -> int:
    """Add up the node's classes, score every input unless the node must be a leaf, and return the best or LEAF."""
    whole, unit, total, majority = True, True, 0.0, 0.0
    for entry in cases.order[-1][cases.start : cases.end]:
        weight = cases.weights[_case(data, entry)]
        counts[_label(data, entry)] += weight
        whole &= weight == np.floor(weight)
        unit &= weight == 1
    for label in range(len(counts)):
        total += counts[label]
        majority = max(majority, counts[label])
    weighting = whole + unit if total < len(data.xlog2x) else FRACTIONAL
    is_small = total < max(2 * settings.min_leaf, settings.min_split) - TOLERANCE
    if is_small or total - majority < TOLERANCE or cases.depth >= settings.max_depth:
        return LEAF
    for place in range(len(data.sorted_line)):
        if data.sorted_line[place] < 0:
            _score_nominal(data, place, cases, total, weighting, settings, scores)
        else:
            _score_numeric(data, place, cases, counts, weighting, settings.min_leaf, scores)
    return _choose(scores, settings)


@lean_kernel
def _threshold(data: Presorted, place: int, low: int, high: int) -> int:
    """The rank of the largest value of the whole training set that is not above the midpoint of these two."""
    distinct = data.distinct[data.starts[place] :]
    midpoint = distinct[low] / 2 + distinct[high] / 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if distinct[middle] <= midpoint else (low, middle)
    return low


@lean_kernel
def _cut_in_place(data: Presorted, cases: Cases, tested: Ints, cut: int, scores: Scores) -> int:
    """For a cut without nulls: put the left side first in every line, still in order, and return where it ends."""
    side, spare, left = scores.side, scores.spare, np.uint64(0)
    for entry in tested:
        side[np.uint64(_case(data, entry))] = entry >> data.rank_shift > cut
    for line in range(len(cases.order)):
        entries = cases.order[line][cases.start : cases.end]
        left = right = np.uint64(0)
        for entry in entries:
            goes_right = np.uint64(side[np.uint64(_case(data, entry))])
            entries[left] = spare[right] = entry  # no branch to mispredict
            left += np.uint64(1) - goes_right
            right += goes_right
        for at in range(right):
            entries[left + np.uint64(at)] = spare[at]
    return cases.start + int(left)


@kernel
def _copy_out(data: Presorted, cases: Cases, place: int, cut: int, target: Ints) -> list[Cases]:
    """Give each branch its own copy of its cases, still sorted. A null enters every branch that has known cases."""
    branches = 2 if cut >= 0 else data.starts[place + 1] - data.starts[place]
    lines, bits, own = len(cases.order), data.case_bits, cases.order[-1][cases.start : cases.end]
    known, mass = np.zeros(branches, np.int64), np.zeros(branches)
    nulls, known_weight = 0, 0.0
    for entry in own:  # `target` says where each case goes, as branch << bits | case; for the nth null, -1 - n
        case = _case(data, entry)
        code = data.codes[cases.rows[case], place]
        if code < 0:
            target[case] = -1 - nulls
            nulls += 1
        else:
            branch = int(code > cut) if cut >= 0 else code
            target[case] = branch << bits | known[branch]
            known[branch] += 1
            mass[branch] += cases.weights[case]
            known_weight += cases.weights[case]
    starts, forks, fork_count = np.zeros(branches + 1, np.int64), np.empty(branches, np.int64), 0
    for branch in range(branches):
        mass[branch] /= known_weight
        starts[branch + 1] = starts[branch] + known[branch]
        if mass[branch] > TOLERANCE:
            starts[branch + 1] += nulls
            forks[fork_count] = branch
            fork_count += 1

    rows, weights = np.empty(starts[-1], np.int32), np.empty(starts[-1])
    for entry in own:
        case = _case(data, entry)
        if target[case] >= 0:
            at = starts[target[case] >> bits] + _case(data, target[case])
            rows[at], weights[at] = cases.rows[case], cases.weights[case]
        else:
            for fork in range(fork_count):
                at = starts[forks[fork]] + known[forks[fork]] - 1 - target[case]
                rows[at], weights[at] = cases.rows[case], cases.weights[case] * mass[forks[fork]]

    order, cursor = np.empty(starts[-1] * lines, np.int64), np.empty(branches, np.uint64)
    for branch in range(branches):
        cursor[branch] = starts[branch] * lines
    one = np.uint64(1)
    for line in range(lines):
        for entry in cases.order[line][cases.start : cases.end]:
            goal, rest = target[np.uint64(_case(data, entry))], entry >> bits << bits
            if goal >= 0:
                side = np.uint64(goal >> bits)
                order[cursor[side]] = rest | _case(data, goal)
                cursor[side] += one
            else:
                for fork in range(fork_count):
                    order[cursor[forks[fork]]] = rest | known[forks[fork]] - 1 - goal
                    cursor[forks[fork]] += one
    children = []
    for branch in range(branches):
        start, end = starts[branch], starts[branch + 1]
        block = order[start * lines : end * lines].reshape((lines, end - start))
        children.append(Cases(rows[start:end], weights[start:end], block, 0, end - start, cases.depth + 1))
    return children


@kernel
def grow_piece(
    data: Presorted, root: Cases, settings: Settings, budget: int, scores: Scores
) -> tuple[Ints, Floats, list[tuple[int, Cases]]]:
    """Grow from `root`, as node 0, until about `budget` cells are scanned.

    Returns by node (input, cut, first child, branches) and (gain, cuts tried, class counts…), and the nodes left.
    """
    waiting = [(0, root)]
    grown = []
    size = 1
    while waiting and budget > 0:
        node, cases = waiting.pop()
        figures = np.zeros(2 + data.classes)
        place = score_node(data, cases, settings, figures[2:], scores)
        budget -= (cases.end - cases.start + data.classes) * (len(data.sorted_line) + 1)
        cut, first = -1, size
        if place != LEAF:
            figures[0], figures[1] = scores.gain[place], scores.candidates[place]
            if scores.cut[place] >= 0:
                cut = _threshold(data, place, scores.cut[place], scores.next_rank[place])
            rows, weights, order, start, end, depth = cases
            if cut >= 0 and order[data.sorted_line[place], end - 1] < NULLS:
                middle = _cut_in_place(data, cases, order[data.sorted_line[place]][start:end], cut, scores)
                children = [Cases(rows, weights, order, start, middle, depth + 1)]
                children.append(Cases(rows, weights, order, middle, end, depth + 1))
            else:
                children = _copy_out(data, cases, place, cut, scores.spare)
            for child in children:
                waiting.append((size, child))
                size += 1
        grown.append((node, (place, cut, first, size - first), figures))
    tests, all_figures = np.zeros((size, 4), np.int64), np.zeros((size, 2 + data.classes))
    for node, test, figures in grown:
        for field in range(4):
            tests[node, field] = test[field]
        for field in range(len(figures)):
            all_figures[node, field] = figures[field]
    return tests, all_figures, waiting
