"""What sets each cluster apart."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Attribute, Codes, Dataset, Floats, Run, Stored, cross_table, require, stats, wording
from algorithms.core.arrays import divided

LEAST_CONTRAST = 0.5  # in standard deviations, between a cluster and the other rows
MOST_TRAITS = 3


@dataclass(frozen=True, eq=False)
class Profile(Stored, tag="cluster-profile"):
    """One attribute in each cluster. A number has one column, and a nominal attribute one for each label."""

    attribute: Attribute
    known: Floats  # by cluster: the weight of the rows that have a value
    means: Floats  # clusters by columns: the mean, or the label's share
    overall: Floats  # by column
    deviations: Floats

    @staticmethod
    def of(data: Dataset, index: int, clusters: Codes, count: int) -> "Profile":
        attribute, column, weights = data.schema[index], data.columns[index], data.weights
        if attribute.is_nominal:
            tallies = cross_table(clusters, column, weights, (count, len(attribute.values)))
            known = tallies.sum(axis=1)
            overall = divided(tallies.sum(axis=0), known.sum(), 0)
            deviations = np.sqrt(np.maximum(overall * (1 - overall), 0))
            return Profile(attribute, known, divided(tallies, known[:, None]), overall, deviations)
        mean, deviation = stats.mean_and_deviation(column, weights)
        weights = np.where(np.isnan(column), 0, weights)
        known = np.bincount(clusters, weights, count).astype(np.float64)
        means = divided(np.bincount(clusters, weights * np.nan_to_num(column), count), known)
        return Profile(attribute, known, means[:, None], np.array([mean]), np.array([deviation]))

    def check(self) -> None:
        columns = len(self.attribute.values) if self.attribute.is_nominal else 1
        require(self.overall.shape == self.deviations.shape == (columns,), "a cluster's profile")
        require(self.known.ndim == 1 and self.means.shape == (len(self.known), columns), "a cluster's profile")

    @property
    def strength(self) -> float:
        """The share of the attribute's variance that lies between the clusters."""
        total = float(np.linalg.norm(self.deviations)) if self.attribute.is_nominal else self.deviations[0]
        gaps = np.nan_to_num(divided(self.means - self.overall, total))
        return float(divided(self.known @ np.square(gaps).sum(axis=1), self.known.sum(), 0))

    def trait(self, cluster: int) -> tuple[float, str]:
        """How far the cluster is from the other rows, in standard deviations, and that in words."""
        others = 1 - self.known[cluster] / max(self.known.sum(), 1e-300)
        contrasts = np.nan_to_num(divided(self.means[cluster] - self.overall, self.deviations * others))
        attribute, column = self.attribute, int(contrasts.argmax())
        own, usual = self.means[cluster, column], self.overall[column]
        if attribute.is_nominal:
            often = "mostly" if own > 0.5 else "more often"
            if own == 1:
                often = "always"
            label = wording.equals(attribute.name, attribute.values[column])
            words = f"{often} {label} ({wording.percent(own, 0)}, overall {wording.percent(usual, 0)})"
        else:
            low, high = ("early", "late") if attribute.kind == "date" else ("low", "high")
            figures = f"{attribute.estimate_text(own, 3)}, overall {attribute.estimate_text(usual, 3)}"
            words = f"{high if own > usual else low} {attribute.name} ({figures})"
        return abs(float(contrasts[column])), words

    def cell(self, cluster: int | None = None) -> str:
        """The mean, or the commonest label with its share. Without a cluster, of all the rows."""
        means = self.overall if cluster is None else self.means[cluster]
        if not len(means) or np.isnan(means).any():
            return "?"
        if self.attribute.is_nominal:
            return f"{self.attribute.values[means.argmax()]} ({wording.percent(means.max(), 0)})"
        return self.attribute.estimate_text(means[0])


def profiles_of(data: Dataset, indices: list[int], clusters: Codes, count: int, run: Run) -> tuple[Profile, ...]:
    """The strongest first."""
    profiles = run.for_rows(len(data)).map(lambda index, _: Profile.of(data, index, clusters, count), indices)
    return tuple(sorted(profiles, key=lambda profile: -round(profile.strength, 9)))


def in_words(profiles: tuple[Profile, ...], cluster: int) -> str:
    traits = sorted((profile.trait(cluster) for profile in profiles), key=lambda trait: -round(trait[0], 9))
    clear = [words for contrast, words in traits[:MOST_TRAITS] if contrast >= LEAST_CONTRAST]
    return "; ".join(clear) or "close to the average in every attribute"
