import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from algorithms import C45, KNN, M5, AdaBoostM1, Bagging, NaiveBayes, OneR, Vote
from algorithms.meta.ensembles.rounds import Joined
from workbench.gui.exhibits.controls import NumberSlider
from workbench.views.ensembles.watcher import Watcher
from workbench.views.live import NewsWatcher


def arrive(user, sample="iris"):
    user.open(f"sample:{sample}")
    user.go("Ensembles")
    return user.tab.builder


def drag_round_to_the_start(user):
    (slider,) = (each.slider for each in user.window.findChildren(NumberSlider) if each.isVisible())
    user.slide_to_the_start(slider)


def test_the_teacher_replays_boosting_and_parts_its_error_in_five_clicks(user):
    arrive(user)
    user.click("AdaBoostM1")
    user.click("Start")
    curves = {series.name: series.y for series in user.exhibit("Error by round").exhibit.series}
    assert curves["held out"][-1] == pytest.approx(7 / 150) and curves["DecisionStump alone"][0] == pytest.approx(1 / 3)
    last = user.exhibit("The vote after 10 rounds").exhibit
    assert len(np.unique(last.regions.cells)) == 3 and np.ptp(last.series[2].sizes) > 1
    drag_round_to_the_start(user)
    first = user.exhibit("The vote after 1 round").exhibit
    assert len(np.unique(first.regions.cells)) == 2 and (first.series[2].sizes == 1).all()
    user.click("Bias and variance")
    assert user.column("The figures", "Learner") == ["DecisionStump", "AdaBoostM1"]
    assert user.clicks == 5


def test_boosting_that_stops_early_says_why_at_once_and_first_in_the_summary(user):
    arrive(user, "soybean")
    user.click("AdaBoostM1")
    user.click("Start")
    assert user.sees("Boosting stopped after round 1 of 10")
    user.click("Summary")
    assert user.tab.pane.pages.page.warnings.text().startswith("Boosting stopped after round 1 of 10")


def test_controls_and_notation_stay_in_step(user):
    builder = arrive(user)
    assert builder.base.value == C45() and builder.require() == Bagging()
    user.choose("NaiveBayes")
    user.type(builder.count.lineEdit(), "25")
    assert builder.chooser.edit.text() == "Bagging(base=NaiveBayes(), members=25)"
    user.type(builder.chooser.edit, "AdaBoostM1(base=OneR(), rounds=3, resample=True)")
    assert (builder.kinds.current, builder.base.value, builder.count.value()) == ("AdaBoostM1", OneR(), 3)
    user.type(builder.base.edit, "KNN(k=7)")
    assert builder.require() == AdaBoostM1(base=KNN(k=7), rounds=3, resample=True)
    user.click("Bagging")
    assert builder.require() == Bagging(base=NaiveBayes(), members=25)
    user.type(builder.base.edit, "C54")
    user.click("Start")
    assert 'Did you mean "C45"' in user.tab.banner.text() and not user.context.results


def test_a_vote_is_built_from_the_list_and_from_results_but_never_empty(user):
    user.open("sample:iris")
    user.go("Classify/Regress")
    user.type(user.tab.chooser.edit, "C45(min_leaf=9)")
    user.click("Start")
    user.go("Ensembles")
    assert user.tab.pane.pages.names.current == "Summary"  # and not the slow bias and variance
    user.click("Vote")
    for name in ("C45", "NaiveBayes", "KNN"):
        user.click(f"Remove {name}")
    user.click("Start")
    assert "Vote: members is empty" in user.tab.banner.text()
    menu = user.tab.builder.reuse.menu()
    menu.aboutToShow.emit()
    user.menu("1 C45", start=menu)
    user.choose("OneR", opener="Add")
    user.click("Start")
    assert user.context.result.learner == Vote(members=[C45(min_leaf=9), OneR()])
    assert user.column("Members", "Member") == ["1 C45", "2 OneR"]


