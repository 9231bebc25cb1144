"""The ROC curve, with its hull and the line of equal cost."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Exhibit, Floats, wording
from algorithms.evaluation.policy import costs_of
from algorithms.evaluation.thresholds import short_threshold, upper_hull
from workbench.views.base.charts import Axis, Series, Stack
from workbench.views.base.viewer import Viewer
from workbench.views.curves import roc_tables
from workbench.views.curves.entrants import (
    INK,
    Curves,
    Entrant,
    Results,
    ask_threshold,
    entrants_of,
    flatness,
    in_order,
    reference,
    rings,
    stacked,
)

COST_RATIOS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 3, 4, 5, 10, 20, 50, 100)
RATE = (0.0, 1.0)
MOST_MARKED_STEPS = 30


def roc_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    entrants = entrants_of(results, viewer, needs_others=True)
    first, threshold = entrants[0], ask_threshold(entrants[0], viewer)
    series = [*map(_curve, entrants), reference("random order", RATE, RATE, stroke=2)]
    ratio = 1.0
    hulls: list[Exhibit] = []
    if viewer.switch("Hull"):
        ratio = _ask_cost_ratio(first, viewer)
        series += [_hull(entrants), _equal_cost(*_cheapest(entrants, ratio), ratio)]
        hulls += [roc_tables.hull_bins(entrant, entrants) for entrant in entrants]
    series.append(threshold_rings(entrants, threshold, [(e.steps.fp_rate, e.steps.tp_rate) for e in entrants]))
    area = f"AUC {first.steps.auc:.3f}, Gini {2 * first.steps.auc - 1:z.3f}. " if len(entrants) == 1 else ""
    chart = Curves(
        "ROC",
        Axis("False positive rate", limits=RATE),
        Axis(f"True positive rate ({first.label})", limits=RATE),
        series,
        note=f"{area}{_best_text(entrants, ratio)} {flatness(entrants)}".strip(),
        numbers=lambda: stacked([e.name for e in entrants], [roc_tables.step_columns(e.steps) for e in entrants]),
    )
    areas = Stack("Areas and ranges", [roc_tables.areas(entrants), roc_tables.ranges(entrants)])
    own = [roc_tables.at_threshold(entrant, entrants, threshold) for entrant in entrants]
    return [chart, *in_order(areas, own), *hulls]


def threshold_rings(entrants: Sequence[Entrant], threshold: float, lines: Sequence[tuple[Floats, Floats]]) -> Series:
    """Where each result stands at the threshold; `lines` has their x and y by step."""
    points, tips = [], []
    for entrant, (x, y) in zip(entrants, lines, strict=True):
        step = entrant.steps.at(threshold)
        if np.isfinite(y[step]) and not entrant.steps.is_crisp:
            points.append((x[step], y[step]))
            tips.append(entrant.step_text(step))
    return rings(f"score ≥ {wording.number(threshold)}", points, tips)


def _curve(entrant: Entrant) -> Series:
    steps, area = entrant.steps, f"AUC {entrant.steps.auc:.3f}"
    if steps.is_crisp:
        x, y = steps.fp_rate[1:2], steps.tp_rate[1:2]
        return entrant.series(x, y, area, mark="points", sizes=2.0, tips=entrant.step_tips([1]))
    mark = "line_points" if len(steps) <= MOST_MARKED_STEPS else "line"
    return entrant.series(steps.fp_rate, steps.tp_rate, area, mark=mark, tips=entrant.step_tips(range(len(steps))))


def _hull(entrants: Sequence[Entrant]) -> Series:
    """Around all the curves."""
    owned = {(e.steps.fp_rate[step], e.steps.tp_rate[step]): (e, step) for e in entrants for step in e.steps.hull}
    x, y = np.array(sorted(owned)).T
    corners = upper_hull(x, y)
    x, y = x[corners], y[corners]
    tips = [entrant.step_text(step) for entrant, step in (owned[corner] for corner in zip(x, y, strict=True))]
    return Series(f"convex hull (area {np.trapezoid(y, x):.3f})", x, y, colour=INK, thin=True, tips=tips)


def _equal_cost(entrant: Entrant, step: int, ratio: float) -> Series:
    """Every point of this line costs the same as the step."""
    steps = entrant.steps
    x, y, slope = steps.fp_rate[step], steps.tp_rate[step], steps.negatives / (steps.positives * ratio)
    ends = [max(x - y / slope, 0.0), min(x + (1 - y) / slope, 1.0)]
    name = f"lowest {'error' if ratio == 1 else 'cost'} (slope {wording.number(slope, 3)})"
    return reference(name, ends, [y + slope * (end - x) for end in ends], stroke=1, colour=INK)


def _ask_cost_ratio(entrant: Entrant, viewer: Viewer) -> float:
    """What a miss costs in false alarms. It starts at the model's own costs."""
    policy = costs_of(entrant.evaluation.model)
    implied = policy.implied_threshold(entrant.positive) if policy and entrant.positive < 2 else None
    own = float(f"{1 / implied - 1:.6g}") if implied and implied < 1 else 1
    ratios = sorted({*COST_RATIOS, own})
    return ratios[viewer.choice("Cost ratio", [wording.exact(ratio) for ratio in ratios], ratios.index(own))]


def _cost(entrant: Entrant, step: int, ratio: float) -> float:
    steps = entrant.steps
    return float(ratio * (steps.positives - steps.tp[step]) + steps.fp[step])


def _cheapest(entrants: Sequence[Entrant], ratio: float) -> tuple[Entrant, int]:
    best = min(entrants, key=lambda entrant: _cost(entrant, entrant.steps.cheapest(ratio), ratio))
    return best, best.steps.cheapest(ratio)


def _best_text(entrants: Sequence[Entrant], ratio: float) -> str:
    best, step = _cheapest(entrants, ratio)
    where = f"if no row is predicted as {best.label}"
    if step:
        whose = f" for {wording.shorten(best.name, 40)}" if len(entrants) > 1 else ""
        where = f"at the threshold {wording.exact(short_threshold(best.steps.scores, step))}{whose}"
    if ratio == 1:
        return f"The accuracy is highest ({wording.percent(best.steps.accuracy[step])}) {where}."
    cost = wording.number(_cost(best, step, ratio))
    return (
        f"A missed {best.label} costs {wording.exact(ratio)} and a false alarm costs 1. "
        f"The total cost is lowest ({cost}) {where}."
    )
