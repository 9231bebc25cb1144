"""A model whose probabilities are turned into decisions by costs or by a threshold."""

from dataclasses import dataclass, replace

from algorithms.core import (
    Array,
    Codes,
    Column,
    Dataset,
    Explanation,
    Floats,
    Model,
    Run,
    Table,
    first_highest,
    require,
    wording,
)
from algorithms.evaluation.policy import PolicyModel, policy_of
from algorithms.meta.wrappers.layers import calibrated_part, final_scores
from algorithms.meta.wrappers.thresholds import ThresholdMeasure


@dataclass(frozen=True, eq=False)
class CostSensitiveModel(PolicyModel, tag="cost-sensitive"):
    tuned_for: ThresholdMeasure | None = None  # if inner folds chose the threshold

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
            why = f"its expected cost, {wording.number(expected[decision])}, is the lowest"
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
        rule = self.policy.text(self.schema.classes)
        if self.tuned_for:
            rule += f" That threshold gave the best {'F1' if self.tuned_for == 'f1' else 'accuracy'} on inner folds."
        return "\n\n".join(filter(None, [rule, costs, self.base.describe()]))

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
