"""The likelihood of one attribute's value in each class."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core import (
    Array,
    Attribute,
    Dataset,
    Floats,
    Ints,
    Schema,
    Stored,
    cross_table,
    require,
    require_amounts,
    require_shape,
    shares,
    wording,
)
from algorithms.numerics.binning import bin_codes, interval_labels
from algorithms.numerics.cut_points import equal_width


class NumbersByClass(NamedTuple):
    """An attribute's known numbers, one class after another."""

    values: Floats
    weights: Floats
    sizes: Ints  # rows by class
    unweighted: bool  # every weight is 1

    def masses(self) -> Floats:
        return self.sizes.astype(np.float64) if self.unweighted else self._sums(self.weights)

    def weighted_sums(self, amounts: Floats) -> Floats:
        return self._sums(amounts if self.unweighted else amounts * self.weights)

    def _sums(self, amounts: Floats) -> Floats:
        sums, present = np.zeros(len(self.sizes)), self.sizes > 0
        sums[present] = np.add.reduceat(amounts, (np.cumsum(self.sizes) - self.sizes)[present])
        return sums


class ByClass:
    """Orders the rows once, since sums over slices are several times quicker than scattered ones."""

    def __init__(self, data: Dataset) -> None:
        self._data, classes = data, len(data.schema.classes)
        self._order = np.argsort(data.target.astype(np.min_scalar_type(classes)), kind="stable")
        self._weights, self._sizes = data.weights[self._order], np.bincount(data.target, minlength=classes)
        self._unweighted = bool((data.weights == 1).all())

    def sample(self, index: int) -> NumbersByClass:
        column = self._data.columns[index]
        nulls = np.flatnonzero(np.isnan(column))  # first, since reading in order brings the column into the cache
        values = column.take(self._order)
        if not len(nulls):
            return NumbersByClass(values, self._weights, self._sizes, self._unweighted)
        known, lacking = ~np.isnan(values), np.bincount(self._data.target[nulls], minlength=len(self._sizes))
        return NumbersByClass(values[known], self._weights[known], self._sizes - lacking, self._unweighted)


@dataclass(frozen=True, eq=False)
class Density(Stored):
    attribute: int

    def logs(self, column: Array) -> Floats:
        """Classes by rows: the log likelihoods, and 0 where the value is missing."""
        raise NotImplementedError

    def is_evidence(self, case: Dataset) -> bool:
        """Whether this one row's value says anything."""
        return bool(case.known(self.attribute)[0])

    def factor_texts(self, column: Array) -> list[str]:
        """By class: the likelihood of the one known value in `column`."""
        return [wording.number(factor) for factor in np.exp(self.logs(column)[:, 0])]

    def figures(self, attribute: Attribute) -> list[list[str]]:
        """Rows of the model's printed table: a label, then a cell per class."""
        raise NotImplementedError

    def check_against(self, schema: Schema) -> None:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class NumberDensity(Density):
    low: float  # the training range; 0 to 0 where no value was known
    high: float

    def curve(self, label: int) -> tuple[Floats, Floats]:
        """Values, and the class's probability per unit at them."""
        raise NotImplementedError

    def cell(self, value: float) -> tuple[float, float]:
        """Where on the curves this value is read, and the width whose probability is its likelihood."""
        raise NotImplementedError

    def check_against(self, schema: Schema) -> None:
        require(self.attribute in schema.numeric_inputs, "a numeric attribute")
        require(-np.inf < self.low <= self.high < np.inf, "a range")


@dataclass(frozen=True, eq=False)
class LabelCounts(Density, tag="label-counts"):
    counts: Floats  # classes by labels, with the prior count added

    def check_against(self, schema: Schema) -> None:
        require(self.attribute in schema.nominal_inputs, "a nominal attribute")
        self.check_counts(schema, len(schema[self.attribute].values))

    def check_counts(self, schema: Schema, labels: int) -> None:
        require_shape(self.counts, (len(schema.classes), labels), "a table")
        require_amounts(self.counts, "a count")

    def logs(self, column: Array) -> Floats:
        with np.errstate(divide="ignore"):
            table = np.pad(np.log(shares(self.counts)), ((0, 0), (0, 1)))
        return table.take(column, axis=1)

    def factor_texts(self, column: Array) -> list[str]:
        fractions = zip(self.counts[:, column[0]], self.counts.sum(axis=1), super().factor_texts(column), strict=True)
        return [
            f"{wording.number(part)}/{wording.number(whole)} = {text}" if whole else text
            for part, whole, text in fractions
        ]

    def figures(self, attribute: Attribute) -> list[list[str]]:
        rows = zip([*attribute.values, "[total]"], [*self.counts.T, self.counts.sum(axis=1)], strict=True)
        return [[label, *map(wording.half_up, counts)] for label, counts in rows]


@dataclass(frozen=True, eq=False)
class Histogram(NumberDensity, tag="histogram"):
    """Equal ranges, counted as labels are. The outer two reach past the training range."""

    cuts: Floats
    counts: Floats  # classes by bins, with the prior count added

    @staticmethod
    def fit(data: Dataset, index: int, bins: int, prior_count: float) -> "Histogram":
        column = data.columns[index]
        cuts = equal_width(column, bins)
        shape = len(data.schema.classes), len(cuts) + 1
        counts = cross_table(data.target, bin_codes(column, cuts), data.weights, shape) + prior_count
        low, high = np.nan_to_num([np.fmin.reduce(column), np.fmax.reduce(column)]).tolist()
        return Histogram(index, low, high, cuts, counts)

    def check_against(self, schema: Schema) -> None:
        super().check_against(schema)
        require(self.cuts.ndim == 1 and (self.cuts[1:] > self.cuts[:-1]).all(), "a list of cuts")
        self._bins.check_counts(schema, len(self.cuts) + 1)

    def logs(self, column: Array) -> Floats:
        return self._bins.logs(bin_codes(column, self.cuts))

    def factor_texts(self, column: Array) -> list[str]:
        return self._bins.factor_texts(bin_codes(column, self.cuts))

    def figures(self, attribute: Attribute) -> list[list[str]]:
        return self._bins.figures(self.binned(attribute))

    def curve(self, label: int) -> tuple[Floats, Floats]:
        edges = [self.low, *self.cuts, self.high] if len(self.cuts) else [self.low - 0.5, self.high + 0.5]
        return np.repeat(edges, 2), np.pad(np.repeat(shares(self.counts[label]), 2), 1) / self._width

    def cell(self, value: float) -> tuple[float, float]:
        return value, self._width

    @property
    def _width(self) -> float:
        return (self.high / (len(self.cuts) + 1) - self.low / (len(self.cuts) + 1)) or 1.0

    @property
    def _bins(self) -> LabelCounts:
        return LabelCounts(self.attribute, self.counts)

    def binned(self, attribute: Attribute) -> Attribute:
        return Attribute(attribute.name, "nominal", interval_labels(attribute, self.cuts))
