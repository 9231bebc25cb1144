"""The rows that a tree's tables can be about, and the response that they count."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from algorithms.core import Dataset, KauriError, Model, wording
from algorithms.learners.trees.structure.model import AnyTree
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
