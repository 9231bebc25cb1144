import json

import numpy as np
import pandas
import pytest

from algorithms import C45, Identify, Impute, evaluate
from algorithms.checks.check import check_data
from algorithms.sklearn import KauriClassifier
from kauri_io import read, write
from tests.support import quiet, table
from workbench.cli.main import main

ROWS = 200
RANDOM = np.random.default_rng(0)
COUNTING = np.arange(1, ROWS + 1)
ISSUED = np.sort(RANDOM.choice(90_000, ROWS, replace=False)) + 10_000
COUNTS = RANDOM.integers(0, 40, ROWS)
NOISE = RANDOM.normal(size=(2, ROWS)).round(3)


def sorted_noise(**columns):
    return pandas.DataFrame({**columns, "a": NOISE[0], "b": NOISE[1], "y": np.repeat(["no", "yes"], ROWS // 2)})


def opened(frame, folder, run=None, **options):
    frame.to_csv(folder / "data.csv", index=False)
    return read(folder / "data.csv", run or quiet(), **options)


def identifiers(schema):
    return [schema[index].name for index in schema.identifiers]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, ISSUED) for name in ("customer_id", "sampleid", "CustomerNo", "ID", "Ticket #", "Kundennummer")),
        *((name, COUNTING) for name in ("rownames", "Unnamed: 0", "X", "lfd", "index", "case")),
        ("customer", ISSUED),
        ("townid", COUNTS),
        ("comment", [f"remark {number % 190}" for number in COUNTING]),
    ],
)
def test_an_identifier_is_set_aside_and_the_reader_says_so(name, values, tmp_path):
    run = quiet()
    data = opened(sorted_noise(**{name: values}), tmp_path, run)
    assert identifiers(data.schema) == [name]
    (warning,) = run.warnings
    assert f'"{name}"' in warning
    (finding,) = [each for each in check_data(data, run) if each.kind == "aside"]
    assert warning.remedies == finding.remedies


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, COUNTS) for name in ("valid", "humid", "acid", "paid", "number", "room_number", "votes_no")),
        *((name, COUNTING) for name in ("dose", "day", "age_months", "x")),
        ("year", COUNTING + 1800),
        ("price_index", ISSUED),
        ("population", ISSUED),
        ("pipe_id", NOISE[0] ** 2),
        ("league_id", COUNTS % 3),
        ("town", [f"town {number}" for number in COUNTS]),
    ],
)
def test_a_measure_or_a_category_stays_an_input(name, values, tmp_path):
    assert identifiers(opened(sorted_noise(**{name: values}), tmp_path).schema) == []


def test_an_unnamed_first_column_is_set_aside(tmp_path):
    sorted_noise().to_csv(tmp_path / "data.csv")
    findings = check_data(read(tmp_path / "data.csv", quiet()), quiet())
    assert [(each.kind, each.column) for each in findings] == [("aside", "column_1")]


def test_an_identifier_is_the_target_only_on_request(tmp_path):
    frame = sorted_noise().assign(note=[f"note {number}" for number in COUNTING], order_id=ISSUED)
    assert opened(frame, tmp_path).schema.target.name == "y"
    assert C45().fit(frame, quiet()).schema.target.name == "y"
    assert opened(frame, tmp_path, target="order_id").schema.target.is_learnable


def test_a_customer_number_fakes_no_score_unless_the_user_asks_for_it():
    frame = sorted_noise(customer_number=ISSUED)
    assert evaluate(C45(), frame, quiet()).measures.accuracy < 0.65
    assert evaluate(C45(), Impute().apply(frame, quiet()), quiet()).measures.accuracy < 0.65
    undone = evaluate(C45(), Identify(attribute="customer_number", identifier=False).apply(frame, quiet()), quiet())
    assert undone.measures.accuracy > 0.95
    assert [each.kind for each in undone.findings] == ["identifier"]


def test_undoing_makes_an_input_of_text_and_of_a_repeated_identifier(tmp_path):
    data = opened(sorted_noise(note=[f"note {number}" for number in COUNTING], shop_id=COUNTS), tmp_path)
    for name in ("note", "shop_id"):
        data = Identify(attribute=name, identifier=False).apply(data)
    assert len(data.schema.inputs) == 4
    assert "group" not in [each.kind for each in check_data(data, quiet())]


def test_the_command_line_undoes_it_as_the_message_says(tmp_path, capsys):
    opened(sorted_noise(customer_id=ISSUED), tmp_path)
    edit = 'Identify(attribute="customer_id", identifier=False)'
    main(["describe", str(tmp_path / "data.csv"), "--json"])
    assert f"--edit '{edit}'" in capsys.readouterr().err
    main(["describe", str(tmp_path / "data.csv"), "--json", "--edit", edit])
    assert "identifier" not in json.loads(capsys.readouterr().out)["attributes"][0]


def test_an_arff_file_stays_as_declared_with_a_finding(tmp_path):
    write(table(customer_id=ISSUED, a=NOISE[0], y=["no", "yes"] * (ROWS // 2)), tmp_path / "data.arff", quiet())
    data = read(tmp_path / "data.arff", quiet())
    assert identifiers(data.schema) == []
    assert [(each.kind, each.column) for each in check_data(data, quiet())] == [("identifier", "customer_id")]


def test_a_model_reads_the_columns_that_it_learnt_from(tmp_path):
    frame = sorted_noise(customer_id=ISSUED)
    model = C45().fit(opened(frame, tmp_path, types={"customer_id": "numeric"}), quiet())
    run = quiet()
    assert list(model.predict(opened(frame, tmp_path, run, like=model)).predicted) == list(frame["y"])
    assert run.warnings == ()


def test_the_scikit_learn_wrapper_takes_every_column():
    frame = sorted_noise(customer_id=ISSUED)
    inputs = frame.drop(columns="y")
    assert KauriClassifier("C45()").fit(inputs, frame["y"]).score(inputs, frame["y"]) == 1


def test_nothing_is_said_to_be_set_aside_where_an_edit_undoes_that(kauri, tmp_path):
    frame = pandas.DataFrame({"shop_id": ISSUED, "order_id": ISSUED + 1, "a": NOISE[0], "y": NOISE[1]})
    frame.to_csv(tmp_path / "shops.csv", index=False)
    edit, run = Identify(attribute="shop_id", identifier=False), quiet()
    edit.apply(frame, run)
    said = ["\n".join(run.warnings)]
    for command in (["describe"], ["evaluate", "--learner", "ZeroR"]):
        said.append("".join(kauri(*command, tmp_path / "shops.csv", "--edit", edit.notation())[1:]))
    for text in said:
        assert '"order_id" has the name of an identifier, so it was set aside' in text
        assert '"shop_id" has the name of an identifier, so it was set aside' not in text
