"""The equations of a model tree as tables."""

from functools import partial

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Lazy, Table, wording
from algorithms.learners.trees.model_trees import smoothing
from algorithms.learners.trees.model_trees.equations import Written
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.structure.text import branch_text
from algorithms.learners.trees.structure.tree import LEAF
from workbench.views.base.viewer import Viewer


def equations_view(model: ModelTree, viewer: Viewer) -> list[Exhibit]:
    raw = not (model.smoothing and viewer.switch("Smoothed", True))
    leaves = model.leaves
    equations = Lazy(len(leaves), lambda row: model.written(leaves[row], raw=raw).text())
    columns = [
        Column("LM" if model.linear else "Leaf", np.arange(1, len(leaves) + 1), "whole"),
        Column("Rows", model.tree.weight[leaves], "weight"),
        Column("Mean", model.means[leaves, 0], "number"),
        Column("RMSE", model.errors[leaves], "number", "The error on the leaf's training rows, before smoothing."),
        Column("Estimated error", model.estimates[leaves], "number", "The error that pruning expects on new rows."),
        Column(f"{model.schema.target.name} =", equations),
    ]
    note = "Each equation is fitted only to the rows of its leaf."
    if not raw:
        note = "Each equation is smoothed with the equations of the nodes above its leaf."
    return [Table("The leaves' equations", columns, note, pick=lambda row: partial(model.holds, int(leaves[row])))]


def equation_table(model: ModelTree, node: int) -> Table:
    """A leaf's equation as it answers, or a test's own."""
    raw = model.tree.attribute[node] != LEAF
    shown, own = model.written(node, raw=raw), model.written(node, raw=True)
    columns = term_columns(shown)
    if not raw and model.smoothing and node:
        slopes = dict(zip(own.used.tolist(), own.slopes, strict=True))
        before = [own.intercept, *(slopes.get(term, 0.0) for term in shown.used.tolist())]
        columns.insert(2, Column("Unsmoothed", before, "number", "The coefficient before smoothing."))
    error, estimate = wording.number(model.errors[node]), wording.number(model.estimates[node])
    note = f"Without smoothing, its RMSE is {error} on its {wording.count(model.tree.weight[node], 'row')}, "
    title = "The node's own equation" if raw else model.answer_text(node)
    return Table(title, columns, f"{note}and about {estimate} is expected on new rows.")


def term_columns(equation: Written) -> list[Column]:
    effects = np.append(np.nan, equation.per_deviation)
    return [
        Column("Term", ["(intercept)", *equation.names]),
        Column("Coefficient", np.append(equation.intercept, equation.slopes), "number"),
        Column("Per deviation", effects, "number", "The effect of one standard deviation of the term."),
    ]


def smoothing_table(model: ModelTree, case: Dataset, leaf: int) -> Table:
    path = model.tree.path_to(leaf)
    own = model.equations.answers(model.equations.terms.values(case), np.array(path))
    shares = smoothing.path_shares(model.tree, path, model.smoothing)
    so_far = np.cumsum((shares * own)[::-1]) / np.cumsum(shares[::-1])
    columns = [
        Column("Node", [branch_text(model.tree, model.schema, node) if node else "All rows" for node in path[::-1]]),
        Column("Rows", model.tree.weight[path[::-1]], "weight"),
        Column("Own prediction", own[::-1], "number", "The node's prediction before smoothing."),
        Column("Smoothed", so_far, "number", "The prediction that is passed up to the next node."),
        Column("Share", shares[::-1], "share", "The weight of the node's own prediction in the final one."),
    ]
    k = wording.exact(model.smoothing)
    note = (
        f"From the leaf up, the prediction p becomes (n × p + {k} × own prediction) / (n + {k}). "
        "Here n is the number of rows in the node below."
    )
    return Table("Smoothing", columns, note, highlight=[len(path) - 1])
