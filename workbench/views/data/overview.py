"""A data set at a glance: its attributes, their worth, and its rows."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from algorithms.core import Bools, Column, Dataset, Exhibit, Floats, KauriError, Lazy, Run, Table, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.kinds import settle_target
from algorithms.core.summaries import ColumnSummary, summarise_all
from algorithms.filters.discretize import Discretize
from algorithms.filters.ranking import MEASURES, worth
from workbench.views.base.viewer import View, Viewer
from workbench.views.catalog import step_views, working_of
from workbench.views.curves.of_scores import score_views
from workbench.views.data.all_histograms import AllHistograms
from workbench.views.data.histogram import Bars, histogram, label_tables
from workbench.views.data.matrix import matrix_view
from workbench.views.data.nulls import null_exhibits
from workbench.views.data.scatter import scatter_view

SPREAD_BARS, SPREAD_ROWS = 14, 20_000
SPREADS_AHEAD = 30  # a screenful; the others are worked out as they scroll into view


def attribute_table(
    data: Dataset, summaries: Sequence[ColumnSummary], scores: Mapping[str, Floats] | None = None
) -> Table:
    """With `scores`, those take the place of the spread."""
    schema, missing = data.schema, np.array([summary.missing for summary in summaries])
    roles = ["identifier" if attribute.identifier else attribute.kind for attribute in schema.attributes]
    highlight = []
    if schema.target_index is not None:
        roles[schema.target_index] = "target"
        highlight = [schema.target_index]
    columns = [Column("No.", np.arange(1, len(schema) + 1), "whole"), Column("Name", schema.names)]
    if scores is not None:
        for key, values in scores.items():
            title, meaning = MEASURES[key]
            columns.append(Column(title, values, "number" if key == "chi_square" else "probability", meaning))
        return Table("Ranking", columns, highlight=highlight)
    sample = data.take(slice(None, None, len(data) // SPREAD_ROWS + 1))
    spreads: dict[int, Floats] = {}

    def spread(index: int) -> Floats:
        if index not in spreads:
            drawn = schema[index].kind != "string"
            spreads[index] = Bars.of(sample, index, most=SPREAD_BARS).heights(sample) if drawn else np.empty(0)
        return spreads[index]

    for index in range(min(len(schema), SPREADS_AHEAD)):
        spread(index)
    distinct = np.array([summary.distinct for summary in summaries])
    columns += [
        Column("Type", roles),
        Column("Missing", missing / max(len(data), 1), "share", "The share of rows without a value."),
        Column("Spread", Lazy(len(schema), spread), "spread", sort_keys=distinct),
    ]
    return Table("Attributes", columns, highlight=highlight)


def ranking(data: Dataset, run: Run) -> dict[str, Floats]:
    """By measure, a score for every attribute; NaN for those that are no input."""
    settled = settle_target(data, ["class", "number"], "Ranking", run.part(0, quiet=True))
    inputs, scores = list(settled.schema.inputs), {}
    for key, values in worth(settled, inputs, run).items():
        scores[key] = np.full(len(data.schema), np.nan)
        scores[key][inputs] = values
    return scores


def summary_text(summary: ColumnSummary, rows: int) -> str:
    attribute, parts = summary.attribute, []
    if not attribute.is_coded and summary.distinct:
        parts.append(
            f"from {attribute.brief(summary.low)} to {attribute.brief(summary.high)}"
            if attribute.kind == "date"
            else f"min {wording.number(summary.low, 6)} · max {wording.number(summary.high, 6)}"
        )
    if attribute.kind == "numeric" and summary.distinct:
        parts += [f"mean {wording.number(summary.mean)}", f"sd {wording.number(summary.deviation)}"]
    return " · ".join([*parts, f"{summary.distinct:,} distinct", f"{summary.missing:,} of {rows:,} missing"])


def row_table(data: Dataset) -> Table:
    columns = [Column("Row", data.row_numbers, "whole", "The row's number in the file, from 1.")]
    columns += [Column.of(attribute, column) for attribute, column in data.fields()]
    if (data.weights != 1).any():
        columns.append(Column("Weight", data.weights, "number"))
    return Table("Rows", columns, row_numbers=data.row_numbers)


def preview(step: Filter, data: Dataset, index: int, run: Run, selected: Bools | None = None) -> list[Exhibit]:
    """An attribute before a step: its histogram with any cuts, and the step's working."""
    if index not in step.chosen(data.schema):
        return [histogram(data, index, selected)]
    cuts = step.cuts(data, index, run).tolist() if isinstance(step, Discretize) else ()
    return [histogram(data, index, selected, cuts), *working_of(step, data, index, run)]


def data_views(data: Dataset) -> list[View]:
    def ranked(viewer: Viewer) -> list[Exhibit]:
        return [attribute_table(data, [], ranking(data, viewer.run))]

    def one_attribute(viewer: Viewer) -> list[Exhibit]:
        index = viewer.choice("attribute", data.schema.names)
        return [histogram(data, index), *label_tables(data, index)]

    return [
        View("Attributes", lambda _: [attribute_table(data, summarise_all(data))]),
        View("Ranking", ranked),
        View("Histogram", one_attribute),
        View("All histograms", lambda viewer: [AllHistograms.of(data, viewer.run)]),
        View("Missing", lambda viewer: null_exhibits(data, viewer.run)),
        View("Matrix", partial(matrix_view, data)),
        View("Scatter", partial(scatter_view, data)),
        *score_views(data),
    ]


def whole_working(fitted: FittedFilter, before: Dataset, run: Run) -> list[Exhibit]:
    """What a step has learnt as a whole. Empty for one that works on each attribute alone."""
    return [exhibit for view in step_views(fitted) for exhibit in view.build(Viewer(run, lambda: before))]


def working_view(step: Filter, fitted: FittedFilter, data: Dataset) -> View:
    def build(viewer: Viewer) -> Sequence[Exhibit]:
        settled = settle_target(data, step.tasks(), step.notation(), viewer.run) if step.supervised else data
        if whole := whole_working(fitted, settled, viewer.run):
            return whole
        indices = step.chosen(settled.schema)
        index = indices[viewer.choice("attribute", [data.schema[i].name for i in indices])] if indices else None
        exhibits = () if index is None else working_of(step, settled, index, viewer.run)
        if not exhibits:
            raise KauriError(f"{step.type_name} has no calculation to show here.")
        return exhibits

    return View("Calculation", build, key="working")
