import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.core import (
    Accepts,
    Array,
    Bools,
    Column,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Model,
    Option,
    Run,
    Task,
    require,
    require_shape,
    wording,
)
from algorithms.learners.trees.stump import DecisionStump
from algorithms.meta.ensembles.learner import MOST_MEMBERS, Ensemble, Refitter
from algorithms.meta.ensembles.rounds import Joined, RoundsModel
from algorithms.meta.out_of_fold import blaming
from algorithms.numerics.sampling import Sampling

TOO_WEAK = 0.5 - 1e-6
NO_ERROR = 1e-10  # stands in for 0, whose vote would be infinite
LEAST_WEIGHT = 1e-200  # a row that is always right must not drop out by underflow


@dataclass(frozen=True, kw_only=True)
class AdaBoostM1(Ensemble):
    """Boosting: each round gives more weight to the rows that the previous model got wrong."""

    reference = "Freund and Schapire (1996), Experiments with a new boosting algorithm"
    accepts = Accepts("class")

    base: Annotated[Learner, Option("The learner to boost.")] = field(default_factory=DecisionStump)
    rounds: Annotated[
        int,
        Option("The largest number of rounds. Each round trains one model.", low=1, high=MOST_MEMBERS, sweep=(1, 100)),
    ] = 10
    resample: Annotated[
        bool,
        Option(
            "Train on samples drawn by the rows' weights, even if the learner can use weights directly.", advanced=True
        ),
    ] = False

    def bases(self, task: Task) -> Sequence[Learner]:
        return [self.base]

    def _combine(self, data: Dataset, run: Run) -> "BoostedModel":
        refitter = Refitter(self.base, data, run.part(0))
        resampled = self.resample or not refitter.takes_weights
        members: list[Model] = []
        errors: list[float] = []
        weights, stop = data.weights, ""
        for place in range(self.rounds):
            run.announce(f"round {place + 1:,} of {self.rounds:,}")
            round_run = run.item(place, 1 / self.rounds, quiet=place > 0)
            with blaming(place, self.base):
                if resampled:
                    copies = Sampling(as_weights=False).copies(weights, round_run.seed)
                    member = refitter.repeated(copies, round_run.part(0.8))
                else:
                    member = refitter.weighted(weights, round_run.part(0.8))
            wrong = member.decide(data, round_run.part(0.2)) != data.target
            error = float((weights * wrong).sum() / weights.sum())
            round_run.progress(1)
            if error < TOO_WEAK or not members:
                members.append(member)
                errors.append(error)
                run.publish(Joined(self, data, member, vote_of(error), False, self.rounds))
            if error >= TOO_WEAK or error == 0:
                stop = self._why_stopped(place + 1, error)
                break
            weights = reweighted(weights, wrong, error)
        if stop:
            run.warn(stop)
        votes = np.array([vote_of(error) for error in errors])
        return BoostedModel(data.schema.for_model, tuple(members), votes, False, np.array(errors), stop)

    def _why_stopped(self, number: int, error: float) -> str:
        name, share = self.base.name, wording.percent(error)
        if error == 0:
            cause = f"{name} made no error on the training rows, so there is nothing left to correct."
            if number >= self.rounds:
                return ""
            return f"Boosting stopped after round {number:,} of {self.rounds:,}: {cause}"
        needed = "and boosting needs less than 50%"
        if number == 1:
            advice = "a stronger base" + (", such as C45" if name != "C45" else "")
            cause = f"{name} is wrong on {share} of the rows, {needed}. The result is that one model; try {advice}."
            return f"Boosting stopped after round 1 of {self.rounds:,}: {cause}"
        cause = f"the next {name} was wrong on {share} of the weight, {needed}."
        return f"Boosting stopped after round {number - 1:,} of {self.rounds:,}: {cause}"


def vote_of(error: float) -> float:
    """A member that is too weak is kept only when alone, and then its vote is of no account."""
    error = max(error, NO_ERROR)
    return math.log((1 - error) / error) if error < TOO_WEAK else 1.0


def reweighted(weights: Floats, wrong: Bools, error: float) -> Floats:
    """The wrong rows gain by (1 − ε)/ε and the total stays, so each side ends with half of it."""
    divisors: Floats = np.array([2 * (1 - error), 2 * error]).take(wrong)
    return np.maximum(weights / divisors, LEAST_WEIGHT)


@dataclass(frozen=True, eq=False)
class BoostedModel(RoundsModel, tag="boosted"):
    errors: Floats  # each member's, under the weights of its round
    stop: str = ""  # why there are fewer members than rounds

    scale = "logs"

    def check(self) -> None:
        super().check()
        require(self.schema.task == "class", "the target")
        require_shape(self.errors, self.votes.shape, "the members' errors")

    def headline(self) -> str:
        return "\n".join(filter(None, [f"Boosting, {wording.count(len(self.members), 'round')}.", self.stop]))

    def member_columns(self) -> list[Column]:
        return [
            Column(
                "Weighted error ε",
                self.errors,
                "probability",
                "The weighted share of the training rows that this member predicts wrongly, with the weights of its "
                "round.",
            ),
            Column(
                "Vote",
                np.where(self.errors < TOO_WEAK, self.votes, np.nan),
                "probability",
                "The weight of the member's vote: ln((1 − ε)/ε).",
            ),
        ]

    def member_weights(self, place: int, data: Dataset, run: Run, rows: Array | slice = slice(None)) -> Floats:
        data = data.take(rows)
        weights = data.weights
        for member, error in zip(self.members[:place], self.errors.tolist(), strict=False):
            weights = reweighted(weights, member.decide(data, run.part(0)) != data.target, error)
        return weights

    def own_curves(self) -> dict[str, Floats]:
        return {"member's ε": self.errors}

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        return self.members[0].answer(data, run) if len(self.members) == 1 else super().answer(data, run)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        return self.members[0].explain(case, 0, run) if len(self.members) == 1 else super()._explain(case, run)
