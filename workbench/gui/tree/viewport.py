"""A window onto a diagram that can be dragged and zoomed, with a minimap once some of it is out of sight."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.theme import colours
from workbench.gui.tree.painting import TreePainter
from workbench.gui.tree.scene import Scene, TreeMarks
from workbench.gui.tree.sketch import sketch

LARGEST_ZOOM = 4.0
SMALLEST_TEXT, MOST_BOXES_IN_DETAIL = 4.5, 260  # in pixels; beyond either, the tree is sketched
MAP_SIZE, MAP_LEAST, MAP_INSET = QSizeF(150, 76), QSizeF(56, 40), 4.0


class Viewport(QWidget):
    moved = Signal()  # by the user

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene, self.marks = scene, TreeMarks()
        self.zoom, self.offset = 1.0, QPointF()
        self.minimap = Minimap(self)
        self.setMinimumSize(160, 120)

    @property
    def extent(self) -> QSizeF:
        return QSizeF(*self.scene.layout.size)

    @property
    def whole(self) -> QRectF:
        return QRectF(QPointF(), self.extent)

    @property
    def in_view(self) -> QRectF:
        return QRectF(self.to_diagram(QPointF()), self.to_diagram(QPointF(self.width(), self.height())))

    def to_diagram(self, point: QPointF) -> QPointF:
        across, down = self._scales(self.zoom)
        return QPointF((point.x() - self.offset.x()) / across, (point.y() - self.offset.y()) / down)

    def area_of(self, on_screen: QRectF) -> list[float]:
        """Left, top, right and bottom in the diagram."""
        return [*self.to_diagram(on_screen.topLeft()).toTuple(), *self.to_diagram(on_screen.bottomRight()).toTuple()]

    def to_screen(self, area: QRectF) -> QRectF:
        return self._transform().mapRect(area)

    def mark(self, marks: TreeMarks) -> None:
        self.marks = marks
        self.update()

    def look(self, offset: QPointF, zoom: float | None = None) -> None:
        """The diagram can be pushed aside, but never out of sight."""
        self.zoom = zoom or self.zoom
        size = self.to_screen(self.whole).size()

        def held(position: float, length: float, room: float) -> float:
            kept = min(length, room / 3)
            return round(min(max(position, kept - length), room - kept))

        self.offset = QPointF(
            held(offset.x(), size.width(), self.width()), held(offset.y(), size.height(), self.height())
        )
        self.minimap.place()
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = QRectF(self.rect()).center() if about is None else about
        zoom = min(max(self.zoom * factor, min(self._zoom_to_fit(), 0.5)), LARGEST_ZOOM)
        if (zoom - 1) * (self.zoom - 1) < 0 or abs(zoom - 1) < 1e-6:  # rest at the size at which text is sharpest
            zoom = 1.0
        self._pin(self.to_diagram(about), about, zoom)
        self.moved.emit()

    def fit(self) -> None:
        self.centre_on(self.whole.center(), min(self._zoom_to_fit(), 1))
        self.moved.emit()

    def centre_on(self, point: QPointF, zoom: float | None = None) -> None:
        self._pin(point, QRectF(self.rect()).center(), zoom or self.zoom)

    def bring_into_view(self, *areas: QRectF) -> None:
        """Moves as little as it can. Where the areas do not all fit, the later ones win."""
        for area in areas:
            shown = self.to_screen(area)
            across = _shift(shown.left(), shown.right(), self.width())
            down = _shift(shown.top(), shown.bottom(), self.height())
            self.look(self.offset + QPointF(across, down))
        self.minimap.step_aside()

    def _pin(self, point: QPointF, on_screen: QPointF, zoom: float) -> None:
        across, down = self._scales(zoom)
        self.look(on_screen - QPointF(point.x() * across, point.y() * down), zoom)

    def _scales(self, zoom: float) -> tuple[float, float]:
        """A sketch stops shrinking in the direction that already fits, or a large tree would be a mere strip."""
        sketched, (width, height) = SMALLEST_TEXT / self.scene.fonts.em, self.scene.layout.size
        return max(zoom, min(self.width() / width, sketched)), max(zoom, min(self.height() / height, sketched))

    def _transform(self) -> QTransform:
        across, down = self._scales(self.zoom)
        return QTransform(across, 0, 0, down, self.offset.x(), self.offset.y())

    def _zoom_to_fit(self) -> float:
        return min(self.width() / self.extent.width(), self.height() / self.extent.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self.look(self.offset + QPointF(turn if event.pixelDelta().isNull() else event.pixelDelta()))
            self.moved.emit()
        else:
            self.zoom_by(1.2 ** (turn.y() / 120), event.position())

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, area = colours(), self.area_of(QRectF(self.rect()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            border = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ink.ground))
            painter.drawRoundedRect(border, 5, 5)
            crowded = len(self.scene.layout.boxes_in(area)) > MOST_BOXES_IN_DETAIL and self.zoom < 0.7
            if crowded or self.zoom * self.scene.fonts.em < SMALLEST_TEXT:
                sketch(painter, self.scene, ink, self.marks, np.array(area), QRectF(self.rect()))
            else:
                painter.setTransform(self._transform())
                TreePainter(painter, self.scene, ink, self.marks).paint(area)
                painter.resetTransform()
            painter.setPen(QColor(ink.accent if self.hasFocus() else ink.line))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(border, 5, 5)


class Minimap(QWidget):
    def __init__(self, view: Viewport) -> None:
        super().__init__(view, accessibleName="Minimap")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._corner = 0
        self._wanted = True
        self._view = view
        self._drawn: tuple[tuple[Any, ...], QPixmap] | None = None
        self.hide()

    def want(self, wanted: bool) -> None:
        self._wanted = wanted
        self.place()

    def place(self) -> None:
        view = self._view
        hidden = not view.in_view.adjusted(-8, -8, 8, 8).contains(view.whole)
        self.setGeometry(self._places()[self._corner].toRect())
        self.setVisible(self._wanted and hidden and len(view.scene.layout.boxes) > 1)
        self.update()

    def step_aside(self) -> None:
        """To the corner that hides least. Not while the user drags, when it would jump about."""
        view = self._view

        def hides(corner: int) -> tuple[bool, int, bool]:
            covered = view.scene.layout.boxes_in(view.area_of(self._places()[corner])).tolist()
            return any(place in view.marks.chosen for place in covered), len(covered), corner != self._corner

        self._corner = min(range(4), key=hides)
        self.place()

    def _places(self) -> list[QRectF]:
        view = self._view
        room = MAP_SIZE.boundedTo(QSizeF(view.size()) / 3)
        size = view.extent.scaled(room, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(MAP_LEAST)
        right, bottom = view.width() - size.width() - 6, view.height() - size.height() - 6
        return [QRectF(QPointF(x, y), size) for y in (6, bottom) for x in (right, 6)]

    @property
    def _inside(self) -> QRectF:
        return QRectF(self.rect()).adjusted(MAP_INSET, MAP_INSET, -MAP_INSET, -MAP_INSET)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            inside, extent = self._inside, self._view.extent
            point = event.position() - inside.topLeft()
            x, y = point.x() / inside.width() * extent.width(), point.y() / inside.height() * extent.height()
            self._view.centre_on(QPointF(x, y))
            self._view.moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        view, inside, ink = self._view, self._inside, colours()
        across, down = inside.width() / view.extent.width(), inside.height() / view.extent.height()
        seen = view.in_view.intersected(view.whole)
        frame = QRectF(seen.left() * across, seen.top() * down, seen.width() * across, seen.height() * down)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._map())
            wash = QColor(ink.accent)
            wash.setAlpha(36)
            painter.setPen(QPen(QColor(ink.accent), 1))
            painter.setBrush(wash)
            painter.drawRect(frame.translated(inside.topLeft()).adjusted(-2, -2, 1, 1))

    def _map(self) -> QPixmap:
        view, ink, marks = self._view, colours(), self._view.marks
        key = view.scene, ink, self.size(), marks.chosen, marks.found, marks.hiding, id(marks.selected_weight)
        if self._drawn is None or self._drawn[0] != key:
            pixmap = QPixmap(self.size() * self.devicePixelRatioF())
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            pixmap.fill(QColor(ink.window))
            with QPainter(pixmap) as painter:
                sketch(painter, view.scene, ink, marks, np.array([0, 0, *view.scene.layout.size]), self._inside)
                painter.setPen(QColor(ink.line))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            self._drawn = key, pixmap
        return self._drawn[1]


def _shift(start: float, end: float, room: float) -> float:
    """The least move that brings a stretch inside the room, or, if it is longer, makes it fill the room."""
    least, most = sorted([-start, room - end])
    return min(max(least, 0), most)
