"""The costs to type, laid out like the confusion matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from algorithms.core import Floats, wording
from algorithms.evaluation.policy import LARGEST_COST
from workbench.gui.exhibits.cells import ROOT, Index
from workbench.gui.theme import colours, theme
from workbench.gui.widgets.basic import label, named, restyle, tip

_Role = Qt.ItemDataRole
MOST_ROWS_SHOWN, MOST_ROWS_IF_LOW = 7, 3
LONGEST_NAME = 15
LETTERS_ACROSS = 48


def _read(text: str) -> float | None:
    cost = wording.read_amount(text)
    return cost if abs(cost) <= LARGEST_COST else None


class _Costs(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.classes: Sequence[str] = ()
        self.costs: Floats = np.empty((0, 0))
        self.one_line = False  # of the columns' headings
        self.as_gains = False

    @property
    def sign(self) -> int:
        return -1 if self.as_gains else 1

    @property
    def is_wide(self) -> bool:
        """Then the headings are just the classes, and the corner says which way they go."""
        return len(self.classes) > 2

    @property
    def is_numbered(self) -> bool:
        """Names that cannot stand side by side give way to numbers, as in the confusion matrix."""
        return self.is_wide and len(self.classes) * min(max(map(len, self.classes)), LONGEST_NAME) > LETTERS_ACROSS

    def column_name(self, place: int) -> str:
        return str(place + 1) if self.is_numbered else wording.shorten(self.classes[place], LONGEST_NAME)

    def row_name(self, place: int) -> str:
        if self.is_numbered:
            return f"{place + 1}  {wording.shorten(self.classes[place], LONGEST_NAME + 6)}"
        return self.column_name(place)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.classes)

    columnCount = rowCount

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        cost = wording.grouped(wording.exact(self.sign * self.costs[row, column]))
        if role in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            actual, predicted = (wording.quoted(self.classes[at]) for at in (row, column))
            text = f"{'Gain' if self.as_gains else 'Cost'} when {actual} is predicted as {predicted}: {cost}"
            return tip(text) if role == _Role.ToolTipRole else text
        if role == _Role.ForegroundRole and row == column:
            return QColor(colours().muted)
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        return cost if role in (_Role.DisplayRole, _Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        typed = _read(str(value))
        cost = None if typed is None else self.sign * typed + 0.0
        if cost is not None and cost != self.costs[index.row(), index.column()]:
            self.costs = self.costs.copy()  # a job may be reading the old ones
            self.costs[index.row(), index.column()] = cost
            self.dataChanged.emit(index, index)
        return cost is not None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        across, name = orientation == Qt.Orientation.Horizontal, self.classes[section] if self.classes else ""
        if role == _Role.ToolTipRole:
            return tip(name)
        if role == _Role.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignLeft if self.is_numbered else Qt.AlignmentFlag.AlignRight
            return Qt.AlignmentFlag.AlignCenter if across else side | Qt.AlignmentFlag.AlignVCenter
        if role != _Role.DisplayRole:
            return None
        if self.is_wide:
            return self.column_name(section) if across else self.row_name(section)
        if not across:
            return f"actual {wording.shorten(name, LONGEST_NAME)}"
        return (" " if self.one_line else "\n").join(["predicted", wording.shorten(name, LONGEST_NAME)])


class _Typing(QStyledItemDelegate):
    """Each key counts at once, so no Enter is needed."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        line = named(QLineEdit(parent, alignment=Qt.AlignmentFlag.AlignCenter), index.data(_Role.AccessibleTextRole))
        line.textEdited.connect(lambda: self.commitData.emit(line))
        return line

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and not editor.isModified():
            editor.setText(index.data(_Role.EditRole))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        restyle(editor, "wrong", not model.setData(index, editor.text()))


