"""The target by pairs of predictors. Where the lines are not parallel, the two interact."""

import numpy as np

from algorithms.core import Codes, Column, Dataset, Exhibit, Note, Table, cross_table, recode
from algorithms.learners.trees.structure.model import AnyTree
from algorithms.numerics.binning import bin_codes, interval_labels
from algorithms.numerics.cut_points import ValueTable, equal_frequency
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.trees.importance import ranked_inputs
from workbench.views.trees.response import Response

MOST_CUTS = 3
MOST_LABELS = 7


def interactions_view(model: AnyTree, viewer: Viewer) -> list[Exhibit]:
    ranked, schema = ranked_inputs(model), model.schema
    if len(ranked) < 2:
        return [Note("Interactions", "An interaction needs two inputs.")]
    rows, names = viewer.training(), [schema[index].name for index in ranked]
    first, second = ranked[viewer.choice("First", names)], ranked[viewer.choice("Second", names, 1)]
    response = Response.chosen(model, model.tree.counts[0], viewer)
    values = response.values(rows)
    known = ~np.isnan(values)
    (across, across_names), (down, down_names) = _groups(model, rows, first), _groups(model, rows, second)
    shape, weights = (len(across_names), len(down_names)), rows.weights * known
    sizes = cross_table(across, down, weights, shape)
    portions = weights / np.maximum(sizes[across, down], 1e-300)  # so that no sum can overflow
    means = np.where(sizes > 0, cross_table(across, down, portions * np.nan_to_num(values), shape), np.nan)

    measure = f"Share of {response.name}" if response.is_class else f"Mean of {response.name}"
    x, series = np.arange(len(across_names), dtype=np.float64), []
    for line, name in enumerate(down_names):
        seen = sizes[:, line] > 0
        tips = [f"{size:,.0f} rows" for size in sizes[seen, line]]
        series.append(
            Series(f"{schema[second].name}: {name}", x[seen], means[seen, line], "line_points", line, tips=tips)
        )
    is_date = schema.target.kind == "date" and not response.place
    y = Axis(measure, style="percent" if response.is_class else "date" if is_date else "number")
    note = "These are training rows. If the lines are far from parallel, one input's effect depends on the other."
    cells = np.nonzero(sizes)
    columns = [
        Column(schema[first].name, cells[0], labels=across_names),
        Column(schema[second].name, cells[1], labels=down_names),
        Column("Rows", sizes[cells], "weight"),
        Column.of(schema.target, means[cells], measure)
        if is_date
        else Column(measure, means[cells], "share" if response.is_class else "number"),
    ]
    if response.is_class:
        pairs = across * len(down_names) + down
        counts = cross_table(pairs, rows.target, rows.weights, (sizes.size, len(schema.classes)))
        columns.append(Column("Classes", counts[np.flatnonzero(sizes)], "classes", labels=schema.classes))
    chart = Chart(
        f"{schema[first].name} by {schema[second].name}", Axis(schema[first].name, across_names), y, series, note=note
    )
    return [chart, Table("Pairs", columns)]


def _groups(model: AnyTree, rows: Dataset, index: int) -> tuple[Codes, list[str]]:
    """A few groups: the tree's highest cuts or else the quartiles, or the commonest labels; and the nulls."""
    attribute, tree = model.schema[index], model.tree
    if attribute.is_nominal:
        counts = rows.counts(index)
        common = np.sort(np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_LABELS)])
        places = np.full(len(counts), len(common))
        places[common] = np.arange(len(common))
        codes, names = recode(rows.columns[index], places), [attribute.values[code] for code in common]
        if np.count_nonzero(counts) > len(common):
            names.append("others")
    else:
        bounds = tree.upper[1:][tree.attribute[tree.parent[1:]] == index]
        cuts = np.sort(list(dict.fromkeys(bounds[np.isfinite(bounds)].tolist()))[:MOST_CUTS])
        if not len(cuts):
            cuts = equal_frequency(ValueTable.of(rows, index, by_class=False), MOST_CUTS + 1)
        codes, names = bin_codes(rows.columns[index], cuts), list(interval_labels(attribute, cuts))
    return np.where(codes < 0, np.int32(len(names)), codes), names + (["missing"] if (codes < 0).any() else [])
