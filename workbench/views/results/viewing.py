"""The views of a model and of an evaluation, and the rows that they are built from."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from algorithms.core import Dataset, KauriError, Lazy, Model, Run, wording
from algorithms.core.blocks import Fold
from algorithms.core.schema import distinct_names
from algorithms.evaluation.result import Evaluation
from algorithms.inspection.answers import in_model_columns
from algorithms.unsupervised.method import UnsupervisedModel
from workbench.views.base.viewer import View, Viewer
from workbench.views.curves.views import curve_views
from workbench.views.data.scatter import errors_view
from workbench.views.registry import inner_viewer
from workbench.views.results import tables
from workbench.views.results.best_rows import best_rows_view
from workbench.views.results.bias_variance import bias_variance_view
from workbench.views.results.comparison import comparison
from workbench.views.results.deciding import decide_view


def viewer_of(
    model: Model, run: Run, training: Dataset | None, held_out: Dataset | None, settings: Mapping[str, Any]
) -> Viewer:
    def rows(data: Dataset | None) -> Callable[[], Dataset] | None:
        if data is not None and isinstance(model, UnsupervisedModel):
            return partial(model.prepared, data, run)
        return None if data is None else partial(_rows_with_target, model, data, run)

    return Viewer(run, rows(training), settings, rows(held_out))


def _rows_with_target(model: Model, data: Dataset, run: Run) -> Dataset:
    rows = in_model_columns(model, data, run)
    if not len(rows):
        target = wording.quoted(model.schema.target.name)
        raise KauriError(f"This view needs rows with a known value of the target {target}, and these have none.")
    return rows


def evaluation_viewer(evaluation: Evaluation, run: Run, settings: Mapping[str, Any]) -> Viewer:
    held_out = evaluation.tested if evaluation.protocol.mode == "test" else None
    viewer = viewer_of(evaluation.model, run, evaluation.data, held_out, settings)

    def open_fold(place: int, part: Run) -> tuple[Model, Viewer]:
        return fold_viewer(evaluation.model_of_fold(place, part), evaluation.tested, evaluation.folds[place], part)

    viewer.folds = Lazy(len(evaluation.folds), lambda place: partial(open_fold, place))
    viewer.fold_models = Lazy(len(evaluation.folds), lambda place: partial(evaluation.model_of_fold, place))
    viewer.memory = evaluation.memory
    return viewer


def fold_viewer(model: Model, data: Dataset, fold: Fold, run: Run) -> tuple[Model, Viewer]:
    """A fold's inner model, and the fold's rows in that model's columns."""
    return model.inner, inner_viewer(model, viewer_of(model, run, data.take(fold.training), data.take(fold.test), {}))


def evaluation_views(evaluation: Evaluation, rivals: Sequence[Evaluation] = ()) -> list[View]:
    """Views of the scored rows; the model has its own. Rivals have scored the same rows."""
    every = [evaluation, *rivals]
    names = distinct_names(str(each.learner or "model").removesuffix("()") for each in every)
    results = dict(zip(names, every, strict=True))
    views = [View("Comparison", lambda _: comparison(results))] if rivals else []
    views += curve_views(results)
    if len(evaluation.model.schema.classes) > 1:
        views.append(View("Decide", partial(decide_view, results)))
        views.append(View("Best rows", partial(best_rows_view, results)))
    if evaluation.predictions.classes:
        views.append(View("Classes", lambda _: [tables.class_table(evaluation)]))
    if len(evaluation.fold_scores):
        views.append(View("Folds", lambda _: [tables.fold_table(evaluation)]))
    views.append(View("Errors", partial(errors_view, evaluation.tested, evaluation.predictions)))
    if evaluation.learner and evaluation.data:
        build = partial(bias_variance_view, evaluation.learner, evaluation.data, evaluation.seed)
        views.append(View("Bias and variance", build))
    return views
