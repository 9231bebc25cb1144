"""The pages that the Ensembles tab adds to a result, and the curve that is drawn while one is on its way."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import QTimer

from algorithms.core import Learner, Run
from algorithms.meta.ensembles.adaboost import BoostedModel
from algorithms.meta.ensembles.model import EnsembleModel
from algorithms.meta.ensembles.rounds import RoundsModel
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.exhibits.registry import preload
from workbench.gui.exhibits.views import ViewPanel
from workbench.gui.jobs import Latest
from workbench.gui.results.page import Page
from workbench.gui.results.pages import ResultPages
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import column
from workbench.state import results
from workbench.state.document import Document
from workbench.state.results import Result, Testing
from workbench.views.base.charts import Chart
from workbench.views.base.viewer import View, ViewKey
from workbench.views.catalog import views_of
from workbench.views.ensembles.watcher import Watcher
from workbench.views.results.bias_variance import bias_variance_view, side_by_side_view

REDRAW_MILLISECONDS = 150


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
        return [view for view in views_of(results[0].model) if view.key in self.wanted]


class RoundsPage(_ViewsPage):
    title = "Rounds"
    wanted = ("rounds",)
    shares = 1, 1

    @staticmethod
    def suits(result: Result) -> bool:
        return isinstance(result.model.inner, RoundsModel)


class MembersPage(_ViewsPage):
    title = "Members"
    wanted = "members", "shared_errors", "meta_model", "one_member"

    @staticmethod
    def suits(result: Result) -> bool:
        return isinstance(result.model.inner, EnsembleModel)


class BiasVariancePage(_ViewsPage):
    title = "Bias and variance"
    only_on_request = True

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
            return [View(self.title, partial(side_by_side_view, cases))]
        return [View(self.title, partial(bias_variance_view, *cases[results[0].title]))]


class LiveCurve(ExhibitSlot):
    """Covers the pages once a run has something to draw, until it ends or the user turns to something else."""

    def __init__(self, context: Context, pages: ResultPages) -> None:
        super().__init__()
        self._context, self._pages = context, pages
        self._watcher: Watcher | None = None  # set by the job's thread
        self._drawn: tuple[Watcher | None, int] = None, 0
        self._asking = Latest(self, context.jobs, context.banner.fail)
        self._clock = QTimer(self, interval=REDRAW_MILLISECONDS)
        self._clock.timeout.connect(self._look)
        context.jobs.changed.connect(self._follow_jobs)

    def train(self, document: Document, learner: Learner, testing: Testing, run: Run) -> Result:
        """Runs in the job."""
        watcher = self._watcher = Watcher(learner, run)
        try:
            result = results.train(document, learner, testing, run)
        finally:
            if self._watcher is watcher:  # after a stop, the next run may have begun
                self._watcher = None
        assert result.evaluation is not None
        watcher.hand_over(result.evaluation)
        return result

    def _follow_jobs(self) -> None:
        if not self._context.jobs.listed:
            self._watcher = None
        if self._drawn[0] is not self._watcher:
            self._drawn = None, 0
            self._pages.cover(None)
        if self._context.jobs.listed:
            self._clock.start()
        else:
            self._clock.stop()

    def _look(self) -> None:
        watcher = self._watcher
        if watcher is None or self._asking.running or self._drawn == (watcher, changes := watcher.changes):
            return

        def chart(_: Run) -> Chart | None:
            made = watcher.chart()
            preload([made] if made else [])
            return made

        def draw(made: Chart | None) -> None:
            if made and watcher is self._watcher:
                self.show_exhibit(made, Scope(self._context))
                if self._drawn[0] is not watcher:
                    self._pages.cover(self)
                self._drawn = watcher, changes

        self._asking.ask(chart, draw)
