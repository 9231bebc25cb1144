from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, Floats, Option, Run
from algorithms.learners.trees.growers.binary import Binary, BinaryGrower
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.stops import MinLeaf, Stops
from algorithms.learners.trees.growers.tree_learner import TreeLearner
from algorithms.learners.trees.pruning.leaf_budget import LeafBudget
from algorithms.learners.trees.structure.model import AnyTree, TreeModel
from algorithms.learners.trees.structure.surrogates import label_counts
from algorithms.numerics.own_labels import without_own_labels

LEAST_RISK = 0.1  # of the root's error for each leaf allowed; a node with less is not worth growing
LEAST_NOISE = 1e-6  # of the target's variance
LABEL_PRICE = 0.1  # of a split's price, for each label beyond two


@dataclass(frozen=True, kw_only=True)
class SmallTree(TreeLearner):
    """A tree with few leaves and smoothed probabilities, for a class or a number."""

    reference = "Bohanec and Bratko (1994), Trading accuracy for simplicity in decision trees"
    accepts = Accepts("both")

    max_leaves: Annotated[int, Option("The largest number of leaves in the tree.", low=1, high=100, sweep=(2, 40))] = 20
    min_leaf: MinLeaf = 3
    smoothing: Annotated[
        float,
        Option(
            "To smooth a node's probabilities, this many rows with its parent's probabilities are added.",
            low=0,
            high=1e6,
            sweep=(0, 50),
        ),
    ] = 6.0
    split_price: Annotated[
        float,
        Option("A split must lower the loss by at least this much.", low=0, high=1e12, sweep=(0, 20)),
    ] = 6.0

    def growth(self, data: Dataset, run: Run) -> Growth:
        data = without_own_labels(data, run).with_weights_as_rows()
        method = Binary(
            impurity="entropy" if data.schema.classes else "variance",
            stops=Stops(max_depth=self.max_leaves - 1),
            min_leaf=self.min_leaf,
            min_risk=LEAST_RISK / self.max_leaves,
            null_is_label=True,
        )
        grown, _ = BinaryGrower(method, data, run.part(0.1)).grow("Small tree", run.part(0.8))
        if isinstance(grown, TreeModel):
            grown = replace(grown, smoothing=self.smoothing)
        risk, prices = self._risk(grown, run), self._prices(grown)
        budget = LeafBudget(grown.tree, risk, prices, self.max_leaves, run)
        leaves = 1 + int(np.argmin(budget.costs))
        if isinstance(grown, TreeModel):
            # Errors fall by luck more easily than the log loss does, so they help to choose the shape but not the size.
            errors = grown.tree.weight - grown.tree.counts[np.arange(len(grown.tree)), grown.majorities]
            budget = LeafBudget(grown.tree, risk + errors, prices, leaves, run)
        model, nodes = grown.cut_back(budget.ends(leaves))

        def why_leaf(node: int) -> str:
            return (
                f"No split here is good enough, with max_leaves={self.max_leaves} and split_price={self.split_price}."
            )

        return Growth(model, grown, data, method.contest, why_leaf, nodes, nodes)

    def _risk(self, model: AnyTree, run: Run) -> Floats:
        """By node: minus the log likelihood of its rows."""
        tree = model.tree
        if isinstance(model, TreeModel):
            return np.asarray(-np.sum(tree.counts * np.log(np.maximum(model.probabilities, 1e-300)), axis=1))
        deviance = model.impurity()
        least = LeafBudget(tree, deviance, np.zeros(len(tree)), self.max_leaves, run).costs.min()
        noise = max(least, LEAST_NOISE * deviance[0], 1e-300) / tree.weight[0]
        return np.asarray(deviance / (2 * noise))

    def _prices(self, model: AnyTree) -> Floats:
        """By node. Many labels can be grouped in many ways, so their test earns more by luck."""
        labels = np.minimum(label_counts(model.schema)[model.tree.attribute], model.tree.weight / 2)
        return np.asarray(self.split_price * (1 + LABEL_PRICE * np.maximum(labels - 2, 0)))
