"""Rows as plain numbers, for every method that computes with a matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from algorithms.core import (
    Array,
    Codes,
    Dataset,
    Floats,
    Ints,
    Run,
    Schema,
    Stored,
    require,
    require_shape,
    shares,
    stats,
    wording,
)

Scaling = Literal["standard", "numbers", "range", "none"]
MissingLabel = Literal["mode", "shares"]
MOST_INDICATORS = 1_500


@dataclass(frozen=True, eq=False)
class EncodedLabels(Stored, tag="encoded-labels"):
    """The indicators of one nominal attribute."""

    attribute: int
    indicated: Codes  # the labels that have an indicator
    fills: Floats  # by label: what a missing value puts into its indicator
    centres: Floats  # by indicator
    scales: Floats

    def check(self) -> None:
        require(self.indicated.ndim == self.fills.ndim == 1 and np.isfinite(self.fills).all(), "the indicators")
        require((self.indicated >= 0) & (self.indicated < len(self.fills)), "an indicator")
        _check_scaling(self.centres, self.scales, len(self.indicated))

    @cached_property
    def lines(self) -> Floats:
        """The encoding of each indicated label, then that of all other labels, then that of a missing value."""
        width = len(self.indicated)
        plain: Floats = np.vstack([np.eye(width + 1, width), self.fills[self.indicated]])
        return np.asarray((plain - self.centres) / self.scales)

    @cached_property
    def line_of(self) -> Ints:
        """By label, and last for a missing value, which the code -1 therefore finds."""
        width = len(self.indicated)
        line_of = np.append(np.full(len(self.fills), width), width + 1)
        line_of[self.indicated] = np.arange(width)
        return line_of


@dataclass(frozen=True, eq=False)
class RowEncoder(Stored, tag="row-encoder"):
    """A column for each number, and then an indicator for each label. An input that never varied has none.

    A model that keeps one calls `check_against` in its own `check`.
    """

    numeric: Codes  # the attributes of the first columns
    means: Floats  # which stand in for missing numbers
    deviations: Floats  # of the filled columns, before scaling
    centres: Floats
    scales: Floats
    nominals: tuple[EncodedLabels, ...]

    @staticmethod
    def of(data: Dataset, run: Run, scaling: Scaling = "numbers", missing_label: MissingLabel = "mode") -> "RowEncoder":
        """Learnt from the inputs of these rows. An attribute with two labels gets one indicator.

        - "standard": every column has the mean 0 and the deviation 1.
        - "numbers": the same, but an indicator or a count is never stretched beyond steps of 1, so that a rare
          label or word does not outweigh the rest.
        - "range": every column runs from 0 to 1.
        - "none": numbers keep their units, and indicators are 0 or 1.

        A missing label counts as the commonest one ("mode"), or as a share of each ("shares").
        """
        figures, portions = {}, shares(data.weights)
        for index in data.schema.numeric_inputs:
            run.check()
            mean, deviation = stats.mean_and_deviation(data.columns[index], data.weights)
            if deviation > 0:
                known = data.known(index)
                deviation *= float(np.sqrt(portions @ known))
                figures[index] = (
                    mean,
                    deviation,
                    *_centre_and_scale(data.columns[index][known], mean, deviation, scaling),
                )
        means, deviations, centres, scales = np.reshape(list(figures.values()), (-1, 4)).T.copy()
        nominals = tuple(
            _encoded_labels(data, index, indicated, scaling, missing_label)
            for index, indicated in _indicated_labels(data, run).items()
        )
        return RowEncoder(np.array(list(figures), np.int32), means, deviations, centres, scales, nominals)

    def check_against(self, schema: Schema) -> None:
        require(self.numeric.ndim == 1 and np.isin(self.numeric, schema.numeric_inputs).all(), "the encoded numbers")
        _check_scaling(self.means, self.deviations, len(self.numeric))
        _check_scaling(self.centres, self.scales, len(self.numeric))
        for nominal in self.nominals:
            require(nominal.attribute in schema.nominal_inputs, "the encoded labels")
            require_shape(nominal.fills, (len(schema[nominal.attribute].values),), "the encoded labels")

    @cached_property
    def attributes(self) -> Codes:
        """By column: the attribute that it comes from."""
        repeated = [np.full(len(nominal.indicated), nominal.attribute) for nominal in self.nominals]
        return np.concatenate([self.numeric, *repeated], dtype=np.int32)

    @property
    def width(self) -> int:
        return len(self.attributes)

    def names(self, schema: Schema) -> list[str]:
        """By column: "age", or "colour = green"."""
        names = [schema[index].name for index in self.numeric.tolist()]
        for nominal in self.nominals:
            attribute = schema[nominal.attribute]
            names += [wording.equals(attribute.name, attribute.values[label]) for label in nominal.indicated]
        return names

    def matrix(self, data: Dataset, rows: Array | slice = slice(None)) -> Floats:
        """Rows by columns, without missing values. Take many rows in `run.blocks`."""
        indicators = [each.lines[each.line_of[data.columns[each.attribute][rows]]] for each in self.nominals]
        return np.hstack([self.numbers(data, rows), *indicators])

    def numbers(self, data: Dataset, rows: Array | slice = slice(None)) -> Floats:
        """Only the columns of the numbers."""
        numbers = data.matrix(self.numeric.tolist(), rows)
        np.copyto(numbers, self.means, where=np.isnan(numbers))
        numbers -= self.centres
        numbers /= self.scales
        return numbers


def _check_scaling(centres: Floats, scales: Floats, width: int) -> None:
    require(centres.shape == scales.shape == (width,), "the size of the scaling")
    require(np.isfinite(centres) & np.isfinite(scales) & (scales > 0), "the scaling")


def _centre_and_scale(known: Floats, mean: float, deviation: float, scaling: Scaling) -> tuple[float, float]:
    if scaling == "standard":
        return mean, deviation
    if scaling == "numbers":
        steps = np.diff(np.sort(known))
        return mean, max(deviation, steps[steps > 0].min())
    if scaling == "range":
        return known.min(), np.ptp(known)
    return 0.0, 1.0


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
            f"Only the {wording.count(most, 'most common label')} of {wording.listing(pooled)} have their own "
            "coefficient. The others share one."
        )
    return {index: np.sort(labels[: 1 if len(labels) == 2 else most]) for index, labels in ranked.items()}


def _encoded_labels(
    data: Dataset, index: int, indicated: Array, scaling: Scaling, missing_label: MissingLabel
) -> EncodedLabels:
    counts, width = data.counts(index), len(indicated)
    fills = (
        (np.arange(len(counts)) == counts.argmax()).astype(np.float64) if missing_label == "mode" else shares(counts)
    )
    plain = EncodedLabels(index, indicated.astype(np.int32), fills, np.zeros(width), np.ones(width))
    if scaling in ("range", "none"):
        return plain
    line_shares = shares(np.bincount(plain.line_of[data.columns[index]], data.weights, width + 2))
    means, scales = line_shares @ plain.lines, plain.scales
    if scaling == "standard":
        deviations = np.sqrt(line_shares @ np.square(plain.lines - means))
        scales = np.where(deviations > 0, deviations, 1)
    return EncodedLabels(index, plain.indicated, fills, means, scales)
