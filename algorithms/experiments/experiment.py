"""Learners by data sets: what is to be compared, and the cells that are finished."""

import hashlib
import io
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.checks.check import check_data
from algorithms.checks.finding import CHOSEN_BY_HAND, Finding
from algorithms.core import Dataset, Floats, KauriError, Learner, Run, Stored, Task, require, wording
from algorithms.core.filter import Edit, Filter
from algorithms.core.kinds import choose_task, settle_target
from algorithms.core.options import LARGEST_WHOLE
from algorithms.core.version import VERSION
from algorithms.evaluation.checked import heeding
from algorithms.evaluation.protocols import Protocol
from algorithms.evaluation.significance import LEVEL
from algorithms.meta.wrappers.filtered import Filtered

MOST_REPEATS = 1000


class ExperimentDesign(NamedTuple):
    """How one row of the table is tested."""

    protocol: Protocol
    repeats: int

    @property
    def folds(self) -> int:
        return 1 if self.protocol.mode == "split" else int(self.protocol.amount)

    @property
    def scores(self) -> int:
        return self.folds * self.repeats


@dataclass(frozen=True, eq=False)
class Subject(Stored, tag="experiment-data"):
    """A row of the table: data, the steps that are fitted in each of its folds, and which rows belong together."""

    name: str
    data: Dataset
    fingerprint: str
    filters: tuple[Filter, ...] = ()
    asked: Protocol = field(default_factory=Protocol)  # by group, time and so on; the folds are the experiment's
    found: tuple[Finding, ...] = ()  # by the check of the data

    @staticmethod
    def of(name: str, data: Dataset, filters: tuple[Filter, ...] = ()) -> "Subject":
        data.schema.require_target("An experiment")
        return Subject(name, data, fingerprint_of(data), filters)

    def check(self) -> None:
        require(self.asked.mode == "cv" and self.most_folds >= 0, "the test of the experiment's data")

    def checked(self, run: Run) -> "Subject":
        """With what the check of the data finds. If its target cannot be learnt, its cells will say so."""
        if (task := _task_of(self.data, [])) is None:
            return self
        settled = settle_target(self.data, [task], "", run.part(0, quiet=True))
        return replace(self, found=check_data(settled, run))

    def tested_by(self, asked: Protocol) -> "Subject":
        subject = replace(self, asked=asked)
        try:
            subject.check()
        except KauriError as error:
            raise KauriError(f"{self.name}: {error}") from None
        return subject

    def edited(self, edit: Edit, run: Run) -> "Subject":
        data = edit.apply(self.data, run)
        return replace(self, data=data, fingerprint=fingerprint_of(data)).checked(run.part(0))

    @cached_property
    def _heeded(self) -> tuple[Protocol, list[Finding]]:
        return heeding(self.asked, self.found, self.data)

    @property
    def findings(self) -> list[Finding]:
        """Each with what the test does about it."""
        return [finding for finding in self._heeded[1] if finding.kind != "aside"]

    @property
    def is_flattered(self) -> bool:
        return any(finding.flatters for finding in self.findings)

    @cached_property
    def most_folds(self) -> int:
        """That its groups or times can fill; 0 without those."""
        blocks = self._heeded[0].blocked(self.data).blocks
        return 0 if blocks is None else max(blocks.take(self.data.usable()).most_folds(), 0)

    def design(self, folds: int, repeats: int, split: float = 0) -> ExperimentDesign:
        """Where every seed gives the same folds, a repeat would count the same evidence twice."""
        protocol = self._heeded[0]
        if split:
            return ExperimentDesign(replace(protocol, mode="split", amount=split), 1 if protocol.time else repeats)
        takes_all = 2 <= self.most_folds <= folds
        protocol = replace(protocol, amount=self.most_folds if takes_all else folds)
        return ExperimentDesign(protocol, 1 if protocol.time or takes_all else repeats)

    def test_label(self) -> str:
        """To follow its name. Empty for shuffled folds that suit the data."""
        label = self._heeded[0].short_blocks_text()
        return f"{label} (optimistic)" if self.is_flattered else label

    def wrap(self, learner: Learner) -> Learner:
        """A learner that came from a result may have these very steps around it already."""
        has_steps = isinstance(learner, Filtered) and learner.filters == self.filters
        return Filtered(filters=self.filters, base=learner) if self.filters and not has_steps else learner


@dataclass(frozen=True, eq=False)
class Cell(Stored, tag="experiment-cell"):
    """One learner's folds on one data set. Its key stands for the whole set-up, alike in every version."""

    key: str
    measures: tuple[str, ...] = ()
    figures: Floats = field(default_factory=lambda: np.empty((0, 0)))  # folds, repeat after repeat, by measures
    failure: str = ""
    warnings: tuple[str, ...] = ()
    version: str = VERSION

    @property
    def is_final(self) -> bool:
        """Another version's figures are shown, but a new run replaces them, since a learner may have been corrected."""
        return not self.failure and self.version == VERSION

    def check(self) -> None:
        require(self.figures.shape[1:] == (len(self.measures),), "a cell of an experiment")

    def scores(self, measure: str) -> Floats:
        if measure not in self.measures:
            return np.full(len(self.figures), np.nan)
        return self.figures[:, self.measures.index(measure)]


