"""Places for exhibits: one with its caption, and several side by side."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QSizePolicy, QSpacerItem, QWidget

from algorithms.core import Exhibit, Explanation, Note, Table, wording
from workbench.gui.exhibits import export
from workbench.gui.exhibits.base import ExhibitWidget, Scope
from workbench.gui.exhibits.registry import widget_for
from workbench.gui.exhibits.table import TableWidget
from workbench.gui.widgets.basic import Combo, Elided, button, caption, column, discard, label, row, split, tip

WIDE_TABLE_COLUMNS = 6  # from here on, a table gets the whole width and its companions go below
LONGEST_NOTE = 360  # characters; the tooltip has the rest
LARGEST_SHARE = 0.72  # of the width, for a table with a companion beside it


class ExhibitSlot(QWidget):
    """One exhibit under its caption, or a sentence that says why there is none."""

    activated = Signal(object)
    resized = Signal()

    def __init__(self, titled: bool = True, aside: bool = False) -> None:
        super().__init__()
        self.widget: ExhibitWidget | None = None
        self._titled, self._aside = titled, aside
        self.title, self._note = Elided(role="heading"), label(role="muted", wrap=True)
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._spacer = QSpacerItem(0, 0, QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self._column = column(self.title, self._note, (self.message, 1), gap=4)
        self._column.insertSpacerItem(1, self._spacer)
        self.setLayout(self._column)
        self.say("")

    def lower_by(self, pixels: int) -> None:
        if pixels != self._spacer.sizeHint().height():
            self._spacer.changeSize(0, pixels, QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
            self._column.invalidate()

    def head_height(self, width: int = 0) -> int:
        """What the title and the note need above the exhibit, at this width or else the present one."""
        title = max(self.title.sizeHint().height(), self.title.minimumHeight())
        lines = (self.title, title), (self._note, self._note.heightForWidth(width or self.width()))
        return sum(height + self._column.spacing() for line, height in lines if not line.isHidden())

    def say(self, message: str) -> None:
        self._drop()
        self.title.hide()
        self._note.hide()
        self.message.setText(message)
        self.message.show()

    def show_exhibit(self, exhibit: Exhibit, scope: Scope) -> ExhibitWidget:
        old = self.widget
        if old and type(old.exhibit) is type(exhibit) and old.scope.source == scope.source:
            old.scope = scope
            if not old.replace_exhibit(exhibit):
                self._drop()
        else:
            self._drop()
        if self.widget is None:
            self.widget = widget_for(exhibit, scope)
            self.widget.is_aside = self._aside
            self.widget.activated.connect(self.activated)
            self._column.addWidget(self.widget, 1)
        note = "" if isinstance(exhibit, Note) else exhibit.note
        self.title.setText(exhibit.title)
        self.title.setVisible(self._titled and bool(exhibit.title))
        self._note.setText(_first_sentences(note))
        self._note.setToolTip(tip(note) if len(note) > LONGEST_NOTE else "")
        self._note.setVisible(bool(note))
        self.message.hide()
        return self.widget

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def _drop(self) -> None:
        if self.widget is not None:
            self._column.removeWidget(self.widget)
            discard(self.widget)
        self.widget = None


class ExhibitPanel(QWidget):
    """The first exhibit, and beside or below it one of the others, which a box chooses between."""

    activated = Signal(object)

    def __init__(self, titled: bool = False, shares: tuple[int, int] = (3, 2), stacked: bool = False) -> None:
        super().__init__()
        self._stacked = stacked
        self._sizes = [1000 * share for share in shares]
        self.main, self.side = ExhibitSlot(titled), ExhibitSlot(titled=False, aside=True)
        self._wanted: int | None = None  # the first exhibit's own width, or its height if it is above
        self._others: Sequence[Exhibit] = ()
        self._scope: Scope | None = None
        self._explanation: Explanation | None = None
        self._side_title, self._side_choice = Elided(role="heading"), Combo("Beside", widest=320)
        self._side_choice.currentIndexChanged.connect(self._show_side)
        self._side_pane = QWidget(visible=False)
        self._side_pane.setLayout(column(row(self._side_title, self._side_choice, None), (self.side, 1), gap=4))
        for title in (self.main.title, self._side_title):  # level with the box that may stand in their place
            title.setMinimumHeight(self._side_choice.sizeHint().height())
        self._splitter = split((self.main, shares[0]), (self._side_pane, shares[1]))
        self.setLayout(column(self._splitter))
        self.main.activated.connect(self.activated)
        for slot in (self.main, self.side):
            slot.resized.connect(self._level)

    def say(self, message: str) -> None:
        self.main.say(message)
        self.side.say("")
        self._side_pane.hide()
        self._level()

    def show_exhibits(self, exhibits: Sequence[Exhibit], scope: Scope) -> None:
        if not exhibits:
            self.say("There is nothing to show here.")
            return
        first, self._others, self._scope = exhibits[0], exhibits[1:], scope
        widget = self.main.show_exhibit(first, scope)
        widget.show_explanation(self._explanation)
        titles, kept = [other.title for other in self._others], self._side_choice.currentIndex()
        self._side_choice.fill(titles, kept if len(titles) == self._side_choice.count() else 0)
        self._side_choice.setVisible(len(titles) > 1)
        self._side_title.setVisible(len(titles) == 1)
        self._side_title.setText(titles[0] if titles else "")
        self._show_side()
        columns = len(first.columns) if isinstance(first, Table) else 0
        is_cramped = isinstance(widget, TableWidget) and widget.whole_width() > LARGEST_SHARE * self.width()
        wide = columns >= WIDE_TABLE_COLUMNS or (columns == WIDE_TABLE_COLUMNS - 1 and is_cramped and self.isVisible())
        orientation = Qt.Orientation.Vertical if wide or self._stacked else Qt.Orientation.Horizontal
        earlier = self._wanted
        self._wanted = widget.wanted_height() if orientation == Qt.Orientation.Vertical else widget.wanted_width()
        if orientation != self._splitter.orientation() or self._side_pane.isHidden() or self._wanted != earlier:
            self._splitter.setOrientation(orientation)
            self._side_pane.setVisible(bool(self._others))
            self._splitter.setSizes(self._first_sizes())
        self._side_pane.setVisible(bool(self._others))
        self._level()

    def show_explanation(self, explanation: Explanation | None) -> None:
        self._explanation = explanation
        if self.main.widget:
            self.main.widget.show_explanation(explanation)

    def _first_sizes(self) -> list[int]:
        share, room = self._sizes[0] / sum(self._sizes), max(self.width(), 1)
        if self._splitter.orientation() == Qt.Orientation.Vertical:
            if self._wanted is not None:
                share = min(share, (self._wanted + self.main.head_height(room)) / max(self.height(), 1))
        elif self._wanted is not None:
            share = min(max(self._wanted / room, 0.36), LARGEST_SHARE)
            if isinstance(self.side.widget, TableWidget) and share <= 0.6:  # a larger one needs all that it asks for
                share = min(share, max(1 - self.side.widget.whole_width() / room, 0.36))
        elif isinstance(self.side.widget, TableWidget):  # up to a half, to show all its columns
            share = min(share, max(1 - self.side.widget.whole_width() / room, 0.5))
        return [round(5000 * share), round(5000 * (1 - share))]

    def _show_side(self) -> None:
        if self._others and self._scope:
            self.side.show_exhibit(self._others[self._side_choice.currentIndex()], self._scope)
        else:
            self.side.say("")
        self._level()

    def _level(self) -> None:
        """Exhibits side by side start at the same height, unless that would waste much of it."""
        lower = 0
        if self.side.widget and self._splitter.orientation() == Qt.Orientation.Horizontal:
            lower = self._side_title.minimumHeight() + 4 + self.side.head_height() - self.main.head_height()
            lower *= abs(lower) <= min(2.5 * self.fontMetrics().height(), self.height() / 10)
        self.main.lower_by(max(lower, 0))
        self.side.lower_by(max(-lower, 0))


def _first_sentences(note: str) -> str:
    shown = wording.shorten(note, LONGEST_NOTE)
    whole, stop, _ = shown.rpartition(". ")
    return f"{whole}. …" if stop and len(note) > LONGEST_NOTE else shown


def exhibits_on_show(within: QWidget) -> list[ExhibitWidget]:
    """The one with the focus first, then pictures, then the larger."""
    focus = QApplication.focusWidget()
    shown = [widget for widget in within.findChildren(ExhibitWidget) if widget.isVisibleTo(within)]

    def rank(widget: ExhibitWidget) -> tuple[bool, bool, int]:
        focused = focus is not None and (widget is focus or widget.isAncestorOf(focus))
        return focused, widget.is_picture, widget.width() * widget.height()

    return sorted(shown, key=rank, reverse=True)


def export_button(within: QWidget) -> QPushButton:
    """Offers whatever is on show in that widget when it is pressed."""
    made = button("Export", icon="export", help="Save or copy the picture or its numbers (Ctrl+E)")
    menu = QMenu(made)

    def fill() -> None:
        menu.clear()
        shown = exhibits_on_show(within)
        if not shown:
            menu.addAction("Nothing to export yet").setEnabled(False)
            return
        export.fill_menu(menu, shown[0])
        menu.addSeparator()
        for other in shown[1:]:
            export.fill_menu(menu.addMenu(caption(other.accessibleName())), other)

    menu.aboutToShow.connect(fill)
    made.setMenu(menu)
    return made
