"""What every clusterer of the catalog must do. A new one is tested here without a line being added."""

import os
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from algorithms import AddCluster, Cancelled, Filtered, Impute, KauriError, NaiveBayes, Standardize, registry
from algorithms.core import Dataset
from algorithms.unsupervised.clusters.clusterer import Clusterer
from kauri_io import load_model, save_model
from tests.support import DATA, cells, mixed, quiet
from tests.test_contract import assert_sound, degenerate
from tests.test_contract_of_stop import MOST_CALLS_UNCHECKED, CountingRun, fit_counted
from workbench.views.base.viewer import Choice, Slider
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of

STEPS = [Impute(), Standardize()]
ROWS = mixed(rows=60)


def quick(kind):
    return kind(starts=2) if hasattr(kind(), "starts") else kind()


every_clusterer = pytest.mark.parametrize("method", [quick(kind) for kind in registry.entries(Clusterer)], ids=str)


@cache
def fitted(method):
    return method.fit(ROWS, quiet(jobs=1), filters=STEPS)


@every_clusterer
def test_has_help_and_a_notation(method):
    assert method.summary().endswith(".") and all(spec.option.help.endswith(".") for spec in method.options())
    assert registry.parse(method.notation(full=True), Clusterer) == method


@every_clusterer
def test_neither_jobs_nor_the_compared_class_nor_the_order_of_columns_change_the_clusters(method):
    other = ROWS.with_fields({5: (ROWS.schema.target, ROWS.target[::-1])})
    new = mixed(seed=1, nulls=0.3)
    expected = fitted(method).predict(new, quiet())
    assert_sound(expected)
    model = method.fit(other, quiet(jobs=3), filters=STEPS)
    assert np.array_equal(model.predict(Dataset.of(new.fields()[-2::-1]), quiet()).scores, expected.scores)
    assert model.size_table().text() == fitted(method).size_table().text()


@every_clusterer
def test_training_rows_are_assigned_as_counted_and_as_add_cluster_does(method):
    model = fitted(method)
    predictions = model.predict(ROWS, quiet())
    assert np.bincount(predictions.decisions, minlength=len(model.names)).tolist() == model.sizes.tolist()
    assert model.facts()["sizes"] == sorted(model.facts()["sizes"], reverse=True)
    added = AddCluster(method=method).apply(model.prepared(ROWS, quiet()), quiet(seed=7))
    assert cells(added, "cluster") == predictions.predicted and added.schema.target.name == "outcome"


@every_clusterer
def test_a_weight_acts_as_repetition(method):
    rows, copies = mixed(rows=30, nulls=0), np.arange(30) % 3
    method = replace(method, k=3) if hasattr(method, "k") else method
    weighted = AddCluster(method=method).fit(rows.with_weights(copies), quiet())
    repeated = AddCluster(method=method).fit(rows.take(np.repeat(np.arange(30), copies)), quiet())
    assert cells(weighted.apply(rows, quiet()), "cluster") == cells(repeated.apply(rows, quiet()), "cluster")


@every_clusterer
def test_a_saved_model_is_the_same_model(method, tmp_path):
    model, new = fitted(method), mixed(seed=1)
    save_model(model, tmp_path / "m.kauri")
    loaded = load_model(tmp_path / "m.kauri")
    assert loaded.describe() == model.describe()
    assert loaded.predict(new, quiet()).to_frame().equals(model.predict(new, quiet()).to_frame())


def assert_like_fixture(name, train):
    path, new = DATA / "models" / "v1" / f"{name}.kauri", mixed(rows=12, seed=1)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_model(train(), path)
        np.savetxt(path.with_suffix(".txt"), train().predict(new, quiet()).scores, "%.10g")
    expected = np.loadtxt(path.with_suffix(".txt"), ndmin=2)
    assert load_model(path).predict(new, quiet()).scores == pytest.approx(expected, abs=1e-8)


@every_clusterer
def test_a_model_of_format_1_still_assigns_the_same(method):
    assert_like_fixture(f"{method.name}-clusters", lambda: fitted(method))


def test_a_model_of_format_1_with_a_column_of_clusters_still_predicts_the_same():
    learner = Filtered(filters=[registry.parse("AddCluster(method=KMeans(k=3))", AddCluster)], base=NaiveBayes())
    assert_like_fixture("AddCluster-class", lambda: learner.fit(ROWS, quiet()))


@every_clusterer
def test_views_build_at_both_ends_of_every_control(method):
    model, memory = fitted(method), {}

    def build(view, settings):
        viewer = viewer_of(model, quiet(jobs=1), ROWS, None, settings)
        viewer.memory = memory
        assert all(exhibit.text(5) for exhibit in view.build(viewer))
        return viewer.controls

    for view in views_of(model):
        for name, (control, _) in build(view, {}).items():
            last = len(control.items) - 1 if isinstance(control, Choice) else True
            for value in (control.low, control.high) if isinstance(control, Slider) else (last,):
                build(view, {name: value})


@every_clusterer
def test_degenerate_data_gives_a_sound_model_or_a_clear_refusal(method):
    for name, data in degenerate("class"):
        try:
            model = method.fit(data.take(slice(12)), quiet(jobs=1))
        except KauriError:
            assert name in ("one row", "no inputs", "all null", "zero weights"), name
            continue
        assert_sound(model.predict(data, quiet()))
        assert model.describe(), name


@every_clusterer
def test_it_stops_in_mid_work(method):
    fitted(method)  # so that importing and compiling are not counted
    rows, whole = ROWS.take(slice(20)), CountingRun()
    fit_counted(method, rows, whole)
    assert max(whole.tally.stretches) <= MOST_CALLS_UNCHECKED
    stopped = CountingRun(stop_at=whole.tally.checks // 2)
    with pytest.raises(Cancelled):
        fit_counted(method, rows, stopped)
    assert stopped.tally.stretches[-1] <= MOST_CALLS_UNCHECKED
