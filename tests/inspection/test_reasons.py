"""Reasons against slow, obvious versions and worked figures."""

from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np
import pytest

import algorithms as kauri
from algorithms.core import Attribute, Dataset, KauriError
from algorithms.inspection.explain import reasons, what_if
from algorithms.inspection.reasons.network import network_split
from algorithms.inspection.reasons.sampling import sampled_split
from algorithms.learners.trees.structure.tree import LEAF
from kauri_io import load_model, save_model
from tests.support import mixed, quiet, sample, table


def shapley(worth, players):
    def gain(player, others):
        return (worth({*others, player}) - worth({*others})) / (len(players) * comb(len(players) - 1, len(others)))

    return [
        sum(gain(p, others) for size in range(len(players)) for others in combinations(set(players) - {p}, size))
        for p in players
    ]


def expected_answer(tree, answers, visits, known, node=0):
    """`visits` gives the share of the row that each child of a node would get."""
    if tree.attribute[node] == LEAF:
        return answers[node]
    children = list(tree.children(node))
    by_training = tree.weight[children] / tree.weight[children].sum()
    portions = visits(node) if tree.attribute[node] in known else by_training
    if portions is None:
        portions = by_training
    parts = zip(portions, children, strict=True)
    return sum(portion * expected_answer(tree, answers, visits, known, child) for portion, child in parts if portion)


def brute_force(tree, answers, data, row):
    def visits(node):
        index, children = tree.attribute[node], tree.children(node)
        value = data.numbers(index)[row]
        if data.schema[index].is_nominal:
            taken = [value in tree.labels_into(child, data.schema) for child in children]
        else:
            taken = np.arange(len(children)) == sum(value > tree.upper[child] for child in children[:-1])
        if np.isnan(value) or not any(taken):
            return None if tree.null_branch[node] < 0 else np.arange(len(children)) == tree.null_branch[node]
        return taken

    return np.array(shapley(lambda known: expected_answer(tree, answers, visits, known), data.schema.inputs))


def by_input(found, data):
    amounts = dict(zip(found.attributes, found.amounts.T, strict=True))
    return np.column_stack([amounts.get(name, np.zeros(len(data))) for name in data.schema.names[:-1]])


def test_a_tree_with_forks_and_repeated_tests_equals_brute_force():
    model, new = kauri.C45(confidence=0.5, min_leaf=1).fit(mixed(rows=150), quiet()), mixed(rows=6, seed=3, nulls=0.25)
    assert len(model.tree.levels) > 5
    expected = [brute_force(model.tree, model.answers[:, 2], new, row) for row in range(len(new))]
    assert by_input(reasons(model, new, quiet(), label="high"), new) == pytest.approx(np.array(expected), abs=1e-12)


def test_a_forest_equals_brute_force():
    model = kauri.RandomForest(members=3, max_depth=6).fit(mixed("number"), quiet())
    new = mixed("number", rows=2, seed=3, nulls=0)
    expected = [np.mean([brute_force(m.tree, m.answers[:, 0], new, row) for m in model.members], 0) for row in (0, 1)]
    assert by_input(reasons(model, new, quiet()), new) == pytest.approx(np.array(expected), abs=1e-10)


def test_boosted_trees_equal_brute_force():
    model, new = kauri.GradientBoosting(rounds=4).fit(mixed("number", 300), quiet()), mixed("number", 2, 3, 0.2)
    trees = [model.tree(number) for number in range(len(model.stack))]
    expected = [sum(brute_force(tree, values[:, 0], new, row) for tree, values in trees) for row in (0, 1)]
    assert np.abs(expected).max() > 0
    assert by_input(reasons(model, new, quiet()), new) == pytest.approx(model.loss.unit * np.array(expected), abs=1e-10)


def plane():
    a, b, noise = np.random.default_rng(0).random((3, 400))
    return table(a=a, b=b, noise=noise, y=100 + 30 * a - 10 * b)


def test_a_linear_model_gives_slope_times_distance_from_the_mean_also_behind_steps():
    data = plane()
    found = reasons(kauri.Filtered(filters=[kauri.Standardize()], base=kauri.LinearRegression()).fit(data), data)
    offsets = data.matrix() - data.matrix().mean(axis=0)
    assert by_input(found, data) == pytest.approx(offsets * [30, -10, 0], abs=1e-4)
    assert found.base == pytest.approx(data.target.mean()) and found.methods == {"terms"}


def test_sampling_comes_near_the_true_amounts_and_does_not_depend_on_the_other_rows():
    data = plane()
    model, new = kauri.KNN(k=5).fit(data), table(a=[0.9, 0.2], b=[0.8, 0.5], noise=[0.3, 0.7])
    found = reasons(model, new)
    assert found.methods == {"sampling"}
    assert found.amounts == pytest.approx(np.array([[12, -3, 0], [-9, 0, 0]]), abs=1.6)
    assert reasons(model, new.take(slice(1, 2))).amounts[0] == pytest.approx(found.amounts[1])


