"""What `split_kernels` is told, and where it writes."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.core import Bools, Floats, Ints
from algorithms.numerics.presorted import Presorted

BATCH = 256  # entries whose logarithms are taken together


class Choosing(IntEnum):
    C45 = 0  # the highest gain ratio among tests of at least average gain
    GAIN = 1
    RATIO = 2
    GINI = 3


class Settings(NamedTuple):
    choosing: int
    min_leaf: float
    min_split: float
    max_depth: int
    averaged: Bools  # by input: whether its gain counts towards the average that a split must reach


class Scores(NamedTuple):
    """By input, for one node."""

    valid: Bools
    gain: Floats
    split_info: Floats
    cut: Ints  # the highest rank on the left; -1 for a branch per label
    next_rank: Ints  # the lowest on the right
    candidates: Ints  # how many cuts were tried
    # The rest is scratch space.
    scratch: Floats  # three lines by class
    tallies: NDArray[np.uint64]  # two more
    batch: Floats  # three stretches of BATCH
    table: Floats  # the nulls and each label by classes, zero between uses
    side: NDArray[np.uint8]  # by case, like the next
    spare: Ints

    @staticmethod
    def blank(data: Presorted, cases: int) -> "Scores":
        inputs, labels = len(data.sorted_line), int(np.diff(data.starts)[data.sorted_line < 0].max(initial=0))
        (gain, split_info), (cut, next_rank, candidates) = np.zeros((2, inputs)), np.zeros((3, inputs), np.int64)
        return Scores(
            np.zeros(inputs, np.bool_), gain, split_info, cut, next_rank, candidates,
            np.empty((3, data.classes)), np.empty((2, data.classes), np.uint64), np.zeros(3 * BATCH),
            np.zeros((labels + 1, data.classes)), np.empty(cases, np.uint8), np.empty(cases, np.int64),
        )  # fmt: skip
