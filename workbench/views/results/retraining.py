"""A stopped search keeps no fold's model. Its winners are trained again, so that some rows are held out."""

from dataclasses import replace

from algorithms import Filtered, registry
from algorithms.core import Dataset, Learner, Model, Run
from algorithms.core.model import WrapperModel
from algorithms.filters.filtered import FilteredModel
from algorithms.meta.auto.board import AutoModel
from algorithms.meta.ensembles.vote import VoteModel


def winners_trained_on(model: Model, rows: Dataset, run: Run) -> Model:
    """With the model's steps and shares, and without a new search."""
    if isinstance(model, AutoModel):
        mix = model.base
        if not isinstance(mix, VoteModel):
            return _learner_of(mix).fit(rows, run.part(1))
        members = run.map(lambda member, part: _learner_of(member).fit(rows, part), mix.members)
        return replace(mix, schema=rows.schema.for_model, members=tuple(members))
    if isinstance(model, FilteredModel):
        learner = _learner_of(model)
        assert isinstance(learner, Filtered)
        stages, filtered = learner.fit_filters(rows, run.part(0))
        return FilteredModel(rows.schema.for_model, stages, winners_trained_on(model.base, filtered, run))
    assert isinstance(model, WrapperModel)  # ranges or costs, which leave the scores as they are
    return winners_trained_on(model.base, rows, run)


def _learner_of(model: Model) -> Learner:
    learner: Learner = registry.parse(model.origin.learner, Learner)
    return learner
