"""One sheet of a workbook as a grid of text, with a word on whatever the grid cannot show."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from algorithms.core import FileError, Remedy, Run, wording
from algorithms.core.errors import nearest
from algorithms.core.matching import match_names
from kauri_io.grid import Grid, read_grid
from kauri_io.layout import HEAD_ROWS, find_header
from kauri_io.reading import Reading, ReadOptions
from kauri_io.sheet_cells import cell_text, column_texts, sheet_rows
from kauri_io.sheet_markup import Markup, column_letters
from kauri_io.workbook import Workbook

MOST_SHEETS_OFFERED = 5

_TYPED_DATE = re.compile(r"\s*([0-9]{1,2})([-/.])([0-9]{1,2})\2[0-9]{2}")
_CALCULATE = "Open the workbook in a spreadsheet and save it, so that they are calculated."


def read_workbook(raw: bytes, options: ReadOptions, run: Run) -> Reading:
    book = Workbook(raw)
    sheet, markup = book.load(options.sheet)
    if options.sheet is None:
        _mention_other_tables(sheet.name, book.other_tables(sheet.name), run)
    grid = _grid(sheet, markup, options, run.part(0.5))
    return replace(read_grid(grid, options, run.part(0.5)), sheet=sheet.name, sheets=tuple(book.names))


def _grid(sheet: Any, markup: Markup, options: ReadOptions, run: Run) -> Grid:
    rows = sheet_rows(sheet, markup, run.part(0.5))
    top = bisect_left(rows.lines, options.header_row or 0)
    lines, values = rows.lines[top:], rows.values[top:]
    if not lines:
        where = f" from row {options.header_row} on" if rows.lines else ""
        advice = f" Its formulas have no saved result. {_CALCULATE}" if markup.uncalculated else ""
        raise FileError(f"the sheet {wording.quoted(sheet.name)} has no data{where}.{advice}")
    head = [list(map(cell_text, cells)) for cells in values[:HEAD_ROWS]]
    gaps = [i > 0 and line > lines[i - 1] + 1 for i, line in enumerate(lines[:HEAD_ROWS])]
    at = 0 if options.header_row else find_header(head, gaps)
    if at:
        run.warn(f"Skipped {wording.count(lines[at] - 1, 'row')} above the table, which starts in row {lines[at]}.")
    header = None if options.header_row == 0 else head[at]
    header_line = lines[at] if header else 0
    start = at + 1 if header else at
    lines, values = lines[start:], values[start:]
    names = _names(header or [""] * sheet.width, rows.left)
    _mention_hidden_rows(lines, markup, run)
    _mention_uncalculated(dict(enumerate(names, rows.left)), header_line, markup, run)
    swapped = _places(options.swap_dates, names)
    columns = []
    for index, name in enumerate(names):
        run.progress(0.5 + index / len(names) / 2)
        cells = [row[index] for row in values]
        if index in swapped:
            cells = list(map(_with_day_and_month_swapped, cells))
        else:
            _mention_half_converted(name, cells, lines, run)
        columns.append(column_texts(cells))
    hidden = frozenset(i for i in range(len(names)) if any(i + rows.left in span for span in markup.hidden_columns))
    return Grid(header, header_line, columns, lines.__getitem__, line_word="row", hidden=hidden)


def _names(header: Sequence[str], left: int) -> list[str]:
    """For messages: a column's heading if that tells it apart, or else its letter in the sheet."""
    titles = [" ".join(cell.split()) for cell in header]
    times = Counter(titles)
    return [
        title if title and times[title] == 1 else f"column {column_letters(column)}"
        for column, title in enumerate(titles, left)
    ]


def _places(wanted: Sequence[str], names: list[str]) -> list[int | None]:
    places = match_names(wanted, names)
    for name, place in zip(wanted, places, strict=True):
        if place is None:
            raise FileError(f"there is no column {wording.quoted(name)}.{nearest(name, names)}")
    return list(places)


def _mention_other_tables(name: str, others: list[str], run: Run) -> None:
    if others:
        offered = others[:MOST_SHEETS_OFFERED]
        remedy = Remedy(f"read the sheet {wording.quoted(others[0])}", "sheet", others[0])
        if len(others) > 1:
            remedy = Remedy("read another sheet", "sheet", choices={wording.quoted(other): other for other in offered})
        verb = "holds a table" if len(others) == 1 else "hold tables"
        run.warn(f"Only the sheet {wording.quoted(name)} was read, but {wording.listing(others)} {verb} too.", remedy)


def _mention_hidden_rows(lines: list[int], markup: Markup, run: Run) -> None:
    hidden = [
        line
        for span in markup.hidden_rows
        for line in lines[bisect_right(lines, span.start) : bisect_right(lines, span.stop)]
    ]
    if hidden:
        run.warn(
            f"The sheet hides or filters out {wording.count(len(hidden), 'row')}, starting with row {hidden[0]}. "
            "Hidden rows are read like the others."
        )


def _mention_uncalculated(names: dict[int, str], header_line: int, markup: Markup, run: Run) -> None:
    columns = sorted({column for row, column in markup.uncalculated if row >= header_line})
    if columns:
        listed = wording.listing(names.get(column, f"column {column_letters(column)}") for column in columns)
        run.warn(f"Formulas in {listed} have no saved result, and were read as missing. {_CALCULATE}")


def _mention_half_converted(name: str, cells: list[Any], lines: list[int], run: Run) -> None:
    """A spreadsheet that expects the month first turns 03/04 into a wrong date, and leaves 13/04 as text."""
    kinds = set(map(type, cells))
    if str not in kinds or not any(issubclass(kind, date) for kind in kinds):
        return
    dates = [cell for cell in cells if isinstance(cell, date)]
    if any(cell.day > 12 for cell in dates) or all(cell.day == cell.month for cell in dates):
        return
    for line, cell in zip(lines, cells, strict=True):
        typed = _TYPED_DATE.match(cell) if isinstance(cell, str) else None
        if typed and max(int(typed[1]), int(typed[3])) > 12:
            run.warn(
                f"{wording.quoted(name)} mixes date cells with dates as text, such as {wording.quoted(cell)} in row "
                f"{line}. No date cell has a day above 12, so their day and month are probably swapped.",
                Remedy("swap day and month back", "swap_dates", (name,)),
            )
            return


def _with_day_and_month_swapped(cell: object) -> object:
    if isinstance(cell, date) and cell.day <= 12:
        return cell.replace(month=cell.day, day=cell.month)
    return cell
