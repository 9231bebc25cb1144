"""Run the experiment as a job, and take in its cells as they finish."""

from collections import deque

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.core import Run
from algorithms.experiments.experiment import Cell
from algorithms.experiments.ledger import CellProgress
from algorithms.experiments.running import run_experiment
from workbench.gui.context import Context
from workbench.gui.jobs import Job
from workbench.gui.widgets.banner import Banner


class Runner(QObject):
    progressed = Signal()

    def __init__(self, context: Context, banner: Banner) -> None:
        super().__init__(banner)
        self.open_cells: dict[str, float] = {}  # by key, how far each is
        self._context, self._banner = context, banner
        self._jobs: list[Job] = []
        self._news: deque[object] = deque()
        self._warned = 0
        self._clock = QTimer(self, interval=150)
        self._clock.timeout.connect(self._take_news)
        context.jobs.changed.connect(self._take_news)

    def start(self, scheduler: str) -> None:
        context, experiment = self._context, self._context.experiment

        def work(run: Run) -> int:
            run.listen(self._news.append)
            known = experiment.with_cells(context.experiment.cells)  # a run that was queued has more by now
            return len(set(run_experiment(known, run, scheduler).cells) - set(known.cells))

        def done(new_cells: int) -> None:
            self._take_news()
            context.said.emit("The experiment is done." if new_cells else "Every cell is finished already.")

        for row, keys in enumerate(experiment.keys):
            for column, key in enumerate(keys):
                if (cell := experiment.cell(row, column)) is None or not cell.is_final:
                    self.open_cells.setdefault(key, 0.0)
        self._banner.hide()
        self._clock.stop()  # submitting announces the job before it is in this list
        self._jobs.append(context.jobs.submit("Experiment", work, done, self._banner.fail, seed=experiment.seed))
        self._warned = 0
        self._clock.start()
        self.progressed.emit()

    def _take_news(self) -> None:
        if not self._clock.isActive():
            return
        cells = []
        while self._news:
            news = self._news.popleft()
            if isinstance(news, Cell):
                cells.append(news)
                self.open_cells.pop(news.key, None)
            elif isinstance(news, CellProgress):
                self.open_cells[news.key] = news.fraction
        if cells:
            self._context.set_experiment(self._context.experiment.with_cells(cells))
        if len(warnings := self._jobs[-1].progress.warnings) > self._warned and not self._banner.text():
            self._banner.say(warnings, "warning")
            self._warned = len(warnings)
        if not any(job in self._context.jobs.listed for job in self._jobs):
            self._clock.stop()
            self._jobs.clear()
            self.open_cells.clear()
        self.progressed.emit()
