"""How a tree came about. A model keeps none of this: it is grown again when someone asks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np

from algorithms.core import (
    Bools,
    Codes,
    Dataset,
    Exhibit,
    Floats,
    Ints,
    KauriError,
    Learner,
    Option,
    OptionError,
    Run,
    Schema,
)
from algorithms.core.blocking import inner_blocks
from algorithms.core.blocks import Fold
from algorithms.core.learner import Trainer
from algorithms.core.model import Origin
from algorithms.core.wording import quoted
from algorithms.learners.trees.structure.model import AnyTree, TreeModel
from algorithms.numerics.shared_sort import SharedSort
from workbench.views.base.viewer import Viewer

if TYPE_CHECKING:
    from algorithms.learners.trees.growers.contest import Contest

Ordinal = Annotated[
    Sequence[str], Option("Attributes whose labels are in order, as declared.", names_attributes=True, advanced=True)
]
Ties = Annotated[
    Literal["first", "random"], Option("Which of the classes that tie in a leaf it answers.", advanced=True)
]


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


@dataclass(frozen=True, eq=False)
class Growth:
    model: AnyTree
    grown: AnyTree  # before pruning
    rows: Dataset  # that it grew on
    contest: Callable[[Dataset, Run], "Contest"]  # scores the splits of a node, given its rows
    why_leaf: Callable[[int], str]  # by grown node: the rule that stopped it, if one did
    place: Ints  # by node of the model: the grown node in whose place it stands
    source: Ints  # and the one whose test it holds, which differs after a raise
    rulings: Sequence[Callable[[int], Exhibit | None]] = ()  # by grown node: what each pass of pruning found
    checking: Dataset | None = None  # the rows set aside to prune with

    @staticmethod
    def unpruned_tree(
        model: AnyTree, rows: Dataset, contest: Callable[[Dataset, Run], "Contest"], why_leaf: Callable[[int], str]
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


@dataclass(frozen=True, kw_only=True)
class TreeLearner(Learner):
    """A learner that can show its working."""

    family = "Trees"

    def _fit(self, data: Dataset, run: Run) -> AnyTree:
        return self.growth(data, run).model

    def trainer(self, data: Dataset, run: Run) -> Trainer:
        shared, notation = SharedSort(data, run), self.notation(full=True)

        def train(weights: Floats, member_run: Run) -> AnyTree:
            rows = shared.sample(weights)
            origin = Origin(notation, member_run.seed, rows.name, len(rows))  # enough to show its working
            return replace(self._fit(rows, member_run), origin=origin)

        return train

    def growth(self, data: Dataset, run: Run) -> Growth:
        """Train, and keep what would explain each step. The explaining itself must wait until it is asked for."""
        raise NotImplementedError

    def ordinal_inputs(self, names: Sequence[str], schema: Schema) -> frozenset[int]:
        """The nominal inputs among those named; a number has its order anyway."""
        indices = frozenset(map(schema.index, names))
        for index in indices - {*schema.inputs}:
            raise OptionError(f"{self.name}: ordinal names {quoted(schema[index].name)}, which is no input.", "ordinal")
        return indices & {*schema.nominal_inputs}


def settle_ties(growth: Growth, ties: str, run: Run) -> Growth:
    if ties == "random" and isinstance(growth.model, TreeModel):
        return replace(growth, model=growth.model.with_ties_drawn(run))
    return growth


def inner_folds(data: Dataset, count: int, run: Run) -> list[Fold]:
    """By the data's groups or times if it has enough of them, and else at random with the classes spread evenly."""
    if blocks := inner_blocks(data):
        labels = data.target if data.schema.classes else None
        return blocks.folds(min(count, blocks.most_folds()), labels, run.random())
    part = _dealt(data, count, run)
    return [Fold(np.flatnonzero(part != fold), np.flatnonzero(part == fold)) for fold in range(count)]


def set_aside(data: Dataset, run: Run) -> Bools:
    """The third of the rows that judges a tree grown on the others."""
    if blocks := inner_blocks(data):
        return row_mask(blocks.split(2 / 3, run.random()).test, len(data))
    aside: Bools = _dealt(data, 3, run) == 2
    return aside


def row_mask(positions: Ints, rows: int) -> Bools:
    mask = np.zeros(rows, np.bool_)
    mask[positions] = True
    return mask


def _dealt(data: Dataset, parts: int, run: Run) -> Ints:
    order = run.random().permutation(len(data))
    if data.schema.classes:
        order = order[np.argsort(data.target[order], kind="stable")]
    part = np.empty(len(data), np.int64)
    part[order] = np.arange(len(data)) % parts
    return part


def retrace(model: AnyTree, viewer: Viewer) -> Growth | None:
    """None without the very rows that the model learnt from, or if its learner cannot show its working."""
    from algorithms import registry

    def grow_again() -> Growth | None:
        try:
            learner = registry.parse(model.origin.learner, Learner)
        except KauriError:  # an ensemble's member without a notation, or a later version's learner
            return None
        if not isinstance(learner, TreeLearner) or len(rows := viewer.training()) != model.origin.rows:
            return None
        growth = learner.growth(rows, viewer.run.part(seed=model.origin.seed, quiet=True))
        return growth if _same_tree(growth.model, model) else None

    return viewer.remembered((model, "growth"), grow_again) if viewer.has_training else None


def _same_tree(one: AnyTree, other: AnyTree) -> bool:
    tests = np.array_equal(one.tree.attribute, other.tree.attribute)
    return tests and np.allclose(one.tree.counts, other.tree.counts) and np.allclose(one.answers, other.answers)
