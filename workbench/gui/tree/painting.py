"""Paint a tree in full detail, on screen or on paper."""

from collections.abc import Sequence
from math import hypot

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from algorithms.core import Array, Floats, Ints
from workbench.gui.theme import LIGHT, Colours, mixed
from workbench.gui.tree.scene import Scene, TreeMarks, colour_of
from workbench.state.tree_cards import BAR, INSET, PADDING, Card
from workbench.state.tree_folding import Box
from workbench.state.tree_layout import THICKEST
from workbench.views.trees.picture import TreePicture

CORNER, BEND = 5.0, 7.0
FOUND = "#F5C842"  # a highlighter's yellow, in either theme
TINT, FADE = 0.84, 0.62  # how much of the ground is mixed into a leaf's colour, and into what is faded


def rectangle(corners: Array) -> QRectF:
    left, top, right, bottom = corners.tolist()
    return QRectF(left, top, right - left, bottom - top)


def edge_colour(ink: Colours) -> QColor:
    return mixed(ink.outline, ink.ground, 0.3)


def outline_pen(fate: str, ink: Colours) -> QPen:
    """Of a box that is "pruned", "raised" or neither."""
    if fate == "raised":
        return QPen(QColor(ink.warning), 2)
    return QPen(QColor(ink.outline), 1, Qt.PenStyle.DashLine if fate == "pruned" else Qt.PenStyle.SolidLine)


def paint_bar(painter: QPainter, area: QRectF, picture: TreePicture, nodes: Sequence[int], ink: Colours) -> None:
    """The classes' shares, or how far the mean lies along the range of all the nodes' means."""
    counts, grey = picture.tree.counts[list(nodes)].sum(axis=0), picture.fate(nodes[0]) == "pruned"
    total, left, width = float(counts.sum()), area.left(), area.width()
    if total <= 0 or not picture.classes:
        painter.fillRect(area, QColor(ink.line))
    if total <= 0:
        return
    if picture.classes:
        parts = [(counts[code] / total, ink.of_class(code)) for code in np.flatnonzero(counts).tolist()]
    else:
        parts = [(max(picture.tones[nodes[0]], 0.04), colour_of(picture, nodes[0], ink))] if len(nodes) == 1 else []
    for place, (share, colour) in enumerate(parts, 1):
        parting = min(1, share * width / 4) if place < len(parts) else 0
        part = QRectF(left, area.top(), share * width - parting, area.height())
        painter.fillRect(part, mixed(colour, ink.line, 0.75) if grey else colour)
        left += share * width


