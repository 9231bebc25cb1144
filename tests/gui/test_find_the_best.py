"""Find the best: the leaderboard, its rows, and what Stop keeps."""

import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from algorithms import C45, Auto, Filtered, Impute, NaiveBayes, ZeroR, evaluate
from algorithms.evaluation.protocols import Protocol
from algorithms.meta.auto import learner as auto
from algorithms.meta.auto.contest import AutoContest
from kauri_io import load_model, save_model
from tests.gui.test_report import words
from tests.support import quiet, sample
from workbench.gui.choosing.picker import Picker
from workbench.state import producing, results, workspace

ROWS = "Learners tried"


@pytest.fixture
def searcher(user, monkeypatch):
    """With a portfolio that takes no time."""
    monkeypatch.setattr(auto, "portfolio", lambda *_: [ZeroR(), NaiveBayes(), C45()])
    monkeypatch.setattr(producing, "rehearse", lambda *_: None)
    user.context.set_testing(results.Testing(Protocol("cv", 3)))
    user.open("sample:labor")
    user.go("Classify/Regress")
    return user


def start_and_hold(user, monkeypatch, entered):
    """The search stands still, until it is stopped, once that many learners have been tried."""
    enter, calls = AutoContest.enter, []

    def held(contest, learner, run):
        calls.append(learner)
        while len(calls) > entered:
            run.check()
            time.sleep(0.005)
        enter(contest, learner, run)

    monkeypatch.setattr(AutoContest, "enter", held)
    user.click("Find the best", wait=False)
    user.qtbot.waitUntil(lambda: len(calls) > entered, timeout=60_000)


def test_one_click_gives_an_honest_score_and_a_leaderboard_whose_rows_open(searcher):
    user = searcher
    user.click("Find the best")
    assert user.tab.chooser.value == C45()
    assert user.context.result.evaluation.score() == evaluate(Auto(), sample("labor"), quiet(), cv=3).score()
    assert "optimistic" not in user.context.result.details()
    with user.naming("report.html"):
        user.menu("File", "Report")
    assert "Auto has tried 3 learners" in words(user.folder / "report.html")

    user.click("Leaderboard")
    names = user.column(ROWS, "Learner")
    assert sorted(names) == ["C45", "NaiveBayes", "ZeroR"]
    assert user.exhibit("Loss against size").exhibit.guides[0].label == names[0]
    user.click_item(user.exhibit(ROWS).view, names.index("NaiveBayes"))
    user.click("Open as a result")
    assert user.context.result.evaluation.score() == evaluate(NaiveBayes(), sample("labor"), quiet(), cv=3).score()


def test_the_readable_model_is_one_click_from_the_leaderboard(searcher, monkeypatch):
    monkeypatch.setattr(auto, "readable_portfolio", lambda *_: [ZeroR(), NaiveBayes()])
    searcher.menu("Run", "Find the best")
    searcher.click("Leaderboard")
    searcher.click("Find a readable model")
    assert searcher.context.result.learner == Auto(readable=True)
    assert searcher.tab.pane.pages.page.views.names.current != "Leaderboard"


@pytest.mark.parametrize(("entered", "when"), [(2, "after 2 of 3 learners"), (3, "before its test was finished")])
def test_stop_keeps_the_best_so_far(searcher, monkeypatch, entered, when):
    user = searcher
    start_and_hold(user, monkeypatch, entered)
    user.qtbot.waitUntil(lambda: user.sees("Stop keeps") and len(user.column(ROWS, "Learner")) == entered)
    standings = user.tab.live._watcher.news
    user.click(user.tab.stop_button)
    (result,) = user.context.results
    assert result.model.board == standings.model.board
    assert result.evaluation.score() == pytest.approx(
        np.mean(standings.held_out.decisions == standings.held_out.actual)
    )
    assert result.details() == "inner folds (optimistic), labor"
    assert user.sees(when) and user.sees("a little optimistic")
    user.click("Model")
    assert user.column("Drivers", "Attribute") and user.sees("these figures can be too")
    for page in ("Predictions", "Curves", "Text"):
        user.click(page)
    with user.naming(f"kept{workspace.SUFFIX}"):
        user.menu("File", "Save workspace")
    user.restart()
    user.open(user.folder / f"kept{workspace.SUFFIX}")
    assert [each.details() for each in user.context.results] == [result.details()]


def test_a_stopped_model_keeps_its_steps(searcher, monkeypatch):
    user = searcher
    user.go("Preprocess")
    user.click("Impute")
    user.click("Apply")
    user.go("Classify/Regress")
    start_and_hold(user, monkeypatch, 3)
    user.click(user.tab.stop_button)
    user.click("Model")
    assert len(user.column("Drivers", "Attribute")) == 16
    save_model(user.context.result.model, user.folder / "kept.kauri")
    monkeypatch.undo()
    monkeypatch.setattr(auto, "portfolio", lambda *_: [ZeroR(), NaiveBayes(), C45()])
    whole, rows = Filtered(filters=[Impute()], base=Auto()).fit(sample("labor"), quiet()), sample("labor")
    assert np.array_equal(load_model(user.folder / "kept.kauri").predict(rows).scores, whole.predict(rows).scores)


def test_the_baseline_alone_is_not_kept(searcher, monkeypatch):
    start_and_hold(searcher, monkeypatch, 1)
    searcher.click(searcher.tab.stop_button)
    assert not searcher.context.results


def test_the_chooser_lists_the_recommended_learners_that_suit_first(searcher):
    searcher.click("Choose")
    picker = searcher.window.findChild(Picker)
    listed = [picker.list.item(place).text() for place in range(6)]
    assert listed == ["Recommended", "Auto", "GradientBoosting", "Additive", "C45", "Trees"]
    QTest.keyClick(picker.search, Qt.Key.Key_Return)
    assert searcher.tab.chooser.value == C45()
