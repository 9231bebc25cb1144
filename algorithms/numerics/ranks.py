"""The one place where a column is sorted and ranked. Each grower packs the result as its kernels read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Codes, Dataset, Floats, Ints, Run


class Ranking(NamedTuple):
    order: Ints  # the rows by rising value, and then those without a value
    ranks: Codes  # of the rows with a value, in that order; equal values share one
    distinct: Floats  # by rank

    @staticmethod
    def of(values: Floats, order: Ints | None = None) -> "Ranking":
        order = _sorting(values) if order is None else order
        rising_values = values.take(order[: len(values) - np.count_nonzero(np.isnan(values))])
        is_new = np.ones(len(rising_values), np.bool_)
        np.not_equal(rising_values[1:], rising_values[:-1], out=is_new[1:])
        ranks = np.cumsum(is_new, dtype=np.int32)
        ranks -= 1
        return Ranking(order, ranks, rising_values.compress(is_new))

    @property
    def known(self) -> Ints:
        return self.order[: len(self.ranks)]

    @property
    def missing(self) -> Ints:
        return self.order[len(self.ranks) :]

    def by_row(self, missing_rank: int = -1) -> Codes:
        ranks = np.full(len(self.order), missing_rank, np.int32)
        ranks[self.known] = self.ranks
        return ranks


def ranking(data: Dataset, index: int) -> Ranking:
    """Labels rank by their codes."""
    return Ranking.of(data.numbers(index), rising(data, index))


def _sorting(values: Floats) -> Ints:
    return np.argsort(np.where(np.isnan(values), np.inf, values))  # NaN would turn off numpy's fast sort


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
    return _sorting(data.numbers(index))


class SharedSort:
    """One sort for all the trees of an ensemble: a sample's order is that of all rows, less those left out."""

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
