"""The pages that the Ensembles tab adds to a result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from algorithms.meta.boosting.summed import SummedModel
from algorithms.meta.ensembles.adaboost import BoostedModel
from algorithms.meta.ensembles.model import EnsembleModel
from algorithms.meta.ensembles.rounds import RoundsModel
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.views import ViewPanel
from workbench.gui.results.page import Page
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import column
from workbench.state.results import Result
from workbench.views.base.viewer import View, ViewKey
from workbench.views.catalog import views_of
from workbench.views.results.bias_variance import bias_variance_view, selected_view


class _ViewsPage(Page):
    wanted: ClassVar[tuple[ViewKey, ...]] = ()  # of the model's own views
    shares: ClassVar[tuple[int, int]] = 3, 2

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.views = ViewPanel(context, self.shares, titled=len(self.wanted) < 2)
        self.notice = Banner(closable=False)
        self.setLayout(column(self.notice, (self.views, 1)))

    def show_results(self, results: Sequence[Result]) -> None:
        model = results[0].model.inner
        self.notice.say(model.stop if isinstance(model, BoostedModel) else "", "warning")
        self.views.show_views(self._views_of(results), results[0].viewer, Scope.of_model(self.context, results[0]))

    def _views_of(self, results: Sequence[Result]) -> list[View]:
        return [replace(view, minor=False) for view in views_of(results[0].model) if view.key in self.wanted]


class RoundsPage(_ViewsPage):
    title = "Rounds"
    wanted = ("rounds",)
    shares = 1, 1

    @staticmethod
    def suits(result: Result) -> bool:
        return isinstance(result.model.inner, RoundsModel | SummedModel)


class MembersPage(_ViewsPage):
    title = "Members"
    wanted = "members", "shared_errors", "meta_model", "one_member"

    @staticmethod
    def suits(result: Result) -> bool:
        return isinstance(result.model.inner, EnsembleModel)


class BiasVariancePage(_ViewsPage):
    title = "Bias and variance"
    only_on_request = True

    def show_results(self, results: Sequence[Result]) -> None:
        super().show_results(results)
        if len(results) == 1:
            self.notice.say("To compare data sets, start a learner on each one, and Ctrl+click their results.", "info")

    @staticmethod
    def suits(result: Result) -> bool:
        return bool(result.evaluation and result.evaluation.learner and result.evaluation.data)

    def _views_of(self, results: Sequence[Result]) -> list[View]:
        cases = {
            result.title: (evaluation.learner, evaluation.data, evaluation.seed)
            for result in sorted(results, key=lambda result: result.number)
            if (evaluation := result.evaluation) and evaluation.learner and evaluation.data
        }
        if len(cases) > 1:
            return [View(self.title, partial(selected_view, cases))]
        return [View(self.title, partial(bias_variance_view, *cases[results[0].title]))]
