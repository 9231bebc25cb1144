"""C4.5's own pruning: collapse what does not help in training, then replace or raise by estimated errors."""

from dataclasses import replace
from functools import partial
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core import Floats, Run, wording
from algorithms.core.arrays import across
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.multiway_grower import Draft, freeze
from algorithms.learners.trees.growers.pieces import take_wave
from algorithms.learners.trees.pruning.rulings import CUT, KEEP, RAISE, Weighing
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.numerics.presorted import Presorted

if TYPE_CHECKING:
    from algorithms.learners.trees.pruning.pessimistic_kernels import Log, Visit

CASES_PER_PIECE = 4_000_000
SMALL_SUBTREE = 10_000  # cases


def collapse(growth: Growth) -> Growth:
    """Make a leaf of every subtree that errs as often in training as its root would."""
    grown, tree = growth.grown, growth.grown.tree
    errors = tree.weight - across(np.maximum, tree.counts[:])
    of_leaves = tree.summed_up(np.where(tree.attribute == LEAF, errors, 0))
    ends = of_leaves >= errors - 1e-3
    costs = np.column_stack([np.where(ends & (tree.attribute != LEAF), of_leaves, np.nan), errors])
    rule = "Before pruning, a subtree is replaced by a leaf if it does not make fewer training errors than the leaf."
    choice, everywhere = np.full(len(tree), CUT), np.arange(len(tree))
    ruling = Weighing("Collapsing", "Training errors", rule, grown, costs, choice, tree.weight, everywhere, of_leaves)
    model, nodes = grown.cut_back(ends)
    return replace(growth, model=model, place=nodes, source=nodes, rulings=[ruling])


def prune(growth: Growth, draft: Draft, data: Presorted, confidence: float, raising: bool, run: Run) -> Growth:
    """Go on from a collapsed tree. `draft` holds the tree before that, with the same numbers, and is used up."""
    is_test = np.zeros(len(draft.place), np.bool_)
    is_test[growth.place] = growth.model.tree.attribute != LEAF
    draft.place[~is_test] = LEAF
    log = prune_in_place(draft, data, growth.rows.weights, confidence, raising, run)

    place, parent = draft.reachable(), growth.grown.tree.parent
    holder = np.where(is_test, parent[np.where(is_test, draft.first_child, 0)], -1)
    model = replace(growth.model, tree=freeze(draft, data, growth.model.schema))
    rule = (
        f"The errors are upper limits at confidence={wording.exact(confidence)}; a higher confidence prunes less. "
        "The smaller tree wins unless it is worse by more than 0.1. "
        "The limits use J48's formula, so a textbook's figures can differ a little."
    )
    weight, nodes = across(np.add, draft.counts), len(is_test)
    weighing = partial(Weighing, measure="Estimated errors", rule=rule, grown=growth.grown, weight=weight)
    choice, settled = np.where(draft.place == LEAF, CUT, KEEP), log.estimates
    rulings = [
        weighing(
            "Raising", costs=log.raises, choice=np.full(nodes, RAISE), branches_of=np.full(nodes, -1), settled=settled
        ),
        weighing("Pruning", costs=log.decisions, choice=choice, branches_of=holder, settled=settled),
    ]
    source = np.where(draft.place[place] == LEAF, place, holder[place])
    return replace(growth, model=model, place=place, source=source, rulings=[*growth.rulings, *rulings])


def prune_in_place(draft: Draft, data: Presorted, weights: Floats, confidence: float, raising: bool, run: Run) -> "Log":
    """Large nodes are opened a wave at a time and decided in reverse; a small subtree is pruned in one go."""
    from algorithms.learners.trees.pruning.pessimistic_kernels import Log, prune_piece

    log, z = Log.blank(len(draft.place), data.classes), -NormalDist().inv_cdf(confidence)

    def step(visit: "Visit", part: Run) -> list["Visit"]:
        node, children_done, rows, shares = visit
        own = log._replace(touched=np.empty_like(log.touched))
        if len(rows) > SMALL_SUBTREE:
            return prune_piece(data, draft, own, visit, confidence, z, raising, 1)
        near = data._replace(codes=data.codes.take(rows, axis=0), labels=data.labels[rows])  # which fit the cache
        stack = [(node, children_done, np.arange(len(rows), dtype=np.int32), shares)]
        while stack:
            part.check()
            stack += prune_piece(near, draft, own, stack.pop(), confidence, z, raising, CASES_PER_PIECE)
        return []

    levels: list[list[Visit]] = [[(0, False, np.arange(len(weights), dtype=np.int32), weights.copy())]]
    while levels:
        wave = take_wave(levels[-1], lambda visit: len(visit[2]), len(weights))
        # Opening a node gives its own second visit and its children's first. A raise opens its node again.
        visits = [visit for more in run.part(0).map(step, wave) for visit in more]
        levels += [[visit for visit in visits if visit[1]], [visit for visit in visits if not visit[1]]]
        levels = [level for level in levels if level]
        unopened = [visit[0] for level in levels for visit in level if not visit[1]]
        run.progress(0.7 * (1 - draft.counts[unopened].sum() / weights.sum()))
    return log
