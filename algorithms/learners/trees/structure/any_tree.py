"""What every model of one tree shares. A subclass says what its leaves answer, and inherits the rest."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from algorithms.core import Array, Bools, Dataset, Explanation, Floats, Ints, Model, Run, Term, require, wording
from algorithms.learners.trees.structure.pruning_curve import PruningCurve
from algorithms.learners.trees.structure.reshape import cut_back
from algorithms.learners.trees.structure.split_statistics import SplitStatistics
from algorithms.learners.trees.structure.text import branch_text, tree_text
from algorithms.learners.trees.structure.tree import LEAF, Tree


@dataclass(frozen=True, eq=False)
class AnyTree(Model):
    """Subclass `TreeModel` for a class or `NumberTree` for a number, and override the hooks that differ."""

    tree: Tree
    title: str
    footer: str = field(default="", kw_only=True)  # ends the text
    statistics: SplitStatistics | None = field(default=None, kw_only=True)
    curve: PruningCurve | None = field(default=None, kw_only=True)
    validated: bool = field(default=False, kw_only=True)  # whether some training rows only served to prune it

    # Hooks.

    @property
    def answers(self) -> Floats:
        """Nodes by outputs: what each node would say as a leaf. Otherwise override `_predict` and `_explain`."""
        raise NotImplementedError

    def _answers_for(self, data: Dataset, run: Run) -> Floats:
        """As `answers`, but only the leaves that these rows reach must be filled in."""
        return self.answers

    def answer_text(self, node: int) -> str:
        """The few words that head a leaf's box: a class, a mean, or a name such as `LM 3`."""
        raise NotImplementedError

    def leaf_text(self, node: int) -> str:
        """What follows the colon in the indented text."""
        return f"{self.answer_text(node)} ({wording.half_up(self.tree.weight[node])})"

    def record_text(self, node: int) -> str:
        """The same in words."""
        return f"{self.answer_text(node)}, from {wording.count(self.tree.weight[node], 'row')}"

    @property
    def verdicts(self) -> Array:
        """By node, the class's code or the mean, which colours its box."""
        return self.answers[:, 0]

    def node_lines(self, node: int) -> list[str]:
        """Short lines for the node's tooltip and detailed box, such as a split's statistic or a leaf's equation."""
        return [self.statistics.text(node)] if self.statistics and self.tree.attribute[node] != LEAF else []

    def impurity(self) -> Floats:
        """By node, times its weight. An attribute's importance is how much its tests lower this."""
        raise NotImplementedError

    def _with_nodes(self, tree: Tree, nodes: Ints) -> Self:
        """For `cut_back`: the model of a smaller tree, whose nodes had these numbers."""
        return replace(self, tree=tree, statistics=self.statistics and self.statistics.take(nodes))

    # The same for every tree.

    def check(self) -> None:
        self.tree.check_against(self.schema)
        require(self.statistics is None or len(self.statistics.values) == len(self.tree), "the splits' statistics")

    def uses(self) -> Collection[int]:
        return self.tree.read

    def spares(self) -> Collection[int]:
        return {*self.tree.read} - {*self.tree.tested}

    def facts(self) -> dict[str, Any]:
        root = int(self.tree.attribute[0])
        return {
            "leaves": self.tree.leaves,
            "size": len(self.tree),
            "root": None if root == LEAF else self.schema[root].name,
        }

    def describe(self) -> str:
        return "\n\n".join(filter(None, [tree_text(self.title, self.tree, self.schema, self.leaf_text), self.footer]))

    def cut_back(self, ends: Bools) -> tuple[Self, Ints]:
        """The model with these nodes made leaves, and the number that each of its nodes had."""
        if not ends[self.tree.attribute != LEAF].any():
            return self, np.arange(len(self.tree))
        tree, nodes = cut_back(self.tree, self.schema, ends)
        return self._with_nodes(tree, nodes), nodes

    def holds(self, node: int, data: Dataset, code: int | None = None) -> Bools:
        """Which rows arrive at the node, at least in part; with a `code`, only those of that class."""
        held: Bools = self.tree.reach(data, node) > 0
        return held if code is None else held & (data.target == code)

    def class_tally(self, data: Dataset, run: Run) -> Floats:
        """Nodes by classes: the weight of these rows that arrives."""
        return self.tree.tally(data, Dataset.class_weights, run)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.tree.mix(data, self._answers_for(data, run.part(0)), run)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        visits = self.tree.visits(case)
        answers, terms = self._answers_for(case, run.part(0)), []
        for node, share in visits.items():
            if self.tree.attribute[node] == LEAF:
                path = " and ".join(branch_text(self.tree, self.schema, n) for n in self.tree.path_to(node)[1:])
                detail = (f"{wording.percent(share, 0)} of the row: " if share < 1 else "") + self.record_text(node)
                terms.append(Term(path or "The only leaf", share * answers[node], detail))
        forked = f"A missing value spreads the row over {len(terms)} leaves."
        return Explanation(forked if len(terms) > 1 else "The row reaches one leaf.", self.outputs, terms, nodes=visits)
