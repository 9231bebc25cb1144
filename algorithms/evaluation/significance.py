"""Whether two learners differ by more than the luck of the folds."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core import Floats
from algorithms.evaluation.protocols import Protocol

LEVEL = 0.05
_LEFT_OUT = math.exp(-1)  # the share of rows that a bootstrap draw misses


@dataclass(frozen=True)
class PairedTest:
    difference: float  # the mean of the scores minus the reference's
    t: float
    freedom: int
    p_value: float  # two-sided
    margin: float  # half the width of the difference's interval, which is a 95% one at the level 0.05
    level: float = LEVEL

    @property
    def is_significant(self) -> bool:
        return self.p_value < self.level


def corrected_t_test(
    scores: Floats, reference: Floats, tested_per_trained: float, level: float = LEVEL
) -> PairedTest | None:
    """Nadeau and Bengio's resampled t-test, on the scores of the same folds. None without two known pairs.

    Folds share training rows, so the variance of the mean is widened from 1/n to 1/n + tested/trained.
    """
    from scipy.special import stdtr, stdtrit

    known = np.isfinite(scores) & np.isfinite(reference)
    pairs = int(known.sum())
    if pairs < 2:
        return None
    scale = float(np.abs([scores[known], reference[known]]).max()) or 1.0
    differences = scores[known] / scale - reference[known] / scale
    differences[np.abs(differences) < 1e-12] = 0  # rounding is no evidence
    mean = float(differences.mean())
    error = math.sqrt(differences.var(ddof=1) * (1 / pairs + tested_per_trained))
    if error:
        t = mean / error
    elif mean:
        t = math.copysign(math.inf, mean)
    else:
        t = 0.0
    margin = float(stdtrit(pairs - 1, 1 - level / 2)) * error
    return PairedTest(mean * scale, t, pairs - 1, 2 * float(stdtr(pairs - 1, -abs(t))), margin * scale, level)


def tested_per_trained(protocol: Protocol) -> float:
    """How many rows a fold tests for each that it trains on; for cross-validation, a split or the bootstrap."""
    if protocol.mode == "bootstrap":
        return _LEFT_OUT / (1 - _LEFT_OUT)
    if protocol.mode == "split":
        return (100 - protocol.amount) / protocol.amount
    if protocol.time:  # on average, a fold trains on half of the stretches
        return 2 / (protocol.amount + 1)
    return 1 / (protocol.amount - 1)
