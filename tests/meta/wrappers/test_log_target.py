import numpy as np
import pytest

from algorithms import M5, GradientBoosting, KauriError, LinearRegression, LogTarget, ZeroR
from algorithms.core import Attribute
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.meta.cross_fit import tested_rows as rows_of
from tests.support import quiet, table


def prices(rows=400):
    random = np.random.default_rng(0)
    x = random.uniform(0, 3, rows)
    return table(x=x.tolist(), price=np.exp(10 + x + 0.8 * random.normal(size=rows)).tolist())


def answers(model, *x):
    return model.predict(table(x=list(x)), quiet()).decisions


def test_a_constant_base_answers_the_mean_and_not_the_geometric_mean():
    model = LogTarget(base=ZeroR()).fit(table(x=[1, 2, 3], y=[10, 100, 1000]), quiet())
    assert model.scale.factor == pytest.approx(3.7) and answers(model, 0) == pytest.approx([370])


def test_it_finds_the_mean_of_a_lognormal_amount():
    model = LogTarget(base=LinearRegression()).fit(prices(4000), quiet())
    assert answers(model, 1, 2) == pytest.approx(np.exp(np.array([11, 12]) + 0.8**2 / 2), rel=0.06)


@pytest.mark.parametrize("unit", [1, 1e-6])
def test_zeros_are_shifted_in_the_targets_own_unit_and_no_answer_is_negative(unit):
    data = table(x=[0, 1, 2, 3], y=[unit * count for count in (0, 1, 3, 7)])
    model = LogTarget(base=LinearRegression()).fit(data, quiet())
    assert answers(model, -50, 2, 5000) / unit == pytest.approx([0, 3, 15], abs=1e-5)


def test_negative_values_are_shifted_with_a_warning():
    run = quiet()
    model = LogTarget(base=LinearRegression()).fit(table(x=[0, 1, 2, 3], y=[-5, -4, -2, 2]), run)
    assert answers(model, 0, 3) == pytest.approx([-5, 2], abs=1e-5)
    assert "negative values, so 6 is added" in run.warnings[-1]


def test_a_date_is_refused():
    data = prices().with_fields({1: (Attribute("day", "date"), 1e12 + np.arange(400))})
    with pytest.raises(KauriError, match="is a date"):
        LogTarget(base=ZeroR()).fit(data, quiet())


def test_held_out_scores_are_in_the_targets_own_units():
    data, base = prices(), GradientBoosting(rounds=20, leaves=4, rate=0.2)
    folds = inner_cross_validation(data, 3, quiet())
    model, held_out = LogTarget(base=base).cross_fit(data, folds, quiet())
    assert held_out.mean() == pytest.approx(data.target.mean(), rel=0.02)
    assert np.corrcoef(np.log(held_out[:, 0]), data.columns[0][rows_of(folds)])[0, 1] > 0.9
    assert model.predict(data, quiet()).decisions.mean() == pytest.approx(data.target.mean(), rel=0.1)


def test_m5_keeps_its_answers_near_those_of_training():
    data = table(x=list(range(1, 21)), y=[10.0 * x for x in range(1, 21)])
    assert answers(M5(bounded=False).fit(data, quiet()), -30, 22, 100) == pytest.approx([-300, 220, 1000], rel=1e-4)
    model = M5().fit(data, quiet())
    assert answers(model, -30, 22, 100) == pytest.approx([5, 220, 200 + data.target.std()], rel=0.01)
    assert model.explain(table(x=[-30]), 0, quiet()).scores() == pytest.approx([5])
