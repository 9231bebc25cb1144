"""Find the notes below a table, such as its source and the meaning of its marks."""

import re
from statistics import median

from kauri_io.layout import Row, is_number_like, is_word
from kauri_io.sheet import Sheet

MOST_NOTES = 60

_NOTE_START = re.compile(r"[*†‡©#¹²³]+ ?\w|[\w ]{3,30}: |\(\w\) |\(\d+ rows?\b|(?i:notes?|sources?|fontes?|quelle):?$")
_WORDS_OF_A_SENTENCE = 3


def find_notes(sheet: Sheet) -> range:
    """The last rows, as far as an empty line sets them apart, or each is a lone remark."""
    rows = len(sheet)
    if len(sheet.columns) < 2 or rows < 2:
        return range(rows, rows)
    first = rows
    unbroken = True  # every row from here down is a note
    for row in range(rows - 1, max(rows - 1 - MOST_NOTES, 0), -1):
        cells = sheet.row(row)
        if not _is_unlike_data(sheet, cells):
            break
        unbroken = unbroken and _is_remark(sheet, cells)
        if unbroken or (sheet.empty_lines_above(row) and _opens_notes(sheet, cells)):
            first, unbroken = row, True
    return range(first, rows)


def _is_unlike_data(sheet: Sheet, cells: Row) -> bool:
    """It has words, but none of the table's labels, and next to no numbers where the table has them."""
    numbers = sum(is_number_like(cell) for cell, numeric in zip(cells, sheet.numeric, strict=True) if numeric)
    has_lead_in = cells[0].endswith(":")  # as in "Exported:, 3 May"
    has_many_numbers = 2 * numbers > sum(sheet.numeric)
    is_half_numbers = 0 < 2 * numbers == sum(sheet.numeric)
    if not any(map(is_word, cells)) or has_many_numbers or (is_half_numbers and not has_lead_in):
        return has_lead_in and sum(map(bool, cells)) <= 2 and sheet.occurrences(0, cells[0]) == 1
    return all(sheet.occurrences(column, cell) <= 2 for column, cell in enumerate(cells) if is_word(cell))


def _is_remark(sheet: Sheet, cells: Row) -> bool:
    """One cell alone, which reads as a note does and as the cells above it do not."""
    filled = [(column, cell) for column, cell in enumerate(cells) if cell]
    if len(filled) != 1:
        return False
    ((column, text),) = filled
    above = [row[column] for row in sheet.head if row[column] and sum(map(bool, row)) > 1]
    if not above:
        return False
    if _NOTE_START.match(text):
        return 2 * sum(bool(_NOTE_START.match(cell)) for cell in above) < len(above)
    words, words_above = len(text.split()), [len(cell.split()) for cell in above]
    return words >= _WORDS_OF_A_SENTENCE and words > 2 * median(words_above) and words > max(words_above)


def _opens_notes(sheet: Sheet, cells: Row) -> bool:
    """Below an empty line, less is needed. But a file may have an empty line between all its rows."""
    filled = [cell for cell in cells if cell]
    if len(sheet) > 2 and sheet.empty_lines_above(1):
        return False
    return len(filled) == 1 or filled[0].endswith(":") or bool(_NOTE_START.match(filled[0]))
