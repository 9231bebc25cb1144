from dataclasses import dataclass

import numpy as np
import pytest

from algorithms import C45, KNN, AdaBoostM1, DecisionStump, NaiveBayes, evaluate
from algorithms.core import Accepts
from tests.support import mixed, quiet, sample, table, worked


def test_the_worked_example_round_by_round():
    data = worked("boosting")
    model = AdaBoostM1(rounds=3).fit(data, quiet())
    assert model.errors == pytest.approx([0.300, 0.214, 0.136], abs=5e-4)
    assert model.votes == pytest.approx([0.847, 1.299, 1.846], abs=5e-4)
    assert model.errors_by_round(data, quiet()) == pytest.approx([0.3, 0.3, 0])
    plus = [0.5746, 0.5746, 0.9087, 0.9087, 0.9087, 0.1988, 0.1988, 0.1988, 0.4254, 0.0181]
    assert model.predict(data, quiet()).scores[:, 0] == pytest.approx(plus, abs=1e-4)
    assert sorted(model.member_weights(1, data, quiet())) == pytest.approx([10 / 14] * 7 + [10 / 6] * 3)


@pytest.mark.parametrize(
    ("name", "accuracy", "mae", "rmse"),
    [
        ("iris", 0.953333, 0.069008, 0.172941),
        ("labor", 0.877193, 0.151885, 0.341397),
        ("vote", 0.954023, 0.056443, 0.188418),
        ("diabetes", 0.74349, 0.3127, 0.41784),
    ],
)
def test_boosted_stumps_give_the_figures_of_weka(name, accuracy, mae, rmse):
    found = evaluate(AdaBoostM1(), sample(name), quiet()).measures
    assert (found.accuracy, found.mae, found.rmse) == pytest.approx((accuracy, mae, rmse), abs=1e-5)


@pytest.mark.parametrize("base", [DecisionStump(), C45(min_leaf=8), NaiveBayes()], ids=str)
def test_each_round_is_the_base_under_the_plain_weights(base):
    data = mixed(rows=150)
    model, weights = AdaBoostM1(base=base, rounds=4).fit(data, quiet()), np.ones(150)
    assert len(model.members) > 1
    for member, vote in zip(model.members, model.votes, strict=True):
        plain = base.fit(data.with_weights(weights), quiet()).predict(data, quiet())
        assert member.predict(data, quiet()).scores == pytest.approx(plain.scores)
        error = weights[plain.wrong()].sum() / 150
        assert vote == pytest.approx(np.log((1 - error) / error))
        weights = np.where(plain.wrong(), weights * (1 - error) / error, weights)
        weights *= 150 / weights.sum()


def test_a_first_member_that_is_too_weak_stands_alone_and_says_why():
    data, run = sample("soybean"), quiet()
    model = AdaBoostM1().fit(data, run)
    assert run.warnings[0].startswith("Boosting stopped after round 1 of 10: DecisionStump is wrong on 72.0%")
    assert run.warnings[0] in model.describe()
    assert np.array_equal(model.score(data, run), DecisionStump().fit(data, run).score(data, run))


def test_a_later_member_that_is_too_weak_is_dropped():
    run = quiet()
    model = AdaBoostM1().fit(table(x=[1, 1, 1], y=["a", "a", "b"]), run)
    assert model.errors == pytest.approx([1 / 3])
    assert "after round 1 of 10: the next DecisionStump was wrong on 50.0%" in run.warnings[0]


def test_a_member_without_error_is_kept_and_ends_it():
    run = quiet()
    model = AdaBoostM1(base=KNN()).fit(worked("boosting"), run)
    assert model.votes == pytest.approx([np.log(1e10)])
    assert "made no error" in run.warnings[0]


def test_a_base_without_weights_gets_rows_drawn_by_weight():
    seen = []

    @dataclass(frozen=True, kw_only=True)
    class Unweighted(NaiveBayes):
        accepts = Accepts("class", weights=False)

        def _fit(self, data, run):
            seen.append(data)
            return super()._fit(data, run)

    data = sample("diabetes")
    model = AdaBoostM1(base=Unweighted(), rounds=2).fit(data, quiet())
    assert all(len(rows) == 768 and (rows.weights == 1).all() for rows in seen)
    wrong = data.row_numbers[model.members[0].predict(data, quiet()).wrong()]
    assert np.isin(seen[1].row_numbers, wrong).mean() == pytest.approx(0.5, abs=0.06)


def test_rows_that_are_always_right_never_lose_all_weight():
    data = worked("boosting")
    model = AdaBoostM1(rounds=300).fit(data, quiet())
    weights = model.member_weights(299, data, quiet())
    assert weights.min() > 0 and weights.sum() == pytest.approx(10)
