"""The view Where it fails, which every model with held-out rows has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Attribute, Column, Exhibit, Model, Table, wording
from algorithms.core.tables import Picker, Style
from algorithms.evaluation.result import Evaluation
from algorithms.inspection.answers import with_all_inputs
from algorithms.inspection.failures import Failures, failures_of
from workbench.views.base.viewer import View, Viewer
from workbench.views.explaining.own_values import rows_behind
from workbench.views.results.tables import rows_numbered

NAME = "Where it fails"


def failures_view(model: Model, evaluation: Evaluation, minor: bool = False) -> View:
    return View(NAME, partial(_build, model, evaluation), minor)


def failures_table(found: Failures, target: Attribute) -> Table:
    segments, unit = found.segments, wording.MILLISECONDS_PER_DAY if target.kind == "date" else 1
    errors = np.array([segment.error for segment in segments])
    style: Style = "percent" if target.is_coded else "number"
    name = "Error rate" if target.is_coded else "MAE in days" if target.kind == "date" else "MAE"
    verdicts = ["clearly worse" if segment.is_clear else "may be due to chance" for segment in segments]
    columns = [
        Column("Segment", [segment.text for segment in segments], help="Segments can overlap."),
        Column("Share of rows", np.array([segment.share for segment in segments]), "percent"),
        Column(name, errors / unit, style),
        Column(
            "Relative error",
            (errors / (found.error or 1)).round(1),
            "number",
            "The segment's error divided by the error of all the rows.",
        ),
        Column("Verdict", verdicts, help="Whether chance could explain the difference from the other rows."),
    ]
    overall = Column("", [found.error / unit], style).cell(0)
    note = (
        f"One half of the held-out rows finds the segments, and the other {wording.count(found.rows, 'row')} "
        f"measure their errors. {name} of all these rows: {overall}."
    )
    if not any(segment.is_clear for segment in segments):
        note = f"No segment is clearly worse than the other rows. {note}"
    return Table(NAME, columns, note)


def _build(model: Model, evaluation: Evaluation, viewer: Viewer) -> Sequence[Exhibit]:
    run, predictions = viewer.run.part(seed=evaluation.seed, quiet=True), evaluation.predictions
    rows = with_all_inputs(model, rows_behind(predictions, evaluation.tested), run, model.schema.names)
    found = failures_of(predictions, rows, run)

    def pick(row: int) -> Picker:
        return rows_numbered(lambda: found.segments[row].row_numbers)

    # The shared selection of this page is among the training rows, which a test file is not.
    return [replace(failures_table(found, model.schema.target), pick=pick if evaluation.protocol.resamples else None)]
