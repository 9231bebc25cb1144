import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from algorithms import Discretize, KauriError
from tests.support import cells, quiet, sample, table, worked
from workbench.views.catalog import working_of


def cuts(data, index=0, **options):
    return Discretize(**options).cuts(data, index, quiet()).tolist()


def test_the_worked_example():
    data = worked("cuts")
    assert cuts(data, method="class_runs") == [3, 5.5, 7.5, 10.5]
    assert cuts(data, method="binary") == [10.5]  # (3 yes, 3 no) and (3 yes): .918 − 6/9 = .252
    assert cuts(data, method="mdl") == []
    steps = working_of(Discretize(), data, 0, quiet())[0]
    assert [column.cell(0) for column in steps.columns] == ["1 to 16", "9", "10.5", "0.252", "0.663", "stop"]


def test_iris_petal_length():
    assert cuts(sample("iris"), 2, method="mdl") == pytest.approx([2.45, 4.75])
    assert cuts(sample("iris"), 2, method="chimerge") == pytest.approx([2.45, 4.75, 5.15])


def test_intervals_hold_their_upper_end_and_nulls_stay():
    binned = Discretize(method="width", bins=2).apply(table(x=[0, 5, 6, 10, None], y=list("aabba")))
    assert cells(binned, "x") == ["≤ 5", "≤ 5", "> 5", "> 5", None]


def test_equal_counts_never_part_equal_values():
    assert cuts(table(x=list(range(12)), y=["a"] * 12), method="frequency", bins=3) == [3.5, 7.5]
    assert cuts(table(x=[0] * 8 + [1, 2, 3, 4], y=["a"] * 12), method="frequency", bins=3) == [0.5, 2.5]


def slow_chimerge(pairs, threshold):
    values = sorted({x for x, _ in pairs})
    groups = [([x], np.array([pairs.count((x, label)) for label in "abc"], float)) for x in values]

    def statistic(left, right):
        seen = np.array([left[1], right[1]])
        expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
        return round(((seen - expected)[expected > 0] ** 2 / expected[expected > 0]).sum(), 9)

    while len(groups) > 1:
        lowest, at = min((statistic(*groups[i : i + 2]), i) for i in range(len(groups) - 1))
        if lowest > threshold:
            break
        groups[at : at + 2] = [(groups[at][0] + groups[at + 1][0], groups[at][1] + groups[at + 1][1])]
    return [(groups[i][0][-1] + groups[i + 1][0][0]) / 2 for i in range(len(groups) - 1)]


@given(st.lists(st.tuples(st.integers(0, 12), st.sampled_from("abc")), min_size=2, max_size=50))
def test_chimerge_agrees_with_a_slow_version(pairs):
    data = table(x=[x for x, _ in pairs], y=[label for _, label in pairs])
    threshold = chi2.ppf(0.8, max(len(data.schema.classes) - 1, 1))
    assert cuts(data, method="chimerge", alpha=0.2) == slow_chimerge(pairs, threshold)


def test_chimerge_shows_every_merge():
    steps = working_of(Discretize(method="chimerge"), sample("iris"), 2, quiet())[0]
    assert len(steps) == 43 - 4 and steps.columns[-1].cell(len(steps) - 1) == "4"


@pytest.mark.parametrize(
    ("name", "says"), [("class", "target"), ("pension", "is nominal"), ("durations", '"duration"')]
)
def test_an_attribute_that_does_not_suit_is_named(name, says):
    with pytest.raises(KauriError, match=says):
        Discretize(attributes=[name]).apply(sample("labor"))
