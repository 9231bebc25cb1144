"""A model with its tested predictions, their figures and the baseline's."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from algorithms.checks.finding import Finding
from algorithms.core import (
    Dataset,
    Floats,
    Learner,
    Model,
    Predictions,
    Run,
    Stored,
    Task,
    require,
    require_amounts,
    wording,
)
from algorithms.core.blocks import Fold
from algorithms.core.budget import Budget
from algorithms.evaluation.costing import Bill
from algorithms.evaluation.criteria import CRITERIA, Criterion, criterion_named, default_criterion
from algorithms.evaluation.measures import Measures, constant_answers, ratio
from algorithms.evaluation.policy import costs_of
from algorithms.evaluation.protocols import Protocol
from algorithms.filters.filtered import Filtering

Kept = TypeVar("Kept")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Evaluation(Stored, tag="evaluation"):
    """`model` learnt from all the data; the figures pool the predictions of all folds."""

    model: Model
    protocol: Protocol
    predictions: Predictions
    measures: Measures
    baseline: Measures  # of always answering the commonest class or the mean, on the same folds
    baseline_answer: str
    tested: Dataset
    data: Dataset | None = None  # what the model learnt from; a loaded model has none
    learner: Learner | None = None
    seed: int = 1
    seconds: dict[str, float] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()  # of the check of the data, worst first
    on_unseen_subjects: Measures | None = None  # if an input seems to name subjects, and they are clearly harder
    estimate_632: float | None = None  # for the bootstrap: accuracy or RMSE mixed with that in training
    fold_models: tuple[Model, ...] = ()
    measure: str = ""  # the headline measure that the user chose, if any
    chose_model: bool = False  # these predictions are those by which the model was chosen

    def check(self) -> None:
        classes, folds, confusion = self.predictions.classes, self.predictions.folds, self.measures.confusion
        wanted_shape = (len(classes), len(classes)) if classes else ()
        require((() if confusion is None else confusion.shape) == wanted_shape, "a confusion matrix")
        if confusion is not None:
            require_amounts(confusion, "a confusion matrix")
        require(tuple(self.measures.per_class or ()) == classes and len(self.predictions) > 0, "an evaluation")
        require(self.predictions.labelled().all() and self.predictions.weights.any(), "an evaluation")
        require(np.isin(self.predictions.row_numbers, self.tested.row_numbers), "the list of tested rows")
        require(self.protocol.mode != "cv" or self.protocol.amount <= len(self.tested), "the number of folds")
        most_folds = len(self.fold_models) or max(len(self.tested), self.protocol.amount)
        require(folds is None or folds.max() < most_folds, "the number of folds")
        require(not self.measure or self.measure in CRITERIA, "the headline measure")

    def __repr__(self) -> str:
        return f"<Evaluation by {self.protocol.text()}: {self.criterion.name} {wording.number(self.score())}>"

    @property
    def task(self) -> Task:
        return "class" if self.predictions.classes else "number"

    @property
    def criterion(self) -> Criterion:
        """The headline measure: the chosen one, unless these rows leave it undefined."""
        if self.measure and not math.isnan(self.score(self.measure)):
            return CRITERIA[self.measure]
        return default_criterion(self.measures.class_sizes)

    def judged_by(self, measure: str | None) -> "Evaluation":
        """The same test under another headline measure. Without one, the measure suits the target."""
        key = criterion_named(measure, self.task).key if measure else ""
        if key == self.measure:
            return self
        judged = replace(self, measure=key)
        vars(judged)["memory"] = self.memory
        return judged

    def with_budget(self, budget: Budget | None) -> "Evaluation":
        """The same test, with a model that ranks its scored lists by this budget."""
        return replace(self, model=self.model.with_budget(budget))

    def score(self, measure: str | None = None) -> float:
        """Of all the predictions, by the headline measure or another. NaN where it is undefined."""
        criterion = self._criterion(measure)
        value = criterion.among(self.measures)
        if math.isnan(value):  # a stored result may be older than the measure
            return self.latest(f"score {criterion.key}", None, lambda: criterion.of(self.predictions))
        return value

    def baseline_score(self, measure: str | None = None) -> float:
        criterion = self._criterion(measure)
        value = criterion.among(self.baseline) if criterion.chance is None else criterion.chance
        if math.isnan(value):
            return criterion.of(constant_answers(self.predictions, self.model.origin.prior))
        return value

    def scores_by_fold(self, measure: str | None = None) -> Floats:
        """Empty unless there are folds of several rows."""
        criterion, folds = self._criterion(measure), self.predictions.folds
        if folds is None or self.protocol.mode not in ("cv", "bootstrap"):
            return np.empty(0)

        def work() -> Floats:
            ends = np.cumsum(np.bincount(folds, minlength=int(self.protocol.amount)))
            groups = np.split(np.argsort(folds, kind="stable"), ends[:-1])
            bare = replace(self.predictions, identifiers=())
            return np.array([criterion.of(bare.take(rows)) for rows in groups])

        return self.latest(f"folds {criterion.key}", None, work)

    def deviation(self, measure: str | None = None) -> float:
        """Of the folds' scores; NaN without two of them."""
        spread = spread_of(self.scores_by_fold(measure))
        return spread[1] if spread else math.nan

    def _criterion(self, measure: str | None) -> Criterion:
        return criterion_named(measure, self.task) if measure else self.criterion

    @property
    def is_flattered(self) -> bool:
        """Whether the data has something that this test does not allow for."""
        return any(finding.flatters for finding in self.findings)

    @property
    def is_in_doubt(self) -> bool:
        return any(finding.casts_doubt for finding in self.findings)

    def test_text(self, short: bool = False) -> str:
        if self.chose_model:
            return "inner folds (optimistic)"
        text = self.protocol.short_text() if short else self.protocol.text()
        return f"{text} (optimistic)" if self.is_flattered and "(optimistic)" not in text else text

    @property
    def cost(self) -> float | None:
        """Of all its decisions, if the model has costs."""
        return self.bill.total if self.bill else None

    @property
    def bill(self) -> Bill | None:
        """Under the model's own costs, if it has costs or a threshold."""
        policy = costs_of(self.model)
        return self.latest("bill", policy, lambda: Bill.of(self.predictions, policy)) if policy else None

    @property
    def headline_bill(self) -> Bill | None:
        """A model with costs is judged by them, until the user chooses a measure."""
        return None if self.measure else self.bill

    @property
    def relative_absolute_error(self) -> float | None:
        return ratio(self.measures.mae, self.baseline.mae)

    @property
    def root_relative_squared_error(self) -> float | None:
        return ratio(self.measures.rmse, self.baseline.rmse)

    @property
    def fold_scores(self) -> Floats:
        """Each fold's accuracy or RMSE, whatever the headline measure is."""
        return self.scores_by_fold("accuracy" if self.predictions.classes else "rmse")

    @property
    def fold_spread(self) -> tuple[float, float] | None:
        return spread_of(self.fold_scores)

    @cached_property
    def folds(self) -> Sequence[Fold]:
        if not self.protocol.resamples or self.learner is None or self.data is None:
            return ()
        return self.protocol.folds(self.tested, Run(seed=self.seed, on_warning=None))

    @cached_property
    def memory(self) -> dict[Hashable, Any]:
        """What its views have worked out so far."""
        return {}

    def latest(self, name: str, key: Hashable, work: Callable[[], Kept]) -> Kept:
        """Remembered for the last key only, since it is as large as the predictions."""
        known = self.memory.get(name)
        if known is None or known[0] != key:
            known = self.memory[name] = key, work()
        kept: Kept = known[1]
        return kept

    def model_of_fold(self, fold: int, run: Run) -> Model:
        if self.fold_models:
            return self.fold_models[fold]
        if not self.protocol.resamples or self.learner is None or self.data is None:
            return self.model
        seeded = run.part(seed=self.seed, quiet=True)
        learner = (
            self.learner.base if self.protocol.filters_on_all and isinstance(self.learner, Filtering) else self.learner
        )
        return learner.fit(self.tested.take(self.folds[fold].training), seeded.item(fold, 1.0))


def spread_of(scores: Floats) -> tuple[float, float] | None:
    """The mean and the sample deviation of the scores that are defined."""
    known = scores[np.isfinite(scores)]
    if len(known) < 2:
        return None
    scale = float(np.abs(known).max()) or 1.0
    return float(np.mean(known / scale)) * scale, float(np.std(known / scale, ddof=1)) * scale
