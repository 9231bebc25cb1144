"""An experiment's cells under one measure: means, tests against the baseline, wins and ranks."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from algorithms.core import Bools, Column, Exhibit, Floats, Ints, Table, wording
from algorithms.evaluation.criteria import Criterion
from algorithms.experiments.experiment import Experiment, ExperimentDesign
from algorithms.experiments.measures import CRITERIA
from algorithms.experiments.scores import CellScore, criterion_of
from workbench.views.base.charts import Axis, Chart, Series

MARKS = {1: "▲", -1: "▼"}


@dataclass(frozen=True, eq=False)
class Entry(CellScore):
    """A cell's score in words."""

    @property
    def mark(self) -> str:
        return MARKS.get(self.verdict or 0, "")

    def figure(self) -> str:
        if self.cell is None or self.failure:
            return "failed" if self.failure else ""
        return "?" if math.isnan(self.mean) else _mean_text(self.criterion, self.mean, self.deviation)

    def finding(self) -> str:
        """Against the baseline, in words."""
        if self.test is None:
            return ""
        words = {1: "Better than", 0: "No clear difference from", -1: "Worse than"}[self.verdict or 0]
        p_value = "p < 0.001" if self.test.p_value < 0.001 else f"p = {self.test.p_value:.3f}"
        sign = "+" if self.test.difference >= 0 else ""
        difference = sign + _mean_text(self.criterion, self.test.difference, self.test.margin)
        unit = " points" if self.criterion.style == "percent" else ""
        sureness = wording.number(100 * (1 - self.test.level), 6)
        return f"{words} the reference: {difference}{unit} ({sureness}% interval), {p_value}."


