"""The views that every model has, even if its family registers none."""

from algorithms.core import Model, Note
from algorithms.evaluation.result import Evaluation
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.one_r import OneRModel
from algorithms.learners.trees.structure.any_tree import AnyTree
from algorithms.unsupervised.method import UnsupervisedModel
from workbench.views.base.viewer import View, find_view
from workbench.views.explaining.dependence import dependence_view
from workbench.views.explaining.failures import failures_view
from workbench.views.registry import views_of
from workbench.views.results import importance


def offered_views(model: Model, evaluation: Evaluation | None = None, *, with_text: bool = False) -> list[View]:
    """The model's registered views, and those that explain any model. Ask for the text where it has no page."""
    views = [*views_of(model), text_view(model)] if with_text else views_of(model)
    if isinstance(model, UnsupervisedModel):
        return views
    by_splits = find_view(views, "importance")
    drivers = importance.importance_view(model, evaluation, by_splits)
    if not model.uses():
        return [drivers if view is by_splits else view for view in views]
    is_tested = evaluation is not None and evaluation.protocol.mode != "training"
    is_readable = isinstance(model.inner, AnyTree | RuleModel | OneRModel | CubistModel)
    has_inputs = bool(model.schema.inputs)  # free text has no values to go through
    dependence = [dependence_view(model, evaluation, minor=is_readable)] if has_inputs else []
    failures = [failures_view(model, evaluation, minor=is_readable)] if evaluation and is_tested else []
    own = [view for view in views if view is not by_splits]
    if is_tested and not is_readable and not find_view(views, "words"):  # drivers see a text only as a whole
        return [drivers, *dependence, *own, *failures]
    return [*own, drivers, *dependence, *failures]


def main_view(model: Model) -> View:
    """Where there is room for only one. A model without pictures or tables shows its text."""
    return views_of(model)[0] if views_of(model.inner) else text_view(model, "Model")


def text_view(model: Model, title: str = "Text") -> View:
    return View("Text", lambda _: [Note(title, model.describe(), fixed=True)])
