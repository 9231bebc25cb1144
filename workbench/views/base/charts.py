"""Charts as plain data: the window draws them, and the command line prints their numbers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Array
from algorithms.core.tables import Column, Exhibit, Lazy, Picker, Table

FARTHEST = 1e300  # that a chart can show; the range of anything larger would overflow


@dataclass(frozen=True, eq=False)
class Stack(Exhibit):
    """Exhibits that are read together, one above the other. Its numbers are those of the last."""

    title: str
    parts: Sequence[Exhibit]
    note: str = ""

    def table(self) -> Table:
        return self.parts[-1].table()

    def text(self, most_rows: int | None = None) -> str:
        return "\n\n".join([self.title, *(part.text(most_rows) for part in self.parts)])


@dataclass(frozen=True, eq=False)
class Series:
    """Points of a chart. Bars with the same x stack in the order of their series."""

    name: str  # in the legend, unless empty
    x: Array
    y: Array
    mark: Literal["line", "points", "line_points", "bars", "rings"] = "line"
    colour: int | None = None  # a place in the class palette, -1 for missing; None is neutral
    dashed: bool = False
    faded: bool = False  # outside the selection, or for comparison
    sizes: Array | float | None = None  # of bars, the width in x; of points (also inside rings), the relative area
    tips: Sequence[str] | None = None  # for hovering; may be lazy
    row_numbers: Array | None = None  # where each point is a row of the data
    pick: Callable[[int], Picker] | None = None  # where each bar stands for rows
    stroke: int = 0  # a place among the patterns of dashes, for lines that overlay; 0 is solid
    thin: bool = False  # a line of reference
    shades: Array | None = None  # of points, the numbers that colour them by the chart's `scale`
    floor: float = 0.0  # of bars, where the lowest starts
    band: Array | None = None  # of a line, how far a pale band reaches above and below each point


@dataclass(frozen=True)
class Guide:
    """A labelled line across a chart, at one x or one y; with both, a ringed point."""

    label: str = ""
    x: float | None = None
    y: float | None = None
    crossed: bool = False  # a point that the user has placed


@dataclass(frozen=True)
class Axis:
    title: str
    labels: Sequence[str] | None = None  # names at 0, 1, 2, …
    style: Literal["number", "whole", "percent", "date"] = "number"
    limits: tuple[float, float] | None = None
    details: Sequence[str] | None = None  # for labels that head panels, which have their own frames: a line under each

    def text(self, value: float) -> str:
        if self.labels is not None:
            return self.labels[round(value)] if -0.5 < value < len(self.labels) - 0.5 else ""
        if self.style == "date":
            return wording.iso_date(value)
        return wording.percent(value) if self.style == "percent" else wording.amount(value, 6)


@dataclass(frozen=True, eq=False)
class Regions:
    """A pale map behind a chart: a colour code or a number per cell, lowest y first."""

    cells: Array
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    _: KW_ONLY
    shaded: bool = False  # the cells are shares, in shades of grey
    pale: bool = True  # numbers get the full colours of the scale only where nothing is drawn over them
    sureness: Array | None = None  # of classes, by cell: from 0 where all are equally likely to 1 where one is certain
    tip: Callable[[int, int], str] | None = None  # for hovering, by a cell's row and column


@dataclass(frozen=True, eq=False)
class Patch:
    """An outlined area behind a chart, where its borders are known exactly."""

    corners: Array  # rows of x and y
    colour: int | None = None  # a place in the class palette; None leaves it empty
    tip: Callable[[], str] | None = None


@dataclass(frozen=True, eq=False)
class Chart(Exhibit):
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    guides: Sequence[Guide] = field(default=())
    note: str = ""
    regions: Regions | None = None
    _: KW_ONLY
    patches: Sequence[Patch] = ()
    scale: Axis | None = None  # of the colours that stand for numbers, with its limits
    figures: Callable[[], Table] | None = None  # where the marks are not the numbers, as with jitter

    def table(self) -> Table:
        if self.figures is not None:
            return self.figures()
        lengths = [len(series.x) for series in self.series]
        which = np.repeat(np.arange(len(lengths)), lengths)
        columns = [Column("series", which, labels=[series.name for series in self.series])]
        for axis, parts in ((self.x, [s.x for s in self.series]), (self.y, [s.y for s in self.series])):
            values = np.concatenate([np.empty(0), *parts])
            if axis.labels is not None or axis.style == "date":
                columns.append(Column(axis.title, Lazy(len(values), _reader(axis, values))))
            else:
                columns.append(Column(axis.title, values, "number"))
        return Table(self.title, columns, self.note)


def _reader(axis: Axis, values: Array) -> Callable[[int], str]:
    return lambda row: "?" if math.isnan(values[row]) else axis.text(values[row])
