"""The boxes before the attributes, which say what the next step works on. A click elsewhere only looks."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QRect, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QPainter, QShortcut
from PySide6.QtWidgets import QCheckBox, QStyle, QStyleOptionButton, QStyleOptionViewItem

from workbench.gui.exhibits.cells import PADDING, CellPainter, Index
from workbench.gui.exhibits.table import TableWidget


class Ticks(CellPainter):
    """It paints the table's first column. A click in that column, or Space, ticks a row."""

    def __init__(self, table: TableWidget) -> None:
        super().__init__(table.rows)
        self._table = table
        self.ticked: set[int] = set()
        self._look = QCheckBox(table)  # so that the style sheet paints the boxes like any other
        self._look.hide()
        table.view.setItemDelegateForColumn(0, self)
        space = QShortcut(QKeySequence("Space"), table.view, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: self._toggle(set(table.selected_rows().tolist())))

    def clear(self) -> None:
        self.ticked = set()
        self._table.view.viewport().update()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        style, box = self._look.style(), QStyleOptionButton()
        side = style.pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth)
        box.rect = QRect(option.rect.left() + PADDING // 2, option.rect.center().y() - side // 2, side, side)
        is_ticked = self.rows.row_at(index) in self.ticked
        box.state = QStyle.StateFlag.State_Enabled
        box.state |= QStyle.StateFlag.State_On if is_ticked else QStyle.StateFlag.State_Off
        style.drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, box, painter, self._look)

    def editorEvent(self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index) -> bool:
        is_release = event.type() == QEvent.Type.MouseButtonRelease
        if is_release and isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton:
            self._toggle({self.rows.row_at(index)})
        return False

    def _toggle(self, rows: set[int]) -> None:
        self.ticked = self.ticked - rows if rows <= self.ticked else self.ticked | rows
        self._table.view.viewport().update()
