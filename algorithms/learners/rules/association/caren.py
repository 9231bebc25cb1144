from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Bools, Dataset, Floats, Option, Run
from algorithms.learners.rules.association.itemsets import Itemsets
from algorithms.learners.rules.association.learner import AssociativeClassifier
from algorithms.learners.rules.association.miner import Sieve
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.learners.rules.metrics import Metric, Metrics
from algorithms.learners.rules.model import Strategy
from algorithms.numerics.filling import Filling

STRATEGIES: dict[str, Strategy] = {"best_rule": "first", "voting": "votes", "class_distribution": "distributions"}


@dataclass(frozen=True, kw_only=True)
class CAREN(AssociativeClassifier):
    """Association rules that predict the class. Either the best rule decides, or the rules vote.

    A rule is kept only if it is better than the same rule with fewer conditions.
    """

    reference = "Jorge and Azevedo (2005), An experiment with association rules and classification"

    strategy: Annotated[
        Literal["best_rule", "voting", "class_distribution"], Option("How to predict when several rules cover a row.")
    ] = "best_rule"
    metric: Annotated[Metric, Option("The measure that ranks the rules and weights their votes.")] = "confidence"
    weighted: Annotated[
        bool, Option("In voting, weight each vote by the rule's metric. If off, every vote counts as 1.")
    ] = True

    def _fit(self, data: Dataset, run: Run) -> AssociationModel:
        filling = Filling.typical(data, data.schema.inputs, run.part(0))
        data = filling.apply(data, run.part(0))
        draft = self._mine_classes(data, *self._items(data, run), Improving(), run)
        rules = draft.rules(run)
        worth = Metrics.of(rules).named(self.metric)
        order = np.argsort(-worth.round(10), kind="stable")
        equal = self.strategy == "class_distribution" or (self.strategy == "voting" and not self.weighted)
        title = f"CAREN, {self.strategy.replace('_', ' ')}" + (f" by {self.metric}" if not equal else "")
        model = draft.model(title, rules.take(order), run, STRATEGIES[self.strategy], None if equal else worth[order])
        return replace(model, filling=filling)


class Improving(Sieve):
    stage = "Higher confidence than with fewer conditions"
    inherited = True

    def keeps(self, rules: Itemsets, bars: Floats) -> Bools:
        return rules.merit > bars
