"""Find a node's best binary split and its surrogates, part its rows in place, and grow a piece of a tree."""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.jit import lean_kernel
from algorithms.learners.trees.growers.binary_tables import (
    ENTROPY,
    FIRST,
    MAP_START,
    NO_VOTE,
    NULL_BRANCH,
    PLACE,
    SCORE,
    SECOND,
    SWAPPED,
    UPPER,
    VARIANCE,
    WEIGHT,
    BinaryNodes,
    BinarySample,
    BinarySettings,
    BinarySpace,
)
from algorithms.learners.trees.structure.tree import FORK, LEAF
from algorithms.numerics.log_kernels import xlog2x
from algorithms.numerics.presorted import NULLS, Presorted

TOLERANCE = 1e-6  # of weights
ROUNDING = 1e-11  # of a node's impurity: a later test must win by more
MOST_LABELS_ENUMERATED = 12
TINY = 1e-300  # in place of a divisor of 0


@lean_kernel
def _term(x: float, whole: bool, whole_terms: Floats) -> float:
    return whole_terms[np.uint32(x)] if whole else xlog2x(x)


@lean_kernel
def _row(entry: int, case_bits: int) -> np.uint64:
    """Unsigned, which spares numba's test for a negative index."""
    return np.uint64(entry & (1 << case_bits) - 1)


@lean_kernel
def _clear(sums: Floats) -> None:
    for at in range(len(sums)):
        sums[at] = 0.0


@lean_kernel
def _copy(source: Floats, goal: Floats) -> None:
    for at in range(len(goal)):
        goal[at] = source[at]


@lean_kernel
def _add(sums: Floats, more: Floats, sign: float) -> None:
    for at in range(len(sums)):
        sums[at] += sign * more[at]


@lean_kernel
def _add_row(
    data: Presorted, settings: BinarySettings, sample: BinarySample, row: np.uint64, sums: Floats, sign: float
) -> None:
    sums[WEIGHT] += sign * sample.weights[row]
    if settings.impurity == VARIANCE:
        for output in range(len(sums) - 1):
            sums[output] += sign * sample.residuals[row, output]
    else:
        label = np.uint32(data.labels[row])
        sums[label] += sign * sample.weights[row] * settings.class_scale[label]


@lean_kernel
def _mass(settings: BinarySettings, sums: Floats) -> float:
    """The weight, with each class scaled by its prior and its costs."""
    if settings.impurity == VARIANCE:
        return float(sums[WEIGHT])
    mass = 0.0
    for label in range(len(sums) - 1):
        mass += sums[label]
    return mass


@lean_kernel
def _purity(settings: BinarySettings, sums: Floats, whole_terms: Floats) -> float:
    """Minus the impurity times the mass, up to a term that no split changes."""
    mass, terms = _mass(settings, sums), 0.0
    if settings.impurity == ENTROPY:
        for label in range(len(sums) - 1):
            terms += _term(sums[label], settings.whole, whole_terms)
        return terms - _term(mass, settings.whole, whole_terms)
    for output in range(len(sums) - 1):
        terms += sums[output] ** 2
    return terms / mass if mass > 0 else 0.0


