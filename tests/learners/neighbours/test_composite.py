import pytest

from algorithms import C45, KNN, Composite, DecisionStump, KauriError, LinearRegression, ZeroR
from tests.support import beside, mixed, quiet, table


@pytest.mark.parametrize("weighting", ["uniform", "inverse"])
def test_over_zero_r_it_is_knn(weighting):
    data, new = mixed("number"), mixed("number", seed=1)
    composite = Composite(base=ZeroR(), k=4, weighting=weighting).fit(data, quiet()).predict(new, quiet())
    plain = KNN(k=4, weighting=weighting).fit(data, quiet()).predict(new, quiet())
    assert composite.scores == pytest.approx(plain.scores)


# The stump answers 2 up to x = 2.5 and 12 beyond; the row at 2.4 has the neighbours 2 and 3.
STEPS, ROW = table(x=[1, 2, 3, 4], y=[0.5, 3.5, 11.5, 12.5]), table(x=[2.4])


def test_the_three_terms_of_each_neighbour():
    model = Composite(base=DecisionStump(), k=2).fit(STEPS, quiet())
    explanation = model.explain(ROW, 0, quiet())
    columns = {column.title: list(column.values) for column in beside(model, ROW)[0].columns}
    assert (columns["T(y)"], columns["M(x)"], columns["M(y)"]) == ([3.5, 11.5], [2, 2], [2, 12])
    assert columns["Estimate"] == [3.5, 1.5]
    assert [term.amounts[0] for term in explanation.terms] == pytest.approx([7.5, 2, -7])


def test_without_adjusting_it_goes_halfway_to_the_neighbours_mean():
    model = Composite(base=DecisionStump(), k=2, adjust=False).fit(STEPS, quiet())
    assert model.predict(ROW, quiet()).decisions == pytest.approx([(2 + 7.5) / 2])


def test_an_exact_base_needs_no_correction_even_far_from_the_data():
    model = Composite(base=LinearRegression()).fit(table(x=[1, 2, 3, 4], y=[2.5, 4.5, 6.5, 8.5]), quiet())
    assert model.predict(table(x=[100]), quiet()).decisions == pytest.approx([200.5])


def test_a_base_for_classes_is_refused():
    with pytest.raises(KauriError, match="C45 cannot"):
        Composite(base=C45())
