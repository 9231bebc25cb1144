"""Budgets and scored lists, from Python and from the command line."""

import io
import json
import os
import shlex
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from algorithms import (
    Budget,
    DecisionStump,
    KauriError,
    LinearRegression,
    NaiveBayes,
    OneR,
    ZeroR,
    budget_outcome,
    evaluate,
    scored_list,
)
from algorithms.inspection.reasons.rows import reasons
from kauri_io import load_model, read, save_model
from kauri_io.reading import ReadOptions
from tests.support import DATA, quiet, sample
from workbench.state import producing, repeat, results
from workbench.state.document import Recipe
from workbench.state.handing_on import ListContent, list_of
from workbench.views.results.tables import prediction_table

BY_AMOUNT = Budget(200, "bad", gain=0.5, cost=100, value="credit_amount")


@pytest.fixture(scope="module")
def credit():
    return evaluate(NaiveBayes(), sample("credit-g"), quiet(), cv=3)


@pytest.fixture
def model_file(credit, tmp_path):
    save_model(credit.model, tmp_path / "m.kauri")
    return tmp_path / "m.kauri"


def test_the_return_is_that_of_sorting_by_hand(credit):
    frame = credit.predictions.to_frame().assign(amount=credit.tested.to_frame()["credit_amount"])
    frame["worth"] = 0.5 * frame["amount"] * frame["p(bad)"]
    best = frame.nlargest(200, "worth")
    hits = best[best["actual"] == "bad"]
    outcome = budget_outcome(credit, BY_AMOUNT)
    assert (outcome.found, outcome.found_at_random) == (len(hits), 60)
    assert outcome.total == pytest.approx(0.5 * hits["amount"].sum() - 200 * 100)
    assert outcome.expected == pytest.approx(best["worth"].sum() - 200 * 100)


def test_ties_give_their_share_and_a_bootstrap_counts_each_row_once():
    tied = evaluate(ZeroR(), sample("credit-g"), quiet(), training=True)
    assert budget_outcome(tied, Budget(100)).found == pytest.approx(30)
    repeated = evaluate(ZeroR(), sample("credit-g"), quiet(), bootstrap=5)
    assert budget_outcome(repeated, Budget(5000)).rows == pytest.approx(len(set(repeated.predictions.row_numbers)))


def test_a_stored_model_keeps_its_budget(credit):
    path = DATA / "models" / "budget.kauri"
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_model(ZeroR().fit(sample("credit-g")).with_budget(BY_AMOUNT), path)
    listed = scored_list(load_model(path), sample("credit-g"), keep_columns=True).to_frame()
    assert listed["credit_amount"].is_monotonic_decreasing
    assert list(listed["chosen"]) == ["yes"] * 200 + ["no"] * 800
    assert listed["expected return"][0] == pytest.approx(0.3 * 0.5 * 18424 - 100, rel=0.01)


def test_a_missing_value_of_a_row_counts_as_the_mean():
    frame = pd.DataFrame({"pays": [10, np.nan, 50, 0], "left": list("nyny")})
    model, run = ZeroR().fit(frame).with_budget(Budget(2, "y", value="pays")), quiet()
    assert list(scored_list(model, frame, run).to_frame()["expected return"]) == [25, 10, 5, 0]
    assert "missing in 1 row" in run.warnings[0]
    with pytest.raises(KauriError, match='lacks the column "pays"'):
        scored_list(model, frame[["left"]])


@pytest.mark.parametrize(
    "options", [{"rows": 0}, {"rows": 2.5}, {"gain": -1}, {"positive": "x"}, {"value": "purpose"}, {"value": "class"}]
)
def test_a_wrong_budget_is_refused(credit, options):
    with pytest.raises(KauriError):
        credit.model.with_budget(Budget(**{"rows": 5} | options))


def test_a_column_named_like_the_answer_is_kept_under_another_name():
    frame = pd.DataFrame({"predicted": [1.0, 2, 3], "y": [2.0, 4, 6]})
    listed = scored_list(LinearRegression().fit(frame), frame, keep_columns=True, top=2).to_frame()
    assert list(listed) == ["instance", "predicted_2", "y", "rank", "predicted"]
    assert list(listed["predicted_2"]) == [3, 2]


