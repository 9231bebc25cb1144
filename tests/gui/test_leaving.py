"""No way out of the window loses work without a question."""

import os
import signal
import subprocess
import sys
import threading
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from algorithms import Impute, ZeroR
from algorithms.core import FileError
from kauri_io import read
from tests.gui.user import LEFT, PLAIN, User
from workbench.gui import opening
from workbench.gui.leaving import WAITING
from workbench.state.workspace import load_workspace


def work(user, sample="labor"):
    user.open(f"sample:{sample}")
    user.go("Classify/Regress")
    user.type(user.tab.chooser.edit, "ZeroR")
    user.click("Start")


def clean(user):
    user.open("sample:labor")
    user.click("Impute")
    user.click("Apply")


def save(user, name="mine"):
    with user.naming(name):
        user.menu("File", "Save workspace as")
    return user.folder / f"{name}.kauriws"


def copies(user):
    return sorted((user.folder / "recovery").glob("*.kauriws"))


def autosave(user):
    user.window.workspaces.recovery.clock.timeout.emit()
    user.wait()


def crash(user):
    user.window.close_unasked()
    user.restart()


def drop(user, file):
    offered = QMimeData()
    offered.setUrls([QUrl.fromLocalFile(str(file))])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, offered, LEFT, PLAIN))
    user.wait()


def run_until_stopped(run):
    while not threading.Event().wait(0.005):
        run.check()


WAYS_OUT = {
    "title bar": lambda user: user.window.windowHandle().close(),
    "close": lambda user: user.window.close(),
    "menu": lambda user: user.menu("File", "Quit"),
    "quit event": lambda user: QApplication.sendEvent(QApplication.instance(), QEvent(QEvent.Type.Quit)),
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_every_way_out_asks_and_cancel_keeps_the_work_and_its_copy(user, way):
    work(user)
    autosave(user)
    user.replies = ["Cancel"]
    WAYS_OUT[way](user)
    assert len(user.questions) == 1 and user.window.isVisible() and len(copies(user)) == 1


def test_discarding_closes_and_removes_the_copy(user):
    work(user)
    autosave(user)
    user.menu("File", "Quit")
    assert len(user.questions) == 1 and not user.window.isVisible() and not copies(user)


def test_saving_at_the_question_writes_the_workspace_and_closes(user):
    work(user)
    user.replies = ["Save"]
    with user.naming("mine"):
        user.menu("File", "Quit")
    assert not user.window.isVisible() and len(load_workspace(user.folder / "mine.kauriws").results) == 1


def test_saved_work_and_merely_opened_data_ask_nothing(user):
    work(user)
    file = save(user)
    user.open(file)
    user.go("Experiment")
    user.open("sample:iris")
    user.menu("File", "Quit")
    assert not user.questions and not user.window.isVisible()


def test_a_saving_that_is_cancelled_or_fails_keeps_the_window(user):
    work(user)
    user.replies = ["Save", "Save"]
    with user.answering(lambda dialog: dialog.reject()):
        user.menu("File", "Quit")
    assert user.window.isVisible()
    user.window.workspaces.file = str(user.folder / "gone" / "mine.kauriws")
    user.menu("File", "Quit")
    assert user.window.isVisible() and user.sees("its folder does not exist") and user.context.unsaved


@pytest.mark.parametrize("reply", ["Cancel", "Discard"])
def test_a_logout_asks_once(user, reply):
    work(user)
    session, user.replies = Mock(), [reply]
    user.window.leaving.log_out(session)
    assert session.cancel.called == (reply == "Cancel") and len(copies(user)) == 1
    user.window.close()
    assert len(user.questions) == (2 if reply == "Cancel" else 1)


def test_a_logout_that_allows_no_question_keeps_a_copy(user):
    work(user)
    user.window.leaving.log_out(Mock(allowsInteraction=lambda: False))
    assert not user.questions and len(load_workspace(copies(user)[0]).results) == 1


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("Save data", "a.csv"),
        ("Save model", "a.kauri"),
        ("Save predictions", "a.csv"),
        ("Save workspace", "a.kauriws"),
        ("Report", "a.html"),
    ],
)
def test_a_file_that_is_being_saved_is_finished_first(user, entry, name, monkeypatch):
    work(user)
    gate = threading.Event()
    user.context.submit("Held up", lambda _: gate.wait(), lambda _: None)
    with monkeypatch.context() as patch, user.naming(name):
        patch.setattr(user, "wait", lambda: None)
        user.menu("File", entry)
    QTimer.singleShot(0, gate.set)
    assert user.window.close() and (user.folder / name).stat().st_size


