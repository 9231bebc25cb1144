import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from tests.gui.test_rules import train


@pytest.mark.parametrize(
    ("data", "learner", "views"),
    [
        ("iris", "FisherDiscriminant", {"Boundary": "The new row", "Equations": "Scores by class"}),
        ("auto", "M5", {"Equations": "The leaves' equations"}),
        ("auto", "Cubist", {"Rules": "Rules, sorted by their mean", "Equations": "Rule 1", "Fit": "Residuals"}),
    ],
)
def test_the_views_of_equations_open(user, data, learner, views):
    user.open(f"sample:{data}")
    user.go("Classify/Regress")
    user.choose(learner)
    user.click("Start")
    user.click("Model")
    for view, title in views.items():
        user.click(view)
        assert user.exhibit(title).exhibit.text()


def test_a_value_can_be_typed_beside_its_slider(user):
    train(user, "iris", "NaiveBayes")
    line = user.tab.pane.pages.page.views.controls.findChild(QLineEdit)
    for typed, shown in (("5.1", "5.1"), ("lots", "5.1"), ("99", "5.1")):
        user.type(line, typed)
        user.press("Return")
        assert line.text() == shown and user.sees(f"Given only sepallength = {shown}:")


def test_each_measure_of_a_number_explains_itself_on_hover(user):
    user.open("sample:auto")
    user.go("Classify/Regress")
    user.choose("ZeroR")
    user.click("Start")
    rows = user.exhibit("Errors").rows
    cells = [rows.index(row, 0) for row in range(rows.rowCount())]
    tips = {cell.data(): cell.data(Qt.ItemDataRole.ToolTipRole) for cell in cells}
    assert "variance" in tips["R²"] and "baseline" in tips["Relative absolute error"]
    assert len(set(tips.values())) == len(tips)
