"""Marks painted in pixels with plain pens, so that they look the same on the screen and in any exported file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from algorithms.core import Array, Floats
from workbench.gui.charts.marks import Marks, Span, shares_of
from workbench.gui.charts.style import POINT_SIZE, SYMBOL_SCALES, Ink, pen, symbol, viridis
from workbench.gui.theme import Colours, mixed
from workbench.state.selection import Selection
from workbench.views.base.charts import FARTHEST, Patch, Regions

MOST_LINE_POINTS = 4_000
MOST_OUTLINED_BARS = 150
UNCROWDED = 200  # points; more are drawn smaller
SHADES = 40  # steps of the colour scale; each is drawn once and then stamped
FINE_CELLS = 200  # across; a map this fine is smoothed, and its borders are drawn
REGION_STRENGTH = 0.22
SUREST_STRENGTH = 0.45
FAR = 1e6  # pixels; Qt cannot draw much farther away


@dataclass(frozen=True)
class Frame:
    """The part of the data that is on show, and its size in pixels."""

    x: Span
    y: Span
    width: float
    height: float

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def pixels(self, x: Array, y: Array) -> tuple[Floats, Floats]:
        (left, right), (bottom, top) = self.x, self.y
        with np.errstate(over="ignore"):
            across, down = (x - left) / (right - left) * self.width, (top - y) / (top - bottom) * self.height
        return np.clip(across, -FAR, FAR), np.clip(down, -FAR, FAR)

    def pixel(self, x: float, y: float) -> QPointF:
        across, down = self.pixels(np.array([x]), np.array([y]))
        return QPointF(across[0], down[0])


@dataclass(frozen=True, eq=False)
class Dots:
    """Points that differ at most in size."""

    x: Floats
    y: Floats
    sizes: Floats
    symbol: str
    fill: QBrush
    outline: QPen
    pale: bool


def dots_of(marks: Marks, ink: Ink, scale: Span | None, selection: Selection | None, crowd: int) -> list[Dots]:
    """`crowd` is the number of points in the whole chart."""
    series, ringed = marks.series, marks.series.mark == "rings"
    thinning = min(max((UNCROWDED / max(crowd, 1)) ** 0.3, 0.5), 1)
    usual = (
        ink.boldness * POINT_SIZE * (0.8 if series.mark == "line_points" else thinning if series.sizes is None else 1)
    )
    sizes = np.clip(usual * np.sqrt(np.broadcast_to(1 if series.sizes is None else series.sizes, marks.x.shape)), 2, 44)
    sizes = sizes + 7 * ink.boldness * thinning**1.5 if ringed else sizes * SYMBOL_SCALES.get(symbol(series), 1)
    sizes = np.round(2 * sizes) / 2  # few distinct ones, since each is drawn once and then stamped
    known = (np.abs(marks.x) <= FARTHEST) & (np.abs(marks.y) <= FARTHEST)
    shade = np.round(marks.shares(scale) * SHADES).astype(np.intp)
    looks, dots = 2 * shade + marks.pale(selection), []
    for look in np.unique(looks[known]).tolist():
        kept, (step, pale) = known & (looks == look), divmod(look, 2)
        colour = ink.colours.of_class(series.colour) if series.shades is None else _shade(step / SHADES)
        fill, outline = ink.dot(series, colour, bool(pale))
        outline.setWidthF(outline.widthF() * (thinning if series.mark != "line_points" else 1))
        dots.append(Dots(marks.x[kept], marks.y[kept], sizes[kept], symbol(series), fill, outline, bool(pale)))
    return dots


def paint_dots(painter: QPainter, frame: Frame, dots: Dots) -> None:
    x, y = frame.pixels(dots.x, dots.y)
    seen = (np.abs(x - frame.width / 2) < frame.width / 2 + 9) & (np.abs(y - frame.height / 2) < frame.height / 2 + 9)
    painter.setPen(dots.outline)
    painter.setBrush(dots.fill)
    for across, down, size in zip(x[seen].tolist(), y[seen].tolist(), dots.sizes[seen].tolist(), strict=True):
        paint_symbol(painter, dots.symbol, QPointF(across, down), size)


def paint_symbol(painter: QPainter, name: str, centre: QPointF, size: float) -> None:
    if name == "o":
        painter.drawEllipse(centre, size / 2, size / 2)
    else:
        painter.drawPath(QTransform(size, 0, 0, size, centre.x(), centre.y()).map(Symbols[name]))


def paint_bars(painter: QPainter, frame: Frame, marks: Marks, ink: Ink) -> None:
    assert marks.base is not None and marks.half_width is not None
    series, tall = marks.series, marks.y != marks.base
    left, bottom = frame.pixels((marks.x - marks.half_width)[tall], marks.base[tall])
    right, top = frame.pixels((marks.x + marks.half_width)[tall], marks.y[tall])
    edge = ink.outline(series) if series.colour == -1 else pen(ink.colours.ground, 0.7)
    painter.setPen(edge if len(marks.x) < MOST_OUTLINED_BARS else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(ink.fill(series))
    for box in np.column_stack([left, top, right - left, bottom - top]).tolist():
        painter.drawRect(QRectF(*box).normalized())


def paint_line(painter: QPainter, frame: Frame, marks: Marks, ink: Ink) -> None:
    path = pg.arrayToQPath(*frame.pixels(marks.x, marks.y), connect="finite")
    painter.strokePath(path, ink.line(marks.series))


def paint_band(painter: QPainter, frame: Frame, marks: Marks, ink: Ink) -> None:
    band = marks.series.band
    assert band is not None
    outline = frame.pixels(np.append(marks.x, marks.x[::-1]), np.append(marks.y - band, (marks.y + band)[::-1]))
    tint = ink.colours.of_class(marks.series.colour)
    tint.setAlphaF(REGION_STRENGTH)
    painter.fillPath(pg.arrayToQPath(*outline), tint)


def thinned(marks: Marks) -> Marks:
    """A long line by some of its points, with its ends and gaps."""
    if len(marks.x) <= MOST_LINE_POINTS:
        return marks
    kept = np.isnan(marks.x) | np.isnan(marks.y)
    kept[np.linspace(0, len(kept) - 1, MOST_LINE_POINTS).astype(np.intp)] = True
    return Marks(marks.series, marks.x[kept], marks.y[kept])


def paint_patches(painter: QPainter, frame: Frame, patches: Sequence[Patch], colours: Colours) -> None:
    mere_frames = all(patch.tip is None for patch in patches)
    painter.setPen(
        pen(mixed(colours.text, colours.ground, 0.6 if mere_frames else 0.35), 0.9 if len(patches) < 200 else 0.5)
    )
    x, y = frame.pixels(*np.concatenate([patch.corners for patch in patches]).T)
    corners = map(QPointF, x.tolist(), y.tolist())
    for patch in patches:
        path = QPainterPath()
        path.addPolygon([next(corners) for _ in patch.corners])
        path.closeSubpath()
        tint = mixed(colours.ground, colours.of_class(patch.colour), REGION_STRENGTH)
        painter.setBrush(QBrush() if patch.colour is None else QBrush(tint))
        painter.drawPath(path)


def paint_cells(painter: QPainter, frame: Frame, cells: Array, x: Span, y: Span, for_paper: bool) -> None:
    """RGBA cells that span those ranges, lowest y first."""
    rows, bottom, top = _in_sight(len(cells), y, frame.y)
    columns, left, right = _in_sight(cells.shape[1], x, frame.x)
    seen = cells[rows, columns][::-1]
    if not seen.size:
        return
    if for_paper:  # viewers blur a small image
        seen = seen.repeat(max(600 // seen.shape[0], 1), axis=0).repeat(max(600 // seen.shape[1], 1), axis=1)
    seen = np.ascontiguousarray(seen)
    image = QImage(seen.data, seen.shape[1], seen.shape[0], QImage.Format.Format_RGBA8888).copy()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, min(cells.shape[:2]) >= FINE_CELLS)
    painter.drawImage(QRectF(frame.pixel(left, top), frame.pixel(right, bottom)), image)


def _in_sight(cells: int, span: Span, view: Span) -> tuple[slice, float, float]:
    size = (span[1] - span[0]) / cells
    first, last = (min(max((end - span[0]) / size, 0), cells) for end in view)
    start, stop = math.floor(first), math.ceil(last)
    return slice(start, stop), span[0] + start * size, span[0] + stop * size


def region_cells(regions: Regions, scale: Span | None, colours: Colours) -> Array:
    """As RGBA, through a table of the few colours."""
    cells, steps = regions.cells, np.linspace(0, 1, 256)
    if regions.shaded:
        tints = [mixed(colours.ground, colours.muted, step and 0.16 + 0.74 * step) for step in steps.tolist()]
        codes = np.ceil(np.nan_to_num(cells) * 255).astype(np.intp).clip(0, 255)
    elif cells.dtype.kind == "f":
        known = cells[np.isfinite(cells)] if scale is None else np.array(scale)
        tints = [mixed(colours.ground, QColor(*tint), 0.5 if regions.pale else 1) for tint in viridis(steps).tolist()]
        codes = (shares_of(cells, (known.min(), known.max()) if len(known) else None) * 255).astype(np.intp)
    else:
        classes = [*range(int(cells.max(initial=0)) + 1), -1]
        tints = [mixed(colours.text, colours.ground, 0.4)]
        strength = REGION_STRENGTH if regions.sureness is None else SUREST_STRENGTH
        tints += [mixed(colours.ground, colours.of_class(code), strength) for code in classes]
        codes = np.where(cells < 0, len(classes), cells + 1)
        if min(cells.shape) >= FINE_CELLS:
            codes[1:][cells[1:] != cells[:-1]] = 0
            codes[:, 1:][cells[:, 1:] != cells[:, :-1]] = 0
    table = np.array([tint.getRgb() for tint in tints], np.uint8).view(np.uint32)[:, 0]
    rgba: Array = np.ascontiguousarray(table[codes]).view(np.uint8).reshape(*cells.shape, 4)
    if regions.sureness is not None:
        ground, kept = np.array(QColor(colours.ground).getRgb()), np.where(codes == 0, 1, regions.sureness)
        return np.asarray(ground + kept[:, :, None] * (rgba - ground), np.uint8)
    return rgba


def _shade(share: float) -> QColor:
    return QColor(*viridis(np.array([share]))[0].tolist())
