"""How good a rule is, from the weight that it covers, how much of that is in its class, and the totals."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np

from algorithms.core import Array, Floats
from algorithms.core.arrays import divided
from algorithms.learners.rules.rule import Rules

Metric = Literal["confidence", "lift", "conviction", "chi2", "laplace"]


@dataclass(frozen=True, eq=False)
class Metrics:
    cover: Floats
    hits: Floats
    class_total: Floats  # of each rule's class
    total: float
    classes: int

    @staticmethod
    def of(rules: Rules) -> "Metrics":
        return Metrics(rules.cover, rules.hits, rules.totals[rules.classes], rules.totals.sum(), len(rules.totals))

    def named(self, metric: Metric) -> Floats:
        values: Floats = getattr(self, metric)
        return values

    @property
    def support(self) -> Floats:
        return _ratio(self.hits, self.total)

    @property
    def confidence(self) -> Floats:
        return _ratio(self.hits, self.cover)

    @property
    def laplace(self) -> Floats:
        return (self.hits + 1) / (self.cover + self.classes)

    @property
    def lift(self) -> Floats:
        return _ratio(self.confidence * self.total, self.class_total)

    @property
    def conviction(self) -> Floats:
        """With Laplace's confidence, which keeps it finite."""
        return _ratio(1 - _ratio(self.class_total, self.total), 1 - self.laplace)

    @property
    def plain_conviction(self) -> Floats:
        """Infinite for a rule that never fails, and undefined if its outcome always holds."""
        with np.errstate(divide="ignore", invalid="ignore"):
            conviction: Floats = (1 - self.class_total / self.total) / (1 - self.confidence)
        return conviction

    @property
    def leverage(self) -> Floats:
        """The support, less what it would be if the two sides were independent."""
        return self.support - _ratio(self.cover, self.total) * _ratio(self.class_total, self.total)

    @property
    def chi2(self) -> Floats:
        return self._chi2_at(self.hits)

    @property
    def weighted_chi2(self) -> Floats:
        """χ² times its share of the most that the same margins allow."""
        return _ratio(np.square(self.chi2), self._chi2_at(np.minimum(self.cover, self.class_total)))

    def _chi2_at(self, hits: Floats) -> Floats:
        covered, in_class = _ratio(self.cover, self.total), _ratio(self.class_total, self.total)
        excess = _ratio(hits, self.total) - covered * in_class
        spread = covered * (1 - covered) * in_class * (1 - in_class)
        return _ratio(self.total * np.square(excess), np.where(spread > 1e-15, spread, 0))


def pessimistic_rate(cover: Floats, errors: Floats, confidence: float = 0.25) -> Floats:
    """C4.5's U(N, E) / N, the upper limit of the error rate; 1 where nothing is covered."""
    z, n, counted = -NormalDist().inv_cdf(confidence), np.maximum(cover, 1e-9), np.maximum(errors, 1)
    f = np.minimum((counted + 0.5) / n, 1)
    limit = (f + z * z / (2 * n) + z * np.sqrt(f * (1 - f) / n + z * z / (4 * n * n))) / (1 + z * z / n)
    limit = np.where(f < 1, limit, np.maximum(n, counted) / n)
    faultless = 1 - confidence ** (1 / n)
    return np.where(errors < 1, faultless + errors * (limit - faultless), limit)


def _ratio(above: Array, below: Array | float) -> Floats:
    return divided(above, below, 0)
