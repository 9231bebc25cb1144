"""Why pruning kept or cut a subtree, and the curve that it chose from."""

from functools import singledispatch

import numpy as np

from algorithms.core import Column, Exhibit, Table, wording
from algorithms.learners.trees.growers.growth import Ruling
from algorithms.learners.trees.model_trees.working import EstimateRuling
from algorithms.learners.trees.pruning.rulings import CUT, KEEP, SignificanceRuling, Weighing
from algorithms.learners.trees.structure.pruning_curve import PruningCurve
from algorithms.learners.trees.structure.split_statistics import p_text
from algorithms.learners.trees.structure.text import branch_text
from algorithms.learners.trees.structure.tree import LEAF
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

_CHOICES = ("Keep the subtree", "Make it a leaf", "Raise its largest branch")
_OUTCOMES = ("The subtree was kept.", "The subtree became a leaf.", "The largest branch took its place.")


@singledispatch
def ruling_table(ruling: Ruling, node: int) -> Table | None:
    """For a grown node; None if the pass had nothing to say about it."""
    raise NotImplementedError


@ruling_table.register
def _weighing(ruling: Weighing, node: int) -> Table | None:
    costs, tree = ruling.costs[node], ruling.grown.tree
    if np.isnan(costs[KEEP]):
        return None
    choices = np.flatnonzero(np.isfinite(costs)).tolist()
    parts = list(tree.children(ruling.branches_of[node])) if ruling.branches_of[node] >= 0 else []
    names = [_CHOICES[choice] for choice in choices]
    names += [f"Within the subtree: {branch_text(tree, ruling.grown.schema, child)}" for child in parts]
    weights = ruling.weight[[node] * len(choices) + parts]
    figures = np.append(costs[choices], ruling.settled[parts])
    rates = np.divide(figures, weights, out=np.full(len(names), np.nan), where=weights > 0)
    columns = [
        Column("Choice", names),
        Column("Rows", weights, "weight"),
        Column(ruling.measure, figures, "number"),
        Column("Per row", rates, "number"),
    ]
    chosen = int(ruling.choice[node])
    return Table(ruling.title, columns, f"{_OUTCOMES[chosen]} {ruling.rule}", highlight=[choices.index(chosen)])


@ruling_table.register
def _significance(ruling: SignificanceRuling, node: int) -> Table | None:
    if ruling.grown.tree.attribute[node] == LEAF:
        return None
    p, alpha = ruling.tests.p[node], wording.exact(ruling.alpha)
    if ruling.ends[node]:
        note = f"{_OUTCOMES[CUT]} Its branches were all leaves, and p is above alpha={alpha}."
    elif p > ruling.alpha:
        note = f"{_OUTCOMES[KEEP]} p is above alpha={alpha}, but a significant test lies below this one."
    else:
        note = f"{_OUTCOMES[KEEP]} p is at most alpha={alpha}."
    columns = [
        Column(ruling.tests.name, [ruling.tests.statistic[node]], "number"),
        Column("df", [ruling.tests.freedom[node]], "whole", "Degrees of freedom."),
        Column("p", [p_text(p)]),
    ]
    return Table("Pruning", columns, note)


@ruling_table.register
def _estimates(ruling: EstimateRuling, grown_node: int) -> Table | None:
    model, nodes = ruling.model, np.flatnonzero(ruling.place == grown_node)
    if not len(nodes) or np.isnan(ruling.subtree_estimates[node := nodes[0]]):
        return None
    chosen = CUT if model.tree.attribute[node] == LEAF else KEEP
    columns = [
        Column("Choice", [_CHOICES[KEEP], _CHOICES[CUT]]),
        Column("Estimated error", [ruling.subtree_estimates[node], model.estimates[node]], "number"),
    ]
    rule = "The estimate is RMSE × (n + 2v) / (n − v), for n rows and v coefficients and tests."
    return Table("Pruning", columns, f"{_OUTCOMES[chosen]} {rule}", highlight=[chosen])


def curve_view(curve: PruningCurve, _: Viewer) -> list[Exhibit]:
    x, chosen = curve.leaves.astype(np.float64), curve.chosen
    tips = [f"complexity {wording.number(value)}" for value in curve.complexity.tolist()]
    series = [Series("Training", x, curve.training, "line_points", 0, tips=tips)]
    guides = [Guide(f"Chosen: {wording.count(int(x[chosen]), 'leaf', 'leaves')}", x=x[chosen])]
    columns = [
        Column("Leaves", curve.leaves, "whole"),
        Column("Complexity", curve.complexity, "number", "The lowest complexity that gives this subtree."),
        Column("Training", curve.training, "number"),
    ]
    note = "Each error is divided by the training error of a single leaf."
    if curve.judged.size:
        series.append(Series(curve.judge, x, curve.judged, "line_points", 1, tips=tips))
        for name, sign in (("± standard error", 1), ("", -1)):
            series.append(Series(name, x, curve.judged + sign * curve.standard_error, "line", 1, True, True))
        columns.append(Column(curve.judge, curve.judged, "number"))
        columns.append(Column("SE", curve.standard_error, "number", "The standard error."))
        within = f"within {wording.count(curve.se, 'standard error')} of" if curve.se else "with"
        note += f" The smallest tree {within} the lowest {curve.judge.lower()} error is chosen."
    return [
        Chart("Pruning curve", Axis("Leaves", style="whole"), Axis("Relative error"), series, guides, note),
        Table("Subtrees", columns, highlight=[chosen]),
    ]
