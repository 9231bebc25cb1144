"""The terms of an additive model: tables of scores, by the bins of one input or of two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core import Array, Floats, Ints, Stored, require, require_amounts, require_shape
from algorithms.numerics.byte_bins import ByteBins, Bytes


@dataclass(frozen=True, eq=False)
class TermGrid(Stored, tag="additive-grid"):
    """Which cell of a term a row falls in. A pair merges the bins of its inputs, and keeps missing values first."""

    columns: tuple[int, ...]
    places: tuple[Ints, ...]  # for each of those: by bin, its place along that side

    @staticmethod
    def single(bins: ByteBins, column: int) -> "TermGrid":
        return TermGrid((column,), (np.arange(bins.sizes[column]),))

    def check_against(self, bins: ByteBins) -> None:
        require(len(self.columns) == len(self.places) in (1, 2), "a term")
        for column, places in zip(self.columns, self.places, strict=True):
            require(0 <= column < len(bins), "a term's input")
            require_shape(places, (int(bins.sizes[column]),), "a term's bins")
            require((places >= 0) & (places < len(places)), "a term's bins")

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(int(places.max()) + 1 for places in self.places)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def cells(self, by_column: Bytes) -> Array:
        first, *others = (places[by_column[column]] for column, places in zip(self.columns, self.places, strict=True))
        return np.asarray(first * self.shape[1] + others[0] if others else first)


@dataclass(frozen=True, eq=False)
class AdditiveTerm(Stored, tag="additive-term"):
    grid: TermGrid
    values: Floats  # cells by outputs; their mean over the training rows is 0
    errors: Floats  # their standard errors
    weight: Floats  # by cell, of the training rows

    def check_against(self, bins: ByteBins, outputs: int) -> None:
        self.grid.check_against(bins)
        require_shape(self.weight, (self.grid.size,), "a term's rows")
        require_amounts(self.weight, "a term's rows")
        require(self.weight.any(), "a term's rows")
        for table in (self.values, self.errors):
            require_shape(table, (self.grid.size, outputs), "a term")
            require(np.isfinite(table), "a term")

    @property
    def strength(self) -> float:
        """How far it moves the score of the average training row."""
        return float(np.abs(self.values).mean(axis=1) @ self.weight / self.weight.sum())


def first_cells(grids: Sequence[TermGrid]) -> Ints:
    """Where each term starts when all lie end to end, and where the last one ends."""
    return np.cumsum([0, *(grid.size for grid in grids)])


def all_cells(grids: Sequence[TermGrid], by_column: Bytes) -> Array:
    """Rows by terms."""
    cells = np.empty((by_column.shape[1], len(grids)), np.uint32)
    for term, (grid, first) in enumerate(zip(grids, first_cells(grids), strict=False)):
        cells[:, term] = first + grid.cells(by_column)
    return cells
