"""The view Dependence, which every model has."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Array, Column, Dataset, Exhibit, Floats, Model, Table, wording
from algorithms.evaluation.result import Evaluation
from algorithms.inspection.answers import output_of_interest, with_all_inputs, with_values
from algorithms.inspection.dependence import Dependence, dependence_on, grid_of, some_rows
from algorithms.inspection.reasons.rows import background_for
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import View, Viewer
from workbench.views.data.plane import axis_of
from workbench.views.results.importance import DEPENDENCE_CHOICE, held_out_importance
from workbench.views.results.importance_chart import clear_first

NAME = "Dependence"
MOST_ROWS = 200
SINGLE_ROWS = 25
MOST_CURVES = 5
MOST_MARKS = 300


def dependence_view(model: Model, evaluation: Evaluation | None, minor: bool = False) -> View:
    return View(NAME, partial(_build, model, evaluation), minor, key="dependence")


def dependence_chart(model: Model, rows: Dataset, index: int, output: int, viewer: Viewer) -> Chart:
    """The mean curve over those of single rows. The rows are in the model's own columns."""
    found = dependence_on(
        model, some_rows(rows, MOST_ROWS, viewer.run), index, grid_of(rows, index), output, viewer.run
    )
    x, singles = _places(found), found.curves[:: -(-len(found.curves) // SINGLE_ROWS)]
    broken = np.column_stack([singles, np.full(len(singles), np.nan)]).ravel()
    series = [
        Series("single rows", np.tile(np.append(x, np.nan), len(singles)), broken, faded=True, thin=True),
        Series("mean of the rows", x, found.means, "line_points", 0),
    ]
    note = f"Each row is predicted with every value of {found.attribute.name}, while its other values stay the same."
    if index not in model.uses():
        note = f"The model does not use {found.attribute.name}."
    return _chart(model, rows, index, {"Mean": found}, series, note)


def _build(model: Model, evaluation: Evaluation | None, viewer: Viewer) -> Sequence[Exhibit]:
    schema, names = model.schema, _inputs_by_importance(model, evaluation, viewer)
    first = names[viewer.choice(DEPENDENCE_CHOICE, names)]
    others = [name for name in names if name != first]
    second = viewer.choice("Second input", ["none", *others]) if others else 0
    output = viewer.choice("Class", schema.classes, output_of_interest(model)) if schema.classes else 0
    if viewer.has_training or viewer.has_held_out:
        rows, remark = viewer.training() if viewer.has_training else viewer.held_out(), ""
    else:
        rows = with_all_inputs(model, background_for(model, None), viewer.run, schema.names)
        remark = "A saved model keeps no training rows, so artificial rows with similar values are used instead."
    if second:
        chart = _pair_chart(model, rows, schema.index(first), schema.index(others[second - 1]), output, viewer)
    else:
        chart = dependence_chart(model, rows, schema.index(first), output, viewer)
    return [replace(chart, note=f"{chart.note} {remark}".strip())]


def _inputs_by_importance(model: Model, evaluation: Evaluation | None, viewer: Viewer) -> list[str]:
    """In the order of the table of drivers, whose rows lead here."""
    if found := held_out_importance(model, evaluation, viewer):
        names = (found.names[place] for place in clear_first(found))
        return [name for name in names if model.schema[model.schema.index(name)].is_learnable]  # no free text
    used = set(model.uses())
    return [model.schema[index].name for index in sorted(model.schema.inputs, key=lambda index: index not in used)]


def _pair_chart(model: Model, rows: Dataset, index: int, second: int, output: int, viewer: Viewer) -> Chart:
    some, grid, other = some_rows(rows, MOST_ROWS // 2, viewer.run), grid_of(rows, index), rows.schema[second]
    levels, curves = grid_of(rows, second, MOST_CURVES, MOST_CURVES), {}
    for level in levels.tolist():
        fixed, part = with_values(some, {second: np.full(len(some), level)}), viewer.run.part(1 / len(levels))
        curves[wording.equals(other.name, other.text(level))] = dependence_on(model, fixed, index, grid, output, part)
    series = [
        Series(name, _places(found), found.means, "line_points", place, stroke=place)
        for place, (name, found) in enumerate(curves.items())
    ]
    note = f"One mean curve for each of {wording.count(len(levels), 'value')} of {other.name}."
    return _chart(model, rows, index, curves, series, note)


def _chart(
    model: Model, rows: Dataset, index: int, curves: dict[str, Dependence], series: list[Series], note: str
) -> Chart:
    first = next(iter(curves.values()))
    attribute, heights = first.attribute, np.concatenate([each.y for each in series])
    low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
    floor = low - 0.06 * (high - low)
    x = Axis(attribute.name, list(map(str, first.values))) if attribute.is_coded else axis_of(attribute)
    y = replace(axis_of(model.schema.target), title=f"Predicted {model.schema.target.name}")
    if first.label:
        y = Axis(f"Probability of {first.label}", style="percent")
        floor = max(floor, 0.0)
    title = f"How the prediction changes with {attribute.name}"
    figures: Callable[[], Table] = partial(_table, title, curves, note)
    return Chart(title, x, y, [*series, _marks(rows, index, first.grid, floor)], note=note, figures=figures)


def _places(found: Dependence) -> Floats:
    return np.arange(len(found.grid), dtype=np.float64) if found.attribute.is_coded else found.grid


def _marks(rows: Dataset, index: int, grid: Array, height: float) -> Series:
    """Where the data lies: a dot for each row, or for each label a dot whose area shows its rows."""
    if rows.schema[index].is_coded:
        counts: Array = rows.counts(index)[grid]
        tips = [wording.percent(count / rows.weights.sum()) + " of the rows" for count in counts]
        x, sizes = np.arange(len(grid), dtype=np.float64), 6 * counts / (counts.max() or 1)
        return Series("where the rows lie", x, np.full(len(x), height), "points", sizes=sizes, tips=tips)
    values = np.sort(rows.columns[index][(rows.columns[index] >= grid[0]) & (rows.columns[index] <= grid[-1])])
    x, counts = np.unique(values[:: -(-len(values) // MOST_MARKS)], return_counts=True)
    return Series("where the rows lie", x, np.full(len(x), height), "points", sizes=np.minimum(0.25 * counts, 6))


def _table(title: str, curves: dict[str, Dependence], note: str) -> Table:
    first = next(iter(curves.values()))
    means = [Column(name, found.means, "probability" if found.label else "number") for name, found in curves.items()]
    return Table(title, [Column.of(first.attribute, first.grid), *means], note)


def dependence_table(found: Dependence) -> Table:
    name = f"Mean probability of {found.label}" if found.label else "Mean prediction"
    return _table(f"How the prediction changes with {found.attribute.name}", {name: found}, "")
