"""A mixture of normal densities and tables of labels, fitted by expectation and maximisation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self

import numpy as np

from algorithms.core import Codes, Floats, Ints, Option, Run, one_hot, require, shares
from algorithms.core.arrays import across, divided
from algorithms.numerics.row_encoder import RowEncoder
from algorithms.unsupervised.clusters.clusterer import START_ROWS, CountedClusterer
from algorithms.unsupervised.clusters.k_means import descend, seeds
from algorithms.unsupervised.clusters.partition import Partition
from algorithms.unsupervised.clusters.points import Points, label_ends_of

TRIAL_STARTS = 2
SETTLED, TRIAL_SETTLED = 1e-5, 1e-3  # the change of the log-likelihood per row at which it stops
LEAST_DEVIATION = 1e-3  # as a share of the attribute's own
CELLS_PER_BLOCK = 2_000_000


@dataclass(frozen=True, eq=False)
class Mixture(Partition, tag="cluster-mixture"):
    """Within a cluster the attributes are independent. Numbers are scaled as in `Points`."""

    priors: Floats
    means: Floats  # clusters by numbers
    variances: Floats
    tables: Floats  # clusters by labels

    @property
    def count(self) -> int:
        return len(self.priors)

    def check_against(self, encoder: RowEncoder) -> None:
        labels = max(label_ends_of(encoder), default=0)
        require(self.priors.ndim == 1 and self.count > 0 and self.tables.shape == (self.count, labels), "the mixture")
        require(self.means.shape == self.variances.shape == (self.count, len(encoder.numeric)), "the mixture")
        positive = (self.priors, self.variances, self.tables)
        require([(np.isfinite(each) & (each > 0)).all() for each in positive], "the mixture")
        require(np.isfinite(self.means), "the mixture")

    def expect(self, points: Points, run: Run) -> Iterator[tuple[slice, Floats, Floats]]:
        """Block by block: each row's probability of each cluster, and the logarithm of its density."""
        precisions, log_tables = 1 / self.variances, np.log(self.tables).T.copy()
        own = np.log(2 * math.pi * self.variances) + self.means**2 * precisions
        constants = np.log(self.priors) - own.sum(axis=1) / 2
        for block in run.blocks(len(points), CELLS_PER_BLOCK // (self.count * points.width) + 1):
            numbers = points.numbers[block]
            logs = constants + numbers @ (self.means * precisions).T - numbers**2 @ (precisions.T / 2)
            for codes in points.codes[block].T:
                logs += log_tables.take(codes, axis=0)
            highest = across(np.maximum, logs)
            densities = np.exp(logs - highest[:, None])
            totals = across(np.add, densities)
            yield block, densities / totals[:, None], highest + np.log(totals)

    def memberships(self, points: Points, run: Run) -> Floats:
        return np.vstack([np.empty((0, self.count)), *(portions for _, portions, _ in self.expect(points, run))])

    def assign(self, points: Points, run: Run) -> Codes:
        clusters = np.empty(len(points), np.int32)
        for block, portions, _ in self.expect(points, run):
            clusters[block] = portions.argmax(axis=1)
        return clusters

    def reordered(self, order: Ints) -> Self:
        return type(self)(self.priors[order], self.means[order], self.variances[order], self.tables[order])

    def figures(self, points: Points, clusters: Codes, run: Run) -> dict[str, Any]:
        rows = max(float(points.weights.sum()), len(points))
        total = sum(float((points.weights[block] * logs).sum()) for block, _, logs in self.expect(points, run))
        likelihood = total / float(points.weights.sum()) - points.log_scale  # in the numbers' own units
        free_labels = len(np.unique(points.codes[:START_ROWS])) - len(points.label_ends)
        parameters = self.count * (1 + 2 * points.numbers.shape[1] + free_labels) - 1
        return {"log_likelihood": likelihood, "bic": parameters * math.log(rows) - 2 * rows * likelihood}


class _Outcome(NamedTuple):
    """Where one start has led."""

    mixture: Mixture
    is_sound: bool
    likelihood: float


class _Totals:
    """The weighted sums from which a mixture is estimated."""

    def __init__(self, points: Points, k: int) -> None:
        self._points = points
        self.sizes, self._tallies = np.zeros(k), np.zeros((k, points.label_count))
        self._sums, self._squares = np.zeros((2, k, points.numbers.shape[1]))

    def add(self, block: slice, portions: Floats) -> None:
        from scipy.sparse import csc_array

        rows = self._points.take(block)
        weights = portions * rows.weights[:, None]
        self.sizes += rows.weights @ portions
        self._sums += weights.T @ rows.numbers
        self._squares += weights.T @ rows.numbers**2
        if rows.label_count:
            starts = np.arange(len(rows) + 1, dtype=np.int32) * rows.codes.shape[1]
            marks = csc_array((np.ones(rows.codes.size), rows.codes.ravel(), starts), (rows.label_count, len(rows)))
            self._tallies += np.asarray(marks @ weights).T

    def mixture(self, least_variances: Floats) -> Mixture:
        means = divided(self._sums, self.sizes[:, None], 0)
        variances = np.maximum(divided(self._squares, self.sizes[:, None], 1) - means**2, least_variances)
        tables = np.empty_like(self._tallies)
        for labels in self._points.label_slices:
            tables[:, labels] = shares(self._tallies[:, labels] + 1)
        return Mixture(np.maximum(shares(self.sizes), 1e-300), means, variances, tables)


@dataclass(frozen=True, kw_only=True)
class EM(CountedClusterer):
    """Give each row a probability of belonging to each cluster.

    Each cluster has a normal density for each number and a table for each nominal attribute, as a class has in
    NaiveBayes. Clusters may overlap, and differ in size and spread.
    """

    reference = "Dempster, Laird and Rubin (1977), Maximum likelihood from incomplete data via the EM algorithm"

    starts: Annotated[int, Option("The number of random starts. The best one is kept.", low=1, high=1000)] = 10
    max_steps: Annotated[
        int, Option("The maximum number of steps for each start.", low=1, high=10_000, advanced=True)
    ] = 100

    def into(self, k: int, points: Points, run: Run, *, is_trial: bool = False) -> Mixture:
        rows = points if is_trial else self.distinct_rows(points, k, START_ROWS, run)
        floors, settled = _least_variances(rows, run), TRIAL_SETTLED if is_trial else SETTLED

        def start(number: int, part: Run) -> _Outcome:
            centres = seeds(rows, k, part)
            if number % 2 == 0:  # k-means gives good starts, but often the same one
                centres = descend(rows, centres, self.max_steps, part.part(0))[-1]
            totals = _Totals(rows, k)
            clusters, _ = rows.nearest(centres, part.part(0))
            totals.add(slice(None), one_hot(clusters, k))
            mixture, likelihood = self._climb(totals.mixture(floors), rows, floors, settled, part)
            # A cluster that has shrunk to one row is very likely, and means nothing.
            is_sound = mixture.priors.min() * max(rows.weights.sum(), len(rows)) >= 2
            return _Outcome(mixture, bool(is_sound), likelihood)

        starts = min(self.starts, TRIAL_STARTS) if is_trial else self.starts
        outcomes = run.part(0.6).for_rows(len(rows)).map(start, range(starts))
        best = max(outcomes, key=lambda outcome: (outcome.is_sound, outcome.likelihood)).mixture
        if len(points) <= START_ROWS:
            return best
        # As one item of `map`, so that the matrix products round alike for any number of jobs.
        ((finished, _),) = run.part(0.4).map(
            lambda each, part: self._climb(each, points, floors, settled, part), [best]
        )
        return finished

    def _climb(
        self, mixture: Mixture, points: Points, floors: Floats, settled: float, run: Run
    ) -> tuple[Mixture, float]:
        portions_of_rows, earlier = shares(points.weights), -math.inf
        for step in range(self.max_steps):
            run.progress(step / self.max_steps)
            totals, likelihood = _Totals(points, mixture.count), 0.0
            for block, portions, logs in mixture.expect(points, run.part(0)):
                totals.add(block, portions)
                likelihood += float(portions_of_rows[block] @ logs)
            mixture = totals.mixture(floors)
            if abs(likelihood - earlier) < settled:
                break
            earlier = likelihood
        return mixture, likelihood


def _least_variances(points: Points, run: Run) -> Floats:
    """No cluster is narrower than the rounding of the values, or else a repeated value would be infinitely likely."""
    floors = []
    for column in points.numbers.T:
        run.check()
        gaps = np.diff(np.unique(column))
        rounding = gaps.min() ** 2 / 12 if len(gaps) else 1.0
        floors.append(max(rounding, LEAST_DEVIATION**2 * column.var(), 1e-10))
    return np.array(floors, np.float64)
