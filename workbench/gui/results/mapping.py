"""When a file does not fit a model: read it another way, name its columns' stand-ins, or count them as missing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QDialog, QFormLayout, QScrollArea, QWidget

from algorithms.core import FileError, Remedy, Run, wording
from algorithms.core.errors import MismatchError
from kauri_io.formats import read_file
from workbench.gui.context import Context
from workbench.gui.jobs import Failed
from workbench.gui.read_options import REREAD, mended_options
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import Combo, boxed, column, label, ok_and_cancel
from workbench.state.results import NewFile

Retry = Callable[[NewFile], object]


def offering_remedies(context: Context, new: NewFile, retry: Retry) -> Failed:
    banner = context.banner
    mend = partial(reread, banner, new, retry)

    def failed(error: Exception) -> None:
        if not isinstance(error, MismatchError):
            offer = isinstance(error, FileError) and not error.remedies
            banner.fail(error, {REREAD: mend} if offer else None, mend)
            return
        needed = error.columns

        def names(run: Run) -> Sequence[str]:
            return read_file(new.file, new.layout, run.part(quiet=True)).data.schema.names

        def map_columns() -> None:
            context.submit("Reading the columns", names, lambda offered: _ask(banner, new, needed, offered, retry))

        banner.fail(error, {"Map columns…": map_columns, REREAD: mend}, mend)

    return failed


def reread(parent: QWidget, new: NewFile, retry: Retry, remedy: Remedy | None = None) -> None:
    """Carry out a message's remedy, or else ask how to read the file."""
    if remedy and remedy.option == "allow_absent":
        assert isinstance(remedy.value, tuple)
        retry(replace(new, allow_absent=(*new.allow_absent, *remedy.value)))
    elif layout := mended_options(parent.window(), new.layout, None, remedy):
        retry(replace(new, layout=layout) if remedy and remedy.value is not None else NewFile(new.file, layout=layout))


def _ask(parent: Banner, new: NewFile, needed: Sequence[str], offered: Sequence[str], retry: Retry) -> None:
    dialog, form = QDialog(parent.window()), QFormLayout()
    dialog.setWindowTitle("Map columns")
    boxes = {name: Combo(name, ["(treat as missing)", *offered], widest=280) for name in needed}
    for name, box in boxes.items():
        form.addRow(label(wording.shorten(name)), box)
    scroller = QScrollArea(widgetResizable=True)
    scroller.setWidget(boxed(form))
    buttons = ok_and_cancel(dialog.accept, dialog.reject)
    dialog.setLayout(
        column(label("Choose a column of the file for each input of the model."), scroller, buttons, margin=12)
    )
    if dialog.exec():
        renames = {offered[box.currentIndex() - 1]: name for name, box in boxes.items() if box.currentIndex()}
        absent = [name for name in needed if name not in renames.values()]
        retry(replace(new, renames={**new.renames, **renames}, allow_absent=(*new.allow_absent, *absent)))
    dialog.deleteLater()
