from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, Floats, Ints, Learner, Model, Option, Run
from algorithms.learners.neighbours.composite_model import CompositeModel
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.rules.cubist.rule_set import RuleSet
from algorithms.learners.rules.cubist.simplify import Simplifier
from algorithms.learners.rules.from_tree import leaf_rules
from algorithms.learners.trees.model_trees import smoothing
from algorithms.learners.trees.model_trees.arrays import Limits, Pruning
from algorithms.learners.trees.model_trees.builder import Builder
from algorithms.numerics.own_labels import without_own_labels

LEAST_COVER = 5.0
LEAST_DEVIATION = 0.01  # of the target's
LEAST_SHARE = 0.1  # of a node, on each side of its split
PRUNING = Pruning(enabled=True, penalty=1.5, linear_leaves=True)
SMOOTHING = 7.0


@dataclass(frozen=True, kw_only=True)
class Cubist(Learner):
    """Predict a number with rules that each have a linear equation.

    It can average several sets of rules (a committee), and correct a prediction by the nearest training rows.
    """

    family = "Rules"
    aliases = ("M5Rules",)
    reference = "Quinlan (1992, 1993); Kuhn and Johnson (2013), Applied Predictive Modeling"
    accepts = Accepts("number")

    committees: Annotated[
        int,
        Option(
            "How many sets of rules to average. Each set corrects the errors of the one before it.",
            low=1,
            high=100,
            sweep=(1, 20),
        ),
    ] = 1
    neighbors: Annotated[
        int,
        Option(
            "Correct a prediction by the errors on this many nearest training rows. 0 turns this off.",
            low=0,
            sweep=(0, 9),
        ),
    ] = 0
    max_rules: Annotated[
        int,
        Option("Limits the number of rules: each must cover at least 1 in this many rows.", low=1, sweep=(1, 30)),
    ] = 500

    def _fit(self, data: Dataset, run: Run) -> Model:
        data = without_own_labels(data, run)
        builder = Builder(data, run)
        filled, order = builder.encoding.filled(data, data.schema.inputs), builder.sorted_columns(run.part(0.05))
        limits = Limits(0.0, LEAST_DEVIATION, max(LEAST_COVER, data.weights.sum() / self.max_rules), LEAST_SHARE)
        members: list[RuleSet] = []
        target = data.target
        for _ in range(self.committees):
            if members:
                target = data.target + (data.target - members[-1].answers(filled, builder.origin, run.part(0)))
            members.append(_member(builder, filled, order, target, limits, run.part(0.9 / self.committees)))
        model = CubistModel(data.schema, tuple(members), builder.origin, builder.unit)
        return CompositeModel.around(model, data, self.neighbors, run.part(0.05)) if self.neighbors else model


def _member(builder: Builder, filled: Dataset, order: Ints, target: Floats, limits: Limits, run: Run) -> RuleSet:
    """Splitting on the target finds steps and splitting on residuals finds bends, so both trees are tried."""
    scaled = (target - builder.origin) / builder.unit
    trees = [
        builder.build(order.copy(), scaled, limits, PRUNING, run.part(0.35), by_residuals=by_residuals)
        for by_residuals in (False, True)
    ]
    tree, fits, equations = min(
        trees, key=lambda built: np.fmin(built.fits.estimate[0], built.fits.subtree_estimate[0]).round(7)
    )
    rules, leaves = leaf_rules(tree, filled.schema, fits.mean, run)
    smoothed = smoothing.folded(tree, equations, SMOOTHING).take(leaves).rescaled(builder.origin, builder.unit)
    reached = tree.leaves_of(filled, run.part(0))
    simplifier = Simplifier(filled, target, run.part(0.3))
    for rule, leaf in enumerate(leaves.tolist()):
        conditions = [side for condition in rules.antecedent(rule) for side in condition.sides()]
        parameters = int(np.count_nonzero(equations.coefficients[leaf])) + 1
        simplifier.add_leaf(conditions, np.flatnonzero(reached == leaf), smoothed.take(np.array([rule])), parameters)
    return simplifier.rule_set(smoothed)
