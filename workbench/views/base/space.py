"""A picture of three attributes, as plain data. Its places lie in the unit cube, which the axes' limits span."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Ints, Table
from workbench.views.base.charts import Axis


@dataclass(frozen=True, eq=False)
class Sheet:
    """A flat boundary between two classes."""

    classes: tuple[int, int]
    corners: Floats  # rows of x, y and z, in order round its edge
    normal: Floats  # of length 1; it points to the side of the first class


@dataclass(frozen=True, eq=False)
class Space(Exhibit):
    title: str
    axes: Sequence[Axis]  # three, each with its limits
    classes: Sequence[str]
    points: Floats  # rows of x, y and z
    point_classes: Ints
    row_numbers: Ints
    sheets: Sequence[Sheet]
    note: str = ""

    def values(self, places: Floats) -> Floats:
        """In the attributes' own units."""
        low, high = np.array([axis.limits for axis in self.axes]).T
        return np.asarray(low + places * (high - low))

    def name_of(self, sheet: Sheet) -> str:
        return " | ".join(self.classes[code] for code in sheet.classes)

    def table(self) -> Table:
        """The corners of the boundaries."""
        names = [self.name_of(sheet) for sheet in self.sheets for _ in sheet.corners]
        corners = self.values(np.vstack([np.empty((0, 3)), *(sheet.corners for sheet in self.sheets)]))
        columns = [Column(axis.title, values, "number") for axis, values in zip(self.axes, corners.T, strict=True)]
        return Table(self.title, [Column("Corner of the boundary", names), *columns], self.note)
