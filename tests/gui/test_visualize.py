import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QMenu

from algorithms import C45, KNN, SelectBest
from kauri_io import read
from tests.gui import pointer
from tests.gui.user import presenting
from workbench.gui.results.menu import fill_menu
from workbench.gui.visualize.sweep_page import SweepPage
from workbench.views.data.boundary import Boundary

PAGES = ["Matrix", "Scatter", "Boundary", "Tree", "ROC", "Sweep"]


@pytest.fixture
def iris(user):
    user.open("sample:iris")
    user.go("Visualize")
    return user


def pick(user, name, text):
    (box,) = [each for each in user.tab.findChildren(QComboBox) if each.isVisible() and each.accessibleName() == name]
    box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchStartsWith))
    assert box.currentText().startswith(text)
    user.wait()


def chart(user):
    return user.tab.page.slot.widget


def ringed(user):
    return sum(len(series.x) for series in chart(user).exhibit.series if series.mark == "rings")


def run(user, *learners):
    user.go("Classify/Regress")
    for learner in learners:
        user.type(user.tab.chooser.edit, learner)
        user.click("Start")


def test_the_teacher_sees_a_boundary_and_a_sweep_in_four_clicks(user):
    user.open("sample:iris")
    user.go("Visualize")
    user.click("Boundary")
    assert user.sees('KNN(k=5) learnt from "petallength" and "petalwidth" alone')
    assert user.exhibit("Boundary").exhibit.regions.cells.shape == (512, 768)
    user.click("Sweep")
    user.click("Start")
    assert user.exhibit("Error against k").exhibit.guides[0].label.startswith("best: k = ")
    assert user.clicks == 4 and user.window.tab_titles[2] == "Visualize"


def test_a_click_in_the_matrix_opens_that_pair_and_the_boundary_follows(iris):
    pointer.click(iris, iris.exhibit("Scatter matrix"), 0, 2)
    assert iris.exhibit("sepalwidth against sepallength") and iris.context.selection is None
    iris.click("Boundary")
    assert iris.sees('"sepallength" and "sepalwidth" alone')
    iris.click("Matrix")
    pointer.click(iris, iris.exhibit("Scatter matrix"), 3, 0)
    assert iris.exhibit("class against petalwidth")


def test_lassoed_rows_can_be_listed_saved_excluded_and_kept(iris):
    def lasso_setosa():
        pointer.drag(iris, chart(iris), (0.8, 0.8), (1.6, 0.42), (2.4, 0.04), modifier=pointer.SHIFT)

    iris.click("Scatter")
    lasso_setosa()
    assert iris.sees("50 rows selected")
    iris.click("Show rows")
    assert iris.column("Rows", "class") == ["Iris-setosa"] * 50
    with iris.naming("setosa.arff"):
        iris.click("Save rows")
    assert len(read(iris.folder / "setosa.arff")) == 50
    iris.click("Exclude")
    assert [series.name for series in chart(iris).exhibit.series] == ["Iris-versicolor", "Iris-virginica"]
    iris.press("Ctrl+Z")
    lasso_setosa()
    iris.click("Keep")
    assert [len(series.x) for series in chart(iris).exhibit.series] == [50]


def test_a_number_colours_with_a_colour_bar_and_the_steps_show(iris):
    iris.click("Scatter")
    pick(iris, "Colour", "sepallength")
    assert chart(iris).exhibit.scale.limits == (4.3, 7.9) and "6.0" in dict(chart(iris).plot.colour_bar.ticks).values()
    iris.go("Preprocess")
    iris.click("Discretize")
    iris.click("Apply")
    iris.go("Visualize")
    assert len(chart(iris).exhibit.x.labels) == 3 and chart(iris).exhibit.scale is None


def test_the_slider_turns_the_main_option_and_the_picture_follows(iris):
    iris.click("Boundary")
    before, slider = ringed(iris), iris.tab.page.dial.slider
    QTest.keyClick(slider, Qt.Key.Key_Home)
    iris.wait()
    assert iris.tab.chooser.value == KNN(k=1) and ringed(iris) == 1 < before
    iris.choose("C45")
    pick(iris, "Option", "min_leaf")
    assert len(chart(iris).exhibit.patches) == 5
    QTest.keyClick(slider, Qt.Key.Key_End)
    iris.wait()
    assert iris.tab.chooser.edit.text() == "C45(min_leaf=50)" and len(chart(iris).exhibit.patches) < 4
    iris.type(iris.tab.chooser.edit, "M5()")
    assert iris.sees("M5 needs a number") or iris.sees("M5 needs a numeric")


