"""What acting on only the best rows would have returned on the tested rows."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Dataset, Floats, Ints, Run
from algorithms.core.budget import Budget
from algorithms.core.run import resolve
from algorithms.evaluation.result import Evaluation


@dataclass(frozen=True)
class BudgetOutcome:
    rows: float  # fewer than the budget allows, if fewer were tested
    found: float  # of them, those that are of the class
    total: float  # their gains less their costs
    expected: float  # the same by the model's probabilities, without looking at the true classes
    found_at_random: float
    total_at_random: float


@dataclass(frozen=True, eq=False)
class ReturnCurve:
    """Running sums over the rows from the best down. Tied rows share a step, and a cut through one gives its share."""

    rows: Floats
    found: Floats
    total: Floats
    expected: Floats

    @staticmethod
    def of(evaluation: Evaluation, budget: Budget, run: Run) -> "ReturnCurve":
        predictions, model = evaluation.predictions, evaluation.model
        budget = budget.settled(model.schema, model.origin.prior)
        positive, data = predictions.classes.index(budget.positive), raw_tested(evaluation)
        places = places_of(predictions.row_numbers, data)
        gains = budget.gains(data, model.schema, run)[places]
        weights = predictions.weights / np.bincount(places)[places]  # the bootstrap scores a row several times
        is_positive = predictions.actual == positive
        expected = predictions.scores[:, positive] * gains
        order = np.argsort(-expected, kind="stable")
        order = order[weights[order] > 0]
        last_of_tie = np.append(np.diff(expected[order]) != 0, True)

        def running(amounts: Array) -> Floats:
            return np.append(0.0, np.cumsum((amounts * weights)[order])[last_of_tie])

        return ReturnCurve(
            running(np.ones(len(weights))),
            running(is_positive),
            running(is_positive * gains - budget.cost),
            running(expected - budget.cost),
        )

    def at(self, rows: float) -> BudgetOutcome:
        rows = min(rows, float(self.rows[-1]))
        found, total, expected = (np.interp(rows, self.rows, sums) for sums in (self.found, self.total, self.expected))
        share = rows / self.rows[-1]
        at_random = float(share * self.found[-1]), float(share * self.total[-1])
        return BudgetOutcome(rows, float(found), float(total), float(expected), *at_random)

    @property
    def best_rows(self) -> int:
        """The fewest rows that give the highest return."""
        return round(float(self.rows[self.total.argmax()]))


def budget_outcome(evaluation: Evaluation, budget: Budget, run: Run | None = None) -> BudgetOutcome:
    """What the best rows among the tested ones would have returned."""
    return ReturnCurve.of(evaluation, budget, resolve(run)).at(budget.rows)


def raw_tested(evaluation: Evaluation) -> Dataset:
    """The tested rows as no step has changed them."""
    if evaluation.protocol.filters_on_all and evaluation.protocol.mode != "test" and evaluation.data is not None:
        return evaluation.data
    return evaluation.tested


def places_of(row_numbers: Ints, data: Dataset) -> Ints:
    order = np.argsort(data.row_numbers, kind="stable")
    return order[np.searchsorted(data.row_numbers[order], row_numbers)]
