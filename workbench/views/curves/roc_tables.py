"""What stands beside a ROC curve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.core import Array, Column, Floats, Ints, Table, wording
from algorithms.evaluation.thresholds import Steps
from workbench.views.base.charts import Stack
from workbench.views.curves.entrants import Entrant, figure_columns, titled
from workbench.views.results.confusion import Confusion

RANGE_CELLS = 1000  # of the false positive rate, in which curves are compared


def step_columns(steps: Steps) -> list[Column]:
    return [
        Column(
            "Score ≥",
            np.append(np.nan, steps.scores[1:]),
            "number",
            "Rows with at least this score are predicted as positive.",
        ),
        Column("TP", steps.tp, "weight", "True positives"),
        Column("FP", steps.fp, "weight", "False positives"),
        Column("TP rate", steps.tp_rate, "probability", "Recall: the share of the positives that are found."),
        Column("FP rate", steps.fp_rate, "probability", "The share of the other rows that are predicted as positive."),
        Column("Precision", steps.precision, "probability"),
        Column("Accuracy", steps.accuracy, "probability"),
    ]


def at_threshold(entrant: Entrant, entrants: Sequence[Entrant], threshold: float) -> Stack:
    parts = confusion_at(entrant, threshold), score_table(entrant, threshold)
    return Stack(titled("Threshold and scores", entrant, entrants), parts)


def score_table(entrant: Entrant, threshold: float) -> Table:
    """A row for each distinct score."""
    steps = entrant.steps
    columns = [
        replace(column, values=column.values[1:]) for column in step_columns(steps) if column.title != "Precision"
    ]
    step = steps.at(threshold)
    return Table(
        "Scores",
        columns,
        highlight=[step - 1] if step else [],
        pick=lambda row: entrant.scoring(steps.scores[row + 1], np.inf),
        follows_highlight=True,
    )


def confusion_at(entrant: Entrant, threshold: float) -> Confusion:
    steps, predictions, positive = entrant.steps, entrant.predictions, entrant.positive
    step, classes = steps.at(threshold), predictions.classes
    tp, fp = steps.tp[step], steps.fp[step]
    counts = np.array([[tp, steps.positives - tp], [fp, steps.negatives - fp]])
    names = [classes[positive], classes[1 - positive] if len(classes) == 2 else "the rest"]
    turned = len(classes) == 2 and positive == 1  # so that the classes keep the order of the summary's matrix

    def rows_of(row: int, column: int) -> Ints:
        is_positive, is_called = predictions.actual == positive, entrant.scores >= threshold
        return predictions.row_numbers.compress((is_positive == (row == turned)) & (is_called == (column == turned)))

    rates = {"Accuracy": steps.accuracy, "recall": steps.tp_rate, "precision": steps.precision}
    note = ", ".join(f"{name} {wording.percent(rate[step])}" for name, rate in rates.items())
    order = slice(None, None, -1 if turned else 1)
    return Confusion(names[order], counts[order, order], rows_of, "At the threshold", note)


def areas(entrants: Sequence[Entrant]) -> Table:
    columns = figure_columns(
        entrants,
        {
            "AUC": ("probability", lambda steps: steps.auc),
            "Gini": ("probability", lambda steps: 2 * steps.auc - 1),
            "Hull": ("probability", lambda steps: steps.hull_area),
        },
    )
    note = "AUC is the probability that a positive row has a higher score than a negative row."
    return Table("Areas", columns, note)


def hull_bins(entrant: Entrant, entrants: Sequence[Entrant]) -> Table:
    """Each edge of the hull pools a range of scores."""
    steps, corners = entrant.steps, entrant.steps.hull
    high, low = steps.scores[corners[:-1] + 1], steps.scores[corners[1:]]
    found, rows = np.diff(steps.tp[corners]), np.diff(steps.called[corners])
    columns = [
        Column("Scores from", low, "number"),
        Column("To", high, "number"),
        Column("Rows", rows, "weight"),
        Column(f"Share {entrant.label}", found / rows, "probability", "The bin's calibrated probability."),
        Column("FP rate", steps.fp_rate[corners[1:]], "probability", "The rate at the end of this bin."),
        Column("TP rate", steps.tp_rate[corners[1:]], "probability", "The rate at the end of this bin."),
    ]
    note = "If each row had its bin's probability as its score, the curve would be the hull."
    return Table(
        titled("Hull bins", entrant, entrants), columns, note, pick=lambda at: entrant.scoring(low[at], high[at])
    )


def ranges(entrants: Sequence[Entrant]) -> Table:
    """Where each curve is above all the others, and where it is under the diagonal."""
    middles = (np.arange(RANGE_CELLS) + 0.5) / RANGE_CELLS
    heights = np.array([np.interp(middles, e.steps.fp_rate, e.steps.tp_rate) for e in entrants])
    highest = heights >= heights.max(axis=0) - 1e-12
    leading = highest & (highest.sum(axis=0) == 1) & (len(entrants) > 1)
    below = heights < middles - 1e-12
    found = []
    for verdict, holds in (("is highest", leading), ("is below the diagonal", below)):
        spans = [(start, place, end) for place, cells in enumerate(holds) for start, end in _spans(cells).tolist()]
        found += [(entrants[place].name, verdict, start, end) for start, place, end in sorted(spans)]
    names, verdicts, starts, ends = zip(*found, strict=True) if found else ((), (), (), ())
    columns = [
        Column("Result", names),
        Column("Curve", verdicts),
        Column("FP rate from", starts, "probability"),
        Column("To", ends, "probability"),
    ]
    where = "the curve is" if len(entrants) == 1 else "one curve is the highest, or"
    opening = "These are the ranges" if found else "There is no range"
    return Table("Ranges", columns, f"{opening} where {where} below the diagonal.")


def _spans(cells: Array) -> Floats:
    edges = np.flatnonzero(np.diff(cells, prepend=False, append=False))
    return edges.reshape(-1, 2) / len(cells)
