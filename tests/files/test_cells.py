"""What a column of text is taken for, and what is said where that is in doubt."""

import csv
import math
from datetime import UTC, date, datetime

import pandas
import pytest

from algorithms import C45, KauriError, NaiveBayes
from algorithms.core.remedies import remedies_of
from kauri_io import read, write
from kauri_io.formats import read_file
from kauri_io.reading import ReadOptions
from tests.support import cells, quiet

MEASURED = [f"{3 + 1.25 * n}" for n in range(30)]


@pytest.fixture
def saved(tmp_path):
    def save(column, name="x"):
        with (tmp_path / "data.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([[name, "y"], *([cell, "ab"[i % 2]] for i, cell in enumerate(column))])
        return tmp_path / "data.csv"

    return save


def texts(data):
    return [data.schema[0].text(value) for value in data.columns[0]]


def mended(file, fragment, choice=None, options=ReadOptions()):  # noqa: B008
    """The data after a click on the first remedy of the warning that has the fragment."""
    read_file(file, options, run := quiet())
    (warning,) = (warning for warning in run.warnings if fragment in warning)
    remedy = remedies_of(warning)[0]
    if choice:
        remedy = type(remedy)(remedy.action, remedy.option, remedy.choices[choice])
    data = read_file(file, options.mended(remedy), run := quiet()).data
    assert not any(fragment in warning for warning in run.warnings)
    return data


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["1.5", "..", ":", ": c", "…", ".a", "[x]", "(D)", "***"], [1.5, *[None] * 8]),
        (["12.3 p", "4.5", ":", "7 be"], [12.3, 4.5, None, 7]),
        (["1 249,50 zł", "-89,99 zł", "3 PLN"], [1249.5, -89.99, 3]),
        (["USD 1,200.50", "USD -3", "(USD 4.00)", "$5"], [1200.5, -3, -4, 5]),
        (["CHF 1'200.50", "CHF 12.–", "CHF3.10"], [1200.5, 12, 3.1]),
        (["kr. 1.200,50", "12,- kr", "7,25- kr"], [1200.5, 12, -7.25]),
        (["1.1 kg", "12kg", "0", "NA"], [1.1, 12, 0, None]),
        (["-3,5 °C", "21 °C"], [-3.5, 21]),
        (["R$ 5,50", "-R$ 2,00"], [5.5, -2]),
        (["07:03", "18:11", "0:00", "NA"], [25380, 65460, 0, None]),
        (["12:05 AM", "12:05 pm", "7 p.m."], [300, 43500, 68400]),
        (["59:30", "1:02:10"], [3570, 3730]),
        (["07:03", "18:11:20"], [25380, 65480]),
        (["1:23.45", "0:59.9"], [83.45, 59.9]),
        (["0 days 01:00:00", "-1 days +23:00:00", "1 day, 0:00:01", "100:00:00"], [3600, -3600, 86401, 360000]),
        (["1h 30m", "45m", "PT2H", "7h30"], [5400, 2700, 7200, 27000]),
        ([f"{n / 4:05.2f}" for n in range(50)], [n / 4 for n in range(50)]),
    ],
)
def test_numbers(saved, column, expected):
    assert cells(read(saved(column), quiet()), "x") == expected


@pytest.mark.parametrize(
    "column",
    [
        ["008.45", "250.1", "250.10"],
        ["R10.4", "R11.2", "R07.9"],
        ["CAD101", "CAD102"],
        ["5 EUR", "6 USD"],
        ["5m", "10m"],
        ["+351912345678", "+4915112345678", "912345678"],
        ["+351 912 345 678", "+351 213 456 789"],
        ["1980s", "1990s"],
        ["2009-10", "2010-11", "2011-12"],
        ["4711-03", "4712-04"],
        ["*", "**", "***"],
        ["a", "..", "-"],
        ["1:10", "1:20", "1:40", "1:80"],
        ["9007199254740993", "-12"],
    ],
)
def test_labels_stay_as_typed(saved, column):
    assert cells(read(saved(column), quiet()), "x") == column


@pytest.mark.parametrize("column", [["1.1 kg", "500 g", "2 kg"], ["1.5 stone", "2.5 stone"]])
def test_measurements_that_stay_text_are_named(saved, column):
    assert cells(read(saved(column), run := quiet()), "x") == column
    assert f'has numbers with a unit, such as "{column[0]}"' in run.warnings[0]


def test_one_unit_among_plain_numbers_is_not_taken_for_theirs(saved):
    assert cells(read(saved([*MEASURED, "500 g"]), run := quiet()), "x")[-1] is None
    assert "500 g" in run.warnings[0]


def test_phone_numbers_are_set_aside_and_signed_amounts_are_not(saved):
    assert read(saved([f"+3519123{n * 7919:05}"[:13] for n in range(30)]), quiet()).schema.identifiers == (0,)
    assert cells(read(saved(["+12000000", "-35000000"]), quiet()), "x") == [12e6, -35e6]


