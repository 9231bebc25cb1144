"""A learner trained on two attributes alone, so that all that it learns can be seen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.core import Array, Column, Dataset, KauriError, Learner, Model, Predictions, Run, Table, wording
from algorithms.core.learner import training_rows
from algorithms.evaluation.measures import headline
from algorithms.learners.functions.svm.model import SvmModel
from workbench.views.base.charts import Chart, Guide, Series
from workbench.views.data.margins import margin_lines, tube_lines
from workbench.views.data.plane import MOST_COLOURS, Side, points, rings, row_tip, sampled, scale_of
from workbench.views.data.regions import copies, exact_patches, grids, shaded_grids, values_at

MOST_ROWS = 5000
CURVE_STEPS = 800
TABLE_STEPS = 64  # along each side of the exported grid

Place = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Plane:
    """A copy of the data with only the two axes and the target. A numeric target may be the upright axis itself."""

    data: Dataset
    x: Side
    y: Side
    of_rows: int  # how many rows it is a sample of; 0 if it has them all

    @staticmethod
    def of(data: Dataset, x: int, y: int, learner: Learner, run: Run) -> "Plane":
        schema = data.schema
        target = schema.require_target("A boundary")
        if not schema.inputs or (len(schema.inputs) < 2 and schema.task == "class"):
            raise KauriError("A boundary needs two attributes besides the target.")
        if x == y:
            raise KauriError("Choose two different attributes for X and Y.")
        kept = sorted({x, y, target})
        rows = training_rows(learner.settle(data.without(set(range(len(schema))) - {*kept}), run), run)
        for index in (x, y):
            is_curve = index == y == schema.target_index and rows.schema.task == "number"
            if index not in schema.inputs and not is_curve:
                raise KauriError(f"{learner.name} cannot learn from {wording.quoted(schema[index].name)}.")
        sample = sampled(rows, MOST_ROWS)
        sides = Side.of(sample, kept.index(x)), Side.of(sample, kept.index(y))
        return Plane(sample, *sides, len(rows) * (len(sample) < len(rows)))

    @property
    def is_curve(self) -> bool:
        return self.y.index == self.data.schema.target_index

    def cases(self, given: Mapping[int, Array]) -> Dataset:
        return copies(self.data, given)

    def case(self, place: Place) -> Dataset:
        return self.cases(values_at({self.x: np.array([place[0]]), self.y: np.array([place[1]])}))

    def moved(self, row_number: int, place: Place) -> "Plane":
        rows, case = self.data.row_numbers == row_number, self.case(self.inside(place))
        fields = {
            side.index: (side.attribute, np.where(rows, case.columns[side.index], self.data.columns[side.index]))
            for side in (self.x, self.y)
        }
        return replace(self, data=self.data.with_fields(fields))

    def added(self, place: Place, target: float, row_number: int) -> "Plane":
        data, case, index = self.data, self.case(place), self.data.schema.require_target()
        case = case if self.is_curve else case.with_fields({index: (data.schema.target, np.array([target]))})
        columns = tuple(np.concatenate(pair) for pair in zip(data.columns, case.columns, strict=True))
        weights, numbers = np.append(data.weights, 1.0), np.append(data.row_numbers, row_number)
        return replace(self, data=Dataset(data.schema, columns, weights, numbers, data.name))

    def inside(self, place: Place) -> Place:
        return float(np.clip(place[0], *self.x.span)), float(np.clip(place[1], *self.y.span))


@dataclass(frozen=True, eq=False)
class Boundary:
    plane: Plane
    model: Model
    predictions: Predictions  # for its own rows
    learner: str
    warnings: Sequence[str] = ()
    shaded: bool = False  # by the probability of the predicted class

    @staticmethod
    def of(learner: Learner, plane: Plane, run: Run, shaded: bool = False) -> "Boundary":
        earlier = len(run.warnings)
        model = learner.fit(plane.data, run.part(0.5))
        warnings = run.warnings[earlier:]
        predictions = model.predict(plane.data, run.part(0.1))
        return Boundary(plane, model, predictions, learner.notation(), warnings, shaded and bool(predictions.classes))

    def charts(self, run: Run, after: Chart | None = None) -> Iterator[Chart]:
        """Each finer than the last. It can go on `after` one that it gave earlier."""
        plane, finer_grids = self.plane, shaded_grids if self.shaded else grids
        if after is not None:
            finer = finer_grids(self.model, plane.cases, plane.x, plane.y, run, after.regions) if after.regions else ()
            yield from (replace(after, regions=regions) for regions in finer)
            return
        chart = self._points(run)
        if plane.is_curve:
            steps = plane.x.steps(CURVE_STEPS)
            answers = self.model.decide(plane.cases(values_at({plane.x: steps})), run)
            tube = tube_lines(self.model, steps, answers) if isinstance(self.model, SvmModel) else []
            yield replace(chart, series=[*chart.series, Series("predicted", steps, answers, "line", 1), *tube])
            return
        if isinstance(self.model, SvmModel):
            chart = replace(
                chart, series=[*chart.series, *margin_lines(self.model, plane.cases, plane.x, plane.y, run)]
            )
        if not self.shaded:
            chart = replace(chart, patches=exact_patches(self.model, plane.cases, plane.x, plane.y, run))
        if chart.patches and self.predictions.classes:
            yield chart
            return
        for regions in finer_grids(self.model, plane.cases, plane.x, plane.y, run):
            yield replace(chart, regions=regions)

    def answer(self, place: Place, run: Run) -> tuple[Guide, Table]:
        """A new case's mark in the picture, and the model's figures for it."""
        found, target = self.model.predict(self.plane.case(place), run), self.model.schema.target
        if not found.classes:
            text = found.answer_text(0)
            at = (place[0], float(found.decisions[0])) if self.plane.is_curve else place
            return Guide(text, *at, crossed=True), Table("The new row", [Column(f"Predicted {target.name}", [text])])
        best, chances = int(found.decisions[0]), found.scores[0]
        text = (
            f"{wording.shorten(found.classes[best], 36)} {wording.percent(chances[best])}"
            if best >= 0
            else "don't know"
        )
        columns = [Column("Class", found.classes), Column("Probability", chances, "share")]
        return Guide(text, *place, crossed=True), Table("The new row", columns, highlight=[best] if best >= 0 else [])

    def summary(self) -> str:
        plane, found = self.plane, self.predictions
        inputs = wording.listing(plane.data.schema[index].name for index in plane.data.schema.inputs)
        sample = f", from a sample of {len(found):,} of the {plane.of_rows:,} rows" if plane.of_rows else ""
        score = (
            f"It gets {np.count_nonzero(found.wrong()):,} of its {wording.count(len(found), 'training row')} wrong."
            if found.classes
            else f"Its RMSE on the training rows is {wording.number(headline(found))}."
        )
        lacking = np.count_nonzero(~(plane.data.known(plane.x.index) & plane.data.known(plane.y.index)))
        hidden = f"Not drawn: {wording.count(int(lacking), 'row')} with a missing value." if lacking else ""
        shading = "The paler the colour, the less sure the model is." if self.shaded else ""
        opening = f"{wording.shorten(self.learner, 80)} learnt from {inputs} alone{sample}."
        return " ".join(filter(None, [opening, score, hidden, shading, *self.warnings[:1]]))

    def _points(self, run: Run) -> Chart:
        plane, data, found = self.plane, self.plane.data, self.predictions
        x, y = plane.x.positions(data, 0), plane.y.positions(data, 1)
        target = data.fields()[data.schema.require_target()]
        tip = partial(row_tip, data, [*data.fields(), (replace(target[0], name="predicted"), found.decisions)])
        series = points(data, x, y, target, tip)
        if plane.is_curve:
            series = [replace(each, name="actual", colour=0, shades=None) for each in series]
        if found.classes:
            # A class whose rows all lack a value may still have a region, which the legend must name.
            unseen = {*np.unique(data.target).tolist()} - {each.colour for each in series}
            series += [
                Series(found.classes[code], x[:0], y[:0], "points", code) for code in sorted(unseen)[:MOST_COLOURS]
            ]
        drawn = ~np.isnan(x) & ~np.isnan(y)
        if isinstance(self.model, SvmModel):  # its wrong rows are among these
            series += rings("support vector", data, x, y, self.model.placed(data, run.part(0))[1] & drawn)
        elif found.classes:
            series += rings("wrong", data, x, y, found.wrong() & drawn)
        scale = None if plane.is_curve else scale_of(target)
        return Chart(
            "Boundary", plane.x.axis, plane.y.axis, series, note=self.summary(), scale=scale, figures=self.grid
        )

    def grid(self) -> Table:
        """The model's answers at even steps, or at each label."""
        plane = self.plane
        sides = [plane.x] if plane.is_curve else [plane.x, plane.y]
        steps = [side.steps(min(len(side.attribute.values), 500) or TABLE_STEPS) for side in sides]
        asked = plane.cases(values_at({side: at.ravel() for side, at in zip(sides, np.meshgrid(*steps), strict=True)}))
        answers = self.model.predict(asked, Run(on_warning=None)).fields()[2:]
        fields = [*(asked.fields()[side.index] for side in sides), *answers]
        columns = [Column.of(attribute, values) for attribute, values in fields]
        rounded = [replace(each, style="number") if each.style in ("exact", "amount") else each for each in columns]
        return Table("Boundary", rounded, self.summary())
