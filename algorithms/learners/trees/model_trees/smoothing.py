"""Smoothing: on the way from a leaf to the root, p becomes (n · p + k · q) / (n + k).

n is the weight of the node just left, and q the answer of the node reached.
"""

from dataclasses import replace

import numpy as np

from algorithms.core import Floats
from algorithms.learners.trees.model_trees.equations import Equations
from algorithms.learners.trees.structure.tree import Tree


def folded(tree: Tree, equations: Equations, constant: float) -> Equations:
    """For each node, the one equation that gives its smoothed answer."""
    if not constant:
        return equations
    lines = np.column_stack([equations.averages, equations.coefficients])
    # A child's answer differs from its parent's by a share of the difference between their own equations.
    smoothed, reach = lines.copy(), np.ones(len(tree))
    for level in tree.levels[1:]:
        parents = tree.parent[level]
        reach[level] = reach[parents] * tree.weight[level] / (tree.weight[level] + constant)
        smoothed[level] = smoothed[parents] + reach[level, None] * (lines[level] - lines[parents])
    return replace(equations, averages=smoothed[:, 0], coefficients=smoothed[:, 1:])


def path_shares(tree: Tree, path: list[int], constant: float) -> Floats:
    """How much each node's own answer counts in that of the path's last node."""
    weights = tree.weight[path[1:]]
    reach = np.cumprod(np.append(1, weights / (weights + constant)))
    return -np.diff(reach, append=0)
