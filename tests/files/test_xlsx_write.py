"""Workbooks, read back by openpyxl and by Kauri."""

import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from algorithms.core import Attribute, Column, Dataset, FileError, Table
from kauri_io import read, write
from kauri_io.writing import write_table
from tests.support import quiet, sample

TEXTS = ["=1+1", "{=SUM(A1:A2)}", "@x", "http://example.org", "<r><t>a</t></r></is><f>1+1</f><is><r></r>", "007"]


def sheet_of(file):
    return openpyxl.load_workbook(file).active


def test_cells_are_typed_under_a_frozen_header(tmp_path):
    frame = pd.DataFrame(
        {
            "price": [266500.0, np.nan],
            "year": [1999, 2024],
            "sold": pd.to_datetime(["2024-03-31", "1850-01-02"]),
            "seen": pd.to_datetime(["2024-03-31 14:30", None]),
            "street": ["a rather long name of a street", "b"],
        }
    )
    write(frame, tmp_path / "a.xlsx", quiet())
    sheet = sheet_of(tmp_path / "a.xlsx")
    assert list(sheet.values)[1:] == [
        (266500, 1999, datetime(2024, 3, 31), datetime(2024, 3, 31, 14, 30), "a rather long name of a street"),
        (None, 2024, "1850-01-02", None, "b"),
    ]
    assert [cell.number_format for cell in sheet[2]] == ["#,##0", "0", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "@"]
    assert sheet.freeze_panes == "A2" and 30 < sheet.column_dimensions["E"].width < 40


def test_text_is_never_a_formula_or_a_link(tmp_path):
    write(pd.DataFrame({"=A2": TEXTS}), tmp_path / "a.xlsx", quiet())
    assert [row[0] for row in sheet_of(tmp_path / "a.xlsx").values] == ["=A2", *TEXTS]
    markup = zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in markup and b"hyperlink" not in markup


def test_data_comes_back(tmp_path):
    data = sample("labor")
    write(data, tmp_path / "a.xlsx", quiet())
    again = read(tmp_path / "a.xlsx", quiet())

    def cells(table):
        return [[attribute.text(value) for value in values] for attribute, values in table.fields()]

    assert cells(again) == cells(data)


def test_a_table_follows_the_given_rows(tmp_path):
    days = Column.of(Attribute("day", "date"), np.array([0.0, 86_400_000, np.nan]))
    table = Table("a/b: [c]", [Column("Share", [0.25, 0.5, None], "percent"), days])
    write_table(table, tmp_path / "a.xlsx", quiet(), np.array([1, 0]))
    sheet = sheet_of(tmp_path / "a.xlsx")
    assert list(sheet.values)[1:] == [(0.5, datetime(1970, 1, 2)), (0.25, datetime(1970, 1, 1))]
    assert sheet["A2"].number_format == "0.0%"


@pytest.mark.parametrize(
    "field", [(Attribute("x"), np.zeros(1_048_576)), (Attribute("x", "string", ("a" * 40_000,)), np.zeros(1))]
)
def test_what_excel_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, field):
    (tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(FileError, match="holds at most"):
        write(Dataset.of([field]), tmp_path / "a.xlsx", quiet())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
