"""Everything that a diagram is painted from."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from math import ceil

import numpy as np
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF
from PySide6.QtWidgets import QApplication

from algorithms.core import Floats
from workbench.gui.charts.style import viridis
from workbench.gui.theme import Colours
from workbench.state.tree_cards import Card, Cards, Ruler
from workbench.state.tree_layout import TreeLayout
from workbench.views.trees.picture import TreePicture

SMALLEST_POINTS = 9
_ALWAYS_MEASURED = "".join(map(chr, range(32, 127))) + "·…≤±×−²χη"


class Fonts:
    """In pixels, unhinted and unkerned: text then has the same width at every zoom and in every file format."""

    def __init__(self, dots_per_inch: float) -> None:
        self.plain = QFont(QApplication.font())
        self.plain.setFamily(QFontInfo(self.plain).family())  # an SVG reader would not know an alias
        pixels_per_point = dots_per_inch / 72
        self.em = max(int(self.plain.pointSizeF() * pixels_per_point), ceil(SMALLEST_POINTS * pixels_per_point))
        self.plain.setPixelSize(self.em)
        self.plain.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self.plain.setKerning(False)
        self.bold = QFont(self.plain)
        self.bold.setBold(True)
        self._capitals = QFontMetricsF(self.plain).capHeight()

    def cards(self, picture: TreePicture, detailed: bool) -> Cards:
        letters = {*_ALWAYS_MEASURED, *picture.letters}
        plain, bold = (
            Ruler({letter: metrics.horizontalAdvance(letter) for letter in letters}, self.em)
            for metrics in (QFontMetricsF(self.plain), QFontMetricsF(self.bold))
        )
        return Cards(picture, plain, bold, detailed)

    def baseline(self, line: float) -> float:
        """From the top of a line of that height."""
        return round((line + self._capitals) / 2)


@dataclass(frozen=True, eq=False)
class Scene:
    cards: Cards
    layout: TreeLayout
    fonts: Fonts

    @property
    def picture(self) -> TreePicture:
        return self.cards.picture

    def card(self, place: int) -> Card:
        return self.cards.of(self.layout.boxes[place], self.layout.sideways)

    @cached_property
    def lit(self) -> dict[int, float]:
        """By box, the share of the explained row that arrives."""
        lit: dict[int, float] = {}
        for node, share in self.picture.path.items():
            if (place := self.layout.places.get(node)) is not None:
                lit[place] = lit.get(place, 0) + share
        return lit


@dataclass(frozen=True, eq=False)
class TreeMarks:
    """What is stressed on screen; boxes are given by their places in the layout."""

    chosen: Collection[int] = ()
    hovered: int | None = None
    found: Collection[int] = ()
    hiding: Collection[int] = ()  # folds with something found inside
    selected_weight: Floats | None = None  # by box, of the rows that another view has selected


def colour_of(picture: TreePicture, node: int, ink: Colours) -> QColor:
    return ink.of_class(int(picture.verdicts[node])) if picture.classes else tone_colour(picture.tones[node])


def tone_colour(tone: float) -> QColor:
    return _tones()[round(255 * tone)]


@cache
def _tones() -> list[QColor]:
    return [QColor(*colour) for colour in viridis(np.linspace(0, 1, 256)).tolist()]
