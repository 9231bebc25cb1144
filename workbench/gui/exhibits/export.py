"""Save what is on show: a picture as PNG, SVG or PDF, or its numbers as CSV, a workbook or text."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialog, QDoubleSpinBox, QFormLayout, QMenu, QWidget

from algorithms.core import FileError, KauriError, Note, Run
from kauri_io.files import replacing, write_text
from kauri_io.writing import write_table
from workbench.gui.exhibits.base import Drawing, ExhibitWidget
from workbench.gui.exhibits.picture_formats import CM_PER_INCH, PIXELS_PER_INCH, as_image, as_pdf, as_png, as_svg
from workbench.gui.file_dialogs import Kinds, ask_save
from workbench.gui.settings import Settings
from workbench.gui.widgets.basic import ok_and_cancel

PICTURES: Kinds = {"PNG picture": [".png"], "SVG drawing": [".svg"], "PDF": [".pdf"]}
NUMBERS: Kinds = {"Numbers as CSV": [".csv"], "Excel workbook": [".xlsx"], "Text": [".txt"]}
# By setting: its label, unit, default, least and most.
SIZES = {
    "export/width": ("Width", "cm", 16.0, 5.0, 120.0),
    "export/height": ("Height", "cm", 10.0, 4.0, 120.0),
    "export/dpi": ("Resolution", "dpi", 300.0, 72.0, 1200.0),
}


def export(widget: ExhibitWidget, variant: str = "") -> None:
    context = widget.scope.context
    kinds = {**PICTURES, **NUMBERS} if widget.is_picture else NUMBERS
    kinds = {"Text": [".txt"]} if isinstance(widget.exhibit, Note) else kinds
    file = ask_save(widget, context.settings, "Export", f"{widget.scope.stem}-{widget.exhibit.title}", kinds)
    if file:
        try:
            export_to(widget, file, variant)
        except KauriError as error:
            context.banner.fail(error)


def export_to(widget: ExhibitWidget, file: str, variant: str = "") -> None:
    """In the format of the file's name. A job paints and writes it."""
    context, exhibit, suffix = widget.scope.context, widget.exhibit, Path(file).suffix.lower()
    _, _, dots_per_inch = _size(context.settings)
    rows, drawing = widget.shown_rows(), None
    if widget.is_picture and suffix in (".png", ".svg", ".pdf"):
        drawing = _drawing(widget, variant)
    elif suffix not in (".csv", ".tsv", ".xlsx", ".txt"):
        endings = ".png, .svg, .pdf, .csv, .xlsx or .txt" if widget.is_picture else ".csv, .xlsx or .txt"
        raise FileError(f"the name must end in {endings}, so that Kauri knows the format.", file)

    def save(run: Run) -> None:
        if drawing is not None:
            painters = {".svg": as_svg, ".pdf": as_pdf}
            picture = painters[suffix](drawing) if suffix in painters else as_png(as_image(drawing, dots_per_inch))
            run.check()
            with replacing(file) as stream:
                stream.write(picture)
        elif suffix == ".txt":
            write_text(file, exhibit.text() + "\n")
        else:
            write_table(exhibit.table(), file, run, rows)

    context.submit("Exporting", save, lambda _: context.said.emit(f"Saved {file}."))


def copy(widget: ExhibitWidget) -> None:
    if widget.is_picture:
        context = widget.scope.context
        drawing = _drawing(widget, "")
        _, _, dots_per_inch = _size(context.settings)

        def painted(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            context.said.emit("Copied the picture.")

        context.submit("", lambda _: as_image(drawing, dots_per_inch), painted, "view")
    elif own_way := getattr(widget, "copy", None):
        own_way()
    else:
        QApplication.clipboard().setText(widget.exhibit.text())
        widget.scope.context.said.emit("Copied the text.")


def fill_menu(menu: QMenu, widget: ExhibitWidget) -> None:
    for variant in widget.variants:
        menu.addAction(f"Save picture: {variant.lower()}…", partial(export, widget, variant))
    if not widget.variants:
        menu.addAction("Save picture or numbers…" if widget.is_picture else "Save as a file…", lambda: export(widget))
    menu.addAction("Copy to the clipboard", lambda: copy(widget))
    if widget.is_picture:
        menu.addAction("Picture size…", lambda: _ask_size(widget, widget.scope.context.settings))


def _size(settings: Settings) -> list[float]:
    return [settings.number(key, *limits) for key, (_, _, *limits) in SIZES.items()]


def _drawing(widget: ExhibitWidget, variant: str) -> Drawing:
    width, height, _ = _size(widget.scope.context.settings)
    size = QSizeF(width, height) * (PIXELS_PER_INCH / CM_PER_INCH)
    return widget.drawing(size, variant or next(iter(widget.variants), ""))


def _ask_size(parent: QWidget, settings: Settings) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Picture size")
    form, boxes = QFormLayout(dialog), {}
    for (key, (name, unit, _, low, high)), value in zip(SIZES.items(), _size(settings), strict=True):
        boxes[key] = QDoubleSpinBox(suffix=f" {unit}", decimals=int(unit == "cm"), minimum=low, maximum=high)
        boxes[key].setValue(value)
        form.addRow(name, boxes[key])
    buttons = ok_and_cancel(dialog.accept, dialog.reject)
    form.addRow(buttons)
    if dialog.exec():
        for key, box in boxes.items():
            settings.set(key, box.value())
    dialog.deleteLater()
