"""The rows of separated text as columns: by pyarrow where it is safe, and otherwise row by row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from algorithms.core import FileError, Ints, Run, wording
from kauri_io.grid import Misfit
from kauri_io.limits import block_bytes
from kauri_io.notes import MOST_NOTES
from kauri_io.records import BARE, BARE_MARKS, WHITE_SPACE, Dialect, Record, records
from kauri_io.second_table import MOST_TITLES


@dataclass
class Body:
    columns: list[Any]  # pyarrow arrays of text, with null for a bare mark of a missing value
    line_of: Callable[[int], int]
    misfit: Misfit | None = None
    marks: tuple[str, ...] = ()


def split_rows(text: bytes, start: int, dialect: Dialect, width: int, run: Run) -> Body:
    body = _by_pyarrow(text, start, dialect, width, run) or _row_by_row(text, start, dialect, width, run)
    if any(column.null_count for column in body.columns):
        body.marks = tuple(mark for mark in BARE_MARKS if text.find(mark.encode(), start) >= 0)
    return body


def _by_pyarrow(text: bytes, start: int, dialect: Dialect, width: int, run: Run) -> Body | None:
    """None for what it would get wrong: open quotes, padded quotes, escapes and rows of another width."""
    has_quotes = text.find(b'"', start) >= 0
    if dialect.separator == WHITE_SPACE or dialect.backslashes:
        return None
    if has_quotes and _has_padded_quotes(text, max(start - 1, 0), dialect.separator):
        return None
    names = [str(i) for i in range(width)]
    rest = memoryview(text if text.endswith(b"\n") or not has_quotes else text + b"\n")[start:]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(rest),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=run.jobs > 1, block_size=block_bytes(width, 2**22)),
            pyarrow.csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=has_quotes),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=BARE_MARKS,
                strings_can_be_null=dialect.quoted_labels,
                quoted_strings_can_be_null=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    columns = table.columns
    if has_quotes and _has_line_breaks(columns):
        return None
    lines = cache(lambda: _lines_with_text(text, start))
    return Body(columns, lambda row: int(lines()[row]))


def _has_line_breaks(columns: list[Any]) -> bool:
    cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())
    return bool(pc.any(pc.match_substring(cells, "\n")).as_py())


def _lines_with_text(text: bytes, start: int) -> Ints:
    ends = np.flatnonzero(np.frombuffer(text, np.uint8, offset=start) == ord("\n"))
    lengths = np.diff(ends, prepend=-1, append=len(text) - start) - 1
    return np.flatnonzero(lengths) + text.count(b"\n", 0, start) + 1


def _has_padded_quotes(text: bytes, start: int, separator: str) -> bool:
    """By pyarrow, whose search is far quicker than Python's and lets other threads run."""
    rest = pa.py_buffer(memoryview(text)[start:])
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, pa.array([0, rest.size]).buffers()[1], rest])
    return bool(pc.match_substring_regex(whole, rf'[\x{ord(separator):02x}\n] +"')[0].as_py())


def _row_by_row(text: bytes, start: int, dialect: Dialect, width: int, run: Run) -> Body:
    """A row of another width near the end may be a note, and one below a gap a second table. The grid decides."""
    chunks: list[list[Any]] = [[] for _ in range(width)]
    lines: list[int] = []
    misfit: Misfit | None = None
    source = records(text, start, dialect, strict=True)
    while batch := list(islice(source, max(100_000 // width, 1))):
        run.check()
        for record in batch:
            if len(record.cells) != width:
                misfit = misfit or Misfit(len(lines), _wrong_width(record, width))
                record.cells[width - 1 :] = [dialect.separator.join(record.cells[width - 1 :])]
                record.cells.extend([""] * (width - len(record.cells)))
            lines.append(record.line)
        if misfit and len(lines) - misfit.row > MOST_NOTES and not _follows_a_gap(misfit.row, lines):
            raise misfit.error
        for chunk, cells in zip(chunks, zip(*(record.cells for record in batch), strict=True), strict=True):
            column = pa.array(cells, pa.string())
            chunk.append(_with_nulls(column) if dialect.quoted_labels else column)
    return Body([pa.chunked_array(chunk, pa.string()) for chunk in chunks], lines.__getitem__, misfit)


def _follows_a_gap(row: int, lines: list[int]) -> bool:
    earlier = max(row - MOST_TITLES - 1, 0)
    return lines[row] - lines[earlier] > row - earlier


def _with_nulls(cells: Any) -> Any:
    is_bare = pc.is_in(cells, pa.array([BARE + mark for mark in BARE_MARKS]))
    return pc.if_else(is_bare, None, pc.replace_substring(cells, BARE, ""))


def _wrong_width(record: Record, width: int) -> FileError:
    cause = (
        f"the row has {wording.count(len(record.cells), 'value')}, but the table has {wording.count(width, 'column')}."
    )
    if len(record.cells) > width:
        cause += " Put quotes around a value that holds the separator."
    return FileError(cause, line=record.line)
