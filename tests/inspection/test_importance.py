import numpy as np
import pytest

from algorithms import C45, Filtered, Indicators, LinearRegression, Logistic, RandomForest, Run, evaluate
from algorithms.core import Cancelled
from algorithms.evaluation.evaluate import evaluate_model
from algorithms.inspection import importance
from algorithms.inspection.explain import drivers
from algorithms.inspection.importance import ModelWithRows, shuffling_importance
from tests.learners.trees.plain import by
from tests.support import quiet, table
from workbench.state.report.blocks import Paragraph
from workbench.state.report.workings import workings
from workbench.state.results import Result
from workbench.views.catalog import offered_views
from workbench.views.results.importance import SPLITS, held_out_importance
from workbench.views.results.viewing import evaluation_viewer


def churn(rows=700, seed=0):
    random = np.random.default_rng(seed)
    monthly, tenure = random.random(rows) < 0.5, random.integers(1, 60, rows)
    leaves = random.random(rows) < 0.05 + 0.45 * monthly + 0.4 * (tenure < 20)
    return table(
        comment=[f"note {code}" for code in random.integers(0, 25, rows)],
        number=random.random(rows).tolist(),
        contract=np.where(monthly, "monthly", "yearly").tolist(),
        tenure=tenure.tolist(),
        churn=np.where(leaves, "yes", "no").tolist(),
    )


def line(rows, seed=0, size=1.0):
    x, noise, error = np.random.default_rng(seed).normal(size=(3, rows))
    return table(x=x.tolist(), noise=noise.tolist(), y=((2 * x + error) * size).tolist())


def found_in(result, jobs=None):
    return held_out_importance(result.model, result, evaluation_viewer(result, quiet(jobs=jobs), {}))


def mattering(found):
    return {name for name, matters in zip(found.names, found.matters, strict=True) if matters}


def shown(result, **settings):
    views = {view.name: view for view in offered_views(result.model, result)}
    return views["Drivers"].build(evaluation_viewer(result, quiet(), settings))[0]


def reported(result):
    return " ".join(block.text for block in workings(Result.of(result), quiet(), 2) if isinstance(block, Paragraph))


def test_one_huge_error_does_not_hide_a_driver():
    x, noise, error = np.random.default_rng(0).normal(size=(3, 300))
    y = 2 * x + error
    model = LinearRegression().fit(table(x=x.tolist(), noise=noise.tolist(), y=y.tolist()), quiet())
    x[0] = 25  # like a huge house that was sold for little
    found = drivers(model, table(x=x.tolist(), noise=noise.tolist(), y=y.tolist()), quiet())
    assert found.lows[0] < 0 and mattering(found) == {"x"}


@pytest.mark.parametrize("learner", [C45(), RandomForest(members=15)], ids=str)
def test_a_random_comment_and_number_are_worth_nothing(learner):
    result = evaluate(learner, churn(2000), quiet(), cv=3)
    verdicts = by(shown(result), "Attribute", "Verdict")
    assert {name for name, verdict in verdicts.items() if verdict == "matters"} == {"contract", "tenure"}
    relied_on, _, rest = reported(result).partition("relies on")[2].partition("strongest first")
    assert all(name in rest and name not in relied_on for name in ("comment", "number"))
    assert "Measured on the training rows" in shown(result, Method=SPLITS).note


@pytest.mark.parametrize("size", [1, 1e160])
def test_the_rise_of_a_line_is_the_one_worked_out(size):
    # Shuffling adds twice the variance of 2x to a squared error of 1, so the RMSE goes from 1 to 3.
    model = LinearRegression().fit(line(2000, size=size), quiet())
    found = shuffling_importance([ModelWithRows(model, line(8000, 1, size))], quiet())
    assert found.names[0] == "x" and found.lows[0] < 2 * size < found.highs[0] < found.lows[0] + 0.3 * size
    assert found.loss == pytest.approx(size, rel=0.05) and found.rows == importance.MOST_ROWS


def test_raw_columns_are_shuffled_through_the_steps_whatever_the_jobs():
    results = [evaluate(Filtered(filters=[Indicators()], base=Logistic()), churn(), quiet(), cv=3) for _ in range(2)]
    one, two = found_in(results[0], jobs=1), found_in(results[1], jobs=2)
    assert sorted(one.names) == ["comment", "contract", "number", "tenure"]
    assert mattering(one) == {"contract", "tenure"} and one.rises.tolist() == two.rises.tolist()


def test_folds_of_one_row_are_shuffled_among_each_other():
    assert mattering(found_in(evaluate(LinearRegression(), line(60), quiet(), cv=60))) == {"x"}


def test_the_rows_of_a_group_are_one_piece_of_evidence():
    once = line(30)
    copied = once.take(np.arange(30).repeat(20))
    data = table(who=[f"s{n}" for n in copied.row_numbers], **dict(zip("xny", map(list, copied.columns), strict=True)))
    by_row = found_in(evaluate(LinearRegression(), data.without([0]), quiet(), cv=3))
    by_group = found_in(evaluate(LinearRegression(), data, quiet(), cv=3, group="who"))
    assert by_group.highs[0] - by_group.lows[0] > 2 * (by_row.highs[0] - by_row.lows[0])


def test_the_training_set_gives_no_figure():
    result = evaluate(C45(), churn(), quiet(), training=True)
    assert "no held-out rows" in shown(result).note and "no held-out rows" in reported(result)


def test_a_test_file_may_lack_a_column():
    model = Logistic().fit(churn(), quiet())
    result = evaluate_model(model, churn(seed=1).without([3]), quiet(), ["tenure"])
    assert mattering(found_in(result)) == {"contract"}


def test_of_very_many_attributes_the_promising_are_measured(monkeypatch):
    monkeypatch.setattr(importance, "MOST_ATTRIBUTES", 2)
    verdicts = by(shown(evaluate(Logistic(), churn(), quiet(), cv=3)), "Attribute", "Verdict")
    assert verdicts == {"contract": "matters", "tenure": "matters", "comment": "not measured", "number": "not measured"}


def test_it_can_be_stopped():
    model, run = LinearRegression().fit(line(50), quiet()), Run()
    run.cancel()
    with pytest.raises(Cancelled):
        shuffling_importance([ModelWithRows(model, line(50))], run)
