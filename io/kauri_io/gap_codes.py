"""Numbers such as -999, which instruments and surveys write where there is no value."""

import numpy as np

from algorithms.core import Floats

_WHOLE = [int(digit * size) for digit in "789" for size in range(3, 10)]  # 777, 8888, 99999
_NEAR_NINES = [10**size - less for size in range(2, 7) for less in (1, 2, 3, 4)]  # 99, 998, 9997
_FRACTIONAL = [float(f"{'9' * size}.{'9' * decimals}") for size in range(2, 7) for decimals in (1, 2, 3)]
_POSITIVE = [*_WHOLE, *_NEAR_NINES, *_FRACTIONAL, 77, 88]
_CODES = frozenset([*_POSITIVE, *(-code for code in _POSITIVE), -7, -8, -9, -999.25, -32767, -32768])
_FEWEST_OTHERS = 4


def likely_gap_codes(values: Floats) -> list[float]:
    """Such numbers, where they lie far outside all the others."""
    if not len(values) or not (np.fmin.reduce(values) in _CODES or np.fmax.reduce(values) in _CODES):
        return []
    is_code = np.isin(values, list(_CODES))
    others = values[~is_code & ~np.isnan(values)]
    if len(others) < _FEWEST_OTHERS:
        return []
    low, high = others.min(), others.max()
    codes, counts = np.unique(values[is_code], return_counts=True)
    is_far = (codes < low - (high - low)) | (codes > high + (high - low))
    is_only_negative = (codes < 0) & (low >= 0)
    is_striking = (counts > 1) | (np.abs(codes) > 900)
    likely: list[float] = codes[(is_far | is_only_negative) & is_striking].tolist()
    return likely