@lean_kernel
def _scan_classes(
    data: Presorted, settings: BinarySettings, weights: Floats, entries: Ints, space: BinarySpace, margin: float
) -> tuple[int, float]:
    """Move the entries to the left one by one. Returns the last on the left of the best cut or -1, and its score."""
    known, left, right = space.known, space.left, space.right
    table, whole, entropy = data.xlog2x, settings.whole, settings.impurity == ENTROPY
    least, most = settings.min_leaf - TOLERANCE, known[WEIGHT] - settings.min_leaf + TOLERANCE
    left_weight, below, mass = left[WEIGHT], _mass(settings, left), _mass(settings, known)
    left_terms = right_terms = 0.0
    for label in range(len(left) - 1):
        right[label] = known[label] - left[label]
        left_terms += _term(left[label], whole, table) if entropy else left[label] ** 2
        right_terms += _term(right[label], whole, table) if entropy else right[label] ** 2
    before = _purity(settings, known, table)
    best_at, to_beat = -1, before + margin
    for at in range(len(entries) - 1):
        own = np.uint64((entries[at] & (1 << data.rank_shift) - 1) >> data.case_bits)
        weight = 1.0 if settings.unit else weights[_row(entries[at], data.case_bits)]
        amount, on_left, on_right = weight * settings.class_scale[own], left[own], right[own]
        left[own], right[own] = on_left + amount, on_right - amount
        left_weight += weight
        below += amount
        above = mass - below
        if entropy:
            left_terms += _term(on_left + amount, whole, table) - _term(on_left, whole, table)
            right_terms += _term(on_right - amount, whole, table) - _term(on_right, whole, table)
            purity = left_terms + right_terms - _term(below, whole, table) - _term(above, whole, table)
            scale = 1.0
        else:  # the purity times `scale`, which spares two divisions
            left_terms += amount * (2 * on_left + amount)
            right_terms -= amount * (2 * on_right - amount)
            purity, scale = left_terms * above + right_terms * below, below * above
        is_gap = entries[at] >> data.rank_shift != entries[at + 1] >> data.rank_shift
        is_large = (left_weight > least) & (left_weight < most) & (min(below, above) > margin)
        if (purity > to_beat * scale) & is_gap & is_large:
            best_at, to_beat = at, purity / scale + margin
    return best_at, to_beat - margin - before


@lean_kernel
def _scan_numbers(
    data: Presorted, settings: BinarySettings, sample: BinarySample, entries: Ints, space: BinarySpace, margin: float
) -> tuple[int, float]:
    """As `_scan_classes`, for the deviance between the two sides."""
    left, known = space.left, space.known
    below, weight, least = left[WEIGHT], known[WEIGHT], settings.min_leaf - TOLERANCE
    best_at, to_beat = -1, margin
    for at in range(len(entries) - 1):
        row = _row(entries[at], data.case_bits)
        below += 1.0 if settings.unit else sample.weights[row]
        between, scale = 0.0, below * (weight - below) * weight
        for output in range(len(left) - 1):
            left[output] += sample.residuals[row, output]
            between += (left[output] * weight - known[output] * below) ** 2
        is_gap = entries[at] >> data.rank_shift != entries[at + 1] >> data.rank_shift
        if (between > to_beat * scale) & is_gap & (min(below, weight - below) > least):
            best_at, to_beat = at, between / scale + margin
    return best_at, to_beat - margin


@lean_kernel
def _midpoint(data: Presorted, place: int, low_entry: int, high_entry: int) -> float:
    if high_entry >= NULLS:
        return np.inf
    low = data.distinct[data.starts[place] + (low_entry >> data.rank_shift)]
    high = data.distinct[data.starts[place] + (high_entry >> data.rank_shift)]
    middle = low / 2 + high / 2
    return float(middle if middle < high else low)


@lean_kernel
def _score_numeric(
    data: Presorted, settings: BinarySettings, sample: BinarySample, entries: Ints, place: int, space: BinarySpace,
    margin: float,
) -> None:  # fmt: skip
    test, known = space.found[place], len(entries)
    _copy(space.node, space.known)
    while known and entries[known - 1] >= NULLS:
        known -= 1
        if not settings.null_is_label:
            _add_row(data, settings, sample, _row(entries[known], data.case_bits), space.known, -1.0)
    places_nulls = settings.null_is_label and known < len(entries)
    last = known if places_nulls else known - 1  # with the first null, a scan also tries the nulls against the rest
    if not known or entries[0] >> data.rank_shift == entries[last] >> data.rank_shift:
        return
    for null_branch in (1, 0):
        _clear(space.left)
        scanned = entries[: last + 1]
        if null_branch == 0:
            if not places_nulls:
                return
            scanned = entries[:known]
            for entry in entries[known:]:
                _add_row(data, settings, sample, _row(entry, data.case_bits), space.left, 1.0)
        if settings.impurity == VARIANCE:
            at, score = _scan_numbers(data, settings, sample, scanned, space, margin)
        else:
            at, score = _scan_classes(data, settings, sample.weights, scanned, space, margin)
        if at >= 0 and score > test[SCORE] + margin:
            test[SCORE], test[UPPER] = score, _midpoint(data, place, entries[at], entries[at + 1])
            test[NULL_BRANCH] = null_branch if places_nulls else FORK


