"""Models that are made of other models."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from algorithms.core import (
    Array,
    Column,
    Dataset,
    Explanation,
    Floats,
    Model,
    Run,
    Term,
    first_highest,
    require,
    require_shape,
    shares,
    softmax,
    wording,
)
from algorithms.meta.ensembles.tally import ballot, in_order, scoring

MOST_MEMBERS_PRINTED = 10
MOST_NODES_PRINTED = 2000


def name_of(member: Model) -> str:
    """That of the learner which does the work, behind any filters."""
    return member.inner.origin.learner.partition("(")[0]


@dataclass(frozen=True, eq=False)
class EnsembleModel(Model):
    members: tuple[Model, ...]

    def headline(self) -> str:
        raise NotImplementedError

    def member_columns(self) -> list[Column]:
        """What training found out about each member."""
        return []

    def member_weights(self, place: int, data: Dataset, run: Run, rows: Array | slice = slice(None)) -> Floats:
        """The weights under which the member learnt from these of the ensemble's training rows."""
        return data.weights[rows]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{place + 1} {name_of(member)}" for place, member in enumerate(self.members))

    def check(self) -> None:
        require(len(self.members) > 0, "the list of members")
        require([member.schema == self.schema for member in self.members], "a member's list of attributes")

    @property
    def keeps_rows(self) -> bool:
        return any(member.keeps_rows for member in self.members)

    def uses(self) -> Collection[int]:
        return self._used

    @cached_property
    def _used(self) -> tuple[int, ...]:
        return tuple(sorted({index for member in self.members for index in member.uses()}))

    def facts(self) -> dict[str, Any]:
        return {"members": len(self.members)}

    def describe(self) -> str:
        columns = self.member_columns()
        parts = [self.headline()]
        if columns:
            rows = [[name, *(column.cell(i) for column in columns)] for i, name in enumerate(self.names)]
            parts.append(wording.aligned([["Member", *(column.title for column in columns)], *rows]))
        shown = self.members[:MOST_MEMBERS_PRINTED]
        if sum(member.facts().get("size", 0) for member in shown) > MOST_NODES_PRINTED:
            shown = ()
        parts += [f"--- Member {self.names[i]} ---\n\n{member.describe()}" for i, member in enumerate(shown)]
        if len(shown) < len(self.members):
            left_out = wording.count(len(self.members) - len(shown), "member")
            parts.append(f'Not printed here: {left_out}. The view "One member" shows any of them.')
        return "\n\n".join(parts)


@dataclass(frozen=True, eq=False)
class VotingModel(EnsembleModel):
    """Adds up its members' ballots, each times its vote."""

    votes: Floats
    averaged: bool  # whether a ballot is the member's probabilities, or else one vote for its class

    scale: ClassVar[Literal["votes", "logs"]] = "votes"  # how a class's total becomes a probability

    def check(self) -> None:
        super().check()
        require_shape(self.votes, (len(self.members),), "the votes")
        require(np.isfinite(self.votes).all() and self.votes.min() >= 0 and self.votes.any(), "a vote")

    @property
    def outputs(self) -> tuple[str, ...]:
        """Further targets are kept if every member predicts them."""
        first = self.members[0].outputs
        return first if all(member.outputs == first for member in self.members) else first[:1]

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        totals, votes = np.zeros((len(data), len(self.outputs))), self._portions

        def cast(place: int, member_run: Run) -> Floats:
            ballots = ballot(self.members[place], data, self.averaged, member_run)
            return ballots[:, : totals.shape[1]] * float(votes[place])

        in_order(cast, len(self.members), lambda _, part: np.add(totals, part, out=totals), scoring(data, run))
        if not self.schema.classes:
            return totals, totals[:, 0]
        scores = softmax(totals) if self.scale == "logs" else shares(totals)
        return scores, np.where(totals.any(axis=1), first_highest(scores), np.int32(-1))

    @property
    def _portions(self) -> Floats:
        return self.votes if self.schema.classes else shares(self.votes)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.answer(data, run)[0]

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        classes, width = self.schema.classes, len(self.outputs)
        ballots = np.array([ballot(m, case, self.averaged, run.part(0))[0, :width] for m in self.members])
        if classes:
            said = np.where(ballots.any(axis=1), first_highest(ballots), -1)
            details = [f"predicts {classes[code]}" if code >= 0 else "makes no prediction" for code in said]
            winner = int(first_highest(self.votes @ ballots))
            agreeing = f"{np.count_nonzero(said == winner):,} of {wording.count(len(said), 'member')}"
            headline = f"{wording.quoted(classes[winner])} is the prediction of {agreeing}."
            if not ballots.any():
                headline = "No member makes a prediction."
        else:
            details = [f"predicts {wording.amount(value)}" for value in ballots[:, 0]]
            low, high = wording.amount(ballots[:, 0].min()), wording.amount(ballots[:, 0].max())
            headline = f"The members predict values from {low} to {high}. Each one adds its part of the mean."
        terms = list(map(Term, self.names, self._portions[:, None] * ballots, details))
        return Explanation(headline, self.outputs, terms, self.scale if classes else "sum")
