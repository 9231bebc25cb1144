"""Work on other threads, so that the window never waits."""

import gc
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeVar

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QThread, QTimer, Signal
from shiboken6 import isValid

from algorithms.core import Cancelled, KauriError, Run
from algorithms.core.remedies import as_button

Answer = TypeVar("Answer")
Failed = Callable[[Exception], object]
# Jobs of one queue run in turn, and show in the status bar. A "view" job starts at once, unseen.
Queue = Literal["training", "files", "view"]

LOG = logging.getLogger("kauri")
PATIENCE = 300  # milliseconds for which the answer to an earlier question may stand


def message_of(error: BaseException) -> str:
    if isinstance(error, KauriError):
        return error.phrased(as_button)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer rows or attributes, or delete some results."
    return f"This failed because of a fault in Kauri ({type(error).__name__}). Run > Log has the details."


class Job(QThread):
    def __init__(
        self,
        title: str,
        work: Callable[[Run], Any],
        done: Callable[[Any], object],
        failed: Failed,
        queue: Queue,
        seed: int,
    ) -> None:
        super().__init__()
        self.title, self.queue = title, queue
        self.progress = Run(seed=seed, on_warning=None if queue == "view" else LOG.warning, phrasing=as_button)
        self.cancelled = False
        self.started_at: float | None = None
        self._work, self._done, self._failed = work, done, failed
        self._answer: Any = None
        self._error: Exception | None = None
        self.setStackSize(2**24)  # compiling a kernel recurses deeply, and some systems give a thread 512 kB

    def run(self) -> None:
        try:
            self._answer = self._work(self.progress)
        except Cancelled:
            self.cancelled = True
        except Exception as error:
            self._error = error

    def deliver(self) -> None:
        answer, error, self._answer, self._error = self._answer, self._error, None, None
        if self.cancelled:
            return
        if error is None:
            self._done(answer)
            return
        if not isinstance(error, KauriError | MemoryError):
            LOG.error("%s failed", self.title or "A view", exc_info=error)
        self._failed(error.with_traceback(None))

    def status(self) -> str:
        """C45, fold 3 of 10, about 20 s left."""
        if self.started_at is None:
            return f"{self.title}, waiting"
        spent, fraction = time.monotonic() - self.started_at, self.progress.fraction
        left = spent * (1 - fraction) / fraction if spent > 1.5 and fraction > 0.02 else 0
        estimate = f"about {left / 60:.0f} min left" if left > 100 else f"about {left:.0f} s left" if left > 1 else ""
        stage = "" if self.progress.stage in self.title.lower() else self.progress.stage
        return ", ".join(filter(None, [self.title, stage, estimate]))


class Jobs(QObject):
    changed = Signal()
    busy_changed = Signal(bool)
    failed = Signal(str, object)  # the queue and the error
    stopped = Signal(object)  # a job that the user has stopped, of which something may be worth keeping

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        self._delivering: list[Queue] = []  # these wait, since a job may start from what the last one left
        self._closed = False
        self._collector = QTimer(self, interval=500)
        self._collector.timeout.connect(_collect_garbage)
        self._collector.start()
        gc.disable()
        _make_qt_classes()

    @property
    def listed(self) -> list[Job]:
        """A stopped job is gone for the user at once, even while its thread is still winding up."""
        return [job for job in self._jobs if job.queue != "view" and not job.cancelled]

    @property
    def idle(self) -> bool:
        return not self._jobs

    def of(self, queue: Queue) -> list[Job]:
        return [job for job in self.listed if job.queue == queue]

    def submit(
        self,
        title: str,
        work: Callable[[Run], Answer],
        done: Callable[[Answer], object],
        failed: Failed,
        queue: Queue = "training",
        seed: int = 1,
    ) -> Job:
        """`work` must not touch a widget. `done` or `failed` runs on the window's thread; neither does after a stop."""

        def fail(error: Exception) -> None:
            self.failed.emit(queue, error)
            failed(error)

        job = Job(title, work, done, fail, queue, seed)
        job.finished.connect(self._reap)
        if not self._closed:
            self._jobs.append(job)
            self._advance(job)
        return job

    def cancel(self, job: Job) -> None:
        job.cancelled = True
        job.progress.cancel()
        if job.started_at is None and job in self._jobs:
            self._jobs.remove(job)
        self._advance(job)

    def cancel_all(self) -> None:
        for job in reversed(self.listed):
            self.cancel(job)

    def stop_one(self, job: Job) -> None:
        self.cancel(job)
        self.stopped.emit(job)

    def stop(self) -> None:
        for job in reversed(self.listed):
            self.stop_one(job)

    def close(self) -> None:
        self._closed = True
        for job in reversed(self._jobs.copy()):
            self.cancel(job)
        for job in self._jobs:
            job.wait()
        self._jobs.clear()
        self._collector.stop()

    def _reap(self) -> None:
        job = self.sender()
        if isinstance(job, Job) and job in self._jobs:
            job.wait()
            self._jobs.remove(job)
            self._delivering.append(job.queue)
            try:
                job.deliver()
            finally:
                self._delivering.pop()
                self._advance(job)

    def _advance(self, changed: Job) -> None:
        busy = {queue for queue in self._delivering if queue != "view"}
        for job in self._jobs:
            if job.started_at is None and job.queue not in busy:
                job.started_at = time.monotonic()
                job.start()
            if job.queue != "view" and not job.cancelled:
                busy.add(job.queue)
        if changed.queue != "view":
            self.changed.emit()
            self.busy_changed.emit(bool(self.listed))


class Latest(QObject):
    """For a widget that shows the answer to its latest question only. It falls silent when the widget goes."""

    def __init__(self, owner: QObject, jobs: Jobs, failed: Failed, overdue: Callable[[], object] | None = None) -> None:
        """`overdue` takes the last answer away if the next is slow. Doing so at once would flicker."""
        super().__init__(owner)
        self._overdue = overdue
        self._jobs, self._failed = jobs, failed
        self._job: Job | None = None
        self._next: Callable[[], None] | None = None

    @property
    def running(self) -> Run | None:
        return None if self._job is None else self._job.progress

    def ask(self, work: Callable[[Run], Answer], done: Callable[[Answer], object], *, live: bool = False) -> None:
        """A `live` question, such as a dragged slider's, first lets a recent one finish and show."""
        if live and self._job and time.monotonic() - (self._job.started_at or 0) < 0.3:
            self._next = lambda: self.ask(work, done)
            return
        self.cancel()
        self._job = self._jobs.submit("", work, self._then(done), self._then(self._failed), "view")
        if self._overdue:
            QTimer.singleShot(PATIENCE, self, partial(self._give_notice, self._job.progress))

    def cancel(self) -> None:
        if self._job is not None:
            self._jobs.cancel(self._job)
        self._job = self._next = None

    def _give_notice(self, run: Run) -> None:
        if self._overdue and run is self.running:
            self._overdue()

    def _then(self, show: Callable[[Any], object]) -> Callable[[Any], None]:
        def deliver(answer: Any) -> None:
            waiting, self._job, self._next = self._next, None, None
            if isValid(self):
                show(answer)
                if waiting:
                    waiting()

        return deliver


def _make_qt_classes() -> None:
    """PySide makes a class at its first use, and crashes if a job that imports pyqtgraph is just making the same."""
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


def _collect_garbage() -> None:
    """Python would collect on any thread, and a widget that is freed on a worker's crashes Qt."""
    young, middle, old = gc.get_count()
    if young > 2000:
        gc.collect(2 if old > 30 else 1 if middle > 10 else 0)
