import numpy as np
import pytest

from algorithms import Logistic, evaluate
from algorithms.learners.functions import likelihood, shrinkage
from algorithms.numerics import design
from algorithms.numerics.linear_form import LinearForm
from tests.learners.functions.plain import indicator_matrix, view_columns
from tests.support import mixed, quiet, sample, table
from workbench.views.base.viewer import Viewer
from workbench.views.catalog import views_of


def probabilities(data):
    return Logistic(ridge=1e-8).fit(data, quiet()).predict(data, quiet()).scores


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
    scores = Logistic(ridge=1e-8).fit(data, quiet()).predict(table(c=[None, "a"], y=["p", "p"]), quiet()).scores
    assert scores[:, 0] == pytest.approx([0.6, 0.6])


def test_separable_classes_give_finite_coefficients_and_a_warning():
    data, run = table(x=[1, 2, 3, 4, 5, 6], y=list("aaabbb")), quiet()
    model = Logistic(ridge=1e-8).fit(data, run)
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
    (view,) = views_of(Logistic(ridge=1e-8).fit(sample(name), quiet()))
    assert ("do not overlap" in view.build(Viewer(quiet()))[0].note) == warned


def test_by_default_separable_rows_leave_room_for_doubt():
    data, run = table(x=[1, 2, 3, 4, 5, 6], y=list("aaabbb")), quiet()
    model = Logistic().fit(data, run)
    chances = model.predict(data, run).scores[:, 0]
    assert 0.5 < chances[2] < 0.9 < chances[0] < 0.999 and not run.warnings
    assert "makes the coefficients smaller" in str(model) and "p" not in view_columns(model, "Coefficients")


def test_a_label_seen_in_one_class_only_is_not_certain():
    data = table(c=["a"] * 60 + ["b"] * 2, y=["p", "n"] * 30 + ["p"] * 2)
    model = Logistic().fit(data, quiet())
    chances = model.predict(data, quiet()).scores[:, 1]
    assert chances[0] == pytest.approx(0.5) and 1e-3 < min(chances[-1], 1 - chances[-1]) < 1e-2
    assert "do not overlap" in views_of(model)[0].build(Viewer(quiet()))[0].note


def test_the_chosen_ridge_gives_scikit_learns_fit_at_that_ridge():
    from sklearn.linear_model import LogisticRegression

    data = sample("iris")
    model, inputs = Logistic().fit(data, quiet()), data.matrix()
    inputs = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    peer = LogisticRegression(C=0.5 / model.chosen_ridge, tol=1e-9, max_iter=1000).fit(inputs, data.target)
    assert model.predict(data, quiet()).scores == pytest.approx(peer.predict_proba(inputs), abs=1e-3)


@pytest.mark.parametrize("noise", [0, 2])
@pytest.mark.parametrize("labelled", [False, True])
def test_seven_identical_columns_get_equal_odds_ratios(noise, labelled):
    x, other = np.random.default_rng(0).normal(size=(2, 200))
    column = np.where(x > 0, "high", "low").tolist() if labelled else x
    data = table(**{f"x{n}": column for n in range(7)}, y=np.where(x + noise * other > 0, "p", "n").tolist())
    odds = view_columns(Logistic().fit(data, quiet()), "Coefficients")["Odds ratio"][1:]
    assert odds == pytest.approx([odds[0]] * 7) and abs(np.log(odds[0])) > 0.05


def test_sparse_counts_too_wide_to_decompose_give_the_dense_fit(monkeypatch):
    counts = np.random.default_rng(0).poisson(0.05, size=(80, 60)).astype(float)
    counts[3, 3] = np.nan
    data = table(**{f"w{n}": c for n, c in enumerate(counts)}, y=np.where(counts[20:30].sum(0) > 0, "p", "n").tolist())
    monkeypatch.setattr(shrinkage, "MOST_WORK_FOR_AXES", 0)
    monkeypatch.setattr(design, "LARGEST_SIDE", 10)
    monkeypatch.setattr("algorithms.learners.functions.logistic.MOST_NEWTON_PARAMETERS", 10)
    dense = Logistic().fit(data, quiet()).predict(data, quiet()).scores
    monkeypatch.setattr(design, "_BLOCK_CELLS", 100)
    assert Logistic().fit(data, quiet()).predict(data, quiet()).scores == pytest.approx(dense, abs=1e-4)


@pytest.mark.parametrize("rows", [40, 600])
def test_a_label_that_seven_attributes_share_gets_one_odds_ratio(rows, monkeypatch):
    random = np.random.default_rng(0)
    offline = np.arange(rows) % 4 == 3
    inputs = {f"s{n}": np.where(offline, "offline", random.choice(["no", "yes"], rows)).tolist() for n in range(7)}
    data = table(**inputs, y=np.where(random.random(rows) < np.where(offline, 0.2, 0.6), "p", "n").tolist())
    model = Logistic().fit(data, quiet())
    columns = view_columns(model, "Coefficients")
    odds = [ratio for term, ratio in zip(columns["Term"], columns["Odds ratio"], strict=True) if "offline" in term]
    assert odds == pytest.approx([odds[0]] * 7)
    monkeypatch.setattr(LinearForm, "evenly_shared", lambda form, _: form)
    uneven = Logistic().fit(data, quiet())
    assert model.predict(data, quiet()).scores == pytest.approx(uneven.predict(data, quiet()).scores)
