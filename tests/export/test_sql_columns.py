"""Columns as databases really hold them: of another type, collation or spelling than in training."""

import numpy as np
import pytest

from algorithms import C45, CART, ID3, KauriError
from algorithms.core import Attribute, Dataset
from algorithms.export import to_sql
from tests.export.databases import DatabaseError
from tests.support import quiet, table


def echoing(*labels):
    """A model that answers with the label that it sees, and with "missing" for no label."""
    x = [label for label in labels for _ in range(3)]
    model = ID3().fit(table(x=[*x, "other", *["other"] * 6], y=[*x, *["missing"] * 7]), quiet())
    assert model.predict(table(x=[*labels, None]), quiet()).predicted == [*labels, "missing"]
    return model


def cutting(low, high):
    """C4.5 cuts at `low` itself. A missing value is "high"."""
    return C45().fit(table(x=[low] * 5 + [high] * 6, y=["low"] * 5 + ["high"] * 6), quiet())


@pytest.mark.parametrize(("yes", "no"), [("TRUE", "FALSE"), ("True", "False"), ("t", "f"), ("yes", "no"), ("1", "0")])
def test_a_boolean_column_for_labels(answers, yes, no):
    model = C45().fit(table(x=[yes] * 5 + [no] * 5 + [None], y=["a"] * 5 + ["b"] * 6), quiet())
    assert answers(model, "BOOLEAN", [True, False, None]) == ["a", "b", "b"]
    assert answers(model, "TEXT", [yes, no]) == ["a", "b"]


def test_a_boolean_column_for_numbers(database):
    sql = to_sql(cutting(0, 1), dialect=database.dialect)
    assert database.answers(sql, {"x": ("BOOLEAN", [True, False])}) == ["high", "low"]


def test_numbers_stored_as_text(answers):
    texts = ["100", "9", " 9.0 ", "-20", "1E1", ".5", "+9.", "9.000000000000002", "", "NA", "?", "NaN", None]
    assert answers(cutting(9, 10), "TEXT", texts) == ["high", *["low"] * 3, "high", "low", "low", *["high"] * 6]


@pytest.mark.parametrize("text", ["abc", "1,5", "12%", "2024-01-01", "1.2.3", "-", "e5", "1e"])
def test_text_that_is_no_number_stops_the_query(answers, database, dialect, text):
    message = "overflow" if (dialect, database.dialect) == ("standard", "sqlite") else "The column x should hold"
    with pytest.raises(DatabaseError, match=message):
        answers(cutting(9, 10), "TEXT", ["1", text])


@pytest.mark.parametrize(("low", "high"), [(0.6, 0.6001), (0.1, 0.7), (1234.567, 1234.568), (1234564, 1234565)])
def test_single_precision(answers, database, low, high):
    assert answers(cutting(low, high), database.single, [low, high, 0]) == ["low", "high", "low"]


@pytest.mark.parametrize("kind", ["INTEGER", "DECIMAL(10, 2)"])
def test_whole_and_decimal_columns(answers, kind):
    assert answers(cutting(9, 10), kind, [9, 10]) == ["low", "high"]


def test_labels_forgive_case_and_spaces(answers, database):
    model = echoing("Red", "Été", "Москва", "a b")
    values = ["red", " RED\t", "été", "ÉTÉ", "E\u0301te\u0301", "МОСКВА", "a b\xa0", "ete", "ab", "pink"]  # fmt: skip
    expected = ["Red", "Red", "Été", "Été", "Été", "Москва", "a b", "missing", "missing", "missing"]
    assert model.predict(table(x=values), quiet()).predicted == expected
    assert answers(model, database.caseless, values) == expected
    assert answers(model, "CHAR(10)", ["Red"]) == ["Red"]


def test_labels_forgive_inner_spaces_and_a_final_point(answers):
    model = echoing("New York", "Inc.", "co", "co.", "line\r", "a\nb")
    values = ["new   york.", "New\tYork", "NewYork", "INC", "inc..", "CO", "CO.", "line\r", "a\nb", "a b"]
    expected = ["New York", "New York", "missing", "Inc.", "missing", "co", "co.", "line\r", "a\nb", "a\nb"]
    assert model.predict(table(x=values), quiet()).predicted == expected
    assert answers(model, "TEXT", values) == expected


