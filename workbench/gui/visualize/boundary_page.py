"""What a learner makes of two attributes, drawn coarsely at once and then finer."""

import time
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QCheckBox

from algorithms.core import Dataset, Learner, Run, Table
from workbench.gui.charts.chart import ChartWidget
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.context import TARGET_NEEDED, Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.jobs import Latest, message_of
from workbench.gui.visualize.dial import DialSlider
from workbench.gui.visualize.new_case import CasePane, CopyTools
from workbench.gui.visualize.page import PicturePage, Wishes, wished
from workbench.gui.widgets.basic import boxed, button, column, named, row, split
from workbench.state.document import Document
from workbench.views.base.charts import Chart, Guide
from workbench.views.data.boundary import Boundary, Place, Plane
from workbench.views.data.scatter import first_pair

# Seconds. A quick learner skips its coarse pictures, which would only flicker under a dragged slider.
QUICK_FIRST_GRID, PATIENCE = 0.015, 0.1


@dataclass(frozen=True)
class _Stage:
    boundary: Boundary
    chart: Chart
    final: bool


class BoundaryPage(PicturePage):
    hint = "Click to place a new row, and drag to move it. Shift+drag selects rows."

    def __init__(self, context: Context, wishes: Wishes, chooser: Chooser) -> None:
        super().__init__(context, wishes)
        self._chooser, self.dial, self.pane, self.copy = chooser, DialSlider(chooser), CasePane(), CopyTools()
        self.x_box, self.y_box = self.add_box("X"), self.add_box("Y")
        self.shade = named(QCheckBox("Shade by probability"), "Shade by probability")
        self.shade.toggled.connect(self._train)
        self.line.addWidget(self.shade)
        self.more = button("More", role="flat", help="Add or drag points on a copy of the data")
        self.more.setCheckable(True)
        self.learner_tools = boxed(row(self.dial, self.more, gap=6))
        self.stage: _Stage | None = None
        self._axes: tuple[Dataset, int, int] | None = None
        self._edited: Plane | None = None
        self._added = 0
        self._case: Place | None = None
        self._guides: list[Guide] = []
        self._answering = Latest(self, context.jobs, lambda error: self.pane.answer.say(message_of(error)))
        self._choosing = Latest(self, context.jobs, lambda error: self.say(message_of(error)))
        self.setLayout(column(self.copy, (split((self.slot, 7), (self.pane, 2)), 1), gap=6))
        self.copy.hide()
        self.pane.hide()
        self.more.toggled.connect(self.copy.setVisible)
        for signal in (self.more.toggled, self.copy.drag.toggled):
            signal.connect(self._let_rows_move)
        self.copy.reset.clicked.connect(lambda: self._edit(None))
        self.dial.moved.connect(self._train)
        self.pane.typed.connect(self._put)
        self.pane.cleared.connect(lambda: self._place(None))

    def learner_changed(self) -> None:
        self.dial.follow()
        self._train()

    def show_document(self, document: Document, is_other_file: bool) -> None:
        self._axes = None
        super().show_document(document, is_other_file)

    def refresh(self) -> None:
        if self.document is None:
            return
        data, names = self.document.shown, self.take_wishes()
        inputs, target = list(data.schema.inputs), data.schema.target_index
        if target is None:
            self._choosing.cancel()
            self._axes = None
            self.say(TARGET_NEEDED)
            return
        upright = inputs + ([target] if data.schema.task == "number" else [])

        def choose(pair: tuple[int, int]) -> None:
            x = wished(data, names.get("X"), inputs, next((i for i in (*pair, *inputs) if i in inputs), target))
            others = (i for i in (*pair[::-1], *upright) if i in upright and i != x)
            y = wished(data, names.get("Y"), upright, next(others, x))
            self.x_box.offer(data, inputs, x)
            self.y_box.offer(data, upright, y)
            if (data, x, y) != self._axes:
                self._axes, self.stage, self._case, self._guides = (data, x, y), None, None, []
                self._edit(None)

        self._choosing.ask(lambda run: first_pair(data, self.wishes.ranked(data, run)), choose)

    def say(self, message: str) -> None:
        self.loading.cancel()
        self._answering.cancel()
        self.stage = None
        self.pane.show_place(None, None)
        super().say(message)

    def _edit(self, plane: Plane | None) -> None:
        self._edited = plane
        self.copy.reset.setEnabled(plane is not None)
        self._train()

    def _train(self) -> None:
        learner: Learner | None = self._chooser.value
        axes, edited, seed = self._axes, self._edited, self.context.testing.seed
        if axes is None or learner is None:
            return
        shaded = self.shade.isChecked()

        def first(run: Run) -> _Stage:
            run = run.part(seed=seed)
            plane = edited or Plane.of(*axes, learner, run.part(0))
            return _advanced(Boundary.of(learner, plane, run, shaded), None, run)

        self.loading.ask(first, self._show, live=self.stage is not None)

    def _show(self, stage: _Stage) -> None:
        earlier, self.stage = self.stage, stage
        if earlier is None:
            self.copy.offer(stage.boundary.plane)
        self.shade.setEnabled(bool(stage.boundary.predictions.classes))
        self._draw()
        if earlier is None or earlier.boundary is not stage.boundary:
            self._place(self._case)
        if not stage.final:
            self.loading.ask(lambda run: _advanced(stage.boundary, stage.chart, run), self._show)

    def _draw(self) -> None:
        if self.stage and (document := self.document):
            chart = replace(self.stage.chart, guides=self._guides)
            if self._edited:
                chart = replace(chart, note=f"This shows a changed copy of the data. {chart.note}")
            self.draw(chart, document.source, document.shown, document.recipe.stem, self._connect)
            self._let_rows_move()

    def _connect(self, widget: ChartWidget) -> None:
        widget.click_selects = False
        widget.clicked_at.connect(self._click)
        widget.dragged.connect(self._drag)

    def _let_rows_move(self) -> None:
        if isinstance(self.slot.widget, ChartWidget):
            self.slot.widget.rows_move = self.more.isChecked() and self.copy.drag.isChecked()

    def _rounded(self, x: float, y: float) -> Place:
        """So that the values beside the picture are exactly those that the model is asked about."""
        assert self.stage is not None
        plane = self.stage.boundary.plane
        x, y = plane.inside((x, y))
        return plane.x.parse(plane.x.text(x)), plane.y.parse(plane.y.text(y))

    def _click(self, x: float, y: float) -> None:
        if self.stage is not None:  # or else the picture is of the earlier axes
            self._put(*self._rounded(x, y))

    def _put(self, x: float, y: float) -> None:
        if self.stage is None or self.document is None or (target := self.copy.target) is None:
            self._place((x, y))
            return
        self._added += 1
        number = len(self.document.reading.data) + self._added
        self._edit((self._edited or self.stage.boundary.plane).added((x, y), target, number))

    def _drag(self, row_number: int | None, x: float, y: float) -> None:
        if self.stage is None:
            return
        if row_number is None:
            self._place(self._rounded(x, y))
        else:
            self._edit((self._edited or self.stage.boundary.plane).moved(row_number, self._rounded(x, y)))

    def _place(self, place: Place | None) -> None:
        if self.stage is None:
            return
        self._case, boundary = place, self.stage.boundary
        self.pane.show_place(boundary.plane, place)
        if place is not None:
            self._answering.ask(lambda run: boundary.answer(place, run), self._show_answer, live=True)
        elif self._guides:
            self._answering.cancel()
            self._guides = []
            self._draw()

    def _show_answer(self, answer: tuple[Guide, Table]) -> None:
        if self._case is not None:
            self._guides = [answer[0]]
            self.pane.answer.show_exhibit(answer[1], Scope(self.context))
            self._draw()


def _advanced(boundary: Boundary, chart: Chart | None, run: Run) -> _Stage:
    """The finest picture that comes soon."""
    started, patience = time.monotonic(), QUICK_FIRST_GRID if chart is None else PATIENCE
    for finer in boundary.charts(run, chart):
        if finer.regions and time.monotonic() - started > patience:
            return _Stage(boundary, finer, final=False)
        chart, patience = finer, PATIENCE
    assert chart is not None
    return _Stage(boundary, chart, final=True)
