"""Score every way of adding one condition to a rule, and keep the best few."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Codes, Floats
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.rules.covering.search_space import (
    ABOVE,
    ACCEPTABLE,
    ANY_CLASS,
    AT_MOST,
    ATTRIBUTE,
    CEILING,
    COUNTS,
    COVER,
    EQUAL,
    LOWER,
    SCORE,
    SIDE,
    UPPER,
    Goal,
    RowSet,
    Space,
)

FEWEST_SAMPLED = 2000  # rows; a smaller set has too few cuts to repay a second pass
SAMPLED_SPAN, SAMPLED_VALUES = 4, 2  # of so many blocks, a sample has only the first few values


class Scan(NamedTuple):
    """One pass along a numeric input."""

    attribute: int
    step: int  # 1 goes up and offers `<=`; -1 goes down and offers `>`
    only_acceptable: bool
    sampling: bool  # only some of the cuts are offered


@lean_kernel
def move(space: Space, rows: Codes, sign: float, into: RowSet) -> None:
    """Add rows to the set, or with a sign of -1 take them out."""
    blocks, block_of, classes = into.blocks, space.block_of, len(into.counts)
    for row in rows:
        label, weight = np.uint64(space.labels[row]), sign * space.weights[row]
        into.inside[row] = sign > 0
        into.counts[label] += weight
        for attribute in range(block_of.shape[1]):
            block = np.uint64(block_of[row, attribute])  # unsigned, which spares the test for a negative index
            blocks[block, label] += weight
            blocks[block, classes] += weight


@lean_kernel
def _ceiling(goal: Goal, counts: Floats, more: Floats) -> float:
    """No score is higher, whichever of the rows in `more` join those in `counts`. With none, this is the score.

    It is rounded, so that noise never settles a tie.
    """
    cover, extra, top = 0.0, 0.0, 0
    for label in range(len(counts)):
        cover += counts[label]
        extra += more[label]
        top = label if counts[label] > counts[top] else top
    score, own = 0.0, goal.label
    if not goal.by_entropy:
        for label in range(0 if own == ANY_CLASS else own, len(counts) if own == ANY_CLASS else own + 1):
            hits = counts[label] + more[label]
            size = cover + more[label] + goal.added_to_all
            if size > 0 and (own != ANY_CLASS or extra > 0 or label == top):
                score = max(score, (hits + goal.added[label]) / size)
    elif own != ANY_CLASS and counts[own] + more[own] < counts[top]:
        # Purity in another class is no merit: these rank below all the others, by the class's share.
        score = (counts[own] + more[own]) / (cover + more[own]) - 1 - np.log2(len(counts))
    else:
        for label in range(len(counts)):  # more rows can only raise cover times entropy
            if 0 < counts[label] < cover:
                score += counts[label] * np.log2(counts[label] / cover)
        score /= cover + extra
    return float(np.rint(score * 1e11) / 1e11)


@kernel
def score(goal: Goal, counts: Floats) -> float:
    return _ceiling(goal, counts, np.zeros(len(counts)))


@lean_kernel
def _most(counts: Floats) -> float:
    most = 0.0
    for count in counts:
        most = max(most, count)
    return most


@lean_kernel
def _acceptable(goal: Goal, counts: Floats, cover: float) -> bool:
    ratio, top = 0.0, 0
    for label in range(len(counts)):
        top = label if counts[label] > counts[top] else top
        if counts[label] > 0 and goal.least_ratio >= 0:
            ratio += 2 * counts[label] * np.log(counts[label] / (cover * goal.shares[label]))
        uncovered = goal.among * goal.shares[label] - counts[label]
        if uncovered > 1e-9 * goal.among > 0 and goal.least_ratio >= 0:
            ratio += 2 * uncovered * np.log(uncovered / ((goal.among - cover) * goal.shares[label]))
    return ratio > goal.least_ratio and (top == goal.label or not goal.must_lead)


@lean_kernel
def _insignificant(goal: Goal, counts: Floats, cover: float, more: Floats) -> bool:
    """Whether the likelihood ratio stays too low, whichever of the rows in `more` join. Their sum comes last.

    A cell adds at most (observed - expected)² / min(observed, expected) to the ratio.
    """
    bound, extra = 0.0, more[len(counts)]
    for label in range(len(counts)):
        share = goal.shares[label]
        if share == 0:
            continue
        excess = counts[label] - cover * share
        farthest = max(excess + more[label] * (1 - share), (extra - more[label]) * share - excess)
        least_covered, least_uncovered = min(counts[label], cover * share), np.inf
        if goal.among > 0:
            least_uncovered = goal.among * share - max(counts[label] + more[label], (cover + extra) * share)
        if min(least_covered, least_uncovered) <= 0:
            return False
        bound += farthest * farthest * (1 / least_covered + 1 / least_uncovered)
    return bound < goal.least_ratio


@lean_kernel
def _unacceptable(goal: Goal, counts: Floats, cover: float, more: Floats) -> bool:
    """Whichever of the rows in `more` join."""
    outnumbered = goal.must_lead and counts[goal.label] + more[goal.label] < _most(counts)
    return outnumbered or _insignificant(goal, counts, cover, more)


@lean_kernel
def _is_listed(line: Floats, best: Floats) -> bool:
    for place in range(len(best)):
        if best[place, SCORE] < line[SCORE]:
            break
        key = SCORE
        while key <= SIDE and line[key] == best[place, key]:
            key += 1
        if key > SIDE:
            return True
    return False


@lean_kernel
def _offer(goal: Goal, line: Floats, none: Floats, only_acceptable: bool, best: Floats) -> None:
    """Insert the line by score, then cover, then attribute, value and side."""
    if line[COVER] < goal.least_cover or _is_listed(line, best):
        return
    line[ACCEPTABLE] = _acceptable(goal, line[COUNTS:], line[COVER])
    if only_acceptable and not line[ACCEPTABLE]:
        return
    line[CEILING] = _ceiling(goal, none, line[COUNTS:])
    for place in range(len(best) - 1, -1, -1):
        key = 0
        while key < SIDE and line[key] == best[place, key]:
            key += 1
        if line[key] <= best[place, key] if key <= COVER else line[key] >= best[place, key]:
            return
        for column in range(len(line)):
            if place + 1 < len(best):
                best[place + 1, column] = best[place, column]
            best[place, column] = line[column]


@lean_kernel
def _next_value(
    space: Space, rows: RowSet, attribute: int, block: int, place: int, step: int, group: Floats
) -> tuple[int, int]:
    """Put into `group` the class counts of the set's next value from this place on, up or down.

    Gives that value's block and its farthest place, or a block of -1 if there is no such value.
    """
    values, order = space.values[attribute], space.order[attribute]
    while space.first_block[attribute] <= block < space.first_block[attribute + 1]:
        start, end = space.edges[block, 0], space.edges[block, 1]
        if rows.blocks[block, -1] > 0 and start <= place < end:
            if values[start] == values[end - 1]:
                for label in range(len(group)):
                    group[label] = rows.blocks[block, label]
                return block, end - 1 if step > 0 else start
            while start <= place < end and not rows.inside[order[place]]:
                place += step
            if start <= place < end:
                group[:] = 0
                value = values[place]
                while start <= place < end and values[place] == value:
                    if rows.inside[order[place]]:
                        group[space.labels[order[place]]] += space.weights[order[place]]
                    place += step
                return block, place - step
        block, place = block + step, end if step > 0 else start - 1
    return -1, place


@lean_kernel
def _hopeless(goal: Goal, counts: Floats, totals: Floats, times: int, floor: float, rest: Floats) -> bool:
    """Whether no later cut can reach the floor. That is calculated only the 1st, 2nd, 4th, 8th… time."""
    if times & (times - 1):
        return False
    for label in range(len(counts)):
        rest[label] = totals[label] - counts[label]
    return _ceiling(goal, counts, rest) < floor


@lean_kernel
def _add_up(blocks: Floats, first: int, amount: int, sums: Floats) -> None:
    for column in range(len(sums)):
        total = 0.0
        for block in range(first, first + amount):
            total += blocks[np.uint64(block), column]
        sums[column] = total


@lean_kernel
def _fruitless(goal: Goal, counts: Floats, cover: float, more: Floats, only_acceptable: bool, floor: float) -> bool:
    """Whether no cut among the rows in `more` is worth offering. Their sum comes last."""
    extra = more[len(counts)]
    if extra == 0 or cover + extra < goal.least_cover:
        return True
    return (only_acceptable and _unacceptable(goal, counts, cover, more)) or _ceiling(goal, counts, more) < floor


@lean_kernel
def _walk(
    space: Space, rows: RowSet, goal: Goal, scan: Scan, block: int, before: Floats, room: Floats, best: Floats
) -> bool:
    """Offer the block's cuts at class boundaries, given the counts before it. Gives whether that was cut short."""
    classes, attribute, step = len(rows.counts), scan.attribute, scan.step
    line, none, group, ahead, rest = room[0], room[1, :classes], room[2, :classes], room[3, :classes], room[4, :classes]
    counts, values, walked, failures = line[COUNTS:], space.values[attribute], 0, 0
    line[COVER] = before[classes]
    for label in range(classes):
        counts[label] = before[label]
    entry = space.edges[block, 0] if step > 0 else space.edges[block, 1] - 1
    next_block, place = _next_value(space, rows, attribute, block, entry, step, ahead)
    while next_block == block:
        if scan.sampling and walked == SAMPLED_VALUES:
            return True
        group, ahead, value, walked = ahead, group, values[place], walked + 1
        next_block, place = _next_value(space, rows, attribute, block, place + step, step, ahead)
        present = 0
        for label in range(classes):
            counts[label] += group[label]
            line[COVER] += group[label]
            present += group[label] + ahead[label] > 0
        if next_block >= 0 and present > 1:
            line[SCORE] = _ceiling(goal, counts, none)
            if line[SCORE] >= best[-1, SCORE]:
                line[ATTRIBUTE], line[SIDE] = attribute, AT_MOST if step > 0 else ABOVE
                line[LOWER], line[UPPER] = min(value, values[place]), max(value, values[place])
                _offer(goal, line, none, scan.only_acceptable, best)
                continue
            failures += 1
            is_first = before[classes] == 0  # a search for a pure rule mostly ends here
            if is_first and _hopeless(goal, counts, rows.counts, failures, best[-1, SCORE], rest):
                break
    return False


