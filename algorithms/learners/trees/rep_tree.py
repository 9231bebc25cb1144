from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, Option, Run
from algorithms.learners.trees.growers.binary import Binary, BinaryGrower
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.multiway_tables import Choosing
from algorithms.learners.trees.growers.stops import OptionalMaxDepth, Stops
from algorithms.learners.trees.growers.tree_learner import TreeLearner
from algorithms.learners.trees.multiway import Multiway
from algorithms.learners.trees.pruning.bottom_up import reduced_error
from algorithms.learners.trees.pruning.target_sums import TargetSums
from algorithms.learners.trees.structure.model import AnyTree, NumberTree
from algorithms.numerics.held_back import set_aside
from algorithms.numerics.own_labels import without_own_labels

NAME = "REPTree"


@dataclass(frozen=True, kw_only=True)
class REPTree(TreeLearner):
    """A fast tree for a class or a number, pruned on held-out rows."""

    reference = "Quinlan (1987), Simplifying decision trees"
    accepts = Accepts("both")

    min_leaf: Annotated[
        int, Option("At least two branches of a split must each have this many rows.", low=1, sweep=(1, 50))
    ] = 2
    pruned: Annotated[bool, Option("Hold out some rows, and remove the branches that do not help on them.")] = True
    folds: Annotated[
        int,
        Option("The rows are divided into this many parts, and one part is held out for pruning.", low=2, high=1000),
    ] = 3
    max_depth: OptionalMaxDepth = None
    min_variance: Annotated[
        float,
        Option(
            "For a numeric target: a node is not split if its variance is below this share of the root's variance.",
            low=0,
            advanced=True,
        ),
    ] = 0.001

    def growth(self, data: Dataset, run: Run) -> Growth:
        data = without_own_labels(data, run)
        grow = self._class_growth if data.schema.classes else self._number_growth
        growth = grow(data, run.part(0.9))
        if growth.checking is None:
            return growth
        return replace(growth, model=_backfitted(growth.model, growth.checking, run.part(0.1)))

    def _class_growth(self, data: Dataset, run: Run) -> Growth:
        return Multiway(
            name=NAME,
            choosing=Choosing.GAIN,
            min_leaf=float(self.min_leaf),
            stops=Stops.of(self),
            pruning="reduced_error" if self.pruned else "none",
            parts=self.folds,
        ).growth(data, run)

    def _number_growth(self, data: Dataset, run: Run) -> Growth:
        aside = set_aside(data, run, self.folds) if self.pruned else np.zeros(len(data), np.bool_)
        rows, method = data.take(~aside), Binary(impurity="variance", stops=Stops.of(self), min_leaf=self.min_leaf)
        title = f"{NAME} {'pruned' if self.pruned else 'unpruned'} tree"
        full, gains = BinaryGrower(method, rows, run.part(0.1)).grow(title, run.part(0.7))
        assert isinstance(full, NumberTree)
        settled = full.deviations[:, 0] < np.sqrt(self.min_variance) * full.deviations[0, 0]
        grown, nodes = full.cut_back(settled)
        stopped = method.stops.apply(grown, gains[nodes])

        def why_leaf(node: int) -> str:
            if settled[nodes[node]]:
                return f"Its variance is under min_variance={self.min_variance} of the root's."
            return stopped.why_leaf(node)

        growth = Growth.unpruned_tree(grown, rows, method.contest, why_leaf)
        return reduced_error(growth, data.take(aside), run.part(0.2)) if aside.any() else growth


def _backfitted(model: AnyTree, aside: Dataset, run: Run) -> AnyTree:
    """Once the tree has its shape, the rows that were set aside count in its nodes too."""
    tree, model = model.tree, replace(model, validated=False)
    if not isinstance(model, NumberTree):
        return replace(model, tree=replace(tree, counts=tree.counts[:] + model.class_tally(aside, run)))
    added, old_means = TargetSums.of(model, aside, run), model.means[:, 0]
    weight = tree.weight + added.weight
    shift = (added.total - added.weight * (old_means - added.centre) / added.unit) / weight
    squares = tree.weight * np.square(model.deviations[:, 0] / added.unit) + added.squared_errors(old_means)
    deviations = np.sqrt(np.maximum(squares / weight - shift**2, 0)) * added.unit
    means = old_means + shift * added.unit
    return replace(
        model, tree=replace(tree, counts=weight[:, None]), means=means[:, None], deviations=deviations[:, None]
    )
