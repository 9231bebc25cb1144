import csv
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from algorithms import C45, NaiveBayes, ZeroR
from algorithms.core import Column, Run, Table
from kauri_io import load_model, write
from tests.support import sample
from workbench.gui.choosing.picker import Picker
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.table import TableWidget
from workbench.state.repeat import as_command
from workbench.state.results import Result


@pytest.fixture
def labor(user):
    user.open("sample:labor")
    user.go("Classify/Regress")
    return user


@pytest.fixture
def slow(monkeypatch):
    """Makes ZeroR train until it is stopped or let go."""
    release, fit = threading.Event(), ZeroR._fit

    def waiting(self, data, run: Run):
        while len(data) != 60 and not release.wait(0.01):  # 60 rows are the rehearsal
            run.check()
        return fit(self, data, run)

    monkeypatch.setattr(ZeroR, "_fit", waiting)
    yield release
    release.set()


def test_open_train_read_save_and_score(user, tmp_path):
    write(sample("labor"), tmp_path / "labor.arff")
    sample("labor").to_frame().iloc[:5, -2::-1].to_csv(tmp_path / "new.csv", index=False)
    assert "Kauri" in user.window.windowTitle() and user.sees("Open or drop an ARFF or CSV file")
    with user.naming("labor.arff"):
        user.click("Open data")
    user.go("Classify/Regress")
    user.click("Start")
    assert user.sees("73.7%") and user.sees('always "good"') and user.sees("64.9%")
    assert user.exhibit("Confusion matrix").exhibit.counts.tolist() == [[14, 6], [9, 28]]
    user.click("Predictions")
    assert user.column("Predictions", "Row") == [str(number) for number in range(1, 58)]
    assert len(user.column("Predictions", "p(good)")) == 57
    user.click("Errors only")
    assert len(user.column("Predictions", "Actual")) == 15
    user.click("Text")
    shown = user.exhibit("Result buffer").editor.toPlainText()
    assert all(part in shown for part in ("(15.27/2.27)", "(10.77/4.77)", "(30.96/1.0)", "73.6842 %"))
    with user.naming("buffer.txt"):
        user.menu("File", "Save result buffer")
    with user.naming("tree"):
        user.menu("File", "Save model")
    assert (tmp_path / "buffer.txt").read_text() == shown

    user.restart()
    with user.naming("tree.kauri"):
        user.menu("File", "Load model")
    with user.naming("new.csv"):
        user.click("Score a file")
    with user.naming("scores.csv"):
        user.click("Save the list")
    rows = list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines()))
    expected = C45().fit(sample("labor")).predict(sample("labor")).scores[:5, 1]
    assert [float(row["p(good)"]) for row in rows] == expected.tolist()
    with user.naming("labor.arff"):
        user.menu("Run", "Re-evaluate")
    assert user.sees("87.7%")


@pytest.mark.parametrize("enter", ["Ctrl+Return", "Ctrl+Enter"])
def test_the_same_by_keyboard(user, tmp_path, enter):
    user.open("sample:labor")
    user.press("Ctrl+2")
    user.press(enter)
    with user.naming("buffer.txt"):
        user.press("Ctrl+B")
    with user.naming("tree.kauri"):
        user.press("Ctrl+Shift+M")
    assert "73.6842" in (tmp_path / "buffer.txt").read_text()
    assert "15.27" in load_model(tmp_path / "tree.kauri").describe()


def test_the_list_finds_wekas_names_and_greys_what_does_not_suit(labor):
    labor.press("Ctrl+K")
    picker = labor.window.findChild(Picker)
    (m5,) = picker.list.findItems("M5", Qt.MatchFlag.MatchExactly)
    assert not m5.flags() and "needs a numeric target" in m5.data(Qt.ItemDataRole.AccessibleDescriptionRole)
    labor.qtbot.keyClicks(picker.search, "ibk")
    labor.qtbot.keyClick(picker.search, Qt.Key.Key_Return)
    assert labor.tab.chooser.edit.text() == "KNN()"


def test_the_form_and_the_text_stay_in_step(labor):
    chooser = labor.tab.chooser
    labor.click("Options")
    labor.type(chooser.form.fields["confidence"].line, "0.1")
    labor.click(chooser.form.fields["laplace"].box)
    assert chooser.edit.text() == "C45(confidence=0.1, laplace=True)"
    labor.type(chooser.edit, "C45(min_leaf=5)")
    assert [chooser.form.fields[name].line.text() for name in ("confidence", "min_leaf")] == ["0.25", "5"]
    labor.type(chooser.form.fields["min_leaf"].line, "-1")
    assert labor.sees("min_leaf must be")
    labor.click("Start")
    assert "min_leaf" in labor.tab.banner.text() and not labor.context.results


def test_a_nested_learner_is_chosen_inside_the_form(labor):
    labor.choose("Bagging")
    labor.click("Options")
    labor.choose("NaiveBayes", labor.tab.chooser.form.fields["base"].chooser.choose_button)
    assert labor.tab.chooser.value.base == NaiveBayes()


