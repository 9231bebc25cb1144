"""A sweep's points as a chart and a table."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Column, Floats, Table, wording
from algorithms.evaluation.criteria import Criterion
from algorithms.inspection.sweep import TRAINING_SIZE, TREE_SIZE, Sweep, SweepPoint
from workbench.views.base.charts import Axis, Chart, Guide, Series

_TITLES = {TREE_SIZE: "nodes in the tree", TRAINING_SIZE: "training rows"}


def best_place(points: Sequence[SweepPoint]) -> int:
    """The first of those on the curve with the best held-out score."""
    losses = np.array([point.criterion.loss(point.held_out) for point in points if not point.as_set])
    return int(np.argmax(np.isclose(losses, losses.min(), rtol=1e-12, atol=0)))


def sweep_exhibits(sweep: Sweep, points: Sequence[SweepPoint]) -> tuple[Chart, Table]:
    x, training, held_out, spread = np.array([(p.x, p.training, p.held_out, p.standard_error) for p in points]).T
    criterion, figure = points[0].criterion, points[0].figure
    along, best = _TITLES.get(sweep.along, sweep.along), best_place(points)
    noun = {TREE_SIZE: "node", TRAINING_SIZE: "row"}.get(sweep.along)
    places = [wording.count(at, noun) if noun else f"{along} = {wording.exact(at)}" for at in x.tolist()]
    tips = [
        f"{place}\n{wording.shorten(p.learner.notation(), 120)}\n"
        f"held out: {figure(p.held_out)}\ntraining: {figure(p.training)}"
        for place, p in zip(places, points, strict=True)
    ]
    curve = slice(len(points) - points[-1].as_set)
    series = [
        Series("training", x[curve], training[curve], "line_points", 0, dashed=True, tips=tips),
        Series(f"held out ({sweep.test_text(short=True)})", x[curve], held_out[curve], "line_points", 1, tips=tips),
    ]
    if points[-1].as_set:
        series.append(
            Series(f"{sweep.learner.name} as set, held out", x[-1:], held_out[-1:], "points", 2, tips=tips[-1:])
        )
    guides = [Guide(f"best: {places[best]}, {figure(held_out[best])}", x[best], held_out[best])]
    baseline, scores = points[-1].baseline, np.append(training, held_out)
    scores = scores[np.isfinite(scores)]
    if criterion.higher_is_better or baseline <= 1.5 * scores.max(initial=0):  # or else it would flatten the curves
        guides.append(Guide("baseline", y=baseline))
        scores = np.append(scores, baseline)
    note = f"{wording.shorten(sweep.learner.notation(), 80)} along {sweep.along}, {sweep.test_text()}."
    note += f" The baseline has {criterion.name} {figure(baseline)}."
    if sweep.along != TRAINING_SIZE:
        note += " The best score is a little optimistic, because it was chosen from many."
    style = criterion.style
    columns = [
        Column({TREE_SIZE: "Nodes", TRAINING_SIZE: "Rows"}.get(sweep.along, along), x, "exact"),
        *([Column("Leaves", [point.leaves for point in points], "whole")] if points[0].leaves is not None else []),
        Column("Training", training, style),
        Column("Held out", held_out, style),
    ]
    if np.isfinite(spread).any():
        columns.append(Column("± SE", spread, style, "The held-out score's standard error over the folds."))
    last = "The last row is the learner with its current options. The others are unpruned." if points[-1].as_set else ""
    table = Table("Scores" if criterion.higher_is_better else "Errors", columns, last, highlight=[best])
    across = Axis(along, style="whole" if (x % 1 == 0).all() else "number")
    upright = Axis(
        criterion.name, style="percent" if style == "percent" else "number", limits=_limits(scores, criterion)
    )
    title = f"{criterion.title if criterion.higher_is_better else 'Error'} against {sweep.along}"
    return Chart(title, across, upright, series, guides, note, figures=lambda: table), table


def _limits(scores: Floats, criterion: Criterion) -> tuple[float, float]:
    """An error is drawn from 0 up."""
    known = scores[np.isfinite(scores)].tolist() or [0.0]
    if not criterion.higher_is_better:
        return 0, 1.08 * max(known) or 1
    margin = 0.08 * (max(known) - min(known)) or 0.1
    return min(known) - margin, max(known) + margin
