from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from tests.gui.user import LEFT


def test_the_plane_turns_selects_and_exports(user):
    user.open("sample:iris")
    user.go("Classify/Regress")
    user.choose("FisherDiscriminant")
    for name in ("Start", "Model", "Plane"):
        user.click(name)
    widget = user.exhibit("The boundaries among sepallength, petallength, petalwidth")
    canvas, opening = widget.canvas, widget.picture().point_pixels
    front = (widget.exhibit.points @ widget.camera.to_viewer).argmax()

    QTest.mousePress(canvas, LEFT, pos=QPoint(100, 100))
    QTest.mouseMove(canvas, QPoint(130, 100))
    QTest.mouseRelease(canvas, LEFT, pos=QPoint(130, 100))
    assert widget.picture().point_pixels[front, 0] > opening[front, 0] and user.context.selection is None
    user.press("Home")
    assert widget.picture().point_pixels == pytest.approx(opening)
    user.press("Left")
    assert widget.picture().point_pixels[front, 0] < opening[front, 0]

    at = QPointF(*np.round(widget.picture().point_pixels[118]))
    assert widget.tip_at(at) == "Iris-virginica\nrow 119\nsepallength: 7.7\npetallength: 6.9\npetalwidth: 2.3"
    user.click(canvas, at=at.toPoint())
    assert user.context.selection.row_numbers.tolist() == [119]

    with user.naming("plane.svg"):
        user.press("Ctrl+E")
    user.wait()
    texts = {text.strip() for text in ElementTree.parse(user.folder / "plane.svg").getroot().itertext()}
    assert {"sepallength", "petallength", "petalwidth", "Iris-setosa", "2", "6"} <= texts
