"""From a grid of text to a dataset: one set of rules for CSV and for Excel."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.core import Bools, Dataset, FileError, Remedy, Run, wording
from algorithms.core.arrays import column_batches
from algorithms.core.identifiers import put_aside
from algorithms.core.matching import match_attributes
from algorithms.core.schema import distinct_names
from kauri_io.cleaning import clean_text
from kauri_io.columns import TextTable, read_columns
from kauri_io.layout import Row, is_number_like, is_series, is_year, looks_like_data
from kauri_io.limits import require_cells
from kauri_io.margins import only_data
from kauri_io.reading import Reading, ReadOptions
from kauri_io.sheet import Sheet

_GIVEN_NAME = re.compile(r"column_[0-9]+")
_MEASUREMENT = re.compile(r"[-+]?[0-9]*[.,][0-9]+")


class Misfit(NamedTuple):
    """The first row of another width, which is an error unless it is a note below the table."""

    row: int
    error: FileError


@dataclass
class Grid:
    header: Row | None
    header_line: int
    columns: list[Any]  # pyarrow arrays of text, in which a null is a missing value
    line_of: Callable[[int], int]  # of a row of those arrays
    separator: str | None = None  # None for a workbook, whose numbers always have a decimal point
    line_word: str = "line"
    hidden: frozenset[int] = frozenset()  # the columns that a workbook hides
    misfit: Misfit | None = None


def read_grid(grid: Grid, options: ReadOptions, run: Run) -> Reading:
    sheet, places = _trimmed(grid, run)
    titles: Row | None = [clean_text(" ".join(grid.header[place].split())) for place in places] if grid.header else None
    if titles and options.header_row is None and _has_no_header(grid, titles, sheet, options, run):
        sheet, titles = _with_first_row(sheet, titles, grid.header_line), None
    titles, sheet, notes_from = only_data(titles, sheet, options, run)
    if grid.misfit and grid.misfit.row < notes_from:
        raise grid.misfit.error
    if notes_from < np.inf:
        titles, sheet, places = _without_columns_of_notes(titles, sheet, places)
    if len(places) == 1:
        _warn_of_other_separator([*(titles or ()), *(row[0] for row in sheet.head)], sheet, run)
    has_row_names = titles is not None and not titles[0] and _are_row_names(sheet)
    names = _names(titles, len(places), has_row_names, run)
    hidden = [index for index, place in enumerate(places) if place in grid.hidden]
    identifiers = frozenset([0, *hidden] if has_row_names else hidden)
    # Typing frees each column's text as it goes, so the places must not hold on to it.
    columns, place_of = sheet.columns, replace(sheet, columns=[]).place
    del sheet
    reading = read_columns(TextTable(names, columns, place_of, grid.separator, identifiers), options, run)
    if options.like is None:
        if has_row_names and reading.data.schema[0].identifier and names[0] not in options.ids:
            reading = replace(reading, data=put_aside(reading.data, {0: "rows"}, run))
        _warn_of_unused(reading.data, hidden, "is hidden in the sheet", options, run)
    return replace(reading, header_row=grid.header_line if titles else 0)


def _trimmed(grid: Grid, run: Run) -> tuple[Sheet, list[int]]:
    """Without empty rows and unnamed empty columns; and where each column was."""
    columns, grid.columns = grid.columns, []
    require_cells(len(columns[0]), len(columns))

    height = len(columns[0])

    def trim(batch: range, _: Run) -> Bools:
        chunks = [chunk for index in batch for chunk in getattr(columns[index], "chunks", [columns[index]])]
        cells = pc.utf8_trim_whitespace(pa.chunked_array(chunks, columns[batch.start].type)).combine_chunks()
        lengths = pc.binary_length(cells)
        if cells.null_count:
            cells, lengths = cells.fill_null(""), lengths.fill_null(1)
        for place, index in enumerate(batch):
            columns[index] = cells.slice(place * height, height)
        is_filled: Bools = lengths.to_numpy() > 0
        return is_filled.reshape(len(batch), height)

    filled = run.part(0.1).map(trim, column_batches(len(columns), height))
    rows = reduce(np.logical_or, (batch.any(axis=0) for batch in filled))
    has_cells = np.concatenate([batch.any(axis=1) for batch in filled])
    places = [i for i in range(len(columns)) if has_cells[i] or (grid.header and grid.header[i].strip())]
    if not places:
        raise FileError("it holds no table.")
    kept = [columns[i] for i in places]
    if not rows.all():
        mask = pa.array(rows)
        kept = [column.filter(mask) for column in kept]
    return Sheet(kept, np.flatnonzero(rows), grid.line_of, grid.line_word), places


def _without_columns_of_notes(
    titles: Row | None, sheet: Sheet, places: list[int]
) -> tuple[Row | None, Sheet, list[int]]:
    """A note may reach past its table, on either side."""
    kept = [i for i in range(len(places)) if (titles and titles[i]) or sheet.occurrences(i, "") < len(sheet)] or [0]
    columns = [sheet.columns[i] for i in kept]
    return titles and [titles[i] for i in kept], replace(sheet, columns=columns), [places[i] for i in kept]


def _has_no_header(grid: Grid, titles: Row, sheet: Sheet, options: ReadOptions, run: Run) -> bool:
    """Numbers in their order can be names, so such a row stays the header, with a warning."""
    if options.like is not None:
        known = options.like.schema.names
        if any(place is not None for place in match_attributes(options.like.schema.attributes, titles)):
            return False
        if all(map(_GIVEN_NAME.fullmatch, known)):
            return True
    numbers = [title for title in titles if is_number_like(title)]
    if not looks_like_data(titles, sheet.head) or (len(numbers) > 1 and all(map(is_year, numbers))):
        return False
    place = f"{grid.line_word} {grid.header_line}"
    repeats_a_label = any(row[i] == titles[i] for row in sheet.head for i in range(len(row)) if not sheet.numeric[i])
    if is_series(titles) and not repeats_a_label:
        run.warn(f"The header in {place} looks like data.", Remedy("read it as data", "header_row", 0))
        return False
    run.warn(
        f"The file was read without a header, since {place} looks like data.",
        Remedy("confirm this", "header_row", 0),
        Remedy("make it the header", "header_row", grid.header_line),
    )
    return True


def _with_first_row(sheet: Sheet, cells: Row, line: int) -> Sheet:
    columns = [
        pa.concat_arrays([pa.array([cell], rest.type), rest]) for cell, rest in zip(cells, sheet.columns, strict=True)
    ]
    line_of = sheet.line_of_origin
    origins = np.concatenate([[-1], sheet.origins])
    return Sheet(columns, origins, lambda origin: line if origin < 0 else line_of(origin), sheet.line_word)


def _are_row_names(sheet: Sheet) -> bool:
    """Of an unnamed first column: it never repeats, and is no measurement."""
    if len(sheet.columns) < 2 or len(sheet) < 2 or any(_MEASUREMENT.fullmatch(row[0]) for row in sheet.head):
        return False
    return bool(pc.count_distinct(sheet.columns[0]).as_py() == len(sheet))


def _names(titles: Row | None, width: int, has_row_names: bool, run: Run) -> list[str]:
    """Every column gets one of its own."""
    wanted = [title or f"column_{place}" for place, title in enumerate(titles or [""] * width, 1)]
    if repeated := [name for name, times in Counter(wanted).items() if times > 1]:
        run.warn(f"Several columns are named {wording.listing(repeated)}; the later ones were numbered.")
    unnamed = [name for name, title in zip(wanted, titles or (), strict=False) if not title]
    if has_row_names:
        unnamed = unnamed[1:]
    if unnamed:
        run.warn(f"The header leaves {wording.count(len(unnamed), 'column')} unnamed: {wording.listing(unnamed)}.")
    return distinct_names(wanted)


def _warn_of_unused(data: Dataset, columns: list[int], reason: str, options: ReadOptions, run: Run) -> None:
    for attribute in (data.schema[index] for index in columns):
        if attribute.identifier and attribute.name not in (*options.ids, options.target):
            kind = "nominal" if attribute.is_coded else attribute.kind
            run.warn(
                f"The column {wording.quoted(attribute.name)} {reason}, so no model learns from it.",
                Remedy("learn from it", "types", {attribute.name: kind}),
            )


def _warn_of_other_separator(cells: Row, sheet: Sheet, run: Run) -> None:
    """As when each whole line was put in quotes."""
    for name, mark in (("commas", ","), ("semicolons", ";")):
        parts = [cell.split(mark) for cell in cells]
        if parts and len(parts[0]) > 1 and len(set(map(len, parts))) == 1 and any(map(is_number_like, parts[-1])):
            run.warn(
                f"The file was read as one column, but every {sheet.line_word} seems to hold several values, "
                f"separated by {name}."
            )
