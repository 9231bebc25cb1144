"""Find the rows that add up other rows. The figures must prove it: a word such as Total only lowers the bar."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from algorithms.core import Floats
from kauri_io.layout import Row, is_gap_like, is_number_like
from kauri_io.numbers import read_numbers
from kauri_io.sheet import Sheet

TOTAL = (
    r"(?:sub|grand|zwischen|gesamt)?[ -]?"
    r"(?:total[es]?|totales|totaal|totalt|sum|summ[ae]|suma|soma|somme|gesamt|insgesamt|razem|celkem|toplam"
    r"|итого|всего|合計|合计|小計|小计|总计|합계)"
)
_ALL = r"all|overall|ergebnis|gesamtergebnis"
MEAN = r"average|avg|mean|m[eé]dia|promedio|moyenne|mittelwert|durchschnitt"
_ONLY_MEAN = re.compile(rf"(?:{MEAN})\.?:?", re.IGNORECASE)
_HAS_WORD = rf"(?i)(?:^|[ (])(?:{TOTAL}|{_ALL})(?:$|[ :)])"
_ONLY_WORD = re.compile(rf"{TOTAL}(?: ge(?:ne)?rale?)?:?", re.IGNORECASE)

MOST_SUMMED_COLUMNS = 12
LABEL_COLUMNS = 3  # the first ones, where a report writes the word
LONGEST_REPORT = 100_000  # rows; a longer table is searched for subtotals only if it ends in a total
LAST_ROWS = 3
MOST_MISSES = 30  # in a row; then the word is one of the table's labels


def find_totals(sheet: Sheet) -> list[int]:
    if len(sheet) < 3 or not any(sheet.numeric):
        return []
    return _Search(sheet).totals()


def doubtful_total(sheet: Sheet) -> str:
    """The word, if the last row calls itself a total although its figures do not show it."""
    if len(sheet) < 3:
        return ""
    cells = sheet.row(len(sheet) - 1)[:LABEL_COLUMNS]
    words = (cell for i, cell in enumerate(cells) if _ONLY_WORD.fullmatch(cell) and sheet.occurrences(i, cell) == 1)
    return next(words, "")


class _Search:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.summed = [i for i, numeric in enumerate(sheet.numeric) if numeric][:MOST_SUMMED_COLUMNS]
        self.labels = [i for i, numeric in enumerate(sheet.numeric) if not numeric][:LABEL_COLUMNS]
        self.found: list[int] = []

    def totals(self) -> list[int]:
        rows = len(self.sheet)
        last = range(max(rows - LAST_ROWS, 2), rows)
        suspects = {row for row in last if self._stands_out(row)}
        worded: set[int] = set()
        if suspects or rows <= LONGEST_REPORT:
            worded = self._rows_where(lambda cells: pc.match_substring_regex(cells, _HAS_WORD), {0, *self.labels})
            suspects |= worded | self._unlabelled()
        if not suspects:
            return []
        misses = 0
        for row in sorted(suspects | set(last)):
            if misses > MOST_MISSES and row not in last:
                continue
            if self._is_total(row, row in worded) or (row in last and self._is_closing(row) and self._is_summary(row)):
                self.found.append(row)
                misses = 0
            else:
                misses += 1
        if 0 in worded and self._adds_up(0, self._sums[-1] - self._sums[1], rows - 1, worded=True):
            self.found.insert(0, 0)
        return self.found

    def _rows_where(self, test: Any, columns: set[int]) -> set[int]:
        return {
            int(row) for column in columns for row in pc.indices_nonzero(test(self.sheet.columns[column])).to_numpy()
        }

    def _unlabelled(self) -> set[int]:
        if not self.labels:
            return set()
        return set.intersection(*(self._rows_where(lambda cells: pc.equal(cells, ""), {i}) for i in self.labels))

    def _stands_out(self, row: int) -> bool:
        """A quick look that spares a clean table the search: a new label, or figures longer than those above."""
        *above, cells = self.sheet.rows(max(row - 20, 0), row + 1)
        if _has_summary_word(cells):
            return True
        if len(self.sheet) <= len(self.sheet.head):
            return self._has_no_usual_label(row)
        longer = [_whole_digits(cells[i]) > max(_whole_digits(other[i]) for other in above[:-2]) for i in self.summed]
        return sum(longer) >= min(2, len(longer))

    def _has_no_usual_label(self, row: int) -> bool:
        cells = self.sheet.row(row)
        return all(is_gap_like(cells[i]) or self.sheet.occurrences(i, cells[i]) == 1 for i in self.labels)

    @cached_property
    def _values(self) -> Floats:
        """Rows by summed columns, with NaN where there is no number."""
        return np.column_stack([column_numbers(self.sheet.columns[i]) for i in self.summed])

    @cached_property
    def _sums(self) -> Floats:
        """Of the rows before each row, and then of all."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.vstack([np.zeros(len(self.summed)), np.nancumsum(self._values, axis=0)])

    def _runs_above(self, row: int) -> list[tuple[Floats, int]]:
        """The sums and sizes of the runs of data that end here: from each of the latest totals, and from the top."""
        runs = []
        inner = np.zeros(len(self.summed))  # the totals within a run are no part of it
        for passed, total in enumerate([*reversed(self.found), -1]):
            if passed < MOST_MISSES or total < 0:
                with np.errstate(invalid="ignore"):
                    runs.append((self._sums[row] - self._sums[total + 1] - inner, row - total - 1 - passed))
            if passed >= MOST_MISSES and row < len(self.sheet) - LAST_ROWS:
                break
            inner = inner + np.nan_to_num(self._values[total])
        return runs

    def _is_total(self, row: int, worded: bool) -> bool:
        if not worded and not self._has_no_usual_label(row):
            return False
        return any(self._adds_up(row, sums, size, worded) for sums, size in self._runs_above(row))

    def _adds_up(self, row: int, sums: Floats, size: int, worded: bool) -> bool:
        values = self._values[row]
        given = np.isfinite(values) & (values != 0)
        # Figures that were rounded for print need not add up exactly.
        slack = last_digits(values) * (np.sqrt(size) if worded else 0.5)
        with np.errstate(invalid="ignore"):
            close = np.abs(values - sums) <= np.minimum(slack, np.abs(values) / 100) + np.abs(values) * 1e-9
        right = int((given & close).sum())
        if worded:
            is_copy = size == 1 and right == given.sum() and bool(self.found or row < len(self.sheet) - 1)
            return right > 0 and (size > 1 or is_copy)
        # Without a word, chance must be ruled out: small figures add up by accident.
        unlabelled = bool(self.labels) and not any(self.sheet.row(row)[i] for i in self.labels)
        digits = np.log10(np.abs(values[given & close]) / last_digits(values)[given & close]).sum()
        return size >= 3 and 2 * right > given.sum() and digits >= (2 if unlabelled else 3) and (right > 1 or size > 4)

    def _is_closing(self, row: int) -> bool:
        return all(map(_has_summary_word, self.sheet.rows(row, len(self.sheet))))

    def _is_summary(self, row: int) -> bool:
        """A closing row that names itself, and holds means, or figures larger than any above it."""
        cells = self.sheet.row(row)[:LABEL_COLUMNS]
        once = [cell for i, cell in enumerate(cells) if cell and self.sheet.occurrences(i, cell) == 1]
        says_total = any(map(_ONLY_WORD.fullmatch, once))
        if not says_total and not any(map(_ONLY_MEAN.fullmatch, once)):
            return False
        above = np.delete(self._values[:row], self.found, axis=0)
        values, known = self._values[row], np.isfinite(above)
        with np.errstate(all="ignore"):
            means = np.where(known, above, 0).sum(axis=0) / known.sum(axis=0)
            is_mean = np.abs(values - means) <= last_digits(values) / 2 + np.abs(values) * 1e-9
            is_beyond = values > 1.5 * np.where(known, above, 0).max(axis=0, initial=0)
        proofs = is_mean | is_beyond if says_total else is_mean
        return bool(2 * proofs.sum() > np.isfinite(values).sum() or (says_total and not np.isfinite(values).any()))


def last_digits(figures: Floats) -> Floats:
    """What one step of each figure's last digit is worth."""
    decimals = [len(f"{value:.12g}".partition(".")[2]) for value in figures.tolist()]
    return 10.0 ** -np.array(decimals, np.float64)


def _has_summary_word(cells: Row) -> bool:
    return any(re.search(_HAS_WORD, cell) or _ONLY_MEAN.fullmatch(cell) for cell in cells[:LABEL_COLUMNS])


def _whole_digits(cell: str) -> int:
    """About how many digits stand before the decimal mark."""
    if not is_number_like(cell):
        return 0
    return sum(map(str.isdigit, re.sub(r"[.,](?![0-9]{3}[.,])[0-9]*\D*$", "", cell)))


def column_numbers(cells: Any) -> Floats:
    numbers = read_numbers(cells)
    by_comma = np.isfinite(numbers.comma).sum() > np.isfinite(numbers.point).sum()
    return numbers.comma if by_comma else numbers.point