def test_an_unsuitable_learner_offers_a_remedy(labor):
    labor.type(labor.tab.chooser.edit, "M5")
    labor.click("Start")
    assert "M5 needs a numeric target" in labor.tab.banner.text()
    labor.click("Choose C45")
    assert labor.tab.chooser.value == C45() and not labor.tab.banner.text()


def test_a_numeric_target_starts_on_its_own_learner(user):
    user.open("sample:cpu")
    user.go("Classify/Regress")
    user.click("Start")
    assert user.context.result.name == "M5" and user.sees("always the mean")
    assert len(user.exhibit("Predicted against actual").exhibit.series[0].x) == 209


def test_each_way_of_testing(labor, tmp_path):
    write(sample("labor").take(slice(10)), tmp_path / "test.arff")
    labor.click("Test file")
    labor.click("Start")
    assert "Choose the test file" in labor.tab.banner.text()
    with labor.naming("test.arff"):
        labor.click("Set…")
    labor.click("Start")
    labor.click("More")
    for mode in ("Training set", "Split", "Leave-one-out"):
        labor.click(mode)
        labor.click("Start")
    assert [result.evaluation.measures.instances for result in labor.context.results] == [10, 57, 19, 57]


def test_start_queues_and_stop_keeps_finished_results(labor, slow):
    labor.click("Start")
    labor.type(labor.tab.chooser.edit, "ZeroR")
    labor.click("Start", wait=False)
    labor.click("Start", wait=False)
    entries = labor.tab.pane.results.list
    assert (
        entries.count() == 3 and "waiting" in entries.item(2).text() and "1 more" in labor.window.status.message.text()
    )
    labor.click(labor.tab.stop_button)
    assert [result.name for result in labor.context.results] == ["C45"] and entries.count() == 1


def test_a_result_belongs_to_the_data_that_it_started_on(labor, slow):
    labor.type(labor.tab.chooser.edit, "ZeroR")
    labor.click("Start", wait=False)
    labor.window.open_file("sample:iris")
    labor.qtbot.waitUntil(lambda: len(labor.context.document.data) == 150)
    slow.set()
    labor.wait()
    assert labor.context.result.evaluation.measures.instances == 57


def test_closing_during_a_job_stops_it(labor, slow):
    labor.type(labor.tab.chooser.edit, "ZeroR")
    labor.click("Start", wait=False)
    (job,) = labor.context.jobs.listed
    labor.window.close()
    assert job.isFinished()


def test_results_are_renamed_deleted_brought_back_and_reused(labor):
    labor.type(labor.tab.chooser.edit, "C45(min_leaf=5)")
    labor.click("Start")
    with labor.answering(lambda dialog: (dialog.findChild(QLineEdit).setText("<b>mine"), dialog.accept())):
        labor.menu("Edit", "Rename result")
    assert labor.sees("<b>mine")
    labor.menu("Edit", "Delete result")
    assert not labor.context.results
    labor.menu("Edit", "Undo Delete 1 result")
    labor.choose("ZeroR")
    labor.menu("Edit", "Reuse settings")
    assert labor.tab.chooser.value == C45(min_leaf=5)


def test_a_row_is_explained_by_the_model_that_scored_it(labor):
    labor.choose("NaiveBayes")
    labor.click("Start")
    labor.click("Predictions")
    labor.click_item(labor.exhibit("Predictions").view, 6)
    assert labor.sees("Row 7: predicted") and labor.sees("model of fold")
    labor.click("Calculation")
    parts = labor.tab.pane.pages.page.explanation.widget.exhibit
    assert parts.columns[-1].values[-1] == pytest.approx(labor.context.result.predictions.scores[6, 1])


def test_a_slow_explanation_does_not_leave_the_last_under_its_heading(labor, monkeypatch):
    labor.click("Start")
    labor.click("Predictions")
    rows, page = labor.exhibit("Predictions").view, labor.tab.pane.pages.page
    labor.click_item(rows, 6)
    may_answer = threading.Event()
    monkeypatch.setattr(Result, "scorer", lambda result, *_: may_answer.wait(20) and result.model)
    rows.selectRow(7)
    labor.qtbot.waitUntil(lambda: not page.case.isVisible())
    may_answer.set()
    labor.wait()
    assert labor.sees("Row 8: predicted") and page.case.isVisible()


def test_a_confusion_cell_selects_its_rows_everywhere(labor):
    labor.click("Start")
    matrix = labor.exhibit("Confusion matrix").matrix
    labor.click(matrix, at=matrix.grid().area(1, 0).center().toPoint())
    assert labor.sees("9 rows selected")
    labor.click("Predictions")
    assert set(zip(labor.column("Predictions", "Actual"), labor.column("Predictions", "Predicted"), strict=True)) == {
        ("good", "bad")
    }
    labor.go("Preprocess")
    assert sum(series.y.sum() for series in labor.exhibit("duration").exhibit.series if not series.faded) == 9
    labor.press("Esc")
    assert not labor.sees("selected")


