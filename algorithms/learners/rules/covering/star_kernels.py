"""AQ's star: rules that cover a seed, narrowed against one negative row after another."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Codes, Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.rules.covering.rank_index import RankIndex
from algorithms.learners.rules.covering.star import HIGH, LOW, NULL, OPEN, Contrast, Star
from algorithms.numerics.bit_kernels import ONE, group_weight, lowest_bit
from algorithms.numerics.bitsets import Bits

UNCHANGED = -1


class Narrowing(NamedTuple):
    """Room for one step, which excludes one negative. From `boxes` on, a line is a member of the next star."""

    limits: Codes  # LOW and HIGH by inputs: the range that holds the seed and not the negative
    positives_in_range: Bits  # inputs by words
    negatives_in_range: Bits  # for one input at a time
    box: Codes  # the rule on offer
    boxes: Codes
    merits: Floats  # the weight of positives, and the number of conditions
    sources: Ints  # the member that it comes from
    narrowed: Ints  # the input by which it differs from that member, or UNCHANGED
    positives: Bits
    negatives: Bits


@lean_kernel
def _flip_between(order: Codes, one: int, other: int, rows: Bits) -> None:
    for row in order[min(one, other) : max(one, other)]:
        rows[row >> 6] ^= ONE << np.uint64(row & 63)


@lean_kernel
def _in_range(index: RankIndex, attribute: int, low: int, high: int, rows: Bits) -> None:
    """Make `rows` those whose rank is from `low` to `high`."""
    first_place = index.first_place[index.rank_starts[attribute] : index.rank_starts[attribute + 1]]
    start, end = first_place[low], first_place[min(high + 1, len(first_place) - 1)]
    start_mark, end_mark = (start + index.stride // 2) // index.stride, (end + index.stride // 2) // index.stride
    before_start, before_end = index.before_mark[attribute, start_mark], index.before_mark[attribute, end_mark]
    for at in range(len(rows)):
        rows[at] = before_start[at] ^ before_end[at]
    _flip_between(index.order[attribute], start, start_mark * index.stride, rows)
    _flip_between(index.order[attribute], end, end_mark * index.stride, rows)


@lean_kernel
def _intersect(first: Bits, second: Bits, both: Bits) -> None:
    for at in range(len(both)):
        both[at] = first[at] & second[at]


@kernel
def keep_inside(index: RankIndex, box: Codes, rows: Bits) -> None:
    in_range = np.empty_like(rows)
    for attribute in range(box.shape[1]):
        if box[LOW, attribute] != NULL:
            _in_range(index, attribute, box[LOW, attribute], box[HIGH, attribute], in_range)
            _intersect(rows, in_range, rows)


@lean_kernel
def _separate(rows: Contrast, seed: Codes, negative: Codes, limits: Codes) -> bool:
    """By attribute, the range that holds the seed and not the negative; it is empty if there is none."""
    any_found = False
    for attribute in range(len(seed)):
        own, other, start = seed[attribute], negative[attribute], rows.positives.rank_starts[attribute]
        low, high = 0, OPEN
        if own < 0 or own == other:
            low, high = OPEN, NULL
        elif rows.nominal[attribute]:
            low, high = own, own
        elif other > own:
            high = rows.positive_below[start + other]
        elif other != NULL:
            low = rows.positive_above[start + other]
        limits[LOW, attribute], limits[HIGH, attribute] = low, high
        any_found |= low <= high
    return any_found


@lean_kernel
def _offer(step: Narrowing, size: int, weight: float, source: int, narrowed: int) -> int:
    """Insert `step.box` by its weight of positives, then its brevity, unless it is there. Gives the new size."""
    box, boxes, merits, sources = step.box, step.boxes, step.merits, step.sources
    length = 0
    for attribute in range(box.shape[1]):
        length += box[LOW, attribute] != NULL
    place = size
    while place and (
        weight > merits[place - 1, 0] or (weight == merits[place - 1, 0] and length < merits[place - 1, 1])
    ):
        place -= 1
    for other in range(place):
        if merits[other, 0] == weight and merits[other, 1] == length and _same(boxes[other], box):
            return size
    for later in range(min(size, len(boxes) - 1), place - 1, -1):
        moved = later > place
        _copy_box(boxes[later - 1] if moved else box, boxes[later])
        merits[later, 0] = merits[later - 1, 0] if moved else weight
        merits[later, 1] = merits[later - 1, 1] if moved else length
        sources[later] = sources[later - 1] if moved else source
        step.narrowed[later] = step.narrowed[later - 1] if moved else narrowed
    return min(size + 1, len(boxes))


@lean_kernel
def _copy_box(source: Codes, target: Codes) -> None:
    for side in (LOW, HIGH):
        for attribute in range(source.shape[1]):
            target[side, attribute] = source[side, attribute]


@lean_kernel
def _copy_bits(source: Bits, target: Bits) -> None:
    for at in range(len(target)):
        target[at] = source[at]


@lean_kernel
def _same(first: Codes, second: Codes) -> bool:
    for side in (LOW, HIGH):
        for attribute in range(first.shape[1]):
            if first[side, attribute] != second[side, attribute]:
                return False
    return True


@lean_kernel
def _holds(rows: Bits, row: int) -> bool:
    return bool((rows[row >> 6] >> np.uint64(row & 63)) & ONE)


@lean_kernel
def _next_covered(negatives: Bits, size: int, start: int) -> int:
    """The first negative from `start` on that a member covers, or -1."""
    for at in range(start >> 6, negatives.shape[1]):
        word = np.uint64(0)
        for member in range(size):
            word |= negatives[member, at]
        if at == start >> 6:
            word &= ~((ONE << np.uint64(start & 63)) - ONE)
        if word:
            return 64 * at + lowest_bit(word)
    return -1


@lean_kernel
def _choose(rows: Contrast, star: Star, size: int, negative: int, step: Narrowing) -> int:
    """Fill in the best of the members that exclude the negative, and of the others' ways to do so. Gives how many."""
    lows, highs, box, merits = step.limits[LOW], step.limits[HIGH], step.box, step.merits
    for attribute in range(len(lows)):
        if lows[attribute] <= highs[attribute]:
            _in_range(rows.positives, attribute, lows[attribute], highs[attribute], step.positives_in_range[attribute])
    width, count = len(star.boxes), 0
    for member in range(size):
        if count == width and star.weights[member] < merits[width - 1, 0]:
            break
        _copy_box(star.boxes[member], box)
        if not _holds(star.negatives[member], negative):
            count = _offer(step, count, star.weights[member], member, UNCHANGED)
            continue
        for attribute in range(len(lows)):
            if lows[attribute] > highs[attribute]:
                continue
            kept = group_weight(rows.positives.layout, 0, star.positives[member], step.positives_in_range[attribute])
            if kept > 0 and (count < width or kept >= merits[width - 1, 0]):
                low, high = box[LOW, attribute], box[HIGH, attribute]
                box[LOW, attribute], box[HIGH, attribute] = max(low, lows[attribute]), min(high, highs[attribute])
                count = _offer(step, count, kept, member, attribute)
                box[LOW, attribute], box[HIGH, attribute] = low, high
    return count


