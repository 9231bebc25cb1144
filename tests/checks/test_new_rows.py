"""Test rows that occur in training, and new rows far outside it."""

import numpy as np
import pandas as pd
import pytest

from algorithms import KNN, LinearRegression, NaiveBayes, evaluate
from kauri_io import load_model, save_model
from tests.support import quiet


def measured(rows, seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {"a": random.normal(size=rows), "b": random.normal(size=rows), "y": random.choice(["p", "q"], rows)}
    )


def ticked(rows, seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame({name: random.choice(["yes", "no"], rows) for name in "abcdefy"})


def test_copies_of_training_rows_make_the_score_optimistic():
    training = measured(100, 0)
    test = pd.concat([measured(30, 1), training[:20]], ignore_index=True)[["y", "b", "a"]]
    result = evaluate(KNN(), training, quiet(), test=test)
    (finding,) = result.findings
    assert finding.text.startswith("20 of the 50 test rows also occur")
    assert finding.rows == tuple(range(31, 51))
    assert result.is_flattered


def test_the_remedy_tests_on_the_other_rows():
    training, fresh = measured(100, 0), measured(30, 1)
    test = pd.concat([fresh, training[:20]], ignore_index=True)
    result = evaluate(KNN(), training, quiet(), test=test, duplicates=True)
    assert result.measures.accuracy == evaluate(KNN(), training, quiet(), test=fresh).measures.accuracy
    assert (len(result.predictions), result.is_flattered) == (30, False)


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_agree_by_chance_are_no_copies(seed):
    assert not evaluate(NaiveBayes(), ticked(150, seed), quiet(), test=ticked(100, seed + 10)).findings


def test_the_training_file_as_test_file_is_noticed_even_where_rows_agree_by_chance():
    data = ticked(1000, 0)
    assert evaluate(NaiveBayes(), data, quiet(), test=data).findings[0].text.startswith("Every test row")


@pytest.mark.parametrize(
    ("grams", "is_far"), [(2000, False), (6400, False), (6600, True), (600, False), (400, True), (None, False)]
)
def test_a_saved_model_warns_of_a_row_far_outside(grams, is_far, tmp_path):
    weights = np.linspace(2000, 5000, 20)
    save_model(LinearRegression().fit(pd.DataFrame({"grams": weights, "y": weights / 7})), tmp_path / "model.kauri")
    run = quiet()
    load_model(tmp_path / "model.kauri").predict(pd.DataFrame({"grams": [3000.0, grams]}), run)
    assert any("from 2000 to 5000, but row 2 has" in warning for warning in run.warnings) == is_far


def test_kilograms_among_grams_are_far_and_reach_the_findings():
    weights = np.linspace(500, 5000, 20)
    training = pd.DataFrame({"grams": weights, "y": np.random.default_rng(0).normal(size=20)})
    result = evaluate(LinearRegression(), training, quiet(), test=pd.DataFrame({"grams": [3.2, 900], "y": [1.5, 2.5]}))
    assert [(each.kind, each.column, each.rows) for each in result.findings] == [("far", "grams", (1,))]
