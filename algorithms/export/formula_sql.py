"""A formula as SQL. Numbers are doubles, dates are texts of one length, and what has no answer is NULL."""

from collections.abc import Callable
from typing import NamedTuple

from algorithms.export import syntax
from algorithms.export.dialects import SqlDialect
from algorithms.export.query import Query
from algorithms.filters.formulas.calculation import Applied, Calculation, Constant, Reference
from algorithms.filters.formulas.operations import DAY, LONGEST_TEXT

LONGEST_UNNAMED = 150  # characters; SQLite's parser takes little nesting
ONE = f"({syntax.ZERO} + 1)"

_OPPOSITES = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_DATE_PLACES = {"year": (1, 4), "month": (6, 2), "day": (9, 2), "hour": (12, 2), "minute": (15, 2), "second": (18, 6)}
_LARGEST_EXPONENT = 709  # beyond it some databases stop with an error

# {0} and {1} stand for the operands.
_TEMPLATES = {
    "+": "({0} + {1})",
    "-": "({0} - {1})",
    "*": "({0} * {1})",
    "/": "({0} / NULLIF({1}, 0))",
    "%": "({0} - {1} * FLOOR({0} / NULLIF({1}, 0)))",
    "^": (
        "CASE WHEN {0} = 0 AND {1} < 0 OR {0} < 0 AND {1} <> FLOOR({1}) THEN NULL "
        f"WHEN {{1}} * LN(ABS(NULLIF({{0}}, 0))) > {_LARGEST_EXPONENT} THEN NULL "
        f"WHEN {{1}} * LN(ABS(NULLIF({{0}}, 0))) < -{_LARGEST_EXPONENT} THEN {syntax.ZERO} ELSE POWER({{0}}, {{1}}) END"
    ),
    "negative": f"({syntax.ZERO} - {{0}})",
    "abs": "ABS({0})",
    "sqrt": "SQRT(CASE WHEN {0} >= 0 THEN {0} END)",
    "exp": (
        f"CASE WHEN {{0}} < -{_LARGEST_EXPONENT} THEN {syntax.ZERO} "
        f"WHEN {{0}} <= {_LARGEST_EXPONENT} THEN EXP({{0}}) END"
    ),
    "log": "LN(CASE WHEN {0} > 0 THEN {0} END)",
    "log10": "LOG10(CASE WHEN {0} > 0 THEN {0} END)",
    "floor": "FLOOR({0})",
    "ceil": "CEIL({0})",
    "sin": "SIN({0})",
    "cos": "COS({0})",
    "tan": "TAN({0})",
    "min": "CASE WHEN {0} <= {1} THEN {0} WHEN {0} > {1} THEN {1} END",
    "max": "CASE WHEN {0} >= {1} THEN {0} WHEN {0} < {1} THEN {1} END",
    "if": "CASE WHEN {0} <> 0 THEN {1} WHEN {0} = 0 THEN {2} END",
    "missing": f"CASE WHEN {{0}} IS NULL THEN {ONE} ELSE {syntax.ZERO} END",
    "fill": "COALESCE({0}, {1})",
    "not": f"CASE WHEN {{0}} = 0 THEN {ONE} WHEN {{0}} <> 0 THEN {syntax.ZERO} END",
    "and": f"CASE WHEN {{0}} = 0 OR {{1}} = 0 THEN {syntax.ZERO} WHEN {{0}} <> 0 AND {{1}} <> 0 THEN {ONE} END",
    "or": f"CASE WHEN {{0}} <> 0 OR {{1}} <> 0 THEN {ONE} WHEN {{0}} = 0 AND {{1}} = 0 THEN {syntax.ZERO} END",
    "lower": "LOWER({0})",
    "upper": "UPPER({0})",
    "trim": "NULLIF(TRIM({0}), '')",
}


class _Written(NamedTuple):
    sql: str
    is_text: bool
    is_plain: bool  # a name or a constant, which costs nothing to repeat


def formula_value(calculation: Calculation, query: Query, read: Callable[[int], str]) -> str:
    """The name of its value. `read` gives the value of the attribute at a position."""
    written = _write(calculation, query, read)
    return query.derive(written.sql, written.is_text)


