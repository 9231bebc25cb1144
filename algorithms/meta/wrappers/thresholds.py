"""The threshold that did best on held-out rows."""

from dataclasses import replace
from typing import Literal

from algorithms.core import Dataset, Floats, first_highest
from algorithms.evaluation.policy import Policy
from algorithms.evaluation.thresholds import Steps, short_threshold

ThresholdMeasure = Literal["f1", "accuracy"]


def with_best_threshold(policy: Policy, measure: ThresholdMeasure, scores: Floats, rows: Dataset) -> Policy:
    """For the positive class against the rest."""
    assert policy.positive is not None
    steps = Steps.of(scores[:, policy.positive], rows.target == policy.positive, rows.weights)
    if not steps.positives:
        return policy
    merits = 2 * steps.tp / (steps.positives + steps.called) if measure == "f1" else steps.accuracy
    threshold = short_threshold(steps.scores, int(first_highest(merits)))
    return replace(policy, threshold=min(max(threshold, 0.0), 1.0))
