"""The one rule table, and rules as text."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from algorithms.core import Array, Column, Lazy, Schema, Table, wording
from algorithms.core.tables import Picker
from algorithms.learners.rules.metrics import Metrics
from algorithms.learners.rules.rule import Rules


def rule_table(
    rules: Rules,
    schema: Schema,
    note: str = "",
    *,
    sentences: Sequence[str] | None = None,
    numbers: Array | None = None,
    then: Sequence[str] | None = None,
    extra: Sequence[Column] = (),
    all_metrics: bool = False,
    mined: bool = False,
    pick: Callable[[int], Picker] | None = None,
) -> Table:
    """`then` words the outcomes, where they are more than a class or a mean. A row picks what its rule covers."""
    if then is not None:
        outcome = Column("Then", then, sort_keys=None if schema.classes else rules.outcomes)
    elif schema.classes:
        outcome = Column("Then", rules.classes, labels=schema.classes)
    else:
        outcome = Column("Then", rules.outcomes, "number", f"The mean of {schema.target.name} in the rows covered.")
    columns = [
        Column("Rule", np.arange(1, len(rules) + 1) if numbers is None else numbers, "whole"),
        Column("If", rules.sentences(schema) if sentences is None else sentences),
        outcome,
        Column("Rows", rules.cover, "weight", "The training rows that the rule covers."),
    ]
    figures = _class_columns(rules, schema, all_metrics, mined) if schema.classes else _number_columns(rules)
    return Table("Rules", [*columns, *figures, *extra], note, pick=pick or (lambda rule: partial(rules.covers, rule)))


def _coverage(rules: Rules) -> Column:
    return Column("Coverage", rules.cover / (rules.totals.sum() or 1), "percent", "The share of all training rows.")


def _number_columns(rules: Rules) -> list[Column]:
    if rules.deviations is None:
        return [_coverage(rules)]
    return [_coverage(rules), Column("Deviation", rules.deviations, "number", "Of the target, in the rows covered.")]


def _class_columns(rules: Rules, schema: Schema, all_metrics: bool, mined: bool) -> list[Column]:
    metrics = Metrics.of(rules)
    known = np.where(rules.cover > 0, 1, np.nan)
    confidence = known * metrics.confidence
    columns = [
        Column("Confidence", confidence, "percent", "The rule's accuracy: the share of its rows that have the class."),
        Column("Classes", rules.counts, "classes", "The rows covered, by class.", schema.classes, metrics.confidence),
        Column("Lift", known * metrics.lift, "number", "Confidence over the class's share of all rows."),
    ]
    support = Column(
        "Support", metrics.support, "percent", "The share of all rows that are covered and have the class."
    )
    first, second = (support, _coverage(rules)) if mined else (_coverage(rules), support)
    if not all_metrics:
        return [first, *columns]
    return [
        first,
        *columns,
        second,
        Column("Laplace", metrics.laplace, "probability", "Confidence with 1 added to the count of each class."),
        Column("Conviction", metrics.conviction, "number", "How many times more often guessing the class would err."),
        Column("χ²", metrics.chi2, "number", "Of being covered against having the class."),
    ]


def outcome_text(rules: Rules, schema: Schema, rule: int) -> str:
    """`yes (5.0/1.0)`, with the weight covered and how much of it is wrong, or `12.5 (8.0)`."""
    figures = [rules.cover[rule]]
    if schema.classes and figures[0] - rules.hits[rule] > 1e-6:
        figures.append(figures[0] - rules.hits[rule])
    outcome = schema.classes[rules.classes[rule]] if schema.classes else wording.number(rules.outcomes[rule])
    return f"{outcome} ({'/'.join(map(wording.half_up, figures))})"


def record_text(rules: Rules, schema: Schema, rule: int) -> str:
    """The same in words."""
    if not schema.classes:
        return f"{wording.number(rules.outcomes[rule])}, from {wording.count(rules.cover[rule], 'row')}"
    return wording.record(schema.classes[rules.classes[rule]], rules.hits[rule], rules.cover[rule])


def rule_lines(rules: Rules, schema: Schema) -> Sequence[str]:
    sentences, target = rules.sentences(schema), schema.target.name
    return Lazy(len(rules), lambda r: f"{r + 1}. IF {sentences[r]} THEN {target} = {outcome_text(rules, schema, r)}")
