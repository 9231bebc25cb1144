"""A tree as indented text."""

from collections.abc import Callable

from algorithms.core import Schema
from algorithms.learners.trees.structure.conditions import condition_into
from algorithms.learners.trees.structure.tree import LEAF, Tree
from algorithms.numerics.binning import Binning


def branch_text(tree: Tree, schema: Schema, child: int) -> str:
    """The condition that leads from a node's parent into it."""
    return condition_into(tree, schema, child).text(schema, alone=True)


def tree_text(title: str, tree: Tree, schema: Schema, leaf_text: Callable[[int], str]) -> str:
    lines = []
    for node, depth in tree.walk():
        test = "|   " * (depth - 1) + branch_text(tree, schema, node) if node else ""
        if tree.attribute[node] == LEAF:
            lines.append(f"{test}: {leaf_text(node)}")
        elif node:
            lines.append(test)
    return "\n".join([title, "", *lines, "", f"Number of leaves: {tree.leaves}", f"Size of the tree: {len(tree)}"])


def cuts_text(binning: Binning) -> str:
    return f"Numbers were divided into intervals at these cuts:\n{binning.describe()}" if binning.indices else ""
