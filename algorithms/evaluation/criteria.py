"""The measures by which models are judged: one table for results, sweeps, experiments and tuning."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core import Dataset, Floats, KauriError, Predictions, Run, Task, wording
from algorithms.evaluation.measures import Measures, headline, log_loss, measure, percentage_error

RARE = 0.15  # accuracy says little once all classes but the commonest have less than this share together

_CLASS, _NUMBER = frozenset[Task](["class"]), frozenset[Task](["number"])


@dataclass(frozen=True)
class Criterion:
    key: str  # in Python, on the command line and in files; also its name in `Measures`
    name: str  # as in the middle of a sentence
    meaning: str
    tasks: frozenset[Task]
    higher_is_better: bool
    style: Literal["percent", "probability", "number"]
    shortcut: Callable[[Predictions], float | None] | None = None  # spares working out all the measures
    chance: float | None = None  # the score of any constant answer, which pooling the folds would blur
    undefined: str = "it is not defined for these rows"  # why, to follow "because"

    def of(self, predictions: Predictions) -> float:
        """NaN where it is undefined. Every row must have its actual value."""
        if not predictions.weights.any():
            return math.nan
        if self.shortcut is None:
            return self.among(measure(predictions, Run(jobs=1, on_warning=None)))
        value = self.shortcut(predictions)
        return math.nan if value is None else value

    def among(self, measures: Measures) -> float:
        value: float | None = getattr(measures, self.key)
        return math.nan if value is None else value

    def loss(self, value: float) -> float:
        """For sorting: the best score comes first, and an undefined one last."""
        if math.isnan(value):
            return math.inf
        return -value if self.higher_is_better else value

    @property
    def of_probabilities(self) -> bool:
        """For a class: whether it scores the size of the probabilities, so that the baseline is the class shares."""
        return self.key in ("log_loss", "rmse", "mae")

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def text(self, value: float, deviation: float = math.nan) -> str:
        """As in 84.2% ± 3.1."""
        if math.isnan(value):
            return "?"
        if self.style == "percent":
            figure, spread = wording.percent(value), f"{100 * deviation:.1f}"
        elif self.style == "probability":
            figure, spread = f"{round(value, 3) + 0.0:.3f}", f"{deviation:.3f}"
        else:
            figure, spread = wording.amount(value), wording.amount(deviation, 2)
        return figure if math.isnan(deviation) else f"{figure} ± {spread}"


# fmt: off
CRITERIA = {criterion.key: criterion for criterion in (
    Criterion(
        "accuracy", "accuracy", "The share of rows whose class is predicted correctly.",
        _CLASS, True, "percent", headline,
    ),
    Criterion(
        "error_rate", "error rate", "The share of rows whose class is predicted wrongly.",
        _CLASS, False, "percent",
    ),
    Criterion(
        "balanced_accuracy", "balanced accuracy",
        "The mean of the recalls of all classes, so that a rare class counts as much as a common one.",
        _CLASS, True, "percent",
    ),
    Criterion(
        "kappa", "kappa", "How much better the accuracy is than random guessing: 0 is guessing, and 1 is perfect.",
        _CLASS, True, "probability", undefined="all the tested rows have the same class",
    ),
    Criterion(
        "auc", "AUC",
        "The probability that a row of a class is ranked above a row of another class: 0.5 is guessing, 1 is perfect.",
        _CLASS, True, "probability", chance=0.5, undefined="all the tested rows have the same class",
    ),
    Criterion(
        "log_loss", "log loss",
        "The penalty for giving the actual class a low probability: 0 is perfect, and lower is better.",
        _CLASS, False, "number", log_loss,
    ),
    Criterion(
        "precision", "precision",
        "The share of the predictions of a class that are correct, averaged over the classes by their size.",
        _CLASS, True, "probability",
    ),
    Criterion(
        "recall", "recall",
        "The share of the rows of a class that the model finds, averaged over the classes by their size.",
        _CLASS, True, "probability",
    ),
    Criterion(
        "f1", "F1",
        "The harmonic mean of precision and recall, which is high only if both are high, averaged by class size.",
        _CLASS, True, "probability",
    ),
    Criterion(
        "rmse", "RMSE", "The root mean squared error: the typical size of an error, where large errors count more.",
        _CLASS | _NUMBER, False, "number",
    ),
    Criterion(
        "mae", "MAE", "The mean absolute error: the average size of an error.",
        _CLASS | _NUMBER, False, "number",
    ),
    Criterion(
        "r2", "R²", "The share of the target's variance that the model explains: 0 is none, and 1 is all.",
        _NUMBER, True, "probability", undefined="all the tested rows have the same value",
    ),
    Criterion(
        "mape", "MAPE", "The mean absolute percentage error: the average error as a share of the actual value.",
        _NUMBER, False, "percent", percentage_error,
        undefined="it divides by the actual values, and some of them are 0 or are dates",
    ),
    Criterion(
        "correlation", "correlation",
        "How closely the predictions follow the actual values: 0 is not at all, and 1 is perfectly.",
        _NUMBER, True, "probability", chance=0.0, undefined="the predictions or the actual values never vary",
    ),
)}
# fmt: on

# The few that are worth a place in a menu.
USUAL: dict[str, tuple[str, ...]] = {
    "class": ("accuracy", "balanced_accuracy", "auc", "log_loss", "kappa"),
    "number": ("rmse", "mae", "r2", "mape", "correlation"),
}


def default_criterion(sizes: Floats | None) -> Criterion:
    """For classes of these sizes, or with None for a number.

    Accuracy misleads where one answer is nearly always right. One tiny class among many does not cause that.
    """
    if sizes is None:
        return CRITERIA["rmse"]
    is_lopsided = np.count_nonzero(sizes) > 1 and sizes.max() > (1 - RARE) * sizes.sum()
    return CRITERIA["auc" if is_lopsided else "accuracy"]


def criterion_for(data: Dataset, key: str | None = None) -> Criterion:
    """The measure of that name, or else the one that suits the target, whose kind must be settled."""
    if key:
        return criterion_named(key, data.schema.task)
    if data.schema.task == "number":
        return default_criterion(None)
    usable = data.usable()
    return default_criterion(np.bincount(data.target[usable], data.weights[usable]).astype(np.float64))


def criterion_named(key: str, task: Task) -> Criterion:
    criterion = CRITERIA.get(key.lower()) if isinstance(key, str) else None
    if criterion is None or task not in criterion.tasks:
        suited = ", ".join(each.key for each in CRITERIA.values() if task in each.tasks)
        raise KauriError(
            f"{wording.quoted(str(key))} is not a measure for a target that is a {task}. Choose from {suited}."
        )
    return criterion
