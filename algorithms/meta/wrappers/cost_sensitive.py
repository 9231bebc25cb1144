"""Any learner's probabilities, turned into decisions by costs or by a threshold; or its rows, weighted by costs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Accepts, Dataset, KauriError, Learner, Model, Option, OptionError, Run
from algorithms.evaluation.policy import LARGEST_COST, Policy
from algorithms.filters.filtered import Filtering
from algorithms.filters.skewing import Skewing
from algorithms.meta.out_of_fold import out_of_fold
from algorithms.meta.wrappers.base_task import require_base_task
from algorithms.meta.wrappers.cost_model import CostSensitiveModel
from algorithms.meta.wrappers.reweighting import ReweightedModel, class_factors, reweighted
from algorithms.meta.wrappers.thresholds import ThresholdMeasure, with_best_threshold

TUNING_FOLDS = 3
YES_NAMES = ("yes", "pos", "positive", "1")


@dataclass(frozen=True, kw_only=True)
class CostSensitive(Learner, Skewing):
    """Predict the class with the lowest expected cost, or use a threshold on its probability.

    The base learner trains as usual, and its probabilities are kept. Only the decision changes, and the saved model
    decides in the same way. With method="reweight" the costs weight the training rows instead.
    """

    family = "Wrappers"
    aliases = ("CostSensitiveClassifier", "ThresholdSelector")
    accepts = Accepts("class", unlabelled=True)
    example = "CostSensitive(base=NaiveBayes())"

    base: Annotated[Learner, Option("The learner that gives the probabilities.")]
    costs: Annotated[
        Mapping[tuple[str, str], float],
        Option(
            'The costs, as {("actual", "predicted"): cost}. Other errors cost 1, and correct predictions cost 0. '
            "Write a gain as a negative cost.",
            low=-LARGEST_COST,
            high=LARGEST_COST,
        ),
    ] = field(default_factory=dict)
    positive: Annotated[str | None, Option("The class that the threshold is for.")] = None
    threshold: Annotated[
        float | None,
        Option(
            "Predict the positive class if its probability is at least this. The costs then do not decide.",
            low=0,
            high=1,
        ),
    ] = None
    method: Annotated[
        Literal["decide", "reweight"],
        Option("Decide by the costs after training, or train on rows that are weighted by their class's cost."),
    ] = "decide"
    tune: Annotated[
        ThresholdMeasure | None,
        Option(
            "If no threshold is given, choose the one that is best by this measure on inner folds. The positive class "
            "is the rarest class, unless you name one.",
            advanced=True,
            only_for=("method", "decide"),
        ),
    ] = None
    restore: Annotated[
        bool,
        Option(
            "After reweighting, correct the probabilities to match the real class shares, by an inner "
            "cross-validation.",
            advanced=True,
            only_for=("method", "reweight"),
        ),
    ] = True

    @property
    def restores(self) -> bool:
        return self.method == "reweight" and self.restore

    def _check_options(self) -> None:
        require_base_task("CostSensitive", self.base, "class")
        if self.method == "reweight" and (self.threshold is not None or self.tune):
            raise OptionError('CostSensitive: a threshold needs method="decide".', "method")
        if not self.tune and (self.positive is None) != (self.threshold is None):
            given = "threshold" if self.positive is None else "positive"
            raise OptionError(
                'CostSensitive: give both positive and threshold, as in positive="yes", threshold=0.3.', given
            )

    def _fit(self, data: Dataset, run: Run) -> Model:
        if self.restores:
            from algorithms.meta.wrappers.calibrated import fit_calibrated  # which imports this file

            return fit_calibrated(self, data, run)
        policy = self._policy(data)
        if self.method == "reweight":
            factors = class_factors(policy, data)
            return ReweightedModel(data.schema, policy, self.base.fit(reweighted(data, factors), run), factors)
        if self.tune is None or self.threshold is not None:
            return CostSensitiveModel(data.schema, policy, self.base.fit(data, run))
        base = self.base.fit(data, run.part(1 / TUNING_FOLDS))
        try:
            said = out_of_fold([self.base], data.take(data.usable()), TUNING_FOLDS, run.part(1 - 1 / TUNING_FOLDS))
        except KauriError as error:
            run.warn(f"The threshold could not be chosen on held-out rows, so it is 0.5. {error}")
            return CostSensitiveModel(data.schema, policy, base)
        policy = with_best_threshold(policy, self.tune, said.scores[0], said.rows)
        return CostSensitiveModel(data.schema, policy, base, self.tune)

    def _policy(self, data: Dataset) -> Policy:
        costs = {(_label(actual, data), _label(said, data)): cost for (actual, said), cost in self.costs.items()}
        positive = self.positive_in(data)
        if positive is None:
            return Policy.named(data.schema.classes, costs)
        return Policy.named(data.schema.classes, costs, positive, 0.5 if self.threshold is None else self.threshold)

    def positive_in(self, data: Dataset) -> str | None:
        if self.positive is None:
            return _label("#rarest", data) if self.tune else None
        return _label(self.positive, data)


def with_positive_named(learner: Learner, data: Dataset) -> Learner:
    """For use before any filters, since after balancing no class is the rarest."""
    if isinstance(learner, Filtering):
        return replace(learner, base=with_positive_named(learner.base, data))
    return replace(learner, positive=learner.positive_in(data)) if isinstance(learner, CostSensitive) else learner


def _label(name: str, data: Dataset) -> str:
    """A Weka scheme cannot know the classes' names, so it says "#1" for the first, "#rarest" or "#yes"."""
    classes, counts = data.schema.classes, data.class_counts()
    if name in classes:
        return name
    rarest = classes[int(np.where(counts > 0, counts, np.inf).argmin())]
    described = {f"#{place}": label for place, label in enumerate(classes, 1)}
    described["#rarest"] = rarest
    described["#yes"] = next((label for label in classes if label.lower() in YES_NAMES), rarest)
    return described.get(name, name)