def test_a_new_case_is_placed_dragged_or_typed(user):
    user.open("sample:insects")
    user.go("Visualize")
    user.click("Boundary")
    user.choose("FisherDiscriminant")
    pointer.click(user, chart(user), 2, 3)
    assert chart(user).exhibit.guides[0].label.startswith("grasshopper")
    pointer.drag(user, chart(user), (2, 3), (4, 5), (7, 8))
    assert chart(user).exhibit.guides[0].label.startswith("cricket") and chart(user).plot.is_fitted
    for field, text in zip(user.tab.page.pane.fields, ("5.1", "7"), strict=True):
        user.type(field, text)
    user.press("Return")
    assert user.column("The new row", "Probability") == ["0.6%", "99.4%"]
    user.type(field, "long")
    user.press("Return")
    assert user.sees("takes a number")
    user.click(user.button("Clear", user.tab))
    assert not chart(user).exhibit.guides


def test_a_click_on_a_boundary_that_is_about_to_be_replaced_places_nothing(iris, monkeypatch):
    iris.click("Boundary")
    page, may_train, train = iris.tab.page, threading.Event(), Boundary.of
    monkeypatch.setattr(Boundary, "of", lambda *given: may_train.wait(20) and train(*given))
    page.x_box.combo.setCurrentIndex(0)
    iris.qtbot.waitUntil(lambda: page.stage is None)
    chart(iris).clicked_at.emit(3, 1)
    may_train.set()
    iris.wait()
    assert chart(iris).exhibit.x.title == "sepallength" and not chart(iris).exhibit.guides


def test_points_are_added_and_dragged_on_a_copy(iris):
    def answer():
        return chart(iris).exhibit.guides[0].label.split()[0]

    document = iris.context.document
    iris.click("Boundary")
    iris.type(iris.tab.chooser.edit, "KNN()")
    pointer.click(iris, chart(iris), 1.5, 2.3)
    usual = answer()
    iris.click("More")
    pick(iris, "A click", "adds a point: Iris-setosa")
    pointer.click(iris, chart(iris), 1.8, 2.3)
    assert answer() == "Iris-setosa" != usual and iris.sees("shows a changed copy") and iris.sees("151 training rows")
    iris.click("Reset")
    assert answer() == usual
    iris.click("Drag points")
    pointer.drag(iris, chart(iris), (1.6, 0.6), (1.7, 1.5), (1.8, 2.2))
    assert answer() == "Iris-setosa" and iris.sees("150 training rows") and iris.context.document is document


def test_a_click_on_the_sweep_loads_that_learner_which_then_scores_the_same(iris):
    iris.click("Sweep")
    iris.choose("C45")
    iris.press("Ctrl+Return")
    sweep = iris.exhibit("Error against tree size")
    error = sweep.exhibit.series[1].y[2]
    pointer.click(iris, sweep, 5, error)
    assert iris.tab.chooser.value == C45(pruning="none", max_leaves=3)
    iris.click("Use it in Classify/Regress")
    iris.click("Start")
    assert iris.context.result.evaluation.measures.error_rate == pytest.approx(error)


def test_a_sweep_takes_typed_values_says_what_is_wrong_and_stops(iris):
    iris.click("Sweep")
    page = iris.tab.page
    iris.type(page.values, "3, 1")
    iris.press("Return")
    assert iris.column("Errors", "k") == ["1", "3"]
    iris.type(page.values, "0")
    iris.press("Return")
    assert "at least 1" in iris.tab.banner.text()
    iris.type(page.values, " ".join(map(str, range(1, 400))))
    iris.click("Start", wait=False)
    iris.qtbot.waitUntil(lambda: len(page.points) > 1, timeout=60_000)
    iris.click("Stop")
    iris.qtbot.waitUntil(
        lambda: page.panel.side.widget is not None and len(iris.column("Errors", "k")) == len(page.points)
    )
    assert len(page.points) < 399


