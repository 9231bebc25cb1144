"""How far a range reaches on either side of a prediction, learnt from held-out errors."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Array, Attribute, Dataset, Floats, Model, Run, Stored, require, wording
from algorithms.core.schema import distinct_names
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.meta.boosting.gradient import GradientBoosting
from algorithms.meta.cross_fit import tested_rows

SPREAD_FOLDS = 3
FEWEST_FOR_SPREAD = 100  # held-out rows; fewer cannot tell where the errors are larger
LEAST_SPREAD = 0.25  # of the usual one, before squaring, so that no range shrinks to a point


@dataclass(frozen=True)
class HeldOutErrors:
    table: Dataset  # of `cues_of`, with the size of each error as the target
    is_never_negative: bool  # the true values

    @staticmethod
    def of(model: Model, rows: Dataset, predicted: Floats, actual: Floats) -> "HeldOutErrors":
        return HeldOutErrors(cues_of(model, rows, predicted, np.abs(actual - predicted)), bool((actual >= 0).all()))

    def take(self, rows: Array) -> "HeldOutErrors":
        return replace(self, table=self.table.take(rows))


def cues_of(model: Model, rows: Dataset, predicted: Floats, errors: Floats) -> Dataset:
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
                f"A {coverage_text(coverage)} range needs more than {wording.count(len(sizes), 'held-out row')}. "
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


def coverage_text(share: float) -> str:
    return f"{100 * share:.6g}%"
