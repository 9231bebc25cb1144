"""The table of measures, the one that a target starts on, and the warnings that follow it."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from algorithms import C45, KNN, KauriError, LinearRegression, Logistic, NaiveBayes, ZeroR, evaluate
from algorithms.evaluation.criteria import criterion_for, default_criterion
from algorithms.evaluation.missed import missed_classes
from algorithms.evaluation.protocols import Protocol
from algorithms.experiments.experiment import Experiment, Subject
from algorithms.experiments.running import run_experiment
from algorithms.inspection.sweep import TRAINING_SIZE, Sweep
from tests.support import loans, quiet, sample, table
from workbench.views.results.cautions import score_cautions
from workbench.views.results.comparison import comparison
from workbench.views.results.experiment import Standings
from workbench.views.results.sweep import best_place, sweep_exhibits


def weighted(name):
    data = sample(name)
    return replace(data, weights=np.random.default_rng(0).uniform(0.5, 2, len(data)))


def test_class_measures_are_those_of_scikit_learn():
    result = evaluate(NaiveBayes(), weighted("diabetes"), quiet(), cv=3)
    found = result.predictions
    loss = metrics.log_loss(found.actual, found.scores, sample_weight=found.weights)
    balanced = metrics.balanced_accuracy_score(found.actual, found.decisions, sample_weight=found.weights)
    assert (result.score("log_loss"), result.score("balanced_accuracy")) == pytest.approx((loss, balanced))
    first = found.take(found.folds == 0)
    auc = metrics.roc_auc_score(first.actual, first.scores[:, 1], sample_weight=first.weights)
    assert result.scores_by_fold("auc")[0] == pytest.approx(auc)


def test_number_measures_are_those_of_scikit_learn():
    result = evaluate(LinearRegression(), weighted("cpu"), quiet(), cv=3)
    found = result.predictions
    for key, peer in {"r2": metrics.r2_score, "mape": metrics.mean_absolute_percentage_error}.items():
        assert result.score(key) == pytest.approx(peer(found.actual, found.decisions, sample_weight=found.weights))


def test_a_sure_mistake_has_a_finite_log_loss():
    model = C45().fit(table(x=[1, 2, 3, 7, 8, 9], y=list("aaabbb")), quiet())
    result = evaluate(model, table(x=[1, 9], y=["a", "a"]), quiet())
    assert result.measures.log_loss == pytest.approx(15 * math.log(10) / 2)


def test_mape_is_not_given_where_an_actual_value_is_0():
    data = table(x=[1, 2, 3, 4, 5, 6], y=[0, 1.5, 2.5, 7.5, 3.2, 4.1])
    result = evaluate(ZeroR(), data, quiet(), cv=3, measure="mape")
    assert result.measures.mape is None and result.criterion.key == "rmse"
    assert score_cautions(result)[0].startswith("MAPE cannot be calculated")
    done = run_experiment(Experiment((Subject.of("d", data),), (ZeroR(),), 3, 1, measure="mape"), quiet(jobs=1))
    assert Standings(done).entries[0][0].figure() == "?"


@pytest.mark.parametrize(
    ("sizes", "key"),
    [
        ([700, 300], "accuracy"),
        ([95, 5], "auc"),
        ([3481, 194, 95, 2], "auc"),
        ([48, 48, 1], "accuracy"),
        ([9, 0], "accuracy"),
    ],
)
def test_auc_is_the_default_only_where_one_answer_is_nearly_always_right(sizes, key):
    assert default_criterion(np.array(sizes, float)).key == key


def test_many_small_classes_leave_the_default_on_accuracy():
    assert criterion_for(sample("soybean")).key == "accuracy"


@pytest.mark.parametrize("name", ["r2", "best"])
def test_a_measure_that_does_not_suit_is_refused(name):
    with pytest.raises(KauriError, match="Choose from accuracy"):
        evaluate(ZeroR(), sample("iris"), quiet(), measure=name)


def test_a_result_stored_without_the_newer_measures_works_them_out():
    result = evaluate(NaiveBayes(), sample("iris"), quiet(), cv=5)
    old = replace(
        result, measures=replace(result.measures, log_loss=None), baseline=replace(result.baseline, log_loss=None)
    )
    assert old.score("log_loss") == result.score("log_loss")
    assert old.baseline_score("log_loss") == pytest.approx(math.log(3))


def test_warnings_and_the_paired_test_follow_the_measure():
    constant, bayes = (evaluate(learner, loans(), quiet()) for learner in (ZeroR(), NaiveBayes()))
    assert 'never predicts the rare class "bad"' in missed_classes(constant)
    assert "no better than guessing" in score_cautions(constant)[0]
    assert not any("than" in line for line in score_cautions(bayes))
    nearest = evaluate(KNN(k=1), loans(), quiet(), cv=2, measure="accuracy")
    assert "lower accuracy" in score_cautions(nearest)[0]
    assert score_cautions(nearest.judged_by("log_loss"))[0].startswith("By log loss, this model does worse")
    for measure, verdict in {None: "▲ better", "accuracy": "no clear difference"}.items():
        compared = comparison({"constant": constant.judged_by(measure), "bayes": bayes.judged_by(measure)})[0]
        assert compared.columns[-1].values[1] == verdict, measure


def test_a_missed_class_that_is_not_rare_raises_no_warning():
    assert not missed_classes(evaluate(ZeroR(), sample("credit-g"), quiet(), cv=2))


def test_sweeps_and_experiments_start_on_auc_where_a_class_is_rare():
    data = loans()
    auc = evaluate(Logistic(), data, quiet(), cv=3)
    for along, values in {"ridge": [1e-8], TRAINING_SIZE: [3, 100]}.items():
        sweep = Sweep(Logistic(), data, along, Protocol("cv", 3), values)
        points = list(sweep.points(quiet()))
        best = points[best_place(points)]
        assert (best.held_out, best.baseline) == pytest.approx((auc.measures.auc, 0.5))
        assert sweep_exhibits(sweep, points)[0].y.title == "AUC"
    done = run_experiment(Experiment((Subject.of("loans", data),), (Logistic(),), 3, 1), quiet(jobs=1))
    assert Standings(done).entries[0][0].scores == pytest.approx(auc.scores_by_fold("auc"))
