"""A finished piece of work in the result list. It never changes when the data does."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from algorithms import Stacking, Vote, registry
from algorithms.core import (
    Dataset,
    Explanation,
    Learner,
    Model,
    OptionError,
    Predictions,
    Run,
    Stored,
    require,
    wording,
)
from algorithms.evaluation.costing import amount
from algorithms.evaluation.protocols import Protocol
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.returns import raw_tested
from algorithms.inspection.ranking import RankedRows
from algorithms.learners.trees.by_hand.learner import HandTree
from algorithms.meta.wrappers.calibrated import Calibrated
from algorithms.meta.wrappers.cost_sensitive import CostSensitive
from algorithms.meta.wrappers.filtered import Filtered
from algorithms.meta.wrappers.redeciding import PICKED
from algorithms.meta.wrappers.with_range import WithRange
from algorithms.unsupervised.clusters.clusterer import Clusterer
from algorithms.unsupervised.method import Unsupervised, UnsupervisedModel
from kauri_io.formats import read_file
from kauri_io.reading import ReadOptions
from workbench.state.buffer import evaluation_buffer, model_buffer
from workbench.state.document import Recipe
from workbench.views.base.viewer import Viewer
from workbench.views.results.viewing import evaluation_viewer, viewer_of


@dataclass(frozen=True)
class NewFile(Stored, tag="new-file"):
    """A file for a trained model, and how its columns meet the model's."""

    file: str
    renames: Mapping[str, str] = field(default_factory=dict)  # from the file's name to the model's
    allow_absent: tuple[str, ...] = ()
    layout: ReadOptions = field(default_factory=ReadOptions)  # its encoding, separator, header row and sheet

    def read(self, model: Model, run: Run) -> Dataset:
        options = replace(self.layout, like=model, allow_absent=self.allow_absent, renames=self.renames)
        return read_file(self.file, options, run).data


