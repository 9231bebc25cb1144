"""The searchable list of learners or filters, under their family headings."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from algorithms.registry import ENTRIES, RECOMMENDED
from workbench.gui.exhibits.cells import Index
from workbench.gui.theme import colours, theme
from workbench.gui.widgets.basic import column, label, named, tip
from workbench.state.searching import Entry, Found, Match, search

_HELP = Qt.ItemDataRole.AccessibleDescriptionRole
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Picker(QFrame):
    """`picked` sends the entry, and the name by which it was found: its own, or one of Weka's."""

    picked = Signal(object, str)

    def __init__(
        self, parent: QWidget, entries: Sequence[Entry], objection: Callable[[Entry], str], current: str
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._entries = entries
        self._objections = {entry: objection(entry) for entry in entries}
        self._found_names: dict[Entry, str] = {}
        self.remark = label(wrap=True)
        self.search = named(QLineEdit(placeholderText="Search by name, Weka's name or purpose"), "Search")
        self.list = named(QListWidget(), "Choices")
        self.list.setItemDelegate(_ChoicePainter(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusProxy(self.search)
        self.list.setMouseTracking(True)
        self.list.itemClicked.connect(self._pick)
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(lambda: self._pick(self.list.currentItem()))
        self.search.installEventFilter(self)
        self.setLayout(column(self.search, self.remark, (self.list, 1), margin=6, gap=6))
        self._fill("")
        for item in self.list.findItems(current, Qt.MatchFlag.MatchExactly)[:1]:
            self.list.setCurrentItem(item)

    def open_under(self, anchor: QWidget) -> None:
        screen, corner = anchor.screen().availableGeometry(), anchor.mapToGlobal(QPoint(0, anchor.height() + 2))
        size = (QSize(800, 540) * theme().scale).boundedTo(screen.size() - QSize(20, 20))
        self.resize(size)
        self.move(min(corner.x(), screen.right() - size.width()), min(corner.y(), screen.bottom() - size.height()))
        self.show()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        steers = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _LIST_KEYS
        if steers:
            QApplication.sendEvent(self.list, event)
        return steers

    def _fill(self, text: str) -> None:
        self.list.clear()
        found = search(self._entries, text) if text.strip() else Found([])
        self.remark.setText(found.remark)
        self.remark.setVisible(bool(found.remark))
        self._found_names = {match.entry: match.name for match in found.matches}
        items: dict[Entry, QListWidgetItem] = {}
        for heading, entries in self._families(found.matches if text.strip() else None).items():
            QListWidgetItem(heading, self.list).setFlags(Qt.ItemFlag.NoItemFlags)
            for entry in entries:
                items.setdefault(entry, self._add_item(entry))
        # If the best match does not suit the data, Enter must not take some other learner in its place.
        best = [match.entry for match in found.matches if match.distance == found.matches[0].distance]
        if suited := [entry for entry in (best or items) if not self._objections[entry]]:
            self.list.setCurrentItem(items[suited[0]])

    def _families(self, matches: Sequence[Match] | None) -> dict[str, list[Entry]]:
        """The family of the best match comes first. Without a search, the recommended learners do."""
        families: dict[str, list[Entry]] = {}
        if matches is None:
            suited = {entry.__name__: entry for entry in self._entries if not self._objections[entry]}
            if recommended := [suited[name] for name in RECOMMENDED if name in suited]:
                families["Recommended"] = recommended
        for entry in self._entries if matches is None else [match.entry for match in matches]:
            families.setdefault(entry.family, []).append(entry)
        return families

    def _add_item(self, entry: Entry) -> QListWidgetItem:
        item, about = QListWidgetItem(entry.__name__, self.list), entry.summary()
        name = self._found_names.get(entry, entry.__name__)
        line = self._objections[entry] or about
        item.setData(_HELP, line if name == entry.__name__ else f"Also called {name}. {line}")
        item.setToolTip(tip(f"{about}\nIn Weka: {', '.join(entry.aliases)}" if entry.aliases else about))
        if self._objections[entry]:
            item.setFlags(Qt.ItemFlag.NoItemFlags)
        return item

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item is not None and item.flags() & Qt.ItemFlag.ItemIsEnabled:
            entry = ENTRIES[item.text()]
            self.hide()
            self.picked.emit(entry, self._found_names.get(entry, entry.__name__))
            self.close()


class _ChoicePainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() + (8 if index.data(_HELP) else 12))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        ink, line, area, states = colours(), index.data(_HELP), option.rect, QStyle.StateFlag
        enabled, font = bool(index.flags() & Qt.ItemFlag.ItemIsEnabled), QFont(option.font)
        painter.save()
        if enabled and option.state & (states.State_Selected | states.State_MouseOver):
            painter.fillRect(area, QColor(ink.selected if option.state & states.State_Selected else ink.hover))
        font.setBold(not line)
        painter.setFont(font)
        painter.setPen(QColor(ink.accent if not line else ink.text if enabled else ink.disabled))
        painter.drawText(
            area.adjusted(18 if line else 8, 0 if line else 6, 0, 0), Qt.AlignmentFlag.AlignVCenter, index.data()
        )
        if line:
            rest = area.adjusted(option.fontMetrics.horizontalAdvance("SequentialCovering") + 44, 0, -6, 0)
            painter.setPen(QColor(ink.muted if enabled else ink.disabled))
            shown = option.fontMetrics.elidedText(line, Qt.TextElideMode.ElideRight, rest.width())
            painter.drawText(rest, Qt.AlignmentFlag.AlignVCenter, shown)
        painter.restore()
