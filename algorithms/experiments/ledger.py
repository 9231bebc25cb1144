"""Cut an experiment's open cells into pieces, and put their outcomes together in whatever order they come."""

import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from algorithms.core import Dataset, KauriError, Run, wording
from algorithms.core.kinds import settle_target
from algorithms.experiments.experiment import Cell, Experiment
from algorithms.experiments.measures import CRITERIA
from algorithms.experiments.work import FoldBatch, Outcome

# A piece is a whole repeat, unless there would be too few to share out, or each would take long.
FEWEST_REPEATS_TO_SHARE = 40
MOST_VALUES_FOR_A_REPEAT = 100_000


class CellProgress(NamedTuple):
    """Published to the run, as is each finished `Cell`."""

    key: str
    fraction: float


@dataclass(eq=False)
class _OpenCell:
    key: str
    folds: int
    pieces: int
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.needed = self.pieces  # those after a failure are not
        self.gapless = 0  # how many from the start are in


class WorkOrder(NamedTuple):
    data: Dataset
    piece: FoldBatch
    cell: _OpenCell
    place: int

    @property
    def is_needed(self) -> bool:
        return self.place < self.cell.needed


class Ledger:
    """A cell fails with the reason of its earliest failed fold, so that the order of work never shows."""

    def __init__(self, experiment: Experiment, run: Run) -> None:
        self.cells: list[Cell] = []
        self.orders: list[WorkOrder] = []
        self._experiment, self._run, self._lock = experiment, run, threading.Lock()
        self._entered = 0
        self._keys: set[str] = set()
        for row in range(len(experiment.subjects)):
            self._plan_row(row)

    def enter(self, order: WorkOrder, outcome: Outcome) -> None:
        """Any thread may call this."""
        cell = order.cell
        with self._lock:
            self._entered += 1
            if order.is_needed:
                cell.outcomes[order.place] = outcome
                cell.needed = order.place + 1 if outcome.failure else cell.needed
                while cell.gapless in cell.outcomes:
                    cell.gapless += 1
                if cell.gapless >= cell.needed:
                    self._finish(self._assembled(cell))
                else:
                    self._run.publish(CellProgress(cell.key, len(cell.outcomes) / cell.pieces))
            self._run.announce(f"cell {min(len(self.cells) + 1, len(self._keys)):,} of {len(self._keys):,}")
            self._run.progress(self._entered / len(self.orders))

    def _plan_row(self, row: int) -> None:
        experiment, quiet = self._experiment, self._run.part(0, quiet=True)
        subject, task, design = experiment.subjects[row], experiment.tasks[row], experiment.designs[row]
        data, folds = design.protocol.blocked(subject.data), design.folds
        named = self._run.apart(lambda warning: self._run.warn(f"{subject.name}: {warning}"))
        if task:
            data = settle_target(data, [task], "", named)
        few = len(experiment.subjects) * len(experiment.learners) * experiment.repeats < FEWEST_REPEATS_TO_SHARE
        span = 1 if few or len(data) * len(data.schema) > MOST_VALUES_FOR_A_REPEAT else folds
        if subject.filters and len(set(experiment.keys[row])) < len(set(map(str, experiment.learners))):
            self._run.warn(
                f"{subject.name}: its steps are added to every learner, and then two of the learners are the same."
            )
        for column, learner in enumerate(map(subject.wrap, experiment.learners)):
            key, known = experiment.keys[row][column], experiment.cell(row, column)
            if key in self._keys or (known and known.is_final):
                continue
            self._keys.add(key)
            try:
                learner.settle(data, quiet)
                if experiment.split:
                    design.protocol.folds(data, named)
                else:
                    design.protocol.require_rows(data, named)
            except KauriError as error:
                self._finish(Cell(key, failure=str(error)))
                continue
            notation, seeds = learner.notation(full=True), range(experiment.seed, experiment.seed + design.repeats)
            pieces = [
                FoldBatch(notation, folds, seed, at, at + span, experiment.split)
                for seed in seeds
                for at in range(0, folds, span)
            ]
            cell = _OpenCell(key, folds, len(pieces))
            self.orders += [WorkOrder(data, piece, cell, place) for place, piece in enumerate(pieces)]

    def _assembled(self, cell: _OpenCell) -> Cell:
        outcomes = [cell.outcomes[place] for place in range(cell.needed)]
        figures = [fold for outcome in outcomes for fold in outcome.figures]
        if failure := outcomes[-1].failure:
            repeat, fold = divmod(len(figures), cell.folds)
            return Cell(
                cell.key, failure=f"In fold {fold + 1:,} of repeat {repeat + 1:,}: {wording.shorten(failure, 600)}"
            )
        return Cell(cell.key, tuple(CRITERIA), np.array(figures), "", tuple(outcomes[0].warnings))

    def _finish(self, cell: Cell) -> None:
        self.cells.append(cell)
        self._run.publish(cell)
