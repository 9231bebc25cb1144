"""The network on screen. It turns the mouse and the keys into wishes; its owner changes the arcs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView, QToolTip

from algorithms.core import wording
from workbench.gui.network.picture import CLASS, NetworkDrawing, NetworkMarks
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import tip
from workbench.views.bayes.graph import Arc, Graph

LEAST_ZOOM, MOST_ZOOM = 0.05, 4.0


class NetworkCanvas(QGraphicsView):
    node_chosen = Signal(int)
    arc_drawn = Signal(int, int)
    arc_removed = Signal(int, int)

    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self.graph, self.arcs, self.marks = graph, list(graph.arcs), NetworkMarks()
        self.picture = NetworkDrawing(graph, QApplication.font(), QSizeF())
        self._pressed: tuple[QPoint, int | None] | None = None  # where, and on which node
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName("Network")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setMouseTracking(True)

    def show_arcs(self, arcs: Sequence[Arc]) -> None:
        self.arcs = list(arcs)
        self._mark(arc=None, pointed=None)

    def choose(self, node: int) -> None:
        self._mark(node=node, arc=None)
        self.setAccessibleDescription(self._tip(node))
        self.node_chosen.emit(node)

    def lay_out(self) -> None:
        room = QSizeF(self.maximumViewportSize()) - QSizeF(self.verticalScrollBar().sizeHint().width() + 2, 2)
        self.picture = NetworkDrawing(self.graph, QApplication.font(), room)
        self.setSceneRect(QRectF(QPointF(), self.picture.size))
        self.setBackgroundBrush(QColor(colours().ground))
        self.viewport().update()

    def place_of(self, node: int) -> QPoint:
        self._follow_view()
        return self.mapFromScene(self.picture.box(node).center())

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        self._follow_view()
        self.picture.paint(painter, colours(), self.arcs, replace(self.marks, focused=self.hasFocus()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = self.transform().m11()
        wanted = min(max(zoom * 1.0015 ** event.angleDelta().y(), min(LEAST_ZOOM, zoom)), MOST_ZOOM)
        self.scale(wanted / zoom, wanted / zoom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        place, point = event.position().toPoint(), self._point(event)
        item = self._item_at(point)
        self._mark(source=None, loose_end=None)
        self._pressed = place, item if isinstance(item, int) else None
        if isinstance(item, int):
            self.choose(item)
        elif item is not None and item in (self.marks.arc, self.marks.pointed) and self._on_cross(item, point):
            self.arc_removed.emit(*item)
        else:
            self._mark(arc=item)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)  # it notes the place for zooming
        place, point = event.position().toPoint(), self._point(event)
        if self._pressed is None:
            self._mark(pointed=self._item_at(point))
            return
        before, node = self._pressed
        if node is None:
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - place.x() + before.x())
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() - place.y() + before.y())
            self._pressed = place, None
        elif (place - before).manhattanLength() >= QApplication.startDragDistance():
            self.ensureVisible(QRectF(point, QSizeF(1, 1)), 0, 12)
            self._mark(source=node, loose_end=point, pointed=self.picture.node_at(point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            self._pressed = None
            self._end_arc(self.picture.node_at(self._point(event)))

    def leaveEvent(self, event: QEvent) -> None:
        self._mark(pointed=None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, node, source = event.key(), self.marks.node or CLASS, self.marks.source
        walk = [CLASS, *self.picture.order]
        steps: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}
        if key in steps:
            node = walk[min(max(walk.index(node) + steps[key], 0), len(walk) - 1)]
            self.ensureVisible(self.picture.box(node), 0, 12)
            self.choose(node)
            self._mark(loose_end=None if source in (None, node) else self._inlet(node))
        elif key == Qt.Key.Key_Space and source is None:
            self._mark(source=node)
        elif key == Qt.Key.Key_Space:
            self._end_arc(node)
        elif key == Qt.Key.Key_Right and (own := [arc for arc in self.arcs if node in arc]):
            self._mark(arc=own[(own.index(self.marks.arc) + 1) % len(own) if self.marks.arc in own else 0])
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.marks.arc:
            self.arc_removed.emit(*self.marks.arc)
        elif key == Qt.Key.Key_Escape and self._has_something_to_drop():
            self._pressed = None
            self._mark(source=None, loose_end=None, arc=None)
        elif key == Qt.Key.Key_Home:
            zoom = min((self.maximumViewportSize().height() - 2) / self.picture.size.height(), 1)
            self.setTransform(QTransform.fromScale(zoom, zoom))
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        # Esc otherwise goes to the window, which clears the shared selection with it.
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.setAccepted(self._has_something_to_drop())
            return True
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            item = self._item_at(self.mapToScene(event.pos()))
            QToolTip.showText(event.globalPos(), "" if item is None else tip(self._tip(item)), self)
            return True
        return super().viewportEvent(event)

    def _mark(self, **changes: Any) -> None:
        self.marks = replace(self.marks, **changes)
        self.viewport().update()

    def _has_something_to_drop(self) -> bool:
        return self.marks.source is not None or self.marks.arc is not None

    def _end_arc(self, child: int | None) -> None:
        parent = self.marks.source
        self._mark(source=None, loose_end=None)
        if parent is not None and child is not None and child != parent:
            self.arc_drawn.emit(parent, child)

    def _follow_view(self) -> None:
        self.picture.shown = self.mapToScene(self.viewport().rect()).boundingRect() & self.sceneRect()

    def _point(self, event: QMouseEvent) -> QPointF:
        self._follow_view()
        return self.mapToScene(event.position().toPoint())

    def _inlet(self, node: int) -> QPointF:
        box = self.picture.box(node)
        return QPointF(box.right(), box.center().y())

    def _on_cross(self, arc: Arc, point: QPointF) -> bool:
        return self.picture.cross(arc).contains(point)

    def _item_at(self, point: QPointF) -> int | Arc | None:
        """A cross on show comes before any arc that passes under it."""
        for arc in (self.marks.arc, self.marks.pointed):
            if isinstance(arc, tuple) and self._on_cross(arc, point):
                return arc
        node = self.picture.node_at(point)
        return self.picture.arc_at(point, self.arcs) if node is None else node

    def _tip(self, item: int | Arc) -> str:
        names = self.graph.names
        if isinstance(item, tuple):
            return f"{names[item[0]]} → {names[item[1]]}"
        size = wording.count(self.graph.sizes[item], "value") if self.graph.sizes[item] else "a number"
        parents = [names[CLASS], *(names[parent] for parent, child in self.arcs if child == item)]
        return f"{names[item]}: {size}\n" + ("The class" if item == CLASS else f"Depends on {', '.join(parents)}")
