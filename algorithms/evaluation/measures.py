"""Scores of predictions. Rows count by their weights, and 0/0 is None."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Array, Bools, Floats, Predictions, Run, Stored, cross_table, first_highest, shares, stats

LEAST_PROBABILITY = 1e-15  # keeps the log loss of a sure mistake finite


@dataclass(frozen=True)
class ClassFigures(Stored, tag="class-figures"):
    """One class against the rest."""

    tp: float
    fp: float
    fn: float
    tn: float
    precision: float | None
    recall: float | None
    fp_rate: float | None
    specificity: float | None
    f1: float | None
    mcc: float | None
    auc: float | None
    prc: float | None

    @property
    def size(self) -> float:
        return self.tp + self.fn


@dataclass(frozen=True, eq=False, kw_only=True)
class Measures(Stored, tag="measures"):
    """The figures that do not apply to the kind of target are None."""

    instances: int
    weight: float
    mae: float
    rmse: float
    # For a number:
    mse: float | None = None
    correlation: float | None = None
    r2: float | None = None
    mape: float | None = None
    # For a class:
    accuracy: float | None = None
    error_rate: float | None = None
    unanswered: float | None = None  # the share of "don't know", counted apart from errors
    kappa: float | None = None
    auc: float | None = None  # the classes' mean, weighted by their size
    log_loss: float | None = None  # in nats
    rank_error: float | None = None  # the mean of (the true class's rank - 1)²
    confusion: Floats | None = None  # rows are actual classes
    per_class: dict[str, ClassFigures] | None = None

    @property
    def class_sizes(self) -> Floats | None:
        return None if self.per_class is None else np.array([each.size for each in self.per_class.values()])

    @property
    def balanced_accuracy(self) -> float | None:
        """The mean recall of the classes that have rows."""
        recalls = [each.recall for each in (self.per_class or {}).values() if each.recall is not None]
        return ratio(sum(recalls), len(recalls))

    @property
    def precision(self) -> float | None:
        return self._mean_by_size("precision")

    @property
    def recall(self) -> float | None:
        return self._mean_by_size("recall")

    @property
    def f1(self) -> float | None:
        return self._mean_by_size("f1")

    def _mean_by_size(self, key: str) -> float | None:
        """A class that is never predicted has no precision, and counts 0."""
        if self.per_class is None:
            return None
        return ratio(sum((getattr(each, key) or 0) * each.size for each in self.per_class.values()), self.weight)


def measure(predictions: Predictions, run: Run) -> Measures:
    """Every row must have its actual value, and some must have weight."""
    return _class_measures(predictions, run) if predictions.classes else _number_measures(predictions)


def headline(predictions: Predictions, rows: Array | slice = slice(None)) -> float:
    """Accuracy for a class, RMSE for a number; NaN without rows."""
    weights, decisions, actual = (
        predictions.weights[rows],
        predictions.decisions[rows],
        predictions.actual[rows],
    )
    if not weights.sum():
        return math.nan
    if predictions.classes:
        return float(np.average(decisions == actual, weights=weights))
    return math.hypot(*stats.mean_and_deviation(decisions - actual, weights))


def log_loss(predictions: Predictions) -> float:
    of_truth = predictions.scores[np.arange(len(predictions)), predictions.actual]
    return abs(float(np.dot(np.log(np.clip(of_truth, LEAST_PROBABILITY, 1)), shares(predictions.weights))))


def percentage_error(predictions: Predictions) -> float | None:
    """None if an actual value is 0: to leave such rows out would hide the errors on them. A date has no true 0."""
    counted = predictions.weights > 0
    actual = predictions.actual[counted]
    if predictions.target.kind == "date" or not actual.all():
        return None
    with np.errstate(over="ignore"):
        errors = np.abs(predictions.decisions[counted] / actual - 1)
        mean = float(np.dot(errors, shares(predictions.weights[counted])))
    return mean if math.isfinite(mean) else None


def constant_answers(predictions: Predictions, prior: Sequence[float]) -> Predictions:
    """The same rows, all answered with these class shares or this mean."""
    scores = np.pad(np.array(prior), (0, predictions.scores.shape[1] - len(prior)))
    answer = first_highest(scores) if predictions.classes else scores[0]
    return replace(
        predictions,
        scores=np.broadcast_to(scores, predictions.scores.shape),
        decisions=np.full(len(predictions), answer),
    )


def ratio(part: float, whole: float) -> float | None:
    return float(part) / float(whole) if whole else None


def score_steps(scores: Floats, positive: Bools, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Each distinct score, falling, with the positive and the negative weight at or above it."""
    order = np.argsort(-scores)
    falling, ordered_weights = scores[order], weights[order]
    last_of_tie = np.append(falling[1:] != falling[:-1], True)
    positives = np.cumsum(ordered_weights * positive[order])[last_of_tie]
    negatives = np.cumsum(ordered_weights * ~positive[order])[last_of_tie]
    return falling[last_of_tie], positives, negatives


