"""The rows of an ARFF file, word by word. This reads the whole grammar, and words every error."""

import io
import math
import re
from dataclasses import replace
from itertools import islice

import numpy as np

from algorithms.core import Array, Dataset, Field, FileError, KauriError, Run, wording
from algorithms.core.kinds import finite
from kauri_io.arff_header import ArffHeader, Declared, tokenize, unquote
from kauri_io.limits import require_cells

_NUMBER = re.compile(r"[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|Infinity|NaN)")


class ArffCells:
    """Turns one column's words into numbers or codes, with NaN for missing."""

    def __init__(self, declared: Declared) -> None:
        self.attribute, self._date = declared
        self._codes = {label: code for code, label in enumerate(self.attribute.values)}

    def read(self, token: str) -> float:
        if token == "?":
            return math.nan
        kind, word = self.attribute.kind, unquote(token)
        if token in ("{", "}"):
            problem = "is out of place; put quotes around a value with braces"
        elif kind == "numeric":
            if _NUMBER.fullmatch(word.strip()):
                return float(word)
            problem = "is not a number; a missing value is written ?"
        elif kind == "string":
            return self._codes.setdefault(word, len(self._codes))
        elif self._date is not None:
            if not math.isnan(moment := self._date.parse(word)):
                return moment
            problem = f"is not a date of the form {self._date.text}"
        elif word in self._codes:
            return self._codes[word]
        else:
            problem = f"is not among its declared labels ({wording.listing(self._codes) or 'none'})"
        raise KauriError(f"the value {wording.quoted(word)} of {wording.quoted(self.attribute.name)} {problem}.")

    def omitted(self) -> float:
        """What a sparse row means by leaving the column out."""
        if self.attribute.kind == "string":
            return self.read("''")
        return math.nan if self.attribute.is_nominal and not self._codes else 0

    def field(self, values: Array, run: Run) -> Field:
        if not self.attribute.is_coded:
            return self.attribute, finite(values, self.attribute.name, run)
        return replace(self.attribute, values=tuple(self._codes)), np.nan_to_num(values, nan=-1)


def exact_rows(text: bytes, header: ArffHeader, run: Run) -> Dataset:
    lines = [line.decode().rstrip("\n") for line in islice(io.BytesIO(text), header.data_line - 1, None)]
    readers = [ArffCells(column) for column in header.columns]
    most_rows = sum(1 for line in lines if line.lstrip(" \t")[:1] not in ("", "%"))
    require_cells(most_rows, len(readers))
    cells, weights = np.zeros((most_rows, len(readers))), np.ones(most_rows)
    not_zero = [i for i, r in enumerate(readers) if r.attribute.is_coded and not r.attribute.values]
    rows, surplus = 0, []
    for block in run.blocks(len(lines), max(20_000 // len(readers), 1)):
        for number, line in enumerate(lines[block], header.data_line + block.start):
            try:
                tokens = tokenize(line)
                if not tokens:
                    continue
                if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
                    weights[rows], tokens = _weight(tokens[-2]), tokens[:-3]
                if tokens[0] == "{":
                    given = _sparse_row(tokens, readers)
                    given |= {i: readers[i].omitted() for i in not_zero if i not in given}
                    cells[rows, list(given)] = list(given.values())
                else:
                    cells[rows] = _dense_row(tokens, readers)
                    if len(tokens) > len(readers):
                        surplus.append(number)
            except KauriError as error:
                raise FileError(str(error), line=number) from None
            rows += 1
    if surplus:
        others = f" and {wording.count(len(surplus) - 1, 'later line')}" if len(surplus) > 1 else ""
        run.warn(
            f"There are more values than the {len(readers)} attributes in line {surplus[0]}{others}. The extra values "
            "were dropped. The cause can be a decimal comma, or a space in a value without quotes."
        )
    return Dataset.of([reader.field(cells[:rows, i], run) for i, reader in enumerate(readers)], weights[:rows])


def _dense_row(tokens: list[str], readers: list[ArffCells]) -> list[float]:
    if len(tokens) < len(readers):
        raise KauriError(
            f"the row has {wording.count(len(tokens), 'value')} for {len(readers)} attributes, and ends before "
            f"{wording.quoted(readers[len(tokens)].attribute.name)}. A missing value is written ?."
        )
    return [reader.read(token) for reader, token in zip(readers, tokens, strict=False)]


def _sparse_row(tokens: list[str], readers: list[ArffCells]) -> dict[int, float]:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise KauriError("a sparse row is written {index value, index value, ...}.")
    given, last = {}, -1
    for word, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        index = int(word) if word.isdecimal() and len(word) < 10 else -1
        if not last < index < len(readers):
            raise KauriError(
                f"the indices of a sparse row must rise from 0 to {len(readers) - 1}, but {wording.quoted(word)} does "
                "not."
            )
        given[index], last = readers[index].read(token), index
    return given


def _weight(token: str) -> float:
    if _NUMBER.fullmatch(token) and 0 <= float(token) <= 1e15:
        return float(token)
    raise KauriError(f"a row's weight must be a number from 0 to 1e15, not {wording.quoted(token)}.")
