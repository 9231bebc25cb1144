"""Score the splits of a node, divide its cases, and grow a piece of a tree as ID3 and C4.5 do.

Entropies are kept times their weight, as sums of x·log x terms, so that moving one case changes just its class's terms.
Indices are unsigned in the inner loops, which spares numba's test for negative ones.
"""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Bools, Codes, Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.trees.growers.multiway_tables import (
    BATCH,
    NO_CUT,
    Choosing,
    DividingSpace,
    FractionalScan,
    InputScores,
    MultiwayNodes,
    MultiwaySettings,
    ScoringSpace,
    Waiting,
    WholeScan,
)
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.numerics.log_kernels import xlog2x
from algorithms.numerics.presorted import LEAST_GAP, NULLS, Cases, Presorted

TOLERANCE = 1e-6
FRACTIONAL, WHOLE, UNIT = 0, 1, 2  # what all the weights in a node are
VECTOR = 8  # numbers that the processor takes at once


class KnownEntries(NamedTuple):
    """A node's entries that have a value of one numeric input, and what a cut through them must meet."""

    entries: Ints
    weights: Floats  # by case
    counts: Floats  # by class
    case_bits: int
    rank_shift: int
    distinct: Floats  # the input's values, by rank
    crowding: int
    least: float  # weight on each side
    margin: float  # by which a later cut must be better
    is_sparse: bool  # the entries of rank 0 may be placeholders


@lean_kernel
def _term(x: float) -> float:
    term = xlog2x(x)
    return term if x > TOLERANCE else 0.0


@lean_kernel
def _quick_term(x: float, weighting: int, whole_terms: Floats) -> float:
    return _term(x) if weighting == FRACTIONAL else whole_terms[np.uint32(x)]


@lean_kernel
def _label(entry: int, case_bits: int, rank_shift: int) -> np.uint64:
    return np.uint64((entry & (1 << rank_shift) - 1) >> case_bits)


@lean_kernel
def _case(entry: int, case_bits: int) -> np.uint64:
    return np.uint64(entry & (1 << case_bits) - 1)


@lean_kernel
def _is_gap(distinct: Floats, crowding: int, rank: int, next_rank: int) -> bool:
    if crowding and 0 < next_rank - rank <= crowding:
        return distinct[rank] + LEAST_GAP < distinct[next_rank]  # type: ignore[no-any-return]
    return rank != next_rank


