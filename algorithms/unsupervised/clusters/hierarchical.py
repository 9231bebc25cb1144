"""Join the two nearest clusters again and again, and cut the tree that this gives."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Floats, Ints, Option, Run, require
from algorithms.numerics.row_encoder import RowEncoder
from algorithms.unsupervised.clusters.choosing import TRIAL_ROWS, Trials
from algorithms.unsupervised.clusters.clusterer import CountedClusterer, Division, Sample, sampled_within, tried_counts
from algorithms.unsupervised.clusters.partition import Members
from algorithms.unsupervised.clusters.points import Points

MOST_ROWS = 10_000  # whose distances take 800 MB

Linkage = Literal["ward", "average", "single", "complete"]


@dataclass(frozen=True, eq=False)
class Hierarchy(Members, tag="cluster-hierarchy"):
    """The members are the nodes from 0, and each join makes the next node."""

    joins: Ints = field(kw_only=True)  # pairs of nodes, the lowest join first
    heights: Floats = field(kw_only=True)

    def check_against(self, encoder: RowEncoder) -> None:
        super().check_against(encoder)
        leaves = len(self.members)
        require(self.joins.shape == (leaves - 1, 2) and self.heights.shape == (leaves - 1,), "the tree of clusters")
        require(np.array_equal(np.sort(self.joins, axis=None), np.arange(2 * leaves - 2)), "the tree of clusters")
        require(self.joins < np.arange(leaves, 2 * leaves - 1)[:, None], "the tree of clusters")

    def tops(self, k: int) -> Ints:
        """For each node, the highest node above it that is left when the tree is cut into k clusters."""
        leaves = len(self.members)
        tops = np.arange(2 * leaves - 1)
        for join in reversed(range(leaves - k)):
            tops[self.joins[join]] = tops[leaves + join]
        return tops

    def cut(self, k: int) -> "Hierarchy":
        _, clusters = np.unique(self.tops(k)[: len(self.members)], return_inverse=True)
        return replace(self, clusters=clusters.astype(np.int32))


@dataclass(frozen=True, kw_only=True)
class Hierarchical(CountedClusterer):
    """Join the two nearest clusters until one is left, and cut that tree into k clusters.

    A new row gets the cluster of the nearest training row, so the model keeps the rows.
    """

    aliases = ("HierarchicalClusterer",)
    reference = "Ward (1963), Hierarchical grouping to optimize an objective function"

    linkage: Annotated[
        Linkage,
        Option(
            "How the distance between two clusters is measured. Ward uses the rise in squared error when they join. "
            "The others use the mean, the smallest or the largest distance between their rows."
        ),
    ] = "ward"
    sample: Sample = None

    def divide(self, points: Points, run: Run) -> Division:
        if self.k is not None:
            return super().divide(points, run)
        tree = self.into(1, points, run.part(0.7))
        trials = _trials_of(tree, points, run.part(0.3))
        return Division(tree.cut(trials.best), trials.reason(), trials)

    def trials(self, points: Points, run: Run) -> Trials:
        return _trials_of(self.into(1, points, run.part(0.7)), points, run.part(0.3))

    def into(self, k: int, points: Points, run: Run, *, is_trial: bool = False) -> Hierarchy:
        why = "it holds the distance of every pair in memory"
        rows = points if is_trial else sampled_within(points, self.sample, MOST_ROWS, self.name, why, run)
        self.require_rows(k, len(rows))
        return _grown(rows, self.linkage, run).cut(k)


def _trials_of(tree: Hierarchy, points: Points, run: Run) -> Trials:
    cuts = [tree.cut(k) for k in tried_counts(len(tree.members))]
    return Trials.of(cuts, points.sample(TRIAL_ROWS, run).merged(run), run)


def _grown(points: Points, linkage: Linkage, run: Run) -> Hierarchy:
    """By a chain of nearest neighbours. Unlike scipy's linkage, it heeds the rows' weights and a stop."""
    rows, sizes = len(points), points.weights.copy()
    table = np.empty((rows, rows))  # Ward's distances stay squared
    for block, squares in points.squares_in_blocks(points, run.part(0.3)):
        table[block] = squares * 2 / (1 / sizes[block, None] + 1 / sizes) if linkage == "ward" else np.sqrt(squares)
    np.fill_diagonal(table, np.inf)
    closed = np.zeros(rows)  # infinite for a cluster that has joined another
    pairs, heights, chain, joining = [], [], list[int](), run.part(0.7)
    for step in range(rows - 1):
        if step % 32 == 0:
            joining.progress(step / rows)
        chain = chain or [int(closed.argmin())]
        while True:
            distances = table[chain[-1]] + closed
            nearest = int(distances.argmin())
            if len(chain) > 1 and distances[chain[-2]] <= distances[nearest]:
                break
            chain.append(nearest)
        gone, kept = chain.pop(), chain.pop()
        pairs.append((gone, kept))
        heights.append(table[gone, kept])
        table[kept] = table[:, kept] = _joined_distances(table, sizes, gone, kept, linkage)
        table[kept, kept] = closed[gone] = np.inf
        sizes[kept] += sizes[gone]
    order = np.argsort(heights, kind="stable")
    lowest_first = np.array(heights, np.float64)[order]
    joins = _as_nodes([pairs[place] for place in order], rows)
    levels = np.sqrt(lowest_first) if linkage == "ward" else lowest_first
    return Hierarchy(points, np.zeros(rows, np.int32), joins=joins, heights=levels)


def _joined_distances(table: Floats, sizes: Floats, one: int, other: int, linkage: Linkage) -> Floats:
    """From the joined cluster to every other, by the formula of Lance and Williams."""
    first, second, both = table[one], table[other], sizes[one] + sizes[other]
    if linkage == "single":
        return np.asarray(np.minimum(first, second))
    if linkage == "complete":
        return np.asarray(np.maximum(first, second))
    if linkage == "average":
        return np.asarray((sizes[one] * first + sizes[other] * second) / both)
    raised = (sizes[one] + sizes) * first + (sizes[other] + sizes) * second - sizes * table[one, other]
    return np.asarray(raised / (both + sizes))


def _as_nodes(pairs: list[tuple[int, int]], rows: int) -> Ints:
    """From one row of each of the two clusters to the clusters' nodes."""
    parents = list(range(2 * rows - 1))

    def top(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    joins = np.empty((rows - 1, 2), np.int64)
    for place, pair in enumerate(pairs):
        joins[place] = first, second = sorted(map(top, pair))
        parents[first] = parents[second] = rows + place
    return joins