@lean_kernel
def _principal_keys(settings: BinarySettings, present: Ints, space: BinarySpace) -> None:
    """Each label's place on the first principal component of the labels' class shares or means, by power iteration."""
    known, axis, next_axis = space.known, space.axis, space.next_axis
    outputs, total = len(axis), _mass(settings, known)
    for output in range(outputs):
        axis[output] = np.sin(1.0 + output * output)  # any start will do that has no symmetry
    for _ in range(50):
        _clear(next_axis)
        for slot in present:
            sums = space.by_label[slot]
            mass, key = max(_mass(settings, sums), TINY), 0.0
            for output in range(outputs):
                key += (sums[output] / mass - known[output] / total) * axis[output]
            for output in range(outputs):
                next_axis[output] += key * (sums[output] - known[output] / total * mass)
            space.keys[slot] = key
        length = TINY
        for output in range(outputs):
            length = max(length, abs(next_axis[output]))
        for output in range(outputs):
            axis[output] = next_axis[output] * (1 / length)


@lean_kernel
def _sort_by_key(items: Ints, keys: Floats) -> None:
    """Shell's sort, which needs no memory. Equal keys go by item."""
    gap = len(items)
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for end in range(gap, len(items)):
            item, at = items[end], end
            while at >= gap and (keys[items[at - gap]], items[at - gap]) > (keys[item], item):
                items[at] = items[at - gap]
                at -= gap
            items[at] = item


@lean_kernel
def _in_subset(step: int, member: int) -> bool:
    """By a Gray code, which goes through all subsets and changes one member at each step."""
    return (step ^ step >> 1) >> member & 1 == 1


@lean_kernel
def _changed_member(step: int) -> int:
    member = 0
    while not step >> member & 1:
        member += 1
    return member


@lean_kernel
def _part_labels(
    settings: BinarySettings, present: Ints, enumerated: bool, space: BinarySpace, margin: float, whole_terms: Floats
) -> float:
    """Try all subsets of the labels, or else all cuts through their order. Sets `goes_left`, and returns its score."""
    known, left, right = space.known, space.left, space.right
    before, best, best_step = _purity(settings, known, whole_terms), 0.0, 0
    _clear(left)
    for step in range(1, 1 << len(present) - 1 if enumerated else len(present)):
        moved = _changed_member(step) if enumerated else step - 1
        leaves = enumerated and not _in_subset(step, moved)
        _add(left, space.by_label[present[moved]], -1.0 if leaves else 1.0)
        for at in range(len(right)):
            right[at] = known[at] - left[at]
        if min(left[WEIGHT], right[WEIGHT]) > settings.min_leaf - TOLERANCE:
            score = _purity(settings, left, whole_terms) + _purity(settings, right, whole_terms) - before
            if score > best + margin:
                best, best_step = score, step
    for member in range(len(present)):
        space.goes_left[present[member]] = _in_subset(best_step, member) if enumerated else member < best_step
    return best


