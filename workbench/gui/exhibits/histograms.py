"""Many small histograms. Only those in sight are painted, so any number of attributes is quick."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from algorithms.core import wording
from workbench.gui.exhibits.base import Drawing, ExhibitWidget, Scope
from workbench.gui.theme import PAPER, Colours, colours, paper_font
from workbench.gui.widgets.basic import column
from workbench.views.data.all_histograms import AllHistograms, SmallHistogram

TILE_WIDTH, TILE_HEIGHT = 13, 8  # in lines of text
Align = Qt.AlignmentFlag


class HistogramSheet:
    """The tiles for one width and font. It holds no widget, so a job can paint it."""

    def __init__(self, exhibit: AllHistograms, width: float, font: QFont) -> None:
        self._exhibit, self._font, self._metrics = exhibit, font, QFontMetricsF(font)
        self._line = self._metrics.height()
        self._across = max(int(width // (TILE_WIDTH * self._line)), 1)
        self._keys = self._lay_out_legend(width)
        self._top = self._keys[-1].bottom() + 4 if self._keys else 0
        self._tile = QSizeF(width / self._across, TILE_HEIGHT * self._line)
        self.size = QSizeF(width, self._top + math.ceil(len(exhibit.histograms) / self._across) * self._tile.height())

    def tile(self, place: int) -> QRectF:
        down, along = divmod(place, self._across)
        width, height = self._tile.width(), self._tile.height()
        return QRectF(along * width, self._top + down * height, width, height).adjusted(3, 3, -3, -3)

    def paint(self, painter: QPainter, palette: Colours, area: QRectF | None = None) -> None:
        painter.setFont(self._font)
        for code, (name, key) in enumerate(zip(self._exhibit.classes, self._keys, strict=True)):
            painter.fillRect(QRectF(key.left(), key.center().y() - 5, 10, 10), palette.brush(code))
            self._write(painter, key.adjusted(15, 0, 0, 0), name, palette.text, Align.AlignLeft)
        for place, histogram in enumerate(self._exhibit.histograms):
            if area is None or area.intersects(self.tile(place)):
                self._paint_tile(painter, self.tile(place), histogram, palette)

    def _lay_out_legend(self, width: float) -> list[QRectF]:
        keys, left, top = list[QRectF](), 4.0, 0.0
        for name in self._exhibit.classes:
            length = self._metrics.horizontalAdvance(wording.shorten(name, 30)) + 30
            if keys and left + length > width:
                left, top = 4.0, top + self._line
            keys.append(QRectF(left, top, length, self._line))
            left += length
        return keys

    def _paint_tile(self, painter: QPainter, tile: QRectF, histogram: SmallHistogram, palette: Colours) -> None:
        painter.setPen(QColor(palette.line))
        painter.setBrush(QColor(palette.ground))
        painter.drawRect(tile)
        inside, line = tile.adjusted(8, 4, -8, -4), self._line
        heading = QRectF(inside.left(), inside.top(), inside.width(), line)
        foot = heading.translated(0, inside.height() - line)
        self._write(painter, heading, histogram.name, palette.text, Align.AlignLeft)
        totals = histogram.counts.sum(axis=0)
        if not totals.any():
            self._write(painter, inside, "All values are missing.", palette.muted, Align.AlignHCenter)
            return
        width, unit = inside.width() / len(totals), (inside.height() - 3 * line) / totals.max()
        gap = 0.5 if histogram.ends else 0.14 * width
        tops = foot.top() - unit * np.cumsum(histogram.counts, axis=0)
        classes = len(self._exhibit.classes)
        for group, bar in np.argwhere(histogram.counts).tolist():
            box = QRectF(inside.left() + bar * width, tops[group, bar], width, unit * histogram.counts[group, bar])
            code = None if not classes else group if group < classes else -1
            painter.fillRect(box.adjusted(gap, 0, -gap, 0), palette.brush(code))
        if histogram.ends:
            for end, side in zip(histogram.ends, (Align.AlignLeft, Align.AlignRight), strict=True):
                self._write(painter, foot, end, palette.muted, side)
            return
        figures = [wording.amount(total) for total in totals]
        if width < max(2 * line, *map(self._metrics.horizontalAdvance, figures)):
            self._write(painter, foot, "Click to see the labels.", palette.muted, Align.AlignHCenter)
            return
        for bar, (name, figure) in enumerate(zip(histogram.bars, figures, strict=True)):
            under = QRectF(inside.left() + bar * width, foot.top(), width, line)
            self._write(painter, under.adjusted(1, 0, -1, 0), name, palette.muted, Align.AlignHCenter)
            under.moveBottom(tops[-1, bar])
            self._write(painter, under, figure, palette.muted, Align.AlignHCenter)

    def _write(self, painter: QPainter, box: QRectF, text: str, colour: str, side: Qt.AlignmentFlag) -> None:
        painter.setPen(QColor(colour))
        fitted = self._metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width() + 1)
        painter.drawText(box, side | Align.AlignVCenter, fitted)


class _Tiles(QWidget):
    clicked = Signal(object)

    def __init__(self, exhibit: AllHistograms) -> None:
        super().__init__()
        self._exhibit = exhibit
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def sheet(self) -> HistogramSheet:
        return HistogramSheet(self._exhibit, self.width(), self.font())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setMinimumHeight(math.ceil(self.sheet.size.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.sheet.paint(painter, colours(), QRectF(event.rect()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        sheet = self.sheet
        for place, histogram in enumerate(self._exhibit.histograms):
            if event.button() == Qt.MouseButton.LeftButton and sheet.tile(place).contains(event.position()):
                self.clicked.emit(histogram.name)


class HistogramsWidget(ExhibitWidget):
    """`activated` sends the name of the attribute that was clicked."""

    exhibit: AllHistograms
    is_picture = True

    def __init__(self, exhibit: AllHistograms, scope: Scope) -> None:
        super().__init__(exhibit, scope)
        self.tiles, scroller = _Tiles(exhibit), QScrollArea(widgetResizable=True)
        scroller.setAccessibleName(exhibit.title)
        scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or it would change the width
        scroller.setWidget(self.tiles)
        self.tiles.clicked.connect(self.activated)
        self.setLayout(column(scroller))
        self.setFocusProxy(scroller)

    def drawing(self, size: QSizeF, variant: str) -> Drawing:
        sheet = HistogramSheet(self.exhibit, size.width(), paper_font())
        return Drawing(sheet.size, lambda painter: sheet.paint(painter, PAPER))
