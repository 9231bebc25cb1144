"""Paint a picture of three attributes from back to front, on screen or on paper."""

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPolygonF

from algorithms.core import Bools, Floats, wording
from workbench.gui.charts.marks import HOVER_PIXELS, encloses
from workbench.gui.charts.painting import UNCROWDED, paint_symbol
from workbench.gui.charts.style import POINT_SIZE, SYMBOL_SCALES, Ink, pen, symbol, write
from workbench.gui.charts.ticks import Ticks, number_ticks
from workbench.gui.space.camera import CORNERS, Camera
from workbench.gui.theme import mixed
from workbench.state.selection import Selection
from workbench.views.base.charts import Series
from workbench.views.base.space import Sheet, Space

SHEET_OPACITY = 0.35
TICK, GAP = 5, 8  # pixels
MOST_LETTERS = 24


class SpacePicture:
    """The legend stands at the right of the cube."""

    def __init__(self, space: Space, camera: Camera, ink: Ink, size: QSizeF, selection: Selection | None) -> None:
        self._space, self._camera, self._ink, self._size = space, camera, ink, size
        self._metrics = QFontMetricsF(ink.font)
        self._line = self._metrics.height()
        self._pale = np.zeros(len(space.points), np.bool_) if selection is None else ~selection.holds(space.row_numbers)
        self._codes = sorted({*space.point_classes.tolist(), *(c for sheet in space.sheets for c in sheet.classes)})
        self._names = [wording.shorten(space.classes[code], MOST_LETTERS) for code in self._codes]
        self._legend_width = max(map(self._metrics.horizontalAdvance, self._names), default=0) + 4 * GAP
        for_ticks = 2.5 * self._line  # seen from below, the ticks of x and y are at the top
        top, bottom = (GAP, for_ticks) if camera.tilt >= 0 else (for_ticks, GAP)
        room_for_labels = QMarginsF(5 * self._line, top, 2 * self._line + self._legend_width, bottom)
        self._area = QRectF(QPointF(), size).marginsRemoved(room_for_labels)
        self._far = (camera.to_viewer < 0).astype(np.float64)  # the corner where the three back walls meet
        self.point_pixels = self._pixels(space.points)

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._ink.font)
        for axis in range(3):
            self._paint_wall(painter, axis)
        for axis in range(3):
            self._paint_axis(painter, axis)
        covered = self._covered()
        self._paint_points(painter, covered)
        for sheet in self._sheets_from_back():
            self._paint_sheet(painter, sheet)
        self._paint_points(painter, ~covered)
        self._paint_legend(painter)

    def point_at(self, pixel: QPointF) -> int | None:
        distances = np.hypot(*(self.point_pixels - [pixel.x(), pixel.y()]).T)
        return int(distances.argmin()) if (distances <= HOVER_PIXELS).any() else None

    def sheet_at(self, pixel: QPointF) -> Sheet | None:
        x, y = np.array([pixel.x()]), np.array([pixel.y()])
        return next((s for s in self._sheets_from_back()[::-1] if encloses(self._pixels(s.corners), x, y)[0]), None)

    def _pixels(self, places: Floats) -> Floats:
        return self._camera.pixels(places, self._area)

    def _polygon(self, places: Floats) -> QPolygonF:
        return QPolygonF([QPointF(x, y) for x, y in self._pixels(places).tolist()])

    def _sheets_from_back(self) -> list[Sheet]:
        return sorted(self._space.sheets, key=lambda sheet: sheet.corners.mean(axis=0) @ self._camera.to_viewer)

    def _covered(self) -> Bools:
        """Which points are seen through a sheet."""
        covered = np.zeros(len(self._space.points), np.bool_)
        for sheet in self._space.sheets:
            sides = (self._space.points - sheet.corners[0]) @ sheet.normal
            is_behind = sides * (sheet.normal @ self._camera.to_viewer) < 0
            covered |= is_behind & encloses(self._pixels(sheet.corners), *self.point_pixels.T)
        return covered

    def _edge(self, axis: int) -> Floats:
        """The ends of the edge that carries an axis' ticks: a front edge of the floor, or the leftmost upright one."""
        if axis == 2:
            start = CORNERS[(CORNERS @ self._camera.right).argmin()].copy()
        else:
            start = np.append(1 - self._far[:2], self._far[2])
        start[axis] = 0
        return np.array([start, start + np.eye(3)[axis]])

    def _ticks(self, axis: int) -> Ticks:
        """At their places from 0 to 1."""
        scale = self._space.axes[axis]
        low, high = scale.limits or (0, 1)
        start, end = self._pixels(self._edge(axis))
        across, down = np.abs(end - start)
        ticks = number_ticks(scale, low, high, 7)
        widest = max((self._metrics.horizontalAdvance(text) for _, text in ticks), default=0)
        room = max(across / (widest + GAP), down / self._line)
        if room < len(ticks) + 1:
            ticks = number_ticks(scale, low, high, room - 1) if room >= 3 else []
        return [((value - low) / (high - low), text) for value, text in ticks]

    def _paint_wall(self, painter: QPainter, axis: int) -> None:
        colours, level = self._ink.colours, self._far[axis]
        outline = self._polygon(np.insert(np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]), axis, level, axis=1))
        painter.setPen(pen(colours.line))
        painter.setBrush(mixed(colours.ground, colours.faint, 0.6 if axis == 2 else 0.25))
        painter.drawPolygon(outline)
        painter.setPen(pen(mixed(colours.line, colours.ground, 0.3), 0.7))
        for along in {0, 1, 2} - {axis}:
            for place, _ in self._ticks(along):
                ends = np.array([np.zeros(3), np.ones(3)])
                ends[:, axis], ends[:, along] = level, place
                painter.drawPolyline(self._polygon(ends))

    def _paint_axis(self, painter: QPainter, axis: int) -> None:
        colours, ticks = self._ink.colours, self._ticks(axis)
        start, end = self._pixels(self._edge(axis))
        length = float(np.hypot(*(end - start)))
        painter.setPen(pen(colours.outline))
        painter.drawLine(QPointF(*start), QPointF(*end))
        if length < 2 * self._line:  # it points at the viewer
            return
        along, middle = (end - start) / length, (start + end) / 2
        outward = np.array([-along[1], along[0]])
        if outward @ (middle - self._pixels(np.full(3, 0.5))) < 0:
            outward = -outward
        depth = 0.0  # of the ticks' texts, away from the edge
        for place, text in ticks:
            foot = start + place * (end - start)
            reach = float(np.abs(outward) @ [self._metrics.horizontalAdvance(text), self._line])
            depth = max(depth, reach)
            painter.setPen(pen(colours.outline))
            painter.drawLine(QPointF(*foot), QPointF(*(foot + TICK * outward)))
            painter.setPen(QColor(colours.muted))
            write(painter, QPointF(*(foot + (TICK + 2 + reach / 2) * outward)), text, 0.5, 0.5)
        slant = -90.0 if axis == 2 else float(np.degrees(np.arctan2(along[1], along[0])) + 90) % 180 - 90
        title = self._metrics.elidedText(self._space.axes[axis].title, Qt.TextElideMode.ElideRight, length + 4 * GAP)
        painter.setPen(QColor(colours.text))
        write(painter, QPointF(*(middle + (TICK + depth + 0.9 * self._line) * outward)), title, 0.5, 0.5, slant)

    def _paint_sheet(self, painter: QPainter, sheet: Sheet) -> None:
        """In the colour of the class on the viewer's side."""
        first, second = sheet.classes
        colour = self._ink.colours.of_class(first if sheet.normal @ self._camera.to_viewer > 0 else second)
        painter.setPen(pen(mixed(colour, self._ink.colours.text, 0.3), 1.3 * self._ink.boldness))
        colour.setAlphaF(SHEET_OPACITY)
        painter.setBrush(colour)
        painter.drawPolygon(self._polygon(sheet.corners))

    def _paint_points(self, painter: QPainter, which: Bools) -> None:
        space, places = self._space, np.flatnonzero(which)
        thinning = min(max((UNCROWDED / max(len(which), 1)) ** 0.3, 0.5), 1)
        looks = {(code, pale): self._ink.dot(*self._mark(code), pale) for code in self._codes for pale in (False, True)}
        shapes = {code: symbol(self._mark(code)[0]) for code in self._codes}
        for place in places[np.argsort(space.points[places] @ self._camera.to_viewer)].tolist():
            code = int(space.point_classes[place])
            fill, outline = looks[code, bool(self._pale[place])]
            painter.setBrush(fill)
            painter.setPen(outline)
            self._stamp(painter, shapes[code], QPointF(*self.point_pixels[place]), thinning)

    def _mark(self, code: int) -> tuple[Series, QColor]:
        """How a chart draws the points of this class."""
        return Series("", np.empty(0), np.empty(0), "points", code), self._ink.colours.of_class(code)

    def _stamp(self, painter: QPainter, shape: str, centre: QPointF, scale: float = 1) -> None:
        paint_symbol(painter, shape, centre, scale * POINT_SIZE * self._ink.boldness * SYMBOL_SCALES.get(shape, 1))

    def _paint_legend(self, painter: QPainter) -> None:
        cube_at_most = self._area.center().x() + 0.6 * self._area.height() + 3 * self._line
        left = min(self._size.width() - self._legend_width, cube_at_most) + GAP
        lines = max(int(self._size.height() / self._line) - 2, 1)
        for line, (code, name) in enumerate(zip(self._codes, self._names, strict=True)):
            middle = (line + 1) * self._line
            painter.setPen(QColor(self._ink.colours.text))
            if line == lines:
                write(painter, QPointF(left, middle), f"{len(self._codes) - line:,} more", 0, 0.5)
                break
            write(painter, QPointF(left + 1.5 * GAP, middle), name, 0, 0.5)
            series, colour = self._mark(code)
            fill, outline = self._ink.dot(series, colour, False)
            painter.setBrush(fill)
            painter.setPen(outline)
            self._stamp(painter, symbol(series), QPointF(left, middle))
