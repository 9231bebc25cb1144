"""The dialog for how a file is read keeps what it was not asked to change."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox

from kauri_io.formats import read_file
from kauri_io.reading import ReadOptions
from tests.support import quiet
from workbench.gui import read_options

OPTIONS = ReadOptions(types={"day": "date:dmy:19xx", "code": "nominal"}, missing={"code": ("9",)})


@pytest.fixture
def dialog(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(read_options, "MOST_COLUMNS_LISTED", 1)
    (file := tmp_path / "rows.csv").write_text("day,code\n03/04/48,1\n05/06/49,2\n")
    made = read_options.ReadOptionsDialog(None, OPTIONS, read_file(file, OPTIONS, quiet()))
    qtbot.addWidget(made)
    return made


def accepted(qtbot, dialog):
    button = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok)
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    return dialog.options


def test_a_joined_type_stays_and_so_does_that_of_an_unlisted_column(qtbot, dialog):
    assert accepted(qtbot, dialog) == OPTIONS


def test_another_layout_drops_what_was_said_of_the_columns(qtbot, dialog):
    dialog.header.setValue(0)
    assert accepted(qtbot, dialog) == ReadOptions(header_row=0)
