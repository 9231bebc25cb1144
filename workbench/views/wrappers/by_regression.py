"""The views of ByRegression: what each class's model answers, and that model's own views."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Dataset, Exhibit, Explanation, Run, wording
from algorithms.meta.wrappers.by_regression import ByRegressionModel, with_membership
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import View, Viewer
from workbench.views.general import main_view
from workbench.views.registry import beside_explanation, explanation_exhibits, views_of

BARS = 40


@views_of.register
def _views(model: ByRegressionModel) -> list[View]:
    return [View("Each class's model", partial(_member, model)), View("Outputs", partial(_answers, model))]


@beside_explanation.register
def _beside(model: ByRegressionModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    """How the winning class's model arrives at its answer."""
    place = int(explanation.scores()[model.seen].argmax())
    member = model.members[place]
    table, *others = explanation_exhibits(member, member.explain(with_membership(case, model.seen[place]), 0, run), run)
    return [replace(table.table(), title=f"The model of {model.seen_names[place]}"), *others]


def _member(model: ByRegressionModel, viewer: Viewer) -> Sequence[Exhibit]:
    place = viewer.choice("Model of", model.seen_names)
    code = int(model.seen[place])
    own = viewer.about(
        (lambda: with_membership(viewer.training(), code)) if viewer.has_training else None,
        (lambda: with_membership(viewer.held_out(), code)) if viewer.has_held_out else None,
    )
    remark = f"It learnt 1 for {wording.quoted(model.seen_names[place])}, and 0 for the other classes."
    return main_view(model.members[place]).noted(remark).build(own)


def _answers(model: ByRegressionModel, viewer: Viewer) -> list[Exhibit]:
    place, data = viewer.choice("Model of", model.seen_names), viewer.training()
    code, name = int(model.seen[place]), model.seen_names[place]
    answers = model.members[place].score(with_membership(data, code), viewer.run)[:, 0]
    edges = np.linspace(answers.min(initial=0), answers.max(initial=1), BARS + 1)
    middles, width = (edges[:-1] + edges[1:]) / 2, float(edges[1] - edges[0])
    series = [
        Series(label, middles, np.histogram(answers[rows], edges)[0], "bars", colour, sizes=width)
        for label, rows, colour in ((name, data.target == code, code), ("other classes", data.target != code, None))
    ]
    note = "The model tries to give 1 for its own class, and 0 for the others. Its output is not yet a probability."
    x, y = Axis(f"Output of the model of {name}"), Axis("Rows", style="whole")
    return [Chart("Outputs for the training rows", x, y, series, note=note)]
