"""Ensembles that grow one member at a time, so that every round can be scored and replayed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core import Dataset, Floats, Learner, Model, Run
from algorithms.meta.ensembles.model import VotingModel
from algorithms.meta.ensembles.tally import Tally, ballot, in_order, scoring


class Joined(NamedTuple):
    """Published to the run as each member joins, for whoever draws the curve meanwhile."""

    ensemble: Learner
    data: Dataset
    member: Model
    vote: float
    averaged: bool
    rounds: int  # planned


@dataclass(frozen=True, eq=False)
class RoundsModel(VotingModel):
    def own_curves(self) -> dict[str, Floats]:
        """Errors by round that training has left with the model."""
        return {}

    def part(self, rounds: slice) -> VotingModel:
        """The vote of just those members, to predict with."""
        return VotingModel(self.schema, self.members[rounds], self.votes[rounds], self.averaged)

    def errors_by_round(self, data: Dataset, run: Run) -> Floats:
        tally = Tally(data)
        in_order(
            lambda place, member_run: ballot(self.members[place], data, self.averaged, member_run),
            len(self.members),
            lambda place, ballots: tally.add(ballots, self.votes[place]),
            scoring(data, run),
        )
        return np.array(tally.errors)
