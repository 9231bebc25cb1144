"""What there is to show of a model or a step. Each family's module registers its views by the type that they show."""

from collections.abc import Sequence
from functools import singledispatch

from algorithms.core import Dataset, Exhibit, Explanation, Model, Run
from algorithms.core.filter import Filter, FittedFilter
from workbench.views.base.viewer import View, Viewer


@singledispatch
def views_of(model: Model) -> list[View]:
    """None by default: every model has its summary, its text, and what `general` offers."""
    return []


@singledispatch
def inner_viewer(model: Model, viewer: Viewer) -> Viewer:
    """The viewer whose rows are in the columns of `model.inner`."""
    return viewer


@singledispatch
def beside_explanation(model: Model, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    """What to show beside the terms that explain one row. The row is in the model's own columns."""
    return ()


@singledispatch
def working_of(step: Filter, data: Dataset, index: int, run: Run) -> Sequence[Exhibit]:
    """How a step arrives at its result for one attribute, if there is anything to show."""
    return ()


@singledispatch
def step_views(fitted: FittedFilter) -> list[View]:
    """What a step has learnt as a whole. The viewer's training rows, if it has any, are those before the step."""
    return []


@singledispatch
def exhibit_so_far(news: object) -> Exhibit | None:
    """What to show while a learner trains, by the type of the news that it gives to `run.publish`."""
    return None


def explanation_exhibits(model: Model, explanation: Explanation, run: Run) -> list[Exhibit]:
    """The table of the terms, and whatever stands beside it. The explanation is the model's own."""
    assert explanation.case is not None
    return [explanation.table(), *beside_explanation(model, explanation, explanation.case, run)]


def beside_part(part: Model, case: Dataset, run: Run) -> list[Exhibit]:
    """For a model that passes a row on to another: what stands beside that other's explanation."""
    return explanation_exhibits(part, part.explain(case, 0, run), run)[1:]
