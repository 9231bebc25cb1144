"""Every input as one byte per row, for the learners that work on histograms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algorithms.core import Array, Codes, Dataset, Floats, Ints, Run, Schema, Stored, recode, require

Bytes = NDArray[np.uint8]

NULL_BIN = 0
MOST_BINS = 255  # beside the one for missing values
MOST_ROWS_SORTED = 200_000


@dataclass(frozen=True, eq=False)
class ByteBins(Stored, tag="byte-bins"):
    """A column is an input that varies. A number's bin b holds (cuts[b - 2], cuts[b - 1]], open at both ends."""

    attributes: tuple[int, ...]  # by column, its place in the schema
    cuts: tuple[Floats, ...]  # empty for labels
    label_bins: tuple[Codes, ...]  # empty for a number

    @staticmethod
    def of(data: Dataset, run: Run, most_bins: int = MOST_BINS) -> "ByteBins":
        """Numbers get at most that many bins of about equal counts. The target plays no part."""
        no_cuts, no_labels = np.empty(0), np.empty(0, np.int32)

        def column_of(index: int, _: Run) -> tuple[int, Floats, Codes]:
            if data.schema[index].is_nominal:
                return index, no_cuts, _label_bins(data.columns[index], len(data.schema[index].values))
            return index, _cuts(data.columns[index], most_bins), no_labels

        def varies(index: int, cuts: Floats, label_bins: Codes) -> bool:
            known = data.known(index)
            return bool(len(cuts) or label_bins.max(initial=0) > 1 or (known.any() and not known.all()))

        columns = [each for each in run.for_rows(len(data)).map(column_of, data.schema.inputs) if varies(*each)]
        return ByteBins(
            tuple(index for index, _, _ in columns),
            tuple(cuts for _, cuts, _ in columns),
            tuple(label_bins for _, _, label_bins in columns),
        )

    def __len__(self) -> int:
        return len(self.attributes)

    def check_against(self, schema: Schema) -> None:
        require(len(self) == len(self.cuts) == len(self.label_bins), "the list of bins")
        require(set(self.attributes) <= set(schema.inputs), "a binned attribute")
        for index, cuts, label_bins in zip(self.attributes, self.cuts, self.label_bins, strict=True):
            require(cuts.ndim == 1 and len(cuts) < MOST_BINS and (np.diff(cuts) > 0).all(), "a list of cuts")
            require(label_bins.shape == (len(schema[index].values),), "the bins of labels")
            require((label_bins >= 0) & (label_bins <= MOST_BINS), "the bins of labels")
            require(schema[index].is_nominal == bool(len(label_bins)), "the bins of labels")

    @cached_property
    def is_nominal(self) -> NDArray[np.bool_]:
        return np.array([len(label_bins) > 0 for label_bins in self.label_bins], np.bool_)

    @cached_property
    def sizes(self) -> Ints:
        """By column, the number of its bins, with the one for missing values."""
        pairs = zip(self.cuts, self.label_bins, strict=True)
        return np.array([labels.max() + 1 if len(labels) else len(cuts) + 2 for cuts, labels in pairs], np.int64)

    def by_column(self, data: Dataset, run: Run) -> Bytes:
        """Columns by rows."""
        bins = np.empty((len(self), len(data)), np.uint8)

        def fill(column: int, _: Run) -> None:
            bins[column] = self.bins_of(column, data.columns[self.attributes[column]])

        run.for_rows(len(data)).map(fill, range(len(self)))
        return bins

    def bins_of(self, column: int, values: Array) -> Array:
        if self.is_nominal[column]:
            return np.maximum(recode(values, self.label_bins[column]), NULL_BIN)
        return np.where(np.isnan(values), NULL_BIN, np.searchsorted(self.cuts[column], values) + 1)


def _cuts(values: Floats, most_bins: int) -> Floats:
    """Midway between values. One that fills several bins alone leaves their share to the others."""
    if len(values) > MOST_ROWS_SORTED:
        values = values[np.random.default_rng(0).integers(0, len(values), MOST_ROWS_SORTED)]
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    before = np.arange(len(distinct) - 1)
    if len(distinct) > most_bins:
        capped = counts.astype(np.float64)
        for _ in range(4):
            capped = np.minimum(capped, capped.sum() / most_bins)
        ends = np.cumsum(capped)
        wanted = np.arange(1, most_bins) * ends[-1] / most_bins
        before = np.unique(np.searchsorted(ends - capped / 2, wanted).clip(1, len(distinct) - 1)) - 1
    lower, upper = distinct[before], distinct[before + 1]
    middle = lower / 2 + upper / 2
    return np.where(middle < upper, middle, lower)


def _label_bins(codes: Codes, labels: int) -> Codes:
    """The commonest labels get a bin each, the rest share one, and those that no row has count as missing."""
    counts = np.bincount(codes + 1, minlength=labels + 1)[1:]
    own = np.zeros(labels, np.bool_)
    own[np.argsort(-counts, kind="stable")[: MOST_BINS - 1]] = True
    own &= counts > 0
    shared = np.where(counts > 0, own.sum() + 1, NULL_BIN)
    return np.where(own, np.cumsum(own), shared).astype(np.int32)
