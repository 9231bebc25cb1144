"""The views of a linear discriminant."""

from functools import partial
from textwrap import fill

import numpy as np

from algorithms.core import (
    Column,
    Dataset,
    Exhibit,
    Floats,
    Ints,
    Note,
    Run,
    Table,
    cross_table,
    first_highest,
    shares,
    wording,
)
from algorithms.core.tables import Picker
from algorithms.learners.functions.fisher_model import FisherModel
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import View, Viewer
from workbench.views.functions.boundaries import boundary_views, class_points
from workbench.views.functions.coefficients import TermRows

_BINS = 30
_WIDTH = 66  # of text that stands beside a table


def fisher_views(model: FisherModel) -> list[View]:
    found = [View("Equations", partial(_equations, model)), *boundary_views(model)]
    if model.positions.size:
        found.append(View("Discriminant axes", partial(_axes, model)))
    return found


def _equations(model: FisherModel, viewer: Viewer) -> list[Exhibit]:
    rows = TermRows(model.form, model.schema)
    columns = [Column(name, rows.coefficients[:, output], "number") for output, name in enumerate(model.seen_names)]
    scores = rows.table(
        "Scores by class",
        columns,
        "The class with the highest score is predicted. A part that is the same for all classes is left out.",
    )
    parts = [model.rule_text(_WIDTH), fill(_agreement(model, viewer), _WIDTH), model.boundary_text(_WIDTH)]
    text = "\n\n".join(filter(None, parts))
    return [Note("Boundaries", text, fixed=True), scores]


def _agreement(model: FisherModel, viewer: Viewer) -> str:
    """With more than two classes, a chain of comparisons between neighbours can miss the highest score."""
    if len(model.seen) <= 2:
        return ""
    text = "These rules compare only neighbouring classes. The model itself takes the highest score."
    if not viewer.has_training:
        return text
    scores = model.form.scores(viewer.training(), viewer.run)
    chained = np.full(len(scores), model.neighbours[-1][1])
    for upper, lower in reversed(model.neighbours):
        chained[scores[:, upper] > scores[:, lower]] = upper
    agreeing = int(np.count_nonzero(chained == first_highest(scores)))
    return f"{text} The two agree on {agreeing:,} of {wording.count(len(scores), 'training row')}."


def _axes(model: FisherModel, viewer: Viewer) -> list[Exhibit]:
    data, form = viewer.training(), model.discriminants
    places = form.scores(data, viewer.run)
    separation = shares(model.priors @ np.square(model.positions))
    axes = [Axis(f"axis {n + 1} ({wording.percent(share)} of the separation)") for n, share in enumerate(separation)]
    rows = TermRows(form, model.schema)
    columns = [Column(f"axis {n + 1}", rows.coefficients[:, n], "number") for n in range(len(axes))]
    table = rows.table("Coefficients", columns, "One unit on an axis is one standard deviation within a class.")
    if len(axes) == 1:
        chart = Chart(
            "The classes on the discriminant axis", axes[0], Axis("rows"), _histograms(model, data, places[:, 0])
        )
    else:
        points = class_points(model, data, places[:, 0], places[:, 1])
        chart = Chart("The classes on the first two discriminant axes", axes[0], axes[1], points)
    return [chart, table, _class_table(model)]


def _histograms(model: FisherModel, data: Dataset, places: Floats) -> list[Series]:
    edges = np.histogram_bin_edges(places, _BINS)
    middles, form = (edges[:-1] + edges[1:]) / 2, model.discriminants

    def bins(rows: Dataset) -> Ints:
        return np.digitize(form.scores(rows, Run())[:, 0], edges[1:-1])

    def pick(code: int, bar: int) -> Picker:
        return lambda rows: (bins(rows) == bar) & (rows.target == code)

    counts = cross_table(data.target, bins(data), data.weights, (len(model.schema.classes), _BINS))
    return [
        Series(name, middles, counts[code], "bars", code, sizes=edges[1] - edges[0], pick=partial(pick, code))
        for code, name in zip(model.seen.tolist(), model.seen_names, strict=True)
    ]


def _class_table(model: FisherModel) -> Table:
    columns = [Column("Class", model.seen_names), Column("Prior", model.priors, "share")]
    columns += [Column(f"axis {n + 1}", means, "number") for n, means in enumerate(model.positions.T)]
    return Table("Class means", columns, pick=lambda row: lambda data: data.target == model.seen[row])
