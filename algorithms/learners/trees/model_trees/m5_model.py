"""A tree with an equation in every node."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from algorithms.core import Dataset, Explanation, Floats, Ints, Run, Term, require, require_shape, wording
from algorithms.learners.trees.model_trees import smoothing
from algorithms.learners.trees.model_trees.equations import Equations, Written
from algorithms.learners.trees.model_trees.indicator_text import indicator_lines
from algorithms.learners.trees.structure.conditions import rule_text
from algorithms.learners.trees.structure.model import NumberTree
from algorithms.learners.trees.structure.tree import LEAF, Tree
from algorithms.numerics.equation_text import wrapped

MOST_EQUATIONS_PRINTED = 500
MOST_TERMS_IN_A_BOX = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelTree(NumberTree, tag="model-tree"):
    equations: Equations  # by node, before smoothing
    errors: Floats  # by node: the RMSE of its equation on its training rows
    estimates: Floats  # of that error on new rows
    smoothing: float  # the constant; 0 is none
    linear: bool  # if not, every equation is a mean
    limits: Floats | None = None  # by node: the lowest and highest answer

    def check(self) -> None:
        super().check()
        self.equations.check_against(self.schema, len(self.tree))
        require_shape(self.errors, (len(self.tree),), "the errors")
        require_shape(self.estimates, (len(self.tree),), "the errors")
        tests = self.tree.attribute != LEAF
        require((self.tree.branches[tests] == 2).all() and (self.tree.null_branch[tests] >= 0).all(), "a test")
        require(0 <= self.smoothing < np.inf and (self.tree.weight > 0).all(), "the smoothing")
        if self.limits is not None:
            require_shape(self.limits, (len(self.tree), 2), "the limits")
            require(self.limits[:, 0] <= self.limits[:, 1], "a leaf's limits")

    def uses(self) -> Collection[int]:
        return sorted({*self.tree.tested, *self.equations.terms.read})

    @cached_property
    def smoothed(self) -> Equations:
        return smoothing.folded(self.tree, self.equations, self.smoothing)

    @cached_property
    def leaves(self) -> Ints:
        """In reading order, which numbers their equations."""
        return np.array([node for node, _ in self.tree.walk() if self.tree.attribute[node] == LEAF])

    def written(self, node: int, *, raw: bool = False) -> Written:
        tests = ((int(self.tree.attribute[self.tree.parent[step]]), step) for step in self.tree.path_to(node)[1:])
        labels = {i: self.tree.labels_into(step, self.schema) for i, step in tests if self.schema[i].is_nominal}
        return Written(self.equations if raw else self.smoothed, node, self.schema, self.deviations[0, 0], labels)

    def answer_text(self, node: int) -> str:
        if not self.linear:
            return self.written(node).text()
        return f"LM{self._numbers[node]}" if node in self._numbers else "by its own equation"

    def leaf_text(self, node: int) -> str:
        """`LM1 (34/2.6%)`: the weight that arrives, and its error against the deviation of all the rows."""
        error = wording.percent(self.errors[node] / (self.deviations[0, 0] or 1))
        return f"{self.answer_text(node)} ({wording.half_up(self.tree.weight[node]).removesuffix('.0')}/{error})"

    def node_lines(self, node: int) -> list[str]:
        if not self.linear or self.tree.attribute[node] != LEAF:
            return super().node_lines(node)
        parts = self.written(node).parts()
        if len(parts) > MOST_TERMS_IN_A_BOX + 2:
            parts[MOST_TERMS_IN_A_BOX + 1 :] = [f"and {len(parts) - MOST_TERMS_IN_A_BOX - 1} more terms"]
        return [f"{self.schema.target.name} = " + "\n".join(parts)]

    def describe(self) -> str:
        key = "In brackets: the leaf's rows, and its RMSE as a share of the standard deviation of all the rows."
        if self.smoothing:
            key += f"\nThe predictions include smoothing, with the constant {wording.exact(self.smoothing)}."
        if self.limits is not None:
            key += "\nA prediction is kept near the range of its leaf's training values."
        sections = [super().describe(), key]
        for leaf in self.leaves[: MOST_EQUATIONS_PRINTED * self.linear].tolist():
            sections.append(
                wrapped(f"{self.answer_text(leaf)}: {self.schema.target.name} =", self.written(leaf).parts())
            )
        if self.linear and len(self.leaves) > MOST_EQUATIONS_PRINTED:
            sections.append(f"… and {len(self.leaves) - MOST_EQUATIONS_PRINTED:,} more, which the view Equations lists")
        return "\n\n".join([*sections, *indicator_lines([self.equations.terms], self.schema)])

    def _with_nodes(self, tree: Tree, nodes: Ints) -> Self:
        return replace(
            super()._with_nodes(tree, nodes),
            equations=self.equations.take(nodes),
            errors=self.errors[nodes],
            estimates=self.estimates[nodes],
            limits=None if self.limits is None else self.limits[nodes],
        )

    def _predict(self, data: Dataset, run: Run) -> Floats:
        equations, answers = self.smoothed, np.empty(len(data))
        leaves = self.tree.leaves_of(data, run.part(0.5))
        for block in run.part(0.5).blocks(len(data), 8192):
            answers[block] = equations.answers(equations.terms.values(data.take(block)), leaves[block])
        if self.limits is not None:
            answers = np.clip(answers, *self.limits[leaves].T)
        return answers[:, None]

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        visits = self.tree.visits(case)
        leaf = max(visits)
        where = rule_text(self.tree, self.schema, leaf)
        name = self.answer_text(leaf) if self.linear else "a leaf"
        headline = f"The row reaches {name}, where {where}." if where else "The tree is a single leaf."
        headline += self.equations.terms.encoding.filling(case, np.unique(self.tree.attribute[list(visits)[:-1]]))
        terms = self.written(leaf).amounts(case)
        if not self.linear:
            terms = [replace(terms[0], label="The leaf's mean" + (", smoothed" if self.smoothing and leaf else ""))]
        if self.limits is not None:
            raw, (low, high) = np.sum([term.amounts for term in terms], axis=0), self.limits[leaf]
            if not low <= raw[0] <= high:
                detail = f"from {wording.number(low)} to {wording.number(high)}"
                terms = [*terms, Term("Kept within the leaf's limits", np.clip(raw, low, high) - raw, detail)]
        return Explanation(headline, self.outputs, terms, nodes=visits)

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {leaf: number for number, leaf in enumerate(self.leaves.tolist(), 1)}
