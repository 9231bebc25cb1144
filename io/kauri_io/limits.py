"""Sizes past which a file is refused at once, rather than filling the memory."""

import re

from algorithms.core import FileError
from algorithms.core.kinds import MOST_CELLS

MOST_BYTES = 2 * 2**30  # of a file, also after decompression
MOST_COLUMNS = 100_000
MOST_WORKBOOK_TEXT = 2**29  # bytes, with every repeat; reading a sheet makes several copies

_QUOTED = re.compile(rb""""[^"]*"|'[^']*'""")


def block_bytes(columns: int, usual: int) -> int:
    """How much text pyarrow reads at once. It makes an array for each column of each block, so wide rows need more."""
    return max(usual, 1024 * columns)


def require_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise FileError(f"it holds more than the limit of {MOST_BYTES // 2**30} GB.")


def require_cells(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise FileError(f"it has {columns:,} columns; the limit is {MOST_COLUMNS:,}.")
    if rows * columns > MOST_CELLS:
        raise FileError(f"{rows:,} rows of {columns:,} columns exceed the limit of {MOST_CELLS:,} cells.")


class GrowingFile:
    """Refuses a file while it is being read or unpacked, as soon as the part so far is too large."""

    def __init__(self) -> None:
        self._size = self._lines = self._columns = 0
        self._uncounted: list[bytes] = []

    def add(self, piece: bytes) -> None:
        self._size += len(piece)
        require_bytes(self._size)
        self._uncounted.append(piece)
        if self._size <= MOST_CELLS:  # a cell takes at least one byte
            return
        self._columns = self._columns or _fewest_columns(self._uncounted[0])
        self._lines += sum(piece.count(b"\n") for piece in self._uncounted)
        self._uncounted.clear()
        if (self._lines - 1) * self._columns > MOST_CELLS:
            raise FileError(f"it holds more than the limit of {MOST_CELLS:,} cells.")


def _fewest_columns(head: bytes) -> int:
    """A low estimate, from the later lines of the head, since titles or declarations may come first."""
    lines = head[: 2**22].split(b"\n")[:-1][-100:]
    bare = [_QUOTED.sub(b"", line) for line in lines]
    return 1 + max(min((line.count(mark) for line in bare), default=0) for mark in b",;\t|")
