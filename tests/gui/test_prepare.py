"""The Prices walk-through's formula and ranges, by clicks."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from algorithms import Formula
from kauri_io import write
from tests.support import cells, table


def open_houses(user):
    random = np.random.default_rng(0)
    built, sold = random.integers(1900, 2000, 80), random.integers(2005, 2010, 80)
    price = 300.5 - (sold - built) + random.normal(size=80) * 10
    write(table(**{"Year Built": built, "sold": sold, "price": price}), user.folder / "houses.csv")
    user.open(str(user.folder / "houses.csv"))
    return (sold - built).tolist()


def test_a_formula_is_previewed_added_and_changed(user):
    ages, editor = open_houses(user), user.tab.formula
    user.clicks = 0
    user.click("Formula")
    QTest.keyClicks(editor.name, "age")
    QTest.keyClicks(editor.expression, "sold - price")
    user.wait()
    assert "is the target" in editor.outcome.text()
    editor.expression.clear()
    QTest.keyClicks(editor.expression, "sold - ye")
    offers = editor.expression._completer.popup()
    QTest.keyClick(offers, Qt.Key.Key_Down)
    QTest.keyClick(offers, Qt.Key.Key_Return)
    user.wait()
    assert editor.outcome.text().startswith(f"The first rows get {ages[0]}, {ages[1]},")
    assert user.tab.attributes.heading.text() == "age, after Formula" and not user.context.document.steps
    user.click("Apply")
    assert user.clicks <= 3 and editor.isHidden()
    assert cells(user.context.document.shown, "age") == ages
    user.click(user.tab.steps.openers[0])
    QTest.keyClicks(editor.expression, " + 1")
    user.click("Update")
    assert user.context.document.filters == (Formula(name="age", expression="sold - [Year Built] + 1"),)


def test_one_click_adds_ranges(user):
    open_houses(user)
    user.go("Classify/Regress")
    user.choose("LinearRegression")
    user.click("Start")
    user.click("Add ranges")
    plain, ranged = sorted(user.context.results, key=lambda result: result.number)
    assert ranged.model.base is plain.model and user.sees("inside the 90% range")
    user.click("Predictions")
    shown = [float(cell) for cell in user.column("Predictions", "High")]
    assert np.allclose(shown, ranged.predictions.high, rtol=1e-3)
