"""A model's prediction as one more input."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from algorithms.core import Array, Attribute, Dataset, Floats, Learner, Model, Option, Run, Task, require, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.schema import distinct_names
from algorithms.meta.out_of_fold import out_of_fold
from algorithms.meta.steps.usual import USUAL_HELP, usual_learner


@dataclass(frozen=True, kw_only=True)
class AddPrediction(Filter):
    """Add a learner's prediction as a new attribute.

    A training row gets the prediction of a model that did not learn from it. Otherwise the new attribute would look
    far better in training than it is on new rows.
    """

    aliases = ("AddClassification",)

    learner: Annotated[Learner | None, Option(f"The learner that predicts. {USUAL_HELP}")] = None
    probabilities: Annotated[bool, Option("Also add the probability of each class.")] = False
    folds: Annotated[int, Option("The number of inner folds for the training rows.", low=2, advanced=True)] = 5

    @property
    def supervised(self) -> bool:
        return True

    def tasks(self) -> frozenset[Task]:
        return self.learner.tasks() if self.learner else super().tasks()

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Predicting":
        learner, unread = self.learner or usual_learner(data), tuple(sorted({*data.schema.inputs} - {*indices}))
        model = learner.fit(data.without(unread), run.part(1))
        return Predicting(data.schema.for_model, model, learner, unread, self.probabilities, self.folds, run.seed)


@dataclass(frozen=True, eq=False)
class Predicting(FittedFilter, tag="predicting"):
    model: Model  # of all the training rows
    learner: Learner
    unread: tuple[int, ...]
    probabilities: bool
    folds: int
    seed: int

    def check(self) -> None:
        require(set(self.unread) <= set(self.schema.inputs) and self.folds >= 2, "an added prediction")
        require(self.model.schema.target == self.schema.target, "an added prediction")

    @cached_property
    def added(self) -> list[Attribute]:
        """The prediction, and then any probabilities."""
        target, classes = self.schema.target, self.schema.classes if self.probabilities else ()
        wanted = [f"predicted {target.name}", *(f"probability of {label}" for label in classes)]
        name, *others = distinct_names(wanted, self.schema.names)
        return [Attribute(name, target.kind, target.values), *map(Attribute, others)]

    @property
    def keeps_rows(self) -> bool:
        return self.model.keeps_rows

    def apply(self, data: Dataset, run: Run) -> Dataset:
        return self._with(data, *self._answers(data, run))

    def apply_to_training(self, data: Dataset, run: Run) -> Dataset:
        """A row that no inner fold tests, such as the earliest by time, gets a missing value."""
        usable = data.usable()
        scores = np.full((len(data), len(self.schema.classes) or 1), np.nan)
        decisions = np.full(len(data), -1.0 if self.schema.classes else np.nan)
        if not usable.all():
            scores[~usable], decisions[~usable] = self._answers(data.take(~usable), run.part(0))
        if usable.sum() >= 2:
            rows = data.take(usable).without(self.unread)
            said = out_of_fold([self.learner], rows, self.folds, run.part(seed=self.seed))
            tested = np.flatnonzero(usable)[said.positions]
            scores[tested], decisions[tested] = said.scores[0], said.decisions[0]
        return self._with(data, scores, decisions)

    def _answers(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        scores, decisions = self.model.answer(self.model.conformed(data.without(self.unread), run, ()), run)
        return scores[:, : len(self.schema.classes) or 1], decisions

    def _with(self, data: Dataset, scores: Floats, decisions: Array) -> Dataset:
        columns = [decisions, *scores.T][: len(self.added)]
        return data.with_added(list(zip(self.added, columns, strict=True)))

    def sources(self, names: Collection[str]) -> set[str]:
        added = {attribute.name for attribute in self.added}
        if added.isdisjoint(names):
            return set(names)
        return (set(names) - added) | {self.model.schema[index].name for index in self.model.uses()}

    def summary(self) -> str:
        return f"{wording.listing((attribute.name for attribute in self.added), 3)} added, by {self.learner.name}"

    def describe(self) -> str:
        return self.model.describe()
