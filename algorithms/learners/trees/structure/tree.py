"""The one tree type: flat arrays for predicting, drawing and saving. Nothing here recurses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from algorithms.core import Array, Codes, Dataset, Floats, Ints, Run, Schema, Stored, require, require_shape
from algorithms.core.arrays import across
from algorithms.learners.trees.structure.routes import FORK as FORK
from algorithms.learners.trees.structure.routes import LEAF as LEAF
from algorithms.learners.trees.structure.routes import ONE_PER_LABEL as ONE_PER_LABEL
from algorithms.learners.trees.structure.routes import routes_of
from algorithms.learners.trees.structure.sparse_counts import SparseCounts
from algorithms.learners.trees.structure.surrogates import Surrogates

ROWS_PER_BLOCK = 8192
VISITS_PER_CALL = 5_000_000  # to nodes; some tens of milliseconds
STEPS_FOR_THREADS = 1_000_000  # rows times levels


@dataclass(frozen=True, eq=False)
class Tree(Stored, tag="tree"):
    """Nodes in breadth-first order from the root, 0, so that a node's children lie side by side."""

    attribute: Codes  # the position in the schema, or LEAF
    branches: Codes
    upper: Floats  # under a numeric test, a row takes the first child whose bound it does not exceed
    label_start: Codes  # where the node's map from labels to branches starts, or ONE_PER_LABEL
    label_branch: Codes  # those maps, end to end; -1 treats the label as a null
    null_branch: Codes  # or FORK
    # Nodes by classes: training weights; one column for a numeric target. Only a member of an ensemble has them sparse.
    counts: Floats | SparseCounts
    # Whether `null_branch` was learnt like any label's, so that the branch reads "… or missing". A branch for
    # nulls alone has no label, or under a numeric test comes last, after one whose bound is infinite.
    null_is_label: bool = False
    surrogates: Surrogates = field(default_factory=Surrogates.none)  # tried in turn before `null_branch`

    def __len__(self) -> int:
        return len(self.attribute)

    def check_against(self, schema: Schema) -> None:
        nodes = self.attribute.size
        for array in (self.attribute, self.branches, self.upper, self.label_start, self.null_branch):
            require_shape(array, (nodes,), "the tree")
        require(self.counts.shape == (nodes, len(schema.classes) or 1), "the size of the tree's counts")
        require(self.label_branch.ndim == 1 and np.isfinite(self.weight).all(), "the tree")
        tests = np.flatnonzero(self.attribute != LEAF)
        require(np.isin(self.attribute[tests], schema.inputs), "a test's attribute")
        require(np.where(self.attribute == LEAF, self.branches == 0, self.branches > 0), "a node's branching")
        require(self.branches.sum(dtype=np.int64) == nodes - 1, "the number of nodes")
        require(self.first_child[tests] > tests, "the order of the nodes")
        require((self.weight[1:] <= 0) | (self.weight[self.parent[1:]] > 0), "the tree's counts")
        require((self.null_branch >= FORK) & (self.null_branch < np.maximum(self.branches, 1)), "a null's branch")
        for node in tests[np.isin(self.attribute[tests], schema.nominal_inputs)].tolist():
            labels, start = len(schema[self.attribute[node]].values), int(self.label_start[node])
            if start == ONE_PER_LABEL:
                require(self.branches[node] == labels, "a nominal test")
            else:
                taken = self.label_branch[max(start, 0) : start + labels]
                require(start >= 0 and len(taken) == labels, "a map of labels")
                require((taken >= -1) & (taken < self.branches[node]), "a map of labels")
        self.surrogates.check_against(schema, self.branches)

    @cached_property
    def first_child(self) -> Codes:
        return (np.cumsum(self.branches) - self.branches + 1).astype(np.int32)

    @cached_property
    def parent(self) -> Ints:
        """-1 for the root."""
        return np.append(-1, np.repeat(np.arange(len(self)), self.branches))

    @cached_property
    def weight(self) -> Floats:
        return self.counts.totals() if isinstance(self.counts, SparseCounts) else across(np.add, self.counts)

    @property
    def is_sparse(self) -> bool:
        """If so, no table of nodes by classes may be kept for long: those of all the members would not fit."""
        return isinstance(self.counts, SparseCounts)

    @cached_property
    def tested(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(np.bincount(self.attribute - LEAF)[1:]).tolist())

    @cached_property
    def read(self) -> tuple[int, ...]:
        """The attributes tested, and their surrogates."""
        return tuple(sorted({*self.tested, *np.unique(self.surrogates.attribute).tolist()}))

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at each depth."""
        levels = [slice(0, 1)]
        while (start := levels[-1].stop) < len(self):
            levels.append(slice(start, int(self.first_child[start - 1] + self.branches[start - 1])))
        return levels

    @cached_property
    def depth(self) -> Ints:
        return np.repeat(np.arange(len(self.levels)), [level.stop - level.start for level in self.levels])

    @property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.attribute == LEAF))

    def counts_of(self, nodes: Ints) -> Floats:
        """As `counts[nodes]`, but quicker for a few classes."""
        return self.counts[nodes] if isinstance(self.counts, SparseCounts) else self.counts.take(nodes, axis=0)

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.branches[node]))

    def walk(self) -> Iterator[tuple[int, int]]:
        """Each node with its depth, in reading order."""
        stack = [(0, 0)]
        while stack:
            node, depth = stack.pop()
            yield node, depth
            stack += [(child, depth + 1) for child in reversed(self.children(node))]

    def path_to(self, node: int) -> list[int]:
        """From the root down to the node."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def labels_into(self, child: int, schema: Schema) -> list[int]:
        """The codes that lead into a child of a nominal test."""
        node = self.parent[child]
        branch, start = child - int(self.first_child[node]), self.label_start[node]
        if start == ONE_PER_LABEL:
            return [branch]
        taken = self.label_branch[start : start + len(schema[self.attribute[node]].values)]
        return list(np.flatnonzero(taken == branch).tolist())

    def of_children(self, values: Array) -> Floats:
        """By node: the sum of its children's values."""
        return np.bincount(self.parent[1:], values[1:], len(self)).astype(np.float64)

    def summed_up(self, values: Floats) -> Floats:
        """By node: its own value, or line of values, and those of all the nodes below it."""
        sums = values.copy()
        for level in reversed(self.levels[1:]):
            np.add.at(sums, self.parent[level], sums[level].copy())
        return sums

    def mix(self, data: Dataset, answers: Floats, run: Run) -> Floats:
        """Each row's leaf's line of `answers`; where a null forks the row, the weighted mean of several."""
        from algorithms.learners.trees.structure import predict_kernels

        routes, answers = routes_of(self, data.schema), np.require(answers, requirements=["C", "W"])
        mixed = np.zeros((len(data), answers.shape[1]))

        def send(start: int, part: Run) -> None:
            block = slice(start, start + ROWS_PER_BLOCK)
            values = data.matrix(self.read, block)
            for rows in part.blocks(len(values), self._rows_per_call(values)):
                predict_kernels.exchange(routes, values[rows], answers, mixed[block][rows], True)

        worth_threads = len(data) * len(self.levels) > STEPS_FOR_THREADS
        (run if worth_threads else run.alone()).map(send, range(0, len(data), ROWS_PER_BLOCK))
        return mixed

    def tally(self, data: Dataset, amounts: Callable[[Dataset], Floats], run: Run) -> Floats:
        """By node: the sum of the amounts of the rows that arrive. `amounts` gives some rows a line each."""
        return self.summed_up(self._leaf_tally(data, amounts, run))

    def _leaf_tally(self, data: Dataset, amounts: Callable[[Dataset], Floats], run: Run) -> Floats:
        from algorithms.learners.trees.structure import predict_kernels

        routes = routes_of(self, data.schema)
        sums = np.zeros((len(self), amounts(data.take(slice(0))).shape[1]))
        for block in run.blocks(len(data), ROWS_PER_BLOCK):
            lines = np.require(amounts(data.take(block)), requirements=["C", "W"])
            values = data.matrix(self.read, block)
            for rows in run.part(0).blocks(len(values), self._rows_per_call(values)):
                predict_kernels.exchange(routes, values[rows], sums, lines[rows], False)
        return sums

    def _rows_per_call(self, values: Floats) -> int:
        """Fewer where nulls send each row through much of a large tree, since a kernel cannot see a stop."""
        if len(self) * len(values) <= VISITS_PER_CALL:
            return ROWS_PER_BLOCK
        share_of_nulls = float(np.isnan(values[::16]).mean())
        visits_per_row = len(self) ** share_of_nulls  # roughly: it forks at that share of the levels
        return int(VISITS_PER_CALL / visits_per_row) + 1

    def leaves_reached(self, data: Dataset, run: Run) -> Ints:
        """The leaves at which any of the rows arrives, at least in part."""
        return np.flatnonzero(self._leaf_tally(data, lambda rows: np.ones((len(rows), 1)), run))

    def leaves_of(self, data: Dataset, run: Run) -> Ints:
        """Each row's leaf, in a tree where no null forks."""
        return self.mix(data, np.arange(len(self), dtype=np.float64)[:, None], run)[:, 0].astype(np.int64)

    def visits(self, case: Dataset) -> dict[int, float]:
        """The nodes that one row passes, with the share of it that arrives."""
        from algorithms.learners.trees.structure import predict_kernels

        arrivals = np.zeros(len(self))
        predict_kernels.trace(routes_of(self, case.schema), case.matrix(self.read), 0, arrivals)
        return {node: float(arrivals[node]) for node in np.flatnonzero(arrivals).tolist()}

    def reach(self, data: Dataset, node: int) -> Floats:
        """The share of each row that arrives at the node."""
        from algorithms.learners.trees.structure import predict_kernels

        routes, path = routes_of(self, data.schema), np.array(self.path_to(node), dtype=np.int64)
        arriving = np.ones(len(data))
        for block in Run().blocks(len(data)):
            predict_kernels.follow(routes, data.matrix(self.read, block), path, arriving[block])
        return arriving


def breadth_first(first_child: Array, branches: Array) -> Ints:
    """The nodes that can be reached from node 0, in a Tree's order. Leaves have no branches."""
    levels = [np.zeros(1, dtype=np.int64)]
    while len(levels[-1]):
        counts = branches.take(levels[-1])
        starts = (first_child[levels[-1]] - (counts.cumsum() - counts)).repeat(counts)
        levels.append(starts + np.arange(len(starts)))
    return np.concatenate(levels)
