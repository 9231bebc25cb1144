"""The views of the models that are made of rules."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from algorithms.core import Column, Dataset, Exhibit, Explanation, Run, Table
from algorithms.learners.rules.association.model import AssociationModel
from algorithms.learners.rules.covering.aq import AQModel
from algorithms.learners.rules.covering.model import CoveringModel
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.rules.model import MOST_VOTES_LISTED, RuleModel
from algorithms.learners.rules.one_r import OneRModel
from algorithms.learners.rules.part.learner import PartModel
from algorithms.learners.rules.ripper.learner import RipperModel
from algorithms.learners.rules.tree_rules import PlainTreeRules
from workbench.views.base.viewer import View, Viewer
from workbench.views.functions.fit import fit_view
from workbench.views.registry import beside_explanation, views_of
from workbench.views.rules.cubist import committee_view, equation_view, usage_view, worked_equations
from workbench.views.rules.growing import growing_view
from workbench.views.rules.one_r import one_rule_view
from workbench.views.rules.partial_tree import partial_tree_view
from workbench.views.rules.search import beam_view, star_view
from workbench.views.rules.segments import rule_segments_view
from workbench.views.rules.table import model_table
from workbench.views.trees.indicators import indicator_views
from workbench.views.trees.segments import segments_view


@views_of.register
def _rule_views(model: RuleModel) -> list[View]:
    segments = [View("Segments", partial(_segments_view, model), key="segments")] if model.strategy == "first" else []
    return [View("Rules", partial(_rules_view, model), key="rules"), *segments]


@views_of.register
def _covering_views(model: CoveringModel) -> list[View]:
    return [*_rule_views(model), View("Search", partial(beam_view, model))]


@views_of.register
def _ripper_views(model: RipperModel) -> list[View]:
    return [*_rule_views(model), View("Growing", partial(growing_view, model))]


@views_of.register
def _part_views(model: PartModel) -> list[View]:
    return [*_rule_views(model), View("Partial tree", partial(partial_tree_view, model))]


@views_of.register
def _aq_views(model: AQModel) -> list[View]:
    return [*_rule_views(model), View("Search", partial(star_view, model))]


@views_of.register
def _association_views(model: AssociationModel) -> list[View]:
    return [*_rule_views(model), View("Mining", partial(_mining_view, model))]


@views_of.register
def _one_r_views(model: OneRModel) -> list[View]:
    return [View("Rules", partial(one_rule_view, model), key="rules")]


@views_of.register
def _cubist_views(model: CubistModel) -> list[View]:
    return [
        View("Rules", partial(committee_view, model), key="rules"),
        View("Equations", partial(equation_view, model)),
        View("Usage", partial(usage_view, model)),
        *indicator_views([member.equations.terms for member in model.members], model.schema),
        fit_view(model),
    ]


@beside_explanation.register
def _beside_rules(model: RuleModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    fired = model.fired(case, run)
    listed = 1 if model.strategy == "first" else MOST_VOTES_LISTED
    if len(fired) <= listed:
        return []
    return [replace(model_table(model, fired), title="Rules that cover the row", note="")]


@beside_explanation.register
def _beside_cubist(model: CubistModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    return worked_equations(model, case, run)


def _rules_view(model: RuleModel, viewer: Viewer) -> list[Exhibit]:
    return [model_table(model, all_metrics=bool(model.schema.classes) and viewer.switch("All metrics"))]


def _segments_view(model: RuleModel, viewer: Viewer) -> list[Exhibit]:
    if not isinstance(model, PlainTreeRules):
        return rule_segments_view(model, viewer)
    training = viewer.training if viewer.has_training else None
    return segments_view(model.tree, viewer.about(training, viewer.held_out if viewer.has_held_out else None))


def _mining_view(model: AssociationModel, _: Viewer) -> list[Exhibit]:
    attributes = [model.binning.schema[index] for index in model.binning.indices]
    cuts = [
        ", ".join(map(a.brief, c.tolist())) or "no cut" for a, c in zip(attributes, model.binning.cuts, strict=True)
    ]
    table = Table("Cuts", [Column("Attribute", [a.name for a in attributes]), Column("Cuts", cuts)])
    return [model.stage_table(), table] if cuts else [model.stage_table()]
