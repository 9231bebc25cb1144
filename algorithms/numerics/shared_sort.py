"""One sort for all the trees of an ensemble: a sample's order is that of all rows, less those left out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Dataset, Floats, Run


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _SortedSample(Dataset):
    # By index: the column as it was sampled, in case it has been replaced since, and the order of all rows.
    orders: Mapping[int, tuple[Array, Array]]
    positions: Array  # by row of the whole: its position in the sample, or -1


def rising(data: Dataset, index: int) -> Array:
    """The positions of the rows by rising value, with the nulls last."""
    if isinstance(data, _SortedSample) and index in data.orders:
        column, order = data.orders[index]
        if column is data.columns[index]:
            positions = data.positions.take(order)
            return positions.compress(positions >= 0)
    values = data.numbers(index)
    return np.argsort(np.where(np.isnan(values), np.inf, values))  # NaN would turn off numpy's fast sort


class SharedSort:
    def __init__(self, data: Dataset, run: Run) -> None:
        numeric, run = data.schema.numeric_inputs, run.for_rows(len(data))
        self._data = data
        self._orders = dict(zip(numeric, run.map(lambda index, _: rising(data, index), numeric), strict=True))

    def sample(self, weights: Floats) -> Dataset:
        """The rows of a weight above 0, under those weights."""
        kept = weights > 0
        rows = self._data.with_weights(weights).take(kept)
        orders = {index: (rows.columns[index], order) for index, order in self._orders.items()}
        positions = np.where(kept, np.cumsum(kept) - 1, -1)
        fields = rows.schema, rows.columns, rows.weights, rows.row_numbers, rows.name, rows.blocks
        return _SortedSample(*fields, orders=orders, positions=positions)
