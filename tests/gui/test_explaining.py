"""Drivers, dependence, reasons and what if, by clicks."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from tests.support import quiet


def train(user, data, learner):
    user.open(f"sample:{data}")
    user.go("Classify/Regress")
    user.type(user.tab.chooser.edit, learner)
    user.click("Start")
    user.clicks = 0


def place_of(form, name):
    return next(place for place in range(form.rowCount()) if form.item(place, 0).text() == name)


def retype(user, form, name, text):
    user.click_item(form, place_of(form, name), 1)
    user.type(next(line for line in form.findChildren(QLineEdit) if line.isVisible()), text)


def test_drivers_come_first_and_a_dependence_curve_is_one_click_further(user):
    train(user, "diabetes", "Logistic")
    user.click("Model")
    assert user.column("Drivers", "Attribute")[0] == "plas"
    user.click("Dependence")
    means = user.exhibit("How the prediction changes with plas").exhibit.table().columns[1].values
    assert means[0] < 0.15 and means[-1] > 0.7 and user.clicks <= 3
    user.tab.pane.pages.page.views.set("Second input", 1)
    user.wait()
    assert len(user.exhibit("How the prediction changes with plas").exhibit.table().columns) == 6
    user.click("Where it fails")
    user.click_item(user.exhibit("Where it fails").view, 0)
    assert user.sees("rows selected")


def test_a_row_shows_its_values_and_reasons_and_follows_a_change(user):
    train(user, "iris", "Logistic")
    user.click("Predictions")
    assert user.column("Predictions", "petalwidth")[:2] == ["0.2", "0.2"]
    user.click_item(user.exhibit("Predictions").view, 70)
    scores, form = user.context.result.predictions.scores[70], user.tab.pane.pages.page.case.form
    assert user.exhibit("Reasons").exhibit.prediction == pytest.approx(scores.max())
    retype(user, form, "petalwidth", "1.2")
    assert user.clicks <= 4 and user.sees('Now "Iris-versicolor"')
    assert "petalwidth = 1.2" in user.exhibit("Reasons").exhibit.names
    retype(user, form, "petallength", "long")
    assert user.sees("takes a number") and user.sees("No prediction")
    user.click("Reset")
    assert not any(line.isVisible() for line in form.findChildren(QLineEdit))
    assert user.exhibit("Reasons").exhibit.prediction == pytest.approx(scores.max())
    user.click("Calculation")
    assert user.sees("Each value moves the scores of the classes")


def test_a_typed_case_needs_no_file_and_the_offered_change_turns_it(user):
    """The lecture's day: sunny, cool, high humidity and windy."""
    train(user, "tennis", "NaiveBayes")
    user.click("What if")
    form, model = user.tab.pane.pages.page.panel.form, user.context.result.model
    day = dict(zip(model.schema.names, ("sunny", "cool", "high", "true"), strict=False))
    for name, text in day.items():
        user.click_item(form, place_of(form, name), 1)
        box = next(box for box in form.findChildren(QComboBox) if box.isVisible())
        box.hidePopup()
        QTest.keyClicks(box, text)
        QApplication.processEvents()
    user.wait()
    assert model.predict(form.case(), quiet()).answer_text(0).lower() in ('"no"', '"n"')
    before = user.exhibit("Reasons").exhibit.note
    assert user.sees("The decision would be")
    user.click("Try it")
    assert user.exhibit("Reasons").exhibit.note != before
