"""Cut separated text into rows of cells, exactly and with line numbers."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from algorithms.core import FileError

WHITE_SPACE = " "  # as a separator: any run of blanks and tabs
BARE_MARKS = ("NA", "NULL", "\\N")  # what R and databases write for a missing value
BARE = "\0"  # put before such a mark where it had no quotes; text never holds it
LINE = re.compile(rb"[^\n]*\n|[^\n]+")

_TAB_OUTSIDE_QUOTES = re.compile(r'("[^"]*")|\t')

csv.field_size_limit(2**31 - 1)  # under a wrong separator, a whole line is one cell


@dataclass(frozen=True)
class Dialect:
    separator: str
    backslashes: bool = False  # they escape quotes and separators
    quoted_labels: bool = False  # so a mark without quotes is a missing value


class Record(NamedTuple):
    line: int
    start: int  # in the text
    end: int
    cells: list[str]


def records(text: bytes, start: int, dialect: Dialect, strict: bool = False) -> Iterator[Record]:
    """The rows that are not empty."""
    end, lines_before = start, text.count(b"\n", 0, start)
    prepare = _Preparer(dialect)

    def lines() -> Iterator[str]:
        nonlocal end
        for found in LINE.finditer(text, end):
            end = found.end()
            yield prepare(found[0].decode())

    escape = "\\" if dialect.backslashes else None
    reader = csv.reader(lines(), delimiter=dialect.separator, skipinitialspace=True, strict=strict, escapechar=escape)
    while True:
        number, start = lines_before + reader.line_num + 1, end
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cause = (
                'a quote (") opens here but is not closed at the end of its cell. Inside a text, write a quote twice.'
            )
            raise FileError(cause, line=number) from None
        if any(cell.strip() for cell in cells):
            yield Record(number, start, end, cells)


class _Preparer:
    """Rewrites a line in the form that Python's reader expects."""

    def __init__(self, dialect: Dialect) -> None:
        separator = re.escape(dialect.separator)
        self._dialect = dialect
        self._padding = re.compile(rf'" +(?={separator}|$)')
        self._backslash = re.compile(rf'(\\[\\"\n{separator}])|\\')
        self._bare_mark = re.compile(rf"(?<![^{separator}])(?:{'|'.join(map(re.escape, BARE_MARKS))})(?={separator}|$)")

    def __call__(self, line: str) -> str:
        if self._dialect.separator == WHITE_SPACE:
            line = _TAB_OUTSIDE_QUOTES.sub(lambda found: found[1] or " ", line).strip() + "\n"
        elif '" ' in line and not self._dialect.backslashes:
            line = self._padding.sub('"', line)
        if self._dialect.quoted_labels:
            line = self._bare_mark.sub(lambda found: BARE + found[0], line)
        if self._dialect.backslashes:  # one that escapes nothing stands for itself
            line = self._backslash.sub(lambda found: found[1] or "\\\\", line)
        return line
