"""Grow a binary tree from the root, then fit and prune it from the leaves."""

from itertools import chain

import numpy as np

from algorithms.core import Floats, Ints, Run
from algorithms.learners.trees.growers.pieces import in_waves
from algorithms.learners.trees.model_trees.arrays import (
    PLACE_BITS,
    Design,
    Fits,
    Limits,
    Moments,
    Nodes,
    Places,
    Pruning,
)
from algorithms.learners.trees.structure.tree import LEAF, breadth_first
from algorithms.numerics.ranks import Ranking

CELLS_PER_CALL = 4_000_000
FEW_CELLS = 50_000  # not worth a second thread


def sort_columns(columns: list[Floats], rows: int, run: Run) -> Ints:
    """`Places.order` for the root."""
    order = np.zeros((len(columns), rows), dtype=np.int64)

    def rank(column: int, _: Run) -> None:
        ranked = Ranking.of(columns[column])
        order[column] = ranked.ranks
        order[column] <<= PLACE_BITS
        order[column] |= ranked.order

    (run if order.size > FEW_CELLS else run.alone()).map(rank, range(len(columns)))
    return order


def grow(places: Places, limits: Limits, run: Run, residuals_of: Design | None = None) -> Nodes:
    """Rearranges `places`. With a design, each node splits what its own equation leaves unexplained."""
    from algorithms.learners.trees.model_trees.fit_kernels import find_residuals
    from algorithms.learners.trees.model_trees.grow_kernels import advance

    rows = len(places.rows)
    nodes = Nodes(np.full(2 * rows, LEAF, np.int32), *np.zeros((5, 2 * rows), np.int32))
    nodes.end[0], waiting = rows, [0]

    def work(node: int) -> list[int]:
        run.check()
        if residuals_of is None:
            return advance(places, nodes, limits, node, CELLS_PER_CALL)
        span = slice(nodes.start[node], nodes.end[node])
        if places.cases[span, 1].sum() < 2 * limits.side:
            return []
        find_residuals(residuals_of, places.rows[span], Moments.room(1, residuals_of), places.cases[span])
        return advance(places, nodes, limits, node, 1)

    def rows_of(node: int) -> int:
        return int(nodes.end[node] - nodes.start[node])

    for rests in in_waves(work, waiting, rows_of, run, threaded=places.order.size > FEW_CELLS):
        waiting += chain.from_iterable(rests)
    return reachable(nodes)[0]


def fit(design: Design, rows: Ints, nodes: Nodes, pruning: Pruning, run: Run) -> tuple[Nodes, Fits]:
    """The nodes that pruning leaves, and their fits with a line of coefficients each."""
    from algorithms.learners.trees.model_trees.fit_kernels import fit_nodes, schedule

    plan, at = np.zeros((2, len(nodes.column)), np.int64), np.zeros(3, np.int64)
    schedule(nodes, *plan)
    moments, fits = Moments.room(plan[1].max() + 1, design), Fits.room(len(nodes.column), design)
    while at[0] < len(nodes.column):
        run.progress(at[0] / len(nodes.column))
        fit_nodes(design, rows, nodes, plan, moments, pruning, fits, at)
    nodes, kept = reachable(nodes)
    return nodes, Fits._make([*(array[kept] for array in fits[:-1]), fits.coefficients[fits.line[kept]]])


def reachable(nodes: Nodes) -> tuple[Nodes, Ints]:
    """In breadth-first order, with the number that each one had."""
    kept = breadth_first(nodes.first_child, 2 * (nodes.column != LEAF))
    compact = Nodes(*(array[kept] for array in nodes))
    compact.first_child[:] = 2 * np.cumsum(compact.column != LEAF) - 1
    return compact, kept
