"""Trees and rules. Where one leaf or one rule decides, the SQL names its answer and calculates nothing."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from algorithms.core import Array, Floats, KauriError, Model, first_highest, one_hot, wording
from algorithms.export import syntax
from algorithms.export.choice_sql import choice
from algorithms.export.columns import behind, conjunction
from algorithms.export.equation_sql import committee, encoded, equation, kept_within
from algorithms.export.fork_sql import ForkWriter
from algorithms.export.regions import Region
from algorithms.export.rule_sql import added_up, weighted_mean
from algorithms.export.syntax import Lines
from algorithms.export.tree_sql import TreeWriter
from algorithms.export.writing import SqlScores, Writing, answer_sql, scores_sql
from algorithms.learners.baselines.zero_r import ConstantModel
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.one_r import OneRModel
from algorithms.learners.rules.tree_rules import PlainTreeRules
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.structure.model import TOLERANCE, AnyTree, TreeModel

FORKS = (
    "A missing value spreads a row over all the branches of a test. The predictions of its leaves are then averaged."
)


def _answers(model: Model, writing: Writing, scores: Floats, decisions: Array | None = None) -> list[str]:
    """For each line of scores; `decisions` are the model's own, where the highest score does not decide."""
    if not model.schema.classes:
        if model.schema.target.kind == "date":
            return [syntax.moment(round(value)) for value in scores[:, 0].tolist()]
        return _reals(scores[:, 0])
    if writing.policy is not None:
        for calibration in writing.calibrations:
            scores = calibration.apply(scores)
        decisions = writing.policy.decide(scores)
    labels = writing.labels(model)
    return [
        labels[code] if code >= 0 else "NULL" for code in (first_highest(scores) if decisions is None else decisions)
    ]


def _reals(values: Iterable[float]) -> list[str]:
    return [syntax.real(float(value)) for value in values]


def _by_output(model: Model, scores: Floats) -> Floats:
    """Outputs by lines, without further targets."""
    return scores.T[: len(model.schema.classes) or 1]


@answer_sql.register
def _constant_answer(model: ConstantModel, writing: Writing) -> Lines:
    return _answers(model, writing, model.scores[None])


@scores_sql.register
def _constant_scores(model: ConstantModel, writing: Writing) -> SqlScores:
    return SqlScores([_reals(each) for each in _by_output(model, model.scores[None])])


# Trees.


@answer_sql.register
def _tree_answer(model: AnyTree, writing: Writing) -> Lines:
    if len(model.tree.surrogates.node):
        writing.notes.append("An inner CASE that ends in = 1 is one test, followed by its surrogates for a NULL.")
    if not model.schema.classes and len(model.outputs) > 1:
        writing.notes.append(f"It leaves out the further targets {wording.listing(model.outputs[1:])}.")
    if isinstance(model, ModelTree):
        writing.note_computed(model)
        return _model_tree_scores(model, writing).outputs[0]
    answers = _answers(model, writing, model.answers, model.decisions if isinstance(model, TreeModel) else None)
    writer = _tree_writer(model, writing, answers.__getitem__)
    forks = ForkWriter(writer)
    if forks.may_fork == syntax.NEVER:
        return writer.case()
    writing.notes.append(FORKS)
    writing.query.add_stage({"spread": [syntax.either(forks.may_fork, "1")]})
    whole, spread = syntax.indented(writer.case()), syntax.indented(_spread_answer(model, forks, writing))
    return ["CASE WHEN spread = 0 THEN", *whole, "ELSE", *spread, "END"]


def _spread_answer(model: AnyTree, forks: ForkWriter, writing: Writing) -> Lines:
    if not isinstance(model, TreeModel):
        if model.schema.target.kind == "date":
            raise KauriError(
                "This tree averages dates where a value is missing, and each database calculates with dates "
                "differently. Put Impute before the learner, or give the date as a number."
            )
        return forks.mixture(model.answers[:, 0])
    merits = model.answers if writing.policy is not None else _own_merits(model)
    scores = [["CASE WHEN spread = 1 THEN", *syntax.indented(forks.mixture(each)), "END"] for each in merits.T]
    return choice(writing.query, scores, writing.labels(model), writing.policy, writing.calibrations)


def _own_merits(model: TreeModel) -> Floats:
    """Nodes by classes: what `TreeModel.answer` mixes and then takes the highest of."""
    if model.costs is None and model.drawn is None:
        return model.answers
    merits = model.answers if model.costs is None else -model.answers @ (model.costs / (model.costs.max() or 1))
    return merits + TOLERANCE * one_hot(model.majorities, len(model.outputs))


@scores_sql.register
def _tree_scores(model: AnyTree, writing: Writing) -> SqlScores:
    outputs = _by_output(model, model.answers)
    writers = [_tree_writer(model, writing, _reals(by_node).__getitem__) for by_node in outputs]
    forks = ForkWriter(writers[0])
    if forks.may_fork == syntax.NEVER:
        return SqlScores([writer.case() for writer in writers])
    writing.notes.append(FORKS)
    return SqlScores([forks.mixture(by_node) for by_node in outputs])


