from dataclasses import replace

import numpy as np
import pytest

from algorithms import KauriError
from algorithms.core import stats
from algorithms.core.conditions import Condition
from algorithms.learners.rules.metrics import Metrics, pessimistic_rate
from algorithms.learners.rules.rule import Rules
from algorithms.learners.rules.text import rule_lines
from tests.support import mixed, quiet, sample
from workbench.views.rules.table import rule_table

SUNNY, HIGH = Condition(0, (0,)), Condition(2, (0,))


def tennis_rules():
    return Rules.of([[SUNNY, HIGH], [Condition(0, (1, 2))], []], [1, 0, 0], [[0, 3], [7, 2], [9, 5]], np.array([9, 5]))


def random_rules(random, amount):
    def condition():
        or_null = bool(random.random() < 0.2)
        if random.random() < 0.5:
            return Condition(1, tuple(sorted(random.choice(3, random.integers(1, 3), False).tolist())), or_null=or_null)
        return Condition(int(random.choice([0, 2])), None, *sorted(random.normal(size=2).tolist()), or_null)

    antecedents = [[condition() for _ in range(random.integers(1, 4))] for _ in range(amount)]
    return antecedents, Rules.of(antecedents, np.zeros(amount), np.ones((amount, 3)), np.ones(3))


def plainly_holds(condition, value):
    if np.isnan(value):
        return condition.or_null
    return condition.low < value <= condition.high if condition.labels is None else value in condition.labels


@pytest.mark.parametrize("rows", [0, 1, 64, 131])
def test_bitsets_agree_with_testing_each_row(rows):
    random, data = np.random.default_rng(rows), mixed(rows=rows, nulls=0.2)
    antecedents, rules = random_rules(random, 40)
    cells = data.matrix()
    expected = np.array([[all(plainly_holds(c, row[c.attribute]) for c in a) for row in cells] for a in antecedents])
    amounts = random.random((40, 2))
    assert np.array_equal(rules.matches(data, quiet()), expected)
    assert np.array_equal(rules.covers(7, data), expected[7])
    assert np.array_equal(rules.first_match(data, quiet()), np.where(expected.any(axis=0), expected.argmax(axis=0), -1))
    assert rules.add_up(data, amounts, quiet()) == pytest.approx(expected.T @ amounts)
    assert np.array_equal(rules.take(np.array([9, 2, 9])).matches(data, quiet()), expected[[9, 2, 9]])


def test_sentences_merge_ranges_and_sets():
    antecedents = [
        [Condition(0, low=1.0), Condition(1, (0, 1)), Condition(0, high=5.0), Condition(0, low=2.5)],
        [Condition(1, (0, 1)), Condition(1, (1, 2)), Condition(2, high=0.0, or_null=True)],
        [Condition(1, (), or_null=True), Condition(0)],
    ]
    rules = Rules.of(antecedents, np.zeros(3), np.ones((3, 3)), np.ones(3))
    assert list(rules.sentences(mixed().schema)) == [
        "2.5 < size <= 5 and colour in {red, green}",
        "colour = green and (noise <= 0 or missing)",
        "colour is missing and size is known",
    ]


def test_the_table_gives_the_figures_and_picks_the_rows():
    data, rules = sample("tennis"), tennis_rules()
    table = rule_table(rules, data.schema, all_metrics=True)
    first = {column.title: column.cell(0) for column in table.columns}
    assert first["If"] == "outlook = sunny and humidity = high"
    assert [first[name] for name in ("Then", "Support", "Confidence", "Lift")] == ["no", "21.4%", "100.0%", "2.80"]
    assert first["Conviction"] == "3.214"  # (9/14) / (1 - 4/5)
    assert data.row_numbers[table.pick(0)(data)].tolist() == [1, 2, 8]
    assert rule_lines(rules, data.schema)[1] == "2. IF outlook in {overcast, rain} THEN play = yes (9.0/2.0)"


def test_chi_square_is_that_of_the_two_by_two_table():
    metrics = Metrics.of(tennis_rules())
    observed, most = stats.chi_square(np.array([[[7.0, 2], [2, 3]], [[9, 0], [0, 5]]]))
    assert metrics.chi2[1:] == pytest.approx([observed, 0])
    assert metrics.weighted_chi2[1] == pytest.approx(observed**2 / most)


def test_the_pessimistic_rate_is_c45s():
    cover = np.array([6.0, 9, 1, 16])
    errors = cover * pessimistic_rate(cover, np.array([0.0, 0, 0, 1]))
    assert [errors[:3].sum(), errors[3]] == pytest.approx([3.273, 2.476], abs=1e-3)


@pytest.mark.parametrize(
    "damage",
    [
        {"members": np.array([0, 1, 3], np.int32)},
        {"starts": np.array([0, 3, 2, 3])},
        {"outcomes": np.array([0.0, 2, 0])},
        {"counts": np.ones((3, 3))},
        {"conditions": (SUNNY, HIGH, Condition(4, (0,)))},
        {"conditions": (SUNNY, HIGH, Condition(0, (3,)))},
        {"conditions": (SUNNY, HIGH, Condition(0, low=1.0))},
    ],
)
def test_damaged_rules_are_refused(damage):
    tennis_rules().check_against(sample("tennis").schema)
    with pytest.raises(KauriError, match="inconsistent"):
        replace(tennis_rules(), **damage).check_against(sample("tennis").schema)
