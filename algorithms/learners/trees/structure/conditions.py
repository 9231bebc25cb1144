"""The conditions on a tree's branches, and their words."""

from math import inf

from algorithms.core import Schema
from algorithms.core.conditions import Antecedent, Condition, merged, sentence
from algorithms.learners.trees.structure.tree import Tree


def condition_into(tree: Tree, schema: Schema, child: int) -> Condition:
    node = int(tree.parent[child])
    attribute, siblings = int(tree.attribute[node]), tree.children(node)
    or_null = bool(tree.null_is_label and siblings[0] + tree.null_branch[node] == child)
    if schema[attribute].is_nominal:
        return Condition(attribute, tuple(tree.labels_into(child, schema)), or_null=or_null)
    low = -inf if child == siblings[0] else float(tree.upper[child - 1])
    high = inf if child == siblings[-1] else float(tree.upper[child])
    return (
        Condition(attribute, None, low, high, or_null) if low < high else Condition(attribute, None, 0.0, 0.0, or_null)
    )


def edge_text(tree: Tree, schema: Schema, child: int) -> str:
    """Without the attribute's name, for an edge of the diagram."""
    condition = condition_into(tree, schema, child)
    attribute, low, high = schema[condition.attribute], condition.low, condition.high
    if condition.admits_no_value:
        return "missing"
    if condition.labels is not None:
        test = ", ".join(attribute.values[code] for code in condition.labels)
    elif high == inf:
        test = "known" if low == -inf else f"> {attribute.brief(low)}"
    else:
        test = f"≤ {attribute.brief(high)}" if low == -inf else f"({attribute.brief(low)}, {attribute.brief(high)}]"
    return test + (", missing" if condition.or_null else "")


def conditions_in(tree: Tree, schema: Schema, node: int) -> Antecedent:
    """Everything that holds in a node, with one condition per attribute."""
    return merged(condition_into(tree, schema, step) for step in tree.path_to(node)[1:])


def rule_text(tree: Tree, schema: Schema, node: int) -> str:
    """Empty for the root."""
    conditions = conditions_in(tree, schema, node)
    return sentence(condition.text(schema, alone=len(conditions) == 1) for condition in conditions) if node else ""
