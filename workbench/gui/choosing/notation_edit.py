"""A line of notation, with completion, and its fault underlined while it is typed."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QStringListModel, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCompleter, QLineEdit

from algorithms.core.notation import MOST_CHARACTERS
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import restyle
from workbench.state.completion import completions


class CompletingEdit(QLineEdit):
    """`suggest` gets the text before the cursor. It gives where the last word starts, and what that could become."""

    def __init__(self, suggest: Callable[[str], tuple[int, list[str]]]) -> None:
        super().__init__(maxLength=MOST_CHARACTERS)
        self._suggest = suggest
        self._fault: tuple[int, int] | None = None
        self._word_start = 0
        self._offers = QStringListModel(self)
        self._completer = QCompleter(self._offers, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._complete)
        self.textEdited.connect(self._offer)

    def mark(self, fault: tuple[int, int] | None) -> None:
        self._fault = fault
        restyle(self, "wrong", fault is not None)
        self.update()

    def event(self, event: QEvent) -> bool:
        """With no typing to take back, Undo and Redo are the window's."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if (event.matches(keys.Undo) and not self.isUndoAvailable()) or (
                event.matches(keys.Redo) and not self.isRedoAvailable()
            ):
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        if popup and popup.isVisible() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab):
            if popup.currentIndex().isValid():
                event.ignore()  # the completer takes it
                return
            popup.hide()
        super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._fault is None:
            return
        measure, text = self.fontMetrics().horizontalAdvance, self.text()
        origin = self.cursorRect().center().x() + 1 - measure(text[: self.cursorPosition()])
        left, right = (min(max(origin + measure(text[:end]), 4), self.width() - 4) for end in self._fault)
        wave = [QPointF(x, self.height() - 4 - x % 4 // 2 * 2) for x in range(left, max(right, left + 6), 2)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().error), 1.2))
            painter.drawPolyline(wave)

    def _offer(self) -> None:
        before = self.text()[: self.cursorPosition()]
        self._word_start, offers = self._suggest(before)
        self._offers.setStringList(offers)
        popup = self._completer.popup()
        if popup and offers:
            area = self.cursorRect()
            area.setWidth(popup.sizeHintForColumn(0) + 40)
            self._completer.complete(area)
        elif popup:
            popup.hide()

    def _complete(self, offer: str) -> None:
        text, start = self.text(), self._word_start
        rest = re.sub(r'^[\w-]*"' if offer.startswith('"') else r"^\w*", "", text[self.cursorPosition() :])
        offer = offer.removesuffix("()") if rest.startswith("(") else offer
        self.setText(text[:start] + offer + rest)
        self.setCursorPosition(start + len(offer) - offer.endswith("()"))
        self.textEdited.emit(self.text())


class NotationEdit(CompletingEdit):
    def __init__(self, attribute_names: Callable[[], Sequence[str]], top: type) -> None:
        super().__init__(lambda before: completions(before, attribute_names(), top))
