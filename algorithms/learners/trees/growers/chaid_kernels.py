"""Merge an attribute's categories as CHAID does. Probabilities are natural logarithms, which never underflow."""

import math
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Bools, Codes, Floats, Ints
from algorithms.core.jit import lean_kernel
from algorithms.learners.trees.growers.chaid_tables import (
    BY_SIZE,
    DEVIANCE,
    FREEDOM,
    JOINED,
    KEPT,
    LOG_P,
    MEAN,
    STATISTIC,
    STEP_COLUMNS,
    WEIGHT,
)

TOLERANCE = 1e-6  # of weights
TIE = 1e-12
NO_DEVIANCE = 1e-22  # per row, of a standardised target
STALE = -1


class Groups(NamedTuple):
    """A group goes by the number of its first category."""

    sums: Floats  # the weight, and then the weight by class, or the mean and the deviance
    is_number: bool
    is_ordinal: bool
    floating: int  # the category of the nulls, which is the last and may join any; or -1
    alive: Bools
    partner: Ints  # the most similar later group, or STALE
    bound: Floats  # that pair's p; if stale, no pair's is higher
    chosen: Ints  # the groups under test
    steps: Floats  # by merge

    @staticmethod
    def of(sums: Floats, is_number: bool, is_ordinal: bool, floating: int) -> "Groups":
        """`merge_some` fills in the rest."""
        size = len(sums)
        alive, partner, chosen = np.empty(size, np.bool_), np.empty(size, np.int64), np.empty(size, np.int64)
        return Groups(
            sums,
            is_number,
            is_ordinal,
            floating,
            alive,
            partner,
            np.empty(size),
            chosen,
            np.zeros((size, STEP_COLUMNS)),
        )


@lean_kernel
def tabulate(
    categories: Codes, starts: Ints, rows: Ints, target: Floats, weights: Floats, is_number: bool, sums: Floats
) -> None:
    """Add a node's rows to the lines of their categories, for all predictors. `target` is by row of the node."""
    for place in range(len(rows)):
        row, value = rows[place], target[place]
        weight = weights[row]
        for predictor in range(categories.shape[1]):
            line = np.uint64(starts[predictor] + categories[row, predictor])
            sums[line, WEIGHT] += weight
            if is_number:  # Welford's update, which loses no digits
                distance = value - sums[line, MEAN]
                sums[line, MEAN] += distance * (weight / sums[line, WEIGHT])
                sums[line, DEVIANCE] += weight * distance * (value - sums[line, MEAN])
            else:
                sums[line, np.uint32(value + 1)] += weight


@lean_kernel
def log_chi_square_tail(statistic: float, freedom: float) -> float:
    """By the incomplete gamma function: its series near the middle, its continued fraction beyond."""
    a, x = freedom / 2, statistic / 2
    if a <= 0 or x <= 0:
        return 0.0
    front = a * math.log(x) - x - math.lgamma(a)
    if x < a + 1:
        term = total = 1 / a
        while term > 1e-16 * total:
            a += 1
            term *= x / a
            total += term
        return math.log1p(-total * math.exp(front))
    b = x + 1 - a
    c, d, fraction = 1e300, 1 / b, 1 / b
    for step in range(1, 100_000):
        b += 2
        d, c = 1 / (b - step * (step - a) * d), b - step * (step - a) / c
        fraction *= c * d
        if abs(c * d - 1) < 1e-15:
            break
    return front + math.log(fraction)


