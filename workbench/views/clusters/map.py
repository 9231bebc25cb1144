"""The rows in a plane, coloured by their clusters, and the replay of k-means' steps."""

from functools import partial

import numpy as np

from algorithms.core import Codes, Column, Exhibit, Floats, Table, wording
from algorithms.core.arrays import divided
from algorithms.unsupervised.clusters.k_means import KMeans
from algorithms.unsupervised.clusters.model import ClusterModel
from algorithms.unsupervised.clusters.points import Points
from algorithms.unsupervised.clusters.projection import MapProjection
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer
from workbench.views.clusters.rows import ClusteredRows, as_in_training, method_of
from workbench.views.data.plane import points as point_series
from workbench.views.data.plane import row_tip, scale_of

MOST_LABELLED = 12


def map_view(model: ClusterModel, viewer: Viewer) -> list[Exhibit]:
    rows, run = ClusteredRows.of(model, viewer), viewer.run
    data, clusters, points = rows.data, rows.clusters, rows.points(model, run)
    projection = viewer.remembered((model, "projection"), lambda: MapProjection.of(points, run))
    places = projection.places(points)
    note = (
        f"Similar rows lie close together. The map shows {wording.percent(projection.kept.sum(), 0)} of the variance."
    )
    if projection.kept.sum() < 0.9:
        note += " Clusters that overlap here may be separate in other directions."
    method, trails = method_of(model), list[Series]()
    centres = _middles(places, clusters, data.weights, model.count)
    is_by_class = data.schema.has_target and data.schema.target.is_learnable
    is_by_class = is_by_class and bool(viewer.choice("Colour", [model.schema.target.name, data.schema.target.name]))
    if isinstance(method, KMeans) and viewer.switch("Replay the steps"):
        path = viewer.remembered((model, "steps"), partial(_steps, model, method, points, viewer))
        step = viewer.step("Step", 0, len(path) - 1, 0)
        clusters, squares = points.nearest(path[step], run.part(0))
        passed = np.array([projection.places(each) for each in path[: step + 1]])
        centres, trails = passed[-1], [Series("", *passed[:, cluster].T) for cluster in range(model.count)]
        note = _step_text(step, len(path) - 1, float(points.weights @ squares))
    own = model.schema.target, clusters
    colour = (data.schema.target, data.target) if is_by_class else own
    strongest = [data.fields()[data.schema.index(each.attribute.name)] for each in model.profiles[:3]]
    series = point_series(data, places[:, 0], places[:, 1], colour, partial(row_tip, data, [own, colour, *strongest]))
    marked = zip(model.names, centres[:MOST_LABELLED].tolist(), strict=False)
    guides = [Guide(name, x, y) for name, (x, y) in marked if np.isfinite(x)]
    across, up = (_axis(model, projection, points, direction) for direction in range(2))

    def figures() -> Table:
        columns = [Column("Row", data.row_numbers, "whole"), Column.of(*own)]
        return Table(
            "Map", [*columns, Column(across.title, places[:, 0], "number"), Column(up.title, places[:, 1], "number")]
        )

    return [Chart("Map", across, up, [*series, *trails], guides, note, scale=scale_of(colour), figures=figures)]


def _middles(places: Floats, clusters: Codes, weights: Floats, count: int) -> Floats:
    sizes = np.bincount(clusters, weights, count)
    return np.column_stack([divided(np.bincount(clusters, weights * each, count), sizes) for each in places.T])[:count]


def _steps(model: ClusterModel, method: KMeans, points: Points, viewer: Viewer) -> list[Points]:
    """They are taken again, with the centres in the model's order."""
    path = method.steps(model.count, points, as_in_training(model, viewer))
    order = np.argsort(model.partition.assign(path[-1], viewer.run.part(0)), kind="stable")
    return [centres.take(order) for centres in path]


def _step_text(step: int, last: int, error: float) -> str:
    if step == 0:
        done = "The centres start at rows that lie far apart, and each row joins the nearest centre."
    else:
        done = "Each centre has moved to the middle of its rows, and each row has joined the nearest centre."
    end = " This is the last step." if step == last else ""
    return f"{done} The sum of squared errors is {wording.amount(error)}.{end}"


def _axis(model: ClusterModel, projection: MapProjection, points: Points, direction: int) -> Axis:
    attributes = [*model.encoder.numeric.tolist(), *(nominal.attribute for nominal in model.encoder.nominals)]
    names = [model.prepared_schema[attributes[place]].name for place in projection.leading(points, direction)]
    leading = " and ".join(wording.shorten(name, 22) for name in names)
    return Axis(f"Direction {direction + 1}" + (f", mainly {leading}" if names else ""))
