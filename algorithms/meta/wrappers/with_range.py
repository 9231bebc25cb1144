"""A range around each predicted number, by conformal prediction on held-out errors."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Array, Dataset, Explanation, Floats, Learner, Model, Option, Run, require, wording
from algorithms.core.matching import conform
from algorithms.core.model import WrapperModel
from algorithms.meta.out_of_fold import out_of_fold
from algorithms.meta.wrappers.base_task import require_base_task
from algorithms.meta.wrappers.margins import HeldOutErrors, Margins, coverage_text, cues_of

INNER_FOLDS = 5


@dataclass(frozen=True, kw_only=True)
class WithRange(Learner):
    """Give each predicted number a range that contains the actual value, such as 9 times in 10.

    The range is learnt from the errors of an inner cross-validation of the training rows, so training takes about
    five times as long. It is wider for rows like those on which the errors were large.
    """

    family = "Wrappers"
    reference = "Lei and others (2018), Distribution-free predictive inference for regression"
    accepts = Accepts("number", unlabelled=True)
    example = "WithRange(base=LinearRegression())"

    base: Annotated[Learner, Option("The learner whose predictions get a range.")]
    coverage: Annotated[
        float, Option("The share of actual values that should lie inside the ranges.", above=0, below=1)
    ] = 0.9

    def _check_options(self) -> None:
        require_base_task("WithRange", self.base, "number")

    def _fit(self, data: Dataset, run: Run) -> Model:
        model = self.base.fit(data, run.part(0.2))
        run.announce("measuring the errors")
        said = out_of_fold([self.base], data.take(data.usable()), INNER_FOLDS, run.part(0.7))
        errors = HeldOutErrors.of(model, said.rows, said.decisions[0], said.rows.target)
        return RangedModel(model.schema, model, Margins.learnt(errors, self.coverage, run.part(0.1)))


@dataclass(frozen=True, eq=False)
class RangedModel(WrapperModel, tag="with-range"):
    base: Model
    margins: Margins

    def check(self) -> None:
        require(self.schema == self.base.schema and self.schema.task == "number", "the model with a range")

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.base.outputs

    @property
    def range_name(self) -> str:
        return f"{coverage_text(self.margins.coverage)} range"

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        return self.base.answer(conform(data, self.base.schema, self.uses(), run), run)

    def range_ends(self, data: Dataset, predicted: Floats, run: Run) -> tuple[Floats, Floats]:
        return self.margins.around(predicted, cues_of(self.base, data, predicted, np.full(len(data), np.nan)), run)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.base.score(data, run)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        return self.base.explain(case, 0, run)

    def describe(self) -> str:
        learnt = f"learnt from the errors on {wording.count(self.margins.rows, 'held-out row')}"
        return f"Each prediction has a {self.range_name}, {learnt}.\n\n{self.base.describe()}"
