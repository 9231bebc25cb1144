import numpy as np
import pytest
from scipy.special import stdtr

from algorithms import KauriError, LinearRegression, evaluate
from algorithms.core import Attribute, Dataset
from algorithms.numerics import design, row_encoder
from tests.learners.functions.plain import indicator_matrix, view_columns
from tests.support import mixed, quiet, sample, table


def fitted(data):
    return LinearRegression().fit(data, quiet()).predict(data, quiet()).scores[:, 0]


def test_cpu_gives_wekas_figures():
    folds, training = (evaluate(LinearRegression(), sample("cpu"), quiet(), **how) for how in ({}, {"training": True}))
    assert (folds.measures.mae, folds.measures.rmse) == pytest.approx((41.244575, 70.082483), abs=1e-5)
    assert training.measures.rmse == pytest.approx(58.975306, abs=1e-5)


def test_the_table_is_that_of_the_normal_equations():
    data = mixed("number", nulls=0).without([4])
    x = indicator_matrix(data)
    coefficients, (squares,), *_ = np.linalg.lstsq(x, data.target)
    freedom = len(x) - x.shape[1]
    errors = np.sqrt(np.diag(np.linalg.inv(x.T @ x)) * squares / freedom)
    columns = view_columns(LinearRegression().fit(data, quiet()), "Coefficients")
    assert columns["Term"] == ["(intercept)", "size", "[colour = green]", "[colour = blue]", "noise", "[shape = flat]"]
    assert columns["Coefficient"] == pytest.approx(coefficients)
    assert columns["Std. error"] == pytest.approx(errors)
    assert columns["p"] == pytest.approx(2 * stdtr(freedom, -np.abs(coefficients / errors)), abs=1e-7)


def test_prints_the_equation():
    model = LinearRegression().fit(table(x=[0, 1, 2, 0, 1, 2], c=list("aaabbb"), y=[1, 3, 5, -2, 0, 2]), quiet())
    assert "y =\n    1\n    + 2 * x\n    - 3 * [c = b]\n" in model.describe()


def test_a_null_takes_the_mean():
    model = LinearRegression().fit(table(x=[0, 1, 2, 5], y=[1, 3, 5, 11]), quiet())
    assert model.predict(table(x=[None, 2], y=[0, 0]), quiet()).scores[:, 0] == pytest.approx([5, 5])


def test_copies_share_a_coefficient_that_has_no_standard_error():
    x, z, y = [1, 2, 3, 4, 5, 6], [1, 0, 0, 1, 1, 0], [2.1, 3.9, 6.2, 7.8, 10.1, 12.0]
    data = table(x=x, copy=x, constant=[7] * 6, z=z, y=y)
    assert fitted(data) == pytest.approx(fitted(table(x=x, z=z, y=y)))
    columns = view_columns(LinearRegression().fit(data, quiet()), "Coefficients")
    assert columns["Term"] == ["(intercept)", "x", "copy", "z"]
    assert columns["Coefficient"][1] == pytest.approx(columns["Coefficient"][2])
    assert np.isnan(columns["Std. error"]).tolist() == [False, True, True, False]


def test_values_near_1e12_keep_their_digits():
    x = np.arange(10.0)
    data = table(x=1e12 + x, y=1e12 + 3 * x)
    assert fitted(data) - 1e12 == pytest.approx(3 * x, abs=1e-3)
    assert "+ 3 * (x - 1000000000000)" in LinearRegression().fit(data, quiet()).describe()


def test_more_columns_than_rows_gives_the_shortest_exact_fit_and_a_warning():
    x, y = np.random.default_rng(0).normal(size=(12, 60)), np.arange(12.0)
    run = quiet()
    model = LinearRegression().fit(table(**{f"x{i}": column for i, column in enumerate(x.T)}, y=y), run)
    shortest = np.linalg.pinv((x - x.mean(axis=0)) / x.std(axis=0)) @ (y - y.mean())
    assert model.form.coefficients[:, 0] * x.std(axis=0) == pytest.approx(shortest, abs=1e-7)
    assert "as many terms as rows" in run.warnings[-1]


def test_rare_labels_share_a_coefficient_once_there_are_too_many(monkeypatch):
    monkeypatch.setattr(row_encoder, "MOST_INDICATORS", 25)
    codes = np.append(np.repeat(np.arange(25), 2), np.arange(25, 40))
    labels = Attribute("c", "nominal", tuple(f"v{code}" for code in range(40)))
    data, run = Dataset.of([(labels, codes), (Attribute("y"), codes * 1.0)]), quiet()
    answers = LinearRegression().fit(data, run).predict(data, quiet()).scores[:, 0]
    assert answers == pytest.approx(np.where(codes < 25, codes, 32), abs=1e-5)
    assert "25 most common labels" in run.warnings[0]


def test_too_large_a_table_is_refused(monkeypatch):
    monkeypatch.setattr(design, "LARGEST_SIDE", 3)
    with pytest.raises(KauriError, match="Remove some attributes"):
        LinearRegression().fit(mixed("number"), quiet())


def test_the_ridge_acts_on_standardised_inputs():
    data = sample("cpu")
    x = (data.matrix() - data.matrix().mean(axis=0)) / data.matrix().std(axis=0)
    expected = np.linalg.solve(x.T @ x + 50 * np.eye(6), x.T @ data.target)
    form = LinearRegression(ridge=50).fit(data, quiet()).form
    assert form.coefficients[:, 0] * form.deviations == pytest.approx(expected)


def test_m5_drops_what_weka_drops_and_shows_the_criterion_of_each_fit():
    data = sample("cpu")
    model = LinearRegression(select="m5").fit(data, quiet())
    assert 'dropped "CHMIN".' in str(model)
    assert view_columns(model, "Coefficients")["Coefficient"] == pytest.approx(
        [-56.075, 0.0491, 0.0152, 0.0056, 0.6298, 1.4599], abs=1e-3
    )
    full = indicator_matrix(data)
    left_out = [[index + 1 for index in model.selection.tried[:count]] for count in range(3)]
    errors = np.array([np.linalg.lstsq(np.delete(full, out, axis=1), data.target)[1][0] for out in left_out])
    steps = view_columns(model, "Selection")
    assert steps["Akaike's criterion"] == pytest.approx(errors / errors[0] * (209 - 7) + [14, 12, 10], abs=1e-3)
    assert steps["Decision"] == ["", "dropped", "kept"]


def test_m5_drops_a_useless_nominal_whole_and_may_drop_everything():
    data = table(c=list("abc") * 4, y=[1, 1, 1, 2, 2, 2, 3, 3, 3, 6, 6, 6])
    model = LinearRegression(select="m5").fit(data, quiet())
    assert model.selection.criteria == pytest.approx([9 + 6, 9 + 2]) and not model.uses()
    assert model.predict(data, quiet()).scores == pytest.approx(3)
