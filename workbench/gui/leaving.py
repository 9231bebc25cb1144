"""The one path out of the present work: every way to close the window, or to put a workspace in its place."""

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QSessionManager
from PySide6.QtWidgets import QAbstractItemView, QApplication, QMessageBox, QWidget

from algorithms.core import wording
from workbench.gui.context import Context
from workbench.gui.workspaces import Workspaces

Answer = QMessageBox.StandardButton

QUESTION, WAITING = "Unsaved work", "Please wait"  # the titles of the two dialogs
SILENT_WAIT = 400  # milliseconds; a dialog for a shorter wait would only flicker


class Leaving(QObject):
    def __init__(self, context: Context, workspaces: Workspaces, window: QWidget) -> None:
        super().__init__(context)
        self._context, self._workspaces, self._window = context, workspaces, window
        self._asking = False
        self._given_up: object = None  # at a logout, after which the window is closed too

    def confirm(self, purpose: str) -> bool:
        """Whether the work may go, "before you `purpose`". It runs an event loop, so no job's `done` may call it."""
        if self._asking:
            return False
        self._asking = True
        try:
            _commit_typed_cell()
            return self._finish_files() and self._ask(purpose)
        finally:
            self._asking = False

    def log_out(self, session: QSessionManager) -> None:
        """The desktop may end the process at any moment, and need not let it ask."""
        self._workspaces.recovery.save_now()
        if not session.allowsInteraction():
            self.keep_everything()
        elif self.confirm("log out"):
            self._given_up = self._context.work, self._beyond_saving()
            session.release()
        else:
            session.cancel()

    def keep_everything(self) -> None:
        """Where nobody can be asked: the files are finished, and the rest is offered at the next start."""
        _commit_typed_cell()
        self._workspaces.recovery.save_now()  # first, in case the process is killed while it waits
        while self._context.jobs.of("files"):
            self._wait_silently()
        self._workspaces.recovery.save_now()

    def _ask(self, purpose: str) -> bool:
        context, notes = self._context, self._beyond_saving()
        if not (context.unsaved or notes) or self._given_up == (context.work, notes):
            return True
        if context.unsaved:
            text = f"Save the data, steps and results as a workspace before you {purpose}?"
            offered, default = Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save
        else:
            text = f"Discard this work and {purpose}?"
            offered, default = Answer.Discard | Answer.Cancel, Answer.Cancel
        box = self._box(QMessageBox.Icon.Question, QUESTION, "\n\n".join([text, *notes]), offered)
        box.setDefaultButton(default)
        box.button(Answer.Discard).setText("Discard")  # each desktop has its own words, some only right for closing
        answer = box.exec()
        box.deleteLater()
        if answer != Answer.Save:
            return answer == Answer.Discard
        if not self._save():
            return False
        context.jobs.cancel_all()
        return not context.unsaved or self._save()  # again if a result came in meanwhile

    def _save(self) -> bool:
        return self._workspaces.save() and self._finish_files(may_stop=False)

    def _beyond_saving(self) -> list[str]:
        """What would be lost even with a workspace."""
        notes = []
        if running := self._context.jobs.of("training"):
            notes.append(f"This has not finished, and will be stopped: {_listing([job.title for job in running])}.")
        if earlier := self._context.unsaved_earlier:
            notes.append(
                f"Your changes to data that was open earlier will be lost: {_listing([e.data.name for e in earlier])}. "
                "To save them, press Cancel and go back to that data with Edit > Undo."
            )
        return notes

    def _finish_files(self, may_stop: bool = True) -> bool:
        """False if the user cancels, or if a file fails: its message must be seen."""
        jobs, failures = self._context.jobs, list[Exception]()

        def note(queue: str, error: Exception) -> None:
            if queue == "files":
                failures.append(error)

        jobs.failed.connect(note)
        try:
            if jobs.of("files"):
                self._wait_silently()
            while jobs.of("files"):
                if not self._wait_in_dialog(may_stop):
                    return False
        finally:
            jobs.failed.disconnect(note)
        return not failures

    def _wait_silently(self) -> None:
        loop = QEventLoop()

        def look() -> None:
            if not self._context.jobs.of("files"):
                loop.quit()

        self._context.jobs.changed.connect(look)
        QTimer.singleShot(SILENT_WAIT, loop, loop.quit)
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self._context.jobs.changed.disconnect(look)

    def _wait_in_dialog(self, may_stop: bool) -> bool:
        jobs = self._context.jobs
        box = self._box(QMessageBox.Icon.Information, WAITING, "", Answer.Cancel)
        if may_stop:
            box.addButton(Answer.Abort).setText("Stop it and continue")
        box.setDefaultButton(Answer.Cancel)

        def follow() -> None:
            if left := jobs.of("files"):
                box.setText(f"Kauri will continue when this has finished:\n\n{left[0].status()}")
            else:
                box.done(Answer.Ok)

        clock = QTimer(box, interval=100)
        clock.timeout.connect(follow)
        clock.start()
        follow()
        answer = box.exec()
        clock.stop()
        box.deleteLater()
        if answer == Answer.Abort:
            for job in reversed(jobs.of("files")):
                jobs.cancel(job)
        return answer in (Answer.Ok, Answer.Abort)

    def _box(self, icon: QMessageBox.Icon, title: str, text: str, answers: Answer) -> QMessageBox:
        box = QMessageBox(icon, title, text, answers, self._window)
        box.setObjectName(title)  # macOS drops the title
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box


def _listing(names: list[str]) -> str:
    return wording.shorten(", ".join(names), 200)


def _commit_typed_cell() -> None:
    """A table takes what was typed into a cell only when the cell's editor loses the focus."""
    editor = QApplication.focusWidget()
    viewport = editor.parentWidget() if editor else None
    if viewport and isinstance(view := viewport.parentWidget(), QAbstractItemView):
        view.setFocus()
