from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Bools, Dataset, Floats, Option, Run
from algorithms.learners.rules.association.itemsets import Itemsets
from algorithms.learners.rules.association.learner import AssociativeClassifier
from algorithms.learners.rules.association.miner import Sieve
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.learners.rules.metrics import Metrics

CRITICAL_CHI2 = 3.841  # at 5%, with one degree of freedom


@dataclass(frozen=True, kw_only=True)
class CMAR(AssociativeClassifier):
    """Association rules that predict the class by a vote, weighted by χ²."""

    reference = "Li, Han and Pei (2001), CMAR: classification based on multiple class-association rules"

    coverage: Annotated[
        int,
        Option(
            "A training row is no longer used to choose rules once more than this many kept rules cover it.",
            low=0,
            sweep=(0, 10),
        ),
    ] = 3

    def _fit(self, data: Dataset, run: Run) -> AssociationModel:
        binning, items = self._items(data, run)
        draft = self._mine_classes(data, binning, items, Correlated(items.totals), run)
        draft.cover(self.coverage, run)
        rules = draft.rules(run)
        return draft.model("CMAR, voting by weighted χ²", rules, run, "votes", Metrics.of(rules).weighted_chi2)


@dataclass
class Correlated(Sieve):
    """A more general rule, of any class, outranks another as soon as it is as confident."""

    stage = "Significant by χ², and no more general rule ranks higher"
    inherited = True

    totals: Floats

    def bar(self, rules: Itemsets) -> Floats:
        return rules.top_confidence if rules.items.shape[1] else np.zeros(len(rules))

    def keeps(self, rules: Itemsets, bars: Floats) -> Bools:
        metrics = Metrics(rules.cover, rules.hits, self.totals[rules.labels], self.totals.sum(), len(self.totals))
        return (rules.merit > bars) & (metrics.lift > 1) & (metrics.chi2 > CRITICAL_CHI2)
