"""A few rows, each with the reasons for its prediction."""

import math
from dataclasses import replace

import numpy as np

from algorithms.core import Explanation, Model, Predictions, Run, wording
from algorithms.core.matching import conform
from algorithms.evaluation.returns import places_of
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.one_r import OneRModel
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.meta.wrappers.layers import calibrated_part
from workbench.state.reasoning import reasoner_of
from workbench.state.report.blocks import Block, Heading, Paragraph, ReportTable
from workbench.state.report.finding import size_text, value_text
from workbench.state.report.workings import LONGEST_RULE, has_formulas
from workbench.state.results import Result

MOST_REASONS = 5


def examples(result: Result, run: Run, level: int) -> list[Block]:
    predictions, inner = result.predictions, result.model.inner
    if predictions is None or result.tested is None or not len(predictions):
        return []
    by_rules = isinstance(inner, AnyTree | RuleModel | OneRModel) and not has_formulas(inner)
    notes = (
        []
        if by_rules
        else ["A value's effect is how far it moves this row's prediction away from the average prediction."]
    )
    if result.evaluation and result.evaluation.protocol.resamples:
        notes.insert(0, "Each row was predicted by a model that had not seen it, so details can differ from above.")
    blocks: list[Block] = [Heading("Some rows, explained", level), *([Paragraph(" ".join(notes))] if notes else [])]
    for place in _chosen(predictions):
        part, number = run.part(0, quiet=True), int(predictions.row_numbers[place])
        model = result.scorer(place, part)
        blocks.append(Paragraph(_story(predictions, place), "strong"))
        if not by_rules:
            blocks.append(_values(result, model, place, part))
        elif explanation := result.explain_row(model, number, part):
            if calibrated_part(model) and len(explanation.terms) == 2:  # one rule, and the calibration
                explanation = replace(explanation, terms=explanation.terms[:1])
            blocks.append(_rules(explanation, _said(predictions, place)))
    return blocks


def _chosen(predictions: Predictions) -> list[int]:
    """Typical rows of the commonest and the rarest answer, or a low and a high one; and then a mistake."""
    decisions, known = predictions.decisions, predictions.labelled()
    if predictions.classes:
        wrong = predictions.wrong()
        answers, counts = np.unique(decisions[~wrong], return_counts=True)
        ends = answers[np.argsort(counts, kind="stable")[[0, -1]]] if len(answers) else answers
        groups = [np.flatnonzero(rows) for rows in (*(~wrong & (decisions == code) for code in ends), wrong)]
        sureness = predictions.scores.max(axis=1)
        places = [rows[np.argsort(sureness[rows], kind="stable")[len(rows) // 2]] for rows in groups if len(rows)]
    else:
        order, misses = np.argsort(decisions, kind="stable"), np.where(known, abs(decisions - predictions.actual), 0)
        places = [order[len(order) // 4], order[3 * len(order) // 4], misses.argmax()]
    return list(dict.fromkeys(map(int, places)))


def _said(predictions: Predictions, place: int) -> int:
    """The column of scores that the answer is about."""
    if not predictions.classes:
        return 0
    return int(
        predictions.decisions[place] if predictions.decisions[place] >= 0 else predictions.scores[place].argmax()
    )


def _story(predictions: Predictions, place: int) -> str:
    names = ", ".join(f"{each.name} {each.text(column[place])}" for each, column in predictions.identifiers)
    row = f"Row {predictions.row_numbers[place]:,}" + (f" ({wording.shorten(names)})" if names else "")
    decision, actual, target = predictions.decisions[place], predictions.actual[place], predictions.target
    if not predictions.classes:
        truth = "" if math.isnan(actual) else f", and it really was {value_text(actual, target)}"
        said = value_text(decision, target)
        if predictions.low is not None and predictions.high is not None and not math.isnan(predictions.low[place]):
            said += f" ({value_text(predictions.low[place], target)} to {value_text(predictions.high[place], target)})"
        return f"{row}: the model predicts {said}{truth}."
    scores = predictions.scores[place]
    enough = ", enough to act on" if scores[decision] < scores.max() - 0.01 else ""
    chance = f" (probability {scores[decision]:.0%}{enough})" if decision >= 0 else ""
    truth = ", which is right" if actual == decision else f", but it really was {wording.quoted(target.text(actual))}"
    return f"{row}: the model predicts {predictions.answer_text(place)}{chance}{truth if actual >= 0 else ''}."


def _rules(explanation: Explanation, said: int) -> Block:
    terms, outputs = explanation.terms, explanation.outputs
    labels = [wording.shorten(term.label, LONGEST_RULE) for term in terms]
    if len(terms) == 1:
        return Paragraph(explanation.headline if labels[0] == "Default" else f"Reason: {labels[0]}.")
    amounts = np.array([term.amounts for term in terms])
    order = np.argsort(-np.abs(amounts[:, said]), kind="stable")[:MOST_REASONS]
    first = "Rules that cover it" if len(order) == len(terms) else "The strongest rules that cover it"
    if len(outputs) == 1:
        return ReportTable([first, "Adds"], [[labels[at], wording.number(amounts[at, 0])] for at in order])
    shares = amounts[:, said] / (amounts.sum() or 1)
    return ReportTable(
        [first, f"Adds to {wording.quoted(outputs[said])}"], [[labels[at], f"{shares[at]:.0%}"] for at in order]
    )


def _values(result: Result, model: Model, place: int, run: Run) -> Block:
    """For any model: the row's own values that move its answer most."""
    predictions, tested, schema = result.predictions, result.tested, model.schema
    assert predictions is not None and tested is not None
    own = tested.take(places_of(predictions.row_numbers[[place]], tested))
    rows, said = conform(own, schema, model.uses(), run, schema.names), _said(predictions, place)
    found = reasoner_of(result, model, run).reasons(rows, run, said if schema.classes else None)
    effects, used = found.amounts[0], [schema.index(name) for name in found.attributes]
    least = 0.005 if predictions.classes else 0.01 * np.abs(effects).max(initial=0)
    lines = []
    for at in np.argsort(-np.abs(effects), kind="stable")[:MOST_REASONS]:
        attribute, size = schema[used[at]], abs(effects[at])
        if size > least:
            value = wording.shorten(attribute.short_text(rows.columns[used[at]][0], "missing"))
            change = wording.count(round(100 * size), "point") if schema.classes else size_text(size, schema.target)
            lines.append(
                [f"{attribute.name} is {value}", f"{'raises' if effects[at] > 0 else 'lowers'} it by {change}"]
            )
    if not lines:
        return Paragraph("No single value changes this prediction much.")
    what = f"the probability of {wording.quoted(schema.classes[said])}" if schema.classes else "the prediction"
    return ReportTable(["What matters most", f"Effect on {what}"], lines)
