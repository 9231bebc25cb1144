"""Explain any model, in the raw columns and the target's own units."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from algorithms.core import Dataset, KauriError, Model, Run, wording
from algorithms.core.frames import Data, as_dataset
from algorithms.core.run import resolve
from algorithms.inspection.answers import in_model_columns, output_of_interest, with_all_inputs
from algorithms.inspection.cases import Turn, input_index, smallest_turn, typical_case, with_typed
from algorithms.inspection.dependence import MOST_ROWS, Dependence, dependence_on, grid_of, some_rows
from algorithms.inspection.failures import Failures, failures_of
from algorithms.inspection.importance import Importance, ModelWithRows, shuffling_importance
from algorithms.inspection.reasons.rows import Reasoner, Reasons, background_for, class_code, reasons

__all__ = ["dependence", "drivers", "reasons", "what_if", "where_it_fails"]


@dataclass(frozen=True, eq=False)
class WhatIf:
    decision: str | float  # the class or the number
    reasons: Reasons  # of one row
    turn: Turn | None  # None for a number, and if no small change turns the decision


def drivers(model: Model, data: Data, run: Run | None = None, *, allow_absent: Collection[str] = ()) -> Importance:
    """How much the model's loss on these rows rises when each input is shuffled."""
    run = resolve(run)
    table = _held_out(model, data, run, allow_absent)
    return shuffling_importance([ModelWithRows(model, in_model_columns(model, table, run, allow_absent))], run)


def where_it_fails(model: Model, data: Data, run: Run | None = None, *, allow_absent: Collection[str] = ()) -> Failures:
    """The segments of these rows in which the model errs most."""
    run = resolve(run)
    table = _held_out(model, data, run, allow_absent)
    predictions = model.predict(table, run.part(0.5), allow_absent=allow_absent)
    return failures_of(predictions, with_all_inputs(model, table, run, allow_absent), run.part(0.5))


def dependence(
    model: Model,
    data: Data,
    attribute: str,
    run: Run | None = None,
    *,
    label: str | None = None,
    allow_absent: Collection[str] = (),
) -> Dependence:
    """The mean answer for these rows at each value of one input. For a class it is that of `label`, or the rarest."""
    run = resolve(run)
    index, code, table = input_index(model, attribute), class_code(model, label), as_dataset(data, run)
    model.conformed(table, run, allow_absent)  # for its warnings
    rows = with_all_inputs(model, table, run, allow_absent)
    output = output_of_interest(model) if code is None else code
    return dependence_on(model, some_rows(rows, MOST_ROWS, run), index, grid_of(rows, index), output, run)


def what_if(
    model: Model,
    values: Mapping[str, object],
    data: "Data | None" = None,
    row: int = 0,
    run: Run | None = None,
    *,
    label: str | None = None,
    allow_absent: Collection[str] = (),
) -> WhatIf:
    """For the row of `data` at that position, or else for a typical case, with these values in the place of its own."""
    run = resolve(run)
    rows = None if data is None else model.conformed(as_dataset(data, run), run, allow_absent)
    if rows is not None and not 0 <= row < len(rows):
        raise KauriError(f"There is no row {row + 1} among {wording.count(len(rows), 'row')}.")
    reasoner, code, schema = Reasoner(model, background_for(model, rows), run), class_code(model, label), model.schema
    texts = {input_index(model, name): "" if value is None else str(value) for name, value in values.items()}
    case = typical_case(reasoner.background) if rows is None else rows.take(slice(row, row + 1))
    case = with_typed(case, texts)
    untyped = [schema[index].name for index in sorted(model.uses()) if index not in texts]
    if rows is None and untyped:
        run.warn(f"The new row has typical values for {wording.listing(untyped)}, because you gave none.")
    (decision,), found = model.predict(case, run.part(0)).decisions, reasoner.reasons(case, run, code)
    turn = smallest_turn(model, case, reasoner.background, found.largest_inputs(0), run, code)
    return WhatIf(schema.target.text(decision) if schema.classes else float(decision), found, turn)


def _held_out(model: Model, data: Data, run: Run, allow_absent: Collection[str]) -> Dataset:
    table, origin = as_dataset(data, run), model.origin
    model.conformed(table, run, allow_absent)  # for its warnings
    labelled = len(in_model_columns(model, table, run, allow_absent))
    if not labelled:
        target = wording.quoted(model.schema.target.name)
        raise KauriError(f"This needs rows with a known value of the target {target}, but the data has none.")
    if (table.name, labelled) == (origin.data, origin.rows):
        run.warn(
            "These seem to be the model's training rows. Its errors on them are too small, and even a useless "
            "attribute can look important. Use rows that it has not seen."
        )
    return table
