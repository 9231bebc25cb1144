"""The picture of a calibration, and what it changes in the base's pictures."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Model, Table, wording
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.meta.wrappers.calibrated_model import CalibratedModel
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer, find_view
from workbench.views.curves.calibration import PROBABILITY_RANGE
from workbench.views.registry import views_of
from workbench.views.wrappers.real_rows import in_inner_columns, is_balanced, recounted


def real_segments(model: Model, viewer: Viewer) -> Sequence[Exhibit]:
    """A tree's segments with the response of the real training rows; nothing unless its classes were balanced."""
    tree = model.inner
    if not (is_balanced(model) and isinstance(tree, TreeModel) and viewer.has_training):
        return ()
    prepared = partial(in_inner_columns, model, run=viewer.run)
    real = viewer.through(prepared, prepared)
    shown = viewer.remembered((tree, "recounted"), lambda: recounted(tree, real.training(), viewer.run))
    view = find_view(views_of(shown), "segments")
    assert view is not None
    return view.noted("The rows are counted as they are, without balancing or reweighting.").build(real)


def map_view(model: CalibratedModel, viewer: Viewer) -> list[Exhibit]:
    classes, calibration = model.schema.classes, model.calibration
    chosen = viewer.choice("Class", classes, int(calibration.factors.argmin()))

    def mapped(before: Floats) -> Floats:
        scores = np.repeat((1 - before[:, None]) / max(len(classes) - 1, 1), len(classes), axis=1)
        scores[:, chosen] = before
        return calibration.apply(scores)[:, chosen]

    note = f"Learnt from {wording.count(calibration.rows, 'row')} of inner held-out folds."
    if not calibration.rows:
        note = "There were too few rows to learn a calibration from."
    if len(classes) > 2:
        note += " Here the other classes share the rest equally."
    fine, coarse = np.linspace(0, 1, 201), np.linspace(0, 1, 11)
    chart = Chart(
        "Calibration map",
        Axis(f"Probability of {wording.shorten(classes[chosen])} before", limits=PROBABILITY_RANGE),
        Axis("After", limits=PROBABILITY_RANGE),
        [
            Series("calibrated", fine, mapped(fine), "line", chosen),
            Series("unchanged", np.array(PROBABILITY_RANGE), np.array(PROBABILITY_RANGE), dashed=True),
        ],
        note=note,
    )
    columns = [Column("Before", coarse, "probability"), Column("After", mapped(coarse), "probability")]
    return [chart, Table("Probabilities", columns, model.text())]
