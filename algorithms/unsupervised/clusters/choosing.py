"""How well each number of clusters does, and why one of them is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Floats, Ints, Run, Stored, require
from algorithms.unsupervised.clusters.partition import Partition
from algorithms.unsupervised.clusters.points import Points
from algorithms.unsupervised.clusters.quality import silhouettes

MOST_TRIED = 10
TRIAL_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Trials(Stored, tag="cluster-trials"):
    counts: Ints  # the numbers of clusters that were tried
    silhouettes: Floats
    fits: Floats  # per row: the squared error, or the log-likelihood where there is a BIC
    bics: Floats | None = None

    @staticmethod
    def of(partitions: Sequence[Partition], rows: Points, run: Run) -> "Trials":
        """Of partitions into 1, 2, 3, … clusters."""
        figures = [each.figures(rows, each.assign(rows, run.part(0)), run.part(0)) for each in partitions]
        counts = np.array([each.count for each in partitions], np.int64)
        (widths,) = run.map(lambda every, part: silhouettes(rows, every, part), [partitions])
        if "bic" not in figures[0]:
            return Trials(counts, widths, np.array([each["sse"] for each in figures]) / rows.weights.sum())
        likelihoods = np.array([each["log_likelihood"] for each in figures])
        return Trials(counts, widths, likelihoods, np.array([each["bic"] for each in figures]))

    def check(self) -> None:
        lists = [self.counts, self.silhouettes, self.fits, self.fits if self.bics is None else self.bics]
        require(self.counts.size and all(each.shape == (self.counts.size,) for each in lists), "the tried clusterings")

    @property
    def best(self) -> int:
        scores = np.nan_to_num(self.silhouettes, nan=-1) if self.bics is None else -self.bics
        return int(self.counts[scores.round(9).argmax()])

    def reason(self) -> str:
        most = int(self.counts[-1])
        if self.bics is None:
            why = f"it has the highest silhouette of all k from 2 to {most}"
        else:
            why = f"it has the lowest BIC of all k from 1 to {most}"
        more = " A larger k was not tried, and may be better." if self.best == most >= MOST_TRIED else ""
        return f"Kauri chose k = {self.best}, because {why}.{more}"
