"""Plain controls and layouts. Text given to them stays text, whatever markup it holds."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from algorithms.core import wording
from workbench.gui.theme import icon, theme

Widget = TypeVar("Widget", bound=QWidget)

GAP = 8
Item = (
    QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
)  # a pair stretches, a number is a gap, None a spring


def tip(text: str) -> str:
    """For a tooltip, which Qt would read as markup."""
    return f'<p style="white-space:pre-wrap">{html.escape(text[:3000])}</p>' if text else ""


def caption(text: str) -> str:
    """For a button, tab or menu item, where & would mark a shortcut."""
    return wording.shorten(text, 80).replace("&", "&&")


def named(widget: Widget, name: str) -> Widget:
    """With the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles are "muted", "error", "heading", "figure" and "title"."""
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    return made


class Elided(QLabel):
    """One line that gives way when room is short; its tooltip has the whole."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(wording.shorten(text, 400))
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(40, self.sizeHint().width()), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), shown)


class _ThemedIcon(QObject):
    def __init__(self, button: QAbstractButton, name: str) -> None:
        super().__init__(button)
        self._button, self._name = button, name
        theme().changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        self._button.setIcon(icon(self._name, "#FFFFFF" if self._button.property("role") == "primary" else None))


def button(
    text: str, action: Callable[[], object] | None = None, *, icon: str = "", role: str = "", help: str = ""
) -> QPushButton:
    """Roles are "primary" and "flat"."""
    made = QPushButton((" " if icon else "") + caption(text), autoDefault=False)  # Qt leaves no gap after an icon
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    _dress(made, text, action, icon, role, help)
    return made


def ok_and_cancel(accept: Callable[[], object], reject: Callable[[], object]) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(accept)
    buttons.rejected.connect(reject)
    return buttons


def icon_button(icon: str, name: str, action: Callable[[], object] | None = None, role: str = "flat") -> QToolButton:
    made = QToolButton()
    _dress(made, name, action, icon, role, name)
    return made


def _dress(
    made: QAbstractButton, name: str, action: Callable[[], object] | None, icon: str, role: str, help: str
) -> None:
    made.setProperty("role", role)
    made.setAccessibleName(name)
    made.setToolTip(tip(help))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        _ThemedIcon(made, icon)
    if action:
        made.clicked.connect(lambda: action())


class Combo(QComboBox):
    """Not as wide as its longest item, and deaf to a wheel that is only scrolling past."""

    def __init__(self, name: str, items: Iterable[str] = (), widest: int = 220) -> None:
        super().__init__(maxVisibleItems=20)
        self._widest = widest
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.currentIndexChanged.connect(self._show_meaning)
        self.fill(items)

    def fill(self, items: Iterable[str], current: int = 0) -> None:
        """Sends no signal."""
        blocked = self.blockSignals(True)
        self.clear()
        self.addItems([wording.shorten(item, 100) for item in items])
        self.setCurrentIndex(current)
        self.blockSignals(blocked)
        self.view().setMinimumWidth(min(self._text_width() + 40, 600))
        self.updateGeometry()

    def explain(self, meanings: Iterable[str]) -> None:
        """What each item means. It shows when the item is pointed at, in the list or in the closed box."""
        for place, meaning in enumerate(meanings):
            self.setItemData(place, tip(meaning), Qt.ItemDataRole.ToolTipRole)
        self._show_meaning()

    def _show_meaning(self) -> None:
        if (meaning := self.currentData(Qt.ItemDataRole.ToolTipRole)) is not None:
            self.setToolTip(meaning)

    def sizeHint(self) -> QSize:
        return QSize(min(self._text_width() + 42, round(self._widest * theme().scale)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(80, 1000))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and not self.hasFocus():
            event.ignore()
            return False
        return super().event(event)

    def _text_width(self) -> int:
        measure = self.fontMetrics().horizontalAdvance
        return max((measure(self.itemText(i)) for i in range(min(self.count(), 200))), default=30)


def row(*items: Item, margin: int = 0, gap: int = GAP) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, margin, gap)
    return layout


def column(*items: Item, margin: int = 0, gap: int = GAP) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, margin, gap)
    return layout


def _fill(layout: QBoxLayout, items: Iterable[Item], margin: int, gap: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)


def boxed(layout: QLayout, role: str = "") -> QFrame:
    """The layout as a widget. The role "card" gives it the ground and border of a table."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def split(*parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Panes with their shares of the room."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(GAP)
    for place, (widget, share) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, share)
    splitter.setSizes([1000 * share for _, share in parts])
    return splitter


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
        elif inner := item.layout():
            clear(inner)


def discard(widget: QWidget) -> None:
    """Its focus stays in the neighbourhood. Qt would pass it to the window's first control, the Target box."""
    focus, parent = widget.window().focusWidget(), widget.parentWidget()
    if parent is not None and focus is not None and (focus is widget or widget.isAncestorOf(focus)):
        parent.setFocus()
    widget.hide()
    widget.deleteLater()


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet reads."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def separate_window(parent: QWidget, content: QWidget, title: str, share: float = 0.8) -> QWidget:
    """A window beside the main one, at that share of its size. Esc closes it."""
    window = QDialog(parent.window(), Qt.WindowType.Window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.setWindowTitle(f"{wording.shorten(title)} – Kauri")
    window.setLayout(column(content, margin=10))
    window.resize(parent.window().size() * share)
    window.show()
    return window
