"""The views of the models that are functions of their inputs."""

from algorithms.learners.functions.fisher_model import FisherModel
from algorithms.learners.functions.logistic import LogisticModel
from algorithms.learners.functions.mlp.model import MlpModel
from algorithms.learners.functions.regression import RegressionModel
from algorithms.learners.functions.short_equation.model import EquationModel
from algorithms.learners.functions.svm.model import SvmModel
from workbench.views.base.viewer import View
from workbench.views.functions.coefficients import equation_table, log_odds_table
from workbench.views.functions.fisher import fisher_views
from workbench.views.functions.fit import fit_view
from workbench.views.functions.mlp import mlp_views, unit_outputs
from workbench.views.functions.selection import selection_table
from workbench.views.functions.svm import pair_outputs, svm_views
from workbench.views.functions.terms import terms_table
from workbench.views.registry import beside_explanation, views_of

views_of.register(FisherModel, fisher_views)
views_of.register(SvmModel, svm_views)
views_of.register(MlpModel, mlp_views)
beside_explanation.register(SvmModel, pair_outputs)
beside_explanation.register(MlpModel, unit_outputs)


@views_of.register
def _regression_views(model: RegressionModel) -> list[View]:
    views = [View("Coefficients", lambda _: [equation_table(model)]), fit_view(model)]
    if steps := model.selection:
        views.append(View("Selection", lambda _: [selection_table(steps, model.schema)]))
    return views


@views_of.register
def _logistic_views(model: LogisticModel) -> list[View]:
    return [View("Coefficients", lambda viewer: [log_odds_table(model, viewer)])] if len(model.seen) > 1 else []


@views_of.register
def _short_equation_views(model: EquationModel) -> list[View]:
    terms = View("Equation", lambda _: [terms_table(model)])
    return [terms] if model.schema.classes else [terms, fit_view(model)]
