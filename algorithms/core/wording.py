"""Numbers, dates and lists as people read them."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

MILLISECONDS_PER_DAY = 86_400_000


def exact(value: float) -> str:
    """The shortest text that reads back as the same number: 4, not 4.0."""
    return repr(float(value) + 0.0).removesuffix(".0")


def number(value: float | None, digits: int = 4) -> str:
    """About `digits` significant digits, but every digit before the point."""
    if value is None or math.isnan(value):
        return "?"
    if value == 0 or not 1e-5 <= abs(value) < 1e15:
        return f"{value + 0.0:.{digits}g}"
    text = f"{value:.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def amount(value: float | None, digits: int = 4) -> str:
    """As `number`, with thousands separators: 266,500."""
    return grouped(number(value, digits))


def grouped(figure: str) -> str:
    """Thousands separators for a number that is already text."""
    return re.sub(r"^-?\d{4,}", lambda whole: f"{int(whole[0]):,}", figure)


def read_amount(text: str) -> float:
    """A typed number, with or without thousands separators. NaN for anything else."""
    plain = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain):
        plain = plain.replace(",", "")
    try:
        return float(plain)
    except ValueError:
        return math.nan


def half_up(value: float, decimals: int = 2) -> str:
    """A weight as the textbooks print it: 15.27, 2.0."""
    if not abs(value) < 1e15:
        return number(value)
    return repr(math.floor(value * 10**decimals + 0.5 + 1e-9) / 10**decimals)


def equals(name: str, value: str) -> str:
    """`outlook = sunny`; but a bin's label brings its own sign, as in `wage ≤ 2.65` and `wage in (2.65, 4]`."""
    if value.startswith(("≤ ", "> ")):
        return f"{name} {value}"
    return f"{name} in {value}" if value.startswith("(") and value.endswith("]") else f"{name} = {value}"


def record(label: str, right: float, weight: float) -> str:
    """`yes, right on 4 of 5 rows`."""
    return f"{label}, correct for {number(right)} of {count(weight, 'row')}" if weight else label


def percent(share: float | None, decimals: int = 1) -> str:
    return "?" if share is None or math.isnan(share) else f"{100 * share:.{decimals}f}%"


def iso_date(milliseconds: float) -> str:
    """A moment in ISO 8601, without a time of day where that is midnight."""
    if not abs(milliseconds) < 2**62:  # an equation can predict past any calendar
        return f"{number(milliseconds)} ms"
    whole = round(milliseconds)
    text = str(np.datetime64(whole, "ms")).replace("T", " ")
    return text.removesuffix(".000") if whole % MILLISECONDS_PER_DAY else text.split(" ")[0]


def count(amount: float, noun: str, plural: str = "") -> str:
    """1 row, 1,000 rows."""
    figure = f"{round(amount, 2):,}".removesuffix(".0")
    return f"{figure} {noun if amount == 1 else plural or noun + 's'}"


def shorten(text: str, most: int = 60) -> str:
    line = " ".join(text.splitlines())
    return line if len(line) <= most else line[: most - 1] + "…"


def quoted(text: str) -> str:
    """A long name keeps its end, which is often all that tells it from its neighbours."""
    line = " ".join(text.splitlines())
    return f'"{line}"' if len(line) <= 60 else f'"{line[:39]}…{line[-20:]}"'


def listing(names: Iterable[str], most: int = 5) -> str:
    """Quoted names as in a sentence, cut off after `most`."""
    every = list(names)
    shown = [quoted(name) for name in every[:most]]
    if len(every) > most:
        shown.append(f"{len(every) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def aligned(rows: Sequence[Sequence[str]], left: Iterable[int] = (0,)) -> str:
    """Rows of cells as fixed-width text; the columns in `left` align left, the rest right."""
    flush_left = set(left)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place in flush_left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
