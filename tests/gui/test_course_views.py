"""The small things that a sheet written for Weka asks for."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from algorithms import Logistic
from tests.gui.test_experiment import set_up


def test_all_histograms_lead_to_the_counts_of_one_attribute(user):
    user.open("sample:labor")
    user.click("All histograms")
    shown = user.exhibit("All histograms")
    assert len(shown.exhibit.histograms) == 17
    assert shown.exhibit.histograms[-1].counts.sum(axis=0).tolist() == [20, 37]
    user.click(shown.tiles, at=shown.tiles.sheet.tile(4).center().toPoint())
    assert user.column("Counts of labels", "Label") == ["none", "tcf", "tc"]
    assert user.column("Counts of labels", "Rows") == ["22", "8", "7"]


def test_shading_follows_the_probability_of_the_predicted_class(user):
    user.open("sample:iris")
    user.go("Visualize")
    user.click("Boundary")
    user.type(user.tab.chooser.edit, str(Logistic()))
    user.click("Shade by probability")
    boundary, regions = user.tab.page.stage.boundary, user.exhibit("Boundary").exhibit.regions
    row, column = np.unravel_index(regions.sureness.argmin(), regions.cells.shape)
    place = boundary.plane.x.steps(384)[column], boundary.plane.y.steps(256)[row]
    chance = boundary.model.predict(boundary.plane.case(place)).scores.max()
    assert chance < 0.55 and np.isclose(regions.sureness[row, column], (chance - 1 / 3) / (2 / 3))


def test_an_experiment_takes_splits_and_a_level_and_leaves_room_for_its_plot(user):
    user.go("Experiment")
    grid = set_up(user, ["iris", "labor"], ["ZeroR", "OneR"])
    QTest.keyClick(user.tab.set_up.test, Qt.Key.Key_Down)
    user.click("Start")
    user.click_item(grid, 0, 1)
    QTest.keyClick(user.tab.level, Qt.Key.Key_Up)
    user.wait()
    assert "splits with 66% to train" in user.tab.standings.caption()
    assert "99% interval" in user.tab.folds.finding.text()
    assert user.exhibit("Fold by fold").height() >= 180
