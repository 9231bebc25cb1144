"""How a type of model joins the SQL export: it registers a writer of its scores."""

from dataclasses import dataclass, field
from functools import singledispatch
from typing import NamedTuple

from algorithms.core import KauriError, Model, Run
from algorithms.evaluation.policy import Policy
from algorithms.export import syntax
from algorithms.export.choice_sql import choice
from algorithms.export.columns import Sources
from algorithms.export.query import Query
from algorithms.export.syntax import Lines
from algorithms.meta.wrappers.calibration import Calibration

RULED_OUT = -1e30  # stands for the logarithm of 0
NEGLIGIBLE = -230  # the logarithm of 1e-100; PostgreSQL stops at an underflow


@dataclass(frozen=True, eq=False)
class Writing:
    """One export, as seen from one model in it. A wrapper hands its base a changed copy."""

    query: Query
    sources: Sources
    run: Run
    notes: list[str] = field(default_factory=list)  # for the comment above the expression
    budget: syntax.SqlAllowance = field(default_factory=syntax.SqlAllowance)
    policy: Policy | None = None
    calibrations: tuple[Calibration, ...] = ()  # those that bear on the decision, innermost first

    def labels(self, model: Model) -> list[str]:
        return [self.query.dialect.text(label) for label in model.schema.classes]

    def spent(self, lines: Lines) -> Lines:
        """Pass each part of a long sum through this, so that a stop or a refusal comes soon."""
        self.run.check()
        self.budget.spend("".join(lines))
        return lines

    def note_computed(self, model: Model) -> None:
        if model.schema.target.kind == "date":
            self.notes.append("The prediction is a date, in milliseconds from the start of 1970.")


class SqlScores(NamedTuple):
    """What `Model.score` gives: the probability of each class, or the one number."""

    outputs: list[Lines]
    are_logs: bool = False  # the probabilities are the softmax of these, which a plain decision does not need


@singledispatch
def scores_sql(model: Model, writing: Writing) -> SqlScores:
    """Register a model's type here. Filters, costs, calibration and votes then work with it."""
    reason = (
        "it needs its training rows to predict" if model.keeps_rows else "SQL has no short form for this kind of model"
    )
    raise refusal(model, reason)


@singledispatch
def answer_sql(model: Model, writing: Writing) -> Lines:
    """The class or the number. Register a type only if it has a shorter form, or does not decide by its scores."""
    scores = scores_sql(model, writing)
    if not model.schema.classes:
        writing.note_computed(model)
        return scores.outputs[0]
    outputs = scores.outputs if writing.policy is None else plain_scores(scores, writing.query)
    return choice(writing.query, outputs, writing.labels(model), writing.policy, writing.calibrations)


def plain_scores(scores: SqlScores, query: Query) -> list[Lines]:
    """Probabilities or numbers, and never logarithms."""
    if not scores.are_logs:
        return scores.outputs
    logs = query.named("log", scores.outputs)
    (peak,) = query.named("peak", [syntax.highest(logs)])
    powers = [[syntax.either(f"{log} - {peak} > {NEGLIGIBLE}", f"EXP({log} - {peak})")] for log in logs]
    odds = query.named("odds", powers)
    (total,) = query.named("all_odds", [syntax.total(odds)])
    return [[f"{each} / {total}"] for each in odds]


def learner_of(model: Model) -> str:
    return model.origin.learner.partition("(")[0] or "model"


def refusal(model: Model, reason: str) -> KauriError:
    return KauriError(f"{learner_of(model)} cannot be written as SQL, since {reason}. Score a file instead.")
