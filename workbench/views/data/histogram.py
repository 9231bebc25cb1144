"""One attribute's values as bars, stacked by class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.core import Array, Bools, Codes, Column, Dataset, Floats, Lazy, Table, cross_table, recode, wording
from algorithms.core.tables import Picker
from algorithms.numerics.binning import bin_codes
from workbench.views.base.charts import Axis, Chart, Guide, Series

MOST_BARS = 40
MOST_LABELS_COUNTED = 1000
MOST_STACKED_CLASSES = 24


@dataclass(frozen=True, eq=False)
class Bars:
    """Which bar each value of an attribute falls in."""

    index: int
    axis: Axis
    centres: Floats
    widths: Floats
    names: Sequence[str]
    places: Array  # of labels, each one's bar; of numbers, the inner edges

    @staticmethod
    def of(data: Dataset, index: int, cuts: Sequence[float] = (), most: int = MOST_BARS) -> "Bars":
        return _of_labels(data, index, most) if data.schema[index].is_coded else _of_numbers(data, index, cuts, most)

    def codes(self, data: Dataset) -> Codes:
        column = data.columns[self.index]
        return recode(column, self.places) if data.schema[self.index].is_coded else bin_codes(column, self.places)

    def heights(self, data: Dataset) -> Floats:
        return np.bincount(self.codes(data) + 1, data.weights, len(self.centres) + 1)[1:].astype(np.float64)


def histogram(data: Dataset, index: int, selected: Bools | None = None, cuts: Sequence[float] = ()) -> Chart:
    """With `selected` rows, the others fade. No bar straddles a cut."""
    attribute, bars = data.schema[index], Bars.of(data, index, cuts)
    classes = data.schema.classes if len(data.schema.classes) <= MOST_STACKED_CLASSES else ()
    groups = _groups(data, bool(classes))
    names = [*classes, "no class"] if classes else [""]
    series, codes = [], bars.codes(data)
    for faded, rows in [(False, True)] if selected is None else [(False, selected), (True, ~selected)]:
        counts = cross_table(groups, codes, data.weights * rows, (len(names), len(bars.centres)))
        for group in np.unique(groups).tolist():
            colour = None if not classes else group if group < len(classes) else -1
            tips = Lazy(len(bars.centres), partial(_tip, bars.names, names[group], counts[group]))
            pick = partial(_picker, bars, bool(classes), group)
            series.append(
                Series(
                    names[group],
                    bars.centres,
                    counts[group],
                    "bars",
                    colour,
                    faded=faded,
                    sizes=bars.widths,
                    tips=tips,
                    pick=pick,
                )
            )
    guides = [Guide(attribute.brief(cut), x=cut) for cut in cuts]
    return Chart(attribute.name, bars.axis, Axis("Rows", style="whole"), series, guides)


def class_counts(data: Dataset, bars: Bars) -> tuple[list[str], Floats]:
    """The classes to stack by, and the rows of each in each bar. The last line has the rows without such a class."""
    classes = list(data.schema.classes) if len(data.schema.classes) <= MOST_STACKED_CLASSES else []
    shape = len(classes) + 1, len(bars.centres)
    return classes, cross_table(_groups(data, bool(classes)), bars.codes(data), data.weights, shape)


def label_tables(data: Dataset, index: int) -> list[Table]:
    """How many rows have each label, in all and by class. A number has no such table."""
    if not data.schema[index].is_nominal:
        return []
    bars = Bars.of(data, index, most=MOST_LABELS_COUNTED)
    classes, counts = class_counts(data, bars)
    totals = counts.sum(axis=0)
    columns = [
        Column("Label", bars.names),
        Column("Rows", totals, "weight"),
        Column(
            "Share",
            totals / (data.weights.sum() or 1),
            "share",
            "The share of all rows, including those with a missing value.",
        ),
    ]
    if index != data.schema.target_index:
        columns += [
            Column(name, line, "weight", "Rows of this class.") for name, line in zip(classes, counts, strict=False)
        ]
    return [Table("Counts of labels", columns, pick=lambda bar: lambda rows: bars.codes(rows) == bar)]


def _groups(data: Dataset, by_class: bool) -> Array:
    """Each row's class, with the rows that have none last."""
    return (
        np.where(data.target < 0, len(data.schema.classes), data.target) if by_class else np.zeros(len(data), np.int32)
    )


def _tip(names: Sequence[str], group: str, counts: Floats, bar: int) -> str:
    return f"{names[bar]}\n{group}{': ' if group else ''}{wording.count(float(counts[bar]), 'row')}"


def _picker(bars: Bars, by_class: bool, group: int, bar: int) -> Picker:
    return lambda data: (bars.codes(data) == bar) & (_groups(data, by_class) == group)


def _of_labels(data: Dataset, index: int, most: int) -> Bars:
    attribute = data.schema[index]
    names, places = list(attribute.values), np.arange(len(attribute.values))
    if len(names) > most:
        commonest = np.argsort(-data.counts(index), kind="stable")[: most - 1]
        places = np.full(len(names), most - 1)
        places[commonest] = np.arange(most - 1)
        names = [*(names[code] for code in commonest), f"{len(names) - most + 1:,} others"]
    centres = np.arange(len(names), dtype=np.float64)
    return Bars(index, Axis(attribute.name, names), centres, np.full(len(names), 0.72), names, places)


def _of_numbers(data: Dataset, index: int, cuts: Sequence[float], most: int) -> Bars:
    attribute, values = data.schema[index], data.columns[index][data.known(index)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    whole = attribute.kind == "numeric" and abs(low) + abs(high) < 1e15 and bool((values == np.round(values)).all())
    wanted = min(max(round(1.3 * math.sqrt(len(values))), 8), most)
    if low == high or (whole and high - low < most):
        width = 1.0 if whole else abs(low) / 10 or 1.0
        edges = low + width * (np.arange(high - low + 2) - 0.5)
    else:
        edges = _round_edges(low, high, wanted, whole)
    if 0 < len(cuts) <= most:
        clear = np.abs(edges[:, None] / 2 - np.array(cuts) / 2).min(axis=1) > (edges[1] / 2 - edges[0] / 2) / 2
        clear[[0, -1]] = True
        edges = np.union1d(edges[clear], cuts)

    def name(bar: int) -> str:
        start, end = edges[bar], edges[bar + 1]
        if low == high or not whole:
            return attribute.brief(low) if low == high else f"{attribute.brief(start)} to {attribute.brief(end)}"
        return " to ".join(dict.fromkeys(wording.exact(at) for at in (math.floor(start) + 1, math.floor(end))))

    axis = Axis(attribute.name, style="date" if attribute.kind == "date" else "whole" if whole else "number")
    half_widths = edges[1:] / 2 - edges[:-1] / 2
    return Bars(index, axis, edges[:-1] + half_widths, 2 * half_widths, Lazy(len(edges) - 1, name), edges[1:-1])


def _round_edges(low: float, high: float, bars: int, whole: bool) -> Floats:
    """At multiples of 1, 2 or 5 times a power of ten; for whole numbers, between two of them."""
    rough = high / bars - low / bars
    if not 1e-290 < rough < 1e290 or rough < max(abs(low), abs(high)) * 1e-14:
        return np.array([low, low / 2 + high / 2, high]) if high / 2 - low / 2 > 1e290 else np.array([low, high])
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * next((factor for factor in (1, 2, 5) if factor * power >= 0.8 * rough), 10)
    first, last = math.floor(low / step), max(math.ceil((high + whole) / step), math.floor(low / step) + 1)
    return np.array([float(f"{place * step:.15g}") - 0.5 * whole for place in range(first, last + 1)])
