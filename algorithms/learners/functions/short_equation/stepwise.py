"""Choose among a few dozen terms, given only their quadratic loss."""

import numpy as np

from algorithms.core import Floats

MOST_MOVES = 60
LEAST_GAIN = 1e-3


def stepwise(hessian: Floats, pull: Floats, prices: Floats, start: int, fixed: int, most: int) -> list[int]:
    """Add, drop or exchange one term at a time, while twice the loss plus the terms' prices falls.

    It starts with the first `start` terms, and always keeps the first `fixed`.
    """
    chosen = list(range(start))
    for _ in range(MOST_MOVES):
        inverse = np.linalg.inv(hessian[np.ix_(chosen, chosen)])
        links, spread = inverse @ hessian[chosen], np.diag(inverse)
        coefficients = inverse @ pull[chosen]
        slope = pull - coefficients @ hessian[chosen]
        novelty = np.maximum(np.diag(hessian) - np.sum(links * hessian[chosen], axis=0), 1e-9)
        novelty[chosen] = np.inf

        adding = np.square(slope) / novelty - prices
        dropping = prices[chosen] - np.square(coefficients) / spread
        dropping[:fixed] = -np.inf
        slope_without = slope + links * (coefficients / spread)[:, None]
        novelty_without = novelty + np.square(links) / spread[:, None]
        exchanging = dropping[:, None] + np.square(slope_without) / novelty_without - prices

        best_addition = adding.max() if len(chosen) < most else -np.inf
        if dropping.max() > LEAST_GAIN:
            del chosen[_first_best(dropping)]
        elif exchanging.max() > max(best_addition, LEAST_GAIN):
            leaving, entering = divmod(_first_best(exchanging.ravel()), len(pull))
            chosen[leaving] = entering
        elif best_addition > LEAST_GAIN:
            chosen.append(_first_best(adding))
        else:
            break
    return chosen


def _first_best(gains: Floats) -> int:
    """Rounding must not decide between terms that say the same."""
    return int(np.argmax(gains >= gains.max() * (1 - 1e-7)))
