"""Exported SQL is run in each database, and must answer as the model does."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from itertools import cycle, product

import numpy as np
import pytest

from algorithms import C45, CART, CBA, CHAID, CMAR, ID3, M5, CostSensitive, Cubist, Filtered, KauriError, OneR, registry
from algorithms.core import Attribute, Dataset, Learner, wording
from algorithms.export import query, syntax, to_dot, to_sql, tree_sql
from kauri_io import load_model, save_model
from tests.export.databases import DatabaseError, SQLite
from tests.support import DATA, cells, mixed, quiet, sample, table
from tests.test_contract import ALL, DEFAULTS

EXPORTING = {
    *("AID", "C45", "CART", "CHAID", "DecisionStump", "ID3", "M5", "RandomTree", "ZeroR"),
    *("AQ", "AprioriC", "CAREN", "CBA", "CMAR", "CN2", "Cubist", "OneR", "RBA", "SequentialCovering", "TreeRules"),
    *("HandTree", "PART", "REPTree", "RIPPER"),
}
SUMMING = {  # test_sql_scores.py runs these
    *("Additive", "Auto", "FisherDiscriminant", "GradientBoosting", "LinearRegression", "Logistic", "NaiveBayes"),
    *("MLP", "ShortEquation", "SmallTree", "WithRange"),
    *("Bagging", "Calibrated", "CostSensitive", "Filtered", "LogTarget", "RandomForest", "Tuned", "Vote"),
}
NASTY = ["it's", 'say "so"', "a\nb; DROP TABLE t; --", "*/ \\", "<b>&amp;\r", "é ? `:x"]


def columns_of(data, database):
    kinds = {"numeric": "DOUBLE PRECISION", "nominal": "TEXT", "date": database.moment}
    columns = {}
    for attribute in data.schema.attributes:
        values = cells(data, attribute.name)
        if attribute.kind == "date":
            values = [value and wording.iso_date(value) for value in values]
        columns[attribute.name] = kinds[attribute.kind], values
    return columns


def assert_agrees(database, model, *tables, dialect=None):
    sql = to_sql(model, dialect=dialect or database.dialect)
    for data in tables:
        expected = model.predict(data, quiet()).predicted
        if not model.schema.classes:
            expected = pytest.approx(expected, rel=1e-9, abs=1e-9)
        assert database.answers(sql, columns_of(data, database)) == expected, model.origin.learner


def without_date(data):
    return data.without([data.schema.index("day")])


def with_unseen_label(data):
    index = data.schema.index("colour")
    return data.with_fields({index: (replace(data.schema[index], values=("red", "pink", "blue")), data.columns[index])})


@cache
def exporting(learner, task):
    """The model, unless it is refused. A date in an equation is the only refusal that depends on the data."""
    for data in (mixed(task, 150), without_date(mixed(task, 150))):
        model = learner.fit(data, quiet(jobs=1))
        try:
            to_sql(model)
        except KauriError as error:
            if "cannot be written as SQL" in str(error):
                return None
        else:
            return model
    raise AssertionError(f"{learner} is refused for an unknown reason")


def rows_with_nulls(task, seed):
    return with_unseen_label(mixed(task, 120, seed=seed, nulls=0.25))


def test_every_learner_agrees_on_rows_with_random_nulls(database):
    for seed, (learner, task) in enumerate(DEFAULTS):
        if learner.name in EXPORTING:
            assert_agrees(database, exporting(learner, task), rows_with_nulls(task, seed))


def test_so_does_every_choice_of_its_options():
    for seed, (learner, task) in enumerate(ALL):
        if learner.name in EXPORTING and (model := exporting(learner, task)):
            assert_agrees(SQLite(), model, rows_with_nulls(task, seed), dialect="standard")


def test_every_other_learner_is_refused():
    """By its stored model, which spares training it."""
    for learner, task in DEFAULTS:
        if learner.name not in EXPORTING | SUMMING:
            with pytest.raises(KauriError, match="cannot be written as SQL"):
                to_sql(load_model(DATA / "models" / "v1" / f"{learner.name}-{task}.kauri"))


@pytest.mark.parametrize(("learner", "task"), [(C45(), "class"), (CMAR(), "class"), (M5(), "number")], ids=str)
def test_the_standard_dialect_agrees_or_does_not_run(database, learner, task):
    model, rows = exporting(learner, task), rows_with_nulls(task, 2)
    with pytest.raises(DatabaseError) if database.dialect == "mariadb" else nullcontext():
        assert_agrees(database, model, rows, dialect="standard")


def test_soybean_with_its_nulls(database):
    assert_agrees(database, C45().fit(sample("soybean"), quiet()), sample("soybean"))


FILTERS = [
    "Impute()",
    'Impute(method="category"), Indicators()',
    'Discretize(method="frequency", bins=6)',
    "Normalize()",
    'AddNoise(), SelectSubset(attributes=["shape"]), Discretize(method="width", bins=3, binary_attributes=True)',
    "Standardize(), Impute(), Normalize()",
    'Indicators(), Standardize(), Discretize(method="width", bins=4), MergeRare(min_count=25)',
    "MergeRare(max_labels=1), Impute()",
    'NumericToNominal(attributes=["size", "day"]), Impute()',
    'Normalize(), NumericToNominal(attributes=["size"]), Impute(method="category")',
    'Remove(attributes=["noise"]), SelectBest(k=3), Resample()',
]
BASES = ['C45(pruning="none")', "CART()", "M5()"]
POLICIES = [{"costs": {("middle", "low"): 6, ("middle", "high"): 4}}, {"positive": "middle", "threshold": 0.15}]


def pairs_for(database, firsts, seconds):
    """SQLite takes every pair. The others differ only in syntax, so they take each of the firsts once."""
    return product(firsts, seconds) if database.dialect == "sqlite" else zip(firsts, cycle(seconds))


def test_filters_are_built_in(database):
    for filters, base in pairs_for(database, FILTERS, BASES):
        task = "number" if base == "M5()" else "class"
        if task == "number":  # an equation takes no date
            filters = 'Discretize(attributes=["day"], method="width"), ' + filters.replace('"size", "day"', '"size"')
        model = registry.parse(f"Filtered(filters=[{filters}], base={base})", Learner).fit(mixed(task, 200), quiet())
        assert model.facts()["leaves"] > 1 or task == "number"
        assert_agrees(database, model, mixed(task, 150, seed=2, nulls=0.2))


def test_costs_and_thresholds_decide(database):
    for base, policy in pairs_for(database, [C45(), CART(), OneR(), CBA(), CMAR(), Filtered(base=CHAID())], POLICIES):
        model = CostSensitive(base=base, **policy).fit(mixed(rows=200), quiet())
        assert_agrees(database, model, mixed(rows=300, seed=3))


@pytest.mark.parametrize("learner", [M5(), Cubist(committees=3)], ids=str)
def test_equations_with_labels_and_nulls(database, learner):
    assert_agrees(database, learner.fit(sample("auto"), quiet()), sample("auto"))


@pytest.mark.parametrize("learner", [ID3(), CART(), CBA(), CMAR(), OneR(), Cubist()], ids=str)
def test_quotes_and_line_breaks_stay_text(database, learner):
    labels = NASTY * 12
    target = [NASTY.index(label) ** 2 + 0.5 for label in labels] if learner.name == "Cubist" else labels[::-1]
    data = replace(table(**{"".join(NASTY): labels, "y\n'; --": target}), name="x\nDROP TABLE t;")
    model = learner.fit(data, quiet())
    assert len(set(model.predict(data, quiet()).predicted)) > 1
    assert_agrees(database, model, data)


def test_a_tree_hundreds_of_levels_deep(database):
    pairs = 300 if database.dialect in ("sqlite", "mariadb") else 55  # the others have more room, but plan slowly
    data = table(x=np.arange(4 * pairs) // 2 / 7, y=["a", "a", "b", "b"] * pairs)
    model = registry.parse("RandomTree()", Learner).fit(data, quiet())
    assert model.tree.depth.max() > pairs
    assert_agrees(database, model, table(x=[None, *cells(data, "x")[::41]]))


def test_a_bushy_tree_stops_nesting(database, monkeypatch):
    data, too_deep = sample("credit-g").take(np.arange(250)), "\n" + " " * 12 + "CASE\n"
    model = C45(pruning="none").fit(data, quiet())
    assert too_deep in to_sql(model)
    monkeypatch.setattr(tree_sql, "MOST_NESTED", 2)
    flattened = to_sql(model)
    assert "\n" + " " * 8 + "CASE\n" in flattened
    assert too_deep not in flattened
    assert_agrees(database, model, data)


def test_thousands_of_terms_stay_within_the_limit_on_nesting(database):
    assert database.answers(" ".join(syntax.chain(["1"] * 6001, "+")), {"y": ("TEXT", ["a"])}) == [6001]


@pytest.mark.parametrize("learner", [C45(), CART(), OneR(min_bucket=1)], ids=str)
def test_values_on_and_beside_a_cut(database, learner):
    data = table(x=[0.1 + 0.2] * 10 + [0.7] * 10, y=["a"] * 10 + ["b"] * 10)
    near = [np.nextafter(cut, side) for cut in (0.1 + 0.2, 0.5, 0.7) for side in (0, cut, 1)]
    assert_agrees(database, learner.fit(data, quiet()), table(x=near, y=["a"] * 9))


def test_a_forked_null_is_answered_by_all_the_leaves(database):
    """The largest branch says a, but the two others together say b."""
    model = C45().fit(table(x=["p"] * 6 + ["q"] * 5 + ["r"] * 5, y=["a"] * 6 + ["b"] * 10), quiet())
    sql = to_sql(model, dialect=database.dialect)
    assert database.answers(sql, {"x": ("TEXT", [None, "new", "p"])}) == ["b", "b", "a"]


@pytest.mark.parametrize(
    ("notation", "message"),
    [
        ("KNN()", "KNN cannot be written as SQL, since it needs its training rows to predict"),
        ('NaiveBayes(numeric="kernel")', "NaiveBayes cannot be written as SQL"),
        ("Vote(members=[C45(), KNN()])", "KNN cannot be written as SQL"),
        ('Vote(members=[C45()], combine="uniform")', "Vote cannot be written as SQL, since it counts"),
        ('Filtered(filters=[Impute(method="model")], base=C45())', r'Impute\(method="model"\) cannot be written'),
    ],
)
def test_refusals_name_the_cause(notation, message):
    with pytest.raises(KauriError, match=message):
        to_sql(registry.parse(notation, Learner).fit(mixed(), quiet()))


def test_an_equation_of_a_date_is_refused():
    days = 86_400_000.0 * np.arange(50)
    with pytest.raises(KauriError, match='the date "day"'):
        to_sql(M5().fit(Dataset.of([(Attribute("day", "date"), days), (Attribute("y"), days / 7e7)]), quiet()))


def test_the_command(kauri, tmp_path):
    model, file = C45().fit(sample("iris"), quiet()), tmp_path / "iris.kauri"
    save_model(model, file)
    assert kauri("export", file, "--format", "sql") == (0, to_sql(model), "")
    assert kauri("export", file, "--output", tmp_path / "iris.dot")[0] == 0
    assert (tmp_path / "iris.dot").read_text("utf-8") == to_dot(model)
    assert kauri("export", file, "--output", file)[0] == 2


def test_the_command_takes_a_dialect(kauri, tmp_path):
    model, file = C45().fit(sample("iris"), quiet()), tmp_path / "iris.kauri"
    save_model(model, file)
    status, text, _ = kauri("export", file, "--dialect", "mariadb")
    assert (status, text) == (0, to_sql(model, dialect="mariadb"))
    assert "`petalwidth`" in text
    assert kauri("export", file, "--dialect", "mariadb", "--format", "dot")[0] == 2
    with pytest.raises(KauriError, match="Choose one of sqlite, duckdb"):
        to_sql(model, dialect="oracle")


def test_after_impute_no_row_is_spread():
    data = sample("labor")
    plain, filled = (registry.parse(text, Learner) for text in ("C45", "Filtered(filters=[Impute()], base=C45())"))
    assert "spread" in to_sql(plain.fit(data, quiet()))
    assert "spread" not in to_sql(filled.fit(data, quiet()))


def test_too_many_columns_are_refused(monkeypatch):
    monkeypatch.setattr(query, "MOST_VALUES", 20)
    with pytest.raises(KauriError, match="too many columns"):
        to_sql(C45().fit(sample("credit-g"), quiet()))


def test_sql_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(syntax, "MOST_CHARACTERS", 5000)
    with pytest.raises(KauriError, match="limit of 5,000 characters"):
        to_sql(C45().fit(sample("credit-g"), quiet()))


@pytest.mark.parametrize(
    "text",
    [
        "Calibrated(base=C45())",
        "Calibrated(base=CMAR())",
        "Calibrated(base=OneR())",
        "Filtered(filters=[Balance()], base=C45())",
        "Filtered(filters=[Balance()], base=CostSensitive(base=C45(), positive={rare}, threshold=0.2))",
        "Filtered(filters=[Balance()], base=CostSensitive(base=CN2(), positive={rare}, threshold=0.2))",
    ],
)
def test_calibrated_probabilities_decide_as_in_the_model(database, text):
    data = without_date(mixed("class", 200))
    data = data.take((data.target != 1) | (np.arange(len(data)) % 3 == 0))
    model = registry.parse(text.format(rare=repr(data.schema.classes[1])), Learner).fit(data, quiet())
    assert_agrees(database, model, rows_with_nulls("class", 1))
