"""The derivatives and the sums of the three losses. A class's code is held as a float, like a number."""

import math

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.jit import kernel
from algorithms.meta.boosting.grower import GRADIENT, HESSIAN

LEAST_HESSIAN = 1e-6


@kernel
def squared_derivatives(scores: Floats, target: Floats, weights: Floats, derivatives: Floats) -> None:
    for row in range(len(derivatives)):
        derivatives[row, 0, GRADIENT] = weights[row] * (scores[row, 0] - target[row])
        derivatives[row, 0, HESSIAN] = weights[row]


@kernel
def squared_sum(scores: Floats, target: Floats, weights: Floats) -> float:
    total = 0.0
    for row in range(len(scores)):
        total += weights[row] * (scores[row, 0] - target[row]) ** 2
    return total


@kernel
def logistic_derivatives(scores: Floats, target: Floats, weights: Floats, derivatives: Floats) -> None:
    for row in range(len(derivatives)):
        chance = 1 / (1 + math.exp(-scores[row, 0]))
        derivatives[row, 0, GRADIENT] = weights[row] * (chance - target[row])
        derivatives[row, 0, HESSIAN] = weights[row] * max(chance * (1 - chance), LEAST_HESSIAN)


@kernel
def logistic_sum(scores: Floats, target: Floats, weights: Floats) -> float:
    total = 0.0
    for row in range(len(scores)):
        against = scores[row, 0] * (1 - 2 * target[row])
        total += weights[row] * (max(against, 0.0) + math.log(1 + math.exp(-abs(against))))
    return total


@kernel
def softmax_derivatives(scores: Floats, target: Floats, weights: Floats, derivatives: Floats) -> None:
    classes = scores.shape[1]
    odds = np.empty(classes)
    for row in range(len(derivatives)):
        highest, total = scores[row].max(), 0.0
        for code in range(classes):
            odds[code] = math.exp(scores[row, code] - highest)
            total += odds[code]
        for code in range(classes):
            chance = odds[code] / total
            derivatives[row, code, GRADIENT] = weights[row] * (chance - (code == target[row]))
            derivatives[row, code, HESSIAN] = weights[row] * max(chance * (1 - chance), LEAST_HESSIAN)


@kernel
def softmax_sum(scores: Floats, target: Floats, weights: Floats) -> float:
    total = 0.0
    for row in range(len(scores)):
        highest, odds = scores[row].max(), 0.0
        for score in scores[row]:
            odds += math.exp(score - highest)
        total += weights[row] * (highest + math.log(odds) - scores[row, int(target[row])])
    return total
