"""Formula and DateParts, against figures worked by hand and against Python's own calendar."""

import os
import random
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from algorithms import AID, C45, DateParts, Filtered, Formula, KauriError, LinearRegression, Rename, evaluate, registry
from algorithms.core import Attribute, Dataset, Run
from algorithms.core.filter import Filter
from algorithms.filters.formulas.operations import USAGES
from algorithms.filters.formulas.parsing import FormulaError
from algorithms.inspection.answers import in_model_columns
from kauri_io import load_model, read, save_model
from tests.support import DATA, cells, mixed, quiet, table
from workbench.state.formulas import formula_completions


def moment(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp() * 1000


def rows():
    plain = table(a=[4, -2.5, 0, None], b=[2, 0, 0, 1], city=["Oslo", " São Paulo", None, "Oslo"], y=[1, 2, 3, 4])
    days = [moment(2024, 2, 29, 18, 30), moment(1969, 12, 31, 23, 59), np.nan, moment(2000, 1, 2)]
    more = [(Attribute("sold on", "date"), np.array(days)), (Attribute("größe [m²]"), np.arange(4.0))]
    return Dataset.of([*plain.fields()[:3], *more, plain.fields()[3]])


WORKED = {
    "a + b * 2 - 1": [7, -3.5, -1, None],
    "a / b": [2, None, None, None],
    "-b^2 + 2^3^2 + 2**-1": [508.5, 512.5, 512.5, 511.5],
    "a ^ 0.5": [2, None, 0, None],
    "a ^ b": [16, 1, 1, None],
    "a % 3": [1, 0.5, 0, None],
    "round(a) + round(0.125, 2) * 0": [4, -3, 0, None],
    "round(a / 8, 1)": [0.5, -0.3, 0, None],
    "floor(a) * 10 + ceil(a) + abs(a)": [48, -29.5, 0, None],
    "LOG(b / 2) + log10(100) + exp(0) + sqrt(a)": [5, None, None, None],
    "exp(a * 1000)": [None, 0, 1, None],
    "sin(b * 0) + cos(0) + tan(0)": [1, 1, 1, 1],
    "min(a, b, 1) + max(a, b)": [5, -2.5, 0, None],
    "a > 0 and b = 2": [1, 0, 0, 0],
    "a > 0 or b >= 1": [1, 0, 0, 1],
    "not a <> 0": [0, 0, 1, None],
    "if(a < 0, 'low', \"it's high\")": ["it's high", "low", "it's high", None],
    "if(missing(a), -1, a) + fill(a, 10)": [8, -5, 0, 9],
    "city == 'Oslo'": [1, 0, None, 1],
    "length(city)": [4, 10, None, 4],
    "join(upper(left(trim(city), 1)), '-', lower(right(city, 3)))": ["O-slo", "S-ulo", None, "O-slo"],
    "missing(trim(left(city, 1)))": [0, 1, 1, 0],
    "contains(city, 'sl') + contains(city, 'PAULO')": [1, 0, None, 1],
    "[größe [m²]]] + `größe [m²]` + #2": [2, 2, 4, 7],
    "[sold on] - date('2000-01-01')": [8825 + 18.5 / 24, -10957 - 1 / 1440, None, 1],
    "year([sold on]) * 100 + month([sold on])": [202402, 196912, None, 200001],
    "day([sold on]) * 100 + weekday([sold on]) * 10 + quarter([sold on])": [2941, 3134, None, 271],
    "hour([sold on]) * 100 + minute([sold on])": [1830, 2359, None, 0],
    "year(max([sold on], date('1999-05-05'))) + ([sold on] < date('2000-01-03'))": [2024, 2000, None, 2001],
}


def values(expression, data=None):
    return cells(Formula(name="new", expression=expression).apply(data or rows(), quiet()), "new")


@pytest.mark.parametrize("expression", WORKED)
def test_worked_values(expression):
    assert values(expression) == pytest.approx(WORKED[expression])


@pytest.mark.parametrize(
    ("expression", "marked", "cause"),
    [
        ("a + y", "y", "is the target"),
        ("1 + #6", "#6", "is the target"),
        ("a + citty", "citty", 'Did you mean "city"'),
        ("sold on", "on", "square brackets"),
        ("2 * (a + 1", "(", "never closed"),
        ("a + 1,5", ",", "decimals"),
        ("a + city", "+", "a number and a text"),
        ("sqr(a)", "sqr", 'Did you mean "sqrt"'),
        ("left(city, b)", "left", "whole number"),
        ("0 < a <= 1", "<=", "two values at a time"),
        ("city = 'oslo'", "=", 'Did you mean "Oslo"'),
        ("__import__('os')", "__import__", "no function"),
        ("(" * 200 + "1" + ")" * 200, "(", "inside each other"),
        ("1" + "+1" * 200, "+", "inside each other"),
        ("1" * 10_001, "1", "at most 10,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_marked_in_its_place(expression, marked, cause):
    with pytest.raises(FormulaError, match=cause) as caught:
        values(expression)
    assert expression[slice(*caught.value.place)] == marked


def test_any_text_gives_a_column_or_a_marked_fault():
    draw, data, sound = random.Random(1), rows(), 0
    atoms = ["a", "b", "city", "[sold on]", "0", "2", "1e308", "'x'", "y", "#9"]
    signs = ["+", "-", "*", "/", "%", "^", "<", "=", " and ", " or "]

    def made_up(depth):
        if depth == 0 or draw.random() < 0.2:
            return draw.choice(atoms)
        if draw.random() < 0.5:
            return f"({made_up(depth - 1)}{draw.choice(signs)}{made_up(depth - 1)})"
        return f"{draw.choice(list(USAGES))}({', '.join(made_up(depth - 1) for _ in range(draw.choice([1, 1, 2, 3])))})"

    for _ in range(1500):
        text = made_up(draw.randint(1, 3))
        if draw.random() < 0.3:
            at = draw.randrange(len(text))
            text = text[:at] + draw.choice(["", *"()[]`'\",.#\\\0é²٣\n"]) + text[at + 1 :]
        try:
            result = Formula(name="new", expression=text).apply(data, quiet())
        except FormulaError as error:
            assert 0 <= error.place[0] <= len(text), text
        else:
            result.check()
            assert not np.isinf(result.columns[-2]).any(), text
            sound += 1
    assert sound > 200


def test_date_parts_follow_the_calendar():
    seconds = np.random.default_rng(0).integers(-3e9, 5e9, 200)
    data = Dataset.of([(Attribute("at", "date"), seconds * 1000.0), (Attribute("y"), np.zeros(200))])
    result, dates = DateParts().apply(data, quiet()), [datetime.fromtimestamp(each, UTC) for each in seconds]
    assert result.schema.names == ("at", "at_year", "at_month", "at_weekday", "at_hour", "y")
    assert result.schema.target.name == "y"
    assert result.matrix([1, 2, 3, 4]).tolist() == [[d.year, d.month, d.isoweekday(), d.hour] for d in dates]


def test_a_saved_model_needs_only_the_columns_that_it_uses(tmp_path):
    a, b, c = np.random.default_rng(0).normal(size=(3, 60)).round(2)
    steps = [Formula(name="gap", expression="a - b"), Formula(name="idle", expression="c * 0")]
    model = Filtered(filters=steps, base=C45()).fit(table(a=a, b=b, c=c, y=np.where(a > b, "up", "down").tolist()))
    save_model(model, tmp_path / "m.kauri")
    loaded = load_model(tmp_path / "m.kauri")
    assert loaded.predict(table(b=[5, 9], a=[9, 5]), quiet()).predicted == ["up", "down"]
    with pytest.raises(KauriError, match='lacks the column "b"'):
        loaded.predict(table(a=[1]), quiet())


def test_free_text_is_read_in_new_rows_and_not_kept(tmp_path):
    file = tmp_path / "people.csv"
    file.write_text("name,x,y\n" + "".join(f"{('Mr', 'Ms')[i % 2]} Secret{i},1,{'ab'[i % 2]}\n" for i in range(40)))
    data, learner = read(file, quiet()), Filtered(filters=[Formula(name="t", expression="left(name, 2)")], base=C45())
    assert evaluate(learner, data, quiet()).measures.accuracy == 1
    model = learner.fit(data, quiet())
    assert model.schema[0].values == ()
    assert model.decide(in_model_columns(model, data, quiet()), quiet()).tolist() == data.target.tolist()
    file.write_text("name\nMs New\nMr Other\n")
    assert model.predict(read(file, quiet(), like=model), quiet()).predicted == ["b", "a"]
    assert model.predict(pd.DataFrame({"name": ["Mr X", "Ms Y"]}), quiet()).predicted == ["a", "b"]


def test_a_test_reads_no_label_that_a_new_file_would_lose():
    data = table(code=[f"{'AB'[i % 2]}{i}" for i in range(40)], y=list("ab" * 20))
    learner, run = Filtered(filters=[Formula(name="area", expression="left(code, 1)")], base=C45()), quiet()
    model = learner.fit(data.take(slice(30)), run)
    held_out, from_file = (
        model.predict(data.take(slice(30, 32)), quiet()),
        model.predict(table(code=["A30", "B31"]), quiet()),
    )
    assert np.array_equal(held_out.scores, from_file.scores) and "many rare labels" in run.warnings[0]


def test_a_further_target_and_a_name_in_use_are_refused():
    with pytest.raises(KauriError, match="further target"):
        Filtered(filters=[Formula(name="f", expression="b")], base=AID(also=["b"])).fit(rows(), quiet())
    with pytest.raises(KauriError, match="already an attribute"):
        Formula(name="y", expression="a").apply(rows(), quiet())


def test_a_formula_follows_a_renamed_attribute():
    step = Rename(attribute="a", to="the a").follow(Formula(name="n", expression="abs(a) + [a] + length('a')"))
    assert step.expression == "abs([the a]) + [the a] + length('a')"


def test_wekas_add_expression_pastes():
    step = registry.parse(
        'weka.filters.unsupervised.attribute.AddExpression -E "ifelse(a1>0 & a2>1,a1^2,0)" -N n', Filter
    )
    assert cells(step.apply(rows(), Run()), "n") == [16, 0, 0, 0]


def test_completion_offers_names_and_functions_but_not_the_target():
    schema = rows().schema
    assert formula_completions("a + s", schema) == (4, ["[sold on]", "sqrt()", "sin()"])
    assert formula_completions("1+[sold ", schema) == (2, ["[sold on]"])
    assert formula_completions("y", schema)[1] == ["year()"]
    assert formula_completions("city = 'ci", schema)[1] == []


def test_a_model_of_format_1_with_formulas_still_predicts_the_same():
    path, new = DATA / "models" / "v1" / "formulas.kauri", mixed("number", rows=12, seed=1)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        steps = [DateParts(), Formula(name="n", expression="size * 2 + (colour = 'green')")]
        steps.append(Formula(name="t", expression="join(colour, shape)"))
        model = Filtered(filters=steps, base=LinearRegression()).fit(mixed("number"), quiet())
        save_model(model, path)
        np.savetxt(path.with_suffix(".txt"), model.predict(new, quiet()).scores, "%.10g")
    assert load_model(path).predict(new, quiet()).decisions == pytest.approx(np.loadtxt(path.with_suffix(".txt")))