@lean_kernel
def _scan(space: Space, rows: RowSet, goal: Goal, scan: Scan, room: Floats, best: Floats) -> bool:
    """Walk the blocks that may hold a good cut. Gives whether any was left out. `room` is seven lines of zeros.

    Blocks are skipped several at a time. That span grows while skipping succeeds, and shrinks when it fails.
    """
    classes, rising = len(rows.counts), scan.step > 0
    rest, before, spanned = room[4, :classes], room[5, : classes + 1], room[6, : classes + 1]
    counts, first, end = before[:classes], space.first_block[scan.attribute], space.first_block[scan.attribute + 1]
    blocks_left, span, rounds, unfinished = end - first, 1, 0, False
    while blocks_left:
        span = min(span, blocks_left)
        lowest = end - blocks_left if rising else first + blocks_left - span
        _add_up(rows.blocks, lowest, span, spanned)
        skipped = _fruitless(goal, counts, before[classes], spanned, scan.only_acceptable, best[-1, SCORE])
        if not skipped and span > (SAMPLED_SPAN if scan.sampling else 1):
            span //= 2
            continue
        if not skipped:
            nearest = lowest if rising else lowest + span - 1
            unfinished |= _walk(space, rows, goal, scan, nearest, before, room, best) or span > 1
        for column in range(classes + 1):
            before[column] += spanned[column]
        blocks_left, rounds = blocks_left - span, rounds + 1
        if skipped or scan.sampling:
            span += span // 4 + 1
        if _hopeless(goal, counts, rows.counts, rounds, best[-1, SCORE], rest):
            break
    return unfinished


