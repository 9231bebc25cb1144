"""Clusters as connected regions where the rows lie densely."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import Codes, Floats, KauriError, Option, Remedy, Run, wording
from algorithms.unsupervised.clusters.clusterer import MOST_CLUSTERS, Clusterer, Division, Sample, sampled_within
from algorithms.unsupervised.clusters.partition import TIE, Members, Partition
from algorithms.unsupervised.clusters.points import Points

MOST_ROWS = 100_000
BEYOND_THE_BEND = 1.5  # at the bend itself, the thinner clusters fall apart


@dataclass(frozen=True, kw_only=True)
class DBSCAN(Clusterer):
    """Find regions where the rows lie densely, and call the other rows noise.

    A row is a core row if at least min_rows rows, itself included, lie within the radius. Core rows within the radius
    of each other share a cluster, which may have any shape. Another row joins the nearest core row within the radius.
    """

    reference = "Ester, Kriegel, Sander and Xu (1996), A density-based algorithm for discovering clusters"

    radius: Annotated[
        float | None,
        Option(
            "The largest distance between neighbours. Numbers are scaled from 0 to 1. With None, Kauri chooses it.",
            low=0,
            high=1e6,
        ),
    ] = None
    min_rows: Annotated[int, Option("A core row has at least this many rows within the radius.", low=1)] = 5
    sample: Sample = None

    def divide(self, points: Points, run: Run) -> Division:
        rows = self.counted_rows(points, run)
        if rows.weights.sum() < self.min_rows:
            raise KauriError(f"DBSCAN needs min_rows={self.min_rows} rows for a cluster, but the data has fewer.")
        found = self._found(rows, run)
        if found.count > MOST_CLUSTERS:
            wider = float(f"{max(2 * found.radius, 0.01):.2g}")
            raise KauriError(
                f"DBSCAN finds {found.count:,} clusters with this radius, and the limit is {MOST_CLUSTERS}.",
                [Remedy("try a larger radius", "radius", wider, learner=self.name)],
            )
        if not found.count:
            run.warn("No row has enough neighbours, so all rows are noise. Raise radius, or lower min_rows.")
        if self.radius is not None:
            return Division(found)
        reason = (
            f"Kauri chose the radius {wording.number(found.radius)}. It is {BEYOND_THE_BEND} times the distance at "
            "the bend of the curve on the page How many."
        )
        return Division(found, reason)

    def again(self, found: Partition, is_sampled: bool, points: Points, run: Run) -> Partition:
        """Fewer rows lie less densely, so they need a radius of their own."""
        assert isinstance(found, Members)
        radius = None if is_sampled or self.sample else found.radius
        return replace(self, radius=radius)._found(points.with_weights(np.maximum(points.weights, 1)), run)

    def counted_rows(self, points: Points, run: Run) -> Points:
        """A weight repeats a row, but a light row is still a neighbour."""
        counted = points.with_weights(np.maximum(points.weights, 1))
        return sampled_within(
            counted, self.sample, MOST_ROWS, self.name, "it measures the distance of every pair of rows", run
        )

    def reaches(self, rows: Points, run: Run) -> Floats:
        """For each row, the least radius at which it is a core row."""
        reaches, most = np.empty(len(rows)), min(self.min_rows, len(rows))
        for block, squares in rows.squares_in_blocks(rows, run):
            each = np.arange(len(squares))
            near = np.argpartition(squares, most - 1, axis=1)[:, :most]
            nearest_first = np.argsort(np.take_along_axis(squares, near, axis=1), axis=1)
            near = np.take_along_axis(near, nearest_first, axis=1)
            too_few = np.cumsum(rows.weights[near], axis=1)[:, :-1] < self.min_rows - TIE
            last_needed = near[each, too_few.sum(axis=1)]
            reaches[block] = np.sqrt(squares[each, last_needed])
        return reaches

    def _found(self, rows: Points, run: Run) -> Members:
        reaches = self.reaches(rows, run.part(0.7))
        radius = BEYOND_THE_BEND * _bend(reaches, rows.weights) if self.radius is None else self.radius
        cores = rows.take(reaches <= radius + TIE)
        return Members(cores, _connected(cores, radius, run.part(0.3)), radius)


def _bend(reaches: Floats, weights: Floats) -> float:
    """The point of the rising curve that lies farthest below the straight line between its ends."""
    order = np.argsort(reaches, kind="stable")
    rising, passed = reaches[order], np.cumsum(weights[order]) / weights.sum()
    below = rising[0] + passed * (rising[-1] - rising[0]) - rising
    return float(rising[np.where(passed >= 0.5, below, -np.inf).argmax()])  # most rows are no noise


def _connected(cores: Points, radius: float, run: Run) -> Codes:
    clusters, count = np.full(len(cores), -1, np.int32), 0
    waiting = np.arange(len(cores))
    while len(waiting):
        reached, waiting = waiting[:1], waiting[1:]
        while len(reached):
            run.progress(1 - len(waiting) / len(cores))
            clusters[reached] = count
            is_near = np.zeros(len(waiting), np.bool_)
            for _, squares in cores.take(reached).squares_in_blocks(cores.take(waiting), run.part(0)):
                is_near |= squares.min(axis=0) <= (radius + TIE) ** 2
            reached, waiting = waiting[is_near], waiting[~is_near]
        count += 1
    return clusters
