"""A support vector machine's margins in a plane, or its tube around a curve."""

import numpy as np

from algorithms.core import Floats, Run
from algorithms.learners.functions.svm.model import SvmModel
from workbench.views.base.charts import Series
from workbench.views.data.plane import MOST_COLOURS, Side
from workbench.views.data.regions import Cases, values_at

MARGIN_STEPS = 90  # along each side


def margin_lines(model: SvmModel, cases: Cases, x: Side, y: Side, run: Run) -> list[Series]:
    """For each class, where it leads its closest rival by 1. Between labels there is no such place."""
    if len(model.seen) < 2 or x.attribute.is_coded or y.attribute.is_coded:
        return []
    across, up = np.meshgrid(np.linspace(*x.span, MARGIN_STEPS), np.linspace(*y.span, MARGIN_STEPS))
    margins = model.class_margins(cases(values_at({x: across.ravel(), y: up.ravel()})), run.part(0))
    series = []
    for code, margin in zip(model.seen[:MOST_COLOURS].tolist(), margins.T, strict=False):
        line = zero_line(across, up, margin.reshape(across.shape) - 1)
        if len(line):
            series.append(Series("margin", line[:, 0], line[:, 1], "line", code, thin=True))
    return series


def tube_lines(model: SvmModel, steps: Floats, answers: Floats) -> list[Series]:
    return [Series("tube", steps, answers + side * model.tube, "line", 1, dashed=True, thin=True) for side in (1, -1)]


def zero_line(across: Floats, up: Floats, heights: Floats) -> Floats:
    """Rows of x and y where a grid's heights pass 0: short straight pieces, each followed by a gap."""
    grid = np.stack([across, up, heights], axis=-1)
    lower = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:]], axis=2)
    upper = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:]], axis=2)
    triangles = np.concatenate([lower, upper]).reshape(-1, 3, 3)
    following = np.roll(triangles, 1, axis=1)
    crossed = (triangles[:, :, 2] > 0) != (following[:, :, 2] > 0)  # two sides of a triangle, or none
    starts, ends = triangles[crossed], following[crossed]
    places = starts + (ends - starts) * (starts[:, 2:] / (starts[:, 2:] - ends[:, 2:]))
    pieces = places[:, :2].reshape(-1, 2, 2)
    return np.concatenate([pieces, np.full((len(pieces), 1, 2), np.nan)], axis=1).reshape(-1, 2)
