"""A tree's risk and confusion on the rows that it grew on, beside those on other rows."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Column, Dataset, Exhibit, Floats, Model, Run, Table, cross_table, stats, wording
from algorithms.learners.trees.structure.model import AnyTree, TreeModel
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import INK
from workbench.views.results.confusion import Confusion
from workbench.views.trees.samples import own_samples

WHISKER_WIDTH = 0.06
MOST_FOLDS = 20  # of leave-one-out or the bootstrap, whose trees might have to be grown again


class _Scored(NamedTuple):
    actual: Array
    decisions: Array
    weights: Floats

    @staticmethod
    def of(model: Model, rows: Dataset, run: Run) -> "_Scored":
        return _Scored(rows.target, model.decide(rows, run.part(0)), rows.weights)


def risk_view(model: AnyTree, viewer: Viewer) -> list[Exhibit]:
    samples = {sample.name: _Scored.of(model, sample.rows(), viewer.run) for sample in own_samples(model, viewer)}
    is_priced = isinstance(model, TreeModel) and (model.costs is not None or model.class_scale is not None)
    measure = "expected cost of a row" if is_priced else "error rate" if model.schema.classes else "mean squared error"
    note = f"The risk is the {measure}."
    if 0 < len(viewer.folds) <= MOST_FOLDS and not viewer.has_held_out:
        folds = (opener(viewer.run.part(0)) for opener in viewer.folds)
        parts = [_Scored.of(other, rows.held_out(), viewer.run) for other, rows in folds]
        samples["held-out"] = _Scored(*map(np.concatenate, zip(*parts, strict=True)))
        note += " Each held-out row is predicted by the tree that was grown without it."
    elif len(samples) == 1:
        note += " It is too low on the training rows. Test the tree on other rows to compare the two."
    weights = np.array([scored.weights.sum() for scored in samples.values()])
    risks, spreads = np.array([stats.mean_and_deviation(_losses(model, s), s.weights) for s in samples.values()]).T
    errors = spreads / np.sqrt(np.where(weights > 0, weights, 1))
    columns = [
        Column("Sample", list(samples)),
        Column("Rows", weights, "weight"),
        Column("Risk", risks, "number"),
        Column("Standard error", errors, "number"),
    ]
    y = Axis(measure.capitalize(), style="percent" if model.schema.classes and not is_priced else "number")
    chart = _chart(list(samples), risks, errors, y, Table("Risk", columns, note))
    if not model.schema.classes:
        return [chart]
    return [chart, *(_confusion(model.schema.classes, name, samples[name]) for name in reversed(samples))]


def _chart(names: list[str], risks: Floats, errors: Floats, y: Axis, table: Table) -> Chart:
    """A bar for each sample, with a whisker of one standard error."""
    text = wording.percent if y.style == "percent" else wording.amount
    series = [Series("", np.arange(len(names)), risks, "bars", 4, sizes=0.5)]
    for place, (risk, error) in enumerate(zip(risks.tolist(), errors.tolist(), strict=True)):
        across = place + WHISKER_WIDTH * np.array([-1, 1, 0, 0, -1, 1])
        ends = np.repeat([max(risk - error, 0), risk + error], 3)
        series.append(Series("" if place else "± 1 standard error", across, ends, colour=INK, thin=True))
    labels = [f"{name}: {text(risk)}" for name, risk in zip(names, risks.tolist(), strict=True)]
    return Chart(table.title, Axis("Rows", labels), y, series, note=table.note, figures=table.table)


def _losses(model: AnyTree, scored: _Scored) -> Floats:
    actual, decisions, _ = scored
    if not isinstance(model, TreeModel):
        with np.errstate(over="ignore"):
            return np.asarray(np.minimum(np.square(decisions - actual), np.finfo(np.float64).max))
    losses = decisions != actual if model.costs is None else model.costs[actual, decisions]
    return np.asarray(losses * (1 if model.class_scale is None else model.class_scale[actual]), np.float64)


def _confusion(classes: tuple[str, ...], sample: str, scored: _Scored) -> Confusion:
    counts = cross_table(*scored, (len(classes), len(classes)))
    return Confusion(classes, counts, title=f"Confusion matrix of the {sample} rows")
