"""Give each column of a table of text its type."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from algorithms.core import Attribute, Dataset, Field, Floats, Run, wording
from algorithms.core.arrays import column_batches
from algorithms.core.cells.styled import DECIMAL_MARKS
from algorithms.core.kinds import finite
from algorithms.core.matching import match_names
from algorithms.core.new_values import without_marks
from kauri_io.cell_types import Typed, Wish, type_column
from kauri_io.column_warnings import report_doubts
from kauri_io.reading import Reading, ReadOptions
from kauri_io.time_columns import day_number_doubt
from kauri_io.type_names import with_type
from kauri_io.wide_columns import FEWEST_COLUMNS, MOST_ROWS, type_together
from kauri_io.wishes import by_place, known_to_model, type_remedies, with_marks

_NO_WISH = Wish()


@dataclass
class TextTable:
    """Named columns of trimmed text, without what surrounded them in the file."""

    names: list[str]
    columns: list[Any]  # pyarrow arrays
    place_of: Callable[[int], str]  # of a row, as "line 7"
    separator: str | None  # None for a workbook, whose numbers always have a decimal point
    identifiers: frozenset[int] = frozenset()  # hidden columns and row names, which are not learnt from unless asked


def read_columns(table: TextTable, options: ReadOptions, run: Run) -> Reading:
    names = table.names
    known, types = known_to_model(names, options), by_place(options.types, names)
    wishes = _wishes(table, known, options)

    typed = _typed(table, wishes, run)
    pa.default_memory_pool().release_unused()
    proven = {column.decimal for column in typed} - {""}
    file_decimal = proven.pop() if len(proven) == 1 else ""
    used = _used_by_model(known, options)
    asked = {*used, *types, *match_names([options.target] if options.target else [], names)}
    fields = []
    for index, column in enumerate(typed):
        attribute, values = column.field
        is_guess = options.like is None and index not in types and _is_plain_number(attribute)
        if is_guess and (doubt := day_number_doubt(names[index], values)):
            column.doubts += (doubt,)
        is_identifier = index in table.identifiers and index not in asked
        if index in asked or (options.like is None and not is_identifier):
            report_doubts(column, table.place_of, used.get(index), options, run)
        if attribute.kind == "numeric":
            if not wishes[index].by_cell:
                attribute, values = _with_its_style(column, table, file_decimal, options, run)
            values = finite(values, attribute.name, run)
        fields.append((replace(attribute, identifier=True) if is_identifier else attribute, values))
    marks = sorted({mark for column in typed for mark in column.marks if mark})
    return Reading(Dataset.of(fields), separator=table.separator, missing_marks=tuple(marks))


def _typed(table: TextTable, wishes: list[Wish], run: Run) -> list[Typed]:
    names, columns = table.names, table.columns
    rows = len(columns[0])
    is_wide = len(names) >= FEWEST_COLUMNS and 0 < rows <= MOST_ROWS

    def some(batch: range, batch_run: Run) -> list[Typed]:
        quick: dict[int, Typed | None] = {}
        if is_wide and (free := [index for index in batch if wishes[index] is _NO_WISH]):
            found = type_together([names[index] for index in free], [columns[index] for index in free], batch_run)
            quick = dict(zip(free, found, strict=True))
        typed = []
        for index in batch:
            batch_run.check()
            cells, columns[index] = columns[index], None  # the text is most of the memory
            typed.append(quick.get(index) or type_column(names[index], cells, wishes[index], batch_run))
        return typed

    return list(chain.from_iterable(run.map(some, column_batches(len(names), rows))))


def _is_plain_number(attribute: Attribute) -> bool:
    return attribute.kind == "numeric" and not attribute.style.unit and not attribute.style.clock


def _wishes(table: TextTable, known: dict[int, Attribute], options: ReadOptions) -> list[Wish]:
    names = table.names
    types, marks = by_place(options.types, names), by_place(options.missing, names)
    ids = {place for place in match_names(options.ids, names) if place is not None}
    wishes = [_NO_WISH] * len(names)
    for place in {*known, *types, *marks, *ids}:
        wanted = with_marks(known.get(place, Attribute(names[place])), marks.get(place, ()))
        kind = None
        if place in types:
            wanted = with_type(wanted, types[place])
            kind = wanted.kind
        elif place in ids or wanted.identifier or wanted.is_coded or wanted.retyped_from == "date":
            kind = "string"  # exported just as typed, and with any number of unseen labels
        elif place in known:
            kind = wanted.kind
        by_cell, from_workbook = place in known, table.separator is None
        wishes[place] = Wish(kind, wanted.style, wanted.day_first, wanted.values, by_cell, from_workbook)
    return wishes


def _used_by_model(known: dict[int, Attribute], options: ReadOptions) -> dict[int, str | None]:
    """The columns that the model reads, each with its name there if it must be readable throughout."""
    if options.like is None:
        return {}
    schema = options.like.schema
    lenient = {schema.target_index, *map(schema.index, options.allow_absent)}
    read = [index for index in [*options.like.uses(), schema.target_index] if index is not None]
    needs = {schema[i].name: None if i in lenient else schema[i].name for i in read}
    return {place: needs[attribute.name] for place, attribute in known.items() if attribute.name in needs}


def _with_its_style(column: Typed, table: TextTable, file_decimal: str, options: ReadOptions, run: Run) -> Field:
    """A column of numbers, with what a model must know to read more of them."""
    attribute, values = column.field
    style, decimal = attribute.style, attribute.style.decimal or column.decimal or file_decimal
    has_commas = "," in column.example
    if column.if_comma is not None and (table.separator is not None or has_commas):
        # Where 1,234 fits both ways, follow the other columns, or else the separator.
        decimal = decimal or ("," if table.separator == ";" else ".")
        if decimal == ",":
            values = column.if_comma
        if decimal == "," or has_commas or table.separator == ";":
            mark = "comma" if decimal == "," else "point"
            run.warn(
                f"In {wording.quoted(attribute.name)}, {column.example} can be read in two ways. It was read with a "
                f"decimal {mark}.",
                *type_remedies(attribute.name, DECIMAL_MARKS, options),
            )
    elif column.if_comma is not None:
        decimal = "."
    if decimal == ",":
        style = replace(style, decimal=",")
    elif decimal and column.has_commas:
        style = replace(style, decimal=".")
    if style.unit == "%" and not style.per_hundred:
        style = replace(style, largest_fraction=_largest_fraction(without_marks((attribute, values), run)[1]))
    return (attribute if style is attribute.style else replace(attribute, style=style)), values


def _largest_fraction(values: Floats) -> float:
    """Some way above those seen. Where all were up to 100%, anything above 1 has lost its sign."""
    largest = float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
    return min(3 * largest, 1.0) if largest <= 1 else 2 * largest
