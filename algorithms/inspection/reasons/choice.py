"""The most exact way to split each type of model. A type that is not named here is sampled."""

from dataclasses import replace
from functools import singledispatch

import numpy as np

from algorithms.core import Dataset, Floats, Model, Run, one_hot, shares
from algorithms.core.model import WrapperModel
from algorithms.filters.filtered import FilteredModel
from algorithms.inspection.reasons import steps
from algorithms.inspection.reasons.links import mapped, through_curve, through_softmax
from algorithms.inspection.reasons.network import network_split
from algorithms.inspection.reasons.sampling import sampled_split
from algorithms.inspection.reasons.split import Split, weighted_sum
from algorithms.inspection.reasons.terms import additive_split, linear_split, naive_bayes_split
from algorithms.inspection.reasons.trees import boosted_split, tree_split
from algorithms.learners.bayes.naive import NaiveBayesModel
from algorithms.learners.functions.class_scores import ClassScoreModel
from algorithms.learners.functions.mlp.model import MlpModel
from algorithms.learners.functions.regression import RegressionModel
from algorithms.learners.trees.structure.model import AnyTree, TreeModel
from algorithms.meta.boosting.additive_model import AdditiveModel
from algorithms.meta.boosting.boosted_trees import BoostedTrees
from algorithms.meta.boosting.summed import SummedModel
from algorithms.meta.ensembles.model import VotingModel


@singledispatch
def exact_split(model: Model, background: Dataset, run: Run) -> Split | None:
    """None if only sampling will do. The background is in the model's own columns."""
    return None


@exact_split.register
def _of_tree(model: AnyTree, background: Dataset, run: Run) -> Split | None:
    has_constant_leaves = type(model)._predict is AnyTree._predict
    return tree_split(model.tree, lambda: model.answers, model.schema) if has_constant_leaves else None


@exact_split.register
def _of_boosted_trees(model: BoostedTrees, background: Dataset, run: Run) -> Split:
    return _as_answers(model, boosted_split(model), background, run)


@exact_split.register
def _of_additive(model: AdditiveModel, background: Dataset, run: Run) -> Split:
    return _as_answers(model, additive_split(model), background, run)


def _as_answers(model: SummedModel, scores: Split, background: Dataset, run: Run) -> Split:
    spread = mapped(scores, model.loss.spread, model.loss.centre)
    return through_softmax(spread, background, run) if model.schema.classes else spread


@exact_split.register
def _of_regression(model: RegressionModel, background: Dataset, run: Run) -> Split:
    return linear_split(model.form)


@exact_split.register
def _of_class_scores(model: ClassScoreModel, background: Dataset, run: Run) -> Split:
    placing = one_hot(model.seen, len(model.schema.classes))
    chances = through_softmax(linear_split(model.form), background, run)
    return mapped(chances, lambda by_seen_class: by_seen_class @ placing)


@exact_split.register
def _of_network(model: MlpModel, background: Dataset, run: Run) -> Split:
    return network_split(model, background, run)


@exact_split.register
def _of_naive_bayes(model: NaiveBayesModel, background: Dataset, run: Run) -> Split:
    return through_softmax(naive_bayes_split(model), background, run)


@exact_split.register
def _of_vote(model: VotingModel, background: Dataset, run: Run) -> Split | None:
    if len(model.members) == 1 and model.scale == "logs":  # boosting that stopped at once answers as its member
        return exact_split(model.members[0], background, run)
    outputs, is_count = len(model.outputs), bool(model.schema.classes) and not model.averaged
    exact = [_of_ballot(member) if is_count else exact_split(member, background, run) for member in model.members]
    if not any(exact) or (is_count and not all(exact)):
        return None
    splits = [
        split or sampled_split(member, background, run) for split, member in zip(exact, model.members, strict=True)
    ]
    if model.schema.classes and model.scale == "logs":
        return through_softmax(weighted_sum(splits, model.votes, outputs), background, run)
    return weighted_sum(splits, shares(model.votes), outputs)


def _of_ballot(member: Model) -> Split | None:
    if not isinstance(member, TreeModel):
        return None
    decisions = member.decisions
    return tree_split(member.tree, lambda: one_hot(decisions, len(member.outputs)), member.schema)


@exact_split.register
def _of_steps(model: FilteredModel, background: Dataset, run: Run) -> Split | None:
    sources = steps.sources_of(model)
    if sources is None:
        return None
    inner = exact_split(model.base, steps.prepared(model, background, run), run)
    return None if inner is None else steps.through_steps(model, inner, sources, background)


@exact_split.register
def _of_wrapper(model: WrapperModel, background: Dataset, run: Run) -> Split | None:
    """The background shows whether the wrapper passes the answers on, bends them, or does something else."""
    base = model.base
    if _layout(base) != _layout(model):
        return None
    inner_background = replace(background, schema=base.schema)  # the target may have another name
    split = exact_split(base, inner_background, run)
    if split is None:
        return None
    inner = replace(split, amounts=lambda rows, run: split.amounts(replace(rows, schema=base.schema), run))
    own_answers, inner_answers = model.score(background, run.part(0)), base.score(inner_background, run.part(0))
    if np.array_equal(own_answers, inner_answers):
        return inner
    if len(model.outputs) <= 2 and _rises_with(own_answers[:, 0], inner_answers[:, 0]):
        return through_curve(inner, model.score, background, run)
    return None


def _layout(model: Model) -> object:
    schema = model.schema
    return len(schema), len(model.outputs), schema.classes, {index: schema[index] for index in schema.inputs}


def _rises_with(answers: Floats, scores: Floats) -> bool:
    return bool((np.diff(answers[np.argsort(scores)]) >= -1e-12 * np.abs(answers).max()).all())
