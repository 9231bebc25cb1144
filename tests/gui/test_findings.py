"""Data that fools shuffled folds and accuracy. With the defaults, each ends in an honest figure or a plain finding.

The rare class is in test_measure.py.
"""

import numpy as np
import pandas
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.test_experiment import pick, set_up
from tests.gui.test_measure import listed, report
from workbench.gui.results.fold_rule import FoldRule


def noise(rows, seed=0):
    random = np.random.default_rng(seed)
    return pandas.DataFrame(random.normal(size=(rows, 3)).round(3), columns=list("abc"))


def months():
    dates = pandas.date_range("2000-01-01", periods=120, freq="MS")
    wandering = np.random.default_rng(1).normal(0.5, 1, size=(2, 120)).cumsum(axis=1).round(2)
    return pandas.DataFrame({"date": dates, "spending": wandering[0], "jobless": wandering[1]})


def rats():
    random = np.random.default_rng(3)
    rat, day = np.repeat(np.arange(16), 11), np.tile(np.arange(11), 16)
    weight = random.normal(400, 80, 16)[rat] + day + random.normal(size=len(rat))
    return pandas.DataFrame({"Time": day, "Rat": rat + 1, "weight": weight.round(1)})


def customers():
    return noise(100).assign(customer_number=np.arange(1000, 1300, 3), left=["no"] * 50 + ["yes"] * 50)


def tripled():
    return pandas.concat([noise(100).assign(y=np.random.default_rng(1).choice(["no", "yes"], 100))] * 3)


def houses():
    frame = noise(100)
    log_price = 12 + 0.3 * frame["a"] + np.random.default_rng(1).normal(0, 0.3, 100)
    return frame.assign(price=np.exp(log_price).round(), log_price=log_price)


def open_frame(user, frame):
    frame.to_csv(user.folder / "data.csv", index=False)
    user.open(user.folder / "data.csv")


def run(user, frame, learner):
    open_frame(user, frame)
    user.go("Classify/Regress")
    user.choose(learner)
    user.click("Start")


def score(user):
    return user.context.result.evaluation.score()


def entry(user):
    """The latest line of the result list."""
    items = listed(user).list
    return items.item(items.count() - 1).text()


def test_a_monthly_series_is_tested_on_later_dates(user):
    run(user, months(), "KNN")
    honest = score(user)
    assert user.sees("trains on earlier rows") and "by time" in entry(user)
    user.click("Shuffle the rows instead")
    assert score(user) < honest / 2 and "(optimistic)" in entry(user)
    assert "The figures are optimistic" in report(user, "shuffled.html")
    user.click("Test by time")
    assert score(user) == honest and not user.sees("optimistic")


def test_shuffling_keeps_the_chosen_test_and_can_be_undone(user):
    open_frame(user, months())
    user.go("Classify/Regress")
    user.click("Split")
    user.go("Preprocess")
    user.click("Shuffle the rows instead")
    assert user.context.testing.protocol.text() == "split, 66% to train" and user.sees("optimistic")
    user.press("Ctrl+Z")
    assert user.sees("trains on earlier rows")


def test_the_score_on_unseen_rats_stands_beside_the_usual_one(user):
    run(user, rats(), "CART")
    usual, shown = score(user), user.texts()
    assert "RMSE, unseen subjects" in shown and "(in doubt)" in entry(user)
    user.click("Test by group")
    assert score(user) > 3 * usual and f"{score(user):.4g}" in shown
    assert "by group" in entry(user) and "doubt" not in entry(user) and not user.sees("subjects")


def test_dividing_by_group_starts_on_the_attribute_that_the_check_found(user):
    open_frame(user, rats())
    user.go("Classify/Regress")
    rule = user.tab.findChild(FoldRule).rule
    QTest.keyClick(rule, Qt.Key.Key_Down)
    QTest.keyClick(rule, Qt.Key.Key_Down)
    assert user.context.testing.protocol.group == "Rat"


