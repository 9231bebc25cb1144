"""How a table's cells are fitted and explained."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from algorithms.core import Column, Table
from workbench.gui.exhibits.cells import PADDING, Rows, wrapped

CONDITIONS = ["petal length <= 4.75", "colour = dark red", "age > 18", "income <= 20000"]


def test_a_rule_breaks_and_ends_between_its_conditions(qapp):
    metrics, rule = QFontMetrics(qapp.font()), " and ".join(CONDITIONS)
    for width in range(metrics.horizontalAdvance(f"and {CONDITIONS[0]}…"), metrics.horizontalAdvance(rule), 7):
        assert " ".join(wrapped(rule, metrics, width, 4)) == rule
        for most in (1, 2, 4):
            for line in wrapped(rule, metrics, width, most):
                assert set(line.removeprefix("and ").removesuffix("…").split(" and ")) <= set(CONDITIONS)


def test_a_measure_explains_itself_but_an_attribute_of_that_name_does_not(qapp):
    columns = [
        Column("Measure", ["Root mean squared error"]),
        Column("Lift", [2], "number"),
        Column("Lift", [2], "exact"),
    ]
    rows, hover = Rows(Table("", columns), None), Qt.ItemDataRole.ToolTipRole
    assert "large errors count more" in rows.index(0, 0).data(hover)
    assert ["more common" in rows.headerData(at, Qt.Orientation.Horizontal, hover) for at in (1, 2)] == [True, False]


def test_a_rare_negative_number_fits_its_column(user):
    values = np.ones((3000, 30), int)
    values[1] = -123456
    np.savetxt(user.folder / "wide.csv", values, "%d", ",", header=",".join(f"a{i}" for i in range(30)), comments="")
    user.open(user.folder / "wide.csv")
    user.click("Rows")
    view = user.exhibit("Rows").view
    assert view.model().index(1, 1).data() == "-123,456"
    assert view.columnWidth(1) - 2 * PADDING >= view.fontMetrics().horizontalAdvance("-123,456")
