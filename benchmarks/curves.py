"""Curves and costs on a million scored rows: the first picture, and a move of the threshold."""

from dataclasses import replace
from functools import partial

import numpy as np
from common import generated, quiet, report, seconds

from algorithms import LinearRegression, NaiveBayes, evaluate
from algorithms.evaluation.policy import Policy
from algorithms.evaluation.result import Evaluation
from algorithms.meta.wrappers.redeciding import redecided
from workbench.views.base.viewer import View, Viewer
from workbench.views.curves.views import curve_views
from workbench.views.results.deciding import outcome_of

ROWS = 1_000_000


def build(view: View, result: Evaluation, *, afresh: bool) -> None:
    if afresh:
        result.memory.clear()
    view.build(Viewer(quiet(), settings={"Hull": True, "Threshold": 0.3}))


def time_views(result: Evaluation) -> None:
    for view in curve_views({"model": result}):
        report(f"{view.name}, 1,000,000 rows", seconds(partial(build, view, result, afresh=True)))
        if view.name in ("ROC", "Precision-recall", "Ranking"):
            report(f"{view.name}, moving the threshold", seconds(partial(build, view, result, afresh=False)))


def main() -> None:
    result = evaluate(NaiveBayes(), generated(ROWS, 4), quiet(), training=True)
    time_views(result)
    policy = Policy(np.array([[0.0, 1], [5, 0]]), 1, 0.3)
    report("Decide, new costs", seconds(lambda: outcome_of({"": replace(result)}, "", policy, 1, quiet())))
    report("Decide, moving the threshold", seconds(lambda: outcome_of({"": result}, "", policy, 1, quiet())))
    report("Use these costs", seconds(lambda: redecided(result, policy, quiet())))
    time_views(evaluate(LinearRegression(), generated(ROWS, 4, classes=0), quiet(), training=True))


if __name__ == "__main__":
    main()
