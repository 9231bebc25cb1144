"""A picture of three attributes that turns: drag or use the arrow keys, click a point to select its row."""

from PySide6.QtCore import QEvent, QObject, QPointF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from algorithms.core import Exhibit, wording
from workbench.gui.charts.style import Ink
from workbench.gui.exhibits.base import Drawing, ExhibitWidget, Scope
from workbench.gui.space.camera import Camera
from workbench.gui.space.painting import SpacePicture
from workbench.gui.theme import PAPER, colours, paper_font, theme
from workbench.gui.widgets.basic import boxed, column, label, restyle, tip
from workbench.views.base.space import Space

HINT = "Drag or press the arrow keys to turn the picture. Home turns it back."
DEGREES_PER_PIXEL = 0.4
_MOVES: dict[int, tuple[int, int]] = {  # turn and tilt, in degrees
    Qt.Key.Key_Left: (-5, 0),
    Qt.Key.Key_Right: (5, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}


class SpaceWidget(ExhibitWidget):
    exhibit: Space
    is_picture = True

    def __init__(self, exhibit: Space, scope: Scope) -> None:
        super().__init__(exhibit, scope)
        self.camera = Camera.opening(exhibit)
        self._pressed: tuple[QPointF, Camera] | None = None
        self._is_dragging = False
        self.canvas = QWidget(accessibleName=exhibit.title, accessibleDescription=HINT, mouseTracking=True)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.canvas.setCursor(Qt.CursorShape.OpenHandCursor)
        self.canvas.setMinimumSize(160, 120)
        self.canvas.installEventFilter(self)
        self._card = boxed(column(self.canvas, margin=2), "card")
        self.setLayout(column((self._card, 1), label(HINT, "muted", wrap=True), gap=4))
        self.setFocusProxy(self.canvas)

    def picture(self) -> SpacePicture:
        ink = Ink(colours(), QApplication.font(), theme().scale ** 0.7)
        return SpacePicture(self.exhibit, self.camera, ink, QSizeF(self.canvas.size()), self.selection)

    def drawing(self, size: QSizeF, variant: str) -> Drawing:
        picture = SpacePicture(self.exhibit, self.camera, Ink(PAPER, paper_font()), size, self.selection)
        return Drawing(size, picture.paint)

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        assert isinstance(exhibit, Space)
        self.exhibit = exhibit
        self.setAccessibleName(exhibit.title)
        self.canvas.setAccessibleName(exhibit.title)
        self._look(Camera.opening(exhibit))
        return True

    def show_selection(self, own: bool) -> None:
        self.canvas.update()

    def tip_at(self, pixel: QPointF) -> str:
        space, picture = self.exhibit, self.picture()
        if (point := picture.point_at(pixel)) is None:
            sheet = picture.sheet_at(pixel)
            return "" if sheet is None else wording.shorten(f"Boundary: {space.name_of(sheet)}", 120)
        values = zip(space.axes, space.values(space.points[point]), strict=True)
        lines = [space.classes[space.point_classes[point]], f"row {space.row_numbers[point]}"]
        lines += [f"{axis.title}: {axis.text(value)}" for axis, value in values]
        return "\n".join(wording.shorten(line, 120) for line in lines)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Paint:
            with QPainter(self.canvas) as painter:
                self.picture().paint(painter)
            return True
        if kind in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            restyle(self._card, "focused", kind == QEvent.Type.FocusIn)
        if kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return self._follow_key(event.key())
        return isinstance(event, QMouseEvent) and self._follow_mouse(event)

    def _follow_key(self, key: int) -> bool:
        if key == Qt.Key.Key_Home:
            self._look(Camera.opening(self.exhibit))
        elif key in _MOVES:
            self._look(self.camera.moved(*_MOVES[key]))
        else:
            return False
        return True

    def _follow_mouse(self, event: QMouseEvent) -> bool:
        at = event.position()
        if event.type() == QEvent.Type.MouseMove:
            if self._pressed is None:
                QToolTip.showText(event.globalPosition().toPoint(), tip(self.tip_at(at)), self.canvas)
            else:
                self._drag(at - self._pressed[0], self._pressed[1])
        elif event.button() != Qt.MouseButton.LeftButton:
            return False
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._pressed = None
            if not self._is_dragging:
                point = self.picture().point_at(at)
                self.select_numbers(None if point is None else self.exhibit.row_numbers[[point]])
        else:
            self._pressed, self._is_dragging = (at, self.camera), False
        return True

    def _drag(self, way: QPointF, start: Camera) -> None:
        """The near side of the cube follows the pointer."""
        self._is_dragging |= way.manhattanLength() >= QApplication.startDragDistance()
        if self._is_dragging:
            self._look(start.moved(way.x() * DEGREES_PER_PIXEL, way.y() * DEGREES_PER_PIXEL))

    def _look(self, camera: Camera) -> None:
        self.camera = camera
        self.canvas.update()