@lean_kernel
def _score_nominal(
    data: Presorted, settings: BinarySettings, sample: BinarySample, rows: Ints, place: int, space: BinarySpace,
    margin: float,
) -> None:  # fmt: skip
    by_label, test = space.by_label, space.found[place]
    branch_of = space.maps[space.map_starts[place] : space.map_starts[place + 1]]
    labels = null_slot = len(branch_of)
    for slot in range(labels + 1):
        _clear(by_label[slot])
    for row in rows:
        code = data.codes[row, place]
        _add_row(data, settings, sample, np.uint64(row), by_label[code if code >= 0 else null_slot], 1.0)

    _clear(space.known)
    count = 0
    for slot in range(labels + 1 if settings.null_is_label else labels):
        if by_label[slot, WEIGHT] > 0:
            _add(space.known, by_label[slot], 1.0)
            space.keys[slot] = by_label[slot, 0] / max(_mass(settings, by_label[slot]), TINY)
            space.present[count] = slot
            count += 1
    if count < 2:
        return
    present, first_label = space.present[:count], space.present[0]

    # For one number or two classes, the best subset is a cut through the labels sorted by their mean or share.
    has_order = len(space.axis) <= (1 if settings.impurity == VARIANCE else 2)
    enumerated = not has_order and count <= MOST_LABELS_ENUMERATED
    if not enumerated:
        if not has_order:
            _principal_keys(settings, present, space)
        _sort_by_key(present, space.keys)
    test[SCORE] = _part_labels(settings, present, enumerated, space, margin, data.xlog2x)

    first_side = space.goes_left[first_label]  # which becomes the first branch
    for slot in range(labels):
        branch_of[slot] = int(space.goes_left[slot] != first_side) if by_label[slot, WEIGHT] > 0 else -1
    test[NULL_BRANCH] = FORK
    if settings.null_is_label and by_label[null_slot, WEIGHT] > 0:
        test[NULL_BRANCH] = space.goes_left[null_slot] != first_side


@lean_kernel
def summarise(
    data: Presorted, settings: BinarySettings, sample: BinarySample, rows: Ints, sums: Floats, summary: Floats
) -> float:
    """Fill in the node's summary and sums, and return its risk: the weight outside its majority, or its deviance."""
    outputs, weights, residuals = len(sums) - 1, sample.weights, sample.residuals
    _clear(sums)
    for row in rows:
        sums[WEIGHT] += weights[row]
        summary[data.labels[row]] += weights[row]
    if settings.impurity != VARIANCE:
        mass = majority = 0.0
        for label in range(outputs):
            sums[label] = summary[label] * settings.class_scale[label]
            mass += sums[label]
            majority = max(majority, sums[label])
        return mass - majority
    risk = 0.0
    for output in range(outputs):
        # Distances from the first value lose no digits, however far it lies from 0.
        first, distances, deviance = sample.targets[rows[0], output], 0.0, 0.0
        for row in rows:
            distances += weights[row] * (sample.targets[row, output] - first)
        shift = distances / sums[WEIGHT]
        for row in rows:
            distance = sample.targets[row, output] - first - shift
            residuals[row, output] = weights[row] * distance
            sums[output] += residuals[row, output]
            deviance += residuals[row, output] * distance
        summary[1 + output], summary[1 + outputs + output] = first + shift, deviance
        risk += deviance
    return risk


@lean_kernel
def score_inputs(
    data: Presorted, settings: BinarySettings, sample: BinarySample, start: int, end: int, risk: float,
    space: BinarySpace,
) -> int:  # fmt: skip
    """Find each input's best test in a node that was just summarised, and return the best input or LEAF."""
    margin = ROUNDING * (risk if settings.impurity == VARIANCE else _mass(settings, space.node))
    chosen, best = LEAF, 0.0
    for place in range(len(data.sorted_line)):
        space.found[place, SCORE] = 0.0
        if data.sorted_line[place] < 0:
            _score_nominal(data, settings, sample, sample.rows[start:end], place, space, margin)
        else:
            entries = sample.order[data.sorted_line[place]][start:end]
            _score_numeric(data, settings, sample, entries, place, space, margin)
        if space.found[place, SCORE] > best + margin:
            chosen, best = place, space.found[place, SCORE]
    return chosen


@lean_kernel
def _weighted_vote(settings: BinarySettings, sample: BinarySample, row: np.uint64) -> float:
    """The row's weight: negative if the node's test sends it to the second branch, 0 if it has a null there."""
    return float(sample.vote[row] * (1.0 if settings.unit else sample.weights[row]))


