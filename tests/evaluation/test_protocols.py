import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import C45, Discretize, Filtered, KauriError, NaiveBayes, Resample, evaluate
from algorithms.evaluation import evaluate as evaluating
from algorithms.evaluation import shuffling
from tests.support import quiet, sample, table
from workbench.views.results.viewing import evaluation_viewer


def slow_draws(seed):
    """java.util.Random's nextInt, as its documentation specifies it."""
    state = (seed ^ 0x5DEECE66D) % 2**48

    def below(bound):
        nonlocal state
        while True:
            state = (state * 0x5DEECE66D + 11) % 2**48
            bits = state >> 17
            if bound & (bound - 1) == 0:
                return (bound * bits) >> 31
            if bits - bits % bound + bound - 1 < 2**31:
                return bits % bound

    return below


def test_the_shuffle_of_seed_1():
    assert (shuffling.shuffled(10, 1, quiet()) + 1).tolist() == [7, 10, 8, 9, 5, 3, 1, 4, 2, 6]


def test_draws_skip_what_java_skips():
    bounds, below = np.full(9000, 2**30 + 7), slow_draws(5)
    assert np.concatenate(list(shuffling.draws_below(bounds, 5))).tolist() == [below(2**30 + 7) for _ in bounds]


@given(st.lists(st.integers(-1, 3), min_size=4, max_size=60), st.integers(2, 4), st.integers(0, 99))
def test_folds_are_those_of_the_slow_recipe(labels, count, seed):
    order, below = list(range(len(labels))), slow_draws(seed)
    for j in range(len(order) - 1, 0, -1):
        k = below(j + 1)
        order[j], order[k] = order[k], order[j]
    i = 1
    while i < len(order):
        label = labels[order[i - 1]]
        for j in range(i, len(order)):
            if labels[order[j]] == label:
                order[i], order[j] = order[j], order[i]
                i += 1
        i += 1
    found = shuffling.folds(np.array(labels), len(labels), count, seed, quiet())
    assert [fold.tolist() for fold in found] == [order[fold::count] for fold in range(count)]


def test_labor_scores_as_in_the_textbook():
    result = evaluate(C45(), sample("labor"), quiet())
    assert result.measures.confusion.tolist() == [[14, 6], [9, 28]]
    assert (result.measures.kappa, result.measures.mae, result.measures.rmse) == pytest.approx(
        (0.4415, 0.3192, 0.4669), abs=5e-5
    )
    assert result.predictions.row_numbers.tolist() == list(range(1, 58))


def test_leave_one_out_scores_each_row_without_it_and_ignores_the_seed():
    data = sample("tennis")
    alone = [NaiveBayes().fit(data.take(np.arange(14) != row)).predict(data).scores[row] for row in range(14)]
    for seed in (1, 2):
        assert evaluate(NaiveBayes(), data, loo=True, seed=seed).predictions.scores == pytest.approx(np.array(alone))


def test_a_split_trains_on_the_rounded_share():
    assert evaluate(NaiveBayes(), sample("iris"), split=66).measures.instances == 150 - 99


def test_the_bootstrap_tests_about_a_third_and_mixes_in_the_training_score():
    data = sample("iris")
    result, seen = evaluate(NaiveBayes(), data, bootstrap=40), evaluate(NaiveBayes(), data, training=True)
    assert result.measures.instances / (40 * 150) == pytest.approx(np.exp(-1), abs=0.02)
    assert result.estimate_632 == pytest.approx(0.632 * result.measures.accuracy + 0.368 * seen.measures.accuracy)


def test_a_dropped_fold_model_is_trained_again_alike(monkeypatch):
    kept = evaluate(C45(), sample("labor"), quiet())
    monkeypatch.setattr(evaluating, "FOLD_MODEL_BYTES", 0)
    dropped = evaluate(C45(), sample("labor"), quiet())
    assert not dropped.fold_models
    assert dropped.model_of_fold(3, quiet()).describe() == kept.fold_models[3].describe()


def test_rows_without_a_target_and_unseen_classes_are_reported():
    training = table(x=[1, 2, 3, 4], y=["a", "a", "b", None])
    result = evaluate(NaiveBayes(), training, quiet(), test=table(x=[1, 2, 3], y=["a", "new", None]))
    assert (result.measures.instances, result.measures.accuracy) == (2, 0.5)
    assert any('"new"' in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("how", "says"),
    [
        ({"cv": 15}, "folds"),
        ({"cv": 1}, "at least 2"),
        ({"split": 99}, "none to test"),
        ({"cv": 5, "loo": True}, "one way"),
    ],
)
def test_an_impossible_test_is_refused(how, says):
    with pytest.raises(KauriError, match=says):
        evaluate(NaiveBayes(), sample("tennis"), **how)


def test_a_folds_views_get_the_filtered_rows_when_filters_were_fitted_first():
    learner = Filtered(filters=[Discretize(), Resample(percent=200)], base=NaiveBayes())
    result = evaluate(learner, sample("iris"), quiet(), cv=3, filters_on_all=True)
    _, viewer = evaluation_viewer(result, quiet(), {}).folds[0](quiet())
    assert (len(viewer.training()), len(viewer.held_out())) == (200, 100)
    assert viewer.training().known(0).all()
