"""Everything that can be said about one node: why it is there, what it holds, and what else was tried."""

from dataclasses import replace
from functools import partial
from typing import Any, TypeGuard

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Floats, Note, Table, stats, wording
from algorithms.learners.trees.by_hand.offers import offers_for
from algorithms.learners.trees.growers.binary import Binary, Impurity
from algorithms.learners.trees.growers.contest import Contest
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.stops import Stops
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.structure.conditions import rule_text
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.learners.trees.structure.tree import LEAF
from workbench.views.base.viewer import Viewer
from workbench.views.data.histogram import histogram
from workbench.views.trees.by_hand import offer_table
from workbench.views.trees.contest import contest_table
from workbench.views.trees.equations import equation_table
from workbench.views.trees.pruning import ruling_table
from workbench.views.trees.retrace import learner_of, retrace
from workbench.views.trees.search import search_exhibit
from workbench.views.trees.splits import split_table, surrogate_table, trend_chart

THE_BEST = "(the best)"


def working_view(model: AnyTree, viewer: Viewer) -> list[Exhibit]:
    node = viewer.step("Node", 0, len(model.tree) - 1, 0)
    first: Any
    first, *others = working(model, node, viewer)
    if model.tree.attribute[node] != LEAF or _has_equations(model):  # otherwise the summary leads, and says where
        where = f"Where {rule_text(model.tree, model.schema, node)}." if node else "At the root."
        first = replace(first, note=f"{where} {first.note}".strip())
    return [first, *others]


def working(model: AnyTree, node: int, viewer: Viewer) -> list[Exhibit]:
    """The most useful exhibit comes first. Without the training rows, just what the model itself holds."""
    return _working(model, node, retrace(model, viewer), viewer)


def why_no_split(model: AnyTree, viewer: Viewer) -> str:
    """For a tree that is one leaf; empty without the training rows."""
    growth = retrace(model, viewer)
    if growth is None:
        return ""
    if len(growth.grown.tree) == 1:
        return _history(growth, 0, Viewer(viewer.run))[0]
    grown, curve, learner = f"It grew to {growth.grown.tree.leaves:,} leaves", model.curve, learner_of(model)
    setting = learner.without_pruning() if learner else ""
    if curve is not None and len(curve.leaves) == 1:
        return f"{grown}, but no split lowers the error by enough. To keep more splits, lower the option complexity."
    if not setting:
        return f"{grown}, but the splits did not lower the training error, so they were removed."
    reason = "pruning estimated that the splits do not help on new rows"
    if curve is not None and curve.judge:
        reason = (
            f"no larger tree had a {'clearly ' if curve.se else ''}lower {curve.judge.lower()} error, so it was pruned"
        )
    return f"{grown}, but {reason}. To keep the splits, set {setting}."


def pruned_working(model: AnyTree, node: int, viewer: Viewer) -> list[Exhibit]:
    """For a node of the unpruned tree that the model lacks: the ruling that removed it, and then its own story."""
    growth = retrace(model, viewer)
    assert growth is not None
    cut = next(above for above in reversed(growth.grown.tree.path_to(node)) if above in growth.place)
    rulings = [exhibit for ruling in growth.rulings if (exhibit := ruling_table(ruling, cut)) is not None]
    whole = Growth.unpruned_tree(growth.grown, growth.rows, growth.contest, growth.why_leaf)
    return [*rulings, *_working(growth.grown, node, whole, viewer)]


def _working(model: AnyTree, node: int, growth: Growth | None, viewer: Viewer) -> list[Exhibit]:
    rows = _rows_in(model, node, growth.rows if growth else viewer.training()) if viewer.has_training else None
    is_leaf = model.tree.attribute[node] == LEAF
    reason, rulings, choice = _history(growth, node, viewer) if growth else ("", [], [])
    if not growth and rows is not None and not is_leaf:
        choice = _rivals(model, node, rows, viewer)
    if is_leaf and rows is not None and model.origin.learner.startswith("HandTree("):
        offers = offers_for(rows, viewer.run)
        choice = [offer_table(offers, model.schema)] if offers else []
    if not is_leaf and not viewer.has_training:
        reason = "The competing splits need the training rows, which a saved model does not keep."
    summary = _summary(model, node, reason)
    contents = [] if is_leaf else [split_table(model, node), trend_chart(model, node), surrogate_table(model, node)]
    own = [equation_table(model, node)] if _has_equations(model) else []
    if is_leaf:
        story = [*own, summary, *rulings, *choice]
    else:
        story = [*choice, *own, *contents, *rulings, summary]
        story.insert(1, _split_histogram(model, node, rows) if rows else None)
    exhibits = [*story, None if rows is None else _row_table(rows)]
    return [exhibit for exhibit in exhibits if exhibit is not None]


def _has_equations(model: AnyTree) -> TypeGuard[ModelTree]:
    return isinstance(model, ModelTree) and model.linear


