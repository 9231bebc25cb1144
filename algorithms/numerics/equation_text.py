"""Linear equations as people read them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from algorithms.core import Attribute, wording
from algorithms.core.wording import MILLISECONDS_PER_DAY

PAGE_WIDTH = 100
_FAR = 1_000  # in deviations: beyond this, a few printed digits of slope and intercept would cancel to noise


class Variable(NamedTuple):
    """What a printed coefficient multiplies: (value − origin) / unit."""

    name: str
    origin: float = 0.0
    unit: float = 1.0

    @staticmethod
    def of(attribute: Attribute, mean: float, deviation: float) -> "Variable":
        """A number as it is, unless it lies far from 0; a date in days from one near its mean."""
        if attribute.kind == "date":
            origin = mean - mean % MILLISECONDS_PER_DAY
            return Variable(f"({attribute.name}: days from {wording.iso_date(origin)})", origin, MILLISECONDS_PER_DAY)
        if not 0 < deviation < abs(mean) / _FAR:
            return Variable(attribute.name)
        origin = round(float(mean), -math.ceil(math.log10(deviation)))
        return Variable(f"({attribute.name} {signed(-origin, wording.exact(abs(origin)))})", origin)


def digits_for(value: float, deviation: float) -> int:
    """Enough significant digits to tell apart values that lie a small part of a deviation apart."""
    if not 0 < deviation < abs(value) < math.inf:
        return 4
    return min(4 + int(math.log10(abs(value)) - math.log10(deviation)), 16)


def rounded(attribute: Attribute, value: float, deviation: float) -> str:
    return attribute.text(value) if attribute.kind == "date" else wording.number(value, digits_for(value, deviation))


def signed(value: float, text: str = "") -> str:
    return f"{'-' if value < 0 else '+'} {text or wording.number(abs(value))}"


def parts(intercept: float | None, terms: Iterable[tuple[float, str]], digits: int = 4) -> list[str]:
    """["3.2", "- 0.33 * length"]. Terms of 0 are left out, and so is an intercept of None."""
    texts = [f"{signed(coefficient)} * {name}" for coefficient, name in terms if coefficient != 0]
    if intercept is not None or not texts:
        return [wording.number(intercept or 0.0, digits), *texts]
    return [texts[0].removeprefix("+ ").replace("- ", "-", texts[0].startswith("-")), *texts[1:]]


def wrapped(start: str, pieces: Iterable[str], indent: str = "    ", width: int = PAGE_WIDTH) -> str:
    """Lines that break only between pieces."""
    lines = [start]
    for piece in pieces:
        if len(lines[-1]) + len(piece) >= width and lines[-1] != start:
            lines.append(indent + piece)
        else:
            lines[-1] += f" {piece}"
    return "\n".join(lines)
