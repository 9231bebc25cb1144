"""The views of the wrappers: those of the model inside, with what the wrapper changes in them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from algorithms.core import Column, Dataset, Exhibit, Explanation, Model, Note, Run, Table
from algorithms.core.chosen import ChosenModel
from algorithms.core.model import WrapperModel
from algorithms.filters.filtered import FilteredModel
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.meta.wrappers.calibrated_model import CalibratedModel
from algorithms.meta.wrappers.cost_model import CostSensitiveModel
from algorithms.meta.wrappers.layers import final_scores
from algorithms.meta.wrappers.log_target import LogTargetModel
from algorithms.meta.wrappers.reweighting import ReweightedModel, reweighted
from algorithms.meta.wrappers.tuned import TunedModel
from algorithms.meta.wrappers.with_range import RangedModel
from workbench.views.base.viewer import View, Viewer, ViewKey
from workbench.views.filters.stages import views_of_steps
from workbench.views.registry import beside_explanation, beside_part, explanation_exhibits, inner_viewer, views_of
from workbench.views.wrappers.calibration import map_view, real_segments
from workbench.views.wrappers.tuning import tuning_view

_NAMING_CLASSES: tuple[ViewKey, ...] = ("tree", "rules", "segments")  # views in which a leaf or a rule gives its class
_DECIDED: tuple[ViewKey, ...] = ("tree", "rules")  # and those which, for a tree, give the decision instead


@views_of.register
def _filtered_views(model: FilteredModel) -> list[View]:
    def through(view: View, viewer: Viewer) -> Sequence[Exhibit]:
        if view.key == "segments" and (segments := real_segments(model, viewer)):
            return segments
        return view.build(_behind_filters(model, viewer))

    own = [View("Filters", lambda _: [Note("Filters", model.stages_text(), fixed=True)])] if model.steps else []
    return (
        [replace(view, build=partial(through, view)) for view in views_of(model.shown_base)]
        + views_of_steps(model)
        + own
    )


@views_of.register
def _calibrated_views(model: CalibratedModel) -> list[View]:
    own = View("Calibration map", partial(map_view, model))
    return [*(view.noted(model.caveat()) for view in views_of(model.base)), own]


@views_of.register
def _ranged_views(model: RangedModel) -> list[View]:
    return views_of(model.base)


@beside_explanation.register
def _beside_ranged(model: RangedModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    return beside_part(model.base, case, run)


@views_of.register
def _cost_views(model: CostSensitiveModel) -> list[View]:
    rule, deciding = model.policy.text(model.schema.classes), _deciding_tree(model, model.base)
    decided = {view.key: view for view in (views_of(deciding) if deciding else ()) if view.key in _DECIDED}

    def noted(view: View) -> View:
        if view.key in decided:
            return decided[view.key].noted(rule)
        if view.key in _NAMING_CLASSES:
            return view.noted(f"This shows the most probable class, not the decision. {rule}")
        return view

    own = View("Costs", lambda _: [model.cost_table()])
    return [*(noted(view) for view in views_of(model.base) if view.name != own.name), own]


@views_of.register
def _reweighted_views(model: ReweightedModel) -> list[View]:
    def weighted(view: View, viewer: Viewer) -> Sequence[Exhibit]:
        if view.key == "segments" and (segments := real_segments(model, viewer)):
            return segments
        return view.build(_with_weights(model, viewer))

    own = View("Costs", lambda _: [model.cost_table()])
    views = [view for view in views_of(model.base) if view.name != own.name]
    return [*(replace(view, build=partial(weighted, view)) for view in views), own]


@inner_viewer.register
def _reweighted_viewer(model: ReweightedModel, viewer: Viewer) -> Viewer:
    return inner_viewer(model.base, _with_weights(model, viewer))


def _with_weights(model: ReweightedModel, viewer: Viewer) -> Viewer:
    return viewer.through(partial(reweighted, factors=model.factors), lambda data: data)


@views_of.register
def _tuned_views(model: TunedModel) -> list[View]:
    return [View("Settings tried", partial(tuning_view, model)), *views_of(model.base)]


@views_of.register
def _log_views(model: LogTargetModel) -> list[View]:
    def of_logs(view: View, viewer: Viewer) -> Sequence[Exhibit]:
        return view.noted(model.caveat()).build(viewer.through(model.with_logs, model.with_logs))

    own = View("Logarithm", lambda _: [Note("Logarithm", model.text())], minor=True)
    return [*(replace(view, build=partial(of_logs, view)) for view in views_of(model.base)), own]


@inner_viewer.register
def _log_viewer(model: LogTargetModel, viewer: Viewer) -> Viewer:
    return inner_viewer(model.base, viewer.through(model.with_logs, model.with_logs))


@beside_explanation.register
def _beside_log(model: LogTargetModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    of_log = model.base.explain(model.with_logs(case), 0, run)
    table = replace(of_log.table(), title="Parts of the logarithm", note="")
    return [table, *explanation_exhibits(model.base, of_log, run)[1:]]


@beside_explanation.register
def _beside_chosen(model: ChosenModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    return beside_part(model.base, case, run)


@inner_viewer.register
def _wrapped_viewer(model: WrapperModel, viewer: Viewer) -> Viewer:
    return inner_viewer(model.base, _behind_filters(model, viewer) if isinstance(model, FilteredModel) else viewer)


@beside_explanation.register
def _beside_filtered(model: FilteredModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    return beside_part(model.base, model.filtered(case, run), run)


@beside_explanation.register
def _beside_calibrated(model: CalibratedModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    before = model.base.score(case, run)[0]
    columns = [
        Column("Class", model.outputs),
        Column("Before", before, "probability"),
        Column("After", model.calibration.apply(before), "probability"),
    ]
    return [*beside_part(model.base, case, run), Table(model.step_name, columns)]


@beside_explanation.register
def _beside_costs(model: CostSensitiveModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    scores, (decision,) = model.answer(case, run)
    expected = Column("Expected cost", model.policy.expected_costs(scores)[0], "number")
    table = Table("Expected costs", [Column("Decision", model.schema.classes), expected], highlight=[int(decision)])
    return [*beside_part(model.base, case, run), table]


def _behind_filters(model: FilteredModel, viewer: Viewer) -> Viewer:
    def training(data: Dataset) -> Dataset:
        for stage in model.stages:
            data = stage.fitted.apply_to_training(data, viewer.run.part(0))
            data.check()
        return data

    return viewer.through(training, lambda data: model.filtered(data, viewer.run))


def _deciding_tree(whole: CostSensitiveModel, part: Model) -> Model | None:
    """The part, if it is a tree, also behind filters, with leaves that name the class which the policy chooses."""
    if isinstance(part, FilteredModel | CalibratedModel) and (inner := _deciding_tree(whole, part.base)):
        return replace(part, base=inner)
    if not isinstance(part, TreeModel):
        return None
    return replace(part, drawn=whole.policy.decide(final_scores(whole, part.answers)))