def test_an_unsuitable_member_is_named(user):
    builder = arrive(user, "cpu")
    assert builder.base.value == M5() and not user.button("AdaBoostM1").isEnabled()
    user.click("Stacking")
    assert "number" in builder.require().tasks()
    user.type(builder.chooser.edit, "Vote(members=[KNN(), NaiveBayes()])")
    user.click("Start")
    assert user.tab.banner.text().startswith("NaiveBayes in Vote needs a class")


def test_a_member_opens_as_a_model_with_its_own_rows(user):
    builder = arrive(user)
    user.type(builder.base.edit, "Filtered(filters=[Discretize()], base=C45())")
    user.click("Training set")
    user.click("Start")
    user.click("Members")
    view = user.exhibit("Members").view
    user.click_item(view, 2)
    QTest.keyClick(view, Qt.Key.Key_Return)
    user.wait()
    member, shown = user.context.result.model.members[2].inner, user.tab.pane.pages.page.views.panel.main.widget
    assert shown.exhibit.model is member
    rows = shown.scope.rows(None)
    assert rows.schema == member.schema and rows.class_counts() == pytest.approx(member.tree.counts[0])


def test_the_curve_is_drawn_while_the_run_goes_on_and_stop_takes_it_away(user, monkeypatch):
    hear, drawn = Watcher._hear, threading.Event()

    def pause_after_three(watcher, news):
        hear(watcher, news)
        if isinstance(news, Joined) and watcher.changes == 3:
            drawn.wait(60)

    monkeypatch.setattr(Watcher, "_hear", pause_after_three)
    arrive(user)
    user.click("AdaBoostM1")
    user.click("Start", wait=False)
    live = user.tab.live
    try:
        user.qtbot.waitUntil(lambda: live.isVisible() and len(live.widget.exhibit.series[0].y) == 3, timeout=60_000)
        user.click("Stop", wait=False)
        assert not live.isVisible()
    finally:
        drawn.set()
    user.wait()
    assert not user.context.results and user.sees("Choose a kind of ensemble")


@pytest.mark.parametrize("kind", ["RandomForest", "Stacking", "PostBagging"])
def test_every_page_of_every_kind_opens(user, kind):
    arrive(user, "tennis")
    user.click(kind)
    user.click("Split")
    user.click("Start")
    pages = user.tab.pane.pages
    for title in set(pages.names.names) - {"Bias and variance"}:
        user.click(user.button(title, pages.names))
        assert pages.page.title == title and not user.tab.banner.text()
    assert user.context.result.learner.name == kind and user.window.width() == 1280


def test_gradient_boosting_finds_its_rounds_unless_they_are_typed(user):
    builder = arrive(user)
    user.click("GradientBoosting")
    assert builder.count.text() == "automatic" and builder.chooser.edit.text() == "GradientBoosting()"
    user.type(builder.count.lineEdit(), "4")
    user.click("Training set")
    user.click("Start")
    assert user.exhibit("Loss by round").exhibit.guides[0].x == 4
    user.click("Model")
    user.click("One tree")
    assert user.exhibit("Tree 1").exhibit.heading(0).startswith("petal")
    builder.count.stepBy(-4)
    assert builder.require().rounds is None


def test_classify_draws_what_a_learner_publishes_too(user, monkeypatch):
    hear, drawn = NewsWatcher._hear, threading.Event()

    def pause(watcher, news):
        hear(watcher, news)
        drawn.wait(60)

    monkeypatch.setattr(NewsWatcher, "_hear", pause)
    user.open("sample:cpu")
    user.go("Classify/Regress")
    user.choose("Additive")
    user.click("Training set")
    user.click("Start", wait=False)
    try:
        user.qtbot.waitUntil(user.tab.live.isVisible, timeout=60_000)
        assert user.exhibit("Loss by round").exhibit.y.title == "RMSE"
    finally:
        drawn.set()
    user.wait()
    user.click("Model")
    user.click("Terms")
    view, second = user.exhibit("Terms").view, user.column("Terms", "Term")[1]
    user.click_item(view, 1)
    QTest.keyClick(view, Qt.Key.Key_Return)
    user.wait()
    assert not user.tab.live.isVisible() and not user.exhibit(second).grab().isNull()
