"""Rows as every clusterer sees them, and the distance between them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.core import Array, Codes, Dataset, Floats, Run, Stored, cross_table, first_highest, require
from algorithms.core.arrays import divided
from algorithms.numerics.row_encoder import RowEncoder
from algorithms.numerics.space import FARTHEST, distinct, rows_per_block

PAIRS_PER_BLOCK = 250_000


@dataclass(frozen=True, eq=False)
class Points(Stored, tag="cluster-points"):
    """The squared distance of two points adds the squared differences of their numbers, and 1 for each other label."""

    numbers: Floats  # scaled by their training range, with the mean for a missing one
    codes: Codes  # the labels of all attributes are counted through, with the mode for a missing one
    weights: Floats
    label_ends: tuple[int, ...]  # where each nominal attribute's codes end
    log_scale: float = 0.0  # the sum of the logarithms of the numbers' ranges

    @staticmethod
    def of(data: Dataset, encoder: RowEncoder, run: Run) -> "Points":
        ends = label_ends_of(encoder)
        numbers, codes = np.empty((len(data), len(encoder.numeric))), np.empty((len(data), len(ends)), np.int32)
        for block in run.part(0).blocks(len(data), 4 * rows_per_block(len(encoder.numeric))):
            with np.errstate(over="ignore"):
                np.clip(encoder.numbers(data, block), -FARTHEST, FARTHEST, out=numbers[block])
        for place, (nominal, start) in enumerate(zip(encoder.nominals, (0, *ends), strict=False)):
            run.check()
            column = data.columns[nominal.attribute]
            codes[:, place] = start + np.where(column >= 0, column, nominal.fills.argmax())
        return Points(numbers, codes, data.weights.copy(), ends, float(np.log(encoder.scales).sum()))

    def check_against(self, encoder: RowEncoder) -> None:
        require(self.weights.ndim == 1 and self.label_ends == label_ends_of(encoder), "the stored rows")
        require(self.numbers.shape == (len(self), len(encoder.numeric)), "the stored numbers")
        require(self.codes.shape == (len(self), len(self.label_ends)), "the stored labels")
        require(np.isfinite(self.numbers), "the stored numbers")

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def width(self) -> int:
        return int(self.numbers.shape[1] + self.codes.shape[1])

    @property
    def label_count(self) -> int:
        return self.label_ends[-1] if self.label_ends else 0

    @property
    def label_slices(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise((0, *self.label_ends))]

    @cached_property
    def as_columns(self) -> tuple[Floats, Codes]:
        return self.numbers.T.copy(), self.codes.T.copy()

    def take(self, rows: Array | slice) -> "Points":
        return Points(self.numbers[rows], self.codes[rows], self.weights[rows], self.label_ends, self.log_scale)

    def sample(self, most: int, run: Run) -> "Points":
        return self if len(self) <= most else self.take(run.random().choice(len(self), most, replace=False))

    def merged(self, run: Run) -> "Points":
        """Equal rows as one, with the sum of their weights. The order of the rows no longer matters then."""
        table, places = distinct(np.hstack([self.numbers + 0.0, self.codes]), run)
        # Their order follows their last bits, which change with a unit. An order along a fixed direction does not.
        order = np.argsort(table @ np.random.default_rng(0).normal(size=self.width))
        numbers, codes = np.hsplit(table[order], [self.numbers.shape[1]])
        weights = np.bincount(places, self.weights).astype(np.float64)[order]
        return replace(self, numbers=numbers.copy(), codes=codes.astype(np.int32, order="C"), weights=weights)

    def with_weights(self, weights: Floats) -> "Points":
        return replace(self, weights=weights)

    def squares_to(self, others: "Points") -> Floats:
        """These rows by the others. Take many rows through `squares_in_blocks`."""
        from algorithms.unsupervised.clusters.point_kernels import squared_distances

        squares = np.empty((len(self), len(others)))
        squared_distances(self.numbers, self.codes, *others.as_columns, squares)
        return squares

    def squares_in_blocks(self, others: "Points", run: Run) -> Iterator[tuple[slice, Floats]]:
        pairs = PAIRS_PER_BLOCK * 100 // max(self.width, 100)
        for block in run.blocks(len(self), max(pairs // max(len(others), 1), 1)):
            yield block, self.take(block).squares_to(others)

    def nearest(self, others: "Points", run: Run) -> tuple[Codes, Floats]:
        """For each row, the nearest of the others, and its squared distance."""
        places, least = np.empty(len(self), np.int32), np.empty(len(self))
        for block, squares in self.squares_in_blocks(others, run):
            places[block] = squares.argmin(axis=1)
            least[block] = squares[np.arange(len(squares)), places[block]]
        return places, least

    def with_totals(self, sizes: Floats, sums: Floats, tallies: Floats) -> "Points":
        """The means and the modes of some clusters, from their weights, sums of numbers and weights of labels."""
        modes = np.empty((len(sizes), len(self.label_ends)), np.int32)
        for place, labels in enumerate(self.label_slices):
            modes[:, place] = labels.start + first_highest(tallies[:, labels], 1e-9 * float(sizes.max()))
        return Points(divided(sums, sizes[:, None], 0), modes, sizes.copy(), self.label_ends)

    def squared_error(self, clusters: Codes, count: int, run: Run) -> float:
        """The weighted sum of the squared distances from the clusters' means and modes."""
        sizes, error = np.bincount(clusters, self.weights, count), 0.0
        for column in self.numbers.T:
            run.check()
            numbers = column.copy()
            means = divided(np.bincount(clusters, self.weights * numbers, count), sizes, 0)
            error += float((self.weights * (numbers - means[clusters]) ** 2).sum())
        for codes, labels in zip(self.codes.T, self.label_slices, strict=True):
            run.check()
            tallies = cross_table(clusters, codes - labels.start, self.weights, (count, labels.stop - labels.start))
            error += float((tallies.sum(axis=1) - tallies.max(axis=1)).sum())
        return error


def label_ends_of(encoder: RowEncoder) -> tuple[int, ...]:
    return tuple(np.cumsum([len(nominal.fills) for nominal in encoder.nominals], dtype=np.int64).tolist())
