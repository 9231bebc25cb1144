"""Tests by group and by time, against their definitions."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from algorithms import (
    C45,
    CART,
    KNN,
    AdaBoostM1,
    Bagging,
    Balance,
    CostSensitive,
    Filtered,
    NaiveBayes,
    Resample,
    Stacking,
    Vote,
    ZeroR,
    evaluate,
    registry,
)
from algorithms.checks.finding import Finding
from algorithms.core import KauriError
from algorithms.core.blocking import blocked
from algorithms.core.blocks import Blocks
from algorithms.core.filter import Filter
from algorithms.core.options import REQUIRED
from algorithms.evaluation.decompose import decompose
from algorithms.evaluation.protocols import Protocol
from algorithms.inspection.sweep import TRAINING_SIZE, Sweep
from algorithms.learners.trees import cart, multiway
from algorithms.meta import out_of_fold
from kauri_io import write
from kauri_io.codec import Decoder, Encoder
from tests.support import cells, mixed, quiet, table
from workbench.views.base.viewer import Viewer
from workbench.views.results.viewing import evaluation_views


def visits(seed=0, rows=120, gaps=0.0):
    """In no order, with groups and days of uneven sizes."""
    random = np.random.default_rng(seed)

    def gappy(values):
        return [None if random.random() < gaps else value for value in values]

    x = random.normal(size=rows)
    return table(
        who=gappy(f"p{int(20 * each**2)}" for each in random.random(rows)),
        day=gappy(int(30 * each**2) for each in random.random(rows)),
        x=x.tolist(),
        y=gappy("yes" if each > 0 else "no" for each in x + random.normal(size=rows)),
    )


def folds_of(data, protocol, seed=1):
    return list(protocol.folds(protocol.blocked(data), quiet(seed)))


def known(data, name, rows=None):
    values = cells(data, name)
    return {values[row] for row in (range(len(data)) if rows is None else rows)} - {None}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("mode", "amount"), [("cv", 2), ("cv", 7), ("split", 66), ("loo", 0), ("bootstrap", 4)])
def test_no_group_is_on_both_sides(seed, mode, amount):
    data = visits(seed, gaps=0.1)
    folds, usable = folds_of(data, Protocol(mode, amount, group="who"), seed), np.flatnonzero(data.usable()).tolist()
    for fold in folds:
        assert len(fold.training) and len(fold.test)
        assert not known(data, "who", fold.training) & known(data, "who", fold.test)
        assert sorted([*set(fold.training), *fold.test]) == usable
    if mode in ("cv", "loo"):
        assert sorted(row for fold in folds for row in fold.test) == usable
    if mode == "loo":
        who = cells(data, "who")
        assert len(folds) == len(known(data, "who", usable)) + sum(who[row] is None for row in usable)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("mode", "amount"), [("cv", 2), ("cv", 10), ("cv", None), ("split", 1), ("split", 70)])
def test_time_runs_strictly_forward(seed, mode, amount):
    data = visits(seed, gaps=0.1)
    day = cells(data, "day")
    timed = [row for row in np.flatnonzero(data.usable()) if day[row] is not None]
    folds = folds_of(data, Protocol(mode, amount or len(known(data, "day", timed)) - 1, time="day"))
    for fold in folds:
        first, last = min(day[row] for row in fold.test), max(day[row] for row in fold.test)
        assert fold.training.tolist() == [row for row in timed if day[row] < first] != []
        assert fold.test.tolist() == [row for row in timed if first <= day[row] <= last]
    assert sorted([*folds[0].training, *(row for fold in folds for row in fold.test)]) == timed


def test_even_times_give_even_stretches_and_rows_without_a_time_are_counted():
    data, run = table(day=[*range(60, 0, -1), None], y=range(61)), quiet()
    result = evaluate(ZeroR(), data, run, cv=5, time="day")
    assert [(len(fold.training), len(fold.test)) for fold in result.folds] == [(n, 10) for n in range(10, 60, 10)]
    assert run.warnings[-1] == "The test leaves out 1 row without a value for the time."


def test_dates_held_as_labels_are_in_the_order_of_time():
    data = table(day=["2021-01-10", "2020-02-09", "2020-03-01"], y=[1.5, 2, 3])
    assert [fold.test.tolist() for fold in folds_of(data, Protocol("cv", 2, time="day"))] == [[2], [0]]


def test_groups_are_stratified():
    data = table(who=np.repeat(range(25), 3).tolist(), y=["rare"] * 15 + ["usual"] * 60)
    for fold in folds_of(data, Protocol("cv", 5, group="who")):
        assert Counter(cells(data.take(fold.test), "y")) == {"rare": 3, "usual": 12}


def test_groups_of_unequal_sizes_give_even_folds_that_differ_by_seed():
    who = np.repeat(range(30), range(1, 31))
    data = table(who=who.tolist(), y=np.arange(len(who)) / 7)
    dealt = [folds_of(data, Protocol("cv", 5, group="who"), seed) for seed in range(6)]
    assert len({frozenset(tuple(fold.test) for fold in folds) for folds in dealt}) == 6
    assert all(len(fold.test) == pytest.approx(93, abs=10) for folds in dealt for fold in folds)


def test_copies_stay_together_whatever_their_target():
    x = [0.0, -0.0, None, None, 1, 1, 2, 2]
    data = table(x=x, y=list("abababab"))
    tests = sorted(fold.test.tolist() for fold in folds_of(data, Protocol("cv", 4, duplicates=True)))
    assert tests == [[0, 1], [2, 3], [4, 5], [6, 7]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "who", "cv": 4}, "3 groups, too few for 4 folds"),
        ({"time": "day", "cv": 3}, "3 different times, too few for 3 folds"),
        ({"group": "one", "split": 50}, "only 1 group"),
        ({"time": "who"}, "needs dates or numbers"),
        ({"time": "day", "loo": True}, "must keep the rows in order"),
        ({"group": "y"}, "is the target"),
        ({"group": "who", "time": "day"}, "only one of these"),
    ],
)
def test_what_cannot_be_done_is_refused(options, message):
    data = table(who=list("aabbcc"), day=[1, 1, 2, 2, 3, 3], one=[1] * 6, y=list("pqpqpq"))
    with pytest.raises(KauriError, match=message):
        evaluate(ZeroR(), data, quiet(), **options)


@pytest.mark.parametrize("way", [{"group": "who"}, {"time": "day"}, {"duplicates": True}])
@pytest.mark.parametrize("filters_on_all", [False, True])
def test_a_stored_result_has_the_folds_that_made_it(way, filters_on_all):
    learner = Filtered(filters=[Balance(method="under")], base=NaiveBayes())
    result, encoder = evaluate(learner, visits(), quiet(7), cv=4, filters_on_all=filters_on_all, **way), Encoder()
    stored = encoder.encode(result)
    again = Decoder(json.loads(json.dumps(encoder.objects)), encoder.arrays.__getitem__).decode(stored, type(result))
    for place, fold in enumerate(again.folds):
        scored = result.predictions.row_numbers[result.predictions.folds == place]
        assert again.tested.row_numbers[fold.test].tolist() == scored.tolist()


PLAIN_FILTERS = [
    kind() for kind in registry.entries(Filter) if all(spec.default is not REQUIRED for spec in kind.options())
]


@pytest.mark.parametrize("step", [*PLAIN_FILTERS, Balance(method="over"), Balance(method="under")], ids=str)
def test_every_filter_keeps_each_row_in_its_block(step):
    data = mixed("class" if "class" in step.tasks() else "number")
    data = replace(data, blocks=Blocks("group", data.row_numbers % 7))
    _, filtered = Filtered(filters=[step], base=ZeroR()).fit_filters(data, quiet())
    assert filtered.blocks.keys.tolist() == (filtered.row_numbers % 7).tolist()


@pytest.fixture
def inner_tests(monkeypatch):
    """The row numbers that train and that test, wherever a learner tests itself."""
    seen = []

    def watch(owner, name, sides):
        original = getattr(owner, name)

        def watched(data, *arguments):
            answer = original(data, *arguments)
            seen.extend((data.row_numbers[training], data.row_numbers[test]) for training, test in sides(answer))
            return answer

        monkeypatch.setattr(owner, name, watched)

    watch(cart, "inner_folds", lambda folds: [(fold.training, fold.test) for fold in folds])
    watch(out_of_fold, "inner_cross_validation", lambda folds: [(fold.training, fold.test) for fold in folds])
    for module in (cart, multiway):
        watch(module, "set_aside", lambda aside: [(~aside, aside)])
    return seen


PRUNED = C45(pruning="reduced_error")
SELF_TESTING = [
    CART(pruning="cv"),
    CART(pruning="validation"),
    PRUNED,
    Stacking(members=[NaiveBayes(), ZeroR()], meta=PRUNED, folds=3),
    Vote(members=[NaiveBayes(), ZeroR()], combine="weighted"),
    Bagging(base=PRUNED, members=2),
    Bagging(base=CART(pruning="cv"), members=2),
    AdaBoostM1(base=PRUNED, rounds=2),
    CostSensitive(base=PRUNED, costs={("yes", "no"): 3}),
    Filtered(filters=[Balance(method="over")], base=PRUNED),
]


@pytest.mark.parametrize("learner", SELF_TESTING, ids=str)
def test_inner_folds_follow_the_rule(learner, inner_tests):
    data = visits()
    learner.fit(data, quiet(), group="who")
    assert inner_tests
    for training, test in inner_tests:
        assert not known(data, "who", training - 1) & known(data, "who", test - 1)
    inner_tests.clear()
    learner.fit(data, quiet(), time="day")
    # Folds within folds may be left with a single day, which time cannot part.
    over_days = [sides for sides in inner_tests if len(known(data, "day", np.concatenate(sides) - 1)) > 1]
    assert over_days
    for training, test in over_days:
        assert max(known(data, "day", training - 1)) < min(known(data, "day", test - 1))


@pytest.mark.parametrize("learner", SELF_TESTING[:5], ids=str)
def test_the_copies_that_resampling_makes_stay_in_one_inner_fold(learner, inner_tests):
    Filtered(filters=[Resample(percent=300)], base=learner).fit(visits(), quiet())
    assert inner_tests
    assert not any(set(training) & set(test) for training, test in inner_tests)


def subjects():
    """The target is noise, but the same on all of a subject's rows, which x gives away."""
    who, random = np.repeat(range(40), 5), np.random.default_rng(0)
    return table(who=who.tolist(), x=(who + random.random(200) / 10).tolist(), y=random.normal(size=40)[who].tolist())


