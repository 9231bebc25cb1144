import numpy as np
import pytest

from algorithms import REPTree
from tests.support import mixed, quiet, table


@pytest.mark.parametrize("task", ["class", "number"])
def test_pruning_keeps_a_step_and_cuts_most_of_the_noise(task):
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, 900))
    y = 4.0 * (x > 0) + random.normal(size=900)
    data = table(noise=noise, x=x, y=y if task == "number" else np.where(y > 2.8, "high", "low").tolist())
    pruned, whole = (REPTree(pruned=choice).fit(data, quiet()).facts() for choice in (True, False))
    assert pruned["root"] == "x" and pruned["leaves"] <= max(2, whole["leaves"] / 5)


def test_the_leaves_of_a_number_describe_all_the_training_rows():
    data = mixed("number", rows=300)
    data = data.with_weights(np.random.default_rng(0).uniform(0.5, 2, len(data)))
    model = REPTree().fit(data, quiet())
    leaves = model.tree.leaves_of(data, quiet())
    assert len(set(leaves)) > 2
    for leaf in set(leaves):
        y, weights = data.target[leaves == leaf], data.weights[leaves == leaf]
        mean = np.average(y, weights=weights)
        expected = weights.sum(), mean, np.sqrt(np.average((y - mean) ** 2, weights=weights))
        assert (model.tree.weight[leaf], model.means[leaf, 0], model.deviations[leaf, 0]) == pytest.approx(expected)


def test_the_root_of_a_class_counts_all_the_training_rows():
    data = mixed(rows=200)
    assert REPTree(folds=4).fit(data, quiet()).tree.counts[0] == pytest.approx(data.class_counts())
