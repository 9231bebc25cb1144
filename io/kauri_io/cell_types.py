"""Decide from all its cells what one column of text is, or read it as a model knows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.core import Array, Attribute, Bools, Field, Floats, Run, recode, wording
from algorithms.core.cells.births import century_of
from algorithms.core.cells.clock import read_seconds
from algorithms.core.cells.dates import read_dates
from algorithms.core.cells.marks import ALWAYS_MISSING, MISSING_AMONG_NUMBERS
from algorithms.core.cells.numbers import matches
from algorithms.core.cells.styled import Doubt, date_readings, is_among, read_cells
from algorithms.core.kinds import MOST_CODED_CLASSES, MOST_LABELS, labels_field
from algorithms.core.matching import label_places
from algorithms.core.schema import Kind
from algorithms.core.style import PLAIN, Style
from kauri_io.cleaning import clean_text
from kauri_io.numbers import Numbers, are_codes, read_numbers, rounded_codes_doubt, units_doubt
from kauri_io.time_columns import are_seasons, clock_form, short_year_doubt

MOSTLY = 0.9
MOST_REMARKS = 3  # different texts, such as "trace", that may be frequent in a column of measurements

COMMON_MARKS = ["", "?", "NA"]
_FITS_BOTH_WAYS = r"^[+-]?(?:[0-9]+|[1-9][0-9]{0,2}\.[0-9]{3})$"
_ADDRESS = r"^(?:[12]?[0-9]?[0-9]\.){3}[12]?[0-9]?[0-9]$"  # 192.168.100.200 would pass for thousands
PROBE = 200


@dataclass(frozen=True)
class Wish:
    """What the user or a model asks of a column."""

    kind: Kind | None = None
    style: Style = PLAIN
    day_first: bool | None = None
    labels: tuple[str, ...] = ()  # these are never marks of a missing value
    by_cell: bool = False  # for a model: nothing may be inferred from the column as a whole
    from_workbook: bool = False


class Stray(NamedTuple):
    """Other text among numbers or dates."""

    row: int  # the first that has some
    text: str
    rows: int
    texts: tuple[str, ...]  # the first few different ones
    has_more: bool
    limit: str  # one such as <0.5, if there is any
    among: str  # the type of the other cells


@dataclass
class Typed:
    """A typed column, with what the user should hear about it."""

    field: Field
    marks: Sequence[str] = ()
    decimal: str = ""  # the decimal mark, if the column proves one
    has_commas: bool = False
    if_comma: Floats | None = None  # the other reading, where 1,234 fits both
    stray: Stray | None = None
    doubtful_order: bool = False
    example: str = ""
    doubts: tuple[Doubt, ...] = ()
    obstacle: Doubt | None = None  # why the stray text could not be read


def type_column(name: str, cells: Any, wish: Wish, run: Run) -> Typed:
    """`cells` is a pyarrow array of trimmed text."""
    style = wish.style
    may_be_plain = wish.kind in (None, "numeric") and style.decimal != "," and style.unit != "%" and not style.clock
    plain = _plain_numbers(name, cells, wish) if may_be_plain else None
    typed = plain or _Column(name, cells, wish, run).typed()
    attribute, values = typed.field
    if wish.kind is None and attribute.kind == "numeric":
        typed.doubts += rounded_codes_doubt(name, cells, values)
    return typed


def _plain_numbers(name: str, cells: Any, wish: Wish) -> Typed | None:
    """The usual large column, without looking for its distinct cells."""
    absent = pc.binary_length(cells).to_numpy() <= max(map(len, COMMON_MARKS))
    short = cells.take(np.flatnonzero(absent))
    marked = pc.is_in(short, pa.array(COMMON_MARKS))
    absent[absent], marks = marked.to_numpy(zero_copy_only=False), pc.unique(short.filter(marked)).to_pylist()
    known = pc.if_else(absent, None, cells) if marks else cells
    head = known[:PROBE].drop_null()
    try:
        pc.cast(head, pa.float64())
        values = pc.cast(known, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    column = Attribute(name, style=wish.style), values
    if wish.by_cell:
        return Typed(column, marks)
    has_fractions = bool((values > np.floor(values)).any())
    has_points = has_fractions or pc.any(pc.match_substring(known, ".")).as_py()
    if are_codes(name, cells, values) or (has_points and matches(head, _FITS_BOTH_WAYS).all()):
        return None
    return Typed(column, marks, "." if has_points else "")


def labels_of(name: str, texts: list[str], codes: Array, missing: Bools, kind: Kind | None = None) -> Typed:
    """`codes` says which of the distinct texts each row holds, and `missing` which texts stand for no value."""
    labels: dict[str, int] = {}
    places, marks = [], []
    for text, absent in zip(texts, missing.tolist(), strict=True):
        places.append(-1 if absent else labels.setdefault(clean_text(text), len(labels)))
        if absent:
            marks.append(wording.shorten(text))
    return Typed(labels_field(name, list(labels), recode(codes, places), kind), marks)


class _Column:
    """Works on the distinct texts; `codes` says which one each row holds."""

    def __init__(self, name: str, cells: Any, wish: Wish, run: Run) -> None:
        encoded = pc.dictionary_encode(cells)
        self.name, self.wish, self.run = name, wish, run
        self.texts, self.codes = encoded.dictionary, encoded.indices.to_numpy()
        self.rows = np.bincount(self.codes, minlength=len(self.texts))
        self.blank = matches(self.texts, ALWAYS_MISSING) | is_among(self.texts, wish.style.missing)
        self.marked = self.blank | matches(self.texts, MISSING_AMONG_NUMBERS)
        if wish.style.missing:  # -999.0 would keep a column of percentages from being one
            self.marked |= is_among(pc.replace_substring_regex(self.texts, "[.,]00?$", ""), wish.style.missing)
        self.filled = pc.if_else(self.marked, "", self.texts) if self.marked.any() else self.texts

    def typed(self) -> Typed:
        kind, style = self.wish.kind, self.wish.style
        if self.wish.by_cell:
            return self._in_style(style) if kind in ("numeric", "date") else self._known_labels()
        if style.pattern or style.day_numbers or style.clock or style.unit or style.flags:
            return self._in_style(style)
        if kind == "date":
            return self._dates()
        if kind is None and self.marked.all():
            if np.count_nonzero(matches(self.texts, r"^\*+$")) > 1:  # stars, as for significance
                return self._labels()
        elif kind != "numeric" and not matches(self.filled, "[0-9０-９]|^[+-]?(?i:inf|infinity)$").any():
            return self._labels(kind, among_numbers=bool(self.marked.all()))
        elif kind is None and (matches(self.texts, _ADDRESS) | self.marked).all():
            return self._labels()
        elif kind is None and self._is_long_without_numbers():
            return self._other_than_numbers(None)
        return self._numbers_or_else()

    def _is_long_without_numbers(self) -> bool:
        if len(self.texts) < 10 * PROBE:
            return False
        numbers = read_numbers(self.filled[:: len(self.texts) // PROBE], limits=True)
        return bool(np.isnan(np.fmin(numbers.point, numbers.comma)).all())

    def _numbers_or_else(self) -> Typed:
        kind, style = self.wish.kind, self.wish.style
        numbers = read_numbers(self.filled, self.run, limits=style.limits)
        point, comma = ~np.isnan(numbers.point), ~np.isnan(numbers.comma)
        use_comma = style.decimal == "," if style.decimal else self.rows[comma].sum() > self.rows[point].sum()
        values, fitting = (numbers.comma, comma) if use_comma else (numbers.point, point)
        stray = self._stray(fitting, numbers.limits)
        if kind in ("nominal", "string"):
            return self._labels(kind, among_numbers=not stray)
        if kind is None and not stray and are_codes(self.name, self.texts, values):
            may_be_string = np.nanmax(np.abs(values)) > 1e15 or len(self.texts) > MOST_LABELS
            return self._labels(None if may_be_string else "nominal", among_numbers=True)
        if kind is None and stray:
            # With few distinct numbers, text such as "10+" is more likely one more label than a remark.
            are_measurements = fitting.sum() > MOST_CODED_CLASSES and not are_codes(self.name, self.texts, values)
            remarks = np.count_nonzero(~fitting & ~self.marked & ~numbers.limits)
            if self._share(point | comma) < MOSTLY and not (are_measurements and remarks <= MOST_REMARKS):
                is_slip = stray.rows == 1 or (bool(stray.limit) and not remarks)  # in a short file, over a tenth
                return self._other_than_numbers(stray if is_slip and fitting.sum() > 3 else None)
            if not are_measurements:
                return self._labels(stray=stray)
        if kind == "numeric" and not fitting.any() and (form := clock_form(self._head())):
            return self._in_style(replace(style, clock=form))
        typed = self._numbers(numbers, values, stray)
        differing = point & comma & (numbers.point != numbers.comma)
        if style.decimal:
            return typed
        if (point != comma).any():
            typed.decimal = "," if use_comma else "."
        elif differing.any():
            typed.if_comma, typed.example = numbers.comma[self.codes], self._first(differing)[1]
        return typed

    def _numbers(self, numbers: Numbers, values: Floats, stray: Stray | None) -> Typed:
        style, name = replace(self.wish.style, unit=numbers.unit, flags=numbers.flagged), wording.quoted(self.name)
        if stray:  # a model reads these remarks in new rows as it did in training
            # A mark with digits would also stand for that number wherever it is written properly.
            is_remark = (self.rows > 1) & ~matches(self.texts, "[0-9０-９]")
            usual = np.isnan(values) & ~self.marked & (is_remark | numbers.limits)
            style = replace(style, missing=(*style.missing, *self.texts.filter(usual)[:PROBE].to_pylist()))
        typed = Typed((Attribute(self.name, style=style), values[self.codes]), self._marks(self.marked), stray=stray)
        typed.has_commas = bool(matches(self.filled, ",").any())
        if numbers.unit == "%":
            typed.doubts += (Doubt(f"{name} holds percentages, read as fractions: 12% is 0.12."),)
        if numbers.flagged:
            text = f"{name} has letters after some of its numbers. They were treated as footnote marks and left out."
            typed.doubts += (Doubt(text, {"them as labels": "nominal"}),)
        return typed

    def _other_than_numbers(self, stray: Stray | None) -> Typed:
        head = self._head()
        if np.mean(~np.isnan(np.fmin(*read_dates(head, self.run)))) >= 0.5 and not are_seasons(head):
            return self._dates()
        if clock_form(head):
            form = clock_form(self.texts.filter(~self.marked).to_pylist()) or "h:mm"
            fitting = ~np.isnan([read_seconds(text, form) for text in self.filled.to_pylist()])
            if form == "m:ss":  # under a minute, a stopwatch shows the seconds alone
                fitting |= matches(self.filled, "^[0-5]?[0-9][.,][0-9]+$")
            stray = self._stray(fitting)
            if not stray or (self._share(fitting) >= MOSTLY and fitting.sum() > MOST_CODED_CLASSES):
                return self._in_style(replace(self.wish.style, clock=form))
        typed = self._labels(stray=stray)
        if not stray:
            typed.doubts += units_doubt(self.name, head)
        return typed

    def _head(self) -> list[str]:
        head: list[str] = self.texts.filter(~self.marked)[:PROBE].to_pylist()
        return head

    def _in_style(self, style: Style) -> Typed:
        attribute = Attribute(self.name, self.wish.kind or "numeric", day_first=self.wish.day_first, style=style)
        cells = read_cells(self.texts, attribute, self.run, self.wish.from_workbook)
        typed = Typed((attribute, cells.values[self.codes]), self._marks(self.marked), doubts=tuple(cells.doubts))
        typed.stray, typed.obstacle = self._stray(~cells.unreadable), cells.obstacle
        return typed

    def _dates(self) -> Typed:
        attribute = Attribute(self.name, "date", day_first=self.wish.day_first, style=self.wish.style)
        by_day, by_month = date_readings(self.filled, century_of(attribute), self.run)
        day_rows, month_rows = (self.rows[~np.isnan(reading)].sum() for reading in (by_day, by_month))
        differing = (by_day != by_month) & ~np.isnan(np.fmin(by_day, by_month))
        if attribute.day_first is None and differing.any():
            if day_rows == month_rows:
                typed = self._labels()
                typed.doubtful_order, typed.example = True, self._first(differing)[1]
                return typed
            attribute = replace(attribute, day_first=bool(day_rows > month_rows))
        values = by_day if attribute.day_first else by_month
        fitting = ~np.isnan(values)
        if self.wish.kind is None and self._share(fitting) < MOSTLY:
            return self._labels(stray=self._stray(fitting, among="date"))
        typed = Typed((attribute, values[self.codes]), self._marks(self.marked), stray=self._stray(fitting))
        if not attribute.style.century:
            typed.doubts += short_year_doubt(self.name, self.texts.filter(fitting), values[fitting])
        return typed

    def _known_labels(self) -> Typed:
        """A mark such as NA is a label if the model has one like it, or knows no labels at all."""
        missing = self.blank.copy()
        if self.wish.labels:
            marks = self.texts.filter(self.marked).to_pylist()
            missing[self.marked] = np.array(label_places(marks, self.wish.labels)) < 0
        return self._coded(self.wish.kind, missing)

    def _labels(self, kind: Kind | None = None, among_numbers: bool = False, stray: Stray | None = None) -> Typed:
        typed = self._coded(kind, self.marked if among_numbers else self.blank)
        typed.stray = stray
        return typed

    def _coded(self, kind: Kind | None, missing: Bools) -> Typed:
        return labels_of(self.name, self.texts.to_pylist(), self.codes, missing, kind)

    def _share(self, fitting: Bools) -> float:
        return float(self.rows[fitting].sum() / max(self.rows[fitting | ~self.marked].sum(), 1))

    def _stray(self, fitting: Bools, limits: Bools | None = None, among: str = "numeric") -> Stray | None:
        others = ~fitting & ~self.marked
        if not others.any():
            return None
        texts = tuple(self.texts.filter(others)[:MOST_REMARKS].to_pylist())
        limit = self._first(others & limits)[1] if limits is not None and (others & limits).any() else ""
        has_more = int(others.sum()) > MOST_REMARKS
        return Stray(*self._first(others), int(self.rows[others].sum()), texts, has_more, limit, among)

    def _first(self, among: Array) -> tuple[int, str]:
        row = int(among[self.codes].argmax())
        return row, self.texts[int(self.codes[row])].as_py()

    def _marks(self, missing: Bools) -> list[str]:
        return [wording.shorten(text) for text in self.texts.filter(missing).to_pylist()]
