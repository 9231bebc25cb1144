"""Linear boundaries over the training rows: lines for two attributes, planes for three."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations, product

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Floats, Table, first_highest, softmax, wording
from algorithms.inspection.borders import borders
from algorithms.learners.functions.class_scores import ClassScoreModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import View, Viewer
from workbench.views.data.plane import Side
from workbench.views.data.regions import linear_patches

_MESH = 9
_TILT = np.radians(20)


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
        "The boundaries and a new case",
        x.axis,
        y.axis,
        class_points(model, box.data, *box.points.T),
        [Guide(f"{model.seen_names[best]} {wording.percent(chances[best])}", *case)],
        box.note,
        patches=linear_patches(model, x, y),
    )
    columns = [Column("Class", model.seen_names), Column("Probability", chances, "share")]
    return [chart, Table("The new case", columns, highlight=[best])]


def _planes(model: ClassScoreModel, viewer: Viewer) -> list[Exhibit]:
    box = _Box(model, viewer, "XYZ")
    turn = np.radians(viewer.step("Turn", 0, 360, 30))
    across = np.array([np.cos(turn), -np.sin(turn), 0])
    upward = np.array([np.sin(turn) * np.sin(_TILT), np.cos(turn) * np.sin(_TILT), np.cos(_TILT)])

    def flat(points: Floats) -> Floats:
        return np.asarray((points - 0.5) @ np.column_stack([across, upward]))

    mesh = []
    for held, level in product(range(3), np.linspace(0, 1, _MESH)):
        if held == 2 and 0 < level < 1:
            continue  # two sets of cuts make the mesh; the third only closes its rim
        for ends in borders(box.intercepts + level * box.slopes[:, held], np.delete(box.slopes, held, axis=1)):
            mesh.append(flat(np.insert(ends, held, level, axis=1)))
    corners = np.array(list(product([0.0, 1.0], repeat=3)))
    edges = [flat(np.array(pair)) for pair in combinations(corners, 2) if np.abs(pair[0] - pair[1]).sum() == 1]
    series = [
        *_strokes("", edges, faded=True),
        *_strokes("boundary", mesh),
        *class_points(model, box.data, *flat((box.points - box.low) / box.size).T),
    ]
    guides = [Guide(f"high {name}", *flat(corner)) for name, corner in zip(box.names, np.eye(3), strict=True)]
    blank = Axis("", labels=[], limits=(-0.85, 0.85))
    note = f"The box spans the range of each attribute. {box.note}".strip()
    return [Chart(f"The boundaries among {', '.join(box.names)}", blank, blank, series, guides, note)]


def _strokes(name: str, segments: Sequence[Floats], faded: bool = False) -> list[Series]:
    """Separate straight lines; the legend names them once."""
    return [Series("" if place else name, ends[:, 0], ends[:, 1], faded=faded) for place, ends in enumerate(segments)]
