"""A case's values beside its reasons. A change shows the answer first, then the reasons, then what would turn it."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from algorithms.core import Dataset, KauriError, Model, Run
from algorithms.inspection.cases import Turn, smallest_turn
from algorithms.inspection.reasons.rows import Reasoner, Reasons
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.explaining.case_form import CaseForm
from workbench.gui.jobs import Latest, message_of
from workbench.gui.widgets.basic import Combo, Elided, boxed, button, column, label, row, split
from workbench.views.explaining.cases import NO_TURN, far_text, prediction_text, range_text
from workbench.views.explaining.waterfall import waterfall


@dataclass(frozen=True, eq=False)
class OpenedCase:
    """What a job prepares for the panel."""

    reasoner: Reasoner
    reasons: Reasons
    prediction: str

    @staticmethod
    def of(reasoner: Reasoner, case: Dataset, run: Run) -> "OpenedCase":
        return OpenedCase(reasoner, reasoner.reasons(case, run), prediction_text(reasoner.model, case, run))


class CasePanel(QWidget):
    def __init__(self, context: Context, *, says_answer: bool) -> None:
        """Without `says_answer`, its owner names the answer, and the panel does so only after a change."""
        super().__init__()
        self._says_answer, self._scope = says_answer, Scope(context)
        self._opened: OpenedCase | None = None
        self._final: Model | None = None
        self._turn: Turn | None = None
        self._answering = Latest(self, context.jobs, self._failed)
        self._reasoning = Latest(self, context.jobs, self._failed, lambda: self.reasons.say("Calculating…"))
        self._turning = Latest(self, context.jobs, self._failed)
        self.form, self.reasons = CaseForm(), ExhibitSlot(titled=False)
        self.answer, self.problem = Elided(role="heading"), label(role="error", wrap=True)
        self.turn_text, self.classes = label(wrap=True), Combo("Class", widest=200)
        self.try_button = button("Try it", self._try_turn, role="flat", help="Give the row these values")
        self.reset_button = button("Reset", self.form.undo_changes, role="flat", help="Go back to the original values")
        self.form.edited.connect(self._ask_answer)
        self.classes.currentIndexChanged.connect(self._ask_answer)
        right = column(self.problem, (self.reasons, 1), row((self.turn_text, 1), self.try_button), gap=2)
        left = column(row((self.answer, 1), self.reset_button, gap=2), (self.form, 1), self.classes, gap=2)
        self.setLayout(column(split((boxed(left), 2), (boxed(right), 3))))

    def show_case(self, opened: OpenedCase, final: Model, stem: str, inputs: list[int]) -> None:
        """The case may be that of a fold's model. The `final` one knows the ranges of the training data."""
        self.cancel()
        self._opened, self._final, self._scope = opened, final, Scope(self._scope.context, stem=stem)
        classes = opened.reasoner.model.schema.classes
        self.form.show_case(opened.reasons.rows, inputs)
        self.classes.fill(["Reasons for the predicted class", *(f"Reasons for {name}" for name in classes)])
        self.classes.setVisible(bool(classes))
        self._show_answer(opened.prediction, "")
        self._show_reasons(opened.reasons)

    def cancel(self) -> None:
        for questions in (self._answering, self._reasoning, self._turning):
            questions.cancel()
        self._turn = None
        self.turn_text.setText("")
        self.try_button.hide()

    @property
    def _code(self) -> int | None:
        return self.classes.currentIndex() - 1 if self.classes.currentIndex() > 0 else None

    def _ask_answer(self) -> None:
        if self._opened is None or self._final is None:
            return
        self.cancel()
        try:
            case = self.form.case()
        except KauriError as error:
            self._failed(error)
            return
        reasoner, final, code = self._opened.reasoner, self._final, self._code

        def answer(run: Run) -> tuple[str, str]:
            return prediction_text(reasoner.model, case, run), far_text(final, case, run)

        def answered(texts: tuple[str, str]) -> None:
            self._show_answer(*texts)
            self._reasoning.ask(partial(reasoner.reasons, case, code=code), self._show_reasons)

        self._answering.ask(answer, answered)

    def _show_answer(self, prediction: str, caution: str) -> None:
        assert self._opened is not None
        if self.form.is_changed:
            self.answer.setText(f"Now {prediction}, before {self._opened.prediction}")
        else:
            self.answer.setText(f"Predicted {prediction}" if self._says_answer else "What if a value were different?")
        self.reset_button.setEnabled(self.form.is_changed)
        self.problem.setText(caution)
        self.problem.setVisible(bool(caution))

    def _show_reasons(self, found: Reasons) -> None:
        assert self._opened is not None
        self.reasons.show_exhibit(waterfall(found), self._scope)
        if found.classes:
            self.turn_text.show()
            model, background, code = self._opened.reasoner.model, self._opened.reasoner.background, self._code
            search = partial(smallest_turn, model, found.rows, background, found.largest_inputs(0), wanted=code)
            self._turning.ask(search, self._show_turn)
        elif self._final and (self._says_answer or self.form.is_changed):
            self._turning.ask(partial(range_text, self._final, found.rows, found.prediction), self._show_range)
        else:
            self._show_range("")

    def _show_range(self, text: str) -> None:
        self.turn_text.setText(text)
        self.turn_text.setVisible(bool(text))

    def _show_turn(self, turn: Turn | None) -> None:
        self._turn = turn
        self.turn_text.setText(turn.text if turn else NO_TURN)
        self.try_button.setVisible(turn is not None)

    def _try_turn(self) -> None:
        if self._turn:
            self.form.put(self._turn.changes)

    def _failed(self, error: Exception) -> None:
        self.answer.setText("No prediction")
        self.reset_button.setEnabled(self.form.is_changed)
        self.problem.hide()
        self.reasons.say(message_of(error))
