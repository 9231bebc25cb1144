from itertools import product

import numpy as np
import pytest

from algorithms import C45, RandomForest, RandomTree, evaluate
from algorithms.core import Attribute, Dataset
from algorithms.learners.trees import random_tree
from tests.support import mixed, quiet, sample, table
from workbench.views.ensembles.importance import impurity_falls


def impurity(data, rows):
    """Gini impurity or variance, times the weight."""
    weights, classes = data.weights[rows], len(data.schema.classes)
    values = np.eye(classes)[data.target[rows]] if classes else data.target[rows, None]
    return weights @ np.square(values - np.average(values, 0, weights)).sum(axis=1) if len(weights) else 0


def every_left_side(data):
    for index in data.schema.inputs:
        column, null = data.numbers(index), ~data.known(index)
        values = np.unique(column[~null])
        if data.schema[index].is_nominal:
            sides = [np.isin(column, values[list(mask)]) for mask in product([False, True], repeat=len(values))]
        else:
            sides = [column <= value for value in values]
        for side in sides:
            yield from (side, side | null)


@pytest.mark.parametrize(("task", "rows", "seed"), list(product(["class", "number"], [20, 300], range(3))))
def test_with_all_attributes_tried_the_split_is_the_best_of_all(task, rows, seed):
    data = mixed(task, rows, seed, nulls=0.2).with_weights(np.random.default_rng(seed).uniform(1, 3, rows))
    if task == "class":  # only with two classes does an order of the labels hold their best subset
        data = data.with_fields({5: (Attribute("y", "nominal", ("a", "b")), data.target == 1)})
    for kept in (data, data.without([0]), data.without([0, 2, 4])):
        tree = RandomTree(tried=5, max_depth=1).fit(kept, quiet()).tree
        left = tree.reach(kept, 1) == 1
        best = min(impurity(kept, side) + impurity(kept, ~side) for side in every_left_side(kept))
        assert impurity(kept, left) + impurity(kept, ~left) == pytest.approx(best)
        assert tree.weight[1] == pytest.approx(kept.weights[left].sum())


@pytest.mark.parametrize(("size", "high"), [(1, 0), (48, 9), (49, 3), (500, 70_000), (3000, 1500), (3000, 2**30)])
def test_keys_sort_as_numpy_sorts_them(size, high):
    from algorithms.learners.trees.growers.random_kernels import sort_keys
    from algorithms.learners.trees.growers.random_tables import RandomSpace

    sort, ranks = RandomSpace.blank(size, 1, 2, 1).sort, np.random.default_rng(0).integers(7, high + 8, size)
    sort.keys[:] = keys = ranks << 32 | np.arange(size)
    sort_keys(sort, size, 7, high + 7)
    assert np.array_equal(sort.rising, np.sort(keys))


@pytest.mark.parametrize("task", ["class", "number"])
def test_a_tree_grown_in_many_pieces_fits_its_rows(task, monkeypatch):
    monkeypatch.setattr(random_tree, "CASES_PER_PIECE", 50)
    data = mixed(task, rows=400)
    model = RandomTree().fit(data, quiet())
    model.check()
    assert model.decide(data, quiet()) == pytest.approx(data.target)


def test_limits_hold():
    tree = RandomTree(min_leaf=7, max_depth=4).fit(mixed(rows=400), quiet()).tree
    assert tree.weight.min() >= 7 and max(depth for _, depth in tree.walk()) == 4


def test_a_split_without_gain_is_made_so_that_xor_is_learnt():
    data = table(a=[0, 0, 1, 1], b=[0, 1, 0, 1], y=["no", "yes", "yes", "no"])
    assert RandomTree().fit(data, quiet()).predict(data, quiet()).predicted == ["no", "yes", "yes", "no"]


def test_being_missing_can_be_the_test():
    model = RandomTree().fit(table(x=[1, 2, None, None], y=["a", "a", "b", "b"]), quiet())
    assert "x is known: a" in model.describe() and "x is missing: b" in model.describe()


def test_each_node_tries_log2_p_plus_1_attributes():
    random = np.random.default_rng(0)
    columns = [(Attribute(f"x{i}"), random.normal(size=60)) for i in range(16)]
    data = Dataset.of([*columns, (Attribute("y", "nominal", ("a", "b")), columns[0][1] > 0)])
    roots = [member.facts()["root"] for member in RandomForest(members=400, max_depth=1).fit(data, quiet()).members]
    assert roots.count("x0") / 400 == pytest.approx(5 / 16, abs=0.06)


def test_a_forest_beats_a_tree_and_its_out_of_bag_error_says_so():
    data = sample("diabetes")
    forest = evaluate(RandomForest(members=40), data, quiet(), cv=3)
    assert forest.measures.accuracy > evaluate(C45(), data, quiet(), cv=3).measures.accuracy
    assert forest.model.facts()["out_of_bag_error"] == pytest.approx(forest.measures.error_rate, abs=0.03)


@pytest.mark.parametrize("task", ["class", "number"])
def test_the_fall_in_impurity_finds_the_signal(task):
    data = mixed(task, rows=400)
    model = RandomForest(members=15).fit(data, quiet())
    falls = impurity_falls(model)
    assert sum(falls.values()) == pytest.approx(1) and falls[0] > 3 * falls[2]


def test_one_compiled_kernel_serves_classes_and_numbers():
    from algorithms.learners.trees.growers.random_kernels import grow_piece

    for data in (mixed(), mixed("number"), table(c=["u", "v"], y=["a", "b"])):
        RandomForest(members=2, max_depth=3).fit(data, quiet())
    assert len(getattr(grow_piece, "signatures", [None])) == 1  # there are none with NUMBA_DISABLE_JIT


@pytest.mark.parametrize("seed", range(24))
def test_buckets_find_the_cut_that_trying_all_finds(seed):
    random, rows, classes = np.random.default_rng(seed), 300, (0, 2, 7)[seed % 3]
    values = random.exponential(size=rows).round(seed % 4)
    signal = random.normal(size=rows) + values * (seed % 5) / 4
    values[random.random(rows) < 0.1 * (seed % 2)] = np.nan
    target = (Attribute("y"), signal)
    if classes:
        target = (Attribute("y", "nominal", tuple("abcdefg"[:classes])), signal.argsort().argsort() * classes // rows)
    data = Dataset.of([(Attribute("x"), values), target]).with_weights(random.uniform(1, 3, rows))
    left = RandomTree(max_depth=1).fit(data, quiet()).tree.reach(data, 1) == 1
    best = min(impurity(data, side) + impurity(data, ~side) for side in every_left_side(data))
    assert impurity(data, left) + impurity(data, ~left) == pytest.approx(best)


@pytest.mark.parametrize(("task", "weight"), list(product(["class", "number"], [1e15, 1e100])))
def test_huge_weights_grow_a_whole_tree(task, weight):
    data = mixed(task, rows=200).with_weights(np.random.default_rng(0).uniform(0.5, 1, 200) * weight)
    model = RandomTree().fit(data, quiet())
    model.check()
    assert model.decide(data, quiet()) == pytest.approx(data.target)
