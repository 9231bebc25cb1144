"""Grow one tree on histograms of gradients and hessians, the best leaf first. Nothing here knows a loss."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.meta.boosting.grower import GRADIENT, HESSIAN, LEAF, BinnedRows, Shape, Workshop
from algorithms.numerics.byte_bins import NULL_BIN

BINS = 256
EMPTY = 1e-9  # of a node's hessian: what rounding can leave in a bin after a subtraction
FREE_LABELS = 3
LEAST_GAIN = 1e-12
BEYOND_A_TIE = 1 + 1e-9  # so that rounding, and with it the target's unit, never chooses between equal splits


class Search(NamedTuple):
    """The columns of this tree, and the scratch of the search for a cut."""

    columns: Array
    first_bin: Array  # by place among `columns`, in a histogram
    sequence: Ints  # one column's filled bins, in the order in which they are cut
    sort_keys: Floats
    left_gradient: Floats  # by place in the sequence, of one output
    left_hessian: Floats
    left_mass: Floats  # the hessians of all outputs
    gain: Floats
    best_sequence: Ints


@lean_kernel
def _uniform(state: Array) -> float:
    """SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64(bits >> np.uint64(11)) / 2.0**53)


@lean_kernel
def _sample_rows(shop: Workshop, training_rows: int, share: float) -> int:
    sampled = 0
    for row in range(len(shop.leaf_of_row)):
        shop.sampled[sampled] = shop.resting[row - sampled] = row
        sampled += (_uniform(shop.random_state) < share) & (row < training_rows)
    return sampled


@lean_kernel
def _sample_columns(search: Search, sizes: Ints, state: Array) -> None:
    """Selection sampling, which keeps them in order."""
    drawn, bins = 0, 0
    for column in range(len(sizes)):
        if _uniform(state) * (len(sizes) - column) < len(search.columns) - drawn:
            search.columns[drawn], search.first_bin[drawn] = column, bins
            drawn, bins = drawn + 1, bins + sizes[column]
    search.first_bin[drawn] = bins


@kernel
def _fill(
    histogram: Floats, by_row: Array, members: Array, derivatives: Floats, columns: Array, first_bin: Array
) -> None:
    """Unsigned indices spare the test for a negative one."""
    histogram[: first_bin[-1]] = 0.0
    cells, width = histogram.reshape(-1), np.uint64(2 * derivatives.shape[1])
    if width == 2:
        for row in members:
            gradient, hessian, bins = derivatives[row, 0, GRADIENT], derivatives[row, 0, HESSIAN], by_row[row]
            for place in range(len(columns)):
                cell = np.uint64(2) * (first_bin[place] + bins[columns[place]])
                cells[cell] += gradient
                cells[cell + np.uint64(1)] += hessian
        return
    amounts = derivatives.reshape(len(derivatives), -1)
    for row in members:
        for place in range(len(columns)):
            cell = width * (first_bin[place] + by_row[row, columns[place]])
            for channel in range(width):
                cells[cell + channel] += amounts[row, channel]


@lean_kernel
def _mass(histogram: Floats, bin: int) -> float:
    mass = histogram[bin, 0, HESSIAN]
    for output in range(1, histogram.shape[1]):
        mass += histogram[bin, output, HESSIAN]
    return float(mass)


@lean_kernel
def _list_filled(histogram: Floats, least_mass: float, sequence: Ints) -> int:
    count = 0
    for bin in range(len(histogram)):
        sequence[count] = bin
        count += _mass(histogram, bin) > least_mass
    return count


@lean_kernel
def _sort_labels(histogram: Floats, search: Search, count: int, penalty: float) -> None:
    """By the value that each would get alone, in the output that the labels tell most about."""
    sequence, keys = search.sequence, search.sort_keys
    lead, most = 0, -1.0
    for output in range(histogram.shape[1]):
        told = 0.0
        for bin in sequence[:count]:
            told += histogram[bin, output, GRADIENT] ** 2 / (histogram[bin, output, HESSIAN] + penalty)
        if told > most:
            lead, most = output, told
    mean = histogram[:, lead, GRADIENT].sum() / (histogram[:, lead, HESSIAN].sum() + penalty)
    for place in range(count):
        bin = sequence[place]
        hessian = histogram[bin, lead, HESSIAN]
        key = (histogram[bin, lead, GRADIENT] - mean * hessian) / (hessian + penalty)
        while place and keys[place - 1] > key:
            keys[place], sequence[place] = keys[place - 1], sequence[place - 1]
            place -= 1
        keys[place], sequence[place] = key, bin


