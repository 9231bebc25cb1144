import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core import KauriError
from tests.support import quiet, sample, table
from tests.test_contract import degenerate
from workbench.views.base.viewer import Viewer
from workbench.views.data.histogram import histogram
from workbench.views.data.nulls import null_exhibits
from workbench.views.data.overview import data_views, ranking


def test_outlook_has_the_textbooks_scores():
    scores = ranking(sample("tennis"), quiet())
    found = [scores[key][0] for key in ("gain", "gain_ratio", "gini", "chi_square")]
    assert found == pytest.approx([0.247, 0.156, 0.116, 3.547], abs=1e-3)
    assert np.isnan(scores["gain"][-1])


def test_a_number_is_explained_by_its_groups():
    data = table(group=list("ppqq"), noise=list("uvuv"), y=[1.0, 2.5, 7.0, 8.5])
    assert ranking(data, quiet())["explained"][:2] == pytest.approx([36 / 38.25, 2.25 / 38.25])


@given(st.lists(st.floats(allow_infinity=False) | st.integers(-50, 500).map(float), min_size=1, max_size=30))
def test_a_histogram_holds_every_known_value_once(values):
    data = table(x=values, y=["a"] * len(values))
    (bars,) = histogram(data, 0).series
    assert bars.y.sum() == data.known(0).sum() and np.isfinite(bars.x).all() and (bars.sizes > 0).all()
    assert [bars.pick(place)(data).sum() for place in range(len(bars.x))] == bars.y.tolist()


def test_no_bar_straddles_a_cut_and_a_selection_fades_the_rest():
    data = sample("iris")
    chart = histogram(data, 2, selected=data.row_numbers <= 10, cuts=[2.45, 4.75])
    edges = chart.series[0].x + chart.series[0].sizes / 2
    assert all(np.isclose(edges, cut).any() for cut in (2.45, 4.75))
    assert sum(series.y.sum() for series in chart.series if not series.faded) == 10


def test_the_map_and_patterns_of_nulls():
    data = sample("labor")
    picture, patterns = null_exhibits(data, quiet())
    assert picture.regions.cells.sum() == 326 and picture.regions.cells[-8].sum() == 48
    assert patterns.columns[0].values.sum() == 57
    assert patterns.pick(0)(data).sum() == patterns.columns[0].values[0]


@pytest.mark.parametrize("task", ["class", "number"])
def test_every_view_copes_with_degenerate_data(task):
    for name, data in degenerate(task):
        for view in data_views(data):
            for attribute in range(len(data.schema)):
                try:
                    assert view.build(Viewer(quiet(), settings={"attribute": attribute}))[0].text(), name
                except KauriError as error:
                    assert view.name in ("Matrix", "Scatter") and name in ("all null", "no inputs"), (name, error)
