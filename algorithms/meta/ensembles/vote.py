from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Accepts, Column, Dataset, Floats, Learner, Option, OptionError, Run, Task, shares, wording
from algorithms.evaluation.error_rates import error_of
from algorithms.meta.ensembles.learner import Ensemble, fit_each
from algorithms.meta.ensembles.model import VotingModel
from algorithms.meta.out_of_fold import out_of_fold

INNER_FOLDS = 5


@dataclass(frozen=True, kw_only=True)
class Vote(Ensemble):
    """Train different learners on the same rows and let them vote."""

    accepts = Accepts("both")
    example = "Vote(members=[C45(), NaiveBayes(), KNN(k=3)])"

    members: Annotated[Sequence[Learner], Option("The learners that vote.")]
    combine: Annotated[
        Literal["distribution", "uniform", "weighted"],
        Option("Average the probabilities, count one vote each, or count votes by weight. Numbers are averaged."),
    ] = "distribution"
    weights: Annotated[
        Sequence[float],
        Option(
            "For a weighted vote: one weight for each member. If empty, the weight is the member's accuracy (or "
            "1/MSE) in an inner 5-fold cross-validation.",
            low=0,
        ),
    ] = ()

    def _check_options(self) -> None:
        super()._check_options()
        if not self.weights:
            return
        if self.combine != "weighted":
            raise OptionError('Vote: weights can only be used with combine="weighted".', "weights")
        if len(self.weights) != len(self.members):
            given, needed = wording.count(len(self.weights), "weight"), wording.count(len(self.members), "member")
            raise OptionError(f"Vote has {given} for {needed}.", "weights")
        if not any(self.weights):
            raise OptionError("Vote: at least one weight must be above 0.", "weights")

    def bases(self, task: Task) -> Sequence[Learner]:
        return self.members

    def _combine(self, data: Dataset, run: Run) -> "VoteModel":
        earned = self.combine == "weighted" and not self.weights
        if earned:
            votes = self._earned_votes(data, run.part(0.8))
        else:
            votes = np.array(self.weights or [1.0] * len(self.members))
        members = fit_each(self.members, data, run.part(0.2 if earned else 1))
        return VoteModel(data.schema.for_model, members, votes / votes.max(), self.combine == "distribution")

    def _earned_votes(self, data: Dataset, run: Run) -> Floats:
        said = out_of_fold(self.members, data, INNER_FOLDS, run)
        errors = np.array([error_of(decisions, said.rows) for decisions in said.decisions])
        if data.schema.classes:
            return shares(np.maximum(1 - errors, 0))
        return np.square(errors.min() / errors) if errors.all() else np.asarray(errors == 0, np.float64)


@dataclass(frozen=True, eq=False)
class VoteModel(VotingModel, tag="vote"):
    def headline(self) -> str:
        weighted = "weighted " if np.ptp(self.votes) else ""
        how = "mean of their probabilities" if self.averaged else "count of their votes"
        how = how if self.schema.classes else "mean of their numbers"
        return f"Vote of {wording.count(len(self.members), 'member')}: the {weighted}{how}."

    def member_columns(self) -> list[Column]:
        return [Column("Weight", shares(self.votes), "percent", "Its share of all votes.")]
