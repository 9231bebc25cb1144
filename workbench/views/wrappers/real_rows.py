"""Figures of the training rows as they really are, for a model that learnt from balanced classes."""

from dataclasses import replace

from algorithms.core import Dataset, Model, Run
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.meta.wrappers.layers import calibrated_part
from workbench.views.base.viewer import Viewer
from workbench.views.registry import inner_viewer


def is_balanced(model: Model) -> bool:
    calibrated = calibrated_part(model)
    return calibrated is not None and calibrated.balanced


def in_inner_columns(model: Model, rows: Dataset, run: Run) -> Dataset:
    """They pass the filters as new rows do, and so are neither drawn nor reweighted."""
    return inner_viewer(model, Viewer(run, held_out=lambda: rows)).held_out()


def recounted(model: TreeModel, rows: Dataset, run: Run) -> TreeModel:
    """For showing: the same tests and classes, with the counts of these rows."""
    return replace(model, tree=replace(model.tree, counts=model.class_tally(rows, run)), drawn=model.majorities)
