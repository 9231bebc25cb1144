"""A tree in the form that `predict_kernels` reads."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algorithms.core import Array, Bools, Codes, Floats, Ints, Schema

if TYPE_CHECKING:
    from algorithms.learners.trees.structure.tree import Tree

LEAF = -1
FORK = -1  # a null goes down every branch, by the branches' training weights
ONE_PER_LABEL = -1


class Routes(NamedTuple):
    """The columns index a matrix of just the attributes that the tree reads."""

    column: Codes
    is_nominal: Bools
    first_child: Codes
    branches: Codes
    upper: Floats
    label_start: Codes
    label_branch: Codes
    null_branch: Codes
    share: Floats
    plain_cuts: Floats  # by node: its column, or -1 unless it cuts a number in two; its first child; the bound
    first_surrogate: Ints  # by node, and one more
    surrogate_column: Ints
    surrogate_upper: Floats
    surrogate_flipped: Bools
    surrogate_start: Codes  # negative for a number
    surrogate_branch: Codes


def routes_of(tree: "Tree", schema: Schema) -> Routes:
    siblings = np.bincount(tree.parent[1:], tree.weight[1:], len(tree))[tree.parent]
    share = np.divide(tree.weight, siblings, out=1 / np.maximum(tree.branches[tree.parent], 1), where=siblings > 0)
    is_nominal = np.array([*(attribute.is_nominal for attribute in schema.attributes), False])
    stand_ins = tree.surrogates
    places = np.append(np.searchsorted(tree.read, np.arange(len(schema))), LEAF).astype(np.int32)
    column, tests_labels = places.take(tree.attribute), is_nominal.take(tree.attribute)
    is_plain = (tree.branches == 2) & ~tests_labels
    return Routes(
        column,
        tests_labels,
        tree.first_child,
        _plain(tree.branches),
        _plain(tree.upper),
        _plain(tree.label_start),
        _plain(tree.label_branch),
        _plain(tree.null_branch),
        share,
        np.column_stack([np.where(is_plain, column, -1), tree.first_child, tree.upper[tree.first_child * is_plain]]),
        np.bincount(stand_ins.node + 1, minlength=len(tree) + 1).cumsum(),
        np.searchsorted(tree.read, stand_ins.attribute),
        _plain(stand_ins.upper),
        _plain(stand_ins.flipped),
        np.where(is_nominal[stand_ins.attribute], stand_ins.label_start, np.int32(-1)),
        _plain(stand_ins.label_branch),
    )


def _plain(array: Array) -> Array:
    """Writable and contiguous, so that a kernel is compiled just once."""
    return np.require(array, requirements=["C", "W"])
