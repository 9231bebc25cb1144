"""One page of the manual. It loads nothing but the manual's own pictures, and follows no link by itself."""

from itertools import dropwhile

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QTextBlock, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from workbench.gui.manual.styling import blocks_of, shade_row, style
from workbench.gui.theme import PAPER, colours
from workbench.state import manual

MARGIN = 22
MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.page = manual.CONTENTS.page  # links and pictures are relative to it
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # pictures are scaled to the rest
        self.document().setUndoRedoEnabled(False)

    def show_markdown(self, page: str, text: str) -> None:
        self.page = page
        self.clear()
        document = self.document()
        document.setLayoutEnabled(False)
        document.setMarkdown(text, MARKDOWN)
        document.setDocumentMargin(MARGIN)
        style(document)
        document.setLayoutEnabled(True)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        document.documentLayout().blockBoundingRect(document.lastBlock())  # lays it all out, so that it can scroll

    def scroll_to(self, anchor: str, option: str = "") -> None:
        """To a heading. An option's row in the table below it is marked."""

        def is_before(block: QTextBlock) -> bool:
            return not block.blockFormat().headingLevel() or manual.anchor_of(block.text()) != anchor

        blocks = list(dropwhile(is_before, blocks_of(self.document())))
        if not blocks:
            return
        self.setTextCursor(QTextCursor(blocks[0]))
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect().top() - MARGIN // 2)
        for block in blocks if option else []:
            cursor = QTextCursor(block)
            if block.text() == option and (table := cursor.currentTable()):
                shade_row(table, table.cellAt(cursor).row(), colours().selected)
                self.setTextCursor(cursor)
                return

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        place = manual.follow(self.page, QUrl(name).toString())
        picture = QImage.fromData(manual.content_of(place.page)) if place else QImage()
        if picture.isNull():
            picture = QImage(1, 1, QImage.Format.Format_RGB32)  # given nothing, Qt would look for the file itself
            picture.fill(colours().ground)
            return picture
        ratio = self.devicePixelRatioF()
        width = min(picture.width(), self.viewport().width() - 2 * MARGIN - 2)
        picture = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        paper = QImage(picture.size(), QImage.Format.Format_RGB32)  # a drawing's dark lines need it in the dark theme
        paper.fill(PAPER.ground)
        with QPainter(paper) as painter:
            painter.drawImage(0, 0, picture)
        paper.setDevicePixelRatio(ratio)
        return paper
