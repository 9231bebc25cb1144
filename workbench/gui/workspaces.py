"""Save and open workspaces."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from algorithms.core import Run
from workbench.gui.context import Context
from workbench.gui.file_dialogs import ask_open, ask_save
from workbench.gui.recovery import Copy, Recovery
from workbench.state.document import Document
from workbench.state.workspace import SUFFIX, Workspace, load_workspace, save_workspace

FILES = {"Kauri workspace": [SUFFIX]}


class Workspaces(QObject):
    file_changed = Signal()

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(context)
        self._context, self._window = context, window
        self.file: str | None = None
        self._versions: dict[str, object] = {}  # of each file, as this window last read or wrote it
        self.recovery = Recovery(context)
        self.recovery.wanted.connect(lambda copy: self.open(str(copy.file), copy))

    def save(self, *, ask: bool = False) -> bool:
        """Whether the saving was begun."""
        context, file, title = self._context, self.file, "Save the workspace"
        stem = Path(file).stem if file else context.document.recipe.stem if context.document else "kauri"
        if file and _version_of(file) not in (None, self._versions.get(file)):
            ask, title = True, f"Another window or program has changed {Path(file).name}. Choose a name"
        if ask or not file:
            file = ask_save(self._window, context.settings, title, stem, FILES)
        if file:
            context.when_settled(partial(self._save_to, file))
        return bool(file)

    def _save_to(self, file: str) -> None:
        context = self._context
        workspace, work, document = context.workspace(), context.work, context.document

        def write(run: Run) -> None:
            save_workspace(workspace, file, run)
            self._versions[file] = _version_of(file)

        def saved(_: object) -> None:
            self.file, context.unsaved = file, context.work != work
            self.file_changed.emit()
            context.saved_documents[file] = document
            context.settings.add_recent(file)
            context.said.emit(f"Saved the workspace to {file}. It contains the data.")

        context.submit("Saving the workspace", write, saved)

    def ask_and_open(self) -> None:
        if file := ask_open(self._window, self._context.settings, "Open a workspace", FILES):
            self.open(file)

    def open(self, file: str, recovered: Copy | None = None) -> None:
        """It takes the place of what is open, which Undo brings back."""
        context, file = self._context, str(Path(file).absolute())
        if not context.may_leave("recover the earlier work" if recovered else "open the other workspace"):
            return
        context.jobs.cancel_all()
        given_up = context.work

        def load(run: Run) -> tuple[Workspace, list[Document], object]:
            version, workspace = _version_of(file), load_workspace(file)
            seeded = run.part(seed=workspace.testing.seed, quiet=True)
            documents = [each.restore(seeded) for each in (*workspace.earlier, workspace.document) if each]
            return workspace, documents, version

        def opened(answer: tuple[Workspace, list[Document], object]) -> None:
            workspace, documents, version = answer
            if context.work != given_up or context.jobs.of("training"):  # the user worked on while it was read
                QTimer.singleShot(0, self, partial(self.open, file, recovered))
                return
            self._take(workspace, documents, None if recovered else file)
            if recovered:
                context.unsaved = True
                self.recovery.adopt(recovered)
                context.said.emit("Recovered the workspace.")
            else:
                self._versions[file], context.saved_documents[file] = version, context.document
                context.settings.add_recent(file)
                context.said.emit(f"Opened the workspace {file}.")

        context.submit("Opening the workspace", load, opened)

    def _take(self, workspace: Workspace, documents: list[Document], file: str | None) -> None:
        context = self._context
        other_file = file
        other_choosers = {"classify": workspace.chooser, **workspace.other_choosers}

        def moved() -> None:
            nonlocal other_file, other_choosers
            self.file, other_file = other_file, self.file
            context.chooser_texts, other_choosers = other_choosers, context.chooser_texts
            context.chooser_restored.emit()
            self.file_changed.emit()

        context.banner.hide()
        context.set_testing(workspace.testing)
        context.set_measures(workspace.measures)
        context.replace_all(documents[0] if documents else None, workspace.results, workspace.experiment, moved)
        for later in documents[1:]:
            context.replace_document(later)


def _version_of(file: str) -> object:
    try:
        status = Path(file).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