@dataclass(frozen=True)
class Testing(Stored, tag="testing"):
    """The test options."""

    __test__ = False  # not for pytest to collect

    protocol: Protocol = field(default_factory=lambda: Protocol(automatic=True))
    file: NewFile | None = None
    seed: int = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Stored, tag="result"):
    """An evaluation, a loaded model, what a method without a target found, or a model's predictions for a file."""

    model: Model
    evaluation: Evaluation | None = None
    predictions: Predictions | None = None
    tested: Dataset | None = None  # the rows of `predictions`
    number: int = 0
    given_name: str = ""
    warnings: tuple[str, ...] = ()
    recipe: Recipe | None = None  # of the training data; a loaded model has none
    model_file: str = ""  # of a loaded model, for as long as it is the one in that file
    new_file: NewFile | None = None
    source: str = ""  # of the training rows, for the shared selection
    tested_source: str = ""
    rows: Dataset | None = None  # what a method without a target was given, before the steps
    weka_note: str = ""  # why its figures are not Weka's, if it was asked for in Weka's words

    def check(self) -> None:
        require(self.number > 0 and (self.predictions is None) == (self.tested is None), "a result")
        require(self.evaluation is None or self.evaluation.predictions is self.predictions, "a result")

    @staticmethod
    def of(evaluation: Evaluation, **more: Any) -> "Result":
        return Result(
            model=evaluation.model,
            evaluation=evaluation,
            predictions=evaluation.predictions,
            tested=evaluation.tested,
            warnings=evaluation.warnings,
            **more,
        )

    @cached_property
    def learner(self) -> Learner | None:
        """None if the model's notation is not one that this version knows."""
        try:
            return registry.parse(self.model.origin.learner, Learner)
        except OptionError:
            return None

    @property
    def is_unsupervised(self) -> bool:
        return isinstance(self.model, UnsupervisedModel)

    @cached_property
    def method(self) -> Unsupervised[Any] | None:
        """In the place of `learner`, for a method without a target."""
        try:
            return registry.parse(self.model.origin.learner, Unsupervised) if self.is_unsupervised else None
        except OptionError:
            return None

    @cached_property
    def _memory(self) -> dict[Hashable, Any]:
        """What its views have worked out, where no evaluation keeps that."""
        return {}

    @property
    def name(self) -> str:
        """The learner with the options that differ from its defaults."""
        learner = self.learner or self.method
        title = title_of(learner) if learner else self.model.origin.learner.partition("(")[0]
        return self.given_name or title + self._budget_text

    @property
    def brief_name(self) -> str:
        if self.given_name or not self.learner:
            return self.name
        return title_of(self.learner, brief=True) + self._budget_text

    @property
    def _budget_text(self) -> str:
        budget = self.model.origin.budget
        return f", best {budget.rows:,}" if budget else ""

    @property
    def title(self) -> str:
        return f"{self.number} {self.name}"

    @property
    def stem(self) -> str:
        """A start for the names of saved files."""
        data = self.recipe.stem if self.recipe else Path(self.new_file.file if self.new_file else self.model_file).stem
        return f"{data}-{self.name.partition('(')[0].partition(',')[0]}"

    @property
    def data_name(self) -> str:
        """Of the data that its model learnt from."""
        return self.model.origin.data.removeprefix("sample:") or "a table"

    def details(self, with_data: bool = True) -> str:
        """The way of testing, and the data. A file that was tested or scored is always named."""
        if self.rows is not None and isinstance(self.model, UnsupervisedModel):
            steps = ", ".join(stage.notation.partition("(")[0] for stage in self.model.stages)
            return wording.count(self.model.origin.rows, "row") + (f", after {steps}" if steps else "")
        if self.tested is None:
            return f"loaded from {Path(self.model_file).name}" if self.model_file else "not tested"
        data = self.tested.name.removeprefix("sample:")
        if self.evaluation is None:
            return f"scored {data}"
        test = self.evaluation.test_text(short=True)
        if "optimistic" not in test and PICKED in self.warnings:
            test += " (optimistic)"
        elif "optimistic" not in test and self.evaluation.is_in_doubt:
            test += " (in doubt)"
        return f"{test}, {data}" if with_data or self.new_file else test

    def score(self) -> str:
        if isinstance(self.model, UnsupervisedModel):
            return self.model.headline()
        if self.evaluation is None:
            return ""
        if bill := self.evaluation.headline_bill:
            return f"gain {amount(-bill.total)}" if bill.total < 0 else f"cost {amount(bill.total)}"
        criterion = self.evaluation.criterion
        figure = criterion.text(self.evaluation.score())
        return figure if criterion.key == "accuracy" else f"{criterion.name.replace('accuracy', 'acc.')} {figure}"

    def judged_by(self, measures: Mapping[str, str]) -> "Result":
        """A copy to show, under the headline measure that is chosen for its kind of target."""
        if self.evaluation is None:
            return self
        judged = self.evaluation.judged_by(measures.get(self.evaluation.task))
        return self if judged is self.evaluation else replace(self, evaluation=judged)

    def buffer(self) -> str:
        note = (self.weka_note,) if self.weka_note else ()
        if self.evaluation is None:
            return model_buffer(self.model, self.warnings + note)
        return evaluation_buffer(replace(self.evaluation, warnings=self.evaluation.warnings + note))

    def viewer(self, run: Run, settings: Mapping[str, Any]) -> Viewer:
        if self.evaluation is None:
            viewer = viewer_of(self.model, run, self.rows, None, settings)
            viewer.memory = self._memory
            return viewer
        return evaluation_viewer(self.evaluation, run, settings)

    @property
    def raw_rows(self) -> Dataset | None:
        """The rows of `predictions`, as no step has changed them."""
        return raw_tested(self.evaluation) if self.evaluation else self.tested

    def ranked(self, run: Run) -> RankedRows | None:
        """The scored rows from the best down, if the model has a budget."""
        budget, rows = self.model.origin.budget, self.raw_rows
        if budget is None or rows is None or self.predictions is None:
            return None
        return RankedRows.of(self.model, self.predictions, rows, budget, run)

    def scorer(self, place: int, run: Run) -> Model:
        """The model that made the prediction at this place."""
        folds = None if self.predictions is None else self.predictions.folds
        return (
            self.model
            if self.evaluation is None or folds is None
            else self.evaluation.model_of_fold(int(folds[place]), run)
        )

    def explain_row(self, model: Model, row_number: int, run: Run) -> Explanation | None:
        """None if no such row was scored."""
        if self.tested is None or not (found := self.tested.row_numbers == row_number).any():
            return None
        allowed = [name for name in (self.new_file.allow_absent if self.new_file else ()) if name in model.schema.names]
        return model.explain(self.tested, int(np.argmax(found)), run, allow_absent=allowed)


def title_of(learner: Learner | Unsupervised[Any], brief: bool = False) -> str:
    """A `brief` one is for a legend, where a cost matrix or a list of members has no room."""
    if brief and isinstance(learner, CostSensitive):
        way = "by costs" if learner.threshold is None else f"at threshold {wording.number(learner.threshold)}"
        return f"{title_of(learner.base, brief)} {way}"
    if brief and isinstance(learner, Calibrated):
        return f"{title_of(learner.base, brief)}, calibrated"
    if isinstance(learner, WithRange):
        return f"{title_of(learner.base, brief)}, {100 * learner.coverage:.6g}% range"
    if isinstance(learner, HandTree) and learner.splits:
        return f"HandTree with {wording.count(len(learner.splits), 'choice')}"
    if brief and isinstance(learner, Vote | Stacking):
        return f"{learner.name} of {len(learner.members)}"
    if isinstance(learner, Clusterer):
        learner = replace(learner, names=())
    if isinstance(learner, Filtered) and learner.filters:
        return f"{title_of(learner.base, brief)}, {steps_text(learner)}"
    return learner.notation().removesuffix("()")


def steps_text(learner: Learner | None) -> str:
    """As in "after Impute, Discretize"; empty without steps."""
    if not isinstance(learner, Filtered) or not learner.filters:
        return ""
    return "after " + ", ".join(step.name for step in learner.filters)
