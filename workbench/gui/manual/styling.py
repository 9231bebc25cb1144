"""Qt reads Markdown into a bare document. This gives it spacing and the theme's colours."""

from collections.abc import Iterator

from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)

from workbench.gui.theme import colours, fixed_font

FULL_WIDTH = QTextLength(QTextLength.Type.PercentageLength, 100)


def blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def style(document: QTextDocument) -> None:
    editing = QTextCursor(document)
    editing.beginEditBlock()
    code_font = fixed_font()
    for block in blocks_of(document):
        _style_block(block)
        _style_text(block, code_font)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _style_table(frame)
    editing.endEditBlock()


def _is_code(block: QTextBlock) -> bool:
    return block.isValid() and block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def _style_block(block: QTextBlock) -> None:
    cursor, form = QTextCursor(block), block.blockFormat()
    if cursor.currentTable():
        return
    if form.headingLevel():
        form.setTopMargin(20 if block.position() else 0)
        form.setBottomMargin(6)
    elif _is_code(block):
        form.setBackground(QColor(colours().faint))
        form.setNonBreakableLines(False)
        form.setTopMargin(0 if _is_code(block.previous()) else 8)
        form.setBottomMargin(0 if _is_code(block.next()) else 8)
    else:
        form.setTopMargin(4)
        form.setBottomMargin(4 if block.textList() else 10)
    cursor.setBlockFormat(form)


def _style_text(block: QTextBlock, code_font: QFont) -> None:
    cursor = QTextCursor(block)
    for span in block.textFormats():
        form = QTextCharFormat(span.format)
        if form.isImageFormat():
            form.setProperty(QTextFormat.Property.ImageMaxWidth, FULL_WIDTH)
        if form.isAnchor():
            form.setForeground(QColor(colours().accent))
            form.setFontUnderline(True)
        if form.fontFixedPitch() or _is_code(block):
            form.setFontFamilies([code_font.family()])
            form.setFontPointSize(code_font.pointSizeF())
        if form != span.format:
            cursor.setPosition(block.position() + span.start)
            cursor.setPosition(block.position() + span.start + span.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(form)


def _style_table(table: QTextTable) -> None:
    form = table.format()
    form.setBorder(1)
    form.setBorderBrush(QColor(colours().line))
    form.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    form.setBorderCollapse(True)
    form.setCellSpacing(0)
    form.setCellPadding(5)
    form.setTopMargin(4)
    form.setBottomMargin(10)
    table.setFormat(form)
    shade_row(table, 0, colours().faint)


def shade_row(table: QTextTable, row: int, colour: str) -> None:
    for column in range(table.columns()):
        cell = table.cellAt(row, column)
        form = cell.format()
        form.setBackground(QColor(colour))
        cell.setFormat(form)