class Standings:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.criteria = [
            criterion_of(experiment.measure, subject, task)
            for subject, task in zip(experiment.subjects, experiment.tasks, strict=True)
        ]
        self.learners = [learner.notation().removesuffix("()") for learner in experiment.learners]
        self.entries = [Entry.of_row(experiment, row) for row in range(len(experiment.subjects))]

    @property
    def headings(self) -> list[str]:
        marked = self.experiment.baseline if len(self.learners) > 1 else None
        headings = []
        for column, (name, learner) in enumerate(zip(self.learners, self.experiment.learners, strict=True)):
            if learner.is_shaped_by_hand:
                name = f"(optimistic) {name}"
            headings.append(f"{name} (reference)" if column == marked else name)
        return headings

    @property
    def row_names(self) -> list[str]:
        """With their tests and measures, where those differ."""
        rows, mixed = zip(self.experiment.subjects, self.criteria, strict=True), len(set(self.criteria)) > 1
        return [
            subject.name + subject.test_label() + (f", {_heading(criterion)}" if mixed else "")
            for subject, criterion in rows
        ]

    def caption(self) -> str:
        experiment, measures = self.experiment, " or ".join(dict.fromkeys(_heading(each) for each in self.criteria))
        design = " or ".join(dict.fromkeys(map(_design_text, experiment.designs)))
        return f"{measures}: mean ± standard deviation over {design}, seed {experiment.seed}."

    def legend(self) -> str:
        level = wording.exact(self.experiment.level)
        return f"▲ better, ▼ worse than the reference (corrected resampled t-test, {level})."

    def record(self, column: int) -> tuple[int, int, int] | None:
        """Wins, ties and losses against the baseline."""
        verdicts = [row[column].verdict for row in self.entries if row[column].test]
        return (verdicts.count(1), verdicts.count(0), verdicts.count(-1)) if verdicts else None

    @cached_property
    def _ranked(self) -> tuple[Bools, Floats]:
        """The learners that have any figure, and their losses on the data sets on which they all have one."""
        if not self.entries or not self.learners:
            return np.zeros(len(self.learners), np.bool_), np.empty((0, 0))
        signs = [[-1 if criterion.higher_is_better else 1] for criterion in self.criteria]
        means = np.array([[entry.mean for entry in row] for row in self.entries]) * signs
        ranked = ~np.isnan(means).all(axis=0)
        return ranked, means[:, ranked][~np.isnan(means[:, ranked]).any(axis=1)]

    @cached_property
    def mean_ranks(self) -> Floats:
        """1 is best, and ties share."""
        (ranked, whole), ranks = self._ranked, np.full(len(self.learners), np.nan)
        if whole.size:
            ours, theirs = whole[:, :, None], whole[:, None, :]
            tied = np.isclose(ours, theirs, rtol=1e-12, atol=0)
            ranks[ranked] = (((theirs < ours) & ~tied).sum(axis=2) + (tied.sum(axis=2) + 1) / 2).mean(axis=0)
        return ranks

    @property
    def total_names(self) -> tuple[str, str]:
        _, whole = self._ranked
        partly = bool(whole.size) and len(whole) < len(self.entries)
        return "Win/tie/loss", "Mean rank" + (f" (on {len(whole):,} of {len(self.entries):,})" if partly else "")

    def totals(self) -> list[list[str]]:
        """A row of text for each of `total_names`."""
        records = ["/".join(map(str, self.record(column) or ())) for column in range(len(self.learners))]
        return [records, ["" if math.isnan(rank) else f"{rank:.2f}" for rank in self.mean_ranks]]

    def failures(self) -> list[str]:
        return [f"{name} failed on {data}. {entry.failure}" for data, name, entry in self.listed() if entry.failure]

    def listed(self) -> list[tuple[str, str, Entry]]:
        """Each entry, after the names of its data and its learner."""
        return [
            (subject.name, name, entry)
            for subject, row in zip(self.experiment.subjects, self.entries, strict=True)
            for name, entry in zip(self.learners, row, strict=True)
        ]

    def fold_exhibits(self, row: int, column: int) -> list[Exhibit]:
        """A finished cell's folds, beside those of the baseline."""
        experiment, criterion = self.experiment, self.criteria[row]
        shown = [at for at in dict.fromkeys([column, experiment.baseline]) if len(self.entries[row][at].scores)]
        names = [wording.shorten(self.headings[at], 40) for at in shown]
        scores = [self.entries[row][at].scores for at in shown]
        places = np.arange(experiment.designs[row].scores)
        series = [
            Series(name, places + 1, values, "points", colour)
            for colour, (name, values) in enumerate(zip(names, scores, strict=True))
        ]
        y = Axis(criterion.title, None, "percent" if criterion.style == "percent" else "number", _padded(scores))
        columns = _fold_columns(places, experiment.designs[row].folds)
        columns += [Column(name, values, criterion.style) for name, values in zip(names, scores, strict=True)]
        x = Axis("Split" if experiment.split else "Folds of all repeats, in order", style="whole")
        return [
            Chart("Fold by fold", x, y, series),
            Table("Folds", columns),
        ]

    def every_fold(self) -> Table:
        """A row for each fold of each finished cell, with all the measures."""
        designs = [design for design in self.experiment.designs for _ in self.learners]
        finished = [bool(entry.cell and not entry.failure) for _, _, entry in self.listed()]
        designs = list(compress(designs, finished))
        done = [(data, name, entry.cell) for data, name, entry in self.listed() if entry.cell and not entry.failure]
        cells = np.repeat(np.arange(len(done)), [design.scores for design in designs])
        places = np.arange(len(cells)) - np.searchsorted(cells, cells)
        folds = np.array([design.folds for design in designs], np.int64)[cells]
        columns = [
            Column("data", cells, labels=[data for data, _, _ in done]),
            Column("learner", cells, labels=[name for _, name, _ in done]),
            *(replace(c, title=c.title.lower()) for c in _fold_columns(places, folds)),
        ]
        for key in CRITERIA:
            columns.append(Column(key, np.concatenate([np.empty(0), *(c.scores(key) for _, _, c in done)]), "number"))
        return Table("Folds", columns)


def _design_text(design: ExperimentDesign) -> str:
    if design.protocol.mode == "split":
        return f"{wording.count(design.repeats, 'split')} with {wording.number(design.protocol.amount, 6)}% to train"
    return f"{design.folds:,} folds × {wording.count(design.repeats, 'repeat')}"


def _heading(criterion: Criterion) -> str:
    return f"{criterion.title} (%)" if criterion.style == "percent" else criterion.title


def _mean_text(criterion: Criterion, mean: float, deviation: float) -> str:
    """A digit finer than a single result, and with the unit left to the heading."""
    if criterion.style == "percent":
        figures = [f"{100 * value:.2f}" for value in (mean, deviation)]
    elif criterion.style == "probability":
        figures = [f"{value:.3f}" for value in (mean, deviation)]
    else:
        figures = [wording.number(mean), wording.number(deviation, 3)]
    return figures[0] if math.isnan(deviation) else " ± ".join(figures)


def _padded(scores: list[Floats]) -> tuple[float, float] | None:
    """With room for whole marks in a low chart."""
    every = np.concatenate(scores)
    known = every[np.isfinite(every)].tolist()
    margin = 0.12 * (max(known) - min(known)) if known else 0
    return (min(known) - margin, max(known) + margin) if 0 < margin < math.inf else None


def _fold_columns(places: Ints, folds: int | Ints) -> list[Column]:
    return [Column("Repeat", places // folds + 1, "whole"), Column("Fold", places % folds + 1, "whole")]
