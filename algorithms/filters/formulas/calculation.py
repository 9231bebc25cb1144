"""A formula whose names and operations are settled for one table, and its values for that table's rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Dataset, Run, Schema, wording
from algorithms.core.errors import nearest
from algorithms.core.kinds import parse_iso_date, spelling_key
from algorithms.filters.formulas.operations import (
    OPERATIONS,
    OTHER_WORDS,
    REPEATING,
    USAGES,
    Operation,
    Sort,
    is_missing,
)
from algorithms.filters.formulas.parsing import FormulaError, Phrase, parse_formula

MOST_COUNT = 300  # of digits or letters
ROWS_AT_ONCE = 50_000  # so that Stop acts soon


@dataclass(frozen=True)
class Constant:
    sort: Sort
    value: float | str


@dataclass(frozen=True)
class Reference:
    sort: Sort
    index: int


@dataclass(frozen=True)
class Applied:
    sort: Sort
    operation: Operation
    operands: tuple["Calculation", ...]


Calculation = Constant | Reference | Applied


def calculation_of(formula: str, schema: Schema) -> Calculation:
    return _settled(parse_formula(formula), schema)


def references(calculation: Calculation) -> Iterator[int]:
    """The attributes that it reads."""
    if isinstance(calculation, Reference):
        yield calculation.index
    elif isinstance(calculation, Applied):
        for operand in calculation.operands:
            yield from references(operand)


def calculate(calculation: Calculation, data: Dataset, run: Run) -> Array:
    """What has no answer, such as 1 / 0, is missing."""
    cells = {index: _cells(data, index) for index in set(references(calculation))}
    result = _blank(calculation.sort, len(data))
    with np.errstate(all="ignore"):
        for start in range(0, len(data), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            block = {index: column[rows] for index, column in cells.items()}
            result[rows] = _values(calculation, block, len(result[rows]), run)
    return result


def _cells(data: Dataset, index: int) -> Array:
    attribute, column = data.schema[index], data.columns[index]
    return np.array([*attribute.values, None], dtype=object)[column] if attribute.is_coded else column


def _blank(sort: Sort, rows: int) -> Array:
    return np.full(rows, None, dtype=object) if sort == "text" else np.full(rows, np.nan)


def _values(calculation: Calculation, cells: dict[int, Array], rows: int, run: Run) -> Array:
    if isinstance(calculation, Reference):
        return cells[calculation.index]
    result = _blank(calculation.sort, rows)
    if isinstance(calculation, Constant):
        result.fill(calculation.value)
        return result
    operation, operands = calculation.operation, [_values(each, cells, rows, run) for each in calculation.operands]
    run.check()
    if operation.sees_missing:
        result[:] = operation.work(*operands)
    else:
        known = ~np.any([is_missing(operand) for operand in operands], axis=0)
        result[known] = operation.work(*(operand[known] for operand in operands))
    if calculation.sort == "text":
        result[result == ""] = None
        return result
    return np.where(np.isinf(result), np.nan, result + 0.0)  # adding 0 turns -0 into 0


def _settled(phrase: Phrase, schema: Schema) -> Calculation:
    if phrase.form == "number":
        return Constant("number", float(phrase.word))
    if phrase.form == "text":
        return Constant("text", phrase.word)
    if phrase.form != "call":
        return _reference(phrase, schema)
    word, operands = OTHER_WORDS.get(phrase.word, phrase.word), [_settled(each, schema) for each in phrase.operands]
    if word == "date":
        return _date(phrase, operands)
    if word in ("=", "!="):
        _refuse_misspelt_label(phrase, operands, schema)
    while word in REPEATING and len(operands) > 2:  # in pairs, so that a long list makes no deep tree
        pairs = [operands[start : start + 2] for start in range(0, len(operands), 2)]
        operands = [_applied(word, pair, phrase) if len(pair) == 2 else pair[0] for pair in pairs]
    return _applied(word, operands, phrase)


def _reference(phrase: Phrase, schema: Schema) -> Reference:
    if phrase.form == "position":
        index: int | None = int(phrase.word) - 1
        if not 1 <= int(phrase.word) <= len(schema):
            raise FormulaError(f"The attributes are numbered from 1 to {len(schema):,}.", phrase.span)
    else:
        index = schema.find(phrase.word)
    if index is None:
        others = [name for name in schema.names if name != schema.target_name]
        raise FormulaError(
            f"There is no attribute {wording.quoted(phrase.word)}.{nearest(phrase.word, others)}", phrase.span
        )
    attribute, name = schema[index], wording.quoted(schema[index].name)
    if index == schema.target_index:
        raise FormulaError(
            f"{name} is the target. A formula cannot read it, since new rows do not have it.", phrase.span
        )
    if attribute.is_coded:
        return Reference("text", index)
    if attribute.identifier:
        raise FormulaError(f"{name} is an identifier or a further target, so no model may learn from it.", phrase.span)
    return Reference("date" if attribute.kind == "date" else "number", index)


def _date(phrase: Phrase, operands: Sequence[Calculation]) -> Constant:
    match operands:
        case [Constant("text", str(text))] if not math.isnan(moment := parse_iso_date(text)):
            return Constant("date", float(moment))
    raise FormulaError(f"Write a date as {USAGES['date']}.", phrase.span)


def _refuse_misspelt_label(phrase: Phrase, operands: Sequence[Calculation], schema: Schema) -> None:
    """Such a test would be false in every row."""
    match operands:
        case [Reference(_, index), Constant("text", str(text))] | [Constant("text", str(text)), Reference(_, index)]:
            attribute = schema[index]
            if not attribute.is_nominal or text in attribute.values:
                return
            if twins := [label for label in attribute.values if spelling_key(label) == spelling_key(text)]:
                lacking = f"{wording.quoted(attribute.name)} has no label {wording.quoted(text)}."
                raise FormulaError(lacking + nearest(text, twins), phrase.span)


def _applied(word: str, operands: Sequence[Calculation], phrase: Phrase) -> Applied:
    offered = [operation for operation in OPERATIONS if operation.word == word]
    if not offered:
        raise FormulaError(f"There is no function {wording.quoted(word)}.{nearest(word, USAGES)}", phrase.span)
    for operation in offered:
        if len(operation.takes) == len(operands) and all(map(_suits, operands, operation.takes)):
            return Applied(operation.gives, operation, tuple(operands))
    given = " and ".join(f"a {operand.sort}" for operand in operands[:4])
    shown = "-" if word == "negative" else word
    raise FormulaError(f"{wording.quoted(shown)} cannot work on {given}.{_advice(offered, operands)}", phrase.span)


def _suits(operand: Calculation, wanted: str) -> bool:
    if wanted == "count":
        return isinstance(operand, Constant) and operand.sort == "number" and operand.value in range(MOST_COUNT + 1)
    return operand.sort == wanted


def _advice(offered: Sequence[Operation], operands: Sequence[Calculation]) -> str:
    word, sorts = offered[0].word, {operand.sort for operand in operands}
    if word == "if" and len(operands) == 3:
        return " It needs a condition, and then two values of the same type."
    if word in USAGES:
        counts = any("count" in operation.takes for operation in offered)
        return f" Write it as {USAGES[word]}" + (f", with a whole number from 0 to {MOST_COUNT}." if counts else ".")
    if "date" in sorts:
        return f" Dates can be compared and subtracted. Write a date as {USAGES['date']}."
    return " Labels are texts. Compare one with a text in quotes, as in colour = 'red'."