@scores_sql.register
def _model_tree_scores(model: ModelTree, writing: Writing) -> SqlScores:
    terms, schema = model.smoothed.terms, model.schema
    filled = encoded(terms.encoding, schema, writing.sources)

    def answer(leaf: int) -> str:
        raw = equation(model.written(leaf), terms, schema, filled)
        return raw if model.limits is None else kept_within(raw, *model.limits[leaf].tolist())

    return SqlScores([_tree_writer(model, writing, answer).case()])


def _tree_writer(model: AnyTree, writing: Writing, answer: Callable[[int], str]) -> TreeWriter:
    return TreeWriter(model.tree, model.schema, writing.sources, answer, writing.run, writing.budget)


@answer_sql.register
def _answer_of_leaf_rules(model: PlainTreeRules, writing: Writing) -> Lines:
    return answer_sql(model.tree, writing)


@scores_sql.register
def _scores_of_leaf_rules(model: PlainTreeRules, writing: Writing) -> SqlScores:
    return scores_sql(model.tree, writing)


# Rules.


@answer_sql.register
def _rules_answer(model: RuleModel, writing: Writing) -> Lines:
    if model.strategy == "means":
        writing.note_computed(model)
        return _rules_scores(model, writing).outputs[0]
    tests = _rule_tests(model, writing)
    (default,) = _answers(model, writing, model.default[None], np.array([-1]) if model.abstains else None)
    if default == "NULL":
        writing.notes.append('A row that no rule covers gets NULL, for "don\'t know".')
    if model.strategy == "first":
        answers = _answers(model, writing, model.amounts, model.rules.classes if model.schema.classes else None)
        return syntax.case(zip(tests, answers, strict=True), default)
    writing.notes.append("The rules vote. Each score adds up the votes for one class.")
    votes = [added_up(tests, amounts) for amounts in model.amounts.T]
    return choice(writing.query, votes, writing.labels(model), writing.policy, writing.calibrations, default)


@scores_sql.register
def _rules_scores(model: RuleModel, writing: Writing) -> SqlScores:
    tests, defaults = _rule_tests(model, writing), _reals(model.default)
    if model.strategy == "means":
        return SqlScores([weighted_mean(tests, _reals(model.amounts[:, 0]), model.votes, model.default[0])])
    if model.strategy == "first":
        outputs = zip(model.amounts.T, defaults, strict=True)
        return SqlScores([syntax.case(zip(tests, _reals(own), strict=True), default) for own, default in outputs])
    votes = writing.query.named("votes", [added_up(tests, amounts) for amounts in model.amounts.T])
    (total,) = writing.query.named("all_votes", [syntax.total(votes)])
    pairs = zip(votes, defaults, strict=True)
    return SqlScores([[syntax.either(f"{total} > 0", f"{own} / {total}", default)] for own, default in pairs])


def _rule_tests(model: RuleModel, writing: Writing) -> list[str]:
    rules, sources = model.rules, writing.sources
    if isinstance(model, AssociationModel) and model.filling is not None:
        sources = behind(model.filling, "Impute()", sources)
    written = []
    for condition in rules.conditions:
        writing.run.check()
        written.append(conjunction([condition], model.schema, sources))
    tests = []
    for block in writing.run.blocks(len(rules), 1000):
        spans = (rules.members[rules.starts[rule] : rules.starts[rule + 1]] for rule in range(len(rules))[block])
        tests += [syntax.all_of(written[member] for member in members) for members in spans]
    return tests


@scores_sql.register
def _cubist_scores(model: CubistModel, writing: Writing) -> SqlScores:
    return SqlScores([committee(model, writing.sources, writing.run)])


@answer_sql.register
def _one_rule_answer(model: OneRModel, writing: Writing) -> Lines:
    return _one_rule(model, writing, _answers(model, writing, model.branch_scores))


@scores_sql.register
def _one_rule_scores(model: OneRModel, writing: Writing) -> SqlScores:
    return SqlScores([_one_rule(model, writing, _reals(by_branch)) for by_branch in model.branch_scores.T])


def _one_rule(model: OneRModel, writing: Writing, by_branch: Sequence[str]) -> Lines:
    attribute = model.schema[model.attribute]
    *answers, for_nulls = by_branch
    below, branches = np.nextafter(model.cuts, -np.inf), []  # a value on a cut belongs to the interval above
    for answer in dict.fromkeys(answers):
        chosen = np.array([each == answer for each in answers])
        region = Region.of_labels(chosen) if attribute.is_nominal else Region.of_intervals(below, chosen)
        branches.append((writing.sources[attribute.name].test(region), answer))
    return syntax.case(branches, for_nulls)
