"""Prune a grown tree in place by C4.5's estimate of its errors."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Bools, Codes, Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.learners.trees.growers.multiway_grower import Draft
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.numerics.presorted import Presorted

TOLERANCE = 1e-6
SLACK = 0.1 + TOLERANCE  # by which the simpler tree may be worse and still win

Visit = tuple[int, bool, Codes, Floats]  # a node, whether its children are pruned, its rows and weights


class Test(NamedTuple):
    """One node of a Draft. A call with whole tables would count the references to each of their arrays."""

    place: int
    cut: int
    branches: int
    first_child: int


class Log(NamedTuple):
    """By node. The tables hold the estimates for the subtree, a leaf, and the heaviest branch raised."""

    estimates: Floats  # of whatever the node became
    decisions: Floats  # at the node's last decision
    raises: Floats  # when a branch was last raised into it
    forks: Bools  # whether a null meets the node's test
    forks_within: Bools  # or any test of its pruned subtree
    added: Floats  # scratch space by class, zero between uses like the next
    is_touched: Bools
    touched: Ints

    @staticmethod
    def blank(nodes: int, classes: int) -> "Log":
        tables, flags = np.full((2, nodes, 3), np.nan), np.zeros((3, nodes), np.bool_)
        added, touched = np.zeros((nodes, classes)), np.empty(nodes, np.int64)
        return Log(np.full(nodes, np.nan), tables[0], tables[1], flags[0], flags[1], added, flags[2], touched)


@lean_kernel
def _weight_and_errors(counts: Floats) -> tuple[float, float]:
    total = majority = 0.0
    for count in counts:
        total += count
        majority = max(majority, count)
    return total, total - majority


@lean_kernel
def estimated_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """U(N, E): the upper limit of a leaf's error count."""
    if weight < TOLERANCE:
        return 0.0
    counted = max(errors, 1.0)
    if counted + 0.5 >= weight:
        upper = max(weight, counted)
    else:
        f = (counted + 0.5) / weight
        spread = np.sqrt(f / weight - f * f / weight + z * z / (4 * weight * weight))
        upper = weight * (f + z * z / (2 * weight) + z * spread) / (1 + z * z / weight)
    if errors >= 1:
        return upper
    flawless = weight * (1 - confidence ** (1 / weight))
    return float(flawless + errors * (upper - flawless))


@lean_kernel
def _count(data: Presorted, rows: Codes, weights: Floats, counts: Floats) -> None:
    for label in range(len(counts)):
        counts[label] = 0.0
    for case in range(len(rows)):
        counts[np.uint32(data.labels[np.uint32(rows[case])])] += weights[case]


@lean_kernel
def _slot(codes: Codes, row: int, place: int, cut: int) -> int:
    """The row's branch, from 1; or 0 for a null."""
    code = codes[np.uint32(row), np.uint32(place)]
    return int(code + 1 if cut < 0 else int(code >= 0) + int(code > cut))


@lean_kernel
def _test_at(tree: Draft, node: int) -> Test:
    return Test(tree.place[node], tree.cut[node], tree.branches[node], tree.first_child[node])


@kernel
def _send_down(codes: Codes, test: Test, rows: Codes, weights: Floats, stack: list[Visit]) -> bool:
    """Push the node's children with their cases, and say whether there were nulls among them.

    Nulls are shared out as the known values are among these cases, not among those that the node grew on.
    """
    place, cut, branches, first_child = test
    taken = np.empty(len(rows), np.uint32)
    ends, mass = np.zeros(branches + 1, np.int64), np.zeros(branches + 1)
    for case in range(np.uint64(len(rows))):
        slot = taken[case] = np.uint32(_slot(codes, rows[case], place, cut))
        ends[slot] += 1
        mass[slot] += weights[case]
    known_weight, size, nulls = 0.0, 0, ends[0]
    for fork in range(1, branches + 1):
        known_weight += mass[fork]
    for fork in range(1, branches + 1):
        mass[fork] = mass[fork] / known_weight if known_weight > TOLERANCE else 1 / branches
        ends[fork], size = size, size + ends[fork] + nulls * (mass[fork] > TOLERANCE)
    child_rows, child_weights = np.empty(size, np.int32), np.empty(size)
    for case in range(np.uint64(len(rows))):
        slot = taken[case]
        if slot:
            at = np.uint64(ends[slot])
            child_rows[at], child_weights[at], ends[slot] = rows[case], weights[case], at + np.uint64(1)
            continue
        for fork in range(1, branches + 1):
            if mass[fork] > TOLERANCE:
                child_rows[ends[fork]], child_weights[ends[fork]] = rows[case], weights[case] * mass[fork]
                ends[fork] += 1
    ends[0] = 0
    for branch in range(branches):
        start, end = ends[branch], ends[branch + 1]
        stack.append((first_child + branch, False, child_rows[start:end], child_weights[start:end]))
    return bool(nulls)


