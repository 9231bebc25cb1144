"""A chart that answers the pointer and the keys: hover for values, click or Shift+drag to select, Home to fit."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QToolTip

from algorithms.core import Array, Exhibit, wording
from workbench.gui.charts.content import Cells
from workbench.gui.charts.marks import HOVER_PIXELS, Hit, Marks, encloses, under, within
from workbench.gui.charts.plot import Plot
from workbench.gui.charts.style import Ink
from workbench.gui.exhibits.base import Drawing, ExhibitWidget, Scope
from workbench.gui.theme import PAPER, colours, paper_font, theme
from workbench.gui.widgets.basic import boxed, column, restyle, tip
from workbench.state.selection import Selection
from workbench.views.base.charts import Chart

_PANS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
MOST_LASSO_CORNERS = 60


class ChartWidget(ExhibitWidget):
    """`activated` sends the series and the place of a clicked point or bar.

    An owner that gives clicks a meaning of its own turns `click_selects` off. A crossed guide can be dragged, and
    with `rows_move` a row's point too.
    """

    clicked_at = Signal(float, float)
    dragged = Signal(object, float, float)  # the row's number, or None for the guide

    exhibit: Chart
    is_picture = True

    def __init__(self, exhibit: Chart, scope: Scope) -> None:
        super().__init__(exhibit, scope)
        self.click_selects, self.rows_move = True, False
        self._grabbed: int | None = None
        self._stale = False
        self._shading = self.latest()
        self.plot = Plot(exhibit, _screen_ink(), self.selection, self._defer)
        self.plot.setAccessibleName(self.accessibleName())
        self.plot.setMinimumSize(160, 120)
        self.plot.installEventFilter(self)
        self.plot.scene().sigMouseMoved.connect(self._hovered)
        self.plot.scene().sigMouseClicked.connect(self._clicked)
        self.plot.box.lassoed.connect(self._lassoed)
        self.plot.box.dragged.connect(self._dragged)
        self.plot.box.grabs = self._grab
        self._card = boxed(column(self.plot, margin=2), "card")
        self.setLayout(column(self._card))
        self.setFocusProxy(self.plot)

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        assert isinstance(exhibit, Chart)
        same_axes = (exhibit.x.title, exhibit.y.title) == (self.exhibit.x.title, self.exhibit.y.title)
        self.exhibit = exhibit
        self.setAccessibleName(exhibit.title)
        self.plot.setAccessibleName(exhibit.title)
        self.plot.selection = self.selection
        self.plot.show_chart(exhibit, keep_view=same_axes and not self.plot.is_fitted)
        return True

    def show_selection(self, own: bool) -> None:
        if any(series.row_numbers is not None for series in self.exhibit.series):
            self.restyle()

    def restyle(self) -> None:
        """A hidden chart waits, since a selection would otherwise redraw every one that was ever opened."""
        self._stale = not self.isVisible()
        if not self._stale:
            self.plot.redraw(_screen_ink(), self.selection)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.restyle()

    def drawing(self, size: QSizeF, variant: str) -> Drawing:
        view = None if self.plot.is_fitted else self.plot.box.viewRange()
        return chart_drawing(self.exhibit, size, self.selection, view)

    def tip_at(self, x: float, y: float) -> str:
        found = self._under(x, y)
        if found is None:
            return _area_tip(self.exhibit, x, y)
        series, place, chart = found.marks.series, found.place, self.exhibit
        if series.tips is not None:
            return series.tips[place]
        lines = [series.name, f"row {series.row_numbers[place]}" if series.row_numbers is not None else ""]
        lines += [f"{axis.title}: {axis.text(at[place])}" for axis, at in ((chart.x, series.x), (chart.y, series.y))]
        return "\n".join(wording.shorten(line, 120) for line in lines if line)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            restyle(self._card, "focused", event.type() == QEvent.Type.FocusIn)
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        box, key = self.plot.box, event.key()
        if key == Qt.Key.Key_Home:
            self.plot.fit()
        elif key in _ZOOMS:
            box.scaleBy((_ZOOMS[key], _ZOOMS[key]))
        elif key in _PANS:
            right, up = _PANS[key]
            box.translateBy(x=right * box.viewRect().width() / 10, y=up * box.viewRect().height() / 10)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self._select_within(_rectangle(*zip(self.plot.frame.x, self.plot.frame.y, strict=True)))
        else:
            return False
        return True

    def _defer(self, work: Callable[[], Cells], done: Callable[[Cells], None]) -> None:
        self._shading.ask(lambda _: work(), done, live=True)

    def _grab(self, pixel: QPointF) -> bool:
        frame, at, self._grabbed = self.plot.frame, self.plot.box.mapToView(pixel), None
        placed = [frame.pixel(guide.x or 0, guide.y or 0) for guide in self.exhibit.guides if guide.crossed]
        if any((each - pixel).manhattanLength() <= HOVER_PIXELS for each in placed):
            return True
        found = self._under(at.x(), at.y()) if self.rows_move else None
        if found and found.marks.series.row_numbers is not None:
            self._grabbed = int(found.marks.series.row_numbers[found.place])
        return self._grabbed is not None

    def _dragged(self, pixel: QPointF) -> None:
        at = self.plot.box.mapToView(pixel)
        self.dragged.emit(self._grabbed, at.x(), at.y())

    def _under(self, x: float, y: float) -> Hit | None:
        box = self.plot.box
        pixel = box.viewRect().width() / max(box.width(), 1), box.viewRect().height() / max(box.height(), 1)
        return under(self.plot.marks, x, y, pixel)

    def _in_data(self, scene_point: QPointF) -> tuple[float, float] | None:
        at = self.plot.box.mapSceneToView(scene_point)
        return (at.x(), at.y()) if self.plot.box.sceneBoundingRect().contains(scene_point) else None

    def _hovered(self, scene_point: QPointF) -> None:
        at = None if QApplication.mouseButtons() != Qt.MouseButton.NoButton else self._in_data(scene_point)
        QToolTip.showText(QCursor.pos(), tip(self.tip_at(*at)) if at else "", self.plot)

    def _clicked(self, event: Any) -> None:
        at = self._in_data(event.scenePos())
        if at is None or event.button() != Qt.MouseButton.LeftButton:
            return
        found = self._under(*at)
        if self.click_selects:
            self._select([(found.marks, np.array([found.place]))] if found else [])
        self.clicked_at.emit(*at)
        if found:
            self.activated.emit((found.marks.series, found.place))

    def _lassoed(self, pixel: QPointF, finished: bool) -> None:
        lasso = self.plot.lasso
        lasso.append(QPointF(pixel))
        self.plot.repaint_layers()
        if not finished:
            return
        corners = [
            self.plot.box.mapToView(point) for point in lasso[:: len(lasso) // MOST_LASSO_CORNERS + 1] + lasso[-1:]
        ]
        outline = np.array([(corner.x(), corner.y()) for corner in corners])
        lasso.clear()
        (x0, y0), (x1, y1), (wide, high) = outline[0], outline[-1], np.ptp(outline, axis=0)
        area = abs(np.dot(outline[:, 0] - x0, np.roll(outline[:, 1], 1) - np.roll(outline[:, 1], -1))) / 2
        if area < 0.15 * wide * high:  # a straight drag means the rectangle that it spans
            outline = _rectangle((x0, y0), (x1, y1))
        self._select_within(outline)

    def _select_within(self, outline: Array) -> None:
        marks = self.plot.marks
        self._picking.ask(lambda _: [(each, np.flatnonzero(within(each, outline))) for each in marks], self._select)

    def _select(self, hits: list[tuple[Marks, Array]]) -> None:
        numbers = [m.series.row_numbers[places] for m, places in hits if m.series.row_numbers is not None]
        if numbers:
            self.select_numbers(np.concatenate(numbers))
        elif any(series.pick or series.row_numbers is not None for series in self.exhibit.series):
            self.select_picked([m.series.pick(at) for m, places in hits if m.series.pick for at in places.tolist()])


def _screen_ink() -> Ink:
    return Ink(colours(), QApplication.font(), theme().scale ** 0.7)


def _rectangle(corner: tuple[float, float], opposite: tuple[float, float]) -> Array:
    (x0, y0), (x1, y1) = corner, opposite
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])


def _area_tip(chart: Chart, x: float, y: float) -> str:
    for patch in chart.patches:
        xs = patch.corners[:, 0].tolist()
        if patch.tip and min(xs) <= x <= max(xs) and encloses(patch.corners, np.array([x]), np.array([y]))[0]:
            return patch.tip()
    if (regions := chart.regions) is None or regions.tip is None:
        return ""
    ranges = zip((y, x), (regions.y_range, regions.x_range), regions.cells.shape, strict=False)
    line, place = (math.floor((at - low) / (high - low) * cells) for at, (low, high), cells in ranges)
    inside = 0 <= line < regions.cells.shape[0] and 0 <= place < regions.cells.shape[1]
    return regions.tip(line, place) if inside else ""


def chart_drawing(chart: Chart, size: QSizeF, selection: Selection | None = None, view: Any = None) -> Drawing:
    """Call it on the window's thread. The drawing can then be painted on any."""
    plot = Plot(chart, Ink(PAPER, paper_font()), selection)
    if view:
        x_range, y_range = view
        plot.box.setRange(xRange=x_range, yRange=y_range, padding=0)
    paint = plot.for_paper(size)
    plot.deleteLater()
    return Drawing(size, paint)
