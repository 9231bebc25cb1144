from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import numpy as np

from algorithms.core import (
    Accepts,
    Array,
    Column,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Option,
    OptionError,
    Run,
    Term,
    first_highest,
    one_hot,
    require,
    require_shape,
    shares,
    wording,
)
from algorithms.learners.rules.association.caren import CAREN
from algorithms.learners.rules.association.learner import AssociativeClassifier
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.learners.rules.metrics import Metrics
from algorithms.learners.rules.model import DONT_KNOW, RuleModel, default_for
from algorithms.meta.ensembles.learner import MOST_MEMBERS, Ensemble
from algorithms.meta.ensembles.model import EnsembleModel
from algorithms.meta.ensembles.tally import in_order, scoring


@dataclass(frozen=True, kw_only=True)
class PostBagging(Ensemble):
    """Find association rules once, and let random samples of the rules vote."""

    reference = "Jorge and Azevedo (2005), An experiment with association rules and classification"
    accepts = Accepts("class")

    base: Annotated[Learner, Option("The learner that finds the association rules.")] = field(default_factory=CAREN)
    members: Annotated[int, Option("How many samples of rules vote.", low=1, high=MOST_MEMBERS, sweep=(1, 100))] = 10
    fraction: Annotated[
        float, Option("The size of a sample, as a share of all the rules.", above=0, high=1, sweep=(0.05, 1))
    ] = 0.1
    vote: Annotated[
        Literal["uniform", "metric"],
        Option("Count each member's vote as 1, or weight it by the metric of the rules that decide it."),
    ] = "uniform"
    abstain: Annotated[
        bool, Option('If no member has a rule for a row, predict "don\'t know" instead of the default class.')
    ] = False

    def _check_options(self) -> None:
        if not isinstance(self.base, AssociativeClassifier):
            raise OptionError(f"PostBagging: base must be CAREN, CBA, CMAR or AprioriC, not {self.base.name}.", "base")

    def bases(self, task: str) -> list[Learner]:
        return [self.base]

    def _fit(self, data: Dataset, run: Run) -> "PostBaggingModel":
        whole = self.base.fit(data, run.part(0.8))
        assert isinstance(whole, AssociationModel)
        if whole.strengths is None and whole.strategy == "first":
            whole = replace(whole, strengths=Metrics.of(whole.rules).confidence)
        mined, prepared = len(whole.rules), whole.prepared(data)
        size = max(round(self.fraction * mined), min(mined, 1))

        def sample(_: int, part: Run) -> AssociationModel:
            drawn = np.sort(part.random().integers(0, max(mined, 1), size))
            member = whole.keeping(np.unique(drawn) if whole.strategy == "first" else drawn)
            stages = (*whole.stages, ("In this member's sample", len(member.rules)))
            return replace(member, stages=stages, uncovered=default_for(member.rules, prepared, part)[1], abstains=True)

        members = tuple(run.part(0.2).map(sample, range(self.members), noun="member"))
        return PostBaggingModel(
            whole.schema, members, mined, shares(data.class_counts()), self.vote == "metric", self.abstain
        )


@dataclass(frozen=True, eq=False)
class PostBaggingModel(EnsembleModel, tag="post-bagging"):
    members: tuple[RuleModel, ...]
    pool: int  # the rules that the samples were drawn from
    default: Floats
    by_metric: bool
    abstains: bool

    def check(self) -> None:
        super().check()
        require(self.schema.task == "class" and np.isfinite(self.default).all(), "the default")
        require_shape(self.default, (len(self.outputs),), "the default")
        require([member.abstains for member in self.members], "a member")

    def headline(self) -> str:
        samples, pool = wording.count(len(self.members), "sample"), wording.count(self.pool, "rule")
        worth = "by the metric of their rules" if self.by_metric else "alike"
        last = '"don\'t know"' if self.abstains else wording.quoted(self.outputs[int(first_highest(self.default))])
        return (
            f"Post-bagging: {samples} of {pool} vote {worth}. If no member has a rule for a row, the prediction is "
            f"{last}."
        )

    def member_columns(self) -> list[Column]:
        silent = np.array([member.uncovered.sum() / member.rules.totals.sum() for member in self.members])
        return [
            Column("Rules", np.array([len(member.rules) for member in self.members]), "whole"),
            Column("Abstains", silent, "percent", "The share of training rows for which it has no rule."),
        ]

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        totals = np.zeros((len(data), len(self.outputs)))

        def cast(place: int, part: Run) -> Floats:
            return self._ballots(self.members[place], data, part)

        in_order(cast, len(self.members), lambda _, ballots: np.add(totals, ballots, out=totals), scoring(data, run))
        answered = totals.max(axis=1) > 0
        scores = np.where(answered[:, None], shares(totals), self.default)
        return scores, np.where(answered | (not self.abstains), first_highest(scores), DONT_KNOW)

    def _ballots(self, member: RuleModel, data: Dataset, run: Run) -> Floats:
        _, decisions, strengths = member.consult(data, run)
        return one_hot(decisions, len(self.outputs)) * (strengths[:, None] if self.by_metric else 1)

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.answer(data, run)[0]

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        terms = []
        for name, member in zip(self.names, self.members, strict=True):
            ballot, fired = self._ballots(member, case, run.part(0))[0], member.fired(case, run.part(0))
            detail = "abstains"
            if ballot.any():
                alone = member.strategy == "first" or len(fired) == 1
                reason = member.rules.sentences(self.schema)[fired[0]] if alone else f"{len(fired):,} rules vote"
                detail = f"predicts {self.outputs[int(ballot.argmax())]}: {reason}"
            terms.append(Term(name, ballot, detail))
        voters = sum(term.amounts.any() for term in terms)
        if voters:
            headline = f"Members with a rule for this row: {voters:,} of {len(terms):,}."
            return Explanation(headline, self.outputs, terms, "votes")
        outcome = 'the prediction is "don\'t know"' if self.abstains else "the default decides"
        return Explanation(
            f"No member has a rule for this row, so {outcome}.", self.outputs, [Term("Default", self.default)]
        )
