"""Keep a copy of the unsaved work, and offer the copies that other windows left behind."""

import uuid
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QFileInfo, QLocale, QLockFile, QObject, QTimer, Signal

from algorithms.core import KauriError, Run
from kauri_io.files import blaming
from workbench.gui.context import Context
from workbench.gui.jobs import LOG, Job, message_of
from workbench.gui.widgets.banner import Banner, Remedies
from workbench.state.workspace import SUFFIX, SavedDocument, Workspace, save_workspace

AUTOSAVE_SECONDS = 30


class Copy:
    """The window that writes or offers a copy holds its lock, so a free one was left behind."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._lock = QLockFile(f"{file}.lock")
        self._lock.setStaleLockTime(0)  # only when its process is gone

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, workspace: Workspace, run: Run) -> None:
        with blaming(self.file.parent):
            self.file.parent.mkdir(parents=True, exist_ok=True)
        self.claim()
        save_workspace(workspace, self.file, run)

    def discard(self) -> None:
        try:
            self.file.unlink(missing_ok=True)
        except OSError as error:
            LOG.warning("Could not remove %s: %s", self.file, error)
        self.release()


class Recovery(QObject):
    wanted = Signal(object)  # the copy that the user wants back

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.banner = Banner(closable=False)  # its own, so that no other message takes the offer's place
        self._folder = context.settings.folder / "recovery"
        self._own = Copy(self._folder / f"{uuid.uuid4().hex}{SUFFIX}")
        self._offered: Copy | None = None
        self._put_off: set[Path] = set()
        self._copying: Job | None = None
        self._copied: object = None
        self.clock = QTimer(self, interval=1000 * AUTOSAVE_SECONDS)
        self.clock.timeout.connect(self._autosave)
        self.clock.start()

    def offer(self) -> None:
        """The latest copy that no window holds. After the answer comes the next."""
        self._offered = None
        self.banner.hide()
        times = {file: _time_of(file) for file in self._folder.glob(f"*{SUFFIX}") if file not in self._put_off}
        for file in sorted(times, key=times.__getitem__, reverse=True):
            if (copy := Copy(file)).claim():
                self._show_offer(copy, times[file])
                return

    def adopt(self, copy: Copy) -> None:
        """The recovered copy becomes this window's own, so that the work is never without one."""
        self._stop_copying()
        self._own.discard()
        self._own, self._copied = copy, self._context.work
        self.offer()

    def save_now(self) -> None:
        """On the window's thread, for a process that is about to end."""
        self._stop_copying()
        if self._is_due():
            try:
                self._own.write(self._workspace(), Run())
                self._copied = self._context.work
            except KauriError as error:
                self._failed(error)

    def close(self, keep: bool) -> None:
        """A copy that was offered and not answered always stays."""
        self.clock.stop()
        self._stop_copying()
        if keep and self._has_work():
            self._own.release()
        else:
            self._own.discard()
        if self._offered:
            self._offered.release()

    def _show_offer(self, copy: Copy, seconds: int) -> None:
        def discard() -> None:
            copy.discard()
            self.offer()

        def put_off() -> None:
            self._put_off.add(copy.file)
            copy.release()
            self._context.said.emit("Kauri will offer that work again at its next start.")
            self.offer()

        self._offered = copy
        when = QLocale.c().toString(QDateTime.fromSecsSinceEpoch(seconds), "d MMMM yyyy 'at' HH:mm")
        remedies: Remedies = {"Recover": partial(self.wanted.emit, copy), "Discard": discard, "Not now": put_off}
        self.banner.say(f"Kauri was not closed properly, and has kept your unsaved work of {when}.", "info", remedies)

    def _autosave(self) -> None:
        if self._copying and not self._copying.isFinished():
            return
        if not self._has_work():  # a crash would offer work that is older than what was saved
            self._stop_copying()
            self._own.discard()
            self._copied = None
        elif self._is_due():
            work = self._context.work

            def copied(_: object) -> None:
                self._copied = work

            write = partial(self._own.write, self._workspace())
            self._copying = self._context.jobs.submit("Autosave", write, copied, self._failed, "view")

    def _stop_copying(self) -> None:
        if self._copying:
            self._context.jobs.cancel(self._copying)
            self._copying.wait()
            self._copying = None

    def _failed(self, error: Exception) -> None:
        self._context.said.emit(f"The copy for recovery could not be saved: {message_of(error)}")

    def _has_work(self) -> bool:
        return self._context.unsaved or bool(self._context.unsaved_earlier)

    def _is_due(self) -> bool:
        return self._has_work() and self._context.work != self._copied

    def _workspace(self) -> Workspace:
        return replace(self._context.workspace(), earlier=tuple(map(SavedDocument.of, self._context.unsaved_earlier)))


def _time_of(file: Path) -> int:
    """0 if another window has just removed it."""
    return QFileInfo(file).lastModified().toSecsSinceEpoch()
