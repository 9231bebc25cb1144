"""Actual classes against predicted ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from algorithms.core import Column, Exhibit, Floats, Ints, Predictions, Table, cross_table


@dataclass(frozen=True, eq=False)
class Confusion(Exhibit):
    classes: Sequence[str]
    counts: Floats  # rows are actual classes
    rows_of: Callable[[int, int], Ints] | None = None  # the row numbers behind a cell
    title: str = "Confusion matrix"
    note: str = ""

    @staticmethod
    def of(predictions: Predictions, counts: Floats | None = None) -> "Confusion":
        actual, decisions, size = predictions.actual, predictions.decisions, len(predictions.classes)
        return Confusion(
            predictions.classes,
            cross_table(actual, decisions, predictions.weights, (size, size)) if counts is None else counts,
            lambda row, column: predictions.row_numbers[(actual == row) & (decisions == column)],
        )

    def table(self) -> Table:
        columns = [Column(f"Predicted {name}", self.counts[:, i], "weight") for i, name in enumerate(self.classes)]
        return Table(self.title, [Column("Actual", self.classes), *columns], self.note)
