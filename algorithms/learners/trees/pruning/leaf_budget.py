"""The best part of a binary tree for each number of leaves, by dynamic programming (Bohanec and Bratko 1994)."""

import numpy as np

from algorithms.core import Bools, Floats, Run
from algorithms.learners.trees.structure.tree import Tree


class LeafBudget:
    """Both arrays are by node. A subtree costs the `risk` of its leaves and the `price` of its tests."""

    def __init__(self, tree: Tree, risk: Floats, price: Floats, most_leaves: int, run: Run) -> None:
        self._tree = tree
        least = np.full((len(tree), most_leaves + 1), np.inf)  # nodes by the number of leaves
        least[:, 1] = risk
        self._left_leaves = np.zeros(least.shape, np.int64)
        sizes = np.arange(most_leaves + 1)
        right_leaves = np.maximum(sizes[:, None] - sizes, 0)  # by the leaves in all, and those on the left
        for level in reversed(tree.levels):
            run.check()
            tests = level.start + np.flatnonzero(tree.branches[level])
            left = tree.first_child[tests]
            options = least[left][:, None, :] + least[left + 1][:, right_leaves]
            self._left_leaves[tests] = options.round(9).argmin(axis=2)
            least[tests, 2:] = options.min(axis=2)[:, 2:] + price[tests, None]
        self.costs: Floats = least[0, 1:]  # of the best subtree with 1 leaf, 2 leaves, and so on

    def ends(self, leaves: int) -> Bools:
        """By node: whether it is a leaf of the best subtree of that size."""
        ends, waiting = np.zeros(len(self._tree), np.bool_), [(0, leaves)]
        while waiting:
            node, budget = waiting.pop()
            if budget == 1:
                ends[node] = True
                continue
            left, on_left = int(self._tree.first_child[node]), int(self._left_leaves[node, budget])
            waiting += [(left, on_left), (left + 1, budget - on_left)]
        return ends
