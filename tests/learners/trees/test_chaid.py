import math
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from algorithms import CHAID
from algorithms.learners.trees.growers.chaid_kernels import log_chi_square_tail, log_f_tail, tabulate
from algorithms.learners.trees.growers.grouping import Grouping, Predictor, log_ways
from algorithms.learners.trees.structure.split_statistics import log_p_text
from tests.learners.trees.plain import by, column, view, working
from tests.support import quiet, sample, table


def test_titanic_splits_on_sex_and_merges_the_women_of_second_class_and_crew():
    data = sample("titanic")
    model = CHAID().fit(data, quiet())
    assert model.facts()["root"] == "sex" and model.tree.leaves == 9
    assert model.node_lines(0) == ["χ² 456.9, df 1, p 2.3e-101, adjusted p 2.3e-101"]
    shown = working(model, data, 2)
    merges = shown["Merges of class"]
    assert (column(merges, "Group"), column(merges, "Joined by")) == (["2nd"], ["Crew"])
    assert float(column(merges, "p")[0]) == pytest.approx(stats.chi2_contingency([[13, 93], [3, 20]], False)[1], 1e-3)
    p, adjusted = (float(by(shown["Competing splits"], "Attribute", title)["class"]) for title in ("p", "Adjusted p"))
    assert adjusted / p == pytest.approx(6, 0.01)


def test_the_tails_are_those_of_scipy_and_go_on_where_it_underflows():
    for statistic in (1e-9, 0.3, 1, 2.9, 7, 40, 900):
        for freedom in (1.0, 2.0, 5.0, 60.0, 3000.0):
            assert log_chi_square_tail(float(statistic), freedom) == pytest.approx(stats.chi2.logsf(statistic, freedom))
            for spare in (0.5, 1.0, 17.0, 200.0):
                assert log_f_tail(float(statistic), freedom, spare) == pytest.approx(
                    stats.f.logsf(statistic, freedom, spare)
                )
    assert log_chi_square_tail(1e5, 2.0) == pytest.approx(-5e4)
    assert log_p_text(math.log(2.5) - 5000 * math.log(10)) == "2.5e-5000"


@pytest.mark.parametrize(
    ("arguments", "ways"),
    [((3, 2, False, False), 3), ((10, 4, False, True), 34105), ((5, 2, True, False), 4), ((6, 3, True, True), 22)],
)
def test_bonferroni_counts_the_ways_to_group(arguments, ways):
    assert math.exp(log_ways(*arguments)) == pytest.approx(ways)


def plain_p(groups, categories, target, is_number):
    parts = [target[np.isin(categories, group)] for group in groups]
    if is_number:
        return stats.f_oneway(*parts).pvalue
    cells = np.array([np.bincount(part, minlength=3) for part in parts])
    cells = cells[:, cells.any(axis=0)]
    return (
        stats.chi2.sf(stats.chi2_contingency(cells, False)[0], (len(cells) - 1) * (cells.shape[1] - 1))
        if cells.shape[1] > 1
        else 1
    )


def plain_groups(categories, target, is_number, is_ordinal, null, min_leaf):
    groups = [[category] for category in np.unique(categories)]

    def most_alike(wanted):
        pairs = [
            (one, other)
            for one, other in combinations(range(len(groups)), 2)
            if (not is_ordinal or other == one + 1 or groups[other] == [null]) and wanted(one, other)
        ]
        scores = [plain_p([groups[i] for i in pair], categories, target, is_number) for pair in pairs]
        return max(scores), pairs[int(np.argmax(np.round(np.log(scores), 10)))]

    def size(group):
        return np.isin(categories, group).sum()

    while len(groups) > 2 and (best := most_alike(lambda *_: True))[0] > 0.05:
        groups[best[1][0]] += groups.pop(best[1][1])
    while len(groups) > 1 and size(smallest := min(groups, key=size)) < min_leaf:
        one, other = most_alike(lambda *pair: groups.index(smallest) in pair)[1]
        groups[one] += groups.pop(other)
    return groups


@pytest.mark.parametrize("seed", range(16))
def test_merges_as_a_plain_version_does(seed):
    random = np.random.default_rng(seed)
    is_number, is_ordinal, has_nulls = seed % 2 == 1, seed % 4 > 1, seed % 8 > 3
    categories = np.repeat(np.arange(7 + has_nulls), random.integers(2, 40, 7 + has_nulls)).astype(np.int32)
    signal = random.normal(size=8)[categories] + random.normal(size=len(categories))
    target = signal if is_number else np.digitize(signal, [-0.7, 0.9])
    sums, rows = np.zeros((8, 3 if is_number else 4)), np.arange(len(target))
    tabulate(categories[:, None], np.array([0, 8]), rows, target * 1.0, np.ones(len(rows)), is_number, sums)
    found = Grouping.of(Predictor(0, 8, is_ordinal, None), sums, is_number, 0.05, 25, False, quiet())
    groups = plain_groups(categories, target, is_number, is_ordinal, 7, 25)
    branches = found.branch_of_category()
    assert [np.flatnonzero(branches == branch).tolist() for branch in range(found.groups)] == [*map(sorted, groups)]
    assert math.exp(found.log_p) == pytest.approx(plain_p(groups, categories, target, is_number), rel=1e-6, abs=0)


def test_ordinal_labels_merge_only_with_neighbours_but_nulls_with_any():
    data = table(grade=["a", "b", "c", None] * 20, y=["p", "q", "p", "p"] * 20)
    assert "grade in {a, c} or missing: p" in CHAID().fit(data, quiet()).describe()
    text = CHAID(ordinal=["grade"]).fit(data, quiet()).describe()
    assert "grade = a or missing: p (40.0)\ngrade = b: q (20.0)\ngrade = c: p (20.0)" in text


def test_binned_numbers_become_ranges_and_the_cuts_are_printed():
    data = table(x=[*range(100), *[None] * 20], y=[0.5] * 30 + [5.5] * 40 + [0.5] * 30 + [9.5] * 20)
    model = CHAID().fit(data, quiet())
    assert (
        "x <= 29.5: 0.5 (30.0)\n29.5 < x <= 69.5: 5.5 (40.0)\nx > 69.5: 0.5 (30.0)\nx is missing: 9.5"
        in model.describe()
    )
    assert "x: 9.5, 19.5, 29.5" in model.describe()
    assert model.predict(table(x=[29.5, 29.6, 1e9, None]), quiet()).predicted == [0.5, 5.5, 0.5, 9.5]


def test_a_numeric_target_uses_the_f_test():
    data = sample("auto")
    model = CHAID(max_depth=1).fit(data, quiet())
    parts = [data.target[model.holds(child, data)] for child in model.tree.children(0)]
    assert column(view(model, "Splits")["Splits"], "F") == pytest.approx([stats.f_oneway(*parts).statistic])


def test_bonferroni_can_withhold_a_split():
    data = table(x=list("abcdefgh") * 12, y=list("ppppqqqq" * 8 + "qqqqpppp" * 4))  # p = 0.0011, times 127
    assert CHAID(bonferroni=False).fit(data, quiet()).tree.leaves == 2
    model = CHAID().fit(data, quiet())
    assert "No split has a p below alpha" in working(model, data)["Node 0"].note
