"""The scale of a chart whose colours are numbers."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter

from algorithms.core import wording
from workbench.gui.charts.style import Ink, pen, viridis, write
from workbench.gui.charts.ticks import Ticks, number_ticks
from workbench.views.base.charts import Axis

_LEFT, _WIDTH, _STOPS = 12, 12, 17


class ColourBar(pg.GraphicsWidget):  # type: ignore[misc]
    """As tall as the plot's box, on its right."""

    def __init__(self, box: Any, ink: Ink) -> None:
        super().__init__()
        self._box, self._ink = box, ink
        self._scale: Axis | None = None
        self.ticks: Ticks = []

    def lay_out(self, scale: Axis | None, ink: Ink) -> None:
        self._scale, self._ink, metrics = scale, ink, QFontMetricsF(ink.font)
        self.ticks = []
        if scale and scale.limits:
            low, high = scale.limits
            most = self._box.height() / (2 * metrics.height())
            self.ticks = number_ticks(scale, low, high, most) or [(low, scale.text(low))]
        widest = max((metrics.horizontalAdvance(text) for _, text in self.ticks), default=0)
        self.setFixedWidth(_LEFT + _WIDTH + widest + metrics.height() + 12 if scale else 10)
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(QPointF(), self.size()).adjusted(0, -20, 0, 0)

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._scale is None or self._scale.limits is None:
            return
        (low, high), colours = self._scale.limits, self._ink.colours
        bar = QRectF(_LEFT, self.mapFromItem(self._box, QPointF()).y(), _WIDTH, self._box.height())
        gradient, stops = QLinearGradient(bar.bottomLeft(), bar.topLeft()), np.linspace(0, 1, _STOPS)
        for stop, tint in zip(stops.tolist(), viridis(stops).tolist(), strict=True):
            gradient.setColorAt(stop, QColor(*tint))
        painter.setFont(self._ink.font)
        painter.setBrush(gradient)
        painter.setPen(pen(colours.outline, 0.6))
        painter.drawRect(bar)
        for value, text in self.ticks:
            y = bar.bottom() - bar.height() * ((value - low) / (high - low) if high > low else 0)
            painter.setPen(pen(colours.outline))
            painter.drawLine(QLineF(bar.right(), y, bar.right() + 3, y))
            painter.setPen(QColor(colours.muted))
            write(painter, QPointF(bar.right() + 6, y), text, 0, 0.5)
        metrics = QFontMetricsF(self._ink.font)
        title = metrics.elidedText(wording.shorten(self._scale.title), Qt.TextElideMode.ElideMiddle, bar.height())
        painter.setPen(QColor(colours.text))
        write(painter, QPointF(self.size().width(), bar.center().y()), title, 0.5, 1, -90)
