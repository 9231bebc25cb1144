import pytest

from algorithms import ZeroR
from tests.support import quiet, sample, table


def test_a_class_gets_its_count_plus_one():
    model = ZeroR().fit(sample("tennis"), quiet())
    assert model.predict(sample("tennis"), quiet()).scores[0] == pytest.approx([10 / 16, 6 / 16])
    assert model.describe() == "ZeroR always predicts yes"


def test_a_number_gets_the_weighted_mean_of_the_rows_that_have_one():
    data = table(weights=[1, 3, 5], x=[1, 2, 3], y=[1.5, 3.5, None])
    assert ZeroR().fit(data, quiet()).predict(data, quiet()).decisions == pytest.approx([3, 3, 3])


def test_a_tie_goes_to_the_first_class_and_no_column_is_needed():
    model = ZeroR().fit(table(x=[1, 2], y=["b", "a"]), quiet())
    assert model.predict(table(other=[0]), quiet()).decisions.tolist() == [0]
