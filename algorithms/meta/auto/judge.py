"""Scores on the rows of the inner folds, turned into the losses by which candidates are compared."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset, Floats, Predictions, first_highest, shares
from algorithms.evaluation.criteria import Criterion

LEAST_CHANCE = 1e-6  # so that one confident mistake does not rule a candidate out


@dataclass(frozen=True, eq=False)
class Judge:
    """Scores may be those of only the first of its rows, as when a candidate has been through only some folds."""

    rows: Dataset
    criterion: Criterion
    is_asked_for: bool  # else the criterion is only shown, and the steadier log loss or RMSE decides

    def row_losses(self, scores: Floats) -> Floats:
        target = self.rows.target[: len(scores)]
        if self.rows.schema.classes:
            return np.asarray(-np.log(np.maximum(scores[np.arange(len(scores)), target], LEAST_CHANCE)))
        unit = np.abs(self.rows.target).max() or 1  # so that squares cannot overflow
        return np.asarray(np.square((scores[:, 0] - target) / unit))

    def smooth_loss(self, scores: Floats) -> float:
        """The mean of `row_losses`."""
        return float(self.row_losses(scores) @ shares(self.rows.weights[: len(scores)]))

    def shown_loss(self, scores: Floats) -> float:
        """The log loss or the RMSE."""
        loss = self.smooth_loss(scores)
        return loss if self.rows.schema.classes else math.sqrt(loss) * float(np.abs(self.rows.target).max() or 1)

    def deciding_loss(self, scores: Floats) -> float:
        if self.is_asked_for and math.isfinite(loss := self.criterion.loss(self.score(scores))):
            return loss
        return self.smooth_loss(scores)

    def score(self, scores: Floats) -> float:
        return self.criterion.of(self.predictions(scores))

    def margin(self, scores: Floats, best: Floats) -> float:
        """By how many standard errors these scores are worse than the best."""
        gaps, weights = self.row_losses(scores) - self.row_losses(best), shares(self.rows.weights[: len(scores)])
        mean = float(gaps @ weights)
        error = math.sqrt(np.square((gaps - mean) * weights).sum())
        return mean / max(error, 1e-300)

    def predictions(self, scores: Floats) -> Predictions:
        rows = self.rows.take(slice(len(scores)))
        target = rows.schema.target
        return Predictions(
            target=target,
            outputs=target.values or (target.name,),
            scores=scores,
            decisions=first_highest(scores) if target.values else scores[:, 0],
            actual=rows.target,
            weights=rows.weights,
            row_numbers=rows.row_numbers,
        )
