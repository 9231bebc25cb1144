"""Which attributes a tree's splits lean on in the training rows, and which they leave unused."""

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Table, wording
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.learners.trees.structure.tree import LEAF
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer

MOST_BARS = 20
TRAINING_CAUTION = (
    "Measured on the training rows: an attribute with many values can look important here even if it is useless."
)


def impurity_falls(model: AnyTree) -> Floats:
    """By node: how much its test lowers the impurity, as a share of the root's."""
    tree, impurity = model.tree, model.impurity()
    falls = np.maximum(impurity - tree.of_children(impurity), 0) / (impurity[0] or 1)
    return np.where(tree.attribute == LEAF, 0, falls)


def by_attribute(model: AnyTree, by_node: Floats) -> Floats:
    return np.bincount(model.tree.attribute + 1, by_node, len(model.schema) + 1)[1:].astype(np.float64)


def ranked_inputs(model: AnyTree) -> list[int]:
    """The most important first. Further targets are no inputs."""
    falls, schema = by_attribute(model, impurity_falls(model)), model.schema
    targets = () if schema.classes else model.outputs
    return sorted((index for index in schema.inputs if schema[index].name not in targets), key=lambda i: -falls[i])


def importance_view(model: AnyTree, viewer: Viewer) -> list[Exhibit]:
    tree, schema = model.tree, model.schema
    order, falls = np.array(ranked_inputs(model), np.int64), impurity_falls(model)
    total, tests = falls.sum() or 1, by_attribute(model, np.ones(len(tree)))
    first_depth = np.full(len(schema) + 1, np.nan)
    np.fmin.at(first_depth, tree.attribute, tree.depth)
    share = by_attribute(model, falls)[order] / total
    columns = [
        Column("Attribute", order, labels=schema.names),
        Column("Importance", share, "share", "Its share of the impurity that the tree's tests remove."),
        Column("Tests", tests[order], "whole"),
        Column("First depth", first_depth[order], "whole", "The depth of its highest test. The root has depth 0."),
    ]
    if len(tree.surrogates.node):
        meaning = "The importance of the tests that it can replace, weighted by how well it replaces them."
        columns.append(Column("As surrogate", _surrogate_credit(model, falls)[order] / total, "percent", meaning))
    unused = [schema[index].name for index in order if not tests[index]]
    used = f"The tree tests {len(order) - len(unused):,} of {wording.count(len(order), 'attribute')}."
    sentences = [TRAINING_CAUTION, used]
    if unused:
        sentences.append(f"Not tested: {wording.listing(unused, 3)}.")
    table = Table("Importance", columns, " ".join(sentences))
    top = order[:MOST_BARS][tests[order[:MOST_BARS]] > 0]
    if not len(top):
        return [table]
    bars = Series("", np.arange(len(top)), by_attribute(model, falls)[top] / total, "bars", 0)
    names = Axis("Attribute", [schema[index].name for index in top])
    return [
        table,
        Chart("The most important attributes", names, Axis("Importance in training", style="percent"), [bars]),
    ]


def _surrogate_credit(model: AnyTree, falls: Floats) -> Floats:
    tree, stand_ins = model.tree, model.tree.surrogates
    first = tree.weight[tree.first_child[stand_ins.node]] / tree.weight[stand_ins.node]
    smaller = np.maximum(np.minimum(first, 1 - first), 1e-12)
    lead = np.clip(1 - (1 - stand_ins.agreement) / smaller, 0, 1)
    return np.bincount(stand_ins.attribute, falls[stand_ins.node] * lead, len(model.schema)).astype(np.float64)
