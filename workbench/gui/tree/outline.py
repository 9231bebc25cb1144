"""The tree as an indented list, which a screen reader can also follow."""

from typing import Any, overload

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from workbench.gui.exhibits.cells import ROOT, Index
from workbench.gui.theme import colours
from workbench.gui.tree.painting import paint_bar
from workbench.gui.tree.scene import Scene
from workbench.gui.widgets.basic import tip
from workbench.state.tree_cards import Cards
from workbench.state.tree_folding import Box

BRANCH, ANSWER, ROWS, BAR = range(4)
Role = Qt.ItemDataRole


class OutlineModel(QAbstractItemModel):
    """An index's internal id is its node."""

    def __init__(self, cards: Cards, parent: QObject) -> None:
        super().__init__(parent)
        self.cards, self.picture = cards, cards.picture
        tree = self.picture.tree
        self._first, self._branches = tree.first_child.tolist(), tree.branches.tolist()
        self._parents = tree.parent.tolist()

    def of(self, node: int) -> QModelIndex:
        return self.createIndex(node - self._first[self._parents[node]] if node else 0, 0, node)

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        if not 0 <= row < self.rowCount(parent):
            return ROOT
        return self.createIndex(row, column, self._first[parent.internalId()] + row if parent.isValid() else 0)

    @overload
    def parent(self) -> QObject: ...
    @overload
    def parent(self, child: Index) -> QModelIndex: ...
    def parent(self, child: Index | None = None) -> QObject | QModelIndex | None:
        if child is None:
            return QObject.parent(self)
        return self.of(self._parents[child.internalId()]) if child.internalId() else ROOT

    def rowCount(self, parent: Index = ROOT) -> int:
        return 1 if not parent.isValid() else 0 if parent.column() else int(self._branches[parent.internalId()])

    def columnCount(self, parent: Index = ROOT) -> int:
        return BAR + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole and section == ROWS:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        titles = "Branch", "Prediction", "Rows", "Classes" if self.picture.classes else "Mean"
        return titles[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        node, column, picture = index.internalId(), index.column(), self.picture
        if role == Role.DisplayRole:
            if column == BRANCH:
                return " ".join([picture.branch(node), *(f"({remark})" for remark in picture.remarks(node))])
            if column == ANSWER:
                return picture.heading(node) if picture.is_leaf(node) else ""
            return picture.figures(node) if column == ROWS else None
        if role == Role.ToolTipRole:
            return tip(self.cards.tip(Box("leaf" if picture.is_leaf(node) else "test", (node,), -1, 0)))
        if role == Role.ForegroundRole and node in picture.path:
            return QColor(colours().accent)
        if role == Role.ForegroundRole and (picture.fate(node) == "pruned" or not picture.tree.weight[node]):
            return QColor(colours().muted)
        if role == Role.FontRole and (column == ANSWER or node in picture.path):
            font = QFont()
            font.setBold(True)
            return font
        return self.headerData(column, Qt.Orientation.Horizontal, role) if role == Role.TextAlignmentRole else None


class _Bars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        nodes, cell = index.model(), QRectF(option.rect)
        if isinstance(nodes, OutlineModel):
            bar = QRectF(cell.left() + 8, cell.center().y() - 4, cell.width() - 16, 8)
            paint_bar(painter, bar, nodes.picture, [index.internalId()], colours())


class Outline(QTreeView):
    """It shares its folds with the diagram."""

    picked = Signal(int)
    folded = Signal(int, bool)  # a node, and whether the user has closed it

    def __init__(self) -> None:
        super().__init__(uniformRowHeights=True, allColumnsShowFocus=True)
        self.setAccessibleName("Tree outline")
        self._nodes: OutlineModel | None = None
        self._open: set[int] = set()
        self._following = False
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a condition's value comes last
        self.setItemDelegateForColumn(BAR, _Bars(self))
        self.expanded.connect(lambda index: self._toggled(index, False))
        self.collapsed.connect(lambda index: self._toggled(index, True))

    def follow(self, scene: Scene, chosen: int | None) -> None:
        self._following = True
        if self._nodes is None or self._nodes.picture is not scene.picture:
            self._fill(scene)
        assert self._nodes is not None
        wanted = {box.node for box in scene.layout.boxes if box.kind == "test"}
        if changed := wanted ^ self._open:
            self.scheduleDelayedItemsLayout()  # or else each change would lay out all the rows
        for node in changed:
            self.setExpanded(self._nodes.of(node), node in wanted)
        self._open = wanted
        self.setIndentation(min(18, max(self.columnWidth(BRANCH) // 2 // (scene.layout.boxes[-1].depth + 1), 2)))
        if chosen is None:
            self.clearSelection()
        elif not self.selectionModel().isSelected(self._nodes.of(chosen)):
            self.setCurrentIndex(self._nodes.of(chosen))
        self._following = False

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        if not self._following and (indexes := self.selectedIndexes()):
            self.picked.emit(indexes[0].internalId())

    def _fill(self, scene: Scene) -> None:
        old, self._nodes, self._open = self._nodes, OutlineModel(scene.cards, self), set()
        self.setModel(self._nodes)
        if old is not None:
            old.deleteLater()
        self.header().setStretchLastSection(False)
        answers = max(map(scene.cards.bold.width, scene.picture.classes), default=0) / scene.fonts.em
        for column, ems in ((ANSWER, min(max(answers * 1.1 + 1.5, 5.5), 15)), (ROWS, 8), (BAR, 6.5)):
            self.setColumnWidth(column, round(ems * scene.fonts.em))
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """The branches take what is left, but not so much that the eye loses the line on its way to the answer."""
        left = self.viewport().width() - sum(map(self.columnWidth, (ANSWER, ROWS, BAR)))
        line = self.fontMetrics().height()
        self.setColumnWidth(BRANCH, min(max(left, 13 * line), 28 * line))

    def _toggled(self, index: QModelIndex, closed: bool) -> None:
        if not self._following:
            (self._open.discard if closed else self._open.add)(index.internalId())
            self.folded.emit(index.internalId(), closed)
