"""Find where another table starts below the first."""

from itertools import islice
from typing import NamedTuple

from kauri_io.headers import is_name
from kauri_io.layout import HEAD_ROWS, Row, holds_numbers, is_title
from kauri_io.sheet import Sheet

MOST_TITLES = 3
_MOST_GAPS = 200
_ROWS_JUDGED = 20


class SecondTable(NamedTuple):
    start: int  # with its titles
    header: int


def find_second_table(names: Row | None, sheet: Sheet) -> SecondTable | None:
    """It has an empty line above it, and a header of its own."""
    for start in islice(sheet.line_jumps(), _MOST_GAPS):
        if start < 2 or not sheet.empty_lines_above(start):
            continue
        rows = sheet.rows(start, start + _ROWS_JUDGED)
        titles = next((place for place, row in enumerate(rows) if not is_title(row)), len(rows))
        if titles > MOST_TITLES or titles >= len(rows) - 1:
            continue
        header, *below = rows[titles:]
        is_repeated = names is not None and list(header) == list(names[: len(header)])
        if not is_repeated and _is_new_header(header, sheet.rows(0, min(start, HEAD_ROWS)), below, titles > 0):
            return SecondTable(start, start + titles)
    return None


def _is_new_header(header: Row, above: list[Row], below: list[Row], has_title: bool) -> bool:
    """One word above numbers could be a slip in a row of data, so it takes a second sign."""
    given = [cell for cell in header if cell]
    if len(set(given)) < max(len(given), 2) or not all(map(is_name, given)):
        return False
    names_over_numbers, has_other_columns = 0, False
    for name, earlier, later in zip(header, zip(*above, strict=True), zip(*below, strict=True), strict=True):
        if name and name in earlier:
            return False
        names_over_numbers += bool(name) and holds_numbers(later)
        has_other_columns |= holds_numbers(earlier) != holds_numbers(later) or (all(earlier) and not any(later))
    return names_over_numbers >= (1 if has_title or has_other_columns else 2)
