"""Numbers that a plain cast to double precision would change."""

import numpy as np

from algorithms.core.arrays import Array, Floats

EXACT_WHOLE = 2**53  # above this, double precision skips whole numbers

_EXACT_POWERS = np.array([float(10**power) for power in range(23)])
_BLOCK = 2**15  # stays in the cache


def loses_digits(lowest: int, highest: int) -> bool:
    return max(-lowest, highest) > EXACT_WHOLE


def widened(values: Array) -> Floats:
    """Single or half precision as the doubles that are written the same way: 0.6, not 0.60000002."""
    if values.dtype != np.float32:
        return _by_text(values)
    wide = np.empty(len(values))
    for start in range(0, len(values), _BLOCK):
        wide[start : start + _BLOCK] = _by_rounding(values[start : start + _BLOCK])
    return wide


def _by_text(values: Array) -> Floats:
    distinct, places = np.unique(values, return_inverse=True)
    return distinct.astype(str).astype(np.float64)[places]


def _by_rounding(values: Array) -> Floats:
    """To the fewest digits that give the same single. This is many times quicker than going through text."""
    wide = values.astype(np.float64)
    sizes = np.abs(wide)
    usual = (sizes >= 1e-13) & (sizes < 1e6)  # their powers of ten are exact
    # Singles hold every whole number up to 2**24 as it is.
    unusual = ~usual & np.isfinite(wide) & ((sizes > 2**24) | (wide != np.floor(wide)))
    wide[unusual] = _by_text(values[unusual])
    rows = np.flatnonzero(usual)
    whole_digits = np.floor(np.log10(sizes[rows])).astype(np.intp) + 1
    for digits in range(6, 10):
        scale = _EXACT_POWERS[digits - whole_digits]
        rounded = np.rint(wide[rows] * scale) / scale
        same = rounded.astype(np.float32) == values[rows]
        wide[rows[same]] = rounded[same]
        rows, whole_digits = rows[~same], whole_digits[~same]
    return wide
