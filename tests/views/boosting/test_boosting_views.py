from functools import cache

import numpy as np
import pytest

from algorithms import Additive, GradientBoosting
from tests.support import mixed, quiet, table
from workbench.views.base.viewer import Viewer
from workbench.views.catalog import views_of
from workbench.views.live import NewsWatcher


def shown(model, name, data=None, **settings):
    (view,) = (view for view in views_of(model) if view.name == name)
    return view.build(Viewer(quiet(), data and (lambda: data), settings))[0]


@cache
def houses():
    size, north, garden = np.indices((5, 2, 30)).reshape(3, -1)
    price = 100 + 10 * size - 20 * north + 8 * (2 * north - 1) * np.sign(garden - 14.5)
    data = table(
        size=np.where(size == 4, np.nan, size), side=np.where(north, "north", "south").tolist(), garden=garden, y=price
    )
    return data, Additive().fit(data, quiet())


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_curve_has_its_band_its_rows_and_the_missing_values_apart(is_saved):
    data, model = houses()
    chart = shown(model, "One term", None if is_saved else data, Term="size")
    curve, _, missing, rows = chart.series
    assert curve.x.tolist() == [0, 0.5, 0.5, 1.5, 1.5, 2.5, 2.5, 3]
    assert curve.y[::2] == pytest.approx([-20, -10, 0, 10], abs=1) and (curve.band > 0).all()
    assert missing.x[0] > 3 and missing.y[0] == pytest.approx(20, abs=1)
    assert [tip for tip in rows.tips if tip[0] != "0"] == ["60 training rows"] * 5
    assert rows.floor + rows.y.max() < (curve.y - curve.band).min()
    assert chart.table().columns[0].values == ["(missing)", "≤ 0.5", "(0.5, 1.5]", "(1.5, 2.5]", "> 2.5"]


def test_labels_are_bars_and_a_pair_is_a_heat_map():
    data, model = houses()
    bars = shown(model, "One term", data, Term="side")
    assert bars.x.labels == ["south", "north"] and bars.series[0].y == pytest.approx([10, -10], abs=1)
    heat = shown(model, "One term", data, Term="side × garden")
    north, cells = heat.x.labels.index("north"), heat.regions.cells
    assert cells[[0, -1], north] == pytest.approx([-8, 8], abs=1.5) and cells[0, 1 - north] > 6
    assert heat.y.labels[0].startswith("≤") and len(heat.table()) == cells.size


def test_the_terms_come_by_strength():
    titles, effects, _ = (column.values for column in shown(houses()[1], "Terms").columns)
    assert titles[:3] == ["size", "side", "side × garden"] and effects[:3] == pytest.approx([12, 10, 8], abs=1)


def test_each_class_has_its_own_curve():
    model = Additive().fit(mixed(rows=200), quiet())
    low, high = (shown(model, "One term", Term="size", Class=name).series[0].y for name in ("low", "high"))
    assert low[0] > low[-1] and high[0] < high[-1]
    assert shown(model, "One term", Term="day").x.style == "date"
    two = Additive().fit(table(x=range(60), y=["a"] * 30 + ["b"] * 30), quiet())
    first, second = (shown(two, "One term", Class=name).series[0].y for name in "ab")
    assert first == pytest.approx(-second) and second[-1] > 0


def test_one_tree_shows_what_its_leaves_add_in_the_unit_of_the_target():
    data = table(size=[50] * 10 + [120] * 10, price=[90, 110] * 5 + [190, 210] * 5)
    picture = shown(GradientBoosting(rounds=1, rate=0.5, leaves=2, bags=1).fit(data, quiet()), "One tree")
    assert [picture.heading(node) for node in range(3)] == ["size", "-20.83", "20.83"]
    assert "adds 20.83 to each row" in picture.working(2, Viewer(quiet()))[0].note


def test_the_loss_is_drawn_during_training_and_the_kept_rounds_afterwards():
    run, data = quiet(), mixed("number", 150)
    watcher = NewsWatcher(run)
    assert watcher.exhibit() is None
    model = GradientBoosting(leaves=4).fit(data, run)
    live, final = watcher.exhibit(), shown(model, "Rounds")
    assert watcher.changes > 1 and not live.guides and np.array_equal(live.series[0].y, final.series[0].y)
    assert final.series[0].y[0] == pytest.approx(data.target.std(), rel=0.03)
    assert final.guides[0].x == len(model.stack) / 5
    assert shown(model, "One tree", Tree=len(model.stack)).note.startswith(f"Round {final.guides[0].x} of")


@pytest.mark.parametrize("learner", [GradientBoosting(), Additive()], ids=str)
def test_a_model_that_learnt_nothing_says_so_in_every_view(learner):
    model = learner.fit(table(x=[1] * 20, y=[1, 2, 3, 4] * 5), quiet())
    assert all("helped" in shown(model, view.name).note for view in views_of(model))
