"""What a report says. Painting it is tested with the window."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import C45, CHAID, M5, CostSensitive, LinearRegression, NaiveBayes, OneR, ZeroR, evaluate
from algorithms.checks.finding import Finding
from algorithms.evaluation.evaluate import evaluate_model
from tests.support import mixed, quiet, sample, table
from tests.test_contract import DEFAULTS, degenerate, trained
from workbench.state.report.blocks import Heading, Picture, ReportTable
from workbench.state.report.content import report_on
from workbench.state.report.markup import fragment
from workbench.state.results import Result

COSTS = {("bad", "good"): 5}


def result_of(learner, data, number=1, **how):
    return Result.of(evaluate(learner, data, run=quiet(), **how), number=number, model_file="model.kauri")


def said(*results):
    return " ".join(getattr(block, "text", "") for block in report_on(results, quiet()).blocks)


def grid(result, first_title):
    blocks = report_on([result], quiet()).blocks
    return next(block.rows for block in blocks if isinstance(block, ReportTable) and block.titles[0] == first_title)


@pytest.mark.parametrize(("learner", "task"), DEFAULTS, ids=str)
def test_every_learner_tested_scoring_and_loaded(learner, task):
    model, new = trained(learner, task), mixed(task, 40, seed=1)
    loaded = Result(model=model, model_file="model.kauri", number=1)
    scored = replace(loaded, predictions=model.predict(new, quiet()), tested=new)
    tested = Result.of(evaluate_model(model, new, quiet()), model_file="model.kauri", number=2)
    for result in (loaded, scored, tested):
        blocks = report_on([result], quiet()).blocks
        headings = [block.text for block in blocks if isinstance(block, Heading)]
        assert "How it decides" in headings and headings[-1] == "How to repeat it"
        assert ("Some rows, explained" in headings) == (result is not loaded)
        assert any(isinstance(block, Picture) for block in blocks) or result is not tested
        assert not {"nan", "nan%", "None", "inf"} & set(
            " ".join(map(fragment, blocks)).replace("<", " ").replace(">", " ").split()
        )


def test_the_finding_stands_beside_the_baseline():
    text = said(result_of(C45(), sample("iris")))
    assert "correctly for 96.0% of the rows" in text
    assert "is right for 33.3%, so the model makes 94% fewer mistakes" in text  # 6 against 100
    assert "no better than that" in said(result_of(ZeroR(), sample("credit-g")))


def test_the_finding_for_a_number():
    result = result_of(ZeroR(), table(x=[1, 2, 3, 4], y=[0.5, 1.5, 2.5, 7.5]), training=True)
    text = said(result)
    assert "typically off by 2.69 (RMSE)" in text  # the root of 29 / 4
    assert "off by 2.25 on average" in said(result.judged_by({"number": "mae"}))
    assert "Warnings" in text and "optimistic" in text and "only 4 rows" in text


def test_costs_add_up_and_are_set_against_the_best_constant():
    result = result_of(CostSensitive(base=NaiveBayes(), costs=COSTS), sample("credit-g"))
    (_, alarms), (misses, _) = result.evaluation.measures.confusion
    assert sum(int(row[-1]) for row in grid(result, "Actual")) == alarms + 5 * misses
    assert f'always predict "bad", which costs 700. So the model saves {700 - alarms - 5 * misses:.0f} ' in said(result)


def test_ten_rules_give_the_answers_that_the_costs_choose():
    rules = grid(result_of(CostSensitive(base=CHAID(), costs=COSTS), sample("credit-g"), training=True), "If")
    assert len(rules) == 10
    assert (np.diff([int(size) for _, _, size, _ in rules]) <= 0).all()
    shares = [(answer, int(share[:-1])) for _, answer, _, share in rules]
    assert all(share >= (17 if answer == "bad" else 83) for answer, share in shares)  # the cut is at 1/6
    assert any(share < 50 for _, share in shares)


def test_several_results_are_ranked_and_others_kept_apart():
    results = [result_of(each, sample("iris"), number) for number, each in enumerate([ZeroR(), OneR(), C45()], 1)]
    text = said(*results, result_of(ZeroR(), sample("cpu"), 4))
    assert 'Of 3 models for "class", C45 does best' in text
    assert 'Its lead over "OneR" is so small that it could be due to chance' in text
    assert "Not all of these were tested on the same rows" in text
    assert text.count("How to repeat it") == 4


def test_a_values_effect_in_a_linear_model_is_its_distance_from_the_mean():
    x, z = np.arange(21), np.arange(21) % 2
    rows = grid(result_of(LinearRegression(), table(x=x, z=z, y=3 * x + 0.5), training=True), "What matters most")
    assert rows == [["x is 5", "lowers it by 15"]]


@pytest.mark.parametrize(("learner", "task"), [(C45(), "class"), (NaiveBayes(), "class"), (M5(), "number")], ids=str)
def test_degenerate_data(learner, task):
    for _, data in degenerate(task):
        result = result_of(learner, data, training=True)
        assert "How to repeat it" in said(result)
        assert "Of 2 models" in said(result, replace(result, number=2))


def test_two_results_of_one_model_keep_their_plain_name():
    tested = result_of(CostSensitive(base=OneR(), costs=COSTS), sample("credit-g"), split=66)
    text = said(tested, Result(model=tested.model, model_file="model.kauri", number=2))
    assert "OneR with costs" in text and "CostSensitive(" not in text


def test_findings_stand_beside_the_score_with_the_worst_first():
    findings = (
        Finding("leak", "a", "It leaks."),
        Finding("time", "day", "It drifts."),
        Finding("aside", "id", "Set aside."),
    )
    result = Result.of(replace(evaluate(ZeroR(), sample("iris"), quiet(), cv=3), findings=findings), model_file="m")
    for text in (said(result), said(replace(result, number=1), replace(result, number=2))):
        assert text.index("It leaks.") < text.index("It drifts.") < text.index("Set aside.") < text.index("Where it is")
        assert "The figures are optimistic" in text and "estimate how it will do" not in text


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ({"group": "who", "cv": 3}, 'how it will do on rows with a new "who"'),
        ({"group": "who", "loo": True}, "each group of rows was predicted"),
        ({"time": "day", "cv": 3}, "had learnt only from earlier rows"),
        ({"time": "day", "split": 50}, "tested on the 6 rows after them"),
        ({"duplicates": True, "cv": 3}, "A row and its copies were never used for both"),
    ],
)
def test_the_way_of_testing_is_told_truly(how, words):
    data = table(who=list("abc") * 4, day=list(range(12)), y=[0.5 + row * 7 % 5 for row in range(12)])
    assert words in said(result_of(ZeroR(), data, **how))


def test_a_report_draws_how_the_answer_moves_with_its_drivers():
    x = np.arange(120) % 20
    result = result_of(LinearRegression(), table(x=x, z=np.arange(120) % 7, y=3 * x + 0.5))
    charts = [block.exhibit for block in report_on([result], quiet()).blocks if hasattr(block, "exhibit")]
    (moves,) = [chart for chart in charts if chart.title.startswith("How the prediction changes")]
    values, means = moves.table().columns
    assert moves.x.title == "x" and np.allclose(means.values, 3 * values.values + 0.5, atol=1e-4)