@lean_kernel
def log_f_tail(statistic: float, between: float, within: float) -> float:
    """By the continued fraction of the incomplete beta function, from the side where it converges fast."""
    if between <= 0 or within <= 0 or statistic <= 0:
        return 0.0
    a, b = within / 2, between / 2
    x, rest = within / (within + between * statistic), between * statistic / (within + between * statistic)
    mirrored = x > (a + 1) / (a + b + 2)
    if mirrored:
        a, b, x, rest = b, a, rest, x
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    fraction = d
    for step in range(2, 200_000):
        m = step // 2
        term = x * (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) / ((a + step - 1) * (a + step))
        d, c = 1 / (1 + term * d), 1 + term / c
        fraction *= c * d
        if step % 2 and abs(c * d - 1) < 1e-15:
            break
    front = a * math.log(x) + b * math.log(rest) + math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    tail = front + math.log(fraction / a)
    return math.log1p(-math.exp(tail)) if mirrored else tail


@lean_kernel
def _statistic(groups: Groups, chosen: Ints) -> tuple[float, float, float]:
    """χ² or F of these groups, its degrees of freedom, and F's second ones."""
    sums, count, weight = groups.sums, len(chosen), 0.0
    for group in chosen:
        weight += sums[group, WEIGHT]
    if groups.is_number:
        mean = between = within = 0.0
        for group in chosen:
            mean += sums[group, WEIGHT] * sums[group, MEAN] / weight
            within += sums[group, DEVIANCE]
        for group in chosen:
            between += sums[group, WEIGHT] * (sums[group, MEAN] - mean) ** 2
        freedom_within, least = weight - count, NO_DEVIANCE * weight
        is_testable = between > least and freedom_within > TOLERANCE and count > 1
        ratio = between / (count - 1) * freedom_within / max(within, least) if is_testable else 0.0
        return ratio, count - 1.0, freedom_within
    statistic, classes = 0.0, 0
    for label in range(1, sums.shape[1]):
        total = 0.0
        for group in chosen:
            total += sums[group, label]
        if total > 0:
            classes += 1
            for group in chosen:
                expected = total * sums[group, WEIGHT] / weight
                statistic += (sums[group, label] - expected) ** 2 / expected
    return statistic, (count - 1.0) * (classes - 1), 0.0


@lean_kernel
def _log_p(groups: Groups, statistic: float, freedom: float, freedom_within: float) -> float:
    return (
        log_f_tail(statistic, freedom, freedom_within) if groups.is_number else log_chi_square_tail(statistic, freedom)
    )


@lean_kernel
def _likeness(groups: Groups, one: int, other: int, to_beat: float) -> float:
    """A pair's p, or minus infinity if it plainly falls short: with many labels nearly every pair does."""
    groups.chosen[0], groups.chosen[1] = one, other
    statistic, freedom, freedom_within = _statistic(groups, groups.chosen[:2])
    if freedom == 1 and (freedom_within >= 1 or not groups.is_number):
        # No tail of one degree of freedom is heavier than Cauchy's, and log(1 - x) < -x.
        root = math.sqrt(statistic)
        if -0.63 * root / (1 + root) < to_beat - TIE:
            return -np.inf
    elif freedom <= 4 and not groups.is_number and -(statistic**2) / (8 + 4 * statistic) < to_beat - TIE:
        return -np.inf  # that is at least log p for four degrees of freedom, and fewer give less
    return _log_p(groups, statistic, freedom, freedom_within)


@lean_kernel
def _closest(groups: Groups, group: int, both_ways: bool) -> tuple[int, float]:
    """The first of the most similar groups that this one may join, and their p."""
    low, high, size = 0 if both_ways else group + 1, len(groups.alive), len(groups.alive)
    if groups.is_ordinal and group != groups.floating:
        high = group + 1
        while high < size and not groups.alive[high]:
            high += 1
        if both_ways:
            low = group - 1
            while low > 0 and not groups.alive[low]:
                low -= 1
    closest, best = STALE, -np.inf
    for other in range(max(low, 0), size):
        if groups.alive[other] and other != group and (other <= high or other == groups.floating):
            likeness = _likeness(groups, group, other, best)
            if likeness > best + TIE:
                closest, best = other, likeness
            if best > -TIE:
                break
    return closest, best


