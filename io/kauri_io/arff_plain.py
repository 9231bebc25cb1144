"""The fast path for the rows of a large ARFF file, by pyarrow. It stands back from anything unusual."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.csv

from algorithms.core import Dataset, Field, Floats, KauriError, Run
from kauri_io.arff_header import ArffHeader, tokenize
from kauri_io.arff_rows import ArffCells
from kauri_io.limits import block_bytes, require_cells

_COMMENT_LINE = re.compile(rb"\n[ \t]*%[^\n]*")


def plain_rows(text: bytes, header: ArffHeader, run: Run) -> Dataset | None:
    """None unless every line is one word per column, between single commas."""
    start = header.data_start - 1
    if text.find(b"%", start) >= 0:
        text, start = _COMMENT_LINE.sub(b"\n", text[start:]), 0
    readers = [ArffCells(column) for column in header.columns]
    words = pa.dictionary(pa.int32(), pa.string())
    types = {str(i): pa.float64() if r.attribute.kind == "numeric" else words for i, r in enumerate(readers)}
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(memoryview(text)[start:]),
            pyarrow.csv.ReadOptions(
                column_names=list(types), use_threads=run.jobs > 1, block_size=block_bytes(len(types), 2**20)
            ),
            pyarrow.csv.ParseOptions(quote_char=False),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=["?"]),
        )
        require_cells(table.num_rows, table.num_columns)
        fields: list[Field] = []
        for reader, column in zip(readers, table.columns, strict=True):
            run.progress(0.7 + 0.3 * len(fields) / len(readers))
            if reader.attribute.kind == "numeric":
                values = _numbers(column.combine_chunks())
                if np.count_nonzero(np.isfinite(values)) + column.null_count < len(values):
                    return None  # pyarrow takes more spellings of these than ARFF does
            else:
                values = _plain_words(reader, column.combine_chunks(), run)
            fields.append(reader.field(values, run))
    except (pa.ArrowInvalid, KauriError):
        return None
    return Dataset.of(fields)


def _numbers(column: pa.DoubleArray) -> Floats:
    """Straight from the buffers, since `to_numpy` imports pandas, which takes longer than reading most files."""
    if not len(column):
        return np.empty(0)
    is_known, values = column.buffers()
    rows = slice(column.offset, column.offset + len(column))
    numbers = np.frombuffer(values, np.float64)[rows]
    if not column.null_count:
        return numbers
    return np.where(np.unpackbits(np.frombuffer(is_known, np.uint8), bitorder="little")[rows], numbers, np.nan)


def _plain_words(reader: ArffCells, column: pa.DictionaryArray, run: Run) -> Floats:
    """Each distinct cell goes through the exact tokenizer, so that the two paths cannot disagree."""
    values = []
    for cell in column.dictionary.to_pylist():
        run.check()
        # The added word is lost if the cell opens a comment, which would hide the rest of its line.
        tokens = tokenize(f"{cell},end")
        if len(tokens) != 2 or tokens[1] != "end":
            raise KauriError("not one word")
        values.append(reader.read(tokens[0]))
    cells: Floats = np.array(values, dtype=np.float64)[np.from_dlpack(column.indices).astype(np.intp)]
    return cells
