"""How a model's answer moves with one input, while each row keeps its other values (Friedman, 2001)."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Attribute, Dataset, Floats, KauriError, Model, Run, wording
from algorithms.inspection.answers import cells_per_row, with_values

MOST_NUMBERS = 25
MOST_LABELS = 40
MOST_ROWS = 1000
CELLS_PER_CALL = 1_000_000


@dataclass(frozen=True, eq=False)
class Dependence:
    attribute: Attribute
    grid: Array  # the values that were tried: numbers, or the codes of labels
    curves: Floats  # rows by values: the number, or the probability of one class
    means: Floats  # by value
    label: str  # that class; empty for a number

    @property
    def values(self) -> list[float | str]:
        """Labels and dates are text."""
        numbers = self.grid.tolist()
        return numbers if self.attribute.kind == "numeric" else [self.attribute.text(each) for each in numbers]


def some_rows(rows: Dataset, most: int, run: Run) -> Dataset:
    return rows if len(rows) <= most else rows.take(np.sort(run.random().permutation(len(rows))[:most]))


def grid_of(rows: Dataset, index: int, most_numbers: int = MOST_NUMBERS, most_labels: int = MOST_LABELS) -> Array:
    """Values that occur: the commonest labels, or numbers at even steps of rank."""
    attribute, known = rows.schema[index], rows.columns[index][rows.known(index)]
    if not len(known):
        raise KauriError(f"{wording.quoted(attribute.name)} is missing in every row.")
    distinct, counts = np.unique(known, return_counts=True)
    if attribute.is_coded:
        return np.sort(distinct[np.argsort(-counts, kind="stable")[:most_labels]])
    if len(distinct) <= most_numbers:
        return distinct
    # A curve has its ends near those of the data. A few curves keep away from them.
    margin = 0.01 if most_numbers >= MOST_NUMBERS else 0.1
    ranks = np.linspace(margin, 1 - margin, most_numbers)
    grid = np.unique(np.quantile(known, ranks, method="nearest"))
    if len(grid) <= most_numbers // 2:  # one value fills most rows
        grid = np.union1d(grid, np.quantile(distinct, ranks[::2], method="nearest"))
    return grid


def dependence_on(model: Model, rows: Dataset, index: int, grid: Array, output: int, run: Run) -> Dependence:
    """The rows are in the model's own columns."""
    curves = np.empty((len(grid), len(rows)))
    for block in run.blocks(len(grid), max(CELLS_PER_CALL // (len(rows) * cells_per_row(model, rows)), 1)):
        copies = rows.take(np.tile(np.arange(len(rows)), len(grid[block])))
        scores = model.score(with_values(copies, {index: grid[block].repeat(len(rows))}), run.part(0, quiet=True))
        curves[block] = scores[:, output].reshape(-1, len(rows))
    label = model.schema.classes[output] if model.schema.classes else ""
    means = np.average(curves, axis=1, weights=rows.weights if rows.weights.any() else None)
    return Dependence(rows.schema[index], grid, curves.T, means, label)
