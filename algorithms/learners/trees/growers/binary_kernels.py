"""Find a node's best binary split and its surrogates, part its rows in place, and grow a piece of a tree."""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.jit import lean_kernel
from algorithms.learners.trees.growers.binary_tables import (
    ENTROPY,
    KNOWN,
    LEFT,
    MAP_START,
    NODE,
    PLACE,
    SCORE,
    SIDE,
    SPARE,
    UPPER,
    VARIANCE,
    Bench,
    Nodes,
    Rules,
    Sample,
)
from algorithms.learners.trees.structure.tree import FORK, LEAF
from algorithms.numerics.presorted import NULLS, Presorted

TOLERANCE = 1e-6  # of weights
ROUNDING = 1e-11  # of a node's impurity: a later test must win by more
MOST_LABELS_ENUMERATED = 12


@lean_kernel
def _xlog2x(x: float, whole: bool, table: Floats) -> float:
    if whole:
        return float(table[np.uint32(x)])
    return float(x * np.log2(x)) if x > 0 else 0.0


@lean_kernel
def _row(data: Presorted, entry: int) -> np.uint64:
    """Unsigned, which spares numba's test for a negative index."""
    return np.uint64(entry & (1 << data.case_bits) - 1)


@lean_kernel
def _add_row(rules: Rules, records: Floats, row: np.uint64, sums: Floats, sign: float) -> None:
    sums[-1] += sign * records[row, 0]
    if rules.impurity == VARIANCE:
        for output in range(len(sums) - 1):
            sums[output] += sign * records[row, output + 1]
    else:
        label = int(records[row, 1])
        sums[label] += sign * records[row, 0] * rules.class_scale[label]


@lean_kernel
def _add(sums: Floats, kept: float, more: Floats, sign: float) -> None:
    """sums = kept × sums + sign × more, where `kept` is 0 or 1."""
    for output in range(len(sums)):
        sums[output] = (sums[output] if kept else 0.0) + sign * more[output]


@lean_kernel
def _mass(rules: Rules, sums: Floats) -> float:
    mass = 0.0
    for output in range(len(sums) - 1):
        mass += sums[output]
    return float(sums[-1]) if rules.impurity == VARIANCE else mass


@lean_kernel
def _purity(data: Presorted, rules: Rules, sums: Floats) -> float:
    """Minus the impurity times the mass, up to a term that no split changes."""
    mass, terms = _mass(rules, sums), 0.0
    for output in range(len(sums) - 1):
        terms += _xlog2x(sums[output], rules.whole, data.xlog2x) if rules.impurity == ENTROPY else sums[output] ** 2
    if rules.impurity == ENTROPY:
        return terms - _xlog2x(mass, rules.whole, data.xlog2x)
    return terms / mass if mass > 0 else 0.0


@lean_kernel
def _scan_classes(
    data: Presorted, rules: Rules, records: Floats, entries: Ints, sums: Floats, margin: float
) -> tuple[int, float]:
    """Move the entries from KNOWN to LEFT one by one. Returns the last on the left of the best cut, and its score."""
    left, right, table, whole = sums[LEFT], sums[SPARE], data.xlog2x, rules.whole
    _add(right, 0.0, sums[KNOWN], 1.0)
    _add(right, 1.0, left, -1.0)
    size, least, most = left[-1], rules.min_leaf - TOLERANCE, sums[KNOWN, -1] - rules.min_leaf + TOLERANCE
    below, mass, entropy = _mass(rules, left), _mass(rules, sums[KNOWN]), rules.impurity == ENTROPY
    left_terms = right_terms = 0.0
    for label in range(len(left) - 1):
        left_terms += _xlog2x(left[label], whole, table) if entropy else left[label] ** 2
        right_terms += _xlog2x(right[label], whole, table) if entropy else right[label] ** 2
    before = _purity(data, rules, sums[KNOWN])
    best_at, to_beat = -1, before + margin
    for at in range(len(entries) - 1):
        own = np.uint64((entries[at] & (1 << data.rank_shift) - 1) >> data.case_bits)
        weight = 1.0 if rules.unit else records[_row(data, entries[at]), 0]
        amount, had, has = weight * rules.class_scale[own], left[own], right[own]
        left[own], right[own] = had + amount, has - amount
        size += weight
        below += amount
        above = mass - below
        if entropy:
            left_terms += _xlog2x(had + amount, whole, table) - _xlog2x(had, whole, table)
            right_terms += _xlog2x(has - amount, whole, table) - _xlog2x(has, whole, table)
            purity = left_terms + right_terms - _xlog2x(below, whole, table) - _xlog2x(above, whole, table)
            scale = 1.0
        else:  # both sides times `scale`, which spares two divisions
            left_terms += amount * (2 * had + amount)
            right_terms -= amount * (2 * has - amount)
            purity, scale = left_terms * above + right_terms * below, below * above
        is_gap = entries[at] >> data.rank_shift != entries[at + 1] >> data.rank_shift
        if (purity > to_beat * scale) & is_gap & (size > least) & (size < most) & (min(below, above) > margin):
            best_at, to_beat = at, purity / scale + margin
    return best_at, to_beat - margin - before


