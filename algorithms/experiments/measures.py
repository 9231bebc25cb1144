"""What an experiment notes about each fold, so that another measure needs no second run."""

import math
from dataclasses import replace

import numpy as np

from algorithms.core import Model, Predictions, Run, Task
from algorithms.evaluation import criteria
from algorithms.evaluation.criteria import Criterion
from algorithms.evaluation.measures import measure, ratio

_ANY = frozenset[Task](["class", "number"])
# These need the fold's model as well as its predictions.
# fmt: off
_OF_MODELS = (
    Criterion(
        "relative_absolute_error", "relative absolute error",
        "The MAE divided by the MAE of the baseline: below 1 (100%) is better than the baseline.",
        _ANY, False, "percent",
    ),
    Criterion(
        "root_relative_squared_error", "root relative squared error",
        "The RMSE divided by the RMSE of the baseline: below 1 (100%) is better than the baseline.",
        _ANY, False, "percent",
    ),
    Criterion(
        "size", "leaves or rules",
        "The size of the model: the number of leaves in a tree, or of rules in a set of rules.",
        _ANY, False, "number",
    ),
    Criterion("seconds", "seconds to train", "The time that training takes in one fold.", _ANY, False, "number"),
)
# fmt: on
CRITERIA = criteria.CRITERIA | {criterion.key: criterion for criterion in _OF_MODELS}


def fold_figures(model: Model, predictions: Predictions, seconds: float, run: Run) -> list[float]:
    """In the order of `CRITERIA`, with NaN for what is undefined."""
    facts = model.facts()
    figures = {"seconds": seconds, "size": facts.get("leaves", facts.get("rules"))}
    if predictions.weights.any():
        measures = measure(predictions, run)
        figures |= {key: criterion.among(measures) for key, criterion in criteria.CRITERIA.items()}
        mae, rmse = _baseline_errors(model, predictions, run)
        figures["relative_absolute_error"] = ratio(measures.mae, mae)
        figures["root_relative_squared_error"] = ratio(measures.rmse, rmse)
    return [math.nan if (figure := figures.get(key)) is None else float(figure) for key in CRITERIA]


def _baseline_errors(model: Model, predictions: Predictions, run: Run) -> tuple[float, float]:
    """MAE and RMSE of always answering the training rows' class shares or mean."""
    prior = np.array(model.origin.prior)
    if not predictions.classes:
        measures = measure(replace(predictions, decisions=np.full(len(predictions), prior[0])), run)
        return measures.mae, measures.rmse
    classes = len(predictions.classes)
    of_truth = np.average(np.pad(prior, (0, classes - len(prior)))[predictions.actual], weights=predictions.weights)
    return 2 * (1 - of_truth) / classes, math.sqrt(max(prior @ prior + 1 - 2 * of_truth, 0) / classes)
