"""The folds of a test by time along the time axis, below the target and its held-out predictions."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Column, Exhibit, Floats, Ints, Lazy, Table, wording
from algorithms.core.blocking import times_of
from algorithms.evaluation.result import Evaluation
from workbench.views.base.charts import Axis, Chart, Patch, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import Results, class_of_interest
from workbench.views.results.tables import fold_table

TITLE = "Folds in time"
MOST_POINTS = 600
ROWS_FOR_A_SHARE = 20  # with fewer to a point, a class's share would only jump about
TRAINS, TESTS = 0, 1  # colours
HALF_BAR = 0.36


class _Span(NamedTuple):
    first: float
    last: float
    rows: int


@dataclass(frozen=True)
class _Scale:
    """The target's own scale, on the same axis above the folds, so that both share the time axis exactly."""

    low: float
    step: float
    steps: int
    folds: int

    @staticmethod
    def of(values: Floats, folds: int) -> "_Scale":
        low, high = float(values.min()), float(values.max())
        rough = (high / 4 - low / 4) or abs(high) or 1.0
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.7 * rough)
        low = math.floor(low / step) * step
        return _Scale(low, step, max(math.ceil(high / step - low / step), 1), folds)

    @property
    def places_per_step(self) -> int:
        return math.ceil(self.folds / self.steps)

    def place(self, values: Floats) -> Floats:
        return self.folds + 1 + (values / self.step - self.low / self.step) * self.places_per_step

    def labels(self, text: Callable[[float], str]) -> list[str]:
        labels = [f"fold {fold}" for fold in range(self.folds, 0, -1)] + [""]
        for place in range(self.steps * self.places_per_step + 1):
            step, between = divmod(place, self.places_per_step)
            labels.append("" if between else text(self.low + step * self.step))
        return labels


def timeline_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    """Of the first result, which was tested by time."""
    evaluation = next(iter(results.values()))
    data, tested, predictions = evaluation.data, evaluation.tested, evaluation.predictions
    assert data is not None
    attribute, times = times_of(data, data.schema.index(evaluation.protocol.time))
    order = np.argsort(data.row_numbers)

    def when(row_numbers: Ints) -> Floats:
        return times[order[np.searchsorted(data.row_numbers, row_numbers, sorter=order)]]

    def span(rows: Ints) -> _Span:
        moments = when(tested.row_numbers[rows])
        return _Span(float(moments.min()), float(moments.max()), len(rows))

    spans = [(span(fold.training), span(fold.test)) for fold in evaluation.folds]
    usable = data.usable() & np.isfinite(times)
    name, actual, predicted, points = data.schema.target.name, data.target[usable], predictions.decisions, MOST_POINTS
    text: Callable[[float], str] = data.schema.target.brief
    if classes := data.schema.classes:
        shown = viewer.choice("Class", classes, class_of_interest(evaluation))
        name, actual, predicted = f"share of {classes[shown]}", actual == shown, predictions.scores[:, shown]
        text, points = wording.percent, min(max(len(actual) // ROWS_FOR_A_SHARE, 2), MOST_POINTS // 10)
    starts = np.unique(np.quantile(times[usable], np.arange(points) / points, method="lower"))
    actual_times, actual_means = _means(starts, times[usable], actual, data.weights[usable])
    predicted_times, predicted_means = _means(starts, when(predictions.row_numbers), predicted, predictions.weights)
    scale = _Scale.of(np.concatenate([actual_means, predicted_means]), len(spans))

    def line(title: str, x: Floats, y: Floats, colour: int | None) -> Series:
        tips = Lazy(len(x), lambda point: f"{attribute.brief(x[point])}\n{title}: {text(y[point])}")
        return Series(title, x, scale.place(y), "line", colour, tips=tips)

    nothing = np.empty(0)
    series = [
        line(name, actual_times, actual_means, None),
        line("predicted", predicted_times, predicted_means, TESTS),
        Series("training rows", nothing, nothing, "bars", TRAINS),
        Series("test rows", nothing, nothing, "bars", TESTS),
    ]
    table = _table(evaluation, spans, attribute.brief)
    x = Axis(attribute.name, style="date" if attribute.kind == "date" else "number")
    labels = scale.labels(text)
    y = Axis("", labels, limits=(-0.6, len(labels) - 0.6))
    note = "Each fold trains on the earlier rows and tests on the next ones. The earliest rows are never tested."
    patches = _bars(spans, attribute.brief)
    return [Chart(TITLE, x, y, series, note=note, patches=patches, figures=lambda: table)]


def _means(starts: Floats, times: Floats, values: Array, weights: Floats) -> tuple[Floats, Floats]:
    """The mean time and the mean value in each stretch that has any."""
    known = np.isfinite(values) & np.isfinite(times) & (weights > 0)
    times, values, weights = times[known], values[known], weights[known]
    stretches, stretch = np.unique(np.searchsorted(starts, times, "right"), return_inverse=True)
    shares = weights / np.bincount(stretch, weights, len(stretches))[stretch]
    mean_times, mean_values = (np.bincount(stretch, each * shares).astype(np.float64) for each in (times, values))
    return mean_times, mean_values


def _bars(spans: list[tuple[_Span, _Span]], text: Callable[[float], str]) -> list[Patch]:
    """A test begins where its training ends, so that even a single moment has a width."""

    def tip(fold: int, verb: str, span: _Span) -> str:
        return f"Fold {fold + 1} {verb} on {wording.count(span.rows, 'row')},\n{text(span.first)} to {text(span.last)}"

    bars = []
    for fold, (training, test) in enumerate(spans):
        middle = len(spans) - 1 - fold
        bottom, top = middle - HALF_BAR, middle + HALF_BAR
        parts = (training.first, training, "trains", TRAINS), (training.last, test, "tests", TESTS)
        for start, span, verb, colour in parts:
            corners = np.array([(start, bottom), (span.last, bottom), (span.last, top), (start, top)])
            bars.append(Patch(corners, colour, partial(tip, fold, verb, span)))
    return bars


def _table(evaluation: Evaluation, spans: list[tuple[_Span, _Span]], text: Callable[[float], str]) -> Table:
    columns = [Column("Fold", np.arange(1, len(spans) + 1), "whole")]
    for side, parts in zip(("Training", "Test"), zip(*spans, strict=True), strict=True):
        columns += [
            Column(f"{side} from", [text(part.first) for part in parts]),
            Column(f"{side} to", [text(part.last) for part in parts]),
            Column(f"{side} rows", [part.rows for part in parts], "whole"),
        ]
    if len(evaluation.fold_scores):
        columns.append(fold_table(evaluation).columns[-1])
    return Table(TITLE, columns)
