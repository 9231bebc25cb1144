"""From where the unit cube is seen, and where its places fall in a flat picture."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF

from algorithms.core import Floats
from workbench.views.base.space import Space

CORNERS = np.array(list(product([0.0, 1.0], repeat=3)))
USUAL_TILT, STEEPEST_TILT = 20.0, 85.0
OPENING_TURNS = (*range(25, 70, 5), *range(335, 290, -5))  # all show three sides, with x rising to the right
GLANCE = 0.25  # the sine of the angle at which a plane is seen as a surface, and still parts the classes


@dataclass(frozen=True)
class Camera:
    """The angles are in degrees. There is no perspective, so that parallel lines stay parallel."""

    turn: float
    tilt: float = USUAL_TILT

    @staticmethod
    def opening(space: Space) -> "Camera":
        """It looks nearly along the planes."""

        def flaw(camera: Camera) -> float:
            return round(sum(abs(abs(float(sheet.normal @ camera.to_viewer)) - GLANCE) for sheet in space.sheets), 1)

        return min(map(Camera, OPENING_TURNS), key=flaw)

    def moved(self, turn: float, tilt: float) -> "Camera":
        return Camera((self.turn + turn) % 360, min(max(self.tilt + tilt, -STEEPEST_TILT), STEEPEST_TILT))

    @property
    def right(self) -> Floats:
        turn = np.radians(self.turn)
        return np.array([np.cos(turn), -np.sin(turn), 0])

    @property
    def up(self) -> Floats:
        turn, tilt = np.radians([self.turn, self.tilt])
        return np.array([np.sin(turn) * np.sin(tilt), np.cos(turn) * np.sin(tilt), np.cos(tilt)])

    @property
    def to_viewer(self) -> Floats:
        return np.asarray(np.cross(self.right, self.up))

    def pixels(self, places: Floats, area: QRectF) -> Floats:
        """The scale does not depend on the turn, so the cube keeps its size while it goes round."""
        tilt = np.radians(abs(self.tilt))
        widest, tallest = np.sqrt(2), np.cos(tilt) + np.sqrt(2) * np.sin(tilt)
        scale = max(min(area.width() / widest, area.height() / tallest), 1)
        flat = (places - 0.5) @ np.column_stack([self.right, -self.up])
        return np.asarray(scale * flat + [area.center().x(), area.center().y()])
