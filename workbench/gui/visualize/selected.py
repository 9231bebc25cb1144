"""Under a picture of rows: how many are selected, and what can be done with them."""

from PySide6.QtWidgets import QWidget

from algorithms.core import Dataset, wording
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.jobs import Latest, message_of
from workbench.gui.preprocess.editing import SelectionTools
from workbench.gui.widgets.basic import Elided, button, restyle, row
from workbench.views.data.overview import row_table


class SelectedRows(QWidget):
    """The owner gives `table` a place."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._hint = context, ""
        self._rows: tuple[str, Dataset] | None = None
        self.table, self._count, self.tools = ExhibitSlot(titled=False), Elided(), SelectionTools(context)
        self._listing = Latest(self, context.jobs, lambda error: self.table.say(message_of(error)))
        self.toggle = button("Show rows", help="List the selected rows")
        self.toggle.setCheckable(True)
        keeps_room = self.toggle.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)  # or else selecting would move the picture
        self.toggle.setSizePolicy(keeps_room)
        self.setLayout(row(self._count, self.toggle, self.tools, None, gap=6))
        self.toggle.toggled.connect(self._refresh)
        context.selection_changed.connect(self._refresh)
        self._refresh()

    def follow(self, rows: tuple[str, Dataset] | None, hint: str) -> None:
        other_rows, self._rows, self._hint = rows != self._rows, rows, hint
        if other_rows:
            self._refresh()
        elif self.toggle.isHidden():
            self._count.setText(hint)

    def _refresh(self) -> None:
        selection = self._context.selection_in(self._rows[0]) if self._rows else None
        self._count.setText(f"{wording.count(len(selection), 'row')} selected" if selection else self._hint)
        restyle(self._count, "role", "" if selection else "muted")
        self.toggle.setVisible(selection is not None)
        self.table.setVisible(selection is not None and self.toggle.isChecked())
        self._listing.cancel()
        if self._rows and selection is not None and self.toggle.isChecked():
            _, data = self._rows
            self._listing.ask(
                lambda _: row_table(data.take(selection.holds(data.row_numbers))),
                lambda table: self.table.show_exhibit(table, Scope(self._context, stem="selected")),
            )
