"""How a series looks. Colour never works alone, so each class also has its shape."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen

from algorithms.core import Array
from workbench.gui.theme import Colours, mixed
from workbench.views.base.charts import Series

# Nine shapes against eight colours, so that 72 classes differ.
SYMBOLS = ("o", "t1", "s", "d", "t", "p", "star", "h", "t2")
POINT_SIZE = 8.0
# So that every shape seems about as large as the circle.
SYMBOL_SCALES = {"t1": 1.15, "t": 1.15, "t2": 1.15, "s": 0.88, "d": 1.25, "p": 1.1, "star": 1.4, "h": 1.1}
# In widths of the line. Five against eight colours, so that 40 lines differ.
STROKES = ((), (3.5, 1.5), (1, 1), (4.5, 1.2, 1, 1.2), (3.5, 1, 1, 1, 1, 1))


@dataclass(frozen=True)
class Ink:
    colours: Colours
    font: QFont
    boldness: float = 1  # points and lines grow with the text, as for Presentation

    def line(self, series: Series) -> QPen:
        colour = mixed(self.colours.of_class(series.colour), self.colours.ground, 0.6 if series.faded else 0)
        made = pen(colour, self.boldness * (1.1 if series.thin else 1.4 if series.faded else 2))
        if pattern := (3, 2.5) if series.dashed else STROKES[series.stroke % len(STROKES)]:
            made.setDashPattern(pattern)
        return made

    def fill(self, series: Series) -> QBrush:
        return self.colours.brush(series.colour, series.faded)

    def outline(self, series: Series) -> QPen:
        return self.dot(series, self.colours.of_class(series.colour), series.faded)[1]

    def dot(self, series: Series, colour: QColor, pale: bool) -> tuple[QBrush, QPen]:
        """A point's fill, and the outline that sets it off from any ground."""
        ground, text = self.colours.ground, self.colours.text
        if series.mark == "rings":
            return QBrush(), pen(mixed(text, ground, 0.75 if pale else 0), 1.2)
        fill = mixed(colour, ground, 0.55 if pale else 0)
        fill.setAlpha(150 if pale else 225)
        return QBrush(fill), pen(mixed(mixed(colour, text, 0.45), ground, 0.7 if pale else 0), 0.8)


def pen(colour: QColor | str, width: float = 1, dashed: bool = False) -> QPen:
    made = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return made


def symbol(series: Series) -> str:
    code = series.colour
    return "o" if code is None else "x" if code < 0 else SYMBOLS[code % len(SYMBOLS)]


def write(painter: QPainter, at: QPointF, text: str, across: float, down: float, turn: float = 0) -> None:
    """One line. `across` and `down` say which point of its box lies `at`: 0 is its left or top, 1 its other end."""
    metrics = QFontMetricsF(painter.font())
    start = QPointF(-across * metrics.horizontalAdvance(text), metrics.ascent() - down * metrics.height())
    if not turn:
        painter.drawText(at + start, text)
        return
    painter.save()
    painter.translate(at)
    painter.rotate(turn)
    painter.drawText(start, text)
    painter.restore()


def viridis(shares: Array) -> Array:
    """Red, green and blue from 0 to 255, for shares from 0 to 1."""
    colours: Array = _viridis_table()[(np.clip(np.nan_to_num(shares), 0, 1) * 255).astype(np.intp)]
    return colours


@cache
def _viridis_table() -> Array:
    table: Array = pg.colormap.get("viridis").getLookupTable(nPts=256, alpha=False)
    return table
