"""Work out from its first rows how a text file parts and quotes its values."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from algorithms.core import FileError
from kauri_io.layout import HEAD_ROWS, is_names_over_numbers, is_number_like
from kauri_io.records import BARE_MARKS, WHITE_SPACE, Dialect, Record, records

CANDIDATES = "\t;|,"  # on a tie the comma loses, since numbers and titles hold commas too
LONGEST_HEAD = 2**20  # bytes; a few rows tell as much about a very wide table
FEWEST_HEAD_ROWS = 12

_DECIMAL_COMMA = re.compile(r"[+-]?[0-9.]+(,[0-9]+)?")
_SEVERAL_NUMBERS = re.compile(r"[-+0-9.e?]*[0-9?] +[-+0-9.e? ]+")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_NEVER_QUOTED = {*BARE_MARKS, "", "TRUE", "FALSE", "True", "False", "true", "false", "NaN", "Inf", "-Inf"}


def find_dialect(text: bytes, start: int, separator: str | None) -> Dialect:
    separator = separator or _separator(text, start)
    head = first_records(text, start, Dialect(separator))
    backslashes = _has_backslash_escapes(text, start, head, separator)
    return Dialect(separator, backslashes, _quotes_every_label(text, head, separator))


def first_records(text: bytes, start: int, dialect: Dialect) -> list[Record]:
    head: list[Record] = []
    try:
        for record in islice(records(text, start, dialect), HEAD_ROWS):
            head.append(record)
            if record.end - start > LONGEST_HEAD and len(head) >= FEWEST_HEAD_ROWS:
                break
    except FileError:
        if not head:
            raise
    return head


class UsualWidth(NamedTuple):
    width: int
    rows: int  # that have it


def usual_width(head: list[Record]) -> UsualWidth:
    """The commonest width above 1. For a single column it is 1, with no rows."""
    widths = [len(record.cells) for record in head]
    for width, rows in Counter(width for width in widths if width > 1).most_common(1):
        below_titles = rows > 1 and rows == len(widths) - widths.index(width)
        if 2 * rows > len(widths) or below_titles or widths[0] > 1:
            return UsualWidth(width, rows)
    return UsualWidth(1, 0)


def _separator(text: bytes, start: int) -> str:
    heads = {mark: first_records(text, start, Dialect(mark)) for mark in CANDIDATES}
    best = max(CANDIDATES, key=lambda mark: usual_width(heads[mark]).rows)
    one_column = usual_width(heads[best]).width == 1
    if (one_column or best == "\t") and _is_lined_up(first_records(text, start, Dialect(WHITE_SPACE)), heads[best]):
        return WHITE_SPACE
    if one_column:
        return ","
    lines = [text[record.start : record.end].decode().strip() for record in heads[best]]
    decimals_alone = best == "," and "," not in lines[0] and all(map(_DECIMAL_COMMA.fullmatch, lines[1:]))
    return ";" if decimals_alone else best


def _is_lined_up(by_blanks: list[Record], by_tabs: list[Record]) -> bool:
    """Whether white space makes a table with numbers in it, and a better one than tabs alone do."""
    width, fitting = usual_width(by_blanks)
    if fitting < 2:
        return False
    rows = [record.cells for record in by_blanks if len(record.cells) == width]
    if not any(all(map(is_number_like, column)) for column in zip(*rows[-3:][1:], strict=True)):
        return False
    # Otherwise one column of dates such as 15 Jan 2024 would be three, under a title.
    first_width = len(by_blanks[0].cells)
    has_header = first_width == width or first_width == width - 1 > 1 or is_names_over_numbers(rows[0], rows[1:])
    numbers_share_a_cell = all(any(map(_SEVERAL_NUMBERS.fullmatch, record.cells)) for record in by_tabs[1:])
    fitting_by_tabs = usual_width(by_tabs).rows
    return has_header and (fitting > fitting_by_tabs or (fitting == fitting_by_tabs and numbers_share_a_cell))


def _has_backslash_escapes(text: bytes, start: int, head: list[Record], separator: str) -> bool:
    """Whether more of the lines with a backslash are sound rows if it escapes. A path may well end in one."""
    if text.find(b"\\", start) < 0:
        return False
    escapes = re.compile(rb'\\["' + re.escape(separator.encode()) + rb"]")
    places = [found.start() for found in islice(escapes.finditer(text, start), HEAD_ROWS)]
    lines = {text[text.rfind(b"\n", 0, place) + 1 : _line_end(text, place)] for place in places}
    plain = [record for record in head if not escapes.search(text, record.start, record.end)]
    width = usual_width(plain or head).width

    def sound_rows(backslashes: bool) -> int:
        sound = 0
        for line in lines:
            with suppress(FileError):
                widths = [len(row.cells) for row in records(line, 0, Dialect(separator, backslashes), strict=True)]
                sound += widths == [width]
        return sound

    return sound_rows(backslashes=True) > sound_rows(backslashes=False)


def _line_end(text: bytes, place: int) -> int:
    end = text.find(b"\n", place)
    return len(text) if end < 0 else end


def _quotes_every_label(text: bytes, head: list[Record], separator: str) -> bool:
    """As R does. A writer that quotes only where it must says nothing by leaving NA bare."""
    lines = [text[record.start : record.end].decode() for record in head]
    if not any(re.search(r'"[\w.]+"', line) for line in lines):
        return False
    marks = None if separator == WHITE_SPACE else separator
    bare = {cell.strip() for line in lines[1:] for cell in _QUOTED.sub("", line).split(marks)}
    return all(map(is_number_like, bare - _NEVER_QUOTED))
