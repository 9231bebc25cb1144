"""Precision against recall."""

import numpy as np

from algorithms.core import Exhibit, Table
from algorithms.evaluation.thresholds import Steps
from workbench.views.base.charts import Axis, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves import roc_tables
from workbench.views.curves.entrants import (
    Curves,
    Entrant,
    Results,
    ask_threshold,
    entrants_of,
    figure_columns,
    flatness,
    in_order,
    reference,
    stacked,
)
from workbench.views.curves.roc import RATE, threshold_rings


def precision_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    entrants = entrants_of(results, viewer, needs_others=True)
    first, threshold = entrants[0], ask_threshold(entrants[0], viewer)
    share = first.steps.positives / first.steps.total
    chance = reference(f"random order ({share:.3f})", RATE, (share, share), stroke=2)
    marked = threshold_rings(entrants, threshold, [(e.steps.tp_rate, e.steps.precision) for e in entrants])
    chart = Curves(
        "Precision-recall",
        Axis(f"Recall ({first.label})", limits=RATE),
        Axis("Precision", limits=RATE),
        [*map(_curve, entrants), chance, marked],
        note=f"The area is the mean precision at which a {first.label} row is found. {flatness(entrants)}".strip(),
        numbers=lambda: stacked([e.name for e in entrants], [roc_tables.step_columns(e.steps) for e in entrants]),
    )
    columns = figure_columns(
        entrants, {"Area": ("probability", lambda steps: steps.average_precision), "Best F1": ("probability", _best_f1)}
    )
    areas, own = Table("Areas", columns), [roc_tables.at_threshold(e, entrants, threshold) for e in entrants]
    return [chart, *in_order(areas, own)]


def _curve(entrant: Entrant) -> Series:
    steps, area = entrant.steps, f"area {entrant.steps.average_precision:.3f}"
    if steps.is_crisp:
        x, y = steps.tp_rate[1:2], steps.precision[1:2]
        return entrant.series(x, y, area, mark="points", sizes=2.0, tips=entrant.step_tips([1]))
    # As stairs, like the area: a straight line between two points would promise too much.
    corners = np.repeat(np.arange(len(steps)), 2)
    x, y = steps.tp_rate[corners[1:-1]], steps.precision[corners[2:]]
    return entrant.series(x, y, area, tips=entrant.step_tips(corners[2:]))


def _best_f1(steps: Steps) -> float:
    return float((2 * steps.tp / (steps.called + steps.positives)).max())
