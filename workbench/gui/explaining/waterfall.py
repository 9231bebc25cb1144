"""The picture of one row's reasons."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QToolTip

from algorithms.core import Exhibit
from workbench.gui.exhibits.base import Drawing, ExhibitWidget, Scope
from workbench.gui.theme import PAPER, Colours, colours, paper_font
from workbench.gui.widgets.basic import tip
from workbench.views.explaining.waterfall import Rung, Waterfall

MOST_LINES = 16
MARGIN = 8
RAISING, LOWERING = "#D55E00", "#0072B2"
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class WaterfallWidget(ExhibitWidget):
    exhibit: Waterfall
    is_picture = True

    def __init__(self, exhibit: Waterfall, scope: Scope) -> None:
        super().__init__(exhibit, scope)
        self.setMinimumHeight(6 * self.fontMetrics().height())
        self.replace_exhibit(exhibit)

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        assert isinstance(exhibit, Waterfall)
        self.exhibit = exhibit
        self.setAccessibleDescription(", ".join(f"{rung.name}: {rung.figure}" for rung in exhibit.rungs(MOST_LINES)))
        self.update()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().line))
            painter.setBrush(QColor(colours().ground))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            _paint(painter, self.exhibit, QSizeF(self.size()), QApplication.font(), colours())

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        rungs, height = _lines(self.exhibit, QSizeF(self.size()), QApplication.font())
        place = int((event.pos().y() - MARGIN) // height)
        text = f"{rungs[place].name}: {rungs[place].figure}" if 0 <= place < len(rungs) else ""
        QToolTip.showText(event.globalPos(), tip(text), self)
        return True

    def drawing(self, size: QSizeF, variant: str) -> Drawing:
        return waterfall_drawing(self.exhibit, size)


def waterfall_drawing(waterfall: Waterfall, size: QSizeF) -> Drawing:
    return Drawing(size, lambda painter: _paint(painter, waterfall, size, paper_font(), PAPER))


def _lines(waterfall: Waterfall, size: QSizeF, font: QFont) -> tuple[list[Rung], float]:
    """As many as fit, and the height of one."""
    text, room = QFontMetricsF(font).height(), max(size.height() - 2 * MARGIN, 1)
    rungs = waterfall.rungs(min(int(room / (1.15 * text)), MOST_LINES))
    return rungs, min(room / len(rungs), 2 * text)


def _paint(painter: QPainter, waterfall: Waterfall, size: QSizeF, font: QFont, ink: Colours) -> None:
    """From the left: the names, the figures, and the bars."""
    rungs, height = _lines(waterfall, size, font)
    bold = QFont(font)
    bold.setBold(True)
    measure = QFontMetricsF(bold).horizontalAdvance
    names = min(max(measure(rung.name) for rung in rungs), 0.48 * size.width())
    figures = max(measure(rung.figure) for rung in rungs) + 1.5 * MARGIN
    left = 3 * MARGIN + names + figures
    low, high = min(rung.end for rung in rungs), max(rung.end for rung in rungs)

    def across(value: float) -> float:
        return left + (size.width() - 2 * MARGIN - left) * ((value - low) / (high - low) if high > low else 0.5)

    for place, rung in enumerate(rungs):
        top, start, end = MARGIN + place * height, across(rung.start), across(rung.end)
        painter.setFont(bold if rung.is_total else font)
        painter.setPen(QColor(ink.text))
        name = QFontMetricsF(painter.font()).elidedText(rung.name, Qt.TextElideMode.ElideMiddle, names + 1)
        painter.drawText(QRectF(MARGIN - 1, top, names + 1, height), int(_RIGHT), name)
        painter.drawText(QRectF(MARGIN + names, top, figures, height), int(_RIGHT), rung.figure)
        if place < len(rungs) - 1:
            painter.setPen(QPen(QColor(ink.muted), 1))
            painter.drawLine(QPointF(end, top + 0.5 * height), QPointF(end, top + 1.5 * height))
        colour = ink.text if rung.is_total else RAISING if rung.end > rung.start else LOWERING
        edge = 2 if rung.is_total else 0.5
        bar = QRectF(min(start, end) - edge, top + 0.16 * height, abs(end - start) + 2 * edge, 0.68 * height)
        painter.fillRect(bar, QColor(colour))