@lean_kernel
def _scan_numbers(
    data: Presorted, rules: Rules, records: Floats, entries: Ints, sums: Floats, margin: float
) -> tuple[int, float]:
    """As `_scan_classes`, for the deviance between the two sides."""
    left, known = sums[LEFT], sums[KNOWN]
    below, weight, least = left[-1], known[-1], rules.min_leaf - TOLERANCE
    best_at, to_beat = -1, margin
    for at in range(len(entries) - 1):
        row = _row(data, entries[at])
        below += records[row, 0]
        between, scale = 0.0, below * (weight - below) * weight
        for output in range(len(left) - 1):
            left[output] += records[row, output + 1]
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
    return float(low / 2 + high / 2 if low / 2 + high / 2 < high else low)


@lean_kernel
def _score_numeric(
    data: Presorted, rules: Rules, records: Floats, entries: Ints, place: int, bench: Bench, margin: float
) -> None:
    sums, test, known = bench.sums, bench.found[place], len(entries)
    _add(sums[KNOWN], 0.0, sums[NODE], 1.0)
    while known and entries[known - 1] >= NULLS:
        known -= 1
        if not rules.null_is_label:
            _add_row(rules, records, _row(data, entries[known]), sums[KNOWN], -1.0)
    places_nulls = rules.null_is_label and known < len(entries)
    if not known or entries[0] >> data.rank_shift == entries[known - 1 + places_nulls] >> data.rank_shift:
        return
    for nulls_left in range(1 + places_nulls):
        _add(sums[LEFT], 0.0, sums[NODE], 0.0)
        for at in range(known, len(entries) if nulls_left else 0):
            _add_row(rules, records, _row(data, entries[at]), sums[LEFT], 1.0)
        # With the first null in it, the scan also tries the nulls against all the rest.
        scanned = entries[: known + (places_nulls and not nulls_left)]
        if rules.impurity == VARIANCE:
            at, score = _scan_numbers(data, rules, records, scanned, sums, margin)
        else:
            at, score = _scan_classes(data, rules, records, scanned, sums, margin)
        if at >= 0 and score > test[SCORE] + margin:
            test[SCORE], test[UPPER] = score, _midpoint(data, place, entries[at], entries[at + 1])
            test[SIDE] = 1 - nulls_left if places_nulls else FORK


