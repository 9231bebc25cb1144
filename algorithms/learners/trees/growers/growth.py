"""How a tree came about. A model keeps none of this: it is grown again when someone asks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from algorithms.core import Codes, Dataset, Ints, Run
from algorithms.learners.trees.growers.contest import Contest
from algorithms.learners.trees.structure.model import AnyTree


class Fate(IntEnum):
    KEPT = 0  # perhaps as a leaf, with its branches pruned
    PRUNED = 1
    RAISED = 2  # in a subtree that took the place of its parent


@dataclass(frozen=True, eq=False)
class Unpruned:
    """The tree before pruning. Both arrays are by its nodes."""

    model: AnyTree
    fates: Codes  # each a Fate
    final: Ints  # the node of the pruned tree that it became, or -1


class Ruling:
    """What one pass of pruning compared at each grown node. Each way of pruning has its own kind."""


@dataclass(frozen=True, eq=False)
class Growth:
    model: AnyTree
    grown: AnyTree  # before pruning
    rows: Dataset  # that it grew on
    contest: Callable[[Dataset, Run], Contest]  # scores the splits of a node, given its rows
    why_leaf: Callable[[int], str]  # by grown node: the rule that stopped it, if one did
    place: Ints  # by node of the model: the grown node in whose place it stands
    source: Ints  # and the one whose test it holds, which differs after a raise
    rulings: Sequence[Ruling] = ()
    checking: Dataset | None = None  # the rows set aside to prune with

    @staticmethod
    def unpruned_tree(
        model: AnyTree, rows: Dataset, contest: Callable[[Dataset, Run], Contest], why_leaf: Callable[[int], str]
    ) -> "Growth":
        nodes = np.arange(len(model.tree))
        return Growth(model, model, rows, contest, why_leaf, nodes, nodes)

    def checked_on(self, rows: Dataset) -> "Growth":
        return replace(self, model=replace(self.model, validated=True), checking=rows) if len(rows) else self

    @cached_property
    def unpruned(self) -> Unpruned | None:
        grown = self.grown.tree
        if len(grown) == len(self.model.tree):
            return None
        final = np.full(len(grown), -1)
        final[self.source] = np.arange(len(self.source))
        raised = np.zeros(len(grown), np.bool_)
        raised[self.source[self.source != self.place]] = True
        for level in grown.levels[1:]:
            raised[level] |= raised[grown.parent[level]]
        fates = np.where(final < 0, Fate.PRUNED, np.where(raised, Fate.RAISED, Fate.KEPT))
        return Unpruned(self.grown, fates.astype(np.int32), final)