@lean_kernel
def _score_cuts(histogram: Floats, sequence: Ints, cuts: Any, search: Search, penalty: float) -> None:
    """A cut at a place sends the bins of the sequence up to that place to the left."""
    for place in cuts:
        search.gain[place] = search.left_mass[place] = 0.0
    for output in range(histogram.shape[1]):
        gradient = hessian = 0.0
        for place, bin in enumerate(sequence):
            gradient += histogram[np.uint64(bin), output, GRADIENT]
            hessian += histogram[np.uint64(bin), output, HESSIAN]
            search.left_gradient[place], search.left_hessian[place] = gradient, hessian
        unsplit = gradient**2 / (hessian + penalty)
        for place in cuts:
            left_gradient, left_hessian = search.left_gradient[place], search.left_hessian[place]
            left = left_gradient**2 / (left_hessian + penalty)
            right = (gradient - left_gradient) ** 2 / (hessian - left_hessian + penalty)
            search.gain[place] += left + right - unsplit
            search.left_mass[place] += left_hessian


@lean_kernel
def _child_values(search: Search, place: int, last: int, penalty: float) -> tuple[float, float]:
    """After `_score_cuts`, where there is one output."""
    gradient, hessian = search.left_gradient[place], search.left_hessian[place]
    right = -(search.left_gradient[last] - gradient) / (search.left_hessian[last] - hessian + penalty)
    return -gradient / (hessian + penalty), right


@lean_kernel
def _move_first_to_end(sequence: Ints) -> None:
    first = sequence[0]
    for place in range(len(sequence) - 1):
        sequence[place] = sequence[place + 1]
    sequence[-1] = first