@lean_kernel
def _size(rows: RowSet) -> int:
    size = 0
    for row in range(len(rows.inside)):
        size += rows.inside[row]
    return size


@kernel
def extend(space: Space, rows: RowSet, goal: Goal, only_acceptable: bool, best: Floats) -> None:
    """Fill `best` with the best conditions on the set. It comes in as lines of zeros with the score to reach.

    In a large set, a first pass only samples the cuts. Its scores let the second pass skip nearly all blocks.
    """
    classes, total = len(rows.counts), rows.counts.sum()
    line, none, room = np.zeros(COUNTS + classes), np.zeros(classes), np.empty((7, COUNTS + classes))
    unfinished = np.empty((len(space.nominal), 2), np.bool_)
    for attribute in range(len(space.nominal)):
        unfinished[attribute] = not space.nominal[attribute]
        if not space.nominal[attribute]:
            continue
        for block in range(space.first_block[attribute], space.first_block[attribute + 1]):
            if 0 < rows.blocks[block, classes] < total:
                for label in range(classes):
                    line[COUNTS + label] = rows.blocks[block, label]
                line[SCORE], line[COVER] = _ceiling(goal, line[COUNTS:], none), rows.blocks[block, classes]
                line[ATTRIBUTE], line[LOWER], line[SIDE] = (
                    attribute,
                    space.values[attribute, space.edges[block, 0]],
                    EQUAL,
                )
                if line[SCORE] >= best[-1, SCORE]:
                    _offer(goal, line, none, only_acceptable, best)
    for sampling in (_size(rows) >= FEWEST_SAMPLED, False):
        for attribute in range(len(space.nominal)):
            for side in (AT_MOST, ABOVE):
                if unfinished[attribute, side]:
                    room[:] = 0
                    scan = Scan(attribute, 1 if side == AT_MOST else -1, only_acceptable, sampling)
                    unfinished[attribute, side] = _scan(space, rows, goal, scan, room, best)
