import csv
import errno
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import KauriError, ZeroR
from algorithms.core import Attribute, Dataset
from kauri_io import read, write
from tests.support import cells, contents, quiet, sample, table

TEXT = st.text(st.sampled_from("ab ,;'\"\\%{}?\t\n\r\0é漢=-1\ufeff\u2028"), max_size=4)
NUMBERS = st.floats(allow_infinity=False)
MOMENTS = st.integers(-(2 * 10**12), 4 * 10**12).map(float) | st.sampled_from([np.nan, 0.0, 86_400_000.0])


@st.composite
def datasets(draw):
    rows, fields = draw(st.integers(0, 5)), []
    for name in draw(st.lists(TEXT.filter(bool), min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(["numeric", "nominal", "string", "date"]))
        labels = tuple(draw(st.lists(TEXT, max_size=4, unique=True))) if kind in ("nominal", "string") else ()
        cell = {"numeric": NUMBERS, "date": MOMENTS}.get(kind, st.integers(-1, len(labels) - 1))
        column = np.array(draw(st.lists(cell, min_size=rows, max_size=rows)))
        fields.append((Attribute(name, kind, labels, identifier=draw(st.booleans())), column))
    weights = draw(st.none() | st.lists(st.floats(0, 1e6), min_size=rows, max_size=rows))
    return Dataset.of(fields, None if weights is None else np.array(weights))


@pytest.mark.parametrize("suffix", ["arff", "arff.gz", "parquet"])
@given(data=datasets())
def test_any_data_survives_a_round_trip(tmp_path, suffix, data):
    write(data, tmp_path / f"data.{suffix}", quiet())
    assert contents(read(tmp_path / f"data.{suffix}", quiet())) == contents(data)


def test_csv_keeps_the_cells_and_says_what_it_drops(tmp_path):
    data = sample("labor").with_weights(np.full(57, 2.0))
    write(data, tmp_path / "labor.csv", run := quiet())
    again = read(tmp_path / "labor.csv", quiet())
    assert all(cells(again, name) == cells(data, name) for name in data.schema.names)
    assert "weights" in run.warnings[0] and "order of labels" in run.warnings[0]


def test_a_cell_that_a_spreadsheet_would_run_stays_text(tmp_path):
    labels = ["=SUM(A1)", "@cmd", "+x", "-", "+", "-3.5", "plain"]
    data = table(x=[-1.0] * 7, y=labels)
    write(ZeroR().fit(data).predict(data), tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row[1] for row in rows[1:]] == ["'=SUM(A1)", "'@cmd", "'+x", "-", "+", "-3.5", "plain"]
    assert cells(read(tmp_path / "out.csv", quiet()), "actual") == labels


def test_a_full_disk_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "data.arff").write_text("precious")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(KauriError, match=r"data\.arff: no space"):
        write(sample("iris"), tmp_path / "data.arff")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("data.arff", "precious")]


@pytest.mark.parametrize(("name", "says"), [("data.doc", "name must end in"), ("nowhere/data.csv", "folder")])
def test_a_bad_name_is_refused(tmp_path, name, says):
    with pytest.raises(KauriError, match=says):
        write(sample("iris"), tmp_path / name)
