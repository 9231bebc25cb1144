from dataclasses import replace

import numpy as np
import pytest

from algorithms import (
    CHAID,
    CostSensitive,
    Discretize,
    Filtered,
    KauriError,
    Learner,
    NaiveBayes,
    ZeroR,
    evaluate,
    registry,
)
from algorithms.evaluation.costing import Bill
from algorithms.evaluation.evaluate import evaluate_by
from algorithms.evaluation.policy import Policy
from algorithms.evaluation.protocols import Protocol
from algorithms.meta.wrappers.redeciding import PICKED, redecided
from kauri_io import load_model, save_model
from tests.support import mixed, quiet, sample, table
from workbench.views.catalog import views_of
from workbench.views.results.deciding import CostCurve, outcome_of
from workbench.views.results.viewing import viewer_of

CREDIT = {("bad", "good"): 5}
THREE = {("low", "middle"): 0.5, ("middle", "middle"): -1, ("high", "low"): 9}
LEVELS = ("low", "middle", "high")


def test_credit_g_costs_less_than_calling_everyone_bad(tmp_path):
    data = sample("credit-g")
    result = evaluate(CostSensitive(base=NaiveBayes(), costs=CREDIT), data, quiet())
    bill, ((_, alarms), (misses, _)) = result.bill, result.measures.confusion
    assert bill.total == alarms + 5 * misses < 560
    assert bill.constant_text == "always predict bad: 700" and not bill.is_dearer
    save_model(result.model, tmp_path / "m.kauri")
    predictions = load_model(tmp_path / "m.kauri").predict(data, quiet())
    assert np.array_equal(predictions.decisions, predictions.scores[:, 1] > 1 / 6)
    assert '"bad" above 0.1667' in result.model.describe()


def test_the_decision_is_the_least_expected_cost_and_the_scores_stay():
    data = mixed()
    plain = NaiveBayes().fit(data, quiet()).predict(data, quiet())
    model = CostSensitive(base=NaiveBayes(), costs=THREE).fit(data, quiet())
    ours = model.predict(data, quiet())

    def expected(scores, answer):
        return sum(p * THREE.get((true, answer), true != answer) for p, true in zip(scores, LEVELS, strict=True))

    assert ours.predicted == [min(LEVELS, key=lambda answer: expected(row, answer)) for row in plain.scores]
    assert ours.predicted != plain.predicted and np.array_equal(ours.scores, plain.scores)
    assert model.explain(data, 0, quiet()).headline.startswith(f'The decision is "{ours.predicted[0]}"')
    assert CostSensitive(base=NaiveBayes()).fit(data, quiet()).predict(data, quiet()).predicted == plain.predicted


def test_a_threshold_includes_itself_and_the_rest_get_their_best_other_class():
    scores = np.array([[0.2, 0.5, 0.3], [0.2, 0.51, 0.29], [0.6, 0.1, 0.3], [0.25, 0.05, 0.7]])
    assert Policy.named(LEVELS, {}, "high", 0.3).decide(scores).tolist() == [2, 1, 2, 2]
    assert Policy.named(LEVELS, {}, "high", 0.8).decide(scores).tolist() == [1, 1, 0, 0]


def test_it_decides_alike_inside_and_around_filters():
    inside = Filtered(filters=[Discretize()], base=CostSensitive(base=NaiveBayes(), costs=THREE))
    around = CostSensitive(base=Filtered(filters=[Discretize()], base=NaiveBayes()), costs=THREE)
    one, other = (evaluate(learner, mixed(), quiet(), cv=3) for learner in (inside, around))
    assert one.predictions.predicted == other.predictions.predicted and one.bill == other.bill
    assert type(one.model.inner) is type(other.model.inner) is type(NaiveBayes().fit(mixed(), quiet()))


def test_numbers_name_the_classes_of_a_coded_target():
    learner = registry.parse("CostSensitive(base=ZeroR, costs={(2, 0): 50, (2, 1): 50})", Learner)
    data = table(x=[1, 2, 3, 4, 5], y=[0, 0, 0, 1, 2])
    assert set(learner.fit(data, quiet()).predict(data, quiet()).predicted) == {"2"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ('base=ZeroR, costs={("hihg", "low"): 2}', 'no class "hihg". Did you mean "high"'),
        ('base=ZeroR, positive="mid", threshold=0.1', 'Did you mean "middle"'),
        ("base=ZeroR, threshold=0.1", "give both"),
        ('base=ZeroR, positive="low", threshold=2', "at most 1"),
        ('base=ZeroR, costs={"low": 2}', "costs must be"),
        ("base=M5", "predicts a class, not M5"),
    ],
)
def test_wrong_options_are_named(options, message):
    with pytest.raises(KauriError, match=message):
        registry.parse(f"CostSensitive({options})", Learner).fit(mixed(), quiet())


