"""What all clusterers share: the rows as points, the order of the clusters, and the model's description."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import Codes, Dataset, KauriError, Option, Remedy, Run, Schema, wording
from algorithms.core.background import background_of
from algorithms.core.model import Origin
from algorithms.core.ranges import ranges_of
from algorithms.filters.stages import first_leak
from algorithms.numerics.row_encoder import RowEncoder
from algorithms.unsupervised.clusters.choosing import MOST_TRIED, TRIAL_ROWS, Trials
from algorithms.unsupervised.clusters.class_match import ClassMatch
from algorithms.unsupervised.clusters.model import ClusterModel, cluster_attribute, cluster_names
from algorithms.unsupervised.clusters.partition import Partition
from algorithms.unsupervised.clusters.points import Points
from algorithms.unsupervised.clusters.profiles import Profile, profiles_of
from algorithms.unsupervised.clusters.quality import JUDGED_ROWS, Quality
from algorithms.unsupervised.method import Prepared, Unsupervised

MOST_CLUSTERS = 500
START_ROWS = 20_000  # the starts compete on so many rows, and only the best goes on with all

Sample = Annotated[
    int | None,
    Option("Cluster only this many random rows. Each other row joins the nearest of them.", low=2, advanced=True),
]


@dataclass(frozen=True)
class Division:
    """What a clusterer's own work gives."""

    partition: Partition
    reason: str = ""
    trials: Trials | None = None


@dataclass(frozen=True)
class Clustered:
    encoder: RowEncoder
    points: Points
    division: Division  # with the largest cluster first
    clusters: Codes


@dataclass(frozen=True, kw_only=True)
class Clusterer(Unsupervised[ClusterModel]):
    """Subclasses write `divide` and `again`."""

    noun = "clusterer"
    family = "Clusters"
    command = "cluster"

    names: Annotated[Sequence[str], Option("Names for the clusters, the largest first.", advanced=True)] = ()

    def divide(self, points: Points, run: Run) -> Division:
        """There are at least two different rows."""
        raise NotImplementedError

    def again(self, found: Partition, is_sampled: bool, points: Points, run: Run) -> Partition:
        """Cluster a few other rows in the way that gave `found`. `is_sampled` says that it came from more rows."""
        raise NotImplementedError

    def cluster(self, rows: Dataset, run: Run) -> Clustered:
        """All the rows have a weight above 0."""
        encoder = RowEncoder.of(rows, run.part(0, quiet=True), "range")
        if not encoder.width:
            raise KauriError(
                f"{self.name} has no attribute to work with. It needs a numeric or nominal attribute whose values "
                "differ. Identifiers and the attribute to compare with are not used."
            )
        points = Points.of(rows, encoder, run)
        division = self.divide(points, run.part(0.9))
        partition = division.partition
        clusters = partition.assign(points, run.part(0.1))
        noise = partition.count
        sizes = np.bincount(clusters, points.weights, noise + 1)[:noise]
        order = np.argsort(-sizes, kind="stable")
        new_codes = np.append(np.argsort(order), noise).astype(np.int32)
        return Clustered(encoder, points, replace(division, partition=partition.reordered(order)), new_codes[clusters])

    def _fit(self, data: Prepared, run: Run) -> ClusterModel:
        rows, raw = data.rows.take(data.rows.weights > 0), data.raw
        found = self.cluster(rows, run.part(0.7))
        points, clusters, partition = found.points, found.clusters, found.division.partition
        names = cluster_names(self.names, partition)
        if len(self.names) > partition.count:
            run.warn(f"There are {len(self.names)} names for {wording.count(partition.count, 'cluster')}.")
        if texts := [each.name for each in rows.schema.attributes if each.kind == "string" and not each.identifier]:
            run.warn(f"Free text is not used for clustering, so Kauri left out {wording.listing(texts)}.")

        if leak := first_leak(data.stages):
            run.warn(f"Because {leak}, the clusters match the target too well.")

        def again(other: Points, part: Run) -> Partition:
            return self.again(partition, len(points) > JUDGED_ROWS, other, part)

        compared, compared_profile = rows.schema.target_index, None
        if compared is not None and rows.schema[compared].is_learnable:
            compared_profile = Profile.of(rows, compared, clusters, len(names))
        used = np.unique(found.encoder.attributes).tolist()
        model = ClusterModel(
            Schema((*raw.schema.attributes, cluster_attribute(names, raw.schema)), len(raw.schema)),
            compared=raw.schema.target_index,
            prepared_schema=rows.schema.for_model,
            encoder=found.encoder,
            partition=partition,
            sizes=np.bincount(clusters, points.weights, len(names)).astype(np.float64),
            figures=partition.figures(points, clusters, run.part(0)),
            profiles=profiles_of(rows, used, clusters, len(names), run.part(0.05)),
            quality=Quality.of(partition, points, again, run.part(0.25)),
            reason=found.division.reason,
            trials=found.division.trials,
            match=ClassMatch.of(rows, clusters, partition.count, partition.has_noise),
            compared_profile=compared_profile,
            stages=data.stages,
        )
        return replace(model, origin=_origin(model, raw, run.part(0, quiet=True)))


