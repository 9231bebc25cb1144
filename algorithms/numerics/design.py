"""The encoded training rows as a matrix with centred columns, and the way back from its coefficients to an equation."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Literal, NamedTuple

import numpy as np

from algorithms.core import Codes, Dataset, Floats, Ints, KauriError, Option, Run
from algorithms.numerics.linear_form import NUMBER, LinearForm
from algorithms.numerics.row_encoder import MissingLabel, RowEncoder

Ridge = Annotated[
    float,
    Option(
        "The penalty on large coefficients (on their squares, after standardising).",
        low=1e-12,
        high=1e12,
        sweep=(1e-8, 10),
    ),
]
LARGEST_SIDE = 4_000  # of the square matrix that is decomposed: the columns, or the rows if they are fewer
_BLOCK_CELLS = 2**20
_SPARSE_SHARE = 0.1
_QUICK_WORK = 300**3  # a decomposition this small is over before anyone could stop it
_NOISE = 1e-13  # eigenvalues this far below the largest are rounding errors


class Axes(NamedTuple):
    """The directions in which the columns vary, with the weighted sum of squares along each."""

    directions: Floats  # columns by axes
    squares: Floats

    @property
    def whitening(self) -> Floats:
        """From coefficients on axes of unit sum of squares to coefficients on the columns."""
        return self.directions / np.sqrt(self.squares)


class _Nominal(NamedTuple):
    attribute: int
    columns: slice
    lines: Floats  # as in `EncodedLabels`
    label_line: Ints
    row_line: Ints
    counts: Floats
    fills: Floats


class _DenseNumbers:
    def __init__(self, encoder: RowEncoder, data: Dataset, run: Run) -> None:
        self._matrix = np.empty((len(data), len(encoder.numeric)))
        for rows in run.blocks(len(data), max(_BLOCK_CELLS // max(encoder.width, 1), 512)):
            self._matrix[rows] = encoder.numbers(data, rows)

    def take(self, rows: slice) -> Floats:
        return self._matrix[rows]

    def times(self, coefficients: Floats) -> Floats:
        return self._matrix @ coefficients

    def sums(self, amounts: Floats) -> Floats:
        return self._matrix.T @ amounts


class _SparseNumbers:
    """Numbers that are mostly 0, such as counts of words. Centring would fill them in, so it is done on each use."""

    def __init__(self, encoder: RowEncoder, data: Dataset, run: Run) -> None:
        from scipy.sparse import csc_array

        rows, values = [], []
        for index, mean, scale in zip(encoder.numeric.tolist(), encoder.means, encoder.scales, strict=True):
            run.check()
            rows.append(np.flatnonzero(data.columns[index] != 0))
            column = data.columns[index][rows[-1]]
            values.append(np.where(np.isnan(column), mean, column) / scale)
        layout = np.concatenate(values), np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        self._matrix = csc_array(layout, shape=(len(data), len(rows))).tocsr()
        self._centres = encoder.centres / encoder.scales

    def take(self, rows: slice) -> Floats:
        return np.asarray(self._matrix[rows].toarray() - self._centres)

    def times(self, coefficients: Floats) -> Floats:
        return np.asarray(self._matrix @ coefficients - self._centres @ coefficients)

    def sums(self, amounts: Floats) -> Floats:
        return np.asarray(self._matrix.T @ amounts - np.outer(self._centres, amounts.sum(axis=0)))


def _numbers(encoder: RowEncoder, data: Dataset, run: Run) -> _DenseNumbers | _SparseNumbers:
    cells = len(data) * len(encoder.numeric)
    if cells > _BLOCK_CELLS:
        filled = sum(np.count_nonzero(data.columns[index] != 0) for index in encoder.numeric.tolist())
        if filled < _SPARSE_SHARE * cells:
            return _SparseNumbers(encoder, data, run.part(0))
    return _DenseNumbers(encoder, data, run.part(0))


class DesignMatrix:
    """Indicators are looked up rather than stored, so that many labels cost no memory per row."""

    def __init__(
        self, data: Dataset, run: Run, null_label: MissingLabel, scaling: Literal["standard", "numbers"] = "standard"
    ) -> None:
        self.data = data
        self.encoder = RowEncoder.of(data, run, scaling, null_label)
        self.width = self.encoder.width
        self._numeric = self.encoder.numeric
        self._numbers = _numbers(self.encoder, data, run)
        self._nominals: list[_Nominal] = []
        start = len(self._numeric)
        for labels in self.encoder.nominals:
            index, columns = labels.attribute, slice(start, start + len(labels.indicated))
            row_line = labels.line_of[data.columns[index]]
            self._nominals.append(
                _Nominal(index, columns, labels.lines, labels.line_of[:-1], row_line, data.counts(index), labels.fills)
            )
            start = columns.stop

    def blocks(self, run: Run, widest: int = 0) -> Iterator[tuple[slice, Floats]]:
        """The matrix, a few rows at a time. `widest` is the width of whatever the caller makes of a block."""
        for rows in run.blocks(len(self.data), max(_BLOCK_CELLS // max(self.width, widest, 1), 64)):
            parts = [nominal.lines[nominal.row_line[rows]] for nominal in self._nominals]
            yield rows, np.hstack([self._numbers.take(rows), *parts]) if parts else self._numbers.take(rows)

    def times(self, coefficients: Floats) -> Floats:
        """The matrix times a table of columns by outputs."""
        product = self._numbers.times(coefficients[: len(self._numeric)])
        for nominal in self._nominals:
            product += (nominal.lines @ coefficients[nominal.columns])[nominal.row_line]
        return product

    def sums(self, amounts: Floats) -> Floats:
        """The transposed matrix times a table of rows by outputs."""
        parts = [self._numbers.sums(amounts)]
        for nominal in self._nominals:
            by_line = [np.bincount(nominal.row_line, column, len(nominal.lines)) for column in amounts.T]
            parts.append(nominal.lines.T @ np.transpose(by_line))
        return np.vstack(parts)

    def squares(self, run: Run) -> Floats:
        """By column: its weighted sum of squares."""
        weights = self.data.weights
        return sum((weights[rows] @ np.square(block) for rows, block in self.blocks(run)), np.zeros(self.width))

    def terms_by_attribute(self) -> dict[int, int]:
        """One for a number, and for a nominal one fewer than the labels that it tells apart."""
        terms = dict.fromkeys(self._numeric.tolist(), 1)
        for nominal in self._nominals:
            terms[nominal.attribute] = len(np.unique(nominal.label_line[nominal.counts > 0])) - 1
        return terms

    def axes(self, run: Run) -> Axes:
        roots = np.sqrt(self.data.weights)[:, None]
        return principal_axes((block * roots[rows] for rows, block in self.blocks(run)), self.shape, _NOISE, run)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.data), self.width

    def per_unit(self, coefficients: Floats) -> Floats:
        """From columns to a form's terms: per unit of a number, or against an attribute's first label in use."""
        parts = [coefficients[: len(self._numeric)] / self.encoder.scales[:, None]]
        for nominal in self._nominals:
            effects = (nominal.lines @ coefficients[nominal.columns])[nominal.label_line]
            parts.append(effects - effects[np.argmax(nominal.counts > 0)])
        return np.vstack(parts)[self._term_order]

    def form(self, coefficients: Floats, average: Floats) -> LinearForm:
        """`average` holds the scores of a row at the columns' means."""
        labels = [np.full(len(self._numeric), NUMBER)]
        means, deviations, fills = [self.encoder.means], [self.encoder.deviations], [self.encoder.means]
        total = self.data.weights.sum()
        for nominal in self._nominals:
            share = nominal.counts / total + max(1 - nominal.counts.sum() / total, 0) * nominal.fills
            labels.append(np.arange(len(share)))
            means.append(share)
            deviations.append(np.sqrt(share * np.abs(1 - share)))
            fills.append(nominal.fills)
        order = self._term_order
        return LinearForm(
            attributes=self._term_attributes[order],
            labels=np.concatenate(labels, dtype=np.int32)[order],
            means=np.concatenate(means)[order],
            deviations=np.concatenate(deviations)[order],
            fills=np.concatenate(fills)[order],
            coefficients=self.per_unit(coefficients),
            average=average,
        )

    def standard_errors(self, axes: Axes, spread: Floats, average_spread: Floats, origins: Floats) -> Floats:
        """Of the intercept and then each term. NaN where collinear inputs leave one undetermined.

        The score at the means and the columns' coefficients have the covariance S · Sᵀ, where S is
        `average_spread` on top of `spread`. `origins` are where the terms are 0, counted from their means.
        """

        def printed(change: Floats) -> Floats:
            by_term = self.per_unit(change)
            return np.vstack([origins @ by_term, by_term])

        spreads = printed(spread)
        spreads[0] += average_spread
        errors = np.hypot.reduce(spreads, axis=1, initial=0.0)
        # A determined figure is blind to any change of the coefficients that the data cannot see.
        probes = np.random.default_rng(0).normal(size=(self.width, 3))
        unseen = probes - axes.directions @ (axes.directions.T @ probes)
        moved, scale = (np.abs(printed(change)).max(axis=1) for change in (unseen, probes))
        scale[0] += 1e-6
        return np.where(moved < 1e-6 * scale, errors, np.nan)

    @property
    def _term_attributes(self) -> Codes:
        repeated = [np.full(len(nominal.counts), nominal.attribute) for nominal in self._nominals]
        return np.concatenate([self._numeric, *repeated], dtype=np.int32)

    @property
    def _term_order(self) -> Ints:
        return np.argsort(self._term_attributes, kind="stable")


