"""What a formula can do. Numbers and dates are floats with NaN for missing, and texts are objects with None."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from algorithms.core import Array

Sort = Literal["number", "text", "date"]
Wanted = Literal["number", "text", "date", "count"]  # a count is a whole number that is written out

DAY = 86_400_000  # milliseconds
LONGEST_TEXT = 10_000  # of a joined text
SORTS: tuple[Sort, ...] = ("number", "text", "date")


@dataclass(frozen=True)
class Operation:
    word: str
    takes: tuple[Wanted, ...]
    gives: Sort
    work: Callable[..., Array]
    sees_missing: bool = False  # otherwise a missing operand makes the result missing


def is_missing(values: Array) -> Array:
    missing: Array = np.equal(values, None) if values.dtype == object else np.isnan(values)  # type: ignore[call-overload]
    return missing


def _choose(condition: Array, then: Array, otherwise: Array) -> Array:
    chosen = np.where(condition != 0, then, otherwise)
    chosen[np.isnan(condition)] = None if chosen.dtype == object else np.nan
    return chosen


def _both(left: Array, right: Array) -> Array:
    """One false side decides, even if the other is missing."""
    return np.where((left == 0) | (right == 0), 0.0, np.where(np.isnan(left) | np.isnan(right), np.nan, 1.0))


def _either(left: Array, right: Array) -> Array:
    return 1 - _both(1 - np.abs(np.sign(left)), 1 - np.abs(np.sign(right)))


def _rounded(values: Array, digits: Array | float = 0.0) -> Array:
    """Halves go away from 0, as in a spreadsheet."""
    rounded: Array = np.sign(values) * np.floor(np.abs(values) * 10.0**digits + 0.5) / 10.0**digits
    return rounded


def _moments(dates: Array, unit: str) -> Array:
    """Whole years, months or days from the start of 1970."""
    return np.floor(dates).astype("datetime64[ms]").astype(f"datetime64[{unit}]")


def _day_of_month(dates: Array) -> Array:
    days: Array = (_moments(dates, "D") - _moments(dates, "M")).astype(np.int64) + 1
    return days


def _each(work: Callable[..., Any]) -> Callable[..., Array]:
    """Row by row, for texts."""
    return lambda *operands: np.frompyfunc(work, len(operands), 1)(*operands)


_ARITHMETIC: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "%": lambda left, right: left - right * np.floor(left / right),
    "^": np.power,
}
_OF_A_NUMBER: dict[str, Callable[..., Array]] = {
    "negative": np.negative,
    "not": lambda values: values == 0,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": _rounded,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
}
_OF_A_DATE: dict[str, Callable[..., Array]] = {
    "year": lambda dates: _moments(dates, "Y").astype(np.int64) + 1970,
    "quarter": lambda dates: _moments(dates, "M").astype(np.int64) % 12 // 3 + 1,
    "month": lambda dates: _moments(dates, "M").astype(np.int64) % 12 + 1,
    "day": _day_of_month,
    "weekday": lambda dates: (dates // DAY + 3) % 7 + 1,  # 1970 began on a Thursday
    "hour": lambda dates: dates // 3_600_000 % 24,
    "minute": lambda dates: dates // 60_000 % 60,
}
_EQUALITIES = {"=": operator.eq, "!=": operator.ne}
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ORDERED: tuple[Sort, ...] = ("number", "date")


def _fill(values: Array, instead: Array) -> Array:
    return np.where(is_missing(values), instead, values)


OPERATIONS = (
    *(Operation(sign, ("number", "number"), "number", work) for sign, work in _ARITHMETIC.items()),
    *(Operation(word, ("number",), "number", work) for word, work in _OF_A_NUMBER.items()),
    *(Operation(word, ("date",), "number", work) for word, work in _OF_A_DATE.items()),
    *(Operation(sign, (sort, sort), "number", work) for sign, work in _EQUALITIES.items() for sort in SORTS),
    *(Operation(sign, (sort, sort), "number", work) for sign, work in _ORDERINGS.items() for sort in _ORDERED),
    *(Operation("min", (sort, sort), sort, np.minimum) for sort in _ORDERED),
    *(Operation("max", (sort, sort), sort, np.maximum) for sort in _ORDERED),
    *(Operation("if", ("number", sort, sort), sort, _choose, sees_missing=True) for sort in SORTS),
    *(Operation("missing", (sort,), "number", is_missing, sees_missing=True) for sort in SORTS),
    *(Operation("fill", (sort, sort), sort, _fill, sees_missing=True) for sort in SORTS),
    Operation("and", ("number", "number"), "number", _both, sees_missing=True),
    Operation("or", ("number", "number"), "number", _either, sees_missing=True),
    Operation("round", ("number", "count"), "number", _rounded),
    Operation("-", ("date", "date"), "number", lambda later, earlier: (later - earlier) / DAY),
    Operation("length", ("text",), "number", _each(len)),
    Operation("lower", ("text",), "text", _each(str.lower)),
    Operation("upper", ("text",), "text", _each(str.upper)),
    Operation("trim", ("text",), "text", _each(lambda text: text.strip(" "))),
    Operation("left", ("text", "count"), "text", _each(lambda text, count: text[: int(count)])),
    Operation("right", ("text", "count"), "text", _each(lambda text, count: text[max(len(text) - int(count), 0) :])),
    Operation("contains", ("text", "text"), "number", _each(operator.contains)),
    Operation("join", ("text", "text"), "text", _each(lambda left, right: (left + right)[:LONGEST_TEXT])),
)

REPEATING = ("min", "max", "fill", "join")  # they take two values or more
OTHER_WORDS = {"ln": "log", "ifelse": "if", "coalesce": "fill", "len": "length", "concat": "join", "pow": "^"}

# How each function is written, for completion and for messages.
USAGES = {
    "if": "if(condition, then, otherwise)",
    "missing": "missing(value)",
    "fill": "fill(value, instead)",
    "min": "min(a, b, ...)",
    "max": "max(a, b, ...)",
    **{word: f"{word}(number)" for word in _OF_A_NUMBER if word not in ("negative", "not")},
    "round": "round(number, 2)",
    **{word: f"{word}(date)" for word in _OF_A_DATE},
    "date": 'date("2024-03-31")',
    **{word: f"{word}(text)" for word in ("length", "lower", "upper", "trim")},
    "left": "left(text, 3)",
    "right": "right(text, 3)",
    "contains": "contains(text, part)",
    "join": "join(text, text, ...)",
}
