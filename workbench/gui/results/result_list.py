"""The list of results, finished and to come."""

import sys
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from algorithms.core import wording
from workbench.gui.context import Context
from workbench.gui.exhibits.cells import Index
from workbench.gui.results import actions, menu
from workbench.gui.results.measure_choice import MeasureChoice
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import button, column, icon_button, label, named, row, tip
from workbench.state.help import short_notation
from workbench.state.result_groups import grouped
from workbench.state.results import Result, steps_text

_LINES = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class _Lines:
    number: int
    name: str
    score: str = ""
    details: str = ""
    steps: str = ""
    heading: str = ""  # the data's name, above the first result of a group


class ResultList(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._filling = context, False
        self.list = named(QListWidget(), "Results")
        self.list.setWhatsThis(
            "Results\n\nEvery run stays here. Ctrl+click several to compare them; right-click for more."
        )
        self.list.setItemDelegate(_ResultPainter(self.list))
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._open_menu)
        self.list.itemSelectionChanged.connect(self._selected)
        self.list.installEventFilter(self)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(lambda: menu.fill_menu(self._menu, context, self))
        more = icon_button(
            "more", "Save, load, rename and more", lambda: self._menu.popup(more.mapToGlobal(more.rect().bottomLeft()))
        )
        self.score_button = button(
            "Score a file", self._score, role="flat", help="Predict a file's rows with this model"
        )
        self.measure = MeasureChoice(context, self)
        heading = row(label("Results", "heading"), None, self.score_button, more, gap=0)
        self.setLayout(column(heading, self.list, self.measure, gap=3))
        self._clock = QTimer(self, interval=250)
        self._clock.timeout.connect(self._show_progress)
        context.results_changed.connect(self._fill)
        context.measures_changed.connect(self._fill)
        context.chosen_changed.connect(self._show_chosen)
        self._fill()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key()
        acts = {Qt.Key.Key_Delete.value: actions.delete, Qt.Key.Key_F2.value: actions.rename}
        if sys.platform == "darwin":  # its key "delete" is Backspace
            acts[Qt.Key.Key_Backspace.value] = actions.delete
        act = acts.get(pressed)
        if act and self._context.result:
            act(self._context, self, self._context.result)
        return act is not None

    def _items(self) -> dict[int, QListWidgetItem]:
        items = (self.list.item(place) for place in range(self.list.count()))
        return {item.data(_LINES).number: item for item in items}

    def _fill(self) -> None:
        self._filling, scrolled = True, self.list.verticalScrollBar().value()
        self.list.clear()
        for heading, members in grouped(self._context.results).items():
            for result in members:
                self._add(result, heading if result is members[0] else "")
        for number, job in self._context.pending.items():
            item = QListWidgetItem(self.list)
            _set_lines(item, _Lines(number, job.title))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        self.list.verticalScrollBar().setValue(scrolled)
        self._filling = False
        self._show_chosen()
        self._show_progress()

    def _add(self, result: Result, heading: str) -> None:
        item = QListWidgetItem(self.list)
        steps = steps_text(result.learner)
        score = self._context.judged(result).score()
        name = result.brief_name.replace(f", {steps}", "", 1) if steps else result.brief_name
        _set_lines(item, _Lines(result.number, name, score, result.details(with_data=False), steps, heading))
        item.setText(f"{result.number} {result.brief_name}, {result.details()}, {score}")
        item.setToolTip(tip(f"{short_notation(result.model.origin.learner)}\n{result.details()}"))

    def _show_progress(self) -> None:
        pending, items = self._context.pending, self._items()
        for number in pending.keys() & items.keys():
            job = pending[number]
            stage = "waiting" if job.started_at is None else job.progress.stage or "running"
            done = "" if job.started_at is None else f"{job.progress.fraction:.0%} done"
            _set_lines(items[number], _Lines(number, job.title, done, stage))
        if pending:
            self._clock.start()
        else:
            self._clock.stop()

    def _show_chosen(self) -> None:
        chosen, items = [result.number for result in self._context.chosen], self._items()
        self.score_button.setEnabled(menu.SCORE.is_possible(self._context))
        if {number for number, item in items.items() if item.isSelected()} != set(chosen):
            self._filling = True
            for number, item in items.items():
                item.setSelected(number in chosen)
            if chosen and chosen[0] in items:
                self.list.setCurrentItem(items[chosen[0]], QItemSelectionModel.SelectionFlag.NoUpdate)
            self._filling = False

    def _selected(self) -> None:
        """The one that was clicked last comes first, so it is the one that is saved and shown."""
        if self._filling:
            return
        items = self._items()
        chosen = [result for result in self._context.results if items[result.number].isSelected()]
        if chosen:
            self._context.choose(sorted(chosen, key=lambda result: items[result.number] is not self.list.currentItem()))
        else:
            self._show_chosen()

    def _open_menu(self, point: QPoint) -> None:
        self._menu.popup(self.list.viewport().mapToGlobal(point))

    def _score(self) -> None:
        if self._context.result:
            actions.score_file(self._context, self, self._context.result)


def _set_lines(item: QListWidgetItem, lines: _Lines) -> None:
    item.setText(f"{lines.number} {lines.name}, {lines.details}, {lines.score}")
    item.setData(_LINES, lines)


def _heading_height(lines: _Lines, line: int) -> int:
    return line + 6 if lines.heading else 0


class _ResultPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines, line = index.data(_LINES), option.fontMetrics.height()
        return QSize(100, _heading_height(lines, line) + (3 if lines.steps else 2) * line + 11)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        lines, ink, metrics = index.data(_LINES), colours(), option.fontMetrics
        line, indent = metrics.height(), metrics.horizontalAdvance("00") + 12
        band = _heading_height(lines, line)
        area = option.rect.adjusted(0, band, 0, 0)
        finished, bold = bool(index.flags() & Qt.ItemFlag.ItemIsSelectable), QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)

        def write(text: str, left: int, top: int, right: int, colour: str, flush_right: bool = False) -> None:
            place = QRect(area.left() + left, area.top() + top, right - left, line)
            side = Qt.AlignmentFlag.AlignRight if flush_right else Qt.AlignmentFlag.AlignLeft
            painter.setPen(QColor(colour))
            shown = painter.fontMetrics().elidedText(
                wording.shorten(text, 200), Qt.TextElideMode.ElideRight, place.width()
            )
            painter.drawText(place, side, shown)

        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(ink.selected))
        painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(ink.faint))
        if lines.heading:
            painter.fillRect(QRect(area.left(), area.top() - band, area.width(), band), QColor(ink.faint))
            write(lines.heading, 6, 3 - band, area.width() - 8, ink.text)
        write(lines.steps, indent, 5 + 2 * line, area.width() - 8, ink.muted)
        write(str(lines.number), 0, 5, indent - 7, ink.muted, flush_right=True)
        write(lines.details, indent, 5 + line, area.width() - 8, ink.muted)
        painter.setFont(bold if finished else option.font)
        room = area.width() - 14 - painter.fontMetrics().horizontalAdvance(lines.score)
        write(lines.score, room, 5, area.width() - 8, ink.text if finished else ink.muted, flush_right=True)
        painter.setFont(option.font)
        write(lines.name, indent, 5, room, ink.text)
        painter.restore()
