"""The views of a clustering."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Model, Note, Table, wording
from algorithms.learners.trees.small_tree import SmallTree
from algorithms.learners.trees.structure.conditions import rule_text
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.unsupervised.clusters.class_match import ClassMatch
from algorithms.unsupervised.clusters.hierarchical import Hierarchy
from algorithms.unsupervised.clusters.model import ClusterModel, cluster_attribute, with_clusters
from workbench.views.base.viewer import View, Viewer, find_view
from workbench.views.clusters.dendrogram import dendrogram_view
from workbench.views.clusters.how_many import how_many_view
from workbench.views.clusters.map import map_view
from workbench.views.clusters.rows import ClusteredRows, cluster_picker
from workbench.views.registry import views_of

LEAVES_PER_CLUSTER, MOST_LEAVES = 2, 30


@views_of.register
def _cluster_views(model: ClusterModel) -> list[View]:
    views = [
        View("Profiles", partial(_profiles, model)),
        View("Rules", partial(_rules, model)),
        View("Map", partial(map_view, model)),
        View("How many", partial(how_many_view, model)),
    ]
    if isinstance(model.partition, Hierarchy):
        views.append(View("Tree", partial(dendrogram_view, model, model.partition)))
    if model.match:
        views.append(View("Classes", partial(_classes, model, model.match)))
    return [*views, View("Rows", partial(_rows, model))]


def _profiles(model: ClusterModel, viewer: Viewer) -> list[Exhibit]:
    table = replace(model.profile_table(), note=f"{model.verdict()} {model.reason}".strip())
    sizes = replace(model.size_table(), pick=partial(cluster_picker, model))
    return [table, Note("In words", model.words("\n\n")), sizes]


def _classes(model: ClusterModel, match: ClassMatch, viewer: Viewer) -> list[Exhibit]:
    return [replace(model.class_table(match), pick=partial(cluster_picker, model))]


def _rows(model: ClusterModel, viewer: Viewer) -> list[Exhibit]:
    rows = ClusteredRows.of(model, viewer)
    data = rows.data
    columns = [
        Column("Row", data.row_numbers, "whole"),
        Column.of(cluster_attribute(model.names, data.schema), rows.clusters),
        *(Column.of(*field) for field in data.fields()),
    ]
    return [Table("Rows", columns, row_numbers=data.row_numbers)]


def _rules(model: ClusterModel, viewer: Viewer) -> list[Exhibit]:
    """From a small tree that is trained to tell the clusters apart."""
    rows = ClusteredRows.of(model, viewer)
    compared = rows.data.schema.target_index
    inputs = rows.data.with_target(None).without([] if compared is None else [compared])
    labelled = with_clusters(inputs, cluster_attribute(model.names, inputs.schema), rows.clusters)
    learner = SmallTree(max_leaves=min(LEAVES_PER_CLUSTER * len(model.names), MOST_LEAVES), min_leaf=1, split_price=2)
    tree: Model = viewer.remembered((model, "rules"), lambda: learner.fit(labelled, viewer.run.part(quiet=True)))
    assert isinstance(tree, TreeModel)
    inner = viewer.about(lambda: labelled, None)
    diagram = find_view(views_of(tree), "tree")
    if diagram and viewer.switch("As a tree"):
        return list(diagram.build(inner))
    return [_rule_table(tree, labelled)]


def _rule_table(model: TreeModel, rows: Dataset) -> Table:
    tree = model.tree
    leaves = np.flatnonzero((tree.attribute == LEAF) & (tree.weight > 0))
    leaves = leaves[np.lexsort((-tree.weight[leaves], model.majorities[leaves]))]
    clusters = model.majorities[leaves]
    right = tree.counts[leaves, clusters]
    columns = [
        Column("Cluster", clusters, labels=rows.schema.classes),
        Column("Rows", tree.weight[leaves], "weight"),
        Column(
            "Accuracy", right / tree.weight[leaves], "percent", "The share of the rule's rows that are in the cluster."
        ),
        Column(
            "Coverage", right / tree.counts[0, clusters], "percent", "The share of the cluster that meets the rule."
        ),
        Column("Rule", [rule_text(tree, model.schema, int(leaf)) or "any row" for leaf in leaves]),
    ]
    note = f"These rules put {wording.percent(right.sum() / tree.weight[0])} of the rows into the correct cluster."
    return Table("Rules", columns, note, pick=lambda row: partial(model.holds, int(leaves[row])))
