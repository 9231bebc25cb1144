"""A report on pages of A4, with real text and vector pictures."""

from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import QBuffer, QRectF, QSizeF, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QFont, QPageSize, QPainter, QPdfWriter, QTextDocument

from algorithms.core import Run, wording
from workbench.gui.exhibits.base import Drawing
from workbench.gui.exhibits.picture_formats import PIXELS_PER_INCH, as_image, pdf_writer
from workbench.gui.theme import LIGHT, paper_font
from workbench.state.report.blocks import Block, Heading, Paragraph, Picture, Report
from workbench.state.report.markup import STYLE, WIDTH, fragment
from workbench.views.base.charts import Chart

LEFT, TOP, HEIGHT = 61, 60, 990  # of the text on a page, in pixels
MOST_VECTOR_POINTS = 5000
GAP = 8


def as_pages(report: Report, drawings: Mapping[Picture, Drawing], run: Run) -> bytes:
    buffer = QBuffer()
    writer = pdf_writer(buffer, QPageSize(QPageSize.PageSizeId.A4))
    writer.setTitle(report.title)
    with QPainter(writer) as painter:
        pages = _Pages(writer, painter, report.title)
        for blocks in _kept_together(report.blocks):
            run.check()
            pages.add(blocks, drawings)
    return bytes(buffer.data().data())


def _kept_together(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Headings and paragraphs stay with what they introduce."""
    group: list[Block] = []
    for block in blocks:
        if group and _opens(block) and not isinstance(group[-1], Heading) and not _is_first_example(block, group):
            yield group
            group = []
        group.append(block)
        if not isinstance(block, Heading | Paragraph):
            yield group
            group = []
    if group:
        yield group


def _opens(block: Block) -> bool:
    return isinstance(block, Heading) or (isinstance(block, Paragraph) and block.style == "strong")


def _is_first_example(block: Block, group: list[Block]) -> bool:
    return isinstance(block, Paragraph) and len(group) == 2 and isinstance(group[0], Heading) and not _opens(group[1])


class _Pages:
    def __init__(self, writer: QPdfWriter, painter: QPainter, title: str) -> None:
        self._writer, self._painter, self._title = writer, painter, title
        self._number, self._y = 1, 0.0
        self._font = paper_font()
        self._font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self._footer()

    def add(self, blocks: list[Block], drawings: Mapping[Picture, Drawing]) -> None:
        """Only the last block may be a picture."""
        last, space = blocks[-1], 2 * GAP * isinstance(blocks[0], Heading)
        if not isinstance(last, Picture):
            text = self._document(blocks)
            self._make_room(space, text.size().height())
            self._write(text)
            return
        above, caption, drawing = self._document(blocks[:-1]), self._document([last]), drawings[last]
        scale = min(WIDTH / drawing.size.width(), 0.75 * HEIGHT / drawing.size.height(), 1)
        size, painter = drawing.size * scale, self._painter
        self._make_room(space, above.size().height() + size.height() + caption.size().height() + 2 * GAP)
        if blocks[:-1]:
            self._write(above)
        painter.save()
        painter.translate(LEFT + (WIDTH - size.width()) / 2, TOP + self._y)
        if isinstance(last.exhibit, Chart) and sum(len(each.x) for each in last.exhibit.series) > MOST_VECTOR_POINTS:
            painter.drawImage(QRectF(0, 0, size.width(), size.height()), as_image(drawing, 3 * PIXELS_PER_INCH))
        else:
            painter.scale(scale, scale)
            drawing.paint(painter)
        painter.restore()
        self._y += size.height() + GAP / 2
        self._write(caption)

    def _document(self, blocks: Sequence[Block]) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultFont(self._font)
        document.setDefaultStyleSheet(STYLE)
        document.setDocumentMargin(0)
        document.setUseDesignMetrics(True)
        document.setHtml(f"<body>{''.join(map(fragment, blocks))}</body>")
        document.setTextWidth(WIDTH)
        return document

    def _make_room(self, space: float, height: float) -> None:
        if self._y and self._y + space + height > HEIGHT:
            self._turn()
        if self._y:
            self._y += space

    def _write(self, document: QTextDocument) -> None:
        """What is taller than a page flows on to the next ones, and what is too wide shrinks."""
        scale, height = min(WIDTH / document.size().width(), 1), document.size().height()
        if height * scale > HEIGHT:
            document.setPageSize(QSizeF(WIDTH, HEIGHT / scale))
            height = document.documentLayout().frameBoundingRect(document.rootFrame()).height()
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(context.palette.ColorRole.Text, QColor(LIGHT.text))
        for page in range(document.pageCount()):
            if page:
                self._turn()
            context.clip = QRectF(0, page * HEIGHT / scale, WIDTH / scale, HEIGHT / scale)
            self._painter.save()
            self._painter.translate(LEFT, TOP + self._y - page * HEIGHT)
            self._painter.scale(scale, scale)
            self._painter.setClipRect(context.clip)
            document.documentLayout().draw(self._painter, context)
            self._painter.restore()
        self._y += height * scale - page * HEIGHT + GAP / 2

    def _turn(self) -> None:
        self._writer.newPage()
        self._number, self._y = self._number + 1, 0.0
        self._footer()

    def _footer(self) -> None:
        font, line = QFont(self._font), QRectF(LEFT, TOP + HEIGHT + 20, WIDTH, 20)
        font.setPixelSize(10)
        self._painter.setFont(font)
        self._painter.setPen(QColor(LIGHT.muted))
        self._painter.drawText(line, Qt.AlignmentFlag.AlignLeft, wording.shorten(self._title, 90))
        self._painter.drawText(line, Qt.AlignmentFlag.AlignRight, str(self._number))