@lean_kernel
def _scan_whole(known: KnownEntries, unit: bool, term_of: Floats, scan: WholeScan) -> tuple[int, float, float, int]:
    """Move the entries to the left one by one, looking the terms up.

    Returns the last entry left of the best cut or -1, its gain, the weight on its left, and the number of cuts.
    """
    entries, weights, counts, case_bits, rank_shift, distinct, crowding, least, margin, is_sparse = known
    left, right = scan
    zero, one = np.uint64(0), np.uint64(1)

    # If most entries share the lowest value, as in counts of words, they start on the left and are never read.
    first, lowest = 0, entries[0] >> rank_shift
    for label in range(len(counts)):
        right[label] = np.uint64(counts[label])
    if is_sparse or entries[len(entries) // 2] >> rank_shift == lowest:
        for label in range(len(counts)):
            right[label] = zero
        first = len(entries)
        while entries[first - 1] >> rank_shift != lowest:
            first -= 1
            right[_label(entries[first], case_bits, rank_shift)] += np.uint64(weights[_case(entries[first], case_bits)])

    below, above, terms = zero, zero, 0.0
    for label in range(len(counts)):
        left[label] = np.uint64(counts[label]) - right[label]
        below += left[label]
        above += right[label]
        terms += term_of[left[label]] + term_of[right[label]] - term_of[left[label] + right[label]]
    terms += term_of[below + above]

    fewest = np.uint64(np.ceil(least - TOLERANCE))
    to_beat, best_at, best_below, candidates = margin, -1, zero, 0
    if first and min(below, above) >= fewest and _is_gap(distinct, crowding, lowest, entries[first] >> rank_shift):
        candidates, gain = 1, terms - (term_of[below] + term_of[above])
        if gain > to_beat:
            to_beat, best_at, best_below = gain + margin, first - 1, below
    for at in range(first, len(entries) - 1):
        entry, next_entry = entries[np.uint64(at)], entries[np.uint64(at + 1)]
        own = _label(entry, case_bits, rank_shift)
        weight = one if unit else np.uint64(np.int64(weights[_case(entry, case_bits)]))
        on_left, on_right = left[own], right[own]
        left[own], right[own] = on_left + weight, on_right - weight
        below, above = below + weight, above - weight
        terms += (term_of[on_left + weight] - term_of[on_left]) + (term_of[on_right - weight] - term_of[on_right])
        is_gap = _is_gap(distinct, crowding, entry >> rank_shift, next_entry >> rank_shift)
        is_candidate = is_gap & (below >= fewest) & (above >= fewest)
        candidates += int(is_candidate)
        gain = terms - (term_of[below] + term_of[above])
        if gain > to_beat and is_candidate:
            to_beat, best_at, best_below = gain + margin, at, below
    return best_at, to_beat - margin, float(best_below), candidates


@lean_kernel
def _scan_fractional(known: KnownEntries, scan: FractionalScan) -> tuple[int, float, float, int]:
    """As `_scan_whole`. The logarithms of a batch of entries are taken in a loop of their own, on vector units."""
    entries, weights, counts, case_bits, rank_shift, distinct, crowding, least, margin, _ = known
    left, class_terms, own_left, own_known, below, own_terms, side_terms = scan
    total = 0.0
    for label in range(len(counts)):
        left[label] = 0.0
        total += counts[label]

    # In a light node, most cuts leave too little weight on one side. They need no logarithms.
    first, stop, moved, held = 0, len(entries), 0.0, 0.0
    for entry in entries:
        weight = weights[_case(entry, case_bits)]
        if moved + weight > least - TOLERANCE:
            break
        left[_label(entry, case_bits, rank_shift)] += weight
        moved += weight
        first += 1
    while stop > first and held <= least - TOLERANCE:
        stop -= 1
        held += weights[_case(entries[stop], case_bits)]
    candidates = 0
    for at in range(first, stop):
        rank, next_rank = entries[np.uint64(at)] >> rank_shift, entries[np.uint64(at + 1)] >> rank_shift
        candidates += int(_is_gap(distinct, crowding, rank, next_rank))

    # A cut must gain more than it costs to choose it, and it cannot gain more than the node's entropy.
    terms, to_beat, best_at, best_below = _term(total), np.log2(max(candidates, 1)), -1, 0.0
    for label in range(len(counts)):
        terms -= _term(counts[label])
    if not candidates or terms <= to_beat:
        return -1, 0.0, 0.0, 0
    to_beat += margin
    for label in range(len(counts)):
        class_terms[label] = _term(left[label]) + _term(counts[label] - left[label])
        terms += class_terms[label]
    for start in range(first, stop, BATCH):
        size = min(BATCH, stop - start)
        for at in range(size):
            entry = entries[np.uint64(start + at)]
            own, weight = _label(entry, case_bits, rank_shift), weights[_case(entry, case_bits)]
            on_left = left[own] = left[own] + weight
            moved += weight
            own_left[at], own_known[at], below[at] = on_left, counts[own], moved
        for at in range((size + VECTOR - 1) // VECTOR * VECTOR):
            on_left, on_both_sides, all_left = own_left[at], own_known[at], below[at]
            own_terms[at] = _term(on_left) + _term(on_both_sides - on_left)
            side_terms[at] = _term(all_left) + _term(total - all_left)
        for at in range(size):
            entry, next_entry = entries[np.uint64(start + at)], entries[np.uint64(start + at + 1)]
            own = _label(entry, case_bits, rank_shift)
            terms += own_terms[at] - class_terms[own]
            class_terms[own] = own_terms[at]
            gain = terms - side_terms[at]
            if gain > to_beat and _is_gap(distinct, crowding, entry >> rank_shift, next_entry >> rank_shift):
                to_beat, best_at, best_below = gain + margin, start + at, below[at]
    return best_at, to_beat - margin, best_below, candidates


@lean_kernel
def _count_known(entries: Ints, weights: Floats, case_bits: int, rank_shift: int, counts: Floats, known: Floats) -> int:
    """Add up the classes of the entries before the nulls, and return their number. Only the shorter part is read."""
    mostly_nulls = len(entries) > 0 and entries[len(entries) // 2] >= NULLS
    for label in range(len(counts)):
        known[label] = 0.0 if mostly_nulls else counts[label]
    if mostly_nulls:
        size = 0
        while entries[size] < NULLS:
            known[_label(entries[size], case_bits, rank_shift)] += weights[_case(entries[size], case_bits)]
            size += 1
    else:
        size = len(entries)
        while size and entries[size - 1] >= NULLS:
            size -= 1
            known[_label(entries[size], case_bits, rank_shift)] -= weights[_case(entries[size], case_bits)]
    return size


@lean_kernel
def _score_numeric(
    data: Presorted, place: int, cases: Cases, counts: Floats, weighting: int, settings: MultiwaySettings,
    scores: InputScores, space: ScoringSpace,
) -> None:  # fmt: skip
    case_bits, rank_shift, whole_terms, known_counts = data.case_bits, data.rank_shift, data.xlog2x, space.known
    entries = cases.order[data.sorted_line[place]][cases.start : cases.end]
    size = _count_known(entries, cases.weights, case_bits, rank_shift, counts, known_counts)
    total = known_weight = 0.0
    for label in range(data.classes):
        total += counts[label]
        known_weight += known_counts[label]

    # C4.5 wants a tenth of the weight per class on each side, but at least `min_leaf` and at most 25.
    least = 0.1 * known_weight / data.classes
    least = settings.min_leaf if least <= settings.min_leaf + TOLERANCE else min(least, 25.0)
    scores.valid[place] = False
    # It counts rows here, whatever they weigh.
    if size < 2 * least - TOLERANCE or entries[0] >> rank_shift == entries[size - 1] >> rank_shift:
        return

    distinct, crowding, margin = data.distinct[data.starts[place] :], data.crowding[place], TOLERANCE * total
    is_sparse = settings.sparse[data.sorted_line[place]]
    known = KnownEntries(
        entries[:size], cases.weights, known_counts, case_bits, rank_shift, distinct, crowding, least, margin, is_sparse
    )
    if weighting == FRACTIONAL:
        at, gain, below, candidates = _scan_fractional(known, space.fractional)
    else:
        at, gain, below, candidates = _scan_whole(known, weighting == UNIT, whole_terms, space.whole)
    if at < 0 or gain <= np.log2(candidates) + margin:
        return

    branch_terms = 0.0
    for weight in (below, known_weight - below, total - known_weight):
        branch_terms += _quick_term(weight, weighting, whole_terms)
    scores.valid[place], scores.candidates[place] = True, candidates
    scores.cut[place], scores.next_rank[place] = entries[at] >> rank_shift, entries[at + 1] >> rank_shift
    scores.gain[place] = (gain - np.log2(candidates)) / total
    scores.split_info[place] = (_quick_term(total, weighting, whole_terms) - branch_terms) / total


@lean_kernel
def _count_labels(data: Presorted, cases: Cases, space: ScoringSpace) -> None:
    """Fill the tables of all nominal inputs in one pass, which finds each case's row just once."""
    table, nominal, null_line = space.table, space.nominal, space.null_line
    for entry in cases.order[-1][cases.start : cases.end]:
        case, label = _case(entry, data.case_bits), _label(entry, data.case_bits, data.rank_shift)
        row, weight = np.uint32(cases.rows[case]), cases.weights[case]
        for place in nominal:
            table[np.uint64(null_line[place] + 1 + data.codes[row, place]), label] += weight


@lean_kernel
def _score_nominal(
    data: Presorted, place: int, cases: Cases, total: float, weighting: int, settings: MultiwaySettings,
    scores: InputScores, space: ScoringSpace,
) -> None:  # fmt: skip
    case_bits, whole_terms, classes = data.case_bits, data.xlog2x, data.classes
    known_counts, table, null_line = space.known, space.table, space.null_line[place]
    entries = cases.order[-1][cases.start : cases.end]
    for label in range(classes):
        known_counts[label] = 0.0
        table[null_line, label] = 0.0

    # Where the input has more labels than the node has cases, go by the cases. A line is cleared as it is read.
    known_weight = branch_terms = cell_terms = gini_gain = 0.0
    large_branches, labels = 0, data.starts[place + 1] - data.starts[place]
    for at in range(min(labels, len(entries))):
        branch = at if labels <= len(entries) else data.codes[cases.rows[_case(entries[at], case_bits)], place]
        line = np.uint64(null_line + 1 + branch)
        branch_weight = squares = 0.0
        for label in range(classes):
            cell = table[line, label]
            table[line, label] = 0.0
            branch_weight += cell
            known_counts[label] += cell
            squares += cell * cell
            cell_terms += _quick_term(cell, weighting, whole_terms)
        known_weight += branch_weight
        branch_terms += _quick_term(branch_weight, weighting, whole_terms)
        large_branches += branch_weight > max(settings.min_leaf - TOLERANCE, 0.0)
        gini_gain += squares / max(branch_weight, TOLERANCE)

    entropy_gain = _quick_term(known_weight, weighting, whole_terms) - branch_terms + cell_terms
    for label in range(classes):
        entropy_gain -= _quick_term(known_counts[label], weighting, whole_terms)
        gini_gain -= known_counts[label] * known_counts[label] / max(known_weight, TOLERANCE)
    gain = gini_gain if settings.choosing == Choosing.GINI else entropy_gain
    branch_terms += _quick_term(total - known_weight, weighting, whole_terms)
    scores.valid[place], scores.cut[place], scores.candidates[place] = large_branches >= 2, NO_CUT, 1
    scores.gain[place] = gain / total if gain > TOLERANCE else 0.0
    scores.split_info[place] = (_quick_term(total, weighting, whole_terms) - branch_terms) / total


@lean_kernel
def _choose(scores: InputScores, settings: MultiwaySettings) -> int:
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
def _score_node(
    data: Presorted, cases: Cases, settings: MultiwaySettings, counts: Floats, scores: InputScores, space: ScoringSpace
) -> int:
    """Add up the node's classes, score every input unless the node must be a leaf, and return the best or LEAF."""
    all_whole, all_one, total, majority = True, True, 0.0, 0.0
    for entry in cases.order[-1][cases.start : cases.end]:
        weight = cases.weights[_case(entry, data.case_bits)]
        counts[_label(entry, data.case_bits, data.rank_shift)] += weight
        all_whole &= weight == np.floor(weight)
        all_one &= weight == 1
    for label in range(len(counts)):
        total += counts[label]
        majority = max(majority, counts[label])
    is_small = total < max(2 * settings.min_leaf, settings.min_split) - TOLERANCE
    if is_small or total - majority < TOLERANCE or cases.depth >= settings.max_depth:
        return LEAF
    weighting = FRACTIONAL
    if all_whole and total < len(data.xlog2x):
        weighting = UNIT if all_one else WHOLE
    if len(space.nominal):
        _count_labels(data, cases, space)
    for place in range(len(data.sorted_line)):
        if data.sorted_line[place] < 0:
            _score_nominal(data, place, cases, total, weighting, settings, scores, space)
        else:
            _score_numeric(data, place, cases, counts, weighting, settings, scores, space)
    return _choose(scores, settings)


@lean_kernel
def score_node(
    data: Presorted, cases: Cases, settings: MultiwaySettings, counts: Floats, scores: InputScores, space: ScoringSpace
) -> int:
    """For Python. If `grow_piece` called this, the first run would compile all the scoring twice."""
    return _score_node(data, cases, settings, counts, scores, space)


@lean_kernel
def _threshold(distinct: Floats, low: int, high: int) -> int:
    """The rank of the largest value of the whole training set that is not above the midpoint of these two."""
    midpoint = distinct[low] / 2 + distinct[high] / 2
    while high - low > 1:
        middle = (low + high) // 2
        if distinct[middle] <= midpoint:
            low = middle
        else:
            high = middle
    return low


@lean_kernel
def _cut_sparse_line(entries: Ints, middle: int, case_bits: int, rank_shift: int, branch: Codes, held: Ints) -> None:
    """Move only the entries above rank 0, each to the end of its side. They leave placeholders behind."""
    count, at = 0, len(entries) - 1
    while at >= 0 and entries[at] >> rank_shift:
        held[count], entries[at] = entries[at], 0
        count, at = count + 1, at - 1
    left_end, right_end = middle, len(entries)
    for entry in held[:count]:
        if branch[_case(entry, case_bits)]:
            right_end -= 1
            entries[right_end] = entry
        else:
            left_end -= 1
            entries[left_end] = entry


@lean_kernel
def _cut_in_place(
    data: Presorted, cases: Cases, place: int, cut: int, sparse: Bools, branch: Codes, right_entries: Ints
) -> int:
    """For a cut without nulls: put the left side first in every line, still in order, and return where it ends."""
    case_bits, rank_shift = data.case_bits, data.rank_shift
    for entry in cases.order[-1][cases.start : cases.end]:
        branch[_case(entry, case_bits)] = 0
    tested, middle = cases.order[data.sorted_line[place]], cases.end
    while tested[middle - 1] >> rank_shift > cut:
        middle -= 1
        branch[_case(tested[middle], case_bits)] = 1
    for line in range(len(cases.order)):
        entries = cases.order[line][cases.start : cases.end]
        if sparse[line]:
            _cut_sparse_line(entries, middle - cases.start, case_bits, rank_shift, branch, right_entries)
            continue
        left = right = 0
        for entry in entries:
            goes_right = branch[_case(entry, case_bits)]
            # Written to both sides and counted on one, which leaves the processor nothing to guess.
            entries[np.uint64(left)] = right_entries[np.uint64(right)] = entry
            left += 1 - goes_right
            right += goes_right
        for at in range(right):
            entries[np.uint64(left + at)] = right_entries[at]
    return middle


@lean_kernel
def _plan_copy(data: Presorted, cases: Cases, place: int, cut: int, branches: int, space: DividingSpace) -> None:
    """Find where each case goes. Each branch has a part of the copy, and the nulls have one more."""
    sizes, share, starts = space.sizes, space.share, space.starts
    for part in range(branches + 1):
        sizes[part], share[part] = 0, 0.0
    known_weight = 0.0
    for entry in cases.order[-1][cases.start : cases.end]:
        case = _case(entry, data.case_bits)
        code, part = data.codes[cases.rows[case], place], branches
        if code >= 0:
            part = code if cut == NO_CUT else int(code > cut)
            share[part] += cases.weights[case]
            known_weight += cases.weights[case]
        space.branch[case], space.position[case] = part, sizes[part]
        sizes[part] += 1
    starts[0] = 0
    for part in range(branches + 1):
        starts[part + 1] = starts[part] + sizes[part]
        share[part] /= known_weight
        if share[part] <= TOLERANCE or sizes[branches] == 0:
            share[part] = 0.0


@lean_kernel
def _copy_out(
    cases: Cases, case_bits: int, parts: int, space: DividingSpace, rows: Codes, weights: Floats, order: Ints
) -> None:
    """Copy the cases as planned. In `order` the parts follow each other, each with all its lines, still sorted."""
    part_of, position, starts, cursor = space.branch, space.position, space.starts, space.cursor
    for entry in cases.order[-1][cases.start : cases.end]:
        case = _case(entry, case_bits)
        at = starts[part_of[case]] + position[case]
        rows[at], weights[at] = cases.rows[case], cases.weights[case]

    for part in range(parts):
        cursor[part] = starts[part] * len(cases.order)
    for line in range(len(cases.order)):
        for entry in cases.order[line][cases.start : cases.end]:
            case = _case(entry, case_bits)
            own = np.uint32(part_of[case])
            at = cursor[own]
            order[np.uint64(at)], cursor[own] = (entry >> case_bits << case_bits) + position[case], at + 1


@kernel
def _part_of_copy(rows: Codes, weights: Floats, order: Ints, low: int, high: int, lines: int, depth: int) -> Cases:
    block = order[low * lines : high * lines].reshape((lines, high - low))
    return Cases(rows[low:high], weights[low:high], block, 0, high - low, depth)


@lean_kernel
def _join(waiting: Waiting, rank_shift: int, joined: Cases) -> None:
    """Merge a node's own cases with its share of the nulls. The lines rise by rank, and the last one by row."""
    own, nulls, share = waiting
    for case in range(own.end):
        joined.rows[case], joined.weights[case] = own.rows[case], own.weights[case]
    null_rows, null_weights = joined.rows[own.end :], joined.weights[own.end :]
    for case in range(nulls.end):
        null_rows[case], null_weights[case] = nulls.rows[case], nulls.weights[case] * share

    for line in range(len(own.order)):
        own_line, null_line, merged = own.order[line], nulls.order[line], joined.order[line]
        is_last, at_own, at_null = line == len(own.order) - 1, 0, 0
        while at_own < own.end and at_null < nulls.end:
            own_entry, null_entry = own_line[np.uint64(at_own)], null_line[np.uint64(at_null)]
            if is_last:
                own_is_next = own.rows[np.uint64(at_own)] < nulls.rows[np.uint64(at_null)]
            else:
                own_is_next = own_entry >> rank_shift <= null_entry >> rank_shift
            if own_is_next:
                merged[np.uint64(at_own + at_null)] = own_entry
                at_own += 1
            else:
                merged[np.uint64(at_own + at_null)] = null_entry + own.end
                at_null += 1
        for at in range(at_own, own.end):
            merged[np.uint64(at + at_null)] = own_line[np.uint64(at)]
        for at in range(at_null, nulls.end):
            merged[np.uint64(own.end + at)] = null_line[np.uint64(at)] + own.end


@kernel
def grow_piece(
    data: Presorted, root: Waiting, settings: MultiwaySettings, budget: int, nodes: MultiwayNodes, scores: InputScores,
    scoring: ScoringSpace, dividing: DividingSpace,
) -> tuple[int, list[tuple[int, Waiting]]]:  # fmt: skip
    """Grow from `root`, as node 0, until about `budget` cells are scanned or `nodes` is full.

    Returns the number of nodes, and those still to be grown.
    """
    stack, size = [(0, root)], 1
    lines, most_branches = len(root.own.order), len(dividing.share) - 1
    while len(stack) and budget > 0 and size + most_branches <= len(nodes.place):
        node, waiting = stack.pop()
        cases = waiting.own
        if waiting.share:
            count = cases.end + waiting.nulls.end
            order = np.empty((lines, count), np.int64)
            cases = Cases(np.empty(count, np.int32), np.empty(count), order, 0, count, cases.depth)
            _join(waiting, data.rank_shift, cases)
        rows, weights, order, start, end, depth = cases
        budget -= (end - start + data.classes) * (len(data.sorted_line) + 1)
        place = _score_node(data, cases, settings, nodes.counts[node], scores, scoring)
        if place == LEAF:
            continue

        if scores.cut[place] == NO_CUT:
            branches = data.starts[place + 1] - data.starts[place]
        else:
            branches = 2
            nodes.cut[node] = _threshold(
                data.distinct[data.starts[place] :], scores.cut[place], scores.next_rank[place]
            )
        nodes.place[node], nodes.first_child[node], nodes.branches[node] = place, size, branches
        nodes.gain[node], nodes.candidates[node] = scores.gain[place], scores.candidates[place]

        cut = nodes.cut[node]
        if cut != NO_CUT and order[data.sorted_line[place], end - 1] < NULLS:
            middle = _cut_in_place(data, cases, place, cut, settings.sparse, dividing.branch, dividing.right_entries)
            left = Cases(rows, weights, order, start, middle, depth + 1)
            right = Cases(rows, weights, order, middle, end, depth + 1)
            stack.append((size, Waiting(left, left, 0.0)))
            stack.append((size + 1, Waiting(right, right, 0.0)))
        else:
            _plan_copy(data, cases, place, cut, branches, dividing)
            starts, copied = dividing.starts, end - start
            copy = np.empty(copied, np.int32), np.empty(copied), np.empty(copied * lines, np.int64)
            _copy_out(cases, data.case_bits, branches + 1, dividing, *copy)
            nulls = _part_of_copy(*copy, starts[branches], copied, lines, depth + 1)
            for branch in range(branches):
                if dividing.sizes[branch]:
                    own = _part_of_copy(*copy, starts[branch], starts[branch + 1], lines, depth + 1)
                    stack.append((size + branch, Waiting(own, nulls, dividing.share[branch])))
        size += branches
    return size, stack
