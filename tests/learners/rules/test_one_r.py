import numpy as np
import pytest

from algorithms import OneR, evaluate
from tests.support import mixed, quiet, sample, table
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of


def answers(model, **columns):
    predictions = model.predict(table(**columns), quiet())
    return "".join(predictions.classes[code] for code in predictions.decisions)


def test_tennis_takes_outlook_before_its_equal_humidity():
    model = OneR().fit(sample("tennis"), quiet())
    assert model.describe().splitlines()[2:] == [
        "outlook = sunny: no",
        "outlook = overcast: yes",
        "outlook = rain: yes",
        "",
        "Correct for 10 of 14 rows",
    ]
    assert model.errors.tolist() == [4, 5, 4, 5]


def test_an_interval_closes_once_its_majority_is_full_and_the_next_value_disagrees():
    temperature = [64, 65, 68, 69, 70, 71, 72, 72, 75, 75, 80, 81, 83, 85]
    model = OneR(min_bucket=3).fit(table(t=temperature, play=list("ynyyynnyyynynn")), quiet())
    assert model.cuts.tolist() == [77.5]  # the interval that ends at 70.5 merges with its like neighbour
    assert answers(model, t=[0, 77.4, 77.5, 99]) == "yynn"


def test_a_value_on_a_cut_goes_up_even_between_neighbouring_floats():
    low, high = 1.0, np.nextafter(1.0, 2)
    assert answers(OneR(min_bucket=1).fit(table(x=[1, 3], y=["a", "b"]), quiet()), x=[1.9, 2]) == "ab"
    assert answers(OneR(min_bucket=1).fit(table(x=[low, high], y=["a", "b"]), quiet()), x=[low, high]) == "ab"


def test_null_is_a_value():
    model = OneR(min_bucket=1).fit(table(x=[1, 2, 3, None, None], y=list("aaabb")), quiet())
    assert answers(model, x=[None, 2]) == "ba"
    assert "x is missing: b" in model.describe()


def test_a_weight_is_a_repetition():
    data = mixed()
    weights = np.random.default_rng(0).integers(1, 4, len(data))
    repeated = data.take(np.repeat(np.arange(len(data)), weights))
    assert OneR().fit(data.with_weights(weights), quiet()).describe() == OneR().fit(repeated, quiet()).describe()


@pytest.mark.parametrize(("name", "right"), [("iris", 138), ("labor", 41), ("vote", 416), ("diabetes", 549)])
def test_cross_validation_gives_wekas_figures(name, right):
    assert evaluate(OneR(), sample(name), quiet()).measures.accuracy == pytest.approx(right / len(sample(name)))


def test_each_rule_picks_the_rows_that_it_counts():
    data = sample("labor")
    model = OneR().fit(data, quiet())
    rules, rivals = views_of(model)[0].build(viewer_of(model, quiet(), data, None, {}))
    assert [rules.pick(row)(data).sum() for row in range(len(rules))] == rules.columns[2].values.tolist()
    assert rivals.columns[0].values[0] == model.facts()["attribute"]