def test_a_customer_number_is_no_input_until_the_user_asks(user):
    run(user, customers(), "C45")
    assert score(user) < 0.65 and user.sees("set aside")
    user.click("Learn from it")
    assert score(user) > 0.95 and "(in doubt)" in entry(user) and not user.sees("set aside")
    user.go("Preprocess")
    assert user.sees("but it is an input") and not user.sees("set aside")
    user.press("Ctrl+Z")
    assert user.sees("set aside")


def test_the_copies_of_a_row_stay_in_one_fold(user):
    run(user, tripled(), "KNN")
    honest = score(user)
    assert honest < 0.65 and "with duplicates together" in entry(user)
    user.click("Shuffle the rows instead")
    assert score(user) > 0.75 and "(optimistic)" in entry(user)
    user.click("Keep duplicates together")
    assert score(user) == honest


def test_a_test_file_is_used_as_named_and_its_overlap_leads_to_honest_folds(user):
    open_frame(user, tripled())
    user.go("Classify/Regress")
    user.choose("KNN")
    with user.naming("data.csv"):
        user.click("Set…")
    user.click("Start")
    assert user.sees("Every test row also occurs") and not user.sees("stay in one fold")
    user.click("Cross-validate instead")
    assert score(user) < 0.65 and user.sees("stay in one fold")


def test_the_price_gives_its_logarithm_away(user):
    run(user, houses(), "CART")
    assert score(user) < 0.15 and user.sees('"price" reveals the target') and "(in doubt)" in entry(user)
    user.click("Leave it out")
    assert score(user) > 0.25 and not user.sees("reveals the target") and "doubt" not in entry(user)
    user.press("Ctrl+Z")
    user.go("Preprocess")
    assert user.sees('"price" reveals the target')


def test_a_random_comment_and_number_are_worth_nothing(user):
    random = np.random.default_rng(0)
    monthly = random.random(300) < 0.5
    columns = {
        "comment": [f"call {letters}" for letters in map("".join, random.choice(list("abcdefgh"), (300, 8)))],
        "number": random.random(300).round(4),
        "contract": np.where(monthly, "monthly", "yearly"),
        "churn": np.where(random.random(300) < 0.15 + 0.6 * monthly, "yes", "no"),
    }
    run(user, pandas.DataFrame(columns), "KNN")
    assert user.sees('"comment" holds a different text')
    user.click("Model")
    user.click("Drivers")
    verdicts = dict(zip(user.column("Drivers", "Attribute"), user.column("Drivers", "Verdict"), strict=True))
    assert [name for name, verdict in verdicts.items() if verdict == "matters"] == ["contract"]


def test_columns_that_were_set_aside_do_not_push_a_warning_out_of_sight(user):
    ids = {f"{thing}_id": np.arange(200) * 7 + 1000 for thing in ("loan", "customer", "account")}
    run(user, noise(200).assign(**ids, outcome=["bad"] * 10 + ["good"] * 190), "ZeroR")
    assert user.sees('never predicts the rare class "bad"')


def test_a_sweep_offers_the_remedy_and_runs_again(user):
    open_frame(user, tripled())
    user.go("Visualize")
    user.click("Sweep")
    page = user.tab.page
    user.type(page.values, "1")
    user.click("Start")
    assert page.points[0].held_out > 0.35
    user.click("Shuffle the rows instead")
    assert page.points[0].held_out < 0.05 and user.sees("its score is optimistic")


@pytest.mark.parametrize(("frame", "remedy"), [(houses, "Leave it out"), (rats, "Test by group")])
def test_an_experiment_offers_the_remedy_and_its_undo(user, frame, remedy):
    def error():
        return user.context.experiment.cell(0, 0).scores("rmse").mean()

    open_frame(user, frame())
    set_up(user, [], ["CART"])
    pick(user, "Add data", "The open data")
    user.click("Start")
    flattering = error()
    user.click(remedy)
    user.click("Start")
    assert error() > 1.4 * flattering and not user.tab.findings.text()
    user.menu("Edit", "Undo")
    assert error() == flattering and user.button(remedy)
