"""The response of segments: the share of one class, or the mean of one numeric target."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core import Dataset, Floats, Ints, Model
from algorithms.core.arrays import divided
from algorithms.learners.trees.structure.model import AnyTree, NumberTree
from workbench.views.base.viewer import Viewer
from workbench.views.trees.samples import TRAINING, TreeSample


class Figures(NamedTuple):
    """Of the response: arrays by segment, or single numbers for all rows."""

    weight: Any
    mean: Any
    deviation: Any

    @staticmethod
    def of_sums(weight: Floats, sums: Floats, squares: Floats, centre: float, unit: float) -> "Figures":
        """The sums are of (value - centre) / unit, so that large values lose no precision."""
        mean = divided(sums, weight)
        variance = np.maximum(divided(squares, weight) - mean**2, 0)
        return Figures(weight, centre + mean * unit, np.sqrt(variance) * unit)

    def at(self, places: Ints | int) -> "Figures":
        return Figures(self.weight[places], self.mean[places], self.deviation[places])


@dataclass(frozen=True)
class Response:
    """One class, counted as 1 against 0 for the rest; or one numeric target."""

    place: int
    name: str
    is_class: bool

    @staticmethod
    def chosen(model: Model, counts: Floats, viewer: Viewer) -> "Response":
        """The class of interest starts as the rarest."""
        if model.schema.classes:
            place = viewer.choice("Class", model.outputs, int(np.where(counts > 0, counts, np.inf).argmin()))
        else:
            place = viewer.choice("Target", model.outputs) if len(model.outputs) > 1 else 0
        return Response(place, model.outputs[place], bool(model.schema.classes))

    def values(self, data: Dataset) -> Floats:
        if self.is_class:
            return np.asarray(data.target == self.place, np.float64)
        return data.numbers(data.schema.index(self.name))

    def in_training(self, model: AnyTree) -> Figures:
        """By node."""
        weight = model.tree.weight
        if isinstance(model, NumberTree):
            return Figures(
                weight, np.where(weight > 0, model.means[:, self.place], np.nan), model.deviations[:, self.place]
            )
        return self.of_counts(model.tree.counts[:])

    def of_counts(self, counts: Floats) -> Figures:
        weight = counts.sum(axis=1)
        rate = divided(counts[:, self.place], weight)
        return Figures(weight, rate, np.sqrt(np.maximum(rate * (1 - rate), 0)))

    def in_sample(self, sample: TreeSample, viewer: Viewer) -> Figures:
        trained = self.in_training(sample.model)
        if sample.name == TRAINING:
            return trained
        centre, unit = (0.0, 1.0) if self.is_class else (trained.mean[0], trained.deviation[0] or 1.0)

        def powers(part: Dataset) -> Floats:
            standard = self.values(part) / unit - centre / unit
            return (
                np.vander(np.nan_to_num(standard), 3, increasing=True) * (part.weights * ~np.isnan(standard))[:, None]
            )

        weight, sums, squares = sample.model.tree.tally(sample.rows(), powers, viewer.run).T
        return Figures.of_sums(weight, sums, squares, centre, unit)
