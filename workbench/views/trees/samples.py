"""The rows that a tree's tables can be about, and the response that they count."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from algorithms.core import Dataset, Floats, KauriError, Model, wording
from algorithms.core.arrays import divided
from algorithms.learners.trees.structure.model import AnyTree, NumberTree
from workbench.views.base.viewer import Viewer
from workbench.views.trees.retrace import retrace

TRAINING = "training"
TRAINING_TEXT = "The figures are from the training rows, so they are optimistic."
HELD_OUT_TEXT = "The figures are from held-out rows."

Same = TypeVar("Same", bound=Model)


@dataclass(frozen=True, eq=False)
class TreeSample:
    name: str
    model: AnyTree
    rows: Callable[[], Dataset]
    text: str  # says whose figures these are


def own_samples(model: AnyTree, viewer: Viewer) -> list[TreeSample]:
    """The training rows, and whichever others there are for this very tree."""

    def parts() -> tuple[Dataset, Dataset]:
        everything, growth = viewer.training(), retrace(model, viewer)
        if growth is None or growth.checking is None:
            raise KauriError(f"These {wording.count(len(everything), 'row')} are not the rows the model learnt from.")
        return growth.rows, growth.checking

    base = (lambda: parts()[0]) if model.validated else viewer.training
    samples = [TreeSample(TRAINING, model, base, TRAINING_TEXT)]
    if model.validated and viewer.has_training:
        text = "The figures are from the validation rows, which were used only to choose the tree's size."
        samples.append(TreeSample("validation", model, lambda: parts()[1], text))
    if viewer.has_held_out:
        samples.append(TreeSample("held-out", model, viewer.held_out, HELD_OUT_TEXT))
    return samples


def chosen_sample(model: AnyTree, viewer: Viewer) -> TreeSample:
    """Without a test file the tree has seen every row, so held-out figures are those of a fold and its tree."""
    samples = own_samples(model, viewer)
    names = [sample.name for sample in samples]
    if len(viewer.folds) and not viewer.has_held_out:
        names.append("held-out")
    place = viewer.choice("Rows", names) if len(names) > 1 else 0
    if place < len(samples):
        return samples[place]
    other, rows, which = chosen_fold(model, viewer)
    text = f"The figures are from the held-out rows of {which}, in the tree that was grown without them."
    return TreeSample("held-out", other, rows.held_out, text)


def chosen_fold(model: Same, viewer: Viewer) -> tuple[Same, Viewer, str]:
    """A fold's model, its rows, and its name."""
    fold = viewer.step("Fold", 1, len(viewer.folds), 1) if len(viewer.folds) > 1 else 1
    other, rows = viewer.remembered((model, "fold", fold), partial(viewer.folds[fold - 1], viewer.run))
    if not isinstance(other, type(model)):
        raise KauriError(f"The model of fold {fold} is of another kind.")
    return other, rows, f"fold {fold}" if len(viewer.folds) > 1 else "the split"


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

    def in_training(self, model: AnyTree) -> tuple[Floats, Floats, Floats]:
        """By node: the weight, the mean and the deviation."""
        weight = model.tree.weight
        if isinstance(model, NumberTree):
            return weight, np.where(weight > 0, model.means[:, self.place], np.nan), model.deviations[:, self.place]
        return self.of_counts(model.tree.counts)

    def of_counts(self, counts: Floats) -> tuple[Floats, Floats, Floats]:
        weight = counts.sum(axis=1)
        rate = divided(counts[:, self.place], weight)
        return weight, rate, np.sqrt(np.maximum(rate * (1 - rate), 0))

    def in_sample(self, sample: TreeSample, viewer: Viewer) -> tuple[Floats, Floats, Floats]:
        trained = self.in_training(sample.model)
        if sample.name == TRAINING:
            return trained
        centre, unit = (0.0, 1.0) if self.is_class else (trained[1][0], trained[2][0] or 1.0)

        def powers(part: Dataset) -> Floats:
            standard = self.values(part) / unit - centre / unit
            return (
                np.vander(np.nan_to_num(standard), 3, increasing=True) * (part.weights * ~np.isnan(standard))[:, None]
            )

        weight, sums, squares = sample.model.tree.tally(sample.rows(), powers, viewer.run).T
        mean = divided(sums, weight)
        return weight, centre + mean * unit, np.sqrt(np.maximum(divided(squares, weight) - mean**2, 0)) * unit
