import json

import numpy as np
import pytest

from algorithms import C45, CART, CHAID, ID3, KNN, M5, FisherDiscriminant, Logistic, NaiveBayes, ZeroR, registry
from algorithms.core import KauriError, Learner
from algorithms.inspection.borders import areas
from tests.support import mixed, quiet, sample, table
from workbench.views.data.boundary import MOST_ROWS, Boundary, Plane
from workbench.views.data.regions import values_at


def boundary(learner, data, x, y):
    return Boundary.of(learner, Plane.of(data, x, y, learner, quiet()), quiet())


def finest(made):
    return list(made.charts(quiet()))[-1]


def area(corners):
    x, y = (corners - corners[0]).T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def answers(made, x, y):
    plane = made.plane
    return made.model.predict(plane.cases(values_at({plane.x: x, plane.y: y})), quiet()).decisions


def test_a_trees_rectangles_lie_at_its_cuts():
    chart = finest(boundary(C45(), sample("iris"), 2, 3))
    corners = np.concatenate([patch.corners for patch in chart.patches])
    assert {*corners[:, 0]} == {4.9, *chart.x.limits} and {*corners[:, 1]} == {0.6, 1.5, 1.7, *chart.y.limits}
    (setosa,) = [patch for patch in chart.patches if patch.colour == 0]
    assert chart.regions is None and setosa.tip().startswith("petalwidth ") and setosa.tip().endswith("setosa (50.0)")
    assert len(chart.series[-1].x) == 3 and "3 of its 150 training rows wrong" in chart.note


def test_fishers_line_between_versicolor_and_virginica_is_the_textbooks():
    chart = finest(boundary(FisherDiscriminant(), sample("iris"), 2, 3))
    _, versicolor, virginica = (patch.corners for patch in chart.patches)
    shared = np.array([corner for corner in versicolor if np.isclose(corner, virginica).all(axis=1).any()])
    assert np.polyfit(*shared.T, 1) == pytest.approx([-0.328, 3.286], abs=5e-4)
    assert len(chart.series[-1].x) == 6


@pytest.mark.parametrize("learner", [C45(pruning="none"), ID3(), CART(min_leaf=2), CHAID(min_split=5), Logistic()])
@pytest.mark.parametrize("axes", [(0, 2), (1, 0), (1, 3), (4, 0)])
def test_patches_fill_the_plane_with_the_models_own_answers(learner, axes):
    made = boundary(learner, mixed(rows=300), *axes)
    chart = next(made.charts(quiet()))
    if isinstance(learner, Logistic) and {1, 3} & {*axes}:
        assert chart.regions is not None and not chart.patches
        return
    whole = np.ptp(chart.x.limits) * np.ptp(chart.y.limits)
    assert sum(area(patch.corners) for patch in chart.patches) == pytest.approx(whole)
    for patch in chart.patches:
        inside = np.random.default_rng(0).dirichlet(np.ones(len(patch.corners)), 20) @ patch.corners
        assert {*answers(made, *inside.T).tolist()} == {patch.colour}


def test_equal_scores_leave_the_plane_to_the_first():
    assert [len(corners) for corners in areas(np.array([-1.0, 0, 0]), np.zeros((3, 2)))] == [0, 4, 0]


def test_refining_only_at_the_borders_gives_what_asking_everywhere_would():
    made = boundary(NaiveBayes(), sample("iris"), 0, 1)
    charts = list(made.charts(quiet()))
    assert [chart.regions.cells.shape[1] for chart in charts] == [48, 192, 384, 768]
    x, y = np.meshgrid(made.plane.x.steps(768), made.plane.y.steps(512))
    assert (charts[-1].regions.cells.ravel() != answers(made, x.ravel(), y.ravel())).mean() < 1e-4
    resumed = list(made.charts(quiet(), charts[1]))
    assert len(resumed) == 2 and (resumed[-1].regions.cells == charts[-1].regions.cells).all()


@pytest.mark.parametrize("kind", registry.entries(Learner), ids=lambda kind: kind.__name__)
def test_every_learner_has_a_boundary(kind):
    learner = registry.parse(kind.example, Learner) if kind.example else kind()
    data = sample("iris") if "class" in learner.tasks() else sample("cpu")
    try:
        made = boundary(learner, data, 2, 3)
    except KauriError as error:  # an example may name another data set's classes
        assert kind.example and "no class" in str(error)
        return
    chart = next(made.charts(quiet()))
    assert sum(len(series.x) for series in chart.series if series.mark == "points") == len(data)
    assert chart.patches or chart.regions.cells.shape == (32, 48)


