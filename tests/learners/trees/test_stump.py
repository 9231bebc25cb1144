import numpy as np
import pytest

from algorithms import DecisionStump, evaluate
from algorithms.core import stats
from algorithms.learners.trees.stump import StumpSearch
from tests.support import mixed, quiet, sample, table


def cost(data, groups):
    """Entropy or squared error, summed over the groups of rows."""
    parts = [data.take(groups == group) for group in np.unique(groups)]
    if data.schema.classes:
        return sum(stats.entropy(part.class_counts()) * part.weights.sum() for part in parts)
    return sum(part.weights @ (part.target - np.average(part.target, weights=part.weights)) ** 2 for part in parts)


def every_test(data):
    for index in data.schema.inputs:
        column, known = data.columns[index], data.known(index)
        values = np.unique(column[known])
        for left in (column == v for v in values) if data.schema[index].is_nominal else (column <= v for v in values):
            yield np.where(known, left, 2)


@pytest.mark.parametrize("task", ["class", "number"])
@pytest.mark.parametrize(("seed", "rows"), [(0, 20), (1, 60), (2, 400), (3, 700)])
def test_no_test_costs_less_than_the_chosen_one(task, seed, rows):
    data = mixed(task, rows, seed).with_weights(np.random.default_rng(seed).exponential(size=rows) ** 2)
    data = data.without([0] if seed % 2 else [])  # without the strong attribute, many cuts are nearly as good
    scores = DecisionStump().fit(data, quiet()).predict(data, quiet()).scores
    groups = np.unique(scores, axis=0, return_inverse=True)[1]
    assert cost(data, groups) == pytest.approx(min(cost(data, test) for test in every_test(data)))


def test_ties_go_to_the_first_attribute_and_the_lowest_midpoint():
    model = DecisionStump().fit(table(x=[1, 2, 3, 4], same=[1, 2, 3, 4], y=list("abba")), quiet())
    assert model.facts()["root"] == "x"
    assert model.tree.upper[1] == 1.5


def test_nulls_have_a_branch_which_answers_as_the_root_when_empty():
    new = table(x=[None, 0])
    with_nulls = DecisionStump().fit(table(x=[1, 2, 3, None], y=[1.5, 1.5, 4.5, 9.5]), quiet())
    without = DecisionStump().fit(table(x=[1, 2, 3], y=[1.5, 1.5, 4.5]), quiet())
    assert with_nulls.predict(new, quiet()).decisions == pytest.approx([9.5, 1.5])
    assert without.predict(new, quiet()).decisions == pytest.approx([2.5, 1.5])


@pytest.mark.parametrize("task", ["class", "number"])
def test_one_sort_serves_any_weights(task):
    data, random = mixed(task, 300), np.random.default_rng(0)
    search = StumpSearch(data, quiet())
    for weights in random.exponential(size=(3, len(data))):
        fresh = DecisionStump().fit(data.with_weights(weights), quiet())
        assert search.fit(weights, quiet()).describe() == fresh.describe()


@pytest.mark.parametrize(("name", "right"), [("iris", 100), ("labor", 46), ("vote", 416), ("diabetes", 552)])
def test_cross_validation_gives_wekas_figures(name, right):
    accuracy = evaluate(DecisionStump(), sample(name), quiet()).measures.accuracy
    assert accuracy == pytest.approx(right / len(sample(name)))
