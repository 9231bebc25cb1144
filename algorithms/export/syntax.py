"""The pieces of SQL. Users' text gets in through `quoted` and `comment` alone."""

import math
import textwrap
from collections.abc import Iterable, Sequence

import numpy as np

from algorithms.core import KauriError, wording

ALWAYS, NEVER = "1 = 1", "1 = 0"  # not every database has TRUE and FALSE
LONGEST_CHAIN = 50  # databases parse a + b + c as nested, and limit the nesting
INDENT = "  "
ZERO = "zero"  # the name of a double, which keeps PostgreSQL from calculating in decimals
MOST_CHARACTERS = 10_000_000  # MariaDB takes a query of 16 MB

Lines = list[str]  # a label may hold a line break, so text is indented by these and never split


class SqlAllowance:
    """Refuses SQL that no database would take, before all of it is written."""

    def __init__(self) -> None:
        self._left = MOST_CHARACTERS

    def spend(self, text: str) -> None:
        self.foresee(len(text))
        self._left -= len(text)

    def foresee(self, characters: int) -> None:
        if characters > self._left:
            raise KauriError(
                f"The SQL for this model would exceed the limit of {MOST_CHARACTERS:,} characters. Score a file "
                "instead, or train a smaller model, such as Additive or GradientBoosting(bags=1)."
            )


def quoted(words: str, mark: str) -> str:
    if "\0" in words:
        raise KauriError(f"SQL cannot hold the null character in {wording.quoted(printable(words))}.")
    return mark + words.replace(mark, 2 * mark) + mark


def printable(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in words)


def comment(words: str) -> Lines:
    return [f"-- {line}" for line in textwrap.wrap(printable(words), 110, break_on_hyphens=False)]


def real(value: float) -> str:
    """With an exponent, since databases take 0.5 for a decimal, with arithmetic of its own."""
    if not math.isfinite(value):
        raise KauriError("This model holds a number that is too large for SQL.")
    text = wording.exact(value)
    return text if "e" in text else f"{text}e0"


def bound(value: float) -> str:
    """For comparing. A decimal of up to 15 digits turns into the right double."""
    text = wording.exact(value)
    return text if len(text) <= 15 else real(value)


def signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {real(abs(value))}"


def moment(milliseconds: float) -> str:
    return quoted(str(np.datetime64(math.floor(milliseconds), "ms")).replace("T", " "), "'")


def among(value: str, options: Sequence[str], negated: bool = False) -> str:
    if not options:
        return ALWAYS if negated else NEVER
    if len(options) == 1:
        return f"{value} {'<>' if negated else '='} {options[0]}"
    return f"{value} {'NOT IN' if negated else 'IN'} ({', '.join(options)})"


def all_of(tests: Iterable[str]) -> str:
    kept = [test for test in tests if test != ALWAYS]
    return NEVER if NEVER in kept else " ".join(chain(kept, "AND")) or ALWAYS


def any_of(tests: Iterable[str]) -> str:
    kept = [test for test in tests if test != NEVER]
    if len(kept) < 2 or ALWAYS in kept:
        return ALWAYS if ALWAYS in kept else next(iter(kept), NEVER)
    return f"({' '.join(chain(kept, 'OR'))})"


def chain(parts: Sequence[str], operator: str) -> Lines:
    """A line for each part."""
    return chain_of_blocks([[part] for part in parts], operator)


def chain_of_blocks(parts: Sequence[Lines], operator: str) -> Lines:
    """With brackets around stretches of a long chain."""
    blocks = [list(part) for part in parts]
    stretch = LONGEST_CHAIN
    while stretch < len(blocks):
        for start in range(0, len(blocks), stretch):
            blocks[start][0] = f"({blocks[start][0]}"
            blocks[min(start + stretch, len(blocks)) - 1][-1] += ")"
        stretch *= LONGEST_CHAIN
    for block in blocks[1:]:
        block[0] = f"{operator} {block[0]}"
    return [line for block in blocks for line in block]


def total(parts: Sequence[str]) -> Lines:
    return chain(parts, "+") or [ZERO]


def listed(parts: Sequence[Lines]) -> Lines:
    """With commas between the parts."""
    lines: Lines = []
    for part in parts:
        if lines:
            lines[-1] += ","
        lines += part
    return lines


def inline(lines: Lines) -> str:
    return " ".join(line.lstrip() for line in lines)


def either(test: str, then: str, otherwise: str = ZERO) -> str:
    return f"CASE WHEN {test} THEN {then} ELSE {otherwise} END"


def case(branches: Iterable[tuple[str, str]], otherwise: str) -> Lines:
    whens = [f"WHEN {test} THEN {answer}" for test, answer in branches if test != NEVER]
    return ["CASE", *indented([*whens, f"ELSE {otherwise}"]), "END"] if whens else [otherwise]


def highest(names: Sequence[str]) -> Lines:
    """Not every database has GREATEST."""
    leads = [all_of(f"{name} >= {other}" for other in names[place:]) for place, name in enumerate(names[:-1], 1)]
    return case(zip(leads, names[:-1], strict=True), names[-1])


def indented(lines: Iterable[str]) -> Lines:
    return [INDENT + line for line in lines]
