"""A drawing as an image, or as the bytes of a PNG, SVG or PDF file."""

import re

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from workbench.gui.exhibits.base import Drawing

PIXELS_PER_INCH, CM_PER_INCH = 96, 2.54
MOST_PIXELS, LONGEST_SIDE = 100_000_000, 30_000  # of a PNG; a larger one is given fewer dots per inch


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
    points = drawing.size * (72 / PIXELS_PER_INCH)
    writer = pdf_writer(buffer, QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    _paint(drawing, writer, 1)
    return bytes(buffer.data().data())


def pdf_writer(buffer: QBuffer, page: QPageSize) -> QPdfWriter:
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(PIXELS_PER_INCH)
    writer.setCreator("Kauri")
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    return writer


def _paint(drawing: Drawing, device: QPaintDevice, scale: float) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.scale(scale, scale)
        painter.fillRect(QRectF(0, 0, drawing.size.width() + 1, drawing.size.height() + 1), Qt.GlobalColor.white)
        drawing.paint(painter)
