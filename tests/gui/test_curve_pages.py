import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QSlider

from kauri_io import load_model, write
from tests.gui.user import presenting
from tests.support import DATA, quiet, sample, table
from workbench.gui.results.result_list import ResultList

CTRL = Qt.KeyboardModifier.ControlModifier


def run(user, file, *learners):
    user.open(file)
    user.go("Classify/Regress")
    for name in learners:
        user.choose(name)
        user.click("Start")
    return user


@pytest.fixture
def credit(user):
    return run(user, "sample:credit-g", "NaiveBayes")


def control(user, kind, name):
    return next(each for each in user.window.findChildren(kind) if each.isVisible() and each.accessibleName() == name)


def add_to_chosen(user, row):
    user.click_item(user.tab.findChild(ResultList).list, row, modifier=CTRL)


def type_cost(user, row, column, text):
    user.click_item(user.tab.pane.pages.page.costs.matrix, row, column)
    QTest.keyClicks(QApplication.focusWidget(), text)
    user.wait()


def saved_scores(user):
    with user.naming("costs.kauri"):
        user.menu("File", "Save model")
    predictions = load_model(user.folder / "costs.kauri").predict(sample("credit-g"), quiet())
    return predictions.scores[:, 1], predictions.decisions == 1


def test_the_analyst_puts_costs_into_the_model_in_three_clicks(credit, monkeypatch):
    monkeypatch.setattr("algorithms.NaiveBayes._fit", None)
    credit.clicks = 0
    credit.click("Decide")
    assert control(credit, QComboBox, "Class of interest").currentText() == "bad"
    type_cost(credit, 1, 0, "5")
    assert credit.sees("costs 850, which is more than the best constant prediction (always predict bad: 700)")
    on_screen = credit.exhibit("Confusion matrix").exhibit.counts
    cost = on_screen[0, 1] + 5 * on_screen[1, 0]
    assert cost < 560 and f"{cost:.0f}" in credit.texts()
    credit.click("Use these costs")
    result = credit.context.result
    assert credit.clicks == 3 and result.name == 'CostSensitive(base=NaiveBayes(), costs={("bad", "good"): 5})'
    assert np.array_equal(result.evaluation.measures.confusion, on_screen) and "optimistic" not in result.details()
    scores, called = saved_scores(credit)
    assert np.array_equal(called, scores > 1 / 6)
    credit.click("Summary")
    assert {f"{cost:.0f}", "700", "always predict bad"} <= set(credit.texts()) and not credit.sees("lower accuracy")
    assert f"Total cost {cost:.0f} 700" in " ".join(result.buffer().split())


def test_a_threshold_picked_by_keyboard_is_saved_and_marked_optimistic(credit):
    credit.click("Decide")
    control(credit, QSlider, "Threshold").setFocus()
    credit.press("PgDown")
    credit.press("Left")
    scores = credit.context.result.predictions.scores[:, 1]
    assert credit.exhibit("Confusion matrix").exhibit.counts[:, 1].sum() == (scores >= 0.39).sum()
    credit.click("Use this threshold")
    assert credit.context.result.name == 'CostSensitive(base=NaiveBayes(), positive="bad", threshold=0.39)'
    assert "optimistic" in credit.context.result.details() and "optimistic" in credit.context.result.buffer()
    scores, called = saved_scores(credit)
    assert np.array_equal(called, scores >= 0.39)
    page = credit.tab.pane.pages.page
    credit.type(page.costs.threshold, "0.25")
    assert page.costs.policy.threshold == 0.25
    credit.click("By costs")
    assert page.costs.policy.positive is None and page.costs.threshold.text() == "0.5"


