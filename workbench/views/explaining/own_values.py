"""The scored rows' own values, beside their predictions."""

from dataclasses import replace

import numpy as np

from algorithms.core import Column, Dataset, Predictions, Table
from algorithms.core.schema import distinct_names

MOST_COLUMNS = 300


def rows_behind(predictions: Predictions, tested: Dataset) -> Dataset:
    """One row for each prediction."""
    if np.array_equal(predictions.row_numbers, tested.row_numbers):
        return tested
    order = np.argsort(tested.row_numbers, kind="stable")
    return tested.take(order[np.searchsorted(tested.row_numbers, predictions.row_numbers, sorter=order)])


def with_own_values(table: Table, predictions: Predictions, tested: Dataset) -> Table:
    """`table` has a row for each prediction, and shows the identifiers and the target already."""
    shown = {predictions.target.name, *(attribute.name for attribute, _ in predictions.identifiers)}
    fields = [field for field in rows_behind(predictions, tested).fields() if field[0].name not in shown][:MOST_COLUMNS]
    titles = distinct_names((attribute.name for attribute, _ in fields), (column.title for column in table.columns))
    own = [Column.of(attribute, values, title) for (attribute, values), title in zip(fields, titles, strict=True)]
    return replace(table, columns=[*table.columns, *own])