def test_a_number_gets_a_map_with_its_leaves_outlined_or_a_curve_over_one_attribute():
    data = table(a=[row / 10 for row in range(100)], b=[row % 7 for row in range(100)], y=[0] * 50 + [10] * 50)
    data = data.with_fields({2: (data.schema[2], data.target + data.columns[0] / 100)})
    chart = next(boundary(CART(), data, 0, 1).charts(quiet()))
    assert [patch.colour for patch in chart.patches] == [None, None] and chart.scale.title == "y"
    assert np.unique(chart.regions.cells) == pytest.approx([0.0245, 10.0745])
    made = boundary(M5(), data, 0, 2)
    curve = finest(made).series[-1]
    assert made.model.schema.names == ("a", "y") and np.interp([2, 8], curve.x, curve.y) == pytest.approx(
        [0, 10], abs=1
    )


def test_adding_and_moving_points_changes_a_copy():
    data, place = sample("iris"), (1.5, 2.4)
    plane = Plane.of(data, 2, 3, KNN(), quiet())

    def said(changed):
        return Boundary.of(KNN(), changed, quiet()).answer(place, quiet())[0].label.split()[0]

    assert said(plane) != "Iris-setosa"
    assert said(plane.added(place, 0, 151)) == said(plane.moved(1, place)) == "Iris-setosa"
    assert len(plane.data) == 150 and data.columns[3][0] == plane.data.columns[1][0] == 0.2


def test_large_data_is_sampled_and_says_so():
    made = boundary(ZeroR(), mixed(rows=6000, nulls=0), 0, 2)
    assert len(made.plane.data) == MOST_ROWS and "a sample of 5,000 of the 6,000 rows" in made.summary()


@pytest.mark.parametrize("learner", [C45(), FisherDiscriminant(), NaiveBayes()])
@pytest.mark.parametrize("values", [[5, 5, 5, 5], [1e15, 1e15 + 2, 1e15 + 4, 1e15], [1e-200, 2e-200, 0, None]])
def test_one_class_and_odd_ranges_give_a_picture_of_one_colour(learner, values):
    chart = next(boundary(learner, table(a=values, b=[1, 2, 3, 4], y=["only"] * 4), 0, 1).charts(quiet()))
    assert chart.x.limits[0] < chart.x.limits[1]
    assert {patch.colour for patch in chart.patches} == {0} if chart.patches else not chart.regions.cells.any()


@pytest.mark.parametrize(
    ("data", "axes", "words"),
    [
        (table(a=[1, 2], y=["p", "q"]), (0, 1), "needs two attributes"),
        (table(a=[1, 2], b=[None, None], y=["p", "q"]), (0, 1), 'No row has a value of "b"'),
        (table(a=[1, 2], b=[1, 2], y=["p", "q"]), (0, 0), "two different"),
        (table(a=[1, 2], b=[1, 2], y=["p", "q"]), (0, 2), 'cannot learn from "y"'),
    ],
)
def test_no_boundary_is_a_sentence(data, axes, words):
    with pytest.raises(KauriError, match=words):
        boundary(NaiveBayes(), data, *axes)


def test_the_command_places_the_textbooks_new_insect_and_writes_the_grid(kauri, tmp_path):
    command = "boundary", "sample:insects", "--learner", "FisherDiscriminant()"
    record = json.loads(kauri(*command, "--case", 5.1, 7, "--json")[1])
    assert "0.993" in json.dumps(record["exhibits"])
    assert kauri(*command, "--export", tmp_path / "grid.csv")[0] == 0
    lines = (tmp_path / "grid.csv").read_text().splitlines()
    assert lines[0] == "abdomen_length,antenna_length,predicted,p(grasshopper),p(cricket)" and len(lines) == 1 + 64 * 64
    for x, y, label, *_ in (line.split(",") for line in lines[1:]):
        score = 3.809 * float(x) + 1.294 * float(y) - 23.451
        assert abs(score) < 0.02 or (label == "cricket") == (score > 0)
    status, _, message = kauri(*command, "--case", "long", 7)
    assert status == 2 and "takes a number" in message
