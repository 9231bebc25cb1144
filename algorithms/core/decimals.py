"""How many decimals the numbers of one column share."""

import math

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Floats

MOST = 6  # unless the usual number of the column is too small to show with so few
TYPICAL_DIGITS, SMALL_DIGITS = 4, 3
SMALL_SHARE = 0.05  # a long column may have a few numbers near zero, which must not lengthen all the others
TINY, HUGE = 1e-5, 1e15  # beyond these, a number is written with an exponent


def needed(values: Floats, most: int) -> int:
    """The fewest decimals that show every value as well as `most` decimals do."""
    rounded = np.round(values[np.abs(values) < HUGE], most)
    return next((places for places in range(most) if np.array_equal(np.round(rounded, places), rounded)), most)


def for_results(values: Floats) -> int:
    """Four significant digits for a typical value, and three for a small one."""
    sizes = np.sort(np.abs(values))
    sizes = sizes[(sizes >= TINY) & (sizes < HUGE)]
    if not len(sizes):
        return 0
    typical = _places(sizes[len(sizes) // 2], TYPICAL_DIGITS)
    small = _places(sizes[int(SMALL_SHARE * len(sizes))], SMALL_DIGITS)
    return needed(sizes, max(typical, min(small, MOST)))


def written(value: float, places: int) -> str:
    """A number that these decimals would turn into zero keeps its own."""
    if not abs(value) < HUGE:
        return wording.number(value)
    if value != 0 and round(value, places) == 0:
        return f"{value:.2g}"
    return f"{value + 0.0:.{places}f}"


def _places(size: float, digits: int) -> int:
    return max(digits - 1 - math.floor(math.log10(size)), 0)
