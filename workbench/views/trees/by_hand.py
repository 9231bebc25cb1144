"""What helps the user to choose the split of a node."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.core import Column, Dataset, KauriError, Schema, Table, wording
from algorithms.learners.trees.by_hand.building import BuiltTree
from algorithms.learners.trees.by_hand.offers import SplitOffer, offer_of
from algorithms.learners.trees.by_hand.questions import split_of
from algorithms.learners.trees.by_hand.writing import Question, read_question
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.learners.trees.structure.tree import LEAF
from workbench.views.base.charts import Chart
from workbench.views.data.histogram import histogram


def offer_table(offers: Sequence[SplitOffer], schema: Schema) -> Table:
    gains = [offer.gain for offer in offers]
    if schema.classes:
        merit = Column("Gain", gains, "probability", "The entropy that the split removes, in bits. More is better.")
    else:
        merit = Column("Variance removed", gains, "share", "The share of the node's variance. More is better.")
    splits = Column("Split", [str(offer.question) for offer in offers])
    return Table("Competing splits", [splits, merit, Column("Branches", [offer.branches for offer in offers], "whole")])


def typed_question(text: str, rows: Dataset) -> Question:
    """A split that sends these rows down at least two branches, or an error that says what is wrong."""
    question = Question(text.strip()) if text.strip() in rows.schema.names else read_question(text)
    split = split_of(question, rows.schema)
    taken = split.taken(rows)
    taken = taken[taken >= 0]
    if not len(taken):
        raise KauriError(f"No row in this node has a value for {wording.quoted(question.name)}.")
    if (taken == taken[0]).all():
        raise KauriError("This split would send all the rows of this node down one branch.")
    return replace(question, name=rows.schema[split.attribute].name)


def split_preview(question: Question, rows: Dataset) -> Chart:
    """The node's rows by the attribute, with the cut and what it gains."""
    split, gain = split_of(question, rows.schema), offer_of(question, rows).gain
    chart = histogram(rows, split.attribute, cuts=[] if split.uppers is None else [float(split.uppers[0])])
    if rows.schema.classes:
        note = f"This split gains {gain:.3f} bits."
    else:
        note = f"This split removes {wording.percent(gain)} of the variance."
    unnamed = [replace(series, name="") for series in chart.series]  # the tree's legend has the same colours
    return replace(chart, series=unnamed, note=note)


def progress_text(built: BuiltTree) -> str:
    model, tree = built.model, built.model.tree
    leaves, size = tree.attribute == LEAF, wording.count(tree.leaves, "leaf", "leaves")
    if isinstance(model, TreeModel):
        right = tree.counts[leaves, model.majorities[leaves]].sum() / tree.weight[0]
        return f"With {size}, the accuracy on the training rows is {wording.percent(right)}."
    deviance = model.impurity()
    removed = max(1 - deviance[leaves].sum() / deviance[0], 0) if deviance[0] else 0.0
    return f"With {size}, the tree removes {wording.percent(removed)} of the variance of the training rows."


def node_remark(built: BuiltTree, node: int) -> str:
    finisher, is_leaf = built.finisher_of(node), built.questions[node] is None
    if finisher is None:
        return "" if is_leaf else "A new split here replaces everything below this node."
    if is_leaf and node in built.finishers:
        return f"{finisher.name} found no split that is worth making here."
    return f"{finisher.name} grew this branch. If you change a part, its other splits stay as they are."
