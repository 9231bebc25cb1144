"""What a support vector machine has learnt: its margins, its support vectors and its weights."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Explanation, Run, Table, wording
from algorithms.learners.functions.svm.machine import LinearMachine, pairs_of
from algorithms.learners.functions.svm.model import SvmModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import View, Viewer

BARS = 40


def svm_views(model: SvmModel) -> list[View]:
    if len(model.seen) == 1:
        return []
    views = [
        View("Margins", partial(_margins, model)) if model.schema.classes else View("Tube", partial(_tube, model)),
        View("Support vectors", partial(_support_vectors, model)),
    ]
    if isinstance(model.machine, LinearMachine):
        views.append(View("Weights", partial(_weights, model, model.machine)))
    return views


def pair_outputs(model: SvmModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    if len(model.seen) < 2:
        return ()
    outputs, names = model.machine.outputs(model.scaled(case))[0], model.seen_names
    pairs = zip(pairs_of(len(names)), outputs, strict=True)
    winners = [names[first if output >= 0 else second] for (first, second), output in pairs]
    columns = [Column("Pair", model.output_names), Column("Output", outputs, "number"), Column("Winner", winners)]
    return [Table("Each pair of classes", columns, model.output_text())]


def _pair(model: SvmModel, viewer: Viewer) -> int:
    return viewer.choice("Pair", model.output_names) if len(model.seen) > 2 else 0


def _margins(model: SvmModel, viewer: Viewer) -> list[Exhibit]:
    pair, data = _pair(model, viewer), viewer.training()
    codes = model.seen[list(pairs_of(len(model.seen))[pair])].tolist()
    data = data.take(np.isin(data.target, codes))
    outputs = np.empty(len(data))
    for block in viewer.run.blocks(len(data), model.rows_at_a_time):
        outputs[block] = model.machine.outputs(model.scaled(data, block))[:, pair]
    edges = np.linspace(outputs.min(initial=-1.5), outputs.max(initial=1.5), BARS + 1)
    middles, width = (edges[:-1] + edges[1:]) / 2, float(edges[1] - edges[0])
    series = []
    for code in codes:
        counts = np.histogram(outputs[data.target == code], edges)[0]
        series.append(Series(model.schema.classes[code], middles, counts, "bars", code, sizes=width))
    guides = [Guide("margin", -1), Guide("boundary", 0), Guide("margin", 1)]
    note = (
        "The model tries to keep each class beyond its own margin. The rows that are not beyond it are the support "
        "vectors. To see the margins in two attributes, use Boundary in Visualize."
    )
    x = Axis(f"Output for {model.output_names[pair]}")
    return [Chart("The training rows and the margins", x, Axis("Rows", style="whole"), series, guides, note)]


def _tube(model: SvmModel, viewer: Viewer) -> list[Exhibit]:
    data = viewer.training()
    errors, supports = model.placed(data, viewer.run)
    predicted = data.target - errors
    series = [
        Series(name, predicted[rows], errors[rows], "points", colour, row_numbers=data.row_numbers[rows])
        for name, rows, colour in (("support vector", supports, 0), ("inside the tube", ~supports, 1))
    ]
    guides = [Guide("", y=model.tube), Guide("", y=-model.tube)]
    note = f"Errors up to {wording.number(model.tube)} cost nothing. The other rows are the support vectors."
    x, y = Axis(f"Predicted {model.schema.target.name}"), Axis("Actual − predicted")
    return [Chart("The training rows and the tube", x, y, series, guides, note)]


def _support_vectors(model: SvmModel, viewer: Viewer) -> list[Exhibit]:
    data = viewer.training()
    places, supports = model.placed(data, viewer.run)
    rows = np.flatnonzero(supports)
    note = f"{len(rows):,} of the {wording.count(len(data), 'training row')} decide the model."
    if model.schema.classes:
        title, rows = "Margin", rows[np.argsort(places[rows], kind="stable")]
        note += " A row with the margin 1 lies on its margin, and one below 0 lies on the wrong side of a boundary."
    else:
        title, rows = "Actual − predicted", rows[np.argsort(-np.abs(places[rows]), kind="stable")]
        note += " They lie on the edge of the tube, or outside it."
    columns = [
        Column("Row", data.row_numbers[rows], "whole"),
        Column.of(data.schema.target, data.target[rows]),
        Column(title, places[rows], "number"),
    ]
    return [Table("Support vectors", columns, note, row_numbers=data.row_numbers[rows])]


def _weights(model: SvmModel, machine: LinearMachine, viewer: Viewer) -> list[Exhibit]:
    pair, names = _pair(model, viewer), model.input_names
    weights = machine.weights[:, pair]
    order = np.argsort(-np.abs(weights), kind="stable")
    columns = [
        Column("Scaled input", ["(intercept)", *(names[place] for place in order)]),
        Column("Weight", np.append(machine.intercepts[pair], weights[order]), "number"),
    ]
    return [Table(f"Weights for {model.output_names[pair]}", columns, model.output_text())]
