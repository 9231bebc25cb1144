"""The training inputs as standardised columns: one for a number, an indicator per label of a nominal."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Literal, NamedTuple

import numpy as np

from algorithms.core import Array, Bools, Codes, Dataset, Floats, Ints, KauriError, Option, Run, shares, stats, wording
from algorithms.numerics.linear_form import NUMBER, LinearForm

Ridge = Annotated[
    float,
    Option("The penalty on the squares of the standardised coefficients.", low=1e-12, high=1e12, sweep=(1e-8, 10)),
]
MOST_INDICATORS = 1_500
LARGEST_SIDE = 4_000  # of the square matrix that is decomposed: the columns, or the rows if they are fewer
_BLOCK_CELLS = 2**20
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
    """Labels that have no indicator share one line of `lines`, and a null has the last."""

    attribute: int
    columns: slice
    lines: Floats  # the standardised indicators
    label_line: Ints
    row_line: Ints
    counts: Floats
    fills: Floats  # by label: what a null puts into its indicator


class Design:
    """Indicators are looked up rather than stored, so that many labels cost no memory per row."""

    def __init__(self, data: Dataset, run: Run, null_label: Literal["mode", "shares"]) -> None:
        self.data = data
        moments = {}
        for index in data.schema.numeric_inputs:
            run.check()
            mean, deviation = stats.mean_and_deviation(data.columns[index], data.weights)
            if deviation > 0:
                moments[index] = mean, deviation * np.sqrt(shares(data.weights) @ data.known(index))
        self._numeric = list(moments)
        self._means, self._deviations = np.reshape(list(moments.values()), (-1, 2)).T
        self._numbers = data.matrix(self._numeric)
        self._numbers -= self._means
        self._numbers /= self._deviations
        self._numbers[np.isnan(self._numbers)] = 0
        self.width = len(self._numeric)
        self._nominals: list[_Nominal] = []
        for index, indicated in _indicated_labels(data, run).items():
            self._nominals.append(_nominal(data, index, indicated, self.width, null_label))
            self.width = self._nominals[-1].columns.stop
        if min(self.width, len(data)) > LARGEST_SIDE:
            raise KauriError(
                f"A linear model cannot be fitted to {self.width:,} columns and {len(data):,} rows: "
                f"one of the two must be at most {LARGEST_SIDE:,}. Remove some attributes."
            )

    def blocks(self, run: Run, widest: int = 0) -> Iterator[tuple[slice, Floats]]:
        """The matrix, a few rows at a time. `widest` is the width of whatever the caller makes of a block."""
        for rows in run.blocks(len(self.data), max(_BLOCK_CELLS // max(self.width, widest, 1), 64)):
            parts = [nominal.lines[nominal.row_line[rows]] for nominal in self._nominals]
            yield rows, np.hstack([self._numbers[rows], *parts]) if parts else self._numbers[rows]

    def times(self, coefficients: Floats) -> Floats:
        """The matrix times a table of columns by outputs."""
        product = self._numbers @ coefficients[: len(self._numeric)]
        for nominal in self._nominals:
            product += (nominal.lines @ coefficients[nominal.columns])[nominal.row_line]
        return product

    def sums(self, amounts: Floats) -> Floats:
        """The transposed matrix times a table of rows by outputs."""
        parts = [self._numbers.T @ amounts]
        for nominal in self._nominals:
            by_line = [np.bincount(nominal.row_line, column, len(nominal.lines)) for column in amounts.T]
            parts.append(nominal.lines.T @ np.transpose(by_line))
        return np.vstack(parts)

    def axes(self, run: Run) -> Axes:
        roots = np.sqrt(self.data.weights)[:, None]
        return principal_axes((block * roots[rows] for rows, block in self.blocks(run)), self.shape, _NOISE, run)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.data), self.width

    def owner(self, column: int) -> int:
        """The attribute that a column comes from."""
        if column < len(self._numeric):
            return self._numeric[column]
        return next(nominal.attribute for nominal in self._nominals if column < nominal.columns.stop)

    def per_unit(self, coefficients: Floats) -> Floats:
        """From columns to a form's terms: per unit of a number, or against an attribute's first label in use."""
        parts = [coefficients[: len(self._numeric)] / self._deviations[:, None]]
        for nominal in self._nominals:
            effects = (nominal.lines @ coefficients[nominal.columns])[nominal.label_line]
            parts.append(effects - effects[np.argmax(nominal.counts > 0)])
        return np.vstack(parts)[self._term_order]

    def form(self, coefficients: Floats, average: Floats) -> LinearForm:
        """`average` holds the scores of a row at the columns' means."""
        labels = [np.full(len(self._numeric), NUMBER)]
        means, deviations, fills = [self._means], [self._deviations], [self._means]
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
        return np.concatenate([np.array(self._numeric, dtype=np.int32), *repeated], dtype=np.int32)

    @property
    def _term_order(self) -> Ints:
        return np.argsort(self._term_attributes, kind="stable")


def principal_axes(blocks: Iterable[Floats], shape: tuple[int, int], cutoff: float, run: Run) -> Axes:
    """Of a matrix given in blocks of rows, without the axes under `cutoff` times the largest."""
    rows, width = shape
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


def _indicated_labels(data: Dataset, run: Run) -> dict[int, Array]:
    """For each nominal that varies, the labels that get an indicator."""
    counts = {index: data.counts(index) for index in data.schema.nominal_inputs}
    ranked = {i: np.argsort(-c, kind="stable")[: np.count_nonzero(c)] for i, c in counts.items()}
    ranked = {index: labels for index, labels in ranked.items() if len(labels) > 1}
    sizes = np.array([len(labels) for labels in ranked.values()])
    # The highest cap per attribute that fits the budget. Attributes with few labels are never cut.
    most = next((cap for cap in range(MOST_INDICATORS, 20, -1) if np.minimum(sizes, cap).sum() <= MOST_INDICATORS), 20)
    pooled = [data.schema[index].name for index, labels in ranked.items() if len(labels) > most + 1]
    if pooled:
        run.warn(
            f"Only the {wording.count(most, 'commonest label')} of {wording.listing(pooled)} have a coefficient of "
            "their own; the others share one."
        )
    return {index: np.sort(labels[: 1 if len(labels) == 2 else most]) for index, labels in ranked.items()}


def _nominal(data: Dataset, index: int, indicated: Array, start: int, null_label: str) -> _Nominal:
    counts, width = data.counts(index), len(indicated)
    is_mode: Bools = np.arange(len(counts)) == counts.argmax()
    fills = is_mode.astype(np.float64) if null_label == "mode" else shares(counts)
    label_line = np.full(len(counts), width)
    label_line[indicated] = np.arange(width)
    row_line = np.append(label_line, width + 1)[data.columns[index]]
    lines = np.vstack([np.eye(width + 1, width), fills[indicated]])
    line_shares = shares(np.bincount(row_line, data.weights, width + 2))
    lines -= line_shares @ lines
    deviations = np.sqrt(line_shares @ np.square(lines))
    lines /= np.where(deviations > 0, deviations, 1)
    return _Nominal(index, slice(start, start + width), lines, label_line, row_line, counts, fills)
