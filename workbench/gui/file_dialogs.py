"""Ask for a file's name."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QGridLayout, QToolButton, QWidget

from kauri_io.formats import READ_SUFFIXES
from kauri_io.model_file import SUFFIX
from workbench.gui.settings import Settings

Kinds = Mapping[str, Sequence[str]]  # suffixes under the name of their kind of file

DATA_FILES: Kinds = {"Data": READ_SUFFIXES}
MODEL_FILES: Kinds = {"Kauri model": [SUFFIX]}
SAVED_DATA_FILES: Kinds = {
    "ARFF": [".arff"],
    "CSV": [".csv"],
    "Excel workbook": [".xlsx"],
    "Tab-separated": [".tsv"],
    "Parquet": [".parquet"],
}
_ARROWS = {
    "backButton": Qt.ArrowType.LeftArrow,
    "forwardButton": Qt.ArrowType.RightArrow,
    "toParentButton": Qt.ArrowType.UpArrow,
}


def ask_open(parent: QWidget, settings: Settings, title: str, kinds: Kinds = DATA_FILES) -> str | None:
    files = ask_open_several(parent, settings, title, kinds, QFileDialog.FileMode.ExistingFile)
    return files[0] if files else None


def ask_open_several(
    parent: QWidget,
    settings: Settings,
    title: str,
    kinds: Kinds = DATA_FILES,
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFiles,
) -> list[str]:
    dialog = _dialog(parent, settings, title, [*_filters(kinds), "All files (*)"])
    dialog.setFileMode(mode)
    return _answer(dialog, settings)


def ask_save(
    parent: QWidget, settings: Settings, title: str, name: str, kinds: Kinds, more: QWidget | None = None
) -> str | None:
    answer = ask_save_as(parent, settings, title, name, kinds, more)
    return answer[0] if answer else None


def ask_save_as(
    parent: QWidget, settings: Settings, title: str, name: str, kinds: Kinds, more: QWidget | None = None
) -> tuple[str, str] | None:
    """The file and its kind. A typed suffix stays as it is; a name without one gets that of the chosen kind.

    `more` stands below the name. Only Qt's own dialog has room for it, so the desktop's is then not used.
    """
    filters = _filters(kinds)
    suffixes = {text: kind[0].removeprefix(".") for text, kind in zip(filters, kinds.values(), strict=True)}
    dialog = _dialog(parent, settings, title, filters, is_native=more is None)
    if more is not None and isinstance(grid := dialog.layout(), QGridLayout):
        grid.addWidget(more, grid.rowCount(), 0, 1, grid.columnCount())
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffixes[filters[0]])
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(suffixes[text]))
    stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:80] or "kauri"
    dialog.selectFile(f"{stem}.{dialog.defaultSuffix()}")
    files = _answer(dialog, settings)
    kind = dict(zip(filters, kinds, strict=True)).get(dialog.selectedNameFilter(), next(iter(kinds)))
    return (files[0], kind) if files else None


def _filters(kinds: Kinds) -> list[str]:
    return [f"{name} ({' '.join('*' + suffix for suffix in suffixes)})" for name, suffixes in kinds.items()]


def _dialog(parent: QWidget, settings: Settings, title: str, filters: list[str], is_native: bool = True) -> QFileDialog:
    dialog = QFileDialog(parent, title, settings.text("folder"))
    if not is_native:
        dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
    dialog.setNameFilters(filters)
    # Where the desktop has no dialog, Qt's own is small, and its arrows are black in any theme.
    dialog.resize(parent.window().size() * 0.7)
    for name, arrow in _ARROWS.items():
        if way := dialog.findChild(QToolButton, name):
            way.setArrowType(arrow)
    return dialog


def _answer(dialog: QFileDialog, settings: Settings) -> list[str]:
    files = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    if files:
        settings.set("folder", str(Path(files[0]).parent))
    return files
