"""The views of the models that keep their training rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Explanation, Run
from algorithms.learners.neighbours.composite_model import CompositeModel
from algorithms.learners.neighbours.knn import KNNModel
from algorithms.numerics.neighbours import Neighbours
from workbench.views.base.viewer import View
from workbench.views.functions.fit import fit_view
from workbench.views.neighbours.showing import neighbour_table, neighbours_view
from workbench.views.registry import beside_explanation, explanation_exhibits, views_of


@views_of.register
def _knn_views(model: KNNModel) -> list[View]:
    return [View("Neighbours", partial(neighbours_view, model, model.memory))]


@views_of.register
def _composite_views(model: CompositeModel) -> list[View]:
    own = View("Neighbours", partial(neighbours_view, model, model.memory, more=partial(_corrections, model)))
    fit, remark = fit_view(model), "This is the base model, before the neighbours correct it."
    views = [view for view in views_of(model.base) if view.name != own.name]
    return [*(replace(fit, minor=view.minor) if view.key == fit.key else view.noted(remark) for view in views), own]


@beside_explanation.register
def _beside_knn(model: KNNModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    return [neighbour_table(model.memory, case, model.memory.near(case, run))]


@beside_explanation.register
def _beside_composite(model: CompositeModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    near = model.memory.near(case, run)
    neighbours = neighbour_table(model.memory, case, near, _corrections(model, case, near))
    answer, *more = explanation_exhibits(model.base, model.base.explain(case, 0, run), run)
    return [neighbours, replace(answer.table(), title="The base model's prediction"), *more]


def _corrections(model: CompositeModel, case: Dataset, near: Neighbours) -> list[Column]:
    answer = float(model.base.score(case, Run(on_warning=None))[0, 0])
    true, fitted = model.memory.rows.target[near.rows], model.fitted[near.rows]
    columns = [
        Column("T(y)", true, "number", "The neighbour's actual value."),
        Column("M(x)", np.full(len(true), answer), "number", "The base model's prediction for the row."),
    ]
    if not model.adjust:
        return [*columns, Column("Estimate", true / 2 + answer / 2, "number", "(T(y) + M(x)) / 2")]
    return [
        *columns,
        Column("M(y)", fitted, "number", "The base model's prediction for the neighbour."),
        Column("Estimate", true - fitted + answer, "number", "T(y) + M(x) − M(y)"),
    ]
