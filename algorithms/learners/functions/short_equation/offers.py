"""The factors that each input offers to the search."""

import math

import numpy as np

from algorithms.core import Dataset, Floats, shares, stats, wording
from algorithms.core.conditions import Condition
from algorithms.learners.functions.short_equation.factors import Factor, Ramp

KNOT_SHARES = np.array([0.08, 0.28, 0.5, 0.72, 0.92])  # of the rows, below each knot
KNOT_LEEWAY = 0.02  # a knot may pass over this share of the rows to become a round number
FAR_FROM_ZERO = 10  # deviations; such a number is measured from its middle
MOST_SINGLE_LABELS = 25
MOST_LABELS_IN_GROUP = 6
LABEL_DOUBT = 10  # rows; it keeps rare labels from the ends of the order in which labels are grouped


def plain_factors(data: Dataset, index: int) -> list[Factor]:
    """Those that do not depend on the target."""
    known = data.known(index)
    if not known.any():
        return []
    is_nominal = data.schema[index].is_nominal
    factors = _labels(data, index) if is_nominal else _numbers(data.take(known), index)
    if not known.all():
        factors.append(Condition(index, () if is_nominal else None, 0.0, 0.0, or_null=True))
    return factors


def label_groups(data: Dataset, index: int, residuals: Floats) -> list[Factor]:
    """The few labels whose rows the equation puts most too high, and those that it puts most too low."""
    codes, labels = data.columns[index] + 1, len(data.schema[index].values)
    weight = np.bincount(codes, data.weights, labels + 1)[1:]
    seen = np.flatnonzero(weight)
    means = np.bincount(codes, residuals, labels + 1)[1:] / (weight + LABEL_DOUBT)
    order = seen[np.argsort(means[seen].round(9), kind="stable")].tolist()
    sizes = range(2, min(MOST_LABELS_IN_GROUP, len(seen) - 2) + 1)
    return [Condition(index, tuple(sorted(end[:size]))) for end in (order, order[::-1]) for size in sizes]


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits between these two."""
    if low <= 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return next((each for each in rounded if low <= each <= high), low)


def _labels(data: Dataset, index: int) -> list[Factor]:
    weight = np.bincount(data.columns[index] + 1, data.weights)[1:]
    commonest = np.argsort(-weight, kind="stable")[: min(np.count_nonzero(weight), MOST_SINGLE_LABELS)]
    return [Condition(index, (label,)) for label in commonest.tolist()]


def _numbers(data: Dataset, index: int) -> list[Factor]:
    order = np.argsort(data.columns[index])
    values, reached = data.columns[index][order], np.cumsum(shares(data.weights)[order])
    lowest, highest = float(values[0]), float(values[-1])
    if lowest == highest:
        return []
    is_date = data.schema[index].kind == "date"

    def near(share: float) -> float:
        ends = np.searchsorted(reached, [share - KNOT_LEEWAY - 1e-9, share + KNOT_LEEWAY - 1e-9])
        low, high = values[ends].tolist()
        if not is_date:
            return roundest(low, high)
        midnight = math.ceil(low / wording.MILLISECONDS_PER_DAY) * wording.MILLISECONDS_PER_DAY
        return float(midnight if midnight <= high else low)

    middle = near(0.5)
    is_far = is_date or abs(middle) > FAR_FROM_ZERO * stats.mean_and_deviation(data.columns[index], data.weights)[1]
    factors: list[Factor] = [Ramp(index, "both", middle if is_far else 0.0, middle)]
    for knot in sorted({near(share) for share in KNOT_SHARES.tolist()}):
        if knot < highest:
            factors.append(Condition(index, low=knot))
        if lowest < knot < highest:
            factors += [Ramp(index, "above", knot, middle), Ramp(index, "below", knot, middle)]
    return factors
