"""A model as one SQL expression, for scoring inside a database."""

from collections.abc import Callable, Iterable

import numpy as np

from algorithms.core import Array, Floats, KauriError, Model, Run, first_highest, one_hot, wording
from algorithms.core.run import resolve
from algorithms.evaluation.policy import Policy, plain_costs
from algorithms.export import syntax
from algorithms.export.choice_sql import choice
from algorithms.export.columns import behind, conjunction, raw_sources
from algorithms.export.dialects import DEFAULT_DIALECT, dialect_named
from algorithms.export.equation_sql import committee, encoded, equation, kept_within
from algorithms.export.fork_sql import ForkWriter
from algorithms.export.query import Query
from algorithms.export.regions import Region
from algorithms.export.rule_sql import added_up, weighted_mean
from algorithms.export.syntax import Lines
from algorithms.export.tree_sql import TreeWriter
from algorithms.filters.filtered import FilteredModel
from algorithms.learners.baselines.zero_r import ConstantModel
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.one_r import OneRModel
from algorithms.learners.rules.tree_rules import PlainTreeRules
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.structure.model import TOLERANCE, AnyTree, TreeModel
from algorithms.meta.wrappers.calibrated_model import CalibratedModel
from algorithms.meta.wrappers.calibration import Calibration
from algorithms.meta.wrappers.cost_sensitive import CostSensitiveModel

READING = (
    "The first steps read the columns as Kauri does. A label that training never saw counts as missing. "
    "A cell that should be a number or a date, but is not, stops the query with an error."
)
STANDARD = (
    'In SQLite that error is "integer overflow", also for a column that the table lacks. '
    "For MariaDB, export the model again in that dialect."
)
FORKS = "A missing value spreads a row over all the branches of a test. The answers of its leaves are then averaged."


def to_sql(model: Model, run: Run | None = None, *, dialect: str = DEFAULT_DIALECT) -> str:
    """A tree or a set of rules, with its filters and costs, as an expression that scores rows in a database."""
    run = resolve(run)
    query = Query(model.schema, dialect_named(dialect), run)
    writer = _Writer(model, query, run)
    body = "\n".join(query.giving(writer.expression()))
    syntax.Budget().spend(body)
    schema, origin = model.schema, model.origin
    notes = [
        f"Predicts {wording.quoted(schema.target.name)}, by Kauri's {_learner_of(model.inner)} from "
        f"{wording.count(origin.rows, 'row')} of {wording.quoted(origin.data or 'data')}.",
        f"Use it in {query.dialect.title} as: SELECT <this expression> AS prediction FROM <your table>",
        f"{READING} {STANDARD}" if dialect == DEFAULT_DIALECT else READING,
        *query.expectations,
        *writer.notes,
    ]
    return "\n".join([*(line for note in notes for line in syntax.comment(note)), body, ""])


def _learner_of(model: Model) -> str:
    return model.origin.learner.partition("(")[0] or "model"


def _own_merits(model: TreeModel) -> Floats:
    """Nodes by classes: what `TreeModel.answer` mixes and then takes the highest of."""
    if model.costs is None and model.drawn is None:
        return model.answers
    merits = model.answers if model.costs is None else -model.answers @ (model.costs / (model.costs.max() or 1))
    return merits + TOLERANCE * one_hot(model.majorities, len(model.outputs))


