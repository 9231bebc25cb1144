import csv

import numpy as np
import pytest

from algorithms import C45, M5, NaiveBayes, evaluate
from algorithms.core import KauriError
from tests.support import cells, mixed, quiet, sample, table
from workbench.views.data.matrix import HALF, matrix
from workbench.views.data.scatter import Scored, first_pair, informative, scatter


def drawn(chart, mark="points"):
    """By row number, the series' name and the place."""
    return {
        number: (series.name, x, y)
        for series in chart.series
        if series.mark == mark
        for number, x, y in zip(series.row_numbers.tolist(), series.x, series.y, strict=True)
    }


def test_every_row_lies_at_its_values_in_the_colour_of_its_class():
    data = sample("iris")
    chart = scatter(data, 2, 3, 4)
    rows = zip(cells(data, "class"), cells(data, "petallength"), cells(data, "petalwidth"), strict=True)
    assert drawn(chart) == dict(enumerate(rows, 1))
    assert [series.colour for series in chart.series] == [0, 1, 2]
    assert chart.series[1].tips[0] == "row 51\npetallength: 4.7\npetalwidth: 1.4\nclass: Iris-versicolor"


def test_jitter_stays_by_its_label_survives_dropping_rows_and_is_not_exported():
    data = sample("tennis")
    chart = scatter(data, 0, 3, 4)
    places = drawn(chart)
    assert len({place[1:] for place in places.values()}) == 14
    assert [chart.x.text(places[row][1]) for row in range(1, 15)] == cells(data, "outlook")
    assert drawn(scatter(data.take(slice(3, 9)), 0, 3, 4)) == {row: places[row] for row in range(4, 10)}
    assert [chart.table().columns[1].cell(row) for row in range(14)] == cells(data, "outlook")


def test_numbers_are_shaken_only_on_request_and_stay_in_the_picture():
    data = table(a=[0, 1] * 50, b=[0, 0, 1, 1] * 25, y=["p", "q"] * 50)
    assert len({place[1:] for place in drawn(scatter(data, 0, 1, 2)).values()}) == 4
    shaken = scatter(data, 0, 1, 2, jitter=True)
    x = np.array([place[1] for _, place in sorted(drawn(shaken).items())])
    assert len(set(x)) == 100 and (x.round() == data.columns[0]).all()
    assert shaken.x.limits[0] < x.min() and x.max() < shaken.x.limits[1]


def test_a_number_colours_by_a_scale_and_nulls_are_counted():
    data = table(a=[1, 2, None, 4], b=[1, 2, 3, 4], c=[10, None, 30, 50], y=["p"] * 4)
    chart = scatter(data, 0, 1, 2)
    known, missing = chart.series
    assert chart.scale.limits == (10, 50) and known.shades.tolist() == [10, 50]
    assert (missing.name, missing.colour, missing.row_numbers.tolist()) == ("c missing", -1, [2])
    assert chart.note == 'Not drawn: 1 of 4 rows, which have no value for "a".'


def test_axes_without_values_get_a_sentence():
    data = table(a=[1, None], b=[None, 2], void=[None, None], y=["p", "q"])
    with pytest.raises(KauriError, match='No row has a value of "void"'):
        scatter(data, 0, 2, 3)
    with pytest.raises(KauriError, match='both "a" and "b"'):
        scatter(data, 0, 1, 3)
    assert 2 not in informative(data, quiet())


def test_labels_past_the_palette_share_one_series():
    data = table(a=list(range(200)), name=[f"n{row // 2}" for row in range(200)], y=["p"] * 200)
    chart = scatter(data, 0, 0, 1)
    assert len(chart.series) == 73 and chart.series[0].name == "28 others" and len(drawn(chart)) == 200


