"""Two attributes against each other, coloured by a third, by a model's predictions or by its errors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.core import Attribute, Bools, Column, Dataset, Exhibit, KauriError, Predictions, Run, Table, wording
from algorithms.core.schema import distinct_names
from algorithms.filters.ranking import main_worth
from workbench.views.base.charts import Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.data.plane import (
    Side,
    choice_name,
    colour_choices,
    colour_field,
    drawable,
    points,
    rings,
    row_tip,
    sampled,
    scale_of,
)

RANKED_ROWS, RANKED_CELLS = 3000, 300_000
ENOUGH_VALUES = 20  # for an axis; among attributes with as many, the order of the data decides


@dataclass(frozen=True, eq=False)
class Scored:
    """The rows that a model was tested on, with two more columns: its predictions and its errors."""

    data: Dataset
    wrong: Bools | None  # for a class

    @staticmethod
    def of(tested: Dataset, predictions: Predictions) -> "Scored":
        order = np.argsort(tested.row_numbers, kind="stable")
        rows = tested.take(order[np.searchsorted(tested.row_numbers, predictions.row_numbers, sorter=order)])
        target = predictions.target
        fields = [field for field in rows.fields() if field[0].name != target.name] + [(target, predictions.actual)]
        predicted, error = distinct_names(["predicted", "error"], [attribute.name for attribute, _ in fields])
        fields.append((replace(target, name=predicted), predictions.decisions))
        wrong = predictions.wrong() if predictions.classes else None
        if wrong is None:
            days = wording.MILLISECONDS_PER_DAY if target.kind == "date" else 1
            fields.append((Attribute(error), (predictions.actual - predictions.decisions) / days))
        else:
            verdicts = np.where(predictions.labelled(), wrong, -1)
            fields.append((Attribute(error, "nominal", ("right", "wrong")), verdicts))
        data = Dataset.of(fields, rows.weights, rows.name).with_target(len(fields) - 3)
        return Scored(replace(data, row_numbers=rows.row_numbers), wrong)

    @property
    def predicted(self) -> int:
        return len(self.data.schema) - 2

    @property
    def error(self) -> int:
        return len(self.data.schema) - 1

    def first_pair(self, run: Run) -> tuple[int, int]:
        if self.wrong is None:
            return self.data.schema.require_target(), self.predicted
        return first_pair(self.data, informative(self.data.without([self.predicted, self.error]), run))


def informative(data: Dataset, run: Run) -> list[int]:
    """The inputs that have values, those that say most about the target first. Large data is judged by a sample."""
    inputs = [index for index in data.schema.inputs if data.known(index).any()]
    rows = sampled(data, max(min(RANKED_ROWS, RANKED_CELLS // len(data.schema)), 200))
    if not data.schema.has_target:
        return sorted(inputs, key=lambda index: -_places_on_axis(rows, index))
    if not inputs or data.schema.target.kind == "string" or not rows.weights[rows.labelled()].any():
        return inputs
    scores = main_worth(rows, inputs, run.alone())
    return [inputs[place] for place in np.argsort(-np.nan_to_num(scores), kind="stable")]


def _places_on_axis(data: Dataset, index: int) -> int:
    """Without a target, numbers of many values make the best picture. Labels only pile the points up."""
    if data.schema[index].is_coded:
        return 0
    return min(len(np.unique(data.columns[index])), ENOUGH_VALUES)


def first_pair(data: Dataset, ranked: Sequence[int]) -> tuple[int, int]:
    """The two axes to start with: numbers if there are any, since labels pile the points up."""
    best = sorted(sorted(ranked, key=lambda index: data.schema[index].is_coded)[:2])
    spare = [*best, *sorted(drawable(data), key=lambda i: (i in best, i != data.schema.target_index))] * 2
    if not spare:
        raise KauriError("The data has only free text, which cannot be drawn.")
    return spare[0], spare[1]


def scatter(
    data: Dataset, x: int, y: int, colour: int | None, jitter: bool = False, scored: Scored | None = None
) -> Chart:
    """With `scored`, whose rows `data` must be, wrong predictions are ringed. `jitter` shakes numbers too."""
    sides, fields = (Side.of(data, x, jitter), Side.of(data, y, jitter)), data.fields()
    across, up = (side.positions(data, seed) for seed, side in enumerate(sides))
    drawn = ~(np.isnan(across) | np.isnan(up))
    names = [data.schema[index].name for index in (x, y)]
    if not drawn.any():
        raise KauriError(f"No row has values of both {wording.listing(names)}, so there is nothing to draw.")
    told = [x, y, colour, data.schema.target_index, scored.predicted if scored else None]
    shown = [index for index in dict.fromkeys(told) if index is not None]
    tip = partial(row_tip, data, [fields[index] for index in shown])
    wrong, notes = scored.wrong if scored else None, []
    if scored and wrong is not None and colour == scored.error:
        by_class = partial(points, data, across, up, fields[data.schema.require_target()], tip)
        series = [*(replace(each, faded=True) for each in by_class(~wrong)), *by_class(wrong)]
        notes.append("Colour shows the actual class, and rows that were predicted correctly are pale.")
    else:
        series = points(data, across, up, colour_field(data, colour), tip)
        if scored and colour == scored.error:
            notes.append("The error is the predicted value minus the actual value.")
    if wrong is not None:
        series += rings(f"wrong ({np.count_nonzero(wrong & drawn):,})", data, across, up, wrong & drawn)
    elif scored and {x, y} == {data.schema.target_index, scored.predicted}:
        both = np.array([max(side.span[0] for side in sides), min(side.span[1] for side in sides)])
        series.append(Series("predicted = actual", both, both, dashed=True, thin=True))
    if hidden := len(data) - int(np.count_nonzero(drawn)):
        lacking = [name for name, index in zip(names, (x, y), strict=True) if not data.known(index).all()]
        lacked = " or ".join(map(wording.quoted, dict.fromkeys(lacking)))
        notes.append(f"Not drawn: {hidden:,} of {len(data):,} rows, which have no value for {lacked}.")
    title = f"{names[1]} against {names[0]}"
    return Chart(
        title,
        sides[0].axis,
        sides[1].axis,
        series,
        note=" ".join(notes),
        scale=scale_of(colour_field(data, colour)),
        figures=lambda: value_table(title, data.take(drawn), shown),
    )


def value_table(title: str, data: Dataset, indices: Sequence[int]) -> Table:
    columns = [Column.of(data.schema[index], data.columns[index]) for index in indices]
    return Table(title, [Column("Row", data.row_numbers, "whole"), *columns], row_numbers=data.row_numbers)


def ask_attribute(viewer: Viewer, control: str, data: Dataset, offered: Sequence[int], default: int) -> int:
    names = [data.schema[index].name for index in offered]
    return offered[viewer.choice(control, names, offered.index(default) if default in offered else 0)]


def ask_colour(viewer: Viewer, data: Dataset, default: int | None) -> int | None:
    offered = colour_choices(data)
    names = [choice_name(data.schema, index) for index in offered]
    return offered[viewer.choice("Colour", names, offered.index(default) if default in offered else 0)]


def scatter_view(data: Dataset, viewer: Viewer, scored: Scored | None = None) -> list[Exhibit]:
    offered = drawable(data)
    pair = scored.first_pair(viewer.run) if scored else first_pair(data, informative(data, viewer.run))
    x, y = (ask_attribute(viewer, control, data, offered, index) for control, index in zip("XY", pair, strict=True))
    colour = ask_colour(viewer, data, scored.error if scored else data.schema.target_index)
    return [scatter(data, x, y, colour, scored=scored)]


def errors_view(tested: Dataset, predictions: Predictions, viewer: Viewer) -> list[Exhibit]:
    scored = Scored.of(tested, predictions)
    return scatter_view(scored.data, viewer, scored)
