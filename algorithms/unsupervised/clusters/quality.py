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
RESAMPLES, RANDOM_SETS = 10, 5
CLEAR_LEAD = 0.1  # of the silhouette over that of random data
LEAST_SAVING = 0.1  # of random data's squared error, where the lead is smaller. Few rows need more of both.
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
    random_silhouette: float  # what the same method reaches on data without clusters; NaN if it finds none there
    saving: float  # by which share the squared error is lower than on that data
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

        def judged(found: Partition, among: Points, part: Run) -> tuple[float, float]:
            """The silhouette, and the share of the squared error that the clusters leave."""
            left = among.squared_error(found.assign(among, part.part(0)), found.count + 1, part)
            whole = among.squared_error(np.zeros(len(among), np.int32), 1, part)
            return float(silhouettes(among, [found], part)[0]), left / whole if whole else 1.0

        def by_chance(_: int, part: Run) -> tuple[float, float]:
            random_rows = _without_clusters(rows, len(sample), part).merged(part)
            return judged(divide(random_rows, part), random_rows, part)

        stabilities = np.mean(run.part(0.7).map(overlaps, range(RESAMPLES), noun="resample", quiet=True), axis=0)
        widths, errors = np.array(run.part(0.3).map(by_chance, range(RANDOM_SETS), quiet=True)).T
        found_any = ~np.isnan(widths)
        by_luck = float(np.median(widths[found_any])) if found_any.sum() > RANDOM_SETS / 2 else math.nan
        ((width, error),) = run.part(0).map(lambda found, part: judged(found, rows, part), [partition])
        saving = 1 - float(divided(np.array(error), np.median(errors), 1))
        return Quality(len(sample), width, by_luck, saving, stabilities)

    @property
    def has_clusters(self) -> bool:
        if math.isnan(self.random_silhouette):
            return int((self.stabilities >= STABLE).sum()) >= 2
        lead, luck = self.silhouette - self.random_silhouette, 1 / math.sqrt(self.rows)
        return lead > max(CLEAR_LEAD, luck) or (lead > 0 and self.saving > max(LEAST_SAVING, 1.2 * luck))

    def verdict(self) -> str:
        if math.isnan(self.silhouette):
            return "The method found no separate clusters in this data."
        of_random = "gives no clusters" if math.isnan(self.random_silhouette) else f"gives {self.random_silhouette:.2f}"
        figures = f"The silhouette is {self.silhouette:.2f}, and random data {of_random}."
        if not self.has_clusters:
            apart = "The data shows no real clusters. These groups are only one way to divide the rows."
        elif self.silhouette >= WELL_APART:
            apart = "The clusters are well separated."
        elif self.silhouette >= APART:
            apart = "The clusters are better separated than in random data, but they lie close together."
        else:
            apart = "The clusters overlap, or are not round: many rows are as near to another cluster as to their own."
        return f"{apart} {figures} {self._stability_text()}"

    def _stability_text(self) -> str:
        stable, count = int((self.stabilities >= STABLE).sum()), len(self.stabilities)
        if stable == count:
            return "All clusters are found again in random samples of the rows."
        if stable == 0:
            return "No cluster is reliably found again in random samples of the rows."
        verb = "is" if stable == 1 else "are"
        return f"Only {stable} of the {count} clusters {verb} found again in random samples of the rows."


def stability_word(overlap: float) -> str:
    if math.isnan(overlap):
        return "too small to judge"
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
