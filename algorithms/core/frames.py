"""From pandas, which is imported only when a DataFrame is at hand."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import time
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Floats
from algorithms.core.dataset import Dataset, Field
from algorithms.core.errors import KauriError
from algorithms.core.identifiers import default_target, with_identifiers_aside
from algorithms.core.kinds import convert, finite, labels_field
from algorithms.core.precision import loses_digits, widened
from algorithms.core.run import Run
from algorithms.core.schema import Attribute, distinct_names

if TYPE_CHECKING:
    import pandas

Data: TypeAlias = "Dataset | pandas.DataFrame"

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d($|[ T])")


def as_dataset(data: Data, run: Run, target: str | None = None) -> Dataset:
    table = data if isinstance(data, Dataset) else _from_frame(data, run)
    return table if target is None else table.with_target(str(target))


def as_training_data(data: Data, run: Run, target: str | None = None) -> Dataset:
    """A DataFrame is opened as a file is, with its identifiers set aside."""
    if isinstance(data, Dataset):
        return as_dataset(data, run, target)
    asked = [] if target is None else [str(target)]
    table = with_identifiers_aside(_with_dates_read(_from_frame(data, run), data, asked, run), run, asked)
    if target is None:
        return table.with_target(default_target(table), is_default=True)
    return table.with_target(str(target))


def _with_dates_read(table: Dataset, frame: Any, asked: Sequence[str], run: Run) -> Dataset:
    """pandas.read_csv leaves dates as text. As text they would be set aside, and a drift in time would go unseen."""
    first = len(table.schema) - len(frame.columns)  # after the levels of the index
    target = table.schema.find(asked[0]) if asked else len(table.schema) - 1
    changes = {}
    for index, dtype in enumerate(frame.dtypes, first):
        attribute = table.schema[index]
        if index == target or dtype.name == "category" or not attribute.values:
            continue
        run.check()
        if all(map(_ISO_DATE.match, attribute.values)):
            dates, unreadable = convert(attribute, table.columns[index], "date")
            if not unreadable:
                changes[index] = dates
    return table.with_fields(changes)


def _from_frame(frame: Any, run: Run) -> Dataset:
    import pandas

    if not isinstance(frame, pandas.DataFrame):
        kind = type(frame).__name__
        raise KauriError(f"Expected a pandas DataFrame or what kauri_io.read returns, not {kind}.")
    names = distinct_names(map(str, frame.columns))
    fields = [_from_series(name, frame.iloc[:, i], run) for i, name in enumerate(names)]
    return Dataset.of([*_index_fields(frame.index, names, run), *fields])


def _index_fields(index: Any, taken: Sequence[str], run: Run) -> list[Field]:
    """The named levels of an index, as identifiers."""
    fields = {}
    for level, name in enumerate(index.names):
        if name is not None and str(name) not in taken:
            attribute, values = _from_series(str(name), index.get_level_values(level).to_series(), run)
            fields[attribute.name] = replace(attribute, identifier=True), values
    return list(fields.values())


def _from_series(name: str, series: Any, run: Run) -> Field:
    import pandas
    from pandas.api import types

    series = _in_plain_type(series)
    if isinstance(series.dtype, pandas.CategoricalDtype):
        labels = distinct_names(map(label_text, series.cat.categories))
        return Attribute(name, "nominal", tuple(labels)), series.cat.codes.to_numpy()
    if types.is_datetime64_any_dtype(series):
        moments = pandas.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy("datetime64[ms]")
        return Attribute(name, "date"), np.where(np.isnat(moments), np.nan, moments.astype(np.int64))
    if types.is_numeric_dtype(series) and not types.is_bool_dtype(series):
        return Attribute(name), finite(_numbers(series), name, run)
    codes, texts = pandas.factorize(series.map(label_text, na_action="ignore"))
    return labels_field(name, list(texts), codes)


def _in_plain_type(series: Any) -> Any:
    """Objects in the type that they share, durations and times as seconds, and long whole numbers as text."""
    import pandas
    from pandas.api import types

    held = types.infer_dtype(series)
    if held in ("integer", "decimal", "mixed-integer-float", "integer-na") and _are_long_whole(series.dropna()):
        return series.astype(object).map(lambda number: str(int(number)), na_action="ignore")
    if held in ("timedelta", "timedelta64"):
        return pandas.to_timedelta(series).dt.total_seconds()
    if held == "time":
        return pandas.to_numeric(series.astype(object).map(_seconds_of_day, na_action="ignore"))
    if series.dtype != object:
        return series
    if held in ("integer", "floating", "mixed-integer-float", "integer-na", "decimal"):
        return pandas.to_numeric(series)
    if held in ("date", "datetime"):
        return pandas.to_datetime(series, utc=True)
    return series.infer_objects()


def _are_long_whole(known: Any) -> bool:
    is_whole = known.dtype.kind in "iu" or all(str(number).lstrip("-").isdecimal() for number in known)
    return is_whole and not known.empty and loses_digits(int(known.min()), int(known.max()))


def _seconds_of_day(moment: time) -> float:
    return 3600 * moment.hour + 60 * moment.minute + moment.second + moment.microsecond / 1e6


def _numbers(series: Any) -> Floats:
    stored = getattr(series.dtype, "numpy_dtype", series.dtype)
    if stored in (np.float16, np.float32):
        return widened(series.to_numpy(stored, na_value=np.nan))
    numbers: Floats = series.to_numpy(np.float64, copy=True, na_value=np.nan)
    return numbers


def label_text(value: object) -> str:
    return wording.exact(value) if isinstance(value, float) else str(value)
