"""What is painted inside a chart's axes. It holds no widget, so a job can paint it."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtGui import QPainter

from algorithms.core import Array
from workbench.gui.charts import overlay, painting
from workbench.gui.charts.marks import Marks, Span
from workbench.gui.charts.painting import Dots, Frame
from workbench.gui.charts.style import Ink
from workbench.gui.charts.ticks import Ticks
from workbench.views.base.charts import Chart

Cells = tuple[Array, Span, Span]  # RGBA, and the ranges that they span


@dataclass(frozen=True, eq=False, kw_only=True)
class ChartContent:
    chart: Chart
    frame: Frame
    ink: Ink
    ticks: Ticks
    marks: Sequence[Marks]
    region_cells: Array | None
    dots: Sequence[Dots]
    lines: Sequence[Marks]
    line_dots: Sequence[Dots]

    def paint_under(self, painter: QPainter, density: Cells | None, for_paper: bool) -> None:
        """On the screen, pyqtgraph stamps the dots on top of this."""
        frame, chart = self.frame, self.chart
        if chart.regions and self.region_cells is not None:
            regions = chart.regions
            painting.paint_cells(painter, frame, self.region_cells, regions.x_range, regions.y_range, for_paper)
        if chart.patches:
            painting.paint_patches(painter, frame, chart.patches, self.ink.colours)
        elif not chart.regions:
            overlay.paint_grid(painter, frame, self.ticks, self.ink)
        for each in self.marks:
            if each.series.mark == "bars":
                painting.paint_bars(painter, frame, each, self.ink)
            elif each.series.band is not None:
                painting.paint_band(painter, frame, each, self.ink)
        if density:
            painting.paint_cells(painter, frame, *density, for_paper)
        for dots in self.dots if for_paper else ():
            painting.paint_dots(painter, frame, dots)

    def paint_over(self, painter: QPainter) -> None:
        for line in self.lines:
            painting.paint_line(painter, self.frame, line, self.ink)
        for dots in self.line_dots:
            painting.paint_dots(painter, self.frame, dots)
        overlay.paint_guides(painter, self.frame, self.chart.guides, self.marks, self.ink)
