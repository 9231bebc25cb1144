"""Parquet, whose columns carry their own types. What only Kauri knows goes into the file's metadata."""

import json
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from algorithms.core import Array, Attribute, Dataset, Field, FileError, Run, recode, wording
from algorithms.core.kinds import finite, labels_field, require_few_labels
from algorithms.core.matching import match_names
from algorithms.core.precision import loses_digits, widened
from algorithms.core.schema import distinct_names
from kauri_io.limits import require_bytes, require_cells
from kauri_io.reading import ReadOptions

_KEY = b"kauri"
_BATCH_ROWS = 8192
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def write_parquet(data: Dataset, stream: BinaryIO) -> None:
    arrays = [_to_arrow(*field) for field in data.fields()]
    notes: list[dict[str, Any]] = [
        {"kind": a.kind, "identifier": a.identifier, "settled": a.settled, "labels": a.values * a.is_nominal}
        for a in data.schema.attributes
    ]
    names = list(data.schema.names)
    if (data.weights != 1).any():
        arrays.append(pa.array(data.weights))
        notes.append({"kind": "weight"})
        names += distinct_names(["weight"], names)
    fields = [
        pa.field(name, array.type, metadata={_KEY: json.dumps(note)})
        for name, array, note in zip(names, arrays, notes, strict=True)
    ]
    pq.write_table(pa.Table.from_arrays(arrays, schema=pa.schema(fields)), stream)


def _to_arrow(attribute: Attribute, column: Array) -> Any:
    if attribute.is_coded:
        labels = pa.DictionaryArray.from_arrays(
            pa.array(column, mask=column < 0), pa.array(attribute.values, pa.string())
        )
        return labels if attribute.is_nominal else labels.dictionary_decode()
    if attribute.kind == "date":
        return pa.array(np.nan_to_num(column).round().astype(np.int64), pa.timestamp("ms"), mask=np.isnan(column))
    return pa.array(column, mask=np.isnan(column))


def read_parquet(raw: bytes, options: ReadOptions, run: Run) -> Dataset:
    try:
        file = pq.ParquetFile(pa.BufferReader(raw))
        require_cells(file.metadata.num_rows, file.metadata.num_columns)
        require_bytes(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)))
        table, index_names = _with_index(_unpacked(file, run.part(0.5)))
        asked = [*options.types, *([options.target] if isinstance(options.target, str) else [])]
        wanted = {index_names[place] for place in match_names(asked, index_names) if place is not None}
        fields: list[Field] = []
        weights = None
        for name, described, column in zip(
            distinct_names(table.column_names), table.schema, table.columns, strict=True
        ):
            run.progress(0.5 + len(fields) / table.num_columns / 2)
            note = json.loads((described.metadata or {}).get(_KEY, b"{}"))
            if note.get("kind") == "weight":
                weights = column.to_numpy()
            elif not name.startswith("__index_level_"):  # pandas' row numbers
                attribute, values = _from_arrow(name, column.combine_chunks(), note, run)
                identifier = bool(note.get("identifier")) or (name in index_names and name not in wanted)
                fields.append((replace(attribute, identifier=identifier, settled=bool(note.get("settled"))), values))
    except (
        pa.ArrowException,
        OSError,
        json.JSONDecodeError,
        UnicodeError,
        AttributeError,
        TypeError,
        KeyError,
    ) as error:
        raise FileError(f"it cannot be read as Parquet ({wording.shorten(str(error))}).") from None
    return Dataset.of(fields, weights)


def _unpacked(file: Any, run: Run) -> Any:
    """A text that repeats is stored once, so its size is known only as it is unpacked."""
    batches, rows, text_bytes = [], 0, 0
    for batch in file.iter_batches(_BATCH_ROWS):
        rows += len(batch)
        run.progress(rows / max(file.metadata.num_rows, rows, 1))
        texts = [c for c in batch.columns if not (pa.types.is_primitive(c.type) or pa.types.is_dictionary(c.type))]
        text_bytes += sum(column.nbytes for column in texts)
        require_bytes(text_bytes)
        batches.append(batch)
    return pa.Table.from_batches(batches, file.schema_arrow)


