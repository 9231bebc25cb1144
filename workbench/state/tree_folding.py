"""Which parts of a tree are on show, and the boxes that stand for the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core import Bools, Ints
from algorithms.learners.trees.structure.tree import Tree

BRANCHES_AT_A_TIME = 40


class Box(NamedTuple):
    """A "fold" is a test whose branches are hidden. "empty" and "rest" stand for several siblings."""

    kind: Literal["test", "leaf", "fold", "empty", "rest"]
    nodes: tuple[int, ...]
    parent: int  # a place in the list of boxes; -1 for the root
    depth: int
    hidden_leaves: int = 0

    @property
    def node(self) -> int:
        return self.nodes[0]


@dataclass(frozen=True, eq=False)
class Folding:
    """Immutable, so that a worker can lay one out while the window holds the next."""

    tree: Tree
    leaves_below: Ints
    shown: Bools  # a node is on show if it and all its ancestors are marked
    merge_empty: bool = True

    @staticmethod
    def of(tree: Tree) -> "Folding":
        """Just the root."""
        return Folding(tree, tree.summed_up((tree.branches == 0) * 1.0).astype(np.int64), tree.depth == 0)

    @property
    def height(self) -> int:
        """The levels below the root."""
        return int(self.tree.depth[-1])

    def to_depth(self, depth: int) -> "Folding":
        return replace(self, shown=self.tree.depth <= depth)

    def fold(self, node: int) -> "Folding":
        """What was open further down is remembered."""
        return self._marking(self.tree.children(node), False)

    def unfold(self, node: int, most: int = BRANCHES_AT_A_TIME) -> "Folding":
        """Show more of the node's branches, the heaviest first."""
        children = self._children(node)
        hidden = children[~self.shown[children]]
        merged = self._is_merged(hidden)
        heaviest = hidden[~merged][np.argsort(-self.tree.weight[hidden[~merged]], kind="stable")]
        if len(heaviest) > most + 1:  # a box for one last branch would save nothing
            return self._marking(heaviest[:most].tolist(), True)
        return self._marking(hidden.tolist(), True)

    def unfold_below(self, node: int) -> "Folding":
        shown, start, end = self.shown.copy(), node, node + 1
        while start < end:
            first = self.tree.first_child
            start, end = int(first[start]), int(first[end - 1] + self.tree.branches[end - 1])
            shown[start:end] = True
        return replace(self, shown=shown)

    def reveal(self, nodes: Iterable[int]) -> "Folding":
        """Unfold the way to these nodes."""
        way: set[int] = set()
        for node in nodes:
            while node > 0 and node not in way:
                way.add(node)
                node = int(self.tree.parent[node])
        folding = self
        for parent in {int(self.tree.parent[node]) for node in way}:
            if not self.shown[self._children(parent)].any():
                folding = folding.unfold(parent)
        return folding._marking(way, True)

    def boxes(self) -> list[Box]:
        """Level by level, so that siblings lie side by side."""
        boxes = [self._box(0, -1, 0)]
        for place, box in enumerate(boxes):  # which grows on the way
            if box.kind != "test":
                continue
            children, depth = self._children(box.node), box.depth + 1
            shown = self.shown[children]
            empty = shown & self._is_merged(children)
            if np.count_nonzero(empty) < 2:
                empty[:] = False
            boxes += [self._box(child, place, depth) for child in children[shown & ~empty].tolist()]
            if empty.any():
                boxes.append(Box("empty", tuple(children[empty].tolist()), place, depth))
            if not shown.all():
                rest = children[~shown]
                boxes.append(Box("rest", tuple(rest.tolist()), place, depth, int(self.leaves_below[rest].sum())))
        return boxes

    def _box(self, node: int, parent: int, depth: int) -> Box:
        children = self.tree.children(node)
        if not children:
            return Box("leaf", (node,), parent, depth)
        if self.shown[children.start : children.stop].any():
            return Box("test", (node,), parent, depth)
        return Box("fold", (node,), parent, depth, int(self.leaves_below[node]))

    def _children(self, node: int) -> Ints:
        children = self.tree.children(node)
        return np.arange(children.start, children.stop)

    def _is_merged(self, nodes: Ints) -> Bools:
        merged: Bools = (self.tree.weight[nodes] <= 0) & (self.tree.branches[nodes] == 0) & self.merge_empty
        return merged

    def _marking(self, nodes: Iterable[int], value: bool) -> "Folding":
        shown = self.shown.copy()
        shown[list(nodes)] = value
        return replace(self, shown=shown)
