"""What a sum of scores is fitted to: squared error for a number, and log loss for a class."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core import Dataset, Floats, Schema, Stored, require, shares, softmax, stats

Kind = Literal["squared", "logistic", "softmax"]


@dataclass(frozen=True)
class Loss(Stored, tag="score-loss"):
    """Scores are rows by outputs: a standardised number, the log odds of the second class, or a logit per class."""

    kind: Kind
    outputs: int = 1
    centre: float = 0.0  # of a numeric target, so that its unit does not matter
    unit: float = 1.0

    @staticmethod
    def of(data: Dataset) -> "Loss":
        if data.schema.classes:
            return Loss(*_kind_and_outputs(data.schema))
        mean, deviation = stats.mean_and_deviation(data.target, data.weights)
        return Loss("squared", 1, float(mean), float(deviation) or 1.0)

    def check_against(self, schema: Schema) -> None:
        is_expected = (self.kind, self.outputs) == _kind_and_outputs(schema)
        require(is_expected and math.isfinite(self.centre + self.unit), "the loss")

    def target(self, data: Dataset) -> Floats:
        return (data.target.astype(np.float64) - self.centre) / self.unit

    def start(self, target: Floats, weights: Floats) -> Floats:
        """The best score without any input. A class without rows gets half of one."""
        if self.kind == "squared":
            return np.array([np.average(target, weights=weights)])
        logs = np.log(shares(np.bincount(target.astype(np.int64), weights, max(self.outputs, 2)) + 0.5))
        return logs[1:] - logs[:1] if self.kind == "logistic" else logs[: self.outputs]

    def answers(self, scores: Floats) -> Floats:
        """Probabilities, or numbers in the target's own unit."""
        return self.centre + self.spread(scores) if self.kind == "squared" else softmax(self.spread(scores))

    def spread(self, scores: Floats) -> Floats:
        """A change of the scores, in the target's unit or with a place for each class."""
        if self.kind == "logistic":
            return np.concatenate([np.zeros_like(scores), scores], axis=-1)
        return self.unit * scores

    def derive(self, scores: Floats, target: Floats, weights: Floats, derivatives: Floats) -> None:
        """Fill in the gradients and hessians of as many of the first rows as `derivatives` has room for."""
        from algorithms.meta.boosting import loss_kernels

        kernels = {
            "squared": loss_kernels.squared_derivatives,
            "logistic": loss_kernels.logistic_derivatives,
            "softmax": loss_kernels.softmax_derivatives,
        }
        kernels[self.kind](scores, target, weights, derivatives)

    def total(self, scores: Floats, target: Floats, weights: Floats) -> float:
        from algorithms.meta.boosting import loss_kernels

        kernels = {
            "squared": loss_kernels.squared_sum,
            "logistic": loss_kernels.logistic_sum,
            "softmax": loss_kernels.softmax_sum,
        }
        return float(kernels[self.kind](scores, target, weights))

    def shown(self, means: Floats) -> Floats:
        """Mean losses as the RMSE or the log loss."""
        return self.unit * np.sqrt(means) if self.kind == "squared" else means


def _kind_and_outputs(schema: Schema) -> tuple[Kind, int]:
    classes = len(schema.classes)
    if not classes:
        return "squared", 1
    return ("logistic", 1) if classes == 2 else ("softmax", classes)
