"""A result's scored rows as a list for a file."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Dataset, Field, Ints, Run
from algorithms.evaluation.returns import places_of
from algorithms.inspection.main_reasons import MainReasons
from algorithms.inspection.reasons.rows import class_code
from algorithms.inspection.scored_list import ScoredList
from workbench.state.reasoning import reasoner_of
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
    why = _reasons(result, rows, content.reasons, run) if content.reasons else []
    kept = _as_in_the_file(data, result) if content.keep_columns else None
    return ScoredList.of(predictions, rows, kept, ranked, why)


def _reasons(result: Result, rows: Ints, count: int, run: Run) -> list[Field]:
    """Each row's are those of the model that scored it."""
    predictions, tested, budget = result.predictions, result.tested, result.model.origin.budget
    assert predictions is not None and tested is not None
    label = budget.positive if budget else None
    main = MainReasons(len(rows), count, result.model.schema.target, label)
    folds = np.zeros(len(rows), np.int32) if predictions.folds is None else predictions.folds[rows]
    absent = result.new_file.allow_absent if result.new_file else ()
    in_data = places_of(predictions.row_numbers[rows], tested)
    for fold in np.unique(folds).tolist():
        places = np.flatnonzero(folds == fold)
        part = run.part(len(places) / len(rows), quiet=True)
        model = result.scorer(int(rows[places[0]]), part.part(0))
        cases = model.conformed(tested.take(in_data[places]), part.part(0), absent)
        main.add(places, reasoner_of(result, model, part.part(0)).reasons(cases, part, class_code(model, label)))
    return main.fields()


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
