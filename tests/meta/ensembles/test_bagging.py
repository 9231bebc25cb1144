import threading
from dataclasses import replace

import numpy as np
import pytest

from algorithms import C45, CART, ID3, Bagging, DecisionStump, NaiveBayes, RandomForest, RandomTree, ZeroR
from algorithms.core import Cancelled
from algorithms.meta.ensembles.tally import in_order
from algorithms.numerics.sampling import Sampling
from tests.support import mixed, quiet, table


def bags(model, data):
    return np.array([model.member_weights(place, data, quiet()) for place in range(len(model.members))])


@pytest.mark.parametrize(
    "base", [C45(), C45(pruning="reduced_error"), ID3(), CART(), DecisionStump(), RandomTree()], ids=str
)
def test_a_shared_sort_gives_the_member_that_its_sample_gives_alone(base):
    data, new = mixed(rows=200), mixed(seed=3)
    model = Bagging(base=base, members=3).fit(data, quiet())
    for member, weights in zip(model.members, bags(model, data), strict=True):
        alone = base.fit(data.with_weights(weights), quiet(member.origin.seed))
        assert member.describe() == alone.describe()
        assert member.score(new, quiet()) == pytest.approx(alone.score(new, quiet()))
        assert member.origin == replace(alone.origin, ranges={})  # only a whole model keeps them


def test_probabilities_are_vote_shares_or_means():
    data = mixed()
    voted = Bagging(base=NaiveBayes(), members=5).fit(data, quiet())
    said = np.array([member.decide(data, quiet()) for member in voted.members])
    assert voted.score(data, quiet()) == pytest.approx((said[:, :, None] == np.arange(3)).mean(axis=0))
    averaged = Bagging(base=NaiveBayes(), members=5, combine="distribution").fit(data, quiet())
    assert averaged.score(data, quiet()) == pytest.approx(np.mean([m.score(data, quiet()) for m in voted.members], 0))


def test_out_of_bag_error_counts_only_the_members_that_did_not_draw_a_row():
    data = mixed()
    model = Bagging(members=4).fit(data, quiet())
    said, out = np.array([member.decide(data, quiet()) for member in model.members]), bags(model, data) == 0
    rows = np.flatnonzero(out.any(axis=0))
    wrong = [np.bincount(said[out[:, row], row]).argmax() != data.target[row] for row in rows]
    assert len(rows) < len(data) and model.facts()["out_of_bag_error"] == pytest.approx(np.mean(wrong))
    assert model.member_errors == pytest.approx([(s != data.target)[o].mean() for s, o in zip(said, out, strict=True)])


def test_numbers_are_averaged_and_have_an_out_of_bag_rmse():
    data = mixed("number")
    model = Bagging(base=DecisionStump(), members=20).fit(data, quiet())
    said, out = np.array([member.decide(data, quiet()) for member in model.members]), bags(model, data) == 0
    assert model.decide(data, quiet()) == pytest.approx(said.mean(axis=0))
    gaps = (said * out).sum(axis=0) / out.sum(axis=0) - data.target
    assert model.facts()["out_of_bag_rmse"] == pytest.approx(np.sqrt(np.mean(gaps**2)))


def test_samples_have_the_size_asked_for():
    data = mixed(rows=1000)
    drawn = bags(Bagging(base=ZeroR()).fit(data, quiet()), data)
    assert (drawn.sum(axis=1) == 1000).all() and (drawn == 0).mean() == pytest.approx(1 / np.e, abs=0.02)
    drawn = bags(Bagging(base=ZeroR(), fraction=0.7, replace=False).fit(data, quiet()), data)
    assert (drawn.sum(axis=1) == 700).all() and drawn.max() == 1 and len(np.unique(drawn, axis=0)) == 10


def test_a_weight_stands_for_so_many_cases():
    drawn = Sampling().weights(np.array([9000.0, 1000]), 1)
    assert drawn.sum() == 10_000 and drawn[1] == pytest.approx(1000, abs=100) and drawn[1] != 1000
    assert Sampling().weights(np.full(50, 0.01), 1).sum() == pytest.approx(0.5)


def test_samples_of_all_rows_are_called_out():
    run = quiet()
    model = Bagging(base=ZeroR(), replace=False).fit(table(y=["a", "b"]), run)
    assert "every member learns from all" in run.warnings[0] and model.facts()["out_of_bag_error"] is None


def test_answers_are_taken_in_order_however_they_finish():
    second_done, taken = threading.Event(), []

    def work(place, _):
        second_done.wait(5) if place == 0 else second_done.set()
        return place * 10

    in_order(work, 4, lambda place, answer: taken.append((place, answer)), quiet(jobs=2))
    assert taken == [(0, 0), (1, 10), (2, 20), (3, 30)]


def test_a_stop_reaches_the_members():
    run, joined = quiet(jobs=2), []
    run.listen(lambda news: (joined.append(news), run.cancel()))
    with pytest.raises(Cancelled):
        RandomForest(members=10_000).fit(mixed(), run)
    assert len(joined) < 10_000 and run.fraction < 0.5
