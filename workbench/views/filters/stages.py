"""The views of the steps inside a model: what each has learnt, and how much the folds agree about a selection."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Model, Table, wording
from algorithms.core.model import WrapperModel
from algorithms.core.schema import distinct_names
from algorithms.filters.filtered import FilteredModel
from algorithms.filters.remove import Removal
from algorithms.filters.stages import Stage
from workbench.views.base.viewer import View, Viewer
from workbench.views.registry import step_views

CHOSEN = "Chosen attributes"
SELECTING = ("SelectSubset(", "SelectBest(")  # how their notations start


def views_of_steps(model: FilteredModel) -> list[View]:
    views = []
    for place, stage in enumerate(model.stages):
        views += [replace(view, build=partial(_built_at, model, place, view)) for view in step_views(stage.fitted)]
        if stage.notation.startswith(SELECTING):
            views.append(View(CHOSEN, partial(_chosen_across_folds, stage, place)))
    names = distinct_names(view.name for view in views)
    return [replace(view, name=name) for view, name in zip(views, names, strict=True)]


def _built_at(model: FilteredModel, place: int, view: View, viewer: Viewer) -> Sequence[Exhibit]:
    def training(data: Dataset) -> Dataset:
        for stage in model.stages[:place]:
            data = stage.fitted.apply_to_training(data, viewer.run.part(0))
        return data

    return view.build(Viewer(viewer.run, (lambda: training(viewer.training())) if viewer.has_training else None))


def _chosen_across_folds(stage: Stage, place: int, viewer: Viewer) -> list[Exhibit]:
    def kept_by_fold() -> list[list[str]]:
        found = viewer.run.map(lambda open_fold, part: _same_stage(open_fold(part), place), viewer.fold_models)
        return [_kept_names(each) for each in found if each]

    by_fold = viewer.remembered((stage, CHOSEN), kept_by_fold)
    kept, schema = _kept_names(stage), stage.fitted.schema
    if not by_fold:
        advice = "To see how often each attribute is chosen, cross-validate with the steps fitted in each fold."
        return [Table(CHOSEN, [Column("Attribute", kept)], advice)]
    times = Counter(name for names in by_fold for name in names)
    offered = dict.fromkeys([*(schema[index].name for index in schema.inputs), *times])
    names, finally_kept = sorted(offered, key=lambda name: -times[name]), set(kept)
    counts = np.array([times[name] for name in names])
    columns = [
        Column("Attribute", names),
        Column("Folds", counts, "whole", "In how many folds it was chosen."),
        Column("Share of folds", counts / len(by_fold), "share"),
        Column("In the final model", ["yes" if name in finally_kept else "no" for name in names]),
    ]
    note = (
        f"The attributes were chosen again from the training rows of each of {wording.count(len(by_fold), 'fold')}. "
        "An attribute that only some folds choose is weak, or another one can take its place."
    )
    return [Table(CHOSEN, columns, note)]


def _same_stage(model: Model, place: int) -> Stage | None:
    """In a fold's model. There is none if the steps were fitted once for all the folds."""
    while isinstance(model, WrapperModel):
        stages = model.stages if isinstance(model, FilteredModel) else ()
        if place < len(stages) and stages[place].notation.startswith(SELECTING):
            return stages[place]
        model = model.base
    return None


def _kept_names(stage: Stage) -> list[str]:
    schema = stage.fitted.schema
    removed = set(stage.fitted.indices) if isinstance(stage.fitted, Removal) else set()
    return [schema[index].name for index in schema.inputs if index not in removed]
