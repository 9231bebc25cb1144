"""Formulas, parts of dates and renamed columns give the same values in each database as in Kauri."""

import numpy as np
import pytest

from algorithms import (
    C45,
    CART,
    DateParts,
    Filtered,
    Formula,
    Impute,
    MergeRare,
    Remove,
    Rename,
    Standardize,
    WithRange,
)
from algorithms.core import Attribute
from algorithms.export import to_sql
from algorithms.export.columns import behind, raw_sources
from algorithms.export.dialects import dialect_named
from algorithms.export.query import Query
from tests.filters.test_formulas import WORKED, rows
from tests.support import cells, mixed, quiet, table


def columns_of(data):
    def column(attribute):
        values = cells(data, attribute.name)
        if attribute.kind == "date":
            return "TEXT", [None if each is None else str(np.datetime64(int(each), "ms")) for each in values]
        return "TEXT" if attribute.is_coded else "DOUBLE PRECISION", values

    return {attribute.name: column(attribute) for attribute in data.schema.attributes}


def test_every_worked_formula(database, dialect):
    """One query for each formula would be slow, so all the values are joined to one text."""
    data = rows()
    query, values = Query(data.schema, dialect_named(dialect), quiet()), []
    for expression in WORKED:
        fitted = Formula(name="new", expression=expression).fit(data, quiet())
        value = behind(fitted, "", raw_sources(data.schema, query))["new"].column
        values += [f"COALESCE({query.dialect.as_text(value)}, '?')", "'|'"]
    answers = database.answers("\n".join(query.giving([query.dialect.joined(*values)])), columns_of(data))
    for place, (expression, expected) in enumerate(WORKED.items()):
        texts = [answer.split("|")[place] for answer in answers]
        read = str if any(isinstance(each, str) for each in expected) else float
        assert [None if text == "?" else read(text) for text in texts] == pytest.approx(expected), expression


def test_a_label_that_training_lacked_is_missing(answers):
    data = table(x=["A1"] * 5 + ["B1"] * 9 + ["A2"], y=["a"] * 5 + ["b"] * 10)
    steps = [Formula(name="area", expression="left(x, 1)"), Remove(attributes=["x"])]
    model = Filtered(filters=steps, base=C45()).fit(data.take(slice(14)), quiet())
    assert answers(model, "TEXT", ["A1", "A2", "A3"]) == ["a", "b", "b"]


def test_a_model_with_formulas_among_other_steps_reads_the_raw_table(database, dialect):
    def raw(seed):
        data = mixed("number", rows=60, seed=seed)
        notes = Attribute("note", "string", tuple(f"{'AB'[i % 2]}-{seed}{i}" for i in range(60)))
        target = data.schema.target, data.target + 5 * (np.arange(60) % 2)
        return data.with_fields({2: (notes, np.arange(60)), 5: target})

    def renamed(data):
        return Rename(attribute="size", to="the size").apply(data, quiet())

    steps = [
        Impute(),
        Standardize(),
        MergeRare(max_labels=2),
        DateParts(),
        Formula(name="kind", expression="join(left(note, 1), colour)"),
        Formula(name="mix", expression="[the size] * 2 + day_weekday / 10 + 4 * (left(kind, 1) = 'B')"),
    ]
    model = Filtered(filters=steps, base=WithRange(base=CART(pruning="none"))).fit(renamed(raw(0)), quiet())
    assert {model.schema[index].name for index in model.uses()} >= {"the size", "note", "day", "colour"}
    answers = database.answers(to_sql(model, dialect=dialect), columns_of(raw(1)))
    assert [*map(float, answers)] == pytest.approx(model.predict(raw(1), quiet()).predicted)
