import numpy as np
import pytest

from algorithms import C45, NaiveBayes, TreeRules
from algorithms.core import OptionError
from algorithms.learners.rules.metrics import pessimistic_rate
from tests.support import mixed, quiet, sample
from workbench.views.trees.leaf_table import leaf_table


def test_tennis_gives_a_rule_per_leaf():
    model = TreeRules(simplify=False).fit(sample("tennis"))
    assert model.facts() == {"rules": 5}
    assert "1. IF outlook = sunny and humidity = high THEN play = no (3.0)" in model.describe()


def test_plain_rules_predict_as_the_tree_does():
    data, base = sample("soybean"), C45(laplace=True)
    tree, model = base.fit(data), TreeRules(base=base, simplify=False).fit(data)
    assert len(model.rules) < tree.facts()["leaves"]  # some are empty
    assert np.array_equal(model.predict(data).scores, tree.predict(data).scores)
    matches = model.rules.matches(data, quiet())
    complete = ~np.isnan(data.matrix()).any(axis=1)
    assert (matches.sum(axis=0)[complete] == 1).all()
    assert np.array_equal(model.rules.classes[matches.argmax(axis=0)][complete], tree.predict(data).decisions[complete])


@pytest.mark.parametrize("weighted", [False, True])
def test_simplifying_agrees_with_a_plain_version(weighted):
    data = mixed(rows=400)
    data = data.with_weights(np.random.default_rng(0).random(len(data)) + 0.5) if weighted else data

    def rate(sides, label):
        rows = np.logical_and.reduce([side.holds(data.columns[side.attribute]) for side in sides])
        return float(pessimistic_rate(data.weights[rows].sum(), data.weights[rows & (data.target != label)].sum()))

    plain, expected = TreeRules(simplify=False).fit(data).rules, {}
    for rule, label in enumerate(plain.classes):
        sides = [side for condition in plain.antecedent(rule) for side in condition.sides()]
        while len(sides) > 1:
            shorter = min((sides[:i] + sides[i + 1 :] for i in range(len(sides))), key=lambda s: rate(s, label))
            if rate(shorter, label) > rate(sides, label):
                break
            sides = shorter
        expected[frozenset(sides)] = rate(sides, label)
    model = TreeRules().fit(data)
    found = [{s for c in model.rules.antecedent(rule) for s in c.sides()} for rule in range(len(model.rules))]
    assert found == sorted(expected, key=expected.get) and model.rules.lengths.sum() < plain.lengths.sum()
    rest = data.take(~model.rules.matches(data, quiet()).any(axis=0))
    assert model.default.argmax() == rest.class_counts().argmax()


def test_a_tree_shows_its_rules_with_merged_ranges():
    data = sample("iris")
    rules = leaf_table(C45().fit(data), quiet())
    assert [column.cell(1) for column in rules.columns[1:6]] == [
        "0.6 < petalwidth <= 1.7 and petallength <= 4.9", "Iris-versicolor", "48", "32.0%", "97.9%",
    ]  # fmt: skip
    assert rules.pick(1)(data).sum() == 48


def test_the_base_must_be_a_tree():
    with pytest.raises(OptionError, match="must be a tree"):
        TreeRules(base=NaiveBayes())
