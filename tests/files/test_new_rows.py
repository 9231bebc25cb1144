"""A model reads new rows as it read its own, and each row by itself."""

import csv
import os
import random
from pathlib import Path

import numpy as np
import openpyxl
import pandas
import pytest

from algorithms import C45, KauriError, NaiveBayes
from kauri_io import load_model, read, save_model, write
from tests.support import cells, quiet

FIXTURE = Path(__file__).parents[1] / "data" / "models" / "v1" / "styles.kauri"
# For each column: what training had, and what else new rows may hold.
COLUMNS = {
    "km": (["1.500,5", "2.500", "30.000,25", "7"], ["25.000", "1,234", "12.5", "..", "3.000"]),
    "plain": (["1.5", "2000", "3.25", "900"], ["1,234", "1.234", "2,5", "007", "NA", "1e3", "-nan"]),
    "share": (["10%", "55%", "97%", "31%"], ["15", "0.15", "90", "12,5%", ""]),
    "price": (["€5", "€1,200.50", "€30", "€700"], ["1,200", "5 EUR", "$5", "(€3)", "<5"]),
    "day": (["25/03/2024", "01/02/2024", "13/11/2023", "05/06/2024"], ["03/04/2024", "04/25/2024", "2024-01-02"]),
    "iso": (["2024-03-25", "2024-02-01", "2023-11-13", "2024-06-05"], ["03/04/2024", "25/04/2024", "2024-02-30"]),
    "at": (["06:00", "07:30", "17:45", "23:10"], ["1:02:10", "59:30", "7 pm", "3600", "9.12"]),
    "code": (["007", "NA", "3+", "Low"], ["7", "na", "low.", "-", "7.0", "new"]),
}


def saved(file, names, rows):
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, quoting=csv.QUOTE_ALL).writerows([names, *rows])
    return file


def training(folder):
    draw = random.Random(1)
    rows = [[*(draw.choice(own) for own, _ in COLUMNS.values()), draw.choice("ab")] for _ in range(40)]
    return read(saved(folder / "train.csv", [*COLUMNS, "y"], rows), quiet())


@pytest.fixture
def model(tmp_path):
    save_model(NaiveBayes().fit(training(tmp_path), quiet()), tmp_path / "m.kauri")
    return load_model(tmp_path / "m.kauri")


@pytest.mark.parametrize("has_styles", [True, False])
def test_any_row_scores_the_same_alone_and_among_any_others(model, tmp_path, has_styles):
    if not has_styles:
        write(training(tmp_path), tmp_path / "train.arff", quiet())
        model = NaiveBayes().fit(read(tmp_path / "train.arff", quiet()), quiet())
    names, draw = list(COLUMNS), random.Random(2)

    def from_file(rows):
        data = read(saved(tmp_path / "new.csv", names, rows), quiet(), like=model, allow_absent=names)
        return model.predict(data, quiet(), allow_absent=names).scores

    def from_frame(rows):
        return model.predict(pandas.DataFrame(rows, columns=names), quiet(), allow_absent=names).scores

    rows = [[draw.choice(own + others) for own, others in COLUMNS.values()] for _ in range(30)]
    alone = np.concatenate([from_file([row]) for row in rows])
    assert len(np.unique(alone[:, 0])) > 10
    for _ in range(15):
        places = draw.sample(range(len(rows)), draw.randint(2, 12))
        assert from_file([rows[i] for i in places]) == pytest.approx(alone[places], rel=1e-9, abs=0)
        assert from_frame([rows[i] for i in places]) == pytest.approx(alone[places], rel=1e-9, abs=0)


def new(model, tmp_path, name, column, run=None, **options):
    file = saved(tmp_path / "new.csv", [name, "note"], [[cell, "n"] for cell in column])
    return read(file, run or quiet(), like=model, **options)


def test_a_stored_model_keeps_its_styles(model, tmp_path):
    if not FIXTURE.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_model(model, FIXTURE)
    stored = load_model(FIXTURE)
    assert cells(new(stored, tmp_path, "km", ["25.000", "1,234"]), "km") == [25000, 1.234]
    assert cells(new(stored, tmp_path, "price", ["1,200", "5 EUR"]), "price") == [1200, 5]
    assert cells(new(stored, tmp_path, "at", ["1:00"]), "at") == [3600]
    assert cells(new(stored, tmp_path, "share", ["15", "0.15", "15%"], run := quiet()), "share") == [0.15] * 3
    assert any('"share"' in warning and '"15"' in warning for warning in run.warnings)


