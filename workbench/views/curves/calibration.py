"""Whether rows that are given a probability of 0.3 turn out positive three times in ten."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Table, wording
from algorithms.core.tables import Picker
from algorithms.evaluation.thresholds import Steps
from workbench.views.base.charts import Axis, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import (
    Curves,
    Entrant,
    Results,
    counted,
    entrants_of,
    figure_columns,
    in_order,
    reference,
    stacked,
    titled,
)

PROBABILITY_RANGE = (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Bins:
    """Those that hold rows, by rising score."""

    low: Floats
    high: Floats
    rows: Floats
    predicted: Floats
    observed: Floats

    @staticmethod
    def of(steps: Steps, bins: int, equal_rows: bool) -> "Bins":
        """Tied scores stay in one bin."""
        scores, rows, found = steps.scores[:0:-1], np.diff(steps.called)[::-1], np.diff(steps.tp)[::-1]
        places = (np.cumsum(rows) - rows / 2) / steps.total if equal_rows else scores
        starts = np.unique(np.searchsorted(places, np.arange(bins) / bins))
        starts = starts[starts < len(scores)]
        sizes, predicted, observed = (np.add.reduceat(part, starts) for part in (rows, rows * scores, found))
        return Bins(
            scores[starts], scores[np.append(starts[1:], len(scores)) - 1], sizes, predicted / sizes, observed / sizes
        )

    @property
    def gap(self) -> float:
        """The expected calibration error."""
        return float(np.average(np.abs(self.predicted - self.observed), weights=self.rows))

    def picker(self, entrant: Entrant, place: int) -> Picker:
        return entrant.scoring(self.low[place], self.high[place])

    def columns(self) -> list[Column]:
        return [
            Column("From", self.low, "probability"),
            Column("To", self.high, "probability"),
            Column("Rows", self.rows, "weight"),
            Column("Predicted", self.predicted, "probability", "The mean predicted probability in this bin."),
            Column("Observed", self.observed, "probability", "The share of its rows that are positive."),
        ]


def brier_score(steps: Steps) -> float:
    scores = steps.scores[1:]
    return float(np.dot(np.diff(steps.tp), (1 - scores) ** 2) + np.dot(np.diff(steps.fp), scores**2)) / steps.total


def calibration_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    entrants = entrants_of(results, viewer)
    amount = viewer.step("Bins", 2, 30, 10 if entrants[0].steps.total >= 200 else 5)
    equal_rows = viewer.switch("Equal rows")
    binned = {entrant.steps: Bins.of(entrant.steps, amount, equal_rows) for entrant in entrants}
    chart = Curves(
        "Calibration",
        Axis(f"Predicted probability of {entrants[0].label}", limits=PROBABILITY_RANGE),
        Axis("Observed share", limits=PROBABILITY_RANGE),
        [*(_curve(e, binned[e.steps]) for e in entrants), reference("perfect", PROBABILITY_RANGE, PROBABILITY_RANGE)],
        note="Below the diagonal, the predicted probability is too high. A larger mark has more rows.",
        numbers=lambda: stacked([e.name for e in entrants], [binned[e.steps].columns() for e in entrants]),
    )
    columns = figure_columns(
        entrants, {"Brier score": ("probability", brier_score), "Mean gap": ("probability", lambda s: binned[s].gap)}
    )
    note = (
        "The Brier score is the mean squared error of the probability. The gap is a bin's distance from the diagonal."
    )
    errors, own = Table("Errors", columns, note), [_table(e, entrants, binned[e.steps]) for e in entrants]
    return [chart, *in_order(errors, own)]


def _curve(entrant: Entrant, bins: Bins) -> Series:
    tips = [
        f"{wording.shorten(entrant.name)}\n{counted(rows)} rows\npredicted {predicted:.3f}, observed {observed:.3f}"
        for rows, predicted, observed in zip(bins.rows, bins.predicted, bins.observed, strict=True)
    ]
    return entrant.series(
        bins.predicted,
        bins.observed,
        f"Brier {brier_score(entrant.steps):.3f}",
        mark="line_points",
        sizes=0.6 + 7 * bins.rows / entrant.steps.total,
        tips=tips,
        pick=partial(bins.picker, entrant),
    )


def _table(entrant: Entrant, entrants: Sequence[Entrant], bins: Bins) -> Table:
    title = titled("Bins", entrant, entrants)
    return Table(title, bins.columns(), pick=partial(bins.picker, entrant))
