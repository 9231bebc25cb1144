"""What a whole column of numbers has in common: its unit, and whether they are codes after all."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from algorithms.core import Bools, Floats, Run
from algorithms.core.cells.numbers import as_fractions, matches, read_amounts
from algorithms.core.kinds import MOST_CODED_CLASSES

__all__ = ["Numbers", "are_codes", "matches", "read_numbers"]

_EXACT_WHOLE = 2**53
_NAME_OF_CODES = re.compile(r"code|icd|diag|version|section|chapter|clause", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Numbers:
    """Some texts read both ways, with NaN where a way does not fit."""

    point: Floats
    comma: Floats
    unit: str
    limits: Bools  # the likes of <0.5
    flagged: bool  # whether the likes of 12.3 p were read


def read_numbers(texts: Any, run: Run | None = None, *, limits: bool = False) -> Numbers:
    """With `limits`, <0.5 is 0.5."""
    amounts = read_amounts(texts, run)
    is_number = ~np.isnan(np.fmin(amounts.point, amounts.comma))
    has_unit = is_number & (amounts.units != "")
    units = np.unique(amounts.units[has_unit]).tolist()
    # $ beside € has no common scale, and 12% beside 0.5 could be either.
    unit = units[0] if len(units) == 1 else ""
    if unit == "%" and (is_number & ~has_unit & (amounts.point != 0) & (amounts.comma != 0)).any():
        unit = ""
    # A letter after every number is a unit, not a flag.
    flagged = bool((is_number & amounts.flags).any() and (is_number & ~amounts.flags).any())
    refused = (has_unit & (not unit)) | (amounts.flags & (not flagged)) | (amounts.limits & (not limits))
    point, comma = (np.where(refused, np.nan, values) for values in (amounts.point, amounts.comma))
    if unit == "%":
        point, comma = as_fractions(point), as_fractions(comma)
    return Numbers(point, comma, unit, amounts.limits & is_number, flagged)


def are_codes(name: str, texts: Any, values: Floats) -> bool:
    """Whether reading them as numbers would lose leading zeros or last digits, or make 250.1 and 250.10 one."""
    zero_first = pc.starts_with(texts, "0").to_numpy(zero_copy_only=False) & ((values >= 1) | (values == 0))
    if zero_first.any():
        suspects = texts.filter(zero_first & (pc.binary_length(texts).to_numpy() > 1))
        if len(suspects) and matches(suspects, "^0[0-9]+$").any():
            return True
        if len(suspects) and matches(suspects, r"^0[0-9]+\.[0-9]+$").any() and not _are_padded(name, texts, values):
            return True
    if _NAME_OF_CODES.search(name):
        fractional = values > np.floor(values)
        if len(pc.unique(texts.filter(fractional))) > len(np.unique(values[fractional])):
            return True
    too_long = np.abs(values) >= _EXACT_WHOLE
    return bool(too_long.any() and matches(texts.filter(~np.isnan(values)), "^-?[0-9]+$").all())


def _are_padded(name: str, texts: Any, values: Floats) -> bool:
    """Instruments and banks fill amounts with zeros to one width."""
    if (values < 0).any():
        return True
    numbers = pc.unique(texts.filter(~np.isnan(values)))
    has_one_width = len(pc.unique(pc.binary_length(numbers))) == 1
    return has_one_width and len(numbers) > MOST_CODED_CLASSES and not _NAME_OF_CODES.search(name)
