"""The scree plot and the loadings of principal components."""

import numpy as np

from algorithms.core import Column, Table, shares, wording
from algorithms.filters.components import Projection
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import View
from workbench.views.registry import step_views

MOST_LISTED = 50  # components in the table of loadings


@step_views.register
def _component_views(fitted: Projection) -> list[View]:
    if not len(fitted.loadings):
        return []
    return [View("Components", lambda _: [_scree_plot(fitted), _loading_table(fitted), _variance_table(fitted)])]


def _scree_plot(fitted: Projection) -> Chart:
    portions, kept = shares(fitted.variances), len(fitted.loadings)
    numbers = np.arange(1.0, len(portions) + 1)
    series = [Series("kept", numbers[:kept], portions[:kept], "bars", 0, sizes=0.8)]
    if kept < len(portions):
        series.append(Series("left out", numbers[kept:], portions[kept:], "bars", sizes=0.8))
    return Chart(
        "Scree plot",
        Axis("Component", style="whole"),
        Axis("Variance", style="percent"),
        series,
        [Guide(f"{wording.percent(fitted.kept_share)} kept", x=kept + 0.5)],
        figures=lambda: _variance_table(fitted),
    )


def _variance_table(fitted: Projection) -> Table:
    portions = shares(fitted.variances)
    columns = [
        Column("Component", np.arange(1, len(portions) + 1), "whole"),
        Column("Variance", fitted.variances * (portions > 1e-12), "number", "The eigenvalue."),
        Column("Share", portions, "percent"),
        Column("Running total", np.cumsum(portions), "share"),
    ]
    return Table("Variances", columns, highlight=[len(fitted.loadings) - 1])


def _loading_table(fitted: Projection) -> Table:
    columns = [Column("Input", fitted.encoder.names(fitted.schema))]
    for name, loadings in zip(fitted.names[:MOST_LISTED], fitted.loadings, strict=False):
        columns.append(Column(name, loadings.round(12) + 0.0, "probability"))
    note = "A loading is the weight of an input in a component."
    if len(fitted.names) > MOST_LISTED:
        note += f" Only the first {MOST_LISTED} components are shown."
    return Table("Loadings", columns, note)
