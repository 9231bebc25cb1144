"""A chart drawn with pyqtgraph, for the screen or for paper."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPicture

from workbench.gui.charts import overlay, painting
from workbench.gui.charts.axes import NamedAxis
from workbench.gui.charts.box import LassoViewBox, Layer
from workbench.gui.charts.colour_bar import ColourBar
from workbench.gui.charts.content import Cells, ChartContent
from workbench.gui.charts.density import Cloud
from workbench.gui.charts.legend import ChartLegend
from workbench.gui.charts.marks import Marks, extent, marks_of
from workbench.gui.charts.painting import Dots, Frame
from workbench.gui.charts.style import Ink
from workbench.state.selection import Selection
from workbench.views.base.charts import Chart

MOST_POINTS = 10_000  # past this, an image of their density is drawn instead
MOST_RINGS = 1_500
SPARSE_CLOUD = 150_000  # points; fewer are drawn larger
CLOSEST_ZOOM, CLOSEST_ZOOM_OF_MAP, FARTHEST_ZOOM = 1e-9, 1e-2, 100

Defer = Callable[[Callable[[], Cells], Callable[[Cells], None]], object]  # do the first, and hand it to the second


class Plot(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Without `defer` it is for paper: every point is a shape of its own."""

    def __init__(self, chart: Chart, ink: Ink, selection: Selection | None, defer: Defer | None = None) -> None:
        self._ready = False
        super().__init__()
        self.chart, self.ink, self.selection, self._defer = chart, ink, selection, defer
        self.box, self.legend = LassoViewBox(), ChartLegend()
        self.bottom, self.left = NamedAxis("bottom", ink), NamedAxis("left", ink)
        self.colour_bar = ColourBar(self.box, ink)
        self._item = pg.PlotItem(
            viewBox=self.box, axisItems={"bottom": self.bottom, "left": self.left}, enableMenu=False
        )
        self._item.hideButtons()
        self.box.disableAutoRange()
        self.ci.setContentsMargins(6, 6, 8, 4)
        self.ci.setSpacing(2)
        self.addItem(self.legend, 0, 0, colspan=2)
        self.addItem(self._item, 1, 0)
        self.addItem(self.colour_bar, 1, 1)
        self._layers = Layer(self.box, -1e6, self._paint_under), Layer(self.box, 1e6, self._paint_over)
        self.marks: list[Marks] = []
        self.lasso: list[QPointF] = []
        self.cloud: Cloud | None = None
        self.density: Cells | None = None
        self._size = QSizeF(self.size())
        self.box.sigRangeChanged.connect(self._moved)
        self.box.sigResized.connect(self._moved)
        self.show_chart(chart)

    @property
    def frame(self) -> Frame:
        (left, right), (bottom, top) = self.box.viewRange()
        return Frame((left, right), (bottom, top), max(self.box.width(), 1), max(self.box.height(), 1))

    @property
    def is_fitted(self) -> bool:
        sizes = np.ptp(self._extent, axis=1, keepdims=True)
        return bool((np.abs(np.subtract(self.box.viewRange(), self._extent)) <= 1e-6 * sizes).all())

    def show_chart(self, chart: Chart, keep_view: bool = False) -> None:
        self._ready = False
        self.chart, self.marks = chart, marks_of(chart)
        self._extent = extent(chart, self.marks)
        closest = CLOSEST_ZOOM_OF_MAP if chart.regions or chart.patches else CLOSEST_ZOOM
        wide, high = (end - start for start, end in self._extent)
        self.box.setLimits(
            minXRange=closest * wide,
            minYRange=closest * high,
            maxXRange=FARTHEST_ZOOM * wide,
            maxYRange=FARTHEST_ZOOM * high,
        )
        if not keep_view:
            self.density = None
            self.fit()
        self.redraw(self.ink, self.selection)

    def fit(self) -> None:
        self.box.setRange(xRange=self._extent[0], yRange=self._extent[1], padding=0)

    def redraw(self, ink: Ink, selection: Selection | None) -> None:
        chart, colours = self.chart, ink.colours
        self.ink = self.bottom.ink = self.left.ink = ink
        self.selection, self.bottom.axis, self.left.axis = selection, chart.x, chart.y
        self.setBackground(colours.ground)
        scale = chart.scale.limits if chart.scale else None
        self._map = None if chart.regions is None else painting.region_cells(chart.regions, scale, colours)
        points = [each for each in self.marks if each.series.mark == "points"]
        crowd, rings = (sum(len(m.x) for m in self.marks if m.series.mark == mark) for mark in ("points", "rings"))
        dense = [each for each in points if len(each.x) > 20] if crowd > MOST_POINTS else []
        tints = np.array([colours.of_class(each.series.colour).getRgb() for each in dense], np.float64)
        ground = np.array(pg.mkColor(colours.ground).getRgb()[:3], np.float64)
        self.cloud = Cloud(dense, tints[:, :3], ground, scale, selection) if dense else None
        self.density = self.density if dense else None
        shown = [each for each in self.marks if each.series.mark != "rings" or rings <= MOST_RINGS]
        # A density has no shapes, so its key is a plain patch of colour.
        self._keyed = [
            replace(m.series, mark="bars") if m in dense else m.series for m in shown if not m.is_named_by(chart.x)
        ]

        def dots(marks: list[Marks]) -> list[Dots]:
            every = [part for each in marks for part in painting.dots_of(each, ink, scale, selection, crowd)]
            return sorted(every, key=lambda part: not part.pale)

        loose = [each for each in points if each not in dense]
        self._dots = dots([each for each in shown if each.series.mark == "rings"] + loose)
        lines = [each for each in self.marks if each.series.mark in ("line", "line_points")]
        self._lines = [painting.thinned(each) for each in sorted(lines, key=lambda each: not each.series.faded)]
        self._line_dots = dots([m for m in lines if m.series.mark == "line_points" and len(m.x) <= MOST_RINGS])
        self._stamp_dots()
        self._ready = True
        self._moved()

    def for_paper(self, size: QSizeF) -> Callable[[QPainter], None]:
        """What paints it at this size, on any thread. The axes and legend need this widget, so they are recorded."""
        area, self._size = QRectF(0, 0, size.width(), size.height()), size
        self.ci.setGeometry(area)
        for item in (self._item, self.box):  # last, since Qt's SVG keeps the box's clip for all that follows
            item.setZValue(1)
        for _ in range(3):  # the axes' room depends on the plot's size, and the other way round
            self._lay_out()
            self._item.layout.activate()
            self.ci.layout.activate()
        for layer in self._layers:
            layer.hide()
        self.scene().prepareForPaint()
        surround = QPicture()
        with QPainter(surround) as recorder:
            recorder.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
            self.scene().render(recorder, area, area)
        content, corner = self._content(), self.box.mapToScene(QPointF())
        density = self._density_work(self.cloud, 0.5) if self.cloud else None

        def paint(painter: QPainter) -> None:
            device = painter.device()
            painter.save()
            # Qt would scale the record from the screen's resolution to the device's.
            painter.scale(surround.logicalDpiX() / device.logicalDpiX(), surround.logicalDpiY() / device.logicalDpiY())
            painter.drawPicture(0, 0, surround)
            painter.restore()
            painter.save()
            painter.translate(corner)
            painter.setClipRect(content.frame.area)
            content.paint_under(painter, density() if density else None, for_paper=True)
            content.paint_over(painter)
            painter.restore()

        return paint

    def repaint_layers(self) -> None:
        for layer in self._layers:
            layer.update()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self._ready:
            self._size = QSizeF(self.size())
            self._lay_out()

    def _stamp_dots(self) -> None:
        """On the screen, pyqtgraph draws each look once and stamps it, which is many times faster."""
        self.box.clear()
        for height, dots in enumerate(self._dots if self._defer else ()):
            outline = pg.mkPen(dots.outline)
            outline.setCosmetic(True)
            size = float(dots.sizes[0]) if np.ptp(dots.sizes) == 0 else dots.sizes
            item = pg.ScatterPlotItem(
                x=dots.x, y=dots.y, size=size, symbol=dots.symbol, brush=dots.fill, pen=outline, antialias=True
            )
            item.setZValue(height)
            item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
            self.box.addItem(item, ignoreBounds=True)

    def _moved(self) -> None:
        if self._ready and self._defer:
            self._lay_out()
            self.repaint_layers()
            if self.cloud:  # meanwhile the last image moves with the view
                cloud = self.cloud
                self._defer(self._density_work(cloud, 1), lambda cells: self._show_density(cloud, cells))

    def _density_work(self, cloud: Cloud, cell: float) -> Callable[[], Cells]:
        frame, sparse = self.frame, len(cloud) < SPARSE_CLOUD
        cell *= 1 if sparse else 2
        shape = max(int(frame.height / cell), 1), max(int(frame.width / cell), 1)
        return lambda: (cloud.image(frame.x, frame.y, shape, round(sparse / cell)), frame.x, frame.y)

    def _show_density(self, cloud: Cloud, cells: Cells) -> None:
        if cloud is self.cloud:
            self.density = cells
            self.repaint_layers()

    def _lay_out(self) -> None:
        frame, size = self.frame, self._size
        self.left.make_room(*frame.y, max(frame.height, 40), size)
        self.bottom.make_room(*frame.x, max(frame.width, 40), size, self.left.maximumWidth())
        self.colour_bar.lay_out(self.chart.scale, self.ink)
        remark = "Many points, drawn as their density" if self.cloud else ""
        self.legend.lay_out(self._keyed, remark, self.ink, self.left.maximumWidth(), size)

    def _content(self) -> ChartContent:
        return ChartContent(
            chart=self.chart,
            frame=self.frame,
            ink=self.ink,
            ticks=self.left.ticks,
            marks=self.marks,
            region_cells=self._map,
            dots=self._dots,
            lines=self._lines,
            line_dots=self._line_dots,
        )

    def _paint_under(self, painter: QPainter) -> None:
        self._content().paint_under(painter, self.density, for_paper=False)

    def _paint_over(self, painter: QPainter) -> None:
        self._content().paint_over(painter)
        if self.lasso:
            overlay.paint_lasso(painter, self.lasso, self.ink)