@lean_kernel
def _numeric_surrogate(
    data: Presorted, settings: BinarySettings, sample: BinarySample, entries: Ints, place: int, first: float,
    second: float, test: Floats,
) -> None:  # fmt: skip
    """The cut that sends most weight the way of the votes, with at least two rows on each side.

    `first` and `second` are the weights that vote for each branch.
    """
    known = len(entries)
    while known and (entries[known - 1] >= NULLS or sample.vote[_row(entries[known - 1], data.case_bits)] == NO_VOTE):
        known -= 1
        vote = _weighted_vote(settings, sample, _row(entries[known], data.case_bits))
        first, second = first - max(vote, 0.0), second + min(vote, 0.0)
    lead = 0.0  # of the first branch over the second, among the rows left of the cut
    to_beat, best_low, best_high, previous, voters = 0.0, 0, 0, 0, 0
    for at in range(known - 1):
        entry = entries[at]
        vote = _weighted_vote(settings, sample, _row(entry, data.case_bits))
        if vote == 0:
            continue
        straight, swapped = second + lead, first - lead
        agreement = max(straight, swapped)
        is_gap = entry >> data.rank_shift != previous >> data.rank_shift
        if (agreement > to_beat) & is_gap & (voters > 1):
            to_beat, best_low, best_high = agreement + TOLERANCE, previous, entry
            test[SCORE], test[SWAPPED] = agreement, swapped > straight
        lead += vote
        previous, voters = entry, voters + 1
    if to_beat:
        test[UPPER] = _midpoint(data, place, best_low, best_high)


@lean_kernel
def _nominal_surrogate(
    data: Presorted, sample: BinarySample, rows: Ints, place: int, larger: int, space: BinarySpace
) -> None:
    """Each label goes the way of most of its votes, or on a tie to the larger branch."""
    branch_of, votes = space.maps[space.map_starts[place] : space.map_starts[place + 1]], space.votes
    for label in range(len(branch_of)):
        votes[label, 0] = votes[label, 1] = 0.0
    for row in rows:
        if data.codes[row, place] >= 0 and sample.vote[row] != NO_VOTE:
            votes[data.codes[row, place], int(sample.vote[row] == SECOND)] += sample.weights[row]
    for label in range(len(branch_of)):
        first, second = votes[label, 0], votes[label, 1]
        if first + second == 0:
            branch_of[label] = -1
        else:
            branch_of[label] = larger if first == second else int(second > first)
        space.found[place, SCORE] += max(first, second)


@lean_kernel
def _keep(space: BinarySpace, place: int, test: Floats, nodes: BinaryNodes, mapped: int) -> int:
    """Copy an input's test into the tree, and return where the next map of labels starts."""
    _copy(space.found[place], test)
    test[PLACE], test[MAP_START] = place, mapped
    for slot in range(space.map_starts[place], space.map_starts[place + 1]):
        nodes.maps[mapped] = space.maps[slot]
        mapped += 1
    return mapped


@lean_kernel
def _vote(data: Presorted, test: Floats, nodes: BinaryNodes, row: int) -> int:
    place = int(test[PLACE])
    code = data.codes[row, place]
    if code < 0:
        return NO_VOTE
    if data.sorted_line[place] >= 0:
        return SECOND if data.distinct[data.starts[place] + code] > test[UPPER] else FIRST
    branch = nodes.maps[int(test[MAP_START]) + code]
    if branch < 0:
        return NO_VOTE
    return SECOND if branch else FIRST


