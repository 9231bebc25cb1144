from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Bools, Dataset, Option, Run
from algorithms.learners.rules.association.items import NO_ITEM, Items
from algorithms.learners.rules.association.itemsets import Itemsets
from algorithms.learners.rules.association.learner import SLACK, AssociativeClassifier, MinedRules
from algorithms.learners.rules.association.miner import Sieve
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.learners.rules.metrics import Metrics


@dataclass(frozen=True, kw_only=True)
class AprioriC(AssociativeClassifier):
    """Find short association rules that predict the class, and keep the best few for each class."""

    reference = "Jovanoski and Lavrač (2001), Classification rule learning with APRIORI-C"

    max_items: Annotated[
        int,
        Option(
            "Use only this many items (conditions): those that are most correlated with a class.", low=1, sweep=(5, 100)
        ),
    ] = 50
    rules_per_class: Annotated[
        int, Option("The largest number of rules to keep for each class.", low=1, sweep=(1, 30))
    ] = 10

    def _fit(self, data: Dataset, run: Run) -> AssociationModel:
        binning, items = self._items(data, run)
        items = most_correlated(items, self.max_items, run)
        draft = self._mine_classes(data, binning, items, Shortest(self.min_confidence * SLACK), run)
        chosen = [rule for label in range(len(items.totals)) for rule in self._best_for(label, draft, run)]
        draft.keep(np.array(sorted(chosen), dtype=np.int64), "Among the best of their class")
        return draft.model("AprioriC", draft.rules(run), run)

    def _best_for(self, label: int, draft: MinedRules, run: Run) -> list[int]:
        items, own = draft.items, np.flatnonzero(draft.found.labels == label)
        rules, remaining = items.antecedents(draft.found.items[own]), items.layout.everything
        chosen: list[int] = []
        while len(chosen) < self.rules_per_class:
            counts = rules.counts(items.layout, remaining, run)
            useful = np.flatnonzero(counts[:, label])
            if not len(useful):
                break
            hits, cover = counts[useful, label], counts[useful].sum(axis=1)
            chosen.append(int(own[useful[np.lexsort([-hits, -hits / cover])[0]]]))
            itemset = draft.found.items[chosen[-1]]
            remaining = remaining & ~np.bitwise_and.reduce(items.bits[itemset[itemset != NO_ITEM]])
        return chosen


@dataclass
class Shortest(Sieve):
    least_confidence: float

    def extends(self, rules: Itemsets) -> Bools:
        return rules.merit < self.least_confidence


def most_correlated(items: Items, amount: int, run: Run) -> Items:
    """χ² is the squared correlation times the number of rows. Only an item's presence can enter a rule."""
    counts, totals = items.counts(np.arange(len(items), dtype=np.int32)[:, None], run), items.totals
    cover, class_totals = np.broadcast_arrays(counts.sum(axis=1, keepdims=True), totals)
    metrics = Metrics(cover, counts, class_totals, totals.sum(), len(totals))
    strength = np.where(metrics.lift > 1, metrics.chi2, 0).max(axis=1)
    return items.take(np.sort(np.argsort(-strength.round(9), kind="stable")[:amount]))
