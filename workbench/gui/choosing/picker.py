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

from algorithms.core.options import Configurable
from algorithms.registry import RECOMMENDED
from workbench.gui.exhibits.cells import Index
from workbench.gui.theme import colours, theme
from workbench.gui.widgets.basic import column, named, tip

Entry = type[Configurable]

_HELP = Qt.ItemDataRole.AccessibleDescriptionRole
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Picker(QFrame):
    picked = Signal(object)

    def __init__(
        self, parent: QWidget, entries: Sequence[Entry], objection: Callable[[Entry], str], current: str
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._entries = {entry.__name__: entry for entry in entries}
        self._objections = {name: objection(entry) for name, entry in self._entries.items()}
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
        self.setLayout(column(self.search, self.list, margin=6, gap=6))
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
        words, family = text.casefold().split(), None
        best: tuple[int, QListWidgetItem] | None = None
        for heading, name in self._listing(with_recommended=not words):
            entry = self._entries[name]
            names = [each.casefold() for each in (name, *entry.aliases)]
            if not all(word in f"{' '.join(names)} {entry.summary()} {entry.family}".casefold() for word in words):
                continue
            if heading != family:
                family = heading
                QListWidgetItem(family, self.list).setFlags(Qt.ItemFlag.NoItemFlags)
            item = QListWidgetItem(name, self.list)
            item.setData(_HELP, self._objections[name] or entry.summary())
            item.setToolTip(tip(entry.summary() + (f"\nIn Weka: {', '.join(entry.aliases)}" if entry.aliases else "")))
            typed = "".join(words)
            closeness = max((each == typed) + each.startswith(typed) + (typed in each) for each in names)
            if self._objections[name]:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            elif best is None or closeness > best[0]:
                best = closeness, item
        if best:
            self.list.setCurrentItem(best[1])

    def _listing(self, with_recommended: bool) -> list[tuple[str, str]]:
        """Each name with its heading. A recommended learner is listed in its family too."""
        listed = [(entry.family, name) for name, entry in self._entries.items()]
        if not with_recommended:
            return listed
        suited = [name for name in RECOMMENDED if name in self._entries and not self._objections[name]]
        return [*(("Recommended", name) for name in suited), *listed]

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item is not None and item.flags() & Qt.ItemFlag.ItemIsEnabled:
            entry = self._entries[item.text()]
            self.hide()
            self.picked.emit(entry)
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
