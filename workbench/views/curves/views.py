"""The curves that suit some results."""

from functools import partial

from workbench.views.base.viewer import View
from workbench.views.curves.calibration import calibration_view
from workbench.views.curves.entrants import Results
from workbench.views.curves.gains import gains_view, lift_view
from workbench.views.curves.precision import precision_view
from workbench.views.curves.ranking import ranking_view
from workbench.views.curves.residuals import fit_view, residuals_view, tolerance_view
from workbench.views.curves.roc import roc_view
from workbench.views.curves.timeline import TITLE, timeline_view

FOR_A_CLASS = {
    "ROC": roc_view,
    "Precision-recall": precision_view,
    "Gains": gains_view,
    "Lift": lift_view,
    "Calibration": calibration_view,
    "Ranking": ranking_view,
}
FOR_A_NUMBER = {"Residuals": residuals_view, "Predicted against actual": fit_view, "Tolerance": tolerance_view}


def curve_views(results: Results) -> list[View]:
    first = next(iter(results.values()))
    builders = FOR_A_CLASS if first.predictions.classes else FOR_A_NUMBER
    if first.protocol.time and len(first.folds):
        builders = {TITLE: timeline_view, **builders}
    return [View(name, partial(build, results)) for name, build in builders.items()]
