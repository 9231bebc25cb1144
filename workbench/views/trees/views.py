"""The views of trees and model trees."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from algorithms.core import Dataset, Exhibit, Explanation, Run
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.structure.model import AnyTree
from workbench.views.base.viewer import View, Viewer
from workbench.views.functions.fit import fit_view
from workbench.views.registry import beside_explanation, views_of
from workbench.views.trees.equations import equations_view, smoothing_table
from workbench.views.trees.importance import importance_view
from workbench.views.trees.indicators import indicator_views
from workbench.views.trees.interactions import interactions_view
from workbench.views.trees.leaf_table import leaf_table
from workbench.views.trees.missing import missing_remark
from workbench.views.trees.picture import TreePicture
from workbench.views.trees.pruning import curve_view
from workbench.views.trees.risk import risk_view
from workbench.views.trees.segments import segments_view
from workbench.views.trees.splits import splits_view
from workbench.views.trees.working import why_no_split, working_view

MOST_ROWS_REGROWN = 10_000  # unasked, to say why a tree has no split


@views_of.register
def _tree_views(model: AnyTree) -> list[View]:
    def counted(view: View) -> View:
        remark = "The counts leave out the training rows that were held back for pruning."
        return view.noted(remark) if model.validated else view

    views = [
        counted(View("Tree", partial(_diagram, model), key="tree")),
        counted(View("Rules", partial(_rules, model), key="rules")),
        View("Segments", partial(segments_view, model), key="segments"),
        View("Importance", partial(importance_view, model), key="importance"),
        View("Calculation", partial(working_view, model), minor=True, key="working"),
        counted(View("Splits", partial(splits_view, model), minor=True)),
        View("Interactions", partial(interactions_view, model), minor=True),
        View("Risk", partial(risk_view, model), minor=True),
    ]
    if (curve := model.curve) is not None:
        views.append(View("Pruning", partial(curve_view, curve)))
    return views


@views_of.register
def _model_tree_views(model: ModelTree) -> list[View]:
    diagram, *others = _tree_views(model)
    last = [*indicator_views([model.equations.terms], model.schema), fit_view(model)]
    equations = View("Equations", partial(equations_view, model))
    return [diagram, equations, *others, *(replace(view, minor=True) for view in last)]


@beside_explanation.register
def _beside_model_tree(model: ModelTree, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    leaf = max(model.tree.visits(case))
    return [smoothing_table(model, case, leaf)] if model.smoothing and leaf else []


def _diagram(model: AnyTree, viewer: Viewer) -> list[Exhibit]:
    picture = TreePicture.of(model, viewer)
    if len(model.tree) > 1:
        return [picture]
    return [replace(picture, note=single_leaf_note(model, viewer))]


def single_leaf_note(model: AnyTree, viewer: Viewer) -> str:
    """Why a tree has no split, and what to change."""
    if model.tree.weight[0] > MOST_ROWS_REGROWN:
        return "The tree is a single leaf. Select the leaf in the view Tree to see why."
    return f"The tree is a single leaf. {why_no_split(model, viewer)}".strip()


def _rules(model: AnyTree, viewer: Viewer) -> list[Exhibit]:
    table = leaf_table(model, viewer.run)
    return [replace(table, note=f"{table.note} {missing_remark(model, viewer)}".strip())]
