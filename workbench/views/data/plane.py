"""Rows as points: an attribute along a side of a picture, and another as colour."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.core import Array, Attribute, Bools, Dataset, Field, Floats, Ints, KauriError, Lazy, wording
from algorithms.core.errors import nearest
from algorithms.core.schema import Schema, distinct_names
from algorithms.filters.edits.cells import number_for
from workbench.views.base.charts import FARTHEST, Axis, Series

Span = tuple[float, float]

JITTER = 0.3  # of the distance between two labels
MARGIN = 0.05
MOST_COLOURS = 72  # that many pairs of colour and shape differ


@dataclass(frozen=True, eq=False)
class Side:
    """Labels lie at 0, 1, 2, … with jitter."""

    index: int
    attribute: Attribute
    span: Span
    shake: float = 0.0

    @staticmethod
    def of(data: Dataset, index: int, jitter: bool = False) -> "Side":
        attribute, values = data.schema[index], data.columns[index]
        if not data.known(index).any():
            raise KauriError(f"No row has a value of {wording.quoted(attribute.name)}, so there is nothing to draw.")
        if attribute.is_coded:
            return Side(index, attribute, (-0.5, len(attribute.values) - 0.5), JITTER)
        low, high = ends(values)
        gaps = np.diff(np.unique(values[:5000]).clip(low, high)) if jitter else np.empty(0)
        shake = max(JITTER * float(np.fmin.reduce(gaps, initial=high - low)), 0.01 * (high - low)) * jitter
        margin = max(MARGIN * (high - low) or 0.5, 1e-12 * abs(low), 1e-250) + shake
        return Side(index, attribute, (low - margin, high + margin), shake)

    @property
    def axis(self) -> Axis:
        return axis_of(self.attribute, self.span)

    def positions(self, data: Dataset, seed: int) -> Floats:
        """A row keeps its jitter whatever happens to the others."""
        values = data.numbers(self.index)
        if not self.shake:
            return values
        shaken = np.random.default_rng(seed).uniform(-self.shake, self.shake, data.row_numbers.max(initial=0) + 1)
        return np.asarray(values + shaken[data.row_numbers])

    def steps(self, cells: int) -> Floats:
        """The middles of that many equal parts."""
        return np.linspace(*self.span, 2 * cells + 1)[1::2]

    def values(self, positions: Array) -> Array:
        """What a column holds for these places."""
        if self.attribute.is_coded:
            return np.clip(np.round(positions), 0, len(self.attribute.values) - 1).astype(np.int32)
        return positions

    def parse(self, text: str) -> float:
        """The place of a typed label, number or date."""
        attribute = self.attribute
        if not attribute.is_coded:
            return float(np.clip(number_for(attribute, text), -FARTHEST, FARTHEST))
        if text not in attribute.values:
            problem = f"{wording.quoted(attribute.name)} has no value {wording.quoted(text)}."
            raise KauriError(problem + nearest(text, attribute.values))
        return attribute.values.index(text)

    def text(self, position: float) -> str:
        """To about a thousandth of the span, as `parse` reads it."""
        if self.attribute.is_coded:
            return self.attribute.text(self.values(np.array([position]))[0])
        size = self.span[1] - self.span[0]
        if self.attribute.kind == "date":
            unit = wording.MILLISECONDS_PER_DAY if size > 30 * wording.MILLISECONDS_PER_DAY else 1000
            return self.attribute.text(round(position / unit) * unit)
        return wording.exact(round(float(position), 2 - math.floor(math.log10(size))))


def ends(values: Array) -> Span:
    low, high = np.clip([np.fmin.reduce(values), np.fmax.reduce(values)], -FARTHEST, FARTHEST).tolist()
    return low, high


def axis_of(attribute: Attribute, limits: Span | None = None) -> Axis:
    labels = attribute.values if attribute.is_coded else None
    return Axis(attribute.name, labels, "date" if attribute.kind == "date" else "number", limits)


def drawable(data: Dataset) -> list[int]:
    """Every attribute but free text."""
    return [index for index, attribute in enumerate(data.schema.attributes) if attribute.kind != "string"]


def colour_choices(data: Dataset) -> list[int | None]:
    """The first is for when the target cannot give the colour. None, for data without a target, is one colour."""
    if data.schema.has_target:
        return [*drawable(data)] or [0]
    return [None, *drawable(data)]


def choice_name(schema: Schema, index: int | None) -> str:
    """For a list of attributes that also offers none of them."""
    if index is not None:
        return schema[index].name
    return distinct_names(["(none)"], schema.names)[0] if "none" in schema.names else "none"


def colour_field(data: Dataset, colour: int | None) -> Field:
    """Without an attribute, all rows share one label that has no name."""
    if colour is None:
        return Attribute("", "nominal", ("",)), np.zeros(len(data), np.int32)
    return data.schema[colour], data.columns[colour]


def sampled(data: Dataset, most: int) -> Dataset:
    """The same rows every time, in their order."""
    if len(data) <= most:
        return data
    return data.take(np.sort(np.random.default_rng(0).choice(len(data), most, replace=False)))


def scale_of(colour: Field) -> Axis | None:
    attribute, values = colour
    return None if attribute.is_coded or np.isnan(values).all() else axis_of(attribute, ends(values))


def colour_groups(colour: Field, among: Bools) -> list[tuple[str, int | None, Ints]]:
    """Each group's name, place in the palette and rows. Known numbers are one group, without a place."""
    attribute, values = colour
    missing = values < 0 if attribute.is_coded else np.isnan(values)
    rows, groups = np.flatnonzero(among & ~missing), list[tuple[str, int | None, Ints]]()
    if attribute.is_coded:
        codes = values[rows]
        counts = np.bincount(codes, minlength=len(attribute.values))
        shown = np.sort(np.argsort(-counts, kind="stable")[:MOST_COLOURS])
        if rare := np.count_nonzero(counts) - np.count_nonzero(counts[shown]):
            groups.append((wording.count(int(rare), "other"), None, rows[~np.isin(codes, shown)]))
        groups += [(attribute.values[code], code, rows[codes == code]) for code in shown.tolist() if counts[code]]
    elif len(rows):
        groups.append(("", None, rows))
    if (among & missing).any():
        groups.append((f"{attribute.name} missing", -1, np.flatnonzero(among & missing)))
    return groups


