"""Leave out the rows that are no data, and name them: more header rows, totals, notes, other tables, empty rows."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from algorithms.core import Remedy, Run, wording
from kauri_io.cleaning import clean_text
from kauri_io.headers import further_header_rows, joined_names, repeated_headers, words_above_numbers
from kauri_io.layout import Row
from kauri_io.limits import require_cells
from kauri_io.notes import find_notes
from kauri_io.reading import ReadOptions
from kauri_io.second_table import SecondTable, find_second_table
from kauri_io.sheet import Sheet
from kauri_io.statistics_rows import find_statistics
from kauri_io.totals import doubtful_total, find_totals

_KEEP = Remedy("keep every row", "keep_rows", True)


def only_data(titles: Row | None, sheet: Sheet, options: ReadOptions, run: Run) -> tuple[Row | None, Sheet, float]:
    """The columns' titles, the rows of data, and the origin of the first row below the table."""
    second = find_second_table(titles, sheet)
    first_table = sheet.without(range(second.start, len(sheet))) if second else sheet
    notes = find_notes(first_table)
    notes_from = float(sheet.origins[notes.start]) if notes.start < len(sheet) else np.inf
    if options.keep_rows:
        return titles, sheet if options.like is None else _with_empty_rows(sheet), notes_from
    body = first_table.without(notes)
    if options.like is not None:
        _name_empty_rows(body, run)
    if titles:
        if again := repeated_headers(titles, body):
            run.warn(f"Left out {body.places(again)}, where the header is repeated.", _KEEP)
            body = body.without(again)
        titles, body = _whole_header(titles, body, run)
    if statistics := find_statistics(body):
        label = wording.quoted(_first_text(body.row(statistics.start)))
        run.warn(f"Left out {body.places(statistics)} as totals or statistics of other rows ({label}).", _KEEP)
        body = body.without(statistics)
    totals = find_totals(body)
    if totals:
        label = _first_text(body.row(totals[0]))
        what = "a total" if len(totals) == 1 else "totals"
        run.warn(f"Left out {body.places(totals)} as {what} of other rows ({wording.quoted(label)}).", _KEEP)
        body = body.without(totals)
    elif word := doubtful_total(body):
        drop = [] if options.like else [Remedy("drop that row", "edit", f'DropRows(rows="{len(body)}")')]
        run.warn(
            f"The last row begins with {wording.quoted(word)}, but its numbers are not the sums of the others.", *drop
        )
    if notes:
        text = _first_text(sheet.row(notes.start))
        what = "a note" if len(notes) == 1 else "notes"
        run.warn(f"Left out {sheet.places(notes)} as {what} below the table ({wording.quoted(text)}).", _KEEP)
    if second:
        _name_second_table(second, sheet, run)
    return titles, body, notes_from


def _first_text(row: Row) -> str:
    return next((cell for cell in row if cell), "")


def _name_second_table(second: SecondTable, sheet: Sheet, run: Run) -> None:
    name = wording.quoted(_first_text(sheet.row(second.start)))
    run.warn(
        f"Left out everything from {sheet.place(second.start)} on, where another table starts ({name}).",
        _KEEP,
        Remedy("read that table instead", "header_row", sheet.line(second.header)),
    )


def _whole_header(titles: Row, sheet: Sheet, run: Run) -> tuple[Row, Sheet]:
    further = range(further_header_rows(titles, sheet))
    if not further:
        if words := words_above_numbers(sheet):
            run.warn(
                f"{sheet.place(0).capitalize()} has {wording.listing(words)} above numbers, and was read as data.",
                Remedy("make it the header", "header_row", sheet.line(0)),
            )
        return titles, sheet
    rows = [[clean_text(" ".join(column[row].as_py().split())) for column in sheet.columns] for row in further]
    names = joined_names([titles, *rows])
    example = _first_text(rows[0])
    if names == list(titles):
        run.warn(
            f"Left out {sheet.places(further)} as part of the header ({wording.quoted(example)}).",
            _KEEP,
            Remedy("take the names from there", "header_row", sheet.line(0)),
        )
    else:
        joined = next(name for name, title in zip(names, titles, strict=True) if name != title)
        run.warn(
            f"The header continues in {sheet.places(further)}, which gives names such as {wording.quoted(joined)}.",
            _KEEP,
        )
    return names, sheet.without(further)


def _empty_lines(sheet: Sheet) -> dict[int, int]:
    """For each row that has empty lines above it: how many."""
    return {row: empty for row in sheet.line_jumps() if (empty := sheet.empty_lines_above(row)) > 0}


def _name_empty_rows(sheet: Sheet, run: Run) -> None:
    """Scores get pasted beside the file's rows."""
    empty = _empty_lines(sheet)
    if lines := [line for row, count in empty.items() for line in range(sheet.line(row) - count, sheet.line(row))]:
        run.warn(
            f"There is no prediction for the empty {sheet.named_lines(lines, len(lines))}, so later predictions "
            "move up if you paste them beside the file.",
            _KEEP,
        )


def _with_empty_rows(sheet: Sheet) -> Sheet:
    empty = _empty_lines(sheet)
    if not empty:
        return sheet
    require_cells(len(sheet) + sum(empty.values()), len(sheet.columns))
    repeats = np.ones(len(sheet), np.int64)
    repeats[list(empty)] += list(empty.values())
    rows = np.repeat(np.arange(len(sheet)), repeats)
    is_empty = np.append(rows[:-1] == rows[1:], False)
    columns = [column.take(pa.array(rows, mask=is_empty)).fill_null("") for column in sheet.columns]
    return replace(sheet, columns=columns, origins=sheet.origins[rows])
