import math
import tracemalloc

import numpy as np
import pytest

from algorithms import KNN, evaluate
from algorithms.core import Attribute, Cancelled, Dataset, Run, rehearsal
from algorithms.numerics import neighbours
from algorithms.numerics.proposers import Everything, KdTree, Products
from tests.support import beside, mixed, quiet, sample, table, worked
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of


def plain_distances(training, new):
    squares = np.zeros((len(new), len(training)))
    for index in training.schema.inputs:
        mine, theirs = new.numbers(index)[:, None], training.numbers(index)[None]
        if training.schema[index].is_nominal:
            squares += mine != theirs
            continue
        low, span = np.nanmin(theirs), np.nanmax(theirs) - np.nanmin(theirs)
        mine, theirs = (mine - low) / span, (theirs - low) / span
        known = np.fmax(mine, theirs)
        against_null = np.where(np.isnan(known), 1, np.maximum(known, 1 - known))
        squares += np.where(np.isnan(mine - theirs), against_null, mine - theirs) ** 2
    return np.sqrt(squares)


def plain_scores(training, new, k, weighting):
    distances = plain_distances(training, new)
    votes = 1.0 * (distances <= np.sort(distances)[:, [k - 1]] + 1e-9)
    if weighting == "inverse":
        votes /= distances / math.sqrt(len(training.schema.inputs)) + 0.001
    if not training.schema.classes:
        return (votes @ training.target / votes.sum(axis=1))[:, None]
    sums = votes @ training.class_weights() + 1 / len(training)
    return sums / sums.sum(axis=1, keepdims=True)


def awkward(kind, rows, seed):
    random = np.random.default_rng(seed)
    numbers = random.normal(size=(3, rows))
    if kind == "grid":
        numbers = random.integers(0, 6, (3, rows)) / 10 + 0.3
    elif kind == "outliers":  # the bulk is closer together than single precision can tell
        numbers[:, :3] *= 1e7
    elif kind == "nulls":
        numbers[random.random(numbers.shape) < 0.2] = np.nan
    fields = [(Attribute(f"x{i}"), column * (1 + seed)) for i, column in enumerate(numbers)]
    for labels in {"labels": [2, 3, 40], "nulls": [2, 4]}.get(kind, []):
        attribute = Attribute(f"c{labels}", "nominal", tuple(map(str, range(labels))))
        fields.append((attribute, random.integers(-1, labels, rows)))
    return Dataset.of([*fields, (Attribute("y", "nominal", ("a", "b", "c")), random.integers(0, 3, rows))])


PROPOSERS = [
    lambda points, queries, space, k, run: Everything(points),
    lambda points, queries, space, k, run: KdTree(points, space),
    lambda points, queries, space, k, run: Products(points, space, np.arange(space.numbers), k, run),
]


def test_insect_11_lies_nearest_to_7_5_and_1():
    model = KNN(k=3).fit(sample("insects"), quiet())
    explanation = model.explain(worked("insects-new"), 0, quiet())
    assert [term.label for term in explanation.terms[:3]] == ["Row 7", "Row 5", "Row 1"]
    assert beside(model, worked("insects-new"))[0].columns[1].values[0] == pytest.approx(math.hypot(1 / 7.8, 0.4 / 8.1))
    assert explanation.scores() == pytest.approx([1.1 / 3.2, 2.1 / 3.2])


@pytest.mark.parametrize("task", ["class", "number"])
@pytest.mark.parametrize(("k", "weighting"), [(1, "uniform"), (3, "uniform"), (5, "inverse")])
def test_mixed_rows_with_nulls_score_as_by_the_definition(task, k, weighting):
    training, new = mixed(task, 400), mixed(task, 300, seed=1, nulls=0.2)
    scores = KNN(k=k, weighting=weighting).fit(training, quiet()).predict(new, quiet()).scores
    assert scores == pytest.approx(plain_scores(training, new, k, weighting), abs=1e-12)


@pytest.mark.parametrize("kind", ["plain", "grid", "outliers", "nulls", "labels"])
@pytest.mark.parametrize("k", [1, 7])
def test_no_digit_depends_on_who_proposes(kind, k, monkeypatch):
    training, scores = awkward(kind, 600, 0), []
    model = KNN(k=k, weighting="inverse").fit(training, quiet())
    for new in (awkward(kind, 120, 0), awkward(kind, 120, 2)):
        scores.clear()
        for proposer in PROPOSERS:
            monkeypatch.setattr(neighbours, "proposer", proposer)
            scores.append(model.predict(new, quiet()).scores)
        assert np.array_equal(scores[0], scores[1]) and np.array_equal(scores[0], scores[2])
        assert scores[0] == pytest.approx(plain_scores(training, new, k, "inverse"), abs=1e-9)


