"""What `binary_kernels` is told, and where it works and writes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.core import Codes, Floats, Ints
from algorithms.numerics.presorted import Presorted

GINI, ENTROPY, VARIANCE = 0, 1, 2

# The columns of a test. SCORE is the impurity removed, or for a surrogate its agreement. SIDE is the branch for
# nulls, or for a surrogate whether its branches are swapped.
PLACE, SCORE, UPPER, SIDE, MAP_START = range(5)
# The lines of `Bench.sums`. Each holds a sum by class or by target, and last the plain weight.
NODE, KNOWN, LEFT, SPARE = range(4)

NODES_PER_PIECE = 2048


class Rules(NamedTuple):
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


class Sample(NamedTuple):
    """A node owns one stretch of `rows`, `order` and `spare`, and its rows' lines of the rest."""

    rows: Ints
    order: Ints  # by numeric input, the entries of each node rising
    spare: Ints
    targets: Floats  # rows by numeric targets
    records: Floats  # the weight and the class; or the weight, and each target's distance from the mean times it
    vote: NDArray[np.int8]  # 1 for the first branch, -1 for the second, 0 for a null that has none yet


class Bench(NamedTuple):
    """One thread's scratch space."""

    sums: Floats
    table: Floats  # sums by label, and then for the nulls
    present: Ints
    keys: Floats
    found: Floats  # by input: its best test
    maps: Codes  # by label of each nominal input: its branch in that test, or -1
    map_starts: Ints

    @staticmethod
    def blank(data: Presorted, outputs: int) -> "Bench":
        labels = np.where(data.sorted_line < 0, np.diff(data.starts), 0)
        slots = int(labels.max(initial=0)) + 1
        return Bench(
            np.empty((4, outputs + 1)),
            np.empty((slots, outputs + 1)),
            np.empty(slots, np.int64),
            np.empty(slots),
            np.zeros((len(labels), 5)),
            np.empty(labels.sum(), np.int32),
            np.append(0, np.cumsum(labels)),
        )


class Nodes(NamedTuple):
    """The piece of tree that one call grows."""

    waiting: Ints  # a stack of (node, start, end, depth)
    first_child: Ints  # 0 for a leaf
    summaries: Floats  # the weight by class; or the weight, the means and the deviances
    tests: Floats  # by node, its test and then its surrogates; PLACE is -1 after the last
    maps: Codes

    @staticmethod
    def blank(rows: int, summary: int, surrogates: int, most_labels: int) -> "Nodes":
        size = min(2 * rows + 1, NODES_PER_PIECE)
        tests = np.zeros((size, surrogates + 1, 5))
        tests[:, :, PLACE] = -1
        maps = np.empty((surrogates + 1) * most_labels * (1 + size // (1 + most_labels // 50)), np.int32)
        return Nodes(np.empty((size, 4), np.int64), np.zeros(size, np.int64), np.zeros((size, summary)), tests, maps)
