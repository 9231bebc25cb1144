"""Loans of which few go bad: the model that finds none of them must not be called the best."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kauri_io import write
from tests.support import loans
from workbench.gui.results.result_list import ResultList


def listed(user):
    return next(each for each in user.window.findChildren(ResultList) if each.isVisible())


def choose_measure(user, title):
    combo = listed(user).measure.combo
    for _ in range(combo.findText(title)):
        QTest.keyClick(combo, Qt.Key.Key_Down)
    user.wait()


def report(user, name):
    with user.naming(name):
        user.menu("File", "Report")
    return (user.folder / name).read_text(encoding="utf-8")


def test_a_rare_class_is_judged_by_auc_until_another_measure_is_chosen(user):
    write(loans(), user.folder / "loans.csv")
    user.open(user.folder / "loans.csv")
    user.go("Classify/Regress")
    user.click("Start")
    assert user.sees('never predicts the rare class "bad"') and user.sees("AUC, ± over folds")
    user.choose("Logistic")
    user.click("Start")
    assert not user.sees("lower accuracy") and listed(user).measure.combo.currentText() == "Automatic (AUC)"
    user.click("Choose a threshold")
    assert user.button("Decide").isChecked()
    user.click("Summary")
    user.click_item(listed(user).list, 0, modifier=Qt.KeyboardModifier.ControlModifier)
    assert user.column("Comparison", "Verdict") == ["reference", "▲ better"]
    assert "Logistic does best: it ranks the rows with an AUC of" in report(user, "auc.html")

    results = user.context.results
    choose_measure(user, "Accuracy")
    assert user.context.results == results and "AUC" not in listed(user).list.item(0).text()
    assert user.column("Comparison", "Verdict") == ["reference", "no clear difference"]
    assert "none of them beats the baseline" in report(user, "accuracy.html")
    with user.naming("mine"):
        user.press("Ctrl+S")
    user.restart()
    user.open(user.folder / "mine.kauriws")
    user.go("Classify/Regress")
    assert listed(user).measure.combo.currentText() == "Accuracy" and user.sees("accuracy, ± over folds")
