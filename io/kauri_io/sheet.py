"""Trimmed cells with their places in the file, while rows that are no data are being left out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.core import Ints, wording
from kauri_io.layout import HEAD_COLUMNS, HEAD_ROWS, Row, holds_numbers

_MOST_PLACES = 6


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: list[Any]  # pyarrow arrays of text
    origins: Ints  # each row's place among those that the reader gave
    line_of_origin: Callable[[int], int]
    line_word: str  # "line" in text, and "row" in a workbook

    def __len__(self) -> int:
        return len(self.origins)

    def rows(self, start: int, stop: int) -> list[Row]:
        return list(zip(*(column[start:stop].to_pylist() for column in self.columns[:HEAD_COLUMNS]), strict=True))

    def row(self, index: int) -> Row:
        return self.rows(index, index + 1)[0]

    @cached_property
    def head(self) -> list[Row]:
        return self.rows(0, HEAD_ROWS)

    @cached_property
    def numeric(self) -> list[bool]:
        """For each of the first columns: whether it holds numbers, dates or times."""
        return [holds_numbers(cells) for cells in zip(*self.head, strict=True)]

    def occurrences(self, column: int, cell: str) -> int:
        return int(pc.sum(pc.equal(self.columns[column], cell)).as_py() or 0)

    def line(self, row: int) -> int:
        return self.line_of_origin(int(self.origins[row]))

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.line(row)}"

    def places(self, rows: Sequence[int]) -> str:
        return self.named_lines([self.line(row) for row in rows[:_MOST_PLACES]], len(rows))

    def named_lines(self, lines: Sequence[int], count: int) -> str:
        """`lines 5, 9 and 10`, for that many in all."""
        names = [str(line) for line in lines[:_MOST_PLACES]]
        if count > len(names):
            names.append(wording.count(count - len(names), "more", "more"))
        if count == 1:
            return f"{self.line_word} {names[0]}"
        return f"{self.line_word}s {', '.join(names[:-1])} and {names[-1]}"

    def empty_lines_above(self, row: int) -> int:
        if row == 0:
            return 0
        empty = self.line(row) - self.line(row - 1) - 1
        if empty and self.line_word == "line":  # a cell may run over several
            empty -= sum(column[row - 1].as_py().count("\n") for column in self.columns)
        return empty

    def line_jumps(self) -> Iterator[int]:
        """In order, the rows that do not start in the line after the row above. Halving finds a few among millions."""
        spans = [(0, len(self) - 1)]
        while spans:
            first, last = spans.pop()
            if first >= last or self.line(last) - self.line(first) == last - first:
                continue
            if last == first + 1:
                yield last
            else:
                middle = (first + last) // 2
                spans += [(middle, last), (first, middle)]

    def without(self, rows: Iterable[int]) -> "Sheet":
        kept = np.ones(len(self), np.bool_)
        kept[list(rows)] = False
        if kept.all():
            return self
        mask = pa.array(kept)
        return replace(self, columns=[column.filter(mask) for column in self.columns], origins=self.origins[kept])
