"""The top of a hierarchy, with a cut that can be moved."""

from functools import partial

import numpy as np

from algorithms.core import Bools, Column, Dataset, Exhibit, Ints, Run, Table, shares, wording
from algorithms.unsupervised.clusters.hierarchical import Hierarchy
from algorithms.unsupervised.clusters.model import ClusterModel
from algorithms.unsupervised.clusters.points import Points
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

MOST_BRANCHES = 40


def dendrogram_view(model: ClusterModel, tree: Hierarchy, viewer: Viewer) -> list[Exhibit]:
    leaves = len(tree.members)
    branches = min(leaves, max(MOST_BRANCHES, model.count))
    k = viewer.step("Clusters", 1, branches, model.count)
    cut = tree if k == model.count else _largest_first(tree.cut(k))
    names = model.names if k == model.count else [f"cluster {number}" for number in range(1, k + 1)]
    heights, first_above = np.append(np.zeros(leaves), tree.heights), 2 * leaves - k
    tops = tree.tops(branches)[:leaves]
    ends = _ends(tree, 2 * leaves - branches)
    places = {node: float(place) for place, node in enumerate(ends)}
    colours: dict[int, int | None] = dict(zip(tops.tolist(), cut.clusters.tolist(), strict=True))
    levels = dict.fromkeys(ends, 0.0)
    lines = []
    for node in range(2 * leaves - branches, 2 * leaves - 1):
        children = tree.joins[node - leaves].tolist()
        places[node], levels[node] = sum(places[child] for child in children) / 2, heights[node]
        colours[node] = colours[children[0]] if node < first_above else None
        for child in children:
            x, y = [places[child], places[child], places[node]], [levels[child], heights[node], heights[node]]
            lines.append(Series("", np.array(x), np.array(y), colour=colours[child]))
    sizes = np.bincount(tops, tree.members.weights)
    for cluster, name in enumerate(names):
        own = [node for node in ends if colours[node] == cluster]
        tips = [f"{name}\n{wording.count(float(sizes[node]), 'row')}" for node in own]
        lines.append(Series(name, np.array([places[n] for n in own]), np.zeros(len(own)), "points", cluster, tips=tips))
    below, above = heights[first_above - 1], heights[first_above] if k > 1 else 1.1 * heights[-1]
    note = "Two branches join at the height of their distance."
    if branches < leaves:
        note += f" Only the top {branches} branches are shown."
    if k != model.count:
        note += f" To keep this cut, start again with k={k}."
    across = Axis("Branches, with their numbers of rows", [wording.number(sizes[node], 3) for node in ends])
    guide = Guide(f"cut into {wording.count(k, 'cluster')}", y=float(below + above) / 2)
    table = _cut_table(model, cut, list(names))
    return [Chart("Tree of clusters", across, Axis("Distance"), lines, [guide], note, figures=lambda: table), table]


def _ends(tree: Hierarchy, first_unfolded: int) -> list[int]:
    """The nodes at the foot of the picture, from left to right."""
    leaves = len(tree.members)
    ends, waiting = [], [2 * leaves - 2]
    while waiting:
        node = waiting.pop()
        if node < first_unfolded:
            ends.append(node)
        else:
            waiting += tree.joins[node - leaves].tolist()
    return ends


def _largest_first(cut: Hierarchy) -> Hierarchy:
    order: Ints = np.argsort(-np.bincount(cut.clusters, cut.members.weights), kind="stable")
    return cut.reordered(order)


def _cut_table(model: ClusterModel, cut: Hierarchy, names: list[str]) -> Table:
    def is_in(cluster: int, data: Dataset) -> Bools:
        run = Run(on_warning=None)
        inside: Bools = cut.assign(Points.of(data, model.encoder, run), run) == cluster
        return inside

    sizes = np.bincount(cut.clusters, cut.members.weights)
    columns = [Column("Cluster", names), Column("Rows", sizes, "weight"), Column("Share", shares(sizes), "percent")]
    return Table("At this cut", columns, pick=lambda cluster: partial(is_in, cluster))
