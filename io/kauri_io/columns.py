"""Give each column of a table of text its type, and say what was in doubt."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from algorithms.core import Dataset, Field, Run, wording
from algorithms.core.errors import MismatchError
from algorithms.core.kinds import finite, spelling_key
from algorithms.core.matching import match_names
from kauri_io.cell_types import Typed, Wish, type_column
from kauri_io.reading import Reading, ReadOptions
from kauri_io.type_names import parse_type


@dataclass
class TextTable:
    """Named columns of trimmed text, without what surrounded them in the file."""

    names: list[str]
    columns: list[Any]  # pyarrow arrays
    place_of: Callable[[int], str]  # of a row, as "line 7"
    separator: str | None  # None for a workbook, whose numbers always have a decimal point
    identifiers: frozenset[int] = frozenset()  # hidden columns and row names, which are not learnt from unless asked


def read_columns(table: TextTable, options: ReadOptions, run: Run) -> Reading:
    names, columns = table.names, table.columns
    wishes = _wishes(names, options)

    def one(index: int, column_run: Run) -> Typed:
        cells, columns[index] = columns[index], None  # the text is most of the memory
        return type_column(names[index], cells, wishes[index], column_run)

    typed = run.map(one, range(len(names)))
    pa.default_memory_pool().release_unused()
    proven = {column.decimal for column in typed} - {""}
    comma_is_decimal = proven == {","} if len(proven) == 1 else table.separator == ";"
    used = _used_by_model(names, options)
    asked = match_names([*options.types, *([options.target] if isinstance(options.target, str) else [])], names)
    fields = []
    for index, column in enumerate(typed):
        if options.like is None or index in used or column.field[0].name in options.types:
            _report(column, table, used.get(index), run)
        attribute, values = _settle_decimal_mark(column, table, comma_is_decimal, run)
        if index in table.identifiers and index not in used and index not in asked:
            attribute = replace(attribute, identifier=True)
        fields.append((attribute, values if attribute.is_coded else finite(values, attribute.name, run)))
    marks = sorted({mark for column in typed for mark in column.marks if mark})
    return Reading(Dataset.of(fields), separator=table.separator, missing_marks=tuple(marks))


def _wishes(names: list[str], options: ReadOptions) -> list[Wish]:
    wishes = [Wish()] * len(names)
    attributes = options.like.schema.attributes if options.like else ()
    for attribute, place in zip(attributes, match_names([a.name for a in attributes], names), strict=True):
        if place is not None and (names[place] == attribute.name or wishes[place].kind is None):
            order = {True: "dmy", False: "mdy", None: ""}[attribute.day_first]
            # Strings, since a new file may hold any number of unseen labels.
            kind = "string" if attribute.is_coded or attribute.identifier else attribute.kind
            wishes[place] = Wish(kind, order, attribute.values)
    for place in match_names(options.ids, names):
        if place is not None:
            wishes[place] = Wish("string")  # exported just as typed
    for text, place in zip(options.types.values(), match_names(list(options.types), names), strict=True):
        if place is not None:
            wishes[place] = Wish(*parse_type(text))
    return wishes


def _used_by_model(names: list[str], options: ReadOptions) -> dict[int, str | None]:
    """The columns that the model reads, each with its name there if it must be readable throughout."""
    if options.like is None:
        return {}
    schema = options.like.schema
    lenient = {schema.target_index, *map(schema.index, options.allow_absent)}
    indices = [*options.like.uses(), schema.target_index]
    places = match_names([schema[i].name for i in indices], names)
    return {
        at: None if i in lenient else schema[i].name for i, at in zip(indices, places, strict=True) if at is not None
    }


def _report(column: Typed, table: TextTable, strict_name: str | None, run: Run) -> None:
    attribute = column.field[0]
    name = wording.quoted(attribute.name)
    if column.stray:
        row, text, rows = column.stray
        place, content = (
            table.place_of(row),
            "dates" if attribute.kind == "date" else "numbers",
        )
        others = f" and other text in {wording.count(rows - 1, 'more row')}" if rows > 1 else ""
        if strict_name:
            message = f"{place}: the model needs {content} in {name}, but there is {wording.quoted(text)}{others}."
            raise MismatchError(message, (strict_name,))
        if attribute.is_coded:
            outcome = f"so it was read as text. To have those cells missing, set its type (--type {attribute.name}=...)"
            content = "numbers or dates"
        else:
            outcome = "which was read as missing"
        run.warn(f"{name} holds {content}, but {place} has {wording.quoted(text)}{others}, {outcome}.")
    if column.doubtful_order:
        doubt = (
            f"{name} has dates such as {column.example} that could be day first or month first. "
            f"Set its type to date:dmy or date:mdy (--type {attribute.name}=date:dmy)"
        )
        if strict_name:
            raise MismatchError(f"{doubt}.", (strict_name,))
        run.warn(f"{doubt}; until then it is text.")
    if column.unit == "%":
        run.warn(f"{name} holds percentages, read as fractions: 12% is 0.12.")
    if attribute.is_nominal:
        spellings = Counter(map(spelling_key, attribute.values))
        if twins := [label for label in attribute.values if spellings[spelling_key(label)] > 1]:
            how = "case" if len(set(map(str.casefold, twins))) < len(twins) else "spacing or spelling"
            run.warn(
                f"{name} has labels that differ only in {how}: {wording.listing(sorted(twins, key=spelling_key))}. "
                "The filter MergeCase() merges them."
            )


def _settle_decimal_mark(column: Typed, table: TextTable, comma_is_decimal: bool, run: Run) -> Field:
    """Where 1,234 fits both ways, follow the other columns, or else the separator."""
    attribute, values = column.field
    if column.if_comma is None or (table.separator is None and "," not in column.example):
        return attribute, values
    if comma_is_decimal or "," in column.example or table.separator == ";":
        mark = "comma" if comma_is_decimal else "point"
        run.warn(
            f"In {wording.quoted(attribute.name)}, {column.example} fits two styles; it was read with a decimal {mark}."
        )
    return attribute, column.if_comma if comma_is_decimal else values
