"""A tree's leaves as rules."""

import numpy as np

from algorithms.core import Array, Ints, Run, Schema
from algorithms.core.conditions import Antecedent, merged
from algorithms.learners.rules.rule import Rules
from algorithms.learners.trees.structure.conditions import condition_into
from algorithms.learners.trees.structure.tree import LEAF, Tree


def leaf_rules(
    tree: Tree, schema: Schema, outcomes: Array, run: Run, deviations: Array | None = None
) -> tuple[Rules, Ints]:
    """A rule for each leaf that has rows, in reading order, and those leaves. The arrays are by node."""
    path: list[Antecedent] = [()]
    nodes, antecedents = [], []
    for node, depth in tree.walk():
        run.check()
        if tree.weight[node] > 0 and node:
            path[depth:] = [merged([*path[depth - 1], condition_into(tree, schema, node)])]
        if tree.weight[node] > 0 and tree.attribute[node] == LEAF:
            nodes.append(node)
            antecedents.append(path[depth])
    leaves = np.array(nodes, dtype=np.int64)
    spreads = None if deviations is None else deviations[leaves]
    return Rules.of(antecedents, outcomes[leaves], tree.counts[leaves], tree.counts[0], spreads), leaves
