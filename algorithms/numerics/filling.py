"""The values that stand in for missing ones."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import (
    Array,
    Attribute,
    Dataset,
    Field,
    Floats,
    Run,
    first_highest,
    require,
    require_shape,
    stats,
    wording,
)
from algorithms.core.filter import FittedFilter
from algorithms.core.schema import distinct_names
from algorithms.numerics.value_models import ValueModel

NEW_LABEL = "missing"


@dataclass(frozen=True, eq=False)
class Filling(FittedFilter, tag="filling"):
    indices: tuple[int, ...]
    values: Floats  # per attribute: for any row, then for each class. A code past the labels is the new label.
    gaps: Array  # how many training rows lacked each attribute
    models: tuple[ValueModel | None, ...] = ()

    @staticmethod
    def typical(
        data: Dataset, indices: tuple[int, ...], run: Run, *, by_class: bool = False, new_label: bool = False
    ) -> "Filling":
        """By the mode or the mean."""
        classes = len(data.schema.classes) if by_class else 0
        values, gaps = np.empty((len(indices), 1 + classes)), np.empty(len(indices), np.int64)
        for place, index in enumerate(indices):
            run.check()
            gaps[place] = len(data) - np.count_nonzero(data.known(index))
            values[place] = _typical(data, index)
            if classes:
                within = _typical_by_class(data, index)
                values[place, 1:] = np.where(np.isnan(within), values[place, 0], within)
            if new_label and data.schema[index].is_nominal and gaps[place]:
                values[place] = len(data.schema[index].values)
        return Filling(data.schema.for_model, indices, values, gaps)

    def check(self) -> None:
        size = len(self.indices)
        require(set(self.indices) <= set(self.schema.inputs) and len(self.models) in (0, size), "a filling")
        require(self.values.shape in ((size, 1), (size, 1 + len(self.schema.classes))), "the size of a filling")
        require_shape(self.gaps, (size,), "a filling")
        for place, index in enumerate(self.indices):
            attribute, values = self.schema[index], self.values[place]
            known = values[~np.isnan(values)]
            require(
                (known >= 0) & (known <= len(attribute.values)) if attribute.is_coded else np.isfinite(known), "a fill"
            )
            if self.models and (model := self.models[place]):
                require(model.model.schema.target.values == attribute.values, "a filling model")

    @property
    def keeps_rows(self) -> bool:
        return any(model.keeps_rows for model in self.models if model)

    def sources(self, names: Collection[str]) -> set[str]:
        wanted = [model for i, model in zip(self.indices, self.models, strict=False) if self.schema[i].name in names]
        return set(names).union(*(model.sources() for model in wanted if model))

    def apply(self, data: Dataset, run: Run) -> Dataset:
        return self._filled(data, run, np.zeros(len(data), np.intp))

    def apply_to_training(self, data: Dataset, run: Run) -> Dataset:
        return self._filled(data, run, data.target + 1) if self.values.shape[1] > 1 else self.apply(data, run)

    def _filled(self, data: Dataset, run: Run, groups: Array) -> Dataset:
        changes: dict[int, Field] = {}
        for place, index in enumerate(self.indices):
            run.check()
            attribute, column, gaps = self.schema[index], data.columns[index], np.flatnonzero(~data.known(index))
            if attribute.is_nominal and self.values[place, 0] == len(attribute.values):
                attribute = replace(
                    attribute, values=(*attribute.values, *distinct_names([NEW_LABEL], attribute.values))
                )
            if len(gaps):
                fills = self.values[place, groups[gaps]]
                if self.models and (model := self.models[place]):
                    guesses = model.guess(data.take(gaps), run.part(0, quiet=True))
                    fills = np.where(np.isnan(guesses), fills, guesses)
                column = column.copy()
                column[gaps] = np.nan_to_num(fills, nan=-1) if attribute.is_coded else fills
            if len(gaps) or attribute is not self.schema[index]:
                changes[index] = attribute, column
        return data.with_fields(changes)

    def summary(self) -> str:
        empty = np.isnan(self.values[:, 0])
        filled = f"{wording.count(int(self.gaps[~empty].sum()), 'value')} filled"
        names = [self.schema[index].name for index, is_empty in zip(self.indices, empty, strict=True) if is_empty]
        return f"{filled}; {wording.listing(names, 3)} had no known value to fill with" if names else filled

    def describe(self) -> str:
        lines = []
        for place, index in enumerate(self.indices):
            attribute, values = self.schema[index], self.values[place].tolist()
            texts = [_fill_text(attribute, value) for value in values]
            by_class = ", ".join(
                f"{label}: {text}" for label, text in zip(self.schema.classes, texts[1:], strict=False)
            )
            model = self.models[place] if self.models else None
            fill = f"by {model.model.origin.learner.partition('(')[0]}" if model else texts[0]
            lines.append(f"{attribute.name}: {fill}" + (f" (training rows of {by_class})" if by_class else ""))
        return "\n".join(lines)


def _fill_text(attribute: Attribute, value: float) -> str:
    if attribute.is_coded and value == len(attribute.values):
        return NEW_LABEL
    return attribute.short_text(value)


def _typical(data: Dataset, index: int) -> float:
    if not data.schema[index].is_nominal:
        return _rounded(data, index, stats.mean_and_deviation(data.columns[index], data.weights)[0])
    counts = data.counts(index)
    return float(first_highest(counts)) if counts.any() else np.nan


def _typical_by_class(data: Dataset, index: int) -> Floats:
    if data.schema[index].is_nominal:
        counts = data.by_class(index).T
        return (
            np.where(counts.any(axis=1), first_highest(counts), np.nan) if counts.size else np.full(len(counts), np.nan)
        )
    groups = (data.target == label for label in range(len(data.schema.classes)))
    means = (stats.mean_and_deviation(data.columns[index][rows], data.weights[rows])[0] for rows in groups)
    return np.array([_rounded(data, index, mean) for mean in means])


def _rounded(data: Dataset, index: int, mean: float) -> float:
    """A date is a whole number of milliseconds."""
    return float(np.round(mean)) if data.schema[index].kind == "date" else mean
