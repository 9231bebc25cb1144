"""Learning with costs: a row counts for as much as it costs to get it wrong."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Column, Dataset, Explanation, Floats, KauriError, Run, Table, require, require_amounts
from algorithms.evaluation.policy import Policy, PricedModel

REWEIGHTED = "In training, each row was weighted by the cost of predicting its class wrongly."


def class_factors(policy: Policy, data: Dataset) -> Floats:
    """By class: what all its errors cost more than the right answer, scaled so that the total weight stays."""
    losses = np.maximum(policy.costs - policy.costs.diagonal()[:, None], 0).sum(axis=1)
    counts = data.class_counts()
    if np.count_nonzero(counts) < 2:
        return np.ones(len(counts))
    if not losses @ counts:
        raise KauriError("CostSensitive cannot reweight the rows, since no error costs more than a correct prediction.")
    return np.asarray(losses * (counts.sum() / (losses @ counts)))


def reweighted(data: Dataset, factors: Floats) -> Dataset:
    """A row without a class keeps its weight."""
    return data.with_weights(data.weights * np.append(factors, 1)[data.target])


@dataclass(frozen=True, eq=False)
class ReweightedModel(PricedModel, tag="reweighted"):
    factors: Floats  # by class

    def check(self) -> None:
        super().check()
        classes = len(self.schema.classes)
        require(len(self.policy.costs) == classes > 0 and self.factors.shape == (classes,), "the size of the costs")
        require_amounts(self.factors, "a class's weight")

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        explanation = super()._explain(case, run)
        return replace(explanation, headline=f"{REWEIGHTED} {explanation.headline}")

    def cost_table(self) -> Table:
        classes = self.schema.classes
        columns = [Column(f"Predicted {name}", self.policy.costs[:, i], "exact") for i, name in enumerate(classes)]
        weights = Column("Weight of a row", self.factors, "number")
        return Table("Costs", [Column("Actual", classes), *columns, weights], REWEIGHTED)

    def describe(self) -> str:
        return "\n\n".join([REWEIGHTED, self.cost_table().grid(), self.base.describe()])