@lean_kernel
def _merge(groups: Groups, kept: int, joining: int, step: Floats) -> None:
    groups.chosen[0], groups.chosen[1] = kept, joining
    step[STATISTIC], step[FREEDOM], freedom_within = _statistic(groups, groups.chosen[:2])
    step[KEPT], step[JOINED], step[LOG_P] = (
        kept,
        joining,
        _log_p(groups, step[STATISTIC], step[FREEDOM], freedom_within),
    )
    one, other = groups.sums[kept], groups.sums[joining]
    if groups.is_number:
        distance, share = other[MEAN] - one[MEAN], other[WEIGHT] / (one[WEIGHT] + other[WEIGHT])
        one[DEVIANCE] += distance**2 * share * one[WEIGHT]
        one[DEVIANCE] += other[DEVIANCE]
        one[MEAN] += share * distance
        one[WEIGHT] += other[WEIGHT]
    else:
        for column in range(len(one)):
            one[column] += other[column]
    groups.alive[joining] = False


@lean_kernel
def _revise_partners(groups: Groups, kept: int, joined: int) -> None:
    partner, bound, may_join = groups.partner, groups.bound, True
    partner[kept], bound[kept], bound[joined] = STALE, np.inf, -np.inf
    for other in range(joined - 1, -1, -1):
        if partner[other] == kept or partner[other] == joined:
            partner[other] = STALE
        if other < kept and groups.alive[other] and may_join:
            likeness, may_join = _likeness(groups, other, kept, bound[other]), not groups.is_ordinal
            if likeness > bound[other] + TIE or (likeness > bound[other] - TIE and kept < partner[other]):
                partner[other], bound[other] = kept, likeness


@lean_kernel
def _most_promising_and_smallest(groups: Groups) -> tuple[int, int]:
    top = smallest = 0
    for group in range(len(groups.alive)):
        if groups.bound[group] > groups.bound[top] + TIE:
            top = group
        if groups.alive[group] and groups.sums[group, WEIGHT] < groups.sums[smallest, WEIGHT] - TOLERANCE:
            smallest = group
    return top, smallest


@lean_kernel
def _final_test(groups: Groups) -> tuple[float, float, float]:
    """The statistic of all groups that are left, its degrees of freedom, and its p."""
    count = 0
    for group in range(len(groups.alive)):
        if groups.alive[group]:
            groups.chosen[count] = group
            count += 1
    statistic, freedom, freedom_within = _statistic(groups, groups.chosen[:count])
    return statistic, freedom, _log_p(groups, statistic, freedom, freedom_within)


@lean_kernel
def merge_some(
    groups: Groups, merges: int, log_alpha: float, min_leaf: float, rounds: int
) -> tuple[int, tuple[float, float, float]]:
    """Start, if `merges` is -1, or go on for some rounds. Returns the merges made, and the final test or NaN."""
    size = len(groups.alive)
    if merges < 0:
        merges = 0
        for group in range(size):
            groups.alive[group], groups.partner[group], groups.bound[group] = True, STALE, np.inf
    for _ in range(rounds):
        top, smallest = _most_promising_and_smallest(groups)
        by_size = merges > 0 and groups.steps[merges - 1, BY_SIZE] > 0
        if size - merges > 2 and groups.bound[top] > log_alpha and not by_size:
            other = groups.partner[top]
            if other == STALE:
                groups.partner[top], groups.bound[top] = _closest(groups, top, False)
                continue
            _merge(groups, top, other, groups.steps[merges])
            _revise_partners(groups, top, other)
        elif size - merges > 1 and groups.sums[smallest, WEIGHT] < min_leaf - TOLERANCE:
            other = _closest(groups, smallest, True)[0]
            _merge(groups, min(smallest, other), max(smallest, other), groups.steps[merges])
            groups.steps[merges, BY_SIZE] = 1
        else:
            return merges, _final_test(groups)
        merges += 1
    return merges, (np.nan, np.nan, np.nan)
