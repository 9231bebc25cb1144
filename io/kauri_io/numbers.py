"""What a whole column of numbers has in common: its unit, and whether they are codes after all."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from algorithms.core import Bools, Floats, Run, wording
from algorithms.core.cells.numbers import MEASURE_UNITS, as_fractions, matches, read_amounts
from algorithms.core.cells.styled import Doubt
from algorithms.core.column_names import hint_of
from algorithms.core.kinds import MOST_CODED_CLASSES

_EXACT_WHOLE = 2**53
_SMALLEST_PHONE_NUMBER = 1e7  # with its country's code
SMALLEST_ROUNDED = 1e11  # from here on, a spreadsheet writes 1.23457E+11
_ROUNDED = r"^[1-9](?:[.,][0-9]{1,5})?E\+[12][0-9]$"
_WITH_A_UNIT = re.compile(r"[-+]?[0-9]+(?P<decimals>[.,][0-9]+)? ?(?P<unit>[^\d\s.,+-]{1,12})")
_MOST_UNITS = 4
NAME_OF_CODES = re.compile(r"code|icd|diag|version|section|chapter|clause", re.IGNORECASE)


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
    is_zero = (amounts.point == 0) | (amounts.comma == 0)
    # 500 g beside 0.5 or beside 2 kg is on another scale.
    is_measure = np.isin(amounts.units, MEASURE_UNITS)
    is_odd_measure = is_measure & (is_measure.any() and len(np.unique(amounts.units[is_number & ~is_zero])) > 1)
    is_number &= ~is_odd_measure
    has_unit = is_number & (amounts.units != "")
    units = np.unique(amounts.units[has_unit]).tolist()
    # $ beside € has no common scale, and 12% beside 0.5 could be either.
    unit = units[0] if len(units) == 1 else ""
    if unit == "%" and (is_number & ~has_unit & ~is_zero).any():
        unit = ""
    # A letter after every number is a unit, not a flag.
    flagged = bool((is_number & amounts.flags).any() and (is_number & ~amounts.flags).any())
    refused = (has_unit & (not unit)) | (amounts.flags & (not flagged)) | (amounts.limits & (not limits))
    refused |= is_odd_measure
    point, comma = (np.where(refused, np.nan, values) for values in (amounts.point, amounts.comma))
    if unit == "%":
        point, comma = as_fractions(point), as_fractions(comma)
    return Numbers(point, comma, unit, amounts.limits & is_number, flagged)


def are_codes(name: str, texts: Any, values: Floats) -> bool:
    """Whether reading them as numbers would lose leading zeros, a phone's + or last digits, or make 250.1 250.10."""
    if _are_phone_numbers(texts, values):
        return True
    zero_first = pc.starts_with(texts, "0").to_numpy(zero_copy_only=False) & ((values >= 1) | (values == 0))
    if zero_first.any():
        suspects = texts.filter(zero_first & (pc.binary_length(texts).to_numpy() > 1))
        if len(suspects) and matches(suspects, "^0[0-9]+$").any():
            return True
        if len(suspects) and matches(suspects, r"^0[0-9]+\.[0-9]+$").any() and not _are_padded(name, texts, values):
            return True
    if NAME_OF_CODES.search(name):
        fractional = values > np.floor(values)
        if len(pc.unique(texts.filter(fractional))) > len(np.unique(values[fractional])):
            return True
    too_long = np.abs(values) >= _EXACT_WHOLE
    return bool(too_long.any() and matches(texts.filter(~np.isnan(values)), "^-?[0-9]+$").all())


def rounded_codes_doubt(name: str, texts: Any, values: Floats) -> tuple[Doubt, ...]:
    """Large amounts are written in the same way, but they differ in length, and identifiers do not."""
    largest, hint = np.fmax.reduce(values, initial=0), hint_of(name)
    if largest < SMALLEST_ROUNDED or hint == "measure":
        return ()
    rounded = texts.filter(matches(texts, _ROUNDED))
    are_equally_long = np.fmin.reduce(values) > largest / 10
    if not len(rounded) or not (hint or are_equally_long):
        return ()
    text = (
        f"{wording.quoted(name)} has numbers such as {rounded[0].as_py()}. A spreadsheet shortens long identifiers in "
        "this way, and their last digits are lost. If these are identifiers, export them again as text."
    )
    return (Doubt(text, {"them as text": "string"}),)


def units_doubt(name: str, texts: list[str]) -> tuple[Doubt, ...]:
    """Of a column that stays text: whether it holds measurements, in several units or in one that is not known."""
    found = [match for text in texts if (match := _WITH_A_UNIT.fullmatch(text))]
    if 2 * len(found) <= len(texts) or len({match["unit"] for match in found}) > _MOST_UNITS:
        return ()
    if len(found) <= MOST_CODED_CLASSES and not any(match["decimals"] for match in found):
        return ()  # "36 months" and "60 months" do well as labels
    text = (
        f"{wording.quoted(name)} has numbers with a unit, such as {wording.quoted(found[0][0])}, and was read as text. "
        "To use them as numbers, write them all in one unit, and name that unit only in the header."
    )
    return (Doubt(text),)


def _are_phone_numbers(texts: Any, values: Floats) -> bool:
    if not np.fmin.reduce(values, initial=np.inf) >= _SMALLEST_PHONE_NUMBER:
        return False
    numbers = texts.filter(~np.isnan(values))
    return bool(pc.any(pc.starts_with(numbers, "+")).as_py() and matches(numbers, r"^\+?[0-9 ]+$").all())


def _are_padded(name: str, texts: Any, values: Floats) -> bool:
    """Instruments and banks fill amounts with zeros to one width."""
    if (values < 0).any():
        return True
    numbers = pc.unique(texts.filter(~np.isnan(values)))
    has_one_width = len(pc.unique(pc.binary_length(numbers))) == 1
    return has_one_width and len(numbers) > MOST_CODED_CLASSES and not NAME_OF_CODES.search(name)
