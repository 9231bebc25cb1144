"""The values of one case, which one click starts to change."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from algorithms.core import Attribute, Dataset
from algorithms.inspection.cases import with_typed
from workbench.gui.widgets.basic import Combo, named, tip

NAME, VALUE = 0, 1
MISSING_MARK = "?"

AnyIndex = QModelIndex | QPersistentModelIndex


class CaseForm(QTableWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__(0, 2)
        self._original: Dataset | None = None
        self._inputs: Sequence[int] = ()
        self.setAccessibleName("The values of the row")
        self.setHorizontalHeaderLabels(["Input", "Value (click to change)"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setItemDelegateForColumn(VALUE, _ValueEditors(self))
        self.clicked.connect(self._open_editor)
        self.activated.connect(self._open_editor)
        self.itemChanged.connect(self._mark_change)

    def show_case(self, case: Dataset, inputs: Sequence[int]) -> None:
        self._original, self._inputs = case, inputs
        self.blockSignals(True)
        self.setRowCount(0)
        self.setRowCount(len(inputs))
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        for place in range(len(inputs)):
            name = QTableWidgetItem(self.attribute_at(place).name)
            name.setFlags(Qt.ItemFlag.ItemIsEnabled)
            name.setToolTip(tip(name.text()))
            self.setItem(place, NAME, name)
            self.setItem(place, VALUE, QTableWidgetItem(self._original_text(place)))
        self.blockSignals(False)

    def attribute_at(self, place: int) -> Attribute:
        assert self._original is not None
        return self._original.schema[self._inputs[place]]

    @property
    def is_changed(self) -> bool:
        return bool(self._changed_places())

    def case(self) -> Dataset:
        """A value that cannot be read raises an error that says so."""
        assert self._original is not None
        texts = {self._inputs[place]: self._value_at(place).text() for place in self._changed_places()}
        return with_typed(self._original, texts)

    def put(self, values: dict[int, float]) -> None:
        """By the attribute's place in the schema."""
        self._close_editor()
        for index, value in values.items():
            place = self._inputs.index(index)
            self._value_at(place).setText(self.attribute_at(place).text(value))
            self.scrollToItem(self._value_at(place))

    def undo_changes(self) -> None:
        self._close_editor()
        for place in self._changed_places():
            self._value_at(place).setText(self._original_text(place))

    def _value_at(self, place: int) -> QTableWidgetItem:
        item = self.item(place, VALUE)
        assert item is not None
        return item

    def _original_text(self, place: int) -> str:
        assert self._original is not None
        return self.attribute_at(place).short_text(self._original.columns[self._inputs[place]][0], MISSING_MARK)

    def _changed_places(self) -> list[int]:
        return [place for place in range(self.rowCount()) if self._value_at(place).text() != self._original_text(place)]

    def _open_editor(self, index: QModelIndex) -> None:
        self.setCurrentCell(index.row(), VALUE)
        if self.state() != QAbstractItemView.State.EditingState:
            self.editItem(self._value_at(index.row()))

    def _close_editor(self) -> None:
        """An open one would later write its own text back."""
        self.setCurrentIndex(QModelIndex())

    def _mark_change(self, item: QTableWidgetItem) -> None:
        original, font = self._original_text(item.row()), self.font()
        font.setBold(item.text() != original)
        self.blockSignals(True)
        item.setFont(font)
        item.setToolTip(tip(f"It was {original}.") if font.bold() else "")
        self.blockSignals(False)
        self.edited.emit()


class _ValueEditors(QStyledItemDelegate):
    """A list for a label and a line for anything else. Both hand over each change at once."""

    def __init__(self, form: CaseForm) -> None:
        super().__init__(form)
        self._form = form

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: AnyIndex) -> QWidget:
        attribute = self._form.attribute_at(index.row())
        if not attribute.is_nominal:
            line = named(QLineEdit(index.data(), parent), attribute.name)
            line.textEdited.connect(lambda: self.commitData.emit(line))
            return line
        labels = [*attribute.values, MISSING_MARK]
        box = Combo(attribute.name, labels)
        box.setParent(parent)
        box.setCurrentIndex(labels.index(index.data()))
        box.currentIndexChanged.connect(lambda: self.commitData.emit(box))
        box.activated.connect(lambda: self.closeEditor.emit(box))
        QTimer.singleShot(0, box, box.showPopup)
        return box

    def setEditorData(self, editor: QWidget, index: AnyIndex) -> None:
        """An editor starts with its value. Setting it again would move the cursor while the user types."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: AnyIndex) -> None:
        if isinstance(editor, QComboBox):
            model.setData(index, [*self._form.attribute_at(index.row()).values, MISSING_MARK][editor.currentIndex()])
        elif isinstance(editor, QLineEdit):
            model.setData(index, editor.text())
