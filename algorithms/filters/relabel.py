"""From numbers to labels, from labels to numbers, and from many labels to fewer."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from algorithms.core import Attribute, Codes, Dataset, Field, Floats, KauriError, Option, Run, recode, require, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.kinds import MOST_CELLS, require_few_labels
from algorithms.core.schema import distinct_names

MOST_INDICATORS = 10_000


@dataclass(frozen=True, kw_only=True)
class NumericToNominal(Filter):
    """Turn each different number into a label. A number not seen in training counts as missing."""

    works_on = "numbers and dates"

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_learnable and not attribute.is_coded

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Labelling":
        values = run.map(lambda index, _: np.unique(data.columns[index][data.known(index)]), indices)
        for index, distinct in zip(indices, values, strict=True):
            require_few_labels(data.schema[index].name, len(distinct))
        return Labelling(data.schema.for_model, indices, tuple(values))


@dataclass(frozen=True, eq=False)
class Labelling(FittedFilter, tag="labelling"):
    indices: tuple[int, ...]
    values: tuple[Floats, ...]

    def check(self) -> None:
        require(
            len(self.indices) == len(self.values) and set(self.indices) <= set(self.schema.numeric_inputs),
            "a labelling",
        )
        require([values.ndim == 1 and np.isfinite(values).all() for values in self.values], "a labelling")

    def apply(self, data: Dataset, run: Run) -> Dataset:
        changes = {}
        for index, values in zip(self.indices, self.values, strict=True):
            run.check()
            attribute, column = self.schema[index], data.columns[index]
            places = np.minimum(np.searchsorted(values, column), len(values))
            labelled = replace(attribute, kind="nominal", values=tuple(map(attribute.text, values.tolist())))
            changes[index] = labelled, np.where(np.append(values, np.nan)[places] == column, places, -1)
        return data.with_fields(changes)

    def summary(self) -> str:
        labels = wording.count(sum(map(len, self.values)), "label")
        return f"{wording.count(len(self.indices), 'attribute')} made nominal, with {labels}"


@dataclass(frozen=True, kw_only=True)
class _OnLabels(Filter):
    works_on = "nominal attributes"

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_learnable and attribute.is_nominal


@dataclass(frozen=True, kw_only=True)
class Indicators(_OnLabels):
    """Make a 0/1 attribute for each label. An attribute with two labels gets only one."""

    aliases = ("NominalToBinary",)

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Indicating":
        columns = sum(len(data.schema[index].values) for index in indices)
        if columns > MOST_INDICATORS or columns * len(data) > MOST_CELLS:
            raise KauriError(
                f"Indicators would make {columns:,} columns of {len(data):,} rows; the limits are {MOST_INDICATORS:,} "
                f"columns and {MOST_CELLS:,} cells. Put MergeRare before it."
            )
        return Indicating(data.schema.for_model, indices)


@dataclass(frozen=True, eq=False)
class Indicating(FittedFilter, tag="indicating"):
    indices: tuple[int, ...]

    def check(self) -> None:
        require(set(self.indices) <= set(self.schema.nominal_inputs), "a list of indicators")

    @cached_property
    def made(self) -> dict[str, tuple[int, int]]:
        """By the name of each new column: its attribute and its label."""
        pairs = []
        for index in dict.fromkeys(self.indices):
            labels = len(self.schema[index].values)
            codes = [1] if labels == 2 else range(labels)  # the first of two labels would only mirror the second
            pairs += [(index, code) for code in codes]
        names = (f"{self.schema[index].name}={self.schema[index].values[code]}" for index, code in pairs)
        return dict(zip(distinct_names(names, self.schema.names), pairs, strict=True))

    def sources(self, names: Collection[str]) -> set[str]:
        return {self.schema[self.made[name][0]].name if name in self.made else name for name in names}

    def apply(self, data: Dataset, run: Run) -> Dataset:
        changes: dict[int, list[Field]] = {index: [] for index in self.indices}
        for name, (index, code) in self.made.items():
            run.check()
            codes = data.columns[index]
            changes[index].append((Attribute(name, settled=True), np.where(codes < 0, np.nan, codes == code)))
        return data.spliced(changes)

    def summary(self) -> str:
        return f"{wording.count(len(self.indices), 'attribute')} turned into {wording.count(len(self.made), 'column')}"


@dataclass(frozen=True, kw_only=True)
class MergeRare(_OnLabels):
    """Merge the labels that few rows have into one, named "other"."""

    aliases = ("MergeInfrequentNominalValues",)

    min_count: Annotated[float, Option("A label with fewer rows than this is rare.", low=0)] = 5
    max_labels: Annotated[int | None, Option("Also keep at most this many labels, the most common ones.", low=1)] = None

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Merging":
        rare = {}
        for index in indices:
            counts = data.counts(index)
            ranks = np.argsort(np.argsort(-counts, kind="stable"))
            codes = np.flatnonzero((counts < self.min_count) | (ranks >= (self.max_labels or len(counts))))
            if len(codes) > 1:  # one alone would only lose its name
                rare[index] = codes.astype(np.int32)
        return Merging(data.schema.for_model, tuple(rare), tuple(rare.values()))


@dataclass(frozen=True, eq=False)
class Merging(FittedFilter, tag="merging"):
    indices: tuple[int, ...]
    rare: tuple[Codes, ...]

    def check(self) -> None:
        require(
            len(self.indices) == len(self.rare) and set(self.indices) <= set(self.schema.nominal_inputs), "a merging"
        )
        for index, codes in zip(self.indices, self.rare, strict=True):
            require(codes.ndim == 1 and ((codes >= 0) & (codes < len(self.schema[index].values))).all(), "a merging")

    def apply(self, data: Dataset, run: Run) -> Dataset:
        changes = {}
        for index, codes in zip(self.indices, self.rare, strict=True):
            attribute = self.schema[index]
            stays = ~np.isin(np.arange(len(attribute.values)), codes)
            labels = [label for label, kept in zip(attribute.values, stays, strict=True) if kept]
            merged = replace(attribute, values=(*labels, *distinct_names(["other"], labels)))
            changes[index] = merged, recode(data.columns[index], np.where(stays, np.cumsum(stays) - 1, len(labels)))
        return data.with_fields(changes)

    def summary(self) -> str:
        labels = wording.count(sum(map(len, self.rare)), "label")
        return f"{labels} merged in {wording.count(len(self.indices), 'attribute')}"

    def describe(self) -> str:
        return "\n".join(
            f"{self.schema[index].name}: {wording.listing((self.schema[index].values[code] for code in codes), 20)}"
            for index, codes in zip(self.indices, self.rare, strict=True)
        )