class _Writer:
    def __init__(self, model: Model, query: Query, run: Run) -> None:
        self.notes: list[str] = []
        self._query, self._run, self._sources = query, run, raw_sources(model.schema, query)
        self._policy: Policy | None = None
        self._calibrations: list[Calibration] = []  # those that bear on the decision, innermost first
        while isinstance(model, FilteredModel | CostSensitiveModel | CalibratedModel):
            if isinstance(model, FilteredModel):
                for stage in model.steps:
                    self._sources = behind(stage.fitted, stage.notation, self._sources)
                    self.notes.append(f"It takes raw rows: {wording.shorten(stage.notation, 80)} is built in.")
            elif isinstance(model, CalibratedModel):
                self._calibrate(model)
            elif self._policy is None:
                self._policy = model.policy
                self.notes.append(model.policy.text(model.schema.classes))
            model = model.base
        self._model = model.tree if isinstance(model, PlainTreeRules) else model
        self._schema = model.schema

    def _calibrate(self, model: CalibratedModel) -> None:
        if self._policy is None and model.balanced:
            self.notes.append("Its answers favour the rare classes, since it learnt from balanced classes.")
            return
        self._policy = self._policy or Policy(plain_costs(len(model.outputs)))
        self._calibrations.insert(0, model.calibration)
        self.notes.append("It decides by calibrated probabilities.")

    def expression(self) -> Lines:
        model = self._model
        if isinstance(model, AnyTree):
            return self._tree(model)
        if isinstance(model, RuleModel):
            return self._rules(model)
        if isinstance(model, OneRModel):
            return self._one_rule(model)
        if isinstance(model, CubistModel):
            self._note_computed()
            return committee(model, self._sources, self._run)
        if isinstance(model, ConstantModel):
            return self._answers(model.scores[None])
        reason = "it consults its training rows" if model.keeps_rows else "it is neither one tree nor a set of rules"
        raise KauriError(f"{_learner_of(model)} cannot be written as SQL, since {reason}. Score a file instead.")

    def _answers(self, scores: Floats, decisions: Array | None = None) -> list[str]:
        """For each line of scores; `decisions` are the model's own, where the highest score does not decide."""
        if not self._schema.classes:
            if self._schema.target.kind == "date":
                return [syntax.moment(round(value)) for value in scores[:, 0].tolist()]
            return [syntax.real(value) for value in scores[:, 0].tolist()]
        if self._policy is not None:
            for calibration in self._calibrations:
                scores = calibration.apply(scores)
            decisions = self._policy.decide(scores)
        return self._labels(first_highest(scores) if decisions is None else decisions)

    def _labels(self, codes: Iterable[int]) -> list[str]:
        return [self._query.dialect.text(self._schema.classes[code]) if code >= 0 else "NULL" for code in codes]

    def _note_computed(self) -> None:
        if self._schema.target.kind == "date":
            self.notes.append("The answer is a date, in milliseconds from the start of 1970.")

    def _tree(self, model: AnyTree) -> Lines:
        tree, schema = model.tree, self._schema
        if len(tree.surrogates.node):
            self.notes.append("An inner CASE that ends in = 1 is one test, followed by its surrogates for a NULL.")
        if not schema.classes and len(model.outputs) > 1:
            self.notes.append(f"It leaves out the further targets {wording.listing(model.outputs[1:])}.")
        answer: Callable[[int], str]
        if isinstance(model, ModelTree):
            self._note_computed()
            terms = model.smoothed.terms
            filled = encoded(terms.encoding, schema, self._sources)

            def answer(leaf: int) -> str:
                raw = equation(model.written(leaf), terms, schema, filled)
                return raw if model.limits is None else kept_within(raw, *model.limits[leaf].tolist())
        else:
            answer = self._answers(model.answers, model.decisions if isinstance(model, TreeModel) else None).__getitem__
        writer = TreeWriter(tree, schema, self._sources, answer, self._run)
        forks = ForkWriter(writer)
        if forks.may_fork == syntax.NEVER:
            return writer.case()
        self.notes.append(FORKS)
        self._query.add_stage({"spread": [syntax.either(forks.may_fork, "1")]})
        whole, spread = syntax.indented(writer.case()), syntax.indented(self._spread(model, forks))
        return ["CASE WHEN spread = 0 THEN", *whole, "ELSE", *spread, "END"]

    def _spread(self, model: AnyTree, forks: ForkWriter) -> Lines:
        if not isinstance(model, TreeModel):
            if self._schema.target.kind == "date":
                raise KauriError(
                    "This tree averages dates where a value is missing, and databases share no way to calculate with "
                    "dates. Put Impute before the learner, or give the date as a number."
                )
            return forks.mixture(model.answers[:, 0])
        merits = model.answers if self._policy is not None else _own_merits(model)
        scores = [["CASE WHEN spread = 1 THEN", *syntax.indented(forks.mixture(each)), "END"] for each in merits.T]
        return choice(self._query, scores, self._labels(range(len(scores))), self._policy, self._calibrations)

    def _rules(self, model: RuleModel) -> Lines:
        rules, schema, sources = model.rules, self._schema, self._sources
        if isinstance(model, AssociationModel) and model.filling is not None:
            sources = behind(model.filling, "Impute()", sources)
        written = []
        for condition in rules.conditions:
            self._run.check()
            written.append(conjunction([condition], schema, sources))
        tests = []
        for block in self._run.blocks(len(rules), 1000):
            spans = (rules.members[rules.starts[rule] : rules.starts[rule + 1]] for rule in range(len(rules))[block])
            tests += [syntax.all_of(written[member] for member in members) for members in spans]
        if model.strategy == "means":
            self._note_computed()
            return weighted_mean(tests, [*map(syntax.real, model.amounts[:, 0])], model.votes, model.default[0])
        (default,) = self._answers(model.default[None], np.array([-1]) if model.abstains else None)
        if default == "NULL":
            self.notes.append('A row that meets no rule gets NULL, for "don\'t know".')
        if model.strategy == "first":
            answers = self._answers(model.amounts, rules.classes if schema.classes else None)
            return syntax.case(zip(tests, answers, strict=True), default)
        self.notes.append("The rules vote. Each score adds up the votes for one class.")
        votes = [added_up(tests, amounts) for amounts in model.amounts.T]
        return choice(self._query, votes, self._labels(range(len(votes))), self._policy, self._calibrations, default)

    def _one_rule(self, model: OneRModel) -> Lines:
        attribute = self._schema[model.attribute]
        *answers, for_nulls = self._answers(model.branch_scores)
        below, branches = np.nextafter(model.cuts, -np.inf), []  # a value on a cut belongs to the interval above
        for answer in dict.fromkeys(answers):
            chosen = np.array([each == answer for each in answers])
            region = Region.of_labels(chosen) if attribute.is_nominal else Region.of_intervals(below, chosen)
            branches.append((self._sources[attribute.name].test(region), answer))
        return syntax.case(branches, for_nulls)
