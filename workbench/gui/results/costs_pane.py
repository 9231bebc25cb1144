"""Type costs or gains, or pick a threshold, see what that costs, and put it into the model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QSlider

from algorithms.core import Run, wording
from algorithms.core.kinds import parse_number
from algorithms.evaluation.costing import amount
from algorithms.evaluation.policy import Policy, policy_of
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.controls import SLIDER_STEPS
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.exhibits.registry import preload
from workbench.gui.results.cost_matrix import CostMatrix
from workbench.gui.results.page import Page
from workbench.gui.results.tiles import Tiles
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import Combo, Elided, boxed, button, column, label, named, restyle, row, split, tip
from workbench.state import producing
from workbench.state.comparing import Group
from workbench.state.results import Result
from workbench.views.curves.entrants import class_of_interest
from workbench.views.results.deciding import PolicyOutcome, outcome_of, starting_policy

USE_COSTS, USE_GAINS, USE_THRESHOLD = "Use these costs", "Use these gains", "Use this threshold"
LOW_PAGE = 21  # lines of text; below that, the counts get the room of their title and the costs are set tighter


class CostsPane(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._results: Sequence[Result] = ()
        self._picked: float | None = None  # a threshold that overrides the costs
        self.matrix, self.positive = CostMatrix(), Combo("Class of interest", widest=130)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Threshold")
        self.slider.setMaximum(SLIDER_STEPS)
        self.slider.setSingleStep(SLIDER_STEPS // 100)
        self.slider.setPageStep(SLIDER_STEPS // 10)
        self.threshold = named(QLineEdit(placeholderText="none"), "Threshold as a number")
        self.threshold.setMaximumWidth(9 * self.fontMetrics().horizontalAdvance("0"))
        best = button("Best", self._pick_best, help="Use the threshold with the lowest cost on these rows (optimistic)")
        self._unpick = button("By costs", lambda: self._pick(None), help="Let the costs decide, without a threshold")
        self.use = button(USE_COSTS, self._use, role="primary", help="Add a result whose model decides in this way")
        self.tiles, self.verdict = Tiles(self.use), Banner(closable=False)
        self.chart, self.counts = ExhibitSlot(titled=False), ExhibitSlot(titled=False)
        self._counts_title = label("Confusion matrix", "heading")
        self._counts_title.setContentsMargins(0, 4, 0, 0)
        self.slider.setMinimumWidth(70)
        self.threshold.setMinimumWidth(7 * self.fontMetrics().horizontalAdvance("0"))
        self.slider.setToolTip(tip("A row is predicted as this class if its probability is at least the threshold."))
        picking = row(
            label("Threshold for", "muted"), self.positive, (self.slider, 1), self.threshold, best, self._unpick, gap=6
        )
        hint = Elided("Click a cell and type", "muted")
        hint.setMinimumHeight(best.sizeHint().height() + 2)  # so that the matrix is level with the chart
        self.heading = row((hint, 1))
        left = boxed(column(self.heading, self.matrix, self._counts_title, (self.counts, 1), gap=4))
        left.setMinimumHeight(1)  # it adapts to a low page, so it must not hold the window open from a hidden tab
        self._panes = split((left, 3), (boxed(column(picking, (self.chart, 1), gap=6)), 5))
        self.setLayout(column(self.tiles, self.verdict, (self._panes, 1)))
        self.matrix.edited.connect(lambda: self._pick(None))
        self.positive.currentIndexChanged.connect(lambda: self._pick(None))
        self.slider.valueChanged.connect(lambda step: self._pick(step / SLIDER_STEPS))
        self.threshold.textEdited.connect(self._typed)

    def type_gains(self, as_gains: bool) -> None:
        """A gain is a cost with the other sign, so the decisions stay as they are."""
        self.matrix.show_as_gains(as_gains)
        self._work_out()

    def show_results(self, results: Sequence[Result]) -> None:
        """Typed costs stay for another result with the same target, unless it has its own."""
        result, before = results[0], self._results[0] if self._results else None
        assert result.evaluation is not None
        self._results, self._picked = results, None
        if policy_of(result.model) or not before or before.model.schema.target != result.model.schema.target:
            policy, classes = starting_policy(result.evaluation), result.model.schema.classes
            self._picked = None if policy.positive is None else policy.threshold
            self.matrix.show_costs(classes, policy.costs)
            self.positive.fill(classes, class_of_interest(result.evaluation))
            self._share_width()
        self._work_out()

    def _share_width(self) -> None:
        """Up to three fifths for the costs, to show all their columns."""
        share = min(max(self.matrix.wanted_width() / max(self.width() - self._panes.handleWidth(), 1), 3 / 8), 3 / 5)
        self._panes.setSizes([round(8000 * share), round(8000 * (1 - share))])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()
        is_low = self.height() < LOW_PAGE * self.fontMetrics().height()
        self._counts_title.setVisible(not is_low)
        self.matrix.keep_low(is_low)

    @property
    def policy(self) -> Policy:
        by_costs = Policy(self.matrix.costs)
        if self._picked is None:
            return by_costs
        return replace(by_costs, positive=self.positive.currentIndex(), threshold=self._picked)

    def _pick(self, threshold: float | None) -> None:
        self._picked = threshold
        self._work_out(live=True)

    def _typed(self, text: str) -> None:
        if 0 <= (threshold := parse_number(text)) <= 1:
            self._pick(threshold)
        else:
            restyle(self.threshold, "wrong", True)

    def _pick_best(self) -> None:
        self.loading.ask(self._question(), lambda answer: self._pick(answer[1].best_threshold))

    def _work_out(self, live: bool = False) -> None:
        policy, positive = self.policy, self.positive.currentIndex()
        self._show_threshold(policy.implied_threshold(positive) if self._picked is None else self._picked)
        self.loading.ask(self._question(), lambda answer: self._show(*answer, policy), live=live)

    def _question(self) -> Callable[[Run], tuple[Group, PolicyOutcome]]:
        """About the costs and the threshold as they are now."""
        results, policy, positive = self._results, self.policy, self.positive.currentIndex()
        as_gains = self.matrix.as_gains

        def work(run: Run) -> tuple[Group, PolicyOutcome]:
            group = Group.of(results)
            outcome = outcome_of(group.evaluations, group.lead, policy, positive, run, as_gains)
            preload([outcome.chart])
            return group, outcome

        return work

    def _show_threshold(self, threshold: float | None) -> None:
        """Costs among more than two classes have none."""
        with QSignalBlocker(self.slider):
            self.slider.setValue(round((threshold or 0) * SLIDER_STEPS))
        if parse_number(self.threshold.text()) != threshold:  # or else it is being typed
            self.threshold.setText(
                "" if threshold is None else wording.number(threshold, 3 if self._picked is None else 15)
            )
            self.threshold.setCursorPosition(0)
        restyle(self.threshold, "wrong", False)
        self._unpick.setEnabled(self._picked is not None)
        self._unpick.setText("By gains" if self.matrix.as_gains else "By costs")
        by_matrix = USE_GAINS if self.matrix.as_gains else USE_COSTS
        self.use.setText(by_matrix if self._picked is None else USE_THRESHOLD)
        self.use.setAccessibleName(self.use.text())

    def _show(self, group: Group, outcome: PolicyOutcome, policy: Policy) -> None:
        bill, noun, sign = outcome.bill, outcome.terms.noun, outcome.terms.sign
        how = f"with these {noun}s" if policy.positive is None else "at this threshold"
        if policy.positive is not None or "optimistic" in group.evaluations[group.lead].protocol.text():
            how += " (optimistic)"
        self.tiles.show_figures(
            [
                (amount(sign * bill.total), f"{noun} {how}", f"The total {noun} of all the tested rows."),
                (
                    amount(sign * bill.constant),
                    bill.constant_name,
                    f"The baseline: the total {noun} if every row gets the same prediction.",
                ),
                (
                    amount(sign * outcome.present.total),
                    f"{wording.shorten(group.lead, 24)} unchanged",
                    f"The total {noun} of the model's present predictions.",
                ),
                (wording.amount(sign * bill.mean, 3), f"{noun} per row"),
            ]
        )
        dear = bill.is_dearer or outcome.present.is_dearer
        self.verdict.say([outcome.verdict(), *group.left_out], "warning" if dear else "info")
        scope = Scope.of_predictions(self.context, group.members[group.lead])
        self.chart.show_exhibit(outcome.chart, scope)
        self.counts.show_exhibit(outcome.confusion, scope)

    def _use(self) -> None:
        result, policy = self._results[0], self.policy
        self.context.produce(
            f"Costs for {result.name}", lambda run: producing.redecide(result, policy, run), queue="files"
        )