def principal_axes(blocks: Iterable[Floats], shape: tuple[int, int], cutoff: float, run: Run) -> Axes:
    """Of a matrix given in blocks of rows, without the axes under `cutoff` times the largest."""
    rows, width = shape
    if min(shape) > LARGEST_SIDE:
        raise KauriError(
            f"This linear model cannot be fitted to {width:,} columns and {rows:,} rows: one of the two must be at "
            f"most {LARGEST_SIDE:,}. Remove some attributes, or for a class use Logistic with its default ridge."
        )
    if width > rows:
        wide = np.vstack(list(blocks))
        decompose = partial(_axes_of_wide, wide, cutoff)
    else:
        decompose = partial(_axes_of, sum((block.T @ block for block in blocks), np.zeros((width, width))), cutoff)
    return decompose() if min(shape) ** 2 * width < _QUICK_WORK else run.wait_for(decompose)


def _axes_of(products: Floats, cutoff: float) -> Axes:
    squares, vectors = np.linalg.eigh(products)
    kept = squares > cutoff * squares.max(initial=0)
    return Axes(vectors[:, kept], squares[kept])


def _axes_of_wide(matrix: Floats, cutoff: float) -> Axes:
    """By way of the rows' products, which are fewer than the columns'."""
    vectors, squares = _axes_of(matrix @ matrix.T, cutoff)
    return Axes(matrix.T @ vectors / np.sqrt(squares), squares)
