"""The key to a diagram's colours: one line under it on screen, and as many as it takes on paper."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from algorithms.core import wording
from workbench.gui.theme import Colours, colours
from workbench.gui.tree.painting import outline_pen
from workbench.gui.tree.scene import Scene, tone_colour
from workbench.gui.widgets.basic import tip

SWATCH, RAMP, GAP = 10.0, 64.0, 14.0
MOST_CLASSES = 100


class LegendEntry(NamedTuple):
    text: str
    swatch: int | str | None = None  # a class, "ramp", "pruned" or "raised"


def entries(scene: Scene) -> list[LegendEntry]:
    picture, target = scene.picture, wording.shorten(scene.picture.model.schema.target.name, 30)
    fates = [LegendEntry(fate, fate) for fate in picture.fates_present]
    if not picture.classes:
        low, high = map(picture.target_text, picture.mean_range)
        return [
            *fates,
            LegendEntry("A node shows its rows and its mean"),
            LegendEntry(f"Mean {target}: {low}"),
            LegendEntry(high, "ramp"),
        ]
    # The commonest first, unless all are sure to fit.
    counts = picture.tree.counts[0]
    codes = [code for code in range(len(counts)) if counts[code] > 0]
    codes = codes if len(codes) <= 4 else sorted(codes, key=lambda code: -counts[code])
    classes = [LegendEntry(wording.shorten(picture.classes[code], 40), code) for code in codes]
    return [*fates, LegendEntry("A leaf shows its rows and its accuracy"), *classes]


def lines(scene: Scene, width: float, most: int = MOST_CLASSES) -> list[list[LegendEntry]]:
    """If the entries need more lines than `most`, the last says how many are left out."""
    every, broken, used = entries(scene), list[list[LegendEntry]]([[]]), 0.0
    for place, entry in enumerate(every):
        more = LegendEntry(f"+{len(every) - place:,} more")
        reserved = _width(scene, more) if len(broken) == most and place < len(every) - 1 else 0
        if broken[-1] and used + _width(scene, entry) + reserved > width + GAP:
            if len(broken) == most:
                broken[-1].append(more)
                break
            broken.append([])
            used = 0
        broken[-1].append(entry)
        used += _width(scene, entry)
    return broken


def paint_line(painter: QPainter, scene: Scene, ink: Colours, line: list[LegendEntry], corner: QPointF) -> None:
    painter.setFont(scene.fonts.plain)
    for entry, left in _placed(scene, line, corner.x()):
        swatch = QRectF(left, corner.y() + (scene.cards.line - SWATCH) / 2, SWATCH, SWATCH)
        if entry.swatch == "ramp":
            for step in range(16):
                part = QRectF(left - GAP + 5 + step * RAMP / 16, swatch.top(), RAMP / 16 + 0.5, SWATCH)
                painter.fillRect(part, tone_colour(step / 15))
        elif entry.swatch is not None:
            is_class = isinstance(entry.swatch, int)
            painter.setPen(Qt.PenStyle.NoPen if is_class else outline_pen(str(entry.swatch), ink))
            painter.setBrush(ink.of_class(int(entry.swatch)) if is_class else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(swatch, 2, 2)
        painter.setPen(QColor(ink.muted if entry.swatch in (None, "ramp") else ink.text))
        painter.drawText(QPointF(left + _lead(entry), corner.y() + scene.fonts.baseline(scene.cards.line)), entry.text)


def _placed(scene: Scene, line: list[LegendEntry], left: float) -> Iterator[tuple[LegendEntry, float]]:
    for entry in line:
        yield entry, left
        left += _width(scene, entry)


def _lead(entry: LegendEntry) -> float:
    return 0 if entry.swatch is None else RAMP - GAP + 10 if entry.swatch == "ramp" else SWATCH + 4


def _width(scene: Scene, entry: LegendEntry) -> float:
    return _lead(entry) + scene.cards.plain.width(entry.text) + GAP


class TreeLegend(QWidget):
    def __init__(self, scene: Scene) -> None:
        super().__init__(accessibleName="Legend")
        self.show_scene(scene)

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        self.setFixedHeight(scene.cards.line + 2)
        self.setToolTip(tip(", ".join(entry.text for entry in entries(scene) if isinstance(entry.swatch, int))))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_line(painter, self._scene, colours(), lines(self._scene, self.width() - 4, 1)[0], QPointF(2, 1))
