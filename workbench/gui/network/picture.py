"""Where a network's boxes and arcs lie, and how they are painted.

The attributes stand in one column, with the class's arcs coming from the left and their own bowing
out to the right. So no arc crosses a box, and nothing moves when an arc is drawn.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from algorithms.core import wording
from workbench.gui.theme import Colours
from workbench.views.bayes.graph import Arc, Graph

CLASS = 0
MARGIN = 10
ARROW = 8
GRIP = 7  # how near a click must come to an arc


@dataclass(frozen=True)
class NetworkMarks:
    """What the user is doing to the picture."""

    node: int | None = None  # whose table is open
    arc: Arc | None = None
    pointed: int | Arc | None = None
    source: int | None = None  # of the arc that is being drawn
    loose_end: QPointF | None = None
    focused: bool = False


def column_order(graph: Graph) -> list[int]:
    """Each attribute follows its first parent, so that the arcs of a tree never cross."""
    first_parents = {child: parent for parent, child in reversed(graph.arcs)}
    children: list[list[int]] = [[] for _ in graph.names]
    for node in range(1, len(graph.names)):
        children[first_parents.get(node, CLASS)].append(node)
    order, waiting = [], children[CLASS][::-1]
    while waiting:
        order.append(waiting.pop())
        waiting += children[order[-1]][::-1]
    return order


class NetworkDrawing:
    def __init__(self, graph: Graph, font: QFont, room: QSizeF) -> None:
        """It fills the room, and takes more where the text would not fit."""
        self.graph, self.font, self.order = graph, font, column_order(graph)
        self._rows = {node: row for row, node in enumerate(self.order)}
        self._metrics = QFontMetricsF(font)
        line, rows = self._metrics.height(), max(len(self.order), 1)
        widths = [self._metrics.horizontalAdvance(wording.shorten(name)) + line + 2 for name in graph.names]
        inside = max(room.width() - 2 * MARGIN, 18 * line)
        class_width = min(max(widths[CLASS], 3.5 * line), 0.22 * inside)
        width = min(max([*widths[1:], 5 * line]), 0.42 * inside)
        spare = min(inside - class_width - width, 22 * line)
        fan, self._bow = min(0.42 * spare, 7 * line), 0.58 * spare - GRIP
        self._pitch = max(min((room.height() - 2 * MARGIN) / rows, 3.6 * line), line + 6)
        self._box = QSizeF(width, min(self._pitch - 4, 1.9 * line))
        self.size = QSizeF(inside + 2 * MARGIN, max(rows * self._pitch + 2 * MARGIN, room.height()))
        left = MARGIN + (inside - class_width - fan - width - self._bow - GRIP) / 2
        self._class_box = QRectF(left, -line, class_width, 2 * line)
        self._left, self._top = left + class_width + fan, (self.size.height() - rows * self._pitch) / 2
        self.shown = QRectF(QPointF(), self.size)  # the class stays in the middle of this

    def box(self, node: int) -> QRectF:
        if node == CLASS:
            return self._class_box.translated(0, self.shown.center().y())
        middle = self._top + (self._rows[node] + 0.5) * self._pitch
        return QRectF(QPointF(self._left, middle - self._box.height() / 2), self._box)

    def node_at(self, point: QPointF) -> int | None:
        row = math.floor((point.y() - self._top) / self._pitch)
        near = [CLASS, *self.order[max(row, 0) : max(row + 1, 0)]]
        return next((node for node in near if self.box(node).adjusted(-2, -2, 2, 2).contains(point)), None)

    def arc_at(self, point: QPointF, arcs: Collection[Arc]) -> Arc | None:
        nearest, least = None, float(GRIP)
        for arc in self._spanning(arcs, point.y() - GRIP, point.y() + GRIP):
            bow = self._bow_of(arc)
            if bow.adjusted(0, -GRIP, GRIP, GRIP).contains(point) and point.x() >= bow.center().x():
                # To first order, the distance from an ellipse is its equation's excess over its gradient.
                a, b, offset = bow.width() / 2, bow.height() / 2, point - bow.center()
                radius = math.hypot(offset.x() / a, offset.y() / b)
                slope = math.hypot(offset.x() / a**2, offset.y() / b**2)
                if slope and (distance := abs(radius - 1) * radius / slope) < least:
                    nearest, least = arc, distance
        return nearest

    def cross(self, arc: Arc) -> QRectF:
        """The button that removes the arc, on its outermost point."""
        bow = self._bow_of(arc)
        return QRectF(bow.right() - GRIP, bow.center().y() - GRIP, 2 * GRIP, 2 * GRIP)

    def paint(self, painter: QPainter, ink: Colours, arcs: Sequence[Arc], marks: NetworkMarks) -> None:
        painter.setFont(self.font)
        first, last = ((y - self._top) / self._pitch for y in (self.shown.top(), self.shown.bottom()))
        nodes, trained = self.order[max(math.floor(first), 0) : max(math.ceil(last), 0)], set(self.graph.arcs)
        start = QPointF(self.box(CLASS).right(), self.box(CLASS).center().y())
        for node in sorted(nodes, key=lambda node: node == marks.node):
            end = QPointF(self._left, self.box(node).center().y())
            path, half = QPainterPath(start), QPointF((end.x() - start.x()) / 2, 0)
            path.cubicTo(start + half, end - half, end - QPointF(ARROW, 0))
            _arrow(
                painter, path, QLineF(end - half, end), QPen(QColor(ink.accent if node == marks.node else ink.outline))
            )
        stressed = {arc for arc in arcs if arc in (marks.arc, marks.pointed) or arc[1] == marks.node}
        for arc in sorted(self._spanning(arcs, self.shown.top(), self.shown.bottom()), key=stressed.__contains__):
            pen = QPen(QColor(ink.accent if arc in stressed else ink.text), 2.2 if arc in stressed else 1.3)
            pen.setStyle(Qt.PenStyle.SolidLine if arc in trained else Qt.PenStyle.DashLine)
            self._paint_arc(painter, arc, pen)
        for node in (CLASS, *nodes):
            self._paint_node(painter, ink, node, marks)
        if marks.source is not None and marks.loose_end is not None:
            box = self.box(marks.source)
            path = QPainterPath(QPointF(box.right(), box.center().y()))
            bend = QPointF(max(box.right(), marks.loose_end.x()) + 50, (box.center().y() + marks.loose_end.y()) / 2)
            path.quadTo(bend, marks.loose_end)
            _arrow(painter, path, QLineF(bend, marks.loose_end), QPen(QColor(ink.accent), 2, Qt.PenStyle.DashLine))
        for item in (marks.arc, marks.pointed):
            if isinstance(item, tuple):
                _paint_cross(painter, ink, self.cross(item))

    def _spanning(self, arcs: Collection[Arc], top: float, bottom: float) -> list[Arc]:
        first, last, rows = (top - self._top) / self._pitch - 1, (bottom - self._top) / self._pitch, self._rows
        return [(a, b) for a, b in arcs if min(rows[a], rows[b]) <= last and max(rows[a], rows[b]) >= first]

    def _bow_of(self, arc: Arc) -> QRectF:
        """The ellipse whose right half is the arc. Longer arcs bow further, so that nested ones stay apart."""
        upper, lower = sorted(self.box(node).center().y() for node in arc)
        span, inset = (lower - upper) / self._pitch, self._box.height() / 4
        longest = max(min(len(self.order) - 1, 24), 4, span)
        width = (self._bow - ARROW) * (0.06 + 0.94 * (span / longest) ** 0.75)
        middle = self._left + self._box.width() + ARROW
        return QRectF(middle - width, upper + inset, 2 * width, lower - upper - 2 * inset)

    def _paint_arc(self, painter: QPainter, arc: Arc, pen: QPen) -> None:
        bow, edge = self._bow_of(arc), self._left + self._box.width()
        falls = self._rows[arc[0]] < self._rows[arc[1]]
        start, end = (bow.top(), bow.bottom()) if falls else (bow.bottom(), bow.top())
        path = QPainterPath(QPointF(edge, start))
        path.arcTo(bow, 90 if falls else -90, -180 if falls else 180)
        _arrow(painter, path, QLineF(edge + ARROW, end, edge, end), pen)

    def _paint_node(self, painter: QPainter, ink: Colours, node: int, marks: NetworkMarks) -> None:
        box, chosen = self.box(node), node in (marks.node, marks.source)
        outline = ink.accent if chosen or node == marks.pointed else ink.outline
        painter.setPen(QPen(QColor(outline), 2 if chosen and marks.focused else 1))
        painter.setBrush(QColor(ink.selected if chosen else ink.faint if node == CLASS else ink.ground))
        radius = box.height() / 2 if node == CLASS else 5
        painter.drawRoundedRect(box, radius, radius)
        painter.setPen(QColor(ink.text))
        name = wording.shorten(self.graph.names[node])
        text = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, box.width() - 10)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _arrow(painter: QPainter, path: QPainterPath, direction: QLineF, pen: QPen) -> None:
    painter.strokePath(path, pen)
    if direction.length():
        unit = direction.unitVector()
        back, side = QPointF(unit.dx(), unit.dy()) * ARROW, QPointF(-unit.dy(), unit.dx()) * (0.42 * ARROW)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen.color())
        painter.drawPolygon(QPolygonF([direction.p2(), direction.p2() - back + side, direction.p2() - back - side]))


def _paint_cross(painter: QPainter, ink: Colours, button: QRectF) -> None:
    painter.setPen(QPen(QColor(ink.error), 1.4))
    painter.setBrush(QColor(ink.ground))
    painter.drawEllipse(button)
    inner = button.adjusted(4.2, 4.2, -4.2, -4.2)
    painter.drawLines([QLineF(inner.topLeft(), inner.bottomRight()), QLineF(inner.topRight(), inner.bottomLeft())])
