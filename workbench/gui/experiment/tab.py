"""Compare learners over data sets. Set-up and results share one page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QWidget

from algorithms.core import Learner, Run
from algorithms.experiments.measures import CRITERIA
from kauri_io.writing import write_table
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.context import Context
from workbench.gui.experiment.findings import FindingsBanner
from workbench.gui.experiment.folds import Folds
from workbench.gui.experiment.grid import ExperimentGrid
from workbench.gui.experiment.runner import Runner
from workbench.gui.experiment.setup import SetUp
from workbench.gui.experiment.testing import offer_tests
from workbench.gui.file_dialogs import Kinds, ask_save
from workbench.gui.jobs import Latest
from workbench.gui.results.run_pane import stop_button
from workbench.gui.tabs.tab import Tab
from workbench.gui.theme import theme
from workbench.gui.widgets.basic import Combo, Elided, boxed, button, column, label, named, row, split, tip
from workbench.state import experiments
from workbench.views.results.experiment import Standings

MEASURES = {"": "Automatic", **{key: criterion.title for key, criterion in CRITERIA.items()}}
AUTOMATIC = "Each data set gets the measure that suits its target: accuracy, AUC if a class is rare, or RMSE."
HINT = "Click a heading to change the reference, or a cell to see its folds."
LEVELS = 0.001, 0.01, 0.05, 0.1
FOLD_LINES = 14  # of text: the least height in which the plot of the folds can be read
SCHEDULER_HELP = (
    "Leave it empty to use this machine's cores. With the address of a Dask scheduler, such as tcp://host:8786, "
    "the data is sent to that cluster, which you must trust."
)


class ExperimentTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.standings: Standings | None = None
        self._column = 0  # whose learner is in the chooser
        self._runner, self._asking = Runner(context, self.banner), Latest(self, context.jobs, self.banner.fail)
        self.set_up = SetUp(context)
        self.scheduler = named(QLineEdit(placeholderText="tcp://host:8786"), "Scheduler")
        self.scheduler.setToolTip(tip(SCHEDULER_HELP))
        self.scheduler.returnPressed.connect(self.start)
        start = button(
            "Start", self.start, icon="start", role="primary", help="Run the cells that have no result yet (Ctrl+Enter)"
        )
        self._cluster = boxed(row(label("Address of the Dask scheduler"), (self.scheduler, 1), gap=6))
        self._cluster.hide()
        self.cluster_button = button("Other machines", role="flat", help="Run the experiment on a Dask cluster")
        self.cluster_button.setCheckable(True)
        self.cluster_button.toggled.connect(self._cluster.setVisible)
        self._settings = boxed(row(self.set_up, None, self.cluster_button, gap=6))
        first_line = row((self._settings, 1000), None, start, stop_button(context), gap=6)
        chooser, self._results, self.folds = self._make_chooser(), self._make_results(), Folds(context, self.banner)
        self._panes = split((self._results, 0), (self.folds, 1), vertical=True)
        self.fill(first_line, self._cluster, chooser, (self._panes, 1))
        self.set_up.learner_added.connect(lambda: self._edit_learner(len(context.experiment.learners) - 1))
        self._runner.progressed.connect(self._show_progress)
        theme().changed.connect(self._show_grid)
        context.experiment_changed.connect(self._follow)
        context.presenting_changed.connect(self._follow)
        context.presenting_changed.connect(self._fit_panes, Qt.ConnectionType.QueuedConnection)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_panes()

    def start(self) -> None:
        if self.chooser.error:
            self.banner.fail(self.chooser.error)
        else:
            address = self.scheduler.text() if self.cluster_button.isChecked() else ""
            self.context.when_settled(lambda: self._runner.start(address))

    def choose(self) -> None:
        self.set_up.pick_learner()

    def _make_chooser(self) -> Chooser:
        self.chooser, self._chooser_title = Chooser(self.context, Learner), label()
        self._reference_button = button("Use as reference", lambda: self._make_reference(self._column))
        self.chooser.line.insertWidget(0, self._chooser_title)
        self.chooser.line.addWidget(self._reference_button)
        self.chooser.line.addWidget(button("Remove learner", self._remove_learner))
        self.chooser.changed.connect(self._learner_edited)
        self.chooser.edit.returnPressed.connect(self.start)
        return self.chooser

    def _make_results(self) -> QWidget:
        self.measure, self._caption = Combo("Measure", MEASURES.values(), 280), Elided(role="muted")
        self.measure.explain([AUTOMATIC, *(criterion.meaning for criterion in CRITERIA.values())])
        self.measure.activated.connect(lambda index: self._change(measure=list(MEASURES)[index]))
        self._remove_data_button = button("Remove data", self._remove_data, help="Remove the selected cell's data")
        self.test_button = button("Test by", help="Test the data of the selected cell by group or by time")
        tests = QMenu(self.test_button)
        tests.aboutToShow.connect(partial(self._offer_tests, tests))
        self.test_button.setMenu(tests)
        self.findings = FindingsBanner(self.context)
        self.export_button = button("Export", icon="export", help="Save or copy the table")
        self.export_button.setMenu(self._export_menu())
        self.grid = ExperimentGrid()
        self.grid.horizontalHeader().sectionClicked.connect(self._make_reference)
        self.grid.currentCellChanged.connect(self._cell_chosen)
        self._legend, self.level = Elided(role="muted"), Combo("Significance level")
        self.level.setToolTip(tip("The significance level: a difference is marked if its p-value is below this."))
        self.level.activated.connect(lambda: self._change(level=float(self.level.currentText())))
        buttons = self.test_button, self._remove_data_button, self.export_button
        line = row(label("Measure"), self.measure, label("Significance"), self.level, (self._caption, 1), *buttons)
        return boxed(column(line, self.findings, (self.grid, 1), self._legend, gap=4))

    def _offer_tests(self, menu: QMenu) -> None:
        menu.clear()
        if self.standings:
            offer_tests(menu, self.context, self.standings.experiment.subjects[max(self.grid.currentRow(), 0)])

    def _change(self, **changes: Any) -> None:
        self.context.set_experiment(replace(self.context.experiment, **changes))

    def _follow(self) -> None:
        experiment = self.context.experiment
        self.measure.setCurrentIndex(list(MEASURES).index(experiment.measure) if experiment.measure in MEASURES else 0)
        levels = sorted({*LEVELS, experiment.level})
        self.level.fill(map(str, levels), levels.index(experiment.level))
        self._edit_learner(min(self._column, len(experiment.learners) - 1), keep_text=True)
        self._settings.setVisible(not self.context.presenting)
        self._asking.ask(lambda _: Standings(experiment), self._show, live=True)

    def _show(self, standings: Standings) -> None:
        self.standings, height, said = standings, self.grid.full_height(), self.findings.text()
        self._results.setVisible(bool(standings.entries or standings.learners))
        self._caption.setText(standings.caption() if standings.entries else "")
        self._legend.setText(f"{standings.legend()} {HINT}")
        self.findings.show_subjects(standings.experiment.subjects)
        self.export_button.setEnabled(any(entry.cell for _, _, entry in standings.listed()))
        self.grid.blockSignals(True)
        self._show_grid()
        self.grid.setCurrentCell(self.grid.currentRow(), min(self._column, self.grid.columnCount() - 1))
        self.grid.blockSignals(False)
        if self.grid.full_height() != height or self.findings.text() != said:
            self._fit_panes()
        self._show_folds()

    def _fit_panes(self) -> None:
        """The table gets the room that it needs, as long as some is left for the folds. An audience sees it whole."""
        room, around = self._panes.height(), self._results.sizeHint().height() - self.grid.sizeHint().height()
        beside_folds = max(room - FOLD_LINES * self.fontMetrics().height(), round(0.4 * room))
        wanted = min(self.grid.full_height() + around, round(0.9 * room) if self.context.presenting else beside_folds)
        self._panes.setSizes([wanted, room - wanted])

    def _show_progress(self) -> None:
        """Standings that are about to be replaced would show a cell that has just finished as not run."""
        if self._asking.running is None:
            self._show_grid()

    def _show_grid(self) -> None:
        if self.standings:
            self.grid.show_standings(self.standings, self._runner.open_cells)

    def _show_folds(self) -> None:
        standings, place = self.standings, self.grid.currentRow()
        is_data = standings is not None and 0 <= place < len(standings.entries)
        self._remove_data_button.setEnabled(is_data)
        is_only_data = standings is not None and len(standings.entries) == 1 and place < 0
        self.test_button.setEnabled(is_data or is_only_data)
        if standings is None or not standings.listed():
            self.folds.say("Add one or more data sets and two or more learners, then press Start.")
        elif is_data and 0 <= self.grid.currentColumn() < len(standings.learners):
            self.folds.show_cell(standings, place, self.grid.currentColumn())
        else:
            self.folds.say("Click a cell to see its folds, or to change its learner.")

    def _cell_chosen(self) -> None:
        if self.grid.currentColumn() >= 0:
            self._edit_learner(self.grid.currentColumn())
        self._show_folds()

    def _edit_learner(self, place: int, keep_text: bool = False) -> None:
        """With `keep_text`, a notation that is half typed stays while cells come in."""
        experiment = self.context.experiment
        learner = experiment.learners[place] if 0 <= place < len(experiment.learners) else None
        if self.chooser.value != learner and not (
            keep_text and learner and self.chooser.value is None and self._typing
        ):
            self.chooser.set_value(learner)
        self._column = max(place, 0)
        self._chooser_title.setText(f"Learner {self._column + 1}")
        self._reference_button.setEnabled(self._column != experiment.baseline)
        self.chooser.setVisible(learner is not None and not self.context.presenting)

    @property
    def _typing(self) -> bool:
        return self.chooser.isAncestorOf(QApplication.focusWidget() or self)

    def _learner_edited(self) -> None:
        learners = list(self.context.experiment.learners)
        if self.chooser.value is not None:
            learners[self._column] = self.chooser.value
            self._change(learners=tuple(learners))

    def _make_reference(self, place: int) -> None:
        if place < len(self.context.experiment.learners):
            self._edit_learner(place)
            self._change(baseline=place)

    def _remove_learner(self) -> None:
        self.chooser.set_value(self.context.experiment.learners[self._column])
        self.context.set_experiment(self.context.experiment.without_learner(self._column))

    def _remove_data(self) -> None:
        if self.standings and 0 <= self.grid.currentRow() < len(self.standings.entries):
            going = self.standings.experiment.subjects[self.grid.currentRow()]
            self._change(subjects=tuple(each for each in self.context.experiment.subjects if each is not going))

    def _export_menu(self) -> QMenu:
        menu = QMenu(self.export_button)
        for name, suffixes in experiments.FORMATS.items():
            menu.addAction(f"{name}…", partial(self._save, {name: suffixes}, experiments.exporter))
        menu.addAction("Every fold and measure as CSV…", partial(self._save, {"CSV": [".csv"]}, _fold_exporter))
        menu.addSeparator()
        texts = {"text": experiments.as_text, "Markdown": experiments.as_markdown, "LaTeX": experiments.as_latex}
        for name, write in texts.items():
            menu.addAction(f"Copy as {name}", partial(self._copy, write))
        return menu

    def _save(self, kinds: Kinds, exporter: Callable[[str], Callable[[Standings, Run], None]]) -> None:
        standings = self.standings
        if standings and (file := ask_save(self, self.context.settings, "Export the experiment", "experiment", kinds)):
            said = partial(self.context.said.emit, f"Saved the experiment to {file}.")
            self.context.submit("Exporting", lambda run: exporter(file)(standings, run), lambda _: said())

    def _copy(self, write: Callable[[Standings], str]) -> None:
        if self.standings:
            QApplication.clipboard().setText(write(self.standings))
            self.context.said.emit("Copied the table.")


def _fold_exporter(file: str) -> Callable[[Standings, Run], None]:
    return lambda standings, run: write_table(standings.every_fold(), file, run)