@pytest.mark.parametrize(("button", "closes", "written"), [("", True, 1), ("Cancel", False, 1), ("Abort", True, 0)])
def test_a_long_saving_shows_a_dialog(user, button, closes, written, monkeypatch):
    user.open("sample:iris")
    gate, write = threading.Event(), opening.write
    monkeypatch.setattr(opening, "write", lambda data, file, run: (gate.wait(), run.check(), write(data, file, run)))
    monkeypatch.setattr("workbench.gui.leaving.SILENT_WAIT", 0)
    with user.naming("a.csv"):
        opening.save_data(user.context, user.window)
    (job,) = user.context.jobs.listed

    def respond():
        if (box := QApplication.activeModalWidget()) and box.objectName() == WAITING:
            assert "Saving the data" in box.text()
            if button:
                box.button(QMessageBox.StandardButton[button]).click()
            if button == "Abort":
                user.context.jobs.changed.connect(lambda: job.cancelled and gate.set())
            else:
                gate.set()

    clock = QTimer(interval=10)
    clock.timeout.connect(respond)
    clock.start()
    assert user.window.close() == closes
    clock.stop()
    user.wait()
    assert [len(read(file)) for file in user.folder.glob("a.csv")] == [150] * written


def test_a_file_that_fails_while_quitting_keeps_the_window(user):
    def fail(_):
        raise FileError("no space left on device.")

    user.context.submit("Saving", fail, lambda _: None)
    assert not user.window.close()
    user.wait()
    assert user.sees("o space left")


def test_a_run_that_has_not_finished_is_named(user):
    job = user.context.jobs.submit("Experiment", run_until_stopped, print, print)
    user.replies = ["Cancel"]
    assert not user.window.close() and not job.cancelled and "will be stopped: Experiment" in user.questions[0]
    assert user.window.close() and job.isFinished()


def test_what_a_run_leaves_as_it_is_stopped_is_saved_too(user):
    work(user)
    context, file = user.context, save(user)
    first = context.result
    context.swap_results("Delete", [first], [])
    job = context.jobs.submit("Experiment", run_until_stopped, print, print)
    context.jobs.changed.connect(lambda: job.cancelled and not context.results and context.add_result(first))
    user.replies = ["Save"]
    assert user.window.close() and len(load_workspace(file).results) == 1


def test_a_cell_that_is_still_being_typed_is_work(user):
    user.open("sample:iris")
    user.click("Rows")
    view = user.exhibit("Rows").view
    view.edit(view.model().index(0, 1))
    user.type(view.findChild(QLineEdit), "77")
    user.replies = ["Cancel"]
    assert not user.window.close() and len(user.context.document.recipe.edits) == 1


def test_the_set_up_of_an_experiment_is_work(user):
    user.go("Experiment")
    user.tab.set_up._add_learners([ZeroR()])
    user.window.close()
    assert len(user.questions) == 1


def test_a_pasted_table_is_work(user):
    QApplication.clipboard().setText("a,b\n1,x\n2,y\n")
    user.menu("Edit", "Paste a table")
    user.window.close()
    assert len(user.questions) == 1


@pytest.mark.parametrize("opener", [User.open, drop])
def test_opening_a_workspace_over_unsaved_results_asks(user, opener):
    user.open("sample:iris")
    file = save(user)
    work(user)
    user.replies = ["Cancel", "Save"]
    opener(user, file)
    assert len(user.context.results) == 1
    user.window.workspaces.file = None
    with user.naming("other"):
        opener(user, file)
    assert not user.context.results and len(load_workspace(user.folder / "other.kauriws").results) == 1


def test_work_that_is_done_while_a_workspace_is_read_is_asked_about(user):
    work(user)
    file = save(user)
    user.window.open_file(str(file))
    user.context.swap_results("Delete", user.context.chosen, [])
    user.replies = ["Cancel"]
    user.qtbot.waitUntil(lambda: bool(user.questions))
    user.wait()
    assert not user.context.results