def _history(growth: Growth, node: int, viewer: Viewer) -> tuple[str, list[Exhibit | None], list[Exhibit | None]]:
    """Why the node is a leaf, what pruning found, and how its test was chosen."""
    grown, place, source = growth.grown, int(growth.place[node]), int(growth.source[node])
    rulings: list[Exhibit | None] = [ruling_table(ruling, place) for ruling in growth.rulings]
    tested, reason, note = int(grown.tree.attribute[source]), "", ""
    if tested == LEAF:
        reason = growth.why_leaf(source)
    elif growth.model.tree.attribute[node] == LEAF:
        reason = f"Pruning removed its test of {grown.schema[tested].name}."
    rows = _rows_in(grown, source, growth.rows)
    if not np.isclose(grown.tree.weight[source], growth.model.tree.weight[node]) or source != place:
        then = wording.count(grown.tree.weight[source], "row")
        note = f"These are the figures for the {then} that were here before a subtree was raised."
    if not len(rows) or grown.impurity()[source] <= 0:
        return reason, rulings, []
    contest = growth.contest(rows, viewer.run)
    if tested == LEAF and not reason:
        reason = "No split is good enough." if contest.splits else "The learner's options allow no split here."
    if not contest.splits:
        return reason, rulings, []
    return reason, rulings, [contest_table(contest, rows, tested, note), *_search(contest, rows, viewer)]


def _rivals(model: AnyTree, node: int, rows: Dataset, viewer: Viewer) -> list[Exhibit | None]:
    """For a tree whose own search cannot be repeated."""
    if not len(rows):
        return []
    impurity: Impurity = "entropy" if model.schema.classes else "variance"
    contest = Binary(impurity=impurity, stops=Stops()).contest(rows, viewer.run)
    contest = replace(contest, rule="These are the best two-way splits. The tree's own search may have differed.")
    return [contest_table(contest, rows, int(model.tree.attribute[node]), ""), *_search(contest, rows, viewer)]


def _search(contest: Contest, rows: Dataset, viewer: Viewer) -> list[Exhibit | None]:
    """How one attribute's split was found."""
    schema = rows.schema
    scanned = [i for i in contest.inputs if contest.details or not schema[i].is_nominal or i in contest.ordinal]
    ranked = [contest.splits[place].attribute for place in contest.ranking()]
    if not scanned:
        return []
    best = next((index for index in ranked if index in scanned), scanned[0])
    index = [best, *scanned][viewer.choice("Attribute", [THE_BEST, *(schema[i].name for i in scanned)])]
    return [search_exhibit(contest, rows, index)]


def _split_histogram(model: AnyTree, node: int, rows: Dataset) -> Exhibit:
    tree, index = model.tree, int(model.tree.attribute[node])
    bounds = [] if model.schema[index].is_nominal else tree.upper[tree.children(node)[:-1]].tolist()
    chart = histogram(rows, index, cuts=[bound for bound in bounds if np.isfinite(bound)])
    return replace(chart, title=f"Histogram of {chart.title}")


def _rows_in(model: AnyTree, node: int, data: Dataset) -> Dataset:
    weights = model.tree.reach(data, node) * data.weights
    return data.with_weights(weights).take(weights > 0)


def _summary(model: AnyTree, node: int, reason: str) -> Exhibit:
    tree, schema = model.tree, model.schema
    weight = tree.weight[node]
    share = f", {wording.percent(weight / tree.weight[0])} of all rows" if node else ""
    verb = "It predicts" if tree.attribute[node] == LEAF else "As a leaf it would predict"
    lines = [
        f"{rule_text(tree, schema, node) or 'The root'}: {wording.count(weight, 'row')}{share}.",
        f"{verb} {model.answer_text(node)}.",
        *(line.replace("\n", " ") + "." for line in model.node_lines(node)),
        reason,
    ]
    title, note = f"Node {node}", " ".join(filter(None, lines))
    if not schema.classes or weight <= 0:
        return Note(title, note)
    counts = tree.counts[node]
    columns = [
        Column("Class", schema.classes),
        Column("Rows", counts, "weight"),
        Column("Share", counts / weight, "share"),
    ]
    table = Table(title, columns, f"{note} {_impurities(counts)}", [int(model.verdicts[node])])
    return replace(table, pick=lambda code: partial(model.holds, node, code=code))


def _impurities(counts: Floats) -> str:
    return f"Entropy {wording.number(float(stats.entropy(counts)))}, Gini {wording.number(float(stats.gini(counts)))}."


def _row_table(rows: Dataset) -> Table:
    schema = rows.schema
    columns = [Column("Row", rows.row_numbers, "whole")]
    if (rows.weights != 1).any():
        columns.append(
            Column("Weight", rows.weights, "number", "A row with a missing value is divided among branches.")
        )
    columns += [Column.of(schema[index], rows.columns[index]) for index in (schema.require_target(), *schema.inputs)]
    return Table("Rows", columns, row_numbers=rows.row_numbers)
