"""The one table of rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Array, Column, Ints, Lazy, Schema, Table
from algorithms.core.tables import Picker
from algorithms.learners.rules.metrics import Metrics
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.rule import NO_RULE, Rules
from algorithms.unsupervised.associations.model import AprioriModel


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
        outcome = Column("Then", then, sort_keys=None if schema.classes else rules.outcomes, key="then")
    elif schema.classes:
        outcome = Column("Then", rules.classes, labels=schema.classes, key="then")
    else:
        outcome = Column(
            "Then", rules.outcomes, "number", f"The mean of {schema.target.name} in the rows covered.", key="then"
        )
    columns = [
        Column("Rule", np.arange(1, len(rules) + 1) if numbers is None else numbers, "whole"),
        Column("If", rules.sentences(schema) if sentences is None else sentences, key="if"),
        outcome,
        Column("Rows", rules.cover, "weight", "The training rows that the rule covers.", key="rows"),
    ]
    figures = _class_columns(rules, schema, all_metrics, mined) if schema.classes else _number_columns(rules)
    return Table("Rules", [*columns, *figures, *extra], note, pick=pick or (lambda rule: partial(rules.covers, rule)))


def _coverage(rules: Rules) -> Column:
    return Column(
        "Coverage",
        rules.cover / (rules.totals.sum() or 1),
        "percent",
        "The share of all training rows that the rule covers.",
    )


def _number_columns(rules: Rules) -> list[Column]:
    if rules.deviations is None:
        return [_coverage(rules)]
    return [
        _coverage(rules),
        Column("Deviation", rules.deviations, "number", "The standard deviation of the target in the rows covered."),
    ]


def _class_columns(rules: Rules, schema: Schema, all_metrics: bool, mined: bool) -> list[Column]:
    metrics = Metrics.of(rules)
    known = np.where(rules.cover > 0, 1, np.nan)
    confidence = known * metrics.confidence
    columns = [
        Column("Confidence", confidence, "percent", "The rule's accuracy: the share of its rows that have the class."),
        Column(
            "Classes",
            rules.counts,
            "classes",
            "The rows covered, by class.",
            schema.classes,
            metrics.confidence,
            key="classes",
        ),
        Column(
            "Lift",
            known * metrics.lift,
            "number",
            "The confidence divided by the class's share of all rows. Above 1 is better than guessing.",
        ),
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
        _leverage(metrics),
        Column(
            "Conviction",
            metrics.conviction,
            "number",
            "The error rate of always predicting the class, divided by the rule's error rate.",
        ),
        Column(
            "χ²",
            metrics.chi2,
            "number",
            "The χ² statistic for the relation between being covered and having the class.",
        ),
    ]


def _leverage(metrics: Metrics) -> Column:
    meaning = "The support, minus the support that is expected if If and Then were independent."
    return Column("Leverage", metrics.leverage, "probability", meaning)


def association_table(model: AprioriModel, shown: Ints, note: str) -> Table:
    """For rules with items on both sides. A row picks the rows that hold all of its items."""
    every, units = model.metrics, f"{model.unit}s"
    metrics = replace(every, cover=every.cover[shown], hits=every.hits[shown], class_total=every.class_total[shown])
    failing = "How many times more often the rule would be wrong if If and Then were independent."
    columns = [
        Column("Rule", shown + 1, "whole"),
        Column("If", model.texts(model.left[shown]), key="if"),
        Column("Then", model.texts(model.right[shown]), key="then"),
        Column("Count", metrics.hits, "weight", f"The number of {units} where both If and Then are true.", key="rows"),
        Column("Support", metrics.support, "percent", f"The share of all {units} where both If and Then are true."),
        Column(
            "Confidence",
            metrics.confidence,
            "percent",
            f"Of the {units} where If is true, the share where Then is true too.",
        ),
        Column(
            "Lift",
            metrics.lift,
            "number",
            f"The confidence divided by the share of all {units} where Then is true. Above 1 is better than guessing.",
        ),
        _leverage(metrics),
        Column("Conviction", metrics.plain_conviction, "number", failing),
    ]
    return Table("Rules", columns, note, pick=lambda row: partial(model.rows_with, int(model.both[shown[row]])))


def model_table(model: RuleModel, chosen: Ints | None = None, *, all_metrics: bool = False) -> Table:
    """Of those rules, or of all of them and the default."""
    every = np.arange(len(model.rules))
    shown = chosen if chosen is not None else np.append(every, NO_RULE) if model.has_default else every
    votes = Column("Vote", np.append(model.votes, np.nan)[shown], "number", "The weight of the rule's vote.")
    return rule_table(
        model.with_default.take(shown),
        model.schema,
        model.remarks(),
        sentences=_sentences(model, shown),
        numbers=np.where(shown == NO_RULE, len(model.rules), shown) + 1,
        extra=[votes] if model.strategy in ("votes", "means") else [],
        all_metrics=all_metrics,
        mined=model.mined,
        pick=lambda row: partial(model.rows_decided if model.exclusive else model.rows_met, int(shown[row])),
    )


def _sentences(model: RuleModel, shown: Ints) -> Lazy:
    texts = model.rules.sentences(model.schema)

    def text(row: int) -> str:
        rule = shown[row]
        if rule == NO_RULE:
            return "otherwise"
        # The figures beside it must be true of these words.
        return f"{texts[rule]}, and no earlier rule covers the row" if model.exclusive and rule else texts[rule]

    return Lazy(len(shown), text)
