"""Whether clusters are real: their silhouette, that of random data, and how they hold up under resampling."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Codes, Floats, Run, Stored, cross_table, one_hot, shares
from algorithms.core.arrays import divided
from algorithms.unsupervised.clusters.partition import Partition
from algorithms.unsupervised.clusters.points import Points

JUDGED_ROWS = 1_000
RESAMPLES, RANDOM_SETS = 10, 3
LEAST_LEAD = 0.03  # of the silhouette over that of random data; few rows need more
STABLE, DISSOLVED = 0.75, 0.6  # after Hennig (2007), Cluster-wise assessment of cluster stability
WELL_APART, APART = 0.5, 0.25  # after Kaufman and Rousseeuw (1990), Finding groups in data

Divide = Callable[[Points, Run], Partition]


def silhouettes(points: Points, partitions: Sequence[Partition], run: Run) -> Floats:
    """The mean silhouette under each partition, without its noise. It is NaN for fewer than two clusters."""
    distances = np.empty((len(points), len(points)))
    for block, squares in points.squares_in_blocks(points, run.part(0)):
        distances[block] = np.sqrt(squares)
    return np.array(
        [_silhouette(distances, points.weights, each.assign(points, run.part(0)), each.count) for each in partitions]
    )


def _silhouette(distances: Floats, weights: Floats, clusters: Codes, count: int) -> float:
    rows = np.flatnonzero(clusters < count)
    members = one_hot(clusters, count + 1)[:, :count] * weights[:, None]
    sizes = members.sum(axis=0)
    if np.count_nonzero(sizes) < 2:
        return math.nan
    sums, own = (distances @ members)[rows], (np.arange(len(rows)), clusters[rows])
    company = sizes[clusters[rows]] - np.minimum(weights[rows], 1)
    within, between = divided(sums[own], company), divided(sums, sizes, np.inf)
    between[own] = np.inf
    nearest = between.min(axis=1)
    widths = np.nan_to_num(divided(nearest - within, np.maximum(nearest, within)))  # 0 for a row that is alone
    return float(np.average(widths, weights=weights[rows]))


@dataclass(frozen=True, eq=False)
class Quality(Stored, tag="cluster-quality"):
    rows: int  # that it was judged on
    silhouette: float
    random_silhouette: float  # the highest that the same method reached on data without clusters
    stabilities: Floats  # by cluster: the mean overlap (Jaccard) with its best match after resampling

    @staticmethod
    def of(partition: Partition, points: Points, divide: Divide, run: Run) -> "Quality":
        """`divide` clusters other rows in the same way."""
        sample = points.sample(JUDGED_ROWS, run)
        rows = sample.merged(run)
        clusters = partition.assign(rows, run.part(0))

        def overlaps(_: int, part: Run) -> Floats:
            copies = part.random().multinomial(len(sample), shares(rows.weights))
            drawn = rows.with_weights(copies * (rows.weights.sum() / len(sample))).take(copies > 0)
            again = divide(drawn, part)
            shape = partition.count + 1, again.count + 1
            both = cross_table(clusters, again.assign(rows, part.part(0)), rows.weights, shape)
            either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
            best: Floats = divided(both, either, 0)[:-1, :-1].max(axis=1, initial=0)
            return np.where(both.sum(axis=1)[:-1] > 0, best, np.nan)

        def by_chance(_: int, part: Run) -> float:
            random_rows = _without_clusters(rows, len(sample), part).merged(part)
            return float(silhouettes(random_rows, [divide(random_rows, part)], part)[0])

        stabilities = np.mean(run.part(0.7).map(overlaps, range(RESAMPLES), noun="resample", quiet=True), axis=0)
        chance = np.nan_to_num(run.part(0.3).map(by_chance, range(RANDOM_SETS), quiet=True)).max()
        (own,) = run.part(0).map(lambda each, part: silhouettes(rows, [each], part)[0], [partition])
        return Quality(len(sample), float(own), float(chance), stabilities)

    @property
    def has_clusters(self) -> bool:
        return self.silhouette > self.random_silhouette + max(LEAST_LEAD, 0.4 / math.sqrt(self.rows))

    def verdict(self) -> str:
        if math.isnan(self.silhouette):
            return "The method found no separate clusters in this data."
        figures = f"The silhouette is {self.silhouette:.2f}, and random data reaches {self.random_silhouette:.2f}."
        if not self.has_clusters:
            return (
                "These are no real clusters, only one way to divide the rows: they are hardly better separated "
                f"than in random data. {figures} {self._stability_text()}"
            )
        if self.silhouette >= WELL_APART:
            apart = "The clusters are well separated."
        elif self.silhouette >= APART:
            apart = "The clusters are better separated than in random data, but they lie close together."
        else:
            apart = "The clusters are weak: many rows are about as near to another cluster as to their own."
        return f"{apart} {figures} {self._stability_text()}"

    def _stability_text(self) -> str:
        stable, count = int((self.stabilities >= STABLE).sum()), len(self.stabilities)
        if stable == count:
            return "All of them come back when the rows are resampled."
        if stable == 0:
            return "None of them comes back reliably when the rows are resampled."
        return f"Only {stable} of the {count} {'comes' if stable == 1 else 'come'} back when the rows are resampled."


def stability_word(overlap: float) -> str:
    if math.isnan(overlap):
        return "too small to tell"
    if overlap >= STABLE:
        return "stable"
    return "doubtful" if overlap >= DISSOLVED else "unstable"


def _without_clusters(points: Points, rows: int, run: Run) -> Points:
    """Numbers spread evenly along the data's main directions, and labels drawn apart from each other."""
    random, portions = run.random(), shares(points.weights)
    centre = portions @ points.numbers
    _, spreads, directions = np.linalg.svd((points.numbers - centre) * np.sqrt(portions)[:, None], full_matrices=False)
    even = random.uniform(-math.sqrt(3), math.sqrt(3), (rows, len(spreads)))  # with a deviation of 1
    donors = random.choice(len(points), (rows, points.codes.shape[1]), p=portions)
    codes = np.take_along_axis(points.codes, donors, axis=0)
    weights = np.full(rows, points.weights.sum() / rows)
    return Points(centre + (even * spreads) @ directions, codes, weights, points.label_ends)