def test_rows_tied_with_the_last_all_count_although_rounding_parts_them():
    model = KNN().fit(table(x=[0.1, 0.3, 0.7], y=[1.5, 2.5, 9.5]), quiet())
    assert model.predict(table(x=[0.2]), quiet()).decisions == pytest.approx([2])
    assert "with ties" in model.explain(table(x=[0.2]), 0, quiet()).headline


def test_a_weight_is_a_repetition():
    data, new = mixed(), mixed(seed=1)
    weights = np.random.default_rng(0).integers(1, 4, len(data))
    repeated = KNN(k=4).fit(data.take(np.repeat(np.arange(len(data)), weights)), quiet())
    weighted = KNN(k=4).fit(data.with_weights(weights), quiet())
    assert weighted.predict(new, quiet()).scores == pytest.approx(repeated.predict(new, quiet()).scores)


def test_more_neighbours_than_rows_takes_them_all_and_says_so():
    run, data = quiet(), table(x=[1, 2, 3], y=[1.5, 2.5, 5.0])
    assert KNN(k=9).fit(data, run).predict(data, run).decisions == pytest.approx([3, 3, 3])
    assert "fewer training rows" in run.warnings[0]


def test_extreme_values_stay_finite():
    data = table(x=[-1.7e308, 0, 1.7e308], tiny=[0, 1e-300, 2e-300], y=[-1.7e308, 1.7e308, 1.7e308])
    new = table(x=[1.7e308, 0], tiny=[2e-300, 1e300])
    assert np.isfinite(KNN(k=2, weighting="inverse").fit(data, quiet()).predict(new, quiet()).scores).all()


@pytest.mark.parametrize(("name", "k", "right"), [("vote", 1, 402), ("soybean", 3, 624), ("labor", 3, 52)])
def test_cross_validation_gives_wekas_figures(name, k, right):
    assert evaluate(KNN(k=k), sample(name), quiet()).measures.accuracy == pytest.approx(right / len(sample(name)))


def test_the_table_of_all_distances_is_never_held():
    columns = np.random.default_rng(0).normal(size=(13, 8_000))
    data = Dataset.of([(Attribute(f"x{i}"), column) for i, column in enumerate(columns)])
    model = KNN(k=5).fit(data, quiet())
    model.predict(data.take(slice(50)), quiet())
    tracemalloc.start()
    model.predict(data, quiet(jobs=1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8_000**2 * 8 / 20


def test_prediction_can_be_stopped():
    model, run = KNN().fit(mixed(), quiet()), Run()
    run.cancel()
    with pytest.raises(Cancelled):
        model.predict(mixed(), run)


def test_the_view_leaves_a_stored_row_out_of_its_own_neighbours():
    data = sample("insects")
    model = KNN(k=2).fit(data, quiet())
    chart, rows = views_of(model)[0].build(viewer_of(model, quiet(), None, None, {"Row": 7}))
    assert rows.row_numbers.tolist() == (np.argsort(plain_distances(data, data)[6])[1:3] + 1).tolist()
    assert (chart.guides[0].x, chart.guides[0].y) == (6.1, 6.6)


@pytest.mark.parametrize("count", [1, 2, 7, 40])
def test_the_lowest_values_of_a_row_are_those_that_sorting_finds(count):
    from algorithms.numerics.distance_kernels import lowest

    values, rows = np.random.default_rng(0).integers(0, 30, (9, 40)).astype(np.float32), np.array([7, 0, 3])
    columns = lowest(values, rows, count)
    found, expected = np.take_along_axis(values[rows], columns, 1), np.sort(values[rows])[:, :count]
    assert np.array_equal(np.sort(found), expected)
    assert np.array_equal(found[:, -1], expected[:, -1])
    assert all(len(set(line)) == count for line in columns)


def test_the_rehearsal_takes_the_quick_way(monkeypatch):
    opened, open_products = [], Products.open
    monkeypatch.setattr(Products, "open", lambda *arguments: opened.append(1) or open_products(*arguments))
    monkeypatch.setattr(rehearsal, "_rehearsed", set())
    rehearsal.rehearse(KNN(), "class")
    assert opened
