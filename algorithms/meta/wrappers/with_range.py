"""A range around each predicted number, by conformal prediction on held-out errors."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import (
    Accepts,
    Array,
    Attribute,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Model,
    Option,
    Run,
    Stored,
    require,
    wording,
)
from algorithms.core.matching import conform
from algorithms.core.model import WrapperModel
from algorithms.core.schema import distinct_names
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.meta.boosting.gradient import GradientBoosting
from algorithms.meta.cross_fit import tested_rows
from algorithms.meta.out_of_fold import out_of_fold
from algorithms.meta.wrappers.base_task import require_base_task

INNER_FOLDS = 5
SPREAD_FOLDS = 3
FEWEST_FOR_SPREAD = 100  # held-out rows; fewer cannot tell where the errors are larger
LEAST_SPREAD = 0.25  # of the usual one, before squaring, so that no range shrinks to a point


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


@dataclass(frozen=True)
class HeldOutErrors:
    table: Dataset  # of `_cues`, with the size of each error as the target
    is_never_negative: bool  # the true values

    @staticmethod
    def of(model: Model, rows: Dataset, predicted: Floats, actual: Floats) -> "HeldOutErrors":
        return HeldOutErrors(_cues(model, rows, predicted, np.abs(actual - predicted)), bool((actual >= 0).all()))

    def take(self, rows: Array) -> "HeldOutErrors":
        return replace(self, table=self.table.take(rows))


def _cues(model: Model, rows: Dataset, predicted: Floats, errors: Floats) -> Dataset:
    """What may tell the size of an error: the inputs that the model uses, and its answer."""
    used = sorted(set(model.uses()).intersection(model.schema.inputs))
    fields = [(model.schema[index], rows.columns[index]) for index in used]
    answer, error = distinct_names(["predicted", "error"], model.schema.names)
    fields += [(Attribute(answer), predicted), (Attribute(error, settled=True), errors)]
    return replace(Dataset.of(fields, rows.weights), blocks=rows.blocks)


@dataclass(frozen=True, eq=False)
class Margins(Stored, tag="margins"):
    """How far a range reaches on either side: `factor` times the row's expected error."""

    coverage: float
    factor: float
    rows: int  # whose errors it was learnt from
    is_never_negative: bool = False
    spread: Model | None = None  # of the root of an error's size, in units of its mean; None gives all rows one width

    def check(self) -> None:
        require(0 < self.coverage < 1 and self.factor >= 0, "a range")
        require(self.spread is None or self.spread.schema.task == "number", "a range")

    @staticmethod
    def learnt(errors: HeldOutErrors, coverage: float, run: Run) -> "Margins":
        table = errors.table.take(errors.table.usable())
        sizes, weights, spread = table.target, table.weights, None
        roots = np.sqrt(sizes)  # so that a few huge errors do not decide the spread
        if len(table) >= FEWEST_FOR_SPREAD and 0 < np.ptp(roots) < np.inf:
            target = table.schema.target, roots / np.average(roots, weights=weights)
            table = table.with_fields({table.schema.require_target(): target})
            folds = inner_cross_validation(table, SPREAD_FOLDS, run.part(0))
            spread, held_out = GradientBoosting(leaves=4, rate=0.15).cross_fit(table, folds, run.part(1, quiet=True))
            # Each error is measured against a spread that did not learn from it.
            tested = tested_rows(folds)
            sizes, weights = sizes[tested] / _expected_errors(held_out), weights[tested]
        if coverage * (len(sizes) + 1) > len(sizes):
            run.warn(
                f"A {_percent(coverage)} range needs more than {wording.count(len(sizes), 'held-out row')}. "
                "The largest error is used instead, so the ranges may be too narrow."
            )
        factor = _conformal_quantile(sizes, weights, coverage)
        return Margins(coverage, factor, len(table), errors.is_never_negative, spread)

    def around(self, predicted: Floats, cues: Dataset, run: Run) -> tuple[Floats, Floats]:
        margins = np.full(len(predicted), self.factor)
        if self.spread is not None:
            margins *= _expected_errors(self.spread.score(cues, run))
        low = predicted - margins
        if self.is_never_negative:
            low = np.maximum(low, np.minimum(predicted, 0))
        return low, predicted + margins


def _expected_errors(scores: Floats) -> Floats:
    return np.maximum(scores[:, 0], LEAST_SPREAD) ** 2


def _conformal_quantile(sizes: Floats, weights: Floats, coverage: float) -> float:
    """The new row counts as one more, so among 19 errors a 90% range takes the 18th."""
    order = np.argsort(sizes, kind="stable")
    wanted = coverage * (weights.sum() + weights.mean())
    place = np.searchsorted(np.cumsum(weights[order]), wanted * (1 - 1e-12))
    return float(sizes[order[min(int(place), len(sizes) - 1)]])


def _percent(share: float) -> str:
    return f"{100 * share:.6g}%"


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
        return f"{_percent(self.margins.coverage)} range"

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        return self.base.answer(conform(data, self.base.schema, self.uses(), run), run)

    def range_ends(self, data: Dataset, predicted: Floats, run: Run) -> tuple[Floats, Floats]:
        return self.margins.around(predicted, _cues(self.base, data, predicted, np.full(len(data), np.nan)), run)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.base.score(data, run)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        return self.base.explain(case, 0, run)

    def describe(self) -> str:
        learnt = f"learnt from the errors on {wording.count(self.margins.rows, 'held-out row')}"
        return f"Each prediction has a {self.range_name}, {learnt}.\n\n{self.base.describe()}"
