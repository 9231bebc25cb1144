"""Models whose SQL calculates a score for each class, or a number."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from algorithms import Additive, Auto, GradientBoosting, KauriError, Logistic, NaiveBayes, registry
from algorithms.core import Learner
from algorithms.export import boosting_sql, syntax, to_sql
from algorithms.export.columns import raw_sources
from algorithms.export.dialects import dialect_named
from algorithms.export.query import Query
from algorithms.export.writing import Writing, plain_scores, scores_sql
from tests.export.databases import SQLite
from tests.export.test_sql import NASTY, assert_agrees, columns_of, rows_with_nulls, without_date
from tests.support import mixed, quiet, table

BOOSTING = "GradientBoosting(rounds=6, bags=2, leaves=8)"
COSTS = '{("middle", "low"): 6, ("middle", "high"): 4}'
EVERYWHERE = [
    (BOOSTING, "class"),
    (BOOSTING, "number"),
    ("Additive()", "number"),
    ("MLP(epochs=3, hidden=[3])", "number"),
    ("LinearRegression()", "number"),
    ("ShortEquation()", "number"),
    (f"CostSensitive(base=Vote(members=[NaiveBayes(), Calibrated(base=Logistic()), C45()]), costs={COSTS})", "class"),
]
IN_SQLITE = [
    ("MLP(epochs=3, hidden=[3, 2])", "class"),
    ("Additive()", "class"),
    ("FisherDiscriminant()", "class"),
    ("ShortEquation()", "class"),
    ("Filtered(filters=[Standardize()], base=ShortEquation())", "number"),
    ("SmallTree()", "class"),
    ('NaiveBayes(numeric="histogram", prior_count=0, bins=30)', "class"),
    (f'CostSensitive(base=Calibrated(base={BOOSTING}), positive="middle", threshold=0.15)', "class"),
    (f"Filtered(filters=[Impute(), Indicators(), Standardize()], base={BOOSTING})", "number"),
    ("Filtered(filters=[Discretize(), MergeRare(min_count=30)], base=Additive())", "class"),
    ("Filtered(filters=[Indicators(), Normalize()], base=Logistic())", "class"),
    ("Vote(members=[ZeroR(), OneR(), CART(), RIPPER(), CMAR(), TreeRules(simplify=False)])", "class"),
    ('Vote(members=[M5(), Cubist(), RBA(), CART(), ZeroR()], combine="weighted", weights=[1, 2, 3, 0, 1])', "number"),
    ("SmallTree()", "class"),
    ("ShortEquation()", "number"),
    ("WithRange(base=LinearRegression())", "number"),
    ("LogTarget(base=LinearRegression())", "number"),
    ('Tuned(base=C45(), grid={"min_leaf": [2, 9]}, folds=2)', "class"),
    ("RandomForest(members=3)", "class"),
    ("Bagging(base=LinearRegression(), members=3)", "number"),
]


@cache
def fitted(notation, task):
    """Dates go into bins, but into no equation."""
    data = mixed(task, 150)
    keeps_date = "Additive" in notation or "Boosting" in notation
    return registry.parse(notation, Learner).fit(data if keeps_date else without_date(data), quiet(jobs=1))


def assert_same_scores(database, model, data):
    query = Query(model.schema, dialect_named(database.dialect), quiet())
    outputs = plain_scores(scores_sql(model, Writing(query, raw_sources(model.schema, query), quiet())), query)
    found = database.answers("\n".join(query.giving(outputs[-1])), columns_of(data, database))
    assert found == pytest.approx(model.predict(data, quiet()).scores[:, -1], rel=1e-6, abs=1e-9)


def test_every_database_agrees(database):
    for notation, task in EVERYWHERE:
        assert_agrees(database, fitted(notation, task), rows_with_nulls(task, 4))
    assert_same_scores(database, fitted(*EVERYWHERE[-1]), rows_with_nulls("class", 5))


@pytest.mark.parametrize(("notation", "task"), IN_SQLITE)
def test_answers_and_scores_agree(notation, task):
    assert_agrees(SQLite(), fitted(notation, task), rows_with_nulls(task, 6), dialect="standard")
    assert_same_scores(SQLite(), fitted(notation, task), rows_with_nulls(task, 7))


def test_a_pair_and_two_classes(monkeypatch):
    monkeypatch.setattr(boosting_sql, "MOST_SUBTOTALS", 2)
    random = np.random.default_rng(0)
    x, label = random.normal(size=300).round(1), random.choice(NASTY, 300)
    data = table(x=x, label=label.tolist(), y=np.where((x > 0) ^ np.isin(label, NASTY[:3]), "{0}", "b").tolist())
    additive = Additive().fit(data, quiet())
    assert additive.facts()["pairs"] == 1
    for model in (additive, GradientBoosting(rounds=5, bags=1).fit(data, quiet())):
        assert_agrees(SQLite(), model, data)
        assert_same_scores(SQLite(), model, data)


def test_auto_exports_its_winner():
    model = Auto(effort="quick").fit(without_date(mixed("number", 60)), quiet())
    assert_agrees(SQLite(), model, rows_with_nulls("number", 1))


def test_bells_at_half_steps_and_far_in_their_tails():
    model = NaiveBayes().fit(table(x=[0, 1, 2, 3, 2, 3, 4, 5], y=[*"aaaabbbb"]), quiet())
    far = [-1e9, -30, -2.5, -1.5, 0.5, 1.5, 2.5, 3.5, 20, 1e9, None]
    assert_same_scores(SQLite(), model, table(x=far, y=["a"] * len(far)))
    wide = NaiveBayes().fit(table(x=range(40), y=[*"ab"] * 20), quiet())
    assert_same_scores(SQLite(), wide, table(x=range(-260, 300, 7), y=["a"] * 80))


def test_values_that_rule_out_every_class_get_the_prior():
    model = NaiveBayes(prior_count=0).fit(table(p=[*"xyy"], q=[*"uvv"], y=[*"abb"]), quiet())
    assert SQLite().answers(to_sql(model), {"p": ("TEXT", ["x", "x"]), "q": ("TEXT", ["v", "u"])}) == ["b", "a"]


def test_a_class_without_rows_is_never_the_answer():
    data = without_date(mixed())
    assert_agrees(SQLite(), Logistic().fit(data.take(data.target > 0), quiet()), data)


def test_too_many_trees_or_steps_are_refused(monkeypatch):
    vote = fitted("Vote(members=[Logistic()])", "class")
    with pytest.raises(KauriError, match="limit of 60 steps"):
        to_sql(replace(vote, members=vote.members * 20, votes=np.ones(20)))
    monkeypatch.setattr(syntax, "MOST_CHARACTERS", 5000)
    with pytest.raises(KauriError, match="limit of 5,000 characters"):
        to_sql(fitted(BOOSTING, "class"))


@pytest.mark.parametrize("notation", ["M5()", "LogTarget(base=M5(bounded=False))"])
def test_the_limits_of_an_answer_hold_in_sql_too(notation):
    data = table(x=list(range(1, 21)), y=[10.0 * x for x in range(1, 21)])
    model = registry.parse(notation, Learner).fit(data, quiet())
    assert_agrees(SQLite(), model, table(x=[-1e6, 7, 1e6], y=[1, 2, 3]), dialect="standard")