def test_identifiers_that_a_spreadsheet_shortened_are_named(saved):
    column = ["1.23457E+15", "4.5E+15", "1.23457E+15"]
    assert cells(mended(saved(column), "last digits are lost"), "x") == column
    read(saved(["1.23457E+13", "4.5E+11", "52000000"], "gdp"), run := quiet())
    assert not run.warnings


def test_codes_that_differ_in_a_last_zero(saved):
    assert cells(read(saved(["250.1", "250.10"], "icd"), quiet()), "icd") == ["250.1", "250.10"]
    assert cells(read(saved(["2.5", "2.50"], "price"), quiet()), "price") == [2.5, 2.5]


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("2024-03-01", "2024-03|Mar 2024|March 2024|2024M03|2024m3|03/2024|2024 MAR|Mar-24"),
        ("2024-07-01", "2024Q3|2024-Q3|Q3 2024|2024q3|2024-S2|2024-W27|01jul2024"),
        (
            "2024-03-04 11:00:33",
            "2024/03/04 1:00:33 PM GMT+2|Mon Mar 04 12:00:33 CET 2024|Mon, 4 Mar 2024 06:00:33 EST|"
            "Mon Mar 04 2024 12:00:33 GMT+0100 (Central European Standard Time)|04MAR2024:11:00:33|"
            "2024-03-04T12:00:33+01:00[Europe/Paris]|2024-03-04 16:30:33 UTC+5:30|2024-03-04 20:00:33 Asia/Tokyo|"
            "2024-03-04 12:00:33 +0100 CET",
        ),
    ],
)
def test_dates(saved, expected, spellings):
    for spelling in spellings.split("|"):
        assert texts(read(saved([spelling, spelling]), quiet())) == [expected] * 2, spelling


def arff(tmp_path, name, pattern, *rows):
    file = tmp_path / "dates.arff"
    file.write_text(f"@relation r\n@attribute {name} date '{pattern}'\n@data\n" + "".join(f"'{r}'\n" for r in rows))
    return file


def test_arff_has_javas_zones_and_centuries(tmp_path):
    file = arff(tmp_path, "seen", "EEE MMM dd HH:mm:ss z yyyy", "Mon Jul 15 10:00:00 CEST 2024")
    assert read(file, quiet()).columns[0][0] == 1000 * datetime(2024, 7, 15, 8, tzinfo=UTC).timestamp()
    year = date.today().year
    rows = [f"{(year + ahead) % 100:02}0615" for ahead in (19, 21)]
    assert texts(read(arff(tmp_path, "due", "yyMMdd", *rows), quiet())) == [f"{year + 19}-06-15", f"{year - 79}-06-15"]
    assert texts(read(arff(tmp_path, "DOB", "yyMMdd", *rows), quiet())) == [f"{year - 81}-06-15", f"{year - 79}-06-15"]


def test_no_birth_lands_in_the_future(saved, tmp_path):
    year = date.today().year + 5
    assert texts(read(saved([f"14/03/{year % 100}"], "birthDate"), quiet())) == [f"{year - 100}-03-14"]
    assert texts(read(saved([f"{year}-03-14"], "expected_birth"), quiet())) == [f"{year}-03-14"]
    pandas.DataFrame({"born": [datetime(year, 3, 14)]}).to_parquet(tmp_path / "b.parquet")
    assert texts(read(tmp_path / "b.parquet", quiet())) == [f"{year - 100}-03-14"]
    assert texts(mended(tmp_path / "b.parquet", "in the future")) == [f"{year}-03-14"]


def test_a_century_can_be_chosen_without_losing_the_order(saved):
    options = ReadOptions(types={"x": "date:mdy"})
    data = mended(saved(["03/04/15", "05/06/99"]), '"x" has years of two digits', "the 1900s", options)
    assert texts(data) == ["1915-03-04", "1999-05-06"]


@pytest.mark.parametrize("suffix", [".csv", ".arff", ".parquet"])
@pytest.mark.parametrize("code", ["-999", "9999", "-99.9", "-9"])
def test_a_code_for_a_gap_is_named_and_mended(saved, tmp_path, suffix, code):
    write(read(saved([*MEASURED, code, code]), quiet()), file := tmp_path / f"copy{suffix}", quiet())
    assert cells(read(file, quiet()), "x")[-1] == float(code)
    assert cells(mended(file, f'"x" has {code} in 2 rows'), "x") == [*map(float, MEASURED), None, None]


@pytest.mark.parametrize("column", [["5", "40", "70", "85", "99", "99"], ["-9", "-9", "-3", "0", "4", "12"]])
def test_nines_among_their_neighbours_raise_no_alarm(saved, column):
    read(saved(column), run := quiet())
    assert not run.warnings