def test_an_absent_column_stops_scoring_until_it_is_mapped_or_accepted(user, tmp_path):
    (tmp_path / "new.csv").write_text("width,petallength\n0.2,1.4\n2.3,6\n")
    user.open("sample:iris")
    user.go("Classify/Regress")
    user.click("Start")
    with user.naming("new.csv"):
        user.click("Score a file")
    assert '"petalwidth"' in user.tab.banner.text() and len(user.context.results) == 1
    with user.answering(lambda dialog: (dialog.findChild(QComboBox).setCurrentText("width"), dialog.accept())):
        user.click("Map columns…")
    assert user.column("Predictions", "Predicted") == ["Iris-setosa", "Iris-virginica"]
    with user.naming("new.csv"):
        user.click("Score a file")
    user.click("Count them as missing")
    assert user.sees('"petalwidth" is not in the data')


@pytest.mark.parametrize(("name", "says"), [("broken.csv", "broken.csv, line 3"), ("broken.kauri", "not a model")])
def test_a_broken_file_loses_nothing(labor, tmp_path, name, says):
    labor.click("Start")
    (tmp_path / name).write_text("a,b\n1,2\n3\n4,5\n")
    labor.open(tmp_path / name)
    assert says in labor.tab.banner.text()
    assert len(labor.context.document.data) == 57 and len(labor.context.results) == 1


def test_start_waits_for_a_file_that_is_still_opening(user):
    user.go("Classify/Regress")
    user.window.open_file("sample:iris")
    user.click("Start")
    assert user.context.result.evaluation.measures.instances == 150


def test_a_file_to_score_can_be_read_in_another_encoding(user, tmp_path):
    text = "město,y\n" + "Plzeň,a\nŘíčany,b\n" * 10
    (tmp_path / "old.csv").write_text(text, "utf-8")
    (tmp_path / "new.csv").write_text(text, "cp1250")
    user.open(tmp_path / "old.csv")
    user.go("Classify/Regress")
    user.click("Start")
    with user.naming("new.csv"):
        user.click("Score a file")
    with user.answering(lambda dialog: (dialog.encoding.setEditText("cp1250"), dialog._check())):
        user.click("Change how it is read…")
    assert user.column("Predictions", "Predicted") == ["a", "b"] * 10
    assert as_command(user.context.result).endswith("--encoding cp1250")


def test_warnings_of_reading_show_in_the_tab_that_is_open(labor, tmp_path):
    (tmp_path / "bare.csv").write_text("1,2,a\n3,4,b\n5,6,a\n")
    labor.open(tmp_path / "bare.csv")
    assert "looks like data" in labor.tab.banner.text()


def test_an_explanation_shows_one_table_at_a_time_with_room_for_its_rows(labor):
    labor.choose("NaiveBayes")
    labor.click("Start")
    labor.click("Predictions")
    rows = labor.exhibit("Predictions").view
    labor.click_item(rows, 12)
    assert rows.viewport().rect().contains(rows.visualRect(rows.currentIndex()).center())
    labor.click("The product")
    view = labor.exhibit("The product").view
    assert view.viewport().height() >= 7 * view.rowHeight(0) and view.width() == rows.width()


def test_many_classes_get_the_width_for_their_confusion_matrix(user):
    user.open("sample:soybean")
    user.go("Classify/Regress")
    user.choose("NaiveBayes")
    user.click("Start")
    matrix = user.exhibit("Confusion matrix").matrix
    assert matrix.grid().area(0, 18).right() <= matrix.parentWidget().width()


def test_a_low_table_shows_find_only_when_asked(user):
    table = TableWidget(Table("Numbers", [Column("n", range(100))]), Scope(user.context))
    table.resize(400, 200)
    table.show()
    assert table.search.isHidden()
    table.start_find()
    table.resize(400, 210)
    user.wait()
    assert table.search.isVisible()
    table.close()


def test_a_job_that_cannot_fit_in_memory_fails_alone(labor, monkeypatch):
    labor.click("Start")
    monkeypatch.setattr(ZeroR, "_fit", lambda *_: bytearray(2**60))
    labor.choose("ZeroR")
    labor.click("Start")
    assert "not enough memory" in labor.tab.banner.text() and labor.sees("73.7%")


def test_the_test_options_keep_their_size_under_a_tall_form(labor):
    labor.click("Start")
    testing = labor.tab.pane.testing
    labor.click(testing.more)
    labor.choose("Stacking")
    labor.click("Options")
    assert testing.height() >= testing.minimumSizeHint().height() and labor.window.minimumSizeHint().height() <= 720


def test_f6_passes_over_the_boxes_of_the_test_options(labor):
    labor.click("Start")
    labor.tab.chooser.setFocus()
    labor.press("F6")
    assert labor.tab.pane.results.isAncestorOf(labor.window.focusWidget())
