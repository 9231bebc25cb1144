"""Write columns as lines of text, a block at a time, for ARFF and CSV alike."""

from collections.abc import Callable, Sequence
from typing import Any, BinaryIO, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.core import Array, Field, Floats, Run
from algorithms.core.wording import MILLISECONDS_PER_DAY

Speller = Callable[[slice], Any]  # a block of one column as a pyarrow array of text, with nulls


def date_unit(column: Floats) -> str:
    """The coarsest of numpy's D, s and ms that loses nothing."""
    known = column[~np.isnan(column)].round()
    if (known % 1000).any():
        return "ms"
    return "s" if (known % MILLISECONDS_PER_DAY).any() else "D"


def speller(field: Field, quote: Callable[[str], str], zone: Literal["naive", "UTC"] = "naive") -> Speller:
    attribute, column = field
    if attribute.is_coded:
        labels = pa.array([quote(label) for label in attribute.values], pa.string())
        return lambda block: labels.take(pa.array(column[block], mask=column[block] < 0))
    if attribute.kind == "date":
        unit: Any = date_unit(column)
        return lambda block: pa.array(
            np.datetime_as_string(np.nan_to_num(column[block]).round().astype("datetime64[ms]"), unit, zone),
            pa.string(),
            mask=np.isnan(column[block]),
        )
    return lambda block: number_texts(column[block])


def number_texts(values: Array) -> Any:
    """The shortest text that reads back the same, and whole numbers without an exponent."""
    texts = pa.array(values, mask=np.isnan(values)).cast(pa.string())
    long = (np.abs(values) >= 1e9) & (np.abs(values) < 2**53) & (values == np.floor(values))
    if not long.any():
        return texts
    return pc.if_else(long, pa.array(np.where(long, values, 0).astype(np.int64)).cast(pa.string()), texts)


def write_lines(
    stream: BinaryIO, columns: Sequence[Speller], rows: int, separator: str, missing: str, run: Run
) -> None:
    for block in run.blocks(rows, max(400_000 // len(columns), 1)):
        cells = [column(block) for column in columns]
        lines = pc.binary_join_element_wise(*cells, separator, null_handling="replace", null_replacement=missing)
        stream.write(("\n".join(lines.to_pylist()) + "\n").encode())
