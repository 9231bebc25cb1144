"""What calamine does not tell about a sheet of an xls file, from its records ([MS-XLS] and [MS-CFB])."""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property

from kauri_io.sheet_markup import Markup, Package

_START, _END, _SHEET, _LAST_CALCULATION = 0x809, 0x0A, 0x85, 0x1C1
_ROW, _COLUMNS, _FORMULA = 0x208, 0x7D, 0x06
_EXCEL_97 = b"\x00\x06"
_HIDDEN_ROW, _HIDDEN_COLUMNS, _CALCULATE_ON_OPENING = 0x20, 0x01, 0x03
_DAMAGE = (struct.error, IndexError, ValueError)


class Xls(Package):
    def __init__(self, raw: bytes) -> None:
        self._raw = raw

    def markup(self, sheet: str) -> Markup:
        try:
            return self._markup(sheet)
        except _DAMAGE:  # whether the cells can be read is for calamine to say
            return Markup()

    @cached_property
    def _stream(self) -> bytes:
        return _workbook_stream(self._raw)

    def _markup(self, sheet: str) -> Markup:
        markup = Markup()
        if self._stream[4:6] != _EXCEL_97:
            return markup
        book = list(_records(self._stream, 0))
        starts = {_sheet_name(body): int.from_bytes(body[:4], "little") for kind, body in book if kind == _SHEET}
        has_results = any(kind == _LAST_CALCULATION for kind, _ in book)
        for kind, body in _records(self._stream, starts.get(sheet, len(self._stream))):
            if kind == _ROW and body[12] & _HIDDEN_ROW:
                row = int.from_bytes(body[:2], "little")
                markup.hidden_rows.append(range(row, row + 1))
            elif kind == _COLUMNS and body[8] & _HIDDEN_COLUMNS:
                first, last = struct.unpack_from("<HH", body)
                markup.hidden_columns.append(range(first, last + 1))
            elif kind == _FORMULA and not has_results:
                has_results = not _has_stand_in(body)
                markup.uncalculated.append(struct.unpack_from("<HH", body))
        if has_results:
            markup.uncalculated.clear()
        return markup


def _has_stand_in(formula: bytes) -> bool:
    """Writers that cannot calculate save an empty text for every formula, or 0 and a request to calculate it."""
    result, flags = formula[6:14], formula[14]
    is_empty_text = result[0] == 3 and result.endswith(b"\xff\xff")
    return is_empty_text or (not any(result) and bool(flags & _CALCULATE_ON_OPENING))


def _sheet_name(body: bytes) -> str:
    return body[8:].decode("utf-16-le" if body[7] & 1 else "latin-1")[: body[6]]


def _records(stream: bytes, place: int) -> Iterator[tuple[int, bytes]]:
    """Those of the part that starts here, without the charts inside it."""
    depth = 0
    while place + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, place)
        depth += (kind == _START) - (kind == _END)
        if depth <= 0:
            return
        if depth == 1:
            yield kind, stream[place + 4 : place + 4 + size]
        place += 4 + size


def _workbook_stream(raw: bytes) -> bytes:
    """An xls file is a small file system, whose tables chain its sectors into streams."""
    shift, table_count, directory, small_below, small_table, more_tables = struct.unpack_from("<30xH12xII4xII4xI", raw)
    if shift not in (9, 12):
        return b""
    size = 2**shift
    sectors = _pieces(raw[size:], size)
    table_count = min(table_count, 4 * len(sectors) // size + 1)
    tables = _numbers(raw[76:512])
    while len(tables) < table_count:
        *further, more_tables = _numbers(sectors[more_tables].ljust(size, b"\xff"))
        tables += further
    following = _numbers(b"".join(sectors[place] for place in tables[:table_count]))
    entries = _pieces(_chain(directory, sectors, following), 128)
    for entry in entries:
        if entry.lower().startswith("workbook\0".encode("utf-16-le")):
            start, length = struct.unpack_from("<116xII", entry)
            if length >= small_below:
                return _chain(start, sectors, following)
            (small_start,) = struct.unpack_from("<116xI", entries[0])
            small_sectors = _pieces(_chain(small_start, sectors, following), 64)
            return _chain(start, small_sectors, _numbers(_chain(small_table, sectors, following)))
    return b""


def _chain(place: int, sectors: Sequence[bytes], following: Sequence[int]) -> bytes:
    chain: list[bytes] = []
    while place < len(sectors) and len(chain) < len(sectors):  # a damaged chain may be a circle
        chain.append(sectors[place])
        place = following[place]
    return b"".join(chain)


def _pieces(content: bytes, size: int) -> list[bytes]:
    return [content[start : start + size] for start in range(0, len(content), size)]


def _numbers(content: bytes) -> list[int]:
    return list(struct.unpack_from(f"<{len(content) // 4}I", content))
