"""An immutable table. Derived tables share the columns that they leave alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import MISSING, Array, Bools, Floats, Ints, cross_table, one_hot, read_only
from algorithms.core.blocks import Blocks
from algorithms.core.errors import KauriError
from algorithms.core.schema import Attribute, Schema
from algorithms.core.stored import Stored, require, require_amounts, require_shape

if TYPE_CHECKING:
    import pandas

Field = tuple[Attribute, Array]  # a column with its description


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Stored, tag="dataset"):
    """Columns of float64 with NaN for missing, or of int32 codes with -1 for missing."""

    schema: Schema
    columns: tuple[Array, ...]
    weights: Floats
    row_numbers: Ints  # in the source, from 1; they follow a row through edits and folds
    name: str = ""
    blocks: Blocks | None = None  # set for a test by group or by time
    target_is_default: bool = False  # nobody named it: it is a DataFrame's last column

    @staticmethod
    def of(fields: Sequence[Field], weights: Array | None = None, name: str = "") -> "Dataset":
        """A checked table whose target is its last column."""
        if not fields:
            raise KauriError("The data has no columns.")
        rows = len(fields[0][1])
        data = Dataset(
            Schema(tuple(with_precision(*field) for field in fields), len(fields) - 1),
            tuple(_stored_form(*field) for field in fields),
            read_only(np.ones(rows) if weights is None else np.ascontiguousarray(weights, np.float64)),
            read_only(np.arange(1, rows + 1, dtype=np.int64)),
            name,
        )
        data.schema.check()
        data.check()
        return data

    def check(self) -> None:
        rows = (self.weights.size,)
        require_shape(self.weights, rows, "the weights")
        require_shape(self.row_numbers, rows, "the row numbers")
        if self.blocks is not None:
            require_shape(self.blocks.keys, rows, "the folds' rule")
        require_amounts(self.weights, "a weight")
        require(len(self.columns) == len(self.schema), "the number of columns")
        for attribute, column in self.fields():
            require_shape(column, rows, attribute.name)
            require(column.dtype == (np.int32 if attribute.is_coded else np.float64), attribute.name)
            if attribute.is_coded and column.size:
                require(column.min() >= MISSING and column.max() < len(attribute.values), attribute.name)

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        target = f"target {self.schema.target.name}" if self.schema.has_target else "no target"
        return f"<Dataset {self.name}: {self.size_text()}, {target}>"

    def size_text(self) -> str:
        return f"{wording.count(len(self), 'row')}, {wording.count(len(self.schema), 'attribute')}"

    def to_frame(self) -> "pandas.DataFrame":
        return frame_of(self.fields())

    def fields(self) -> list[Field]:
        return list(zip(self.schema.attributes, self.columns, strict=True))

    @property
    def target(self) -> Array:
        return self.columns[self.schema.require_target()]

    def known(self, index: int) -> Bools:
        column = self.columns[index]
        known: Bools = column >= 0 if self.schema[index].is_coded else ~np.isnan(column)
        return known

    def labelled(self) -> Bools:
        return self.known(self.schema.require_target())

    def usable(self) -> Bools:
        """The rows that can be learnt from: they have a weight, and a value of the target if there is one."""
        weighted = self.weights > 0
        return self.labelled() & weighted if self.schema.has_target else weighted

    def numbers(self, index: int, rows: Array | slice = slice(None)) -> Floats:
        """A column as floats, with NaN for missing whatever its kind."""
        column = self.columns[index][rows]
        return np.where(column >= 0, column, np.nan) if self.schema[index].is_coded else column

    def matrix(self, indices: Sequence[int] | None = None, rows: Array | slice = slice(None)) -> Floats:
        """Rows by attributes (default: the inputs), with labels as their codes and NaN for missing."""
        chosen = self.schema.inputs if indices is None else indices
        table = np.empty((len(chosen), len(self.weights[rows])))
        for place, index in enumerate(chosen):
            table[place] = self.numbers(index, rows)
        return np.ascontiguousarray(table.T)

    def counts(self, index: int) -> Floats:
        """The weight of each label of a nominal attribute."""
        labels = len(self.schema[index].values)
        return np.bincount(self.columns[index] + 1, self.weights, labels + 1)[1:].astype(np.float64)

    def class_counts(self) -> Floats:
        return self.counts(self.schema.require_target())

    def class_weights(self) -> Floats:
        """Rows by classes: each row's weight in the column of its class."""
        return one_hot(self.target, len(self.schema.classes)) * self.weights[:, None]

    def by_class(self, index: int) -> Floats:
        """Labels by classes: the weights of a nominal attribute's known rows."""
        shape = len(self.schema[index].values), len(self.schema.classes)
        return cross_table(self.columns[index], self.target, self.weights, shape)

    def take(self, rows: Array | slice) -> "Dataset":
        """The rows at these positions, or under this mask."""
        if isinstance(rows, np.ndarray) and rows.dtype == np.bool_:
            if rows.all():
                return self
            rows = np.flatnonzero(rows)

        def part(column: Array) -> Array:
            return read_only(column[rows] if isinstance(rows, slice) else column.take(rows))

        columns = tuple(map(part, self.columns))
        blocks = None if self.blocks is None else self.blocks.take(rows)
        weights, row_numbers = part(self.weights), part(self.row_numbers)
        return Dataset(self.schema, columns, weights, row_numbers, self.name, blocks, self.target_is_default)

    def with_weights(self, weights: Array) -> "Dataset":
        return replace(self, weights=read_only(np.ascontiguousarray(weights, np.float64)))

    def with_weights_as_rows(self) -> "Dataset":
        """Scaled up to a mean of at least 1. Weights that are only shares would look too light to learn from."""
        return self.with_weights(self.weights / min(float(self.weights.mean()), 1.0))

    def with_target(self, target: str | int | None, *, is_default: bool = False) -> "Dataset":
        """With None there is no target, and the former one is an input."""
        index = self.schema.index(target) if isinstance(target, str) else target
        return replace(self, schema=Schema(self.schema.attributes, index), target_is_default=is_default)

    def without_default_target(self) -> "Dataset":
        """For work that needs no target, and so spares only one that was named."""
        return self.with_target(None) if self.target_is_default else self

    def with_fields(self, changes: Mapping[int, Field]) -> "Dataset":
        return self.spliced({index: [field] for index, field in changes.items()})

    def with_added(self, fields: Sequence[Field]) -> "Dataset":
        """The new attributes come last, or just before a target that is last."""
        last = len(self.schema) - 1
        old = self.schema[last], self.columns[last]
        if self.schema.target_index != last:
            return self.spliced({last: [old, *fields]})
        return self.spliced({last: [*fields, old]}).with_target(last + len(fields), is_default=self.target_is_default)

    def without(self, indices: Iterable[int]) -> "Dataset":
        return self.spliced({index: [] for index in indices})

    def spliced(self, changes: Mapping[int, Sequence[Field]]) -> "Dataset":
        """Put any number of columns in the place of each given one. The target must stay."""
        if not changes:
            return self
        fields: list[Field] = []
        target = None
        for index, field in enumerate(self.fields()):
            if index == self.schema.target_index:
                target = len(fields)
            fields += [(a, _stored_form(a, c)) for a, c in changes[index]] if index in changes else [field]
        schema = Schema(tuple(attribute for attribute, _ in fields), target)
        return replace(self, schema=schema, columns=tuple(column for _, column in fields))


def with_precision(attribute: Attribute, column: Array) -> Attribute:
    """A date attribute notes whether its values have a time of day."""
    if attribute.kind != "date":
        return attribute
    whole_days = not (column[np.isfinite(column)] % wording.MILLISECONDS_PER_DAY).any()
    return replace(attribute, style=replace(attribute.style, whole_days=whole_days))


def blank_column(attribute: Attribute, rows: int) -> Array:
    return read_only(np.full(rows, MISSING, np.int32) if attribute.is_coded else np.full(rows, np.nan))


def _stored_form(attribute: Attribute, column: Array) -> Array:
    return read_only(np.ascontiguousarray(column, np.int32 if attribute.is_coded else np.float64))


def frame_of(fields: Iterable[Field]) -> "pandas.DataFrame":
    import pandas

    return pandas.DataFrame({attribute.name: _series(attribute, column) for attribute, column in fields})


def _series(attribute: Attribute, column: Array) -> Any:
    import pandas

    if attribute.is_coded:
        labels = pandas.Categorical.from_codes(column, pandas.Index(attribute.values))
        return labels if attribute.is_nominal else pandas.Series(labels).astype(object)
    return column.round().astype("datetime64[ms]") if attribute.kind == "date" else column.copy()
