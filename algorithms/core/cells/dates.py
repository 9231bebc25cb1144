"""Dates as people and programs spell them. A month, a quarter or a week is its first day."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.cells.zones import ZONE, in_zone
from algorithms.core.run import Run

YEARS_AHEAD = 20  # how far into the future a two-digit year reaches, as in Java

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY_NUMBER_OF_1970 = 25_569
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: i for i, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    rf"(?:\s*(?P<half>[ap])\.?m\.?)?\s*(?P<zone>{ZONE})?"
)
_ZONE_AGAIN = r"(?: ?\([^()]+\)|\[[\w/+-]+\]| [A-Z]{3,4})"  # after an offset, as JavaScript, Java and Go print it
_TIME = rf"(?:(?:T|:|,?\s+(?:at\s+)?){_CLOCK}(?(zone){_ZONE_AGAIN}?))?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
_DAY, _NAME, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?", r"(?P<year>\d{4}|\d\d)"
_NEAR_YEAR = r"(?P<year>(?:1[789]|2[01])\d\d)"  # without a day, 4711-03 is more likely a code
_PERIOD = r"(?:Q(?P<quarter>[1-4])|[HS](?P<semester>[12]))"
_SHAPES = (
    rf"(?P<year>\d{{4}})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?){_TIME}",
    # With points, a short year needs padded fields, or version 1.2.10 would be a date.
    rf"(?!\d\.\d\d?\.\d\d\b|\d\d\.\d\.\d\d\b)(?P<first>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark){_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_DAY}[-/. ]*{_NAME}[-/, ]*{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_NAME}[-/ ]+{_DAY}[-/, ]+{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_NAME} +{_DAY} {_CLOCK} (?P<year>\d{{4}})",  # Java's Date.toString, and Unix
    rf"{_NEAR_YEAR}[-/ ]?{_NAME}(?:[-/ ]{_DAY}{_TIME})?",
    rf"{_NEAR_YEAR}(?:[-/](?=\d\d)|[- ]?M)(?P<month>\d\d?)",
    rf"(?P<month>\d\d?)[-/]{_NEAR_YEAR}",
    rf"{_NAME}[-/, ]*{_NEAR_YEAR}",
    rf"{_NAME}(?:-| ?')(?P<year>\d\d)",  # how a spreadsheet shows a month
    rf"{_NEAR_YEAR}[-/ ]?{_PERIOD}",
    rf"{_PERIOD}[-/ ]?{_NEAR_YEAR}",
    rf"{_NEAR_YEAR}-?W(?P<week>\d\d?)",
    rf"{_NEAR_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
)


@cache
def _shapes() -> list[re.Pattern[str]]:
    return [re.compile(shape, re.IGNORECASE) for shape in _SHAPES]


def date_parts(text: str) -> dict[str, str | None]:
    """Empty if the text has the shape of no date."""
    for shape in _shapes():
        if found := shape.fullmatch(text):
            return found.groupdict()
    return {}


def has_short_year(parts: Mapping[str, str | None]) -> bool:
    return len(parts.get("year") or "") == 2


def moment(parts: Mapping[str, str | None], century: str = "") -> float:
    """Milliseconds from 1970 for the named parts of a date; NaN if there is no such day."""

    def part(name: str, default: int = 0) -> int:
        return int(parts.get(name) or default)

    year, month, day, hour = part("year", 1970), _month(parts), part("day", 1), part("hour")
    if has_short_year(parts):
        year = _full_year(year, month, day, century)
    is_end_of_day = hour == 24 and not (part("minute") or part("second") or parts.get("half"))  # as loggers write it
    if half := parts.get("half"):
        hour = hour % 12 + 12 * (half[0] in "pP") if hour <= 12 else 24
    elif is_end_of_day:
        hour = 0
    try:
        if parts.get("week"):
            year, month, day = date.fromisocalendar(year, part("week"), 1).timetuple()[:3]
        start = in_zone(datetime(year, month, day, hour, part("minute"), part("second")), parts.get("zone") or "")
    except ValueError:
        return math.nan
    if start is None:
        return math.nan
    elapsed = start - _EPOCH + timedelta(days=part("day_of_year", 1) - 1 + is_end_of_day)
    fraction = round(1000 * float(f"0.{parts.get('fraction') or 0}"))
    return float(elapsed // timedelta(milliseconds=1) + part("millisecond") + fraction)


def _month(parts: Mapping[str, str | None]) -> int:
    if quarter := parts.get("quarter"):
        return 3 * int(quarter) - 2
    if semester := parts.get("semester"):
        return 6 * int(semester) - 5
    month = (parts.get("month") or "1").lower().rstrip(".")
    return int(month) if month.isdecimal() else _MONTHS.get(month, 0)


def _full_year(short: int, month: int, day: int, century: str) -> int:
    if century in ("19xx", "20xx"):
        return 100 * int(century[:2]) + short
    today = date.today()
    last_year = today.year if century == "past" else today.year + YEARS_AHEAD
    year = last_year - last_year % 100 + short
    return year - 100 if (year, month, day) > (last_year, today.month, today.day) else year


def from_day_numbers(days: Floats) -> Floats:
    """As spreadsheets count, to the second; NaN outside March 1900 to the year 9999, where they agree."""
    known = np.where((days >= 61) & (days < 2_958_466), days, np.nan)
    moments: Floats = 1000 * np.round((known - _DAY_NUMBER_OF_1970) * 86_400)
    return moments


def read_dates(texts: Sequence[str], run: Run, century: str = "") -> tuple[Floats, Floats]:
    """Each text read day first and month first; the two differ only for the likes of 03/04/2024."""
    readings = np.full((2, len(texts)), np.nan)
    for index, text in enumerate(texts):
        if index % 5000 == 0:
            run.check()
        parts = date_parts(text)
        if "first" in parts:
            readings[0, index] = moment(parts | {"day": parts["first"], "month": parts["other"]}, century)
            readings[1, index] = moment(parts | {"month": parts["first"], "day": parts["other"]}, century)
        elif parts:
            readings[:, index] = moment(parts, century)
    return readings[0], readings[1]