def test_the_results_menu_leads_to_the_tree_the_errors_and_the_curve(user):
    user.open("sample:iris")
    run(user, "NaiveBayes()", "C45()")
    menu = QMenu()
    fill_menu(menu, user.context, user.window)
    user.menu("Visualize tree", start=menu)
    assert user.tab.names.current == "Tree" and user.exhibit("C4.5 pruned tree")
    user.menu("View", "Visualize errors")
    assert ringed(user) == np.count_nonzero(user.context.result.predictions.wrong()) == 6
    pick(user, "Result", "1 NaiveBayes")
    pick(user, "Colour", "Prediction")
    counts = np.bincount(user.context.results[0].predictions.decisions).tolist()
    assert [len(series.x) for series in chart(user).exhibit.series[:3]] == counts
    fill_menu(menu, user.context, user.window)
    assert [action.isEnabled() for action in menu.actions() if "Visualize" in action.text()] == [False, True, True]
    user.menu("View", "Visualize threshold curve")
    user.menu("All", start=_opened(user.button("Overlay").menu()))
    names = " ".join(series.name for series in user.tab.page.page.views.panel.main.widget.exhibit.series)
    assert "NaiveBayes" in names and "C45" in names


def _opened(menu):
    menu.aboutToShow.emit()
    return menu


def test_without_a_result_the_tree_page_offers_to_grow_one(iris):
    iris.click("Tree")
    assert iris.sees("No result has a tree yet")
    iris.click("Start C45")
    assert iris.exhibit("C4.5 pruned tree")
    iris.menu("Edit", "Delete result")
    assert iris.sees("No result has a tree yet")


def test_every_page_opens_without_data_and_names_its_controls_with_it(user):
    user.go("Visualize")
    for page in PAGES:
        user.click(page)
    user.open("sample:cpu")
    user.go("Visualize")
    for page in PAGES:
        user.click(page)
        kinds = QAbstractButton, QComboBox, QAbstractSlider, QAbstractSpinBox, QLineEdit
        controls = [each for kind in kinds for each in user.tab.findChildren(kind) if each.isVisible()]
        unnamed = [each for each in controls if not each.accessibleName() and not each.objectName().startswith("qt_")]
        assert not [each for each in unnamed if not each.inherits("QScrollBar")], page


def test_ctrl_e_exports_the_picture_on_show(iris):
    iris.click("Boundary")
    pointer.click(iris, chart(iris), 5, 1)
    iris.exhibit("The new row").setFocus()
    with iris.naming("boundary.svg"):
        iris.press("Ctrl+E")
    assert ">Iris-versicolor<" in (iris.folder / "boundary.svg").read_text()


HARD = {
    "one class": ("a,b,y\n1,2,p\n2,1,p\n3,5,p", None, None, None),
    "one row": ("a,b,y\n1,2,p", None, None, None),
    "all-null axes": ("a,b,y\n?,?,p\n?,?,q", "needs two attributes", 'No row has a value of "a"', "No row has a value"),
    "no target values": ("a,b,y\n1,2,?\n2,1,?", None, None, "nothing to learn from"),
    "one column": ("y\np\nq", "needs two attributes", None, "needs two attributes"),
    "50 classes": ("a,b,y\n" + "\n".join(f"{n},{n % 7},<b>&{'x' * 90}{n % 50}" for n in range(150)), None, None, None),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_data_gives_a_picture_or_a_sentence(user, name):
    text, *sentences = HARD[name]
    (user.folder / "hard.csv").write_text(text + "\n")
    user.open(user.folder / "hard.csv")
    user.go("Visualize")
    for page, sentence in zip(PAGES, sentences, strict=False):
        user.click(page)
        assert user.sees(sentence) if sentence else not chart(user).grab().isNull(), (page, user.texts())


def test_a_pair_opened_again_from_the_matrix_shows_the_data_and_not_the_errors(iris):
    run(iris, "OneR")
    iris.go("Visualize")
    pair = iris.tab.pages["Matrix"].pair_chosen
    pair.emit()
    iris.wait()
    pick(iris, "Colour", "Error")
    iris.click("Matrix")
    pair.emit()
    iris.wait()
    assert iris.tab.page.colour.currentText() == "class"


def test_presentation_fits_a_projector_also_with_recent_files(user, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.csv").write_text("x,y,z\n1,2,a\n2,1,b\n3,3,a\n")
        user.open(tmp_path / f"{name}.csv")
    user.go("Visualize")
    user.click("Boundary")
    with presenting(user):
        assert user.window.size().toTuple() == (1280, 720)


def test_a_sweep_reaches_the_options_of_the_steps(user):
    user.open("sample:iris")
    user.context.change("Add a step", lambda now, run: now.refitted([SelectBest(k=2)], run))
    user.wait()
    user.go("Visualize")
    user.click("Sweep")
    page = user.window.findChild(SweepPage)
    page.along.setCurrentText("SelectBest.k")
    user.type(page.values, "1, 3")
    user.click("Start")
    assert [point.learner.filters for point in page.points] == [(SelectBest(k=1),), (SelectBest(k=3),)]
