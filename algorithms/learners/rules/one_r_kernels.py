"""OneR's intervals, which can only be found from left to right."""

import numpy as np

from algorithms.core.arrays import Bools, Floats
from algorithms.core.jit import kernel


@kernel
def _majority(counts: Floats, tolerance: float) -> int:
    best = 0
    for label in range(1, len(counts)):
        if counts[label] > counts[best] + tolerance:
            best = label
    return best


@kernel
def interval_starts(counts: Floats, min_bucket: float, tolerance: float) -> Bools:
    """Which distinct values, given as rows of class counts, begin an interval other than the first."""
    starts = np.zeros(len(counts), np.bool_)
    bucket = np.zeros(counts.shape[1])
    start, previous = 0, -1
    for value in range(len(counts)):
        for label in range(len(bucket)):
            bucket[label] += counts[value, label]
        majority = _majority(bucket, tolerance)
        if value + 1 == len(counts) or (
            bucket[majority] >= min_bucket - tolerance and _majority(counts[value + 1], tolerance) != majority
        ):
            starts[start] = previous >= 0 and majority != previous
            start, previous = value + 1, majority
            bucket[:] = 0
    return starts
