"""The rows in the order of their scores, and each row's classes in the order of their probabilities."""

import numpy as np

from algorithms.core import Column, Exhibit, Ints, Lazy, Predictions, Table, wording
from algorithms.core.tables import Picker
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import Entrant, Results, ask_threshold, entrants_of
from workbench.views.results.tables import rows_numbered

SCORE_BINS = 20
MOST_CLASSES_LISTED = 5


def ranking_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    if len(results) > 1:
        name = list(results)[viewer.choice("Result", list(results))]
        results = {name: results[name]}
    (entrant,) = entrants_of(results, viewer)
    threshold, predictions = ask_threshold(entrant, viewer), entrant.predictions
    ranks = _true_ranks(predictions)
    return [_rows(entrant, threshold, ranks), _spread(entrant, threshold), _rank_table(entrant, ranks)]


def _true_ranks(predictions: Predictions) -> Ints:
    """From 1. Tied classes share the better rank."""
    true = predictions.scores[np.arange(len(predictions)), predictions.actual]
    ranks: Ints = (predictions.scores > true[:, None]).sum(axis=1) + 1
    return ranks


def _rows(entrant: Entrant, threshold: float, ranks: Ints) -> Table:
    predictions, classes = entrant.predictions, entrant.predictions.classes
    order = entrant.order
    scores = entrant.scores[order]
    other = classes[1 - entrant.positive] if len(classes) == 2 else "the rest"

    def by_probability(row: int) -> str:
        places = np.argsort(-predictions.scores[order[row]], kind="stable")[:MOST_CLASSES_LISTED]
        return ", ".join(classes[place] for place in places) + (", …" if len(classes) > len(places) else "")

    columns = [
        Column("Rank", np.arange(1, len(order) + 1), "whole"),
        Column("Row", predictions.row_numbers[order], "whole", "The row's number in the data, from 1."),
        *(Column.of(attribute, values[order]) for attribute, values in predictions.identifiers),
        Column("Score", scores, "probability"),
        Column("Predicted", (scores < threshold).astype(np.int32), labels=[classes[entrant.positive], other]),
        Column("Actual", predictions.actual[order], labels=classes),
    ]
    if len(classes) > 2:
        columns += [
            Column("Its rank", ranks[order], "whole", "The actual class's place among the classes, by probability."),
            Column("Classes by probability", Lazy(len(order), by_probability), sort_keys=predictions.decisions[order]),
        ]
    called = int(np.count_nonzero(scores >= threshold))
    note = f"The threshold {wording.number(threshold)} predicts {entrant.label} for {wording.count(called, 'row')}."
    last = [called - 1] if called else []
    return Table("Ranking", columns, note, last, row_numbers=predictions.row_numbers[order])


def _spread(entrant: Entrant, threshold: float) -> Chart:
    predictions, classes, positive = entrant.predictions, entrant.predictions.classes, entrant.positive
    bins = np.minimum((entrant.scores * SCORE_BINS + 1e-9).astype(np.int64), SCORE_BINS - 1)

    def bars(name: str, colour: int | None, is_positive: bool) -> Series:
        own = (predictions.actual == positive) == is_positive
        heights = np.bincount(bins, predictions.weights * own, SCORE_BINS)

        def pick(place: int) -> Picker:
            return rows_numbered(lambda: predictions.row_numbers[own & (bins == place)])

        middles = (np.arange(SCORE_BINS) + 0.5) / SCORE_BINS
        return Series(name, middles, heights, "bars", colour, sizes=1 / SCORE_BINS, pick=pick)

    rest = bars(classes[1 - positive], 1 - positive, False) if len(classes) == 2 else bars("the rest", None, False)
    series = [bars(classes[positive], positive, True), rest]
    x = Axis(f"Score for {entrant.label}", limits=(0, 1))
    return Chart("Scores by actual class", x, Axis("Rows", style="whole"), series, [Guide("threshold", x=threshold)])


def _rank_table(entrant: Entrant, ranks: Ints) -> Table:
    predictions = entrant.predictions
    rows = np.bincount(ranks, predictions.weights)[1:]
    columns = [
        Column("Rank", np.arange(1, len(rows) + 1), "whole"),
        Column("Rows", rows, "weight"),
        Column("Share", rows / rows.sum(), "share"),
        Column("Up to this rank", np.cumsum(rows) / rows.sum(), "percent"),
    ]
    return Table(
        "Rank of the actual class",
        columns,
        f"The mean of (rank − 1)² is {wording.number(entrant.evaluation.measures.rank_error)}.",
        pick=lambda place: rows_numbered(lambda: predictions.row_numbers[ranks == place + 1]),
    )
