"""How many of the positives are among the rows with the best scores."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Lazy, Table, wording
from algorithms.evaluation.thresholds import Steps
from workbench.views.base.charts import Axis, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import (
    Curves,
    Entrant,
    Results,
    counted,
    entrants_of,
    flatness,
    reference,
    stacked,
    titled,
)

SHARE = (0.0, 1.0)
PERCENTS = np.arange(1, 101) / 100
ROWS = Axis("Share of all rows, best scores first", style="percent", limits=SHARE)


def gains_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    entrants = entrants_of(results, viewer)
    first, depths = entrants[0], [e.steps.called / e.steps.total for e in entrants]
    series = [e.series(x, e.steps.tp_rate, tips=_tips(e, x)) for e, x in zip(entrants, depths, strict=True)]
    perfect = reference("perfect", (0, first.steps.positives / first.steps.total, 1), (0, 1, 1))
    found = Axis(f"Share of {first.label} found", style="percent", limits=SHARE)
    return _exhibits("Gains", found, [*series, reference("random order", SHARE, SHARE, stroke=2), perfect], entrants)


def lift_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    entrants = entrants_of(results, viewer)
    series = [e.series(PERCENTS, _gain(e.steps, PERCENTS) / PERCENTS, tips=_tips(e, PERCENTS)) for e in entrants]
    lift = Axis(f"Cumulative lift ({entrants[0].label})", limits=(0, 1.05 * max(each.y.max() for each in series)))
    return _exhibits("Lift", lift, [*series, reference("random order", SHARE, (1, 1), stroke=2)], entrants)


def decile_table(entrant: Entrant, entrants: Sequence[Entrant]) -> Table:
    steps, depths = entrant.steps, np.arange(11) / 10
    gain, called = _gain(steps, depths), depths * steps.total
    found = np.diff(gain) * steps.positives
    slack = 1e-12 * steps.total
    low = steps.scores[np.searchsorted(steps.called, called[1:] - slack)]
    high = steps.scores[np.searchsorted(steps.called, called[:-1] + slack)]
    columns = [
        Column("Decile", np.arange(1, 11), "whole", "A tenth of the rows, best scores first."),
        Column("Found", found, "weight", f"Its rows of {entrant.label}. Tied rows are divided among deciles."),
        Column("Response", found / np.diff(called), "percent", f"The share of its rows that are {entrant.label}."),
        Column("Gain", gain[1:], "percent", f"The share of all {entrant.label} rows that are found so far."),
        Column("Cum. lift", gain[1:] / depths[1:], "probability", "The response so far, divided by that of all rows."),
        Column("Lift", np.diff(gain) * 10, "probability", "Its response, divided by that of all rows."),
        Column("Score ≥", low, "probability", "Its lowest score."),
    ]
    note = (
        f"Each decile has {counted(steps.total / 10)} rows. "
        f"Of all rows, {wording.percent(steps.positives / steps.total)} are {entrant.label}."
    )
    return Table(
        titled("Deciles", entrant, entrants), columns, note, pick=lambda at: entrant.scoring(low[at], high[at])
    )


def _exhibits(title: str, y: Axis, series: Sequence[Series], entrants: Sequence[Entrant]) -> list[Exhibit]:
    def columns(steps: Steps) -> list[Column]:
        gain = _gain(steps, PERCENTS)
        shares = [Column("Share of rows", PERCENTS, "percent"), Column("Gain", gain, "percent")]
        return [*shares, Column("Lift", gain / PERCENTS, "number")]

    best = max(entrants, key=lambda entrant: _gain(entrant.steps, np.array([0.2]))[0])
    (gain,) = _gain(best.steps, np.array([0.2]))
    whose = f" by {wording.shorten(best.name, 40)}" if len(entrants) > 1 else ""
    lift = wording.number(5 * gain, 3)
    note = f"The best 20% of rows{whose} hold {gain:.0%} of all {best.label} rows. The lift is {lift}."
    chart = Curves(
        title,
        ROWS,
        y,
        series,
        note=f"{note} {flatness(entrants)}".strip(),
        numbers=lambda: stacked([e.name for e in entrants], [columns(e.steps) for e in entrants]),
    )
    return [chart, *(decile_table(entrant, entrants) for entrant in entrants)]


def _gain(steps: Steps, depths: Floats) -> Floats:
    return steps.found_among(depths * steps.total) / steps.positives


def _tips(entrant: Entrant, depths: Floats) -> Lazy:
    def tip(place: int) -> str:
        steps, depth = entrant.steps, depths[place]
        (gain,), rows = _gain(steps, depths[place : place + 1]), depth * steps.total
        if not depth:
            return f"{wording.shorten(entrant.name)}\nno rows"
        score = steps.scores[np.searchsorted(steps.called, rows * (1 - 1e-12))]
        return (
            f"{wording.shorten(entrant.name)}\nthe best {counted(rows)} rows ({depth:.1%}), "
            f"score ≥ {wording.number(score, 6)}\n"
            f"{counted(gain * steps.positives)} {entrant.label} ({gain:.1%}), lift {wording.number(gain / depth, 3)}"
        )

    return Lazy(len(depths), tip)
