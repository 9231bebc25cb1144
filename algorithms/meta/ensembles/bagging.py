import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar, cast

import numpy as np

from algorithms.core import (
    Accepts,
    Array,
    Column,
    Dataset,
    Floats,
    Learner,
    Model,
    Option,
    Run,
    Task,
    first_highest,
    require_shape,
    wording,
)
from algorithms.evaluation.error_rates import error_name, error_of, error_style, error_text
from algorithms.learners.trees.c45 import C45
from algorithms.learners.trees.model_trees.m5 import M5
from algorithms.meta.ensembles.learner import MOST_MEMBERS, Ensemble, Refitter
from algorithms.meta.ensembles.rounds import Joined, RoundsModel
from algorithms.meta.ensembles.tally import Tally, ballot, in_order
from algorithms.meta.out_of_fold import blaming
from algorithms.numerics.out_of_bag import flaw_of, without_bag_errors
from algorithms.numerics.sampling import Sampling

Bagged = TypeVar("Bagged", bound="BaggingModel")


@dataclass(frozen=True, kw_only=True)
class Bagging(Ensemble):
    """Train one learner on many bootstrap samples and let the models vote."""

    reference = "Breiman (1996), Bagging predictors"
    accepts = Accepts("both")

    base: Annotated[Learner | None, Option("The learner to train. None means C45 for a class and M5 for a number.")] = (
        None
    )
    members: Annotated[int, Option("How many models to train.", low=1, high=MOST_MEMBERS, sweep=(1, 50))] = 10
    fraction: Annotated[
        float, Option("The size of a sample, as a share of the rows.", above=0, high=1, sweep=(0.1, 1))
    ] = 1.0
    replace: Annotated[bool, Option("Allow the same row to be drawn more than once in a sample.")] = True
    combine: Annotated[
        Literal["uniform", "distribution"], Option("Count one vote for each member, or average their probabilities.")
    ] = "uniform"

    def bases(self, task: Task) -> Sequence[Learner]:
        return [self.base or (C45() if task == "class" else M5())]

    def _combine(self, data: Dataset, run: Run) -> "BaggingModel":
        if self.fraction == 1 and not self.replace:
            run.warn("Without replacement, every member learns from all the rows. Set fraction below 1.")
        (base,) = self.bases(data.schema.task)
        averaged = self.combine == "distribution"
        return bag(BaggingModel, self, base, self.members, data, run, averaged, self.fraction, self.replace)


@dataclass(frozen=True, eq=False)
class BaggingModel(RoundsModel, tag="bagging"):
    sampling: Sampling
    member_errors: Floats  # each on the rows that it did not draw; NaN if it drew all
    bag_errors: Floats  # after each member: every row scored by those so far that did not draw it
    bag_flaw: str = field(default="", kw_only=True)  # why those errors would be optimistic; they are then NaN

    def check(self) -> None:
        super().check()
        require_shape(self.member_errors, self.votes.shape, "the members' errors")
        require_shape(self.bag_errors, self.votes.shape, "the out-of-bag errors")

    def facts(self) -> dict[str, Any]:
        error = float(self.bag_errors[-1])
        facts = super().facts()
        facts[f"out_of_bag_{error_name(self.schema).lower()}"] = None if math.isnan(error) else error
        return facts

    @property
    def bag_remark(self) -> str:
        return f"The out-of-bag error could mislead, so it is not shown: {self.bag_flaw}." if self.bag_flaw else ""

    def headline(self) -> str:
        how = "averaged" if self.averaged or not self.schema.classes else "with one vote each"
        error = f"Out-of-bag {error_name(self.schema)}: {error_text(self.bag_errors[-1], self.schema.task)}"
        if math.isnan(self.bag_errors[-1]):
            error = self.bag_remark or "No row was left out of a sample, so there is no out-of-bag error."
        return f"{wording.count(len(self.members), 'member')} from random samples, {how}.\n{error}"

    def member_columns(self) -> list[Column]:
        if self.bag_flaw:
            return []
        meaning = "The error on the training rows that were not in its sample."
        return [Column(f"Out-of-bag {error_name(self.schema)}", self.member_errors, error_style(self.schema), meaning)]

    def member_weights(self, place: int, data: Dataset, run: Run, rows: Array | slice = slice(None)) -> Floats:
        return self.sampling.weights(data.weights, self.members[place].origin.seed)[rows]

    def own_curves(self) -> dict[str, Floats]:
        return {} if self.bag_flaw else {"out of bag": self.bag_errors}


def bag(
    kind: type[Bagged],
    owner: Learner,
    base: Learner,
    count: int,
    data: Dataset,
    run: Run,
    averaged: bool = True,
    fraction: float = 1.0,
    replace: bool = True,
) -> Bagged:
    refitter = Refitter(base, data, run.part(0.02))
    sampling = Sampling(fraction, replace, refitter.takes_weights)
    members: list[Model] = []
    errors: list[float] = []
    tally = Tally(data)

    def train(place: int, item_run: Run) -> tuple[Model, Array, Floats]:
        member_run = item_run.part(0.85, quiet=place > 0)  # the first has given the warnings that all would
        weights = sampling.weights(data.weights, member_run.seed)
        with blaming(place, base):
            if refitter.takes_weights:
                member = refitter.weighted(weights, member_run)
            else:
                member = refitter.repeated(sampling.copies(data.weights, member_run.seed), member_run)
        left_out = np.flatnonzero(weights == 0)
        return member, left_out, ballot(member, data.take(left_out), averaged, item_run.part(0.15, quiet=True))

    def join(place: int, trained: tuple[Model, Array, Floats]) -> None:
        member, left_out, ballots = trained
        members.append(member)
        errors.append(error_of(first_highest(ballots) if data.schema.classes else ballots[:, 0], data, left_out))
        tally.add(ballots, rows=left_out)
        run.publish(Joined(owner, data, member, 1.0, averaged, count))

    in_order(train, count, join, run.part(0.98), "member")
    found = np.array(errors), np.array(tally.errors)
    model = kind(data.schema.for_model, tuple(members), np.ones(count), averaged, sampling, *found)
    return cast(Bagged, without_bag_errors(model, flaw)) if (flaw := flaw_of(data)) else model
