"""One class against the rest, at every threshold."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from algorithms.core import Array, Bools, Floats, Ints, first_highest
from algorithms.core.arrays import divided
from algorithms.evaluation.measures import score_steps


@dataclass(frozen=True, eq=False)
class Steps:
    """A step calls positive every row from its score up. Step 0 calls none, and tied rows share a step."""

    scores: Floats  # falling, from infinity
    tp: Floats
    fp: Floats

    @staticmethod
    def of(scores: Floats, positive: Bools, weights: Floats) -> "Steps":
        if not (counted := weights > 0).all():
            scores, positive, weights = scores[counted], positive[counted], weights[counted]
        falling, tp, fp = score_steps(scores, positive, weights)
        return Steps(np.append(np.inf, falling), np.append(0.0, tp), np.append(0.0, fp))

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def positives(self) -> float:
        return float(self.tp[-1])

    @property
    def negatives(self) -> float:
        return float(self.fp[-1])

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    @property
    def is_constant(self) -> bool:
        return len(self) == 2

    @property
    def is_crisp(self) -> bool:
        """Whether the model only ever says yes or no."""
        return len(self) == 3 and self.scores[1:].tolist() == [1, 0]

    @cached_property
    def called(self) -> Floats:
        return self.tp + self.fp

    @cached_property
    def tp_rate(self) -> Floats:
        return divided(self.tp, self.positives)

    @cached_property
    def fp_rate(self) -> Floats:
        return divided(self.fp, self.negatives)

    @cached_property
    def precision(self) -> Floats:
        return divided(self.tp, self.called)

    @cached_property
    def accuracy(self) -> Floats:
        return (self.tp + self.negatives - self.fp) / self.total

    @cached_property
    def auc(self) -> float:
        return float(np.trapezoid(self.tp_rate, self.fp_rate))

    @cached_property
    def average_precision(self) -> float:
        return float(np.dot(self.precision[1:], np.diff(self.tp_rate)))

    @cached_property
    def hull(self) -> Ints:
        """The steps at the corners of the ROC curve's convex hull."""
        return upper_hull(self.fp, self.tp)

    @property
    def hull_area(self) -> float:
        return float(np.trapezoid(self.tp_rate[self.hull], self.fp_rate[self.hull]))

    def at(self, threshold: float) -> int:
        return step_at(self.scores, threshold)

    def cheapest(self, miss_cost: float = 1) -> int:
        """The step of least cost, where a false alarm costs 1."""
        return int(first_highest((miss_cost * self.tp - self.fp) / (miss_cost * self.positives + self.negatives)))

    def found_among(self, called: Array) -> Floats:
        """The positives among the best so many rows. A tie that is cut gives its share."""
        found: Floats = np.interp(called, self.called, self.tp)
        return found


def step_at(falling: Floats, threshold: float) -> int:
    return len(falling) - 1 - int(np.searchsorted(falling[::-1], threshold))


def short_threshold(falling: Floats, step: int) -> float:
    """The threshold with the fewest digits that gives this step; infinite for the step that calls none."""
    high, low = float(falling[step]), float(falling[step + 1]) if step + 1 < len(falling) else -np.inf
    digits = count()
    while high < np.inf:
        places = next(digits)
        for short in (near := round(high, places), round(near - 10.0**-places, places)):
            if low < short <= high:
                return short
    return high


def upper_hull(x: Floats, y: Floats) -> Ints:
    """The corners' positions among points that are sorted by x and then by y."""
    noise = 1e-13 * float(np.ptp(x) * np.ptp(y))
    corners, edges = {0, len(x) - 1}, [(0, len(x) - 1)]
    while edges:
        a, b = edges.pop()
        heights = (y[a + 1 : b] - y[a]) * (x[b] - x[a]) - (x[a + 1 : b] - x[a]) * (y[b] - y[a])
        if len(heights) and (peak := heights.max()) > noise:
            corner = a + 1 + int(np.argmax(heights >= peak - noise))
            corners.add(corner)
            edges += [(a, corner), (corner, b)]
    return np.array(sorted(corners), dtype=np.int64)
