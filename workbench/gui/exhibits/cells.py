"""A table's rows for Qt, and how a cell is painted. Only the cells in view are ever worked out."""

import math
import re
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from algorithms.core import Array, Column, Ints, Table, wording
from workbench.gui.theme import colours, mixed
from workbench.gui.widgets.basic import tip
from workbench.state.selection import Selection
from workbench.views.base.glossary import heading_help, meaning_of

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
PADDING = 8

_COMPARISON = re.compile(r" (?:[<>!]?=|[<>≤≥≠]|in [({]) ?")

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def is_words(column: Column) -> bool:
    return column.style in ("text", "classes", "spread")


class Rows(QAbstractTableModel):
    """`order` lists the table's rows as they are shown, after sorting and searching."""

    def __init__(self, table: Table, parent: QObject) -> None:
        super().__init__(parent)
        self.table = table
        self.order: Ints = np.arange(len(table))
        self.stressed = frozenset(table.highlight)
        self.selection: Selection | None = None

    def show(self, table: Table, order: Ints) -> None:
        same_shape = len(order) == len(self.order) and len(table.columns) == len(self.table.columns)
        if not same_shape:
            self.beginResetModel()
        self.table, self.order, self.stressed = table, order, frozenset(table.highlight)
        if same_shape:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, max(len(table.columns) - 1, 0))
        else:
            self.endResetModel()

    def place(self, index: Index) -> tuple[Column, int]:
        return self.column_at(index), self.row_at(index)

    def column_at(self, index: Index) -> Column:
        return self.table.columns[index.column()]

    def row_at(self, index: Index) -> int:
        """The row's place in the table, however the view is sorted."""
        return int(self.order[index.row()])

    def is_faded(self, row: int) -> bool:
        numbers = self.table.row_numbers
        return self.selection is not None and numbers is not None and not self.selection.holds(numbers[row])

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        column, row = self.place(index)
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return column.cell(row)
        if role != Qt.ItemDataRole.ToolTipRole:
            return None
        if column.cell_help is not None:
            return tip(column.cell_help[row])
        if column.style == "classes":
            pairs = zip(column.labels or (), column.values[row], strict=False)
            return tip("\n".join(f"{label}: {wording.number(count)}" for label, count in pairs if count))
        if column.title == "Measure" and (meaning := meaning_of(column.cell(row))):
            return tip(meaning)
        if is_words(column) or column.values[row] is None:
            return tip(column.cell(row)) if len(column.cell(row)) > 20 else None
        return tip(wording.number(column.values[row], 10))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        if role == Qt.ItemDataRole.DisplayRole:
            return wording.shorten(column.title)
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _LEFT if is_words(column) else _RIGHT
        return (
            tip("\n".join(filter(None, [column.title, heading_help(column)])))
            if role == Qt.ItemDataRole.ToolTipRole
            else None
        )


class CellPainter(QStyledItemDelegate):
    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self.rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        (column, row), ink, area = self.rows.place(index), colours(), QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(ink.selected))
        painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 1), QColor(ink.faint))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(ink.accent))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        inside = area.adjusted(PADDING, 0, -PADDING, 0)
        margin = max(area.height() - option.fontMetrics.height() - 8, 0) / 2  # bars stay one line high
        area.adjust(0, margin, 0, -margin)
        if column.style == "classes":
            _paint_classes(painter, area.adjusted(PADDING, 6, -PADDING, -7), np.asarray(column.values[row]))
        elif column.style == "spread":
            _paint_spread(painter, area.adjusted(PADDING, 4, -PADDING, -4), np.asarray(column.values[row]))
        else:
            if column.style == "share":
                _paint_share(painter, area.adjusted(3, 3, -3, -4), column.values[row])
            elif column.style == "shade" and column.values[row] > 0:
                painter.fillRect(
                    area.adjusted(1, 1, -1, -2), mixed(ink.accent, ink.ground, 1 - 0.45 * column.values[row])
                )
            text, font = column.cell(row), QFont(option.font)
            font.setBold(row in self.rows.stressed)
            faded = self.rows.is_faded(row)
            painter.setFont(font)
            painter.setPen(mixed(ink.muted if text == "?" else ink.text, ink.ground, 0.55 if faded else 0))
            metrics = painter.fontMetrics()
            lines = wrapped(text, metrics, round(inside.width()), int(inside.height() / metrics.height()))
            flags = int((_LEFT if is_words(column) else _RIGHT) | Qt.TextFlag.TextDontClip)
            painter.drawText(inside, flags, "\n".join(lines))
        painter.restore()


def wrapped(text: str, metrics: QFontMetrics, width: int, most: int) -> list[str]:
    """Broken into as many lines as fit, and elided where that is not enough. A rule breaks between its conditions."""
    text, width, lines = wording.shorten(text, 1000), width + 2, list[str]()
    is_rule = _COMPARISON.search(text) is not None
    while metrics.horizontalAdvance(text) > width:
        fitting = len(metrics.elidedText(text, Qt.TextElideMode.ElideRight, width))
        joint = text.rfind(" and ", 0, fitting + len(" and")) if is_rule else -1
        if len(lines) + 1 >= most:
            if joint > 0:  # half of a condition, such as "age <= 1" for "age <= 18", would mislead
                text = text[:joint] + "…"
            break
        end = joint if joint > 0 else text.rfind(" ", 0, fitting)
        if end <= 0:
            break
        lines, text = [*lines, text[:end]], text[end + 1 :]
    if metrics.horizontalAdvance(text) <= width:  # Qt would elide for a fraction of a pixel
        return [*lines, text]
    # Long names often differ only at the end.
    mode = Qt.TextElideMode.ElideRight if lines else Qt.TextElideMode.ElideMiddle
    return [*lines, metrics.elidedText(text, mode, width)]


def _paint_share(painter: QPainter, area: QRectF, share: float | None) -> None:
    if share and not math.isnan(share):
        area.setWidth(max(area.width() * min(share, 1), 2))
        painter.fillRect(area, mixed(colours().accent, colours().ground, 0.7))


def _paint_classes(painter: QPainter, area: QRectF, counts: Array) -> None:
    left, total = area.left(), counts.sum()
    for code in np.flatnonzero(counts > 0).tolist():
        width = area.width() * counts[code] / total
        painter.fillRect(QRectF(left, area.top(), max(width - 1, 0.5), area.height()), colours().brush(code))
        left += width


def _paint_spread(painter: QPainter, area: QRectF, heights: Array) -> None:
    if not len(heights) or not heights.max() > 0:
        return
    step = min(area.width() / len(heights), 14)
    for place in np.flatnonzero(heights > 0).tolist():
        height = max(area.height() * heights[place] / heights.max(), 1)
        bar = QRectF(area.left() + place * step, area.bottom() - height, max(step - 1, 1), height)
        painter.fillRect(bar, colours().brush(None))
