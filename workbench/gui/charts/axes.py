"""Axes that read as labels, percentages, whole numbers or dates, and that never let two texts overlap."""

import math
import re
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from algorithms.core import wording
from workbench.gui.charts.style import Ink, pen, write
from workbench.gui.charts.ticks import Ticks, number_ticks
from workbench.views.base.charts import Axis

TICK, GAP = 5, 2
SLANT = 40  # degrees, for labels that do not fit side by side
LABEL_SHARE = 0.3  # of the picture, the most that an axis's labels may take
_SINE, _COSINE = math.sin(math.radians(SLANT)), math.cos(math.radians(SLANT))


class NamedAxis(pg.AxisItem):  # type: ignore[misc]
    """It paints itself: pyqtgraph would read a title as markup, and find its size too late for an exported picture."""

    def __init__(self, side: str, ink: Ink) -> None:
        self.axis, self.ink = Axis(""), ink
        self.ticks: Ticks = []
        self.slanted = False
        super().__init__(side)
        self._across = side == "bottom"

    def make_room(self, low: float, high: float, length: float, whole: QSizeF, before: float = 0) -> None:
        """For a plot of that length in a picture of that size. `before` is the room left of the plot."""
        metrics = QFontMetricsF(self.ink.font)
        line, labels = metrics.height(), self.axis.labels
        title = line + 6 if self.axis.title else 2
        self.slanted = False
        if labels is None:
            widest = _widest(number_ticks(self.axis, low, high, 8), metrics)
            needed = max(widest + line, 3.4 * line) if self._across else 2 * line
            self.ticks = number_ticks(self.axis, low, high, length / needed)
        elif self._across:
            self.ticks = self._labels_across(labels, low, high, length, whole.height() * LABEL_SHARE, before)
        else:
            shown = _every(labels, low, high, 0.95 * line * (high - low) / length)
            self.ticks = [(at, _elided(text, whole.width() * LABEL_SHARE, metrics)) for at, text in shown]
        widest = _widest(self.ticks, metrics)
        if not self._across:  # in steps, so that panning does not shake the plot
            self.setWidth(math.ceil((widest + TICK + 2 * GAP) / 8) * 8 + title)
        else:
            lines = max((text.count("\n") + 1 for _, text in self.ticks), default=1)
            self.setHeight(TICK + GAP + (widest * _SINE + line * _COSINE if self.slanted else lines * line) + title)
        self.update()

    def _labels_across(
        self, labels: Sequence[str], low: float, high: float, length: float, tallest: float, before: float
    ) -> Ticks:
        """Level if they fit on one line or two, or else slanted."""
        metrics, each = QFontMetricsF(self.ink.font), length / (high - low)
        shown = _every(labels, low, high, 0.9 * metrics.height() / _SINE / each)
        room = each * (shown[1][0] - shown[0][0] if len(shown) > 1 else 1) - 8
        level = [(at, _folded(text, room, metrics)) for at, text in shown]
        if self.axis.details is not None:
            detailed = [(at, f"{text}\n{self.axis.details[int(at)]}".strip()) for at, text in shown]
            level = detailed if _widest(detailed, metrics) <= room else level
        if _widest(level, metrics) <= room:
            return level
        longest = tallest / _SINE - metrics.height()
        if 2 * room > longest:
            return [(at, "\n".join(_elided(part, room, metrics) for part in text.split("\n"))) for at, text in level]
        self.slanted = True
        return [
            (at, _elided(text, min(longest, (before + (at - low) * each) / _COSINE), metrics)) for at, text in shown
        ]

    def paint(self, painter: QPainter, *_: Any) -> None:
        (low, high), size, ink = self.range, self.size(), self.ink
        metrics, width, height = QFontMetricsF(ink.font), size.width(), size.height()
        painter.setFont(ink.font)
        ruled = pen(ink.colours.outline) if self.axis.details is None else QPen(Qt.PenStyle.NoPen)
        painter.setPen(ruled)
        painter.drawLine(QLineF(0, 1, width, 1) if self._across else QLineF(width - 1, 0, width - 1, height))
        for value, text in self.ticks:
            share = (value - low) / (high - low)
            at = QPointF(share * width, 0) if self._across else QPointF(width, (1 - share) * height)
            outward = QPointF(0, 1) if self._across else QPointF(-1, 0)
            painter.setPen(ruled)
            painter.drawLine(at, at + outward * TICK)
            painter.setPen(QColor(ink.colours.muted))
            start = at + outward * (TICK + GAP)
            if self.slanted:
                write(painter, start + QPointF(2, 2), text, 1, 0.5, -SLANT)
            elif self._across:
                for number, part in enumerate(text.split("\n")):
                    write(painter, start + QPointF(0, number * metrics.height() - 1), part, 0.5, 0)
            else:
                write(painter, start, text, 1, 0.5)
        painter.setPen(QColor(ink.colours.text))
        title = _elided(self.axis.title, width + 30 if self._across else height + 4, metrics)
        if self._across:
            write(painter, QPointF(width / 2, height), title, 0.5, 1)
        else:
            write(painter, QPointF(0, height / 2), title, 0.5, 0, -90)

    def boundingRect(self) -> QRectF:
        # The labels at the two ends reach beyond it.
        return QRectF(QPointF(), self.size()).adjusted(-400 if self._across else 0, -20, 60, 20)


def _every(labels: Sequence[str], low: float, high: float, least_step: float) -> Ticks:
    step = max(math.ceil(least_step), 1)
    places = range(math.ceil(max(low, 0) / step) * step, math.floor(min(high, len(labels) - 1)) + 1, step)
    return [(place, wording.shorten(labels[place], 200)) for place in places]


def _widest(ticks: Ticks, metrics: QFontMetricsF) -> float:
    return max((metrics.horizontalAdvance(part) for _, text in ticks for part in text.split("\n")), default=0)


def _elided(text: str, room: float, metrics: QFontMetricsF) -> str:
    """In the middle, since long labels tend to differ at their ends."""
    return metrics.elidedText(wording.shorten(text, 200), Qt.TextElideMode.ElideMiddle, room + 1)


def _folded(text: str, room: float, metrics: QFontMetricsF) -> str:
    """On two lines, broken between words, if it is too long for one."""
    if metrics.horizontalAdvance(text) <= room:
        return text
    halves = [(text[: gap.end()].rstrip(), text[gap.end() :]) for gap in re.finditer(r"(?<=\w)[ _/-](?=\S)", text)]
    return "\n".join(min(halves, key=lambda pair: max(map(len, pair)), default=[text]))
