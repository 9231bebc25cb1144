"""The cluster of each row as a new attribute."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

from algorithms.core import Attribute, Dataset, KauriError, Option, Run, require, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.numerics.row_encoder import RowEncoder
from algorithms.unsupervised.clusters.clusterer import Clusterer
from algorithms.unsupervised.clusters.model import cluster_attribute, cluster_names
from algorithms.unsupervised.clusters.partition import Partition
from algorithms.unsupervised.clusters.points import Points


@dataclass(frozen=True, kw_only=True)
class AddCluster(Filter):
    """Add the cluster of each row as a nominal attribute.

    The clusters are found without the target. In cross-validation, each fold finds its own.
    """

    example = "AddCluster(method=KMeans())"

    method: Annotated[Clusterer, Option("The clusterer.")]
    seed: Annotated[
        int, Option("The clusterer's random seed. The same seed gives the same clusters.", advanced=True)
    ] = 1

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "ClusterColumn":
        rows = data.take(data.weights > 0)
        if not len(rows):
            raise KauriError("AddCluster has no rows to find clusters in.")
        unused = {
            i: (Attribute(rows.schema[i].name, identifier=True), rows.weights)
            for i in rows.schema.inputs
            if i not in indices
        }
        found = self.method.cluster(rows.with_fields(unused), run.part(seed=self.seed))
        partition = found.division.partition
        added = cluster_attribute(cluster_names(self.method.names, partition), data.schema)
        return ClusterColumn(data.schema.for_model, added, found.encoder, partition)


@dataclass(frozen=True, eq=False)
class ClusterColumn(FittedFilter, tag="cluster-column"):
    added: Attribute
    encoder: RowEncoder
    partition: Partition

    def check(self) -> None:
        self.encoder.check_against(self.schema)
        self.partition.check_against(self.encoder)
        require(self.added.is_nominal and self.added.name not in self.schema.names, "the attribute of the clusters")
        require(len(self.added.values) == self.partition.count + self.partition.has_noise, "the clusters' names")

    @property
    def keeps_rows(self) -> bool:
        return self.partition.keeps_rows

    def apply(self, data: Dataset, run: Run) -> Dataset:
        return data.with_added([(self.added, self.partition.assign(Points.of(data, self.encoder, run), run))])

    def sources(self, names: Collection[str]) -> set[str]:
        if self.added.name not in names:
            return set(names)
        return {*names, *(self.schema[index].name for index in self.encoder.attributes.tolist())} - {self.added.name}

    def summary(self) -> str:
        return f"{wording.quoted(self.added.name)} added, with {wording.count(self.partition.count, 'cluster')}"
