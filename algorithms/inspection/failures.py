"""The segments of rows in which a model errs most."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Attribute, Bools, Dataset, Floats, Ints, KauriError, Predictions, Run, shares
from algorithms.core.schema import distinct_names
from algorithms.learners.trees.cart import CART
from algorithms.learners.trees.structure.conditions import conditions_in, rule_text
from algorithms.learners.trees.structure.model import AnyTree

FEWEST_ROWS = 60
MOST_ROWS_SEARCHED = 20_000
MOST_CONDITIONS = 3
SMALLEST_SEGMENT = 15  # rows, in each half
SMALLEST_SHARE = 0.02
MOST_SEGMENTS = 8
CONFIDENCE = 0.95  # for all the segments together


@dataclass(frozen=True, eq=False)
class WeakSegment:
    text: str
    row_numbers: Ints  # of all its rows
    share: float  # of all the rows
    error: float  # on the rows that did not help to find it
    is_clear: bool  # whether that is more than chance above the other rows' error


@dataclass(frozen=True, eq=False)
class Failures:
    """The error is the share of wrong decisions, or the mean absolute error. The worst segment comes first."""

    segments: tuple[WeakSegment, ...]
    error: float  # of all the measured rows
    rows: int  # how many those are


def failures_of(predictions: Predictions, rows: Dataset, run: Run) -> Failures:
    """`rows` has the inputs behind each prediction.

    A small tree finds the segments on half of the rows. The other half measures them, since a search among many
    segments always finds some that look bad by chance.
    """
    usable = np.flatnonzero(predictions.labelled() & (predictions.weights > 0))
    predictions, rows = predictions.take(usable), rows.take(usable)
    distinct, which = np.unique(predictions.row_numbers, return_inverse=True)
    if len(distinct) < FEWEST_ROWS:
        raise KauriError(
            f"To find where a model fails, at least {FEWEST_ROWS} held-out rows with a known target are needed. "
            f"There are {len(distinct)}."
        )
    misses = predictions.wrong() if predictions.classes else np.abs(predictions.decisions - predictions.actual)
    errors = np.asarray(misses, np.float64)
    data = _with_errors(rows, errors, predictions.weights)
    is_searched = (run.random().permutation(len(distinct)) < min(len(distinct) // 2, MOST_ROWS_SEARCHED))[which]
    least = max(SMALLEST_SEGMENT, int(SMALLEST_SHARE * is_searched.sum()))
    learner = CART(max_depth=MOST_CONDITIONS, min_leaf=least, min_split=2 * least, complexity=0.002, pruning="none")
    finder = learner.fit(data.take(is_searched), run.part(quiet=True))
    assert isinstance(finder, AnyTree)
    means = finder.answers[:, 0]
    # A node that is no worse than one above it adds a condition and no news.
    nodes = [node for node in range(1, len(means)) if means[node] > means[finder.tree.path_to(node)[:-1]].max()]
    is_measured = ~is_searched & np.isin(np.arange(len(which)), np.unique(which, return_index=True)[1])
    overall = float(errors[is_measured] @ shares(data.weights[is_measured]))
    segments = []
    for node in nodes:
        conditions = conditions_in(finder.tree, finder.schema, node)
        inside = np.logical_and.reduce([each.holds(data.columns[each.attribute]) for each in conditions])
        own, others = inside & is_measured, ~inside & is_measured
        if min(own.sum(), others.sum()) < 2:
            continue
        error, is_clear = _compared(errors, data.weights, own, others, len(nodes))
        if error > overall:
            text, share = rule_text(finder.tree, finder.schema, node), float(shares(data.weights)[inside].sum())
            segments.append(WeakSegment(text, np.unique(predictions.row_numbers[inside]), share, error, is_clear))
    segments.sort(key=lambda segment: (not segment.is_clear, -segment.error))
    return Failures(tuple(segments[:MOST_SEGMENTS]), overall, int(is_measured.sum()))


def _with_errors(rows: Dataset, errors: Floats, weights: Floats) -> Dataset:
    fields = [(rows.schema[index], rows.columns[index]) for index in rows.schema.inputs]
    (name,) = distinct_names(["error"], rows.schema.names)
    return Dataset.of([*fields, (Attribute(name, settled=True), errors)], weights / weights.mean())


def _compared(errors: Floats, weights: Floats, own: Bools, others: Bools, tests: int) -> tuple[float, bool]:
    """The segment's error, and whether a one-sided test with Bonferroni's rule tells it from the others'."""
    from scipy.special import stdtrit

    unit = errors.max() or 1.0  # so that squares cannot overflow
    means, variances, pooled = [], [], np.var(errors[own | others] / unit)
    for part in (own, others):
        scaled, portions = errors[part] / unit, shares(weights[part])
        means.append(scaled @ portions)
        variances.append(max(np.var(scaled), pooled) * (portions @ portions))
    margin = stdtrit(own.sum() - 1, 1 - (1 - CONFIDENCE) / tests) * np.sqrt(sum(variances))
    return float(means[0] * unit), bool(means[0] - means[1] > margin)
