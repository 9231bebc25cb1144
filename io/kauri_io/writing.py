"""Pick the writer for a file."""

import gzip
import os
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from algorithms.core import Array, Dataset, Field, FileError, Predictions, Run, Table
from algorithms.core.frames import as_dataset
from algorithms.core.run import resolve
from algorithms.inspection.scored_list import ScoredList
from kauri_io.files import PathLike, replacing
from kauri_io.formats import READ_SUFFIXES

if TYPE_CHECKING:
    import pandas

WRITE_SUFFIXES = (".arff", ".csv", ".tsv", ".txt", ".xlsx", ".parquet")
_SHEET_FORMATS = {"probability": "0.000", "percent": "0.0%", "share": "0.0%"}  # by the style of a table's column


def write(
    data: "Dataset | Predictions | ScoredList | pandas.DataFrame", file: PathLike, run: Run | None = None
) -> None:
    """Save in the format of the file's name: .arff, .csv, .tsv, .xlsx or .parquet. Text formats may add .gz."""
    from kauri_io import arff_write, csv_write, parquet

    run = resolve(run)
    suffix, is_packed = _suffix(file), Path(file).name.lower().endswith(".gz")
    if suffix not in WRITE_SUFFIXES or (is_packed and suffix == ".xlsx"):
        raise FileError(
            "the file name must end in .arff, .csv, .tsv, .xlsx or .parquet, which sets the format.", os.fspath(file)
        )
    is_scored = isinstance(data, Predictions | ScoredList)
    table = Dataset.of(data.fields()) if isinstance(data, Predictions | ScoredList) else as_dataset(data, run)
    with replacing(file) as plain:
        packing = gzip.GzipFile("", "wb", 6, plain, mtime=0) if is_packed else nullcontext(plain)
        with packing as opened:
            stream = cast(BinaryIO, opened)
            if suffix == ".arff":
                arff_write.write_arff(table, stream, run)
            elif suffix == ".parquet":
                parquet.write_parquet(table, stream)
            elif suffix == ".xlsx":
                from kauri_io.xlsx_write import write_xlsx

                if not is_scored:
                    csv_write.warn_of_losses(table, run, "A workbook")
                write_xlsx(table.fields(), stream, run, "Predictions" if is_scored else "Data")
            else:
                if not is_scored:
                    csv_write.warn_of_losses(table, run)
                csv_write.write_fields(table.fields(), stream, run, "," if suffix == ".csv" else "\t")


def write_predictions(predictions: Predictions | ScoredList, file: PathLike, run: Run) -> None:
    """As `write`, but a name that says no format gets CSV."""
    from kauri_io import csv_write

    if _suffix(file) in (*WRITE_SUFFIXES, *READ_SUFFIXES):
        write(predictions, file, run)
        return
    with replacing(file) as stream:
        csv_write.write_fields(predictions.fields(), stream, run)


def write_table(table: Table, file: PathLike, run: Run, rows: Array | None = None) -> None:
    """A workbook for .xlsx, and else CSV. Numbers are written in full. `rows` picks and orders the table's rows."""
    from kauri_io import csv_write

    fields: list[Field] = []
    formats = {}
    for column in table.columns:
        if column.style in _SHEET_FORMATS:
            formats[len(fields)] = _SHEET_FORMATS[column.style]
        fields += csv_write.fields_of(column)
    if rows is not None:
        fields = [(attribute, values[rows]) for attribute, values in fields]
    suffix = Path(file).suffix.lower()
    with replacing(file) as stream:
        if suffix == ".xlsx":
            from kauri_io.xlsx_write import write_xlsx

            write_xlsx(fields, stream, run, table.title, formats)
        else:
            csv_write.write_fields(fields, stream, run, "\t" if suffix == ".tsv" else ",")


def _suffix(file: PathLike) -> str:
    return Path(Path(file).name.lower().removesuffix(".gz")).suffix
