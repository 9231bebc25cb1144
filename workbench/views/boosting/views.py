"""The views of boosted trees and of the additive model."""

from functools import partial

from algorithms.core import Exhibit
from algorithms.meta.boosting.additive_model import AdditiveModel
from algorithms.meta.boosting.boosted_trees import BoostedTrees
from algorithms.meta.boosting.summed import SummedModel
from workbench.views.base.viewer import View, Viewer
from workbench.views.boosting.one_tree import one_tree_view
from workbench.views.boosting.terms import term_view, terms_view
from workbench.views.losses import loss_chart
from workbench.views.registry import views_of


@views_of.register
def _boosted_views(model: BoostedTrees) -> list[View]:
    return [
        View("Rounds", partial(_rounds_view, model), key="rounds"),
        View("One tree", partial(one_tree_view, model)),
    ]


@views_of.register
def _additive_views(model: AdditiveModel) -> list[View]:
    return [
        View("One term", partial(term_view, model), key="term"),
        View("Terms", partial(terms_view, model)),
        View("Rounds", partial(_rounds_view, model), minor=True, key="rounds"),
    ]


def _rounds_view(model: SummedModel, viewer: Viewer) -> list[Exhibit]:
    sentences = ["Lower is better."]
    if any(len(curve.held_out) for curve in model.curves):
        sentences.append("These held-out rows are taken from the training rows, so this is not a final test.")
    if not any(curve.kept for curve in model.curves):
        sentences.append("No round helped, so the model keeps none.")
    elif len(model.curves) > 1:
        sentences.append("The tree sizes that the model uses are marked with a ring.")
    return [loss_chart(model.curves, bool(model.schema.classes), note=" ".join(sentences))]
