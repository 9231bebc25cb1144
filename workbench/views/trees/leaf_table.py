"""A tree's leaves in the table of rules."""

from functools import partial

from algorithms.core import Lazy, Run, Table
from algorithms.learners.rules.from_tree import leaf_rules
from algorithms.learners.trees.structure.model import AnyTree, NumberTree
from workbench.views.rules.table import rule_table


def leaf_table(model: AnyTree, run: Run) -> Table:
    """A rule picks the rows that reach its leaf, even in part."""
    deviations = model.deviations[:, 0] if isinstance(model, NumberTree) else None
    rules, leaves = leaf_rules(model.tree, model.schema, model.verdicts, run, deviations)
    return rule_table(
        rules,
        model.schema,
        "One rule for each leaf that has training rows.",
        then=Lazy(len(leaves), lambda rule: model.answer_text(int(leaves[rule]))),
        pick=lambda rule: partial(model.holds, int(leaves[rule])),
    )
