"""A clustering as a model. Its target is a new attribute, whose labels are the names of the clusters."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from algorithms.core import (
    Attribute,
    Codes,
    Column,
    Dataset,
    Floats,
    KauriError,
    Run,
    Schema,
    Table,
    require,
    shares,
    wording,
)
from algorithms.core.dataset import blank_column
from algorithms.core.matching import conform
from algorithms.core.notation import parse_as
from algorithms.core.options import Configurable
from algorithms.core.schema import distinct_names
from algorithms.filters.stages import checked_schema_after, source_names
from algorithms.numerics.row_encoder import RowEncoder
from algorithms.unsupervised.clusters.choosing import Trials
from algorithms.unsupervised.clusters.class_match import ClassMatch
from algorithms.unsupervised.clusters.partition import Partition
from algorithms.unsupervised.clusters.points import Points
from algorithms.unsupervised.clusters.profiles import Profile, in_words
from algorithms.unsupervised.clusters.quality import Quality, stability_word
from algorithms.unsupervised.method import UnsupervisedModel

NOISE = "noise"
MOST_DESCRIBED = 30
NEARLY_ALL = 0.95
FIGURE_NAMES = {
    "sse": "Sum of squared errors",
    "log_likelihood": "Log-likelihood per row",
    "bic": "BIC",
    "radius": "Radius",
}


@dataclass(frozen=True, eq=False)
class ClusterModel(UnsupervisedModel, tag="clusters"):
    compared: int | None  # the attribute that was left out, to compare the clusters with
    prepared_schema: Schema  # after the steps
    encoder: RowEncoder
    partition: Partition
    sizes: Floats  # the largest first, and then the noise
    figures: Mapping[str, float]
    profiles: tuple[Profile, ...]
    quality: Quality
    reason: str = ""  # for what Kauri chose
    trials: Trials | None = None
    match: ClassMatch | None = None
    compared_profile: Profile | None = None

    def check(self) -> None:
        self.encoder.check_against(self.prepared_schema)
        self.partition.check_against(self.encoder)
        groups = self.count + self.partition.has_noise
        require(self.schema.target_index == len(self.schema) - 1 and len(self.names) == groups, "the clusters' names")
        require(self.compared is None or 0 <= self.compared < len(self.schema) - 1, "the compared attribute")
        lists = [self.sizes, *(each.known for each in self.shown_profiles)]
        require([each.shape == (groups,) for each in lists], "the clusters' sizes")
        require(self.quality.stabilities.shape == (self.count,) and self.quality.rows > 0, "the clusters' stability")
        require(self.match is None or len(self.match.matches) == groups, "the classes of the clusters")
        require(self.figures.keys() <= FIGURE_NAMES.keys(), "the clusters' figures")
        prepared = checked_schema_after(self.stages, self._given_schema(self.schema))
        require(prepared == self.prepared_schema, "the filtered clusters")

    @property
    def count(self) -> int:
        return self.partition.count

    @property
    def names(self) -> tuple[str, ...]:
        """Of the clusters, and last of the noise."""
        return self.schema.classes

    @property
    def keeps_rows(self) -> bool:
        return self.partition.keeps_rows or super().keeps_rows

    @property
    def shown_profiles(self) -> list[Profile]:
        return [*self.profiles, *filter(None, [self.compared_profile])]

    def named(self, names: Sequence[str]) -> "ClusterModel":
        """The same clusters under these names, the largest first."""
        target = replace(self.schema.target, values=cluster_names(names, self.partition))
        method: Any = parse_as(self.origin.learner, Configurable)
        origin = replace(self.origin, learner=replace(method, names=names).notation(full=True))
        return replace(
            self, schema=replace(self.schema, attributes=(*self.schema.attributes[:-1], target)), origin=origin
        )

    def uses(self) -> Collection[int]:
        encoded = {self.prepared_schema[index].name for index in self.encoder.attributes.tolist()}
        names = source_names(self.stages, encoded)
        return tuple(index for index, name in enumerate(self.schema.names[:-1]) if name in names)

    def prepared(self, data: Dataset, run: Run) -> Dataset:
        """The rows may also have been read for this model, as by `kauri show --data`."""
        given = self._given_schema(self.schema)
        if data.schema.for_model != given:
            optional = [name for index, name in enumerate(given.names) if index not in self.uses()]
            data = conform(data, given, range(len(given)), run.part(0, quiet=True), optional)
        return super().prepared(data, run)

    def clusters_of(self, prepared: Dataset, run: Run) -> Codes:
        """For rows that have been through the steps."""
        return self.partition.assign(Points.of(prepared, self.encoder, run), run)

    def labelled(self, given: Dataset, run: Run) -> Dataset:
        """Rows in the columns that it was fitted to, with their clusters as the target."""
        blank = with_clusters(given, self.schema.target, blank_column(self.schema.target, len(given)))
        _, clusters = self.answer(blank, run)
        return with_clusters(given, self.schema.target, clusters)

    def headline(self) -> str:
        return wording.count(self.count, "cluster")

    def facts(self) -> dict[str, Any]:
        sizes = [int(size) if size.is_integer() else size for size in self.sizes.tolist()]
        return {
            "clusters": self.count,
            "names": list(self.names[: self.count]),
            "sizes": sizes[: self.count],
            "noise": sum(sizes[self.count :]),
            "classes_error": self.match.error if self.match else None,
            **self.figures,
            "silhouette": self.quality.silhouette,
            "random_silhouette": self.quality.random_silhouette,
            "has_clusters": self.quality.has_clusters,
            "stability": self.quality.stabilities.tolist(),
            "reason": self.reason,
        }

    def describe(self) -> str:
        figures = [f"{FIGURE_NAMES[key]}: {wording.number(value, 6)}" for key, value in self.figures.items()]
        tables = [self.profile_table(), self.size_table()]
        if self.match:
            tables.append(self.class_table(self.match))
        parts = [self.stages_text(), "\n".join(filter(None, [self.headline(), self.reason, *figures]))]
        parts += [self.verdict(), self.words(), *(table.text(100) for table in tables)]
        return "\n\n".join(filter(None, parts))

    def verdict(self) -> str:
        """How real the clusters are."""
        largest = self.sizes[0] / self.sizes.sum()
        if self.count > 1 and largest >= NEARLY_ALL:
            return (
                f"One cluster has {wording.percent(largest)} of the rows, so the others have only a few unusual rows. "
                + self.quality.verdict()
            )
        return self.quality.verdict()

    def words(self, separator: str = "\n") -> str:
        portions = shares(self.sizes)
        lines = [
            f"{name} ({wording.percent(portions[cluster], 0)}): "
            + (in_words(self.profiles, cluster) if self.sizes[cluster] else "no rows")
            + "."
            for cluster, name in enumerate(self.names[:MOST_DESCRIBED])
        ]
        if len(self.names) > MOST_DESCRIBED:
            lines.append(f"… and {len(self.names) - MOST_DESCRIBED:,} more.")
        return separator.join(lines)

    def profile_table(self) -> Table:
        profiles, portions = self.shown_profiles, shares(self.sizes)
        names = [each.attribute.name + (" (not used)" if each is self.compared_profile else "") for each in profiles]
        meaning = "How much the clusters differ in this attribute: the share of its variance that they explain."
        columns = [
            Column("Attribute", names),
            Column("Strength", [each.strength for each in profiles], "percent", meaning),
            Column("All rows", [each.cell() for each in profiles]),
        ]
        for cluster, name in enumerate(self.names[:MOST_DESCRIBED]):
            title = f"{name} ({wording.percent(portions[cluster], 0)})"
            columns.append(Column(title, [each.cell(cluster) for each in profiles]))
        return Table("Profiles", columns, "A cell shows the mean, or the most common label with its share.")

    def size_table(self) -> Table:
        overlaps = self.quality.stabilities.tolist()
        unjudged = len(self.names) - self.count
        meaning = "How well the cluster is found again in random samples of the rows (mean Jaccard index, 0 to 1)."
        columns = [
            Column("Cluster", self.names),
            Column("Rows", self.sizes, "weight"),
            Column("Share", shares(self.sizes), "percent"),
            Column("Stability", overlaps + [None] * unjudged, "probability", meaning),
            Column("Rating", [*map(stability_word, overlaps), *[""] * unjudged]),
        ]
        return Table("Sizes and stability", columns)

    def class_table(self, match: ClassMatch) -> Table:
        columns = [
            Column("Cluster", self.names),
            *(Column(name, match.counts[:, code], "weight") for code, name in enumerate(match.classes)),
            Column("Matched class", [match.classes[code] if code >= 0 else "no class" for code in match.matches]),
        ]
        note = (
            f"{wording.percent(match.error)} of the rows are not in the cluster that is matched with their class. "
            f"With all rows in one cluster, this error would be {wording.percent(match.baseline_error)}."
        )
        return Table("Classes to clusters", columns, note)

    def _given_schema(self, schema: Schema) -> Schema:
        return Schema(schema.attributes[:-1], self.compared)

    def _as_given(self, data: Dataset) -> Dataset:
        """Without the attribute of the clusters."""
        return replace(data, schema=self._given_schema(data.schema), columns=data.columns[:-1])

    def _predict(self, data: Dataset, run: Run) -> Floats:
        data = self._as_given(data)
        for stage in self.stages:
            data = stage.fitted.apply(data, run.part(0))
        return self.partition.memberships(Points.of(data, self.encoder, run), run)


def cluster_names(given: Sequence[str], partition: Partition) -> tuple[str, ...]:
    """A cluster that is given no name keeps its number."""
    names = [f"cluster {number}" for number in range(1, partition.count + 1)]
    for place, name in enumerate(given[: partition.count]):
        names[place] = name.strip() or names[place]
    if partition.has_noise:
        names.append(NOISE)
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise KauriError(f"Each cluster needs a different name, but {wording.listing(repeated)} is used twice.")
    return tuple(names)


def cluster_attribute(names: tuple[str, ...], beside: Schema) -> Attribute:
    return Attribute(distinct_names(["cluster"], beside.names)[0], "nominal", names, settled=True)


def with_clusters(data: Dataset, attribute: Attribute, clusters: Codes) -> Dataset:
    """The clusters as the last attribute, and as the target."""
    last = len(data.schema) - 1
    return data.spliced({last: [data.fields()[last], (attribute, clusters)]}).with_target(last + 1)
