import os
import sqlite3
from dataclasses import replace

import numpy as np
import pytest

from algorithms import C45, Balance, Calibrated, CostSensitive, Filtered, KauriError, Logistic, ZeroR, evaluate
from algorithms.evaluation.policy import Policy, plain_costs, policy_of
from algorithms.export import to_sql
from algorithms.meta.wrappers.calibrated_model import FAVOURS_COSTLY
from algorithms.meta.wrappers.thresholds import with_best_threshold
from kauri_io import load_model, save_model
from tests.support import DATA, mixed, quiet, table

COSTS = {("bad", "good"): 5}
REWEIGHTING = CostSensitive(base=Logistic(), costs=COSTS, method="reweight")


def loans(rows=600, seed=0):
    random = np.random.default_rng(seed)
    debt = random.normal(size=rows)
    is_bad = random.random(rows) < 1 / (1 + np.exp(2.5 - 1.5 * debt))
    return table(debt=debt, y=np.where(is_bad, "bad", "good").tolist())


def test_the_weights_of_the_manual():
    data = table(x=[0.0] * 1000, y=["good"] * 700 + ["bad"] * 300)
    model = replace(REWEIGHTING, base=ZeroR(), restore=False).fit(data, quiet())
    assert dict(zip(data.schema.classes, model.factors, strict=True)) == pytest.approx({"good": 5 / 11, "bad": 25 / 11})


@pytest.mark.parametrize("learner", [REWEIGHTING, Calibrated(base=REWEIGHTING)], ids=["alone", "calibrated"])
def test_the_weighted_model_decides_but_the_probabilities_follow_the_real_shares(learner):
    data = loans()
    bad = data.schema.classes.index("bad")
    weights = np.where(data.target == bad, 5.0, 1.0)
    by_hand = Logistic().fit(data.with_weights(weights / weights.mean()), quiet()).predict(data, quiet())
    model = learner.fit(data, quiet())
    found, share = model.predict(data, quiet()), np.mean(data.target == bad)
    assert np.array_equal(found.decisions, by_hand.decisions)
    assert by_hand.scores[:, bad].mean() > 2 * share
    assert found.scores[:, bad].mean() == pytest.approx(share, abs=0.01)
    assert FAVOURS_COSTLY in model.describe()


def test_the_result_is_charged_by_the_costs():
    result = evaluate(REWEIGHTING, loans(), quiet(), split=66)
    found = result.predictions
    missed = np.count_nonzero(found.wrong() & (found.actual == found.classes.index("bad")))
    assert result.bill.total == np.count_nonzero(found.wrong()) + 4 * missed


def test_sql_gives_the_decisions_of_the_weighted_tree():
    data = loans()
    model = replace(REWEIGHTING, base=C45()).fit(data, quiet())
    with sqlite3.connect(":memory:") as base:
        base.execute("CREATE TABLE loans (debt REAL)")
        base.executemany("INSERT INTO loans VALUES (?)", data.columns[0][:, None].tolist())
        found = [label for (label,) in base.execute(f"SELECT {to_sql(model)} FROM loans")]
    assert found == [data.schema.classes[code] for code in model.predict(data, quiet()).decisions]


def test_classes_can_be_named_by_their_place():
    data = table(x=[1.0, 2, 3], y=["a", "b", "b"])
    model = CostSensitive(base=ZeroR(), costs={("#2", "#1"): 5}, positive="#rarest", threshold=0.2).fit(data, quiet())
    assert model.policy.costs.tolist() == [[0, 1], [5, 0]] and model.policy.positive == 0


def test_what_cannot_be_reweighted_is_refused():
    with pytest.raises(KauriError, match="no error costs more"):
        replace(REWEIGHTING, costs={("bad", "good"): 0, ("good", "bad"): 0}).fit(loans(), quiet())
    with pytest.raises(KauriError, match="a threshold needs"):
        replace(REWEIGHTING, positive="bad", threshold=0.3)


@pytest.mark.parametrize(("measure", "low", "high"), [("f1", 0.2, 0.35), ("accuracy", 0.75, 0.9)])
def test_the_best_threshold_of_a_worked_example(measure, low, high):
    """Calling the first row gives F1 1/2, and the first four 3/4. Both get 5 of 7 right."""
    chances = np.array([0.9, 0.75, 0.5, 0.35, 0.2, 0.1])
    rows = table(weights=[1, 1, 1, 2, 1, 1], x=chances, y=list("abbabb"))
    policy = with_best_threshold(Policy(plain_costs(2), 0), measure, np.column_stack([chances, 1 - chances]), rows)
    assert low < policy.threshold <= high


def test_a_tuned_threshold_suits_the_probabilities_after_balancing():
    tuned = CostSensitive(base=Logistic(), tune="f1")
    plain, balanced = (each.fit(loans(2000), quiet()) for each in (tuned, Filtered(filters=[Balance()], base=tuned)))
    assert 0.15 < policy_of(plain).threshold < 0.4
    assert policy_of(balanced).threshold == pytest.approx(policy_of(plain).threshold, abs=0.08)


def test_a_stored_reweighted_model_still_predicts_the_same():
    path, new = DATA / "models" / "v1" / "reweighted.kauri", mixed(rows=12, seed=1)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_model(replace(REWEIGHTING, costs={("#1", "#2"): 4}).fit(mixed(), quiet()), path)
        np.savetxt(path.with_suffix(".txt"), load_model(path).predict(new, quiet()).scores, "%.10g")
    expected = np.loadtxt(path.with_suffix(".txt"))
    assert load_model(path).predict(new, quiet()).scores == pytest.approx(expected, abs=1e-8)
