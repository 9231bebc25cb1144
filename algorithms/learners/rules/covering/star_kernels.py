"""AQ's star: rules that cover a seed, narrowed against one negative row after another."""

import numpy as np

from algorithms.core.arrays import Codes, Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.rules.covering.star import HIGH, LOW, NULL, OPEN, Contrast, Star


@lean_kernel
def _inside(boxes: Codes, member: int, ranks: Codes, row: int) -> bool:
    outside = False
    for attribute in range(ranks.shape[1]):
        rank = ranks[row, attribute]
        outside |= (rank < boxes[member, LOW, attribute]) | (rank > boxes[member, HIGH, attribute])
    return not outside


@lean_kernel
def _separate(rows: Contrast, seed: Codes, negative: Codes, limits: Codes) -> bool:
    """By attribute, the range that holds the seed and not the negative; it is empty if there is none."""
    any_found = False
    for attribute in range(len(seed)):
        own, other, start = seed[attribute], negative[attribute], rows.rank_starts[attribute]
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
def _offer(boxes: Codes, merits: Floats, sources: Ints, size: int, box: Codes, weight: float, source: int) -> int:
    """Insert a rule by its weight of positives, then its brevity, unless it is there. Gives the new size."""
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
        for side in (LOW, HIGH):
            for attribute in range(box.shape[1]):
                boxes[later, side, attribute] = boxes[later - 1, side, attribute] if moved else box[side, attribute]
        merits[later, 0] = merits[later - 1, 0] if moved else weight
        merits[later, 1] = merits[later - 1, 1] if moved else length
        sources[later] = sources[later - 1] if moved else source
    return min(size + 1, len(boxes))


@lean_kernel
def _same(first: Codes, second: Codes) -> bool:
    for side in (LOW, HIGH):
        for attribute in range(first.shape[1]):
            if first[side, attribute] != second[side, attribute]:
                return False
    return True


@kernel
def _narrow(rows: Contrast, star: Star, size: int, negative: int, limits: Codes) -> int:
    width, inputs, positives = len(star.boxes), len(rows.nominal), rows.positives
    boxes, merits, sources = np.empty_like(star.boxes), np.empty((width, 2)), np.empty(width, np.int64)
    kept, lows, highs = np.empty(inputs), limits[LOW], limits[HIGH]
    count = 0
    for member in range(size):
        box = star.boxes[member].copy()
        if not _inside(star.boxes, member, rows.negatives, negative):
            count = _offer(boxes, merits, sources, count, box, star.weights[member], member)
            continue
        kept[:] = 0
        for row in star.covered[member, : star.sizes[member]]:
            weight = rows.weights[row]
            for attribute in range(inputs):
                rank = positives[row, attribute]
                kept[attribute] += weight * ((rank >= lows[attribute]) & (rank <= highs[attribute]))
        for attribute in range(inputs):
            low, high = box[LOW, attribute], box[HIGH, attribute]
            if kept[attribute] > 0 and (count < width or kept[attribute] >= merits[width - 1, 0]):
                box[LOW, attribute], box[HIGH, attribute] = max(low, lows[attribute]), min(high, highs[attribute])
                count = _offer(boxes, merits, sources, count, box, kept[attribute], member)
                box[LOW, attribute], box[HIGH, attribute] = low, high
    before, sizes = star.covered[:size, : star.sizes[:size].max()].copy(), star.sizes.copy()
    for member in range(count):
        found = 0
        for row in before[sources[member], : sizes[sources[member]]]:
            star.covered[member, found] = row
            found += _inside(boxes, member, positives, row)
        star.sizes[member], star.weights[member] = found, merits[member, 0]
        for side in (LOW, HIGH):
            for attribute in range(inputs):
                star.boxes[member, side, attribute] = boxes[member, side, attribute]
    return count


@kernel
def narrow(rows: Contrast, seed: int, star: Star, size: int, start: int, steps: int) -> tuple[int, int]:
    """Exclude up to `steps` negatives from `start` on. Gives the star's size and the last of them, or -1 when done."""
    limits = np.empty((2, len(rows.nominal)), np.int32)
    for negative in range(start, len(rows.negatives)):
        covered = False
        for member in range(size):
            covered = covered or _inside(star.boxes, member, rows.negatives, negative)
        if covered and _separate(rows, rows.positives[seed], rows.negatives[negative], limits):
            size, steps = _narrow(rows, star, size, negative, limits), steps - 1
            if not steps:
                return size, negative
    return size, -1