def points(
    data: Dataset,
    x: Floats,
    y: Floats,
    colour: Field,
    tip: Callable[[int], str] | None = None,
    among: Bools | None = None,
) -> list[Series]:
    """A series for each colour, of the rows that have both values. `tip` is given a row's place in the data."""
    attribute, values = colour
    known, series = ~(np.isnan(x) | np.isnan(y)), []
    for name, code, rows in colour_groups(colour, known if among is None else known & among):
        tips = None if tip is None else Lazy(len(rows), partial(_tip_among, tip, rows))
        shades = values[rows] if code is None and not attribute.is_coded else None
        made = Series(name, x[rows], y[rows], "points", code, tips=tips, row_numbers=data.row_numbers[rows])
        series.append(replace(made, shades=shades))
    return series


def rings(name: str, data: Dataset, x: Floats, y: Floats, rows: Bools) -> list[Series]:
    return [Series(name, x[rows], y[rows], "rings", row_numbers=data.row_numbers[rows])] if rows.any() else []


def row_tip(data: Dataset, fields: Sequence[Field], row: int) -> str:
    """The row's number and identifiers, then its values of these columns."""
    named = [data.fields()[index] for index in data.schema.identifiers[:3]]
    cells = {attribute.name: attribute.brief(values[row]) for attribute, values in (*named, *fields)}
    lines = (f"{wording.shorten(name)}: {wording.shorten(cell)}" for name, cell in cells.items())
    return "\n".join([f"row {data.row_numbers[row]}", *lines])


def _tip_among(tip: Callable[[int], str], rows: Ints, place: int) -> str:
    return tip(int(rows[place]))
