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
    "revised": " This rule extends an earlier one, whose conditions come first.",
}


def growing_view(model: RipperModel, viewer: Viewer) -> list[Exhibit]:
    if not len(model.rules):
        return [Note("Growing", "No rule was good enough for its length, so every row gets the default prediction.")]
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
        Column("Correct", history.growing[:lines, 0], "weight", "How many of these rows have the rule's class."),
        Column(
            "Gain",
            gains[:lines],
            "number",
            "FOIL's gain: the number of correct rows, times the rise in log2 of the accuracy.",
        ),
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
        Column(
            "Pruning rows",
            history.pruning[:, 1],
            "weight",
            "The held-out pruning rows that meet the conditions so far.",
        ),
        Column("Pruning correct", history.pruning[:, 0], "weight", "How many of these rows have the rule's class."),
        Column("Worth", history.worth, "probability", worth),
    ]


def _pruning_note(history: RuleHistory) -> str:
    if not history.pruning[0, 0]:
        return "No pruning row has the class, so all the conditions stay."
    cut = len(history.grown) - history.kept
    outcome = f"It removes the last {wording.count(cut, 'condition')}." if cut else "It removes nothing here."
    return f"Pruning ends the rule where its worth on the pruning rows is highest. {outcome}"
