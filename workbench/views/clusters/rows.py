"""The rows behind a clustering's views, worked out once."""

from dataclasses import dataclass
from functools import partial

from algorithms.core import Bools, Codes, Dataset, Run
from algorithms.core.notation import parse_as
from algorithms.core.tables import Picker
from algorithms.unsupervised.clusters.clusterer import Clusterer
from algorithms.unsupervised.clusters.model import ClusterModel
from algorithms.unsupervised.clusters.points import Points
from workbench.views.base.viewer import Viewer


@dataclass(frozen=True, eq=False)
class ClusteredRows:
    data: Dataset  # after the steps
    clusters: Codes

    @staticmethod
    def of(model: ClusterModel, viewer: Viewer) -> "ClusteredRows":
        def work() -> ClusteredRows:
            data = viewer.training()
            data = data.take(data.weights > 0)
            return ClusteredRows(data, model.clusters_of(data, viewer.run.part(0)))

        return viewer.remembered((model, "rows"), work)

    def points(self, model: ClusterModel, run: Run) -> Points:
        return Points.of(self.data, model.encoder, run)


def method_of(model: ClusterModel) -> Clusterer:
    return parse_as(model.origin.learner, Clusterer)


def as_in_training(model: ClusterModel, viewer: Viewer) -> Run:
    """A run that draws what the model's own did."""
    return viewer.run.part(seed=model.origin.seed, quiet=True)


def cluster_picker(model: ClusterModel, cluster: int) -> Picker:
    return partial(_is_in, model, cluster)


def _is_in(model: ClusterModel, cluster: int, data: Dataset) -> Bools:
    inside: Bools = model.clusters_of(data, Run(on_warning=None)) == cluster
    return inside
