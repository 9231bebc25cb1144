"""Every scored row. Selecting one explains it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox

from algorithms.core import Bools, Exhibit, Explanation, Model, Remedy, Run, Table, wording
from algorithms.core.schema import distinct_names
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.exhibits.registry import preload
from workbench.gui.exhibits.table import TableWidget
from workbench.gui.exhibits.views import ViewPanel
from workbench.gui.explaining.case_panel import CasePanel, OpenedCase
from workbench.gui.jobs import Latest, message_of
from workbench.gui.read_options import REREAD
from workbench.gui.results import actions
from workbench.gui.results.list_saving import save_list
from workbench.gui.results.mapping import reread
from workbench.gui.results.page import Page
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import Elided, boxed, button, column, icon_button, named, row, separate_window, split
from workbench.gui.widgets.segments import Segments
from workbench.state.reasoning import reasoner_of
from workbench.state.results import Result
from workbench.views.catalog import explanation_exhibits, main_view
from workbench.views.explaining.cases import answer_with_range
from workbench.views.explaining.own_values import with_own_values
from workbench.views.results.best_rows import RANK, with_ranks
from workbench.views.results.tables import prediction_table

REASONS = "Reasons"


class PredictionsPage(Page):
    title = "Predictions"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._result: Result | None = None
        self._explained: tuple[Model, Explanation] | None = None
        self._exhibits: dict[str, Exhibit] = {}
        self.table: TableWidget | None = None
        self.warnings, self._slot, self.explanation = Banner(), ExhibitSlot(titled=False), ExhibitSlot(titled=False)
        self.parts, self.case = Segments(), CasePanel(context, says_answer=False)
        self.parts.chosen.connect(self._show_part)
        self._explaining = Latest(
            self, context.jobs, lambda error: self._say(message_of(error)), lambda: self._say("Calculating…")
        )
        self.heading = Elided(role="heading")
        self.path_button = button(
            "Show the path", self._show_path, role="flat", help="Show the path in the tree that predicted this row"
        )
        close = icon_button("close", "Close the explanation", lambda: self._explain(-1))
        top = row((self.heading, 1), self.parts, self.path_button, close, gap=2)
        self._pane = boxed(column(top, (self.explanation, 1), (self.case, 1), gap=0))
        splitter = split((self._slot, 1), (self._pane, 1), vertical=True)
        splitter.setSizes([1900, 3100])
        self.setLayout(column(self.warnings, (splitter, 1), gap=6))
        self._pane.hide()
        context.selection_changed.connect(self._selection_changed)

    @staticmethod
    def suits(result: Result) -> bool:
        return result.predictions is not None

    def show_results(self, results: Sequence[Result]) -> None:
        result, predictions = results[0], results[0].predictions
        if result is self._result or predictions is None:
            return
        self._result, self.table = result, None
        self._explain(-1)
        self._slot.say("")
        mend = partial(self._mend, result) if result.new_file else None
        self.warnings.say(
            () if result.evaluation else result.warnings, "warning", {REREAD: mend} if mend else None, mend
        )

        def table_of(run: Run) -> Table:
            assert result.tested is not None
            table = with_ranks(prediction_table(predictions), result.ranked(run))
            return with_own_values(table, predictions, result.tested)

        self.loading.ask(table_of, partial(self._show, result))

    def _mend(self, result: Result, remedy: Remedy | None = None) -> None:
        if remedy and remedy.option == "rows":
            actions.mend_result(self.context, result, remedy)
        elif result.new_file:
            reread(self, result.new_file, partial(actions.score, self.context, result), remedy)

    def _show(self, result: Result, table: Table) -> None:
        widget = self._slot.show_exhibit(table, Scope.of_predictions(self.context, result))
        assert isinstance(widget, TableWidget)
        self.table = widget
        self.errors_only, self.selected_only = (
            named(QCheckBox(text), text) for text in ("Errors only", "Selected rows only")
        )
        self.save_button = button(
            "Save the list", lambda: save_list(self.context, self, result, widget.shown_rows()), icon="save"
        )
        widget.tools.addWidget(self.save_button)
        for box in (self.errors_only, self.selected_only):
            box.toggled.connect(self._narrow)
            widget.tools.addWidget(box)
        self.errors_only.setVisible("wrong" in table.keyed_columns())
        widget.current_changed.connect(self._explain)
        widget.sort_by(RANK)
        self._selection_changed(None)

    def _selection_changed(self, by: object) -> None:
        if self.table is not None and by is not self.table:
            self.selected_only.setVisible(self.table.selection is not None)
            self.selected_only.setChecked(self.table.selection is not None and len(self.table.selection) > 1)
            self._narrow()

    def _narrow(self) -> None:
        if self.table is None or self._result is None or (predictions := self._result.predictions) is None:
            return
        errors = self.errors_only.isChecked()
        selection = self.table.selection if self.selected_only.isChecked() else None

        def marks() -> Bools:
            kept = predictions.wrong() if errors else np.ones(len(predictions), np.bool_)
            return kept if selection is None else kept & selection.holds(predictions.row_numbers)

        self.table.show_only(marks)

    def _explain(self, place: int) -> None:
        result = self._result
        self._explaining.cancel()
        self.case.cancel()
        self._pane.setVisible(place >= 0)
        self.path_button.hide()
        if place < 0 or result is None or (predictions := result.predictions) is None:
            self._say("")
            return
        number, folds = int(predictions.row_numbers[place]), predictions.folds
        by = f", by the model of fold {folds[place] + 1}" if folds is not None and folds.any() else ""
        if result.evaluation and result.evaluation.chose_model:
            by = " in an inner fold. The final model predicts:"
        self.heading.setText(f"Row {number}: predicted {answer_with_range(predictions, place)}{by}")

        def explain(run: Run) -> tuple[OpenedCase, Explanation, list[Exhibit]]:
            model = result.scorer(place, run)
            explanation = result.explain_row(model, number, run)
            assert explanation is not None and explanation.case is not None
            exhibits = explanation_exhibits(model, explanation, run)
            preload(exhibits)
            return OpenedCase.of(reasoner_of(result, model, run), explanation.case, run), explanation, exhibits

        self._explaining.ask(explain, lambda answer: self._show_explanation(result, *answer))

    def _say(self, message: str) -> None:
        self.explanation.say(message)
        self.explanation.show()
        self.case.hide()
        self.parts.hide()

    def _show_explanation(
        self, result: Result, opened: OpenedCase, explanation: Explanation, exhibits: list[Exhibit]
    ) -> None:
        self._explained = opened.reasoner.model, explanation
        self.case.show_case(opened, result.model, result.stem, opened.reasons.largest_inputs(0))
        self.path_button.setVisible(bool(explanation.nodes))
        names = distinct_names((wording.shorten(exhibit.title or "Calculation", 24) for exhibit in exhibits), [REASONS])
        self._exhibits = dict(zip(names, exhibits, strict=True))
        self.parts.fill([REASONS, *names])
        self.parts.show()
        self._show_part()
        if self.table:  # the pane may have covered the row
            self.table.view.scrollTo(self.table.view.currentIndex())

    def _show_part(self) -> None:
        shows_reasons = self.parts.current == REASONS
        self.case.setVisible(shows_reasons)
        self.explanation.setVisible(not shows_reasons)
        if self._result and not shows_reasons:
            scope = Scope(self.context, stem=self._result.stem)
            self.explanation.show_exhibit(self._exhibits[self.parts.current], scope)

    def _show_path(self) -> None:
        if self._explained:
            (model, explanation), views = self._explained, ViewPanel(self.context)
            views.panel.show_explanation(explanation)
            views.show_views([main_view(model)], Result(model=model).viewer, Scope(self.context))
            separate_window(self, views, self.heading.text())
