"""A result's data, target and steps as the open document again."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.core import Dataset, Run
from algorithms.meta.wrappers.filtered import Filtered
from algorithms.unsupervised.method import UnsupervisedModel
from kauri_io.reading import Reading
from workbench.state.document import Document
from workbench.state.results import Result


def training_data(result: Result, results: Sequence[Result]) -> Dataset | None:
    """A scored file does not keep it, but the result whose model scored it may still be in the list."""
    if result.recipe is None:
        return None
    if result.rows is not None:
        return result.rows
    for each in (result, *results):
        is_same = (each.source, each.recipe, each.model.schema) == (result.source, result.recipe, result.model.schema)
        if is_same and each.evaluation and each.evaluation.data is not None:
            return each.evaluation.data
    return None


def is_on_other_data(result: Result, document: Document | None) -> bool:
    """Whether it learnt from another file than the open one. A loaded model belongs to none."""
    if document is None or result.recipe is None or result.source == document.source:
        return False
    recipe = document.recipe
    return not recipe.file or (result.recipe.file, result.recipe.options.sheet) != (recipe.file, recipe.options.sheet)


def document_of(result: Result, data: Dataset, open: Document | None, run: Run) -> Document:
    """The open one itself, if it is still as it was."""
    recipe, learner = result.recipe, result.learner
    assert recipe is not None
    filters = tuple(learner.filters) if isinstance(learner, Filtered) else ()
    if isinstance(result.model, UnsupervisedModel):
        filters = result.model.filters
    data = replace(data, blocks=None)
    if open is None or open.source != result.source:
        return Document(recipe, Reading(data), result.source, (), "", data, data).refitted(filters, run)
    if open.recipe != recipe or open.data.schema.target_name != data.schema.target_name:
        return replace(open, recipe=recipe, edited=data).refitted(filters, run)
    return open if open.filters == filters else open.with_filters(filters, run)
