"""Edits from a menu, the grid or a selection of rows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QInputDialog, QListWidget, QMenu, QWidget

from algorithms import DropRows, Identify, KeepRows, Order, Remove, Rename, Retype
from algorithms.core import Attribute, Run, wording
from algorithms.core.filter import Edit
from algorithms.core.schema import KINDS
from algorithms.filters.edits.rows import ranges_text
from workbench.gui import opening
from workbench.gui.context import Context
from workbench.gui.widgets.basic import button, column, icon_button, label, named, ok_and_cancel, row
from workbench.state.document import Document
from workbench.state.selection import Selection


def edit(context: Context, change: Edit, title: str = "", then: Callable[[], object] | None = None) -> None:
    context.change(title or change.name, lambda document, run: document.with_edits([change], run), then)


def fill_attribute_menu(menu: QMenu, context: Context, parent: QWidget, shown: Attribute) -> None:
    """An edit acts on the attribute as it is before the steps."""
    assert context.document is not None
    schema, name = context.document.edited.schema, shown.name
    attribute = schema[schema.index(name)] if name in schema.names else None
    is_target = name == schema.target_name
    if attribute is not None:
        menu.addAction("&Rename…", lambda: _rename(context, parent, name))
        types = menu.addMenu("&Type")
        for kind in KINDS:
            action = types.addAction(kind, partial(edit, context, Retype(attribute=name, type=kind)))
            action.setCheckable(True)
            action.setChecked(kind == attribute.kind)
        menu.addAction("&Order labels…", lambda: _order(context, parent, attribute)).setEnabled(attribute.is_nominal)
        action = menu.addAction(
            "&Identifier", lambda: edit(context, Identify(attribute=name, identifier=not attribute.identifier))
        )
        action.setCheckable(True)
        action.setChecked(attribute.identifier)
        action.setEnabled(not is_target)
        menu.addSeparator()
        retarget = partial(context.change, "Target", lambda document, run: document.with_target(name, run))
        menu.addAction("Make it the tar&get", retarget).setEnabled(not is_target and not attribute.identifier)
        drop = DropRows(attribute=name, test="missing")
        menu.addAction("&Drop rows where it is missing", lambda: edit(context, drop))

    def remove(document: Document, run: Run) -> Document:
        return document.with_filters([*document.filters, Remove(attributes=[name])], run, strict=len(document.steps))

    menu.addAction("Re&move", lambda: context.change("Remove", remove)).setEnabled(not is_target)


def _rename(context: Context, parent: QWidget, name: str) -> None:
    new, accepted = QInputDialog.getText(parent, "Rename the attribute", "Name", text=name)
    if accepted and new.strip() not in ("", name):
        edit(context, Rename(attribute=name, to=new.strip()))


def _order(context: Context, parent: QWidget, attribute: Attribute) -> None:
    dialog, labels = QDialog(parent), named(QListWidget(), "Values")
    dialog.setWindowTitle("Order the labels")
    labels.addItems(list(attribute.values))
    labels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
    labels.setCurrentRow(0)

    def move(step: int) -> None:
        place = labels.currentRow()
        if 0 <= place + step < labels.count():
            labels.insertItem(place + step, labels.takeItem(place))
            labels.setCurrentRow(place + step)

    arrows = [icon_button("up", "Move up", lambda: move(-1), ""), icon_button("down", "Move down", lambda: move(1), "")]
    buttons = ok_and_cancel(dialog.accept, dialog.reject)
    tools = column(*arrows, button("A–Z", labels.sortItems), None, gap=4)
    heading = label(f"Drag the labels of {wording.quoted(attribute.name)} into order.")
    dialog.setLayout(column(heading, row(labels, tools), buttons, margin=12))
    if dialog.exec():
        edit(context, Order(attribute=attribute.name, values=[labels.item(i).text() for i in range(labels.count())]))
    dialog.deleteLater()


class SelectionTools(QWidget):
    """Keep, exclude or save the selected rows of the open data. It is hidden while there are none."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.keep = button("Keep", lambda: self._edit(KeepRows, "Keep"), help="Keep only the selected rows")
        self.exclude = button("Exclude", lambda: self._edit(DropRows, "Exclude"), help="Drop the selected rows")
        self.save = button("Save rows", self._save, help="Save the selected rows as a file")
        self.line = row(self.keep, self.exclude, self.save, gap=6)
        self.setLayout(self.line)
        context.selection_changed.connect(self._follow)
        if self._selection() is None:
            self.hide()

    def _selection(self) -> Selection | None:
        return self._context.selection_in(self._context.document.source) if self._context.document else None

    def _follow(self) -> None:
        self.setVisible(self._selection() is not None)

    def _edit(self, kind: type[KeepRows | DropRows], verb: str) -> None:
        if (selection := self._selection()) is not None:

            def changed(document: Document, run: Run) -> Document:
                return document.with_edits([kind(rows=ranges_text(selection.row_numbers))], run)

            title = f"{verb} {wording.count(len(selection), 'row')}"
            self._context.change(title, changed, lambda: self._context.select(None))

    def _save(self) -> None:
        opening.save_data(self._context, self, self._selection())