def _write(calculation: Calculation, query: Query, read: Callable[[int], str]) -> _Written:
    is_text = calculation.sort != "number"
    if isinstance(calculation, Constant):
        return _Written(_constant(calculation, query.dialect), is_text, is_plain=True)
    if isinstance(calculation, Reference):
        sql = read(calculation.index)
        return _Written(sql, is_text, sql.isidentifier())
    template, operands = _template(calculation, query.dialect), []
    for place, operand in enumerate(calculation.operands):
        written = _write(operand, query, read)
        is_costly = template.count(f"{{{place}}}") > 1 or len(written.sql) > LONGEST_UNNAMED
        operands.append(
            query.derive(written.sql, written.is_text) if is_costly and not written.is_plain else written.sql
        )
    return _Written(template.format(*operands), is_text, is_plain=False)


def _constant(constant: Constant, dialect: SqlDialect) -> str:
    if isinstance(constant.value, str):
        return f"({dialect.whole_text(dialect.text(constant.value))})"
    if constant.sort == "date":
        return syntax.moment(constant.value)
    return f"({syntax.ZERO} + {syntax.real(constant.value)})"


def _template(applied: Applied, dialect: SqlDialect) -> str:
    word, last = applied.operation.word, applied.operands[-1]
    count = int(last.value) if isinstance(last, Constant) and applied.operation.takes[-1] == "count" else 0
    if (sign := word.replace("!=", "<>")) in _OPPOSITES:
        return _truth(f"{{0}} {sign} {{1}}", f"{{0}} {_OPPOSITES[sign]} {{1}}")
    if applied.operation.takes[0] == "date" and applied.sort == "number" and word != "missing":
        return _of_dates(word, dialect)
    length = dialect.letters("{0}")
    match word:
        case "round":
            scale = syntax.real(10.0**count)
            return f"(SIGN({{0}}) * FLOOR(ABS({{0}}) * {scale} + 5e-1) / {scale})"
        case "length":
            return f"({syntax.ZERO} + {length})"
        case "left":
            return f"NULLIF(SUBSTR({{0}}, 1, {count}), '')"
        case "right":
            return f"NULLIF(SUBSTR({{0}}, CASE WHEN {length} > {count} THEN {length} - {count} + 1 ELSE 1 END), '')"
        case "contains":
            rest = dialect.letters("REPLACE({0}, {1}, '')")
            return _truth(f"{rest} < {length}", f"{rest} = {length}")
        case "join":
            return f"SUBSTR({dialect.joined('{0}', '{1}')}, 1, {LONGEST_TEXT})"
    return _TEMPLATES[word]


def _truth(holds: str, fails: str) -> str:
    return f"CASE WHEN {holds} THEN {ONE} WHEN {fails} THEN {syntax.ZERO} END"


def _of_dates(word: str, dialect: SqlDialect) -> str:
    """By arithmetic on the digits, since databases share no functions of dates."""

    def part(name: str, date: str = "{0}") -> str:
        start, length = _DATE_PLACES[name]
        return dialect.parsed(f"SUBSTR({date}, {start}, {length})")

    def day_number(date: str) -> str:
        """Years begin in March here, which puts the leap day at the end. A multiple of 7 is a Tuesday."""
        is_early = f"FLOOR((14 - {part('month', date)}) / 12)"
        year, month = f"({part('year', date)} - {is_early})", f"({part('month', date)} + 12 * {is_early} - 3)"
        leap_days = f"FLOOR({year} / 4) - FLOOR({year} / 100) + FLOOR({year} / 400)"
        return f"(365 * {year} + {leap_days} + FLOOR((153 * {month} + 2) / 5) + {part('day', date)})"

    def moment(date: str) -> str:
        clock = f"3600000 * {part('hour', date)} + 60000 * {part('minute', date)}"
        return f"({DAY} * {day_number(date)} + {clock} + FLOOR(1000 * {part('second', date)} + 5e-1))"

    if word == "-":
        return f"(({moment('{0}')} - {moment('{1}')}) / {DAY})"
    if word == "weekday":
        from_monday = f"({day_number('{0}')} + 1)"
        return f"({from_monday} - 7 * FLOOR({from_monday} / 7) + 1)"
    return f"FLOOR(({part('month')} + 2) / 3)" if word == "quarter" else part(word)
