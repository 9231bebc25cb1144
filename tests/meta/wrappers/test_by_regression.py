import numpy as np
import pytest

from algorithms import C45, ByRegression, KauriError, LinearRegression, evaluate
from tests.support import quiet, sample


def test_it_is_least_squares_on_each_class_kept_within_bounds_and_scaled():
    data = sample("iris")
    design = np.column_stack([np.ones(len(data)), data.matrix(data.schema.inputs)])
    answers = np.clip(design @ np.linalg.lstsq(design, np.eye(3)[data.target])[0], 0, 1)
    found = ByRegression(base=LinearRegression()).fit(data, quiet()).predict(data, quiet()).scores
    assert found == pytest.approx(answers / answers.sum(axis=1, keepdims=True), abs=1e-6)


def test_it_gives_wekas_accuracy_on_iris():
    learner = ByRegression(base=LinearRegression(select="m5"))
    assert evaluate(learner, sample("iris"), quiet(), cv=10).measures.accuracy == pytest.approx(0.84)


def test_its_base_must_predict_a_number():
    with pytest.raises(KauriError, match="predicts a number, not C45"):
        ByRegression(base=C45())
