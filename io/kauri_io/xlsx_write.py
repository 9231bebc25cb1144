"""Write an Excel workbook with typed cells, in which users' text is never a formula."""

import math
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.exceptions import XlsxFileError

from algorithms.core import Array, Attribute, Field, FileError, Floats, Run, wording
from algorithms.core.kinds import parse_number

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_575, 16_384, 32_767  # Excel's limits, without the header row
NARROWEST, WIDEST = 8, 50  # characters
CELLS_PER_BLOCK = 20_000
MOST_DECIMALS = 4
SECONDS_PER_DAY = 86_400
DAY_OF_1970 = 25_569
FIRST_DAY, DAY_AFTER_LAST = 61, 2_958_466  # Excel's calendar is right from 1 March 1900 to the end of 9999

TEXT = "@"  # as a number format

Cell = str | float | None


@dataclass(frozen=True)
class _SheetColumn:
    cells: Callable[[Array], list[Cell]]  # from a block of the column's values
    number_format: str
    width: int


def write_xlsx(
    fields: Sequence[Field], stream: BinaryIO, run: Run, title: str, formats: Mapping[int, str] | None = None
) -> None:
    """`formats` gives some columns, by place, another number format than their values suggest."""
    rows = len(fields[0][1]) if fields else 0
    _require_room(fields, rows)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        draft = Path(folder) / "draft.xlsx"
        book = Workbook(draft, {"constant_memory": True, "tmpdir": folder})
        sheet = book.add_worksheet(_sheet_name(title))
        columns = [_sheet_column(*field) for field in fields]
        looks = []
        for place, ((attribute, _), column) in enumerate(zip(fields, columns, strict=True)):
            side = {"align": "left" if column.number_format == TEXT else "right", "indent": 1}
            looks.append(book.add_format({"num_format": (formats or {}).get(place, column.number_format), **side}))
            bold = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEF4FA", **side})
            if column.number_format != TEXT:
                bold.set_indent(2)  # clear of the filter's arrow
            heading = len(attribute.name) + 3  # with the filter's arrow
            sheet.set_column(place, place, min(max(column.width, heading, NARROWEST), WIDEST) + 3)
            _write_text(sheet, 0, place, attribute.name, bold)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, rows, max(len(fields) - 1, 0))
        for block in run.blocks(rows, max(CELLS_PER_BLOCK // max(len(fields), 1), 1)):
            cells = [column.cells(values[block]) for column, (_, values) in zip(columns, fields, strict=True)]
            for row, line in enumerate(zip(*cells, strict=True), block.start + 1):
                _write_row(sheet, row, line, looks)
        try:
            run.wait_for(book.close)
        except XlsxFileError as error:
            raise FileError(f"the workbook could not be written: {error}") from None
        with draft.open("rb") as finished:
            shutil.copyfileobj(finished, stream)


def _require_room(fields: Sequence[Field], rows: int) -> None:
    advice = "Save it as CSV or Parquet."
    if rows > MOST_ROWS or len(fields) > MOST_COLUMNS:
        raise FileError(f"an Excel sheet holds at most {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. {advice}")
    for attribute, _ in fields:
        if max(map(len, [attribute.name, *attribute.values])) > LONGEST_TEXT:
            name = wording.quoted(attribute.name)
            raise FileError(f"an Excel cell holds at most {LONGEST_TEXT:,} characters, and {name} has more. {advice}")


def _sheet_name(title: str) -> str:
    return re.sub(r"[^\w .-]+", " ", title)[:31].strip() or "Data"


def _write_row(sheet: Any, row: int, cells: Sequence[Cell], looks: Sequence[Any]) -> None:
    for place, cell in enumerate(cells):
        if isinstance(cell, str):
            _write_text(sheet, row, place, cell, looks[place])
        elif cell is not None:
            sheet.write_number(row, place, cell, looks[place])


def _write_text(sheet: Any, row: int, place: int, text: str, look: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], look)
    elif text:
        sheet.write_string(row, place, text, look)


def _sheet_column(attribute: Attribute, values: Array) -> _SheetColumn:
    if attribute.is_coded:
        return _labels(attribute)
    known = values[np.isfinite(values)].astype(np.float64)
    if attribute.kind == "date":
        has_time = (np.round(known) % wording.MILLISECONDS_PER_DAY).any()
        pattern = "yyyy-mm-dd hh:mm:ss" if has_time else "yyyy-mm-dd"
        return _SheetColumn(lambda block: [_date_cell(moment) for moment in block.tolist()], pattern, len(pattern))
    if attribute.style.clock and (known >= 0).all():
        return _SheetColumn(lambda block: _number_cells(block / SECONDS_PER_DAY), "[h]:mm:ss", 9)
    if attribute.style.unit == "%" and not attribute.style.per_hundred:
        return _SheetColumn(_number_cells, _digits(_decimals(100 * known)) + "%", 8)
    largest, decimals = float(np.abs(known).max(initial=0)), _decimals(known)
    if largest >= 1e15 or decimals > MOST_DECIMALS:
        return _SheetColumn(_number_cells, "General", 12)
    is_amount = not attribute.identifier and (decimals > 0 or largest >= 10_000)  # a year has no separator
    pattern = f"#,##{_digits(decimals)}" if is_amount else _digits(decimals)
    return _SheetColumn(_number_cells, pattern, len(f"-{largest:,.{decimals}f}"))


def _labels(attribute: Attribute) -> _SheetColumn:
    """Labels such as 0 and 1 are numbers again, but 007 stays text."""
    labels: list[Cell] = list(attribute.values)
    number_format = TEXT
    if attribute.is_nominal and all(map(_is_plain_number, attribute.values)):
        labels, number_format = [parse_number(label) for label in attribute.values], "General"
    labels.append(None)  # for the code of a missing value
    width = max(map(len, attribute.values), default=0)
    return _SheetColumn(lambda block: [labels[code] for code in block.tolist()], number_format, width)


def _is_plain_number(label: str) -> bool:
    number = parse_number(label)
    return len(label) < 12 and math.isfinite(number) and wording.exact(number) == label


def _decimals(known: Floats) -> int:
    """As many as the values were written with; for computed values, enough for about four digits."""
    largest = float(np.abs(known).max(initial=0))
    if largest >= 1e15:
        return 0
    for decimals in range(MOST_DECIMALS + 1):
        if np.allclose(known.round(decimals), known, rtol=1e-13, atol=0):
            return decimals
    wanted = max(3 - math.floor(math.log10(largest)), 0)
    return min(wanted, MOST_DECIMALS) if largest >= 0.01 else wanted


def _digits(decimals: int) -> str:
    return "0." + "0" * decimals if decimals else "0"


def _number_cells(block: Array) -> list[Cell]:
    return [value if math.isfinite(value) else _no_number(value) for value in block.tolist()]


def _no_number(value: float) -> Cell:
    return None if math.isnan(value) else str(value)


def _date_cell(milliseconds: float) -> Cell:
    if math.isnan(milliseconds):
        return None
    day = DAY_OF_1970 + milliseconds / wording.MILLISECONDS_PER_DAY
    return day if FIRST_DAY <= day < DAY_AFTER_LAST else wording.iso_date(milliseconds)