@lean_kernel
def _principal_keys(rules: Rules, present: Ints, bench: Bench) -> None:
    """Each label's place on the first principal component of the labels' class shares or means."""
    known, axis, pull = bench.sums[KNOWN], bench.sums[LEFT], bench.sums[SPARE]
    outputs, total = len(known) - 1, _mass(rules, known)
    for output in range(outputs):
        axis[output] = np.sin(1.0 + output * output)  # any start will do that has no symmetry
    for _ in range(50):
        _add(pull, 0.0, known, 0.0)
        for slot in present:
            line = bench.table[slot]
            mass, key = max(_mass(rules, line), 1e-300), 0.0
            for output in range(outputs):
                key += (line[output] / mass - known[output] / total) * axis[output]
            for output in range(outputs):
                pull[output] += key * (line[output] - known[output] / total * mass)
            bench.keys[slot] = key
        length = 1e-300
        for output in range(outputs):
            length = max(length, abs(pull[output]))
        _add(axis, 0.0, pull, 1 / length)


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
def _score_nominal(
    data: Presorted, rules: Rules, records: Floats, rows: Ints, place: int, bench: Bench, margin: float
) -> None:
    sums, table, test = bench.sums, bench.table, bench.found[place]
    sides = bench.maps[bench.map_starts[place] : bench.map_starts[place + 1]]
    labels, outputs, count = len(sides), sums.shape[1] - 1, 0
    for slot in range(labels + 1):
        _add(table[slot], 0.0, sums[NODE], 0.0)
    for row in rows:
        code = data.codes[row, place]
        _add_row(rules, records, np.uint64(row), table[code if code >= 0 else labels], 1.0)
    _add(sums[KNOWN], 0.0, sums[NODE], 0.0)
    for slot in range(labels + rules.null_is_label):
        if table[slot, -1] > 0:
            _add(sums[KNOWN], 1.0, table[slot], 1.0)
            bench.present[count], bench.keys[slot] = slot, table[slot, 0] / max(_mass(rules, table[slot]), 1e-300)
            count += 1
    if count < 2:
        return
    present = bench.present[:count]
    has_order = outputs <= (1 if rules.impurity == VARIANCE else 2)
    enumerated = not has_order and count <= MOST_LABELS_ENUMERATED
    if not enumerated:
        if not has_order:
            _principal_keys(rules, present, bench)
        _sort_by_key(present, bench.keys)

    # Each step moves one label: the next in order, or the one that changes in a Gray code of all subsets.
    before, best_step = _purity(data, rules, sums[KNOWN]), 0
    _add(sums[LEFT], 0.0, sums[NODE], 0.0)
    for step in range(1, 1 << count - 1 if enumerated else count):
        moved = 0 if enumerated else step - 1
        while enumerated and not step >> moved & 1:
            moved += 1
        joins = not enumerated or (step ^ step >> 1) >> moved & 1 == 1
        _add(sums[LEFT], 1.0, table[present[moved]], 1.0 if joins else -1.0)
        _add(sums[SPARE], 0.0, sums[KNOWN], 1.0)
        _add(sums[SPARE], 1.0, sums[LEFT], -1.0)
        if min(sums[LEFT, -1], sums[SPARE, -1]) > rules.min_leaf - TOLERANCE:
            score = _purity(data, rules, sums[LEFT]) + _purity(data, rules, sums[SPARE]) - before
            if score > test[SCORE] + margin:
                test[SCORE], best_step = score, step

    first_goes_left, first = False, labels
    for at in range(count):
        goes_left = (best_step ^ best_step >> 1) >> at & 1 == 1 if enumerated else at < best_step
        bench.keys[present[at]] = goes_left
        if present[at] < first:
            first_goes_left, first = goes_left, present[at]
    for slot in range(labels):  # the first label's side comes first
        sides[slot] = int(bench.keys[slot] != first_goes_left) if table[slot, -1] > 0 else -1
    test[SIDE] = int(bench.keys[labels] != first_goes_left) if rules.null_is_label and table[labels, -1] > 0 else FORK


@lean_kernel
def summarise(data: Presorted, rules: Rules, sample: Sample, rows: Ints, sums: Floats, summary: Floats) -> float:
    """Fill in the node's summary and sums, and return its risk: the weight outside its majority, or its deviance."""
    outputs, records = len(sums) - 1, sample.records
    for output in range(outputs + 1):
        sums[output] = 0.0
    for row in rows:
        sums[-1] += records[row, 0]
        summary[data.labels[row]] += records[row, 0]
    risk = majority = 0.0
    for output in range(outputs):
        if rules.impurity == VARIANCE:
            first, shift, deviance = sample.targets[rows[0], output], 0.0, 0.0
            for row in rows:
                shift += records[row, 0] * (sample.targets[row, output] - first)
            for row in rows:
                distance = sample.targets[row, output] - first - shift / sums[-1]
                records[row, output + 1] = records[row, 0] * distance
                sums[output] += records[row, output + 1]
                deviance += records[row, output + 1] * distance
            summary[1 + output], summary[1 + outputs + output] = first + shift / sums[-1], deviance
            risk += deviance
        else:
            sums[output] = summary[output] * rules.class_scale[output]
            risk += sums[output]
            majority = max(majority, sums[output])
    return risk - majority