@pytest.mark.parametrize(
    ("name", "cell", "reason"),
    [
        ("price", "$5", "not in EUR"),
        ("plain", "5%", "numeric:percent"),
        ("plain", "<5", "numeric:limit"),
        ("iso", "03/04/2024", "date:dmy"),
        ("day", "04/25/2024", "other order"),
    ],
)
def test_a_cell_that_the_style_does_not_settle_is_refused_also_when_mapped(model, tmp_path, name, cell, reason):
    with pytest.raises(KauriError, match=f"line 2.*{reason}"):
        new(model, tmp_path, name, [cell])
    with pytest.raises(KauriError, match=f"line 2.*{reason}"):
        new(model, tmp_path, "other", [cell], renames={"other": name})


def test_a_type_overrules_the_models_style(model, tmp_path):
    assert cells(new(model, tmp_path, "km", ["25.000"], types={"km": "numeric:point"}), "km") == [25]
    assert cells(new(model, tmp_path, "share", ["15"], types={"share": "numeric:percent"}), "share") == [15]
    assert cells(new(model, tmp_path, "plain", ["15%", "3"], types={"plain": "numeric:percent100"}), "plain") == [15, 3]


def test_a_workbooks_numbers_are_numbers_whatever_the_style(model, tmp_path):
    book = openpyxl.Workbook()
    for row in (["km", "note"], [1.234, "n"], ["1.500,5", "n"]):
        book.active.append(row)
    book.save(tmp_path / "new.xlsx")
    assert cells(read(tmp_path / "new.xlsx", quiet(), like=model), "km") == [1.234, 1500.5]


def test_marks_and_percentages_reach_numbers_in_a_frame(tmp_path):
    rows = [["10%", 1, "a"], ["20%", 2, "a"], ["80%", 8, "b"], ["90%", 9, "b"], ["85%", -999, "b"]] * 2
    data = read(saved(tmp_path / "t.csv", ["share", "n", "y"], rows), quiet(), missing={"n": -999})
    model = NaiveBayes().fit(data, quiet())
    expected = model.predict(pandas.DataFrame({"share": [0.15, 0.85], "n": [np.nan, 8]}), quiet()).scores
    assert (model.predict(pandas.DataFrame({"share": [15, 85], "n": [-999, 8]}), quiet()).scores == expected).all()
    assert cells(new(model, tmp_path, "n", ["-999.0", "3"]), "n") == [None, 3]


def test_a_mark_is_no_percentage_however_it_is_written(tmp_path):
    rows = [["10%", "a"], ["20%", "a"], ["80%", "b"], ["90%", "b"], ["-999.0", "b"]] * 2
    data = read(saved(tmp_path / "t.csv", ["share", "y"], rows), quiet(), missing={"share": -999})
    assert cells(data, "share")[:5] == [0.1, 0.2, 0.8, 0.9, None]
    model = NaiveBayes().fit(data, quiet())
    assert cells(new(model, tmp_path, "share", ["-999.0", "-9.99e2", "15"]), "share") == [None, None, 0.15]
    as_text, absent = (pandas.DataFrame({"share": [cell]}) for cell in ("-999.000", np.nan))
    assert (model.predict(as_text, quiet()).scores == model.predict(absent, quiet()).scores).all()


def test_a_model_keeps_its_unit(tmp_path):
    rows = [["1.1 kg", "a"], ["1.5 kg", "a"], ["8 kg", "b"], ["9 kg", "b"]]
    model = NaiveBayes().fit(read(saved(tmp_path / "t.csv", ["mass", "y"], rows), quiet()), quiet())
    assert cells(new(model, tmp_path, "mass", ["2", "3 kg"]), "mass") == [2, 3]
    with pytest.raises(KauriError, match="is not in kg"):
        new(model, tmp_path, "mass", ["500 g"])


def test_twins_match_and_identifiers_keep_their_digits(tmp_path):
    rows = [[n, town, band] for n, (town, band) in enumerate([("New York", "high"), ("Faro", "low")] * 3)]
    model = C45().fit(read(saved(tmp_path / "t.csv", ["id", "town", "band"], rows), quiet(), ids="id"), quiet())
    rows = [["12345678901234567891", "new  york", "High."], ["1.50", "FARO.", "low."]]
    data = read(saved(tmp_path / "n.csv", ["ref", "town", "band"], rows), quiet(), like=model, renames={"ref": "id"})
    frame = model.predict(data, run := quiet()).to_frame()
    assert list(frame["id"]) == ["12345678901234567891", "1.50"]
    assert list(frame["predicted"]) == list(frame["actual"]) == ["high", "low"]
    assert not run.warnings
