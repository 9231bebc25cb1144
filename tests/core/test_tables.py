"""The numbers of one column share their decimals."""

import numpy as np
import pytest

from algorithms.core import Column


@pytest.mark.parametrize(
    ("style", "values", "cells"),
    [
        ("number", [1.5, 2.25, -3, None], ["1.50", "2.25", "-3.00", "?"]),
        ("number", [12345.678, 23456.7, 999.5], ["12,346", "23,457", "1,000"]),
        ("number", [12.3456, 45.6789, 0.0123456], ["12.3456", "45.6789", "0.0123"]),
        ("number", [2, 3, 4e-9, np.inf], ["2", "3", "4e-09", "inf"]),
        ("weight", [2, 11.885, 1200], ["2.00", "11.89", "1200.00"]),
        ("weight", [2, 17], ["2", "17"]),
        ("exact", [5.1, 3, -0.0], ["5.1", "3.0", "0.0"]),
        ("exact", [-53.5 / 7, 3.5], ["-7.642857", "3.500000"]),
    ],
)
def test_a_column_has_one_number_of_decimals(style, values, cells):
    column = Column("x", values, style)
    assert [column.cell(row) for row in range(len(values))] == cells


@pytest.mark.parametrize("style", ["exact", "number", "weight"])
def test_one_fraction_among_many_whole_numbers_is_not_rounded_away(style):
    values = np.ones(5000)
    values[1] = 2.5
    assert Column("x", values, style).cell(1) == "2.5"


def test_data_keeps_all_its_digits_for_editing():
    assert float(Column("x", [-53.5 / 7], "exact").exact_cell(0)) == -53.5 / 7
