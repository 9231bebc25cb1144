"""A report's title and notes, asked for together with its file's name."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from workbench.gui.widgets.basic import named
from workbench.state.report import ReportOptions

WITH_CODE = "Include the command and the Python code that repeat the result"


class ReportForm(QWidget):
    def __init__(self, usual_title: str, start: ReportOptions) -> None:
        super().__init__()
        self.title = named(QLineEdit(start.title, placeholderText=usual_title), "Title")
        self.notes = named(QPlainTextEdit(tabChangesFocus=True), "Notes")
        self.notes.setPlainText(start.notes)
        self.notes.setPlaceholderText("Your own notes for the reader. They appear below the title.")
        self.notes.setFixedHeight(4 * self.fontMetrics().height() + 12)
        self.with_code = named(QCheckBox(WITH_CODE), WITH_CODE)
        self.with_code.setChecked(start.with_code)
        form = QFormLayout(self)
        form.setContentsMargins(0, 8, 0, 0)
        form.addRow("Title:", self.title)
        form.addRow("Notes:", self.notes)
        form.addRow("", self.with_code)

    @property
    def options(self) -> ReportOptions:
        return ReportOptions(self.title.text(), self.notes.toPlainText(), self.with_code.isChecked())
