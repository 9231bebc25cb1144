"""A tree's leaves as rules."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.core import Array, Bools, Dataset, Ints, Lazy, Run, Schema, Table
from algorithms.core.conditions import Antecedent, merged
from algorithms.learners.rules.rule import Rules
from algorithms.learners.rules.table import rule_table
from algorithms.learners.trees.structure.conditions import condition_into
from algorithms.learners.trees.structure.tree import LEAF, Tree


def leaf_rules(
    tree: Tree, schema: Schema, outcomes: Array, run: Run, deviations: Array | None = None
) -> tuple[Rules, Ints]:
    """A rule for each leaf that has rows, in reading order, and those leaves. The arrays are by node."""
    path: list[Antecedent] = [()]
    nodes, antecedents = [], []
    for node, depth in tree.walk():
        run.check()
        if tree.weight[node] > 0 and node:
            path[depth:] = [merged([*path[depth - 1], condition_into(tree, schema, node)])]
        if tree.weight[node] > 0 and tree.attribute[node] == LEAF:
            nodes.append(node)
            antecedents.append(path[depth])
    leaves = np.array(nodes, dtype=np.int64)
    spreads = None if deviations is None else deviations[leaves]
    return Rules.of(antecedents, outcomes[leaves], tree.counts[leaves], tree.counts[0], spreads), leaves


def leaf_table(
    tree: Tree,
    schema: Schema,
    answer_text: Callable[[int], str],
    run: Run,
    outcomes: Array,
    deviations: Array | None = None,
) -> Table:
    """A rule picks the rows that reach its leaf, even in part."""
    rules, leaves = leaf_rules(tree, schema, outcomes, run, deviations)

    def rows_in(leaf: int, data: Dataset) -> Bools:
        return tree.reach(data, leaf) > 0

    table = rule_table(
        rules,
        schema,
        "One rule for each leaf that has training rows.",
        then=Lazy(len(leaves), lambda rule: answer_text(int(leaves[rule]))),
        pick=lambda rule: lambda data: rows_in(int(leaves[rule]), data),
    )
    if schema.classes:
        return table
    columns = [replace(c, sort_keys=rules.outcomes) if c.title == "Then" else c for c in table.columns]
    return replace(table, columns=columns)
