"""Change how a file is read: separator, encoding, header row, sheet and the columns' types."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from algorithms.core import KauriError, Remedy, wording
from kauri_io.reading import SEPARATORS, Reading, ReadOptions
from kauri_io.type_names import TYPES
from workbench.gui.widgets.basic import Combo, boxed, column, label, named, ok_and_cancel

ENCODINGS = [
    "utf-8",
    "utf-16",
    "utf-16-le",
    "cp1252",
    "cp1250",
    "cp1251",
    "iso-8859-15",
    "mac-roman",
    "cp850",
    "shift_jis",
    "gb18030",
]
MOST_COLUMNS_LISTED = 300
REREAD = "Change how it is read…"


class ReadOptionsDialog(QDialog):
    """An empty box means that Kauri works it out. Without a `reading`, the file could not be read so far."""

    def __init__(self, parent: QWidget, options: ReadOptions, reading: Reading | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("How to read the file")
        self.options = options
        found = SEPARATORS.get(reading.separator or "", reading.separator) if reading else None
        self.separator = _open_box(
            "Separator", list(SEPARATORS.values()), SEPARATORS.get(options.separator or "", options.separator), found
        )
        self.encoding = _open_box("Encoding", ENCODINGS, options.encoding, reading.encoding if reading else None)
        sheet = None if options.sheet is None else str(options.sheet)
        self.sheet = _open_box(
            "Sheet", list(reading.sheets if reading else ()), sheet, reading.sheet if reading else None
        )
        self.header = named(QSpinBox(minimum=-1, maximum=10**6), "Header row")
        self.header.setSpecialValueText("automatic")
        self.header.setValue(-1 if options.header_row is None else options.header_row)
        self.types: dict[str, Combo] = {}
        self._complaint, form = label(role="error", wrap=True), QFormLayout()
        if reading is None or not reading.sheets:
            form.addRow("Separator", self.separator)
            form.addRow("Encoding", self.encoding)
        if reading is None or reading.sheets:
            form.addRow("Sheet", self.sheet)
        form.addRow("Header row (0: none)", self.header)
        self.keep_rows = QCheckBox("Keep every row, also totals, notes and units")
        self.keep_rows.setChecked(options.keep_rows)
        form.addRow(self.keep_rows)
        buttons = ok_and_cancel(self._check, self.reject)
        types = [label("Types", "heading"), self._type_list(reading)] if reading else []
        self.setLayout(column(form, *types, self._complaint, buttons, margin=14))
        self.setMinimumWidth(460)

    def _type_list(self, reading: Reading) -> QWidget:
        form, scroller = QFormLayout(), QScrollArea(widgetResizable=True)
        for attribute in reading.data.schema.attributes[:MOST_COLUMNS_LISTED]:
            forced = self.options.types.get(attribute.name)
            offered = self._offered_types(attribute.name)
            box = Combo(attribute.name, ["automatic" if forced else f"automatic ({attribute.kind})", *offered.values()])
            box.setCurrentIndex(list(offered).index(forced) + 1 if forced else 0)
            self.types[attribute.name] = box
            form.addRow(label(wording.shorten(attribute.name, 34)), box)
        scroller.setWidget(boxed(form))
        return scroller

    def _offered_types(self, name: str) -> dict[str, str]:
        """With the column's present type, which remedies may have joined from several, as in date:dmy:19xx."""
        forced = self.options.types.get(name)
        return TYPES | {forced: forced} if forced and forced not in TYPES else TYPES

    def _chosen_types(self) -> dict[str, str]:
        types = {name: text for name, text in self.options.types.items() if name not in self.types}
        for name, box in self.types.items():
            if box.currentIndex():
                types[name] = list(self._offered_types(name))[box.currentIndex() - 1]
        return types if self.types else {}  # a type may be why the file could not be read

    def _check(self) -> None:
        try:
            changed = replace(
                self.options,
                separator=self.separator.currentText() or None,
                encoding=self.encoding.currentText().strip() or None,
                sheet=self.sheet.currentText() or None,
                header_row=None if self.header.value() < 0 else self.header.value(),
                keep_rows=self.keep_rows.isChecked(),
            )
        except KauriError as error:
            self._complaint.setText(str(error))
            return
        # With another layout the columns have other names, so what was said of them no longer applies.
        same_columns = (
            replace(changed, encoding=self.options.encoding, keep_rows=self.options.keep_rows) == self.options
        )
        if same_columns:
            self.options = replace(changed, types=self._chosen_types())
        else:
            self.options = replace(changed, types={}, missing={}, swap_dates=())
        self.accept()


def _open_box(name: str, offers: list[str], given: str | None, found: str | None) -> QComboBox:
    box, line = named(QComboBox(editable=True), name), QLineEdit()
    line.setPlaceholderText(f"automatic ({found})" if found and not given else "automatic")
    box.setLineEdit(line)
    box.addItems(offers)
    box.setCurrentIndex(-1)
    box.setEditText(given or "")
    return box


def mended_options(
    parent: QWidget, options: ReadOptions, reading: Reading | None, remedy: Remedy | None = None
) -> ReadOptions | None:
    """It asks, unless the remedy says what to set. None if the user cancels."""
    if remedy and remedy.value is not None:
        return options.mended(remedy)
    dialog = ReadOptionsDialog(parent, options, reading)
    answer = dialog.options if dialog.exec() else None
    dialog.deleteLater()
    return answer
