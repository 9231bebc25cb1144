"""A sweep's points as a chart and a table."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Axis, Chart, Column, Guide, Series, Table, wording
from algorithms.core.exhibits import Style
from algorithms.exploration.sweep import TRAINING_SIZE, TREE_SIZE, Point, Sweep

_TITLES = {TREE_SIZE: "nodes in the tree", TRAINING_SIZE: "training rows"}


def best_place(points: Sequence[Point]) -> int:
    """The first of those on the curve with the lowest held-out error."""
    errors = np.nan_to_num([point.held_out for point in points if not point.as_set], nan=np.inf)
    return int(np.argmax(errors <= errors.min() * (1 + 1e-12)))


def sweep_exhibits(sweep: Sweep, points: Sequence[Point]) -> tuple[Chart, Table]:
    x, training, held_out, spread = np.array([(p.x, p.training, p.held_out, p.standard_error) for p in points]).T
    is_class, figure = points[0].is_rate, points[0].figure
    along, best = _TITLES.get(sweep.along, sweep.along), best_place(points)
    y = Axis("error rate" if is_class else "RMSE", style="percent" if is_class else "number")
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
    baseline, top = points[-1].baseline, float(np.nanmax([training, held_out]))
    if baseline <= 1.5 * top:  # any higher, it would flatten the curves
        guides.append(Guide("baseline", y=baseline))
        top = max(top, baseline)
    guess = "the commonest class" if is_class else "the mean"
    note = f"{wording.shorten(sweep.learner.notation(), 80)} along {sweep.along}, {sweep.test_text()}."
    note += f" Always answering {guess} errs by {figure(baseline)}."
    note += " The best of many is a little optimistic." * (sweep.along != TRAINING_SIZE)
    style: Style = "percent" if is_class else "number"
    columns = [
        Column({TREE_SIZE: "Nodes", TRAINING_SIZE: "Rows"}.get(sweep.along, along), x, "exact"),
        *[Column("Leaves", [point.leaves for point in points], "whole")] * (points[0].leaves is not None),
        Column("Training", training, style),
        Column("Held out", held_out, style),
        *[Column("± SE", spread, style, "The held-out error's standard error over the folds.")]
        * bool(np.isfinite(spread).any()),
    ]
    last = "The last row is the learner as set; the others are unpruned." * points[-1].as_set
    table = Table("Errors", columns, last, highlight=[best])
    across = Axis(along, style="whole" if (x % 1 == 0).all() else "number")
    upright = Axis(y.title, style=y.style, limits=(0, 1.08 * top or 1))
    return Chart(f"Error against {sweep.along}", across, upright, series, guides, note, figures=lambda: table), table
