"""A row's neighbours as a table and as a chart."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from algorithms.core import (
    Array,
    Attribute,
    Column,
    Dataset,
    Exhibit,
    Lazy,
    Model,
    Table,
    shares,
    wording,
)
from algorithms.learners.neighbours.terms import neighbourhood_text
from algorithms.numerics.neighbours import Memory, Neighbours
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

MOST_SPOKES = 50

MoreColumns = Callable[[Dataset, Neighbours], Sequence[Column]]


def neighbour_table(memory: Memory, case: Dataset, near: Neighbours, more: Sequence[Column] = ()) -> Table:
    """`more` stands in the place of the neighbours' targets."""
    rows, schema = memory.rows.take(near.rows), memory.rows.schema
    columns = [
        Column("Row", rows.row_numbers, "whole"),
        Column("Distance", near.distances, "number", "Each number is first scaled by its range in training."),
        Column("Share", shares(near.votes), "percent", "This neighbour's share of all the votes."),
        *(more or [Column.of(schema.target, rows.target)]),
        *(Column.of(schema[index], rows.columns[index]) for index in schema.inputs),
    ]
    values = [wording.equals(schema[i].name, schema[i].short_text(case.columns[i][0])) for i in schema.inputs[:6]]
    note = f"The row itself: {', '.join(values + (['…'] if len(schema.inputs) > 6 else []))}" if values else ""
    return Table("Neighbours", columns, note, row_numbers=rows.row_numbers)


def neighbours_view(model: Model, memory: Memory, viewer: Viewer, more: MoreColumns | None = None) -> list[Exhibit]:
    """One row of the test file or else of the stored rows, among its neighbours."""
    cases = (viewer.held_out() if viewer.has_held_out else None) or memory.rows
    tested = cases is not memory.rows
    wanted = viewer.step("Row", *(int(f(cases.row_numbers)) for f in (np.min, np.max, np.min)))
    place = int(np.abs(cases.row_numbers - wanted).argmin())
    case = cases.take(slice(place, place + 1))
    near = memory.near(case, viewer.run, None if tested else place)
    table = neighbour_table(memory, case, near, more(case, near) if more else ())
    name = f"{'Test row' if tested else 'Row'} {case.row_numbers[0]}"
    note = "" if tested else "The row itself is not counted as a neighbour. "
    schema = model.schema
    axes = schema.numeric_inputs + schema.nominal_inputs
    if len(axes) < 2:
        return [replace(table, title=f"{name} and its {neighbourhood_text(memory, near)}", note=note + table.note)]
    names = [schema[index].name for index in axes]
    x, y = axes[viewer.choice("X", names)], axes[viewer.choice("Y", names, 1)]
    centre = float(case.numbers(x)[0]), float(case.numbers(y)[0])
    placed = not np.isnan(centre).any()
    if len(axes) > 2:
        note += f"Distances use all {len(axes):,} attributes, not just two. "
    if not placed:
        note += "The row has a missing value on these axes, so it is not drawn."
    chart = Chart(
        f"{name} ({schema.target.short_text(case.target[0])}) and its {neighbourhood_text(memory, near)}",
        _axis(schema[x]),
        _axis(schema[y]),
        _series(memory.rows, near, x, y, centre if placed else None),
        [Guide(name, *centre)] if placed else [],
        note.strip(),
    )
    return [chart, table]


def _axis(attribute: Attribute) -> Axis:
    labels = attribute.values if attribute.is_nominal else None
    return Axis(attribute.name, labels, "date" if attribute.kind == "date" else "number")


def _series(rows: Dataset, near: Neighbours, x: int, y: int, centre: tuple[float, float] | None) -> list[Series]:
    xs, ys, target = rows.numbers(x), rows.numbers(y), rows.schema.target
    drawn = rows.known(x) & rows.known(y)
    is_near = np.zeros(len(rows), np.bool_)
    is_near[near.rows] = True

    def points(name: str, mask: Array, colour: int | None, far: bool) -> Series:
        at = np.flatnonzero(mask & drawn)
        tips = Lazy(len(at), lambda i: f"Row {rows.row_numbers[at[i]]}: {target.short_text(rows.target[at[i]])}")
        size = None if far else 2.0
        return Series(name, xs[at], ys[at], "points", colour, False, far, size, tips, rows.row_numbers[at])

    groups = [(name, rows.target == code, code) for code, name in enumerate(target.values)]
    series = [points(name, mask & ~is_near, code, True) for name, mask, code in groups]
    series = series or [points("Other rows", ~is_near, None, True)]
    if centre is not None:
        ends = near.rows[drawn[near.rows]][:MOST_SPOKES]
        spokes = [np.ravel([(at, end) for end in values[ends]]) for at, values in zip(centre, (xs, ys), strict=True)]
        series.append(Series("", spokes[0], spokes[1]))
    chosen = [points("", mask & is_near, code, False) for _, mask, code in groups]
    return [one for one in series + (chosen or [points("Neighbours", is_near, 0, False)]) if len(one.x)]
