"""The window with "none" in the Target box."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.test_leaving import crash
from tests.support import quiet
from workbench.gui.context import TARGET_NEEDED


def choose_none(user):
    QTest.keyClick(user.window.header.target, Qt.Key.Key_End)
    user.wait()
    assert user.window.header.target.currentText() == "none"


def test_steps_reach_the_last_attribute_and_undo_workspaces_and_recovery_keep_the_choice(user):
    user.open("sample:cpu")
    user.click("Rank the attributes")
    choose_none(user)
    assert "target" not in user.column("Attributes", "Type")
    user.choose("Standardize")
    user.click("Apply")
    assert user.context.document.shown.columns[-1].std(ddof=1) == pytest.approx(1)
    with user.naming("mine"):
        user.press("Ctrl+S")
    user.menu("Edit", "Undo")
    user.menu("Edit", "Undo No target")
    assert user.window.header.target.currentText() == user.context.document.data.schema.names[-1]
    user.restart()
    user.open(user.folder / "mine.kauriws")
    document = user.context.document
    assert user.window.header.target.currentText() == "none"
    assert document.shown.columns[-1].std(ddof=1) == pytest.approx(1)
    assert not document.reread(document.recipe.options, quiet()).data.schema.has_target
    user.click("Impute")
    user.click("Apply")
    crash(user)
    user.click("Recover")
    assert user.window.header.target.currentText() == "none" and len(user.context.document.steps) == 2


def test_pictures_are_drawn_and_the_learning_tabs_ask_for_a_target(user):
    user.open("sample:iris")
    choose_none(user)
    user.go("Visualize")
    assert {series.colour for series in user.exhibit("Scatter matrix").exhibit.series} == {0}
    user.click("Scatter")
    assert len(user.exhibit("sepalwidth against sepallength").exhibit.series) == 1
    user.click("Boundary")
    assert user.sees(TARGET_NEEDED)
    for tab in ("Ensembles", "Classify/Regress"):
        user.go(tab)
        assert user.tab.banner.text() == TARGET_NEEDED
        user.click("Start")
        assert user.tab.banner.text() == TARGET_NEEDED and not user.context.results
    user.menu("Edit", "Undo No target")
    assert not user.tab.banner.text()
    user.click("Start")
    assert user.context.result.model.schema.target.name == "class"
