"""Share an experiment between this thread and other processes, since Python code does not scale on threads.

This thread starts at once, and a process gets work only when its kernels are loaded. So nobody waits for
a process to start, and a small experiment is over before any has.
"""

import threading
import time
from collections import deque
from concurrent.futures import BrokenExecutor

from algorithms.core import Cancelled, Run
from algorithms.experiments.helper import Helper
from algorithms.experiments.ledger import Ledger, WorkOrder
from algorithms.experiments.work import Bench, Outcome, load_kernels, one_blas_thread

LOOK_EVERY = 0.1  # seconds between estimates of the work that is left
LEAST_SECONDS_PER_FOLD, LEAST_SECONDS_PER_VALUE = 0.002, 2e-8  # to go by until some work has been timed
SECONDS_PER_PROCESS = 1.0  # how much work must be left for each further process to be worth starting


def work_locally(ledger: Ledger, run: Run) -> None:
    crew = _Crew(ledger, run)
    helpers = [threading.Thread(target=crew.help, args=[n]) for n in range(1, min(run.jobs, len(ledger.orders)))]
    try:
        for helper in helpers:
            helper.start()
        crew.work()
    finally:
        crew.dismiss()
        for helper in filter(threading.Thread.is_alive, helpers):
            helper.join()


class _Crew:
    def __init__(self, ledger: Ledger, run: Run) -> None:
        self._ledger, self._run = ledger, run
        self._learners = list(dict.fromkeys((each.piece.learner, each.data.schema.task) for each in ledger.orders))
        self._least_seconds = sum(map(_least_seconds, ledger.orders))
        self._started: float | None = None  # once the kernels are loaded, which says nothing about the work
        self._waiting = deque(ledger.orders)
        self._finished = 0
        self._changed, self._over = threading.Condition(), threading.Event()
        self._error: Exception | None = None

    def work(self) -> None:
        for notation, task in self._learners:
            self._run.check()
            load_kernels(notation, task)
        self._started, bench = time.monotonic(), None
        with one_blas_thread():
            while order := self._take():
                bench = bench if bench and bench.data is order.data else Bench(order.data)
                self._enter(order, bench.perform(order.piece, self._run))
        if self._error:
            raise self._error

    def help(self, number: int) -> None:
        """Start a process once there is work enough for it, and keep it busy."""
        try:
            while not self._over.wait(LOOK_EVERY):
                if self._seconds_left() > number * SECONDS_PER_PROCESS:
                    self._employ()
                    return
        except (OSError, NotImplementedError, BrokenExecutor):  # a system without semaphores has no pools
            if not self._over.is_set():
                self._run.warn("A background process ended early or could not start. The other processes did its work.")
        except Exception as error:
            self._error = error

    def dismiss(self) -> None:
        with self._changed:
            self._over.set()
            self._changed.notify_all()

    def _seconds_left(self) -> float:
        if self._started is None:
            return self._least_seconds
        return (time.monotonic() - self._started) * len(self._waiting) / (self._finished + 1)

    def _employ(self) -> None:
        helper, order = Helper(self._learners, self._check), None
        try:
            helper.wait_until_ready()
            while order := self._take():
                self._enter(order, helper.perform(order.data, order.piece))
        except (OSError, BrokenExecutor):
            if order:
                self._waiting.appendleft(order)
            raise
        finally:
            helper.end()

    def _check(self) -> None:
        if self._over.is_set():
            raise Cancelled

    def _take(self) -> WorkOrder | None:
        """None once all is done. Until then it waits, since a process that dies gives its piece back."""
        with self._changed:
            while self._finished < len(self._ledger.orders) and not self._over.is_set() and not self._error:
                self._run.check()
                if not self._waiting:
                    self._changed.wait(0.05)
                elif (order := self._waiting.popleft()).is_needed:
                    return order
                else:
                    self._enter(order, Outcome())
        return None

    def _enter(self, order: WorkOrder, outcome: Outcome) -> None:
        self._ledger.enter(order, outcome)
        with self._changed:
            self._finished += 1
            self._changed.notify_all()


def _least_seconds(order: WorkOrder) -> float:
    values = len(order.data) * len(order.data.schema)
    return (order.piece.stop - order.piece.start) * (LEAST_SECONDS_PER_FOLD + values * LEAST_SECONDS_PER_VALUE)
