from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Accepts, Bools, Dataset, Floats, KauriError, Option, Run, stats
from algorithms.core.summaries import summarise_all
from algorithms.learners.rules.association.items import Items
from algorithms.learners.rules.association.itemsets import Itemsets
from algorithms.learners.rules.association.learner import Associative, MinedRules
from algorithms.learners.rules.association.miner import Sieve
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.numerics.binning import AUTOMATIC_BINS, Binning

MOST_CONDITIONS = 20_000
LEAST_VARIANCE = 1e-6  # against the target's: a rule without any spread gets a large vote, not an infinite one


@dataclass(frozen=True, kw_only=True)
class RBA(Associative):
    """Association rules that predict the mean of the rows they cover."""

    reference = "Ozgur, Tan and Kumar (2004), RBA: an integrated framework for regression based on association rules"
    accepts = Accepts("number")

    strategy: Annotated[
        Literal["best_rule", "voting"],
        Option(
            "Use only the rule with the lowest variance, or average all rules that cover the row, weighted by 1 / "
            "variance."
        ),
    ] = "voting"

    def _least_hits(self, data: Dataset) -> float:
        return max(super()._least_hits(data), 2.0)

    def _refuse_long_search(self, data: Dataset) -> None:
        """Judged before the numbers are put into bins, which itself takes long on wide data."""
        inputs = data.schema.inputs
        if self.max_length == 1 or len(inputs) * AUTOMATIC_BINS <= MOST_CONDITIONS:
            return
        if sum(min(summary.distinct, AUTOMATIC_BINS) for summary in summarise_all(data, inputs)) > MOST_CONDITIONS:
            raise KauriError(
                f"RBA would try every pair of conditions on {len(inputs):,} inputs, which give more than the limit of "
                f"{MOST_CONDITIONS:,} conditions. Put SelectBest before it, or use max_length=1."
            )

    def _fit(self, data: Dataset, run: Run) -> AssociationModel:
        self._refuse_long_search(data)
        binning = Binning.automatic(data, run.part(0.15))
        items = Items.of(data, binning, self._least_hits(data), run)
        mean, deviation = stats.mean_and_deviation(data.target, data.weights)
        standard = (items.layout.targets - mean) / (deviation or 1)
        items = replace(items, layout=items.layout._replace(targets=standard))
        draft = self._mine(data, binning, items, -np.inf, NarrowingSieve(), run.part(0.7))
        if self.strategy == "best_rule":
            _cover(draft, run)
        variances = -draft.found.merit
        rules = replace(
            draft.rules(run), outcomes=mean + deviation * draft.found.means, deviations=deviation * np.sqrt(variances)
        )
        if self.strategy == "best_rule":
            return draft.model("RBA", rules, run)
        return draft.model("RBA, voting", rules, run, "means", 1 / np.maximum(variances, LEAST_VARIANCE))


class NarrowingSieve(Sieve):
    stage = "Lower variance than with one condition fewer"

    def keeps(self, rules: Itemsets, bars: Floats) -> Bools:
        return rules.merit > bars * (1 - 1e-9)


def _cover(draft: MinedRules, run: Run) -> None:
    from algorithms.numerics import bit_kernels

    rules, layout, kept = draft.antecedents, draft.items.layout, np.zeros(len(draft.found), np.bool_)
    remaining, means = layout.everything.copy(), draft.found.means.copy()
    for start, end in rules.pieces(run):
        bit_kernels.cover_numbers(rules, start, end, layout, means, remaining, kept)
    draft.keep(kept, "Lowers the error on the rows that are not yet covered")