def test_limits_are_missing_until_the_user_takes_them_as_values(saved):
    file = saved([*MEASURED, *["<0.5"] * 9, "> 100"])
    assert cells(read(file, quiet()), "x")[-2:] == [None, None]
    assert cells(mended(file, '"<0.5"'), "x")[-2:] == [0.5, 100]
    assert cells(mended(saved(["1", "2", "3", "4", "<1", "<1"]), '"<1"'), "x") == [1, 2, 3, 4, 1, 1]


def test_further_marks_come_before_the_type(saved):
    assert cells(read(saved(["1,5", "n.d.", "-99,0"]), quiet(), missing={"x": ["n.d.", -99]}), "x") == [1.5, None, None]
    assert read(saved(["u", "unknown"]), quiet(), missing={"x": "unknown"}).schema[0].values == ("u",)
    assert math.isnan(read(saved(["9999-12-31"]), quiet(), missing={"x": "9999-12-31"}).columns[0][0])
    with pytest.raises(KauriError, match='no attribute "z"'):
        read(saved(["1"]), quiet(), missing={"z": 1})


def test_a_decimal_mark_can_be_chosen(saved):
    assert cells(mended(saved(["1,234", "5,678"]), "in two ways", "a decimal comma"), "x") == [1.234, 5.678]


def test_a_tree_prints_times_as_times(tmp_path):
    (tmp_path / "t.csv").write_text("at,y\n" + "06:00,a\n07:30,a\n17:00,b\n18:00,b\n" * 2)
    assert "07:30" in C45().fit(read(tmp_path / "t.csv", quiet()), quiet()).describe()


def test_a_slip_in_the_other_style_does_not_erase_the_same_number_elsewhere(saved):
    assert cells(read(saved([*MEASURED, "5,5", "5,5"]), quiet()), "x") == [*map(float, MEASURED), None, None]


def test_a_model_reads_the_remarks_that_it_met_in_training(saved):
    file = saved([*MEASURED, *["trace"] * 9, "<0.5"])
    model = NaiveBayes().fit(read(file, quiet()), quiet())
    assert cells(read(file, quiet(), like=model), "x") == [*map(float, MEASURED), *[None] * 10]


@pytest.mark.parametrize("years", [[95, 96, 97], [87, 88], [92, 95, 99]])
def test_short_years_are_no_codes_for_a_gap(saved, years):
    read(saved(years * 5), run := quiet())
    assert not run.warnings


@pytest.mark.parametrize("code", ["9999-12-31", "1900-01-01", "0001-01-01"])
def test_a_date_that_stands_for_none_is_named_and_mended(saved, code):
    days = [f"2024-01-{day}" for day in range(10, 20)]
    data = mended(saved([code, *days]), f'"x" has {code} in 1 row')
    assert math.isnan(data.columns[0][0]) and data.schema[0].text(data.columns[0][1]) == days[0]


def test_the_end_of_a_day_and_the_zero_date(saved):
    data = read(saved(["2024-01-31 24:00", "2024-01-31 23:00", "0000-00-00 00:00:00"]), quiet())
    assert texts(data)[:2] == ["2024-02-01", "2024-01-31 23:00:00"] and math.isnan(data.columns[0][2])


def test_a_bare_number_among_times_is_read_in_their_unit(saved):
    data = read(saved(["9.12", "8", "7.5", *(f"7:{minute}" for minute in range(10, 50))]), run := quiet())
    assert cells(data, "x")[:4] == [60 * minutes for minutes in (552, 480, 450, 430)]
    assert '"9.12" was read as 09:12' in run.warnings[0]
    calls = read(saved(["12", *(f"0:00:{second}" for second in range(10, 50))]), quiet())
    assert cells(calls, "x")[:2] == [12, 10]
    laps = read(saved(["19.45", "59.12", "1:02.45", "1:10.50", "1:11.00"]), quiet())
    assert cells(laps, "x") == [19.45, 59.12, 62.45, 70.5, 71]


def test_day_numbers_are_named_and_mended_and_a_model_reads_more_of_them(saved):
    data = mended(saved(["45292", "45351.5", "36526"], "StartDate"), "45292 would be 2024-01-01")
    assert texts(data) == ["2024-01-01", "2024-02-29 12:00:00", "2000-01-01"]
    new = read(saved(["45293", "2024-01-03"], "StartDate"), quiet(), like=NaiveBayes().fit(data, quiet()))
    assert texts(new) == ["2024-01-02", "2024-01-03"]
    assert texts(mended(saved(range(45292, 45392, 3)), "spreadsheet's dates"))[1] == "2024-01-04"


@pytest.mark.parametrize(("name", "column"), [("zip", range(43001, 43050)), ("pay", range(30000, 50000, 500))])
def test_other_numbers_of_that_size_raise_no_alarm(saved, name, column):
    read(saved(column, name), run := quiet())
    assert not any("dates" in warning for warning in run.warnings)
