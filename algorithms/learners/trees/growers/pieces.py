"""Grow a tree in pieces, so that threads share the work and a stop is noticed between them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import Generic, TypeVar

import numpy as np

from algorithms.core import Array, Ints, Run
from algorithms.learners.trees.structure.tree import breadth_first

CELLS_PER_PIECE = 2_000_000  # some tens of milliseconds
ROOTS_PER_WAVE = 2  # a wave is full once it has so many times the rows of the root

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def take_wave(waiting: list[Task], rows_of: Callable[[Task], int], root_rows: int) -> list[Task]:
    """Take out the newest tasks, which are all of them unless nulls have multiplied the rows.

    A null enters every branch, so a whole level may not fit in memory. The tree is then worked through depth first.
    """
    wave, rows = [], 0
    while waiting and rows <= ROOTS_PER_WAVE * root_rows:
        wave.append(waiting.pop())
        rows += rows_of(wave[-1])
    return sorted(wave, key=rows_of, reverse=True)  # threads end together if the large go first


def in_waves(
    work: Callable[[Task], Outcome],
    waiting: list[Task],
    rows_of: Callable[[Task], int],
    run: Run,
    *,
    threaded: bool = True,
) -> Iterator[list[Outcome]]:
    """Empty `waiting` among the threads, and give the outcomes. The caller may add to it after each wave."""

    def work_left() -> float:
        """Depth is unknown in advance, but the work per row falls with the logarithm of its node's size."""
        return sum(rows * log2(rows + 1) for rows in map(rows_of, waiting))

    all_work, root_rows = work_left(), sum(map(rows_of, waiting))
    while waiting:
        wave = take_wave(waiting, rows_of, root_rows)
        outcomes = run.part(0).map(lambda task, _: work(task), wave) if threaded else list(map(work, wave))
        wave.clear()  # its memory can go now
        yield outcomes
        run.progress(1 - work_left() / all_work)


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
    waiting, size = [(0, roots.pop())], 0
    stand_ins, starts, first_child, branches, arrays = [], [], [], [], []
    for pieces in in_waves(lambda item: (item[0], grow_piece(item[1])), waiting, lambda item: rows_of(item[1]), run):
        for node, piece in pieces:
            stand_ins.append(node)
            starts.append(size)
            first_child.append(piece.first_child + size)
            branches.append(piece.branches)
            arrays.append(piece.arrays)
            waiting += [(size + child, task) for child, task in piece.unfinished]
            piece.unfinished.clear()
            size += len(piece.branches)
    actual = np.arange(size)
    actual[stand_ins] = starts
    return actual[breadth_first(np.concatenate(first_child)[actual], np.concatenate(branches)[actual])], arrays
