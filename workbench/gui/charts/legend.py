"""The legend, in rows above the plot, where it can hide no data."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from algorithms.core import wording
from workbench.gui.charts.painting import paint_symbol
from workbench.gui.charts.style import POINT_SIZE, SYMBOL_SCALES, Ink, symbol, write
from workbench.views.base.charts import Series

TALLEST = 0.3  # of the picture
_SWATCH, _LINE_SWATCH, _GAP = 19, 32, 14


class ChartLegend(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[QRectF, str, Series | None]] = []
        self._ink: Ink | None = None

    def lay_out(self, series: Sequence[Series], remark: str, ink: Ink, left: float, whole: QSizeF) -> None:
        named: dict[str, Series] = {}
        for each in sorted(series, key=lambda each: each.faded):
            named.setdefault(each.name, each)
        names = [name for name in dict.fromkeys(each.name for each in series) if name]
        metrics, self._ink, self.entries = QFontMetricsF(ink.font), ink, []
        height, width = metrics.height() + 2, whole.width() - 8
        waiting: list[tuple[str, Series | None]] = [(_brief(name), named[name]) for name in names]
        waiting = [(remark, None), *waiting] if remark else waiting
        sizes = [metrics.horizontalAdvance(text) + _swatch_width(shown) + _GAP for text, shown in waiting]
        left = left if left + sum(sizes) <= width else 0
        x, line, last_line = left, 0, max(int(whole.height() * TALLEST / height) - 1, 0)
        for place, ((text, shown), size) in enumerate(zip(waiting, sizes, strict=True)):
            rest = f"and {len(waiting) - place} more"
            reserve = metrics.horizontalAdvance(rest) + _GAP if line == last_line and place < len(waiting) - 1 else 0
            if x > left and x + size + reserve > width:
                if line == last_line:
                    self.entries.append((QRectF(x, line * height, metrics.horizontalAdvance(rest), height), rest, None))
                    break
                x, line = left, line + 1
            self.entries.append((QRectF(x, line * height, size, height), text, shown))
            x += size
        self.setFixedHeight((line + 1) * height + 4 if waiting else 4)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if (ink := self._ink) is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(ink.font)
        for area, text, series in self.entries:
            if series is not None:
                _paint_swatch(painter, QPointF(area.left() + 8, area.center().y()), series, ink)
            painter.setPen(QColor(ink.colours.text if series else ink.colours.muted))
            write(painter, QPointF(area.left() + _swatch_width(series), area.center().y()), text, 0, 0.5)


def _brief(name: str) -> str:
    """Long names tend to differ at their ends."""
    line = wording.shorten(name, len(name))
    return line if len(line) <= 44 else f"{line[:26]}…{line[-17:]}"


def _swatch_width(series: Series | None) -> int:
    """A line needs room to show its dashes."""
    return 0 if series is None else _LINE_SWATCH if series.mark in ("line", "line_points") else _SWATCH


def _paint_swatch(painter: QPainter, centre: QPointF, series: Series, ink: Ink) -> None:
    if series.mark == "bars":
        painter.setPen(ink.outline(series))
        painter.setBrush(ink.fill(series))
        painter.drawRect(QRectF(-4, -5, 10, 10).translated(centre))
    if series.mark in ("line", "line_points"):
        painter.setPen(ink.line(series))
        painter.drawLine(QLineF(-8, 0, 20, 0).translated(centre))
        centre += QPointF(5, 0)
    if series.mark in ("points", "line_points", "rings"):
        fill, outline = ink.dot(series, ink.colours.of_class(series.colour), series.faded)
        size = (POINT_SIZE + (4 if series.mark == "rings" else 1)) * SYMBOL_SCALES.get(symbol(series), 1)
        painter.setPen(outline)
        painter.setBrush(fill)
        paint_symbol(painter, symbol(series), centre + QPointF(1, 0), size * min(ink.boldness, 1.3))
