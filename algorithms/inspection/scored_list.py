"""Predictions as a list to hand on: with the file's own columns, ranked, and with each row's main reasons."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from algorithms.core import Dataset, Field, Ints, KauriError, Model, Predictions, Run
from algorithms.core.dataset import frame_of
from algorithms.core.frames import Data, as_dataset
from algorithms.core.run import resolve
from algorithms.core.schema import distinct_names
from algorithms.evaluation.returns import places_of
from algorithms.inspection.main_reasons import MainReasons
from algorithms.inspection.ranking import RankedRows, budget_for
from algorithms.inspection.reasons.rows import reasons as reasons_of

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class ScoredList:
    columns: Sequence[Field]

    @staticmethod
    def of(
        predictions: Predictions, rows: Ints, kept: Dataset | None, ranked: RankedRows | None, reasons: Sequence[Field]
    ) -> "ScoredList":
        """Of the predictions at the places `rows`. The columns of `kept` stand in for the identifiers and `actual`."""
        listed = predictions.take(rows)
        ranks = [(attribute, values[rows]) for attribute, values in ranked.fields()] if ranked else []
        own = list(listed.identifiers)
        row_numbers, *answers = replace(listed, identifiers=()).fields()
        if kept is not None:
            own = kept.take(places_of(listed.row_numbers, kept)).fields()
            answers = [field for field in answers if field[0].name != "actual"]
        taken = [attribute.name for attribute, _ in (row_numbers, *ranks, *answers, *reasons)]
        names = distinct_names((attribute.name for attribute, _ in own), taken)
        own = [(replace(attribute, name=name), values) for name, (attribute, values) in zip(names, own, strict=True)]
        return ScoredList([row_numbers, *own, *ranks, *answers, *reasons])

    def __len__(self) -> int:
        return len(self.columns[0][1])

    def __repr__(self) -> str:
        return f"<Scored list of {len(self):,} rows>"

    def fields(self) -> list[Field]:
        return list(self.columns)

    def to_frame(self) -> "pandas.DataFrame":
        return frame_of(self.columns)


def scored_list(
    model: Model,
    data: Data,
    run: Run | None = None,
    *,
    keep_columns: bool = False,
    reasons: int = 0,
    top: int | None = None,
    positive: str | None = None,
    allow_absent: Collection[str] = (),
) -> ScoredList:
    """Score every row, as a list for `kauri_io.write`.

    `keep_columns` keeps all the data's own columns, and `reasons` adds so many main reasons to each row.
    `top` gives only so many rows, the best first: those most likely to be of the class `positive`, or with the highest
    predicted number. Without `top`, a model that has a budget ranks all the rows and marks the chosen ones.
    """
    run = resolve(run)
    if reasons < 0:
        raise KauriError(f"The number of reasons must be a whole number of at least 0, not {reasons}.")
    if positive is not None and top is None:
        raise KauriError("The class is only used to rank the rows, so also give the number of top rows that you want.")
    budget = model.origin.budget if top is None else budget_for(model, top, positive)
    table = as_dataset(data, run)
    predictions = model.predict(table, run.part(0.2 if reasons else 1), allow_absent=allow_absent)
    ranked = RankedRows.of(model, predictions, table, budget, run) if budget or top else None
    rows = ranked.order[:top] if ranked else np.arange(len(table))
    why: list[Field] = []
    if reasons:
        label = budget.positive if budget else None
        found = reasons_of(model, table.take(rows), run.part(0.8, quiet=True), label=label, allow_absent=allow_absent)
        main = MainReasons(len(rows), min(reasons, len(found.attributes)), model.schema.target, label)
        main.add(np.arange(len(rows)), found)
        why = main.fields()
    return ScoredList.of(predictions, rows, table if keep_columns else None, ranked, why)
