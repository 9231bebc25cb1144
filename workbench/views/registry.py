"""What there is to show of a model or a step. Each family's module registers its views by the type that they show."""

from collections.abc import Sequence
from functools import singledispatch

from algorithms.core import Dataset, Exhibit, Explanation, Model, Run
from algorithms.core.filter import Filter
from workbench.views.base.viewer import View, Viewer


@singledispatch
def views_of(model: Model) -> list[View]:
    """None by default: every model has its summary and its text."""
    return model.views() if hasattr(model, "views") else []  # TRANSITION


@singledispatch
def inner_viewer(model: Model, viewer: Viewer) -> Viewer:
    """The viewer whose rows are in the columns of `model.inner`."""
    return model.inner_viewer(viewer) if hasattr(model, "inner_viewer") else viewer  # TRANSITION


@singledispatch
def beside_explanation(model: Model, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    """What to show beside the terms that explain one row. The row is in the model's own columns."""
    return explanation.more


@singledispatch
def working_of(step: Filter, data: Dataset, index: int, run: Run) -> Sequence[Exhibit]:
    """How a step arrives at its result for one attribute."""
    return step.working(data, index, run)  # TRANSITION
