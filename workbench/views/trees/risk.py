"""A tree's risk and confusion on the rows that it grew on, beside those on other rows."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Column, Dataset, Exhibit, Floats, Model, Run, Table, cross_table, stats
from algorithms.learners.trees.structure.model import AnyTree, TreeModel
from workbench.views.base.viewer import Viewer
from workbench.views.trees.samples import own_samples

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
        note += " Each held-out row is scored by the tree that was grown without it."
    elif len(samples) == 1:
        note += " Training rows flatter a tree: test it on other rows to see both side by side."
    weights = np.array([scored.weights.sum() for scored in samples.values()])
    risks, spreads = np.array([stats.mean_and_deviation(_losses(model, s), s.weights) for s in samples.values()]).T
    columns = [
        Column("Sample", list(samples)),
        Column("Rows", weights, "weight"),
        Column("Risk", risks, "number"),
        Column("Standard error", spreads / np.sqrt(np.where(weights > 0, weights, 1)), "number"),
    ]
    table = Table("Risk", columns, note)
    return [table, _confusion(model.schema.classes, samples)] if model.schema.classes else [table]


def _losses(model: AnyTree, scored: _Scored) -> Floats:
    actual, decisions, _ = scored
    if not isinstance(model, TreeModel):
        with np.errstate(over="ignore"):
            return np.asarray(np.minimum(np.square(decisions - actual), np.finfo(np.float64).max))
    losses = decisions != actual if model.costs is None else model.costs[actual, decisions]
    return np.asarray(losses * (1 if model.class_scale is None else model.class_scale[actual]), np.float64)


def _confusion(classes: tuple[str, ...], samples: dict[str, _Scored]) -> Table:
    columns = [Column("Actual", classes)]
    for sample, scored in samples.items():
        cells = cross_table(*scored, (len(classes), len(classes)))
        columns += [Column(f"{sample}: {name}", cells[:, code], "weight") for code, name in enumerate(classes)]
    return Table("Confusion", columns, "Rows are actual classes; columns are the predicted ones, in each sample.")
