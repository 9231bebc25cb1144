"""Find the numbers that MDL will not cut, many attributes at a time. On a wide table, that spares trying each."""

import math
from collections.abc import Sequence

import numpy as np

from algorithms.core import Array, Bools, Dataset, Floats, Run, stats

CELLS_AT_ONCE = 200_000  # attributes times rows times classes
FEWEST_AT_ONCE = 20  # with fewer attributes, this would save no time
ROUNDING = 1e-9  # bits for each row


def surely_uncut(data: Dataset, indices: Sequence[int], run: Run) -> Bools:
    """By attribute: True only if no cut reaches the bound of `cut_points.best_cut`. All rows need a class."""
    uncut, classes = np.zeros(len(indices), np.bool_), len(data.schema.classes)
    at_once = CELLS_AT_ONCE // max(len(data) * classes, 1)
    if at_once < FEWEST_AT_ONCE or len(data) < 2:
        return uncut
    numeric = [place for place, index in enumerate(indices) if not data.schema[index].is_coded]
    by_class = (data.target == np.arange(classes)[:, None]) * data.weights
    for block in run.blocks(len(numeric), at_once):
        values = np.array([data.columns[indices[place]] for place in numeric[block]])
        uncut[numeric[block]] = ~_may_cut(values, by_class)
    return uncut


def _may_cut(values: Floats, by_class: Floats) -> Bools:
    order = np.argsort(values, axis=1)
    rising = np.take_along_axis(values, order, axis=1)
    running = np.cumsum(by_class[:, order] * ~np.isnan(rising), axis=2)  # classes by attributes by rows
    left, whole = running[..., :-1], running[..., -1:]
    weight = whole.sum(axis=0)
    (classes, entropy), *sides = map(_classes_and_entropy, (whole, left, whole - left))

    gain = weight * entropy
    # (k - 1)·log 3 is at most the log(3^k - 2) of the true bound, and cannot overflow.
    cost = np.log2(np.maximum(weight - 1, 1)) + np.maximum(classes - 1, 0) * math.log2(3) - classes * entropy
    for counts, (side_classes, side_entropy) in zip((left, whole - left), sides, strict=True):
        gain = gain - counts.sum(axis=0) * side_entropy
        cost = cost + side_classes * side_entropy
    is_gap = rising[:, :-1] < rising[:, 1:]
    may_cut: Bools = (is_gap & ~(gain < cost - ROUNDING * weight)).any(axis=1)
    return may_cut


def _classes_and_entropy(counts: Floats) -> tuple[Array, Floats]:
    weight = counts.sum(axis=0)
    bits = stats.xlog2x(weight) - stats.xlog2x(counts).sum(axis=0)
    return np.count_nonzero(counts, axis=0), bits / np.where(weight > 0, weight, 1)
