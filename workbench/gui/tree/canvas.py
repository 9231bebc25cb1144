"""The diagram under the mouse and the keyboard."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu, QRubberBand, QToolTip

from algorithms.core import wording
from workbench.gui.jobs import Latest
from workbench.gui.tree.diagram import Diagram
from workbench.gui.tree.painting import rectangle
from workbench.gui.widgets.basic import tip
from workbench.views.trees.picture import TreePicture

Key, Modifier = Qt.Key, Qt.KeyboardModifier
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1),
}  # fmt: skip
PAN_STEP, ZOOM_STEP = 80, 1.25


class TreeCanvas(Diagram):
    picked = Signal(bool)  # the user has changed `chosen`; True after a click, which may yet become a double click
    toggled = Signal()  # by a double click

    def __init__(self, picture: TreePicture, laying: Latest, dots_per_inch: float) -> None:
        super().__init__(picture, laying, dots_per_inch)
        self.setAccessibleName("Tree diagram")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)
        self._pressed: tuple[QPointF, QPointF] | None = None  # where, and the offset at the time
        self._dragging = self._banding = self._tab_clicked = False

    def place_at(self, point: QPointF | QPoint) -> int | None:
        spot = self.to_diagram(QPointF(point))
        return self.scene.layout.place_at(spot.x(), spot.y())

    def pick(self, places: list[int], *, clicked: bool = False) -> None:
        boxes = self.scene.layout.boxes
        self.choose([node for place in places for node in boxes[place].nodes])
        self.setAccessibleDescription(self.tip_at(places[0]) if places else "")
        self.picked.emit(clicked)

    def tip_at(self, place: int) -> str:
        text, selected = self.scene.cards.tip(self.scene.layout.boxes[place]), self.marks.selected_weight
        return text if selected is None else f"{text}\n{wording.count(selected[place], 'selected row')}"

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            if (place := self.place_at(event.pos())) is None:
                QToolTip.hideText()
            else:
                QToolTip.showText(
                    event.globalPos(), tip(self.tip_at(place)), self, self.to_screen(self.slot(place)).toRect()
                )
            return True
        # The window's own Esc clears only the rows, and an empty leaf or a loaded model has none.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() == Key.Key_Escape and bool(self.chosen))
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self._pressed, self._dragging, self._tab_clicked = (event.position(), self.offset), False, False
            self._banding = bool(event.modifiers() & Modifier.ShiftModifier)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            self._hover(self.place_at(event.position()))
            return
        start, offset = self._pressed
        if not self._dragging and (event.position() - start).manhattanLength() >= QApplication.startDragDistance():
            self._dragging = True
            self._band.setVisible(self._banding)
        if not self._band.isHidden():
            self._band.setGeometry(QRect(start.toPoint(), event.position().toPoint()).normalized())
        elif self._dragging:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.look(offset + event.position() - start)
            self.moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        self.unsetCursor()
        if not self._band.isHidden():
            self._band.hide()
            self._pick_within(QRectF(self._band.geometry()))
        elif pressed and not self._dragging and event.button() == Qt.MouseButton.LeftButton:
            self._click(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position())
        if place is None or self._tab_clicked or event.button() != Qt.MouseButton.LeftButton:
            return
        if self.scene.layout.boxes[place].kind in ("leaf", "empty"):
            self.pick([place])
        else:
            self.toggle(place)
            self.toggled.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        place = self.current if by_key else self.place_at(event.pos())
        if place is None:
            return
        box, menu = self.scene.layout.boxes[place], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if box.kind not in ("leaf", "empty"):
            menu.addAction("Fold" if box.kind == "test" else "Unfold", lambda: self.toggle(place))
            menu.addAction("Unfold everything below", lambda: self._unfold_below(place))
        if len(box.nodes) == 1:
            menu.addAction("Copy the rule", lambda: QApplication.clipboard().setText(self.picture.rule(box.node)))
        if not menu.isEmpty():
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, current = event.key(), self.current
        if key in ARROWS and event.modifiers() & Modifier.ShiftModifier:
            self.look(self.offset - QPointF(*ARROWS[key]) * PAN_STEP)
            self.moved.emit()
        elif key in ARROWS:
            self._walk(*ARROWS[key][:: -1 if self.scene.layout.sideways else 1])
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Space) and current is not None:
            self.toggle(current)
        elif key == Key.Key_Asterisk:
            self._unfold_below(current or 0)
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus, Key.Key_0):
            factor = 1 / self.zoom if key == Key.Key_0 else 1 / ZOOM_STEP if key == Key.Key_Minus else ZOOM_STEP
            self.zoom_by(factor, None if current is None else self.to_screen(self.slot(current)).center())
        elif key == Key.Key_Home:
            self.fit()
        elif key == Key.Key_Escape and self.chosen:
            self.pick([])
        else:
            super().keyPressEvent(event)

    def _hover(self, place: int | None) -> None:
        if place != self.marks.hovered:
            self.setCursor(Qt.CursorShape.ArrowCursor if place is None else Qt.CursorShape.PointingHandCursor)
            self.mark(replace(self.marks, hovered=place))

    def _click(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position())
        if place is None:
            self.pick([])
        elif rectangle(self.scene.layout.tabs[place]).contains(self.to_diagram(event.position())):
            self._tab_clicked = True
            self.toggle(place)
        elif event.modifiers() & Modifier.ControlModifier:
            self.pick(sorted({*self.marks.chosen} ^ {place}))
        else:
            self.pick([place], clicked=True)

    def _pick_within(self, band: QRectF) -> None:
        """A test that the band merely crosses would bring all its rows, so the ends of the tree come first."""
        layout = self.scene.layout
        places = layout.boxes_in(self.area_of(band)).tolist()
        self.pick([place for place in places if layout.boxes[place].kind != "test"] or places)

    def _unfold_below(self, place: int) -> None:
        box = self.scene.layout.boxes[place]
        top = int(self.picture.tree.parent[box.node]) if box.kind == "rest" else box.node
        self.refold(self.folding.unfold_below(top), box.node)

    def _walk(self, along: int, down: int) -> None:
        boxes, place = self.scene.layout.boxes, self.current
        if place is None:
            self._go(0)
        elif along:
            if 0 <= place + along < len(boxes) and boxes[place + along].depth == boxes[place].depth:
                self._go(place + along)
        elif down < 0:
            self._go(max(boxes[place].parent, 0))
        elif boxes[place].kind == "fold":
            self.toggle(place, lambda: self._walk(0, 1))
        elif boxes[place].kind == "test":
            self._go(next(child for child in range(place, len(boxes)) if boxes[child].parent == place))

    def _go(self, place: int) -> None:
        self.pick([place])
        self.bring_into_view(self.slot(place))
