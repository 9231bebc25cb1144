"""Type many short columns at once, since one at a time costs far more than their cells do.

This is only a shorter way to what `type_column` gives. It leaves to that every column with anything unusual.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.core import Array, Attribute, Bools, Floats, Run, wording
from algorithms.core.cells.dates import read_dates
from algorithms.core.cells.marks import ALWAYS_MISSING, MISSING_AMONG_NUMBERS
from algorithms.core.cells.numbers import matches, read_amounts
from kauri_io.cell_types import COMMON_MARKS, PROBE, Typed, labels_of
from kauri_io.numbers import NAME_OF_CODES, SMALLEST_ROUNDED
from kauri_io.time_columns import clock_form

FEWEST_COLUMNS = 32
MOST_ROWS = 1_000  # a longer column is as quick alone

# No leading zero and no plus, which codes and phone numbers have.
_NUMBER = r"^-?(?:0|[1-9][0-9]*)(?:[.,][0-9]+)?(?:[eE][+-]?[0-9]{1,3})?$"
_MAY_BE_THOUSANDS = r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}(?:$|[eE])"
_NAN = r"^[+-]?(?i:nan)$"
_NO_WORD = r"[0-9０-９(]|^[+-]?(?i:inf|infinity)$"
_NUMBERED_WORD = r"^[A-Za-z]+[ _]?[0-9]{1,2}$"


def type_together(names: Sequence[str], columns: Sequence[Any], run: Run) -> list[Typed | None]:
    """For columns of which nothing is wished. None for each that holds other than plain numbers or plain labels."""
    cells = pa.concat_arrays(columns)
    is_number = matches(cells, _NUMBER).reshape(len(columns), -1)
    others = _OtherCells(cells, is_number, run)
    numbers = _NumberCells(cells, is_number)
    are_numbers = numbers.are_plain & (is_number | others.where(others.is_mark)).all(axis=1)

    # Alone, a column in which NaN is the only rare mark is read by pyarrow, which takes NaN for a number.
    has_nan = others.where(others.is_nan).any(axis=1)
    has_rare_marks = others.where(~others.is_nan & ~others.is_common).any(axis=1)
    are_numbers &= ~has_nan | (numbers.start_plainly & ~has_rare_marks)

    has_other_cells = _in_column(~others.where(others.is_word | others.is_mark))
    are_labels = ~has_other_cells & _in_column(others.where(others.is_word))
    typed: list[Typed | None] = []
    for place, name in enumerate(names):
        if are_numbers[place] and not NAME_OF_CODES.search(name):
            typed.append(numbers.typed(name, place, others.marks(place)))
        else:
            typed.append(others.labels(name, place) if are_labels[place] else None)
    return typed


class _NumberCells:
    """The cells that are numbers. A table here has one line for each column."""

    def __init__(self, cells: Any, is_number: Bools) -> None:
        self._cells, self._shape = cells, is_number.shape
        self._texts = pc.if_else(is_number.ravel(), cells, None)
        points, commas = self._holding("."), self._holding(",")
        self._has_points, self._has_commas = _in_column(points), _in_column(commas)
        self._with_mark = points | commas
        self._values = self._read(pc.replace_substring(self._texts, ",", ".") if commas.any() else self._texts)

        proves_mark = self._with_mark & ~matches(self._texts, _MAY_BE_THOUSANDS).reshape(self._shape)
        self._is_proven = _in_column(proves_mark)
        self._fits_both_ways = _in_column(self._with_mark) & ~self._is_proven
        self._as_thousands = self._values
        if self._fits_both_ways.any():
            self._as_thousands = self._read(pc.replace_substring(pc.replace_substring(self._texts, ",", ""), ".", ""))

        self.start_plainly = ~self._has_commas & (~self._has_points | proves_mark[:, :PROBE].any(axis=1))
        self.are_plain = np.fmax.reduce(np.abs(self._values), axis=1) < SMALLEST_ROUNDED
        self.are_plain &= ~(self._has_points & self._has_commas)
        if not self._is_proven.all():
            self.are_plain &= self._is_proven | ~(self._holding("e") | self._holding("E")).any(axis=1)

    def typed(self, name: str, place: int, marks: list[str]) -> Typed:
        values, has_commas = self._values[place], bool(self._has_commas[place])
        typed = Typed((Attribute(name), values), marks, has_commas=has_commas)
        if self._is_proven[place]:
            typed.decimal = "," if has_commas else "."
        elif self._fits_both_ways[place]:
            thousands = self._as_thousands[place]
            if_point, typed.if_comma = (thousands, values) if has_commas else (values, thousands)
            typed.field = Attribute(name), if_point
            typed.example = self._cells[place * len(values) + int(self._with_mark[place].argmax())].as_py()
        return typed

    def _holding(self, part: str) -> Bools:
        found: Bools = pc.match_substring(self._texts, part).fill_null(False).to_numpy(zero_copy_only=False)
        return found.reshape(self._shape)

    def _read(self, texts: Any) -> Floats:
        values: Floats = pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False)
        return values.reshape(self._shape)


class _OtherCells:
    """The cells that are no numbers. Each distinct text is judged once, for all the columns."""

    def __init__(self, cells: Any, is_number: Bools, run: Run) -> None:
        encoded = pc.dictionary_encode(cells.filter(~is_number.ravel()))
        texts = encoded.dictionary
        self._codes = np.full(is_number.shape, -1, np.int32)
        self._codes[~is_number] = encoded.indices.to_numpy()
        self._texts: list[str] = texts.to_pylist()
        self._is_blank = matches(texts, ALWAYS_MISSING)
        self.is_mark = self._is_blank | matches(texts, MISSING_AMONG_NUMBERS)
        self.is_common = np.array([text in COMMON_MARKS for text in self._texts], np.bool_)
        self.is_nan = matches(texts, _NAN)
        self.is_word = ~self.is_mark & (~matches(texts, _NO_WORD) | _are_numbered_words(texts, run))
        self._has_any = _in_column(~is_number)

    def where(self, holds: Bools) -> Bools:
        """From a fact about each distinct text, the cells of which it is true."""
        found: Bools = np.append(holds, False)[self._codes]
        return found

    def marks(self, place: int) -> list[str]:
        codes = set(self._codes[place].tolist()) - {-1} if self._has_any[place] else ()
        return [wording.shorten(self._texts[code]) for code in codes if not self.is_nan[code]]

    def labels(self, name: str, place: int) -> Typed:
        own_codes: dict[int, int] = {}
        codes: Array = np.array([own_codes.setdefault(code, len(own_codes)) for code in self._codes[place].tolist()])
        return labels_of(name, [self._texts[code] for code in own_codes], codes, self._is_blank[list(own_codes)])


def _in_column(holds: Bools) -> Bools:
    """For each column: whether it holds of any cell."""
    return np.asarray(holds.any(axis=1))


def _are_numbered_words(texts: Any, run: Run) -> Bools:
    """Such as v1 and "type 2", but not "EUR 5" or May21."""
    found = matches(texts, _NUMBERED_WORD)
    if found.any():
        words = texts.filter(found)
        amounts, listed = read_amounts(words, run), words.to_pylist()
        readings = [amounts.point, amounts.comma, *read_dates(listed, run)]
        found[found] = np.isnan(readings).all(axis=0) & np.array([not clock_form([word]) for word in listed])
    return found
