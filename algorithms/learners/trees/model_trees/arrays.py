"""What the kernels read and write. A column is an input that varies, numbered from 0."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Codes, Floats, Ints

PLACE_BITS = 32


class Limits(NamedTuple):
    node: float  # the least weight that is split
    deviation: float  # the least deviation that is split
    side: float  # the least weight on each side of a split
    side_share: float  # and its least share of the node


class Pruning(NamedTuple):
    enabled: bool
    penalty: float  # an error is estimated as RMSE · (n + penalty · v) / (n − v), for v parameters
    # Whether a leaf of the grown tree gets an equation, and not just its mean. Small leaves can then fit noise,
    # so a term that was found among many counts as more than one parameter.
    linear_leaves: bool


class Places(NamedTuple):
    """The rows, arranged so that every node is a range of places."""

    rows: Ints
    cases: Floats  # by place: what the splits are to part, and the weight
    order: Ints  # columns by places, rising within each node: rank << PLACE_BITS | place
    handicaps: Floats  # by column: a gain counts exp(−handicap / weight) times


class Nodes(NamedTuple):
    column: Codes  # negative for a leaf
    first_child: Codes
    start: Codes
    end: Codes
    below: Codes  # the rows on either side of the cut
    above: Codes


class Design(NamedTuple):
    table: Floats  # rows by columns: standardised numbers, and ranks
    columns: Ints  # by term
    steps: Floats  # by term: negative for a number, or else the rank that an indicator's labels lie above
    target: Floats  # standardised
    weights: Floats


class Moments(NamedTuple):
    """Each by slot."""

    weights: Floats
    means: Floats
    products: Floats

    @staticmethod
    def room(slots: int, design: Design) -> "Moments":
        lines = len(design.columns) + 1
        return Moments(np.empty(slots), np.empty((slots, lines)), np.empty((slots, lines, lines)))


class Fits(NamedTuple):
    """By node, in units of the standardised target."""

    weight: Floats
    mean: Floats
    deviation: Floats
    intercept: Floats
    error: Floats  # the RMSE of the node's own equation
    estimate: Floats  # of that error on new rows
    subtree_squares: Floats
    subtree_parameters: Floats
    subtree_estimate: Floats  # NaN for a leaf of the grown tree
    line: Ints  # of `coefficients`
    first_line: Ints  # of the subtree
    coefficients: Floats  # lines by terms; those of pruned nodes are overwritten, so most memory stays untouched

    @staticmethod
    def room(nodes: int, design: Design) -> "Fits":
        figures, lines = np.empty((9, nodes)), np.empty((2, nodes), np.int64)
        return Fits._make([*figures, *lines, np.empty((nodes, len(design.columns)))])
