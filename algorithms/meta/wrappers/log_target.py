"""Learn the logarithm of a skewed amount, and answer in the amount's own units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import (
    Accepts,
    Attribute,
    Dataset,
    Explanation,
    Floats,
    KauriError,
    Learner,
    Model,
    Option,
    OptionError,
    Run,
    Term,
    require,
    wording,
)
from algorithms.core.blocks import Fold
from algorithms.core.model import WrapperModel
from algorithms.core.schema import distinct_names
from algorithms.meta.cross_fit import CrossFit, CrossFitter, tested_rows
from algorithms.meta.wrappers.base_task import require_base_task
from algorithms.meta.wrappers.log_scale import LogScale

LARGEST_LOG = 709  # of a float


def _with_logs(data: Dataset, scale: LogScale) -> Dataset:
    schema, place = data.schema, data.schema.require_target()
    name = distinct_names([*schema.names, scale.name_for(schema.target.name)])[-1]
    target = Attribute(name, settled=True)
    return data.with_fields({place: (target, scale.logs(data.target))})


@dataclass(frozen=True, eq=False)
class LogTargetModel(WrapperModel, tag="log-target"):
    base: Model  # its target is the logarithm
    scale: LogScale

    def check(self) -> None:
        require(self.schema.task == self.base.schema.task == "number", "the model of the logarithm")
        inputs = [[schema[index] for index in schema.inputs] for schema in (self.schema, self.base.schema)]
        require(inputs[0] == inputs[1] and self.schema.inputs == self.base.schema.inputs, "the model of the logarithm")

    def with_logs(self, data: Dataset) -> Dataset:
        """Rows in this model's columns, as the base sees them."""
        logs = self.scale.logs(data.target)
        return data.with_fields({self.schema.require_target(): (self.base.schema.target, logs)})

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.scale.amounts(self.base.score(self.with_logs(data), run))

    def range_ends(self, data: Dataset, predicted: Floats, run: Run) -> tuple[Floats, Floats] | None:
        """The ends of a range need no correction of the average."""
        if not isinstance(self.base, WrapperModel):
            return None
        rows = self.with_logs(data)
        logs = self.base.range_ends(rows, self.base.score(rows, run)[:, 0], run)
        if logs is None:
            return None
        low, high = np.exp(np.minimum(logs, LARGEST_LOG)) - self.scale.shift
        return np.minimum(low, predicted), np.maximum(high, predicted)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        of_log = self.base.explain(self.with_logs(case), 0, run)
        scale, log = self.scale, of_log.total()
        low, high = scale.log_limits
        if low <= log[0] <= high:
            terms = self._in_own_units(of_log)
            correction = (scale.factor - 1) * np.exp(log)
            terms.append(Term("Correction of the average", correction, f"× {scale.factor:.3f}"))
        else:
            end = "lowest" if log[0] < low else "highest"
            terms = [Term(f"The {end} prediction allowed", scale.amounts(log))]
        headline = f"The model predicts {self.base.schema.target.name}. {of_log.headline}"
        return replace(of_log, headline=headline, outputs=self.outputs, terms=terms)

    def _in_own_units(self, of_log: Explanation) -> list[Term]:
        """The change from the first term to the total is shared out in proportion, so the terms' order is no matter."""
        (first, *others), log, shift = of_log.terms, of_log.total(), self.scale.shift
        low, high = self.scale.log_limits
        if not low <= first.amounts[0] <= high:  # it is no amount to start from, as with an equation's intercept
            return [Term("Back from the logarithm", np.exp(log) - shift, f"of {wording.number(log[0])}")]
        start, change = np.exp(first.amounts), float(log[0] - first.amounts[0])
        per_unit = start * (np.expm1(change) / change if change else 1.0)
        shared = [replace(term, amounts=per_unit * term.amounts) for term in others]
        return [replace(first, amounts=start - shift), *shared]

    def caveat(self) -> str:
        """For whatever shows the base's own figures."""
        return f"The figures here are for {self.base.schema.target.name}, not for {self.schema.target.name} itself."

    def text(self) -> str:
        scale, target = self.scale, self.schema.target.name
        back = f"{scale.factor:.4f} × exp(prediction)" + (f" − {wording.number(scale.shift)}" if scale.shift else "")
        return (
            f"The model learns {self.base.schema.target.name}. The prediction for {target} is {back}, kept between "
            f"{wording.number(scale.lowest)} and {wording.number(scale.highest)}."
        )

    def describe(self) -> str:
        return f"{self.text()}\n\n{self.base.describe()}"


@dataclass(frozen=True, kw_only=True)
class LogTarget(Learner):
    """Learn the logarithm of a skewed target, such as a price, and predict in its own units.

    The predictions are scaled so that their average is right. If the target has zeros or negative values, a number is
    added to it before the logarithm is taken.
    """

    family = "Wrappers"
    reference = "Snowdon (1991), A ratio estimator for bias correction in logarithmic regressions"
    accepts = Accepts("number")
    example = "LogTarget(base=M5())"

    base: Annotated[Learner, Option("The learner that predicts the logarithm.")]

    def _check_options(self) -> None:
        require_base_task("LogTarget", self.base, "number")
        if any(part.further_targets for part in self.base.walk() if isinstance(part, Learner)):
            raise OptionError("LogTarget needs a base that predicts only one target.", "base")

    def _fit(self, data: Dataset, run: Run) -> Model:
        scale = _scale_for(data, run)
        logged = _with_logs(data, scale)
        base = self.base.fit(logged, run.part(0.9))
        return LogTargetModel(data.schema, base, scale.corrected(base.score(logged, run.part(0.1))[:, 0], data))

    def cross_fit(self, data: Dataset, folds: Sequence[Fold], run: Run) -> CrossFit:
        """Only for a base that has this method too."""
        assert isinstance(self.base, CrossFitter)
        scale = _scale_for(data, run)
        logged = _with_logs(data, scale)
        base, logs = self.base.cross_fit(logged, folds, run)
        scale = scale.corrected(logs[:, 0], data.take(tested_rows(folds)))
        model = LogTargetModel(data.schema, self.base.signed(base, logged, run), scale)
        return CrossFit(model, scale.amounts(logs))


def _scale_for(data: Dataset, run: Run) -> LogScale:
    target = wording.quoted(data.schema.target.name)
    if data.schema.target.kind == "date":
        raise KauriError(f"LogTarget needs an amount as its target, but {target} is a date.")
    scale = LogScale.of(data.target, data.weights)
    if not scale.lowest + scale.shift > 0:
        raise KauriError(
            f"The values of {target} are too close together for a logarithm. Use the base learner without LogTarget."
        )
    if data.target.min() < 0:
        run.warn(
            f"The target {target} has negative values, so {wording.number(scale.shift)} is added before the logarithm "
            "is taken. Check whether the base learner is better without LogTarget."
        )
    return scale
