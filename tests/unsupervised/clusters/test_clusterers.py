import csv
import json

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import norm
from sklearn.cluster import DBSCAN as PeerDBSCAN
from sklearn.cluster import KMeans as PeerKMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from algorithms import DBSCAN, EM, Discretize, Hierarchical, KauriError, KMeans, registry
from algorithms.core.options import Configurable
from algorithms.unsupervised.clusters import hierarchical, k_means
from algorithms.unsupervised.clusters.points import Points
from tests.support import quiet, sample, table


def rows_of(matrix):
    return table(**{f"x{place}": column.tolist() for place, column in enumerate(matrix.T)}).with_target(None)


def scaled(matrix):
    return (matrix - matrix.min(axis=0)) / np.ptp(matrix, axis=0)


def blobs(sizes=(60, 40, 20), spread=0.6):
    centres = np.repeat([[0, 0], [6, 1], [2, 6]], sizes, axis=0)
    return centres + np.random.default_rng(0).normal(0, spread, centres.shape)


def test_the_worked_example_of_the_manual():
    data = table(age=[20, 30, 50, 60], pays=["card", "card", "cash", "cash"]).with_target(None)
    model = KMeans(k=2).fit(data, quiet())
    assert model.facts()["sse"] == pytest.approx(4 * (5 / 40) ** 2)
    assert "low age (25, overall 40)" in model.words() and "always pays = card (100%, overall 50%)" in model.words()
    new = table(age=[45, 20], pays=["card", None])
    assert set(model.predict(new, quiet()).predicted) == {model.predict(data, quiet()).predicted[0]}


def test_k_means_on_iris_has_the_figures_of_its_peers():
    iris = sample("iris")
    model = KMeans(k=3).fit(iris, quiet())
    facts, clusters = model.facts(), model.predict(iris, quiet()).decisions
    assert facts["sse"] == pytest.approx(6.998114) and facts["sizes"] == [61, 50, 39]  # as Weka's SimpleKMeans
    assert facts["classes_error"] == pytest.approx(17 / 150) and facts["has_clusters"]
    assert facts["silhouette"] == pytest.approx(silhouette_score(scaled(iris.matrix()), clusters), abs=1e-3)


def test_the_skipped_distances_change_no_step_of_k_means():
    matrix = np.random.default_rng(0).random((400, 3))
    points = Points(matrix, np.empty((400, 0), np.int32), np.ones(400), ())
    path = k_means.descend(points, points.take(slice(7)), 300, quiet())
    peer = PeerKMeans(7, init=matrix[:7], n_init=1, tol=0).fit(matrix)
    assert len(path) > 5 and path[-1].numbers == pytest.approx(peer.cluster_centers_)


def test_a_centre_without_rows_starts_again():
    points = Points(np.array([[0.0], [0.1], [1.0]]), np.empty((3, 0), np.int32), np.ones(3), ())
    start = Points(np.array([[0.4], [9.0]]), np.empty((2, 0), np.int32), np.ones(2), ())
    assert k_means.descend(points, start, 10, quiet())[-1].numbers[:, 0] == pytest.approx([0.05, 1])


def test_the_likelihood_of_one_cluster_is_that_of_a_normal_density_and_a_table():
    heights = np.array([150.0, 161, 172, 190, 177])
    data = table(height=heights.tolist(), eyes=["blue", "blue", "blue", "blue", "brown"]).with_target(None)
    expected = norm.logpdf(heights, heights.mean(), heights.std()).mean() + (4 * np.log(5 / 7) + np.log(2 / 7)) / 5
    assert EM(k=1).fit(data, quiet()).facts()["log_likelihood"] == pytest.approx(expected)


def test_em_on_iris_is_as_likely_as_wekas():
    assert EM(k=3, starts=2).fit(sample("iris"), quiet()).facts()["log_likelihood"] >= -2.056


@pytest.mark.parametrize("way", ["ward", "average", "single", "complete"])
def test_the_joins_are_those_of_scipy(way):
    matrix = blobs((20, 10, 10), spread=2)
    model = Hierarchical(k=3, linkage=way).fit(rows_of(matrix), quiet(jobs=1))
    assert model.partition.heights == pytest.approx(linkage(scaled(matrix), way)[:, 2])


def test_dbscan_finds_the_cores_and_the_noise_of_scikit_learn():
    matrix = blobs(spread=1.0)
    peer = PeerDBSCAN(eps=0.07, min_samples=4).fit(scaled(matrix))
    predictions = DBSCAN(radius=0.07, min_rows=4).fit(rows_of(matrix), quiet()).predict(rows_of(matrix), quiet())
    cores = peer.core_sample_indices_
    assert [name == "noise" for name in predictions.predicted] == (peer.labels_ < 0).tolist()
    assert peer.labels_.max() > 1 and adjusted_rand_score(peer.labels_[cores], predictions.decisions[cores]) == 1


