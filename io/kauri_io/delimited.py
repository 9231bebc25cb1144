"""Separated text as a grid: find where the table starts, then split its rows."""

import re
from dataclasses import replace
from itertools import islice

from algorithms.core import FileError, Remedy, Run, wording
from kauri_io.dialects import find_dialect, first_records, usual_width
from kauri_io.grid import Grid, read_grid
from kauri_io.layout import find_header, is_filled, is_title, looks_like_data
from kauri_io.limits import require_cells
from kauri_io.reading import Reading, ReadOptions
from kauri_io.records import LINE, Record
from kauri_io.ruled_lines import without_ruled_lines
from kauri_io.splitting import split_rows

_DECLARED = re.compile(rb'"?sep=([\t -~])"?[,;\t]*\n', re.IGNORECASE)
_FEWEST_ROWS_OF_A_TABLE = 4


def read_delimited(text: bytes, options: ReadOptions, run: Run) -> Reading:
    if not options.keep_rows:
        text = without_ruled_lines(text, run)
    declared = _DECLARED.match(text)
    top = declared.end() if declared else 0
    if options.header_row:
        top = sum(len(line[0]) for line in islice(LINE.finditer(text), options.header_row - 1))
    named = declared[1].decode().strip('"') if declared else ""
    dialect = find_dialect(text, top, options.separator or named)
    head = first_records(text, top, replace(dialect, quoted_labels=False))
    if not head:
        raise FileError(
            f"there is no table from line {options.header_row} on." if options.header_row else "it holds no table."
        )
    at = _first_row(head, options.header_row)
    first = head[at]
    if at:
        run.warn(
            f"Skipped {wording.count(first.line - 1, 'line')} above the table, which starts in line {first.line}.",
            Remedy("choose another header row", "header_row"),
        )
    header = None if options.header_row == 0 else _header(first.cells, head[at + 1 :])
    width = len(header or first.cells)
    require_cells(0, width)
    body = split_rows(text, first.end if header else first.start, dialect, width, run)
    run.progress(0.4)
    grid = Grid(header, first.line if header else 0, body.columns, body.line_of, dialect.separator, misfit=body.misfit)
    reading = read_grid(grid, options, run.part(0.6))
    return replace(reading, missing_marks=tuple(sorted({*reading.missing_marks, *body.marks})))


def _first_row(head: list[Record], header_row: int | None) -> int:
    """Which record starts the table. Those above it are titles."""
    width = usual_width(head).width
    if header_row or not (fitting := [i for i, record in enumerate(head) if len(record.cells) == width]):
        return 0
    if header_row == 0:
        return next(i for i, record in enumerate(head) if i == fitting[0] or not is_title(record.cells))
    rows = [head[i].cells for i in fitting]
    first = find_header(rows, [_is_set_apart(head, i) for i in fitting])
    at = fitting[first]
    if at == 0:
        return 0
    # Rows of another width above are the table's own start, unless a header follows them.
    above = len(head[at - 1].cells)
    top = at - 1
    while top > 0 and len(head[top - 1].cells) == above and not _is_set_apart(head, top):
        top -= 1
    named = sum(bool(cell.strip()) for cell in head[top].cells)
    if named < 2 or 2 * named <= width:
        return at
    goes_on = at - top >= _FEWEST_ROWS_OF_A_TABLE and not _is_set_apart(head, at)
    if goes_on:
        return top if looks_like_data(rows[first], [record.cells for record in head[top + 1 : at]], doubt=True) else at
    return top if looks_like_data(rows[first], rows[first + 1 :], doubt=above == width - 1) else at


def _is_set_apart(head: list[Record], index: int) -> bool:
    return index > 0 and head[index].start > head[index - 1].end


def _header(names: list[str], below: list[Record]) -> list[str]:
    """The names, as wide as the rows where the two differ only in a way that writers are known for."""
    width = usual_width(below).width if below else len(names)
    rows = [record.cells for record in below if len(record.cells) == width]
    if not below or len(below[0].cells) != width or width == len(names):
        return names
    only_separators_differ = not is_filled(names[width:]) and not any(is_filled(row[len(names) :]) for row in rows)
    if only_separators_differ:
        return (names + [""] * width)[:width]
    has_row_names = width == len(names) + 1 and len({row[0] for row in rows}) == len(rows) > 1
    if has_row_names and all(len(record.cells) != len(names) for record in below):
        return ["", *names]
    return names
