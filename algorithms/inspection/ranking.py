"""Scored rows from the best down, for someone who can act on only some of them."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Attribute, Dataset, Field, Floats, Ints, Model, Predictions, Run
from algorithms.core.budget import Budget, class_named
from algorithms.evaluation.policy import policy_of
from algorithms.evaluation.returns import places_of


@dataclass(frozen=True, eq=False)
class RankedRows:
    order: Ints  # places among the predictions, the best first; tied rows stay as in the data
    budget: Budget | None = None
    expected: Floats | None = None  # each row's expected return, if the budget has gains or costs

    @staticmethod
    def of(model: Model, predictions: Predictions, data: Dataset, budget: Budget | None, run: Run) -> "RankedRows":
        """The budget is a settled one. Without it, the highest predicted number is the best."""
        if budget is None:
            return RankedRows(np.argsort(-predictions.decisions, kind="stable"))
        gains = budget.gains(data, model.schema, run)[places_of(predictions.row_numbers, data)]
        expected = predictions.scores[:, predictions.classes.index(budget.positive)] * gains
        order = np.argsort(-expected, kind="stable")
        return RankedRows(order, budget, None if budget.only_counts else expected - budget.cost)

    @property
    def ranks(self) -> Ints:
        return np.argsort(self.order) + 1

    def fields(self) -> list[Field]:
        """In the order of the predictions."""
        ranks = self.ranks
        fields: list[Field] = [(Attribute("rank"), ranks)]
        if self.budget:
            is_chosen = ranks <= self.budget.rows
            fields.append((Attribute("chosen", "nominal", ("no", "yes")), is_chosen.astype(np.int32)))
        if self.expected is not None:
            fields.append((Attribute("expected return"), self.expected))
        return fields


def budget_for(model: Model, rows: int, positive: str | None) -> Budget | None:
    """For the best so many rows: with the model's own gains, unless another class is named. None for a number."""
    wanted, own, policy = Budget(rows, positive), model.origin.budget, policy_of(model)
    classes = model.schema.classes
    if not classes and positive is None:
        return None
    if own and (positive is None or classes[class_named(positive, classes, ())] == own.positive):
        return replace(own, rows=rows)
    if positive is None and policy and policy.positive is not None:
        wanted = Budget(rows, classes[policy.positive])
    return wanted.settled(model.schema, model.origin.prior)
