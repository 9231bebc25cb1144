"""Cost-complexity pruning: the nested subtrees, their errors on unseen rows, and the choice among them."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Dataset, Floats, Run, wording
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.pruning.bottom_up import keep_cheapest
from algorithms.learners.trees.structure.model import AnyTree, NumberTree, TreeModel
from algorithms.learners.trees.structure.pruning_curve import PruningCurve
from algorithms.learners.trees.structure.tree import LEAF

A_LITTLE_MORE = 1 + 1e-8  # so that a tie goes to the smaller tree in spite of rounding


@dataclass(frozen=True, eq=False)
class Nesting:
    """A node is a leaf of the best subtree from the complexity `falls` up to, but not at, its parent's."""

    model: AnyTree
    risk: Floats  # by node, relative to the root's
    falls: Floats  # -1 for a leaf of the grown tree

    @staticmethod
    def of(model: AnyTree, run: Run) -> "Nesting":
        tree, risk = model.tree, risks(model)
        risk = risk / (risk[0] or 1)
        saved = risk - tree.of_children(risk)
        saved[saved < 1e-12 * risk] = 0
        falls, savings, first_child = [-1.0] * len(tree), saved.tolist(), tree.first_child.tolist()
        # By node, a heap of the groups of tests below it that fall together: (-complexity, saving, tests).
        groups: dict[int, list[tuple[float, float, int]]] = {}
        for node in np.flatnonzero(tree.attribute != LEAF)[::-1].tolist():
            if node % 1024 == 0:
                run.check()
            few, heap = sorted((groups.pop(first_child[node] + side, []) for side in (0, 1)), key=len)
            for group in few:
                heapq.heappush(heap, group)
            saving, tests = savings[node], 1
            while heap and -heap[0][0] >= saving / tests:  # a stronger link below falls only with this one
                _, more, others = heapq.heappop(heap)
                saving, tests = saving + more, tests + others
            falls[node], groups[node] = saving / tests, heap
            heapq.heappush(heap, (-falls[node], saving, tests))
        digits, exponents = np.frexp(falls)
        rounded = np.ldexp(digits.round(10), exponents)
        for level in tree.levels[1:]:
            rounded[level] = np.minimum(rounded[level], rounded[tree.parent[level]])
        return Nesting(model, risk, rounded)

    def steps(self, least: float) -> Floats:
        """Falling: for each subtree from the root alone on, the least complexity that leads to it."""
        return np.append(np.unique(self.falls[self.falls > least * A_LITTLE_MORE])[::-1], least)

    def over_leaves(self, values: Floats, complexities: Floats) -> Floats:
        """For each of these falling complexities, the sum of the values in the leaves of its subtree."""
        tree, size = self.model.tree, len(complexities)
        # Each test adds what its children have over it, from the first subtree that holds it.
        first_held = np.searchsorted(-complexities * A_LITTLE_MORE, -self.falls, side="right")
        changes = np.where(tree.attribute == LEAF, 0, tree.of_children(values) - values)
        sums: Floats = values[0] + np.cumsum(np.bincount(first_held, changes, size + 1)[:size])
        return sums


def risks(model: AnyTree) -> Floats:
    """By node as a leaf: the cost of its training errors, or in some unit its deviance."""
    if not isinstance(model, TreeModel):
        return model.impurity()
    risk: Floats = (model.tree.counts[:] * _class_losses(model)).sum(axis=1)
    return risk


def _class_losses(model: TreeModel) -> Floats:
    """Nodes by classes: what one row of the class costs there."""
    classes = np.arange(len(model.schema.classes))
    costs = classes != model.majorities[:, None] if model.costs is None else model.costs.T[model.majorities]
    losses: Floats = costs * (1.0 if model.class_scale is None else model.class_scale)
    return losses


def unseen_losses(nesting: Nesting, steps: Floats, rows: Dataset, whole: AnyTree, run: Run) -> Floats:
    """For each step, the sums of the rows' losses and of their squares. A loss of 1 is the mean at `whole`'s root."""
    model = nesting.model
    if isinstance(model, TreeModel):
        losses = _class_losses(model) / (risks(whole)[0] / whole.tree.weight[0])
        counts = model.class_tally(rows, run)
        by_node = [(counts * losses**power).sum(axis=1) for power in (1, 2)]
    else:
        assert isinstance(whole, NumberTree)

        def standard(values: Floats) -> Floats:
            return np.asarray((values / 2 - whole.means[0, 0] / 2) / (whole.deviations[0, 0] / 2))

        def powers(part: Dataset) -> Floats:
            return np.vander(standard(part.target), 5, increasing=True) * part.weights[:, None]

        sums, away = model.tree.tally(rows, powers, run), np.vander(-standard(model.verdicts), 5)
        by_node = [(sums[:, :3] * away[:, 2:]) @ [1, 2, 1], (sums * away) @ [1, 4, 6, 4, 1]]
    typical = np.append(np.inf, np.sqrt(steps[:-1]) * np.sqrt(steps[1:]))
    return np.array([nesting.over_leaves(values, typical) for values in by_node])


def choose(
    nesting: Nesting, steps: Floats, losses: Sequence[Floats], weight: float, judge: str, se: float
) -> PruningCurve:
    """`losses` are from `unseen_losses`, for rows of this weight in all. Without any, the largest tree is chosen."""
    leaves = nesting.over_leaves(np.ones(len(nesting.risk)), steps).round().astype(np.int64)
    training = np.maximum(nesting.over_leaves(nesting.risk, steps), 0)
    if not losses:
        return PruningCurve(steps, leaves, training, np.empty(0), np.empty(0), len(steps) - 1, "", se)
    error, mean_square = np.maximum(np.sum(losses, axis=0) / weight, 0)
    spread = np.sqrt(np.maximum(mean_square - np.square(error), 0) / weight)
    chosen = int(np.argmax(error <= error.min() + se * spread[error.argmin()] + 1e-12))
    return PruningCurve(steps, leaves, training, error, spread, chosen, judge, se)


def prune_to(growth: Growth, nesting: Nesting, curve: PruningCurve) -> Growth:
    grown, complexity = growth.grown, float(curve.complexity[curve.chosen])
    unit = risks(grown)[0]
    if isinstance(grown, NumberTree):
        deviation = grown.deviations[0, 0]
        unit = deviation**2 * grown.tree.weight[0] if 1e-100 < deviation < 1e100 else 1.0
    rule = (
        f"The cost is the {'training errors' if grown.schema.classes else 'squared error'} plus "
        f"α = {wording.number(complexity * unit)} for each leaf: complexity {wording.number(complexity)} "
        f"times the root's {wording.number(unit)}."
    )
    costs = (nesting.risk + complexity * A_LITTLE_MORE) * unit
    pruned = keep_cheapest(growth, costs, "Cost", rule, slack=1e-12 * costs)
    return replace(pruned, model=replace(pruned.model, curve=curve))
