"""Six whole jobs, each within its budget, by mouse and by keyboard alone. The first file is already open."""

import csv
from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from algorithms import MLP, LinearRegression, Logistic, ZeroR
from algorithms.evaluation.protocols import Protocol
from algorithms.meta.auto import learner as auto
from tests.diagram.shapes import first, spot
from tests.gui import pointer
from tests.gui.test_curve_pages import saved_scores, type_cost
from tests.gui.test_ensembles import drag_round_to_the_start
from tests.gui.test_explaining import retype
from tests.gui.test_report import words
from tests.gui.typist import Typist
from tests.gui.user import User
from tests.support import quiet, sample
from workbench.gui.tree.widget import TreeWidget
from workbench.state import producing, results


@pytest.fixture(params=[User, Typist], ids=["mouse", "keyboard"])
def user(request, qtbot, tmp_path):
    person = request.param(qtbot, tmp_path)
    person.context.set_testing(results.Testing(Protocol("cv", 2)))  # to be quick
    yield person
    person.leave()


def unfold_a_node(user, canvas):
    fold = first(canvas, "fold")
    if isinstance(user, Typist):
        user.reach(canvas)
        user.move(Qt.Key.Key_Down, lambda: canvas.current)
        user.move(Qt.Key.Key_Right, lambda: canvas.scene.layout.boxes[canvas.current].kind == "fold")
        user.act(Qt.Key.Key_Return)
    else:
        user.click(canvas, at=spot(canvas, fold.node))
        pointer.double_click(canvas, spot(canvas, fold.node))
        user.wait()


def diagram(user):
    return next(widget for widget in user.window.findChildren(TreeWidget) if widget.isVisible())


def test_the_student(user, tmp_path):
    raw = sample("labor").to_frame().drop(columns="class").sample(frac=1, axis="columns", random_state=0)
    raw.to_csv(tmp_path / "raw.csv", index=False)
    user.open("sample:labor")
    assert user.column("Attributes", "Missing")[7] == "84.2%"  # standby-pay: 48 of 57
    for text in ("Impute", "Apply", "Discretize", "Apply"):
        user.click(text)
    user.go("Classify/Regress")
    user.click("Start")
    user.click("Predictions")
    assert user.column("Predictions", "Row") == [str(number) for number in range(1, 58)]
    user.click("Model")
    assert diagram(user)
    before = user.context.result.model.predict(sample("labor"), quiet()).scores
    user.choose("NaiveBayes")
    user.click("Start")
    user.click_item(user.tab.pane.results.list, 0, modifier=Qt.KeyboardModifier.ControlModifier)
    user.click("Curves")
    assert sum("AUC" in series.name for series in user.exhibit("ROC").exhibit.series) == 2
    with user.naming("buffer.txt"):
        user.menu("File", "Save result buffer")
    with user.naming("tree.kauri"):
        user.menu("File", "Save model")
    assert "Learner:     Filtered(" in (tmp_path / "buffer.txt").read_text("utf-8")
    user.restart()
    with user.naming("tree.kauri"):
        user.menu("File", "Load model")
    with user.naming("raw.csv"):
        user.click("Score a file")
    with user.naming("scores.csv"):
        user.click("Save the list")
    rows = csv.DictReader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines())
    assert [[float(row["p(bad)"]), float(row["p(good)"])] for row in rows] == before.tolist()
    assert user.clicks <= 28


def test_the_analyst(user, tmp_path):
    user.open("sample:credit-g")
    user.go("Classify/Regress")
    user.choose("CHAID")
    user.click("Start")
    user.click("Decide")
    type_cost(user, 1, 0, "5")
    assert user.sees("always predict bad: 700")
    user.click("Use these costs")
    user.click("Model")
    user.click("Segments")
    assert sum(float(size.replace(",", "")) for size in user.column("Segments", "Rows")) == 1000
    user.click("Rules")
    user.click("Predictions")
    user.click_item(user.exhibit("Predictions").view, 1)
    assert user.sees("Row 2: predicted")
    with user.naming("report.html"):
        user.menu("File", "Report")
    assert "700" in (tmp_path / "report.html").read_text("utf-8")
    assert user.clicks <= 17
    scores, called_bad = saved_scores(user)
    assert np.array_equal(called_bad, scores > 1 / 6)


def test_the_teacher(user):
    user.open("sample:iris")
    user.go("Visualize")
    user.click("Boundary")
    user.click("Sweep")
    user.click("Start")
    user.go("Ensembles")
    user.click("AdaBoostM1")
    user.click("Start")
    drag_round_to_the_start(user)
    assert user.exhibit("The vote after 1 round")
    user.click("Bias and variance")
    user.menu("File", "Samples", "soybean")
    user.go("Classify/Regress")
    user.click("Start")
    user.click("Model")
    canvas = diagram(user).canvas
    shown = len(canvas.scene.layout.boxes)
    unfold_a_node(user, canvas)
    assert len(canvas.scene.layout.boxes) > shown and user.clicks <= 18


def begin(user, monkeypatch, file, *portfolio):
    monkeypatch.setattr(auto, "portfolio", lambda *_: [ZeroR(), *portfolio])
    monkeypatch.setattr(producing, "rehearse", lambda *_: None)
    user.open(user.folder / file)


