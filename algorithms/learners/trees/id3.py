from dataclasses import dataclass
from typing import Annotated, Literal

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
from algorithms.learners.trees.growers.tree_learner import TreeLearner
from algorithms.learners.trees.multiway import Alpha, Laplace, Multiway, Pruning
from algorithms.learners.trees.structure.text import cuts_text
from algorithms.numerics.binning import Binning
from algorithms.numerics.own_labels import without_own_labels

ANY_WEIGHT = 1e-5  # the least that the kernels tell from none


@dataclass(frozen=True, kw_only=True)
class ID3(TreeLearner):
    """The basic decision tree: one branch for each label, until each leaf has only one class.

    Numeric inputs are first divided into intervals.
    """

    reference = "Quinlan (1986), Induction of Decision Trees"
    accepts = Accepts("class")

    criterion: Annotated[
        Literal["gain", "gain_ratio", "gini"], Option("The measure that chooses the attribute to split on.")
    ] = "gain"
    pruning: Pruning = "none"
    laplace: Laplace = False
    confidence: Annotated[
        float,
        Option(
            "The confidence level for pessimistic pruning. A lower value prunes more.",
            above=0,
            high=0.5,
            advanced=True,
            only_for=("pruning", "pessimistic"),
        ),
    ] = 0.25
    alpha: Alpha = 0.05
    max_depth: OptionalMaxDepth = None
    max_leaves: MaxLeaves = None
    min_split: RareMinSplit = 1  # else the fractions of rows with nulls would be split without end
    min_gain: MinGain = 0.0
    purity: Purity = 1.0
    stop_alpha: StopAlpha = None

    def growth(self, data: Dataset, run: Run) -> Growth:
        data = without_own_labels(data, run)
        binning = Binning.automatic(data, run.part(0.3))
        return Multiway(
            name="ID3",
            choosing={"gain": Choosing.GAIN, "gain_ratio": Choosing.RATIO, "gini": Choosing.GINI}[self.criterion],
            min_leaf=ANY_WEIGHT,
            stops=Stops.of(self),
            pruning=self.pruning,
            confidence=self.confidence,
            raising=True,
            alpha=self.alpha,
            laplace=self.laplace,
            bins=dict(zip(binning.indices, binning.cuts, strict=True)),
            footer=cuts_text(binning),
        ).growth(data, run.part(0.7))