@dataclass(frozen=True, eq=False)
class Experiment(Stored, tag="experiment"):
    """It keeps the cells of earlier set-ups too, so whatever is put back needs no second run."""

    subjects: tuple[Subject, ...] = ()
    learners: tuple[Learner, ...] = ()
    folds: int = 10
    repeats: int = 10
    seed: int = 1
    cells: tuple[Cell, ...] = ()
    measure: str = ""  # a key of CRITERIA; by default accuracy or RMSE, as each target needs
    baseline: int = 0
    split: float = 0.0  # above 0, each repeat is one split that trains on this percentage, and `folds` is idle
    level: float = LEVEL  # of the t-test

    def __post_init__(self) -> None:
        Protocol("cv", self.folds)
        if self.split:
            Protocol("split", self.split)
        if not 0 < self.level <= 0.5:
            raise KauriError(f"The significance level must be above 0 and at most 0.5, such as 0.05, not {self.level}.")
        if not 1 <= self.repeats <= MOST_REPEATS:
            raise KauriError(f"The number of repeats must be from 1 to {MOST_REPEATS:,}, not {self.repeats}.")

    def check(self) -> None:
        require(0 <= self.baseline < max(len(self.learners), 1), "the reference of the experiment")
        require(max(abs(self.seed), self.folds) <= LARGEST_WHOLE, "the design of the experiment")

    @cached_property
    def tasks(self) -> tuple[Task | None, ...]:
        """What each target is taken for, once for its whole row. None if it cannot be learnt at all."""
        return tuple(_task_of(each.data, map(each.wrap, self.learners)) for each in self.subjects)

    @cached_property
    def designs(self) -> tuple[ExperimentDesign, ...]:
        return tuple(subject.design(self.folds, self.repeats, self.split) for subject in self.subjects)

    def design_notes(self) -> list[str]:
        """A sentence for each data set whose rows are not simply shuffled, and one if a tree was made by hand."""
        notes = [CHOSEN_BY_HAND.text] if any(learner.is_shaped_by_hand for learner in self.learners) else []
        for subject, design in zip(self.subjects, self.designs, strict=True):
            if design.protocol.has_blocks:
                note = f"{subject.name}: {design.protocol.text()}, {wording.count(design.repeats, 'repeat')}"
                if design.repeats < self.repeats:
                    note += ", since more would have the same folds"
                notes.append(f"{note}.")
        return notes

    @cached_property
    def keys(self) -> list[list[str]]:
        def key(subject: Subject, task: Task | None, design: ExperimentDesign, learner: Learner) -> str:
            notation = subject.wrap(learner).notation()  # without defaults, so that a new option changes nothing
            facts: tuple[object, ...] = subject.fingerprint, task, notation, design.folds, design.repeats, self.seed
            if design.protocol.has_blocks:
                facts += design.protocol.group, design.protocol.time, design.protocol.duplicates
            if self.split:
                facts += "split", float(self.split)
            return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]

        rows = zip(self.subjects, self.tasks, self.designs, strict=True)
        return [[key(*row, learner) for learner in self.learners] for row in rows]

    @cached_property
    def _by_key(self) -> dict[str, Cell]:
        return {cell.key: cell for cell in self.cells}

    def cell(self, row: int, column: int) -> Cell | None:
        cell = self._by_key.get(self.keys[row][column])
        return cell if cell and (cell.failure or len(cell.figures) == self.designs[row].scores) else None

    def with_cells(self, cells: Iterable[Cell]) -> "Experiment":
        return replace(self, cells=tuple({cell.key: cell for cell in (*self.cells, *cells)}.values()))

    def without_learner(self, column: int) -> "Experiment":
        baseline = 0 if column == self.baseline else self.baseline - (column < self.baseline)
        return replace(self, learners=self.learners[:column] + self.learners[column + 1 :], baseline=baseline)


def fingerprint_of(data: Dataset) -> str:
    """Checkpoints know their data by this, so what goes into it must never change."""
    attributes = [(a.name, a.kind, a.values, a.identifier, a.settled, a.day_first) for a in data.schema.attributes]
    digest = hashlib.sha256(json.dumps([attributes, data.schema.target_index]).encode() + b"\n")
    for array in (*data.columns, data.weights, data.row_numbers):
        stream = io.BytesIO()
        np.save(stream, array, allow_pickle=False)
        digest.update(stream.getbuffer())
    return digest.hexdigest()


def _task_of(data: Dataset, learners: Iterable[Learner]) -> Task | None:
    """Whole numbers can be classes or amounts. They are what all the learners accept, or else the earlier ones."""
    tasks: frozenset[Task] = frozenset(["class", "number"])
    for learner in learners:
        tasks = tasks & learner.tasks() or tasks
    for allowed in (tasks, frozenset[Task](["class", "number"])):
        try:
            return choose_task(data, allowed, "")
        except KauriError:
            continue
    return None
