"""What later versions must keep: the public names, and whatever stored files lean on."""

import inspect
import json
import os
import zipfile

import numpy as np
import pytest

import algorithms
import kauri_io
import workbench.state.workspace  # noqa: F401, for its stored types
from algorithms import C45, Impute, KauriError, Learner, Model, Run, evaluate, registry
from algorithms.core.stored import STORED_TYPES
from algorithms.evaluation.protocols import Protocol
from algorithms.numerics.sampling import Sampling
from kauri_io import load_model, read, save_model, write
from tests.support import DATA, many_classes, mixed, quiet, sample

KEYWORDS = {
    read: "file run * target encoding separator header_row sheet types ids like renames allow_absent",
    write: "data file run",
    save_model: "model file",
    load_model: "file",
    evaluate: "learner data run * cv split test training loo bootstrap target seed filters_on_all allow_absent",
    Learner.fit: "self data run * target seed",
    Impute.apply: "self data run * target seed",
    Model.predict: "self data run * allow_absent",
    Model.explain: "self data row run * allow_absent",
    Run: "* seed jobs on_warning",
}
# Models that hold a part which no learner's default has.
RARER_MODELS = {
    "histogram": ('NaiveBayes(numeric="histogram")', "class"),
    "kernel": ('NaiveBayes(numeric="kernel")', "class"),
    "selection": ('LinearRegression(select="m5")', "number"),
    "unsimplified": ("TreeRules(simplify=False)", "class"),
    "targets": ('Filtered(filters=[Impute()], base=AID(also=["noise"]))', "number"),
}


def test_the_public_names():
    types = {"Cancelled", "Dataset", "Evaluation", "Explanation", "KauriError", "Learner", "Model", "Predictions"}
    handing_on = {"Budget", "budget_outcome", "scored_list"}
    assert set(algorithms.__all__) - set(registry.ENTRIES) == {*types, "Run", "compare", "evaluate", *handing_on}
    assert all(hasattr(algorithms, name) for name in algorithms.__all__)
    assert kauri_io.__all__ == ["load_model", "read", "save_model", "write"]


@pytest.mark.parametrize("function", KEYWORDS)
def test_the_public_arguments(function):
    by_place, _, by_name = (part.split() for part in KEYWORDS[function].partition("*"))
    parameters = inspect.signature(function).parameters
    assert [name for name, each in parameters.items() if each.kind != each.KEYWORD_ONLY] == by_place
    assert set(by_name) <= set(parameters)


def test_one_name_may_stand_for_a_list():
    frame = sample("iris").to_frame()
    model = C45().fit(frame)
    assert len(model.predict(frame.drop(columns="petalwidth"), quiet(), allow_absent="petalwidth")) == 150
    with pytest.raises(KauriError, match="no test options"):
        evaluate(model, frame, filters_on_all=True)


def test_each_evaluation_keeps_its_warnings_though_the_run_gives_them_once():
    data, run = sample("iris"), quiet()
    data = data.with_fields({4: (data.schema.target, np.append(-1, data.target[1:]).astype(np.int32))})
    first, second = (evaluate(C45(), data, run, cv=2).warnings for _ in range(2))
    assert first == second == run.warnings and "1 row" in first[0]


@pytest.mark.parametrize("name", RARER_MODELS)
def test_a_rarer_model_of_format_1_still_predicts_the_same(name):
    (notation, task), path = RARER_MODELS[name], DATA / "models" / "v1" / f"{name}-{RARER_MODELS[name][1]}.kauri"
    new = mixed(task, rows=12, seed=1)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        model = registry.parse(notation, Learner).fit(mixed(task), quiet())
        save_model(model, path)
        np.savetxt(path.with_suffix(".txt"), model.predict(new, quiet()).scores, "%.10g")
    expected = np.loadtxt(path.with_suffix(".txt"), ndmin=2)
    assert load_model(path).predict(new, quiet()).scores == pytest.approx(expected)


def test_a_forest_with_sparse_counts_of_format_1_still_predicts_the_same():
    path, new = DATA / "models" / "v1" / "sparse-counts.kauri", many_classes(rows=4, seed=1)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        model = registry.parse("RandomForest(members=2)", Learner).fit(many_classes(), quiet())
        save_model(model, path)
        np.savetxt(path.with_suffix(".txt"), model.predict(new, quiet()).scores, "%.10g")
    assert load_model(path).predict(new, quiet()).scores == pytest.approx(np.loadtxt(path.with_suffix(".txt")))


def test_every_stored_type_is_in_some_fixture():
    tags = set()
    for file in DATA.glob("**/*.kauri*"):
        with zipfile.ZipFile(file) as archive:
            (name,) = (name for name in archive.namelist() if name.endswith(".json"))
            tags |= {entry["tag"] for entry in json.loads(archive.read(name))["objects"]}
    registry.import_all()
    assert {tag for tag, kind in STORED_TYPES.items() if "test" not in kind.__module__} <= tags


def test_seeds_still_draw_the_rows_that_saved_bags_and_folds_had():
    """Files keep the seed alone, and numpy may change what it draws from one."""
    assert Sampling().copies(np.ones(8), 5).tolist() == [0, 1, 0, 1, 0, 1, 4, 1]
    assert Sampling(0.5, False).copies(np.ones(8), 5).tolist() == [1, 0, 1, 0, 1, 1, 0, 0]
    assert Sampling().copies(np.arange(8.0), 5).tolist() == [0, 2, 2, 4, 5, 4, 5, 6]
    assert Protocol("bootstrap", 2).folds(sample("tennis"), quiet())[1].test.tolist() == [0, 2, 5, 7, 8, 12]
