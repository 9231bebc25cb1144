"""From a grid of text to a dataset: one set of rules for CSV and for Excel."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.core import FileError, Run, wording
from algorithms.core.schema import distinct_names
from kauri_io.cell_types import clean_text
from kauri_io.columns import TextTable, read_columns
from kauri_io.layout import HEAD_ROWS, Row, layout_doubts, looks_like_data
from kauri_io.limits import require_cells
from kauri_io.reading import Reading, ReadOptions


@dataclass
class Grid:
    header: Row | None
    header_line: int
    columns: list[Any]  # pyarrow arrays of text
    line_of: Callable[[int], int]  # of a row, counting those that are not empty
    separator: str | None = None  # None for a workbook, whose numbers always have a decimal point
    line_word: str = "line"
    hidden: frozenset[int] = frozenset()  # the columns that a workbook hides


def read_grid(grid: Grid, options: ReadOptions, run: Run) -> Reading:
    names, columns = _tidy(grid, run)
    table = TextTable(names, columns, lambda row: f"{grid.line_word} {grid.line_of(row)}", grid.separator)
    return replace(read_columns(table, options, run), header_row=grid.header_line)


def _tidy(grid: Grid, run: Run) -> tuple[list[str], list[Any]]:
    """Trim the cells, drop what is empty, and give every column a name of its own."""
    columns, grid.columns = grid.columns, []
    require_cells(len(columns[0]), len(columns))

    def trim(index: int, _: Run) -> Any:
        trimmed = pc.utf8_trim_whitespace(columns[index])
        columns[index] = trimmed.combine_chunks() if isinstance(trimmed, pa.ChunkedArray) else trimmed
        return pc.binary_length(columns[index]).to_numpy() > 0

    filled = run.part(0.1).map(trim, range(len(columns)))
    rows = reduce(np.logical_or, filled)
    titles = [clean_text(" ".join(cell.split())) for cell in grid.header or [""] * len(columns)]
    kept = [i for i, title in enumerate(titles) if title or filled[i].any()]
    if not kept:
        raise FileError("it holds no table.")
    columns = [columns[i] if rows.all() else columns[i].filter(rows) for i in kept]
    wanted = [titles[i] or f"column_{place}" for place, i in enumerate(kept, 1)]
    if repeated := [name for name, times in Counter(wanted).items() if times > 1]:
        run.warn(f"Several columns are named {wording.listing(repeated)}; the later ones were numbered.")
    if grid.header and (unnamed := [name for name, i in zip(wanted, kept, strict=True) if not titles[i]]):
        run.warn(f"The header leaves {wording.count(len(unnamed), 'column')} unnamed: {wording.listing(unnamed)}.")
    head = list(zip(*(column[:HEAD_ROWS].to_pylist() for column in columns[:100]), strict=True))
    if grid.header and looks_like_data([titles[i] for i in kept], head):
        run.warn(
            f"The header in {grid.line_word} {grid.header_line} looks like data. If the file has no header, "
            "use --header-row 0."
        )
    if head:
        last = [column[-1].as_py() for column in columns[:100]]
        for doubt in layout_doubts(wanted, head, last, len(columns[0]), grid.line_word, grid.line_of):
            run.warn(doubt)
    if grid.header and (again := _repeated_header(wanted, columns)) is not None:
        run.warn(
            f"{grid.line_word.capitalize()} {grid.line_of(again)} repeats the header, as when files are joined. "
            "It was read as data: delete it in the file."
        )
    return distinct_names(wanted), columns


def _repeated_header(names: list[str], columns: list[Any]) -> int | None:
    row = int(pc.index(columns[-1], names[-1]).as_py())
    cells = (clean_text(column[row].as_py()) for column in columns)
    return row if row >= 0 and len(names) > 1 and list(cells) == names else None