def test_a_blend_combines_its_members_and_a_logarithm_comes_back_in_the_units_of_the_target():
    data, members = plane(), [kauri.LinearRegression(), kauri.CART(pruning="none")]
    blend = reasons(kauri.Vote(members=members).fit(data), data)
    alone = [by_input(reasons(member.fit(data), data), data) for member in members]
    assert by_input(blend, data) == pytest.approx(np.mean(alone, axis=0))
    logged = reasons(kauri.LogTarget(base=kauri.LinearRegression()).fit(data), data)
    assert logged.methods == {"terms"} and by_input(logged, data) == pytest.approx(alone[0], abs=1.5)


def test_the_class_in_the_middle_has_reasons_too():
    """At the average flower, versicolor is all but certain. The base must be the average answer instead."""
    found = reasons(kauri.Logistic().fit(sample("iris"), quiet()), sample("iris").take(slice(60, 61)))
    assert found.classes == ("Iris-versicolor",) and found.base[0] == pytest.approx(1 / 3, abs=0.12)
    assert found.attributes[found.largest(0)[0]].startswith("petal")


def test_the_background_is_saved_but_holds_no_training_row(tmp_path):
    data = plane()
    model = kauri.M5().fit(data)
    save_model(model, tmp_path / "m.kauri")
    loaded, background = load_model(tmp_path / "m.kauri"), model.origin.background
    assert np.array_equal(reasons(loaded, data.take(slice(3))).amounts, reasons(model, data.take(slice(3))).amounts)
    assert np.isnan(background.target).all()
    assert not {*map(tuple, background.matrix())} & {*map(tuple, data.matrix())}
    assert background.matrix().mean(axis=0) == pytest.approx(data.matrix().mean(axis=0), abs=0.03)


def test_an_older_model_takes_its_background_from_the_rows_and_a_wrong_class_is_refused():
    model = kauri.KNN().fit(mixed(), quiet())
    older, unlabelled = replace(model, origin=replace(model.origin, background=None)), mixed().to_frame().iloc[:5, :-1]
    found = reasons(older, unlabelled, quiet())
    assert found.base + found.amounts.sum(axis=1) == pytest.approx(found.prediction) and found.amounts.any()
    with pytest.raises(KauriError, match=r"no class .hihg.*high"):
        reasons(model, unlabelled, quiet(), label="hihg")


@pytest.mark.parametrize("base", [kauri.LinearRegression(), kauri.KNN()], ids=str)
def test_the_amounts_of_formulas_go_to_the_raw_columns_that_they_read(base):
    data = plane()
    steps = [kauri.Formula(name="mix", expression="3 * a - b"), kauri.Remove(attributes=["a", "b", "noise"])]
    found = reasons(
        kauri.Filtered(filters=steps, base=base).fit(data, quiet()), table(a=[0.95, 0.95], b=[0.5, 0.9]), quiet()
    )
    true = (np.array([[0.95, 0.5], [0.95, 0.9]]) - data.matrix([0, 1]).mean(axis=0)) * [30, -10]
    assert found.attributes == ("a", "b") and found.amounts == pytest.approx(true, abs=1)


def test_free_text_that_a_formula_reads_gets_its_amount_and_can_be_typed():
    names, length = ["x" * size for size in range(1, 41)], kauri.Formula(name="size", expression="length(name)")
    fields = [(Attribute("name", "string", tuple(names)), np.arange(40)), (Attribute("y"), np.arange(40) + 0.5)]
    model = kauri.Filtered(filters=[length], base=kauri.KNN(k=1)).fit(Dataset.of(fields), quiet())
    found = reasons(model, Dataset.of(fields), quiet())
    assert found.attributes == ("name",) and found.base + found.amounts[:, 0] == pytest.approx(np.arange(40) + 0.5)
    assert what_if(model, {"name": "abc"}, run=quiet()).decision == 2.5


@pytest.mark.parametrize("learner", [kauri.NaiveBayes(), kauri.KNN(k=15), kauri.Logistic()], ids=str)
def test_the_base_is_the_mean_answer_for_the_real_rows(learner):
    """Inputs that repeat each other are what made-up rows imitate worst."""
    random = np.random.default_rng(0)
    hidden = random.normal(size=300)
    inputs = {f"x{place}": hidden + random.normal(size=300) / 4 for place in range(6)}
    data = table(**inputs, y=np.where(hidden + random.normal(size=300) > 1, "yes", "no").tolist())
    found = reasons(learner.fit(data, quiet()), data, quiet(), label="yes")
    assert found.base[0] == pytest.approx(found.prediction.mean(), abs=0.003)


@pytest.mark.parametrize(("name", "hidden"), [("labor", [4]), ("iris", [4, 3]), ("cpu", [])])
def test_the_quick_reasons_of_a_network_are_the_sampled_ones(name, hidden):
    model = kauri.MLP(hidden=hidden, epochs=3).fit(sample(name), quiet())
    rows, background = model.conformed(sample(name).take(slice(5)), quiet(), ()), model.origin.background
    quick, slow = (split(model, background, quiet()) for split in (network_split, sampled_split))
    assert np.allclose(quick.amounts(rows, quiet()), slow.amounts(rows, quiet()))
    assert np.allclose(quick.base, slow.base)
