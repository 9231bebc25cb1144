"""Models from files with their own way of writing a column: the SQL gives the model's answer, or stops."""

import pytest

from algorithms import C45, KauriError
from algorithms.export import to_sql
from kauri_io import read
from tests.export.databases import DatabaseError
from tests.support import quiet, table


@pytest.fixture
def trained(tmp_path):
    def train(low, high, **options):
        """It cuts at `low`, and a missing value is "high"."""
        file = tmp_path / "rows.csv"
        file.write_text("x;y\n" + f"{low};low\n" * 5 + f"{high};high\n" * 6, "utf-8")
        return C45().fit(read(file, quiet(), **options), quiet())

    return train


def own_answers(model, values):
    return model.predict(table(x=values), quiet()).predicted


def test_text_that_may_have_a_point_between_thousands_stops_the_query(answers, trained):
    model = trained("2,5", "1.234,5")
    assert own_answers(model, ["1.234", "1.5"]) == own_answers(model, [1234, 1.234]) == ["high", "low"]
    assert answers(model, "DOUBLE PRECISION", [1234, 1.234, -1.234]) == ["high", "low", "low"]
    assert answers(model, "TEXT", ["1234", "1.5"]) == ["high", "low"]
    for text in ("1.234", " -1.234", "1.234,5"):
        with pytest.raises(DatabaseError):
            answers(model, "TEXT", [text])


def test_a_percentage_that_is_no_fraction_stops_the_query(answers, trained):
    model = trained("12%", "80%")
    assert own_answers(model, [0.12, 0.8, 12]) == ["low", "high", "low"]
    assert answers(model, "DOUBLE PRECISION", [0.12, 0.8]) == ["low", "high"]
    for kind, value in (("INTEGER", 12), ("TEXT", "12%")):
        with pytest.raises(DatabaseError):
            answers(model, kind, [value])


def test_text_that_may_be_hours_stops_the_query(answers, trained):
    model = trained("07:30", "09:15")
    assert own_answers(model, ["10", "27000"]) == ["high", "low"]
    assert answers(model, "INTEGER", [10, 36000]) == own_answers(model, [10, 36000]) == ["low", "high"]
    with pytest.raises(DatabaseError):
        answers(model, "TEXT", ["10"])


def test_marks_of_a_missing_number(answers, trained):
    model, texts = trained(1, 2, missing={"x": ["-999", "Unknown"]}), ["-999", "-999.0", "Unknown", "0.1"]
    assert answers(model, "TEXT", texts) == own_answers(model, texts) == ["high", "high", "high", "low"]
    percentages = trained("12%", "80%", missing={"x": ["-999"]})
    assert answers(percentages, "INTEGER", [-999, 0]) == own_answers(percentages, [-999, 0]) == ["high", "low"]


def test_the_mark_of_a_missing_label_is_not_taken_for_its_twin(answers, trained):
    model, texts = trained("red", "blue", missing={"x": ["RED"]}), ["RED", "Red"]
    assert answers(model, "TEXT", texts) == own_answers(model, texts) == ["high", "low"]


def test_dates_of_the_past_with_a_mark(answers, trained):
    model = trained("1980-01-01", "1990-01-01", types={"x": "date:past"}, missing={"x": ["1900-01-01"]})
    days = ["1900-01-01", "1975-01-01"]
    assert answers(model, "DATE", days) == own_answers(model, days) == ["high", "low"]
    assert own_answers(model, ["2075-01-01"]) == ["low"]
    with pytest.raises(DatabaseError):
        answers(model, "DATE", ["2075-01-01"])


def test_the_day_between_year_and_month_is_refused(trained):
    with pytest.raises(KauriError, match="swap the day and the month"):
        to_sql(trained("2024-01-02", "2024-01-03", types={"x": "date:yyyy-dd-MM"}))


@pytest.mark.parametrize(
    ("low", "high", "wanted"),
    [
        ("12%", "80%", "fractions, such as 0.12 for 12%"),
        ("€5", "€9", "amounts in EUR"),
        ("07:30", "09:15", "seconds"),
        ("2,5", "1.234,5", "plain numbers, such as 1234.5"),
    ],
)
def test_the_query_says_what_it_expects(trained, low, high, wanted):
    assert f'-- The column "x" must hold {wanted}' in to_sql(trained(low, high))
