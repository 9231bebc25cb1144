"""A piece of an experiment, worked out here or in another process."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from algorithms.core import Cancelled, Dataset, KauriError, Learner, Run, Task
from algorithms.core.blocks import Fold
from algorithms.core.notation import parse_stored
from algorithms.core.rehearsal import rehearse
from algorithms.evaluation.evaluate import score_fold
from algorithms.evaluation.protocols import Protocol
from algorithms.experiments.measures import fold_figures


@dataclass(frozen=True)
class FoldBatch:
    """Some folds of one repeat. They get the rows and seeds that `evaluate` gives them under this seed."""

    learner: str
    folds: int
    seed: int
    start: int
    stop: int
    split: float = 0.0  # above 0, the repeat is one split that trains on this percentage


@dataclass(frozen=True)
class Outcome:
    """The figures of each fold, up to the one that failed."""

    figures: list[list[float]] = field(default_factory=list)
    failure: str = ""
    warnings: list[str] = field(default_factory=list)  # of the first fold, which the others would repeat


class Bench:
    """Works on the pieces of one data set, whose target is settled."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._latest: tuple[tuple[Protocol, int], Sequence[Fold]] | None = None

    def perform(self, piece: FoldBatch, run: Run) -> Outcome:
        figures: list[list[float]] = []
        warnings: list[str] = []
        try:
            learner = parse_stored(piece.learner, Learner)
            rehearse(learner, self.data.schema.task)  # so that loading kernels is not timed as training
            seeded = run.part(0, seed=piece.seed, quiet=True).alone()
            folds = self._folds(piece, seeded)
            for index in range(piece.start, piece.stop):
                fold_run = seeded.item(index).apart(warnings.append if index == piece.start else None)
                model, predictions, seconds = score_fold(learner, self.data, folds[index], fold_run)
                figures.append(fold_figures(model, predictions, seconds, seeded))
        except Cancelled:
            raise
        except Exception as error:
            return Outcome(figures, _reason(error))
        return Outcome(figures, "", warnings)

    def _folds(self, piece: FoldBatch, run: Run) -> Sequence[Fold]:
        protocol = Protocol("split", piece.split) if piece.split else Protocol("cv", piece.folds)
        latest, key = self._latest, (protocol, piece.seed)
        if latest is None or latest[0] != key:
            latest = self._latest = key, protocol.folds(self.data, run.part(0))
        return latest[1]


def load_kernels(notation: str, task: Task) -> None:
    with suppress(Exception):  # the learner's own cells will report it
        rehearse(parse_stored(notation, Learner), task)


def one_blas_thread() -> AbstractContextManager[object]:
    """A sum's last digits depend on how many threads share it. This reaches only the libraries that are loaded."""
    from threadpoolctl import threadpool_limits

    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit


def _reason(error: Exception) -> str:
    if isinstance(error, KauriError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer rows or attributes."
    logging.getLogger("kauri").error("A fold of an experiment failed", exc_info=error)
    return f"This failed because of a fault in Kauri ({type(error).__name__}: {error})."


@lru_cache(maxsize=1)
def _bench_of(data: Dataset) -> Bench:
    # Arrays arrive writable, and for those every kernel would be compiled once more.
    return Bench(data.take(slice(None)))


@cache
def _prepare_process(notation: str, task: Task) -> None:
    load_kernels(notation, task)
    one_blas_thread()  # for good, since other threads of a Dask worker may be in the middle of a piece


def perform_elsewhere(data: Dataset, fields: Mapping[str, Any]) -> Outcome:
    """What another process or machine calls. The piece comes as plain values, which a scheduler can read."""
    piece = FoldBatch(**fields)
    _prepare_process(piece.learner, data.schema.task)
    return _bench_of(data).perform(piece, Run(jobs=1, on_warning=None))
