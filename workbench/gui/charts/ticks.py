"""Round values along an axis, and how they read."""

import math

import numpy as np

from algorithms.core import wording
from workbench.views.base.charts import Axis

MOST_TICKS = 200
_STEPS = (1, 2, 5, 10)
_TIME_STEPS = (1e3, 6e4, 9e5, 3.6e6, 2.16e7)  # a second, a minute, a quarter, one and six hours
_MONTH, _LAST_DATE = 30.4 * wording.MILLISECONDS_PER_DAY, 1e16

Ticks = list[tuple[float, str]]


def number_ticks(axis: Axis, low: float, high: float, most: float) -> Ticks:
    """At most about that many."""
    if not (high > low and most > 0 and math.isfinite(high - low)):
        return []
    least = (high - low) / max(most, 2.5)
    if axis.style == "date" and least > _MONTH / 2 and max(abs(low), abs(high)) < _LAST_DATE:
        return _calendar_ticks(low, high, least)
    spacing = _spacing(least, axis)
    while math.floor(high / spacing) <= math.ceil(low / spacing) and least > (high - low) / 8:
        least /= 1.5  # one value alone gives no scale
        spacing = _spacing(least, axis)
    steps = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)[:MOST_TICKS]
    grouped = bool(max(abs(low), abs(high)) >= 10_000)
    return [(step * spacing, _text(axis, step * spacing, spacing, grouped)) for step in steps]


def _calendar_ticks(low: float, high: float, least: float) -> Ticks:
    """At the starts of months or years."""
    months = next((step for step in (1, 2, 3, 6) if step * _MONTH >= least), 0)
    unit, step, origin = ("M", months, 0) if months else ("Y", round(_round_up(max(least / _MONTH / 12, 1))), 1970)
    first, last = (int(np.datetime64(int(end), "ms").astype(f"M8[{unit}]").astype(np.int64)) for end in (low, high))
    starts = np.arange(first + -(first + origin) % step, last + 1, step).astype(f"M8[{unit}]")
    ticks = zip(starts.astype("M8[ms]").astype(np.int64).tolist(), map(str, starts), strict=True)
    return [(at, text) for at, text in ticks if at >= low]


def _spacing(least: float, axis: Axis) -> float:
    unit = 1.0
    if axis.style == "date":
        if least <= _TIME_STEPS[-1]:
            return next(step for step in _TIME_STEPS if step >= least)
        unit = wording.MILLISECONDS_PER_DAY
    return unit * _round_up(max(least / unit, 1e-300 if axis.style in ("number", "percent") else 1))


def _round_up(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return power * next((step for step in _STEPS if step * power >= least), 10)


def _text(axis: Axis, value: float, spacing: float, grouped: bool) -> str:
    if axis.style == "date" and abs(value) < _LAST_DATE:
        unit = wording.MILLISECONDS_PER_DAY if spacing >= wording.MILLISECONDS_PER_DAY else 1000
        return axis.text(round(value / unit) * unit)
    factor, sign = (100, "%") if axis.style == "percent" else (1, "")
    decimals = max(-math.floor(math.log10(spacing) + math.log10(factor) + 1e-9), 0)
    if abs(value) >= 1e13 or decimals > 6:
        digits = min(max(round(math.log10(abs(value) / spacing or 1)) + 2, 1), 16)
        text = f"{value * factor:.{digits}g}"
    else:
        text = f"{round(value * factor, decimals) + 0.0:{',' if grouped else ''}.{decimals}f}"
    return text.replace("-", "−") + sign
