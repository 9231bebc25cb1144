from dataclasses import dataclass
from typing import Annotated

from algorithms.core import Accepts, Dataset, Learner, Option, Run, first_highest, require, shares
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.part.partial_tree import PartialTrees, largest_leaf
from algorithms.learners.rules.rule import Rules


@dataclass(frozen=True, kw_only=True)
class PART(Learner):
    """An ordered list of rules, each the largest leaf of a partly grown C4.5 tree."""

    family = "Rules"
    reference = "Frank and Witten (1998), Generating accurate rule sets without global optimization"
    accepts = Accepts("class")

    confidence: Annotated[
        float,
        Option("The confidence level for pruning. A lower value prunes more.", above=0, high=0.5, sweep=(0.01, 0.5)),
    ] = 0.25
    min_leaf: Annotated[
        int, Option("At least two branches of a split must each have this many rows.", low=1, sweep=(1, 50))
    ] = 2
    pruned: Annotated[bool, Option("Replace a subtree by a leaf if the leaf's estimated error is not higher.")] = True

    def _fit(self, data: Dataset, run: Run) -> "PartModel":
        confidence = self.confidence if self.pruned else None
        trees, antecedents, counts = PartialTrees(data, self.min_leaf, confidence, run), [], []
        while (leaf := largest_leaf(trees.grow())).parent is not None:
            antecedents.append(trees.conditions(leaf))
            counts.append(leaf.counts)
            trees.remove(antecedents[-1])
            run.progress(1 - (trees.remaining / len(data)) ** 2)
        rules = Rules.of(antecedents, [int(first_highest(each)) for each in counts], counts, data.class_counts())
        rest = leaf.counts
        return PartModel(data.schema, "PART", rules, shares(rest), rest, self.min_leaf, confidence, exclusive=True)


@dataclass(frozen=True, eq=False)
class PartModel(RuleModel, tag="part-model"):
    """With what it takes to grow a rule's partial tree again."""

    min_leaf: int
    confidence: float | None  # None if nothing was pruned

    def check(self) -> None:
        require(self.schema.task == "class", "the target")
        require(self.min_leaf >= 1 and (self.confidence is None or 0 < self.confidence <= 0.5), "the partial trees")
        super().check()
