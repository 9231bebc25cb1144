"""What a run has found so far, drawn over the pages of the results."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer

from algorithms.core import Exhibit, Learner, Run
from algorithms.meta.auto.contest import AutoStandings
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.exhibits.registry import preload
from workbench.gui.jobs import Job, Latest
from workbench.gui.results.pages import ResultPages
from workbench.state import producing, stopped
from workbench.state.document import Document
from workbench.state.results import Result, Testing
from workbench.views.live import NewsWatcher

REDRAW_MILLISECONDS = 150

Watch = Callable[[Learner, Run], NewsWatcher]


class _Started(NamedTuple):
    run: Run
    watcher: NewsWatcher
    document: Document
    learner: Learner
    testing: Testing


class LiveCover(ExhibitSlot):
    """Covers the pages once a run has something to draw, until it ends or the user turns to something else."""

    def __init__(self, context: Context, pages: ResultPages, watch: Watch = lambda _, run: NewsWatcher(run)) -> None:
        super().__init__()
        self._context, self._pages, self._watch = context, pages, watch
        self._watcher: NewsWatcher | None = None  # set by the job's thread
        self._drawn: tuple[NewsWatcher | None, int] = None, 0
        self._started: _Started | None = None  # the last run
        self._asking = Latest(self, context.jobs, context.banner.fail)
        self._clock = QTimer(self, interval=REDRAW_MILLISECONDS)
        self._clock.timeout.connect(self._look)
        context.jobs.changed.connect(self._follow_jobs)
        context.jobs.stopped.connect(self._keep_best)

    def train(self, document: Document, learner: Learner, testing: Testing, run: Run) -> Result:
        """Runs in the job."""
        watcher = self._watcher = self._watch(learner, run)
        self._started = _Started(run, watcher, document, learner, testing)
        try:
            result = producing.train(document, learner, testing, run)
        finally:
            if self._watcher is watcher:  # after a stop, the next run may have begun
                self._watcher = None
        if result.evaluation is not None:
            watcher.hand_over(result.evaluation)
        return result

    def _keep_best(self, job: Job) -> None:
        started = self._started
        if started is None or started.run is not job.progress:
            return
        self._started, news = None, started.watcher.news
        if isinstance(news, AutoStandings) and stopped.is_worth_keeping(started.learner, news):
            work = partial(stopped.best_so_far, started.document, started.learner, started.testing, news)
            self._context.place_wanted.emit("", "Summary")
            say = partial(self._context.said.emit, "Stopped. The best model so far was kept.")
            self._context.produce(job.title, work, seed=started.testing.seed, then=say)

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

        def make(_: Run) -> Exhibit | None:
            made = watcher.exhibit()
            preload([] if made is None else [made])
            return made

        def draw(made: Exhibit | None) -> None:
            if made is not None and watcher is self._watcher:
                self.show_exhibit(made, Scope(self._context))
                if self._drawn[0] is not watcher:
                    self._pages.cover(self)
                self._drawn = watcher, changes

        self._asking.ask(make, draw)
