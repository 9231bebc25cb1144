from dataclasses import dataclass
from typing import Annotated

from algorithms.core import Accepts, Dataset, Option, Run
from algorithms.learners.trees.growers.growth import Growth
from algorithms.learners.trees.growers.multiway_tables import Choosing
from algorithms.learners.trees.growers.stops import (
    MaxLeaves,
    MinGain,
    OptionalMaxDepth,
    Purity,
    RareMinSplit,
    StopAlpha,
    Stops,
)
from algorithms.learners.trees.growers.tree_learner import Ordinal, TreeLearner
from algorithms.learners.trees.multiway import Alpha, Laplace, Multiway, Pruning


@dataclass(frozen=True, kw_only=True)
class C45(TreeLearner):
    """A pruned decision tree, grown by gain ratio. It handles numbers and missing values."""

    aliases = ("J48",)
    reference = "Quinlan (1993), C4.5: Programs for Machine Learning"
    accepts = Accepts("class")

    confidence: Annotated[
        float,
        Option(
            "The confidence level for pessimistic pruning. A lower value prunes more.",
            above=0,
            high=0.5,
            sweep=(0.01, 0.5),
            only_for=("pruning", "pessimistic"),
        ),
    ] = 0.25
    min_leaf: Annotated[
        int, Option("At least two branches of a split must each have this many rows.", low=1, sweep=(1, 50))
    ] = 2
    pruning: Pruning = "pessimistic"
    raising: Annotated[
        bool,
        Option(
            "Subtree raising: let pruning replace a node by its subtree with the most rows.",
            only_for=("pruning", "pessimistic"),
        ),
    ] = True
    laplace: Laplace = False
    alpha: Alpha = 0.05
    ordinal: Ordinal = ()
    max_depth: OptionalMaxDepth = None
    max_leaves: MaxLeaves = None
    min_split: RareMinSplit = 0
    min_gain: MinGain = 0.0
    purity: Purity = 1.0
    stop_alpha: StopAlpha = None

    def growth(self, data: Dataset, run: Run) -> Growth:
        return Multiway(
            name="C4.5",
            choosing=Choosing.C45,
            min_leaf=float(self.min_leaf),
            stops=Stops.of(self),
            pruning=self.pruning,
            confidence=self.confidence,
            raising=self.raising,
            alpha=self.alpha,
            laplace=self.laplace,
            ordinal=self.ordinal_inputs(self.ordinal, data.schema),
        ).growth(data, run)
