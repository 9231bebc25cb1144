from dataclasses import dataclass

import numpy as np

from algorithms.core import Bools, Dataset, Floats, Run, cross_table, first_highest
from algorithms.learners.rules.association.itemsets import Itemsets
from algorithms.learners.rules.association.learner import AssociativeClassifier
from algorithms.learners.rules.association.miner import Sieve
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.learners.rules.metrics import pessimistic_rate
from algorithms.learners.rules.rule import Rules


@dataclass(frozen=True, kw_only=True)
class CBA(AssociativeClassifier):
    """A short ordered list, chosen from all the association rules that predict the class."""

    reference = "Liu, Hsu and Ma (1998), Integrating classification and association rule mining"

    def _fit(self, data: Dataset, run: Run) -> AssociationModel:
        draft = self._mine_classes(data, *self._items(data, run), Pessimistic(), run)
        draft.cover(0, run)
        draft.keep(
            np.arange(_best_length(draft.rules(run), data, run.part(0.05))), "The list is cut where its error is lowest"
        )
        return draft.model("CBA", draft.rules(run), run)


class Pessimistic(Sieve):
    """Of classes that tie for an itemset, the first outranks the others and leaves them nothing to cover."""

    stage = "Estimated error no higher than with one condition fewer"

    def bar(self, rules: Itemsets) -> Floats:
        return -pessimistic_rate(rules.cover, rules.cover - rules.hits)

    def keeps(self, rules: Itemsets, bars: Floats) -> Bools:
        return (rules.merit >= rules.top_confidence) & (self.bar(rules) >= bars)


def _best_length(rules: Rules, data: Dataset, run: Run) -> int:
    """How many of the first rules, followed by the majority of the rest, get most training rows right."""
    decided = cross_table(rules.first_match(data, run), data.target, data.weights, rules.counts.shape)
    rest = rules.totals - np.cumsum(np.vstack([np.zeros(len(rules.totals)), decided]), axis=0)
    right = np.append(0, np.cumsum(decided[np.arange(len(rules)), rules.classes])) + rest.max(axis=1)
    return int(first_highest(right / rules.totals.sum()))
