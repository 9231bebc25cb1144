"""The area that holds a chart's data: it pans and zooms, and has layers to paint on."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter


class LassoViewBox(pg.ViewBox):  # type: ignore[misc]
    """Shift+drag draws a lasso instead of panning, and a drag that `grabs` something moves that."""

    lassoed = Signal(object, bool)  # a point in pixels, and whether it is the last
    dragged = Signal(object)

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.grabs: Callable[[QPointF], bool] = lambda _: False
        self._doing = "pan"

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            self._doing = "pan"
            if axis is None and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._doing = "lasso"
                self.lassoed.emit(event.buttonDownPos(), False)
            elif axis is None and self.grabs(event.buttonDownPos()):
                self._doing = "move"
        if self._doing == "pan":
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        if self._doing == "lasso":
            self.lassoed.emit(event.pos(), event.isFinish())
        else:
            self.dragged.emit(event.pos())


class Layer(pg.GraphicsObject):  # type: ignore[misc]
    """Painted in the pixels of the plot's box, which clips it."""

    def __init__(self, box: LassoViewBox, height: float, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self.setParentItem(box)
        self.setZValue(height)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint(painter)
