import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from algorithms import C45, KNN, Bagging, CostSensitive, Discretize, KauriError, LinearRegression, NaiveBayes, ZeroR
from algorithms.sklearn import KauriClassifier, KauriRegressor
from tests.support import quiet, sample


def parted(name):
    frame = sample(name).to_frame()
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@parametrize_with_checks([KauriClassifier(), KauriRegressor()])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_importing_algorithms_does_not_load_scikit_learn():
    code = "import sys, algorithms; sys.exit('sklearn' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code], cwd=Path(__file__).parents[1]) == 0


def test_a_frame_with_labels_and_nulls_gives_what_kauri_gives():
    (inputs, target), data = parted("labor"), sample("labor")
    adapter, own = KauriClassifier("C45(min_leaf=1)").fit(inputs, target), C45(min_leaf=1).fit(data, quiet())
    assert adapter.predict(inputs).tolist() == own.predict(data).predicted
    assert adapter.predict_proba(inputs) == pytest.approx(own.predict(data).scores)
    assert str(adapter.model_) == str(own)
    with pytest.raises(ValueError, match="feature names should match"):
        adapter.predict(inputs.iloc[:, ::-1])


def test_arrays_may_hold_text_and_labels_keep_their_type():
    rows, target = [["red", 1.0], ["blue", 2.0], ["red", None], ["blue", 1.5]], [10, 2, 10, 2]
    adapter = KauriClassifier(NaiveBayes()).fit(rows, target)
    assert adapter.predict(np.array([["blue", np.nan], ["red", np.nan]], object)).tolist() == [2, 10]
    costly = KauriClassifier(CostSensitive(base=ZeroR(), costs={("10", "2"): 5})).fit(rows, target)
    assert costly.predict(rows).tolist() == [10] * 4


def test_whole_numbers_stay_numbers_for_the_regressor():
    assert KauriRegressor(ZeroR()).fit([[0], [1], [2], [3]], [0, 1, 1, 1]).predict([[0]]) == pytest.approx([0.75])


def test_a_grid_search_over_a_pipeline():
    inputs, target = parted("iris")
    pipeline = make_pipeline(StandardScaler(), KauriClassifier("KNN"))
    search = GridSearchCV(pipeline, {"kauriclassifier__learner__k": np.array([100, 5])}, cv=3).fit(inputs, target)
    assert search.best_estimator_[-1].learner == KNN(k=5) and search.best_score_ > 0.9
    inputs, target = parted("cpu")
    search = GridSearchCV(KauriRegressor(), {"learner": ["ZeroR", LinearRegression()]}, cv=3).fit(inputs, target)
    assert search.best_params_ == {"learner": LinearRegression()}


def test_nested_options_are_parameters():
    adapter = KauriClassifier("Filtered(filters=[Discretize()], base=Bagging(base=C45()))")
    assert adapter.get_params()["learner__base__base__confidence"] == 0.25
    changed = clone(adapter).set_params(
        learner__base__base__k=3, learner__base__base="KNN", learner__filters__0__bins=4
    )
    assert (changed.learner.base, changed.learner.filters) == (Bagging(base=KNN(k=3)), (Discretize(bins=4),))
    assert clone(changed).learner == changed.learner and isinstance(adapter.learner, str)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"learner__confidance": 0.1}, 'Did you mean "confidence"'),
        ({"learner__confidence": 7}, "confidence must be"),
        ({"learner": "Bagging", "learner__base__min_leaf": 7}, "Set base itself first"),
        ({"learner": "M5"}, "M5 cannot predict a class. Use KauriRegressor."),
        ({"learner": StandardScaler()}, "a Kauri learner or its notation"),
    ],
)
def test_wrong_parameters(parameters, message):
    with pytest.raises(KauriError, match=message):
        KauriClassifier().set_params(**parameters).fit(*parted("iris"))