@lean_kernel
def score_inputs(data: Presorted, rules: Rules, sample: Sample, start: int, end: int, risk: float, bench: Bench) -> int:
    """Find each input's best test in a node that was just summarised, and return the best input or LEAF."""
    margin = ROUNDING * (risk if rules.impurity == VARIANCE else _mass(rules, bench.sums[NODE]))
    chosen, best = LEAF, 0.0
    for place in range(len(data.sorted_line)):
        bench.found[place, SCORE] = 0.0
        if data.sorted_line[place] < 0:
            _score_nominal(data, rules, sample.records, sample.rows[start:end], place, bench, margin)
        else:
            entries = sample.order[data.sorted_line[place]][start:end]
            _score_numeric(data, rules, sample.records, entries, place, bench, margin)
        if bench.found[place, SCORE] > best + margin:
            chosen, best = place, bench.found[place, SCORE]
    return chosen


@lean_kernel
def _vote(rules: Rules, sample: Sample, row: np.uint64) -> float:
    """The row's weight: negative if the node's test sends it to the second branch, 0 if it has a null there."""
    return float(sample.vote[row] * (1.0 if rules.unit else sample.records[row, 0]))


@lean_kernel
def _numeric_surrogate(
    data: Presorted, rules: Rules, sample: Sample, entries: Ints, place: int, first: float, second: float, test: Floats
) -> None:
    """The cut that sends most weight the way of the votes, with at least two rows on each side."""
    known = len(entries)
    while known and (entries[known - 1] >= NULLS or sample.vote[_row(data, entries[known - 1])] == 0):
        known -= 1
        vote = _vote(rules, sample, _row(data, entries[known]))
        first, second = first - max(vote, 0.0), second + min(vote, 0.0)
    lead, best, best_low, best_high, last, voters = 0.0, 0.0, 0, 0, 0, 0
    for at in range(known - 1):
        entry = entries[at]
        vote = _vote(rules, sample, _row(data, entry))
        if vote == 0:
            continue
        agreement = max(second + lead, first - lead)
        if (agreement > best) & (entry >> data.rank_shift != last >> data.rank_shift) & (voters > 1):
            best, best_low, best_high = agreement + TOLERANCE, last, entry
            test[SCORE], test[SIDE] = agreement, first - lead > second + lead
        lead += vote
        last, voters = entry, voters + 1
    if best:
        test[UPPER] = _midpoint(data, place, best_low, best_high)


@lean_kernel
def _nominal_surrogate(data: Presorted, sample: Sample, rows: Ints, place: int, larger: int, bench: Bench) -> None:
    sides, table = bench.maps[bench.map_starts[place] : bench.map_starts[place + 1]], bench.table
    for label in range(len(sides)):
        table[label, 0] = table[label, 1] = 0.0
    for row in rows:
        if data.codes[row, place] >= 0:
            table[data.codes[row, place], int(sample.vote[row] < 0)] += abs(sample.vote[row]) * sample.records[row, 0]
    bench.found[place, SIDE] = 0
    for label in range(len(sides)):
        first, second = table[label, 0], table[label, 1]
        sides[label] = -1 if first + second == 0 else larger if first == second else int(second > first)
        bench.found[place, SCORE] += max(first, second)


@lean_kernel
def _keep(bench: Bench, place: int, test: Floats, nodes: Nodes, mapped: int) -> int:
    """Copy an input's test into the tree, and return where the next map of labels starts."""
    _add(test, 0.0, bench.found[place], 1.0)
    test[PLACE], test[MAP_START] = place, mapped
    for slot in range(bench.map_starts[place], bench.map_starts[place + 1]):
        nodes.maps[mapped] = bench.maps[slot]
        mapped += 1
    return mapped


@lean_kernel
def _branch(data: Presorted, test: Floats, nodes: Nodes, row: int) -> int:
    place = int(test[PLACE])
    code = data.codes[row, place]
    if code < 0:
        return -1
    if data.sorted_line[place] < 0:
        return int(nodes.maps[int(test[MAP_START]) + code])
    return int(data.distinct[data.starts[place] + code] > test[UPPER])


