"""Grow a tree in pieces, so that threads share the work and a stop is noticed between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log2
from typing import Generic, TypeVar

import numpy as np

from algorithms.core import Array, Ints, Run
from algorithms.learners.trees.structure.tree import breadth_first

CELLS_PER_PIECE = 2_000_000  # some tens of milliseconds

Task = TypeVar("Task")


@dataclass(frozen=True, eq=False)
class Piece(Generic[Task]):
    """Part of a tree, with its own numbers for its nodes, from 0."""

    first_child: Ints
    branches: Ints
    arrays: Sequence[Array]  # whatever else the grower found
    unfinished: list[tuple[int, Task]]  # the nodes that later pieces start from


def grow_in_pieces(
    grow_piece: Callable[[Task], Piece[Task]], roots: list[Task], rows_of: Callable[[Task], int], run: Run
) -> tuple[Ints, list[Sequence[Array]]]:
    """The tree's nodes in breadth-first order, as positions in all pieces end to end; and each piece's arrays.

    The one task is taken out of `roots`, so that its memory can go as soon as its children have theirs.
    """

    def work(tasks: list[tuple[int, Task]]) -> float:
        """Depth is unknown in advance, but the work per row falls with the logarithm of its node's size."""
        return sum(rows_of(task) * log2(rows_of(task) + 1) for _, task in tasks)

    waiting, size = [(0, roots.pop())], 0
    all_work, stand_ins, starts, first_child, branches, arrays = work(waiting), [], [], [], [], []
    while waiting:
        waiting.sort(key=lambda item: -rows_of(item[1]))  # threads end together if the large go first
        stand_ins += [node for node, _ in waiting]
        pieces, waiting = run.part(0).map(lambda item, _: grow_piece(item[1]), waiting), []
        for piece in pieces:
            starts.append(size)
            first_child.append(piece.first_child + size)
            branches.append(piece.branches)
            arrays.append(piece.arrays)
            waiting += [(size + node, task) for node, task in piece.unfinished]
            piece.unfinished.clear()
            size += len(piece.branches)
        run.progress(1 - work(waiting) / all_work)
    actual = np.arange(size)
    actual[stand_ins] = starts
    return actual[breadth_first(np.concatenate(first_child)[actual], np.concatenate(branches)[actual])], arrays
