"""How a column was written in its source, so that a model can read new rows in the same way."""

import math
from dataclasses import dataclass, field
from typing import Literal

from algorithms.core.stored import Stored

Century = Literal["", "past", "19xx", "20xx"]


@dataclass(frozen=True)
class Style(Stored, tag="style"):
    """The defaults describe plain numbers and dates, and stand for a source that told nothing."""

    decimal: Literal["", ".", ","] = ""
    unit: str = ""  # "%", a currency, or a unit such as kg
    largest_fraction: float = math.inf  # in a column of percentages, a larger number has only lost its sign
    per_hundred: bool = False  # 12% is 12, not 0.12
    clock: Literal["", "h:mm", "h:mm:ss", "m:ss"] = ""  # times and durations, held as seconds: what 7:30 means
    limits: bool = False  # <0.5 is 0.5
    flags: bool = False  # 12.3 p is 12.3
    pattern: str = ""  # of dates, in Java's letters
    century: Century = ""  # of two-digit years; by default 80 years back and 20 ahead
    missing: tuple[str, ...] = ()  # further marks of a missing value
    day_numbers: bool = False  # a number among dates counts days as a spreadsheet does: 45292 is 2024-01-01
    whole_days: bool = field(default=False, compare=False)  # no date had a time of day; only for showing


PLAIN = Style()
