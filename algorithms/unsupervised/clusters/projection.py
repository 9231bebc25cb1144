"""The flat picture that keeps most of the distances between rows: their first two principal components."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core import Floats, Ints, Run, shares
from algorithms.core.arrays import divided
from algorithms.unsupervised.clusters.points import Points

FITTED_ROWS = 2_000
MOST_LABELS = 300


@dataclass(frozen=True, eq=False)
class MapProjection:
    number_loadings: Floats  # numbers by the two directions
    label_loadings: Floats
    centre: Floats
    kept: Floats  # by direction: its share of the variance

    @staticmethod
    def of(points: Points, run: Run) -> "MapProjection":
        rows = points.sample(FITTED_ROWS, run)
        labels = np.argsort(-np.bincount(rows.codes.ravel(), minlength=rows.label_count), kind="stable")[:MOST_LABELS]
        owners = np.searchsorted(rows.label_ends, labels, side="right")
        # Two different labels are then at a distance of 1.
        table = np.hstack([rows.numbers, (rows.codes[:, owners] == labels) / math.sqrt(2)])
        portions = shares(rows.weights)
        middle = portions @ table
        spread = (table - middle) * np.sqrt(portions)[:, None]
        _, deviations, found = run.wait_for(lambda: np.linalg.svd(spread, full_matrices=False))
        directions, kept = np.zeros((table.shape[1], 2)), np.zeros(2)
        for place, direction in enumerate(found[:2]):
            directions[:, place] = direction * np.sign(direction[np.abs(direction).argmax()])
            kept[place] = divided(deviations[place] ** 2, np.square(deviations).sum(), 0)
        numbers, label_loadings = rows.numbers.shape[1], np.zeros((rows.label_count, 2))
        label_loadings[labels] = directions[numbers:] / math.sqrt(2)
        return MapProjection(directions[:numbers], label_loadings, middle @ directions, kept)

    def places(self, points: Points) -> Floats:
        """Rows by the two directions."""
        places = points.numbers @ self.number_loadings - self.centre
        for codes in points.codes.T:
            places += self.label_loadings[codes]
        return places

    def leading(self, points: Points, direction: int) -> Ints:
        """The places of the attributes that matter most to a direction, among the numbers and then the nominals."""
        by_labels = [2 * np.square(self.label_loadings[labels, direction]).sum() for labels in points.label_slices]
        parts = np.append(np.square(self.number_loadings[:, direction]), by_labels)
        order = np.argsort(-parts, kind="stable")[:2]
        leading: Ints = order[parts[order] > parts.max() / 4]
        return leading
