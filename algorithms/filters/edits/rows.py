"""Keep or drop rows, by a condition or by their numbers."""

import operator
import re
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from algorithms.core import Array, Bools, Dataset, KauriError, Option, OptionError, Run, Schema, wording
from algorithms.core.errors import nearest
from algorithms.core.filter import Edit
from algorithms.core.positions import positions
from algorithms.filters.edits.cells import number_for

_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_RANGE = re.compile(r"\s*(\d{1,15})\s*(?:-\s*(\d{1,15})\s*)?")


@dataclass(frozen=True, kw_only=True)
class _RowEdit(Edit):
    keeps: ClassVar[bool]

    attribute: Annotated[str | None, Option("The attribute to test.", names_attributes=True)] = None
    test: Annotated[
        Literal["=", "!=", "<", "<=", ">", ">=", "missing", "known"],
        Option("The comparison. Labels are compared by their order. A missing value fails every comparison."),
    ] = "="
    value: Annotated[
        str | None, Option("The value to compare with: a label, a number or a date such as 2024-03-31.")
    ] = None
    rows: Annotated[str | None, Option('Row numbers such as "1-20, 35", to use instead of a test.', advanced=True)] = (
        None
    )

    def _check_options(self) -> None:
        if (self.attribute is None) == (self.rows is None):
            raise OptionError(f"{self.name} needs either attribute or rows, as in {self.example}.")
        if self.rows is not None and not all(map(_RANGE.fullmatch, self.rows.split(","))):
            raise OptionError(f'{self.name}: write rows as "1-20, 35".', "rows")
        if self.attribute is not None and self.test in _COMPARISONS and self.value is None:
            raise OptionError(f'{self.name}: the test "{self.test}" needs a value.', "test")

    def with_names(self, schema: Schema) -> Self:
        places = positions(self.attribute or "", schema.names)
        if places is None:
            return self
        if len(places) > 1:
            raise KauriError(f"{self.name} tests one attribute, but {self.attribute} is {len(places):,} of them.")
        attribute = schema[places[0]]
        labels = positions(self.value or "", attribute.values, "label") if attribute.is_coded else None
        value = attribute.values[labels[0]] if labels and len(labels) == 1 else self.value
        return replace(self, attribute=attribute.name, value=value)

    def _change(self, data: Dataset, run: Run) -> Dataset:
        kept = self.with_names(data.schema)._marks(data) == self.keeps
        if not kept.any():
            raise KauriError(f"{wording.shorten(self.notation(), 100)} would leave no rows.")
        return data.take(kept)

    def _marks(self, data: Dataset) -> Bools:
        if self.attribute is None:
            return _numbered(self.rows or "", data.row_numbers)
        index = data.schema.index(self.attribute)
        attribute, known = data.schema[index], data.known(index)
        if self.value is None or self.test not in _COMPARISONS:
            return known if self.test == "known" else ~known
        is_choice = attribute.is_coded and self.test in ("=", "!=")
        if is_choice and (labels := positions(self.value, attribute.values, "label")):
            return known & np.isin(data.columns[index], labels, invert=self.test == "!=")
        if attribute.is_coded and self.value not in attribute.values:
            hint = nearest(self.value, attribute.values[:5000])
            raise KauriError(f"{wording.quoted(attribute.name)} has no value {wording.quoted(self.value)}.{hint}")
        value = attribute.values.index(self.value) if attribute.is_coded else number_for(attribute, self.value)
        marks: Bools = known & _COMPARISONS[self.test](data.columns[index], value)
        return marks


@dataclass(frozen=True, kw_only=True)
class KeepRows(_RowEdit):
    """Keep only the rows that pass a test."""

    aliases = ("SubsetByExpression",)
    example = 'KeepRows(attribute="age", test="known")'
    keeps = True


@dataclass(frozen=True, kw_only=True)
class DropRows(_RowEdit):
    """Drop the rows that pass a test."""

    aliases = ("RemoveWithValues", "RemoveRange")
    example = 'DropRows(attribute="age", test="missing")'
    keeps = False


def ranges_text(row_numbers: Array) -> str:
    """Rising numbers as "1-20,35"."""
    breaks = np.flatnonzero(np.diff(row_numbers) != 1)
    starts, ends = row_numbers[np.append(0, breaks + 1)].tolist(), row_numbers[np.append(breaks, -1)].tolist()
    return ",".join(str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True))


def _numbered(ranges: str, row_numbers: Array) -> Bools:
    ends = np.sort([[int(first), int(last or first)] for first, last in _RANGE.findall(ranges)], axis=1)
    firsts, lasts = np.sort(ends.T)
    opened = np.searchsorted(firsts, row_numbers, "right")  # how many ranges start at the row or before it
    closed = np.searchsorted(lasts, row_numbers)
    marks: Bools = opened > closed
    return marks
