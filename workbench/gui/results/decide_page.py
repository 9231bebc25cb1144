"""Turn a model's probabilities into decisions: by costs, by gains, or under a budget."""

from collections.abc import Sequence

from PySide6.QtWidgets import QStackedWidget

from workbench.gui.context import Context
from workbench.gui.results.budget_pane import BudgetPane
from workbench.gui.results.costs_pane import CostsPane
from workbench.gui.results.page import Page
from workbench.gui.widgets.basic import column
from workbench.gui.widgets.segments import Segments
from workbench.state.results import Result

COSTS, GAINS, BEST_ROWS = "Costs", "Gains", "Best rows"
WAYS = {
    COSTS: "Type what each outcome costs",
    GAINS: "Type what each outcome gains. A loss is a negative gain",
    BEST_ROWS: "Choose the best rows, when you can act on only some of them",
}


class DecidePage(Page):
    title = "Decide"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._results: Sequence[Result] = ()
        self._shown: dict[Page, Sequence[Result]] = {}
        self.ways, self._stack = Segments(list(WAYS)), QStackedWidget()
        for name, meaning in WAYS.items():
            self.ways.explain(name, meaning)
        self.costs, self.budget = CostsPane(context), BudgetPane(context)
        self._stack.addWidget(self.costs)
        self._stack.addWidget(self.budget)
        self.setLayout(column(self._stack))
        self.ways.chosen.connect(self._choose_way)

    @staticmethod
    def suits(result: Result) -> bool:
        return result.evaluation is not None and len(result.model.schema.classes) > 1

    def show_results(self, results: Sequence[Result]) -> None:
        self._results = results
        if results[0].model.origin.budget:
            self.ways.set_current(BEST_ROWS)
        self._show_pane()

    def _choose_way(self, way: str) -> None:
        self._show_pane()
        if way == BEST_ROWS:
            self.budget.rows.setFocus()
            self.budget.rows.selectAll()
        else:
            self.costs.type_gains(way == GAINS)

    def _show_pane(self) -> None:
        pane = self.budget if self.ways.current == BEST_ROWS else self.costs
        pane.heading.insertWidget(0, self.ways)  # it moves along, so that it takes no line of its own
        self._stack.setCurrentWidget(pane)
        if self._shown.get(pane) != self._results:
            self._shown[pane] = self._results
            pane.show_results(self._results)
