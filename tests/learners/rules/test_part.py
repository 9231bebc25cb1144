import numpy as np
import pytest

from algorithms import PART
from tests.support import mixed, quiet, sample
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of


def step_of(model, data, **settings):
    view = next(view for view in views_of(model) if view.name == "Partial tree")
    return view.build(viewer_of(model, quiet(), data, None, settings))[0]


def test_tennis_gives_the_list_of_wekas_part():
    assert PART().fit(sample("tennis")).describe().split("\n\n")[2].splitlines() == [
        "1. IF outlook = overcast THEN play = yes (4.0)",
        "2. IF humidity = high THEN play = no (5.0/1.0)",
        "OTHERWISE play = yes (5.0/1.0)",
    ]


@pytest.mark.parametrize("pruned", [True, False])
def test_a_rule_counts_exactly_the_rows_that_it_decides(pruned):
    data = mixed(rows=300, nulls=0.2)
    data = data.with_weights(np.random.default_rng(0).uniform(0.5, 2, len(data)))
    model = PART(pruned=pruned).fit(data, quiet())
    counts = np.zeros((len(model.rules) + 1, 3))
    np.add.at(counts, (model.rules.first_match(data, quiet()), data.target), data.weights)
    assert counts == pytest.approx(model.with_default.counts) and len(model.rules) > 5


def test_the_view_opens_the_purest_branch_first_and_ends_in_each_rule():
    data = sample("tennis")
    second = step_of(PART().fit(data), data, Step=2)
    states = dict(zip(second.columns[0].values, second.columns[1].values, strict=True))
    assert (states["outlook = overcast"], states["outlook = sunny"]) == ("leaf", "not opened")
    data = mixed(rows=120)
    model = PART().fit(data, quiet())
    for rule in range(len(model.rules)):
        last = step_of(model, data, Rule=rule + 1)
        assert np.array_equal(last.pick(last.highlight[0])(data), model.rules.covers(rule, data))
