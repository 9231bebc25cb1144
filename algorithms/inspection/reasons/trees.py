"""Exact Shapley values of trees. An unknown input sends a row down every branch, as it sent the training rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from algorithms.core import Array, Dataset, Floats, Ints, Run, Schema
from algorithms.core.arrays import divided
from algorithms.inspection.reasons.split import Split
from algorithms.learners.trees.structure.routes import routes_of
from algorithms.learners.trees.structure.tree import LEAF, Tree
from algorithms.meta.boosting.boosted_trees import BoostedTrees
from algorithms.meta.boosting.stack import TreeStack

LANES = 256  # so that the kernel's scratch stays in the processor's cache
NODES_PER_GROVE = 8192


@dataclass(frozen=True, eq=False)
class Grove:
    """Trees whose answers add up, as the kernel takes them. A node's children lie side by side."""

    roots: Ints
    deepest: int
    most_inputs: int  # that one path can test
    attribute: Ints
    first_child: Ints
    branches: Ints
    cover: Floats  # the node's share of its parent's training rows
    answers: Floats
    taken: Callable[[Array], Floats]  # nodes by rows: the share that would go to the node from its parent

    def add_amounts(self, rows: Array, amounts: Floats, run: Run) -> None:
        from algorithms.inspection.reasons.tree_kernels import add_shapley_lanes

        chances, weights = _gauss_points(self.most_inputs // 2 + 1)
        shape = self.roots, self.deepest, self.attribute, self.first_child, self.branches, self.cover, self.answers
        size = max(LANES // len(chances), 1)
        for start in range(0, len(rows), size):
            run.check()
            block = rows[start : start + size]
            lane_row, lane_chance = np.arange(len(block)).repeat(len(chances)), np.tile(chances, len(block))
            by_lane = np.zeros((*amounts.shape[1:], len(lane_row)))
            add_shapley_lanes(*shape, self.taken(block), lane_row, lane_chance, by_lane)
            by_row = (by_lane.reshape(-1, len(chances)) @ weights).reshape(*amounts.shape[1:], len(block))
            amounts[start : start + size] += by_row.transpose(2, 0, 1)


def tree_split(tree: Tree, answers: Callable[[], Floats], schema: Schema) -> Split:
    """A sparse tree is prepared again at each use, so that a forest holds the answers of only one tree at a time."""
    split = _prepared(tree, answers(), schema)
    if tree.is_sparse:
        return replace(split, amounts=lambda rows, run: _prepared(tree, answers(), schema).amounts(rows, run))
    return split


def _prepared(tree: Tree, answers: Floats, schema: Schema) -> Split:
    from algorithms.learners.trees.structure.predict_kernels import choose_everywhere

    routes = routes_of(tree, schema)
    cover = np.append(1.0, routes.share[1:])
    arriving = cover.copy()
    for level in tree.levels[1:]:
        arriving[level] *= arriving[tree.parent[level]]
    leaves = tree.attribute == LEAF
    base = arriving[leaves] @ answers[leaves]

    def taken(values: Floats) -> Floats:
        shares = np.ones((len(tree), len(values)))
        choose_everywhere(routes, values, shares)
        return shares

    deepest = len(tree.levels) - 1
    attribute, first_child, branches = (a.astype(np.int64) for a in (tree.attribute, tree.first_child, tree.branches))
    roots, most_inputs = np.zeros(1, np.int64), min(deepest, len(tree.tested))
    offsets = np.ascontiguousarray(answers - base)  # so that a large mean costs no digits
    grove = Grove(roots, deepest, most_inputs, attribute, first_child, branches, cover, offsets, taken)
    return _split_of([grove], base, lambda rows, _: rows.matrix(tree.read))


def boosted_split(model: BoostedTrees) -> Split:
    """Of the summed score, before it becomes a number or probabilities."""
    stack, attributes = model.stack, np.array(model.bins.attributes, np.int64)
    firsts = np.unique(stack.roots[:-1] // NODES_PER_GROVE, return_index=True)[1].tolist()
    groves = [_grove(stack, *ends, attributes) for ends in zip(firsts, [*firsts[1:], len(stack)], strict=False)]
    return _split_of(groves, model.average, lambda rows, run: model.bins.by_column(rows, run.part(0)).T)


def _grove(stack: TreeStack, first_tree: int, end_tree: int, attributes: Ints) -> Grove:
    own = slice(int(stack.roots[first_tree]), int(stack.roots[end_tree]))
    column, weight, first_child = stack.column[own], stack.weight[own], stack.left_child[own] - own.start
    tests = np.flatnonzero(column != LEAF)
    left = first_child[tests]
    attribute, branches, cover = np.full(len(column), LEAF), np.zeros(len(column), np.int64), np.ones(len(column))
    attribute[tests], branches[tests] = attributes[column[tests]], 2
    cover[left] = divided(weight[left], weight[tests], 0.5)
    cover[left + 1] = 1 - cover[left]

    def taken(bins: Array) -> Floats:
        shares = np.ones((len(column), len(bins)))
        goes_left = stack.goes_left(own.start + tests[:, None], bins.T[column[tests]])
        shares[left], shares[left + 1] = goes_left, ~goes_left
        return shares

    roots, deepest = stack.roots[first_tree:end_tree] - own.start, int(stack.depths[first_tree:end_tree].max())
    most_inputs, answers = min(deepest, len(attributes)), stack.values[own].copy()
    return Grove(roots, deepest, most_inputs, attribute, first_child, branches, cover, answers, taken)


def _split_of(groves: Sequence[Grove], base: Floats, encoded: Callable[[Dataset, Run], Array]) -> Split:
    return Split(base, partial(_amounts, groves, len(base), encoded), frozenset(["trees"]))


def _amounts(
    groves: Sequence[Grove], outputs: int, encoded: Callable[[Dataset, Run], Array], rows: Dataset, run: Run
) -> Floats:
    values, amounts = encoded(rows, run), np.zeros((len(rows), len(rows.schema), outputs))
    for grove in groves:
        grove.add_amounts(values, amounts, run)
    return amounts


@cache
def _gauss_points(count: int) -> tuple[Floats, Floats]:
    """Points from 0 to 1 and their weights. They integrate a polynomial of a degree below twice the count exactly."""
    points, weights = np.polynomial.legendre.leggauss(count)
    return (points + 1) / 2, weights / 2
