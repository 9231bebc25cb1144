"""A list of rules as segments: each holds the rows that its rule decides, and the last those that meet none."""

from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Ints, Lazy, Run, stats
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.rule import NO_RULE
from workbench.views.base.viewer import Viewer
from workbench.views.trees.response import Figures, Response
from workbench.views.trees.samples import HELD_OUT_TEXT, TRAINING, TRAINING_TEXT, chosen_fold
from workbench.views.trees.segments import segment_exhibits

MOST_RULES_NAMED = 4


class _Overlap(NamedTuple):
    """Of all the rows that meet one rule's conditions."""

    taken_by: list[int]  # the earlier rules that decide some of them
    weight: float
    mean: float


def rule_segments_view(whole_model: RuleModel, viewer: Viewer) -> list[Exhibit]:
    response = Response.chosen(whole_model, whole_model.rules.totals, viewer)
    held_out = (viewer.has_held_out or len(viewer.folds) > 0) and viewer.choice("Rows", [TRAINING, "held-out"]) == 1
    model, rows, note = whole_model, viewer, HELD_OUT_TEXT if held_out else TRAINING_TEXT
    if held_out and not viewer.has_held_out:
        model, rows, which = chosen_fold(whole_model, viewer)
        note = f"These figures are for the held-out rows of {which}. The rules were learnt without these rows."
    if model.exclusive:
        counts = np.vstack([model.with_default.counts, model.rules.totals])
        trained = response.of_counts(counts)
    else:
        trained = _figures(model, response, rows.training(), viewer.run)
    figures = _figures(model, response, rows.held_out(), viewer.run) if held_out else trained
    used = np.flatnonzero((trained.weight + figures.weight)[:-1] > 0)
    # Always by the training response: an order taken from held-out rows would flatter their gains.
    order = used[np.lexsort([-trained.weight[used], -trained.mean[used]])]
    shown = np.where(order == len(model.rules), NO_RULE, order)
    overlaps = None
    if held_out or rows.has_training:
        overlaps = _overlaps(model, shown, response, rows.held_out() if held_out else rows.training(), viewer.run)

    def describe(row: int) -> str:
        rule = int(shown[row])
        return _description(model, rule, list(range(rule)) if overlaps is None else overlaps[row].taken_by)

    names = [Column("Rule", order + 1, "whole"), Column("Segment", Lazy(len(shown), describe))]
    note += " A row belongs to the first rule that covers it."
    if held_out:
        note += " Sorted by the response in training."
    details = [] if overlaps is None else _alone_columns(overlaps, response)
    pick = (lambda row: partial(model.rows_decided, int(shown[row]))) if model is whole_model else None
    segments, whole = figures.at(order), figures.at(-1)
    return segment_exhibits(viewer, model.schema, response, names, segments, whole, note, pick, details=details)


def _description(model: RuleModel, rule: int, taken_by: list[int]) -> str:
    """The segment's figures are true of exactly these words."""
    if rule == NO_RULE:
        return "rows that no rule covers"
    sentences = model.rules.sentences(model.schema)
    if not taken_by:
        return sentences[rule]
    if len(taken_by) == 1:
        return f"{sentences[rule]}, but not ({sentences[taken_by[0]]})"
    if len(taken_by) > MOST_RULES_NAMED:
        return f"{sentences[rule]}, but none of rules 1 to {taken_by[-1] + 1}"
    return f"{sentences[rule]}, but none of rules {', '.join(str(earlier + 1) for earlier in taken_by)}"


def _overlaps(model: RuleModel, shown: Ints, response: Response, data: Dataset, run: Run) -> list[_Overlap]:
    values, prepared = response.values(data), model.prepared(data)
    first, overlaps = model.rules.first_match(prepared, run), []
    for rule in shown.tolist():
        run.check()
        met = np.flatnonzero(first == NO_RULE if rule == NO_RULE else model.rules.covers(rule, prepared))
        taken_by = [earlier for earlier in np.unique(first[met]).tolist() if earlier != rule]
        mean, _ = stats.mean_and_deviation(values[met], data.weights[met])
        overlaps.append(_Overlap(taken_by, float(data.weights[met].sum()), mean))
    return overlaps


def _alone_columns(overlaps: list[_Overlap], response: Response) -> list[Column]:
    meaning = "For all the rows that this rule covers, including those that an earlier rule decides."
    weights, means = np.array([each.weight for each in overlaps]), np.array([each.mean for each in overlaps])
    if response.is_class:
        alone = Column("Response alone", means, "percent", meaning)
    else:
        alone = Column("Mean alone", means, "number", meaning)
    return [Column("Rows alone", weights, "weight", meaning), alone]


def _figures(model: RuleModel, response: Response, data: Dataset, run: Run) -> Figures:
    """The weight, mean and deviation by rule, then for the default, then of all rows."""
    size, values = len(model.rules) + 1, response.values(data)
    segments = model.rules.first_match(model.prepared(data), run) % size
    centre, unit = (0.0, 1.0) if response.is_class else stats.mean_and_deviation(values, data.weights)
    standard = (values - centre) / (unit or 1)
    by_segment = (np.bincount(segments, data.weights * standard**power, size) for power in range(3))
    weight, sums, squares = (np.append(each, each.sum()) for each in by_segment)
    return Figures.of_sums(weight, sums, squares, centre, unit)
