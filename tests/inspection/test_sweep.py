import json

import pytest

from algorithms import AID, C45, CART, CHAID, ID3, KNN, Bagging, Filtered, Impute, NaiveBayes, ZeroR, evaluate, registry
from algorithms.core import KauriError, Learner
from algorithms.core.dials import dials
from algorithms.evaluation.protocols import Protocol
from algorithms.inspection.sweep import TRAINING_SIZE, TREE_SIZE, Sweep, sweeps_of
from tests.support import quiet, sample
from workbench.views.results.sweep import best_place, sweep_exhibits


def swept(learner, name, along, values=(), protocol=None, **more):
    sweep = Sweep(learner, sample(name), along, protocol or Protocol("cv", 3), values, **more)
    return sweep, list(sweep.points(quiet()))


def test_a_points_errors_are_those_of_evaluating_its_learner():
    sweep, points = swept(KNN(), "iris", "k", [9, 1, 60])
    assert [point.learner for point in points] == [KNN(k=1), KNN(k=9), KNN(k=60)]
    for point in points:
        for error, way in ((point.held_out, {"cv": 3}), (point.training, {"training": True})):
            assert error == pytest.approx(evaluate(point.learner, sample("iris"), quiet(), **way).measures.error_rate)
    chart, figures = sweep_exhibits(sweep, points)
    best = min(points, key=lambda point: point.held_out)
    assert (chart.guides[0].x, chart.guides[0].y) == (best.x, best.held_out) and "68.0%" in chart.note
    assert figures.highlight == [points.index(best)]


def test_tree_size_runs_from_the_root_to_the_unpruned_tree_and_shows_overfitting():
    *curve, as_set = points = swept(C45(), "diabetes", TREE_SIZE)[1]
    whole = C45(pruning="none").fit(sample("diabetes"), quiet()).facts()["size"]
    assert (curve[0].x, curve[-1].x) == (1, whole) and curve[0].training == pytest.approx(268 / 768)
    assert [point.x for point in curve] == sorted({point.x for point in curve})
    assert [point.training for point in curve] == sorted((point.training for point in curve), reverse=True)
    assert curve[-1].held_out - curve[-1].training > 0.08 and 0 < best_place(points) < len(curve)
    assert as_set.as_set and (as_set.learner, as_set.x, as_set.leaves) == (C45(), 39, 20)


@pytest.mark.parametrize(
    ("learner", "name"),
    [(ID3(), "iris"), (CART(), "cpu"), (CHAID(), "titanic"), (AID(), "cpu"), (Filtered(base=C45()), "iris")],
)
def test_every_tree_can_be_grown_to_a_size(learner, name):
    assert sweeps_of(learner)[0] == TREE_SIZE
    one, more, _ = swept(learner, name, TREE_SIZE, [1, 4])[1]
    assert one.leaves == 1 < more.leaves <= 4 and more.training < one.training


def test_training_size_keeps_the_classes_even_and_ends_at_the_usual_figure():
    few, every = swept(NaiveBayes(), "iris", TRAINING_SIZE, [6, 100])[1]
    assert (few.x, every.x) == (6, 100)
    assert every.held_out == pytest.approx(evaluate(NaiveBayes(), sample("iris"), quiet(), cv=3).measures.error_rate)
    assert swept(ZeroR(), "iris", TRAINING_SIZE, [6])[1][0].training == pytest.approx(2 / 3)


@pytest.mark.parametrize(("along", "value"), [("k", 1), (TRAINING_SIZE, 100)])
def test_a_test_file_and_steps_are_used(along, value):
    test, wrap = sample("labor").take(slice(20)), lambda learner: Filtered(filters=[Impute()], base=learner)
    (point,) = swept(KNN(), "labor", along, [value], Protocol("test", 0), wrap=wrap, read_test=lambda *_: test)[1]
    assert (point.learner, point.held_out) == (KNN(), 0)


def test_the_options_of_a_base_can_be_turned():
    learner = Bagging(base=C45())
    by_name = {dial.name: dial for dial in dials(learner)}
    assert next(iter(by_name)) == "members" and TREE_SIZE not in sweeps_of(learner)
    assert by_name["base.min_leaf"].turned(learner, 7) == Bagging(base=C45(min_leaf=7))


@pytest.mark.parametrize("kind", registry.entries(Learner), ids=lambda kind: kind.__name__)
def test_every_numeric_option_has_values_that_it_takes(kind):
    learner = registry.parse(kind.example, Learner) if kind.example else kind()
    assert sweeps_of(learner)[-1] == TRAINING_SIZE
    for dial in dials(learner):
        values = dial.values(learner, 14)
        assert 2 <= len(values) <= 22 and dial.value(learner) in (None, *values), dial.name
        assert [dial.value(dial.turned(learner, value)) for value in values] == values


def test_bad_requests_are_refused():
    for along, values, words in [
        ("kk", [], 'no numeric option "kk"'),
        ("k", [0], "at least 1"),
        (TREE_SIZE, [], "no single tree"),
        (TRAINING_SIZE, [150], "percentages"),
    ]:
        with pytest.raises(KauriError, match=words):
            swept(KNN(), "iris", along, values)


def test_the_command(kauri, tmp_path):
    command = "sweep", "sample:iris", "--learner", "C45()"
    record = json.loads(kauri(*command, "--json", "--export", tmp_path / "sizes.csv")[1])
    assert [point["x"] for point in record["points"]] == [1, 3, 5, 7, 9, 9]
    assert record["best"]["held_out"] == pytest.approx(0.04)
    assert (tmp_path / "sizes.csv").read_text().startswith("Nodes,Leaves,Training,Held out")
    assert "Best: C45()" in kauri(*command, "--along", "min_leaf", "--values", "2, 60", "--split", 66)[1]
    assert kauri(*command, "--values", "many")[0] == kauri(*command, "--training")[0] == 2
