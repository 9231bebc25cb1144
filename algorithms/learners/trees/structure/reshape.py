"""Make trees out of splits, and smaller trees out of trees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Bools, Codes, Dataset, Floats, Ints, Schema, recode
from algorithms.learners.trees.structure.conditions import edge_text
from algorithms.learners.trees.structure.surrogates import Surrogates, label_counts
from algorithms.learners.trees.structure.tree import FORK, LEAF, ONE_PER_LABEL, Tree, breadth_first


@dataclass(frozen=True, eq=False)
class NodeTest:
    """One test by itself. A number has a bound for each branch, labels a branch each."""

    attribute: int
    branches: int
    uppers: Floats | None = None
    label_branch: Codes | None = None
    null_branch: int = FORK

    @staticmethod
    def at(tree: Tree, schema: Schema, node: int) -> "NodeTest":
        attribute, branches = int(tree.attribute[node]), int(tree.branches[node])
        null = int(tree.null_branch[node]) if tree.null_is_label else FORK
        if not schema[attribute].is_nominal:
            return NodeTest(attribute, branches, tree.upper[tree.children(node)], null_branch=null)
        start, labels = tree.label_start[node], len(schema[attribute].values)
        taken = np.arange(labels, dtype=np.int32) if start < 0 else tree.label_branch[start : start + labels]
        return NodeTest(attribute, branches, label_branch=taken, null_branch=null)

    @staticmethod
    def cut(schema: Schema, attribute: int, upper: float, null_branch: int = FORK) -> "NodeTest":
        """Up to a bound and above it. Ordinal labels count as their positions."""
        if schema[attribute].is_nominal:
            return NodeTest(attribute, 2, None, above(schema, attribute, upper), null_branch)
        return NodeTest(attribute, 2, np.array([upper, np.inf]), None, null_branch)

    @staticmethod
    def by_label(schema: Schema, attribute: int) -> "NodeTest":
        labels = len(schema[attribute].values)
        return NodeTest(attribute, labels, label_branch=np.arange(labels, dtype=np.int32))

    def taken(self, data: Dataset) -> Codes:
        """Each row's branch, or -1 where the test itself does not say."""
        column = data.columns[self.attribute]
        if self.uppers is None:
            branch = recode(column, self.label_branch)
        else:
            branch = np.where(np.isnan(column), -1, np.searchsorted(self.uppers[:-1], column)).astype(np.int32)
        return np.where(branch < 0, np.int32(self.null_branch), branch)

    def texts(self, schema: Schema, most: int | None = None) -> list[str]:
        """The first branches in words, without the attribute's name."""
        stump = assemble([self, *[None] * self.branches], np.zeros((self.branches + 1, 1)))
        return [edge_text(stump, schema, child) for child in stump.children(0)[:most]]


def above(schema: Schema, attribute: int, upper: float) -> Codes:
    """A cut through ordinal labels, as a map to two branches."""
    return (np.arange(len(schema[attribute].values)) > upper).astype(np.int32)


def assemble(splits: Sequence[NodeTest | None], counts: Floats) -> Tree:
    """From each node's split, in breadth-first order. A split's branch for nulls reads "… or missing"."""
    uppers, maps, starts, mapped = [np.array([np.inf])], [np.empty(0, np.int32)], [], 0
    for split in splits:
        starts.append(ONE_PER_LABEL if split is None or split.label_branch is None else mapped)
        if split is not None:
            uppers.append(np.full(split.branches, np.inf) if split.uppers is None else split.uppers)
            if split.label_branch is not None:
                maps.append(split.label_branch)
                mapped += len(split.label_branch)
    return Tree(
        attribute=np.array([split.attribute if split else LEAF for split in splits], np.int32),
        branches=np.array([split.branches if split else 0 for split in splits], np.int32),
        upper=np.concatenate(uppers),
        label_start=np.array(starts, np.int32),
        label_branch=np.concatenate(maps),
        null_branch=np.array([split.null_branch if split else FORK for split in splits], np.int32),
        counts=counts,
        null_is_label=True,
    )


def cut_back(tree: Tree, schema: Schema, ends: Bools) -> tuple[Tree, Ints]:
    """The tree with these nodes made leaves, and the number that each of its nodes had."""
    nodes = breadth_first(tree.first_child, np.where(ends, 0, tree.branches))
    tests = ~ends[nodes] & (tree.attribute[nodes] != LEAF)
    attribute, labels = np.where(tests, tree.attribute[nodes], np.int32(LEAF)), label_counts(schema)
    renumbered = np.full(len(tree), -1, np.int32)
    renumbered[nodes[tests]] = np.flatnonzero(tests)
    old = tree.surrogates
    kept = renumbered[old.node] >= 0
    surrogates = Surrogates(
        renumbered[old.node[kept]],
        old.attribute[kept],
        old.upper[kept],
        old.flipped[kept],
        *packed_maps(old.label_start[kept], labels[old.attribute[kept]], old.label_branch),
        old.agreement[kept],
    )
    smaller = Tree(
        attribute,
        np.where(tests, tree.branches[nodes], np.int32(0)),
        tree.upper[nodes],
        *packed_maps(tree.label_start[nodes], labels[attribute], tree.label_branch),
        np.where(tests, tree.null_branch[nodes], np.int32(FORK)),
        tree.counts[nodes],
        tree.null_is_label,
        surrogates,
    )
    return smaller, nodes


def packed_maps(starts: Array, lengths: Ints, maps: Codes) -> tuple[Codes, Codes]:
    """Just the maps of labels that start at these places, and where they start now. -1 has none."""
    lengths = np.where(starts >= 0, lengths, 0)
    packed = np.cumsum(lengths) - lengths
    pieces = [maps[starts[test] : starts[test] + lengths[test]] for test in np.flatnonzero(lengths).tolist()]
    return np.where(lengths > 0, packed, -1).astype(np.int32), np.concatenate([maps[:0], *pieces])
