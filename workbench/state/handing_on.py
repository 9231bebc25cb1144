"""A result's scored rows as a list for a file."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Dataset, Field, Ints, Run
from algorithms.inspection.scored_list import ScoredList
from workbench.state.results import Result


@dataclass(frozen=True)
class ListContent:
    keep_columns: bool = False
    reasons: int = 0


def list_of(result: Result, rows: Ints | None, content: ListContent, run: Run) -> ScoredList:
    """`rows` are places among the predictions, in the order on screen. Without it: all, ranked if they can be."""
    predictions, data, ranked = result.predictions, result.raw_rows, result.ranked(run)
    assert predictions is not None and data is not None
    if rows is None:
        rows = ranked.order if ranked else np.arange(len(predictions))
    why: list[Field] = []
    kept = _as_in_the_file(data, result) if content.keep_columns else None
    return ScoredList.of(predictions, rows, kept, ranked, why)


def _as_in_the_file(data: Dataset, result: Result) -> Dataset:
    """Columns that were mapped to the model's get their own names back."""
    renames = result.new_file.renames if result.new_file else {}
    own_names = {new: old for old, new in renames.items() if old not in data.schema.names}
    changes = {
        index: (replace(attribute, name=own_names[attribute.name]), values)
        for index, (attribute, values) in enumerate(data.fields())
        if attribute.name in own_names
    }
    return data.with_fields(changes)