@pytest.mark.parametrize(("along", "value"), [("k", 1), (TRAINING_SIZE, 100)])
def test_a_sweep_takes_the_folds_that_the_check_asks_for(along, value):
    data, found = subjects(), [Finding("group", "who", "It repeats.")]
    honest = evaluate(KNN(k=1), data, quiet(), group="who").measures.rmse
    sweep = Sweep(KNN(k=1), data, along, Protocol(automatic=True), [value]).checked(quiet(), found)
    assert [point.held_out for point in sweep.points(quiet())] == [pytest.approx(honest)] and honest > 0.8
    assert sweep.findings[0].heeded and "by group (who)" in sweep.test_text()
    named = Sweep(KNN(k=1), data, along, Protocol("cv", 10), [value]).checked(quiet(), found)
    assert next(named.points(quiet())).held_out < 0.3 and named.test_text().endswith("(optimistic)")


def test_bias_and_variance_test_on_other_groups_or_later_rows(kauri, tmp_path):
    write(subjects(), tmp_path / "subjects.csv")

    def error(*flags):
        command = "decompose", tmp_path / "subjects.csv", "--learner", "KNN(k=1)", "--repeats", 4, "--json"
        return json.loads(kauri(*command, *flags)[1])["error"]

    assert error("--group", "who") > 3 * error("--shuffle")
    # The mean of the days up to 60 is 30.5, and that of the rest 75.5, with a variance of 75.
    drifting = blocked(table(day=range(1, 91), y=np.arange(1.0, 91)), time="day")
    found = decompose(ZeroR(), drifting, quiet())
    assert found.bias_squared == pytest.approx(45**2 + 75, rel=0.05) and found.design().endswith("30 later rows.")
    with pytest.raises(KauriError, match="too few groups"):
        decompose(ZeroR(), blocked(table(who=list("aabb"), y=[1.5, 2, 3, 4]), "who"), quiet())


@pytest.mark.parametrize(
    "target", [np.arange(40, 0, -1) * 2.5, ["late"] * 10 + ["early"] * 30], ids=["number", "class"]
)
def test_the_picture_shows_each_folds_stretches(target):
    result = evaluate(ZeroR(), table(day=range(40, 0, -1), y=target), quiet(), cv=3, time="day")
    (chart,) = next(view for view in evaluation_views(result) if view.name == "Folds in time").build(Viewer(quiet()))
    ends = [(bar.corners[:, 0].min(), bar.corners[:, 0].max()) for bar in chart.patches]
    assert ends == [(1, 10), (10, 20), (1, 20), (20, 30), (1, 30), (30, 40)]
    assert [chart.y.text(bar.corners[:, 1].mean()) for bar in chart.patches[::2]] == ["fold 1", "fold 2", "fold 3"]
    assert [column.cell(1) for column in chart.table().columns[:7]] == ["2", "1", "20", "20", "21", "30", "10"]
    actual, predicted = chart.series[:2]
    assert actual.y[-1] > actual.y[0] and predicted.x.min() > 10
    assert chart.y.text(actual.y[-1]) == ("50.0%" if result.predictions.classes else "100")