def customers(rows, seed):
    random = np.random.default_rng(seed)
    is_monthly, tenure = random.random(rows) < 0.4, random.integers(1, 72, rows)
    leaves = 4 * is_monthly - tenure / 20 + random.logistic(size=rows) > 1.5
    return pd.DataFrame(
        {
            "customerID": [f"C{seed}-{row}" for row in range(rows)],
            "churn": np.where(leaves, "Yes", "No"),
            "contract": np.where(is_monthly, "monthly", "yearly"),
            "tenure": tenure,
            "charges": random.uniform(20, 120, rows).round(2),
        }
    )


def test_churn(user, monkeypatch):
    customers(400, 0).to_excel(user.folder / "churn.xlsx", index=False)
    customers(300, 1).drop(columns="churn").to_excel(user.folder / "next.xlsx", index=False)
    begin(user, monkeypatch, "churn.xlsx", Logistic(), MLP(epochs=3))
    assert user.sees('"customerID" has the name of an identifier')
    user.pick(user.window.header.target, "churn")
    user.go("Classify/Regress")
    user.click("Find the best")

    user.click("Model")
    assert user.column("Drivers", "Attribute") == ["contract", "tenure", "charges"]
    assert user.column("Drivers", "Verdict")[:2] == ["matters", "matters"]
    user.click("Dependence")
    curve = user.exhibit("How the prediction changes with contract").exhibit.table()
    assert np.ptp(curve.columns[1].values) > 0.3

    user.click("Decide")
    user.click("Best rows")
    user.type(user.window.focusWidget(), "200")
    user.press("Return")
    with user.naming("next.xlsx"):
        user.click("Score a file")
    with user.naming("calls"):
        user.click("Save the list")
    with user.naming("report.html"):
        user.menu("File", "Report")
    assert user.clicks <= 20

    header, *rows = openpyxl.load_workbook(user.folder / "calls.xlsx").active.values
    calls = pd.DataFrame(rows, columns=header)
    assert list(calls["chosen"]) == ["yes"] * 200 + ["no"] * 100 and calls["p(Yes)"].is_monotonic_decreasing
    assert calls["reason 1"][0] == "contract = monthly" and calls["customerID"].is_unique
    report = words(user.folder / "report.html")
    assert "not been tested" not in report and "Choosing the best 200 rows" in report
    assert "The model relies on" in report and "It scored 300 rows" in report
    assert f"expects about {calls['p(Yes)'][:200].sum():.0f} of them" in report


def test_prices(user, monkeypatch):
    random = np.random.default_rng(0)
    built, sold, area = (random.integers(low, high, 200) for low, high in ((1900, 2000), (2005, 2010), (60, 250)))
    price = 150_000 + 1000 * area - 800 * (sold - built) + random.normal(0, 5000, 200).round()
    houses = pd.DataFrame({"built": built, "sold": sold, "area": area, "price": price})
    houses.to_csv(user.folder / "houses.csv", index=False)
    begin(user, monkeypatch, "houses.csv", LinearRegression())
    user.click("Formula")
    user.type(user.tab.formula.name, "age")
    user.type(user.tab.formula.expression, "sold - built")
    user.click("Apply")
    user.go("Classify/Regress")
    user.click("Find the best")
    user.click("Add ranges")
    assert user.sees("inside the 90% range")

    user.click("Predictions")
    user.click_item(user.exhibit("Predictions").view, 0)
    before = user.exhibit("Reasons").exhibit
    assert before.base == pytest.approx(price.mean(), rel=0.03)
    assert before.base + sum(before.amounts) == pytest.approx(user.context.result.predictions.decisions[0])
    assert user.sees(f"to {user.column('Predictions', 'High')[0]})")
    retype(user, user.tab.pane.pages.page.case.form, "area", str(area[0] + 10))
    assert user.exhibit("Reasons").exhibit.prediction - before.prediction == pytest.approx(10_000, rel=0.05)
    assert user.sees("The range of this prediction goes from") and user.clicks <= 12


def test_segments(user, tmp_path):
    sample("iris").to_frame().drop(columns="class").to_csv(tmp_path / "flowers.csv", index=False)
    user.open(tmp_path / "flowers.csv")
    user.go("Cluster")
    user.click("Start")
    assert user.sees("Kauri chose k = 2") and user.sees("well separated")
    assert user.column("Profiles", "Attribute")[:2] == ["petallength", "petalwidth"]  # the last column is used too
    user.click("Map")
    assert [len(series.x) for series in user.exhibit("Map").exhibit.series] == [100, 50]
    user.click("Add as a column")
    with user.naming("segments.csv"):
        user.click("Save the data")
    user.wait()
    assert user.clicks <= 8
    rows = list(csv.DictReader((tmp_path / "segments.csv").read_text("utf-8-sig").splitlines()))
    assert Counter(row["cluster"] for row in rows) == {"cluster 1": 100, "cluster 2": 50}
    assert [row["cluster"] for row in rows] == user.context.result.model.predict(sample("iris")).predicted
    user.click("Start")
    assert "cluster" not in user.context.result.model.prepared_schema.names
