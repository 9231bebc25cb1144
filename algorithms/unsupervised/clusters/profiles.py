"""What sets each cluster apart, and how the clusters compare with a class."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Attribute, Codes, Dataset, Floats, Ints, Run, Stored, cross_table, require, stats, wording
from algorithms.core.arrays import divided
from algorithms.core.kinds import as_labels

LEAST_CONTRAST = 0.5  # in standard deviations, between a cluster and the other rows
MOST_TRAITS = 3
MOST_CLASSES = 50  # of a column of numbers that the clusters are compared with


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


@dataclass(frozen=True, eq=False)
class ClassMatch(Stored, tag="classes-to-clusters"):
    """Each cluster stands for at most one class, and each class for at most one cluster, with the fewest errors."""

    classes: tuple[str, ...]
    counts: Floats  # clusters by classes
    matches: Ints  # by cluster: its class, or -1

    @staticmethod
    def of(data: Dataset, clusters: Codes, count: int, has_noise: bool) -> "ClassMatch | None":
        """None without a target that can serve as a class."""
        if not data.schema.has_target or not data.labelled().any():
            return None
        is_amount = not data.schema.target.is_coded and len(np.unique(data.target)) > MOST_CLASSES
        if is_amount or not data.schema.target.is_learnable:
            return None
        from scipy.optimize import linear_sum_assignment

        target, codes = as_labels(data.schema.target, data.target)
        counts = cross_table(clusters, codes, data.weights, (count + has_noise, len(target.values)))
        matched, classes = linear_sum_assignment(counts[:count], maximize=True)
        matches = np.full(len(counts), -1, np.int64)
        matches[matched] = np.where(counts[matched, classes] > 0, classes, -1)
        return ClassMatch(target.values, counts, matches)

    def check(self) -> None:
        require(self.matches.ndim == 1, "the classes of the clusters")
        require(self.counts.shape == (self.matches.size, len(self.classes)), "the classes of the clusters")
        require((self.matches >= -1) & (self.matches < len(self.classes)), "the classes of the clusters")

    @property
    def error(self) -> float:
        matched = np.flatnonzero(self.matches >= 0)
        return float(1 - self.counts[matched, self.matches[matched]].sum() / self.counts.sum())

    @property
    def baseline_error(self) -> float:
        """With all the rows in one cluster."""
        return float(1 - self.counts.sum(axis=0).max() / self.counts.sum())
