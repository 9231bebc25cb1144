"""Linear boundaries over the training rows: lines for two attributes, planes for three."""

from functools import partial

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Floats, Table, first_highest, softmax, wording
from algorithms.inspection.borders import borders
from algorithms.learners.functions.class_scores import ClassScoreModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.space import Sheet, Space
from workbench.views.base.viewer import View, Viewer
from workbench.views.data.plane import Side
from workbench.views.data.regions import linear_patches

MOST_POINTS = 1500  # more would make the picture slow to turn


def boundary_views(model: ClassScoreModel) -> list[View]:
    numbers = _numbers(model)
    builders = {"Boundary": (2, _lines), "Plane": (3, _planes)}
    return [
        View(name, partial(build, model))
        for name, (needed, build) in builders.items()
        if len(numbers) >= needed and len(model.seen) > 1
    ]


def class_points(model: ClassScoreModel, data: Dataset, x: Floats, y: Floats) -> list[Series]:
    series = []
    for code, name in zip(model.seen.tolist(), model.seen_names, strict=True):
        rows = (data.target == code) & ~np.isnan(x + y)
        series.append(Series(name, x[rows], y[rows], "points", code, row_numbers=data.row_numbers[rows]))
    return series


class _Box:
    """Some numeric attributes, chosen by the viewer, with their range as the unit square or cube."""

    def __init__(self, model: ClassScoreModel, viewer: Viewer, controls: str) -> None:
        self.data, self.indices = viewer.training(), list[int]()
        left = _numbers(model)
        strongest = sorted(sorted(left, key=lambda index: -_sway(model, index))[: len(controls)])
        for control in controls:
            default = next(left.index(index) for index in strongest if index in left)
            self.indices.append(left.pop(viewer.choice(control, [model.schema[i].name for i in left], default)))
        self.names = [model.schema[index].name for index in self.indices]
        self.points = self.data.matrix(self.indices)
        low, high = np.nanmin(self.points, axis=0), np.nanmax(self.points, axis=0)
        self.low, self.size = low - 0.05 * (high - low), np.where(high > low, 1.1 * (high - low), 1)
        intercepts, slopes = model.linear_scores(self.indices, self.low)
        self.intercepts, self.slopes = intercepts[model.seen], slopes[model.seen] * self.size
        others = len(model.uses()) - len(controls)
        self.note = ""
        if others > 0:
            self.note = "All other attributes are held at their means, so a row may lie on the wrong side."


def _numbers(model: ClassScoreModel) -> list[int]:
    return [index for index in model.schema.numeric_inputs if index in model.uses()]


def _sway(model: ClassScoreModel, index: int) -> float:
    term = model.form.spans[index].start
    return float(np.ptp(model.form.coefficients[term]) * model.form.deviations[term])


def _lines(model: ClassScoreModel, viewer: Viewer) -> list[Exhibit]:
    box = _Box(model, viewer, "XY")
    high, middle = box.low + box.size, np.nanmean(box.points, axis=0)
    case = np.array([viewer.slider(f"New {n}", box.low[i], high[i], middle[i]) for i, n in enumerate("XY")])
    chances = softmax(box.intercepts + box.slopes @ ((case - box.low) / box.size))
    best = int(first_highest(chances))

    x, y = (Side(index, model.schema[index], (box.low[i], high[i])) for i, index in enumerate(box.indices))
    chart = Chart(
        "The boundaries and a new row",
        x.axis,
        y.axis,
        class_points(model, box.data, *box.points.T),
        [Guide(f"{model.seen_names[best]} {wording.percent(chances[best])}", *case)],
        box.note,
        patches=linear_patches(model, x, y),
    )
    columns = [Column("Class", model.seen_names), Column("Probability", chances, "share")]
    return [chart, Table("The new row", columns, highlight=[best])]


def _planes(model: ClassScoreModel, viewer: Viewer) -> list[Exhibit]:
    box = _Box(model, viewer, "XYZ")
    axes = [
        Axis(name, style="date" if model.schema[index].kind == "date" else "number", limits=(low, low + size))
        for name, index, low, size in zip(box.names, box.indices, box.low, box.size, strict=True)
    ]
    sheets = []
    for first, second, corners in borders(box.intercepts, box.slopes):
        normal = box.slopes[first] - box.slopes[second]
        sheets.append(
            Sheet((int(model.seen[first]), int(model.seen[second])), corners, normal / np.hypot.reduce(normal))
        )
    complete = np.flatnonzero(~np.isnan(box.points).any(axis=1))
    rows = np.sort(np.random.default_rng(0).permutation(complete)[:MOST_POINTS])
    notes = ["A plane has the colour of the class on your side of it.", box.note]
    if not sheets:
        notes[0] = "No boundary passes through the range of these attributes."
    if len(rows) < len(box.data):
        notes.append(f"{len(rows):,} of the {len(box.data):,} rows are drawn.")
    space = Space(
        f"The boundaries among {', '.join(box.names)}",
        axes,
        model.schema.classes,
        (box.points[rows] - box.low) / box.size,
        box.data.target[rows].astype(np.int64),
        box.data.row_numbers[rows],
        sheets,
        " ".join(filter(None, notes)),
    )
    return [space]
