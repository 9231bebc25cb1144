"""One figure of error for either task: the error rate or the RMSE."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from algorithms.core import Array, Dataset, Schema, shares, wording


def error_of(decisions: Array, data: Dataset, rows: Array | slice = slice(None)) -> float:
    """The error rate or the RMSE of decisions for those rows; NaN if there are none."""
    actual, weights = data.target[rows], data.weights[rows]
    return pooled_error(decisions != actual if data.schema.classes else decisions - actual, weights, data.schema.task)


def pooled_error(errors: Array | Sequence[float], weights: Array, task: str) -> float:
    """The mean of error rates, or the root mean square of numeric errors."""
    if not len(weights):
        return math.nan
    if task == "class":
        return float((errors * weights).sum() / weights.sum())
    scale = float(np.abs(errors).max()) or 1.0  # so that squares cannot overflow
    return scale * math.sqrt((np.square(np.divide(errors, scale)) * shares(weights)).sum())


def error_style(schema: Schema) -> Literal["percent", "number"]:
    return "percent" if schema.classes else "number"


def error_name(schema: Schema) -> str:
    return "error" if schema.classes else "RMSE"


def error_title(schema: Schema) -> str:
    return "Error" if schema.classes else "RMSE"


def error_text(error: float, task: str) -> str:
    return wording.percent(error) if task == "class" else wording.number(error)
