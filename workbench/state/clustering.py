"""A clustering of the open data, and its clusters as a column of that data."""

from dataclasses import replace

from algorithms.core import KauriError, Run, wording
from algorithms.unsupervised.clusters.add_cluster import AddCluster
from algorithms.unsupervised.clusters.clusterer import Clusterer
from algorithms.unsupervised.clusters.model import ClusterModel
from workbench.state.document import Document
from workbench.state.results import Result


def suggested_comparison(document: Document) -> str | None:
    """A target that the user has chosen or that a step needs, but not the last attribute that a file opens with."""
    if not document.data.schema.has_target:
        return None
    target = document.data.schema.target
    is_chosen = document.recipe.options.target or target.original_name != document.reading.data.schema.target_name
    return target.name if is_chosen or any(step.supervised for step in document.filters) else None


def before_cluster_column(document: Document) -> Document:
    """Without a last step that adds clusters, or else the next clusters would only repeat those."""
    has_column = document.steps and isinstance(document.steps[-1].filter, AddCluster)
    return replace(document, steps=document.steps[:-1]) if has_column else document


def with_cluster_column(result: Result, document: Document, run: Run) -> Document:
    """With a step that gives just the result's clusters. It needs the target that they were found without."""
    model, method, before = result.model, result.method, before_cluster_column(document)
    assert isinstance(model, ClusterModel) and isinstance(method, Clusterer)
    is_same_data = result.recipe is not None and (result.source, result.recipe.edits) == (
        document.source,
        document.recipe.edits,
    )
    if result.rows is None or not is_same_data or model.filters != before.filters:
        raise KauriError(
            "These clusters were found in other data, or after other steps. Press Start to find them again."
        )
    target = result.rows.schema.target_name
    if target != document.data.schema.target_name:
        before = before.with_target(target, run.part(0.1))
        run.warn(
            f"The target is now {'none' if target is None else wording.quoted(target)}, as it was for these clusters. "
            "If you choose another target, they are found again without it."
        )
    step = AddCluster(method=method, seed=model.origin.seed)
    return before.with_filters([*before.filters, step], run.part(0.9), strict=len(before.filters))