@pytest.mark.parametrize("way", [{"cv": 5}, {"split": 60}, {"bootstrap": 3}])
def test_the_rings_are_the_wrong_predictions(way):
    data = sample("iris")
    found = evaluate(NaiveBayes(), data, quiet(), **way).predictions
    scored = Scored.of(data, found)
    chart = scatter(scored.data, 2, 3, scored.error, scored=scored)
    wrong = set(found.row_numbers[found.decisions != found.actual].tolist())
    assert wrong and set(drawn(chart, "rings")) == wrong and set(drawn(chart)) == set(found.row_numbers.tolist())
    assert all(x == data.columns[2][row - 1] for row, (_, x, _) in drawn(chart).items())
    assert {row for s in chart.series if s.mark == "points" and not s.faded for row in s.row_numbers} == wrong


def test_a_numbers_errors_start_as_predicted_against_actual_whatever_the_columns_are_called():
    data = table(error=list(range(40)), predicted=[row % 3 for row in range(40)], y=[row**2 for row in range(40)])
    found = evaluate(M5(), data, quiet()).predictions
    scored = Scored.of(data, found)
    chart = scatter(scored.data, *scored.first_pair(quiet()), scored.error, scored=scored)
    assert (chart.x.title, chart.y.title, chart.scale.title) == ("y", "predicted_2", "error_2")
    assert chart.series[0].shades == pytest.approx(data.target - found.decisions)


def test_the_matrix_has_the_six_most_informative_attributes():
    data = sample("credit-g")
    chart = matrix(data, informative(data, quiet()), 20)
    # The head of the ranking by information gain.
    assert {*chart.x.labels} == {
        "checking_status", "credit_history", "duration", "savings_status", "purpose", "credit_amount"
    }  # fmt: skip
    assert chart.pair_at(1.3, 5.2) == ("duration", "checking_status")
    assert [data.schema[i].name for i in first_pair(data, informative(data, quiet()))] == ["duration", "credit_amount"]


def test_each_cell_of_the_matrix_holds_every_row_in_order_and_the_diagonal_their_histogram():
    data = sample("iris")
    chart = matrix(data, [0, 1, 2, 3], 4)
    dots = [series for series in chart.series if series.mark == "points"]
    x, y, rows = (np.concatenate([getattr(each, name) for each in dots]) for name in ("x", "y", "row_numbers"))
    assert (np.abs(x - x.round()) < HALF).all() and (np.abs(y - y.round()) < HALF).all()
    cell = (x.round() == 2) & (y.round() == 3)
    assert chart.pair_at(2, 3) == ("petallength", "sepallength") and sorted(rows[cell]) == list(range(1, 151))
    assert np.corrcoef(x[cell], data.columns[2][rows[cell] - 1])[0, 1] == pytest.approx(1)
    assert np.corrcoef(y[cell], data.columns[0][rows[cell] - 1])[0, 1] == pytest.approx(1)
    bars = [series for series in chart.series if series.mark == "bars"][:3]
    assert [sum(int(tip.split()[-2]) for tip in series.tips) for series in bars] == [50, 50, 50]


@pytest.mark.parametrize("task", ["class", "number"])
def test_any_pair_and_colour_of_mixed_data_can_be_drawn(task):
    data = mixed(task)
    for index in range(6):
        other = (index + 1) % 6
        both = data.known(index) & data.known(other)
        assert set(drawn(scatter(data, index, other, (index + 3) % 6, jitter=True))) == {*data.row_numbers[both]}
        assert len(matrix(data, informative(data, quiet()), index).table()) == len(data)


def test_the_command_line_writes_the_numbers(kauri, tmp_path):
    file = tmp_path / "points.csv"
    assert kauri("describe", "sample:iris", "--view", "Scatter", "--set", "X=sepalwidth", "--export", file)[0] == 0
    rows = list(csv.reader(file.read_text().splitlines()))
    assert rows[:2] == [["Row", "sepalwidth", "petalwidth", "class"], ["1", "3.5", "0.2", "Iris-setosa"]]
    assert "sepallength" in kauri("describe", "sample:iris", "--view", "Matrix")[1]
    printed = kauri("evaluate", "sample:iris", "--learner", C45(), "--view", "Errors")[1]
    assert printed.count(" wrong") == 6
