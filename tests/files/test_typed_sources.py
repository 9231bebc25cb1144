"""Parquet, DataFrames and ARFF bring their own types, and lose nothing on the way in."""

import uuid
from datetime import time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from algorithms.core.frames import as_dataset
from algorithms.core.precision import widened
from kauri_io import arff_read, read, write
from tests.support import cells, contents, quiet

LONG = [2**53 + 1, 1234567890123456789, -1234567890123456790]


@pytest.fixture(params=["frame", "parquet"])
def taken(request, tmp_path):
    def take(frame):
        if request.param == "frame":
            return as_dataset(frame, quiet())
        frame.to_parquet(tmp_path / "data.parquet")
        return read(tmp_path / "data.parquet", quiet())

    return take


@pytest.mark.parametrize("kind", ["Int64", "int64[pyarrow]", object, Decimal])
def test_long_whole_numbers_keep_every_digit(taken, kind):
    column = [*map(Decimal, LONG), None] if kind is Decimal else pd.Series([*LONG, None], dtype=kind)
    data = taken(pd.DataFrame({"ticket": column, "y": [2**53, 1, 2, 3]}))
    assert cells(data, "ticket")[:3] == list(map(str, LONG))
    assert (data.columns[0][3], data.schema[1].kind) == (-1, "numeric")


@pytest.mark.parametrize("fast", [False, True])
def test_long_whole_numbers_in_arff_keep_every_digit(tmp_path, monkeypatch, fast):
    monkeypatch.setattr(arff_read, "LONGEST_SLOW_ARFF", 0 if fast else 10**6)
    rows = "".join(f"{number},6.02e23\n" for number in [*LONG, "?"])
    (file := tmp_path / "data.arff").write_text(f"@relation r\n@attribute t numeric\n@attribute n real\n@data\n{rows}")
    data = read(file, quiet(), ids=["t"])
    assert cells(data, "t")[:3] == list(map(str, LONG))
    assert (data.columns[0][3], data.columns[1][0]) == (-1, 6.02e23)


@pytest.mark.parametrize("kind", ["float32", "Float32", "float32[pyarrow]", "float16"])
def test_single_precision_is_read_as_it_is_written(taken, kind):
    data = taken(pd.DataFrame({"gap": pd.Series([0.6, -12.3, None], dtype=kind)}))
    np.testing.assert_array_equal(data.columns[0], [0.6, -12.3, np.nan])


def test_widening_agrees_with_going_through_text():
    random = np.random.default_rng(0)
    any_bits = random.integers(0, 2**32, 30_000, np.uint32).view(np.float32)
    powers = np.concatenate([10.0 ** np.arange(-20, 20), 2.0 ** np.arange(-60, 60), [0, np.inf]])
    values = np.concatenate([any_bits[~np.isnan(any_bits)], powers, random.normal(size=9000).round(3)], dtype="f4")
    np.testing.assert_array_equal(widened(values), [float(str(value)) for value in values])


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([7, 3], name="member"),
        pd.RangeIndex(7, 2, -4, name="member"),
        pd.MultiIndex.from_arrays([[7, 3], [0, 1]], names=["member", None]),
    ],
)
def test_a_named_index_is_an_identifier_and_never_the_target(taken, index):
    data = taken(pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}, index))
    member = data.schema.index("member")
    assert (len(data.schema), data.schema.target.name, data.schema.identifiers) == (3, "y", (member,))
    assert data.columns[member].tolist() == [7, 3]


def test_durations_and_times_are_seconds(taken):
    data = taken(pd.DataFrame({"wait": [timedelta(days=1, seconds=1.5), None], "at": [time(1, 2, 3), None]}))
    np.testing.assert_array_equal(data.columns, [[86401.5, np.nan], [3723, np.nan]])


def test_uuids_and_raw_bytes_are_text(tmp_path):
    key = uuid.UUID("ffe4c1d2-0000-4000-8000-00000000002a")
    table = pa.table({"key": pa.array([key.bytes], pa.uuid()), "hash": [b"\xff\x01"], "word": [b"yes"]})
    pq.write_table(table, file := tmp_path / "data.parquet")
    data = read(file, quiet())
    assert [cells(data, name) for name in table.column_names] == [[str(key)], ["ff01"], ["yes"]]


def test_arff_times_carry_their_zone_so_that_none_falls_in_a_daylight_saving_gap(tmp_path):
    data = as_dataset(pd.DataFrame({"at": pd.to_datetime(["2024-03-31 02:30"]), "y": [1]}), quiet())
    write(data, file := tmp_path / "data.arff")
    assert "date \"yyyy-MM-dd'T'HH:mm:ssX\"" in file.read_text()
    assert "2024-03-31T02:30:00Z,1" in file.read_text()
    assert contents(read(file, quiet())) == contents(data)
