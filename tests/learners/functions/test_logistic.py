import numpy as np
import pytest

from algorithms import Logistic, evaluate
from algorithms.learners.functions import likelihood
from tests.learners.functions.plain import indicator_matrix, view_columns
from tests.support import mixed, quiet, sample, table
from workbench.views.base.viewer import Viewer
from workbench.views.catalog import views_of


def probabilities(data):
    return Logistic().fit(data, quiet()).predict(data, quiet()).scores


@pytest.mark.parametrize(
    ("name", "confusion", "rmse"),
    [("diabetes", [[440, 60], [115, 153]], 0.395448), ("credit-g", [[605, 95], [153, 147]], 0.408652)],
)
def test_cross_validation_gives_wekas_figures(name, confusion, rmse):
    measures = evaluate(Logistic(), sample(name), quiet()).measures
    assert measures.confusion.tolist() == confusion
    assert measures.rmse == pytest.approx(rmse, abs=1e-5)


def test_a_two_by_two_table_gives_its_odds_ratio_and_woolfs_error():
    data = table(weights=[30, 10, 20, 40], smoker=["no", "no", "yes", "yes"], ill=["yes", "no", "yes", "no"])
    columns = view_columns(Logistic().fit(data, quiet()), "Coefficients")
    assert columns["Coefficient"] == pytest.approx(np.log([3, 1 / 6]))
    assert columns["Odds ratio"][1] == pytest.approx(1 / 6)
    assert columns["Std. error"] == pytest.approx(np.sqrt([1 / 30 + 1 / 10, 1 / 30 + 1 / 10 + 1 / 20 + 1 / 40]))


@pytest.mark.parametrize("most_for_newton", [500, 0])
def test_both_solvers_meet_the_likelihood_equations(monkeypatch, most_for_newton):
    monkeypatch.setattr(likelihood, "MOST_NEWTON_PARAMETERS", most_for_newton)
    data = mixed(rows=300, nulls=0).without([4])
    gradient = indicator_matrix(data).T @ (probabilities(data) - data.class_weights())
    assert gradient == pytest.approx(0, abs=1e-5 if most_for_newton else 1e-2)


def test_a_null_takes_the_commonest_label():
    data = table(c=list("aaaaabbb"), y=list("pppnnpnn"))
    scores = Logistic().fit(data, quiet()).predict(table(c=[None, "a"], y=["p", "p"]), quiet()).scores
    assert scores[:, 0] == pytest.approx([0.6, 0.6])


def test_separable_classes_give_finite_coefficients_and_a_warning():
    data, run = table(x=[1, 2, 3, 4, 5, 6], y=list("aaabbb")), quiet()
    model = Logistic().fit(data, run)
    assert np.isfinite(model.form.coefficients).all() and "separable" in run.warnings[0]
    assert model.predict(table(x=[3.25, 3.5, 3.75], y=list("aaa")), quiet()).scores[:, 0] == pytest.approx(
        [1, 0.5, 0], abs=0.05
    )


def test_a_ridge_balances_the_gradient_of_separable_classes():
    data, run = table(x=[-1, -1, 1, 1], y=list("aabb")), quiet()
    slope = Logistic(ridge=0.1).fit(data, run).form.coefficients[0, 0]
    assert 4 / (1 + np.exp(-slope)) == pytest.approx(-2 * 0.1 * slope)
    assert not run.warnings


@pytest.mark.parametrize("name, warned", [("iris", True), ("diabetes", False)])
def test_the_coefficients_say_when_a_class_lies_apart(name, warned):
    (view,) = views_of(Logistic().fit(sample(name), quiet()))
    assert ("do not overlap" in view.build(Viewer(quiet()))[0].note) == warned