def test_labels_forgive_line_breaks(database):
    sql = to_sql(echoing("red"), dialect=database.dialect)
    assert database.answers(sql, {"x": ("TEXT", ["red\r", "red\n"])}) == ["red", "red"]


def test_labels_that_differ_only_in_case_or_spaces(answers, database):
    labels = ["ab", "AB", "ab ", "e", "é"]
    assert answers(echoing(*labels), database.caseless, [*labels * 2, "Ab"]) == [*labels * 2, "missing"]


def test_backslashes(answers):
    labels = ["a\\", "\\n", "\\\\", "c:\\new's", "50%_"]
    assert answers(echoing(*labels), "TEXT", labels) == labels


@pytest.mark.parametrize("kind", ["INTEGER", "DOUBLE PRECISION", "DECIMAL(10, 2)", "TEXT"])
def test_labels_that_are_numbers(answers, kind):
    assert answers(echoing("007", "2", "0"), kind, [7, 2, 0, 3]) == ["007", "2", "0", "missing"]


def test_text_is_not_the_label_zero(answers):
    assert answers(echoing("0", "2"), "TEXT", ["abc", "2x", ""]) == ["missing"] * 3


@pytest.fixture(scope="module")
def by_day():
    """It cuts at the start of 17 January 2022."""
    days = Attribute("x", "date"), 86_400_000.0 * (19_000 + np.arange(21))
    return C45().fit(Dataset.of([days, (Attribute("y", "nominal", ("old", "new")), np.arange(21) >= 10)]), quiet())


def test_dates(answers, database, by_day):
    endings = ["", " 00:00", " 00:00:00", "T00:00:00", " 00:00:00.000000", "T00:00:00Z", " 00:00:00+00:00"]
    texts = [*(f"2022-01-17{ending}" for ending in endings), "2022-01-17 00:00:00.001", "2022-01-18", ""]
    assert answers(by_day, "TEXT", texts) == ["old"] * 7 + ["new"] * 3
    assert answers(by_day, "DATE", ["2022-01-17", "2022-01-18"]) == ["old", "new"]
    assert answers(by_day, database.moment, ["2022-01-17 00:00:00", "2022-01-17 00:00:00.5"]) == ["old", "new"]


def test_dates_with_an_offset_are_taken_in_utc(database, by_day):
    texts = ["2022-01-17T02:00:00+02:00", "2022-01-16 23:00:00-02:00", "2022-01-17 00:30:00+00:30"]
    assert database.answers(to_sql(by_day, dialect=database.dialect), {"x": ("TEXT", texts)}) == ["old", "new", "old"]


@pytest.mark.parametrize("text", ["17/01/2022", "1642377600", "17-01-2022"])
def test_other_dates_stop_the_query(answers, by_day, text):
    with pytest.raises(DatabaseError):
        answers(by_day, "TEXT", [text])


@pytest.mark.parametrize("model", [echoing, lambda _: cutting(1, 2)], ids=["labels", "numbers"])
def test_a_column_that_the_table_lacks_stops_the_query(database, dialect, model):
    with pytest.raises(DatabaseError):
        database.answers(to_sql(model("red"), dialect=dialect), {"z": ("TEXT", ["red"])})


@pytest.mark.parametrize("name", ["zero", "spread", "score_0", "step_1", "select"])
def test_a_column_named_like_a_part_of_the_sql(database, name):
    model = C45().fit(table(**{name: [1] * 5 + [2] * 6, "y": ["a"] * 5 + ["b"] * 6}), quiet())
    assert database.answers(to_sql(model, dialect=database.dialect), {name: ("INTEGER", [1, 2, None])}) == [*"abb"]


def test_names_that_differ_only_in_case():
    model = CART().fit(table(x=[1] * 20 + [2] * 20, X=[0] * 40, y=["a"] * 20 + ["b"] * 20), quiet())
    assert '"x"' in to_sql(model, dialect="postgresql")
    with pytest.raises(KauriError, match="only in letter case"):
        to_sql(model)
