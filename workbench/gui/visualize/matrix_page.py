"""Every pair of the most informative attributes."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSpinBox

from algorithms.core import Run
from workbench.gui.charts.chart import ChartWidget
from workbench.gui.context import Context
from workbench.gui.visualize.page import PicturePage, Wishes, wished_colour
from workbench.gui.widgets.basic import column, label, named, row
from workbench.views.base.charts import Chart
from workbench.views.data.matrix import LARGEST, SIZE, Matrix, matrix
from workbench.views.data.plane import colour_choices


class MatrixPage(PicturePage):
    pair_chosen = Signal()

    hint = "Click a cell to open that pair. Shift+drag selects rows in every cell."

    def __init__(self, context: Context, wishes: Wishes) -> None:
        super().__init__(context, wishes)
        self.count = named(QSpinBox(minimum=2, maximum=LARGEST, value=SIZE), "Attributes")
        self.count.valueChanged.connect(self.refresh)
        self.line.addLayout(row(label("Attributes", "muted"), self.count, gap=6))
        self.colour = self.add_box("Colour")
        self.setLayout(column(self.slot))

    def refresh(self) -> None:
        if (document := self.document) is None:
            return
        data, size = document.shown, self.count.value()
        colour = wished_colour(data, self.take_wishes().get("Colour"))
        self.colour.offer(data, colour_choices(data), colour)

        def build(run: Run) -> Chart:
            return matrix(data, self.wishes.ranked(data, run), colour, size)

        self.loading.ask(
            build, lambda chart: self.draw(chart, document.source, data, document.recipe.stem, self._connect)
        )

    def _connect(self, widget: ChartWidget) -> None:
        widget.click_selects = False
        widget.plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        widget.clicked_at.connect(self._open)

    def _open(self, x: float, y: float) -> None:
        if self.slot.widget and isinstance(shown := self.slot.widget.exhibit, Matrix):
            across, up = shown.pair_at(x, y)
            if across == up and self.document:  # a histogram: show the attribute against the target
                up = self.document.shown.schema.target_name or up
            self.wishes.names.update(X=across, Y=up)
            self.pair_chosen.emit()
