import json
import socket
import threading
import time

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from algorithms import C45, Discretize, Filtered, NaiveBayes, OneR, ZeroR, evaluate
from tests.gui.user import presenting
from tests.support import quiet, sample


def pick(user, button, *path):
    menu = user.button(button).menu()
    menu.aboutToShow.emit()
    user.menu(*path, start=menu)


def set_up(user, samples, learners):
    user.go("Experiment")
    for name in samples:
        pick(user, "Add data", name)
    for name in learners:
        user.choose(name, "Add learner")
    user.type(user.tab.set_up.spins["folds"], "3")
    user.type(user.tab.set_up.spins["repeats"], "2")
    return user.tab.grid


def texts(grid):
    return [[grid.item(row, column).text() for column in range(grid.columnCount())] for row in range(grid.rowCount())]


def test_an_experiment_by_clicks_has_the_figures_of_the_command(user, kauri, monkeypatch):
    grid = set_up(user, ["iris", "cpu"], ["ZeroR", "NaiveBayes"])
    assert texts(grid)[0] == ["not run", "not run"]
    user.click("Start")
    command = "compare", "sample:iris", "--learner", "ZeroR", "--learner", "NaiveBayes", "--cv", 3, "--repeats", 2
    bayes = json.loads(kauri(*command, "--json")[1])["results"][1]
    assert [row[1] for row in texts(grid)] == [
        f"{100 * bayes['mean']:.2f} ± {100 * bayes['std']:.2f} ▲",
        "failed",
        "1/0/0",
        "1.00",
    ]

    user.click_item(grid, 1, 1)
    assert user.sees("NaiveBayes needs a class as its target")
    user.click_item(grid, 0, 1)
    assert user.sees("Better than the reference") and len(user.exhibit("Fold by fold").exhibit.series) == 2
    assert user.column("Folds", "Repeat") == ["1", "1", "1", "2", "2", "2"]

    monkeypatch.setattr(ZeroR, "_fit", None)  # nothing below may train again
    header = grid.horizontalHeader()
    user.click(header.viewport(), at=QPoint(header.sectionViewportPosition(1) + 20, 8))
    assert grid.horizontalHeaderItem(1).text() == "NaiveBayes (reference)" and texts(grid)[0][0].endswith("▼")
    user.tab.measure.setFocus()
    for _ in range(4):
        user.press("Down")
    assert user.sees("Kappa or RMSE: mean") and texts(grid)[0][0] == "0.000 ± 0.000 ▼"

    with user.naming("table.md"):
        pick(user, "Export", "Markdown")
    assert "| iris, Kappa | 0.000 ± 0.000 ▼ |" in (user.folder / "table.md").read_text(encoding="utf-8")
    pick(user, "Export", "Copy as LaTeX")
    assert QApplication.clipboard().text().startswith(r"\begin{table}")

    user.click("Remove learner")
    user.click_item(grid, 1, 0)
    user.click("Remove data")
    assert texts(grid) == [["0.000 ± 0.000"]]


def test_open_data_brings_its_steps_and_results_their_learners(user):
    user.open("sample:iris")
    user.context.change("Step", lambda document, run: document.with_filters([Discretize(method="width", bins=2)], run))
    user.go("Classify/Regress")
    user.click("Start")
    grid = set_up(user, ["The open data"], ["C45"])
    pick(user, "From results", "1 C45")
    (user.folder / "<b>.csv").write_text("x,y\n" + "1,a\n2,b\n" * 9)
    with user.naming("<b>.csv"):
        pick(user, "Add data", "Files")
    user.type(user.tab.set_up.spins["repeats"], "1")
    user.click("Start")
    learner = Filtered(filters=[Discretize(method="width", bins=2)], base=C45())
    mean, deviation = evaluate(learner, sample("iris"), quiet(), cv=3).fold_spread
    assert texts(grid)[:2] == [[f"{100 * mean:.2f} ± {100 * deviation:.2f}"] * 2, ["100.00 ± 0.00"] * 2]
    assert [grid.verticalHeaderItem(row).text() for row in range(2)] == ["iris, 1 step", "<b>.csv"]
    user.type(user.tab.chooser.edit, "NaiveBayes")
    assert user.context.experiment.learners == (C45(), NaiveBayes()) and texts(grid)[0][1] == "not run"


def test_a_stopped_experiment_resumes_also_from_a_workspace(user, monkeypatch, qtbot):
    def endless(self, data, run):
        reached.set()
        while True:
            run.check()
            time.sleep(0.01)

    grid, reached = set_up(user, ["iris"], ["ZeroR", "OneR"]), threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr("algorithms.experiments.work.rehearse", lambda *_: None)
        patch.setattr("algorithms.experiments.local.LOOK_EVERY", 60)
        patch.setattr(OneR, "_fit", endless)
        user.click("Start", wait=False)
        qtbot.waitUntil(lambda: reached.is_set() and "±" in texts(grid)[0][0], timeout=30_000)
        assert texts(grid)[0][1] == "waiting"
        user.click("Stop")
    first = texts(grid)[0][0]
    assert texts(grid)[0][1] == "not run"
    with user.naming("kept.kauriws"):
        user.menu("File", "Save workspace")
    user.restart()
    user.open(user.folder / "kept.kauriws")
    user.go("Experiment")
    monkeypatch.setattr(ZeroR, "_fit", None)
    user.press("Ctrl+Return")
    assert texts(user.tab.grid)[0][0] == first and texts(user.tab.grid)[0][1].endswith("▲")
    user.press("Ctrl+Z")
    assert texts(user.tab.grid) == []


def test_what_is_missing_or_unreachable_is_said_in_the_tab(user):
    user.go("Experiment")
    user.click("Start")
    assert user.tab.banner.text() == "Add some data to the experiment first."
    grid = set_up(user, ["iris"], ["ZeroR"])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        user.click("Other machines")
        user.type(user.tab.scheduler, f"127.0.0.1:{closed.getsockname()[1]}")
        user.click("Start")
    assert "Cannot reach a Dask scheduler" in user.tab.banner.text() and texts(grid) == [["not run"]]


def test_a_mean_rank_says_on_how_many_data_sets_it_rests_and_shows_in_presentation(user):
    user.go("Experiment")
    grid = set_up(user, ["iris", "cpu", "tennis"], ["ZeroR", "NaiveBayes"])
    user.click("Start")
    assert grid.verticalHeaderItem(4).text() == "Mean rank (on 2 of 3)"
    with presenting(user):
        assert grid.verticalScrollBar().maximum() == 0


def test_a_data_set_is_tested_by_group_from_its_menu(user, kauri):
    grid = set_up(user, ["cpu"], ["ZeroR"])
    pick(user, "Test by", "By group", "MYCT")
    user.click("Start")
    command = "compare", "sample:cpu", "--learner", "ZeroR", "--cv", 3, "--repeats", 2, "--group", "MYCT"
    assert grid.verticalHeaderItem(0).text() == "cpu by group" and texts(grid)[0][0] in kauri(*command)[1]
    pick(user, "Test by", "Shuffled rows")
    assert texts(grid) == [["not run"]]
