"""A C4.5 tree that is grown only until one of its subtrees survives pruning."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from statistics import NormalDist

import numpy as np

from algorithms.core import Dataset, Floats, Run, stats
from algorithms.core.conditions import Condition
from algorithms.learners.rules.sorted_rows import SortedRows
from algorithms.learners.trees.growers.multiway_tables import Choosing, InputScores, MultiwaySettings, ScoringSpace
from algorithms.learners.trees.growers.stops import UNLIMITED
from algorithms.learners.trees.multiway import averaged_inputs
from algorithms.learners.trees.structure.tree import LEAF

TOLERANCE = 1e-6
SLACK = 0.1 + TOLERANCE  # by which a leaf may be worse than its subtree and still replace it, as in C4.5


@dataclass(eq=False, slots=True)
class PartialNode:
    parent: "PartialNode | None"
    branch: int  # of the parent's test
    counts: Floats
    entropy: float
    start: int = 0  # its stretch of the sorted rows, once it is opened
    end: int = 0
    is_leaf: bool = False
    test: tuple[int, int, int] = (LEAF, 0, 0)  # the input, and the ranks on either side of a cut
    null_branch: int = -1  # stays so if no row here lacks the tested value
    children: list["PartialNode"] = field(default_factory=list)  # the lowest entropy first; kept after pruning
    errors: tuple[float, float] | None = None  # estimated for the subtree and for a leaf, if they were compared


class PartialTrees:
    """Grows one partial tree after another, on the rows that remain."""

    def __init__(self, data: Dataset, min_leaf: int, confidence: float | None, run: Run) -> None:
        """Nothing is pruned without a confidence."""
        from algorithms.learners.trees.growers.multiway_kernels import score_node
        from algorithms.learners.trees.pruning.pessimistic_kernels import estimated_errors

        self._score_node, self._estimated_errors = score_node, estimated_errors
        self._data, self._run, self._confidence = data, run, confidence
        self._z = -NormalDist().inv_cdf(confidence or 0.5)
        self._sorted = SortedRows(data, run.part(0))
        sparse = np.zeros(len(self._sorted.cases.order), np.bool_)  # it divides the rows in its own way
        self._settings = MultiwaySettings(
            int(Choosing.C45), float(min_leaf), 0.0, UNLIMITED, averaged_inputs(data), sparse
        )
        self._scores, self._space = InputScores.blank(self._sorted.table), ScoringSpace.blank(self._sorted.table)
        self._branch_of = np.zeros(len(data), np.int32)
        self.remaining = len(data)  # the first so many of the sorted rows

    def remove(self, conditions: Iterable[Condition]) -> None:
        """Take out the rows that meet them all."""
        order = self._sorted.cases.order
        rows = self._sorted.rows(order, 0, self.remaining)
        self._branch_of[rows] = 0
        for condition in conditions:
            rows = rows[condition.holds(self._data.columns[condition.attribute][rows])]
        self._branch_of[rows] = 1
        self.remaining = self._sorted.bring_forward(order, order, 0, self.remaining, self._branch_of, 0)

    def grow(self) -> list[PartialNode]:
        """The nodes in the order in which they were opened, from the root."""
        rows, table = self._sorted, self._sorted.table
        rows.working[:, : self.remaining] = rows.cases.order[:, : self.remaining]
        remaining = rows.rows(rows.working, 0, self.remaining)
        counts = np.bincount(table.labels[remaining], rows.cases.weights[remaining], table.classes).astype(np.float64)
        root = PartialNode(None, 0, counts, float(stats.entropy(counts)), 0, self.remaining)
        self._split(root)
        opened, path = [root], [(root, iter(root.children))] if root.children else []
        while path:
            self._run.check()
            node, waiting = path[-1]
            if (child := next(waiting, None)) is None:
                if not self._prune(node):
                    break
                path.pop()
                continue
            opened.append(child)
            self._open(child, node)
            if child.children:
                path.append((child, iter(child.children)))
        return opened

    def conditions(self, node: PartialNode) -> list[Condition]:
        """From the root down to the node."""
        path = []
        while (parent := node.parent) is not None:
            path.append(self.condition_into(node, parent))
            node = parent
        return path[::-1]

    def condition_into(self, node: PartialNode, parent: PartialNode) -> Condition:
        place, low, high = parent.test
        condition = self._sorted.condition(place, node.branch if low < 0 else low, high, node.branch == 1)
        return replace(condition, or_null=True) if node.branch == parent.null_branch else condition

    def _open(self, node: PartialNode, parent: PartialNode) -> None:
        """`parent.start` moves past the node's rows. Its own children may then reuse their `_branch_of`."""
        if node.entropy == 0 or node.counts.sum() < 2 * self._settings.min_leaf - TOLERANCE:
            node.is_leaf = True
            return
        working, node.start = self._sorted.working, parent.start
        node.end = self._sorted.bring_forward(working, working, parent.start, parent.end, self._branch_of, node.branch)
        parent.start = node.end
        self._split(node)

    def _split(self, node: PartialNode) -> None:
        """Give it C4.5's test and its children, or make it a leaf."""
        table, scores = self._sorted.table, self._scores
        cases = self._sorted.cases._replace(order=self._sorted.working, start=node.start, end=node.end)
        place = self._score_node(table, cases, self._settings, np.zeros(table.classes), scores, self._space)
        if place == LEAF:
            node.is_leaf = True
            return
        cut = int(scores.cut[place])
        node.test = place, cut, int(scores.next_rank[place])
        entries = cases.order[-1, node.start : node.end]
        counts, entropies, node.null_branch = self._sorted.kernels.tally_branches(
            table, entries, cases.weights, place, cut, self._branch_of
        )
        filled = [(entropy, branch) for branch, entropy in enumerate(entropies.tolist()) if not math.isnan(entropy)]
        node.children = [PartialNode(node, branch, counts[branch], entropy) for entropy, branch in sorted(filled)]

    def _prune(self, node: PartialNode) -> bool:
        """Make it a leaf, unless its children, which are all leaves, are expected to err less."""
        if self._confidence is None:
            return False
        as_tree = sum(self._errors(child, self._confidence) for child in node.children)
        as_leaf = self._errors(node, self._confidence)
        node.errors, node.is_leaf = (as_tree, as_leaf), as_leaf <= as_tree + SLACK
        return node.is_leaf

    def _errors(self, node: PartialNode, confidence: float) -> float:
        counts = node.counts.tolist()
        return self._estimated_errors(sum(counts), sum(counts) - max(counts), confidence, self._z)


def leaves(opened: list[PartialNode]) -> list[PartialNode]:
    """Those that were not pruned away with their parent."""
    return [node for node in opened if node.is_leaf and not (node.parent and node.parent.is_leaf)]


def largest_leaf(opened: list[PartialNode]) -> PartialNode:
    return max(leaves(opened), key=lambda leaf: round(float(leaf.counts.sum()), 6))
