"""The line above the tabs: the file, its size and the target."""

from PySide6.QtWidgets import QWidget

from algorithms.core import Schema, Task, wording
from workbench.gui.context import Context
from workbench.gui.widgets.basic import Combo, Elided, boxed, label, row, tip
from workbench.gui.widgets.segments import Segments
from workbench.views.data.plane import choice_name


class Header(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.file, self.size_text = Elided(role="heading"), Elided(role="muted")
        self.target, self.task = Combo("Target", widest=260), Segments(["Class", "Number"])
        self.target.setWhatsThis(
            "Target\n\nThe attribute to predict, in every tab. At first it is the last attribute. "
            "Choose none, at the end of the list, if there is nothing to predict."
        )
        self.task.setToolTip(tip("The target has a few whole numbers. Choose whether they are classes or numbers."))
        self.target.activated.connect(self._retarget)
        self.task.chosen.connect(self._switch_task)
        self._right = boxed(row(label("Target"), self.target, self.task))
        layout = row(self.file, self.size_text, None, self._right, gap=12)
        layout.setContentsMargins(12, 2, 10, 0)
        self.setLayout(layout)
        context.document_changed.connect(self._show)
        context.jobs.changed.connect(self._show_target)
        self._show()

    def _show(self) -> None:
        document = self._context.document
        self._right.setVisible(document is not None)
        self.file.setText("No data")
        self.size_text.setText("")
        if document is not None:
            self.file.setText(document.data.name)
            self.file.setToolTip(tip(document.recipe.file))
            self.size_text.setText(document.shown.size_text())
            schema = document.data.schema
            self.target.fill([*schema.names, choice_name(schema, None)])
            self._show_target()

    def _show_target(self) -> None:
        """Also after a change of target that failed or was stopped."""
        if document := self._context.document:
            self.target.setCurrentIndex(_place_of_target(document.data.schema))
            self.task.setVisible(document.recipe.task is not None)
            self.task.set_current((document.recipe.task or "class").capitalize())

    def _retarget(self, index: int) -> None:
        document = self._context.document
        if document and index != _place_of_target(document.data.schema):
            name = [*document.data.schema.names, None][index]
            title = "No target" if name is None else f"Target {wording.shorten(name, 30)}"
            self._context.change(title, lambda now, run: now.with_target(name, run))

    def _switch_task(self, word: str) -> None:
        task: Task = "class" if word == "Class" else "number"
        self._context.change(
            f"Target as a {task}", lambda now, run: now.with_target(now.data.schema.target_name, run, task)
        )


def _place_of_target(schema: Schema) -> int:
    """In the box, where "none" follows the attributes."""
    return len(schema) if schema.target_index is None else schema.target_index
