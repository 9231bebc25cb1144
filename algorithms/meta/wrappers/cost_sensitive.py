"""Any learner's probabilities, turned into decisions by costs or by a threshold."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated

from algorithms.core import (
    Accepts,
    Array,
    Codes,
    Column,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Model,
    Option,
    OptionError,
    Run,
    Table,
    first_highest,
    require,
    wording,
)
from algorithms.evaluation.policy import LARGEST_COST, Policy, PolicyModel, policy_of
from algorithms.meta.wrappers.calibrated_model import calibrated_part, final_scores


@dataclass(frozen=True, kw_only=True)
class CostSensitive(Learner):
    """Predict the class of least expected cost, or one class from a threshold up.

    The base learner trains as usual, and its probabilities are kept. Only the decision changes, and
    the saved model decides in the same way.
    """

    family = "Wrappers"
    aliases = ("CostSensitiveClassifier", "ThresholdSelector")
    accepts = Accepts("class", unlabelled=True)
    example = "CostSensitive(base=NaiveBayes())"

    base: Annotated[Learner, Option("The learner that gives the probabilities.")]
    costs: Annotated[
        Mapping[tuple[str, str], float],
        Option(
            'As {("actual", "predicted"): cost}. Other errors cost 1 and right answers 0; a gain is a negative cost.',
            low=-LARGEST_COST,
            high=LARGEST_COST,
        ),
    ] = field(default_factory=dict)
    positive: Annotated[str | None, Option("The class that the threshold is for.")] = None
    threshold: Annotated[
        float | None,
        Option("Predict the positive class from this probability up, whatever the costs.", low=0, high=1),
    ] = None

    def _check_options(self) -> None:
        if "class" not in self.base.tasks():
            raise OptionError(f"CostSensitive needs a base that predicts a class, not {self.base.limited_by}.", "base")
        if (self.positive is None) != (self.threshold is None):
            given = "threshold" if self.positive is None else "positive"
            raise OptionError(
                'CostSensitive: positive and threshold go together, as in positive="yes", threshold=0.3.', given
            )

    def _fit(self, data: Dataset, run: Run) -> "CostSensitiveModel":
        policy = Policy.named(data.schema.classes, self.costs, self.positive, self.threshold)
        return CostSensitiveModel(data.schema, policy, self.base.fit(data, run))


@dataclass(frozen=True, eq=False)
class CostSensitiveModel(PolicyModel, tag="cost-sensitive"):
    def check(self) -> None:
        require(self.schema == self.base.schema, "the model behind the costs")
        require(len(self.policy.costs) == len(self.schema.classes) > 0, "the size of the cost matrix")

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        scores = self._predict(data, run)
        return scores, self.policy.decide(scores)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.base.score(data, run)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        explanation, classes, policy = self.base.explain(case, 0, run), self.schema.classes, self.policy
        scores, (decision,) = self.answer(case, run)
        expected = policy.expected_costs(scores)[0]
        if policy.positive is None:
            why = f"its expected cost, {wording.number(expected[decision])}, is the least"
        else:
            side = "reaches" if decision == policy.positive else "is below"
            chance = f"p({wording.shorten(classes[policy.positive])}) = {wording.number(scores[0, policy.positive])}"
            why = f"{chance} {side} the threshold {wording.exact(policy.threshold)}"
        return replace(
            explanation,
            headline=f"The decision is {wording.quoted(classes[decision])}, since {why}. {explanation.headline}",
        )

    def describe(self) -> str:
        costs = "" if self.policy.is_plain else self.cost_table().grid()
        return "\n\n".join(filter(None, [self.policy.text(self.schema.classes), costs, self.base.describe()]))

    def cost_table(self) -> Table:
        classes = self.schema.classes
        columns = [Column(f"Predicted {name}", self.policy.costs[:, i], "exact") for i, name in enumerate(classes)]
        return Table("Costs", [Column("Actual", classes), *columns], self.policy.text(classes))


def overruling(model: Model, scores: Floats) -> Codes | None:
    """What costs or a calibration decide for these scores of the inner model; None if its own decisions stand."""
    policy, calibrated = policy_of(model), calibrated_part(model)
    if policy:
        return policy.decide(final_scores(model, scores))
    return first_highest(final_scores(model, scores)) if calibrated and not calibrated.balanced else None
