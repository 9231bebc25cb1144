"""What `random_kernels` is told, and where it works and writes."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Bools, Codes, Floats, Ints

# The fields of a node. Its rows are rows[START:END]; a numeric cut lies between the ranks LOW and HIGH.
START, END, DEPTH, INPUT, LOW, HIGH, MAP, NULL_BRANCH, FIRST_CHILD, NODE_FIELDS = range(10)
SPREAD, WEIGHT = -2, -1  # a bucket's columns after its slots: the sum of absolute amounts, and of weights
DIGIT_BITS = 11  # of the radix sort
MOST_BUCKETS = 512


class Ranked(NamedTuple):
    ranks: Codes  # inputs by rows; a null has the rank `levels`
    by_row: Codes  # the same, turned, which keeps a small node in the cache
    levels: Ints  # by input: its distinct values, or its labels
    nominal: Bools
    target: Floats
    classes: int  # 0 for a number
    tried: int
    min_leaf: float
    max_depth: int


class Growing(NamedTuple):
    rows: Codes
    weights: Floats  # by row
    nodes: Codes
    sums: Floats  # by node: class counts, or weight, mean and deviation
    waiting: Codes  # a stack of nodes
    maps: Codes  # from labels to branches, end to end


class NodeCases(NamedTuple):
    """The node being split. A case is a row's position in it."""

    # By case:
    weights: Floats
    amounts: Floats  # the weight; or for a number, the weight times the distance from the node's mean
    slots: Codes  # the class; or 0
    ranks: Codes  # of the input being tried
    # By slot:
    totals: Floats
    shares: Floats  # the total over the node's weight
    left: Floats  # the total on the left of the cut being tried


class KeySort(NamedTuple):
    keys: Ints  # a rank and below it a case
    rising: Ints  # the same, sorted
    digit_counts: Codes


class Buckets(NamedTuple):
    sums: Floats  # a line for the cases before each bucket, and one for all
    end_scores: Floats  # of the cut at each bucket's end
    inner_bounds: Floats  # no cut inside the bucket scores more
    first_case: Codes  # by bucket, or -1
    next_case: Codes  # by case: the next in its bucket, or -1


class LabelOrder(NamedTuple):
    """By label of a nominal input."""

    weights: Floats
    means: Floats
    rising: Codes  # the labels that the node has, by their mean
    ranks: Codes  # the label's place among those


class RandomSpace(NamedTuple):
    """One tree's scratch space."""

    cases: NodeCases
    sort: KeySort
    buckets: Buckets
    labels: LabelOrder
    best_ranks: Codes  # by case: of the best input so far
    right_rows: Codes  # held aside while a node is divided
    inputs: Codes  # those drawn in a node come first

    @staticmethod
    def blank(rows: int, inputs: int, classes: int, labels: int) -> "RandomSpace":
        slots = classes or 1
        weights, amounts = np.empty((2, rows))
        case_slots, ranks, next_case, best_ranks, right_rows = np.empty((5, rows), np.int32)
        keys, rising = np.empty((2, rows), np.int64)
        bucket_sums = np.empty((min(MOST_BUCKETS, rows // slots) + 1, slots + 2))
        end_scores, inner_bounds = np.empty((2, MOST_BUCKETS))
        return RandomSpace(
            NodeCases(weights, amounts, case_slots, ranks, *np.empty((3, slots))),
            KeySort(keys, rising, np.empty(1 << DIGIT_BITS, np.int32)),
            Buckets(bucket_sums, end_scores, inner_bounds, np.empty(MOST_BUCKETS, np.int32), next_case),
            LabelOrder(*np.empty((2, labels)), *np.empty((2, labels), np.int32)),
            best_ranks,
            right_rows,
            np.arange(inputs, dtype=np.int32),
        )
