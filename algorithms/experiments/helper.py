"""Another process that works on the pieces of an experiment."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import asdict
from multiprocessing.process import BaseProcess
from typing import TypeVar

from algorithms.core import Dataset, Task
from algorithms.experiments.work import FoldBatch, Outcome, load_kernels, perform_elsewhere

Answer = TypeVar("Answer")

_starting = threading.Lock()
_held: list[Dataset] = []  # in the other process: the data of its latest piece


class Helper:
    """A pool of one, so that it is sent each data set only once, and its death harms no other.

    It is used from one thread that is not the main one. `check` raises once its work is no longer wanted.
    """

    def __init__(self, learners: Sequence[tuple[str, Task]], check: Callable[[], None]) -> None:
        self._check = check
        self._data: Dataset | None = None
        with _starting, _away_from_working_folder():
            others = set(multiprocessing.active_children())
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
            if hasattr(signal, "pthread_sigmask"):  # inherited, so Ctrl-C spares the process while it starts too
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            self._loaded = self._pool.submit(_load, learners)
            # Before Python 3.14 a pool cannot end a process that is at work.
            self.processes: set[BaseProcess] = set(multiprocessing.active_children()) - others

    def wait_until_ready(self) -> None:
        self._answer(self._loaded)

    def perform(self, data: Dataset, piece: FoldBatch) -> Outcome:
        if data is not self._data:
            # Not interrupted, since some versions of the pool hang if a process ends while it is being written to.
            self._pool.submit(_hold, data).result()
            self._data = data
        return self._answer(self._pool.submit(_perform, piece))

    def end(self) -> None:
        for process in self.processes:
            process.kill()
        self._pool.shutdown(cancel_futures=True)

    def _answer(self, future: Future[Answer]) -> Answer:
        while not wait([future], 0.02).done:
            self._check()
        return future.result()


@contextmanager
def _away_from_working_folder() -> Iterator[None]:
    """Or else a new Python would take a user's random.py there for its own."""
    if os.environ.get("PYTHONSAFEPATH"):
        yield
        return
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        del os.environ["PYTHONSAFEPATH"]


def _settle_in() -> None:
    """Ctrl-C is for the parent, which then ends this process. If the parent is killed, this one follows."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


def _load(learners: Sequence[tuple[str, Task]]) -> None:
    for notation, task in learners:
        load_kernels(notation, task)


def _hold(data: Dataset) -> None:
    _held[:] = [data]


def _perform(piece: FoldBatch) -> Outcome:
    return perform_elsewhere(_held[0], asdict(piece))
