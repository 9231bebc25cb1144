"""Send rows down a finished tree."""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.trees.structure.routes import FORK, LEAF, ONE_PER_LABEL, Routes

TOGETHER = 64


@lean_kernel
def _branch_of_null(tree: Routes, node: int, values: Floats, row: int) -> int:
    for stand_in in range(tree.first_surrogate[node], tree.first_surrogate[node + 1]):
        value, start = values[row, tree.surrogate_column[stand_in]], tree.surrogate_start[stand_in]
        if np.isnan(value):
            continue
        if start < 0:
            return int((value > tree.surrogate_upper[stand_in]) != tree.surrogate_flipped[stand_in])
        if tree.surrogate_branch[start + int(value)] >= 0:
            return int(tree.surrogate_branch[start + int(value)])
    return int(tree.null_branch[node])


@lean_kernel
def _branch(tree: Routes, node: int, values: Floats, row: int) -> int:
    """The branch that the row takes, or FORK."""
    branch, value = FORK, values[row, tree.column[node]]
    if np.isnan(value):
        pass
    elif not tree.is_nominal[node]:
        branch = 0
        for bound in range(tree.branches[node] - 1):
            branch += int(value > tree.upper[tree.first_child[node] + bound])
    elif tree.label_start[node] == ONE_PER_LABEL:
        branch = int(value)
    else:
        branch = tree.label_branch[tree.label_start[node] + int(value)]
    return branch if branch >= 0 else _branch_of_null(tree, node, values, row)


@lean_kernel
def _descend_together(plain_cuts: Floats, values: Floats, nodes: Ints, moving: Ints) -> None:
    """Take a few rows as far as plain cuts lead, a step each in turn, so that their waits for memory overlap."""
    count = len(values)
    for row in range(count):
        nodes[row], moving[row] = 0, row
    while count and values.shape[1]:
        still = 0
        for row in moving[:count]:
            node = np.uint64(nodes[row])
            value = values[row, np.uint32(max(plain_cuts[node, 0], 0.0))]
            moves = (plain_cuts[node, 0] >= 0) & (value == value)
            child = np.int64(plain_cuts[node, 1]) + (value > plain_cuts[node, 2])
            nodes[row], moving[still] = child if moves else nodes[row], row
            still += moves
        count = still


@kernel
def exchange(tree: Routes, values: Floats, by_node: Floats, by_row: Floats, to_rows: bool) -> None:
    """Add each leaf's line to the rows that reach it, or each row's line to its leaves, by the share arriving."""
    waiting, portions = np.empty(len(tree.column), np.int64), np.empty(len(tree.column))
    nodes, moving = np.empty(TOGETHER, np.int64), np.empty(TOGETHER, np.int64)
    for row in range(len(values)):
        if row % TOGETHER == 0:
            _descend_together(tree.plain_cuts, values[row : row + TOGETHER], nodes, moving)
        waiting[0], portions[0], height = nodes[row % TOGETHER], 1.0, 1
        while height:
            height -= 1
            node, portion = waiting[height], portions[height]
            while tree.column[node] != LEAF:
                branch = _branch(tree, node, values, row)
                if branch == FORK:
                    break
                node = tree.first_child[node] + branch
            for output in range(by_node.shape[1] if tree.column[node] == LEAF else 0):
                if to_rows:
                    by_row[row, output] += portion * by_node[node, output]
                else:
                    by_node[node, output] += portion * by_row[row, output]
            for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
                if tree.share[child] > 0:
                    waiting[height], portions[height] = child, portion * tree.share[child]
                    height += 1


@lean_kernel
def trace(tree: Routes, values: Floats, row: int, arrivals: Floats) -> None:
    arrivals[0] = 1.0
    for node in range(len(arrivals)):
        if arrivals[node] > 0 and tree.column[node] != LEAF:
            taken = _branch(tree, node, values, row)
            for branch in range(tree.branches[node]):
                child = tree.first_child[node] + branch
                arrivals[child] = arrivals[node] * (tree.share[child] if taken == FORK else branch == taken)


@lean_kernel
def follow(tree: Routes, values: Floats, path: Ints, arriving: Floats) -> None:
    for row in range(len(values)):
        for step in range(len(path) - 1):
            node, child = path[step], path[step + 1]
            taken = _branch(tree, node, values, row)
            arriving[row] *= tree.share[child] if taken == FORK else tree.first_child[node] + taken == child
            if arriving[row] == 0:
                break


@lean_kernel
def choose_everywhere(tree: Routes, values: Floats, taken: Floats) -> None:
    """Nodes by rows: the share of the row that would go to the node, if the row came to its parent."""
    for node in range(len(tree.column)):
        for row in range(len(values) if tree.column[node] != LEAF else 0):
            chosen = _branch(tree, node, values, row)
            for branch in range(tree.branches[node]):
                child = tree.first_child[node] + branch
                taken[child, row] = tree.share[child] if chosen == FORK else branch == chosen
