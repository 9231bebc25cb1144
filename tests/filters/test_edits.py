import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import DropRows, Identify, KauriError, KeepRows, MergeCase, Order, Rename, Retype, SetCell
from algorithms.filters.edits.rows import ranges_text
from tests.support import cells, quiet, table

DATA = table(n=[3, 1, None, 7], c=["Yes", "no", "yes", "yes"], y=list("abab"))


def test_a_cell_is_found_by_its_row_number_in_the_file():
    data = DropRows(rows="1").apply(DATA)
    assert cells(SetCell(row=3, attribute="n", value=2.5).apply(data), "n") == [1, 2.5, 7]
    assert cells(SetCell(row=2, attribute="c").apply(data), "c") == [None, "yes", "yes"]
    assert cells(SetCell(row=2, attribute="c", value="maybe").apply(data, run := quiet()), "c")[0] == "maybe"
    assert "new label" in run.warnings[0] and cells(DATA, "n") == [3, 1, None, 7]


def test_columns_change_name_type_order_and_role():
    assert Rename(attribute="n", to="size").apply(DATA).schema.names == ("size", "c", "y")
    labelled = Retype(attribute="n", type="nominal").apply(DATA)
    assert labelled.schema[0].values == ("1", "3", "7")
    assert cells(Retype(attribute="n", type="numeric").apply(labelled), "n") == cells(DATA, "n")
    ordered = Order(attribute="c", values=["yes"]).apply(DATA)
    assert ordered.schema[1].values == ("yes", "Yes", "no") and cells(ordered, "c") == cells(DATA, "c")
    assert Identify(attribute="n").apply(DATA).schema.inputs == (1,)
    assert cells(MergeCase().apply(DATA), "c") == ["yes", "no", "yes", "yes"]


@pytest.mark.parametrize(
    ("change", "rows"),
    [
        (KeepRows(attribute="n", test=">=", value=3), [1, 4]),
        (DropRows(attribute="n", test=">=", value=3), [2, 3]),
        (KeepRows(attribute="n", test="!=", value=3), [2, 4]),
        (DropRows(attribute="n", test="missing"), [1, 2, 4]),
        (KeepRows(attribute="c", value="yes"), [3, 4]),
        (KeepRows(rows="4, 2-1"), [1, 2, 4]),
    ],
    ids=str,
)
def test_rows_are_kept_or_dropped(change, rows):
    assert change.apply(DATA).row_numbers.tolist() == rows


@given(st.sets(st.integers(1, 30), min_size=1))
def test_a_selection_reads_back_from_its_text(chosen):
    data = table(y=list(range(30)))
    assert KeepRows(rows=ranges_text(np.array(sorted(chosen)))).apply(data).row_numbers.tolist() == sorted(chosen)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (SetCell(row=1, attribute="n", value="1,5"), '"n" takes a number'),
        (SetCell(row=9, attribute="n"), "no row 9"),
        (Rename(attribute="n", to="c"), "already"),
        (Retype(attribute="c", type="numeric"), "no value that can be read"),
        (Order(attribute="c", values=["noo"]), 'mean "no"'),
        (Identify(attribute="y"), "target"),
        (KeepRows(attribute="n", test=">", value=99), "no rows"),
    ],
    ids=str,
)
def test_an_impossible_edit_says_why(change, says):
    with pytest.raises(KauriError, match=says):
        change.apply(DATA)


@pytest.mark.parametrize(
    ("labels", "numbers"),
    [(["1,5", "2", "1.200"], [1.5, 2, 1200]), (["1,234.5", "1,200", "0.5"], [1234.5, 1200, 0.5])],
)
def test_retype_reads_the_style_of_number_that_the_labels_prove(labels, numbers):
    frame = pd.DataFrame({"x": labels, "y": list("aba")})
    assert Retype(attribute="x", type="numeric").apply(frame).to_frame()["x"].tolist() == numbers
