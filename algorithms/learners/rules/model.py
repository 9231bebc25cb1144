"""A model made of rules, and the ways in which the rules that a row meets decide."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np

from algorithms.core import (
    Array,
    Bools,
    Dataset,
    Explanation,
    Floats,
    Ints,
    Model,
    Run,
    Term,
    first_highest,
    one_hot,
    require,
    require_amounts,
    require_shape,
    shares,
    wording,
)
from algorithms.learners.rules.rule import NO_RULE, Rules
from algorithms.learners.rules.text import outcome_text, record_text, rule_lines

Strategy = Literal["first", "counts", "distributions", "votes", "means"]

DONT_KNOW = np.int32(-1)
MOST_RULES_PRINTED = 1000
MOST_VOTES_LISTED = 12
HOW_RULES_DECIDE: dict[Strategy, str] = {
    "first": "The first rule that covers a row decides.",
    "counts": "The class counts of all the rules that cover a row are added up.",
    "distributions": "The class shares of all the rules that cover a row are averaged.",
    "votes": "Each rule that covers a row votes for its class.",
    "means": "The rules that cover a row are averaged, each weighted by 1 / its variance.",
}


@dataclass(frozen=True, eq=False)
class RuleModel(Model, tag="rule-model"):
    """Rules in order of rank, and a default for the rows that meet none."""

    title: str
    rules: Rules
    default: Floats  # class shares, or a mean
    uncovered: Floats  # the training weight that meets no rule, by class
    strategy: Strategy = field(default="first", kw_only=True)
    strengths: Floats | None = field(default=None, kw_only=True)  # the size of each rule's vote; 1 if None
    exclusive: bool = field(default=False, kw_only=True)  # a rule's counts leave out the rows of earlier rules
    abstains: bool = field(default=False, kw_only=True)  # a row that meets no rule gets "don't know"

    mined: ClassVar[bool] = False  # the table then leads with support, and not coverage

    def check(self) -> None:
        self.rules.check_against(self.schema)
        for figures in (self.default, self.uncovered):
            require_shape(figures, (len(self.outputs),), "the default")
            require(np.isfinite(figures), "the default")
        suitable = ("first", "counts", "distributions", "votes") if self.schema.classes else ("first", "means")
        require(
            self.strategy in suitable and (bool(self.schema.classes) or not (self.abstains or self.exclusive)),
            "the strategy",
        )
        require_shape(self.votes, (len(self.rules),), "the votes")
        require_amounts(self.votes, "a vote")

    def uses(self) -> Collection[int]:
        return self.rules.tested

    def facts(self) -> dict[str, Any]:
        return {"rules": len(self.rules)}

    def describe(self) -> str:
        lines = list(rule_lines(self.rules, self.schema)[:MOST_RULES_PRINTED])
        if len(lines) < len(self.rules):
            lines.append(f"… and {len(self.rules) - len(lines):,} more, which the view Rules lists")
        lines.append(f"OTHERWISE {self.default_text()}")
        parts = [self.title, self.remarks(), "\n".join(lines), f"Number of rules: {len(self.rules)}"]
        return "\n\n".join(parts)

    def remarks(self) -> str:
        """What a reader of the rules should know."""
        counting = " Its counts leave out the rows of earlier rules." if self.exclusive else ""
        return HOW_RULES_DECIDE[self.strategy] + counting

    @property
    def has_default(self) -> bool:
        return not self.abstains

    def default_text(self) -> str:
        if self.abstains:
            return "don't know"
        return f"{self.schema.target.name} = {outcome_text(self.with_default, self.schema, NO_RULE)}"

    def prepared(self, data: Dataset) -> Dataset:
        """The rows as the rules see them."""
        return data

    def keeping(self, chosen: Ints) -> Self:
        """The same way of deciding with only these rules."""
        strengths = None if self.strengths is None else self.strengths[chosen]
        return replace(self, rules=self.rules.take(chosen), strengths=strengths)

    @cached_property
    def with_default(self) -> Rules:
        """The default comes last, so that NO_RULE indexes it."""
        outcome = first_highest(self.default) if self.schema.classes else self.default[0]
        return self.rules.and_default(float(outcome), self.uncovered)

    @cached_property
    def votes(self) -> Floats:
        return np.ones(len(self.rules)) if self.strengths is None else self.strengths

    @cached_property
    def amounts(self) -> Floats:
        """Rules by outputs: what each one contributes when a row meets it."""
        if not self.schema.classes:
            return self.rules.outcomes[:, None] * (self.votes[:, None] if self.strategy == "means" else 1)
        if self.strategy == "votes":
            return one_hot(self.rules.classes, len(self.outputs)) * self.votes[:, None]
        return self.rules.counts if self.strategy == "counts" else shares(self.rules.counts)

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        return self.consult(data, run)[:2]

    def consult(self, data: Dataset, run: Run) -> tuple[Floats, Array, Floats]:
        """Scores, decisions, and the strength of the rules behind each decision, which is 0 for the default."""
        data = self.prepared(data)
        if self.strategy == "first":
            first = self.rules.first_match(data, run)
            outcomes = (self.with_default.classes if self.schema.classes else self.with_default.outcomes)[first]
            decisions = np.where(self.abstains & (first == NO_RULE), DONT_KNOW, outcomes)
            return np.vstack([self.amounts, self.default])[first], decisions, np.append(self.votes, 0)[first]
        if self.strategy == "means":
            sums, weights = self.rules.add_up(data, np.column_stack([self.amounts, self.votes]), run).T
            means = np.divide(sums, weights, out=np.full(len(data), self.default[0]), where=weights > 0)
            return means[:, None], means, weights
        sums = self.rules.add_up(data, self.amounts, run)
        strongest = sums.max(axis=1)
        scores = np.where(strongest[:, None] > 0, shares(sums), self.default)
        return scores, np.where(self.abstains & (strongest == 0), DONT_KNOW, first_highest(scores)), strongest

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.consult(data, run)[0]

    def fired(self, case: Dataset, run: Run) -> Ints:
        """The rules that one row meets."""
        return np.flatnonzero(self.rules.matches(self.prepared(case), run)[:, 0])

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        fired = self.fired(case, run)
        if not len(fired) or (self.strategy != "first" and not self.votes[fired].any()):
            term = Term("Default", self.default, record_text(self.with_default, self.schema, NO_RULE))
            outcome = "the model makes no prediction" if self.abstains else "the default decides"
            return Explanation(f"No rule covers this row, so {outcome}.", self.outputs, [term])
        headline = f"The row is covered by {wording.count(len(fired), 'rule')}. {HOW_RULES_DECIDE[self.strategy]}"
        voters = fired[:1] if self.strategy == "first" else fired
        amounts = self.amounts[voters] / (self.votes[voters].sum() if self.strategy == "means" else 1)
        order = np.argsort(-self.votes[voters], kind="stable")
        sentences, listed, others = self.rules.sentences(self.schema), *np.split(order, [MOST_VOTES_LISTED])
        terms = [
            Term(f"Rule {rule + 1}: {sentences[rule]}", amounts[place], record_text(self.rules, self.schema, rule))
            for place, rule in zip(listed, voters[listed].tolist(), strict=True)
        ]
        if len(others):
            terms.append(Term(wording.count(len(others), "more rule"), amounts[others].sum(axis=0)))
        scale: Literal["sum", "votes"] = "sum" if self.strategy in ("first", "means") else "votes"
        return Explanation(headline, self.outputs, terms, scale)

    def rows_met(self, rule: int, data: Dataset) -> Bools:
        return self.rows_decided(rule, data) if rule == NO_RULE else self.rules.covers(rule, self.prepared(data))

    def rows_decided(self, rule: int, data: Dataset) -> Bools:
        """The rows that meet no earlier rule."""
        data = self.prepared(data)
        covered = self.with_default.covers(rule % len(self.with_default), data)
        covered[covered] = self.rules.first_match(data.take(covered), Run()) == rule
        return covered


def default_for(rules: Rules, data: Dataset, run: Run) -> tuple[Floats, Floats]:
    """What the rows that meet no rule say, or all rows if there are none; and the weight of the former."""
    rest = data.take(rules.first_match(data, run) == NO_RULE)
    deciding = rest if len(rest) else data
    if data.schema.classes:
        return shares(deciding.class_counts()), rest.class_counts()
    return np.array([np.dot(deciding.target, shares(deciding.weights))]), np.array([rest.weights.sum()])
