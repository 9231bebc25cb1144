"""What lies over and under a chart's data: the grid, and guides with their labels."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from algorithms.core import Floats, wording
from workbench.gui.charts.marks import Marks
from workbench.gui.charts.painting import Frame
from workbench.gui.charts.style import Ink, pen, write
from workbench.gui.charts.ticks import Ticks
from workbench.views.base.charts import Guide

MOST_GUIDES = 300
MOST_AVOIDED = 500  # of a series' points


def paint_grid(painter: QPainter, frame: Frame, ticks: Ticks, ink: Ink) -> None:
    painter.setPen(pen(ink.colours.faint))
    for value, _ in ticks:
        y = frame.pixel(0, value).y()
        painter.drawLine(QLineF(0, y, frame.width, y))


def paint_lasso(painter: QPainter, corners: Sequence[QPointF], ink: Ink) -> None:
    fill = QColor(ink.colours.accent)
    fill.setAlpha(35)
    painter.setPen(pen(ink.colours.accent, dashed=True))
    painter.setBrush(fill)
    painter.drawPolygon(corners)


def paint_guides(painter: QPainter, frame: Frame, guides: Sequence[Guide], marks: Sequence[Marks], ink: Ink) -> None:
    painter.setFont(ink.font)
    anchors = [_paint_mark(painter, frame, guide, ink) for guide in guides[:MOST_GUIDES]]
    taken: list[QRectF] = []
    inked = _inked(frame, marks if any(guide.label for guide in guides) else ())
    for guide, anchor in zip(guides, anchors, strict=False):
        if guide.label and frame.area.adjusted(-1, -1, 1, 1).contains(anchor):
            clearance = 7 if guide.x is not None and guide.y is not None else 2
            text = wording.shorten(guide.label, 48)
            places = (each for each in _places(text, anchor, clearance, ink) if frame.area.contains(each))
            free = [each for each in places if not any(map(each.intersects, taken))]
            if free:  # or else it is left out
                area = min(free, key=partial(_hides, inked))
                ground = QColor(ink.colours.ground)
                ground.setAlpha(215)
                painter.fillRect(area, ground)
                painter.setPen(QColor(ink.colours.text))
                write(painter, area.center(), text, 0.5, 0.5)
                taken.append(area)


def _paint_mark(painter: QPainter, frame: Frame, guide: Guide, ink: Ink) -> QPointF:
    """Gives the point that its label belongs to."""
    at = frame.pixel(guide.x or 0, guide.y or 0)
    if guide.x is not None and guide.y is not None:
        painter.setPen(pen(ink.colours.text, 1.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at, 7, 7)
        if guide.crossed:
            for arm in (QPointF(12, 0), QPointF(0, 12)):
                painter.drawLine(at - arm, at + arm)
        return at
    line = QLineF(at.x(), 0, at.x(), frame.height) if guide.x is not None else QLineF(frame.width, at.y(), 0, at.y())
    if frame.area.contains(line.center()):
        painter.setPen(pen(ink.colours.text, 1.1, dashed=True))
        painter.drawLine(line)
    return line.p1()


def _places(text: str, anchor: QPointF, gap: float, ink: Ink) -> list[QRectF]:
    """For a label, the nearest first."""
    metrics = QFontMetricsF(ink.font)
    width, height = metrics.horizontalAdvance(text) + 6, metrics.height()
    below, above = anchor.y() + gap, anchor.y() - gap - height
    rows = below, above, below + 1 + height, above - 1 - height, below + 2 + 2 * height
    return [QRectF(x, y, width, height) for y in rows for x in (anchor.x() + gap, anchor.x() - gap - width)]


def _inked(frame: Frame, marks: Sequence[Marks]) -> tuple[Floats, Floats]:
    """Pixels that lines and points pass through."""
    xs, ys = [np.empty(0)], [np.empty(0)]
    for each in (each for each in marks if each.base is None and len(each.x)):
        some = slice(None, None, len(each.x) // MOST_AVOIDED + 1)
        x, y = frame.pixels(each.x[some], each.y[some])
        if each.series.mark in ("line", "line_points"):
            between = np.linspace(0, len(x) - 1, MOST_AVOIDED)
            x, y = (np.interp(between, np.arange(len(x)), part) for part in (x, y))
        xs.append(x)
        ys.append(y)
    return np.concatenate(xs), np.concatenate(ys)


def _hides(inked: tuple[Floats, Floats], area: QRectF) -> bool:
    x, y = inked
    return bool(((x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())).any())