def test_a_damaged_policy_is_refused():
    model = CostSensitive(base=ZeroR()).fit(mixed(), quiet())
    for damaged in (
        replace(model.policy, positive=3),
        Policy(np.ones((3, 2))),
        replace(model, policy=Policy(np.eye(2))),
    ):
        with pytest.raises(KauriError):
            damaged.check()


@pytest.mark.parametrize(
    "protocol", [Protocol("cv", 3), Protocol("cv", 3, True), Protocol("bootstrap", 3), Protocol("training", 0)], ids=str
)
@pytest.mark.parametrize("picked", [{}, {"positive": "high", "threshold": 0.2}], ids=["costs", "threshold"])
def test_deciding_afresh_equals_training_afresh(protocol, picked):
    def tested(base):
        return evaluate_by(protocol, Filtered(filters=[Discretize()], base=base), mixed(), quiet())

    earlier = tested(CostSensitive(base=NaiveBayes(), costs={("low", "high"): 3}))
    quick = redecided(earlier, Policy.named(LEVELS, THREE, **picked), quiet())
    slow = tested(CostSensitive(base=NaiveBayes(), costs=THREE, **picked))
    assert quick.learner == slow.learner and quick.model.origin == slow.model.origin
    assert quick.model.describe() == slow.model.describe()
    assert quick.predictions.predicted == slow.predictions.predicted
    assert (quick.estimate_632, quick.bill) == (slow.estimate_632, slow.bill)
    assert quick.model_of_fold(0, quiet()).describe() == slow.model_of_fold(0, quiet()).describe()
    assert (PICKED in quick.warnings) == bool(picked)


def test_the_cost_curve_equals_deciding_at_each_threshold():
    data = mixed().with_weights(np.random.default_rng(0).integers(1, 4, 90) / 2)
    predictions = evaluate(Filtered(filters=[Discretize()], base=NaiveBayes()), data, quiet(), cv=3).predictions
    costs = Policy.named(LEVELS, THREE).costs
    curve = CostCurve.of(predictions, costs, 2)

    def slowly(threshold):
        decisions = Policy(costs, 2, threshold).decide(predictions.scores)
        return float(np.dot(costs[predictions.actual, decisions], predictions.weights))

    thresholds = np.append(predictions.scores[:, 2], [0, 0.5, 1])
    assert curve.at(thresholds) == pytest.approx([slowly(each) for each in thresholds])
    assert slowly(curve.best_threshold()) == pytest.approx(min(map(slowly, thresholds)))


def test_a_result_that_costs_more_than_a_constant_says_so():
    result = evaluate(NaiveBayes(), sample("credit-g"), quiet())
    policy = Policy.named(("good", "bad"), CREDIT)
    assert (
        "As it stands, this result costs 850, which is more"
        in outcome_of({"": result}, "", policy, 1, quiet()).verdict()
    )
    unanswered = replace(result.predictions, decisions=np.full(1000, -1))
    assert Bill.of(unanswered, policy).total == 700 + 5 * 300


def test_a_class_that_only_the_test_file_has_is_an_error_of_cost_1():
    learner = CostSensitive(base=ZeroR(), costs={("a", "b"): 9})
    result = evaluate(
        learner, table(x=[1, 2, 3], y=["a", "b", "b"]), quiet(), test=table(x=[1, 2, 3], y=["c", "c", "b"])
    )
    assert (result.bill.total, result.bill.constant_text) == (3, "always predict b: 2")


def test_a_trees_views_say_that_their_classes_are_not_the_decisions():
    model = CostSensitive(base=CHAID(), costs=CREDIT).fit(sample("credit-g"), quiet())
    viewer = viewer_of(model, quiet(), sample("credit-g"), None, {})
    noted = [view.name for view in views_of(model) if '"bad" above 0.1667' in view.build(viewer)[0].note]
    assert noted == ["Tree", "Rules", "Segments", "Costs"]


@pytest.mark.parametrize("base", [CHAID(max_depth=1), Filtered(filters=[Discretize()], base=CHAID(max_depth=1))])
def test_a_trees_rules_name_the_decision(base):
    data = sample("credit-g")
    model = CostSensitive(base=base, costs={("bad", "good"): 5}).fit(data, quiet())
    (rules,) = (view for view in views_of(model) if view.name == "Rules")
    table = rules.build(viewer_of(model, quiet(), data, None, {}))[0].table()
    answers = next(each for each in table.columns if each.title == "Then")
    # Only those without an account are worth the risk: 46 of their 394 are bad.
    assert sorted(answers.cell(row) for row in range(len(table))) == ["bad", "bad", "bad", "good"]
