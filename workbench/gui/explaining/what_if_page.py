"""A new case, typed without a file."""

from collections.abc import Sequence
from functools import partial

from algorithms.core import Run
from algorithms.inspection.cases import typical_case
from workbench.gui.context import Context
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.explaining.case_panel import CasePanel, OpenedCase
from workbench.gui.jobs import Latest, message_of
from workbench.gui.results.page import Page
from workbench.gui.widgets.basic import column, label
from workbench.state.reasoning import reasoner_of
from workbench.state.results import Result

INVITATION = (
    "A new row starts with typical values. Type your own, or ? for a missing value. "
    "To start from a row of the data, select it in Predictions."
)


class WhatIfPage(Page):
    title = "What if"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._result: Result | None = None
        self.panel, self._message = CasePanel(context, says_answer=True), ExhibitSlot()
        self._opening = Latest(self, context.jobs, lambda error: self._message.say(message_of(error)))
        self.setLayout(column(label(INVITATION, "muted", wrap=True), (self.panel, 1), (self._message, 1)))

    @staticmethod
    def suits(result: Result) -> bool:
        return bool(result.model.uses())

    def show_results(self, results: Sequence[Result]) -> None:
        result = results[0]
        if result is self._result:
            return
        self._result = result
        self.panel.cancel()
        if self.isAncestorOf(self.window().focusWidget()):
            self.setFocus()  # or Qt would pass it to the Target box
        self.panel.hide()
        self._message.say("Calculating…")
        self._message.show()

        def work(run: Run) -> OpenedCase:
            reasoner = reasoner_of(result, result.model, run)
            return OpenedCase.of(reasoner, typical_case(reasoner.background), run)

        self._opening.ask(work, partial(self._show, result))

    def _show(self, result: Result, opened: OpenedCase) -> None:
        self._message.hide()
        self.panel.show_case(opened, result.model, result.stem, sorted(result.model.uses()))
        self.panel.show()
