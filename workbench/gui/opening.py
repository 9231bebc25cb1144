"""Open and save data."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from algorithms.core import FileError, Remedy, Run
from algorithms.core.remedies import remedies_of
from kauri_io import samples, write
from kauri_io.reading import ReadOptions
from workbench.gui.context import Context
from workbench.gui.file_dialogs import SAVED_DATA_FILES, ask_open, ask_save
from workbench.gui.read_options import REREAD, mended_options
from workbench.gui.results.heeding import heed
from workbench.state.document import Document
from workbench.state.selection import Selection


def ask_and_open(context: Context, parent: QWidget) -> None:
    if file := ask_open(parent, context.settings, "Open data"):
        open_data(context, file)


def open_data(context: Context, file: str, options: ReadOptions | None = None, pasted: str = "") -> None:
    """Without a file, it reads the pasted text. If that fails, the data that is open stays."""
    banner, how = context.banner, options or ReadOptions()

    def opened(document: Document) -> None:
        banner.hide()
        context.replace_document(document)
        context.said.emit(f"Opened {document.data.name}: {document.data.size_text()}.")
        if file and not file.startswith(samples.PREFIX):
            context.settings.add_recent(document.recipe.file)

    def retry(remedy: Remedy | None = None) -> None:
        if changed := mended_options(banner.window(), how, None, remedy):
            open_data(context, file, changed, pasted)

    def failed(error: Exception) -> None:
        adjustable = bool(pasted) or (Path(file).is_file() and not file.lower().endswith((".arff", ".parquet")))
        banner.fail(error, {REREAD: retry} if adjustable and not remedies_of(error) else None, retry)

    title = f"Opening {Path(file).name or 'the pasted table'}"
    context.jobs.submit(title, lambda run: Document.open(file, how, run, pasted), opened, failed, "files")


def change_reading(context: Context, parent: QWidget, remedy: Remedy | None = None) -> None:
    """Carry out the remedy of a reader's warning. Without one, ask how to read the file."""
    document = context.document
    if document is None:
        return
    if remedy and remedy.option in ("edit", "step"):
        heed(context, remedy, context.testing.protocol)
    elif options := mended_options(parent, document.recipe.options, document.reading, remedy):
        title = f"Reading {document.data.name} again"
        context.submit(title, lambda run: document.reread(options, run), context.replace_document)


def save_data(context: Context, parent: QWidget, only: Selection | None = None) -> None:
    """As Preprocess shows it, after the steps."""
    document, banner = context.document, context.banner
    if document is None:
        return
    file = ask_save(parent, context.settings, "Save the data", f"{document.recipe.stem}-cleaned", SAVED_DATA_FILES)
    if file is None:
        return

    def save(run: Run) -> tuple[str, ...]:
        source = Path(document.recipe.file)
        if source.is_file() and Path(file).exists() and source.samefile(file):
            raise FileError("this is the file that was opened, which Kauri never changes. Give it another name.", file)
        data = document.shown
        write(data if only is None else data.take(only.holds(data.row_numbers)), file, run)
        for step in document.steps:
            step.filter.warn_of_leak(step.before.schema, run)
        return run.warnings

    def saved(warnings: tuple[str, ...]) -> None:
        banner.say(warnings, "warning")
        context.said.emit(f"Saved the data to {file}.")

    context.submit("Saving the data", save, saved)
