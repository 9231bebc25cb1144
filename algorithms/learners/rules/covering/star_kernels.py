"""AQ's star: rules that cover a seed, narrowed against one negative row after another."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Bools, Codes, Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.rules.covering.rank_index import RankIndex
from algorithms.learners.rules.covering.star import HIGH, LOW, NULL, OPEN, Contrast, Star
from algorithms.numerics.bit_kernels import ONE, group_weight, lowest_bit
from algorithms.numerics.bitsets import Bits

UNCHANGED = -1
# Suspects are tested one by one, until those that no member covers have cost as much as clearing them all at once.
FEWEST_MISSES, WORDS_PER_MISS = 32, 2


class Narrowing(NamedTuple):
    """Room for one step, which excludes one negative. From `weights` on, a line is a member of the next star."""

    limits: Codes  # LOW and HIGH by inputs: the range that holds the seed and not the negative
    marks: Codes  # likewise: the marks around that range
    in_range: Bits  # inputs by words: the positives in that range, for the inputs that were tried
    in_star: Bits  # the positives that at least one member covers
    most_kept: Floats  # by input: no member keeps more weight than this within the range
    must_narrow: Bools  # by member: it covers the negative
    weights: Floats
    lengths: Ints  # the number of conditions
    sources: Ints  # the member that it comes from
    narrowed: Ints  # the input by which it differs from that member, or UNCHANGED
    boxes: Codes
    positives: Bits


@lean_kernel
def _flip(row: int, rows: Bits) -> None:
    rows[row >> 6] ^= ONE << np.uint64(row & 63)


@lean_kernel
def _flip_between(order: Codes, one: int, other: int, rows: Bits) -> None:
    for row in order[min(one, other) : max(one, other)]:
        _flip(row, rows)


@lean_kernel
def _places(index: RankIndex, attribute: int, low: int, high: int) -> tuple[int, int]:
    """Where the ranks from `low` to `high` start and end in the input's order."""
    first_place = index.first_place[index.rank_starts[attribute] : index.rank_starts[attribute + 1]]
    return first_place[low], first_place[min(high + 1, len(first_place) - 1)]


@lean_kernel
def _in_range(index: RankIndex, attribute: int, low: int, high: int, rows: Bits) -> None:
    """Make `rows` those whose rank is from `low` to `high`."""
    start, end = _places(index, attribute, low, high)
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


@lean_kernel
def _include(more: Bits, rows: Bits) -> None:
    for at in range(len(rows)):
        rows[at] |= more[at]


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
def _range_of(star: Star, step: Narrowing, source: int, narrowed: int, attribute: int) -> tuple[int, int]:
    """The ranks of one input that a member allows, once it is narrowed."""
    low, high = star.boxes[source, LOW, attribute], star.boxes[source, HIGH, attribute]
    if attribute == narrowed:
        return max(low, step.limits[LOW, attribute]), min(high, step.limits[HIGH, attribute])
    return low, high


@lean_kernel
def _is_at(star: Star, step: Narrowing, source: int, narrowed: int, place: int) -> bool:
    """Whether the rule at that place of the next star is the same as this one."""
    for attribute in range(star.boxes.shape[2]):
        other = _range_of(star, step, step.sources[place], step.narrowed[place], attribute)
        if _range_of(star, step, source, narrowed, attribute) != other:
            return False
    return True


