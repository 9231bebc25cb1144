"""A result that decides otherwise, without training again."""

from dataclasses import replace

from algorithms.core import Learner, Model, Run
from algorithms.core.notation import parse_as
from algorithms.evaluation.evaluate import estimate_632
from algorithms.evaluation.measures import measure
from algorithms.evaluation.policy import Policy
from algorithms.evaluation.result import Evaluation
from algorithms.filters.filtered import FilteredModel
from algorithms.meta.wrappers.calibrated import Calibrated
from algorithms.meta.wrappers.cost_model import CostSensitiveModel
from algorithms.meta.wrappers.cost_sensitive import CostSensitive
from algorithms.meta.wrappers.filtered import Filtered

# Stored results are recognised by this text, so it must not change.
PICKED = "The threshold was picked by looking at these same rows, so these figures are optimistic."


def redecided(evaluation: Evaluation, policy: Policy, run: Run) -> Evaluation:
    """What evaluating CostSensitive would give, from the probabilities at hand and without any training."""
    predictions = replace(evaluation.predictions, decisions=policy.decide(evaluation.predictions.scores))
    model, data = with_policy(evaluation.model, policy).with_budget(None), evaluation.data
    warnings = tuple(line for line in evaluation.warnings if line != PICKED)
    if policy.positive is not None:
        warnings += (PICKED,)
    has_estimate = evaluation.estimate_632 is not None
    return replace(
        evaluation,
        model=model,
        learner=evaluation.learner and parse_as(model.origin.learner, Learner),
        predictions=predictions,
        measures=measure(predictions, run),
        fold_models=tuple(with_policy(each, policy) for each in evaluation.fold_models),
        estimate_632=estimate_632(model, data, predictions, run) if has_estimate and data else None,
        warnings=warnings,
    )


def with_policy(model: Model, policy: Policy) -> Model:
    """Filters stay outermost, as in any run, and an earlier policy gives way."""
    if isinstance(model, CostSensitiveModel):
        return with_policy(model.base, policy)
    learner, classes = parse_as(model.origin.learner, Learner), model.schema.classes
    if isinstance(model, FilteredModel):
        while isinstance(learner, Calibrated):  # its model lies inside the filters
            learner = learner.base
        assert isinstance(learner, Filtered)
        base = with_policy(model.base, policy)
        model = replace(model, base=base)
        learner = replace(learner, base=parse_as(base.origin.learner, Learner))
    else:
        model = CostSensitiveModel(model.schema, policy, model, origin=model.origin)
        learner = CostSensitive(base=learner, costs=policy.named_costs(classes))
        if policy.positive is not None:
            learner = replace(learner, positive=classes[policy.positive], threshold=policy.threshold)
    return replace(model, origin=replace(model.origin, learner=learner.notation(full=True)))