def _with_index(table: Any) -> tuple[Any, list[str]]:
    """The table, and the columns that were the index of a DataFrame. Of a range, pandas stores only the ends."""
    names = []
    for index in (table.schema.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, str):
            names.append(index)
        elif index["name"] is not None and str(index["name"]) not in table.column_names:
            numbers = range(index["start"], index["stop"], index["step"] or 1)
            if len(numbers) == table.num_rows:
                names.append(str(index["name"]))
                table = table.append_column(names[-1], pa.array(np.arange(numbers.start, numbers.stop, numbers.step)))
    return table, names


def _from_arrow(name: str, column: Any, note: dict[str, Any], run: Run) -> Field:
    column = _in_plain_type(column)
    kind, types = column.type, pa.types
    if types.is_nested(kind):
        raise FileError(f"the column {wording.quoted(name)} holds lists or records; Kauri reads flat tables only.")
    if types.is_timestamp(kind) or types.is_date(kind):
        moments = column.cast(pa.timestamp("ms"), safe=False).cast(pa.int64())
        return Attribute(name, "date"), moments.to_numpy(zero_copy_only=False)
    if types.is_floating(kind) and kind != pa.float64():
        return Attribute(name), finite(widened(column.to_numpy(zero_copy_only=False)), name, run)
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) or types.is_null(kind):
        # By way of text, a decimal 0.1 becomes the double that 0.1 in a CSV would.
        numbers = (column.cast(pa.string()) if types.is_decimal(kind) else column).cast(pa.float64(), safe=False)
        return Attribute(name), finite(numbers.to_numpy(zero_copy_only=False), name, run)
    encoded = column if types.is_dictionary(kind) else pc.dictionary_encode(column.cast(pa.string()))
    texts = encoded.dictionary.cast(pa.string()).fill_null("").to_pylist()
    codes = encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    if note.get("kind") == "string" or not (types.is_dictionary(kind) or note.get("kind") == "nominal"):
        return labels_field(name, texts, codes, "string" if note.get("kind") == "string" else None)
    labels = {str(label): None for label in [*note.get("labels", ()), *texts]}
    require_few_labels(name, len(labels))
    places = {label: place for place, label in enumerate(labels)}
    return Attribute(name, "nominal", tuple(labels)), recode(codes, [places[text] for text in texts])


def _in_plain_type(column: Any) -> Any:
    """Durations and times as seconds; UUIDs, raw bytes and whole numbers too long for a double as text."""
    kind, types = column.type, pa.types
    if types.is_duration(kind) or types.is_time(kind):
        ticks = column.view(pa.int32() if kind.bit_width == 32 else pa.int64()).cast(pa.float64(), safe=False)
        return pc.divide(ticks, float(_TICKS_PER_SECOND[kind.unit]))
    if kind == pa.uuid():
        return _spelled(column.storage, lambda cell: str(uuid.UUID(bytes=cell)))
    if isinstance(kind, pa.BaseExtensionType):
        return _in_plain_type(column.storage)
    if types.is_binary(kind) or types.is_large_binary(kind) or types.is_fixed_size_binary(kind):
        try:
            return column.cast(pa.string())  # some programs store all text as bytes
        except pa.ArrowInvalid:
            return _spelled(column, bytes.hex)
    if types.is_integer(kind) or (types.is_decimal(kind) and kind.scale == 0):
        ends = pc.min_max(column).as_py()
        if loses_digits(ends["min"] or 0, ends["max"] or 0):
            return column.cast(pa.string())
    return column


def _spelled(column: Any, spell: Callable[[bytes], str]) -> Any:
    return pa.array([None if cell is None else spell(cell) for cell in column.to_pylist()], pa.string())
