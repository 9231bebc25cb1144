"""What a result's decisions cost."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Floats, Predictions, first_highest, wording
from algorithms.evaluation.policy import Policy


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
        return f"always predict {wording.shorten(self.constant_answer, 18)}"

    @property
    def constant_text(self) -> str:
        return f"{self.constant_name}: {amount(self.constant)}"


def amount(cost: float) -> str:
    return wording.amount(cost)


def row_costs(predictions: Predictions, policy: Policy, decisions: Array | None = None) -> Floats:
    """A row without an answer costs as much as the worst answer would."""
    costs = policy.padded(len(predictions.classes))
    with_unanswered = np.column_stack([costs, costs.max(axis=1)])
    return with_unanswered[predictions.actual, predictions.decisions if decisions is None else decisions]
