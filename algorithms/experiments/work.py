"""A piece of an experiment, and how it travels to another process or machine: as JSON and plain arrays."""

import io
import json
import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, astuple, dataclass, field
from functools import cache, lru_cache

import numpy as np

from algorithms import registry
from algorithms.core import Attribute, Cancelled, Dataset, KauriError, Learner, Run, Schema, Task
from algorithms.core.arrays import read_only
from algorithms.core.blocks import Fold
from algorithms.evaluation.evaluate import score_fold
from algorithms.evaluation.protocols import Protocol
from algorithms.experiments.measures import fold_figures
from algorithms.rehearsal import rehearse


@dataclass(frozen=True)
class Piece:
    """Some folds of one repeat. They get the rows and seeds that `evaluate` gives them under this seed."""

    learner: str
    folds: int
    seed: int
    start: int
    stop: int

    def pack(self) -> bytes:
        return json.dumps(astuple(self)).encode()

    @staticmethod
    def unpack(packed: bytes) -> "Piece":
        return Piece(*json.loads(packed))


@dataclass(frozen=True)
class Outcome:
    """The figures of each fold, up to the one that failed."""

    figures: list[list[float]] = field(default_factory=list)
    failure: str = ""
    warnings: list[str] = field(default_factory=list)  # of the first fold, which the others would repeat

    def pack(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @staticmethod
    def unpack(packed: bytes) -> "Outcome":
        return Outcome(**json.loads(packed))


class Bench:
    """Works on the pieces of one data set, whose target is settled."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._latest: tuple[tuple[int, int], Sequence[Fold]] | None = None

    def perform(self, piece: Piece, run: Run) -> Outcome:
        figures: list[list[float]] = []
        warnings: list[str] = []
        try:
            learner = _learner_of(piece.learner)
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

    def _folds(self, piece: Piece, run: Run) -> Sequence[Fold]:
        latest, key = self._latest, (piece.folds, piece.seed)
        if latest is None or latest[0] != key:
            latest = self._latest = key, Protocol("cv", piece.folds).folds(self.data, run.part(0))
        return latest[1]


def load_kernels(notation: str, task: Task) -> None:
    with suppress(Exception):  # the learner's own cells will report it
        rehearse(_learner_of(notation), task)


def one_blas_thread() -> AbstractContextManager[object]:
    """A sum's last digits depend on how many threads share it. This reaches only the libraries that are loaded."""
    from threadpoolctl import threadpool_limits

    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit


def _learner_of(notation: str) -> Learner:
    learner = registry.parse_stored(notation)
    assert isinstance(learner, Learner)
    return learner


def _reason(error: Exception) -> str:
    if isinstance(error, KauriError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer rows or columns, or fewer jobs."
    logging.getLogger("kauri").error("A fold of an experiment failed", exc_info=error)
    return f"This failed through a fault in Kauri ({type(error).__name__}: {error})."


def pack_data(data: Dataset) -> bytes:
    """Without its name, so that the same rows always give the same bytes."""
    stream = io.BytesIO()
    attributes = [astuple(attribute) for attribute in data.schema.attributes]
    stream.write(json.dumps([attributes, data.schema.target_index]).encode() + b"\n")
    for array in (*data.columns, data.weights, data.row_numbers):
        np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


@lru_cache(maxsize=1)
def _bench_of(packed: bytes) -> Bench:
    stream = io.BytesIO(packed)
    described, target = json.loads(stream.readline())
    attributes = tuple(Attribute(name, kind, tuple(values), *rest) for name, kind, values, *rest in described)
    *columns, weights, numbers = (read_only(np.load(stream, allow_pickle=False)) for _ in range(len(attributes) + 2))
    return Bench(Dataset(Schema(attributes, target), tuple(columns), weights, numbers))


@cache
def _prepare_process(notation: str, task: Task) -> None:
    load_kernels(notation, task)
    one_blas_thread()  # for good, since other threads of a Dask worker may be in the middle of a piece


def perform_packed(data: bytes, packed_piece: bytes) -> bytes:
    """What another process or machine is asked to call."""
    bench, piece = _bench_of(data), Piece.unpack(packed_piece)
    _prepare_process(piece.learner, bench.data.schema.task)
    return bench.perform(piece, Run(jobs=1, on_warning=None)).pack()
