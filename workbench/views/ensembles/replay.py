"""One round of boosting or bagging as a picture: the rows sized by their weights, over what the model says."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from algorithms.core import Array, Dataset, Floats, Run, stats, wording
from algorithms.filters.ranking import main_worth
from algorithms.meta.ensembles.rounds import RoundsModel
from workbench.views.base.charts import Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.data.plane import Side, axis_of
from workbench.views.data.regions import grids
from workbench.views.ensembles.importance import impurity_falls

CURVE_STEPS = 240
GRIDS = 3  # the finest would hold up the slider
MOST_POINTS = 1000
UNCROWDED_POINTS = 200  # more are drawn smaller
MOST_RINGS = 120  # more would hide the points


def replay(model: RoundsModel, number: int, viewer: Viewer) -> Chart | None:
    """None if there are too few attributes to draw. Rounds count from 1."""
    data = viewer.remembered((model, "rows"), viewer.training)
    names = "XY" if model.schema.classes else "X"
    left = [i for i in model.schema.inputs if data.known(i).any()]
    if len(left) < len(names):
        return None
    rows = np.sort(np.random.default_rng(0).permutation(len(data))[:MOST_POINTS])
    points = data.take(rows)
    liked = viewer.remembered((model, "axes"), lambda: _most_telling(model, points, left, viewer.run))
    sides = []
    for name in names:
        default = next(left.index(index) for index in liked if index in left)
        sides.append(Side.of(data, left.pop(viewer.choice(name, [model.schema[i].name for i in left], default))))
    sizes = model.member_weights(number - 1, data, viewer.run, rows) / data.weights.mean()
    sizes *= min(1, (UNCROWDED_POINTS / len(rows)) ** 0.7)
    key = "A larger point has more weight."
    if not sizes.all():
        key += " Pale points were not in this member's sample."
    remarks = [
        f" {len(rows):,} of the {len(data):,} rows are drawn." if len(rows) < len(data) else "",
        " The other attributes have typical values." if {*model.uses()} - {side.index for side in sides} else "",
    ]
    scene = _Scene(model, number, points, sizes, key, "".join(remarks))
    return scene.regions(sides[0], sides[1], viewer) if model.schema.classes else scene.lines(sides[0], viewer)


def _most_telling(model: RoundsModel, points: Dataset, candidates: list[int], run: Run) -> list[int]:
    """Numbers first, since labels pile the points up."""
    alone = main_worth(points, candidates, run.part(0, quiet=True))
    falls, used = impurity_falls(model), model.uses()
    scores = {index: (-falls.get(index, 0), -score) for index, score in zip(candidates, alone.tolist(), strict=True)}
    return sorted(candidates, key=lambda i: (i not in used, model.schema[i].is_nominal, scores[i]))


def typical_rows(data: Dataset, given: Mapping[int, Array], wanted: Collection[int]) -> Dataset:
    """Rows with the given values, the commonest labels, and the numbers that a straight fit to the given ones expects.

    Fixed means would lead away from the data wherever attributes go together.
    """
    size, numeric = len(next(iter(given.values()))), [i for i in given if not data.schema[i].is_nominal]
    known, asked = [np.ones(len(data))], [np.ones(size)]
    for index in numeric:
        mean, deviation = stats.mean_and_deviation(data.columns[index], data.weights)
        if deviation > 0:
            known.append(np.nan_to_num((data.columns[index] - mean) / deviation))
            asked.append((given[index] - mean) / deviation)
    columns = dict(given)
    for index in {*wanted} - {*given}:
        rows = data.known(index)
        values = data.columns[index][rows]
        if len(values) and data.schema[index].is_nominal:
            columns[index] = np.full(size, data.counts(index).argmax())
        elif len(values):
            slopes = np.linalg.lstsq(np.column_stack(known)[rows], values)[0]
            columns[index] = np.clip(np.column_stack(asked) @ slopes, values.min(), values.max())
    fields = {index: (data.schema[index], column) for index, column in columns.items()}
    return data.take(np.zeros(size, np.int64)).with_fields(fields)


@dataclass(frozen=True, eq=False)
class _Scene:
    model: RoundsModel
    number: int
    points: Dataset
    sizes: Floats
    key: str
    remarks: str

    def regions(self, x: Side, y: Side, viewer: Viewer) -> Chart:
        alone, member = viewer.switch("Member alone"), self.model.members[self.number - 1]
        shown = member if alone else self.model.part(slice(self.number))
        cases = partial(typical_rows, self.points, wanted=shown.uses())
        *_, regions = islice(grids(shown, cases, x, y, viewer.run), GRIDS)
        across, up = x.positions(self.points, 0), y.positions(self.points, 1)
        series = []
        for code in np.unique(self.points.target).tolist():
            series += self._marks(self.model.schema.classes[code], code, self.points.target == code, across, up)
        wrong = shown.decide(self.points, viewer.run.part(0)) != self.points.target
        ringed = 0 < np.count_nonzero(wrong) <= MOST_RINGS
        if ringed:
            series.append(Series("", across[wrong], up[wrong], "rings", sizes=np.maximum(self.sizes[wrong], 0.3)))
        note = f"{self.key}{' Rings mark errors.' if ringed else ''}{self.remarks}"
        title = f"Member {self.number:,} alone" if alone else f"The vote after {wording.count(self.number, 'round')}"
        return Chart(title, x.axis, y.axis, series, note=note, regions=regions)

    def lines(self, x: Side, viewer: Viewer) -> Chart:
        target, at = self.model.schema.target, (x.positions(self.points, 0), self.points.target)
        series = self._marks("rows", None, np.ones(len(self.points), np.bool_), *at)
        models = {f"member {self.number}": self.model.members[self.number - 1]}
        models[f"mean of {self.number}"] = self.model.part(slice(self.number))
        steps = x.steps(len(x.attribute.values) or CURVE_STEPS)
        for colour, (name, model) in zip((1, 0), models.items(), strict=True):
            answers = model.decide(
                typical_rows(self.points, {x.index: x.values(steps)}, model.uses()), viewer.run.part(0.45)
            )
            series.append(Series(name, steps, answers, "line_points" if x.axis.labels else "line", colour, colour == 1))
        y = axis_of(target)
        return Chart(
            f"The mean after {wording.count(self.number, 'round')}",
            x.axis,
            y,
            series,
            note=f"{self.key}{self.remarks}",
        )

    def _marks(self, name: str, colour: int | None, rows: Array, x: Floats, y: Floats) -> list[Series]:
        """The rows that the member learnt from, and then those that it did not."""
        drawn, left_out = rows & (self.sizes > 0), rows & (self.sizes == 0)
        numbers = self.points.row_numbers
        return [
            Series(name, x[drawn], y[drawn], "points", colour, sizes=self.sizes[drawn], row_numbers=numbers[drawn]),
            Series(
                "", x[left_out], y[left_out], "points", colour, faded=True, sizes=0.3, row_numbers=numbers[left_out]
            ),
        ]
