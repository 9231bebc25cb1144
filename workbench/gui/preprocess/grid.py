"""The rows, in a grid that can be edited."""

from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QCompleter, QLineEdit, QStyleOptionViewItem, QWidget

from algorithms import SetCell
from algorithms.core import Dataset, Table
from workbench.gui.context import Context
from workbench.gui.exhibits.cells import CellPainter, Index, Rows
from workbench.gui.exhibits.table import TableWidget
from workbench.gui.preprocess.data_page import DataPage
from workbench.gui.preprocess.editing import SelectionTools, edit
from workbench.gui.widgets.basic import Elided, column, discard, named
from workbench.state.document import Document
from workbench.views.data.overview import row_table

MOST_LABELS_OFFERED = 5000


class _EditableRows(Rows):
    typed = Signal(int, str, str)  # the row's number, the attribute and the text

    def __init__(self, table: Table, parent: QObject) -> None:
        super().__init__(table, parent)
        self.editable: set[int] = set()

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = super().flags(index)
        return usual | Qt.ItemFlag.ItemIsEditable if index.column() in self.editable else usual

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        cells, row = self.place(index)
        return cells.exact_cell(row) if role == Qt.ItemDataRole.EditRole else super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        (cells, row), numbers = self.place(index), self.table.row_numbers
        if numbers is not None and value != cells.exact_cell(row):
            self.typed.emit(int(numbers[row]), cells.title, value.strip())
        return True


class _Editor(CellPainter):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        line, labels = QLineEdit(parent), self.rows.column_at(index).labels
        if labels and len(labels) <= MOST_LABELS_OFFERED:
            completer = QCompleter(list(labels), line)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            line.setCompleter(completer)
        return line


class RowsPage(DataPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table: TableWidget | None = None
        self._column, self._after_steps = column(), True
        self.setLayout(self._column)
        context.selection_changed.connect(self._selection_changed)

    def show_document(self, document: Document, is_other_file: bool) -> None:
        data = document.shown if self._after_steps else document.data
        table = row_table(data)
        if self.table is None or is_other_file or not self.table.replace_exhibit(table):
            self._make_table(document, data, table)
        assert self.table is not None and isinstance(self.table.rows, _EditableRows)
        # What a step has changed cannot be typed over, since the step would change it again.
        untouched = {id(cells) for cells in document.data.columns}
        self.table.rows.editable = {place for place, cells in enumerate(data.columns, 1) if id(cells) in untouched}
        locked = len(self.table.rows.editable) < len(data.schema)
        self._hint.setText(
            "Turn this off to edit the values that a step has changed." if locked else "Double-click a cell to edit it."
        )
        self.after_steps.setVisible(bool(document.steps))
        self._selection_changed(None)

    def _make_table(self, document: Document, data: Dataset, table: Table) -> None:
        if self.table is not None:
            discard(self.table)
        self.table = widget = TableWidget(table, self.scope(document, data), _EditableRows)
        assert isinstance(widget.rows, _EditableRows)
        widget.rows.typed.connect(self._set_cell)
        widget.view.setItemDelegate(_Editor(widget.rows))
        triggers = QAbstractItemView.EditTrigger
        widget.view.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.after_steps, self.selected_only = (
            named(QCheckBox(text), text) for text in ("After the steps", "Selected rows only")
        )
        self.after_steps.setChecked(self._after_steps)
        self.after_steps.toggled.connect(self._switch, Qt.ConnectionType.QueuedConnection)
        self.selected_only.toggled.connect(self._narrow)
        self._hint, self.tools = Elided(role="muted"), SelectionTools(self.context)
        for each in (self.after_steps, self._hint, self.selected_only, self.tools):
            widget.tools.addWidget(each)
        self._column.addWidget(widget)

    def _switch(self, after_steps: bool) -> None:
        self._after_steps = after_steps
        if self.document:
            self.show_document(self.document, False)

    def _selection_changed(self, by: object) -> None:
        if self.table is not None and by is not self.table:
            self.selected_only.setVisible(self.table.selection is not None)
            self._narrow()

    def _narrow(self) -> None:
        if self.table is not None:
            selection, numbers = self.table.selection, self.table.rows.table.row_numbers
            if selection is None or numbers is None or not self.selected_only.isChecked():
                self.table.show_only(None)
            else:
                self.table.show_only(lambda: selection.holds(numbers))

    def _set_cell(self, row_number: int, name: str, text: str) -> None:
        change = SetCell(row=row_number, attribute=name, value=None if text in ("", "?") else text)
        edit(self.context, change, f"Edit row {row_number}")
