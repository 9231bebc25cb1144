"""One piece of work: its seed, threads, progress, warnings and stop button."""

import copy
import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np

from algorithms.core.errors import Cancelled, KauriError
from algorithms.core.remedies import Notice, Phrasing, Remedy, as_keyword, phrased

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_LOG = logging.getLogger("kauri")


@dataclass
class _Shared:
    """What all the parts of a run have in common."""

    on_warning: Callable[[str], object] | None
    phrasing: Phrasing
    stop: threading.Event = field(default_factory=threading.Event)
    lock: threading.Lock = field(default_factory=threading.Lock)
    warnings: list[str] = field(default_factory=list)
    stage: str = ""
    listeners: list[Callable[[object], object]] = field(default_factory=list)


class Run:
    """Pass one to `fit`, `predict`, `evaluate` or `read` to set the threads, or to watch or stop the work.

    Another thread may read `fraction` and `stage` and call `cancel`. Each distinct warning is kept in
    `warnings` and given to `on_warning`, which by default logs it.
    """

    def __init__(
        self,
        *,
        seed: int = 1,
        jobs: int | None = None,
        on_warning: Callable[[str], object] | None = _LOG.warning,
        phrasing: Phrasing = as_keyword,
    ) -> None:
        if jobs is not None and jobs < 1:
            raise KauriError(f"The number of jobs must be at least 1, not {jobs}.")
        self.seed = seed
        self.jobs = jobs or _cores()
        self.fraction = 0.0
        self._shared = _Shared(on_warning, phrasing)
        self._parent: Run | None = None
        self._share = 1.0
        self._quiet = False
        self._notes: tuple[list[str], ...] = ()
        self._abandoned: tuple[threading.Event, ...] = ()
        self._is_coming: Callable[[Remedy], bool] | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._shared.warnings)

    @property
    def stage(self) -> str:
        return self._shared.stage

    @property
    def is_whole(self) -> bool:
        """Not a part of other work."""
        return self._parent is None

    @property
    def is_watched(self) -> bool:
        """Whether anyone would hear what is published."""
        return bool(self._shared.listeners) and not self._quiet

    def cancel(self) -> None:
        self._shared.stop.set()

    def check(self) -> None:
        """Call this at least every 0.2 s of work."""
        if self._shared.stop.is_set() or any(event.is_set() for event in self._abandoned):
            raise Cancelled

    def warn(self, message: str, *remedies: Remedy) -> None:
        if self._quiet or (self._is_coming and any(map(self._is_coming, remedies))):
            return
        if remedies:
            message = Notice(phrased(message, remedies, self._shared.phrasing), remedies)
        with self._shared.lock:
            for notes in self._notes:
                if message not in notes:
                    notes.append(message)
            if message in self._shared.warnings:
                return
            self._shared.warnings.append(message)
        if self._shared.on_warning:
            self._shared.on_warning(message)

    def announce(self, stage: str) -> None:
        if not self._quiet:
            self._shared.stage = stage

    def listen(self, listener: Callable[[object], object]) -> None:
        """Have partial results handed over as they come, on the thread that made them."""
        self._shared.listeners.append(listener)

    def publish(self, partial: object) -> None:
        if not self._quiet:
            for listener in self._shared.listeners:
                listener(partial)

    def progress(self, fraction: float) -> None:
        """Say how much of this part is done, and check for a stop."""
        self.check()
        with self._shared.lock:
            gain = fraction - self.fraction
            part: Run | None = self
            while part is not None and gain > 0:
                gain = min(gain, 1 - part.fraction)
                part.fraction += gain
                gain, part = gain * part._share, part._parent

    def random(self) -> np.random.Generator:
        """A new generator, which starts alike at every call."""
        return np.random.default_rng(self.seed % 2**64)

    def part(self, share: float = 1.0, *, seed: int | None = None, quiet: bool = False) -> "Run":
        """A run for that share of this one's work. A quiet one drops its warnings and stages."""
        child = copy.copy(self)
        child._parent, child._share, child.fraction = self, share, 0.0
        child.seed = self.seed if seed is None else seed
        child._quiet = self._quiet or quiet
        return child

    def alone(self) -> "Run":
        """The same work on one thread, where it is too small to be worth more."""
        child = self.part()
        child.jobs = 1
        return child

    def for_rows(self, rows: int) -> "Run":
        """For a pass over a column or two, which threads slow down unless it is long."""
        return self if rows > 10_000 else self.alone()

    def noting(self, warnings: list[str]) -> "Run":
        """The same work, whose warnings also go to that list, even those that earlier work has given."""
        child = self.part()
        child._notes = (*self._notes, warnings)
        return child

    def before_remedies(self, is_coming: Callable[[Remedy], bool]) -> "Run":
        """The same work, without the warnings whose remedy is about to be applied."""
        child = self.part()
        child._is_coming = is_coming
        return child

    def apart(self, on_warning: Callable[[str], object] | None) -> "Run":
        """A run that stops with this one, but keeps its warnings, stages and progress to itself."""
        child = self.part(0)
        child._parent, child._quiet, child._notes = None, False, ()
        child._shared = _Shared(on_warning, self._shared.phrasing, self._shared.stop)
        return child

    def item(self, index: int, share: float = 0.0, *, quiet: bool = False) -> "Run":
        """The run that `map` gives to its item `index`, with a seed of its own."""
        return self.part(share, seed=_seed_of_item(self.seed, index), quiet=quiet)

    def blocks(self, rows: int, size: int = 65_536) -> Iterator[slice]:
        """Cut rows into slices, with progress and a check between them."""
        for start in range(0, rows, size):
            self.progress(start / rows)
            yield slice(start, min(start + size, rows))

    def wait_for(self, work: Callable[[], Answer]) -> Answer:
        """For one long call into a library. A stop acts at once, and the call ends unheeded on its own thread."""
        self.check()
        future: Future[Answer] = Future()

        def call() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=call, daemon=True).start()  # a pool's thread would hold up the program's exit
        while not wait([future], 0.1).done:
            self.check()
        return future.result()

    def map(
        self,
        function: Callable[[Item, "Run"], Answer],
        items: Iterable[Item],
        *,
        noun: str = "",
        quiet: bool = False,
    ) -> list[Answer]:
        """The one way to go parallel. Seeds and order do not depend on `jobs`.

        The outermost call takes the threads and inner ones share what is left. With a `noun`, the
        stage reads "fold 3 of 10".
        """
        work = list(items)
        threads = max(min(self.jobs, len(work)), 1)
        failed = threading.Event()
        errors: list[BaseException] = []

        def one(index: int) -> Answer:
            child = self.item(index, 1 / len(work), quiet=quiet)
            child.jobs, child._abandoned = max(self.jobs // threads, 1), (*self._abandoned, failed)
            try:
                child.check()
                if noun:
                    self.announce(f"{noun} {index + 1:,} of {len(work):,}")
                answer = function(work[index], child)
                child.progress(1)
            except BaseException as error:
                errors.append(error)
                failed.set()
                raise
            return answer

        if threads == 1:
            with _single_threaded_blas(self):
                return [one(index) for index in range(len(work))]
        with _single_threaded_blas(self), ThreadPoolExecutor(threads) as pool:
            try:
                return list(pool.map(one, range(len(work))))
            except Cancelled:
                raise errors[0] from None  # the failure that made the other items give up
            finally:
                failed.set()  # so that Ctrl-C does not wait for the other items


def resolve(run: Run | None, seed: int | None = None) -> Run:
    """The run that a public function works with."""
    if not isinstance(run, Run | None):  # as in fit(X, y)
        raise KauriError(f'Expected a Run, not {type(run).__name__}. Name a column of the data as in target="price".')
    return (run or Run()).part(seed=seed)


@lru_cache(1024)
def _seed_of_item(seed: int, index: int) -> int:
    return int(np.random.SeedSequence([seed % 2**64, index]).generate_state(1)[0])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _single_threaded_blas(run: Run) -> AbstractContextManager[Any]:
    """Even for one job: BLAS rounds its sums differently on several threads. The outermost `map` sets the limit."""
    return nullcontext() if run._abandoned else _blas().limit(limits=1, user_api="blas")


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
