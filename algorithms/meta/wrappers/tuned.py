"""Choose a learner's options by inner folds of the training rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from algorithms.core import (
    Accepts,
    Dataset,
    KauriError,
    Learner,
    Model,
    Option,
    OptionError,
    Predictions,
    Run,
    Stored,
    Task,
    require,
    wording,
)
from algorithms.core.blocks import Fold
from algorithms.core.chosen import ChosenModel
from algorithms.core.options import write_value
from algorithms.evaluation.costing import Bill
from algorithms.evaluation.criteria import CRITERIA, Criterion, criterion_for
from algorithms.evaluation.evaluate import score_fold
from algorithms.evaluation.policy import Policy, policy_of
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.filters.filtered import Filtering
from algorithms.meta.wrappers.cost_sensitive import CostSensitive
from algorithms.meta.wrappers.grid import Setting, given_settings, usual_settings

COST = Criterion("cost", "cost", "The total cost of the decisions.", frozenset(["class"]), False, "number")


@dataclass(frozen=True)
class TriedSetting(Stored, tag="tried-setting"):
    values: tuple[str, ...]  # in the notation, one for each option
    score: float  # on the inner folds; NaN if it failed
    failure: str = ""


@dataclass(frozen=True, eq=False)
class TunedModel(ChosenModel, tag="tuned"):
    base: Model
    options: tuple[str, ...]
    tried: tuple[TriedSetting, ...]
    chosen: int
    measure: str
    folds: int

    def check(self) -> None:
        super().check()
        require(self.measure in (*CRITERIA, COST.key) and 0 <= self.chosen < len(self.tried), "the tuning")
        require(all(len(each.values) == len(self.options) for each in self.tried), "the tuning")

    @property
    def criterion(self) -> Criterion:
        return CRITERIA.get(self.measure, COST)

    def setting_text(self, place: int) -> str:
        return ", ".join(map("=".join, zip(self.options, self.tried[place].values, strict=True)))

    def text(self) -> str:
        if not self.options:
            return "The learner has no options to tune."
        settings, folds = wording.count(len(self.tried), "setting"), wording.count(self.folds, "inner fold")
        return (
            f"Tuned tried {settings} on {folds} of the training rows. "
            f"It chose {self.setting_text(self.chosen)}, which had the best {self.criterion.name}."
        )

    def describe(self) -> str:
        return f"{self.text()}\n\n{self.base.describe()}"


@dataclass(frozen=True, kw_only=True)
class Tuned(Learner):
    """Try several settings of a learner's options on the training rows, and keep the best.

    The choice is made again inside each fold of a test, so the score is fair.
    """

    family = "Wrappers"
    aliases = ("CVParameterSelection", "GridSearch")
    reference = "Kohavi (1995), Wrappers for performance enhancement and oblivious decision graphs"
    accepts = Accepts("both", unlabelled=True)
    example = "Tuned(base=KNN())"

    base: Annotated[Learner, Option("The learner whose options are chosen.")]
    grid: Annotated[
        Mapping[str, Sequence[object]],
        Option(
            'The values to try, such as {"k": [1, 5]} or {"SelectBest.k": [3, 10]}. If empty, the usual ranges '
            "are tried."
        ),
    ] = field(default_factory=dict)
    folds: Annotated[int, Option("The number of inner folds on which each setting is tested.", low=2)] = 5
    measure: Annotated[
        str | None,
        Option(
            'The measure that chooses the best setting, such as "auc" or "mae". None chooses a measure that suits '
            "the target."
        ),
    ] = None

    def _check_options(self) -> None:
        if self.measure is not None and self.measure.lower() not in CRITERIA:
            known = ", ".join(CRITERIA)
            raise OptionError(
                f"Tuned: {wording.quoted(self.measure)} is not a measure. Choose from {known}.", "measure"
            )
        try:
            if self.grid:
                given_settings(self.base, self.grid)
        except OptionError as error:
            raise OptionError(str(error), "grid") from None

    @cached_property
    def _settings(self) -> tuple[list[str], list[Setting]]:
        return (list(self.grid), given_settings(self.base, self.grid)) if self.grid else usual_settings(self.base)

    def tasks(self) -> frozenset[Task]:
        return self.base.tasks()

    def settle(self, data: Dataset, run: Run) -> Dataset:
        return self.base.settle(data, run)

    def _has_fixed_costs(self) -> bool:
        """Settings with different costs cannot be compared by them."""
        _, settings = self._settings
        costs = [_costs_of(setting.learner) for setting in settings]
        return bool(costs[0]) and all(each == costs[0] for each in costs)

    def _fit(self, data: Dataset, run: Run) -> Model:
        rows = data.take(data.usable())
        if len(rows) < 2:
            raise KauriError("Tuned needs at least 2 rows, because it tests on rows that it did not learn from.")
        (options, settings), criterion = self._settings, criterion_for(rows, self.measure)
        if self.measure is None and self._has_fixed_costs():
            criterion = COST
        folds = inner_cross_validation(rows, self.folds, run.part(0))
        last_share = 1 / (len(settings) * len(folds) + 1)

        def attempt(setting: Setting, part: Run) -> TriedSetting:
            return _attempt(setting, rows, folds, criterion, part.part(seed=run.seed))  # the same luck for each

        tried = run.part(1 - last_share).map(attempt, settings, noun="setting", quiet=True)
        if all(each.failure for each in tried):
            raise KauriError(tried[0].failure)
        chosen = min(range(len(tried)), key=lambda at: (bool(tried[at].failure), criterion.loss(tried[at].score)))
        if failed := [each for each in tried if each.failure]:
            run.warn(f"Tuned could not try {wording.count(len(failed), 'setting')}. {failed[0].failure}")
        if math.isnan(tried[chosen].score):
            run.warn(f"Tuned keeps its first setting. It has no {criterion.name}, because {criterion.undefined}.")
        model = settings[chosen].learner.fit(data, run.part(last_share))
        return TunedModel(model.schema, model, tuple(options), tuple(tried), chosen, criterion.key, len(folds))


def _costs_of(learner: Learner) -> object:
    while isinstance(learner, Filtering):
        learner = learner.base
    return learner.costs if isinstance(learner, CostSensitive) else None


def _attempt(setting: Setting, rows: Dataset, folds: Sequence[Fold], criterion: Criterion, run: Run) -> TriedSetting:
    values = tuple(map(write_value, setting.values))

    def test(fold: Fold, part: Run) -> tuple[Predictions, Policy | None]:
        model, predictions, _ = score_fold(setting.learner, rows, fold, part)
        return predictions, policy_of(model)

    try:
        parts = run.map(test, folds)
    except KauriError as error:
        return TriedSetting(values, math.nan, str(error))
    predictions, policies = zip(*parts, strict=True)
    pooled, policy = Predictions.pooled(predictions), policies[0]
    return TriedSetting(values, Bill.of(pooled, policy).total if policy and criterion is COST else criterion.of(pooled))