@kernel
def _estimate_afresh(data: Presorted, tree: Draft, visit: Visit, confidence: float, z: float) -> tuple[float, int]:
    """The estimated errors of a subtree given these cases, and the work done."""
    stack, counts = [visit], np.empty(data.classes)
    estimate, work = 0.0, 0
    while stack:
        visit = stack.pop()
        node, _, rows, weights = visit
        work += len(rows) + 50
        if tree.place[node] == LEAF:
            _count(data, rows, weights, counts)
            weight, errors = _weight_and_errors(counts)
            estimate += estimated_errors(weight, errors, confidence, z)
        elif len(rows):
            _send_down(data.codes, _test_at(tree, node), rows, weights, stack)
    return estimate, work


@lean_kernel
def _estimate_by_adding(
    data: Presorted, tree: Draft, log: Log, visit: Visit, heaviest: int, confidence: float, z: float
) -> float:
    """The same for a node's heaviest subtree if its own cases stay where they are, which holds until a null forks.

    Then the answer is NaN.
    """
    parent, _, rows, weights = visit
    own_slot, touched, estimate = heaviest - tree.first_child[parent] + 1, 0, log.estimates[heaviest]
    for case in range(len(rows)):
        row, node, slot = rows[case], heaviest, 1
        if _slot(data.codes, row, tree.place[parent], tree.cut[parent]) == own_slot:
            continue
        while slot and tree.place[node] != LEAF:
            slot = _slot(data.codes, row, tree.place[node], tree.cut[node])
            node = tree.first_child[node] + slot - 1
        if not slot:
            estimate = np.nan
            break
        log.added[node, data.labels[row]] += weights[case]
        log.touched[touched] = node
        touched += not log.is_touched[node]
        log.is_touched[node] = True
    for leaf in log.touched[:touched]:
        weight = majority = 0.0
        for label in range(data.classes):
            count, log.added[leaf, label] = tree.counts[leaf, label] + log.added[leaf, label], 0.0
            weight, majority = weight + count, max(majority, count)
        estimate += estimated_errors(weight, weight - majority, confidence, z) - log.estimates[leaf]
        log.is_touched[leaf] = False
    return float(estimate)


@kernel
def prune_piece(
    data: Presorted, tree: Draft, log: Log, first: Visit, confidence: float, z: float, raising: bool, budget: int
) -> list[Visit]:
    """Prune from one visit until about `budget` cases are moved, and return the stack of visits left."""
    stack, estimates = [first], log.estimates
    while stack and budget > 0:
        visit = stack.pop()
        node, children_done, rows, weights = visit
        budget -= len(rows) + 50
        if not children_done:  # the counts differ after a raise
            _count(data, rows, weights, tree.counts[node])
        weight, errors = _weight_and_errors(tree.counts[node])
        as_leaf = estimates[node] = estimated_errors(weight, errors, confidence, z)
        log.forks_within[node] = False
        if tree.place[node] == LEAF:
            continue
        if not children_done:
            stack.append((node, True, rows, weights))
            log.forks[node] = _send_down(data.codes, _test_at(tree, node), rows, weights, stack)
            continue
        as_tree, heaviest, most, forks = 0.0, node, 0.0, log.forks[node]
        for child in range(tree.first_child[node], tree.first_child[node] + tree.branches[node]):
            as_tree += estimates[child]
            forks |= log.forks_within[child]
            weight = _weight_and_errors(tree.counts[child])[0]
            if weight > most - TOLERANCE:
                heaviest, most = child, weight
        raised = as_leaf if raising else np.inf
        if raising and tree.place[heaviest] != LEAF:
            raised, work = np.nan, 10 * len(rows)
            if not (log.forks[node] or log.forks_within[heaviest]):
                raised = _estimate_by_adding(data, tree, log, visit, heaviest, confidence, z)
            if np.isnan(raised):
                raised, work = _estimate_afresh(data, tree, (heaviest, False, rows, weights), confidence, z)
            budget -= work
        log.decisions[node, 0], log.decisions[node, 1], log.decisions[node, 2] = as_tree, as_leaf, raised
        if as_leaf < min(as_tree, raised) + SLACK:
            tree.place[node] = LEAF
        elif raised < as_tree + SLACK:
            log.raises[node, 0], log.raises[node, 1], log.raises[node, 2] = as_tree, as_leaf, raised
            tree.place[node], tree.cut[node] = tree.place[heaviest], tree.cut[heaviest]
            tree.first_child[node], tree.branches[node] = tree.first_child[heaviest], tree.branches[heaviest]
            stack.append((node, False, rows, weights))
        else:
            estimates[node], log.forks_within[node] = as_tree, forks
    return stack
