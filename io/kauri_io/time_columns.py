"""What only a whole column can tell about its times and dates."""

import math
import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from algorithms.core import Floats, wording
from algorithms.core.cells.clock import read_seconds
from algorithms.core.cells.dates import date_parts, from_day_numbers, has_short_year
from algorithms.core.cells.numbers import matches
from algorithms.core.cells.styled import Doubt

CENTURIES = {"the 1900s": "date:19xx", "the 2000s": "date:20xx"}

_ONE_UNIT = re.compile(r"[\d.]+ ?(?![ap]m)[a-z]+")  # 5m may be metres, and 1990s is a decade
_COLONS = re.compile(r"(\d+):\d\d(:\d\d)?")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_NAME_OF_DATES = re.compile(r"(?<![a-z])(?:date|datum|fecha|dob|birthda(?:te|y))(?![a-z])|(?<=[a-z])(?-i:Date)", re.I)
_NAME_OF_CODES = re.compile(r"zip|post|plz|code|fips|(?<![a-z])(?:id|no|nr)(?![a-z])", re.IGNORECASE)
_LIVING_MEMORY, _RECENT_YEARS = (7_306, 54_789), (38_353, 49_310)  # day numbers of 1920 to 2050, and 2005 to 2035
_PAST_OTHER_COUNTS = 30_000  # R, SAS and Stata count days from 1970 or 1960, and stay below this
_FEWEST_DAYS = 20


def clock_form(texts: Sequence[str]) -> Literal["", "h:mm", "h:mm:ss", "m:ss"]:
    """What 7:30 means among these texts; empty unless most are times."""
    times = [text for text in texts if not math.isnan(read_seconds(text, "h:mm"))]
    if 2 * len(times) <= len(texts) or all(map(_ONE_UNIT.fullmatch, times)):
        return ""
    clocks = [found for found in map(_COLONS.fullmatch, times) if found]
    short = [int(found[1]) for found in clocks if not found[2]]
    hours = [found[1] for found in clocks if found[2]]
    if any(re.fullmatch(r"\d+:\d\d[.,]\d+", text) for text in times):
        return "m:ss"
    if not short:
        return "h:mm:ss"
    # A stopwatch shows the hour only once there is one: 59:30, then 1:02:10.
    is_stopwatch = hours and (max(map(len, hours)) == 1 or max(short) > 24 > max(map(int, hours)))
    return "m:ss" if is_stopwatch else "h:mm"


def are_seasons(texts: Sequence[str]) -> bool:
    """2010-11 and 2011-12 are school or business years, not months."""
    spans = [_SEASON.fullmatch(text) for text in texts]
    return all(span and (int(span[1]) + 1) % 100 == int(span[2]) for span in spans)


def short_year_doubt(name: str, texts: Any, moments: Floats) -> tuple[Doubt, ...]:
    """`texts` were read as these `moments`."""
    suspects = np.flatnonzero(~matches(texts, "^[0-9]{4}|[-/., ][0-9]{4}(?:$|[ T,])"))
    for place in suspects[np.argsort(moments[suspects])][:100].tolist():
        text = texts[place].as_py()
        if has_short_year(date_parts(text)):
            reading = f"{wording.quoted(text)} was read as {wording.iso_date(moments[place])}"
            return (Doubt(f"{wording.quoted(name)} has years of two digits: {reading}.", CENTURIES),)
    return ()


def day_number_doubt(name: str, values: Floats) -> Doubt | None:
    """A date cell that has lost its format shows a number. The name must tell, or many days of recent years."""
    is_named = bool(_NAME_OF_DATES.search(name))
    low, high = _LIVING_MEMORY if is_named else _RECENT_YEARS
    if not len(values) or not low <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= high:
        return None
    days = values[~np.isnan(values)]
    if days.max() < _PAST_OTHER_COUNTS:
        return None
    if not is_named and (_NAME_OF_CODES.search(name) or (days % 1).any() or len(np.unique(days)) < _FEWEST_DAYS):
        return None
    example = f"{wording.exact(days[0])} would be {wording.iso_date(from_day_numbers(days[:1])[0])}"
    text = f"{wording.quoted(name)} was read as numbers, but they may be a spreadsheet's dates: {example}."
    return Doubt(text, {"them as dates": "date:serial"})
