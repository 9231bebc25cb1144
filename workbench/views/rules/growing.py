"""How RIPPER grew one rule, a condition at a time, and then pruned it."""

from functools import partial

import numpy as np

from algorithms.core import Column, Exhibit, Note, Table, wording
from algorithms.core.conditions import sentence
from algorithms.learners.rules.ripper.growing import RuleHistory, RuleOrigin
from algorithms.learners.rules.ripper.learner import RipperModel
from algorithms.learners.rules.rule import Rules
from workbench.views.base.viewer import Viewer

ORIGINS: dict[RuleOrigin, str] = {
    "built": "",
    "replaced": " This rule replaced an earlier one, because it made the description shorter.",
    "revised": " This rule was grown on from an earlier one, whose conditions come first.",
}


def growing_view(model: RipperModel, viewer: Viewer) -> list[Exhibit]:
    if not len(model.rules):
        return [Note("Growing", "No rule was worth its length, so the default decides every row.")]
    rule = viewer.step("Rule", 1, len(model.rules), 1) - 1
    history = model.histories[rule]
    grown = len(history.grown)
    last = grown + 1 if history.pruning[0, 1] > 0 else grown
    step = viewer.step("Step", 1, last, last)
    lines = min(step, grown) + 1
    label = model.schema.classes[model.rules.classes[rule]]
    texts = [condition.text(model.schema) for condition in history.grown]
    gains = np.append(np.nan, history.gains)
    columns = [
        Column("Condition", [sentence([]), texts[0], *(f"and {text}" for text in texts[1:])][:lines]),
        Column("Rows", history.growing[:lines, 1], "weight", "The growing rows that meet the conditions so far."),
        Column("Right", history.growing[:lines, 0], "weight", "Those of them that have the rule's class."),
        Column("Gain", gains[:lines], "number", "The right rows, times the bits by which their share rose."),
    ]
    if step > grown:
        columns += _pruning_columns(history)
        note, stressed = _pruning_note(history), history.kept
    else:
        note, stressed = f"Growing adds the condition with the highest gain for {wording.quoted(label)}.", step
    prefixes = [history.grown[:length] for length in range(lines)]
    rules = Rules.of(prefixes, np.zeros(lines), np.zeros(lines), np.zeros(1))
    title = f"Rule {rule + 1} for {wording.quoted(label)}, step {step} of {last}"
    note += ORIGINS[history.origin]
    return [Table(title, columns, note, highlight=[stressed], pick=lambda line: partial(rules.covers, line))]


def _pruning_columns(history: RuleHistory) -> list[Column]:
    if history.origin == "built":
        worth = "(right + 1) / (rows + 2), on the pruning rows."
    else:
        worth = "The accuracy on the pruning rows that no other rule of the class covers."
    return [
        Column("Pruning rows", history.pruning[:, 1], "weight", "The rows set aside that meet the conditions so far."),
        Column("Pruning right", history.pruning[:, 0], "weight", "Those of them that have the rule's class."),
        Column("Worth", history.worth, "probability", worth),
    ]


def _pruning_note(history: RuleHistory) -> str:
    if not history.pruning[0, 0]:
        return "No pruning row has the class, so all the conditions stay."
    cut = len(history.grown) - history.kept
    outcome = f"It cuts the last {wording.count(cut, 'condition')}." if cut else "It cuts nothing here."
    return f"Pruning ends the rule where its worth on the rows set aside is highest. {outcome}"