def test_undoing_the_opening_of_a_workspace_asks_and_brings_back_unsaved_work(user):
    file = save(user)
    work(user)
    user.open(file)
    work(user, "iris")
    user.replies = ["Cancel"]
    user.menu("Edit", "Undo Open the workspace")
    assert len(user.context.result.tested) == 150
    user.menu("Edit", "Undo Open the workspace")
    assert len(user.context.result.tested) == 57 and user.context.unsaved and len(user.questions) == 3


def test_steps_on_data_that_other_data_replaced_are_named_and_recovered(user):
    clean(user)
    name = user.context.document.data.name
    (user.folder / "other.csv").write_text("a,b\n1,x\n2,y\n")
    drop(user, user.folder / "other.csv")
    assert not load_workspace(save(user)).earlier
    user.replies = ["Cancel"]
    assert not user.window.close() and f"will be lost: {name}" in user.questions[0]
    crash(user)
    user.click("Recover")
    assert len(user.context.document.data) == 2
    user.menu("Edit", "Undo Open other")
    assert user.context.document.filters == (Impute(),)


def test_steps_are_unsaved_again_when_their_workspace_is_overwritten(user):
    clean(user)
    save(user)
    user.open("sample:iris")
    assert not user.context.unsaved_earlier
    user.press("Ctrl+S")
    user.window.close()
    assert "open earlier" in user.questions[0]


def test_the_offer_outlasts_other_messages_and_a_quit(user):
    work(user)
    buffer = user.context.result.buffer()
    crash(user)
    user.open("sample:iris")
    user.open(user.folder / "absent.csv")
    user.go("Experiment")
    assert user.sees("was not closed properly")
    user.restart()
    user.click("Not now")
    assert not user.sees("was not closed properly")
    user.restart()
    user.click("Recover")
    assert user.context.result.buffer() == buffer and user.context.unsaved and len(copies(user)) == 1
    assert not user.sees("was not closed properly")


def test_recovering_over_work_asks_and_never_takes_over_its_file(user):
    work(user)
    crash(user)
    work(user, "iris")
    user.replies = ["Cancel", "Save"]
    user.click("Recover")
    assert len(user.context.result.tested) == 150
    with user.naming("mine"):
        user.click("Recover")
    assert len(user.context.result.tested) == 57 and user.window.workspaces.file is None


def test_every_copy_is_offered_in_turn_and_a_damaged_one_stays(user):
    for _ in range(2):
        work(user)
        crash(user)
    for copy in copies(user):
        copy.write_bytes(b"damaged")
    user.click("Recover")
    for left in (2, 1):
        assert len(copies(user)) == left
        user.click("Discard")
    assert not copies(user) and not user.sees("was not closed properly")


def test_a_copy_that_failed_is_tried_again_and_goes_once_the_work_is_saved(user):
    work(user)
    (user.folder / "recovery").write_text("in the way")
    autosave(user)
    (user.folder / "recovery").unlink()
    autosave(user)
    assert len(copies(user)) == 1
    save(user)
    autosave(user)
    assert not copies(user)


def test_two_windows_keep_off_each_others_copies_and_workspaces(user, qtbot):
    work(user)
    crash(user)
    work(user, "iris")
    file = save(user)
    user.click("Start")
    autosave(user)
    other = User(qtbot, user.folder)
    assert len(copies(user)) == 2 and not other.sees("was not closed properly")
    other.open(file)
    other.menu("Edit", "Delete result")
    other.menu("File", "Save workspace")
    other.leave()
    with user.naming("second"):
        user.menu("File", "Save workspace")
    assert not load_workspace(file).results and len(copies(user)) == 2


SIGNALLED = """
import os, sys
from workbench.gui import app, warm_up

def begin(self):
    retarget = lambda now, run: now.with_target(now.data.schema[0].name, run)
    self._context.when_settled(lambda: self._context.change("Target", retarget))
    self._context.when_settled(lambda: os.kill(os.getpid(), int(sys.argv[1])))

warm_up.WarmUp.begin = begin
sys.exit(app.open_window("sample:iris"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It moves the settings by XDG_CONFIG_HOME.")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_keeps_a_copy(tmp_path, number):
    environment = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    ended = subprocess.run(
        [sys.executable, "-c", SIGNALLED, str(int(number))], env=environment, timeout=120, check=False
    )
    (copy,) = tmp_path.glob("kauri/recovery/*.kauriws")
    assert ended.returncode == 128 + number and load_workspace(copy).document.edited.schema.target_index == 0
