"""From a result to a list, a report or a workspace for someone else."""

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QThread
from PySide6.QtWidgets import QLineEdit

from algorithms import Budget, Impute, NaiveBayes, scored_list
from kauri_io import load_model, read, write
from tests.support import quiet, sample, table
from workbench.gui.charts.content import ChartContent
from workbench.gui.report.options_form import ReportForm


def trained(user, data, learner):
    user.open(data)
    user.go("Classify/Regress")
    user.type(user.tab.chooser.edit, learner)
    user.click("Start")


def test_a_budget_a_scored_file_and_a_workbook_take_two_clicks_each(user):
    write(sample("credit-g").take(slice(0, 60)).to_frame().drop(columns="class"), user.folder / "next.csv", quiet())
    trained(user, "sample:credit-g", "NaiveBayes")
    before = user.clicks
    user.click("Decide")
    user.click("Best rows")
    user.type(user.window.focusWidget(), "20")
    predictions = user.context.result.predictions
    found = predictions.actual[np.argsort(-predictions.scores[:, 1])[:20]].sum()
    assert user.sees(f'the best 20 include {found} that are "bad"')
    user.press("Return")
    assert user.context.result.model.origin.budget == Budget(20, "bad") and user.clicks - before == 2
    with user.naming("next.csv"):
        user.click("Score a file")
    assert user.column("Predictions", "Rank")[:3] == ["1", "2", "3"] and user.clicks - before == 4
    with user.naming("calls"):
        user.click("Save the list")
    assert user.clicks - before == 6
    header, *rows = openpyxl.load_workbook(user.folder / "calls.xlsx").active.values
    assert [row[header.index("chosen")] for row in rows] == ["yes"] * 20 + ["no"] * 40
    assert all(" = " in row[header.index("reason 3")] and row[-1] > 0 for row in rows[:20])
    with user.naming("m.kauri"):
        user.menu("File", "Save model")
    model = load_model(user.folder / "m.kauri")
    again = scored_list(model, read(user.folder / "next.csv", quiet(), like=model), quiet(), keep_columns=True)
    assert [row[header.index("purpose")] for row in rows] == list(again.to_frame()["purpose"])


def test_a_wrong_number_of_rows_is_not_used(user):
    trained(user, "sample:tennis", "OneR")
    user.click("Decide")
    user.click("Best rows")
    user.type(user.window.focusWidget(), "2.5")
    user.press("Return")
    assert user.sees("must be a whole number") and len(user.context.results) == 1


def test_gains_are_typed_as_gains(user):
    trained(user, "sample:tennis", "NaiveBayes")
    user.click("Decide")
    user.click("Gains")
    gains = user.tab.pane.pages.page.costs.matrix.model()
    gains.setData(gains.index(0, 0), "1,000")
    user.wait()
    assert user.exhibit("Gain against threshold").exhibit.series[0].y[-1] == 9 * 1000 - 5  # always "yes"
    user.click("Use these gains")
    assert user.context.result.score() == "gain 8,995"


def test_six_classes_of_costs_need_no_scrolling(user):
    kinds = ["build wind float", "build wind non-float", "vehic wind float", "containers", "tableware", "headlamps"]
    write(table(x=list(range(60)), y=kinds * 10), user.folder / "glass.arff")
    trained(user, user.folder / "glass.arff", "OneR")
    user.click("Decide")
    assert user.tab.pane.pages.page.costs.matrix.horizontalScrollBar().maximum() == 0


def test_a_saved_list_follows_the_screen(user):
    trained(user, "sample:iris", "OneR")
    user.click("Predictions")
    user.click("Errors only")
    header = user.exhibit("Predictions").view.horizontalHeader()
    header.setSortIndicator(0, header.sortIndicatorOrder().DescendingOrder)
    user.wait()
    with user.naming("errors.csv"):
        user.click("Save the list")
    saved = read(user.folder / "errors.csv", quiet()).to_frame()
    assert list(saved["instance"]) == sorted(np.flatnonzero(user.context.result.predictions.wrong()) + 1, reverse=True)


def test_old_results_leave_the_screen_and_bring_their_data_back(user):
    user.open("sample:labor")
    user.click("Impute")
    user.click("Apply")
    user.go("Classify/Regress")
    user.choose("NaiveBayes")
    user.click("Start")
    buffer, results = user.context.result.buffer(), user.tab.pane.results.list
    user.open("sample:iris")
    assert user.tab.pane.pages.page is None
    user.choose("ZeroR")
    user.click("Start")
    user.click_item(results, 0)
    assert "NaiveBayes, after Impute" in results.item(0).text() and user.sees('from "labor", not from the open data')
    user.click("Bring its data back")
    assert user.context.document.filters == (Impute(),) and user.tab.chooser.value == NaiveBayes()
    user.click("Start")
    assert user.context.result.buffer().split("=== Summary")[1] == buffer.split("=== Summary")[1]
    assert [results.item(place).text()[0] for place in range(3)] == ["1", "3", "2"]
    user.menu("Edit", "Undo Reuse settings")
    assert len(user.context.document.data) == 150


def test_a_workspace_restores_the_chooser_and_names_the_window(user):
    trained(user, "sample:tennis", "KNN(k=3)")
    user.go("Ensembles")
    user.type(user.tab.builder.chooser.edit, "RandomForest(members=7)")
    with user.naming("mine"):
        user.press("Ctrl+S")
    user.restart()
    user.open(user.folder / "mine.kauriws")
    user.go("Classify/Regress")
    assert user.tab.chooser.edit.text() == "KNN(k=3)" and user.window.windowTitle().startswith("mine.kauriws – ")
    user.go("Ensembles")
    assert user.tab.builder.require().members == 7 and user.tab.builder.kinds.current == "RandomForest"
    user.menu("Edit", "Undo Open the workspace")
    assert user.window.windowTitle() == "Kauri"


@pytest.fixture
def painting_threads(monkeypatch):
    """Those that paint a chart's data for paper."""
    threads, paint = [], ChartContent.paint_under

    def noted(content, painter, density, for_paper):
        if for_paper:
            threads.append(QThread.currentThread())
        paint(content, painter, density, for_paper)

    monkeypatch.setattr(ChartContent, "paint_under", noted)
    return threads


def test_a_report_takes_a_title_and_notes_and_a_job_paints_it(user, painting_threads):
    def fill_in(dialog):
        form = dialog.findChild(ReportForm)
        form.title.setText("Play <today>")
        form.notes.setPlainText("For the club.")
        form.with_code.setChecked(False)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(user.folder / "a.html"))
        dialog.accept()

    trained(user, "sample:tennis", "OneR")
    with user.answering(fill_in):
        user.menu("File", "Report")
    page = (user.folder / "a.html").read_text("utf-8")
    assert "<h1>Play &lt;today&gt;</h1>" in page and "For the club." in page and "kauri evaluate" not in page
    user.click("Curves")
    in_report = len(painting_threads)
    with user.naming("roc.png"):
        user.press("Ctrl+E")
    assert 0 < in_report < len(painting_threads) and QThread.currentThread() not in painting_threads
