"""The table of an experiment: data sets down, learners across, and the totals below."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from algorithms.core import wording
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import tip
from workbench.views.results.experiment import Entry, Standings

_TOTALS_HELP = (
    "The number of data sets on which it is better than the reference, not clearly different, and worse.",
    "1 is best. A data set counts only if all the ranked learners have a score on it.",
)


class ExperimentGrid(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Results of the experiment")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_standings(self, standings: Standings, open_cells: Mapping[str, float]) -> None:
        experiment, rows = standings.experiment, len(standings.entries)
        totals = standings.totals() if rows and len(standings.learners) > 1 else []
        self.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0" * 19))
        self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 10)
        self.setRowCount(rows + len(totals))
        self.setColumnCount(max(len(standings.learners), 1))
        if not standings.learners:  # a blank column, so that a row can still be chosen
            self.setHorizontalHeaderItem(0, _item("No learner yet", ink=colours().muted))
            for row in range(rows):
                self._put(row, 0, _item(""))
        for column, name in enumerate(standings.learners):
            heading = wording.shorten(name, 36) + standings.headings[column].removeprefix(name)
            help = f"{name}\n\nClick to make it the reference."
            self.setHorizontalHeaderItem(column, _item(heading, help, bold=column == experiment.baseline))
            for row, entries in enumerate(standings.entries):
                self._put(row, column, _entry_item(entries[column], open_cells.get(experiment.keys[row][column])))
            for place, texts in enumerate(totals):
                self._put(rows + place, column, _item(texts[column], _TOTALS_HELP[place], bold=True))
        for row, (name, subject) in enumerate(zip(standings.row_names, experiment.subjects, strict=True)):
            about = f"{subject.data.size_text()}, target {subject.data.schema.target.name}"
            about += f"\n{experiment.designs[row].protocol.text()}"
            heading = wording.shorten(subject.name, 36) + name.removeprefix(subject.name)
            self.setVerticalHeaderItem(row, _name(heading, "\n".join([name, about, *map(str, subject.filters)])))
        for place in range(len(totals)):
            self.setVerticalHeaderItem(
                rows + place, _name(standings.total_names[place], _TOTALS_HELP[place], bold=True)
            )

    def full_height(self) -> int:
        rows = sum(self.rowHeight(row) for row in range(self.rowCount()))
        return rows + self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height() + 6

    def _put(self, row: int, column: int, item: QTableWidgetItem) -> None:
        old = self.item(row, column)
        if old is None or (old.text(), old.toolTip(), old.foreground()) != (
            item.text(),
            item.toolTip(),
            item.foreground(),
        ):
            self.setItem(row, column, item)


def _entry_item(entry: Entry, progress: float | None) -> QTableWidgetItem:
    if progress is not None:
        return _item(f"running {progress:.0%}" if progress else "waiting", ink=colours().muted)
    if entry.cell is None:
        return _item("not run", "Press Start.", ink=colours().muted)
    if entry.failure:
        return _item("failed", entry.failure, ink=colours().error)
    ink = {1: colours().accent, -1: colours().warning}.get(entry.verdict or 0, "")
    return _item(f"{entry.figure()} {entry.mark}".strip(), entry.finding(), ink=ink)


def _name(text: str, help: str, bold: bool = False) -> QTableWidgetItem:
    item = _item(text, help, bold=bold)
    item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return item


def _item(text: str, help: str = "", *, ink: str = "", bold: bool = False) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(tip(help))
    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    item.setForeground(QColor(ink or colours().text))
    if bold:
        font = item.font()
        font.setBold(True)
        item.setFont(font)
    return item