def test_a_cost_that_is_no_number_is_not_taken_and_best_finds_the_least(credit):
    credit.click("Decide")
    type_cost(credit, 1, 0, "x")
    page = credit.tab.pane.pages.page
    assert QApplication.focusWidget().property("wrong") and page.costs.policy.is_plain
    credit.press("Esc")
    type_cost(credit, 1, 0, "2.5")
    credit.click("Best")
    (_, alarms), (misses, _) = credit.exhibit("Confusion matrix").exhibit.counts
    assert alarms + 2.5 * misses == credit.exhibit("Cost against threshold").exhibit.series[0].y.min()


def test_best_heeds_a_cost_that_was_typed_a_moment_ago(credit):
    credit.click("Decide")
    costs = credit.tab.pane.pages.page.costs.matrix.model()
    costs.setData(costs.index(1, 0), "9")
    credit.click("Best")
    (_, alarms), (misses, _) = credit.exhibit("Confusion matrix").exhibit.counts
    assert alarms + 9 * misses == credit.exhibit("Cost against threshold").exhibit.series[0].y.min()


def test_the_twenty_cases_by_clicks(user):
    run(user, DATA / "worked" / "roc-scores.arff", "ZeroR").click("Curves")
    control(user, QComboBox, "Score").setCurrentText("score")
    user.click("Hull")
    assert user.sees("AUC 0.680, Gini 0.360. The accuracy is highest (70.0%) at the threshold 0.54")
    assert "convex hull (area 0.755)" in [series.name for series in user.exhibit("ROC").exhibit.series]
    assert "score ≥ 0.54\nTP 5, FP 1, FN 5, TN 9" in user.exhibit("ROC").tip_at(0.1, 0.5)
    control(user, QSlider, "Threshold").setFocus()
    for _ in range(4):
        user.press("Right")
    assert user.exhibit("At the threshold").exhibit.counts.tolist() == [[5, 5], [1, 9]]
    user.click_item(user.exhibit("Scores").view, 2)
    assert user.context.selection.row_numbers.tolist() == [1, 2, 3]


def test_a_column_of_scores_needs_no_model(user):
    user.open(DATA / "worked" / "roc-scores.arff")
    user.go("Visualize")
    user.click("ROC")
    assert user.sees("AUC 0.680, Gini 0.360.") and not user.context.results
    user.click_item(user.exhibit("Scores").view, 2)
    assert user.context.selection.row_numbers.tolist() == [1, 2, 3]
    user.click("Scores from the data")
    assert user.sees("No result has been tested yet")


