"""Where a chart's points and bars lie, and which of them are under the pointer. No Qt drawing here."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Bools, Floats
from workbench.state.selection import Selection
from workbench.views.base.charts import FARTHEST, Axis, Chart, Series

Span = tuple[float, float]
HOVER_PIXELS = 14


@dataclass(frozen=True, eq=False)
class Marks:
    series: Series
    x: Floats
    y: Floats  # of a bar, its far end
    base: Floats | None = None  # of a bar, where the ones below it end
    half_width: Floats | None = None

    def pale(self, selection: Selection | None) -> Bools:
        """Which points fade."""
        numbers = self.series.row_numbers
        if selection is None or numbers is None:
            return np.full(len(self.x), self.series.faded)
        return ~selection.holds(numbers)

    def is_named_by(self, axis: Axis) -> bool:
        """Whether these are bars that stand only over their own name, and so need no legend."""
        if self.base is None or axis.labels is None:
            return False
        texts = {axis.text(at) for at in self.x[self.y != self.base].tolist()}
        return self.series.name in axis.labels and texts <= {self.series.name}

    def shares(self, scale: Span | None) -> Floats:
        """Each point's place on the scale of colours."""
        return np.zeros(len(self.x)) if self.series.shades is None else shares_of(self.series.shades, scale)


def shares_of(values: Array, scale: Span | None) -> Floats:
    low, high = scale or (0, 1)
    shares: Floats = np.clip(np.nan_to_num((values / 2 - low / 2) / (high / 2 - low / 2 or 1)), 0, 1)
    return shares


def marks_of(chart: Chart) -> list[Marks]:
    tops: dict[tuple[float, bool], float] = {}
    marks = []
    for series in chart.series:
        x, y = np.asarray(series.x, np.float64), np.asarray(series.y, np.float64)
        if series.mark != "bars":
            marks.append(Marks(series, x, y))
            continue
        heights = np.nan_to_num(y)
        keys = list(zip(x.tolist(), (heights < 0).tolist(), strict=True))
        base = np.array([tops.get(key, series.floor) for key in keys])
        tops.update(zip(keys, (base + heights).tolist(), strict=True))
        widths = np.broadcast_to(0.8 if series.sizes is None else series.sizes, x.shape)
        marks.append(Marks(series, x, base + heights, base, widths / 2))
    return marks


def extent(chart: Chart, marks: list[Marks]) -> tuple[Span, Span]:
    """What to show at first: the axes' limits, or else everything with a margin."""
    xs: list[Array] = [np.array([guide.x for guide in chart.guides if guide.x is not None])]
    ys: list[Array] = [np.array([guide.y for guide in chart.guides if guide.y is not None])]
    for each in marks:
        xs += [each.x] if each.half_width is None else [each.x - each.half_width, each.x + each.half_width]
        ys += [each.y] if each.base is None else [each.y, each.base]
        if each.series.band is not None:
            ys += [each.y - each.series.band, each.y + each.series.band]
    if chart.regions:
        return chart.x.limits or chart.regions.x_range, chart.y.limits or chart.regions.y_range
    if chart.patches and chart.x.limits and chart.y.limits:
        return chart.x.limits, chart.y.limits
    x, y = _span(xs, chart.x.limits, chart.x.labels), _span(ys, chart.y.limits, chart.y.labels)
    _, top = y
    standing = any(each.base is not None for each in marks) and not any((part < 0).any() for part in ys)
    return x, (0.0, top) if standing and chart.y.limits is None else y


def _span(parts: list[Array], limits: Span | None, labels: object) -> Span:
    if limits is None and isinstance(labels, list | tuple) and labels:
        return -0.6, len(labels) - 0.4
    ends = limits or [end for part in parts for end in _ends(part)] or [0.0, 1.0]
    low, high = (min(max(end, -FARTHEST), FARTHEST) for end in (min(ends), max(ends)))
    margin = (high - low) * (0.015 if limits else 0.04) or abs(low) * 0.05
    margin = max(margin, abs(low) * 1e-14) if margin > 1e-260 else 0.5
    return low - margin, high + margin


def _ends(values: Array) -> list[float]:
    finite = values if np.isfinite(values).all() else values[np.isfinite(values)]
    return [float(finite.min()), float(finite.max())] if len(finite) else []


class Hit(NamedTuple):
    marks: Marks
    place: int  # of the point or bar in its series


def under(marks: list[Marks], x: float, y: float, pixel: Span) -> Hit | None:
    """The point nearest to the pointer, or else the bar that it is in. `pixel` is one pixel's size in the data."""
    pixel_width, pixel_height = pixel
    nearest, least_distance = None, float(HOVER_PIXELS)
    for each in marks:
        if each.series.mark == "rings" and each.series.tips is None:
            continue
        if each.base is not None and each.half_width is not None:
            low, high = np.minimum(each.base, each.y), np.maximum(each.base, each.y)
            inside = (np.abs(each.x - x) <= each.half_width) & (low <= y) & (y <= high + pixel_height) & (high > low)
            near, distances = np.flatnonzero(inside), np.full(int(inside.sum()), float(HOVER_PIXELS))
        else:
            near = np.flatnonzero((each.x > x - HOVER_PIXELS * pixel_width) & (each.x < x + HOVER_PIXELS * pixel_width))
            distances = np.nan_to_num(
                np.hypot((each.x[near] - x) / pixel_width, (each.y[near] - y) / pixel_height), nan=1e9
            )
        if len(near) and distances.min() <= least_distance:
            nearest = Hit(each, int(near[distances.argmin()]))
            least_distance = float(distances.min())
    return nearest


def within(marks: Marks, outline: Floats) -> Bools:
    """The points inside a lasso, or the bars that its range of x touches."""
    (left, bottom), (right, top) = outline.min(axis=0), outline.max(axis=0)
    if marks.half_width is not None:
        touched: Bools = (marks.x + marks.half_width >= left) & (marks.x - marks.half_width <= right)
        return touched
    near = np.flatnonzero((marks.x >= left) & (marks.x <= right) & (marks.y >= bottom) & (marks.y <= top))
    inside = np.zeros(len(marks.x), np.bool_)
    inside[near[encloses(outline, marks.x[near], marks.y[near])]] = True
    return inside


def encloses(outline: Floats, x: Floats, y: Floats) -> Bools:
    odd = np.zeros(len(x), np.bool_)
    for (x1, y1), (x2, y2) in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist(), strict=True):
        if y1 != y2:
            odd ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * ((x2 - x1) / (y2 - y1)))
    return odd