@lean_kernel
def _offer(star: Star, step: Narrowing, count: int, weight: float, source: int, narrowed: int) -> int:
    """Insert a rule by its weight of positives, its brevity, its source and its input. Gives the new count.

    Of two that are the same rule, only the first in that order stays.
    """
    weights, lengths, sources, inputs = step.weights, step.lengths, step.sources, step.narrowed
    length = 0
    for attribute in range(star.boxes.shape[2]):
        length += (star.boxes[source, LOW, attribute] != NULL) | (attribute == narrowed)
    place, rank = count, (-weight, length, source, narrowed)
    while place and rank < (-weights[place - 1], lengths[place - 1], sources[place - 1], inputs[place - 1]):
        place -= 1
    freed = count
    for other in range(count):
        if weights[other] == weight and lengths[other] == length and _is_at(star, step, source, narrowed, other):
            freed = other
    if freed < place or place == len(weights):
        return count
    for later in range(min(freed, len(weights) - 1), place, -1):
        weights[later], lengths[later] = weights[later - 1], lengths[later - 1]
        sources[later], inputs[later] = sources[later - 1], inputs[later - 1]
    weights[place], lengths[place], sources[place], inputs[place] = weight, length, source, narrowed
    return count if freed < count else min(count + 1, len(weights))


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
def _covers(box: Codes, ranks: Codes) -> bool:
    inside = True
    for attribute in range(len(ranks)):
        inside &= (box[LOW, attribute] <= ranks[attribute]) & (ranks[attribute] <= box[HIGH, attribute])
    return inside


@lean_kernel
def _any_covers(boxes: Codes, ranks: Codes) -> bool:
    member = 0
    while member < len(boxes) and not _covers(boxes[member], ranks):
        member += 1
    return member < len(boxes)


@lean_kernel
def _next_row(rows: Bits, start: int) -> int:
    """The first in the set from `start` on, or -1."""
    for at in range(start >> 6, len(rows)):
        word = rows[at]
        if at == start >> 6:
            word &= ~((ONE << np.uint64(start & 63)) - ONE)
        if word:
            return 64 * at + lowest_bit(word)
    return -1


@lean_kernel
def _marks_around(index: RankIndex, attribute: int, low: int, high: int) -> tuple[int, int]:
    """The nearest marks that have all the ranks from `low` to `high` between them."""
    start, end = _places(index, attribute, low, high)
    return start // index.stride, (end + index.stride - 1) // index.stride


@kernel
def _clear_suspects(negatives: RankIndex, boxes: Codes, suspects: Bits) -> None:
    """Take out most of the rows that are in none of the boxes."""
    near_any, near = np.zeros_like(suspects), np.empty_like(suspects)
    for box in boxes:
        _copy_bits(suspects, near)
        for attribute in range(box.shape[1]):
            if box[LOW, attribute] != NULL:
                first, last = _marks_around(negatives, attribute, box[LOW, attribute], box[HIGH, attribute])
                before_mark = negatives.before_mark[attribute]
                for at in range(len(near)):
                    near[at] &= before_mark[first, at] ^ before_mark[last, at]
        _include(near, near_any)
    _copy_bits(near_any, suspects)


@lean_kernel
def _bound_ranges(positives: RankIndex, star: Star, size: int, step: Narrowing) -> None:
    """Fill in `most_kept`. Each range is widened to the marks around it, whose sets of rows are ready."""
    layout, in_star, lows, highs = positives.layout, step.in_star, step.limits[LOW], step.limits[HIGH]
    for attribute in range(len(lows)):  # a loop of its own, so that its slow reads from memory overlap
        if lows[attribute] <= highs[attribute]:
            marks = _marks_around(positives, attribute, lows[attribute], highs[attribute])
            step.marks[LOW, attribute], step.marks[HIGH, attribute] = marks
    _copy_bits(star.positives[0], in_star)
    for member in range(1, size):
        _include(star.positives[member], in_star)
    whole = group_weight(layout, 0, in_star, in_star)
    for attribute in range(len(lows)):
        most = 0.0
        if lows[attribute] <= highs[attribute]:
            first, last = step.marks[LOW, attribute], step.marks[HIGH, attribute]
            before_mark = positives.before_mark[attribute]
            most = whole if highs[attribute] == OPEN else group_weight(layout, 0, in_star, before_mark[last])
            if lows[attribute] > 0:
                most -= group_weight(layout, 0, in_star, before_mark[first])
        step.most_kept[attribute] = most