def test_chosen_results_overlay_export_and_compare(credit):
    credit.choose("ZeroR")
    credit.click("Start")
    add_to_chosen(credit, 0)
    assert credit.column("Comparison", "Verdict") == ["reference", "▼ worse"]
    credit.click("Curves")
    assert [series.name for series in credit.exhibit("ROC").exhibit.series[:2]] == [
        "NaiveBayes (AUC 0.787)",
        "ZeroR (AUC 0.500)",
    ]
    with credit.naming("roc.csv"):
        credit.press("Ctrl+E")
    rows = list(csv.DictReader((credit.folder / "roc.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[-1]["Result"], rows[-1]["TP"], rows[-1]["FP"]) == ("ZeroR", "300", "700")
    control(credit, QComboBox, "Class").setCurrentText("good")
    for name in ("Precision-recall", "Lift", "Calibration", "Ranking", "Gains"):
        credit.click(name)
        assert credit.exhibit(name)
    assert credit.exhibit("Gains").exhibit.y.title == "Share of good found"


def test_results_on_other_rows_are_left_out_with_a_sentence(credit):
    run(credit, "sample:cpu", "LinearRegression").click("Curves")
    assert credit.exhibit("Residuals") and "Decide" not in credit.tab.pane.pages.names.names
    add_to_chosen(credit, 0)
    assert credit.exhibit("ROC") and credit.sees("2 LinearRegression is left out")
    credit.click("Summary")
    assert credit.exhibit("Confusion matrix") and credit.sees("2 LinearRegression is left out")


def test_fifty_classes_with_markup_stay_text_and_one_class_gets_a_sentence(user):
    write(table(x=list(range(500)), y=[f"<b>&{i % 50} {'long ' * 40}!" for i in range(500)]), user.folder / "many.arff")
    run(user, user.folder / "many.arff", "NaiveBayes").click("Curves")
    with user.naming("roc.svg"):
        user.press("Ctrl+E")
    assert "(<b>&0 long" in "".join(ElementTree.parse(user.folder / "roc.svg").getroot().itertext()).replace(
        "\xa0", " "
    )
    user.click("Decide")
    assert user.exhibit("Confusion matrix").exhibit.counts.sum(axis=1).tolist() == [10, 490]
    assert user.sees("always predict <b>&0") and user.window.size().toTuple() == (1280, 720)
    write(table(x=list(range(10)), y=["a"] * 10), user.folder / "one.arff")
    run(user, user.folder / "one.arff", "ZeroR").click("Curves")
    assert user.sees('Every scored row is of the class "a"')


@pytest.mark.parametrize("tab", ["Classify/Regress", "Ensembles"])
def test_the_counts_are_whole_in_presentation(credit, tab):
    credit.go(tab)
    credit.click("Decide")
    with presenting(credit):
        matrix = credit.exhibit("Confusion matrix").matrix
        assert matrix.visibleRegion().boundingRect() == matrix.rect()


def test_a_comparison_says_a_shared_warning_once_and_leaves_its_chart_the_room(user, tmp_path):
    rows = "".join(f"{row % 7},{'ab'[row % 7 < 3] if row else ''}\n" for row in range(60))
    (tmp_path / "gap.csv").write_text(f"x,y\n{rows}")
    run(user, tmp_path / "gap.csv", "OneR", "NaiveBayes")
    add_to_chosen(user, 0)
    user.click("Summary")
    assert user.tab.pane.pages.page.warnings.text().count("without a value") == 1
    assert user.exhibit("Fold by fold").height() > 2 * user.exhibit("Comparison").height()


def test_a_chart_and_its_table_start_level(credit):
    credit.click("Curves")
    credit.click("Gains")
    panel = credit.tab.pane.pages.page.views.panel
    tops = {slot.widget.mapTo(panel, slot.widget.rect().topLeft()).y() for slot in (panel.main, panel.side)}
    assert len(tops) == 1


def test_the_costs_of_seven_classes_need_no_scrolling(user):
    run(user, "sample:glass", "OneR")
    user.click("Decide")
    assert user.tab.pane.pages.page.costs.matrix.horizontalScrollBar().maximum() == 0


def test_a_comparison_of_numbers_names_its_measure_and_a_vote_briefly(user):
    run(user, "sample:cpu", "ZeroR")
    user.type(user.tab.chooser.edit, "Vote(members=[ZeroR(), LinearRegression()])")
    user.click("Start")
    add_to_chosen(user, 0)
    user.click("Summary")
    assert user.sees("RMSE of Vote of 2")


@pytest.mark.parametrize("name", ["iris", "soybean"])
def test_decide_with_more_classes_fits_a_projector(user, name):
    run(user, f"sample:{name}", "OneR")
    for tab in ("Ensembles", "Classify/Regress"):
        user.go(tab)
        user.click("Decide")
    with presenting(user):
        assert user.window.size().toTuple() == (1280, 720)


def test_calibrate_adds_a_result_that_is_tested_on_the_same_folds(credit):
    credit.click("Curves")
    credit.click("Calibration")
    credit.click("Calibrate")
    after, before = (result.evaluation for result in credit.window.context.chosen)
    assert str(after.learner) == "Calibrated(base=NaiveBayes())"
    assert np.array_equal(after.predictions.folds, before.predictions.folds)
    gap_before, gap_after = map(float, credit.column("Errors", "Mean gap"))
    assert gap_after < gap_before - 0.01
    assert credit.sees("calibrated already")
