"""Choosing attributes: by correlation, by CFS, by a wrapper, and leaving out the useless ones."""

from itertools import combinations

import numpy as np
import pandas
import pytest

from algorithms import C45, Filtered, NaiveBayes, RemoveUseless, SelectBest, SelectSubset, evaluate
from algorithms.filters.correlation import CodedColumn, correlation
from algorithms.filters.subsets.cfs import CfsJudge
from algorithms.filters.subsets.search import SubsetJudge, best_step, search_subsets
from tests.support import mixed, quiet, sample, table
from workbench.views.catalog import views_of
from workbench.views.results.viewing import evaluation_viewer


def test_correlation_is_the_mean_over_the_indicators_of_pearsons():
    data = mixed(nulls=0)
    frame = data.to_frame()

    def parts(name):
        if frame[name].dtype != "category":
            return [(1, frame[name])]
        return [(column.mean(), column) for _, column in pandas.get_dummies(frame[name]).astype(float).items()]

    for pair in combinations(["size", "colour", "noise", "shape", "outcome"], 2):
        slow = sum(p * q * abs(x.corr(y)) for p, x in parts(pair[0]) for q, y in parts(pair[1]))
        first, second = (CodedColumn.of(data, data.schema.index(name)) for name in pair)
        assert correlation(first, second, data.weights / len(data)) == pytest.approx(slow)
    assert SelectBest(k=1, measure="correlation").apply(sample("iris"), quiet()).schema.names[0] == "petallength"


@pytest.mark.parametrize(("name", "kept", "merit"), [("tennis", (0, 2), 0.247), ("diabetes", (1, 5, 6, 7), 0.164)])
def test_cfs_finds_the_set_and_the_merit_of_weka(name, kept, merit):
    fitted = SelectSubset(locally_predictive=name == "diabetes").fit(sample(name), quiet())
    assert tuple(fitted.kept) == kept and best_step(fitted.steps).merit == pytest.approx(merit, abs=0.0005)


def test_for_a_number_cfs_finds_the_best_of_all_sets():
    links = sample("cpu").to_frame().corr().abs().to_numpy()
    sets = [list(each) for size in range(1, 7) for each in combinations(range(6), size)]
    best = max(links[6, each].sum() / np.sqrt(links[np.ix_(each, each)].sum()) for each in sets)
    fitted = SelectSubset().fit(sample("cpu"), quiet())
    assert best_step(fitted.steps).merit == pytest.approx(best) and fitted.kept == [1, 2, 3, 4, 5]  # as in Weka


def test_the_quick_merits_of_cfs_are_the_plain_ones():
    judge, subset = CfsJudge(sample("iris"), range(4), quiet()), frozenset([0, 2])
    plain = [judge.merit(subset ^ {index}, quiet()) for index in range(4)]
    assert judge.merits_beside(subset, range(4), quiet()) == pytest.approx(plain)


@pytest.mark.parametrize(("search", "found"), [("forward", (0,)), ("best_first", (0, 1, 2)), ("backward", (0, 1, 2))])
def test_only_a_greedy_forward_search_stops_before_a_dip(search, found):
    class Dip(SubsetJudge):
        def merit(self, subset, run):
            return {(0,): 2, (0, 1): 1, (0, 1, 2): 3}.get(tuple(sorted(subset)), 0)

    assert best_step(search_subsets(Dip(), range(4), search, quiet())).subset == found


def test_a_wrapper_drops_a_copy_and_lowers_an_error():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 40))
    data = table(noise=noise, a=a, copy=a, b=b, y=a + b + 0.1 * np.sin(np.arange(40)))
    fitted = SelectSubset(method="wrapper", search="forward", folds=3).fit(data, quiet())
    assert {1, 3} <= set(fitted.kept) and 2 not in fitted.kept and 0 < fitted.score(best_step(fitted.steps)) < 0.1


def test_selection_from_noise_looks_good_only_outside_the_folds():
    random = np.random.default_rng(0)
    data = table(**{f"x{i}": random.choice(["u", "v"], 40).tolist() for i in range(60)}, y=["p", "q"] * 20)
    learner = Filtered(filters=[SelectSubset(search="forward", locally_predictive=False)], base=NaiveBayes())
    inside, outside = (evaluate(learner, data, quiet(), cv=4, filters_on_all=leak).score() for leak in (False, True))
    assert inside < 0.6 and outside > inside + 0.2


def test_the_folds_choices_are_counted():
    result = evaluate(Filtered(filters=[SelectSubset()], base=C45()), sample("labor"), quiet(), cv=4)
    view = next(view for view in views_of(result.model) if view.name == "Chosen attributes")
    names, counts, *_ = view.build(evaluation_viewer(result, quiet(), {}))[0].columns
    expected = [sum(name in model.base.schema.names for model in result.fold_models) for name in names.values]
    assert counts.values.tolist() == expected and expected[0] == 4 and expected[-1] == 0


def test_useless_attributes_go():
    data = table(
        same=[1, 1, None, 1], empty=[None] * 4, code=list("abcd"), x=[1, 2, 3, 4], label=list("aabc"), y=list("pqpq")
    )
    assert RemoveUseless().apply(data, quiet()).schema.names == ("x", "label", "y")
    assert RemoveUseless(percent=70).apply(data, quiet()).schema.names == ("x", "y")
