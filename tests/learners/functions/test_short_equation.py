from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize

from algorithms import Auto, KauriError, ShortEquation
from algorithms.core import softmax
from algorithms.learners.functions.short_equation import fitting, learner
from algorithms.learners.functions.short_equation.factors import product_values
from algorithms.learners.functions.short_equation.stepwise import stepwise
from algorithms.meta.auto.board import parts_of
from tests.support import mixed, quiet, table


def houses(area, garden):
    area, garden = np.array(area, float), np.array(garden)
    price = 50 + 2 * area - 1.5 * np.maximum(0, area - 100) + 30 * garden
    return table(area=area.tolist(), garden=[("no", "yes")[each] for each in garden], price=(price + 0.0).tolist())


@pytest.fixture(scope="module")
def house_model():
    return ShortEquation().fit(houses(np.linspace(30.5, 169.5, 200), np.arange(200) % 2), quiet())


def test_it_finds_the_manuals_equation(house_model):
    assert house_model.facts() == {"terms": 4}
    assert house_model.predict(houses([120, 60], [1, 0]), quiet()).decisions == pytest.approx([290, 170], abs=0.01)


def test_a_far_row_is_kept_within_the_range_and_the_explanation_says_so(house_model):
    far = houses([1e6, 50], [1, 0])
    assert house_model.predict(far, quiet()).decisions[0] == pytest.approx(50 + 339 - 104.25 + 30)
    assert house_model.explain(far, 0, quiet()).terms[-1].label == "Kept within the limits"


def test_the_printed_equation_gives_the_prediction():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 400))
    data = table(x=x.tolist(), z=(z + 2000).tolist(), y=(np.abs(x) + x * z + 2 * (z > 0) + noise / 10).tolist())
    model = ShortEquation().fit(data, quiet())
    printed = model.describe().split("\n\n")[1].removeprefix("y = ").replace("[", "(").replace("]", ")")
    by_hand = eval(f"({printed})", {"x": x, "z": z + 2000, "max": np.maximum})  # noqa: S307
    assert by_hand.clip(model.low, model.high) == pytest.approx(model.predict(data, quiet()).decisions, abs=0.02)
    assert np.std(by_hand - data.target) < 0.2


def test_the_coefficients_of_three_classes_are_those_of_a_general_optimiser():
    data = mixed("class", 300)
    model = ShortEquation().fit(data, quiet())
    terms = [term for term in model.terms if term.factors]
    values = product_values([term.factors for term in terms], data).T
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    to_class = np.eye(3)[[term.output for term in terms]]

    def chances(point):
        return softmax(np.append(0, point[:2]) + (values * point[2:]) @ to_class)

    def loss(point):
        ridge = fitting.CONSTANT_RIDGE * point[:2] @ point[:2] + fitting.CLASS_RIDGE * point[2:] @ point[2:]
        return ridge / 2 - np.log(chances(point)[np.arange(len(data)), data.target]).sum()

    expected = chances(minimize(loss, np.zeros(2 + len(terms))).x)
    assert len(terms) > 1
    assert model.predict(data, quiet()).scores == pytest.approx(expected, abs=0.01)


def test_an_exchange_undoes_a_greedy_first_choice():
    a, b, noise, other = np.random.default_rng(0).normal(size=(4, 200))
    columns, target = np.array([np.ones(200), a + b + noise / 2, a, b, other]), a + b

    def error(chosen):
        return np.linalg.lstsq(columns[[0, *chosen]].T, target)[1][0]

    chosen = stepwise(columns @ columns.T, columns @ target, np.ones(5), 1, 1, 3)
    assert min([1], [2], [3], key=error) == [1]
    assert tuple(sorted(chosen[1:])) == min(combinations(range(1, 5), 2), key=error)


@pytest.mark.parametrize("task", ["class", "number"])
def test_the_bound_on_terms_holds(task):
    assert ShortEquation(max_terms=3).fit(mixed(task, 300), quiet()).facts()["terms"] == 3


def test_too_many_classes_are_refused():
    with pytest.raises(KauriError, match="This target has 3"):
        ShortEquation(max_terms=2).fit(mixed("class"), quiet())


def test_separable_classes_get_no_certainty():
    data = table(x=[*np.arange(49.0), 1e9], y=["a"] * 25 + ["b"] * 25)
    assert ShortEquation().fit(data, quiet()).predict(data, quiet()).scores.min() >= 1 / 52 - 1e-12


def test_a_sample_of_large_data_keeps_a_rare_class_and_its_share(monkeypatch):
    monkeypatch.setattr(learner, "MOST_ROWS_SEARCHED", 1000)
    monkeypatch.setattr(learner, "MOST_ROWS_FITTED", 2000)
    random = np.random.default_rng(0)
    x = random.normal(size=20_000)
    is_rare = random.random(len(x)) < 1 / (1 + np.exp(7 - 2 * x))
    data = table(x=x.tolist(), y=np.where(is_rare, "rare", "common").tolist())
    chances = ShortEquation().fit(data, quiet()).predict(data, quiet()).scores[:, data.schema.classes.index("rare")]
    assert chances.mean() == pytest.approx(is_rare.mean(), rel=0.25)
    assert chances[is_rare].mean() > 5 * is_rare.mean()


def test_readable_auto_stops_at_twenty_parts_where_more_would_help():
    inputs = np.random.default_rng(0).normal(size=(30, 500))
    data = table(**{f"x{place}": x.tolist() for place, x in enumerate(inputs)}, y=inputs.sum(axis=0).tolist())
    model = Auto(readable=True, effort="quick").fit(data, quiet())
    assert model.inner.facts() == {"terms": 20}
    assert parts_of(model) == max(candidate.parts for candidate in model.board.candidates) == 20