def _areas(scores: Floats, positive: Bools, weights: Floats) -> tuple[float | None, float | None]:
    """Under the ROC curve, by trapezoids, and under the precision-recall curve, by steps."""
    _, positives, negatives = score_steps(scores, positive, weights)
    roc = np.trapezoid(np.append(0, positives), np.append(0, negatives))
    called = positives + negatives
    precision = np.divide(positives, called, out=np.zeros(len(called)), where=called > 0)
    precision_recall = np.dot(precision, np.diff(positives, prepend=0))
    return ratio(float(roc), positives[-1] * negatives[-1]), ratio(precision_recall, positives[-1])


def _class_measures(predictions: Predictions, run: Run) -> Measures:
    actual, weights, scores = predictions.actual, predictions.weights, predictions.scores
    classes, total = len(predictions.classes), float(weights.sum())
    confusion = cross_table(actual, predictions.decisions, weights, (classes, classes))
    sizes, called = np.bincount(actual, weights, classes), confusion.sum(axis=0)
    correct, answered = float(confusion.trace()), float(confusion.sum())

    def figures(label: int, _: Run) -> ClassFigures:
        tp = float(confusion[label, label])
        fp, fn = float(called[label] - tp), max(float(sizes[label] - tp), 0.0)
        tn = max(total - tp - fp - fn, 0.0)
        auc, prc = _areas(scores[:, label], actual == label, weights)
        mcc = ratio(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))
        rates = ratio(tp, tp + fp), ratio(tp, tp + fn), ratio(fp, fp + tn), ratio(tn, fp + tn)
        return ClassFigures(tp, fp, fn, tn, *rates, ratio(2 * tp, 2 * tp + fp + fn), mcc, auc, prc)

    per_class = run.for_rows(len(actual)).map(figures, range(classes))
    areas = [(f.auc, size) for f, size in zip(per_class, sizes.tolist(), strict=True) if f.auc is not None]
    true_score = scores[np.arange(len(actual)), actual]
    row_shares = weights / total
    absolute = scores.sum(axis=1) + 1 - 2 * true_score
    squared = np.maximum(np.einsum("ij,ij->i", scores, scores) + 1 - 2 * true_score, 0)
    chance = float(np.dot(shares(sizes), called / total))
    return Measures(
        instances=len(actual),
        weight=total,
        mae=max(float(np.dot(absolute, row_shares)), 0.0) / classes,
        rmse=math.sqrt(np.dot(squared, row_shares) / classes),
        accuracy=min(correct / total, 1.0),
        error_rate=(answered - correct) / total,
        unanswered=float(row_shares[predictions.decisions < 0].sum()),
        kappa=ratio(correct / total - chance, 1 - chance) if chance < 1 - 1e-12 else None,
        auc=ratio(sum(auc * size for auc, size in areas), sum(size for _, size in areas)),
        log_loss=log_loss(predictions),
        rank_error=float(np.dot(np.square((scores > true_score[:, None]).sum(axis=1)), row_shares)),
        confusion=confusion,
        per_class=dict(zip(predictions.classes, per_class, strict=True)),
    )


def _number_measures(predictions: Predictions) -> Measures:
    weights, rmse = predictions.weights, headline(predictions)
    standardised = []
    for values in (predictions.actual, predictions.decisions):
        mean, deviation = stats.mean_and_deviation(values, weights)
        if deviation > 0:
            standardised.append((values - mean) / deviation)
    correlation = np.dot(np.prod(standardised, axis=0), shares(weights)) if len(standardised) == 2 else None
    unexplained = ratio(rmse, stats.mean_and_deviation(predictions.actual, weights)[1])
    return Measures(
        instances=len(weights),
        weight=float(weights.sum()),
        mae=float(np.dot(np.abs(predictions.decisions - predictions.actual), shares(weights))),
        rmse=rmse,
        mse=rmse * rmse,
        r2=None if unexplained is None else 1 - unexplained * unexplained,
        mape=percentage_error(predictions),
        correlation=None if correlation is None else float(np.clip(correlation, -1, 1)),
    )
