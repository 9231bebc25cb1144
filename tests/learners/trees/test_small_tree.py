from itertools import product

import numpy as np
import pytest

from algorithms import CART, SmallTree
from algorithms.learners.trees.pruning.leaf_budget import LeafBudget
from tests.support import mixed, quiet, table


def subtrees(tree, node):
    """Each as its leaves and its tests."""
    yield [node], []
    if tree.branches[node]:
        for left, right in product(*(list(subtrees(tree, child)) for child in tree.children(node))):
            yield left[0] + right[0], [node, *left[1], *right[1]]


def test_the_budget_finds_what_trying_every_subtree_finds():
    tree = CART(pruning="none", complexity=0, max_depth=4, min_split=4, min_leaf=2).fit(mixed("number"), quiet()).tree
    risk, price = np.random.default_rng(0).random((2, len(tree)))
    budget = LeafBudget(tree, risk, price, 7, quiet())
    for size in range(1, 8):
        options = [each for each in subtrees(tree, 0) if len(each[0]) == size]
        leaves, tests = min(options, key=lambda each: risk[each[0]].sum() + price[each[1]].sum())
        assert budget.costs[size - 1] == pytest.approx(risk[leaves].sum() + price[tests].sum())
        assert np.flatnonzero(budget.ends(size)).tolist() == sorted(leaves)


def test_the_manuals_leaf_of_four_rows():
    data = table(x=["a"] * 4 + ["b"] * 4, y=["no"] * 4 + ["yes"] * 4)
    scores = SmallTree(split_price=1).fit(data, quiet()).predict(data, quiet()).scores
    assert scores[[0, -1]] == pytest.approx(np.array([[0.7, 0.3], [0.3, 0.7]]))


@pytest.mark.parametrize(("classes", "reached"), [(20, 20), (200, 20)])
def test_the_leaves_reach_as_many_classes_as_they_can(classes, reached):
    codes = np.repeat(np.arange(classes), 10 + 3 * (np.arange(classes) % 20))
    data = table(x=(codes + 0.5).tolist(), y=[f"c{code}" for code in codes])
    model = SmallTree().fit(data, quiet())
    assert model.facts()["leaves"] == 20
    assert len(set(model.predict(data, quiet()).decisions)) == reached


def test_a_split_that_helps_only_with_the_next_is_kept():
    a, b = np.random.default_rng(0).integers(0, 2, (2, 200))
    data = table(a=["uv"[i] for i in a], b=["uv"[i] for i in b], y=(10.5 * (a ^ b)).tolist())
    assert SmallTree().fit(data, quiet()).predict(data, quiet()).decisions == pytest.approx(data.target)


def test_noise_gives_one_leaf():
    x, z, y = np.random.default_rng(0).normal(size=(3, 400)).tolist()
    assert SmallTree().fit(table(x=x, z=z, y=y), quiet()).facts()["leaves"] == 1
