"""An experiment's cells under one measure, each tested against the baseline."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from algorithms.core import Floats, Run, Task
from algorithms.core.kinds import settle_target
from algorithms.evaluation.criteria import Criterion, criterion_for
from algorithms.evaluation.significance import PairedTest, corrected_t_test, tested_per_trained
from algorithms.experiments.experiment import Cell, Experiment, Subject
from algorithms.experiments.measures import CRITERIA

VERDICTS = {1: "win", 0: "tie", -1: "loss", None: None}


@dataclass(frozen=True, eq=False)
class CellScore:
    """Folds in which the measure is undefined are left out."""

    cell: Cell | None  # None until it has been run
    criterion: Criterion
    scores: Floats
    mean: float = math.nan
    deviation: float = math.nan
    test: PairedTest | None = None

    @classmethod
    def of(cls, cell: Cell | None, criterion: Criterion) -> Self:
        scores = cell.scores(criterion.key) if cell else np.empty(0)
        if criterion.key == "mape" and np.isnan(scores).any():  # the folds without a 0 would flatter
            scores = np.full(len(scores), np.nan)
        known = scores[np.isfinite(scores)]
        if not len(known):
            return cls(cell, criterion, scores)
        scale = float(np.abs(known).max()) or 1.0
        deviation = float(np.std(known / scale, ddof=1)) * scale if len(known) > 1 else math.nan
        return cls(cell, criterion, scores, float(np.mean(known / scale)) * scale, deviation)

    @property
    def failure(self) -> str:
        return self.cell.failure if self.cell else ""

    @property
    def verdict(self) -> int | None:
        """1 for a win over the baseline, -1 for a loss, 0 for no clear difference."""
        if self.test is None:
            return None
        return self.test.is_significant * (1 if (self.test.difference > 0) == self.criterion.higher_is_better else -1)

    @classmethod
    def of_row(cls, experiment: Experiment, row: int) -> list[Self]:
        criterion = criterion_of(experiment.measure, experiment.subjects[row], experiment.tasks[row])
        entries = [cls.of(experiment.cell(row, at), criterion) for at in range(len(experiment.learners))]
        share = tested_per_trained(experiment.designs[row].protocol)
        for column, entry in enumerate(entries):
            reference = entries[experiment.baseline].scores
            if column != experiment.baseline and len(entry.scores) and len(reference):
                test = corrected_t_test(entry.scores, reference, share, experiment.level)
                entries[column] = replace(entry, test=test)
        return entries

    def record(self) -> dict[str, object]:
        return {
            "measure": self.criterion.key,
            "mean": self.mean,
            "std": self.deviation,
            "p_value": self.test.p_value if self.test else None,
            "verdict": VERDICTS[self.verdict],
            "error": self.failure or None,
        }


def criterion_of(key: str, subject: Subject, task: Task | None) -> Criterion:
    """The chosen measure where it applies, and elsewhere the one that suits the target."""
    if key in CRITERIA and (task is None or task in CRITERIA[key].tasks):
        return CRITERIA[key]
    if task is None:
        return CRITERIA["accuracy"]
    return criterion_for(settle_target(subject.data, [task], "", Run(on_warning=None)))
