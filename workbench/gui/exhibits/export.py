"""Save what is on show: a picture as PNG, SVG or PDF, or its numbers as CSV, a workbook or text."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QMenu, QWidget

from algorithms.core import FileError, KauriError, Note, Run
from kauri_io.files import replacing, write_text
from kauri_io.writing import write_table
from workbench.gui.exhibits.base import Drawing, ExhibitWidget
from workbench.gui.file_dialogs import Kinds, ask_save
from workbench.gui.settings import Settings

PIXELS_PER_INCH, CM_PER_INCH = 96, 2.54
MOST_PIXELS, LONGEST_SIDE = 100_000_000, 30_000  # of a PNG; a larger one is given fewer dots per inch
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
    dots_per_inch, rows, drawing = _size(context.settings)[2], widget.shown_rows(), None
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
        drawing, dots_per_inch = _drawing(widget, ""), _size(context.settings)[2]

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


def as_image(drawing: Drawing, dots_per_inch: float) -> QImage:
    width, height = drawing.size.width(), drawing.size.height()
    scale = min(
        dots_per_inch / PIXELS_PER_INCH, (MOST_PIXELS / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height)
    )
    image = QImage((drawing.size * scale).toSize().expandedTo(QSizeF(1, 1).toSize()), QImage.Format.Format_RGB32)
    _paint(drawing, image, scale)
    # Only now, or else text in points would be scaled twice.
    dots_per_metre = round(scale * PIXELS_PER_INCH * 100 / CM_PER_INCH)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(drawing: Drawing) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(PIXELS_PER_INCH)
    generator.setSize(drawing.size.toSize())
    generator.setViewBox(QRectF(0, 0, drawing.size.width(), drawing.size.height()))
    generator.setTitle("Kauri")
    generator.setDescription("")
    _paint(drawing, generator, 1)
    # Without a fallback, a reader that lacks the font would take a serif one of other widths.
    return re.sub(rb'font-family="([^"]*)"', b"font-family=\"'\\1', sans-serif\"", bytes(buffer.data().data()))


def as_pdf(drawing: Drawing) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(PIXELS_PER_INCH)
    writer.setCreator("Kauri")
    points = drawing.size * (72 / PIXELS_PER_INCH)
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    _paint(drawing, writer, 1)
    return bytes(buffer.data().data())


def _paint(drawing: Drawing, device: QPaintDevice, scale: float) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.scale(scale, scale)
        painter.fillRect(QRectF(0, 0, drawing.size.width() + 1, drawing.size.height() + 1), Qt.GlobalColor.white)
        drawing.paint(painter)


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
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    if dialog.exec():
        for key, box in boxes.items():
            settings.set(key, box.value())
    dialog.deleteLater()