@pytest.mark.parametrize("method", [KMeans(starts=3), EM(starts=2), Hierarchical(), DBSCAN()], ids=str)
def test_three_clear_clusters_are_found_unasked_and_random_rows_are_said_to_have_none(method):
    model = method.fit(rows_of(blobs()), quiet(jobs=1))
    assert model.count == 3 and model.reason.startswith("Kauri chose") and "well separated" in model.describe()
    assert (model.quality.stabilities > 0.75).all()
    random = np.random.default_rng(0)
    for matrix in (random.random((150, 2)), random.normal(size=(150, 3)) + random.normal(size=(150, 1))):
        text = method.fit(rows_of(matrix), quiet(jobs=1)).describe()
        assert "no real clusters" in text or "no separate clusters" in text


def test_a_step_that_has_read_the_class_is_said_to_flatter_the_comparison():
    run = quiet()
    KMeans(k=3, starts=1).fit(sample("iris"), run, filters=[Discretize(method="mdl")])
    assert "match the target too well" in run.warnings[0]


def test_bad_input_is_refused_in_plain_words(monkeypatch):
    with pytest.raises(KauriError, match=r"3 clusters among only 2 different rows.*k=2"):
        KMeans(k=3).fit(table(x=[1, 1, 2, 2]).with_target(None), quiet())
    with pytest.raises(KauriError, match="no attribute to work with"):
        EM().fit(table(same=[1, 1, 1], y=["a", "b", "c"]), quiet())
    with pytest.raises(KauriError, match='"a" is used twice'):
        KMeans(k=2, names=["a", "a"]).fit(sample("iris"), quiet())
    monkeypatch.setattr(hierarchical, "MOST_ROWS", 100)
    with pytest.raises(KauriError, match=r"at most 100 different rows.*sample=50"):
        Hierarchical().fit(rows_of(blobs()), quiet())
    assert Hierarchical(sample=50).fit(rows_of(blobs()), quiet()).facts()["sizes"] == [60, 40, 20]


@pytest.mark.parametrize(
    ("scheme", "notation"),
    [
        (
            "weka.clusterers.SimpleKMeans -init 0 -max-candidates 100 -periodic-pruning 10000 -min-density 2.0 "
            '-t1 -1.25 -t2 -1.0 -N 3 -A "weka.core.EuclideanDistance -R first-last" -I 500 -num-slots 1 -S 10',
            "KMeans(k=3, max_steps=500)",
        ),
        ("weka.clusterers.EM -I 100 -N -1 -X 10 -max -1 -ll-cv 1.0E-6 -ll-iter 1.0E-6 -M 1.0E-6 -K 10 -S 100", "EM()"),
        ("weka.clusterers.HierarchicalClusterer -N 2 -L AVERAGE -P", 'Hierarchical(k=2, linkage="average")'),
        ("weka.clusterers.DBSCAN -E 0.2 -M 6", "DBSCAN(radius=0.2, min_rows=6)"),
        ('weka.filters.unsupervised.attribute.AddCluster -W "weka.clusterers.EM -N 4"', "AddCluster(method=EM(k=4))"),
    ],
)
def test_wekas_schemes(scheme, notation):
    assert repr(registry.parse(scheme, Configurable)) == notation


def test_the_command_writes_rows_or_a_model_that_assigns_them_alike(kauri, tmp_path):
    command = "cluster", "sample:iris", "--method", 'KMeans(k=3, starts=5, names=["big"])', "--json"
    status, output, _ = kauri(*command, "--target", "class", "--output", tmp_path / "rows.csv")
    record = json.loads(output)
    assert (status, record["clusters"], record["noise"], record["names"][:2]) == (0, 3, 0, ["big", "cluster 2"])
    kauri(*command, "--target", "class", "--output", tmp_path / "m.kauri")
    _, scored, _ = kauri("predict", tmp_path / "m.kauri", "sample:iris", "--reasons", 1)
    written = [row["cluster"] for row in csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines())]
    assert [row["predicted"] for row in csv.DictReader(scored.splitlines())] == written
    assert "petal" in kauri("show", tmp_path / "m.kauri", "--data", "sample:iris", "--view", "Rules")[1]
    unnamed = json.loads(kauri(*command)[1])  # the last attribute is then an input
    assert unnamed["sizes"] == [50, 50, 50] and unnamed["classes_error"] is None
    assert "nearest is Hierarchical" in kauri("cluster", "sample:iris", "--method", "weka.clusterers.Cobweb")[2]
