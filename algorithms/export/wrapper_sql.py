"""Models around other models: filters, costs, calibration, logarithms, a chosen model, and means of members."""

from dataclasses import replace

from algorithms.core import shares, wording
from algorithms.core.chosen import ChosenModel
from algorithms.evaluation.policy import Policy, plain_costs
from algorithms.export import syntax
from algorithms.export.choice_sql import calibrated
from algorithms.export.columns import behind
from algorithms.export.equation_sql import kept_within
from algorithms.export.syntax import Lines
from algorithms.export.writing import SqlScores, Writing, answer_sql, plain_scores, refusal, scores_sql
from algorithms.filters.filtered import FilteredModel
from algorithms.meta.auto.board import AutoModel
from algorithms.meta.ensembles.model import VotingModel
from algorithms.meta.wrappers.calibrated_model import CalibratedModel
from algorithms.meta.wrappers.cost_model import CostSensitiveModel
from algorithms.meta.wrappers.log_target import LogTargetModel
from algorithms.meta.wrappers.with_range import RangedModel


@answer_sql.register
def _filtered_answer(model: FilteredModel, writing: Writing) -> Lines:
    return answer_sql(model.base, _behind_filters(model, writing))


@scores_sql.register
def _filtered_scores(model: FilteredModel, writing: Writing) -> SqlScores:
    return scores_sql(model.base, _behind_filters(model, writing))


def _behind_filters(model: FilteredModel, writing: Writing) -> Writing:
    sources = writing.sources
    for stage in model.steps:
        sources = behind(stage.fitted, stage.notation, sources)
        writing.notes.append(f"It takes raw rows: {wording.shorten(stage.notation, 80)} is built in.")
    return replace(writing, sources=sources)


@answer_sql.register
def _answer_by_costs(model: CostSensitiveModel, writing: Writing) -> Lines:
    """The outermost policy decides."""
    if writing.policy is None:
        writing.notes.append(model.policy.text(model.schema.classes))
        writing = replace(writing, policy=model.policy)
    return answer_sql(model.base, writing)


@answer_sql.register
def _calibrated_answer(model: CalibratedModel, writing: Writing) -> Lines:
    if writing.policy is None and model.balanced:
        if model.by_costs:
            writing.notes.append(
                "Its predictions avoid the costly errors, because it learnt from rows weighted by cost."
            )
        else:
            writing.notes.append("Its predictions favour the rare classes, because it learnt from balanced classes.")
        return answer_sql(model.base, writing)
    writing.notes.append("It decides by calibrated probabilities.")
    policy = writing.policy or Policy(plain_costs(len(model.outputs)))
    calibrations = (model.calibration, *writing.calibrations)
    return answer_sql(model.base, replace(writing, policy=policy, calibrations=calibrations))


@scores_sql.register
def _calibrated_scores(model: CalibratedModel, writing: Writing) -> SqlScores:
    own = plain_scores(scores_sql(model.base, writing), writing.query)
    return SqlScores(calibrated(writing.query, own, model.calibration))


@answer_sql.register
def _winners_answer(model: ChosenModel | AutoModel, writing: Writing) -> Lines:
    return answer_sql(model.base, writing)


@answer_sql.register
def _answer_without_range(model: RangedModel, writing: Writing) -> Lines:
    writing.notes.append("It gives the predicted number, but not its range.")
    return answer_sql(model.base, writing)


@scores_sql.register
def _scores_of_base(model: ChosenModel | AutoModel | CostSensitiveModel | RangedModel, writing: Writing) -> SqlScores:
    return scores_sql(model.base, writing)


@scores_sql.register
def _amount_of_logarithm(model: LogTargetModel, writing: Writing) -> SqlScores:
    scale = model.scale
    (log,) = writing.query.named("log_amount", scores_sql(model.base, writing).outputs)
    amount = f"{syntax.real(scale.factor)} * EXP({kept_within(log, *scale.log_limits)}) {syntax.signed(-scale.shift)}"
    return SqlScores([[amount]])


@scores_sql.register
def _mean_of_members(model: VotingModel, writing: Writing) -> SqlScores:
    if model.schema.classes and not (model.averaged and model.scale == "votes"):
        raise refusal(model, "it counts its members' votes, and does not average their probabilities")
    query, outputs = writing.query, len(model.schema.classes) or 1
    voters = [(member, share) for member, share in zip(model.members, shares(model.votes), strict=True) if share]
    scores = [each for member, _ in voters for each in plain_scores(scores_sql(member, writing), query)]
    names = query.named("member", scores)
    factors = [syntax.real(share) for _, share in voters]
    writing.notes.append(f"It takes the weighted mean of {wording.count(len(voters), 'model')}.")
    means = []
    for output in range(outputs):
        parts = zip(factors, names[output::outputs], strict=True)
        means.append(syntax.total([f"{factor} * {name}" for factor, name in parts]))
    return SqlScores(means)
