from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Accepts, Dataset, Floats, Option, Run
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.tree_learner import TreeLearner
from algorithms.learners.trees.model_trees.answer_limits import answer_limits
from algorithms.learners.trees.model_trees.arrays import Limits, Pruning
from algorithms.learners.trees.model_trees.builder import Builder
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.model_trees.working import Working
from algorithms.numerics.own_labels import without_own_labels

LEAST_DEVIATION = 0.05  # of the root's
LEAST_SIDE = 2.0
LEAST_SHARE = 0.01  # otherwise noise peels a large node two rows at a time


@dataclass(frozen=True, kw_only=True)
class M5(TreeLearner):
    """A model tree: predict a number with a tree that has a linear equation in each leaf."""

    aliases = ("M5P",)
    reference = "Quinlan (1992), Learning with continuous classes; Wang and Witten (1997)"
    accepts = Accepts("number")

    min_leaf: Annotated[int, Option("A node with fewer rows than this is not split.", low=1, sweep=(4, 100))] = 4
    smoothing: Annotated[bool, Option("Mix a leaf's prediction with the predictions of the nodes above it.")] = True
    pruned: Annotated[bool, Option("Replace a subtree by one equation if its estimated error is not higher.")] = True
    leaves: Annotated[
        Literal["linear", "mean"],
        Option('What a leaf holds: an equation ("linear", a model tree) or a mean ("mean", a regression tree).'),
    ] = "linear"
    smoothing_constant: Annotated[
        float | None,
        Option(
            "In smoothing, the parent's prediction counts as this many rows. None means 15, or 5 if the leaves are "
            "means.",
            low=0,
            sweep=(0, 60),
        ),
    ] = None
    bounded: Annotated[
        bool, Option("Keep a leaf's predictions near the target values of its training rows.", advanced=True)
    ] = True

    def _fit(self, data: Dataset, run: Run) -> ModelTree:
        data = without_own_labels(data, run)
        return self._trained(data, run)[0]

    def growth(self, data: Dataset, run: Run) -> Growth:
        """Trains twice, since pruning overwrites the equations that it removes."""
        data = without_own_labels(data, run)
        model, subtree_estimates = self._trained(data, run.part(0.5))
        grown = replace(self, pruned=False)._fit(data, run.part(0.5)) if self.pruned else model
        return Working(model, grown, self._limits, subtree_estimates if self.pruned else None).growth(data)

    @property
    def _limits(self) -> Limits:
        return Limits(float(self.min_leaf), LEAST_DEVIATION, LEAST_SIDE, LEAST_SHARE)

    def _trained(self, data: Dataset, run: Run) -> tuple[ModelTree, Floats]:
        """The model, and by node the estimated error of the subtree that it has or had."""
        linear = self.leaves == "linear"
        builder = Builder(data, run, linear=linear)
        pruning = Pruning(self.pruned, penalty=2.0, linear_leaves=False)
        order = builder.sorted_columns(run.part(0.1))
        tree, fits, equations = builder.build(order, builder.target, self._limits, pruning, run.part(0.9))
        # A parent's mean says far less about a leaf than its equation does.
        constant = (15.0 if linear else 5.0) if self.smoothing_constant is None else self.smoothing_constant
        model = ModelTree(
            data.schema,
            tree,
            f"M5 {'pruned' if self.pruned else 'unpruned'} {'model' if linear else 'regression'} tree",
            (builder.origin + builder.unit * fits.mean)[:, None],
            builder.unit * fits.deviation[:, None],
            equations=equations.take(np.arange(len(tree))).rescaled(builder.origin, builder.unit),
            errors=builder.unit * fits.error,
            estimates=builder.unit * fits.estimate,
            smoothing=float(constant * self.smoothing),
            linear=linear,
        )
        if self.bounded and linear:
            model = replace(model, limits=answer_limits(tree, data, float(model.deviations[0, 0]), run.part(0)))
        return model, builder.unit * fits.subtree_estimate