@lean_kernel
def _highest(values: Floats) -> int:
    best = 0
    for place in range(1, len(values)):
        best = place if values[place] > values[best] else best
    return best


@lean_kernel
def _may_enter(step: Narrowing, count: int, weight: float) -> bool:
    return weight > 0 and (count < len(step.weights) or weight >= step.weights[-1])


@lean_kernel
def _choose(positives: RankIndex, star: Star, size: int, negative: Codes, step: Narrowing) -> int:
    """Fill in the best of the members that exclude the negative, and of the others' ways to do so. Gives how many.

    The most promising input is tried first, so that most of the others need not be tried at all.
    """
    count = 0
    for member in range(size):
        step.must_narrow[member] = _covers(star.boxes[member], negative)
        if not step.must_narrow[member]:
            count = _offer(star, step, count, star.weights[member], member, UNCHANGED)
    while True:
        attribute = _highest(step.most_kept)
        if not _may_enter(step, count, step.most_kept[attribute]):
            return count
        step.most_kept[attribute], in_range = 0, step.in_range[attribute]
        _in_range(positives, attribute, step.limits[LOW, attribute], step.limits[HIGH, attribute], in_range)
        for member in range(size):
            if step.must_narrow[member] and _may_enter(step, count, star.weights[member]):
                kept = group_weight(positives.layout, 0, star.positives[member], in_range)
                if _may_enter(step, count, kept):
                    count = _offer(star, step, count, kept, member, attribute)


@lean_kernel
def _adopt(star: Star, count: int, step: Narrowing) -> None:
    """Make the chosen rules the star's members."""
    for member in range(count):
        source, attribute, box = step.sources[member], step.narrowed[member], step.boxes[member]
        _copy_box(star.boxes[source], box)
        if attribute == UNCHANGED:
            _copy_bits(star.positives[source], step.positives[member])
        else:
            box[LOW, attribute], box[HIGH, attribute] = _range_of(star, step, source, attribute, attribute)
            _intersect(star.positives[source], step.in_range[attribute], step.positives[member])
    for member in range(count):
        star.weights[member] = step.weights[member]
        _copy_box(step.boxes[member], star.boxes[member])
        _copy_bits(step.positives[member], star.positives[member])


@kernel
def narrow(rows: Contrast, seed: int, star: Star, size: int, start: int, steps: int) -> tuple[int, int]:
    """Exclude up to `steps` negatives from `start` on. Gives the star's size and the last of them, or -1 when done."""
    width, inputs = len(star.boxes), len(rows.nominal)
    step = Narrowing(
        limits=np.empty((2, inputs), np.int32),
        marks=np.empty((2, inputs), np.int32),
        in_range=np.empty((inputs, star.positives.shape[1]), np.uint64),
        in_star=np.empty(star.positives.shape[1], np.uint64),
        most_kept=np.empty(inputs),
        must_narrow=np.empty(width, np.bool_),
        weights=np.empty(width),
        lengths=np.empty(width, np.int64),
        sources=np.empty(width, np.int64),
        narrowed=np.empty(width, np.int64),
        boxes=np.empty_like(star.boxes),
        positives=np.empty_like(star.positives),
    )
    negative, misses = start - 1, 0
    while steps:
        negative = _next_row(star.suspects, negative + 1)
        if negative < 0:
            break
        ranks = rows.negatives.ranks[negative]
        if not _any_covers(star.boxes[:size], ranks):
            _flip(negative, star.suspects)
            misses += 1
            if misses > len(star.suspects) // WORDS_PER_MISS + FEWEST_MISSES:
                _clear_suspects(rows.negatives, star.boxes[:size], star.suspects)
                misses = 0
        elif _separate(rows, rows.positives.ranks[seed], ranks, step.limits):
            _flip(negative, star.suspects)
            _bound_ranges(rows.positives, star, size, step)
            size, steps = _choose(rows.positives, star, size, ranks, step), steps - 1
            _adopt(star, size, step)
    return size, negative
