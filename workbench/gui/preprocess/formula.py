"""Type a formula, with completion, its fault underlined, and its first values below it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from algorithms import Formula
from algorithms.core import Dataset, KauriError, Run
from algorithms.core.schema import distinct_names
from algorithms.filters.formulas.operations import USAGES
from algorithms.filters.formulas.parsing import FormulaError
from workbench.gui.choosing.notation_edit import CompletingEdit
from workbench.gui.context import Context
from workbench.gui.jobs import Latest, message_of
from workbench.gui.widgets.basic import Elided, column, label, named, restyle, row
from workbench.state.document import Step, fit_step
from workbench.state.formulas import first_values, formula_completions

HINT = "Type the first letters of an attribute or a function. Use + - * / ^, comparisons, and, or, not, and if(...)."


@dataclass(frozen=True)
class _Trial:
    step: Step
    text: str


class FormulaEditor(QFrame):
    """`rows` gives the data that the formula will get. `value` is None while the text is no formula."""

    edited = Signal()
    previewed = Signal(object)  # the step, or None
    entered = Signal()

    def __init__(self, context: Context, rows: Callable[[], Dataset]) -> None:
        super().__init__()
        self.value: Formula | None = None
        self._rows, self._trying = rows, Latest(self, context.jobs, self._show_fault)
        self.name = named(QLineEdit(), "Name of the new attribute")
        self.name.setMaximumWidth(24 * self.fontMetrics().averageCharWidth())
        self.expression = named(CompletingEdit(lambda before: formula_completions(before, rows().schema)), "Formula")
        self.expression.setPlaceholderText("such as  sold - built   or   if([floor area] > 100, 1, 0)")
        self.outcome = Elided(role="muted")
        for line in (self.name, self.expression):
            line.textEdited.connect(self._typed)
            line.returnPressed.connect(self.entered)
        self.setProperty("role", "card")
        self.setWhatsThis("Formula\n\nThe functions are:\n" + ", ".join(USAGES.values()))
        line_of_fields = row(label("New attribute"), self.name, label("="), (self.expression, 1), gap=6)
        self.setLayout(column(line_of_fields, self.outcome, margin=8, gap=4))
        self.hide()

    def begin(self, formula: Formula | None = None) -> None:
        (free_name,) = distinct_names(["new"], self._rows().schema.names)
        self.name.setText(formula.name if formula else free_name)
        self.expression.setText(formula.expression if formula else "")
        self.show()
        if formula:
            self.expression.setFocus()
        else:
            self.name.setFocus()
            self.name.selectAll()
        self._typed()

    def end(self) -> None:
        self._trying.cancel()
        self.value = None
        self.hide()

    def preview(self) -> None:
        formula, rows = self.value, self._rows()
        if formula is None:
            self.previewed.emit(None)
            return

        def trial(run: Run) -> _Trial:
            step = fit_step(formula, rows, run)
            return _Trial(step, first_values(step.after, formula.name))

        self._trying.ask(trial, self._show_trial)

    def _typed(self) -> None:
        self._trying.cancel()
        self.value = None
        if not self.expression.text().strip():
            self._say(HINT)
        else:
            try:
                self.value = Formula(name=self.name.text().strip(), expression=self.expression.text())
            except KauriError as error:
                self._show_fault(error)
        self.edited.emit()

    def _show_trial(self, trial: _Trial) -> None:
        self._say(trial.text)
        self.previewed.emit(trial.step)

    def _show_fault(self, error: Exception) -> None:
        if isinstance(error, FormulaError):
            self._say(error.cause, "error", error.place)
        else:
            self._say(message_of(error), "error")
        self.previewed.emit(None)

    def _say(self, text: str, role: str = "muted", fault: tuple[int, int] | None = None) -> None:
        self.outcome.setText(text)
        restyle(self.outcome, "role", role)
        self.expression.mark(fault)
