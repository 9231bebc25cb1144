"""Run a method without a target on the open data."""

from typing import Any

from algorithms.core import Run
from algorithms.unsupervised.method import Unsupervised
from workbench.state.document import Document
from workbench.state.results import Result


def discover(document: Document, method: Unsupervised[Any], target: str | None, run: Run) -> Result:
    """Behind the document's steps, which see the data with this target, whatever the Target box holds."""
    is_own_target = target == document.data.schema.target_name
    data = document.data if is_own_target else document.edited.with_target(target)
    model = method.fit(data, run, filters=document.filters)
    return Result(model=model, rows=data, warnings=run.warnings, recipe=document.recipe, source=document.source)
