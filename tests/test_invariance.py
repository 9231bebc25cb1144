"""What must not change a prediction, for every learner and filter: units, other rows, and a column of names."""

import numpy as np
import pytest

from algorithms import (
    C45,
    CN2,
    KNN,
    M5,
    AdaBoostM1,
    BayesNet,
    Filtered,
    LinearRegression,
    NaiveBayes,
    RandomForest,
)
from algorithms.core import Attribute, Dataset, Run
from tests.filters.test_contract_of_filters import FILTERS
from tests.support import mixed, quiet, table
from tests.test_contract import ALL, DEFAULTS, trained

SIZE, NOISE, OUTCOME = 0, 2, 5
FILTERED = [
    (Filtered(filters=[step], base=base), task)
    for step in FILTERS
    for base, task in ((KNN(k=3), "class"), (LinearRegression(), "number"))
    if task in step.tasks()
]
everything = pytest.mark.parametrize(("learner", "task"), ALL + FILTERED, ids=str)

EXEMPT_FROM_UNITS = {
    "donor=True": "The draw is seeded by the row's own digits, so another unit is another seed.",
    'numeric="counts"': "Counts have no unit.",
}
TINY, HUGE, FAR = (1e-9, 0), (1e9, 0), (1, 1e9)  # a factor and a shift


def measured(task, seed):
    """With many digits, so that no value lies exactly on a cut."""
    data, random = mixed(task, seed=seed), np.random.default_rng(seed)
    columns = [index for index in (SIZE, NOISE, OUTCOME) if not data.schema[index].is_coded]
    return data.with_fields({i: (data.schema[i], data.columns[i] + random.random(len(data)) / 100) for i in columns})


def converted(data, units):
    numbers = {index: unit for index, unit in units.items() if not data.schema[index].is_coded}
    return data.with_fields({i: (data.schema[i], data.columns[i] * a + b) for i, (a, b) in numbers.items()})


def as_written(data, units):
    """As a file in these units would hold it."""
    data = converted(data, units)
    return data.with_fields({i: (data.schema[i], np.char.mod("%.14g", data.columns[i]).astype(float)) for i in units})


def scores(learner, training, new):
    return learner.fit(training, quiet(jobs=1)).predict(new, quiet()).scores


@everything
def test_units_do_not_matter(learner, task):
    for mark, reason in EXEMPT_FROM_UNITS.items():
        if mark in repr(learner):
            pytest.skip(reason)
    training, new = measured(task, 0), measured(task, 1)
    expected = scores(learner, training, new)
    leeway = 1e-3 if learner.name == "Auto" else 1e-4  # ShortEquation, one of its learners, bends at round numbers
    for units in ({SIZE: TINY, NOISE: HUGE, OUTCOME: FAR}, {SIZE: FAR, NOISE: TINY, OUTCOME: TINY}):
        if learner.name == "LogTarget" and units[OUTCOME] == FAR:  # a logarithm depends on where 0 lies
            units[OUTCOME] = HUGE
        factor, shift = units[OUTCOME] if task == "number" else (1, 0)
        found = scores(learner, converted(training, units), converted(new, units))
        assert (found - shift) / factor == pytest.approx(expected, abs=leeway)


@pytest.mark.parametrize(
    ("learner", "task"),
    [(RandomForest(members=10), "class"), (CN2(), "class"), (M5(pruned=False), "number"), (KNN(k=3), "class")],
    ids=str,
)
@pytest.mark.parametrize("unit", [TINY, HUGE, FAR])
def test_units_do_not_settle_ties_or_values_on_a_cut(learner, task, unit):
    def coarse(seed):
        data = mixed(task, rows=200, seed=seed).without([4])
        return data.with_fields({i: (data.schema[i], data.columns[i].round(1)) for i in (SIZE, NOISE)})

    units = {SIZE: unit, NOISE: unit}
    found = scores(learner, as_written(coarse(0), units), as_written(coarse(1), units))
    assert found == pytest.approx(scores(learner, coarse(0), coarse(1)), abs=1e-4)


@pytest.mark.parametrize(
    "values",
    [np.arange(100) * 1e-5, np.append(np.arange(60) * 1e-9, np.arange(1, 141)), np.linspace(0, 1, 200_000)],
    ids=["steps of 1e-5", "tiny beside large", "dense"],
)
def test_c45_parts_close_values(values):
    low = np.arange(len(values)) < len(values) // 5
    data = Dataset.of([(Attribute("x"), values), (Attribute("y", "nominal", ("high", "low")), low)])
    assert np.array_equal(C45().fit(data, quiet()).predict(data, quiet()).decisions, low)


