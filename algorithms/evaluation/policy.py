"""How probabilities become a decision, and what each outcome costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Codes, Floats, KauriError, Model, Stored, first_highest, require, require_shape, wording
from algorithms.core.chosen import ChosenModel
from algorithms.core.errors import nearest
from algorithms.core.model import WrapperModel
from algorithms.filters.filtered import FilteredModel

LARGEST_COST = 1e15

Costs = Mapping[tuple[str, str], float]  # by actual and predicted class


@dataclass(frozen=True, eq=False)
class Policy(Stored, tag="cost-policy"):
    """The class of least expected cost; or the positive class from the threshold up, and else the best other."""

    costs: Floats  # rows are actual classes
    positive: int | None = None
    threshold: float = 0.0

    @staticmethod
    def named(
        classes: Sequence[str], costs: Costs, positive: str | None = None, threshold: float | None = None
    ) -> "Policy":
        def place(name: str) -> int:
            if name not in classes:
                raise KauriError(
                    f"CostSensitive: the target has no class {wording.quoted(name)}.{nearest(name, classes)}"
                )
            return classes.index(name)

        matrix = plain_costs(len(classes))
        for (actual, predicted), cost in costs.items():
            matrix[place(actual), place(predicted)] = cost
        return Policy(matrix, None if positive is None else place(positive), threshold or 0.0)

    def check(self) -> None:
        require(self.costs.ndim == 2, "the cost matrix")
        require_shape(self.costs, (len(self.costs),) * 2, "the cost matrix")
        require(np.abs(self.costs) <= LARGEST_COST, "a cost")
        require(self.positive is None or 0 <= self.positive < len(self.costs), "the positive class")
        require(0 <= self.threshold <= 1, "the threshold")

    @property
    def is_plain(self) -> bool:
        """Whether the cost is just the number of errors."""
        return np.array_equal(self.costs, plain_costs(len(self.costs)))

    def named_costs(self, classes: Sequence[str]) -> Costs:
        """Those that differ from 1 for an error and 0 for a right answer."""
        cells = np.argwhere(self.costs != plain_costs(len(self.costs))).tolist()
        return {(classes[row], classes[column]): float(self.costs[row, column]) for row, column in cells}

    def padded(self, classes: int) -> Floats:
        """The costs for a test file that holds further classes, which the model cannot predict."""
        matrix = plain_costs(classes)
        matrix[: len(self.costs), : len(self.costs)] = self.costs
        return matrix

    def expected_costs(self, scores: Floats) -> Floats:
        """Of each possible decision."""
        return scores[:, : len(self.costs)] @ self.costs

    def cheapest(self, scores: Floats, barred: int | None = None) -> Codes:
        savings = self.expected_costs(scores) / -(np.abs(self.costs).max() or 1)
        if barred is not None:
            savings[:, barred] = -np.inf
        return first_highest(savings)

    def decide(self, scores: Floats) -> Codes:
        decisions = self.cheapest(scores, self.positive)
        if self.positive is not None:
            decisions[scores[:, self.positive] >= self.threshold] = self.positive
        return decisions

    def implied_threshold(self, positive: int) -> float | None:
        """With two classes, the probability from which the positive one is the cheaper answer, if there is one."""
        if len(self.costs) != 2:
            return None
        other = 1 - positive
        miss = float(self.costs[positive, other] - self.costs[positive, positive])
        alarm = float(self.costs[other, positive] - self.costs[other, other])
        return alarm / (alarm + miss) if min(miss, alarm) >= 0 and miss + alarm else None

    def text(self, classes: Sequence[str]) -> str:
        if self.positive is not None:
            name, threshold = wording.quoted(classes[self.positive]), wording.exact(self.threshold)
            return f"The model predicts {name} if its probability is at least {threshold}."
        dearer = int(self.costs.sum(axis=1).argmax())
        implied = self.implied_threshold(dearer)
        more = "" if implied is None else f": {wording.quoted(classes[dearer])} above {wording.number(implied)}"
        return f"The model predicts the class with the lowest expected cost{more}."


def plain_costs(classes: int) -> Floats:
    return 1 - np.eye(classes)


@dataclass(frozen=True, eq=False)
class PolicyModel(WrapperModel):
    """A model that decides by a policy, and that an evaluation therefore judges by its costs."""

    policy: Policy
    base: Model


def policy_of(model: Model) -> Policy | None:
    """The costs or the threshold by which the model decides, behind any filters."""
    while isinstance(model, FilteredModel | ChosenModel):
        model = model.base
    return model.policy if isinstance(model, PolicyModel) else None


@dataclass(frozen=True, eq=False)
class PricedModel(ChosenModel):
    """A model that learnt with costs. Its base decides, but an evaluation judges it by those costs too."""

    policy: Policy
    base: Model


def costs_of(model: Model) -> Policy | None:
    """The costs by which the model decides, or with which it learnt."""
    while isinstance(model, FilteredModel | ChosenModel) and not isinstance(model, PricedModel):
        model = model.base
    return model.policy if isinstance(model, PolicyModel | PricedModel) else None
