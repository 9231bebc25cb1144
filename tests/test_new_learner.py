"""A learner that is one file and one catalog line, and registers no view, is shown like any other."""

from dataclasses import dataclass

import numpy as np
import pytest

from algorithms import evaluate
from algorithms.core import Accepts, Learner, Model, notation, one_hot
from tests.support import quiet, sample
from workbench.state import headline
from workbench.state.results import Result
from workbench.views.catalog import main_view, offered_views
from workbench.views.results.summary import summary_exhibits


@dataclass(frozen=True, kw_only=True)
class PetalRule(Learner):
    """Tell the irises apart by their last input, the width of their petals."""

    family = "Baselines"
    accepts = Accepts("class")

    def _fit(self, data, run):
        return PetalModel(data.schema)


@dataclass(frozen=True, eq=False)
class PetalModel(Model):
    def describe(self):
        return "Cut petalwidth at 0.8 and 1.75."

    def _predict(self, data, run):
        return one_hot(np.digitize(data.columns[self.schema.inputs[-1]], [0.8, 1.75]), 3)


@pytest.fixture
def result():
    return Result.of(evaluate(PetalRule(), sample("iris"), quiet(), cv=2))


def test_it_has_a_summary(result):
    assert "96.0%" in str(headline.figures(result)[0])
    confusion = summary_exhibits(result.evaluation)[0].text()
    assert "49" in confusion and "45" in confusion


def test_it_has_a_text_view(result):
    (note,) = main_view(result.model).build(result.viewer(quiet(), {}))
    assert note.note == "Cut petalwidth at 0.8 and 1.75." and note.note in result.buffer()


def test_it_has_the_view_drivers(result):
    view, *_ = offered_views(result.model, result.evaluation)
    table = view.build(result.viewer(quiet(), {}))[0]
    assert (view.name, table.columns[0].cell(0)) == ("Drivers", "petalwidth")


def test_the_command_line_knows_it_by_its_catalog_line(kauri, monkeypatch):
    monkeypatch.setitem(notation.CATALOG, "PetalRule", PetalRule)
    status, printed, _ = kauri("evaluate", "sample:iris", "--learner", "PetalRule", "--cv", "2")
    assert status == 0 and "Cut petalwidth at 0.8 and 1.75." in printed and "144" in printed
