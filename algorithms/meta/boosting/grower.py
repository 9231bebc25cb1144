"""What `grower_kernels` is told, and where it works and writes."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Bools, Floats, Ints
from algorithms.numerics.byte_bins import Bytes

LEAF = -1
GRADIENT, HESSIAN = 0, 1
MOST_COLUMNS_DRAWN = 1000  # for one tree; each of its leaves keeps a histogram of them
WORDS = 4  # of 64 bits, in a set of bins

# A node's rows are a stretch of `sampled` and one of `resting`. Its right child follows its left.
NODE = np.dtype(
    [
        ("column", np.int64),  # or LEAF
        ("left_child", np.int64),
        ("best_column", np.int64),
        ("best_gain", np.float64),
        ("best_middle", np.float64),  # between the values of the children that the best split would give
        ("best_left_share", np.float64),
        ("low", np.float64),  # monotone inputs bound the value
        ("high", np.float64),
        ("histogram", np.int64),
        ("sampled_start", np.int64),
        ("sampled_stop", np.int64),
        ("resting_start", np.int64),
        ("resting_stop", np.int64),
    ],
    align=True,
)


class BinnedRows(NamedTuple):
    """The training rows come first. Any others are only sent down the tree."""

    by_row: Bytes
    by_column: Bytes
    sizes: Ints  # by column, the number of its bins
    is_nominal: Bools
    direction: Ints  # by column: 1 or -1 if the answer may only rise or fall with it, else 0


class Shape(NamedTuple):
    """What the trees are like."""

    leaves: int = 16
    min_rows: float = 5.0  # in a leaf
    penalty: float = 2.0  # L2, on a leaf's value
    row_share: float = 0.75
    column_share: float = 0.5
    cuts_tried: int = 255  # for a number in a node; fewer make the sum of the trees smoother
    label_penalty: float = 10.0  # rows; it keeps rare labels from the ends of the order in which labels are cut
    label_cost: float = 0.0  # times `noise`, off the gain for each further label: many labels gain much by chance
    noise: float = 0.0
    shrinkage: float = 0.0  # rows; it pulls a small node's value towards its parent's


class Workshop(NamedTuple):
    """Made once, and used for every tree."""

    nodes: Array
    left_bins: Array  # nodes by words: the bins that go left
    leaf_of_row: Array
    histograms: Floats  # leaves by bins by outputs by (gradient, hessian)
    sampled: Array
    resting: Array
    spare: Array
    random_state: Array

    @staticmethod
    def of(rows: BinnedRows, shape: Shape, outputs: int, seed: int) -> "Workshop":
        count, nodes = rows.by_column.shape[1], 2 * shape.leaves - 1
        most_bins = int(np.sort(rows.sizes)[::-1][: columns_drawn(len(rows.sizes), shape)].sum())
        return Workshop(
            np.zeros(nodes, NODE),
            np.zeros((nodes, WORDS), np.uint64),
            np.zeros(count, np.uint32),
            np.zeros((shape.leaves, most_bins, outputs, 2)),
            np.zeros(count + 1, np.uint32),
            np.zeros(count + 1, np.uint32),
            np.zeros(count + 1, np.uint32),
            np.array([seed], np.uint64),
        )


def columns_drawn(columns: int, shape: Shape) -> int:
    """With few columns, leaving some out costs more than it earns."""
    return min(columns, max(round(shape.column_share * columns), 3), MOST_COLUMNS_DRAWN)


class GrownTree(NamedTuple):
    """By node."""

    column: Ints
    left_child: Ints
    left_bins: Array
    values: Floats
    weight: Floats

    @staticmethod
    def of(nodes: Array, left_bins: Array, values: Floats, weight: Floats) -> "GrownTree":
        return GrownTree(nodes["column"].copy(), nodes["left_child"].copy(), left_bins.copy(), values, weight)


def noise_of(derivatives: Floats) -> float:
    """What a split gains by chance alone."""
    gradients = derivatives[:, :, GRADIENT]
    return float(np.einsum("ro,ro", gradients, gradients) / derivatives[:, :, HESSIAN].sum())
