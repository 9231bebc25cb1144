"""An evaluation's figures as tables."""

from collections.abc import Callable

import numpy as np

from algorithms.core import Bools, Column, Dataset, Lazy, Predictions, Table, wording
from algorithms.core.tables import Picker
from algorithms.evaluation.result import Evaluation

CLASS_FIGURES = {
    "recall": (
        "TP rate (recall)",
        "The share of this class's rows that the model finds. It is also called sensitivity.",
    ),
    "fp_rate": ("FP rate", "The share of the other classes' rows that are wrongly predicted as this class."),
    "precision": ("Precision", "The share of the rows predicted as this class that really have this class."),
    "f1": ("F1", "The harmonic mean of precision and recall, which is high only if both are high."),
    "auc": ("AUC", "The probability that a row of this class is ranked above a row of another class: 0.5 is guessing."),
    "specificity": (
        "Specificity",
        "The share of the other classes' rows that are correctly not predicted as this class.",
    ),
    "mcc": (
        "MCC",
        "Matthews' correlation between the actual and the predicted class: 0 is guessing, and 1 is perfect.",
    ),
    "prc": ("PRC area", "The area under the precision-recall curve: higher is better, and 1 is perfect."),
}
CLASS_COUNTS = {
    "tp": "True positives: rows of this class that are predicted as this class.",
    "fp": "False positives (type I errors): rows of other classes that are predicted as this class.",
    "fn": "False negatives (type II errors): rows of this class that are predicted as another class.",
    "tn": "True negatives: rows of other classes that are not predicted as this class.",
}


def rows_numbered(row_numbers: Callable[[], np.ndarray]) -> Picker:
    def pick(data: Dataset) -> Bools:
        return np.isin(data.row_numbers, row_numbers())

    return pick


def class_table(evaluation: Evaluation) -> Table:
    """A row per class, and their mean weighted by size."""
    per_class = evaluation.measures.per_class or {}
    sizes = np.array([figures.size for figures in per_class.values()])
    columns = [Column("Class", [*per_class, "Weighted mean"])]
    for key, (title, meaning) in CLASS_FIGURES.items():
        values = np.array([getattr(figures, key) for figures in per_class.values()], dtype=np.float64)
        counted = sizes > 0
        mean = np.average(values[counted], weights=sizes[counted])
        columns.append(Column(title, np.append(values, mean), "probability", meaning))
    for key, meaning in CLASS_COUNTS.items():
        counts = np.array([getattr(figures, key) for figures in per_class.values()])
        columns.append(Column(key.upper(), np.append(counts, np.average(counts, weights=sizes)), "weight", meaning))
    return Table("Accuracy by class", columns, highlight=[len(per_class)])


def fold_table(evaluation: Evaluation) -> Table:
    scores, predictions, criterion = evaluation.scores_by_fold(), evaluation.predictions, evaluation.criterion
    folds = np.zeros(0, np.int32) if predictions.folds is None else predictions.folds
    return Table(
        "Folds",
        [
            Column("Fold", np.arange(1, len(scores) + 1), "whole"),
            Column("Rows", np.bincount(folds, minlength=len(scores))[: len(scores)], "whole"),
            Column(criterion.title, scores, criterion.style, criterion.meaning),
        ],
        pick=lambda fold: rows_numbered(lambda: predictions.row_numbers[folds == fold]),
    )


def prediction_table(predictions: Predictions) -> Table:
    target = predictions.target
    columns = [Column("Row", predictions.row_numbers, "whole", "The row's number in the data, from 1.")]
    columns += [Column.of(attribute, values) for attribute, values in predictions.identifiers]
    if predictions.folds is not None and predictions.folds.any():
        columns.append(Column("Fold", predictions.folds + 1, "whole"))
    has_actual = predictions.labelled().any()
    if has_actual:
        columns.append(Column.of(target, predictions.actual, "Actual"))
    if not predictions.classes:
        is_date = target.kind == "date"
        decisions = target.as_precise(predictions.decisions)
        columns.append(
            Column.of(target, decisions, "Predicted") if is_date else Column("Predicted", decisions, "number")
        )
        for title, end in (("Low", predictions.low), ("High", predictions.high)):
            if end is not None:
                columns.append(Column.of(target, end, title) if is_date else Column(title, end, "number"))
        if has_actual:
            errors = predictions.actual - decisions
            if is_date:
                errors = errors / wording.MILLISECONDS_PER_DAY
            columns.append(Column("Error in days" if is_date else "Error", errors, "number", "Actual minus predicted."))
        further = enumerate(predictions.outputs[1:], 1)
        columns += [Column(f"Predicted {name}", predictions.scores[:, i], "number") for i, name in further]
    else:
        columns.append(Column("Predicted", predictions.decisions, labels=predictions.classes))
        if has_actual:
            wrong = predictions.wrong()
            marks = Lazy(len(wrong), lambda row: "✗" if wrong[row] else "")
            columns.append(Column("Error", marks, sort_keys=wrong, key="wrong"))
        columns += [
            Column(f"p({c})", predictions.scores[:, i], "probability") for i, c in enumerate(predictions.classes)
        ]
    return Table("Predictions", columns, row_numbers=predictions.row_numbers)
