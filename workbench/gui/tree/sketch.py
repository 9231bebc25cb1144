"""Paint a tree from afar, as lines and patches of colour: for the minimap, and where text would be too small."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from algorithms.core import Array, Floats, Ints
from workbench.gui.theme import Colours, mixed
from workbench.gui.tree.painting import FADE, edge_colour
from workbench.gui.tree.scene import Scene, TreeMarks, tone_colour

TONES = 16
_TEST, _HOLLOW = -1, -2


def sketch(painter: QPainter, scene: Scene, ink: Colours, marks: TreeMarks, area: Floats, target: QRectF) -> None:
    """`area` of the diagram, stretched over `target`. What falls on the same pixels is drawn once."""
    layout = scene.layout
    scale = np.array([target.width(), target.height()]) / (area[2:] - area[:2])

    def pixels(points: Floats) -> Ints:
        inside = np.clip(points.reshape(-1, 2), area[:2] - 2 / scale, area[2:] + 2 / scale)
        placed: Ints = ((inside - area[:2]) * scale + (target.left(), target.top())).round().astype(np.int64)
        return placed

    def lines(places: Array, pen: QPen) -> None:
        corners = pixels(layout.edges[places]).reshape(-1, 4, 2)
        strokes = _longest(np.concatenate([corners[:, :-1], corners[:, 1:]], axis=2).reshape(-1, 4))
        painter.setPen(pen)
        if len(strokes):
            painter.drawLines([QLineF(*stroke) for stroke in strokes.tolist()])

    def patches(places: Array, colour: QColor, least: int = 1) -> None:
        corners = pixels(layout.frames[places]).reshape(-1, 4)
        for left, top, right, bottom in corners[_distinct(corners)].tolist():
            width, height = max(right - left, least), max(bottom - top, least)
            painter.fillRect((left + right - width) // 2, (top + bottom - height) // 2, width, height, colour)

    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    lines(layout.edges_in(area.tolist()), QPen(edge_colour(ink), 1))
    lines(np.array([place for place in scene.lit if place], dtype=np.int64), QPen(QColor(ink.accent), 2))
    places = layout.boxes_in(area.tolist())
    faded = np.zeros(len(places), np.bool_) if marks.selected_weight is None else marks.selected_weight[places] == 0
    shades = _shades(scene, places)
    for shade, is_faded in sorted({*zip(shades.tolist(), faded.tolist(), strict=True)}):
        colour = mixed(_colour(scene, shade, ink), ink.ground, FADE * is_faded)
        patches(places[(shades == shade) & (faded == is_faded)], colour)
    for stressed, name in (([*marks.found, *marks.hiding], ink.warning), (marks.chosen, ink.accent)):
        patches(np.intersect1d(places, np.array(list(stressed), dtype=np.int64)), QColor(name), least=5)
    painter.restore()


def _shades(scene: Scene, places: Ints) -> Ints:
    picture, nodes = scene.picture, scene.layout.nodes[places]
    shades = picture.verdicts[nodes] if picture.classes else (picture.tones[nodes] * TONES).round()
    hollow = (scene.layout.weights[places] == 0) | (picture.finals[nodes] < 0)
    return np.where(hollow, _HOLLOW, np.where(picture.tree.branches[nodes] > 0, _TEST, shades)).astype(np.int64)


def _colour(scene: Scene, shade: int, ink: Colours) -> QColor:
    if shade < 0:
        return QColor(ink.outline if shade == _TEST else ink.line)
    return ink.of_class(shade) if scene.picture.classes else tone_colour(shade / TONES)


def _distinct(corners: Ints) -> Ints:
    """Where each line of four pixel positions first occurs, found by packing it into one number."""
    return np.unique((corners + 8) @ (1 << np.array([45, 30, 15, 0])), return_index=True)[1]


def _longest(strokes: Ints) -> Ints:
    """Of the strokes that leave one point in one direction, as a node's edges do, one will do."""
    strokes = strokes[np.argsort(-np.abs(strokes[:, 2:] - strokes[:, :2]).sum(axis=1))]
    return strokes[_distinct(np.hstack([strokes[:, :2], np.sign(strokes[:, 2:] - strokes[:, :2])]))]
