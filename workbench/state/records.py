"""Results as the JSON of the command line."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np

from algorithms.checks.finding import Finding
from algorithms.core import Dataset, Model, Table, wording
from algorithms.core.summaries import summarise_all
from algorithms.evaluation.measures import Measures
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.returns import budget_outcome
from workbench.state.help import short_notation
from workbench.views.results.cautions import score_cautions

Record = dict[str, Any]


def dumps(record: Record) -> str:
    return json.dumps(_plain(record), indent=2, allow_nan=False)


def data_record(data: Dataset) -> Record:
    attributes = []
    for summary in summarise_all(data):
        attribute = summary.attribute
        entry: Record = {"name": attribute.name, "type": attribute.kind, "missing": summary.missing}
        if attribute.is_nominal:
            entry |= {"values": attribute.values, "counts": summary.counts}
        elif attribute.kind == "numeric":
            entry |= {"min": summary.low, "max": summary.high, "mean": summary.mean, "std": summary.deviation}
        elif attribute.kind == "date" and summary.distinct:
            entry |= {"earliest": wording.iso_date(summary.low), "latest": wording.iso_date(summary.high)}
        attributes.append(entry | ({"identifier": True} if attribute.identifier else {}))
    return {"instances": len(data), "target": data.schema.target_name, "attributes": attributes}


def model_record(model: Model) -> Record:
    return {"text": model.describe(), **model.inner.facts()}


def evaluation_record(evaluation: Evaluation) -> Record:
    record = {"learner": short_notation(evaluation.model.origin.learner), "test": evaluation.test_text()}
    record |= _measures_record(evaluation.measures)
    more: Record = {
        "relative_absolute_error": evaluation.relative_absolute_error,
        "root_relative_squared_error": evaluation.root_relative_squared_error,
        "baseline": {"answer": evaluation.baseline_answer}
        | {k: v for k, v in _measures_record(evaluation.baseline).items() if k in ("accuracy", "mae", "rmse")},
        "headline": {
            "measure": evaluation.criterion.key,
            "score": evaluation.score(),
            "baseline": evaluation.baseline_score(),
            "folds": evaluation.scores_by_fold(),
            "std": evaluation.deviation(),
        },
        "cautions": score_cautions(evaluation),
        "model": model_record(evaluation.model),
        "findings": finding_records(evaluation.findings),
        "optimistic": "(optimistic)" in evaluation.test_text(),
    }
    if spread := evaluation.fold_spread:
        mean, deviation = spread
        more["folds"] = {"scores": evaluation.fold_scores, "mean": mean, "std": deviation}
    if bill := evaluation.bill:
        more["cost"] = {
            "total": bill.total,
            "mean": bill.mean,
            "baseline": {"answer": bill.constant_answer, "total": bill.constant},
        }
    if evaluation.predictions.low is not None:
        more["coverage"] = evaluation.predictions.coverage
    if budget := evaluation.model.origin.budget:
        more["budget"] = asdict(budget_outcome(evaluation, budget))
    if evaluation.estimate_632 is not None:
        more["estimate_632"] = evaluation.estimate_632
    return record | more


def finding_records(findings: Iterable[Finding]) -> list[Record]:
    return [asdict(finding) for finding in findings]


def table_record(table: Table) -> Record:
    rows = range(len(table))
    columns = {
        column.title: [column.cell(row) for row in rows] if column.style == "text" else list(column.values)
        for column in table.columns
    }
    return {"title": table.title, "note": table.note, "columns": columns}


def _measures_record(measures: Measures) -> Record:
    record: Record = {"instances": measures.instances, "mae": measures.mae, "rmse": measures.rmse}
    if measures.per_class is None:
        return record | {key: getattr(measures, key) for key in ("mse", "correlation", "r2", "mape")}
    keys = (
        "accuracy",
        "error_rate",
        "unanswered",
        "balanced_accuracy",
        "kappa",
        "auc",
        "log_loss",
        "rank_error",
        "confusion",
    )
    return record | {
        "classes": list(measures.per_class),
        **{key: getattr(measures, key) for key in keys},
        "per_class": {label: asdict(figures) for label, figures in measures.per_class.items()},
    }


def _plain(value: Any) -> Any:
    """Python's own types, with null for whatever is not a finite number."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
