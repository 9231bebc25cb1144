"""A student follows a sheet that was written for Weka."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.support import write_unlabelled_days
from workbench.gui.choosing.picker import Picker


def paste(user, scheme):
    QApplication.clipboard().setText(scheme)
    user.tab.chooser.edit.setFocus()
    user.tab.chooser.edit.selectAll()
    user.press("Ctrl+V")


def test_a_position_counts_the_attributes_that_are_shown(user):
    user.open("sample:weather.nominal")
    paste(user, "Remove -R 9")
    assert user.sees("numbered from 1 to 5")
    paste(user, "Remove -R 1")
    assert user.tab.chooser.edit.text() == 'Remove(attributes=["outlook"])'
    user.click("Apply")
    paste(user, "weka.filters.unsupervised.instance.RemoveWithValues -S 0.0 -C 2 -L 1")
    assert user.tab.chooser.edit.text() == 'DropRows(attribute="humidity", value="high")'
    user.click("Apply")
    assert len(user.context.document.shown) == 7


def test_a_numeric_target_is_made_nominal_by_an_edit(user):
    user.open("sample:servo")
    paste(user, "NumericToNominal -R last")
    assert user.tab.chooser.edit.text() == 'Retype(attribute="class")'


def test_a_pasted_scheme_says_why_its_figure_differs(user):
    user.open("sample:weather.nominal")
    user.go("Classify/Regress")
    paste(user, "IBk -K 3")
    user.click("Start")
    assert user.sees("IBk lets test rows widen")
    user.choose("KNN")
    user.click("Start")
    assert not user.sees("IBk lets test rows widen")


def test_a_match_that_does_not_suit_is_not_replaced_by_another(user):
    user.open("sample:cpu")
    user.go("Classify/Regress")
    user.click("Choose")
    picker = user.window.findChild(Picker)
    user.qtbot.keyClicks(picker.search, "PART")
    assert picker.list.item(1).text() == "PART" and picker.list.currentItem() is None
    picker.search.setText("VotedPerceptron")
    assert user.sees("The nearest is SVM")
    user.qtbot.keyClick(picker.search, Qt.Key.Key_Return)
    assert user.tab.chooser.edit.text() == "SVM()"


def test_a_test_file_without_classes_gets_predictions(user, tmp_path):
    user.open("sample:weather.nominal")
    user.go("Classify/Regress")
    user.click("Test file")
    with user.naming(write_unlabelled_days(tmp_path)):
        user.click("Set…")
    user.click("Start")
    assert user.tab.pane.pages.page.title == "Predictions"
    assert sum("predictions but no score" in text for text in user.texts()) == 1
    assert user.context.results[0].predictions.predicted == ["no", "yes"]


def test_a_pasted_clusterer_says_why_its_figure_differs(user):
    user.open("sample:weather.nominal")
    user.go("Cluster")
    paste(user, "SimpleKMeans -N 2")
    user.click("Start")
    assert "several random starts" in user.tab.banner.text()
