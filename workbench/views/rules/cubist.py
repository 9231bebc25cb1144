"""Cubist's rules, their equations, and how much they use each attribute."""

from functools import partial

import numpy as np

from algorithms.core import Bools, Column, Dataset, Exhibit, Explanation, Lazy, Run, Table, wording
from algorithms.learners.rules.cubist.model import HOW_RULES_DECIDE, CubistModel
from algorithms.learners.rules.cubist.rule_set import RuleSet
from workbench.views.base.viewer import Viewer
from workbench.views.trees.equations import term_columns

MOST_EQUATIONS_EXPLAINED = 3


def committee_view(model: CubistModel, viewer: Viewer) -> list[Exhibit]:
    member = _chosen_member(model, viewer)
    rules = member.rules

    def covered(rule: int, data: Dataset) -> Bools:
        return rules.covers(rule, model.filled(data))

    columns = [
        Column("Rule", np.arange(1, len(rules) + 1), "whole"),
        Column("Rows", rules.cover, "weight", "The training rows that the rule covers.", key="rows"),
        Column("Mean", rules.outcomes, "number", "The mean of the target in the rows covered."),
        Column("Range", Lazy(len(rules), partial(model.range_text, member)), sort_keys=member.ranges[:, 0]),
        Column("Error", member.errors, "number", "The mean absolute error, as estimated for new rows."),
        Column("If", rules.sentences(model.schema), key="if"),
        Column(
            "Then",
            Lazy(len(rules), lambda rule: model.written(member, rule).text()),
            sort_keys=rules.outcomes,
            key="then",
        ),
    ]
    note = f"{HOW_RULES_DECIDE} The terms that contribute most come first."
    return [Table("Rules, sorted by their mean", columns, note, pick=lambda rule: partial(covered, rule))]


def equation_view(model: CubistModel, viewer: Viewer) -> list[Exhibit]:
    member = _chosen_member(model, viewer)
    sentences = member.rules.sentences(model.schema)
    rule = viewer.choice("Rule", [f"{r + 1}. {wording.shorten(sentences[r])}" for r in range(len(member))])
    note = f"If {sentences[rule]}: {model.heading(member, rule)}."
    return [Table(f"Rule {rule + 1}", term_columns(model.written(member, rule)), note)]


def usage_view(model: CubistModel, viewer: Viewer) -> list[Exhibit]:
    tested, fitted = model.usage(viewer.run)
    inputs = np.array(model.schema.inputs, dtype=np.int64)
    order = inputs[np.lexsort(-np.round([fitted[inputs], tested[inputs]], 9))]
    columns = [
        Column("Attribute", [model.schema[index].name for index in order]),
        Column("In conditions", tested[order], "share"),
        Column("In equations", fitted[order], "share"),
    ]
    return [
        Table(
            "How the rules use each attribute", columns, "Each rule is weighted by the number of rows that it covers."
        )
    ]


def _chosen_member(model: CubistModel, viewer: Viewer) -> RuleSet:
    return model.members[viewer.step("Member", 1, len(model.members), 1) - 1 if len(model.members) > 1 else 0]


def worked_equations(model: CubistModel, case: Dataset, run: Run) -> list[Table]:
    """The equations of the first rules that one row meets, with its values put in."""
    filled, tables = model.filled(case), list[Table]()
    for number, member in enumerate(model.members, 1):
        prefix = f"Member {number}: " if len(model.members) > 1 else ""
        met = np.flatnonzero(member.rules.matches(filled, run)[:, 0])
        for rule in met[: MOST_EQUATIONS_EXPLAINED - len(tables)].tolist():
            tables.append(_worked(model, member, rule, case, f"{prefix}Rule {rule + 1}'s equation"))
    return tables


def _worked(model: CubistModel, member: RuleSet, rule: int, case: Dataset, title: str) -> Table:
    table = Explanation("", model.outputs, model.written(member, rule).amounts(case)).table()
    labels = Column("Part", [*table.columns[0].values[:-1], "Sum"])
    return Table(title, [labels, *table.columns[1:]], highlight=table.highlight)
