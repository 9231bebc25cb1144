from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from algorithms.core import (
    Accepts,
    Array,
    Attribute,
    Dataset,
    Explanation,
    Field,
    Floats,
    Learner,
    Model,
    Option,
    Run,
    Schema,
    Task,
    require,
    shares,
    wording,
)
from algorithms.core.matching import conform
from algorithms.core.schema import distinct_names
from algorithms.learners.functions.logistic import Logistic
from algorithms.learners.functions.regression import LinearRegression
from algorithms.meta.ensembles.learner import Ensemble, fit_each
from algorithms.meta.ensembles.model import EnsembleModel, name_of
from algorithms.meta.ensembles.tally import scoring
from algorithms.meta.out_of_fold import out_of_fold


@dataclass(frozen=True, kw_only=True)
class Stacking(Ensemble):
    """Let a second learner learn how to combine the predictions of several others."""

    reference = "Wolpert (1992), Stacked generalization"
    accepts = Accepts("both")
    example = "Stacking(members=[C45(), NaiveBayes(), KNN(k=3)])"

    members: Annotated[Sequence[Learner], Option("The learners whose predictions are combined.")]
    meta: Annotated[
        Learner | None,
        Option(
            "The learner that combines the predictions. None means Logistic for a class and LinearRegression for a "
            "number."
        ),
    ] = None
    folds: Annotated[
        int,
        Option(
            "The number of folds in the inner cross-validation that makes the members' predictions.",
            low=2,
            advanced=True,
        ),
    ] = 10

    def bases(self, task: Task) -> Sequence[Learner]:
        return self.members

    def _combine(self, data: Dataset, run: Run) -> "StackedModel":
        members = fit_each(self.members, data, run.part(0.1))
        said = out_of_fold(self.members, data, self.folds, run.part(0.8))
        run.announce("meta model")
        meta = self.meta or (Logistic() if data.schema.classes else LinearRegression())
        scores = [_without_empty_classes(each, data) for each in said.scores]
        answers = _answers([name_of(member) for member in members], scores, said.rows)
        return StackedModel(data.schema.for_model, members, meta.fit(answers, run.part(0.1)))


def _without_empty_classes(scores: Floats, data: Dataset) -> Floats:
    """A class with no rows gets a tiny probability that depends on the number of training rows.

    A meta model that scales its inputs would magnify it, and then fail with the members that learnt from all rows.
    """
    if not data.schema.classes or data.class_counts().all():
        return scores
    return shares(scores * (data.class_counts() > 0))


def _answers(learners: Sequence[str], scores: Sequence[Floats], data: Dataset) -> Dataset:
    """The meta learner's table. Of two classes, the second's probability would only repeat the first's."""
    classes = data.schema.classes
    outputs = [f"p({name})" for name in classes[: 1 if len(classes) == 2 else None]] or [""]
    members = [f"{name} #{place + 1}" for place, name in enumerate(learners)]
    titles = [f"{member} {output}".strip() for member in members for output in outputs]
    columns = [part[:, output] for part in scores for output in range(len(outputs))]
    names = distinct_names(titles, [data.schema.target.name])
    fields: list[Field] = [(Attribute(name), column) for name, column in zip(names, columns, strict=True)]
    table = Dataset.of([*fields, (data.schema.target, data.target)], data.weights, data.name)
    return replace(table, row_numbers=data.row_numbers, blocks=data.blocks)


def _inputs_per_member(schema: Schema) -> int:
    return len(schema.classes) if len(schema.classes) > 2 else 1


@dataclass(frozen=True, eq=False)
class StackedModel(EnsembleModel, tag="stacked"):
    meta: Model

    def check(self) -> None:
        super().check()
        require(self.meta.schema.target == self.schema.target, "the meta model's target")
        inputs = len(self.members) * _inputs_per_member(self.schema)
        require(self.meta.schema.numeric_inputs == tuple(range(inputs)), "the meta model's list of attributes")
        require(len(self.meta.schema) == inputs + 1, "the meta model's list of attributes")

    @property
    def keeps_rows(self) -> bool:
        return super().keeps_rows or self.meta.keeps_rows

    def headline(self) -> str:
        members = wording.count(len(self.members), "member")
        return f"Stacking of {members}.\n\n--- Meta model ---\n\n{self.meta.describe()}"

    def meta_rows(self, data: Dataset, run: Run) -> Dataset:
        """The members' answers, in the meta model's columns."""
        scores = scoring(data, run).map(lambda member, part: member.score(data, part), self.members)
        return replace(_answers([""] * len(scores), scores, data), schema=self.meta.schema)

    def answer(self, data: Dataset, run: Run) -> tuple[Floats, Array]:
        rows = conform(self.meta_rows(data, run.part(0.9)), self.meta.schema, self.meta.uses(), run)
        return self.meta.answer(rows, run.part(0.1))

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self.answer(data, run)[0]

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        meta = self.meta.explain(answers := self.meta_rows(case, run), 0, run)
        # A value from a file is quoted exactly, but these are computed, with 16 digits.
        short = {
            wording.equals(each.name, each.text(values[0])): wording.equals(each.name, wording.number(values[0]))
            for each, values in zip(answers.schema.attributes, answers.columns, strict=True)
            if each.kind == "numeric"
        }
        meta = replace(meta, terms=[replace(term, label=short.get(term.label, term.label)) for term in meta.terms])
        headline = f"The meta model combines the members' predictions. {meta.headline}"
        return replace(meta, headline=headline, nodes={})
