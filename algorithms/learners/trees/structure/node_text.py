"""The words in a node's box, for the diagram and for Graphviz."""

from algorithms.core import Schema, wording
from algorithms.learners.trees.structure.any_tree import AnyTree
from algorithms.learners.trees.structure.tree import LEAF


def node_heading(model: AnyTree, node: int) -> str:
    """The attribute tested, or a leaf's answer."""
    tested = model.tree.attribute[node]
    return model.answer_text(node) if tested == LEAF else model.schema[tested].name


def node_figures(model: AnyTree, node: int) -> str:
    """The line under the heading: the rows, with the share that a leaf gets right or the mean at a test."""
    tree, classes = model.tree, model.schema.classes
    weight, is_leaf = tree.weight[node], tree.attribute[node] == LEAF
    if classes and is_leaf and weight > 0:
        return f"{weight_text(weight)} · {share_text(tree.counts[node, model.verdicts[node]] / weight)}"
    if not classes and not is_leaf:
        return f"{weight_text(weight)} · {target_text(model.schema, model.verdicts[node])}"
    return rows_text(weight)


def target_text(schema: Schema, value: float) -> str:
    return schema.target.estimate_text(value)


def weight_text(weight: float) -> str:
    """Nulls make weights fractional; the fraction matters only while they are small."""
    if 0 < weight < 1:
        return wording.number(weight, 2)
    return f"{weight:,.1f}".removesuffix(".0") if weight < 100 else f"{weight:,.0f}"


def rows_text(weight: float) -> str:
    if weight <= 0:
        return "no rows"
    return "1 row" if weight_text(weight) == "1" else f"{weight_text(weight)} rows"


def share_text(share: float) -> str:
    """Never 0% or 100% by rounding."""
    return wording.percent(min(max(share, 0.01), 0.99) if 1e-9 < share < 1 - 1e-9 else share, 0)
