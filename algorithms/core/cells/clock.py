"""Times of day and durations, as seconds: 07:30, 7:30 PM, 1:23.45, 2 days 03:00:00, 1h 30m, PT90M."""

import math
import re

_CLOCK = re.compile(
    r"(?:(?P<days>-?\d{1,6}) days?,? \+?)?(?P<minus>-)?(?P<first>\d{1,4})"
    r"(?::(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))?)?"
    r"(?:\s?(?P<half>[ap])\.?m\.?)?",
    re.IGNORECASE,
)
_AMOUNT = r"(\d{1,9}(?:\.\d+)?)"
_IN_UNITS = [
    re.compile(rf"P(?:{_AMOUNT}D)?T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?"),
    re.compile(
        rf"(?:{_AMOUNT} ?d(?:ays?)?,? ?)?(?:{_AMOUNT} ?h(?:rs?|ours?)?,? ?)?"
        rf"(?:{_AMOUNT} ?m(?:ins?|inutes?)?,? ?)?(?:{_AMOUNT} ?s(?:ecs?|econds?)?)?"
    ),
    re.compile(r"()(\d\d?)h([0-5]\d)()"),  # 7h30
]
_WITH_A_POINT = re.compile(r"(\d\d?)[.,]([0-5]\d)")
_SECONDS_IN = (86_400, 3600, 60, 1)


def read_seconds(text: str, form: str) -> float:
    """NaN if the text is no time. `form` says what 7:30 means: minutes under m:ss, and else hours."""
    found = _CLOCK.fullmatch(text)
    if found and (found["second"] or found["half"]):
        return _on_a_clock(found, form)
    for shape in _IN_UNITS:
        if (found := shape.fullmatch(text)) and any(found.groups()):
            return sum(float(amount or 0) * size for amount, size in zip(found.groups(), _SECONDS_IN, strict=True))
    return math.nan


def number_as_seconds(text: str, number: float, form: str) -> float:
    """A bare number among times. Beside 7:30 as hours, 8 and 7.5 are hours and 9.12 is 9:12; any other is seconds."""
    if form != "h:mm" or not 0 <= number <= 24:
        return number
    if found := _WITH_A_POINT.fullmatch(text):
        return 3600 * int(found[1]) + 60 * int(found[2])
    return round(3600 * number, 3)


def _on_a_clock(found: re.Match[str], form: str) -> float:
    hours, minutes, seconds = (int(part or 0) for part in found.group("first", "second", "third"))
    if half := found["half"]:
        if hours > 12:
            return math.nan
        hours = hours % 12 + (12 if half in "pP" else 0)
    elif not found["third"] and (found["fraction"] or form == "m:ss"):
        hours, minutes, seconds = 0, hours, minutes
    total = float(f"{3600 * hours + 60 * minutes + seconds}.{found['fraction'] or 0}")
    return 86_400 * int(found["days"] or 0) + (-total if found["minus"] else total)


def clock_text(seconds: float, form: str) -> str:
    """07:30, with seconds only where there are some or where 07:30 would mean minutes."""
    minutes, milliseconds = divmod(round(abs(seconds) * 1000), 60_000)
    text = f"{'-' if seconds < 0 else ''}{minutes // 60:02}:{minutes % 60:02}"
    if not milliseconds and form != "m:ss":
        return text
    return f"{text}:{milliseconds / 1000:06.3f}".rstrip("0").removesuffix(".")