def test_reasons_are_the_largest_terms_of_an_equation():
    frame = pd.DataFrame({"a": [0.0, 0, 4, 4], "b": [0.0, 2, 0, 2], "y": [0.0, 20, 4, 24]})
    listed = scored_list(LinearRegression().fit(frame), frame, reasons=9, top=1).to_frame()
    assert list(listed.loc[0, ["reason 1", "reason 2"]]) == ["b = 2", "a = 4"] and "reason 3" not in listed
    assert list(listed.loc[0, ["effect 1", "effect 2"]]) == pytest.approx([10, 2], rel=0.05)


def test_a_tested_rows_reasons_come_from_the_model_of_its_fold(credit):
    result, rows = results.Result.of(credit), np.array([7, 3, 500])
    listed = list_of(result, rows, ListContent(reasons=1), quiet()).to_frame()
    for place, row in enumerate(rows):
        model = credit.model_of_fold(credit.predictions.folds[row], quiet())
        model = replace(model, origin=replace(model.origin, background=credit.model.origin.background))
        own = reasons(model, credit.tested)
        assert listed["effect 1 on p(predicted)"][place] == pytest.approx(own.amounts[row, own.largest(row)[0]])


def test_the_command_keeps_its_columns_without_the_new_flags(kauri, model_file):
    _, out, _ = kauri("predict", model_file, "sample:credit-g")
    assert out.splitlines()[0] == "instance,actual,predicted,p(good),p(bad)"
    every = pd.read_csv(io.StringIO(out))
    for flags, label in (([], "bad"), (["--class", "good"], "good")):
        top = pd.read_csv(io.StringIO(kauri("predict", model_file, "sample:credit-g", "--top", "7", *flags)[1]))
        assert list(top["instance"]) == list(every.nlargest(7, f"p({label})")["instance"])
    assert kauri("predict", model_file, "sample:credit-g", "--class", "good")[0] == 2


def test_the_command_writes_a_workbook(kauri, model_file, credit, tmp_path):
    flags = ["--keep-columns", "--top", "5", "--output", tmp_path / "a.xlsx"]
    assert kauri("predict", model_file, "sample:credit-g", *flags)[0] == 0
    header, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert header[1:22] == credit.model.schema.names and len(rows) == 5
    amounts = credit.tested.to_frame()["credit_amount"]
    assert [row[header.index("credit_amount")] for row in rows] == [amounts[row[0] - 1] for row in rows]


def test_the_copied_command_repeats_the_budget(kauri, credit):
    plain = results.Result.of(credit, recipe=Recipe("sample:credit-g", ReadOptions()))
    command = repeat.as_command(producing.budgeted(plain, BY_AMOUNT, quiet()))
    record = json.loads(kauri(*shlex.split(command)[1:], "--json")[1])
    assert record["budget"]["total"] == pytest.approx(budget_outcome(credit, BY_AMOUNT).total)


def test_whole_days_get_no_time_of_day(tmp_path):
    lines = [f"2024-03-{day:02},{'ab'[day > 10]}" for day in range(1, 21)]
    (tmp_path / "a.csv").write_text("\n".join(["day,y", *lines]))
    data = read(tmp_path / "a.csv", quiet())
    assert "day < 2024-03-11" in str(OneR().fit(data))
    assert "2024-03-10" in str(tree := DecisionStump().fit(data)) and "12:00" not in str(tree)
    predictions = ZeroR().fit(data, target="day").predict(data)
    assert predictions.answer_text(0) in ("2024-03-10", "2024-03-11")


def test_an_error_is_actual_minus_predicted_with_separators():
    frame = pd.DataFrame({"x": [1, 2], "y": [100_000.5, 300_000.5]})
    table = prediction_table(ZeroR().fit(frame).predict(frame))
    cells = {column.title: column.cell(1) for column in table.columns}
    assert (cells["Actual"], cells["Error"]) == ("300,000.5", "100,000")
