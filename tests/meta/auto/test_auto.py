"""Auto on awkward data, and the figures of its leaderboard."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import MLP, Auto, KauriError, Logistic, SmallTree, ZeroR
from algorithms.core import Attribute, Dataset
from algorithms.core.blocks import Blocks
from algorithms.meta.auto.board import parts_of
from algorithms.meta.auto.portfolio import portfolio
from tests.support import mixed, quiet, sample, table

QUICK = Auto(effort="quick")


def scores(model, data):
    return model.predict(data, quiet()).scores


def losses(model):
    return {each.learner.partition("(")[0]: each.loss for each in model.board.candidates}


def test_on_pure_noise_it_scores_at_the_baseline():
    random = np.random.default_rng(3)
    inputs = {f"x{number}": random.normal(size=2300) for number in range(8)}
    data = table(**inputs, y=random.choice(["yes", "no"], 2300).tolist())
    model, new = Auto().fit(data.take(np.arange(300)), quiet()), data.take(np.arange(300, 2300))
    chances = scores(model, new)[np.arange(2000), new.target]
    assert -np.log(chances).mean() == pytest.approx(np.log(2), rel=0.02)
    assert model.board.smallest_good.learner == "ZeroR()"


def test_a_thorough_search_adds_a_forest_neighbours_and_an_svm():
    data = sample("iris")
    normal, thorough = ({learner.name for learner in portfolio(data, effort)} for effort in ("normal", "thorough"))
    assert thorough - normal == {"RandomForest", "KNN", "SVM"}
    assert len(Auto(effort="thorough").fit(data.take(slice(0, 150, 5)), quiet()).board.candidates) > len(normal)


def test_a_class_with_one_row():
    model = QUICK.fit(table(x=[*range(60), 30], y=["a"] * 30 + ["b"] * 30 + ["lone"]), quiet())
    assert model.predict(table(x=[5, 55]), quiet()).predicted == ["a", "b"]
    assert np.isfinite(list(losses(model).values())).all()


def test_ten_thousand_labels_of_their_own_are_not_learnt_by_heart():
    random, run = np.random.default_rng(0), quiet()
    label = Attribute("label", "nominal", tuple(f"label {number}" for number in range(10_000)))
    x = np.arange(10_000) % 2.0
    target = Attribute("y"), 5 * x + random.normal(size=10_000)
    model = QUICK.fit(Dataset.of([(label, np.arange(10_000)), (Attribute("x"), x), target]), run)
    assert scores(model, table(label=["label 7", "label 7"], x=[0, 1]))[:, 0] == pytest.approx([0, 5], abs=0.1)


def test_columns_without_any_value():
    model = Auto().fit(table(empty=[None] * 42, y=[1, 2, 6] * 14), quiet())
    assert scores(model, table(empty=[7]))[0, 0] == pytest.approx(3, abs=0.2)
    assert "failed" not in [each.fate for each in model.board.candidates]


def test_the_measure_picks_the_winner(monkeypatch):
    """The input changes the chances but never the likelier class, so by accuracy the baseline is as good."""
    monkeypatch.setattr("algorithms.meta.auto.learner.readable_portfolio", lambda _: [ZeroR(), SmallTree()])
    random = np.random.default_rng(1)
    x = np.arange(2000) % 2
    data = table(x=x, y=np.where(random.random(2000) < 0.7 + 0.2 * x, "common", "rare").tolist())

    def winner(measure):
        return Auto(readable=True, measure=measure).fit(data, quiet()).board.candidates[0]

    assert winner(None).learner == "SmallTree()"
    assert (winner("accuracy").learner, winner("accuracy").score) == ("ZeroR()", pytest.approx(0.8, abs=0.02))
    with pytest.raises(KauriError, match="not a measure"):
        winner("correlation")


def test_by_time_it_is_judged_on_later_rows_and_still_learns_from_the_latest():
    data = table(day=np.arange(240), y=np.arange(240) + np.random.default_rng(0).normal(size=240))
    shuffled = QUICK.fit(data, quiet())
    by_time = QUICK.fit(replace(data, blocks=Blocks("time", np.arange(240))), quiet())
    assert losses(shuffled)["GradientBoosting"] < 5 < 25 < losses(by_time)["GradientBoosting"]  # trees stay flat
    assert scores(by_time, table(day=[235]))[0, 0] == pytest.approx(235, abs=3)


def test_by_group_no_learner_gains_by_knowing_the_groups():
    random, groups = np.random.default_rng(4), np.arange(400) // 10
    data = table(x=random.normal(size=40)[groups], y=random.normal(size=40)[groups])
    by_row, by_group = (
        losses(QUICK.fit(replace(data, blocks=each), quiet())) for each in (None, Blocks("group", groups))
    )
    assert min(by_row.values()) < 0.5 * by_row["ZeroR"]
    assert min(by_group.values()) > 0.85 * by_group["ZeroR"]


def test_jobs_do_not_matter():
    data = mixed("number", rows=120)
    assert np.array_equal(*(scores(Auto().fit(data, quiet(jobs=jobs)), data) for jobs in (1, 3)))


def test_parts_are_the_weights_that_a_reader_would_face():
    iris = sample("iris")
    assert parts_of(Logistic().fit(iris, quiet())) == 2 * (4 + 1)
    network = MLP().fit(iris, quiet())
    hidden = len(network.layers[0])
    assert parts_of(network) == hidden * (4 + 1) + 3 * (hidden + 1)


def test_too_many_inputs_are_refused_with_advice(monkeypatch):
    monkeypatch.setattr("algorithms.meta.auto.learner.MOST_INPUTS", 3)
    with pytest.raises(KauriError, match=r"on 4 inputs.*SelectBest"):
        QUICK.fit(sample("iris"))
