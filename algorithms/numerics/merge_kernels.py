"""ChiMerge's loop: join the two most alike neighbours, again and again."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.jit import kernel

TIE = 1e-9


class Intervals(NamedTuple):
    """A linked list, in which an interval goes by the place of its first value."""

    counts: Floats
    before: Ints
    after: Ints
    # A tournament: entry i is the least of 2i and 2i + 1, and the second half holds each
    # interval's chi-square against the next.
    least: Floats

    @staticmethod
    def of(counts: Floats, chi_squares: Floats) -> "Intervals":
        size = len(counts)
        half = 1 << max(size - 1, 1).bit_length()
        least = np.full(2 * half, np.inf)
        least[half : half + size - 1] = chi_squares
        while half := half // 2:
            least[half : 2 * half] = least[2 * half : 4 * half].reshape(half, 2).min(axis=1)
        return Intervals(counts.copy(), np.arange(-1, size - 1), np.arange(1, size + 1), least)


@kernel
def _chi_square(first: Floats, second: Floats) -> float:
    first_total = second_total = statistic = 0.0
    for label in range(len(first)):
        first_total += first[label]
        second_total += second[label]
    for label in range(len(first)):
        if first[label] + second[label] > 0:
            skew = first[label] * second_total - second[label] * first_total
            statistic += skew * skew / (first[label] + second[label])
    return statistic / (first_total * second_total)


@kernel
def _set(least: Floats, interval: int, statistic: float) -> None:
    at = len(least) // 2 + interval
    least[at] = statistic
    while at > 1:
        at //= 2
        least[at] = min(least[2 * at], least[2 * at + 1])


@kernel
def merge_some(intervals: Intervals, threshold: float, steps: Ints, statistics: Floats) -> int:
    """Merge until `steps` is full or the least statistic passes the threshold; return how many were made."""
    counts, before, after, least = intervals
    for step in range(len(steps)):
        if least[1] > threshold:
            return step
        at = 1
        while at < len(least) // 2:  # to the leftmost of the least
            at = 2 * at + int(least[2 * at] > least[1] + TIE)
        left = at - len(least) // 2
        right = after[left]
        steps[step, 0], steps[step, 1], steps[step, 2], statistics[step] = left, right, after[right], least[at]
        for label in range(counts.shape[1]):
            counts[left, label] += counts[right, label]
        after[left] = after[right]
        _set(least, right, np.inf)
        if after[left] < len(counts):
            before[after[left]] = left
            _set(least, left, _chi_square(counts[left], counts[after[left]]))
        else:
            _set(least, left, np.inf)
        if before[left] >= 0:
            _set(least, before[left], _chi_square(counts[before[left]], counts[left]))
    return len(steps)
