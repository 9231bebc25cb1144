"""How far an equation's answer may stray from the targets that it was fitted to."""

import numpy as np

from algorithms.core import Dataset, Floats, Run
from algorithms.learners.trees.structure.tree import Tree


def answer_limits(tree: Tree, data: Dataset, margin: float, run: Run) -> Floats:
    """By node, the lowest and highest answer: the range of its rows' targets, widened by the margin at each end.

    If the target never crosses 0, no answer comes closer to 0 than half of the node's nearest value.
    """
    leaves, target = tree.leaves_of(data, run), data.target
    lowest, highest = np.full(len(tree), np.inf), np.full(len(tree), -np.inf)
    np.minimum.at(lowest, leaves, target)
    np.maximum.at(highest, leaves, target)
    for level in reversed(tree.levels[1:]):
        np.minimum.at(lowest, tree.parent[level], lowest[level])
        np.maximum.at(highest, tree.parent[level], highest[level])
    least, most = target.min(), target.max()
    is_empty = lowest > highest
    lowest[is_empty], highest[is_empty] = least, most
    floor = lowest / 2 if least >= 0 else -np.inf
    ceiling = highest / 2 if most <= 0 else np.inf
    return np.column_stack([np.maximum(lowest - margin, floor), np.minimum(highest + margin, ceiling)])
