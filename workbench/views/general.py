"""The views that every model has, even if its family registers none."""

from algorithms.core import Model, Note
from algorithms.evaluation.result import Evaluation
from workbench.views.base.viewer import View, find_view
from workbench.views.registry import views_of
from workbench.views.results import importance


def offered_views(model: Model, evaluation: Evaluation | None = None, *, with_text: bool = False) -> list[View]:
    """The model's registered views, and Importance. Ask for the text where it has no page of its own."""
    views = [*views_of(model), text_view(model)] if with_text else views_of(model)
    by_splits = find_view(views, "importance")
    by_shuffling = importance.importance_view(model, evaluation, by_splits)
    if by_splits:
        return [by_shuffling if view is by_splits else view for view in views]
    return [*views, by_shuffling] if model.uses() else views


def main_view(model: Model) -> View:
    """Where there is room for only one. A model without pictures or tables shows its text."""
    return views_of(model)[0] if views_of(model.inner) else text_view(model, "Model")


def text_view(model: Model, title: str = "Text") -> View:
    return View("Text", lambda _: [Note(title, model.describe(), fixed=True)])