@dataclass(frozen=True, kw_only=True)
class CountedClusterer(Clusterer):
    """One that is told how many clusters to find, or tries several numbers. Subclasses write `into`."""

    k: Annotated[
        int | None, Option("The number of clusters. With None, Kauri chooses it.", low=1, high=MOST_CLUSTERS)
    ] = None

    def into(self, k: int, points: Points, run: Run, *, is_trial: bool = False) -> Partition:
        """A trial may take less care."""
        raise NotImplementedError

    def divide(self, points: Points, run: Run) -> Division:
        if self.k is not None:
            return Division(self.into(self.k, points, run))
        trials = self.trials(points, run.part(0.6))
        return Division(self.into(trials.best, points, run.part(0.4)), trials.reason(), trials)

    def again(self, found: Partition, is_sampled: bool, points: Points, run: Run) -> Partition:
        return self.into(min(found.count, len(points)), points, run, is_trial=True)

    def trials(self, points: Points, run: Run) -> Trials:
        rows = self.distinct_rows(points, 2, TRIAL_ROWS, run)
        counts = tried_counts(len(rows))
        partitions = run.part(0.9).map(lambda k, part: self.into(k, rows, part, is_trial=True), counts, noun="k =")
        return Trials.of(partitions, rows, run.part(0.1))

    def distinct_rows(self, points: Points, k: int, most: int, run: Run) -> Points:
        """At least `k` different rows, from a sample of `most` if that has enough of them."""
        rows = points.sample(most, run).merged(run)
        if len(rows) < k and len(points) > most:
            rows = points.merged(run).sample(most, run)
        self.require_rows(k, len(rows))
        return rows

    def require_rows(self, k: int, different: int) -> None:
        if different < k:
            raise KauriError(
                f"{self.name} cannot find {k} clusters among only {wording.count(different, 'different row')}.",
                [Remedy(f"find {wording.count(different, 'cluster')}", "k", different, learner=self.name)],
            )


def tried_counts(different_rows: int) -> range:
    return range(1, min(MOST_TRIED, max(different_rows // 2, min(different_rows, 4))) + 1)


def sampled_within(points: Points, sample: int | None, most: int, method: str, why: str, run: Run) -> Points:
    """The different rows, for a method that measures every pair of them."""
    rows = points.sample(sample or len(points), run).merged(run)
    if len(rows) > most:
        raise KauriError(
            f"{method} takes at most {most:,} different rows, since {why}. This data has {len(rows):,}.",
            [Remedy(f"cluster a sample of {most // 2:,} rows", "sample", most // 2, learner=method)],
        )
    return rows


def _origin(model: ClusterModel, raw: Dataset, run: Run) -> Origin:
    """With what it takes to warn of far rows, and to give reasons for a row's cluster."""
    some = raw.take(np.flatnonzero(raw.weights > 0)[:: len(raw) // JUDGED_ROWS + 1])
    prior = tuple((model.sizes / model.sizes.sum()).tolist())
    return Origin(prior=prior, ranges=ranges_of(raw), background=background_of(model.labelled(some, run), run))
