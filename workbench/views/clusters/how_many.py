"""How the number of clusters, or the radius, bears on the result."""

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Table, wording
from algorithms.unsupervised.clusters.choosing import Trials
from algorithms.unsupervised.clusters.clusterer import CountedClusterer
from algorithms.unsupervised.clusters.dbscan import DBSCAN
from algorithms.unsupervised.clusters.model import ClusterModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer
from workbench.views.clusters.rows import ClusteredRows, as_in_training, method_of

CLUSTERS = Axis("Number of clusters, k", style="whole")
SILHOUETTE = "The silhouette is near 1 if the clusters are far apart, and near 0 if they overlap."


def how_many_view(model: ClusterModel, viewer: Viewer) -> list[Exhibit]:
    method = method_of(model)
    if isinstance(method, DBSCAN):
        return [_radius_chart(model, method, viewer)]
    assert isinstance(method, CountedClusterer)

    def tried() -> Trials:
        return method.trials(ClusteredRows.of(model, viewer).points(model, viewer.run), as_in_training(model, viewer))

    trials = model.trials or viewer.remembered((model, "trials"), tried)
    reason = model.reason or f"You asked for k = {model.count}. Without k, Kauri would choose {trials.best}."
    fit_name = "Squared error per row" if trials.bics is None else "Log-likelihood per row"
    curves = {"Silhouette": trials.silhouettes, fit_name: trials.fits}
    if trials.bics is not None:
        curves = {"BIC": trials.bics, **curves}
    figures = Table(
        "How many", [Column("k", trials.counts, "whole"), *(Column(*each, "number") for each in curves.items())]
    )
    notes = {"Silhouette": SILHOUETTE, "BIC": "A lower BIC is better."}

    def chart(name: str, values: Floats, is_main: bool) -> Chart:
        known = ~np.isnan(values)
        note = notes.get(name, "More clusters nearly always fit better. Look for the k where the curve becomes flat.")
        return Chart(
            name,
            CLUSTERS,
            Axis(name),
            [Series("", trials.counts[known], values[known], "line_points", 0)],
            [Guide(f"k = {model.count}", x=model.count)],
            f"{reason} {note}" if is_main else note,
            figures=lambda: figures,
        )

    return [chart(name, values, place == 0) for place, (name, values) in enumerate(curves.items())]


def _radius_chart(model: ClusterModel, method: DBSCAN, viewer: Viewer) -> Chart:
    def curve() -> Series:
        run = as_in_training(model, viewer)
        rows = method.counted_rows(ClusteredRows.of(model, viewer).points(model, run), run)
        reaches = method.reaches(rows, run)
        order = np.argsort(reaches)
        return Series("", np.cumsum(rows.weights[order]) / rows.weights.sum(), reaches[order], colour=0)

    radius = model.figures["radius"]
    return Chart(
        "Radius",
        Axis("Share of the rows", style="percent"),
        Axis(f"Distance to the nearest {wording.count(method.min_rows, 'row')}"),
        [viewer.remembered((model, "reaches"), curve)],
        [Guide(f"radius {wording.number(radius)}", y=radius)],
        f"{model.reason} The rows below the line are core rows.".strip(),
    )
