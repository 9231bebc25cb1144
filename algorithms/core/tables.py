"""Tables as plain data: the window shows them, and the command line prints or writes them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from algorithms.core import decimals, wording
from algorithms.core.arrays import Array, Bools, Floats
from algorithms.core.dataset import Dataset
from algorithms.core.schema import Attribute

# "exact" is data, which is rounded only if it has very many decimals; "amount" is that with thousands separators.
# "share" is a percentage with a bar; "classes" is a row of class counts, drawn as a stacked bar;
# "spread" is a row of heights, drawn as a tiny histogram; "shade" is a cell of a matrix, tinted from 0 to 1.
Style = Literal[
    "text", "whole", "weight", "number", "exact", "amount", "probability", "percent", "share", "classes", "spread",
    "shade",
]  # fmt: skip
SAMPLED_VALUES = 1000
SAMPLED_IF_LAZY = 100
Picker = Callable[[Dataset], Bools]  # which rows of the data an item stands for


class Exhibit:
    """Something to look at. A picture of another kind subclasses this and gives its figures as a table."""

    title: str
    note: str

    def table(self) -> "Table":
        raise NotImplementedError

    def text(self, most_rows: int | None = None) -> str:
        return self.table().text(most_rows)


@dataclass(frozen=True, eq=False)
class Column:
    title: str
    values: Sequence[Any] | Array  # may be lazy; None and NaN are undefined
    style: Style = "text"
    help: str = ""
    labels: Sequence[str] | None = None  # if given, the values are codes into these
    sort_keys: Array | None = None
    key: str = ""  # only if code looks for this column, so that its title is free to change
    are_dates: bool = False  # then `sort_keys` holds the moments
    cell_help: Sequence[str] | None = None  # what each cell means, where the cells name measures

    @staticmethod
    def of(attribute: Attribute, values: Array, title: str = "") -> "Column":
        """A column of data."""
        title = title or attribute.name
        if attribute.is_coded:
            return Column(title, values, labels=attribute.values)
        if attribute.kind == "date":
            texts = Lazy(len(values), lambda row: attribute.text(values[row]))
            return Column(title, texts, sort_keys=values, are_dates=True)
        is_amount = not attribute.identifier and (np.abs(values[:SAMPLED_VALUES]) >= 10_000).any()  # and no year
        return Column(title, values, "amount" if is_amount else "exact")

    def cell(self, row: int) -> str:
        value = self.values[row]
        if self.labels is not None and self.style != "classes":
            return self.labels[value] if value >= 0 else "?"
        if self.style == "text":
            return str(value)
        if self.style in ("classes", "spread"):
            return " / ".join(wording.half_up(count).removesuffix(".0") for count in value)
        if value is None or math.isnan(value):
            return "?"
        return self.figure(value)

    def exact_cell(self, row: int) -> str:
        """For editing and copying: a number of the data has all its digits."""
        is_data = self.style in ("exact", "amount") and self.labels is None
        return wording.exact(self.values[row]) if is_data and self.cell(row) != "?" else self.cell(row)

    def figure(self, value: float) -> str:
        """A number as this column writes it. All its numbers have the same decimals."""
        if self.style in _FORMATS:
            return _FORMATS[self.style](value)
        if self.style == "weight":
            return decimals.written(float(wording.half_up(value)), self._decimals)
        text = decimals.written(value, self._decimals)
        if self.style != "number" and self._decimals < decimals.MOST and float(text) != value:
            text = wording.exact(value)  # the sample has missed it
        return text if self.style == "exact" else wording.grouped(text)

    @cached_property
    def _decimals(self) -> int:
        sample = self._sample()
        if self.style == "weight":
            return decimals.needed(sample, 2)
        if self.style == "number":
            return decimals.for_results(sample)
        places = decimals.needed(sample, decimals.MOST + 1)
        return places if places <= decimals.MOST else max(decimals.MOST, decimals.for_results(sample))

    def _sample(self) -> Floats:
        """Data may have thousands of columns, and lazy values take time, so only some of those are looked at."""
        step = 1
        if isinstance(self.values, Lazy):
            step += len(self.values) // SAMPLED_IF_LAZY
        elif self.style in ("exact", "amount"):
            step += len(self.values) // SAMPLED_VALUES
        return np.asarray(self.values[::step], np.float64)


_FORMATS: dict[str, Callable[[Any], str]] = {
    "whole": lambda value: f"{value:,.0f}",
    "probability": lambda value: f"{value:.3f}",
    "percent": wording.percent,
    "share": wording.percent,
    "shade": lambda value: f"{value:.2f}",
}


@dataclass(frozen=True, eq=False)
class Table(Exhibit):
    title: str
    columns: Sequence[Column]
    note: str = ""
    highlight: Sequence[int] = ()  # rows to stress, such as the chosen split
    pick: Callable[[int], Picker] | None = None  # the data rows behind a row of the table
    row_numbers: Array | None = None  # instead, where each row of the table is one row of the data
    opens: tuple[str, str] | None = None  # a view's key, and its choice that a double-clicked row sets
    follows_highlight: bool = False  # scroll to the stressed row, which a control moves

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def table(self) -> "Table":
        return self

    def keyed_columns(self) -> dict[str, Column]:
        return {column.key: column for column in self.columns if column.key}

    def grid(self, most_rows: int | None = None) -> str:
        shown = range(len(self))[:most_rows]
        rows = [[c.title for c in self.columns], *([c.cell(row) for c in self.columns] for row in shown)]
        text = wording.aligned(rows, [i for i, column in enumerate(self.columns) if column.style == "text"])
        return text if len(shown) == len(self) else f"{text}\n… and {len(self) - len(shown):,} more"

    def text(self, most_rows: int | None = None) -> str:
        return "\n".join(filter(None, [self.title, self.note, self.grid(most_rows)]))


@dataclass(frozen=True, eq=False)
class Note(Exhibit):
    """Plain text; `fixed` keeps its columns aligned."""

    title: str
    note: str
    fixed: bool = False

    def table(self) -> Table:
        return Table(self.title, [Column(self.title, self.note.splitlines())])

    def text(self, most_rows: int | None = None) -> str:
        return "\n".join(filter(None, [self.title, self.note]))


class Lazy(Sequence[Any]):
    """A long list whose items are made only when someone looks."""

    def __init__(self, length: int, item: Callable[[int], Any]) -> None:
        self._rows, self._item = range(length), item

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        rows = self._rows[index]
        return [self._item(row) for row in rows] if isinstance(rows, range) else self._item(rows)
