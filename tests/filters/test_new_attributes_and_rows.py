"""Components, added predictions, binary attributes, noise and SMOTE."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from algorithms import KNN, AddNoise, AddPrediction, Balance, Discretize, PrincipalComponents
from tests.support import cells, mixed, quiet, sample, table


@pytest.mark.parametrize("standardize", [True, False])
def test_components_are_those_of_scikit_learn(standardize):
    data = sample("diabetes")
    fitted = PrincipalComponents(standardize=standardize).fit(data, quiet())
    peer = PCA(0.95, svd_solver="full")
    expected = peer.fit_transform(scale(data.matrix()) if standardize else data.matrix())
    assert np.abs(fitted.apply(data, quiet()).matrix()) == pytest.approx(np.abs(expected))
    assert fitted.kept_share == pytest.approx(peer.explained_variance_ratio_.sum())


def test_components_need_no_target_and_spare_what_is_not_named():
    data = table(a=[1, 2, 3], other=[5, 0, 1], b=[10, 20, 30]).with_target(None)
    result = PrincipalComponents(attributes=["a", "b"], variance=1).apply(data, quiet())
    assert result.schema.names == ("PC1", "other") and cells(result, "PC1") == pytest.approx([-(3**0.5), 0, 3**0.5])


def test_a_training_row_gets_the_prediction_of_a_model_that_did_not_see_it():
    data = table(x=[1, 2, 4, 7, 11, 11.5], y=[1.5, 2.5, 3.5, 4.5, 5.5, None])
    fitted, training = AddPrediction(learner=KNN(k=1), folds=5).fit_settled(data, quiet())
    assert cells(training, "predicted y") == pytest.approx([2.5, 1.5, 2.5, 3.5, 4.5, 5.5])
    assert cells(fitted.apply(data, quiet()), "predicted y") == pytest.approx([1.5, 2.5, 3.5, 4.5, 5.5, 5.5])


def test_each_cut_becomes_a_binary_attribute():
    data = table(x=[0, 4, None, 9]).with_target(None)
    result = Discretize(method="width", bins=3, binary_attributes=True).apply(data, quiet())
    assert cells(result, "x_1") == ["≤ 3", "> 3", None, "> 3"] and cells(result, "x_2") == ["≤ 6", "≤ 6", None, "> 6"]


def test_noise_changes_that_share_of_the_training_values_only():
    data = mixed(rows=200, nulls=0)
    fitted, noisy = AddNoise(percent=20, on="target").fit_settled(data, quiet())
    assert (noisy.target != data.target).sum() == 40 and np.array_equal(noisy.matrix(), data.matrix())
    assert fitted.apply(data, quiet()) is data
    noisy = AddNoise(percent=20).apply(data, quiet())
    assert (noisy.columns[1] != data.columns[1]).sum() == 40 and np.array_equal(noisy.target, data.target)
    assert 35 <= (noisy.columns[0] != data.columns[0]).sum() <= 40
    assert (AddNoise(percent=20).apply(data.with_target(None), quiet()).columns[5] != data.target).sum() == 40


def test_smote_puts_each_new_row_between_a_row_and_one_of_its_neighbours():
    points = np.vstack([np.random.default_rng(0).random((58, 2)), [[0, 0], [1, 1]]])
    data = table(a=points[:, 0], b=points[:, 1], y=["rare"] * 12 + ["usual"] * 48)
    fitted, grown = Balance(method="smote", neighbours=2).fit_settled(data, quiet())
    assert grown.class_counts().tolist() == [48, 48] and fitted.apply(data, quiet()) is data
    nearest = NearestNeighbors(n_neighbors=2).fit(points[:12]).kneighbors()[1]
    is_new = np.append(False, np.diff(grown.row_numbers) == 0)
    assert np.array_equal(grown.matrix()[~is_new], points)
    for point, row in zip(grown.matrix()[is_new], grown.row_numbers[is_new] - 1, strict=True):
        gaps = (point - points[row]) / (points[nearest[row]] - points[row])
        assert any(0 < gap[0] < 1 and gap[0] == pytest.approx(gap[1]) for gap in gaps)
    assert Balance(method="smote", percent=100).apply(data, quiet()).class_counts().tolist() == [24, 48]
