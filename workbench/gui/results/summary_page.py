"""The headline beside its baseline, and the confusion matrix or the fit; or several results compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from algorithms.core import Exhibit, Run, wording
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.meta.wrappers.adding_ranges import objection_to_ranges
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitPanel
from workbench.gui.exhibits.registry import preload
from workbench.gui.results import actions
from workbench.gui.results.page import Page
from workbench.gui.results.tiles import Tiles
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import boxed, button, column, row
from workbench.state import headline
from workbench.state.comparing import Group
from workbench.state.results import Result
from workbench.views.catalog import inner_viewer, views_of
from workbench.views.results.comparison import comparison
from workbench.views.results.summary import model_inputs, summary_exhibits
from workbench.views.trees.views import single_leaf_note
from workbench.views.wrappers import leaderboard


@dataclass(frozen=True)
class _Summary:
    result: Result
    figures: list[headline.Figure]
    cautions: list[str]
    exhibits: Sequence[Exhibit]


class SummaryPage(Page):
    title = "Summary"
    follows_measure = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.warnings, self.panel = Banner(closable=False), ExhibitPanel(titled=True, shares=(1, 1))
        self._result: Result | None = None
        test = button("Re-evaluate", lambda: self._act(actions.re_evaluate), help="Test it on a file")
        self._untested = boxed(row(test, button("Score a file", lambda: self._act(actions.score_file), role="primary")))
        self._untested.hide()
        self._to_board = button("Leaderboard", self._open_board, help="Show the learners that Auto tried")
        self._to_board.hide()
        about = "Add a result that gives each prediction a 90% range, without training again"
        self._ranges = button("Add ranges", lambda: self._act(actions.add_ranges), help=about)
        self._ranges.hide()
        self.tiles = Tiles(self._untested, self._to_board, self._ranges)
        self.setLayout(column(self.warnings, self.tiles, (self.panel, 1)))

    def _open_board(self) -> None:
        self.context.place_wanted.emit("", "Model")
        self.context.view_wanted.emit(leaderboard.TITLE)

    def show_results(self, results: Sequence[Result]) -> None:
        judged = [self.context.judged(result) for result in results]

        def summarise(run: Run) -> _Summary:
            summary = replace(_summary_of(judged), result=results[0])
            if len(results) == 1:
                summary = replace(summary, cautions=[*_single_leaf_advice(results[0], run), *summary.cautions])
            preload(summary.exhibits)
            return summary

        self.loading.ask(summarise, self._show)

    def _act(self, action: Callable[[Context, QWidget, Result], object]) -> None:
        if self._result:
            action(self.context, self, self._result)

    def _show(self, summary: _Summary) -> None:
        result = self._result = summary.result
        is_calm = set(summary.cautions) <= set(headline.settled(result))
        self.warnings.say(
            summary.cautions, "info" if is_calm else "warning", mend=partial(actions.mend_result, self.context, result)
        )
        self.tiles.show_figures(summary.figures)
        self._untested.setVisible(result.evaluation is None)
        self._to_board.setVisible(any(view.key == "leaderboard" for view in views_of(result.model)[:1]))
        is_alone = len(self.context.chosen) == 1
        self._ranges.setVisible(
            is_alone and result.evaluation is not None and not objection_to_ranges(result.evaluation)
        )
        self.panel.show_exhibits(summary.exhibits, Scope.of_predictions(self.context, result))


def _single_leaf_advice(result: Result, run: Run) -> list[str]:
    """Such a tree scores like the baseline, unless its leaf has an equation."""
    inner = result.model.inner
    if not isinstance(inner, AnyTree) or isinstance(inner, ModelTree) or len(inner.tree) > 1:
        return []
    return [single_leaf_note(inner, inner_viewer(result.model, result.viewer(run, {})))]


def _summary_of(results: Sequence[Result]) -> _Summary:
    """Several results are compared, as far as they match the first."""
    result = results[0]
    if result.evaluation is None:
        alone = [f"{result.title} has not been tested, so it cannot be compared."] if len(results) > 1 else []
        return _Summary(
            result, headline.figures(result), alone + headline.cautions(result), [model_inputs(result.model)]
        )
    group = Group.of(results)
    if len(group.members) == 1:
        cautions = group.left_out + headline.cautions(result)
        return _Summary(result, headline.figures(result), cautions, summary_exhibits(result.evaluation))
    by_name = {name: headline.cautions(each) for name, each in group.members.items()}
    shared = [line for line in by_name[group.lead] if all(line in lines for lines in by_name.values())]
    own = [
        f"{wording.shorten(name, 40)}: {line}"
        for name, lines in by_name.items()
        for line in lines
        if line not in shared
    ]
    evaluations = group.evaluations
    return _Summary(
        result, headline.compared_figures(evaluations), group.left_out + own + shared, comparison(evaluations)
    )
