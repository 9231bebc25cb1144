"""Read cells as a known column was written. Each cell's value depends on that cell and the style alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.core import wording
from algorithms.core.arrays import Bools, Floats
from algorithms.core.cells.births import century_of
from algorithms.core.cells.clock import clock_text, number_as_seconds, read_seconds
from algorithms.core.cells.dates import from_day_numbers, read_dates
from algorithms.core.cells.java_dates import DatePattern
from algorithms.core.cells.marks import ALWAYS_MISSING, MISSING_AMONG_NUMBERS
from algorithms.core.cells.numbers import MEASURE_UNITS, as_fractions, matches, read_amounts
from algorithms.core.kinds import parse_number
from algorithms.core.run import Run
from algorithms.core.schema import Attribute

DATE_ORDERS = {"day first": "date:dmy", "month first": "date:mdy"}
DECIMAL_MARKS = {"a decimal point": "numeric:point", "a decimal comma": "numeric:comma"}

_PERCENTAGES = {"12% as 0.12": "numeric:percent", "12% as 12": "numeric:percent100"}
_ISO = r"^[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,3})?)?)?$"


@dataclass(frozen=True)
class Doubt:
    """A sentence for the user, and the types that would settle it, by their labels."""

    text: str
    types: dict[str, str] = field(default_factory=dict)


@dataclass
class Cells:
    values: Floats
    unreadable: Bools
    doubts: list[Doubt] = field(default_factory=list)  # about cells that were read
    obstacle: Doubt | None = None  # why cells were not, where that is not plain to see


def read_texts(texts: Sequence[str], attribute: Attribute, run: Run) -> Cells:
    return read_cells(pa.array([text.strip() for text in texts], pa.string()), attribute, run)


def read_cells(texts: Any, attribute: Attribute, run: Run, from_workbook: bool = False) -> Cells:
    """`texts` is a pyarrow array of trimmed text, and `attribute` holds numbers or dates."""
    marked = matches(texts, f"{ALWAYS_MISSING}|{MISSING_AMONG_NUMBERS}") | is_among(texts, attribute.style.missing)
    texts = pc.if_else(marked, "", texts)
    if attribute.kind == "date":
        cells = _dates(texts, attribute, run)
    else:
        cells = _numbers(texts, attribute, run, from_workbook)
    cells.unreadable &= ~marked
    return cells


def is_among(texts: Any, wanted: Sequence[str]) -> Bools:
    if not wanted:
        return np.zeros(len(texts), np.bool_)
    found: Bools = pc.is_in(texts, pa.array(wanted, texts.type)).to_numpy(zero_copy_only=False)
    return found


def marked_values(attribute: Attribute, run: Run) -> Floats:
    """The numbers or dates that the column's own marks stand for, so that the mark -999 finds -999.0 too."""
    marks = attribute.style.missing
    as_written = replace(attribute.style, missing=(), largest_fraction=np.inf, limits=False)
    values = read_texts(marks, replace(attribute, style=as_written), run).values
    return values if attribute.kind == "date" else np.append(values, [parse_number(mark) for mark in marks])


def date_readings(texts: Any, century: str, run: Run) -> tuple[Floats, Floats]:
    """Day first and month first."""
    is_iso = matches(texts, _ISO)
    try:
        moments = pc.cast(pc.if_else(is_iso, texts, None), pa.timestamp("ms"))
    except pa.ArrowInvalid:  # such as 30 February
        return read_dates(texts.to_pylist(), run, century)
    by_day = moments.cast(pa.int64()).to_numpy(zero_copy_only=False).astype(np.float64)
    by_month = by_day.copy()
    by_day[~is_iso], by_month[~is_iso] = read_dates(texts.filter(~is_iso).to_pylist(), run, century)
    return by_day, by_month


