"""Tell the first row of a table from the titles above it, and a header from a row of data."""

import re
from collections.abc import Sequence

HEAD_ROWS = 200
HEAD_COLUMNS = 100  # more would tell nothing new about the layout
_MOST_TITLES = 30

Row = Sequence[str]

_NUMBER_LIKE = re.compile(r"[-+−(]?(?:[$€£] ?)?[.,]?[0-9][0-9.,:/ \u00a0\u202feETZ+-]*[%)€$£]?")
_GAP_LIKE = re.compile(r"[-–—.:?*_…]*|#.*[!?]|#?n\.?/?a\.?|na[nt]|null|none|<na>|\\N", re.IGNORECASE)
_YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")
_TITLE_LIKE = re.compile(r":|\b[0-9]+\b")


def is_filled(row: Row) -> bool:
    return any(cell.strip() for cell in row)


def is_number_like(cell: str) -> bool:
    """A number, a date or a time, without asking which."""
    return bool(_NUMBER_LIKE.fullmatch(cell))


def is_gap_like(cell: str) -> bool:
    return bool(_GAP_LIKE.fullmatch(cell))


def is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_gap_like(cell) and not is_number_like(cell)


def holds_numbers(cells: Sequence[str]) -> bool:
    known = [cell for cell in map(str.strip, cells) if not is_gap_like(cell)]
    return 2 * sum(map(is_number_like, known)) > len(known)


def is_title(row: Row) -> bool:
    filled = [cell.strip() for cell in row if cell.strip()]
    return _is_comment(row) or (len(filled) == 1 and is_word(filled[0]))


def find_header(rows: Sequence[Row], gaps: Sequence[bool]) -> int:
    """The table's first row, among rows of one width. `gaps` says which rows have an empty line above them."""
    rows = [_trimmed(row) for row in rows]
    first = _first_full_row(rows, gaps)
    # Thinly filled rows above it still belong to the table if it is no header, or no whole one.
    if looks_like_data(rows[first], rows[first + 1 :]) and not is_series(rows[first]):
        while first > 0 and not gaps[first] and not is_title(rows[first - 1]):
            first -= 1
    elif first > 0 and not gaps[first] and _groups_names(rows[first - 1], rows[first]):
        first -= 1
    return first


def _first_full_row(rows: Sequence[Row], gaps: Sequence[bool]) -> int:
    """The first that fills more than half of the columns in use."""
    sizes = [sum(map(bool, row)) for row in rows]
    used = sum(map(any, zip(*rows, strict=True)))
    first = next((i for i, size in enumerate(sizes) if 2 * size > used), sizes.index(max(sizes)))
    # A title can be as wide as the table. Then an empty line or a comment's mark sets it apart.
    for i in range(first + 1, min(first + _MOST_TITLES, len(rows) - 1)):
        apart = (gaps[i] and not gaps[i + 1]) or (_is_comment(rows[i - 1]) and not _is_comment(rows[i]))
        if apart and sizes[i] == used and _are_titles(rows[first:i], rows[i], rows[i + 1 :]):
            return i
    # A line such as "Exported:, 3 May" can fill that much too, but the real header fills more.
    for i in range(first + 1, min(first + 6, len(rows) - 1)):
        if sizes[i] > max(sizes[first:i]):
            return i if is_names_over_numbers(rows[i], rows[i + 1 :]) else first
    return first


def _groups_names(above: Row, names: Row) -> bool:
    """Whether the row above supplies what the names lack, as "2023" and "2024" above "min, max, min, max"."""
    given = [name for name in names if name]
    if len(set(given)) < len(given):
        return any(above[1:])
    return any(above[1:]) and any(top and not name for top, name in zip(above, names, strict=True))


def looks_like_data(row: Row, below: Sequence[Row], doubt: bool = False) -> bool:
    """Whether the row has numbers wherever its columns do, or else repeats their labels.

    `doubt` is the answer where the columns give no clue.
    """
    cells = _trimmed(row)
    others = [other for other in map(_trimmed, below) if other != cells]
    numeric, recurring = [], []
    for cell, column in zip(cells, zip(*others, strict=False), strict=False):
        known = [value for value in column if value]
        if holds_numbers(known):
            if not is_gap_like(cell):
                numeric.append(is_number_like(cell))
        elif cell and len(set(known)) < len(known):
            recurring.append(cell in known)
    if numeric:
        return all(numeric) and (not recurring or any(recurring) or doubt)
    return 2 * sum(recurring) > len(recurring) if recurring else doubt


def is_series(row: Row) -> bool:
    """Whether its numbers could be names, as years, doses and wavelengths in their order are."""
    numbers = [cell for cell in row if is_number_like(cell)]
    keys = [(len(cell.partition(".")[0]), cell) for cell in numbers]
    in_order = keys in (sorted(keys), sorted(keys, reverse=True)) or all(re.search(r"\d[/-]\d", n) for n in numbers)
    return bool(numbers) and in_order and len(set(numbers)) == len(numbers) and "?" not in row


def is_names_over_numbers(row: Row, below: Sequence[Row]) -> bool:
    if not all(is_word(cell) for cell in row if cell):
        return False
    return any(cell and holds_numbers(column) for cell, column in zip(row, zip(*below, strict=True), strict=False))


def _are_titles(above: Sequence[Row], names: Row, below: Sequence[Row]) -> bool:
    """One word above numbers could also be a slip in a row of data, so then the lines above must read like titles."""
    if not is_names_over_numbers(names, below) or any(looks_like_data(row, below) for row in above[1:]):
        return False
    if len(above) > 3 and sum(map(holds_numbers, zip(*above[1:], strict=True))) > 1:
        return False  # they are a table of their own
    numeric = sum(map(holds_numbers, zip(*below, strict=True)))
    return numeric > 1 or any(map(_TITLE_LIKE.search, above[0]))


def _is_comment(row: Row) -> bool:
    return row[0].startswith("# ")


def _trimmed(row: Row) -> list[str]:
    return [cell.strip() for cell in row[:HEAD_COLUMNS]]
