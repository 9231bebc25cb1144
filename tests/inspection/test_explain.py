"""Drivers, dependence, what if and where it fails, from Python and from the command line."""

import json
from functools import cache

import numpy as np
import pytest

from algorithms import CART, KauriError, LinearRegression, Logistic, RandomForest, ZeroR
from algorithms.inspection.explain import dependence, drivers, what_if, where_it_fails
from kauri_io import save_model, write
from tests.support import mixed, quiet, table
from workbench.views.base.viewer import Viewer
from workbench.views.functions.coefficients import log_odds_table


@cache
def loans(seed=0):
    """A loan is granted from an income of 50, unless the client rents: then from 80."""
    random = np.random.default_rng(seed)
    income, noise, rents = random.integers(0, 101, 600), random.random(600), random.random(600) < 0.4
    granted = np.where(income >= np.where(rents, 80, 50), "yes", "no")
    return table(income=income, home=np.where(rents, "rent", "own").tolist(), noise=noise, loan=granted.tolist())


@cache
def tree():
    return CART(pruning="none").fit(loans(), quiet())


def test_a_column_of_noise_is_no_driver_and_training_rows_get_a_warning():
    model, run = RandomForest(members=10).fit(loans(), quiet()), quiet()
    found = drivers(model, loans(1), run)
    assert found.names == ("income", "home", "noise") and found.matters.tolist() == [True, True, False]
    drivers(model, loans(), run)
    assert "the model's training rows" in run.warnings[-1]


def test_dependence_is_the_mean_answer_with_one_value_set_in_every_row():
    found, rents = dependence(tree(), loans(), "income", label="yes"), loans().to_frame().home == "rent"
    expected = [0 if value < 50 else 1 if value >= 80 else 1 - rents.mean() for value in found.values]
    assert found.means == pytest.approx(expected) and found.curves.shape == (600, 25)
    assert set(dependence(tree(), loans(), "home").values) == {"own", "rent"}
    with pytest.raises(KauriError, match="not an input"):
        dependence(tree(), loans(), "loan")


@pytest.mark.parametrize(
    ("case", "decision", "text"),
    [
        ({"income": 44, "home": "own"}, "no", "if income were 50 instead of 44."),
        ({"income": 90, "home": "rent"}, "yes", "instead of 90."),
    ],
)
def test_the_smallest_change_turns_the_decision(case, decision, text):
    answer = what_if(tree(), case, run=quiet())
    assert answer.decision == decision != answer.turn.decision and answer.turn.text.endswith(text)
    assert what_if(tree(), case | {"income": answer.turn.changes[0]}, run=quiet()).decision == answer.turn.decision


def test_two_changes_are_offered_where_one_is_not_enough_and_none_where_nothing_helps():
    a, b = np.random.default_rng(0).integers(0, 2, (2, 200))
    data = table(a=a, b=b, y=np.where(a & b, "both", "not").tolist())
    assert what_if(Logistic().fit(data, quiet()), {"a": 0, "b": 0}).turn.changes == {0: 1, 1: 1}
    assert what_if(ZeroR().fit(data), {}).turn is None


def test_the_segment_with_large_errors_is_found_and_even_errors_give_none():
    def houses(seed, spread_in_town):
        random = np.random.default_rng(seed)
        size, noise, town = random.random(800), random.random(800), random.random(800) < 0.2
        price = 10 * size + random.normal(size=800) * np.where(town, spread_in_town, 1)
        return table(size=size, noise=noise, place=np.where(town, "town", "country").tolist(), price=price)

    model = LinearRegression().fit(houses(0, 1))
    found = where_it_fails(model, houses(1, 5), quiet())
    (town,) = (segment for segment in found.segments if segment.text == "place = town")
    assert town.is_clear and town.error == pytest.approx(5 * np.sqrt(2 / np.pi), rel=0.2)
    assert town.share == pytest.approx(0.2, abs=0.04)
    for seed in range(2, 6):
        assert not any(segment.is_clear for segment in where_it_fails(model, houses(seed, 1), quiet()).segments)


def test_odds_ratios_can_be_read_for_either_class():
    model = Logistic().fit(loans(), quiet())
    first, second = (log_odds_table(model, Viewer(quiet(), settings={"Class": name})) for name in model.schema.classes)
    assert first.columns[2].values[1:] * second.columns[2].values[1:] == pytest.approx(1)
    assert second.title == "Log odds of {1} against {0}".format(*model.schema.classes)


def test_the_command(kauri, tmp_path):
    model, data = str(tmp_path / "m.kauri"), str(tmp_path / "new.csv")
    save_model(tree(), model)
    write(loans(1), data)

    def record(*arguments):
        status, output, messages = kauri("explain", model, *arguments, "--json")
        assert status == 0 and kauri("explain", model, *arguments)[1].strip(), messages
        return json.loads(output)

    importance = record(data)["importance"]
    assert [each["attribute"] for each in importance] == ["income", "home", "noise"] and importance[2]["loss"] == 0
    row = record(data, "--row", "2")
    assert row["base"] + sum(each["amount"] for each in row["reasons"]) == pytest.approx(row["prediction"]) == 1
    assert {each["attribute"]: each["value"] for each in row["reasons"]}["income"] == loans(1).columns[0][1]
    curve = record(data, "--attribute", "income", "--class", "yes")
    assert len(curve["values"]) == len(curve["means"]) and (curve["means"][0], curve["means"][-1]) == (0, 1)
    typed = record("--value", "income=44", "--value", "home=own")
    assert typed["decision"] == "no" and typed["turn"] == {"decision": "yes", "values": {"income": "50"}}
    assert record(data, "--failures")["error"] < 0.02
    for wrong, message in (
        (["--value", "home=boat"], "no value"),
        ([data, "--row", "601"], "no row 601"),
        ([], "Name"),
    ):
        status, _, messages = kauri("explain", model, *wrong)
        assert status == 2 and message in messages


def test_dates_and_missing_values_can_be_typed():
    model = LinearRegression().fit(mixed("number"), quiet())
    found = what_if(model, {"day": "2023-11-20", "size": None, "colour": "Green"}, run=quiet()).reasons
    texts = {name: found.value_text(0, place) for place, name in enumerate(found.attributes)}
    assert (texts["size"], texts["colour"]) == ("?", "green") and texts.get("day", "2023-11-20") == "2023-11-20"


def test_a_reason_rounds_a_long_fraction_but_not_a_large_number():
    model = LinearRegression().fit(mixed("number"), quiet())
    for size, text in ((1 / 3, "0.333333"), (123_456_789, "123456789")):
        found = what_if(model, {"size": size}, run=quiet()).reasons
        assert found.value_text(0, list(found.attributes).index("size")) == text
