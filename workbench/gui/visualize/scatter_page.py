"""Two attributes against each other: the open data, or a result's tested rows with its predictions."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtWidgets import QCheckBox

from algorithms.core import Dataset, KauriError, Run
from workbench.gui.context import Context
from workbench.gui.visualize.page import PicturePage, Wishes, wished, wished_colour
from workbench.gui.visualize.picker import ResultPicker
from workbench.gui.widgets.basic import Combo, boxed, column, label, named, row, tip
from workbench.state.results import Result
from workbench.views.base.charts import Chart
from workbench.views.data.plane import choice_name, colour_choices, drawable
from workbench.views.data.scatter import Scored, first_pair, scatter

Outcome = Literal["Prediction", "Error"]
OUTCOMES: tuple[Outcome, ...] = ("Prediction", "Error")


@dataclass(frozen=True)
class _Drawn:
    data: Dataset
    x: int
    y: int
    colour: int | None
    colours: list[int | None]  # the attributes on offer, before the outcomes
    chart: Chart | KauriError  # the controls stay after an error, since other axes may suit


class ScatterPage(PicturePage):
    def __init__(self, context: Context, wishes: Wishes) -> None:
        super().__init__(context, wishes)
        self.x_box, self.y_box = self.add_box("X"), self.add_box("Y")
        self.colour, self.jitter = Combo("Colour", widest=170), named(QCheckBox("Jitter"), "Jitter")
        self.jitter.setToolTip(tip("Move the points a little at random, so that they do not hide each other."))
        self.line.addLayout(row(label("Colour", "muted"), self.colour, gap=6))
        self.line.addWidget(self.jitter)
        self.picker = ResultPicker(context, lambda result: result.predictions is not None)
        self._picking = boxed(row(self.picker, None))
        self._picking.hide()
        self.outcome: Outcome | None = None
        self._colour_names: list[str] = []
        self._scored: tuple[Result, Scored] | None = None
        self.setLayout(column(self._picking, (self.slot, 1), gap=6))
        self.colour.currentIndexChanged.connect(self._colour_chosen)
        self.jitter.toggled.connect(self.refresh)
        self.picker.changed.connect(self.refresh_when_seen)

    def show_errors(self) -> None:
        self.outcome = "Error"
        if (result := self.picker.result) and result.model.schema.task == "number":
            self.wishes.names.update(X=result.model.schema.target.name, Y="predicted")
        self.refresh()

    def refresh(self) -> None:
        document, names, jitter = self.document, self.take_wishes(), self.jitter.isChecked()
        outcome = self.outcome = self.outcome if self.picker.result else None
        result = self.picker.result if outcome else None
        self._picking.setVisible(result is not None)
        if result is not None and result.tested is not None:
            rows, source, stem = result.tested, result.tested_source, result.stem
        elif document is not None:
            rows, source, stem, self._scored = document.shown, document.source, document.recipe.stem, None
        else:
            return

        def build(run: Run) -> _Drawn:
            scored = self._scored_by(result) if result else None
            data = scored.data if scored else rows
            offered = drawable(data)
            pair = scored.first_pair(run) if scored else first_pair(data, self.wishes.ranked(data, run))
            x, y = (wished(data, names.get(name), offered, usual) for name, usual in zip("XY", pair, strict=True))
            colour, colours = wished_colour(data, names.get("Colour")), colour_choices(data)
            if scored:
                colour, colours = scored.error if outcome == "Error" else scored.predicted, colours[:-2]
            try:
                return _Drawn(data, x, y, colour, colours, scatter(data, x, y, colour, jitter, scored))
            except KauriError as error:
                return _Drawn(data, x, y, colour, colours, error)

        self.loading.ask(build, lambda drawn: self._show(drawn, source, stem))

    def _scored_by(self, result: Result) -> Scored:
        kept = self._scored
        if kept is None or kept[0] is not result:
            assert result.tested is not None and result.predictions is not None
            self._scored = kept = result, Scored.of(result.tested, result.predictions)
        return kept[1]

    def _show(self, drawn: _Drawn, source: str, stem: str) -> None:
        data = drawn.data
        self.x_box.offer(data, drawable(data), drawn.x)
        self.y_box.offer(data, drawable(data), drawn.y)
        self._colour_names = [choice_name(data.schema, index) for index in drawn.colours]
        outcomes = OUTCOMES if self.picker.result else ()
        place = len(drawn.colours) + OUTCOMES.index(self.outcome) if self.outcome else drawn.colours.index(drawn.colour)
        self.colour.fill([*self._colour_names, *outcomes], place)
        if isinstance(drawn.chart, KauriError):
            self.say(str(drawn.chart))
        else:
            self.draw(drawn.chart, source, data, stem)

    def _colour_chosen(self, place: int) -> None:
        self.outcome = OUTCOMES[place - len(self._colour_names)] if place >= len(self._colour_names) else None
        if self.outcome is None:
            self.wishes.names["Colour"] = self._colour_names[place]
        self.refresh()
