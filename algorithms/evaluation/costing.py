"""What a result's decisions cost, and the same result deciding otherwise."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms import registry
from algorithms.core import Array, Floats, Learner, Model, Predictions, Run, first_highest, wording
from algorithms.evaluation.evaluate import estimate_632
from algorithms.evaluation.measures import measure
from algorithms.evaluation.policy import Policy
from algorithms.evaluation.result import Evaluation
from algorithms.filters.filtered import Filtered, FilteredModel
from algorithms.meta.wrappers.calibrated import Calibrated
from algorithms.meta.wrappers.cost_sensitive import CostSensitive, CostSensitiveModel, policy_of

PICKED = "The threshold was picked by looking at these same rows, so these figures are optimistic."


@dataclass(frozen=True)
class Bill:
    """A total cost, beside that of the best constant answer."""

    total: float
    weight: float
    constant: float
    constant_answer: str

    @staticmethod
    def of(predictions: Predictions, policy: Policy) -> "Bill":
        weights, classes = predictions.weights, len(predictions.classes)
        sizes = np.bincount(predictions.actual, weights, classes)
        constants = (sizes @ policy.padded(classes))[: len(policy.costs)]
        best = int(first_highest(constants / -(np.abs(constants).max() or 1)))
        total = float(np.dot(row_costs(predictions, policy), weights))
        return Bill(total, float(sizes.sum()), float(constants[best]), predictions.classes[best])

    @property
    def mean(self) -> float:
        return self.total / self.weight

    @property
    def is_dearer(self) -> bool:
        """Than the constant answer."""
        return self.total - self.constant > 1e-9 * abs(self.constant)

    @property
    def constant_name(self) -> str:
        return f"call everyone {wording.shorten(self.constant_answer, 18)}"

    @property
    def constant_text(self) -> str:
        return f"{self.constant_name}: {amount(self.constant)}"


def amount(cost: float) -> str:
    return f"{cost:,.0f}" if 1000 <= abs(cost) < 1e15 else wording.number(cost)


def row_costs(predictions: Predictions, policy: Policy, decisions: Array | None = None) -> Floats:
    """A row without an answer costs as much as the worst answer would."""
    costs = policy.padded(len(predictions.classes))
    with_unanswered = np.column_stack([costs, costs.max(axis=1)])
    return with_unanswered[predictions.actual, predictions.decisions if decisions is None else decisions]


def bill_of(evaluation: Evaluation) -> Bill | None:
    """Under the model's own costs, if it decides by costs or a threshold."""
    policy = policy_of(evaluation.model)
    return evaluation.latest("bill", policy, lambda: Bill.of(evaluation.predictions, policy)) if policy else None


def headline_bill(evaluation: Evaluation) -> Bill | None:
    """A model with costs is judged by them, until the user chooses a measure."""
    return None if evaluation.measure else bill_of(evaluation)


def redecided(evaluation: Evaluation, policy: Policy, run: Run) -> Evaluation:
    """What evaluating CostSensitive would give, from the probabilities at hand and without any training."""
    predictions = replace(evaluation.predictions, decisions=policy.decide(evaluation.predictions.scores))
    model, data = with_policy(evaluation.model, policy), evaluation.data
    warnings = tuple(line for line in evaluation.warnings if line != PICKED)
    return replace(
        evaluation,
        model=model,
        learner=evaluation.learner and registry.parse(model.origin.learner, Learner),
        predictions=predictions,
        measures=measure(predictions, run),
        fold_models=tuple(with_policy(each, policy) for each in evaluation.fold_models),
        estimate_632=None
        if evaluation.estimate_632 is None or not data
        else estimate_632(model, data, predictions, run),
        warnings=warnings + (PICKED,) * (policy.positive is not None),
    )


def with_policy(model: Model, policy: Policy) -> Model:
    """Filters stay outermost, as in any run, and an earlier policy gives way."""
    if isinstance(model, CostSensitiveModel):
        return with_policy(model.base, policy)
    learner, classes = registry.parse(model.origin.learner, Learner), model.schema.classes
    if isinstance(model, FilteredModel):
        while isinstance(learner, Calibrated):  # its model lies inside the filters
            learner = learner.base
        assert isinstance(learner, Filtered)
        model = replace(model, base=(base := with_policy(model.base, policy)))
        learner = replace(learner, base=registry.parse(base.origin.learner, Learner))
    else:
        model = CostSensitiveModel(model.schema, policy, model, origin=model.origin)
        learner = CostSensitive(base=learner, costs=policy.named_costs(classes))
        if policy.positive is not None:
            learner = replace(learner, positive=classes[policy.positive], threshold=policy.threshold)
    return replace(model, origin=replace(model.origin, learner=learner.notation(full=True)))
