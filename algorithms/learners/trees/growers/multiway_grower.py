"""Grow the trees of ID3 and C4.5."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Floats, Ints, Run, Schema
from algorithms.learners.trees.growers.multiway_tables import (
    DividingSpace,
    InputScores,
    MultiwayNodes,
    MultiwaySettings,
    ScoringSpace,
    Waiting,
)
from algorithms.learners.trees.growers.pieces import CELLS_PER_PIECE, Piece, grow_in_pieces
from algorithms.learners.trees.structure.reshape import above
from algorithms.learners.trees.structure.tree import FORK, LEAF, ONE_PER_LABEL, Tree, breadth_first
from algorithms.numerics.presorted import Cases, Presorted


class Draft(NamedTuple):
    """A tree that pruning may still change. A child's number is higher than its parent's."""

    place: Ints  # the input tested, or LEAF
    cut: Ints  # the highest rank on the left; -1 for a branch per label
    first_child: Ints
    branches: Ints
    counts: Floats

    @staticmethod
    def leaf(counts: Floats) -> "Draft":
        return Draft(np.array([LEAF]), np.array([-1]), np.array([1]), np.array([0]), counts[None, :].copy())

    def reachable(self) -> Ints:
        return breadth_first(self.first_child, np.where(self.place == LEAF, 0, self.branches))

    def take(self, nodes: Ints, branches: Array) -> "Draft":
        """Just these nodes, which are in breadth-first order and now have so many branches."""
        branches = np.where(self.place[nodes] == LEAF, 0, branches).astype(np.int64)
        place = np.where(branches > 0, self.place[nodes], LEAF)
        return Draft(place, self.cut[nodes], np.cumsum(branches) - branches + 1, branches, self.counts.take(nodes, 0))


def grow(data: Presorted, roots: list[Cases], settings: MultiwaySettings, run: Run) -> tuple[Draft, Floats]:
    """The tree in breadth-first order, and by node the gain of its test and the number of cuts tried for it."""
    from algorithms.learners.trees.growers import multiway_kernels

    def grow_piece(root: Waiting) -> Piece[Waiting]:
        nodes = MultiwayNodes.blank(data, root.size())
        numbered = max(len(root.own.rows), root.size())  # a node that was cut in place keeps its parent's numbers
        spaces = InputScores.blank(data), ScoringSpace.blank(data), DividingSpace.blank(data, numbered)
        size, unfinished = multiway_kernels.grow_piece(data, root, settings, CELLS_PER_PIECE, nodes, *spaces)
        grown = MultiwayNodes._make(field[:size].copy() for field in nodes)
        return Piece(grown.first_child, grown.branches, grown, unfinished)

    waiting = [Waiting(root, root, 0.0) for root in roots]
    roots.clear()  # so that the root's memory can go once it is divided
    order, pieces = grow_in_pieces(grow_piece, waiting, Waiting.size, run)
    nodes = MultiwayNodes(*(np.concatenate(field) for field in zip(*pieces, strict=True)))
    draft = Draft(nodes.place, nodes.cut, nodes.first_child, nodes.branches, nodes.counts)
    return draft.take(order, nodes.branches[order]), np.column_stack([nodes.gain[order], nodes.candidates[order]])


def freeze(draft: Draft, data: Presorted, schema: Schema) -> Tree:
    nodes = draft.reachable()
    place, cut, first_child, branches, counts = draft.take(nodes, draft.branches[nodes])
    attribute = np.array([*schema.inputs, LEAF], dtype=np.int32)[place]

    # A cut bounds its first branch; a binned number has a bound for each.
    parent = np.repeat(np.arange(len(nodes)), branches)
    branch = np.arange(1, len(nodes)) - first_child[parent]
    bounds = data.distinct[data.starts[place[parent]] + np.where(cut[parent] < 0, branch, cut[parent])]
    upper = np.append(np.inf, np.where(branch < branches[parent] - 1, bounds, np.inf))

    label_start, maps, mapped = np.full(len(nodes), ONE_PER_LABEL, np.int32), [np.empty(0, np.int32)], 0
    for node in np.flatnonzero(np.isin(attribute, schema.nominal_inputs) & (cut >= 0)).tolist():
        maps.append(above(schema, int(attribute[node]), upper[first_child[node]]))
        label_start[node], mapped = mapped, mapped + len(maps[-1])
    forks = np.full(len(nodes), FORK, np.int32)
    return Tree(attribute, branches.astype(np.int32), upper, label_start, np.concatenate(maps), forks, counts)
