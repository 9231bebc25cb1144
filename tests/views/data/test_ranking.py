from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from algorithms import SelectBest
from algorithms.filters.chance import chance_gain
from tests.support import quiet, table
from workbench.views.data.overview import ranking
from workbench.views.data.scatter import informative


def test_the_gain_by_chance_is_the_mean_over_all_orders():
    labels, orders = [0, 0, 0, 1, 1, 2], set(permutations([0, 0, 1, 1, 1, 1]))
    mean = np.mean([mutual_info_score(labels, order) for order in orders]) / np.log(2)
    assert chance_gain(np.array([[2.0, 1], [0, 2], [0, 1]])) == pytest.approx(mean)


def test_with_many_rows_it_follows_the_degrees_of_freedom():
    assert chance_gain(np.full((5, 3), 400.0)) == pytest.approx(4 * 2 / (2 * 6000 * np.log(2)), rel=0.01)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("task", ["class", "number"])
def test_many_labels_earn_nothing(task, weighted):
    random, rows = np.random.default_rng(0), 900
    useful = random.integers(0, 2, rows)
    y = useful + random.normal(size=rows)
    data = table(
        weights=random.uniform(0.5, 1.5, rows) if weighted else None,
        customer=[f"c{row}" for row in range(rows)],
        comment=[f"n{code}" for code in random.integers(0, 300, rows)],
        useful=[f"u{code}" for code in useful],
        y=np.where(y > 0.5, "p", "q").tolist() if task == "class" else y.tolist(),
    )
    net, plain, *_ = ranking(data, quiet()).values()
    assert plain[0] > plain[1] > plain[2] and net[0] == 0 and net[1] < net[2] / 2
    assert informative(data, quiet())[0] == 2
    assert SelectBest(k=1).apply(data, quiet()).schema.names == ("useful", "y")
    assert SelectBest(k=1, measure="gain").apply(data, quiet()).schema.names == ("customer", "y")
