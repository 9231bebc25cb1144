"""A sortable, searchable table whose rows join the shared selection."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QLineEdit, QTableView

from algorithms.core import Bools, Column, Exhibit, Ints, Run, Table, wording
from kauri_io.formulas import inert
from workbench.gui.exhibits.base import ExhibitWidget, Scope
from workbench.gui.exhibits.cells import PADDING, CellPainter, Rows, is_words, wrapped
from workbench.gui.widgets.basic import column as stacked
from workbench.gui.widgets.basic import label, named, row
from workbench.views.base.table_order import rows_with, sorted_rows

MOST_CELLS_COPIED = 200_000
SENTENCE = 45  # characters; longer text keeps more of its width, and wraps
MOST_LINES = 3
MOST_ROWS_FITTED = 250
FEW_ROWS = 15  # such a table has room to wrap short texts too
MEASURED_CELLS = 1500
SEARCHABLE_FROM = 30  # rows; a shorter table shows Find only when asked
ROOM_FOR_FIND = 18  # lines of text; and so does one with less height, unless it has a line of tools anyway


class _View(QTableView):
    resized = Signal()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Called from Python, the painting waits for a busy worker once and not at every cell.
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


class TableWidget(ExhibitWidget):
    """`activated` and `current_changed` send a row of the exhibit, however it is sorted; -1 is none."""

    current_changed = Signal(int)

    def __init__(self, exhibit: Exhibit, scope: Scope, rows: Callable[[Table, "TableWidget"], Rows] = Rows) -> None:
        super().__init__(exhibit, scope)
        self.rows, self.view = rows(exhibit.table(), self), _View(showGrid=False, wordWrap=False)
        self.search = named(QLineEdit(placeholderText="Find", clearButtonEnabled=True), "Find")
        self.tools = row()  # for an owner's own controls, before Find
        self._count = label(role="muted")
        self._ordering, self._wanted_widths = self.latest(), list[int]()
        self._squeezed = list[int]()  # the columns whose text wraps
        self._only: Callable[[], Bools] | None = None
        self._following = self._finding = False
        self._set_up_view()
        self.search.setMaximumWidth(220)
        self.search.textChanged.connect(self._reorder)
        self._bar = row(self.tools, None, self._count, self.search)
        self.setLayout(stacked(self._bar, self.view, gap=6))
        self.setFocusProxy(self.view)
        self.search.hide()
        self._count.hide()
        self.restyle()
        self.show_selection(own=True)

    def _set_up_view(self) -> None:
        view, header = self.view, self.view.horizontalHeader()
        view.setAccessibleName(self.accessibleName())
        view.verticalHeader().hide()
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.verticalHeader().setMinimumSectionSize(8)
        view.setModel(self.rows)
        view.setItemDelegate(CellPainter(self.rows))
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.setTabKeyNavigation(False)
        view.selectionModel().selectionChanged.connect(self._rows_selected)
        view.activated.connect(lambda index: self.activated.emit(self.rows.row_at(index)))
        view.resized.connect(self._share_width)
        view.resized.connect(self._follow_highlight)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._reorder)

    def selected_rows(self) -> Ints:
        """Of the exhibit, in the order shown."""
        marks = np.zeros(len(self.rows.order), np.bool_)
        chosen = self.view.selectionModel().selection()
        for part in (chosen.at(place) for place in range(chosen.count())):
            marks[part.top() : part.bottom() + 1] = True
        return self.rows.order[marks]

    def shown_rows(self) -> Ints:
        return self.rows.order

    def sort_by(self, key: str) -> None:
        """Rising, if the table has a column with that key."""
        keys = [each.key for each in self.rows.table.columns]
        if key in keys:
            self.view.horizontalHeader().setSortIndicator(keys.index(key), Qt.SortOrder.AscendingOrder)

    def show_only(self, marks: Callable[[], Bools] | None) -> None:
        """`marks` is called in a job."""
        self._only = marks
        self._reorder()

    def wanted_height(self) -> int:
        rows = len(self.rows.table) * self.view.verticalHeader().defaultSectionSize()
        return rows + self.view.horizontalHeader().sizeHint().height() + 18

    def whole_width(self) -> int:
        return sum(self._wanted_widths) + 24

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        table, old = exhibit.table(), self.rows.table
        if [each.title for each in table.columns] != [each.title for each in old.columns]:
            return False
        self.exhibit = exhibit
        self.rows.show(table, self.rows.order if len(table) == len(old) else np.arange(len(table)))
        self.restyle()
        self._reorder()
        return True

    def show_selection(self, own: bool) -> None:
        self.rows.selection = None if own else self.selection
        if not own and (self.rows.table.pick or self.rows.table.row_numbers is not None):
            self._clear_own_selection()
        self.view.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        table, is_tall = self.rows.table, self.height() >= ROOM_FOR_FIND * self.fontMetrics().height()
        worth_a_line = is_tall and len(table) >= SEARCHABLE_FROM and not (table.follows_highlight or self.is_aside)
        self.search.setVisible(self._finding or bool(self.search.text() or self.tools.count()) or worth_a_line)

    def start_find(self) -> bool:
        self._finding = True
        self.search.show()
        self.search.setFocus()
        self.search.selectAll()
        return True

    def copy(self) -> None:
        """The selected rows, or all, as a spreadsheet pastes them."""
        columns, rows = self.rows.table.columns, self.selected_rows()
        rows = rows if len(rows) else self.rows.order
        kept = rows[: MOST_CELLS_COPIED // max(len(columns), 1)].tolist()
        lines = [[each.title for each in columns], *([each.exact_cell(place) for each in columns] for place in kept)]
        QApplication.clipboard().setText(
            "\n".join("\t".join(inert(" ".join(c.split())) for c in line) for line in lines)
        )
        rest = "" if len(kept) == len(rows) else f" of {len(rows):,}; Export saves them all"
        self.scope.context.said.emit(f"Copied {wording.count(len(kept), 'row')}{rest}.")

    def restyle(self) -> None:
        table, font = self.rows.table, QFont(QApplication.font())
        font.setBold(bool(self.rows.stressed))
        metrics = QFontMetrics(font)
        looks = min(max(MEASURED_CELLS // max(len(table.columns), 1), 2), len(table))
        sample = np.linspace(0, len(table) - 1, looks).astype(int).tolist()
        self._wanted_widths = [_width_of(each, sample, metrics) for each in table.columns]
        self._share_width()
        self.view.viewport().update()

    def _share_width(self) -> None:
        """Long text gives way to the figures beside it, takes what room is left, and wraps."""
        table, metrics = self.rows.table, QFontMetrics(QApplication.font())
        wanted = [max(width, self.view.horizontalHeader().minimumSectionSize()) for width in self._wanted_widths]
        widths, letter = wanted.copy(), metrics.averageCharWidth()
        texts = [i for i, each in enumerate(table.columns) if each.style == "text"]
        wordy = sorted(texts, key=lambda i: -wanted[i])[:2]
        least = {i: min(wanted[i], (28 if wanted[i] > SENTENCE * letter else 22) * letter) for i in wordy}
        spare, slack = self.view.viewport().width() - sum(wanted), sum(wanted[i] - least[i] for i in wordy)
        for place in wordy if spare < 0 and slack else ():
            widths[place] -= math.ceil((wanted[place] - least[place]) * min(-spare / slack, 1))
        extra = min(max(spare, 0) // max(len(widths), 1), 36)
        for place, width in enumerate(widths):
            self.view.setColumnWidth(place, width + extra)
        wraps_from = 0 if len(table) <= FEW_ROWS else SENTENCE * letter
        self._squeezed = [i for i in wordy if widths[i] < wanted[i] and wanted[i] > wraps_from]
        self._fit_rows()

    def _fit_rows(self) -> None:
        """In a long table all rows have the height of the longest text, since measuring each would be slow."""
        table, metrics, heights = self.rows.table, QFontMetrics(QApplication.font()), self.view.verticalHeader()
        room = self.view.height() // (min(len(table) + 1, 5) * metrics.height())  # so that several rows show
        widths, is_short = {i: self.view.columnWidth(i) for i in self._squeezed}, len(table) <= MOST_ROWS_FITTED
        longest = max((math.ceil(self._wanted_widths[i] / width) for i, width in widths.items()), default=1)
        heights.setDefaultSectionSize(max(min(longest, MOST_LINES, room), 1) * metrics.height() + 8)
        for place, at in enumerate(self.rows.order.tolist() if is_short else ()):
            lines = (wrapped(table.columns[i].cell(at), metrics, widths[i] - 2 * PADDING, room) for i in widths)
            heights.resizeSection(place, max(map(len, lines), default=1) * metrics.height() + 8)

    def _reorder(self) -> None:
        table, header, text, only = self.rows.table, self.view.horizontalHeader(), self.search.text(), self._only
        by, falling = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def order(run: Run) -> Ints:
            rows = np.flatnonzero(rows_with(table, text, run) & (only() if only else True))
            return sorted_rows(table.columns[by], rows, falling) if 0 <= by < len(table.columns) and len(rows) else rows

        self._ordering.ask(order, self._show_order)

    def _show_order(self, order: Ints) -> None:
        if not np.array_equal(order, self.rows.order):
            self._clear_own_selection()
        self.rows.show(self.rows.table, order)
        self._fit_rows()
        self._count.setText(f"{len(order):,} of {wording.count(len(self.rows.table), 'row')}")
        self._count.setVisible(len(order) < len(self.rows.table))
        self._follow_highlight()
        self.view.viewport().update()

    def _follow_highlight(self) -> None:
        table = self.rows.table
        if table.follows_highlight and table.highlight:
            for place in np.flatnonzero(self.rows.order == table.highlight[0]).tolist():
                across = self.view.horizontalScrollBar().value()
                self.view.scrollTo(self.rows.index(place, 0), QAbstractItemView.ScrollHint.PositionAtCenter)
                self.view.horizontalScrollBar().setValue(across)

    def _clear_own_selection(self) -> None:
        self._following = True
        self.view.clearSelection()
        self._following = False

    def _rows_selected(self) -> None:
        rows, table, current = self.selected_rows(), self.rows.table, self.view.currentIndex()
        under_cursor = self.rows.row_at(current) if current.isValid() else -1
        self.current_changed.emit(under_cursor if under_cursor in rows else int(rows[0]) if len(rows) else -1)
        if self._following:
            return
        if table.row_numbers is not None:
            self.select_numbers(table.row_numbers[rows])
        elif table.pick:
            self.select_picked([table.pick(row) for row in rows.tolist()])


def _extremes(column: Column) -> list[str]:
    """The lowest and the highest number. They are the widest cells, and a sample would often miss them."""
    values = column.values
    if is_words(column) or not isinstance(values, np.ndarray) or values.dtype.kind not in "iuf" or not len(values):
        return []
    return [column.figure(end) for end in (np.fmin.reduce(values), np.fmax.reduce(values)) if not math.isnan(end)]


def _width_of(column: Column, sample: list[int], metrics: QFontMetrics) -> int:
    if column.style in ("classes", "spread"):
        cells = 6 * metrics.height()
    else:
        texts = [*(column.cell(row)[:200] for row in sample), *_extremes(column)]
        cells = max(map(metrics.horizontalAdvance, texts), default=0)
    title = metrics.horizontalAdvance(wording.shorten(column.title, 32))
    return (
        max(cells + (4 if is_words(column) else 0), title, 4 * metrics.height() * (column.style == "share"))
        + 2 * PADDING
        + 2
    )
