"""The confusion matrix, with named axes. A cell selects its rows."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QScrollArea, QToolTip, QWidget

from algorithms.core import Exhibit, wording
from workbench.gui.exhibits.base import Drawing, ExhibitWidget, Scope
from workbench.gui.theme import PAPER, Colours, colours, mixed, paper_font
from workbench.gui.widgets.basic import boxed, tip
from workbench.gui.widgets.basic import column as stacked
from workbench.views.results.confusion import Confusion

Cell = tuple[int, int]

_MARGIN = 10
_MOVES: dict[int, Cell] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


def _figure(count: float) -> str:
    return f"{count:,.0f}" if count >= 100 else wording.half_up(count).removesuffix(".0")


@dataclass(frozen=True)
class _Grid:
    """Where the cells lie. If the names do not fit above the columns, the classes are numbered."""

    confusion: Confusion
    font: QFont
    size: QSizeF
    corner: QPointF
    cell: QSizeF
    numbered: bool
    name_width: float
    low: bool  # too low for a line of its own, so "Predicted" stands before the columns' names

    @staticmethod
    def within(confusion: Confusion, font: QFont, room: QSizeF) -> "_Grid":
        metrics, classes = QFontMetricsF(font), len(confusion.classes)
        line, measure = metrics.height(), metrics.horizontalAdvance
        longest = max(measure(wording.shorten(name)) for name in confusion.classes) + 10
        figures = max(measure(_figure(confusion.counts.max())), measure("0.00") * bool((confusion.counts % 1).any()))
        spare = room.width() - 2 * _MARGIN - 1.4 * line
        named = min(longest, 7.5 * line)
        numbered = named + classes * max(named, figures + 12) > spare
        least = max(figures + 8, measure(str(classes)) + 8, 0 if numbered else named)
        name_room = max(min(0.3 * spare, spare - classes * least), 7.5 * line)
        name_width = min(longest + numbered * measure(f"{classes}  "), name_room)
        low = classes <= 3 and room.height() < 2 * _MARGIN + (2.8 + 1.2 * classes) * line
        name_width = max(name_width, low * (measure("Predicted") + 8))
        left, top = 1.4 * line + name_width, (1.4 if low else 2.8) * line
        width = max(min((spare - name_width) / classes, max(5 * line, least)), least)
        height = max(min((room.height() - 2 * _MARGIN - top) / classes, 3 * line), 0.85 * line)
        used = QSizeF(left + classes * width + 2 * _MARGIN, top + classes * height + 2 * _MARGIN)
        size = used.expandedTo(room)
        corner = QPointF(_MARGIN + left, _MARGIN + top) + QPointF(*((size - used) / 2).toTuple())
        return _Grid(confusion, font, size, corner, QSizeF(width, height), numbered, name_width, low)

    def area(self, row: int, column: int) -> QRectF:
        return QRectF(self.corner + QPointF(column * self.cell.width(), row * self.cell.height()), self.cell)

    def place(self, point: QPointF) -> Cell:
        offset = point - self.corner
        return int(offset.y() // self.cell.height()), int(offset.x() // self.cell.width())

    def paint(self, painter: QPainter, ink: Colours, exposed: QRectF, chosen: Cell | None = None) -> None:
        counts, names, metrics = self.confusion.counts, self.confusion.classes, QFontMetricsF(self.font)
        (top, left), (bottom, right) = self.place(exposed.topLeft()), self.place(exposed.bottomRight())
        rows, columns = (range(len(names))[max(a, 0) : max(b + 1, 0)] for a, b in ((top, bottom), (left, right)))
        line, centre, elide = metrics.height(), Qt.AlignmentFlag.AlignCenter, Qt.TextElideMode.ElideRight
        painter.setFont(self.font)
        for row in rows:
            total, area = counts[row].sum() or 1, self.area(row, 0)
            name = f"{row + 1}  {names[row]}" if self.numbered else names[row]
            side = Qt.AlignmentFlag.AlignLeft if self.numbered else Qt.AlignmentFlag.AlignRight
            painter.setPen(QColor(ink.text))
            heading = QRectF(area.left() - self.name_width, area.top(), self.name_width - 8, area.height())
            shown = metrics.elidedText(wording.shorten(name), elide, heading.width())
            painter.drawText(heading, int(side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip), shown)
            for column in columns:
                count, area = counts[row, column], self.area(row, column).adjusted(0.5, 0.5, -0.5, -0.5)
                tint = mixed(ink.ground, "#0072B2" if row == column else "#D55E00", 0.12 + 0.4 * count / total)
                painter.fillRect(area, tint if count else QColor(ink.window))
                painter.setPen(QColor(ink.text if count else ink.muted))
                painter.drawText(area, centre, _figure(count) if count or len(names) < 8 else "")
        painter.setPen(QColor(ink.text))
        for column in columns:
            area = self.area(0, column)
            name = metrics.elidedText(wording.shorten(names[column]), elide, area.width() - 2)
            heading = QRectF(area.left(), area.top() - 1.4 * line, area.width(), 1.4 * line)
            painter.drawText(heading, centre, str(column + 1) if self.numbered else name)
        self._paint_titles(painter, ink, line)
        if chosen:
            painter.setPen(QPen(QColor(ink.text), 2))
            painter.drawRect(self.area(*chosen).adjusted(1, 1, -1, -1))

    def _paint_titles(self, painter: QPainter, ink: Colours, line: float) -> None:
        classes, flags = len(self.confusion.classes), int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip)
        width, height = min(classes * self.cell.width(), 30 * line), min(classes * self.cell.height(), 16 * line)
        painter.setPen(QColor(ink.muted))
        above = QRectF(self.corner.x(), self.corner.y() - 2.7 * line, width, line)
        before = QRectF(self.corner - QPointF(self.name_width, 1.4 * line), QSizeF(self.name_width - 8, 1.4 * line))
        painter.drawText(before if self.low else above, flags, "Predicted")
        painter.save()
        painter.translate(self.corner.x() - self.name_width - 1.4 * line, self.corner.y() + height)
        painter.rotate(-90)
        painter.drawText(QRectF(0, 0, height, line), flags, "Actual")
        painter.restore()


class _Matrix(QWidget):
    def __init__(self, owner: "ConfusionWidget") -> None:
        super().__init__()
        self._owner = owner
        self.chosen: Cell | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(owner.accessibleName())

    def grid(self) -> _Grid:
        return _Grid.within(self._owner.exhibit, QApplication.font(), QSizeF(self.size()))

    def choose(self, cell: Cell | None) -> None:
        confusion = self._owner.exhibit
        self.chosen = cell if cell and all(0 <= at < len(confusion.classes) for at in cell) else None
        if confusion.rows_of:
            self._owner.select_numbers(confusion.rows_of(*self.chosen) if self.chosen else None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(colours().ground))
            self.grid().paint(painter, colours(), QRectF(event.rect()), self.chosen)
            if self.hasFocus():
                painter.setPen(QColor(colours().accent))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.choose(self.grid().place(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _MOVES:
            super().keyPressEvent(event)
            return
        last, (down, across) = len(self._owner.exhibit.classes) - 1, _MOVES[event.key()]
        row, column = (self.chosen[0] + down, self.chosen[1] + across) if self.chosen else (0, 0)
        self.choose((min(max(row, 0), last), min(max(column, 0), last)))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        (row, column), confusion, text = self.grid().place(QPointF(event.pos())), self._owner.exhibit, ""
        if min(row, column) >= 0 and max(row, column) < len(confusion.classes):
            count, total = confusion.counts[row, column], confusion.counts[row].sum()
            text = (
                f"{wording.count(count, 'row')} of {wording.quoted(confusion.classes[row])} predicted as "
                f"{wording.quoted(confusion.classes[column])} ({wording.percent(count / (total or 1))} of that class)"
            )
        QToolTip.showText(event.globalPos(), tip(text), self)
        return True


class ConfusionWidget(ExhibitWidget):
    exhibit: Confusion
    is_picture = True

    def __init__(self, exhibit: Confusion, scope: Scope) -> None:
        super().__init__(exhibit, scope)
        self.matrix = _Matrix(self)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(self.matrix)
        self.setLayout(stacked(boxed(stacked(scroller, margin=2), "card")))
        self.setFocusProxy(self.matrix)
        self.restyle()

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        assert isinstance(exhibit, Confusion)
        self.exhibit, self.matrix.chosen = exhibit, None
        self.restyle()
        return True

    def restyle(self) -> None:
        least = _Grid.within(self.exhibit, QApplication.font(), QSizeF(0, 0)).size.toSize()
        self.matrix.setMinimumSize(least)
        self.matrix.update()

    def wanted_width(self) -> int:
        metrics, classes = QFontMetricsF(QApplication.font()), self.exhibit.classes
        named = min(max(metrics.horizontalAdvance(name) for name in classes) + 10, 7.5 * metrics.height())
        with_names = (len(classes) + 1) * named + 4 * metrics.height() if len(classes) <= 4 else 0
        return max(self.matrix.minimumWidth() + round(3 * metrics.height()), round(with_names))

    def show_selection(self, own: bool) -> None:
        if not own:
            self.matrix.chosen = None
            self.matrix.update()

    def drawing(self, size: QSizeF, variant: str) -> Drawing:
        return confusion_drawing(self.exhibit, size)


def confusion_drawing(confusion: Confusion, size: QSizeF) -> Drawing:
    grid = _Grid.within(confusion, paper_font(), size)
    return Drawing(grid.size, lambda painter: grid.paint(painter, PAPER, QRectF(QPointF(), grid.size)))
