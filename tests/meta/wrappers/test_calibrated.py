"""Probabilities come true after Calibrated and after Balance, and decisions stay what was asked for."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from algorithms import Learner, evaluate, registry
from algorithms.core.blocks import Blocks
from algorithms.evaluation.policy import Policy
from algorithms.filters.skewing import unrestored
from algorithms.meta.wrappers.calibration import Calibration
from algorithms.meta.wrappers.layers import calibrated_part
from algorithms.meta.wrappers.redeciding import redecided
from tests.support import mixed, quiet, table
from workbench.state.report.blocks import ReportTable
from workbench.state.report.content import report_on
from workbench.state.results import Result
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of

COSTS = '{("yes", "no"): 6}'


def learner(text):
    return registry.parse(text, Learner)


def rare(rows, seed):
    random = np.random.default_rng(seed)
    x, noise = random.normal(size=(2, rows))
    y = random.random(rows) < 1 / (1 + np.exp(2.6 - x))
    y[0] = False
    return table(x=x.tolist(), noise=noise.tolist(), y=["yes" if each else "no" for each in y])


@pytest.mark.parametrize(
    "text",
    [
        "Filtered(filters=[Balance()], base=NaiveBayes())",
        'Filtered(filters=[Balance(method="under")], base=C45())',
        'Filtered(filters=[Balance(method="over")], base=KNN(k=5))',
        'Filtered(filters=[Balance(method="over")], base=Calibrated(base=C45()))',
        'Bagging(base=Filtered(filters=[Balance(method="under")], base=C45()), members=5)',
        "Vote(members=[Filtered(filters=[Balance()], base=NaiveBayes())])",
    ],
)
def test_after_balancing_the_chances_are_real_and_the_decisions_stay(text):
    training, new = rare(1000, 0), rare(3000, 1)
    said = learner(text).fit(training, quiet()).predict(new, quiet())
    plain = unrestored(learner(text.replace("Calibrated(base=C45())", "C45()")))
    before = plain.fit(training, quiet()).predict(new, quiet())
    assert np.array_equal(said.decisions, before.decisions)
    called = said.decisions == 1
    assert before.scores[called, 1].mean() > new.target[called].mean() + 0.3
    assert said.scores[called, 1].mean() == pytest.approx(new.target[called].mean(), abs=0.08)
    assert said.scores[:, 1].mean() == pytest.approx(new.target.mean(), abs=0.025)


def test_with_two_classes_it_is_a_weighted_logistic_regression_on_the_log_odds():
    random = np.random.default_rng(0)
    odds, weights = random.normal(0, 4, 20_000), random.integers(1, 4, 20_000).astype(float)
    actual = (random.random(20_000) < 1 / (1 + np.exp(1 - odds / 2 - weights / 2))).astype(int)
    scores = 1 / (1 + np.exp(np.outer(odds, [1, -1])))
    peer = LogisticRegression(C=1e9).fit(odds[:, None], actual, weights).predict_proba(odds[:, None])
    assert Calibration.learnt(scores, actual, weights, quiet()).apply(scores) == pytest.approx(peer, abs=0.01)


def test_known_probabilities_of_four_classes_are_found_again():
    random = np.random.default_rng(0)
    truth = random.dirichlet([4, 2, 1, 1], 10_000)
    actual = (random.random((10_000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    skewed = truth**2 * [1, 2, 8, 4]
    skewed /= skewed.sum(axis=1, keepdims=True)
    assert np.abs(Calibration.learnt(skewed, actual, np.ones(10_000), quiet()).apply(skewed) - truth).mean() < 0.01


def test_inner_folds_keep_a_group_together():
    random = np.random.default_rng(0)
    group = np.arange(80).repeat(5)
    data = table(x=random.normal(size=80)[group].tolist(), y=random.choice(["a", "b"], 80)[group].tolist())
    nearest = learner("Calibrated(base=KNN(k=1))")
    assert nearest.fit(data, quiet()).predict(data, quiet()).scores.max() > 0.95
    grouped = nearest.fit(replace(data, blocks=Blocks("group", group)), quiet())
    assert grouped.predict(data, quiet()).scores.max() < 0.7


@pytest.mark.parametrize(
    "text",
    [
        f"Filtered(filters=[Balance()], base=CostSensitive(base=NaiveBayes(), costs={COSTS}))",
        f"CostSensitive(base=Filtered(filters=[Balance()], base=NaiveBayes()), costs={COSTS})",
        f"Calibrated(base=CostSensitive(base=Filtered(filters=[Balance()], base=NaiveBayes()), costs={COSTS}))",
    ],
)
def test_costs_use_the_real_chances_in_any_order_of_wrappers(text):
    data = rare(500, 0)
    said = learner(text).fit(data, quiet()).predict(data, quiet())
    assert said.scores[:, 1].mean() == pytest.approx(data.target.mean(), abs=0.02)
    assert np.array_equal(said.decisions == 1, said.scores[:, 1] > 1 / 7) and said.decisions.any()


@pytest.mark.parametrize(
    "text", ["Filtered(filters=[Balance()], base=C45())", "Calibrated(base=Filtered(filters=[Impute()], base=C45()))"]
)
def test_deciding_again_gives_what_its_notation_would_train(text):
    data = rare(300, 0)
    again = redecided(evaluate(learner(text), data, quiet(), cv=2), Policy(1 - np.eye(2), 1, 0.12), quiet())
    trained = evaluate(again.learner, data, quiet(), cv=2).predictions
    assert np.array_equal(trained.scores, again.predictions.scores)
    assert np.array_equal(trained.decisions, again.predictions.decisions)


@pytest.mark.parametrize("base", ["C45()", "NaiveBayes()", "Logistic()", "CN2()", "Bagging(members=3)"])
def test_explanations_add_up_and_views_say_what_they_count(base):
    data = mixed()
    model = learner(f"Filtered(filters=[Balance()], base={base})").fit(data, quiet())
    for row, scores in enumerate(model.predict(data.take(slice(5)), quiet()).scores):
        assert model.explain(data, row, quiet()).scores() == pytest.approx(scores, abs=1e-9)
    assert "still favour the rare classes" in model.describe()
    for view in views_of(model):
        shown = view.build(viewer_of(model, quiet(), data, None, {}))[0]
        assert view.name in ("Filters", "Calibration map") or "balanc" in shown.note


@pytest.mark.parametrize("base", ["C45()", "OneR()", "CN2()"])
def test_the_report_counts_real_rows(base):
    data = table(kind=["a"] * 200 + ["b"] * 100, y=["no"] * 196 + ["yes"] * 24 + ["no"] * 80)
    evaluation = evaluate(learner(f"Filtered(filters=[Balance()], base={base})"), data, quiet(), cv=2)
    blocks = report_on([Result.of(evaluation, number=1, model_file="m.kauri")], quiet()).blocks
    rules = next(block.rows for block in blocks if isinstance(block, ReportTable) and block.titles[0] == "If")
    assert any("decisions favour the rare classes" in getattr(block, "text", "") for block in blocks)
    assert ["yes", "100", "20%"] in [list(rule[1:]) for rule in rules]


def test_a_trees_segments_count_real_rows():
    data = table(kind=["a"] * 200 + ["b"] * 100, y=["no"] * 196 + ["yes"] * 24 + ["no"] * 80)
    model = learner('Filtered(filters=[Balance(method="under")], base=C45())').fit(data, quiet())
    view = next(view for view in views_of(model) if view.name == "Segments")
    assert "20.0%" in view.build(viewer_of(model, quiet(), data, None, {}))[0].text()


def test_a_model_is_restored_even_if_its_filters_saw_all_rows():
    balanced = learner("Filtered(filters=[Balance()], base=NaiveBayes())")
    assert calibrated_part(evaluate(balanced, rare(200, 0), quiet(), cv=2, filters_on_all=True).model).balanced
