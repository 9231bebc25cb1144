"""Write CSV that is safe to open in a spreadsheet."""

import math
import re
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from algorithms.core import Attribute, Column, Dataset, Field, Run, wording
from algorithms.core.kinds import parse_number
from kauri_io.formulas import inert
from kauri_io.lines import speller, write_lines

_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]')


def quote(text: str) -> str:
    safe = inert(text)
    return '"' + safe.replace('"', '""') + '"' if _NEEDS_QUOTES.search(safe) else safe


def write_fields(fields: Sequence[Field], stream: BinaryIO, run: Run, separator: str = ",") -> None:
    stream.write((separator.join(quote(attribute.name) for attribute, _ in fields) + "\n").encode())
    # A row of nothing but empty cells would be dropped on reading.
    known = np.any([column >= 0 if a.is_coded else ~np.isnan(column) for a, column in fields], axis=0)
    columns = [speller(field, quote) for field in fields]
    write_lines(stream, columns, len(known), separator, "" if known.all() else "?", run)


def fields_of(column: Column) -> list[Field]:
    """Numbers in full, not as the table rounds them."""
    if column.are_dates:
        return [(Attribute(column.title, "date"), np.asarray(column.sort_keys, np.float64))]
    if column.style == "spread":
        return []
    if column.style == "classes":
        counts = np.array(column.values, dtype=np.float64).reshape(len(column.values), len(column.labels or ()))
        return [(Attribute(f"{column.title}({label})"), counts[:, i]) for i, label in enumerate(column.labels or ())]
    if column.labels is not None:
        return [(Attribute(column.title, "string", tuple(column.labels)), np.asarray(column.values, np.int32))]
    if column.style == "text":
        return [(Attribute(column.title, "string", tuple(map(str, column.values))), np.arange(len(column.values)))]
    return [(Attribute(column.title), np.array(column.values, dtype=np.float64))]


def warn_of_losses(data: Dataset, run: Run, form: str = "CSV") -> None:
    """Say what this table would not get back from a CSV file or a workbook."""
    nominal = [(i, a) for i, a in enumerate(data.schema.attributes) if a.is_nominal]
    numbered = [a.name for _, a in nominal if not any(math.isnan(parse_number(label)) for label in a.values)]
    blank = [a.name for a in data.schema.attributes if any(v != v.strip() or v in ("", "?") for v in a.values)]
    losses = {
        "the rows' weights": (data.weights != 1).any(),
        "the order of labels": any(list(a.values) != sorted(a.values) for _, a in nominal if a.name not in numbered),
        "labels that no row has": any(
            len(np.unique(data.columns[i][data.known(i)])) < len(a.values) for i, a in nominal
        ),
        f"that the numbers in {wording.listing(numbered)} are labels": numbered,
        f'empty or padded text and "?" as text in {wording.listing(blank)}': blank,
        "which columns are identifiers": data.schema.identifiers,
    }
    if lost := [loss for loss, applies in losses.items() if applies]:
        run.warn(f"{form} does not keep {'; '.join(lost)}. ARFF and Parquet keep everything.")
