"""What `binary_kernels` is told, and where it works and writes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.core import Bools, Codes, Floats, Ints
from algorithms.numerics.presorted import Presorted

GINI, ENTROPY, VARIANCE = 0, 1, 2

# The columns of a test. SCORE is the impurity removed, or for a surrogate its agreement. SWAPPED says whether a
# surrogate sends its low values down the second branch.
PLACE, SCORE, UPPER, NULL_BRANCH, SWAPPED, MAP_START, TEST_COLUMNS = range(7)
# Sums are by class or by target, and end with the plain weight.
WEIGHT = -1
# A row's vote is the branch that it takes.
FIRST, SECOND, NO_VOTE = 1, -1, 0

NODES_PER_PIECE = 2048


class BinarySettings(NamedTuple):
    impurity: int
    class_scale: Floats
    whole: bool  # whether every sum of classes is a whole number that `Presorted.xlog2x` covers
    unit: bool  # whether every weight is 1
    min_split: float
    min_leaf: float
    max_depth: int
    min_score: float
    min_risk: float  # a node with no more weight outside its majority, or no more deviance, stays a leaf
    surrogates: int
    null_is_label: bool


class BinarySample(NamedTuple):
    """A node owns one stretch of `rows`, `order` and `spare`, and its rows' lines of the rest."""

    rows: Ints
    order: Ints  # by numeric input, the entries of each node rising
    spare: Ints
    targets: Floats  # rows by numeric targets
    weights: Floats
    residuals: Floats  # like `targets`: the distance from the node's mean, times the weight
    vote: NDArray[np.int8]  # NO_VOTE for a null that has no branch yet


class BinarySpace(NamedTuple):
    """One thread's scratch space."""

    node: Floats  # the sums of the node's rows
    known: Floats  # of those that the input being tried can place
    left: Floats
    right: Floats
    by_label: Floats  # sums by label, and then for the nulls
    votes: Floats  # by label: the weight that takes each branch
    present: Ints  # the labels that the node has
    keys: Floats  # by label: what they are sorted by
    goes_left: Bools  # by label
    axis: Floats  # of the labels' first principal component
    next_axis: Floats
    found: Floats  # by input: its best test
    maps: Codes  # by label of each nominal input: its branch in that test, or -1
    map_starts: Ints

    @staticmethod
    def blank(data: Presorted, outputs: int) -> "BinarySpace":
        labels = np.where(data.sorted_line < 0, np.diff(data.starts), 0)
        slots = int(labels.max(initial=0)) + 1
        node, known, left, right = np.empty((4, outputs + 1))
        return BinarySpace(
            node,
            known,
            left,
            right,
            by_label=np.empty((slots, outputs + 1)),
            votes=np.empty((slots, 2)),
            present=np.empty(slots, np.int64),
            keys=np.empty(slots),
            goes_left=np.empty(slots, np.bool_),
            axis=np.empty(outputs),
            next_axis=np.empty(outputs),
            found=np.zeros((len(labels), TEST_COLUMNS)),
            maps=np.empty(labels.sum(), np.int32),
            map_starts=np.append(0, np.cumsum(labels)),
        )


class BinaryNodes(NamedTuple):
    """The piece of tree that one call grows."""

    waiting: Ints  # a stack of (node, start, end, depth)
    first_child: Ints  # 0 for a leaf
    summaries: Floats  # the weight by class; or the weight, the means and the deviances
    tests: Floats  # by node, its test and then its surrogates; PLACE is -1 after the last
    maps: Codes

    @staticmethod
    def blank(rows: int, summary: int, surrogates: int, most_labels: int) -> "BinaryNodes":
        size = min(2 * rows + 1, NODES_PER_PIECE)
        tests = np.zeros((size, surrogates + 1, TEST_COLUMNS))
        tests[:, :, PLACE] = -1
        maps = np.empty((surrogates + 1) * most_labels * (1 + size // (1 + most_labels // 50)), np.int32)
        return BinaryNodes(
            np.empty((size, 4), np.int64), np.zeros(size, np.int64), np.zeros((size, summary)), tests, maps
        )
