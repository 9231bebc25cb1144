"""Pearson's correlation between two attributes of any kinds, without its sign.

A nominal attribute stands for one indicator for each label, and their correlations are averaged by the labels'
shares (Hall, 2000). A missing value counts as the mean or the commonest label.
"""

from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Dataset, Floats, Ints, shares, stats

LARGEST_TABLE = 100_000  # cells; in a larger one, only the filled cells are looked at


class CodedColumn(NamedTuple):
    values: Array  # standardized numbers, or codes
    label_shares: Floats | None  # None for a number

    @staticmethod
    def of(data: Dataset, index: int) -> "CodedColumn":
        column, known = data.columns[index], data.known(index)
        if data.schema[index].is_coded:
            codes = np.where(known, column, data.counts(index).argmax() if known.any() else 0)
            return CodedColumn(codes, np.bincount(codes, shares(data.weights)).astype(np.float64))
        mean, deviation = stats.mean_and_deviation(column, data.weights)
        if not deviation > 0:
            return CodedColumn(np.zeros(len(data)), None)
        standard = np.where(known, column / deviation - mean / deviation, 0)
        return CodedColumn(standard / np.sqrt(np.average(np.square(standard), weights=data.weights)), None)


def correlation(first: CodedColumn, second: CodedColumn, portions: Floats) -> float:
    """`portions` are the rows' weights, and add up to 1."""
    if first.label_shares is None:
        if second.label_shares is not None:
            return correlation(second, first, portions)
        return abs(float((portions * first.values * second.values).sum()))
    first_factors = _factors(first.label_shares)
    if second.label_shares is None:
        return float(first_factors @ np.abs(np.bincount(first.values, portions * second.values)))
    second_factors = _factors(second.label_shares)
    rows, columns, joint = filled_cells(first.values, second.values, portions)
    expected = first.label_shares[rows] * second.label_shares[columns]
    if_all_empty = (first_factors @ first.label_shares) * (second_factors @ second.label_shares)
    beyond_empty = (first_factors[rows] * second_factors[columns]) @ (np.abs(joint - expected) - expected)
    return max(float(if_all_empty + beyond_empty), 0.0)


def filled_cells(first: Array, second: Array, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """Of the cross table of two columns of codes: the row, the column and the weight of each cell that has any."""
    width = int(second.max(initial=0)) + 1
    keys = first.astype(np.int64) * width + second
    if keys.max(initial=0) < LARGEST_TABLE:
        sums = np.bincount(keys, weights)
        cells = np.flatnonzero(sums)
        sums = sums[cells]
    else:
        cells, places = np.unique(keys, return_inverse=True)
        sums = np.bincount(places, weights)
    return cells // width, cells % width, sums.astype(np.float64)


def _factors(label_shares: Floats) -> Floats:
    """Each label's share, over the deviation of its indicator."""
    rest = 1 - label_shares
    factors: Floats = np.sqrt(np.divide(label_shares, rest, out=np.zeros(len(rest)), where=rest > 1e-12))
    return factors
