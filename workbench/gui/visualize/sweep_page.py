"""Training and held-out error along an option, drawn point by point."""

from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit

from algorithms.checks.finding import worst_first
from algorithms.core import KauriError, Learner, Remedy, Run
from algorithms.core.dials import dials
from algorithms.core.kinds import choose_task
from algorithms.evaluation.protocols import Protocol
from algorithms.inspection.sweep import TRAINING_SIZE, TREE_SIZE, Sweep, SweepPoint, parse_values, sweeps_of
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.context import TARGET_NEEDED, Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.panel import ExhibitPanel
from workbench.gui.jobs import Job
from workbench.gui.preprocess.data_page import DataPage
from workbench.gui.results.heeding import heed
from workbench.gui.results.run_pane import stop_button
from workbench.gui.widgets.basic import Combo, boxed, button, column, label, named, row, tip
from workbench.state.document import Document
from workbench.views.base.charts import Series
from workbench.views.results.sweep import sweep_exhibits

_VALUES = {TREE_SIZE: "The largest numbers of leaves", TRAINING_SIZE: "Percentages of the training rows"}


class SweepPage(DataPage):
    loaded = Signal(object, str)  # a point's learner, and its held-out score in words

    def __init__(self, context: Context, chooser: Chooser) -> None:
        super().__init__(context)
        self._chooser, self.panel = chooser, ExhibitPanel(shares=(2, 1))
        self.along, self.values = Combo("Vary", widest=170), named(QLineEdit(placeholderText="automatic"), "Values")
        self.values.setMaximumWidth(self.fontMetrics().horizontalAdvance("1, 2, 5, 10, 20, 50, 100"))
        self.tools = boxed(row(label("Vary", "muted"), self.along, 6, label("Values", "muted"), self.values, gap=6))
        start = button("Start", self.start, icon="start", role="primary", help="Train and test each value (Ctrl+Enter)")
        self.learner_tools = boxed(row(start, stop_button(context), gap=6))
        self.points: list[SweepPoint] = []  # the job adds to these
        self._checked: list[Sweep] = []  # and first the sweep, with the test that the data needs
        self._job: Job | None = None
        self._shown, self._kind = 0, ""
        self._loads = False  # whether the points differ in their learner
        self._clock = QTimer(self, interval=250)
        self._clock.timeout.connect(self._draw)
        self.setLayout(column(self.panel))
        self.along.currentIndexChanged.connect(self._along_changed)
        self.values.returnPressed.connect(self.start)
        self.panel.activated.connect(self._load)
        self.panel.side.activated.connect(self._load)

    @property
    def _sweep(self) -> Sweep | None:
        return self._checked[0] if self._checked else None

    def learner_changed(self) -> None:
        if (learner := self._chooser.value) is not None:
            names, kept = sweeps_of(learner), self.along.currentText()
            names += [name for name in self._of_steps(learner) if name not in names]
            stays = kept in names and learner.name == self._kind
            self.along.fill(names, names.index(kept) if stays else 0)
            self._kind = learner.name
            if not stays:
                self._along_changed()

    def _of_steps(self, learner: Learner) -> list[str]:
        """The options of the steps in Preprocess."""
        if self.document is None or not self.document.steps:
            return []
        return [dial.name for dial in dials(self.document.wrap(learner)) if dial.path[:1] == ("filters",)]

    def show_document(self, document: Document, is_other_file: bool) -> None:
        self._stop()
        self.learner_changed()
        self.panel.say(
            "Press Start to see how the training error and the held-out error change with one setting.\n"
            "Each value is tested with the test options of Classify/Regress."
        )

    def start(self) -> None:
        context, document, testing = self.context, self.document, self.context.testing
        if document is None:
            return
        if not document.data.schema.has_target:
            context.banner.say(TARGET_NEEDED)
            return
        protocol, file = testing.protocol, testing.file if testing.protocol.mode == "test" else None
        if not (protocol.resamples or file):  # there must be held-out rows
            usual = Protocol(filters_on_all=protocol.filters_on_all, automatic=True)
            protocol = usual.by(protocol.group, protocol.time, protocol.duplicates)
        try:
            learner, values = self._chooser.require(), parse_values(self.values.text())
        except KauriError as error:
            context.banner.fail(error)
            return
        along = self.along.currentText()
        is_of_learner = along in sweeps_of(learner)
        if is_of_learner:
            sweep = Sweep(learner, document.data, along, protocol, values, document.wrap)
        else:
            sweep = Sweep(document.wrap(learner), document.data, along, protocol, values)
        self._loads = is_of_learner and along != TRAINING_SIZE
        sweep = replace(sweep, read_test=file.read, allow_absent=file.allow_absent) if file else sweep
        self._stop()
        context.banner.hide()
        self.panel.say("Calculating…")
        checked, points, measures = self._checked, self.points, context.measures

        def work(run: Run) -> None:
            task = choose_task(document.data, learner.tasks(), learner.limited_by)
            checked.append(replace(sweep, measure=measures.get(task, "")).checked(run, document.findings))
            for point in checked[0].points(run):
                points.append(point)

        title = f"{learner.name}, varying {sweep.along}"
        self._job = context.jobs.submit(title, work, lambda _: self._draw(), context.banner.fail, seed=testing.seed)
        self._clock.start()

    def _stop(self) -> None:
        if self._job in self.context.jobs.listed:
            self.context.jobs.cancel(self._job)
        self._clock.stop()
        self._job, self._checked, self.points, self._shown = None, [], [], 0

    def _along_changed(self) -> None:
        self.values.clear()
        meaning = _VALUES.get(self.along.currentText(), "The values to try")
        self.values.setToolTip(tip(f"{meaning}, such as 1, 2, 5, 10. Leave it empty for a useful range."))

    def _draw(self) -> None:
        """A stop keeps the points that are done."""
        points = self.points.copy()
        if self._job is None or self._job.isFinished() or self._job.cancelled:
            self._clock.stop()
            if not points:
                self.panel.say("No point was finished.")
        if self._sweep and self.document and len(points) > self._shown:
            if not self._shown and self._sweep.findings:
                self._show_findings(self._sweep)
            self._shown = len(points)
            chart, table = sweep_exhibits(self._sweep, points)
            loads = " Click a point to load its learner." if self._loads else ""
            scope = Scope(self.context, stem=f"{self.document.recipe.stem}-{self._sweep.learner.name}")
            self.panel.show_exhibits([replace(chart, note=chart.note + loads), table], scope)

    def _show_findings(self, sweep: Sweep) -> None:
        def mend(remedy: Remedy) -> None:
            heed(self.context, remedy, sweep.protocol, then=self.start)

        findings = worst_first(sweep.findings)
        is_calm = all(finding.heeded for finding in findings)
        self.context.banner.say([finding.notice() for finding in findings], "info" if is_calm else "warning", mend=mend)

    def _load(self, item: tuple[Series, int] | int) -> None:
        """A point of the chart, or a row of the table."""
        if isinstance(item, int):
            place = item
        else:
            series, place = item
            if series.mark == "points":
                place = self._shown - 1
        if self._sweep and self._loads:
            point = self.points[place]
            self.loaded.emit(point.learner, f"{point.criterion.name} is {point.figure(point.held_out)}")
