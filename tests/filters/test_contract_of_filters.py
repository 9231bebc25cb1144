"""What every filter of the catalog must do."""

import os
from dataclasses import replace

import numpy as np
import pytest

from algorithms import AID, C45, Filtered, Impute, KauriError, NaiveBayes, Normalize, evaluate, registry
from algorithms.core.filter import Change, Filter
from kauri_io import load_model, save_model
from tests.support import DATA, mixed, quiet, table
from tests.test_contract import degenerate
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of

EXTRA = [
    'Remove(attributes=["noise"])',
    'Impute(method="model", donor=True)',
    "MergeRare(max_labels=1)",
    "SelectBest(k=2)",
    'AddCluster(attributes=["size", "colour"], method=KMeans(k=2, starts=2))',
    'Words(attributes=["colour"])',
    "Discretize(binary_attributes=True)",
    "AddPrediction(probabilities=True)",
]


def variants():
    for kind in (kind for kind in registry.entries(Filter) if not kind.example):
        yield kind()
        for spec in kind.options():
            yield from (replace(kind(), **{spec.name: choice}) for choice in spec.choices if choice != spec.default)
    yield from (registry.parse(text, Filter) for text in EXTRA)


FILTERS = list(variants())
every_filter = pytest.mark.parametrize("step", FILTERS, ids=str)


@pytest.mark.parametrize("kind", registry.entries(Change))
def test_has_help_and_a_notation(kind):
    assert kind.summary().endswith(".") and all(spec.option.help.endswith(".") for spec in kind.options())
    made = registry.parse(kind.example or kind.__name__, Change)
    assert registry.parse(made.notation(full=True), Change) == made


@every_filter
def test_shuffling_a_test_files_classes_changes_no_prediction(step):
    test = mixed(seed=1, nulls=0.3)
    shuffled = test.with_fields({5: (test.schema.target, np.random.default_rng(0).permutation(test.target))})
    learner = Filtered(filters=[step], base=NaiveBayes())
    usual, other = (evaluate(learner, mixed(), quiet(), test=rows).predictions for rows in (test, shuffled))
    assert len(usual) == len(test) and np.array_equal(usual.scores, other.scores)


@every_filter
def test_a_row_is_scored_alike_alone_saved_and_explained(step, tmp_path):
    model, new = Filtered(filters=[step], base=C45()).fit(mixed(), quiet()), mixed(rows=12, seed=1, nulls=0.3)
    scores = model.predict(new, quiet()).scores
    save_model(model, tmp_path / "m.kauri")
    loaded = load_model(tmp_path / "m.kauri")
    assert np.array_equal(loaded.predict(new.take(slice(None, None, -1)), quiet()).scores[::-1], scores)
    assert loaded.explain(new, 3, quiet()).scores() == pytest.approx(scores[3])
    assert loaded.describe() == model.describe()
    assert all(view.build(viewer_of(model, quiet(), mixed(), None, {})) for view in views_of(model))


@every_filter
def test_degenerate_data_is_filtered_or_refused(step):
    for task in ("class", "number"):
        for name, data in degenerate(task):
            try:
                fitted, result = step.fit_whole(data, quiet())
            except KauriError:
                assert step.attributes or task not in step.tasks(), name
                continue
            result.check()
            assert fitted.summary() and isinstance(fitted.describe(), str), name


def test_a_model_of_format_1_with_every_kind_of_filter_still_predicts_the_same():
    path, new = DATA / "models" / "v1" / "filters.kauri", mixed(rows=12, seed=1, nulls=0.3)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        steps = """Balance(), Impute(method="model", donor=True, attributes=["size", "shape"]), Impute(method="class"),
            Standardize(), MergeRare(max_labels=1), NumericToNominal(attributes=["day"]), SelectBest(k=4),
            Indicators(attributes=["shape"]), Discretize(attributes=["size"])"""
        model = registry.parse(f"Filtered(filters=[{steps}], base=NaiveBayes())", Filtered).fit(mixed(), quiet())
        save_model(model, path)
        np.savetxt(path.with_suffix(".txt"), model.predict(new, quiet()).scores, "%.10g")
    assert load_model(path).predict(new, quiet()).scores == pytest.approx(np.loadtxt(path.with_suffix(".txt")))


def test_a_model_of_format_1_with_the_filters_of_a_course_still_predicts_the_same():
    path, new = DATA / "models" / "v1" / "course-filters.kauri", mixed(rows=12, seed=1, nulls=0.3)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        steps = """RemoveUseless(), AddNoise(), Balance(method="smote", restore=False), AddPrediction(),
            Words(attributes=["colour"]), PrincipalComponents(attributes=["noise", "day"]),
            Discretize(attributes=["size"], binary_attributes=True), SelectSubset(attributes=["shape", "PC1"])"""
        learner = registry.parse(f'Filtered(filters=[{steps}], base=NaiveBayes(numeric="counts"))', Filtered)
        model = learner.fit(mixed(), quiet())
        save_model(model, path)
        np.savetxt(path.with_suffix(".txt"), model.predict(new, quiet()).scores, "%.10g")
    assert load_model(path).predict(new, quiet()).scores == pytest.approx(np.loadtxt(path.with_suffix(".txt")))


def test_a_further_target_is_neither_read_nor_changed_by_filters(tmp_path):
    x = np.arange(40.0)
    data = table(x=[None if v % 4 == 0 else v for v in x], noise=x % 3, second=100 * x, y=x)
    learner = Filtered(filters=[Impute(method="model"), Normalize()], base=AID(also=["second"]))
    save_model(learner.fit(data, quiet()), tmp_path / "m.kauri")
    model = load_model(tmp_path / "m.kauri")
    scores = model.predict(data, quiet()).scores
    assert np.array_equal(model.predict(data.without([2]), quiet()).scores, scores)
    assert scores[:, 1] == pytest.approx(100 * scores[:, 0]) and model.describe().startswith("Impute")
