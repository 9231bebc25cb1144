"""Thousands of small binary trees, end to end in a few arrays. Their answers add up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core import Array, Codes, Floats, Ints, Run, Stored, require, require_amounts, require_shape
from algorithms.core.arrays import divided
from algorithms.meta.boosting.grower import LEAF, WORDS, GrownTree
from algorithms.numerics.byte_bins import Bytes

STEPS_PER_BLOCK = 2_000_000  # rows times trees


@dataclass(frozen=True, eq=False)
class TreeStack(Stored, tag="tree-stack"):
    """Every test asks whether a row's bin is in a set, which serves numbers, labels and missing values alike."""

    roots: Ints  # by tree, and one more for the end
    column: Codes  # by node, or LEAF
    left_child: Ints  # the right one follows it; a leaf names itself
    left_bins: Array  # nodes by words of 64 bits
    values: Floats  # nodes by outputs; a test has the mean of its leaves
    weight: Floats  # of the training rows

    @staticmethod
    def of(trees: Sequence[GrownTree], shares: Floats, outputs: int) -> "TreeStack":
        """Each tree's answers are multiplied by its share."""
        sizes = np.array([tree.column.size for tree in trees], np.int64)
        roots = np.append(0, np.cumsum(sizes))
        column = np.concatenate([np.empty(0, np.int64), *[tree.column for tree in trees]])
        children = np.concatenate([np.empty(0, np.int64), *[tree.left_child for tree in trees]])
        left_child = np.where(column == LEAF, np.arange(len(column)), children + np.repeat(roots[:-1], sizes))
        left_bins = np.concatenate([np.empty((0, WORDS), np.uint64), *[tree.left_bins for tree in trees]])
        left_bins[column == LEAF] = ~np.uint64(0)
        values = np.concatenate([np.empty((0, outputs)), *[tree.values for tree in trees]])
        values *= np.repeat(shares, sizes)[:, None]
        weight = np.concatenate([np.empty(0), *[tree.weight for tree in trees]])
        stack = TreeStack(roots, column.astype(np.int32), left_child, left_bins, values, weight)
        for tests in reversed(stack.tests_by_level):
            left = left_child[tests]
            left_share = divided(weight[left], weight[tests], 0.5)[:, None]
            values[tests] = left_share * values[left] + (1 - left_share) * values[left + 1]
        return stack

    def __len__(self) -> int:
        return len(self.roots) - 1

    def check_against(self, columns: int, outputs: int) -> None:
        nodes = self.column.size
        require(
            self.roots.ndim == 1 and self.roots.size and self.roots[0] == 0 and self.roots[-1] == nodes, "the trees"
        )
        require(np.diff(self.roots) > 0, "the trees")
        for array in (self.column, self.left_child, self.weight):
            require_shape(array, (nodes,), "the trees")
        require_shape(self.left_bins, (nodes, WORDS), "the trees' tests")
        require_shape(self.values, (nodes, outputs), "the trees' values")
        require_amounts(self.weight, "a node's weight")
        require(self.left_bins.dtype == np.uint64 and np.isfinite(self.values).all(), "the trees")
        require((self.column >= LEAF) & (self.column < columns), "a test's attribute")
        is_leaf, numbers = self.column == LEAF, np.arange(nodes)
        require(self.left_child[is_leaf] == numbers[is_leaf], "a leaf")
        require(self.left_bins[is_leaf] == ~np.uint64(0), "a leaf")
        left, ends = self.left_child[~is_leaf], np.repeat(self.roots[1:], np.diff(self.roots))[~is_leaf]
        require((left > numbers[~is_leaf]) & (left < ends - 1), "the order of the nodes")
        require(np.array_equal(np.sort(np.concatenate([self.roots[:-1], left, left + 1])), numbers), "a node's parent")

    @property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.column == LEAF))

    @cached_property
    def tests_by_level(self) -> list[Ints]:
        levels, nodes = [], self.roots[:-1]
        while len(tests := nodes[self.column[nodes] != LEAF]):
            levels.append(tests)
            nodes = np.concatenate([self.left_child[tests], self.left_child[tests] + 1])
        return levels

    @cached_property
    def depths(self) -> Ints:
        """By tree."""
        depths = np.zeros(len(self), np.int64)
        for depth, tests in enumerate(self.tests_by_level, 1):
            depths[np.searchsorted(self.roots, tests, side="right") - 1] = depth
        return depths

    def goes_left(self, nodes: Array | int, bins: Array) -> Array:
        wide = bins.astype(np.uint64)
        return np.asarray((self.left_bins[nodes, wide >> np.uint64(6)] >> (wide & np.uint64(63))) & np.uint64(1), bool)

    def sums(self, by_column: Bytes, run: Run) -> Floats:
        """Rows by outputs."""
        from algorithms.meta.boosting.stack_kernels import add_answers

        rows, size = by_column.shape[1], max(STEPS_PER_BLOCK // max(len(self), 1), 64)
        sums = np.zeros((rows, self.values.shape[1]))
        by_row = np.ascontiguousarray(by_column.T)
        arrays = self.roots, self.depths, np.maximum(self.column, 0), self.left_child, self.left_bins, self.values
        plain = [np.require(array, requirements=["C", "W"]) for array in arrays]

        def add(start: int, _: Run) -> None:
            add_answers(*plain, by_row[start : start + size], sums[start : start + size])  # type: ignore[call-arg, arg-type]

        run.map(add, range(0, rows, size))
        return sums

    def along_paths(self, bins: Bytes) -> Floats:
        """Columns by outputs: how far the tests of each column move one row's answer from the roots' values."""
        moves, nodes = np.zeros((len(bins), self.values.shape[1])), self.roots[:-1]
        while len(tests := nodes[self.column[nodes] != LEAF]):
            nodes = self.left_child[tests] + ~self.goes_left(tests, bins[self.column[tests]])
            np.add.at(moves, self.column[tests], self.values[nodes] - self.values[tests])
        return moves
