"""Every pair of a few attributes in one picture, with each one's histogram on the diagonal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product

import numpy as np

from algorithms.core import Array, Dataset, Exhibit, Floats, KauriError, Lazy, wording
from workbench.views.base.charts import Axis, Chart, Patch, Series
from workbench.views.base.viewer import Viewer
from workbench.views.data.histogram import Bars
from workbench.views.data.plane import (
    Side,
    colour_field,
    colour_groups,
    drawable,
    ends,
    points,
    row_tip,
    sampled,
    scale_of,
)
from workbench.views.data.scatter import ask_colour, informative, value_table

SIZE, LARGEST = 6, 10
MOST_ROWS = 20_000
BARS = 16
HALF = 0.47  # of a cell, without the gap to the next
TALLEST_BAR = 0.9


@dataclass(frozen=True, eq=False)
class Matrix(Chart):
    """Cell (column, row) lies around the point (column, size − 1 − row)."""

    def pair_at(self, x: float, y: float) -> tuple[str, str]:
        """The names on the two axes of the nearest cell."""
        assert self.x.labels is not None and self.y.labels is not None
        column, row = (min(max(round(at), 0), len(self.x.labels) - 1) for at in (x, y))
        return self.x.labels[column], self.y.labels[row]


def matrix(data: Dataset, ranked: Sequence[int], colour: int | None, size: int = SIZE) -> Matrix:
    """Of the first `size` among the `ranked` inputs, in the order of the data."""
    rows, target = sampled(data, MOST_ROWS), data.schema.target_index
    spare = [index for index in drawable(data) if index == target]
    usable = [index for index in [*ranked, *spare] if rows.known(index).any()]
    indices = sorted(usable[: max(min(size, len(ranked)), 2)])
    if len(indices) < 2:
        raise KauriError("A matrix needs two attributes that have values.")
    sides, last, fields = [Side.of(rows, index) for index in indices], len(indices) - 1, rows.fields()
    places = [_in_cell(side, side.positions(rows, seed)) for seed, side in enumerate(sides)]
    pairs = list(permutations(range(len(sides)), 2))
    x = np.concatenate([column + places[column] for column, _ in pairs])
    y = np.concatenate([last - row + places[row] for _, row in pairs])
    copies = np.tile(np.arange(len(rows)), len(pairs))
    colouring, colour_values = colour_field(rows, colour)
    coloured_by = [] if colour is None else [colour]

    def tip(point: int) -> str:
        pair, row = divmod(point, len(rows))
        across, up = pairs[pair]
        return row_tip(rows, [fields[index] for index in (indices[across], indices[up], *coloured_by)], row)

    numbered = replace(rows, row_numbers=rows.row_numbers[copies])
    area = 0.4 if len(x) <= 1000 else 0.28 if len(x) <= 4000 else 0.2
    series = [replace(s, sizes=area) for s in points(numbered, x, y, (colouring, colour_values[copies]), tip)]
    for place, side in enumerate(sides):
        series += _histogram(rows, side, colour, place, last - place)
    corners = HALF * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    names, limits = [side.attribute.name for side in sides], (-0.5, last + 0.5)
    ranges = [_range_text(rows, side) for side in sides]
    if data.schema.has_target:
        choice = f"The {len(indices)} most informative of {len(ranked):,} attributes."
    else:
        choice = f"This shows {len(indices)} of {len(ranked):,} attributes. Numbers with many values are preferred."
    notes = [
        choice if len(ranked) > len(indices) else "",
        f"A sample of {len(rows):,} of the {len(data):,} rows." if len(rows) < len(data) else "",
    ]
    return Matrix(
        "Scatter matrix",
        Axis("", names, limits=limits, details=ranges),
        Axis("", names[::-1], limits=limits, details=ranges[::-1]),
        series,
        note=" ".join(filter(None, notes)),
        patches=[Patch(corners + np.array(cell)) for cell in product(range(len(sides)), repeat=2)],
        scale=scale_of((colouring, colour_values)),
        figures=lambda: value_table("Scatter matrix", rows, list(dict.fromkeys([*indices, *coloured_by]))),
    )


def matrix_view(data: Dataset, viewer: Viewer) -> list[Exhibit]:
    ranked = informative(data, viewer.run)
    colour = ask_colour(viewer, data, data.schema.target_index)
    return [matrix(data, ranked, colour, viewer.step("Attributes", 2, LARGEST, SIZE))]


def _range_text(rows: Dataset, side: Side) -> str:
    if side.attribute.is_coded:
        return wording.count(len(side.attribute.values), "label")
    return " to ".join(map(side.axis.text, dict.fromkeys(ends(rows.columns[side.index]))))


def _in_cell(side: Side, positions: Array) -> Floats:
    low, high = side.span
    places: Floats = ((positions - low) / (high - low) - 0.5) * 2 * HALF
    return places


def _histogram(rows: Dataset, side: Side, colour: int | None, x: int, y: int) -> list[Series]:
    codes, names, edges = _bins(rows, side)
    groups = colour_groups(colour_field(rows, colour), codes >= 0)
    counts = [np.bincount(codes[members], rows.weights[members], len(edges) - 1) for _, _, members in groups]
    unit = TALLEST_BAR * 2 * HALF / (np.sum(counts, axis=0).max() or 1)
    bounds = x + _in_cell(side, edges)
    middles, widths = (bounds[:-1] + bounds[1:]) / 2, np.diff(bounds) * (0.7 if side.attribute.is_coded else 1)

    def bars(group: str, code: int | None, weights: Array) -> Series:
        def tip(bar: int) -> str:
            return f"{names[bar]}\n{group}{': ' if group else ''}{wording.count(float(weights[bar]), 'row')}"

        tips = Lazy(len(middles), tip)
        return Series("", middles, unit * weights, "bars", code, sizes=widths, tips=tips, floor=y - HALF)

    return [bars(name, code, weights) for (name, code, _), weights in zip(groups, counts, strict=True)]


def _bins(rows: Dataset, side: Side) -> tuple[Array, Sequence[str], Floats]:
    """Each row's bar, the bars' names, and their edges, which lie within the side's span."""
    if side.attribute.is_coded:
        return rows.columns[side.index], side.attribute.values, np.arange(-0.5, side.span[1] + 0.5)
    bars = Bars.of(rows, side.index, most=BARS)
    edges = np.append(bars.centres - bars.widths / 2, bars.centres[-1] + bars.widths[-1] / 2)
    return bars.codes(rows), bars.names, edges.clip(*side.span)
