"""Why pruning kept or cut a subtree: the figures that it compared, as tables."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Bools, Column, Floats, Ints, Table, wording
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.learners.trees.structure.significance import SplitTests
from algorithms.learners.trees.structure.split_statistics import p_text
from algorithms.learners.trees.structure.text import branch_text
from algorithms.learners.trees.structure.tree import LEAF

KEEP, CUT, RAISE = 0, 1, 2
_CHOICES = ("Keep the subtree", "Make it a leaf", "Raise its heaviest branch")
_OUTCOMES = ("The subtree was kept.", "The subtree became a leaf.", "The heaviest branch took its place.")


@dataclass(frozen=True, eq=False)
class Weighing:
    """One pass of pruning. The arrays are by grown node."""

    title: str
    measure: str
    rule: str
    grown: AnyTree
    costs: Floats  # nodes by KEEP, CUT and perhaps RAISE; NaN where the pass has nothing to say
    choice: Ints
    weight: Floats
    # The node whose branches make up the subtree, with the cost that each came to; -1 lists none.
    branches_of: Ints
    settled: Floats

    def __call__(self, node: int) -> Table | None:
        costs, tree = self.costs[node], self.grown.tree
        if np.isnan(costs[KEEP]):
            return None
        choices = np.flatnonzero(np.isfinite(costs)).tolist()
        parts = list(tree.children(self.branches_of[node])) if self.branches_of[node] >= 0 else []
        names = [_CHOICES[choice] for choice in choices]
        names += [f"Within the subtree: {branch_text(tree, self.grown.schema, child)}" for child in parts]
        weights = self.weight[[node] * len(choices) + parts]
        figures = np.append(costs[choices], self.settled[parts])
        rates = np.divide(figures, weights, out=np.full(len(names), np.nan), where=weights > 0)
        columns = [
            Column("Choice", names),
            Column("Rows", weights, "weight"),
            Column(self.measure, figures, "number"),
            Column("Per row", rates, "number"),
        ]
        chosen = int(self.choice[node])
        return Table(self.title, columns, f"{_OUTCOMES[chosen]} {self.rule}", highlight=[choices.index(chosen)])


@dataclass(frozen=True, eq=False)
class SignificanceRuling:
    grown: AnyTree
    tests: SplitTests
    alpha: float
    ends: Bools

    def __call__(self, node: int) -> Table | None:
        if self.grown.tree.attribute[node] == LEAF:
            return None
        p, alpha = self.tests.p[node], wording.exact(self.alpha)
        if self.ends[node]:
            note = f"{_OUTCOMES[CUT]} Its branches were all leaves, and p is above alpha={alpha}."
        elif p > self.alpha:
            note = f"{_OUTCOMES[KEEP]} p is above alpha={alpha}, but a significant test lies below this one."
        else:
            note = f"{_OUTCOMES[KEEP]} p is at most alpha={alpha}."
        columns = [
            Column(self.tests.name, [self.tests.statistic[node]], "number"),
            Column("df", [self.tests.freedom[node]], "whole", "Degrees of freedom."),
            Column("p", [p_text(p)]),
        ]
        return Table("Pruning", columns, note)