class CostMatrix(QTableView):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self._costs, self._is_low = _Costs(self), False
        self.setAccessibleName("Costs")
        self.setWhatsThis(
            "Costs\n\nEach cell is the cost of one prediction, for one actual class. Click a cell and type. "
            "Under Gains, you type the same amounts with the opposite sign."
        )
        self.setModel(self._costs)
        self.setItemDelegate(_Typing(self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._corner = label("predicted →\nactual ↓", "muted")
        self._corner.setParent(self)
        self._corner.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.clicked.connect(self._start_typing)
        self._costs.dataChanged.connect(self.edited)
        theme().changed.connect(self._fit)

    @property
    def costs(self) -> Floats:
        return self._costs.costs

    def show_costs(self, classes: Sequence[str], costs: Floats) -> None:
        self._costs.beginResetModel()
        self._costs.classes, self._costs.costs = classes, costs
        self._costs.endResetModel()
        self._fit()

    @property
    def as_gains(self) -> bool:
        return self._costs.as_gains

    def show_as_gains(self, as_gains: bool) -> None:
        self._costs.as_gains = as_gains
        self.show_costs(self._costs.classes, self.costs)

    def keep_low(self, is_low: bool) -> None:
        self._is_low = is_low
        self._fit()

    def wanted_width(self) -> int:
        """To show every column without scrolling."""
        return self._width_with(self._whole_column())

    def _width_with(self, column: int) -> int:
        side = max(self.verticalHeader().sizeHint().width(), self.verticalHeader().minimumWidth())
        return side + len(self._costs.classes) * column + 2 * self.frameWidth() + 2

    def _whole_column(self) -> int:
        """The width at which no heading is cut."""
        words = [self._costs.column_name(place) for place in range(len(self._costs.classes))]
        words.append("-100" if self._costs.is_wide else "predicted")
        return max(map(self.fontMetrics().horizontalAdvance, words)) + 16

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        """Tab goes from cell to cell, and after the last one out of the matrix. Qt would go round for ever."""
        hints, last, current = QStyledItemDelegate.EndEditHint, len(self._costs.classes) - 1, self.currentIndex()
        cell = current.row(), current.column()
        if (hint, cell) in ((hints.EditNextItem, (last, last)), (hints.EditPreviousItem, (0, 0))):
            super().closeEditor(editor, hints.NoHint)
            self.focusNextPrevChild(hint == hints.EditNextItem)
        else:
            super().closeEditor(editor, hint)

    def _start_typing(self, index: Index) -> None:
        if self.state() != QTableView.State.EditingState:
            self.edit(index)

    def _fit(self) -> None:
        metrics, classes = self.fontMetrics(), self._costs.classes
        words = ["predicted", *(wording.shorten(name, LONGEST_NAME) for name in classes)]
        is_wide, corner = self._costs.is_wide, self._corner.sizeHint()
        narrowest = metrics.horizontalAdvance("-100") + 8 if is_wide else self._whole_column()
        self.horizontalHeader().setMinimumSectionSize(narrowest)
        self.horizontalHeader().setMinimumHeight(corner.height() + 4 if is_wide else 0)
        self.verticalHeader().setMinimumWidth(corner.width() + 8 if is_wide else 0)
        widest = max(metrics.horizontalAdvance(f"predicted {word}") for word in words[1:] or words) + 12
        one_line = len(classes) * widest <= self.width() - self.verticalHeader().sizeHint().width()
        if classes and one_line != self._costs.one_line:
            self._costs.one_line = one_line
            self._costs.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(classes) - 1)
        self.verticalHeader().setDefaultSectionSize(line := metrics.height() + (4 if self._is_low else 12))
        scrolls = 0
        if self._width_with(narrowest) > self.width() + 2:
            scrolls = self.horizontalScrollBar().sizeHint().height()
        rows = min(len(classes), MOST_ROWS_IF_LOW if self._is_low else MOST_ROWS_SHOWN) * line
        top = max(self.horizontalHeader().sizeHint().height(), self.horizontalHeader().minimumHeight())
        self.setFixedHeight(rows + top + scrolls + 2 * self.frameWidth() + 2)
        self.updateGeometries()
        self._corner.setGeometry(1, 1, self.verticalHeader().width() - 5, top)
        self._corner.setVisible(is_wide)
