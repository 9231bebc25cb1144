"""How far predicted numbers are from the actual ones."""

from collections.abc import Callable

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Predictions, Table, wording
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import Results, reference

QUANTILES = {"Minimum": 0, "Lower quartile": 0.25, "Median": 0.5, "Upper quartile": 0.75, "Maximum": 1}
TOLERANCE_SHARES = np.arange(1, 501) / 500


def fit_chart(results: Results) -> Chart:
    series = _points(results, lambda predictions: (predictions.actual, predictions.decisions))
    ends = [min(min(s.x.min(), s.y.min()) for s in series), max(max(s.x.max(), s.y.max()) for s in series)]
    x, y = _target_axis("Actual", results), _target_axis("Predicted", results)
    return Chart("Predicted against actual", x, y, [*series, reference("a perfect prediction", ends, ends)])


def fit_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    return [fit_chart(results), _figures(results)]


def residuals_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    against = ("Predicted", "Actual")[viewer.choice("Against", ["predicted", "actual"])]
    series = _points(results, lambda p: (p.actual if against == "Actual" else p.decisions, _residuals(p)))
    level = reference("", [min(s.x.min() for s in series), max(s.x.max() for s in series)], [0, 0])
    y = Axis("Actual minus predicted" + _unit(results))
    note = "If the points form a curve or a funnel, the model has missed a pattern."
    return [Chart("Residuals", _target_axis(against, results), y, [*series, level], note=note), _figures(results)]


def tolerance_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    """The regression error characteristic: the share of rows whose error is within each size."""

    def sizes(predictions: Predictions, errors: Floats) -> Floats:
        return np.repeat(np.append(0, _quantiles(np.abs(errors), predictions.weights, TOLERANCE_SHARES)), 2)[1:]

    shares = np.repeat(np.append(0, TOLERANCE_SHARES), 2)[:-1]
    lines = [
        Series(name, sizes(e.predictions, _residuals(e.predictions)), shares, colour=place, stroke=place)
        for place, (name, e) in enumerate(results.items())
    ]
    first = next(iter(results.values())).predictions
    from_mean = (first.actual - np.dot(first.actual, first.weights / first.weights.sum())) / _scale(first)
    constant = reference("always the mean", sizes(first, from_mean).tolist(), shares.tolist())
    x = Axis("Size of the error" + _unit(results))
    y = Axis("Rows with at most this error", style="percent", limits=(0, 1))
    return [Chart("Tolerance", x, y, [*lines, constant], note="A higher curve is better."), _figures(results)]


def _points(results: Results, place_of: Callable[[Predictions], tuple[Floats, Floats]]) -> list[Series]:
    return [
        Series(name, *place_of(each.predictions), "points", place, row_numbers=each.predictions.row_numbers)
        for place, (name, each) in enumerate(results.items())
    ]


def _figures(results: Results) -> Table:
    columns = [Column("Measure", ["RMSE", "MAE", "Correlation", "Mean residual", *QUANTILES])]
    for name, evaluation in results.items():
        predictions, measures = evaluation.predictions, evaluation.measures
        residuals, weights, scale = _residuals(predictions), predictions.weights, _scale(predictions)
        figures = [
            measures.rmse / scale,
            measures.mae / scale,
            measures.correlation,
            np.dot(residuals, weights / weights.sum()),
        ]
        spread = _quantiles(residuals, weights, np.array(list(QUANTILES.values())))
        columns.append(Column(name, [*figures, *spread], "number"))
    return Table("Errors" + _unit(results), columns, "A residual is the actual value minus the predicted one.")


def _quantiles(values: Floats, weights: Floats, shares: Floats) -> Floats:
    if (weights == weights[0]).all():  # sorting alone is several times quicker than finding the order
        rising, reached = np.sort(values), np.arange(1.0, len(values) + 1)
    else:
        order = np.flatnonzero(weights)[np.argsort(values[weights > 0])]
        rising, reached = values[order], np.cumsum(weights[order])
    quantiles: Floats = rising[np.searchsorted(reached, shares * reached[-1] * (1 - 1e-12))]
    return quantiles


def _scale(predictions: Predictions) -> int:
    return wording.MILLISECONDS_PER_DAY if predictions.target.kind == "date" else 1


def _residuals(predictions: Predictions) -> Floats:
    residuals: Floats = (predictions.actual - predictions.decisions) / _scale(predictions)
    return residuals


def _unit(results: Results) -> str:
    return ", in days" if _scale(next(iter(results.values())).predictions) != 1 else ""


def _target_axis(word: str, results: Results) -> Axis:
    target = next(iter(results.values())).predictions.target
    return Axis(f"{word} {target.name}", style="date" if target.kind == "date" else "number")