@pytest.mark.parametrize("numeric", ["gaussian", "kernel"])
@pytest.mark.parametrize("codes", [(-1, 1), (3, 5), (1.5, 2.5)])
def test_naive_bayes_tells_two_codes_apart_wherever_they_lie(numeric, codes):
    learner, y = NaiveBayes(numeric=numeric), list("aaaabbbb")
    usual, data = table(x=[0] * 4 + [1] * 4, y=y), table(x=np.repeat(codes, 4), y=y)
    assert scores(learner, data, data) == pytest.approx(scores(learner, usual, usual))


@pytest.mark.parametrize(
    ("value", "text"),
    [(100.0000000015, "100.0000000015"), (1e9 + 0.25, "1000000000.25"), (2.5e-9, "2.5e-09"), (1 / 3, "0.3333333333")],
)
def test_a_threshold_is_printed_with_the_digits_that_tell_it_apart(value, text):
    assert Attribute("x").brief(value) == text


@everything
def test_a_row_scores_the_same_alone_and_among_others(learner, task):
    model, new = trained(learner, task), mixed(task, rows=400, seed=3, nulls=0.2)
    wild = np.where(np.arange(len(new)) % 50 == 49, 1e12, new.columns[SIZE])
    new = new.with_fields({SIZE: (new.schema[SIZE], wild)})
    together = model.predict(new, quiet())
    some = np.random.default_rng(0).permutation(len(new))
    for rows in (*some[:5, None], np.array([49]), some[:40], np.flatnonzero(new.known(SIZE) & new.known(NOISE))):
        apart = model.predict(new.take(rows), quiet())
        # A matrix product adds in an order that depends on its shape.
        assert apart.scores == pytest.approx(together.scores[rows], rel=1e-12, abs=1e-12)
        assert np.array_equal(apart.decisions, together.decisions[rows]) or task == "number"


@pytest.mark.parametrize("columns", [2, 12], ids=["tree", "products"])
def test_the_quick_neighbour_searches_score_a_row_as_the_plain_one(columns):
    values = np.random.default_rng(0).integers(0, 60, (columns + 1, 1500)) / 10
    data = table(**{f"x{i}": column for i, column in enumerate(values)})
    model, new = KNN(k=3, weighting="inverse").fit(data.take(slice(1000)), quiet()), data.take(slice(1000, None))
    alone = [model.predict(new.take(np.array([row])), quiet()).scores[0] for row in range(30)]
    assert np.array_equal(alone, model.predict(new, quiet()).scores[:30])


def named(task, names):
    """Rows that four numbers predict well, with these codes in a first column that says nothing."""
    random = np.random.default_rng(0)
    y = random.integers(0, 2, 600)
    x = random.normal(size=(4, 600)) + np.outer([2.4, 1.8, 1.3, 0], y)
    fields = [(Attribute(f"x{i}"), column) for i, column in enumerate(x)]
    if names is not None:
        fields.insert(0, (Attribute("name", "nominal", tuple(map(str, range(600)))), names))
    number = Attribute("y"), x[0] + x[1] + random.normal(size=600) / 2
    return Dataset.of([*fields, (Attribute("y", "nominal", ("a", "b")), y) if task == "class" else number])


def quality(learner, data):
    """Accuracy or R², on rows that were not learnt."""
    new = data.take(slice(400, None))
    found = learner.fit(data.take(slice(400)), quiet(jobs=1)).predict(new, quiet())
    if data.schema.classes:
        return np.mean(found.decisions == new.target)
    return 1 - np.mean(np.square(found.scores[:, 0] - new.target)) / new.target.var()


@pytest.mark.parametrize(
    ("learner", "task"), [*DEFAULTS, (AdaBoostM1(base=C45()), "class"), (BayesNet(score="bayes"), "class")], ids=str
)
def test_a_label_for_nearly_every_row_does_no_harm(learner, task):
    names = np.random.default_rng(1).permutation(600) % 560
    assert quality(learner, named(task, names)) >= quality(learner, named(task, None)) - 0.04


def test_a_common_label_among_own_labels_is_still_learnt_and_the_column_is_named():
    data = table(name=["common"] * 30 + [f"own {row}" for row in range(70)], y=["a"] * 30 + ["b"] * 70)
    warnings = []
    model = KNN().fit(data, Run(on_warning=warnings.append))
    assert np.array_equal(model.predict(data, quiet()).decisions, data.target)
    assert '"name"' in warnings[0]


@pytest.mark.parametrize(("targets", "learnt"), [("aabb", True), ("abba", False)])
def test_labels_of_about_two_rows_are_learnt_only_if_those_rows_agree(targets, learnt):
    names = [f"pair {row // 2}" for row in range(60)] + [f"own {row}" for row in range(20)]
    warnings = []
    KNN().fit(table(name=names, y=list(targets * 20)), Run(on_warning=warnings.append))
    assert (not warnings) == learnt
