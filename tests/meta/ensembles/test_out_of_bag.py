"""An out-of-bag error that could mislead is shown nowhere."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import Balance, Filtered, Impute, RandomForest, Resample, SelectBest, Vote
from algorithms.core.blocks import Blocks
from tests.support import mixed, quiet
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of

FOREST = RandomForest(members=4)
DATA = mixed()
ROWS = np.arange(len(DATA))


@pytest.mark.parametrize(
    ("learner", "data", "reason"),
    [
        (Filtered(filters=[Balance(method="over")], base=FOREST), DATA, "Balance"),
        (Filtered(filters=[Resample()], base=FOREST), DATA, "Resample"),
        (Filtered(filters=[SelectBest()], base=FOREST), DATA, "SelectBest"),
        (FOREST, replace(DATA, blocks=Blocks("group", ROWS // 3)), "belong to one group"),
        (FOREST, replace(DATA, blocks=Blocks("time", ROWS)), "by time"),
        (FOREST, DATA.take(ROWS.repeat(2)), "repeated"),
    ],
)
def test_it_is_withheld_with_the_reason(learner, data, reason):
    model = learner.fit(data, quiet())
    assert model.facts()["out_of_bag_error"] is model.inner.facts()["out_of_bag_error"] is None
    assert "Out-of-bag" not in model.describe() and reason in model.inner.headline()
    views = {view.name: view for view in views_of(model)}
    chart, members = (views[name].build(viewer_of(model, quiet(), data, None, {}))[0] for name in ("Rounds", "Members"))
    assert "out of bag" not in [series.name for series in chart.series] and reason in chart.note
    assert "Out-of-bag" not in members.text() and "optimistic" in members.note


def test_it_is_withheld_inside_another_ensemble():
    text = Filtered(filters=[SelectBest()], base=Vote(members=[FOREST])).fit(DATA, quiet()).describe()
    assert "Out-of-bag" not in text and "not shown" in text


def test_it_stays_after_a_harmless_step():
    assert Filtered(filters=[Impute()], base=FOREST).fit(DATA, quiet()).facts()["out_of_bag_error"] > 0
