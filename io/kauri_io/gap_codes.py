"""Values such as -999 and 9999-12-31, which instruments, surveys and databases write where there is no value."""

import numpy as np

from algorithms.core import Floats

_WHOLE = [int(digit * size) for digit in "789" for size in range(3, 10)]  # 777, 8888, 99999
_NEAR_NINES = [10**size - less for size in range(2, 7) for less in (1, 2, 3, 4)]  # 99, 998, 9997
_FRACTIONAL = [float(f"{'9' * size}.{'9' * decimals}") for size in range(2, 7) for decimals in (1, 2, 3)]
_POSITIVE = [*_WHOLE, *_NEAR_NINES, *_FRACTIONAL, 77, 88]
_CODES = frozenset([*_POSITIVE, *(-code for code in _POSITIVE), -7, -8, -9, -999.25, -32767, -32768])
_FIRST_AND_LAST_DAYS = ["0001-01-01", "1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01"]
_FIRST_AND_LAST_DAYS += ["2099-12-31", "2999-12-31", "4712-12-31", "9999-01-01", "9999-12-31"]
_DATE_CODES = np.array(_FIRST_AND_LAST_DAYS, "datetime64[ms]").astype(np.float64)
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
    # In a narrow column, as of the years 92 to 95, the next value is far by the range but not by its size.
    below, above = (max((high - low) / 2, abs(edge) / 3) for edge in (low, high))
    is_far = (codes < low - below) | (codes > high + above)
    is_only_negative = (codes < 0) & (low >= 0)
    is_striking = (counts > 1) | (np.abs(codes) > 900)
    likely: list[float] = codes[(is_far | is_only_negative) & is_striking].tolist()
    return likely


def likely_gap_dates(moments: Floats) -> list[float]:
    """The first or last day that some program knows, where it lies far outside all the others."""
    is_code = np.isin(moments, _DATE_CODES)
    others = moments[~is_code & ~np.isnan(moments)]
    if len(others) < _FEWEST_OTHERS:
        return []
    low, high = others.min(), others.max()
    codes, reach = np.unique(moments[is_code]), (high - low) / 2
    likely: list[float] = codes[(codes < low - reach) | (codes > high + reach)].tolist()
    return likely
