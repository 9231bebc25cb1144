"""What a clusterer finds: a way to put any row into a cluster."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from algorithms.core import Codes, Floats, Ints, Run, Stored, one_hot, require
from algorithms.numerics.row_encoder import RowEncoder
from algorithms.unsupervised.clusters.points import Points

TIE = 1e-9  # so that rounding does not decide whether a row lies within a radius


class Partition(Stored):
    """Clusters have the codes from 0 to `count` - 1. The code `count` is for noise."""

    @property
    def count(self) -> int:
        raise NotImplementedError

    @property
    def has_noise(self) -> bool:
        return False

    @property
    def keeps_rows(self) -> bool:
        return False

    def check_against(self, encoder: RowEncoder) -> None:
        raise NotImplementedError

    def assign(self, points: Points, run: Run) -> Codes:
        raise NotImplementedError

    def memberships(self, points: Points, run: Run) -> Floats:
        """Rows by clusters: the probability of each."""
        return one_hot(self.assign(points, run), self.count + self.has_noise)

    def reordered(self, order: Ints) -> Self:
        """`order` lists the present codes."""
        raise NotImplementedError

    def figures(self, points: Points, clusters: Codes, run: Run) -> dict[str, Any]:
        """How well it fits these rows, which it has put into these clusters."""
        return {"sse": points.squared_error(clusters, self.count, run)}


@dataclass(frozen=True, eq=False)
class Centres(Partition, tag="cluster-centres"):
    """A row belongs to the nearest centre."""

    centres: Points

    @property
    def count(self) -> int:
        return len(self.centres)

    def check_against(self, encoder: RowEncoder) -> None:
        self.centres.check_against(encoder)
        require(self.count > 0, "the centres")

    def assign(self, points: Points, run: Run) -> Codes:
        clusters, _ = points.nearest(self.centres, run)
        return clusters

    def reordered(self, order: Ints) -> Self:
        return replace(self, centres=self.centres.take(order))


@dataclass(frozen=True, eq=False)
class Members(Partition, tag="cluster-members"):
    """A row belongs to the cluster of the nearest stored row, unless that is farther away than the radius."""

    members: Points
    clusters: Codes
    radius: float = math.inf

    @property
    def count(self) -> int:
        return int(self.clusters.max(initial=-1)) + 1

    @property
    def has_noise(self) -> bool:
        return self.radius < math.inf

    @property
    def keeps_rows(self) -> bool:
        return True

    def check_against(self, encoder: RowEncoder) -> None:
        self.members.check_against(encoder)
        require(self.clusters.shape == (len(self.members),) and (self.clusters >= 0).all(), "the clusters")
        require(self.radius >= 0 and (self.count > 0 or self.has_noise), "the radius")

    def assign(self, points: Points, run: Run) -> Codes:
        if not self.count:
            return np.zeros(len(points), np.int32)
        places, squares = points.nearest(self.members, run)
        return np.where(np.sqrt(squares) <= self.radius + TIE, self.clusters[places], self.count).astype(np.int32)

    def reordered(self, order: Ints) -> Self:
        return replace(self, clusters=np.argsort(order)[self.clusters].astype(np.int32))

    def figures(self, points: Points, clusters: Codes, run: Run) -> dict[str, Any]:
        return {"radius": self.radius} if self.has_noise else super().figures(points, clusters, run)
