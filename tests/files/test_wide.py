"""A column is read in the same way, and with the same warnings, however many columns stand beside it."""

import random

import numpy as np
import pyarrow as pa
import pytest

from algorithms.core import Run
from kauri_io.cell_types import Wish, type_column
from kauri_io.formats import read_file
from kauri_io.reading import ReadOptions
from kauri_io.wide_columns import FEWEST_COLUMNS, type_together

KINDS_OF_CELLS = [
    ["0", "1", "-7", "250", "-0", "99999999"],
    ["0.5", "-12.25", "0.125", "1234.567", "3.10", "3.1"],
    ["0,5", "-12,25", "0,125", "1234,567"],
    ["1.234", "-12.500", "999.000"],
    ["1,234", "-12,500", "999,000"],
    ["1e-5", "2E3", "1.234e-05", "1,234e2", "2.5e-3", "1e999", "1.23457E+11"],
    ["", "?", "NA"],
    ["nan", "NaN", "-nan"],
    ["n/a", "-", ".", "#N/A", "NULL", "*", "**", "(D)", "0000-00-00"],
    ["007", "00.5", "+4915112345678", "12345678901234567890", ".5", "5.", "inf", "-Infinity", "nan(a)"],
    ["yes", "no", "Yes", "a b", "é", "'=x", "none"],
    ["v1", "v2", "type 2", "c_10"],
    ["EUR 5", "R 5", "May21", "May 21", "Q1", "W05", "kr5"],
    ["12%", "<0.5", "5 kg", "2024-01-31", "1/2/2024", "12:30", "10.0.0.1", "1.234,5"],
]


def facts(typed):
    attribute, values = typed.field
    other_reading = None if typed.if_comma is None else repr(typed.if_comma.tolist())
    rest = {key: value for key, value in vars(typed).items() if key not in ("field", "if_comma", "marks")}
    return attribute, repr(values.tolist()), other_reading, set(typed.marks), rest


@pytest.mark.parametrize(("rows", "count"), [(3, 400), (25, 400), (230, 100)])
def test_columns_typed_together_are_typed_as_each_alone(rows, count):
    draw = random.Random(rows)
    columns = []
    for _ in range(count):
        first, *later = (draw.sample(kind, draw.randint(1, 3)) for kind in draw.choices(KINDS_OF_CELLS, k=3))
        cells = draw.choices(first, k=rows)
        for kind in later[: draw.randint(0, 2)]:
            cells[draw.choice([-1, draw.randrange(rows)])] = kind[0]
        columns.append(pa.array(cells))
    names = draw.choices(["x", "x", "x", "code", "customer_id"], k=count)
    together = type_together(names, columns, Run())
    assert sum(typed is not None for typed in together) > count / 5
    for name, cells, typed in zip(names, columns, together, strict=True):
        if typed:
            assert facts(typed) == facts(type_column(name, cells, Wish(), Run())), cells.to_pylist()


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", "."), (";", ",")])
def test_a_wide_file_has_the_traps_of_a_narrow_one(tmp_path, separator, decimal):
    rows = range(30)
    traps = {
        "row": [str(n + 1) for n in rows],
        "reading": ["-999" if n % 9 == 4 else f"{n % 7}{decimal}5" for n in rows],
        "zip": [f"0{n % 4}139" for n in rows],
        "card": [str(10**17 + n % 5) for n in rows],
        "start_date": [str(45000 + n * n) for n in rows],
        "day": [f"2024-03-{n % 20 + 1:02}" for n in rows],
        "either": [f"{n % 6 + 1}{decimal}250" for n in rows],
        "amount": ["trace" if n == 8 else f"{n * n}{decimal}5" for n in rows],
        "holes": [["NA", " 4 ", "", "-", "7"][n % 5] for n in rows],
        "answer": [["yes", "no", "Yes", ""][n % 4] for n in rows],
    }

    def read(fillers):
        columns = traps | {f"x{i}": [f"{(n * i) % 11}{decimal}5" for n in rows] for i in range(1, fillers)}
        lines = [columns, *zip(*columns.values(), strict=True)]
        path = tmp_path / f"{fillers}.csv"
        path.write_text("".join(separator.join(line) + "\n" for line in lines))
        run = Run()
        return read_file(path, ReadOptions(), run), [str(warning) for warning in run.warnings]

    (narrow, narrow_warnings), (wide, wide_warnings) = read(3), read(2 * FEWEST_COLUMNS)
    assert wide_warnings == narrow_warnings
    for name in ("row", "reading", "start_date", "amount", "answer"):
        assert any(name in warning for warning in wide_warnings)
    assert wide.missing_marks == narrow.missing_marks == ("-", "NA")
    assert wide.data.schema[2].values == ("00139", "01139", "02139", "03139")
    for index, (attribute, values) in enumerate(narrow.data.fields()):
        assert wide.data.schema[index] == attribute
        np.testing.assert_array_equal(wide.data.columns[index], values)
