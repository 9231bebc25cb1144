"""How the clusters compare with a class."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Codes, Dataset, Floats, Ints, Stored, cross_table, require
from algorithms.core.kinds import as_labels

MOST_CLASSES = 50  # of a column of numbers that the clusters are compared with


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
