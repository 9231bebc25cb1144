"""Pre-pruning: the rules that end a branch while the tree grows, the same for every kind of tree."""

import heapq
from dataclasses import dataclass, fields
from typing import Annotated

import numpy as np

from algorithms.core import Bools, Floats, Ints, Learner, Option, wording
from algorithms.learners.trees.structure.model import TOLERANCE, AnyTree
from algorithms.learners.trees.structure.significance import split_tests
from algorithms.learners.trees.structure.split_statistics import p_text
from algorithms.learners.trees.structure.tree import LEAF, Tree

_DEPTH_HELP = "The largest number of tests on a path from the root to a leaf."
_SPLIT_HELP = "A node with fewer rows than this is not split."

MaxDepth = Annotated[int, Option(_DEPTH_HELP, low=0, sweep=(1, 12))]
OptionalMaxDepth = Annotated[int | None, Option(_DEPTH_HELP, low=0, advanced=True)]
MinSplit = Annotated[int, Option(_SPLIT_HELP, low=0)]
MinLeaf = Annotated[int, Option("Every branch must have at least this many rows.", low=1, sweep=(1, 50))]
RareMinSplit = Annotated[int, Option(_SPLIT_HELP, low=0, advanced=True)]
MaxLeaves = Annotated[
    int | None, Option("Make the best splits first, and stop at this many leaves.", low=1, advanced=True)
]
MinGain = Annotated[
    float,
    Option(
        "The smallest gain that a split must have. For a numeric target, it is a share of the node's squared error.",
        low=0,
        advanced=True,
    ),
]
Purity = Annotated[
    float,
    Option("A node is not split if its most common class has at least this share.", above=0, high=1, advanced=True),
]
StopAlpha = Annotated[
    float | None,
    Option(
        "A split must pass a χ² test (an F test for a numeric target) at this significance level.",
        above=0,
        high=1,
        advanced=True,
    ),
]
UNLIMITED = 2**31 - 1


@dataclass(frozen=True)
class Stops:
    """A node's split does not depend on the rest of the tree, so these rules can be applied to a grown one.

    Growers heed `max_depth` and `min_split` themselves, which saves the work below.
    """

    max_depth: int | None = None
    max_leaves: int | None = None
    min_split: int = 0
    min_gain: float = 0.0
    purity: float = 1.0
    stop_alpha: float | None = None

    @staticmethod
    def of(learner: Learner) -> "Stops":
        """From those of its options that have these names."""
        return Stops(
            **{rule.name: getattr(learner, rule.name) for rule in fields(Stops) if hasattr(learner, rule.name)}
        )

    @property
    def depth_limit(self) -> int:
        by_leaves = UNLIMITED if self.max_leaves is None else self.max_leaves - 1
        return min(by_leaves, UNLIMITED if self.max_depth is None else self.max_depth)

    def apply(self, full: AnyTree, gains: Floats) -> "Stopped":
        """`gains` are by node: in the criterion's units for a class, as a share of the deviance for a number."""
        tree = full.tree
        ends = (tree.attribute == LEAF) | (gains < self.min_gain - 1e-12)
        if self.purity < 1 and full.schema.classes:
            ends |= tree.counts[:].max(axis=1) >= self.purity * tree.weight - TOLERANCE
        if self.stop_alpha is not None:
            ends |= split_tests(full).p > self.stop_alpha
        if self.max_leaves is not None:
            worth = gains * (tree.weight if full.schema.classes else full.impurity())
            ends = best_first(tree, worth, ends, self.max_leaves) == 0
        model, nodes = full.cut_back(ends)
        return Stopped(self, full, gains, model, nodes)


@dataclass(frozen=True, eq=False)
class Stopped:
    stops: Stops
    full: AnyTree
    gains: Floats
    model: AnyTree
    nodes: Ints  # by node of `model`: its number in `full`

    def why_leaf(self, leaf: int) -> str:
        """The rule that ended the branch, or nothing if the node just has no split."""
        stops, full, node = self.stops, self.full, int(self.nodes[leaf])
        tree, weight = full.tree, full.tree.weight[node]
        majority = tree.counts[node].max() if full.schema.classes else 0.0
        if weight <= 0:
            return "No training row reaches this node, so it predicts the same as its parent."
        if majority > weight - TOLERANCE if full.schema.classes else full.impurity()[node] == 0:
            return f"All its rows have the same {full.schema.target.name}."
        if stops.max_depth is not None and tree.depth[node] >= stops.max_depth:
            return f"It is at the greatest allowed depth, max_depth={stops.max_depth}."
        if weight < stops.min_split - TOLERANCE:
            return f"It has fewer rows than min_split={stops.min_split}."
        if stops.purity < 1 and majority >= stops.purity * weight - TOLERANCE:
            return (
                f"Its most common class has {wording.percent(majority / weight)} of the rows, which reaches "
                f"purity={stops.purity}."
            )
        no_room = f"Better splits elsewhere have already made max_leaves={stops.max_leaves} leaves."
        if tree.attribute[node] == LEAF:
            return no_room if tree.depth[node] >= stops.depth_limit else ""
        split = f"Its best split, on {full.schema[tree.attribute[node]].name},"
        if self.gains[node] < stops.min_gain - 1e-12:
            return f"{split} gains {wording.number(self.gains[node], 3)}, less than min_gain={stops.min_gain}."
        if stops.stop_alpha is not None and (p := split_tests(full).p[node]) > stops.stop_alpha:
            return f"{split} has p = {p_text(p)}, above stop_alpha={stops.stop_alpha}."
        return no_room


def best_first(tree: Tree, worth: Floats, ends: Bools, max_leaves: int) -> Ints:
    """By node: its turn, from 1, when the worthiest leaf is split while there is room; 0 if it gets none."""
    turns = np.zeros(len(tree), np.int64)
    ranks = -np.round(worth / (worth.max() or 1), 12)  # so that rounding noise settles no tie
    waiting, leaves, turn = [(ranks[0], 0)], 1, 0
    while waiting:
        node = heapq.heappop(waiting)[1]
        if not ends[node] and leaves + tree.branches[node] - 1 <= max_leaves:
            leaves += int(tree.branches[node]) - 1
            turns[node] = turn = turn + 1
            for child in tree.children(node):
                heapq.heappush(waiting, (ranks[child], child))
    return turns
