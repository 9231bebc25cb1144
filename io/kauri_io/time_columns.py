"""What only a whole column can tell about its times and dates."""

import math
import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from algorithms.core import Floats, wording
from algorithms.core.cells.clock import read_seconds
from algorithms.core.cells.dates import date_parts, has_short_year
from algorithms.core.cells.numbers import matches
from algorithms.core.cells.styled import Doubt

CENTURIES = {"the 1900s": "date:19xx", "the 2000s": "date:20xx"}

_ONE_UNIT = re.compile(r"[\d.]+ ?(?![ap]m)[a-z]+")  # 5m may be metres, and 1990s is a decade
_COLONS = re.compile(r"(\d+):\d\d(:\d\d)?")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")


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
