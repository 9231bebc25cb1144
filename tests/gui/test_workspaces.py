from PySide6.QtWidgets import QApplication

from algorithms import C45, Impute


def work(user):
    user.open("sample:labor")
    user.click("Impute")
    user.click("Apply")
    user.go("Classify/Regress")
    user.click("Start")
    return user.context.result.buffer()


def test_work_is_saved_opened_and_the_opening_undone(user):
    buffer = work(user)
    with user.naming("mine"):
        user.press("Ctrl+S")
    user.restart()
    user.open("sample:iris")
    with user.naming("mine.kauriws"):
        user.menu("File", "Open workspace")
    assert user.context.document.filters == (Impute(),) and user.context.result.buffer() == buffer
    user.go("Classify/Regress")
    user.click("Start")
    assert [result.number for result in user.context.results] == [1, 2]
    user.menu("Edit", "Undo Open the workspace")
    assert len(user.context.document.data) == 150 and user.window.workspaces.file is None
    user.menu("Edit", "Redo Open the workspace")
    assert [result.number for result in user.context.results] == [1, 2] and user.window.workspaces.file


def test_deleting_and_undoing_after_a_save_leave_unsaved_work(user):
    work(user)
    with user.naming("mine"):
        user.press("Ctrl+S")
    for entry in ("Delete result", "Undo", "Redo"):
        assert not user.context.unsaved
        user.menu("Edit", entry)
        assert user.context.unsaved
        user.press("Ctrl+S")


def test_a_result_is_copied_as_text_and_a_weka_scheme_is_pasted(user):
    work(user)
    user.menu("Edit", "Copy as command")
    assert QApplication.clipboard().text().startswith("kauri evaluate sample:labor")
    user.menu("Edit", "Copy as Python")
    assert "Filtered(filters=[Impute()], base=C45())" in QApplication.clipboard().text()
    QApplication.clipboard().setText("weka.classifiers.trees.J48 -C 0.1 -M 5")
    user.tab.chooser.edit.setFocus()
    user.press("Ctrl+A")
    user.press("Ctrl+V")
    assert user.tab.chooser.edit.text() == repr(C45(confidence=0.1, min_leaf=5))
