"""The views of an ensemble."""

from collections.abc import Callable, Sequence
from functools import partial

from algorithms.core import Column, Dataset, Exhibit, Explanation, Model, Run, Table
from algorithms.evaluation.error_rates import error_text
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.meta.ensembles.adaboost import TOO_WEAK, BoostedModel
from algorithms.meta.ensembles.bagging import BaggingModel
from algorithms.meta.ensembles.model import EnsembleModel
from algorithms.meta.ensembles.rounds import RoundsModel
from algorithms.meta.ensembles.stacking import StackedModel
from workbench.views.base.viewer import View, Viewer
from workbench.views.ensembles.curves import curves_of
from workbench.views.ensembles.importance import importance_view
from workbench.views.ensembles.members import members_view, shared_errors_view
from workbench.views.ensembles.replay import replay
from workbench.views.general import offered_views, text_view
from workbench.views.registry import beside_explanation, beside_part, views_of


@views_of.register
def _ensemble_views(model: EnsembleModel) -> list[View]:
    views = [View("Members", partial(members_view, model), key="members")]
    if isinstance(model, RoundsModel):
        views.insert(0, View("Rounds", partial(_rounds, model), key="rounds"))
        trees = all(isinstance(member, AnyTree) for member in model.members)
        if model.schema.inputs and trees:
            views.append(View("Importance", partial(importance_view, model), key="importance"))
    if isinstance(model, StackedModel):
        views.append(View("Meta model", partial(_meta_model, model.meta), key="meta_model"))
    if len(model.members) > 1:
        views.append(View("Correlated errors", partial(shared_errors_view, model), minor=True, key="shared_errors"))
    return [*views, View("One member", partial(_member, model), minor=True, key="one_member")]


@beside_explanation.register
def _beside_stacked(model: StackedModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    scores = [member.score(case, run.part(0))[0] for member in model.members]
    columns = [Column("Member", model.names)]
    for place, name in enumerate(model.outputs):
        values = [part[place] for part in scores]
        columns.append(Column(name, values, "probability" if model.schema.classes else "number"))
    return [Table("The members' predictions", columns), *beside_part(model.meta, model.meta_rows(case, run), run)]


@beside_explanation.register
def _beside_boosted(model: BoostedModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    return beside_part(model.members[0], case, run) if len(model.members) == 1 else ()


def _rounds(model: RoundsModel, viewer: Viewer) -> list[Exhibit]:
    curves, rounds = curves_of(model, viewer), len(model.members)
    number = viewer.step("Round", 1, rounds, rounds)
    figures = {"training": curves.training, "held out": curves.held_out}
    if isinstance(model, BaggingModel):
        figures |= model.own_curves()
    shown = [
        f"{name} {error_text(errors[min(number, len(errors)) - 1], model.schema.task)}"
        for name, errors in figures.items()
        if len(errors)
    ]
    note = f"Error: {', '.join(shown)}." if shown else ""
    if isinstance(model, BoostedModel):
        error, vote = model.errors[number - 1], model.votes[number - 1]
        own = f"This member has the weighted error ε = {error:.3f}"
        if error < TOO_WEAK:
            own += f" and the vote weight {vote:.3f}"
        note = f"{note} {own}.".strip()
    if isinstance(model, BaggingModel):
        note = f"{note} {model.bag_remark}".strip()
    chart = curves.chart(number, note=note)
    picture = replay(model, number, viewer) if viewer.has_training else None
    return [chart] if picture is None else [chart, picture]


def _member(model: EnsembleModel, viewer: Viewer) -> Sequence[Exhibit]:
    place = viewer.choice(_unused("Member", viewer), model.names)

    def rows(learnt: bool) -> Callable[[], Dataset]:
        def chosen() -> Dataset:
            data = viewer.training()
            weights = model.member_weights(place, data, viewer.run)
            return data.with_weights(weights).take(weights > 0) if learnt else data.take(weights == 0)

        return chosen

    held_out = viewer.held_out if viewer.has_held_out else None
    if held_out is None and viewer.has_training and isinstance(model, BaggingModel) and not model.bag_flaw:
        held_out = rows(learnt=False) if model.member_errors[place] >= 0 else None
    training = rows(learnt=True) if viewer.has_training else None
    return _opened(offered_views(model.members[place], with_text=True), viewer.about(training, held_out))


def _meta_model(meta: Model, viewer: Viewer) -> Sequence[Exhibit]:
    """Its rows, which are the members' predictions, are not kept. So it has only the views that need none."""
    return _opened([*views_of(meta), text_view(meta)], viewer.about(None, None))


def _opened(views: Sequence[View], viewer: Viewer) -> Sequence[Exhibit]:
    return views[viewer.choice(_unused("View", viewer), [view.name for view in views])].build(viewer)


def _unused(name: str, viewer: Viewer) -> str:
    """An ensemble inside an ensemble has controls of the same kind."""
    while name in viewer.controls:
        name = f"Its {name.lower()}"
    return name
