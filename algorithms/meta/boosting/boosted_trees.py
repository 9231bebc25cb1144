"""The model that gradient boosting gives."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import Dataset, Explanation, Floats, Run, Term, require, require_shape, wording
from algorithms.learners.trees.structure.tree import ONE_PER_LABEL, Tree, breadth_first
from algorithms.meta.boosting.grower import LEAF
from algorithms.meta.boosting.stack import TreeStack
from algorithms.meta.boosting.summed import SummedModel
from algorithms.numerics.byte_bins import NULL_BIN, Bytes


@dataclass(frozen=True, eq=False)
class BoostedTrees(SummedModel, tag="boosted-trees"):
    """Each curve stands for one size of tree. The stack holds them size by size, bag by bag, and round by round."""

    stack: TreeStack
    shares: Floats  # by curve: its part in the answer
    bags: int

    def check(self) -> None:
        super().check()
        self.stack.check_against(len(self.bins), self.loss.outputs)
        require_shape(self.shares, (len(self.curves),), "the shares")
        require(self.bags > 0 and len(self.stack) == self.bags * sum(curve.kept for curve in self.curves), "the rounds")

    def uses(self) -> Collection[int]:
        columns = np.unique(self.stack.column[self.stack.column != LEAF])
        return [self.bins.attributes[column] for column in columns]

    def sums(self, by_column: Bytes, run: Run) -> Floats:
        return self.stack.sums(by_column, run)

    @property
    def average(self) -> Floats:
        """The score of the average training row."""
        return np.asarray(self.start + self.stack.values[self.stack.roots[:-1]].sum(axis=0))

    def facts(self) -> dict[str, Any]:
        return {"trees": len(self.stack), "leaves": self.stack.leaves}

    def describe(self) -> str:
        if not len(self.stack):
            return (
                "Gradient boosting with no trees. No input helped on held-out rows, so every row gets the same "
                "prediction."
            )
        lines = [["Trees", "Rounds", "Share of the prediction"]]
        for curve, share in zip(self.curves, self.shares.tolist(), strict=True):
            lines.append([curve.name, f"{curve.kept:,}", wording.percent(share)])
        trees, leaves = wording.count(len(self.stack), "tree"), f"{self.stack.leaves:,} leaves"
        parts = [f"Gradient boosting: the sum of {trees} with {leaves} in all.", wording.aligned(lines)]
        if self.bags > 1:
            parts.append(f"The prediction is the mean of {self.bags} models (bags). Each learnt from most of the rows.")
        return "\n\n".join(parts)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        moves = self.stack.along_paths(self.bins.by_column(case, run)[:, 0])
        used = np.flatnonzero(moves.any(axis=1)).tolist()
        parts = [Term(self.name_of(column), moves[column], self.value_text(case, column)) for column in used]
        return self._summed(
            "An input's amount is the sum of what its tests add on the row's paths through the trees.",
            self.average,
            parts,
        )

    def tree(self, number: int) -> tuple[Tree, Floats]:
        """One tree in Kauri's usual form, with what each node adds to the score."""
        stack, own = self.stack, slice(*self.stack.roots[number : number + 2])
        branches = np.where(stack.column[own] == LEAF, 0, 2).astype(np.int32)
        order = breadth_first(stack.left_child[own] - own.start, branches)
        nodes, branches = own.start + order, branches[order]
        attribute, null_branch = np.full(len(nodes), LEAF, np.int32), np.zeros(len(nodes), np.int32)
        upper, label_start = np.full(len(nodes), np.inf), np.full(len(nodes), ONE_PER_LABEL, np.int32)
        label_branch: list[int] = []
        for rank, place in enumerate(np.flatnonzero(branches).tolist()):
            column, left_child = int(stack.column[nodes[place]]), 2 * rank + 1
            goes_left = stack.goes_left(nodes[place], np.arange(self.bins.sizes[column]))
            attribute[place], null_branch[place] = self.bins.attributes[column], 0 if goes_left[NULL_BIN] else 1
            if self.bins.is_nominal[column]:
                label_start[place] = len(label_branch)
                label_branch += np.where(goes_left[self.bins.label_bins[column]], 0, 1).tolist()
            else:
                bounds = [-np.inf, *self.bins.cuts[column], np.inf]
                upper[left_child] = bounds[np.count_nonzero(goes_left[NULL_BIN + 1 :])]
        counts, labels = stack.weight[nodes, None], np.array(label_branch, np.int32)
        return Tree(attribute, branches, upper, label_start, labels, null_branch, counts, True), stack.values[nodes]