@lean_kernel
def _route(
    data: Presorted, settings: BinarySettings, sample: BinarySample, start: int, end: int, space: BinarySpace,
    tests: Floats, nodes: BinaryNodes, mapped: int,
) -> int:  # fmt: skip
    """Give each row its vote under the node's test, finding surrogates for the nulls. Returns as `_keep` does."""
    rows, votes, test, first, second = sample.rows[start:end], sample.vote, tests[0], 0.0, 0.0
    for row in rows:
        votes[row] = _vote(data, test, nodes, row)
        vote = _weighted_vote(settings, sample, np.uint64(row))
        first, second = first + max(vote, 0.0), second - min(vote, 0.0)
    if not settings.null_is_label:
        test[NULL_BRANCH] = second > first + TOLERANCE

    if settings.surrogates:
        for place in range(len(data.sorted_line)):
            space.found[place, SCORE] = 0.0
            if place == test[PLACE]:
                continue
            if data.sorted_line[place] < 0:
                _nominal_surrogate(data, sample, rows, place, int(test[NULL_BRANCH]), space)
            else:
                entries = sample.order[data.sorted_line[place]][start:end]
                _numeric_surrogate(data, settings, sample, entries, place, first, second, space.found[place])

    # Keep the best of those that beat sending every row to the larger branch.
    kept = 1
    while kept <= settings.surrogates:
        chosen, best = LEAF, max(first, second)
        for place in range(len(data.sorted_line)):
            if space.found[place, SCORE] > best + TOLERANCE:
                chosen, best = place, space.found[place, SCORE]
        if chosen == LEAF:
            break
        mapped = _keep(space, chosen, tests[kept], nodes, mapped)
        tests[kept, SCORE], space.found[chosen, SCORE] = best / (first + second), 0.0
        kept += 1

    for row in rows:
        stand_in = 1
        while votes[row] == NO_VOTE and stand_in < kept:
            said = _vote(data, tests[stand_in], nodes, row)
            votes[row] = -said if tests[stand_in, SWAPPED] else said
            stand_in += 1
        if votes[row] == NO_VOTE:
            votes[row] = SECOND if test[NULL_BRANCH] else FIRST
    return mapped


@lean_kernel
def _partition(entries: Ints, case_bits: int, sample: BinarySample, spare: Ints) -> int:
    """Put the first side's entries first, each side in its old order, and return their number."""
    left = right = np.uint64(0)
    for entry in entries:
        goes_right = np.uint64(sample.vote[_row(entry, case_bits)] == SECOND)
        # Written to both sides and counted on one, which leaves the processor nothing to guess.
        entries[left] = spare[right] = entry
        left += np.uint64(1) - goes_right
        right += goes_right
    for at in range(right):
        entries[left + np.uint64(at)] = spare[at]
    return int(left)


@lean_kernel
def grow_piece(
    data: Presorted, settings: BinarySettings, sample: BinarySample, space: BinarySpace, nodes: BinaryNodes, budget: int
) -> tuple[int, int, int]:
    """Grow from the one waiting node until about `budget` cells are scanned or `nodes` is full.

    Returns the number of nodes, of those still waiting, and of the labels mapped.
    """
    size, height, mapped, waiting = 1, 1, 0, nodes.waiting
    room = len(nodes.maps) - (settings.surrogates + 1) * (len(space.by_label) - 1)
    while height and budget > 0 and size + 2 <= len(waiting) and mapped <= room:
        height -= 1
        node, start, end, depth = waiting[height, 0], waiting[height, 1], waiting[height, 2], waiting[height, 3]
        rows, spare = sample.rows[start:end], sample.spare[start:end]
        risk = summarise(data, settings, sample, rows, space.node, nodes.summaries[node])
        is_small = space.node[WEIGHT] < max(settings.min_split, 2 * settings.min_leaf) - TOLERANCE
        if is_small or depth >= settings.max_depth or risk <= settings.min_risk:
            continue
        budget -= (end - start) * len(data.sorted_line) + len(space.maps) * len(space.node)
        place = score_inputs(data, settings, sample, start, end, risk, space)
        if place == LEAF or space.found[place, SCORE] < settings.min_score:
            continue
        mapped = _keep(space, place, nodes.tests[node, 0], nodes, mapped)
        mapped = _route(data, settings, sample, start, end, space, nodes.tests[node], nodes, mapped)
        middle = start + _partition(rows, data.case_bits, sample, spare)
        if depth + 1 < settings.max_depth:
            for line in range(len(sample.order)):
                _partition(sample.order[line][start:end], data.case_bits, sample, spare)
        nodes.first_child[node] = size
        for low, high in ((start, middle), (middle, end)):
            waiting[height, 0], waiting[height, 1], waiting[height, 2], waiting[height, 3] = size, low, high, depth + 1
            size, height = size + 1, height + 1
    return size, height, mapped
