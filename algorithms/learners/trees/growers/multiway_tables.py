"""What `multiway_kernels` is told, and where it works and writes."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.core import Bools, Codes, Floats, Ints
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.numerics.presorted import NULLS, Cases, Presorted

BATCH = 256  # entries whose logarithms are taken together
NO_CUT = -1  # a test with a branch for each label
NODES_PER_PIECE = 16_384


class Choosing(IntEnum):
    C45 = 0  # the highest gain ratio among tests of at least average gain
    GAIN = 1
    RATIO = 2
    GINI = 3


class MultiwaySettings(NamedTuple):
    choosing: int
    min_leaf: float
    min_split: float
    max_depth: int
    averaged: Bools  # by input: whether its gain counts towards the average that a split must reach
    sparse: Bools  # by line of `Cases.order`; see `sparse_lines`


def sparse_lines(data: Presorted, root: Cases) -> Bools:
    """The lines in which most entries have rank 0, as in counts of words. A cut need not move those entries.

    They then no longer name their cases, so no line is sparse if a node may be copied or have fractional weights.
    """
    has_copies = (data.sorted_line < 0).any() or (root.order[:, -1] >= NULLS).any()
    has_fractions = (root.weights % 1).any() or root.weights.sum() >= len(data.xlog2x)
    if has_copies or has_fractions:
        return np.zeros(len(root.order), np.bool_)
    return np.append(root.order[:-1, root.end * 3 // 4] >> data.rank_shift == 0, False)


class InputScores(NamedTuple):
    """By input: its best test in one node."""

    valid: Bools
    gain: Floats
    split_info: Floats
    cut: Ints  # the highest rank on the left, or NO_CUT
    next_rank: Ints  # the lowest on the right
    candidates: Ints  # how many cuts were tried

    @staticmethod
    def blank(data: Presorted) -> "InputScores":
        inputs = len(data.sorted_line)
        gain, split_info = np.zeros((2, inputs))
        cut, next_rank, candidates = np.zeros((3, inputs), np.int64)
        return InputScores(np.zeros(inputs, np.bool_), gain, split_info, cut, next_rank, candidates)


class WholeScan(NamedTuple):
    """By class: the weight on each side of a cut, where all weights are whole."""

    left: NDArray[np.uint64]
    right: NDArray[np.uint64]


class FractionalScan(NamedTuple):
    # By class:
    left: Floats
    terms: Floats  # x·log x of its weight on the left, plus that of its weight on the right
    # By entry of a batch, once that entry has moved to the left:
    own_left: Floats  # the weight of the entry's class on the left
    own_known: Floats  # and on both sides
    below: Floats  # all the weight on the left
    own_terms: Floats  # `terms` of the entry's class
    side_terms: Floats  # the same for all classes taken as one


class ScoringSpace(NamedTuple):
    """One thread's scratch space for scoring inputs."""

    known: Floats  # by class: the weight of the cases that have a value
    table: Floats  # for each nominal input, a line for the nulls and one for each label, by classes; zero between uses
    nominal: NDArray[np.uint64]  # those inputs
    null_line: Ints  # by input: where its lines start
    whole: WholeScan
    fractional: FractionalScan

    @staticmethod
    def blank(data: Presorted) -> "ScoringSpace":
        is_nominal = data.sorted_line < 0
        lines = np.where(is_nominal, data.starts[1:] - data.starts[:-1] + 1, 0)
        return ScoringSpace(
            np.empty(data.classes),
            np.zeros((lines.sum(), data.classes)),
            is_nominal.nonzero()[0].astype(np.uint64),
            lines.cumsum() - lines,
            WholeScan(*np.empty((2, data.classes), np.uint64)),
            FractionalScan(*np.empty((2, data.classes)), *np.zeros((5, BATCH))),
        )


class Waiting(NamedTuple):
    """A node that is still to be grown. Siblings hold their parent's nulls in common until each has its turn."""

    own: Cases
    nulls: Cases
    share: float  # of each null's weight; if it is 0, `nulls` is not read

    def size(self) -> int:
        return self.own.end - self.own.start + (self.nulls.end if self.share else 0)


class DividingSpace(NamedTuple):
    """One thread's scratch space for dividing a node's cases. The nulls count as one more branch."""

    # By case:
    branch: Codes
    position: Codes  # among the cases of its branch
    right_entries: Ints  # held aside while a line is parted in place
    # By branch:
    sizes: Ints  # how many cases it gets
    share: Floats  # of each null's weight
    starts: Ints  # where its cases start in the copy, and last where all end
    cursor: Ints  # where its next entry goes

    @staticmethod
    def blank(data: Presorted, cases: int) -> "DividingSpace":
        branches = _most_branches(data) + 1
        branch, position = np.empty((2, cases), np.int32)
        sizes, starts, cursor = np.empty((3, branches + 1), np.int64)
        right_entries, share = np.empty(cases, np.int64), np.empty(branches)
        return DividingSpace(branch, position, right_entries, sizes, share, starts, cursor)


class MultiwayNodes(NamedTuple):
    """By node of the piece of tree that one call grows. Each starts as an empty leaf."""

    place: Ints  # the input tested, or LEAF
    cut: Ints
    first_child: Ints
    branches: Ints
    counts: Floats
    gain: Floats
    candidates: Ints

    @staticmethod
    def blank(data: Presorted, cases: int) -> "MultiwayNodes":
        size = min(4 * cases, NODES_PER_PIECE) + 8 * _most_branches(data)
        place, cut = np.full(size, LEAF), np.full(size, NO_CUT)
        first_child, branches, candidates = np.zeros((3, size), np.int64)
        counts = np.zeros((size, data.classes))
        return MultiwayNodes(place, cut, first_child, branches, counts, np.zeros(size), candidates)


def _most_branches(data: Presorted) -> int:
    return int((data.starts[1:] - data.starts[:-1])[data.sorted_line < 0].max(initial=2))
