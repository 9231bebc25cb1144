"""Say where a tree's figures count rows that lack a value which the conditions test."""

from collections.abc import Callable

import numpy as np

from algorithms.core import Dataset, Floats, Run, wording
from algorithms.learners.trees.structure.conditions import conditions_in, rule_text
from algorithms.learners.trees.structure.model import AnyTree
from workbench.views.base.viewer import Viewer


def missing_remark(model: AnyTree, viewer: Viewer) -> str:
    """Empty where the conditions tell the whole story."""
    if model.tree.null_is_label or len(model.tree) == 1:
        return ""
    if viewer.has_training and not _incomplete(model, viewer.training()):
        return ""
    return "The figures include rows where a tested value is missing. Such a row may be divided among branches."


def node_describer(model: AnyTree, rows: Dataset | None, run: Run) -> Callable[[int], str]:
    """Gives a node's conditions, and names the missing values with which some of these rows reach it."""
    tree, schema = model.tree, model.schema
    incomplete = [] if rows is None else _incomplete(model, rows)

    def gaps(part: Dataset) -> Floats:
        return np.column_stack([part.weights * ~part.known(index) for index in incomplete])

    arrived = {}
    if rows is not None and incomplete:
        arrived = dict(zip(incomplete, tree.tally(rows, gaps, run).T > 0, strict=True))

    def describe(node: int) -> str:
        text = rule_text(tree, schema, node) or "All rows"
        strict = [each.attribute for each in conditions_in(tree, schema, node) if not each.or_null]
        lacking = [schema[index].name for index in strict if index in arrived and arrived[index][node]]
        return f"{text}, plus some rows with missing {wording.listing(lacking, 3)}" if lacking else text

    return describe


def _incomplete(model: AnyTree, rows: Dataset) -> list[int]:
    tested = np.unique(model.tree.attribute[model.tree.attribute >= 0])
    return [index for index in tested.tolist() if not rows.known(index).all()]