@lean_kernel
def _put(bins: Array, bin: int, goes_left: bool) -> None:
    bit = np.uint64(1) << np.uint64(bin % 64)
    bins[bin // 64] = bins[bin // 64] | bit if goes_left else bins[bin // 64] & ~bit


@lean_kernel
def _write_left_bins(bins: Array, sequence: Ints, cut: int, size: int, is_nominal: bool, left_is_larger: bool) -> None:
    """Bins without rows go with the larger side, but a number's cut lies in the middle of its gap."""
    for word in range(len(bins)):
        bins[word] = 0
    last_left, first_right = sequence[cut], sequence[cut + 1]
    boundary = size if first_right == NULL_BIN else (last_left + first_right) // 2
    for bin in range(size):
        if is_nominal or bin == NULL_BIN:
            _put(bins, bin, left_is_larger)
        else:
            _put(bins, bin, last_left != NULL_BIN and bin <= boundary)
    for place, bin in enumerate(sequence):
        _put(bins, bin, place <= cut)


@kernel
def _find_split(number: int, rows: BinnedRows, shape: Shape, shop: Workshop, search: Search) -> None:
    """As in LightGBM, a side's rows are reckoned from its share of the hessian."""
    node = shop.nodes[number]
    members, histograms = node.sampled_stop - node.sampled_start, shop.histograms[node.histogram]
    node.best_gain = 0.0
    if members < 2 * shape.min_rows:
        return
    mass = 0.0
    for bin in range(search.first_bin[1]):
        mass += _mass(histograms, bin)
    least_mass, best_count, best_cut = mass * (shape.min_rows - 0.5) / members, 0, 0
    for slot, column in enumerate(search.columns):
        histogram = histograms[search.first_bin[slot] : search.first_bin[slot + 1]]
        count = _list_filled(histogram, EMPTY * mass, search.sequence)
        sequence, stride, orders, cost = search.sequence[:count], 1, 1, 0.0
        if count < 2:
            continue
        if rows.is_nominal[column]:
            cost = shape.label_cost * shape.noise * max(count - FREE_LABELS, 0)
            _sort_labels(histogram, search, count, shape.label_penalty * mass / (members * histogram.shape[1]))
        else:
            stride = max(count // shape.cuts_tried, 1)
            orders = 2 if sequence[0] == NULL_BIN else 1  # missing values go left, and then right
        for order in range(orders):
            if order:
                _move_first_to_end(sequence)
            cuts = range(int(_uniform(shop.random_state) * stride), count - 1, stride)
            _score_cuts(histogram, sequence, cuts, search, shape.penalty)
            improved = False
            for cut in cuts:
                gain, left_mass = search.gain[cut] - cost, search.left_mass[cut]
                if gain <= node.best_gain * BEYOND_A_TIE or min(left_mass, mass - left_mass) < least_mass:
                    continue
                left, right = _child_values(search, cut, count - 1, shape.penalty)
                if rows.direction[column] * (right - left) >= 0:
                    node.best_gain, node.best_column = gain, column
                    node.best_middle, node.best_left_share = (left + right) / 2, left_mass / mass
                    best_count, best_cut, improved = count, cut, True
            for place in range(count if improved else 0):
                search.best_sequence[place] = sequence[place]
    if best_count:
        size, is_nominal = rows.sizes[node.best_column], rows.is_nominal[node.best_column]
        best = search.best_sequence[:best_count]
        _write_left_bins(shop.left_bins[number], best, best_cut, size, is_nominal, node.best_left_share >= 0.5)


@lean_kernel
def _partition(members: Array, bins: Array, left_bins: Array, spare: Array) -> int:
    """In place and in order, without a branch that the processor could mispredict."""
    left = right = np.uint64(0)
    for row in members:
        bin = np.uint64(bins[row])
        goes_left = (left_bins[bin >> np.uint64(6)] >> (bin & np.uint64(63))) & np.uint64(1)
        members[left] = spare[right] = row
        left += goes_left
        right += np.uint64(1) - goes_left
    for place in range(right):
        members[left + place] = spare[place]
    return int(left)


@lean_kernel
def _start_leaf(leaf: Any, low: float, high: float) -> None:
    leaf.column, leaf.left_child, leaf.best_gain, leaf.low, leaf.high = LEAF, 0, 0.0, low, high


@lean_kernel
def _split(number: int, left_child: int, rows: BinnedRows, shop: Workshop) -> None:
    node, left, right = shop.nodes[number], shop.nodes[left_child], shop.nodes[left_child + 1]
    node.column, node.left_child, node.best_gain = node.best_column, left_child, 0.0
    bins, left_bins = rows.by_column[node.column], shop.left_bins[number]
    sampled = _partition(shop.sampled[node.sampled_start : node.sampled_stop], bins, left_bins, shop.spare)
    resting = _partition(shop.resting[node.resting_start : node.resting_stop], bins, left_bins, shop.spare)
    left.sampled_start, right.sampled_stop = node.sampled_start, node.sampled_stop
    left.sampled_stop = right.sampled_start = node.sampled_start + sampled
    left.resting_start, right.resting_stop = node.resting_start, node.resting_stop
    left.resting_stop = right.resting_start = node.resting_start + resting
    _start_leaf(left, node.low, node.high)
    _start_leaf(right, node.low, node.high)
    middle = min(max(node.best_middle, node.low), node.high)
    if rows.direction[node.column] > 0:
        left.high = right.low = middle
    elif rows.direction[node.column] < 0:
        left.low = right.high = middle


@lean_kernel
def _subtract(histogram: Floats, part: Floats) -> None:
    for cell in range(len(histogram)):
        histogram[cell] -= part[cell]


@lean_kernel
def _best_leaf(nodes: Array) -> int:
    best = 0
    for number in range(len(nodes)):
        if nodes[number].best_gain > nodes[best].best_gain:
            best = number
    return best


@kernel
def grow(rows: BinnedRows, derivatives: Floats, shape: Shape, columns: int, shop: Workshop) -> int:
    """The number of nodes. `derivatives` is training rows by outputs by (gradient, hessian)."""
    search = Search(
        np.empty(columns, np.uint64),
        np.empty(columns + 1, np.uint64),
        np.empty(BINS + 1, np.int64),
        np.empty(BINS),
        np.empty(BINS),
        np.empty(BINS),
        np.empty(BINS),
        np.empty(BINS),
        np.empty(BINS, np.int64),
    )
    _sample_columns(search, rows.sizes, shop.random_state)
    sampled = _sample_rows(shop, len(derivatives), shape.row_share)
    nodes, root = shop.nodes, shop.nodes[0]
    count: int = np.int64(1)  # type: ignore[assignment]  # for a plain 1, numba would compile the steps twice
    _start_leaf(root, -np.inf, np.inf)
    root.histogram = root.sampled_start = root.resting_start = 0
    root.sampled_stop, root.resting_stop = sampled, len(shop.leaf_of_row) - sampled
    _fill(shop.histograms[0], rows.by_row, shop.sampled[:sampled], derivatives, search.columns, search.first_bin)
    _find_split(count - 1, rows, shape, shop, search)
    cells = int(search.first_bin[-1]) * derivatives.shape[1] * 2
    while count < len(nodes):
        parent = _best_leaf(nodes[:count])
        if nodes[parent].best_gain < LEAST_GAIN:
            break
        _split(parent, count, rows, shop)
        small, large = nodes[count], nodes[count + 1]
        count += 2
        if count == len(nodes):
            break
        if small.sampled_stop - small.sampled_start > large.sampled_stop - large.sampled_start:
            small, large = large, small
        # Only the smaller child is counted. The larger is its parent less that.
        small.histogram, large.histogram = count // 2, nodes[parent].histogram
        members = shop.sampled[small.sampled_start : small.sampled_stop]
        _fill(shop.histograms[small.histogram], rows.by_row, members, derivatives, search.columns, search.first_bin)
        _subtract(shop.histograms[large.histogram].reshape(-1)[:cells], shop.histograms[small.histogram].reshape(-1))
        _find_split(count - 2, rows, shape, shop, search)
        _find_split(count - 1, rows, shape, shop, search)
    for number in range(count):
        leaf = nodes[number]
        if leaf.column == LEAF:
            for row in shop.sampled[leaf.sampled_start : leaf.sampled_stop]:
                shop.leaf_of_row[row] = number
            for row in shop.resting[leaf.resting_start : leaf.resting_stop]:
                shop.leaf_of_row[row] = number
    return int(count)


@kernel
def take_step(
    nodes: Array, leaf_of_row: Array, derivatives: Floats, weights: Floats, shape: Shape, rate: float, scores: Floats
) -> tuple[Floats, Floats]:
    """Add each leaf's Newton step to its rows' scores. It gives the steps and the weights, by node.

    The training rows that the tree did not grow on count too, which tempers the luck in its splits.
    """
    outputs = derivatives.shape[1]
    sums, weight, values = np.zeros((len(nodes), outputs, 2)), np.zeros(len(nodes)), np.zeros((len(nodes), outputs))
    for row in range(len(derivatives)):
        weight[leaf_of_row[row]] += weights[row]
    for output in range(outputs):
        for row in range(len(derivatives)):
            sums[leaf_of_row[row], output, GRADIENT] += derivatives[row, output, GRADIENT]
            sums[leaf_of_row[row], output, HESSIAN] += derivatives[row, output, HESSIAN]
    for number in range(len(nodes) - 1, -1, -1):
        left = nodes[number].left_child
        for child in range(left, left + 2 if left else 0):
            weight[number] += weight[child]
            for output in range(outputs):
                sums[number, output, GRADIENT] += sums[child, output, GRADIENT]
                sums[number, output, HESSIAN] += sums[child, output, HESSIAN]
    for output in range(outputs):
        values[0, output] = -sums[0, output, GRADIENT] / (sums[0, output, HESSIAN] + shape.penalty)
        for number, node in enumerate(nodes):
            for child in range(node.left_child, node.left_child + 2 if node.left_child else 0):
                own = -sums[child, output, GRADIENT] / (sums[child, output, HESSIAN] + shape.penalty)
                trust = weight[child] / (weight[child] + shape.shrinkage + EMPTY)
                values[child, output] = trust * own + (1 - trust) * values[number, output]
            values[number, output] = rate * min(max(values[number, output], node.low), node.high)
        for row in range(len(scores)):
            scores[row, output] += values[leaf_of_row[row], output]
    return values, weight
