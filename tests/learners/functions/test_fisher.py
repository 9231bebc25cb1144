from itertools import pairwise

import numpy as np
import pytest

from algorithms import FisherDiscriminant, evaluate
from algorithms.core import softmax
from algorithms.inspection.borders import borders
from tests.learners.functions.plain import exhibits, indicator_matrix
from tests.support import mixed, quiet, sample, table, worked


def fit(data):
    return FisherDiscriminant().fit(data, quiet())


def petals():
    return sample("iris").without([0, 1])


def test_insects():
    model = fit(sample("insects"))
    assert "cricket rather than grasshopper if 3.809 * abdomen_length + 1.294 * antenna_length > 23.451" in str(model)
    assert model.predict(worked("insects-new"), quiet()).scores[0, 1] == pytest.approx(0.9935, abs=5e-5)


@pytest.mark.parametrize(("data", "right"), [(sample("iris"), 147), (petals(), 144)])
def test_iris(data, right):
    assert evaluate(FisherDiscriminant(), data, quiet(), training=True).measures.accuracy == pytest.approx(right / 150)


def test_the_petals_as_if_and_elseif():
    first, second, last = fit(petals()).rule_text().splitlines()
    assert first.startswith("IF petalwidth > 3.286 - 0.328") and first.endswith(
        "petallength THEN class = Iris-virginica"
    )
    assert second.startswith("ELSEIF petalwidth >") and last == "ELSE class = Iris-setosa"


def test_scores_are_those_of_the_formula():
    data = mixed(nulls=0).without([4])
    x = indicator_matrix(data)[:, 1:]
    means = np.array([x[data.target == code].mean(axis=0) for code in range(3)])
    within = x - means[data.target]
    slopes = np.linalg.solve(within.T @ within / (len(x) - 3), means.T)
    scores = x @ slopes - np.diag(means @ slopes) / 2 + np.log(data.class_counts() / len(x))
    assert fit(data).predict(data, quiet()).scores == pytest.approx(softmax(scores))


def test_what_never_varies_within_a_class_is_left_out_by_name():
    run, x, y = quiet(), [1, 3, 2, 4, 3, 5], list("aaabbb")
    data = table(x=x, giveaway=[0, 0, 0, 1, 1, 1], y=y)
    scores = FisherDiscriminant().fit(data, run).predict(data, quiet()).scores
    assert scores == pytest.approx(fit(table(x=x, y=y)).predict(data, quiet()).scores)
    assert '"giveaway"' in run.warnings[0]


def test_the_drawn_boundaries_lie_where_two_classes_tie():
    model = fit(petals())
    chart, new_case = exhibits(model, "Boundary", petals(), **{"New X": 6.0, "New Y": 2.0})
    assert [patch.colour for patch in chart.patches] == [0, 1, 2] and new_case.highlight == [2]
    for one, other in pairwise(chart.patches):
        x, y = np.array([corner for corner in one.corners if np.isclose(corner, other.corners).all(axis=1).any()]).T
        ends = table(petallength=x, petalwidth=y, y=[0, 0])
        _, second, first = np.sort(model.predict(ends, quiet()).scores).T
        assert first == pytest.approx(second)


def test_three_borders_meet_in_a_line():
    slopes = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]])
    found = {(a, b): {*map(tuple, corners.round(9))} for a, b, corners in borders(np.array([0, -0.5, -0.5]), slopes)}
    shared = {(0.5, 0.5, 0), (0.5, 0.5, 1)}
    assert found == {
        (0, 1): {*shared, (0.5, 0, 0), (0.5, 0, 1)},
        (0, 2): {*shared, (0, 0.5, 0), (0, 0.5, 1)},
        (1, 2): {*shared, (1, 1, 0), (1, 1, 1)},
    }


def test_the_two_classes_tie_at_every_corner_of_a_plane():
    data = sample("iris").without([0])
    model = fit(data)
    (space,) = exhibits(model, "Plane", data)
    assert [sheet.classes for sheet in space.sheets] == [(0, 1), (1, 2)]
    for sheet in space.sheets:
        places = np.vstack([sheet.corners, sheet.corners.mean(axis=0) + 0.05 * sheet.normal])
        rows = table(**dict(zip(data.schema.names, space.values(places).T.tolist(), strict=False)))
        first, second = model.predict(rows, quiet()).scores[:, sheet.classes].T
        assert first[:-1] == pytest.approx(second[:-1]) and first[-1] > second[-1]


def test_the_discriminant_axes_of_iris():
    data = sample("iris")
    chart = exhibits(fit(data), "Discriminant axes", data)[0]
    assert chart.x.title == "axis 1 (99.1% of the separation)"
    assert sum(np.var(series.x) * 50 for series in chart.series) / 147 == pytest.approx(1)
