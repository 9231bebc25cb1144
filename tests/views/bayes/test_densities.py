import numpy as np
import pytest

from algorithms import NaiveBayes
from tests.support import quiet, sample, table, worked
from tests.test_contract import degenerate
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of

shapes = pytest.mark.parametrize("shape", ["gaussian", "histogram", "kernel"])


def view(model, data, **settings):
    return views_of(model)[0].build(viewer_of(model, quiet(), data, None, settings))


def column(exhibit, title):
    return next(column.values for column in exhibit.columns if column.title == title)


def test_the_heights_at_an_antenna_of_3_are_as_10_to_2():
    model = NaiveBayes(prior_count=0).fit(worked("antennae"), quiet())
    chart, figures = view(model, None, Value="3")
    assert column(figures, "Product") * worked("antennae").weights.sum() == pytest.approx([10, 2])
    assert chart.title == "Given only antenna_length = 3: grasshopper, 83.3%"


@shapes
def test_the_query_sits_on_the_curves_and_gives_that_attributes_prediction(shape):
    data = sample("iris")
    model = NaiveBayes(numeric=shape).fit(data, quiet())
    chart, figures = view(model, data, Attribute="petallength", Value=4.9)
    alone = NaiveBayes(numeric=shape).fit(data.without([0, 1, 3]), quiet())
    assert column(figures, "Posterior") == pytest.approx(alone.predict(table(petallength=[4.9]), quiet()).scores[0])
    assert column(figures, "Prior") * column(figures, "Density") == pytest.approx(column(figures, "Product"))
    bars, lines, points = ([s for s in chart.series if s.mark == mark] for mark in ("bars", "line", "points"))
    for label, (bar, line, point) in enumerate(zip(bars, lines, points, strict=True)):
        assert np.interp(point.x, line.x, line.y) == pytest.approx(point.y, abs=2e-3)
        assert np.trapezoid(line.y, line.x) == pytest.approx(1 / 3, abs=0.01)
        assert bar.y.sum() * (bar.x[1] - bar.x[0]) == pytest.approx(1 / 3)
        assert sum(bar.pick(place)(data) for place in range(len(bar.x))).tolist() == (data.target == label).tolist()


@shapes
def test_every_attribute_of_degenerate_data_can_be_shown(shape):
    extreme = table(wide=[-1.7e308, 0, 1.7e308], narrow=[0, 5e-324, 1e-323], big=[1e300] * 3, y=list("aab"))
    for name, data in [*degenerate("class"), ("extreme", extreme)]:
        model = NaiveBayes(numeric=shape).fit(data, quiet())
        for place in range(len(data.schema.inputs)):
            for each in views_of(model):
                viewer = viewer_of(model, quiet(), data, None, {"Attribute": place, "Node": place + 1})
                assert all(exhibit.text() for exhibit in each.build(viewer)), name