@lean_kernel
def _route(
    data: Presorted, rules: Rules, sample: Sample, start: int, end: int, bench: Bench, tests: Floats, nodes: Nodes,
    mapped: int,
) -> int:  # fmt: skip
    """Give each row its vote under the node's test, finding surrogates for the nulls. Returns as `_keep` does."""
    rows, votes, first, second = sample.rows[start:end], sample.vote, 0.0, 0.0
    for row in rows:
        side = _branch(data, tests[0], nodes, row)
        votes[row] = 0 if side < 0 else 1 - 2 * side
        vote = _vote(rules, sample, np.uint64(row))
        first, second = first + max(vote, 0.0), second - min(vote, 0.0)
    if not rules.null_is_label:
        tests[0, SIDE] = second > first + TOLERANCE
    for place in range(len(data.sorted_line) if rules.surrogates else 0):
        bench.found[place, SCORE] = 0.0
        if place != tests[0, PLACE] and data.sorted_line[place] < 0:
            _nominal_surrogate(data, sample, rows, place, int(tests[0, SIDE]), bench)
        elif place != tests[0, PLACE]:
            entries = sample.order[data.sorted_line[place]][start:end]
            _numeric_surrogate(data, rules, sample, entries, place, first, second, bench.found[place])
    kept = 1
    while kept <= rules.surrogates:
        chosen, best = LEAF, max(first, second)
        for place in range(len(data.sorted_line)):
            if bench.found[place, SCORE] > best + TOLERANCE:
                chosen, best = place, bench.found[place, SCORE]
        if chosen == LEAF:
            break
        mapped = _keep(bench, chosen, tests[kept], nodes, mapped)
        tests[kept, SCORE], bench.found[chosen, SCORE] = best / (first + second), 0.0
        kept += 1
    for row in rows:
        if votes[row]:
            continue
        side = -1
        for stand_in in range(1, kept):
            side = _branch(data, tests[stand_in], nodes, row)
            if side >= 0:
                side ^= int(tests[stand_in, SIDE])
                break
        votes[row] = 1 - 2 * (side if side >= 0 else int(tests[0, SIDE]))
    return mapped


@lean_kernel
def _partition(data: Presorted, entries: Ints, sample: Sample, spare: Ints) -> int:
    """Put the first side's entries first, each side in its old order, and return their number."""
    left = right = np.uint64(0)
    for entry in entries:
        side = np.uint64(sample.vote[_row(data, entry)] < 0)
        entries[left] = spare[right] = entry  # no branch to mispredict
        left += np.uint64(1) - side
        right += side
    for at in range(right):
        entries[left + np.uint64(at)] = spare[at]
    return int(left)


@lean_kernel
def grow_piece(
    data: Presorted, rules: Rules, sample: Sample, bench: Bench, nodes: Nodes, budget: int
) -> tuple[int, int, int]:
    """Grow from the one waiting node until about `budget` cells are scanned or `nodes` is full.

    Returns the number of nodes, of those still waiting, and of the labels mapped.
    """
    size, height, mapped, waiting = 1, 1, 0, nodes.waiting
    room = len(nodes.maps) - (rules.surrogates + 1) * (len(bench.table) - 1)
    while height and budget > 0 and size + 2 <= len(waiting) and mapped <= room:
        height -= 1
        node, start, end, depth = waiting[height, 0], waiting[height, 1], waiting[height, 2], waiting[height, 3]
        risk = summarise(data, rules, sample, sample.rows[start:end], bench.sums[NODE], nodes.summaries[node])
        is_small = bench.sums[NODE, -1] < max(rules.min_split, 2 * rules.min_leaf) - TOLERANCE
        if is_small or depth >= rules.max_depth or risk <= rules.min_risk:
            continue
        budget -= (end - start) * len(data.sorted_line) + len(bench.maps) * bench.sums.shape[1]
        place = score_inputs(data, rules, sample, start, end, risk, bench)
        if place == LEAF or bench.found[place, SCORE] < rules.min_score:
            continue
        mapped = _keep(bench, place, nodes.tests[node, 0], nodes, mapped)
        mapped = _route(data, rules, sample, start, end, bench, nodes.tests[node], nodes, mapped)
        middle = start + _partition(data, sample.rows[start:end], sample, sample.spare[start:end])
        for line in range(len(sample.order) if depth + 1 < rules.max_depth else 0):
            _partition(data, sample.order[line][start:end], sample, sample.spare[start:end])
        nodes.first_child[node] = size
        for low, high in ((start, middle), (middle, end)):
            waiting[height, 0], waiting[height, 1], waiting[height, 2], waiting[height, 3] = size, low, high, depth + 1
            size, height = size + 1, height + 1
    return size, height, mapped
