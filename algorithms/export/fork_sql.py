"""A row that a missing value spreads over several leaves, as sums of each leaf's answer times the share arriving."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core import Floats
from algorithms.export import syntax
from algorithms.export.syntax import Lines
from algorithms.export.tree_sql import TreeWriter
from algorithms.learners.trees.structure.routes import routes_of
from algorithms.learners.trees.structure.tree import FORK, LEAF

MOST_BRACKETS = 20  # SQLite's parser holds 100 symbols: one for a bracket that starts a sum, more for any other


@dataclass(frozen=True, eq=False)
class ForkWriter:
    writer: TreeWriter

    @cached_property
    def may_fork(self) -> str:
        """True for every row that is spread, and for some others."""
        tree = self.writer.tree
        forks = np.flatnonzero((tree.attribute != LEAF) & (tree.null_branch == FORK)).tolist()
        return syntax.any_of(dict.fromkeys(map(self.writer.lacks_branch, forks)))

    def mixture(self, by_node: Floats) -> Lines:
        """As `Tree.mix` gives, for one output."""
        tree = self.writer.tree
        matters = tree.summed_up(1.0 * ((by_node != 0) & (tree.attribute == LEAF))) > 0
        return self._below(0, by_node, matters.tolist())

    def _below(self, top: int, by_node: Floats, matters: list[bool]) -> Lines:
        """The largest part comes first. A deep tree gets a bracket only every few levels, and repeats factors."""
        tree, terms = self.writer.tree, list[Lines]()
        stride = math.ceil(len(tree.levels) / MOST_BRACKETS)
        ends, waiting = {}, [(top, list[str]())]
        while waiting:
            self.writer.run.check()
            node, factors = waiting.pop()
            if tree.attribute[node] == LEAF or len(factors) == stride:
                ends[node] = factors
            else:
                waiting += [
                    (child, [*factors, self._factors[child]]) for child in tree.children(node) if matters[child]
                ]
        for node in sorted(ends, key=lambda end: (-self.writer.sizes[end], end)):
            if tree.attribute[node] == LEAF:
                terms.append([self._product([syntax.real(by_node[node]), *ends[node]])])
            else:
                inner = syntax.indented(self._below(node, by_node, matters))
                terms.append(["(", *inner, f") * {self._product(ends[node])}"])
        if len(terms) < 3:
            return syntax.chain_of_blocks(terms, "+") or [syntax.ZERO]
        # Without this bracket, every further term would push the largest one level deeper in the database's stack.
        largest, *others = terms
        return [*largest, "+ (", *syntax.indented(syntax.chain_of_blocks(others, "+")), ")"]

    def _product(self, factors: list[str]) -> str:
        product = " ".join(syntax.chain(factors, "*"))
        self.writer.budget.spend(product)
        return f"({product})" if len(factors) > 2 else product

    @cached_property
    def _factors(self) -> dict[int, str]:
        """By node: how much of what reaches its parent goes on to it."""
        writer, factors = self.writer, {}
        tree, shares = writer.tree, routes_of(writer.tree, writer.schema).share
        for child in range(1, len(tree)):
            writer.run.check()
            node = int(tree.parent[child])
            branch = child - int(tree.first_child[node])
            for_null = shares[child] if tree.null_branch[node] == FORK else tree.null_branch[node] == branch
            factors[child] = writer.portion(node, branch, float(for_null))
        return factors