class TreePainter:
    def __init__(self, painter: QPainter, scene: Scene, ink: Colours, marks: TreeMarks) -> None:
        self._painter, self._scene, self._ink, self._marks = painter, scene, ink, marks
        self._layout, self._picture = scene.layout, scene.picture
        self._line = scene.cards.line
        self._baseline = scene.fonts.baseline(self._line)

    def paint(self, area: Sequence[float]) -> None:
        """The part of the diagram within left, top, right and bottom."""
        self._edges(area)
        for place in self._layout.boxes_in(area).tolist():
            self._painter.setOpacity(1 - FADE * self._is_faded(place))
            self._box(place)
        self._painter.setOpacity(1)

    def _is_faded(self, place: int) -> bool:
        selected = self._marks.selected_weight
        return selected is not None and not selected[place] and place not in self._scene.lit

    def _edges(self, area: Sequence[float]) -> None:
        layout, ink, selected = self._layout, self._ink, self._marks.selected_weight
        places = layout.edges_in(area)
        pale = np.array([self._picture.fate(layout.boxes[place].node) == "pruned" for place in places], dtype=np.bool_)
        if selected is not None or self._scene.lit:
            pale[:] = True
        for group, colour in ((places[pale], QColor(ink.line)), (places[~pale], edge_colour(ink))):
            self._stroke(group, layout.thickness[group], colour, area)
        if self._scene.lit:
            lit = np.intersect1d(places, list(self._scene.lit))
            self._stroke(lit, np.array([1.5 + 3 * self._scene.lit[place] for place in lit]), QColor(ink.accent), area)
        elif selected is not None:
            held = places[selected[places] > 0]
            widths = np.maximum(THICKEST * selected[held] / self._picture.tree.weight[0], 1.6)
            self._stroke(held, widths, QColor(ink.accent), area)
        way: list[int] = []
        place = min(self._marks.chosen) if len(self._marks.chosen) == 1 else 0
        while place > 0:
            way.append(place)
            place = layout.boxes[place].parent
        chosen = np.intersect1d(places, np.array(way, dtype=np.int64))
        if selected is None and not self._scene.lit:
            self._stroke(chosen, np.maximum(layout.thickness[chosen], 2), QColor(ink.accent), area)

    def _stroke(self, places: Ints, widths: Floats, colour: QColor, area: Sequence[float]) -> None:
        """Thousands of edges may pass through the view along one line, which is drawn once."""
        beyond = 2 * (THICKEST + BEND)
        corners = np.clip(self._layout.edges[places], np.subtract(area[:2], beyond), np.add(area[2:], beyond))
        _, distinct = np.unique(corners.reshape(-1, 8).round(), axis=0, return_index=True)
        for edge in distinct.tolist():
            pen = QPen(colour, widths[edge], c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
            self._painter.strokePath(_rounded(corners[edge].tolist(), self._layout.lanes[places[edge]]), pen)

    def _box(self, place: int) -> None:
        painter, ink, marks = self._painter, self._ink, self._marks
        box, card = self._layout.boxes[place], self._scene.card(place)
        frame = rectangle(self._layout.frames[place])
        if place in marks.found:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(FOUND))
            painter.drawRoundedRect(frame.adjusted(-3, -3, 3, 3), CORNER + 3, CORNER + 3)
        if card.tab:
            self._tab(rectangle(self._layout.tabs[place]), card.tab, place in marks.hiding)
        fate, fill = self._picture.fate(box.node), QColor(ink.ground)
        pen, hollow = outline_pen(fate, ink), fate == "pruned" or not self._layout.weights[place]
        if hollow:
            pen, fill = (outline_pen("pruned", ink), QColor(ink.window)) if fate == "pruned" else (pen, fill)
            pen.setColor(edge_colour(ink))
        elif box.kind != "rest" and self._picture.answers(box.node):
            colour = colour_of(self._picture, box.node, ink)
            fill = mixed(colour, ink.ground, TINT)
            if fate != "raised":
                pen.setColor(mixed(colour, ink.outline, 0.35))
        if place in marks.chosen or place in self._scene.lit:
            pen = QPen(QColor(ink.accent), 3 if place in marks.chosen else 2)
        elif place == marks.hovered:
            pen.setColor(QColor(ink.text))
        painter.setPen(pen)
        painter.setBrush(fill)
        painter.drawRoundedRect(frame.adjusted(0.5, 0.5, -0.5, -0.5), CORNER, CORNER)
        self._contents(box, card, frame, ink.muted if hollow else ink.text)
        self._label(place, card, ink.muted if hollow else ink.text)

    def _contents(self, box: Box, card: Card, frame: QRectF, colour: str) -> None:
        inside, muted = frame.adjusted(PADDING, INSET, -PADDING, -INSET - 1), self._ink.muted
        if self._layout.sideways:
            self._write([card.figures], inside, inside.top(), muted, align=1)
            top = self._write(card.heading, inside, inside.top(), colour, bold=True, align=0)
        else:
            top = self._write(card.heading, inside, inside.top(), colour, bold=True)
            top = self._write([card.figures], inside, top, muted)
        self._write(card.details, inside, top, colour, align=0 if self._scene.cards.detailed else 0.5)
        bar = QRectF(inside.left(), inside.bottom() - BAR, inside.width(), BAR)
        paint_bar(self._painter, bar, self._picture, box.nodes, self._ink)

    def _label(self, place: int, card: Card, colour: str) -> None:
        area, accent = rectangle(self._layout.labels[place]), self._ink.accent
        top = area.top() + (0 if self._layout.sideways else 1)
        top = self._write(card.label, area, top, accent if place in self._scene.lit else colour)
        if card.share:
            self._write([card.share], area, top, accent, bold=True)

    def _tab(self, area: QRectF, text: str, hides_match: bool) -> None:
        left, top, right, bottom = area.left() + 0.5, area.top() + 0.5, area.right() - 0.5, area.bottom() - 0.5
        if self._layout.sideways:
            shape = _rounded([[left - 1, top], [right, top], [right, bottom], [left - 1, bottom]])
        else:
            shape = _rounded([[left, top - 1], [left, bottom], [right, bottom], [right, top - 1]])
        self._painter.setPen(edge_colour(self._ink))
        self._painter.setBrush(QColor(FOUND if hides_match else self._ink.window))
        self._painter.drawPath(shape)
        self._write([text], area, area.top() + self._layout.sideways, LIGHT.text if hides_match else self._ink.accent)

    def _write(
        self, lines: Sequence[str], area: QRectF, top: float, colour: str, *, bold: bool = False, align: float = 0.5
    ) -> float:
        """`align` runs from 0 for left to 1 for right. Gives the top of the next line."""
        fonts, cards = self._scene.fonts, self._scene.cards
        for line in lines:
            self._painter.setFont(fonts.bold if bold else fonts.plain)
            self._painter.setPen(QColor(colour))
            spare = area.width() - (cards.bold if bold else cards.plain).width(line)
            self._painter.drawText(QPointF(area.left() + align * spare, top + self._baseline), line)
            top += self._line
        return top


def _rounded(points: list[list[float]], lane: float = 0) -> QPainterPath:
    """An outer lane takes its first bend wider, and so stays close beside the inner ones."""
    start, first, second, end = (QPointF(x, y) for x, y in points)
    path = QPainterPath(start)
    if across := _distance(first, second):
        for before, corner, after, bend in ((start, first, second, BEND + lane), (first, second, end, BEND)):
            radius = bend * min(across / (2 * BEND + lane), 1)
            path.lineTo(_towards(corner, before, radius))
            path.quadTo(corner, _towards(corner, after, radius))
    path.lineTo(end)
    return path


def _distance(one: QPointF, other: QPointF) -> float:
    return hypot(one.x() - other.x(), one.y() - other.y())


def _towards(start: QPointF, end: QPointF, step: float) -> QPointF:
    return start + (end - start) * (step / max(_distance(start, end), step))