def _dates(texts: Any, attribute: Attribute, run: Run) -> Cells:
    century = century_of(attribute)
    by_day, by_month = date_readings(texts, century, run)
    if attribute.style.day_numbers:
        amounts = read_amounts(texts, run)
        counted = from_day_numbers(np.where(np.isnan(amounts.point), amounts.comma, amounts.point))
        by_day, by_month = (np.where(np.isnan(reading), counted, reading) for reading in (by_day, by_month))
    obstacle = None
    if attribute.day_first is None:
        unclear = np.abs(by_day - by_month) > 0
        values = np.where(unclear, np.nan, np.fmin(by_day, by_month))
    else:
        unclear = np.zeros(len(texts), np.bool_)
        values = by_day if attribute.day_first else by_month
    if attribute.style.pattern:
        parse = DatePattern(attribute.style.pattern, century).parse
        by_pattern = np.array([parse(text) for text in texts.to_pylist()], dtype=np.float64)
        values = np.where(np.isnan(by_pattern) & matches(texts, _ISO), by_day, by_pattern)
    elif unclear.any():
        obstacle = Doubt(f"{_first(texts, unclear)} could be day first or month first.", DATE_ORDERS)
    elif (reversed_order := np.isnan(values) & ~np.isnan(np.fmin(by_day, by_month))).any():
        obstacle = Doubt(f"{_first(texts, reversed_order)} has its day and month in the other order.", DATE_ORDERS)
    return Cells(values, np.isnan(values), obstacle=obstacle)


def _numbers(texts: Any, attribute: Attribute, run: Run, from_workbook: bool) -> Cells:
    style, name = attribute.style, wording.quoted(attribute.name)
    amounts = read_amounts(texts, run)
    own, other = (amounts.comma, amounts.point) if style.decimal == "," else (amounts.point, amounts.comma)
    if from_workbook:  # whose numbers have a decimal point, however the sheet shows them
        own = np.where(np.isnan(amounts.point) | matches(texts, ","), own, amounts.point)
    values = np.where(np.isnan(own), other, own)
    if style.unit not in MEASURE_UNITS:  # nobody knows whether the model's plain numbers were kg
        values[np.isin(amounts.units, MEASURE_UNITS)] = np.nan
    is_number = ~np.isnan(values)
    cells = Cells(values, ~is_number)

    two_ways = (own < other) | (own > other)
    has_other_style = (np.isnan(own) & is_number).any()
    is_guess = not style.decimal and (two_ways & matches(texts, ",")).any()
    if two_ways.any() and (has_other_style or is_guess):
        mark = "comma" if style.decimal == "," else "point"
        text = f"In {name}, {_first(texts, two_ways)} can be read in two ways. It was read with a decimal {mark}."
        cells.doubts.append(Doubt(text, DECIMAL_MARKS))

    is_percentage, has_unit = amounts.units == "%", amounts.units != ""
    if style.unit == "%" and not style.per_hundred:
        lost_sign = ~has_unit & (np.abs(values) > style.largest_fraction)
        if style.missing:  # -999.0 must stay as it is, to be found by the mark -999
            lost_sign &= ~np.isin(values, marked_values(attribute, run))
        if lost_sign.any():
            cells.doubts.append(lost_percent_sign(attribute.name, _first(texts, lost_sign)))
        values[is_percentage | lost_sign] = as_fractions(values[is_percentage | lost_sign])

    other_unit = has_unit & (amounts.units != style.unit) if style.unit else is_percentage
    unit_text = f"is not in {style.unit}." if style.unit else "is a percentage, and the model learnt plain numbers."
    refusals = [
        (other_unit, unit_text, {} if style.unit else _PERCENTAGES),
        (
            amounts.limits & (not style.limits),
            "is a limit, not an exact number.",
            {"the limit as the value": "numeric:limit"},
        ),
        (amounts.flags & (not style.flags), "has letters after it.", {"the number alone": "numeric:flags"}),
    ]
    for applies, reason, types in refusals:
        if (refused := applies & is_number).any():
            values[refused] = np.nan
            cells.obstacle = Doubt(f"{_first(texts, refused)} {reason}", types)

    if style.clock:
        if is_number.any():
            written = zip(texts.filter(is_number).to_pylist(), values[is_number].tolist(), strict=True)
            values[is_number] = [number_as_seconds(text, number, style.clock) for text, number in written]
            if np.isfinite(seconds := values[is_number][0]):
                time = clock_text(seconds, style.clock)
                cells.doubts.append(Doubt(f"{name} holds times, so {_first(texts, is_number)} was read as {time}."))
        values[~is_number] = [read_seconds(text, style.clock) for text in texts.filter(~is_number).to_pylist()]
    cells.unreadable = np.isnan(values)
    return cells


def lost_percent_sign(name: str, example: str) -> Doubt:
    text = f"The model learnt {wording.quoted(name)} from percentages, so {example} was read as a percentage too."
    return Doubt(text, {"numbers without % as written": "numeric:percent"})


def _first(texts: Any, among: Bools) -> str:
    return wording.quoted(texts[int(among.argmax())].as_py())
