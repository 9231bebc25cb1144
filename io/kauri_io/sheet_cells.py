"""The cells of a sheet as text, as a person sees them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import time, timedelta
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from algorithms.core import Run, wording
from kauri_io.lines import number_texts
from kauri_io.sheet_markup import Markup


@dataclass
class SheetRows:
    """The rows that are not empty."""

    lines: list[int]  # as the sheet numbers them, from 1
    values: list[list[Any]]
    left: int  # the sheet's column, from 0, in which the rows begin


def sheet_rows(sheet: Any, markup: Markup, run: Run) -> SheetRows:
    top, left = sheet.start or (0, 0)
    rows = SheetRows([], [], left)
    if not sheet.height:
        return rows
    uncalculated: dict[int, list[int]] = {}
    for row, column in markup.uncalculated:
        if 0 <= column - left < sheet.width:
            uncalculated.setdefault(row, []).append(column - left)
    numbered = enumerate(sheet.iter_rows())  # from the sheet's first row, but only from its first column in use
    for block in run.blocks(top + sheet.height, 2000):
        for row, cells in islice(numbered, block.stop - block.start):
            for column in uncalculated.get(row, ()):
                cells[column] = ""
            if cells.count("") < len(cells) and any(map(_is_filled, cells)):
                rows.lines.append(row + 1)
                rows.values.append(cells)
    if markup.merges:
        _fill_merged(rows, markup, run)
    return rows


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _fill_merged(rows: SheetRows, markup: Markup, run: Run) -> None:
    """A merged cell holds for its whole range. Rows and columns that it only makes taller or wider stay empty."""
    used = [i for i, cells in enumerate(zip(*rows.values, strict=True)) if any(map(_is_filled, cells))]
    for (top, left), (bottom, right) in markup.merges:
        run.check()
        covered = rows.values[bisect_left(rows.lines, top + 1) : bisect_right(rows.lines, bottom + 1)]
        columns = used[bisect_left(used, left - rows.left) : bisect_right(used, right - rows.left)]
        if not covered or not columns or _is_banner(covered[0], columns, used):
            continue
        value = covered[0][columns[0]]
        for cells in covered:
            for column in columns:
                if not _is_filled(cells[column]):
                    cells[column] = value


def _is_banner(cells: list[Any], columns: list[int], used: list[int]) -> bool:
    """A title or a note: alone in its row, from the table's left edge across most of its width."""
    is_wide = len(columns) > 1 and columns[0] == used[0] and 2 * len(columns) > len(used)
    return is_wide and sum(map(_is_filled, cells)) == 1


def column_texts(cells: list[Any]) -> Any:
    if set(map(type, cells)) == {float}:  # the usual column, in one step
        return number_texts(np.array(cells) + 0.0)
    return pa.array(list(map(cell_text, cells)), pa.string())


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return wording.exact(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond)
    return _clock_text(cell) if isinstance(cell, timedelta) else str(cell)


def _clock_text(span: timedelta) -> str:
    """H:MM:SS, with as many hours as it takes."""
    seconds, milliseconds = divmod(round(abs(span) / timedelta(milliseconds=1)), 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if span < timedelta(0) else ""
    fraction = f".{milliseconds:03}" if milliseconds else ""
    return f"{sign}{hours}:{minutes:02}:{seconds:02}{fraction}"
