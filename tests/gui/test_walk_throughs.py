"""Three whole jobs, each within its budget of clicks. The first file is already open."""

import csv

import numpy as np
from PySide6.QtCore import Qt

from tests.diagram.shapes import first, spot
from tests.gui import pointer
from tests.gui.test_curve_pages import saved_scores, type_cost
from tests.gui.test_ensembles import drag_round_to_the_start
from tests.support import quiet, sample
from workbench.gui.tree.widget import TreeWidget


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
    assert user.sees("call everyone bad: 700")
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
    fold, shown = first(canvas, "fold"), len(canvas.scene.layout.boxes)
    user.click(canvas, at=spot(canvas, fold.node))
    pointer.double_click(canvas, spot(canvas, fold.node))
    user.wait()
    assert len(canvas.scene.layout.boxes) > shown and user.clicks <= 18
