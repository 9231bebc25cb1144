"""A tree as a CASE that nests only a few levels, however deep the tree is.

A test's largest branch comes last and goes on in the same CASE. Each level of nesting thus at least halves the nodes.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from algorithms.core import Array, Floats, Run, Schema
from algorithms.export import syntax
from algorithms.export.columns import Sources
from algorithms.export.regions import Region
from algorithms.export.syntax import Lines
from algorithms.learners.trees.structure.tree import LEAF, ONE_PER_LABEL, Tree

MOST_NESTED = 6  # SQLite's parser has little room, and a test or an equation adds levels of its own


@dataclass(frozen=True, eq=False)
class TreeWriter:
    tree: Tree
    schema: Schema
    sources: Sources
    answer: Callable[[int], str]  # of a leaf
    run: Run
    budget: syntax.SqlAllowance = field(default_factory=syntax.SqlAllowance)

    def case(self, node: int = 0, level: int = 1) -> Lines:
        """For the rows that reach just one leaf."""
        if self.tree.attribute[node] == LEAF:
            return [self.answer(node)]
        return ["CASE", *syntax.indented(self._clauses(node, [], level)), "END"]

    def _clauses(self, node: int, given: list[str], level: int) -> Lines:
        """They answer every row for which the given tests hold."""
        lines = []
        while self.tree.attribute[node] != LEAF:
            self.run.check()
            children = self.tree.children(node)
            last = max(reversed(children), key=self.sizes.__getitem__)
            for child in children:
                if child == last or (test := self._test(node, child - children[0])) == syntax.NEVER:
                    continue
                if level < MOST_NESTED and self.tree.attribute[child] != LEAF:
                    lines += [f"WHEN {test} THEN", *syntax.indented(self.case(child, level + 1))]
                else:
                    lines += self._clauses(child, [*given, test], level)
            node = last
        if given or not lines:
            lines.append(f"WHEN {syntax.all_of(given)} THEN {self.answer(node)}")
            self.budget.spend(lines[-1])
        return lines if given else [*lines, f"ELSE {self.answer(node)}"]

    @cached_property
    def sizes(self) -> Floats:
        return self.tree.summed_up(np.ones(len(self.tree)))

    def lacks_branch(self, node: int) -> str:
        """True for a missing value, and for a label that the node treats as one."""
        index, cuts, taken = self._splits(node)[0]
        return self._within(index, cuts, taken < 0, null=True)

    def portion(self, node: int, branch: int, for_null: float) -> str:
        """1 or 0, by whether the test or a surrogate sends the row down the branch. If none can say, `for_null`."""
        splits = self._splits(node)
        if len(splits) == 1:
            index, cuts, taken = splits[0]
            whens = [(self._within(index, cuts, taken == branch), "1")]
            if for_null:
                whens.append((self.lacks_branch(node), syntax.real(for_null)))
            return syntax.inline(syntax.case(whens, syntax.ZERO))
        whens = [
            (self._within(index, cuts, taken == side), str(int(side == branch)))
            for index, cuts, taken in splits
            for side in (branch, 1 - branch)
        ]
        return syntax.inline(syntax.case(whens, syntax.bound(for_null)))

    def _test(self, node: int, branch: int) -> str:
        takes_nulls = bool(branch == self.tree.null_branch[node])
        if self.tree.surrogates.of(node):
            return f"{self.portion(node, branch, takes_nulls)} = 1"
        index, cuts, taken = self._splits(node)[0]
        return self._within(index, cuts, np.where(taken < 0, takes_nulls, taken == branch), takes_nulls)

    def _splits(self, node: int) -> list[tuple[int, Floats, Array]]:
        """The test and then its surrogates: the attribute, its cuts, and the branch of each interval or label."""
        tree, stand_ins = self.tree, self.tree.surrogates
        children, index = tree.children(node), int(tree.attribute[node])
        taken: Array = np.arange(len(children))
        if self.schema[index].is_nominal and tree.label_start[node] != ONE_PER_LABEL:
            taken = tree.label_branch[tree.label_start[node] :][: len(self.schema[index].values)]
        splits = [(index, tree.upper[children.start : children.stop - 1], taken)]
        for place in stand_ins.of(node):
            index, taken = int(stand_ins.attribute[place]), np.array([1, 0] if stand_ins.flipped[place] else [0, 1])
            if self.schema[index].is_nominal:
                taken = stand_ins.label_branch[stand_ins.label_start[place] :][: len(self.schema[index].values)]
            splits.append((index, stand_ins.upper[place : place + 1], taken))
        return splits

    def _within(self, index: int, cuts: Floats, chosen: Array, null: bool = False) -> str:
        """`chosen` marks labels, or the intervals that the cuts make."""
        attribute = self.schema[index]
        region = Region.of_labels(chosen, null) if attribute.is_nominal else Region.of_intervals(cuts, chosen, null)
        return self.sources[attribute.name].test(region)
