from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from algorithms.core import Accepts, Dataset, Learner, Option, Run, Task, require
from algorithms.learners.trees.random_tree import MaxDepth, MinLeaf, RandomTree, Tried
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.meta.ensembles.bagging import BaggingModel, bag
from algorithms.meta.ensembles.learner import MOST_MEMBERS, Ensemble


@dataclass(frozen=True, kw_only=True)
class RandomForest(Ensemble):
    """Many unpruned trees that vote, each grown with random rows and random attributes."""

    reference = "Breiman (2001), Random forests"
    accepts = Accepts("both")

    members: Annotated[int, Option("How many trees to grow.", low=1, high=MOST_MEMBERS, sweep=(1, 100))] = 100
    tried: Tried = None
    min_leaf: MinLeaf = 1
    max_depth: MaxDepth = None

    def bases(self, task: Task) -> Sequence[Learner]:
        return [RandomTree(tried=self.tried, min_leaf=self.min_leaf, max_depth=self.max_depth)]

    def _combine(self, data: Dataset, run: Run) -> "ForestModel":
        return bag(ForestModel, self, self.bases(data.schema.task)[0], self.members, data, run)


@dataclass(frozen=True, eq=False)
class ForestModel(BaggingModel, tag="forest"):
    def check(self) -> None:
        super().check()
        require([isinstance(member, AnyTree) for member in self.members], "a member of the forest")
