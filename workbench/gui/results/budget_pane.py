"""Say how many rows can be chosen and what one is worth, see the return, and put that into the model."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFormLayout, QLineEdit

from algorithms.core import KauriError, Run, wording
from algorithms.core.budget import LARGEST_AMOUNT, Budget, value_columns
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.exhibits.registry import preload
from workbench.gui.results.page import Page
from workbench.gui.results.tiles import Tiles
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import Combo, boxed, button, column, label, named, restyle, row, split, tip
from workbench.state import producing
from workbench.state.comparing import Group
from workbench.state.results import Result
from workbench.views.results.best_rows import BestRows, starting_budget

NO_COLUMN = "no attribute"
MEANING = "You pay the cost for every chosen row. You get the gain only if the row has the class that you look for."

Answer = tuple[Group, BestRows, tuple[str, ...]]  # with the warnings


class BudgetPane(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._results: Sequence[Result] = ()
        self._values: list[str | None] = [None]
        self.rows = self._number("Rows to choose", "How many rows you can act on, such as 200 calls")
        self.gain = self._number("Gain of a row", "What you gain from a chosen row that has this class")
        self.cost = self._number("Cost of a row", "What acting on one row costs, whatever its class")
        self.positive, self.value = Combo("Class to look for", widest=150), Combo("Value of a row", widest=150)
        self.value.setToolTip(tip("Multiply the gain by an attribute of each row, such as what a customer pays"))
        self._best = button("Best", self._pick_best, help="Use the number of rows with the highest return (optimistic)")
        self.use = button("Use this budget", self._use, role="primary", help="Add a result that ranks rows in this way")
        self.tiles, self.verdict, self.chart = Tiles(self.use), Banner(closable=False), ExhibitSlot(titled=False)
        self.heading = row(None)
        form = QFormLayout()
        form.addRow("Rows to choose", row((self.rows, 1), self._best, gap=6))
        form.addRow("Class to look for", self.positive)
        form.addRow("Gain of a row", self.gain)
        form.addRow("times its value in", self.value)
        form.addRow("Cost of a row", self.cost)
        left = boxed(column(self.heading, form, label(MEANING, "muted", wrap=True), None))
        left.setMinimumHeight(1)  # so that it does not hold the window open from a hidden tab
        self.setLayout(column(self.tiles, self.verdict, (split((left, 3), (self.chart, 6)), 1)))
        for choice in (self.positive, self.value):
            choice.currentIndexChanged.connect(lambda: self._work_out())

    def _number(self, name: str, meaning: str) -> QLineEdit:
        line = named(QLineEdit(), name)
        line.setToolTip(tip(meaning))
        line.textEdited.connect(lambda: self._work_out())
        line.returnPressed.connect(self._use)
        return line

    def show_results(self, results: Sequence[Result]) -> None:
        """What was typed stays for another result on the same columns, unless it has its own budget."""
        result, before = results[0], self._results[0] if self._results else None
        assert result.evaluation is not None
        self._results, schema = results, result.model.schema
        if result.model.origin.budget or not before or before.model.schema != schema:
            budget = starting_budget(result.evaluation)
            self._values = [None, *value_columns(schema)]
            self.value.fill([name or NO_COLUMN for name in self._values], self._values.index(budget.value))
            self.positive.fill(schema.classes, schema.classes.index(budget.positive))
            for line, number in ((self.rows, budget.rows), (self.gain, budget.gain), (self.cost, budget.cost)):
                line.setText(wording.exact(number))
        self._work_out()

    def _typed(self) -> Budget:
        """Marks the fields that are wrong, and raises the error that says why."""
        rows, gain, cost = (wording.read_amount(line.text()) for line in (self.rows, self.gain, self.cost))
        checks = [
            (self.rows, 1 <= rows <= LARGEST_AMOUNT and rows == math.floor(rows), "a whole number from 1"),
            (self.gain, 0 < gain <= LARGEST_AMOUNT, "a number above 0, such as 2.5"),
            (self.cost, 0 <= cost <= LARGEST_AMOUNT, "a number from 0, such as 2.5"),
        ]
        for line, is_right, _ in checks:
            restyle(line, "wrong", not is_right)
        for line, is_right, wanted in checks:
            if not is_right:
                raise KauriError(f"{line.accessibleName()} must be {wanted}.")
        positive = self._results[0].model.schema.classes[self.positive.currentIndex()]
        return Budget(int(rows), positive, gain, cost, self._values[self.value.currentIndex()])

    def _budget(self) -> Budget | None:
        try:
            budget = self._typed()
        except KauriError as error:
            self.loading.cancel()
            self.verdict.fail(error)
            budget = None
        self.use.setEnabled(budget is not None)
        self._best.setEnabled(budget is not None and budget.cost > 0)  # without a cost, all rows are best
        return budget

    def _question(self, budget: Budget) -> Callable[[Run], Answer]:
        results = self._results

        def work(run: Run) -> Answer:
            group = Group.of(results)
            best = BestRows.of(group.evaluations, group.lead, budget, run)
            preload([best.chart])
            return group, best, run.warnings

        return work

    def _work_out(self) -> None:
        if budget := self._budget():
            self.loading.ask(self._question(budget), lambda answer: self._show(*answer))

    def _pick_best(self) -> None:
        def take(answer: Answer) -> None:
            _, best, _ = answer
            self.rows.setText(str(max(best.best_rows, 1)))
            self._work_out()

        if budget := self._budget():
            self.loading.ask(self._question(budget), take)

    def _show(self, group: Group, best: BestRows, warnings: Sequence[str]) -> None:
        self.tiles.show_figures(best.figures())
        is_poor = best.outcome.total < max(best.outcome.total_at_random, 0)
        lines = [best.verdict(), *warnings, *group.left_out]
        if "optimistic" in (test := group.evaluations[group.lead].test_text()):
            lines[0] += f" The test was: {test}."
        self.verdict.say(lines, "warning" if is_poor else "info")
        self.chart.show_exhibit(best.chart, Scope.of_predictions(self.context, group.members[group.lead]))

    def _use(self) -> None:
        result, budget = self._results[0], self._budget()
        if budget:
            title = f"Budget for {result.name}"
            self.context.produce(title, lambda run: producing.budgeted(result, budget, run), queue="files")