@lean_kernel
def _adopt(rows: Contrast, star: Star, count: int, step: Narrowing) -> None:
    """Make the chosen rules the star's members."""
    for member in range(count):
        source, attribute = step.sources[member], step.narrowed[member]
        positives, negatives = star.positives[source], star.negatives[source]
        if attribute != UNCHANGED:
            positives, negatives = step.positives_in_range[attribute], step.negatives_in_range
            _in_range(rows.negatives, attribute, step.limits[LOW, attribute], step.limits[HIGH, attribute], negatives)
        _intersect(star.positives[source], positives, step.positives[member])
        _intersect(star.negatives[source], negatives, step.negatives[member])
    for member in range(count):
        star.weights[member] = step.merits[member, 0]
        _copy_box(step.boxes[member], star.boxes[member])
        _copy_bits(step.positives[member], star.positives[member])
        _copy_bits(step.negatives[member], star.negatives[member])


@kernel
def narrow(rows: Contrast, seed: int, star: Star, size: int, start: int, steps: int) -> tuple[int, int]:
    """Exclude up to `steps` negatives from `start` on. Gives the star's size and the last of them, or -1 when done."""
    width, inputs = len(star.boxes), len(rows.nominal)
    step = Narrowing(
        limits=np.empty((2, inputs), np.int32),
        positives_in_range=np.empty((inputs, star.positives.shape[1]), np.uint64),
        negatives_in_range=np.empty(star.negatives.shape[1], np.uint64),
        box=np.empty((2, inputs), np.int32),
        boxes=np.empty_like(star.boxes),
        merits=np.empty((width, 2)),
        sources=np.empty(width, np.int64),
        narrowed=np.empty(width, np.int64),
        positives=np.empty_like(star.positives),
        negatives=np.empty_like(star.negatives),
    )
    negative = start - 1
    while steps:
        negative = _next_covered(star.negatives, size, negative + 1)
        if negative < 0:
            break
        if _separate(rows, rows.positives.ranks[seed], rows.negatives.ranks[negative], step.limits):
            size, steps = _choose(rows, star, size, negative, step), steps - 1
            _adopt(rows, star, size, step)
    return size, negative
