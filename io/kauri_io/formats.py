"""Pick the reader for a file."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from algorithms.core import Dataset, FileError, Model, Run
from algorithms.core.run import resolve
from algorithms.core.schema import listed_names
from kauri_io import samples
from kauri_io.arff_read import LONGEST_SLOW_ARFF, read_arff
from kauri_io.decoding import as_utf8
from kauri_io.files import PathLike, blaming, read_bytes
from kauri_io.finishing import finish
from kauri_io.reading import Reading, ReadOptions
from kauri_io.signatures import refuse_markup, refuse_other_formats, refuse_zero_bytes

READ_SUFFIXES = (
    ".arff",
    ".arff.gz",
    ".csv",
    ".csv.gz",
    ".tsv",
    ".txt",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".parquet",
)

_ARFF_SUFFIXES = (".arff", ".arff.gz")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(?:\s|%[^\n]*+)*+@relation\b", re.IGNORECASE)


def read(
    file: PathLike,
    run: Run | None = None,
    *,
    target: str | None = None,
    no_target: bool = False,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    types: Mapping[str, str] | None = None,
    ids: Iterable[str] = (),
    like: Model | None = None,
    renames: Mapping[str, str] | None = None,
    allow_absent: Iterable[str] = (),
    missing: Mapping[str, Iterable[str | float] | str | float] | None = None,
    keep_rows: bool = False,
    swap_dates: Iterable[str] = (),
) -> Dataset:
    """Read ARFF, CSV, Excel or Parquet, or a sample such as "sample:labor".

    The target is the last column, unless `target` names another or `no_target` is True.
    Give `like=model` for rows that the model will score: they are then read with its types. `renames`
    gives the model's name for a column of the file, and in the columns of `allow_absent` unreadable cells are missing.
    `missing` gives a column further marks of a missing value. `keep_rows` reads totals and notes as data too.
    `swap_dates` names columns of a workbook whose date cells have day and month the wrong way round.
    """
    options = ReadOptions(
        target=target,
        no_target=no_target,
        encoding=encoding,
        separator=separator,
        header_row=header_row,
        sheet=sheet,
        types=types or {},
        ids=listed_names(ids),
        like=like,
        allow_absent=listed_names(allow_absent),
        renames=renames or {},
        missing={name: _marks(given) for name, given in (missing or {}).items()},
        keep_rows=keep_rows,
        swap_dates=listed_names(swap_dates),
    )
    return read_file(file, options, resolve(run)).data


def _marks(given: Iterable[str | float] | str | float) -> tuple[str, ...]:
    if isinstance(given, str | int | float):
        return (str(given),)
    return tuple(map(str, given))


def read_file(file: PathLike, options: ReadOptions, run: Run) -> Reading:
    source = os.fspath(file)
    run.announce("reading")
    with blaming(source):
        is_sample = source.startswith(samples.PREFIX)
        name = source if is_sample else Path(source).name
        # The bytes get no name here, so that `_parse` can free them once they are decoded.
        reading = _parse(
            samples.read_sample(source) if is_sample else read_bytes(Path(source), run), name, options, run
        )
        return finish(reading, name, options, run)


def read_pasted(text: str, options: ReadOptions, run: Run) -> Reading:
    name = "pasted table"
    with blaming(name):
        raw = text.encode(errors="replace")
        return finish(_parse(raw, name, replace(options, encoding="utf-8"), run), name, options, run)


def load_reader(source: str) -> None:
    """Import what this file seems to need, and no more, so that a timed read measures reading alone."""
    if source.lower().endswith(_ARFF_SUFFIXES):
        with suppress(OSError, ValueError):  # reading will say what is wrong
            if Path(source).stat().st_size > LONGEST_SLOW_ARFF:
                from kauri_io import arff_plain  # noqa: F401
    elif not source.startswith(samples.PREFIX):
        import pyarrow

        from kauri_io import delimited  # noqa: F401

        pyarrow.array([0.5]).to_numpy()  # which imports pandas


def _parse(raw: bytes, name: str, options: ReadOptions, run: Run) -> Reading:
    """The content decides, since a file's name often lies."""
    if not raw or raw.isspace():
        raise FileError("the file is empty.")
    if raw.startswith(_WORKBOOK_MARKS):
        from kauri_io.excel import read_workbook

        return read_workbook(raw, options, run)
    if raw.startswith(b"PAR1") and (raw.endswith(b"PAR1") or name.lower().endswith(".parquet")):
        from kauri_io.parquet import read_parquet

        return Reading(read_parquet(raw, options, run))
    refuse_other_formats(raw)
    text, encoding = as_utf8(raw, options.encoding, run)
    del raw
    refuse_zero_bytes(text)
    refuse_markup(text)
    run.progress(0.2)
    if _ARFF_START.match(text) or name.lower().endswith(_ARFF_SUFFIXES):
        return Reading(read_arff(text, run.part(0.8)), encoding, declares_inputs=True)
    from kauri_io.delimited import read_delimited

    return replace(read_delimited(text, options, run.part(0.8)), encoding=encoding)
