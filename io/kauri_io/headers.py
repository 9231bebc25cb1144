"""What stands at the top of a table: a header of one row or several, units under it, or no header at all."""

import re
from collections.abc import Sequence

import pyarrow.compute as pc

from kauri_io.cleaning import clean_text
from kauri_io.layout import Row, holds_numbers, is_gap_like, is_number_like, is_title, is_word, is_year
from kauri_io.sheet import Sheet

MOST_HEADER_ROWS = 5

_AMOUNT = re.compile(r"[<>≤≥~≈]? ?[-+]?[0-9][0-9.,]*\+? ?[^\W\d]{0,8}|[A-Z]{3} ?[0-9][0-9., ]*")  # 95 kg, <0.5, EUR 5
_NO_UNIT = frozenset(["", "-", "–", "—"])
_UNIT = re.compile(r"[(\[].*[)\]]|.{1,3}|\S*[/°%²³]\S*")


def is_name(cell: str) -> bool:
    """Whether it could head a column of numbers, and could not be one of them."""
    return is_word(cell) and not _AMOUNT.fullmatch(cell)


def further_header_rows(names: Row, sheet: Sheet) -> int:
    """How many of the first rows belong to the header: more names, units, or the questions of a survey."""
    head = sheet.head
    # The data starts at the first row with a value, so whatever is above must be told from the rows below that.
    for start in range(min(MOST_HEADER_ROWS, len(head) - 2), 0, -1):
        columns = list(zip(*head[start:], strict=True))
        if all(_is_heading(head[row], columns, [names, *head[:row]]) for row in range(start)):
            return start
    return 0


def _is_heading(cells: Row, columns: Sequence[Row], above: Sequence[Row]) -> bool:
    names_lack = not _are_whole(joined_names(above, width=len(cells)))
    words, other_signs = [], 0
    for cell, column in zip(cells, columns, strict=True):
        if not holds_numbers(column):
            if cell and cell in column:
                return False
            has_repeats = len(set(column)) < len(column)
            other_signs += (has_repeats or not cell) and all(column)
        elif names_lack and is_year(cell) and not any(map(is_year, column)):
            words.append(cell)
        elif is_number_like(cell) or _AMOUNT.fullmatch(cell) or (cell and cell in column):
            return False
        elif is_word(cell):
            words.append(cell)
    if len(above) == 1 and any(cells) and set(cells) <= _NO_UNIT:
        return True
    if not words:  # as the line with which pandas names its index
        return len(above) > 1 and not any(row[0] for row in above) and bool(cells[0]) and not any(cells[1:])
    # One word, such as "absent", in place of every number is a row of data.
    signs = len(words) if all(map(_UNIT.fullmatch, words)) else len(set(words))
    return signs + min(other_signs, 1) >= 2


def joined_names(rows: Sequence[Row], width: int | None = None) -> list[str]:
    """The names of as few rows from the top as tell all the columns apart."""
    rows = [row[:width] for row in rows]
    names = list(rows[0])
    for row in rows[1:]:
        if _are_whole(names):
            break
        group = ""
        for place, cell in enumerate(row):
            group = names[place] or group  # a name above several columns is written once
            if not is_gap_like(cell) and cell != group:
                names[place] = f"{group} {cell}".strip()
    names[0] = names[0] or rows[-1][0]
    return names


def _are_whole(names: Row) -> bool:
    """The first column may lack a name, since it may hold the rows' names."""
    return all(names[1:]) and len(set(names)) == len(names)


def words_above_numbers(sheet: Sheet) -> list[str]:
    """The first row's, if it has no number where the rows below have nothing else."""
    if len(sheet) < 4:
        return []
    first, *rest = sheet.head
    tops = [
        top
        for top, column in zip(first, zip(*rest, strict=True), strict=True)
        if holds_numbers(column) and not any(map(is_word, column)) and not is_gap_like(top)
    ]
    return tops if all(map(is_name, tops)) else []


def repeated_headers(names: Row, sheet: Sheet) -> list[int]:
    """As when files are joined, or a report starts a new page."""
    if len(names) < 2 or not names[-1]:
        return []
    suspects = pc.indices_nonzero(pc.equal(sheet.columns[-1], names[-1])).to_numpy()
    for name, column in zip(names, sheet.columns, strict=True):
        if not len(suspects):
            break
        suspects = suspects[[clean_text(cell) == name for cell in column.take(suspects).to_pylist()]]
    rows = [int(row) for row in suspects]
    titles = [row - 1 for row in rows if row > 1 and is_title(sheet.row(row - 1)) and sheet.empty_lines_above(row - 1)]
    return sorted([*rows, *titles])
