import numpy as np
import pytest

from algorithms import (
    C45,
    KNN,
    AdaBoostM1,
    Bagging,
    DecisionStump,
    Discretize,
    Filtered,
    Impute,
    KauriError,
    Learner,
    LinearRegression,
    NaiveBayes,
    RandomForest,
    Stacking,
    Vote,
    ZeroR,
    evaluate,
    registry,
)
from kauri_io import load_model, save_model
from tests.support import mixed, quiet, sample
from workbench.state.suitability import starting_value

THREE = [C45(), NaiveBayes(), DecisionStump()]


def alone(learners, data):
    return [learner.fit(data, quiet()).predict(data, quiet()) for learner in learners]


def test_the_three_ways_of_voting():
    data = mixed()
    answers = alone(THREE, data)
    ballots = np.array([np.eye(3)[each.decisions] for each in answers])

    def scores(**options):
        return Vote(members=THREE, **options).fit(data, quiet()).score(data, quiet())

    assert scores() == pytest.approx(np.mean([each.scores for each in answers], axis=0))
    assert scores(combine="uniform") == pytest.approx(ballots.mean(axis=0))
    assert scores(combine="weighted", weights=[3, 0, 1]) == pytest.approx(np.average(ballots, 0, [3, 0, 1]))


def test_default_weights_are_inner_accuracy_or_one_over_mse():
    data = mixed()
    accuracies = np.array([evaluate(member, data, quiet(), cv=5).measures.accuracy for member in THREE])
    assert Vote(members=THREE, combine="weighted").fit(data, quiet()).votes == pytest.approx(
        accuracies / accuracies.max()
    )
    data, members = mixed("number"), [LinearRegression(), DecisionStump()]
    weights = [1 / evaluate(member, data, quiet(), cv=5).measures.mse for member in members]
    expected = np.average([each.decisions for each in alone(members, data)], 0, weights)
    assert Vote(members=members, combine="weighted").fit(data, quiet()).decide(data, quiet()) == pytest.approx(expected)


def test_the_meta_model_learns_from_out_of_fold_answers():
    data, members = mixed("number", rows=120), [KNN(), DecisionStump()]
    model = Stacking(members=members).fit(data, quiet())
    inner = [evaluate(member, data, quiet()).predictions.decisions for member in members]
    blend = np.linalg.lstsq(np.column_stack([*inner, np.ones(120)]), data.target)[0]
    refitted = np.column_stack([*(each.decisions for each in alone(members, data)), np.ones(120)])
    assert model.decide(data, quiet()) == pytest.approx(refitted @ blend, abs=1e-5)
    assert blend[0] < 0.8  # on its own rows the nearest neighbour is perfect, and would get all the weight


def test_the_meta_model_names_members_and_classes():
    model = Stacking(members=[C45(), C45(min_leaf=9)], meta=C45()).fit(sample("iris"), quiet())
    assert model.meta.schema.names[3] == "C45 #2 p(Iris-setosa)" and "Meta model" in model.describe()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Vote(members=[])", "Vote: members is empty"),
        ("Stacking(members=[])", "Stacking: members is empty"),
        ("Vote(members=[C45(), LinearRegression()])", "LinearRegression predicts only a number, but C45 only a class"),
        ("Stacking(members=[C45()], meta=LinearRegression())", "LinearRegression predicts only a number"),
        ("AdaBoostM1(base=LinearRegression())", "LinearRegression predicts only a number, but AdaBoostM1 only a class"),
        ("Vote(members=[C45()], weights=[1])", 'weights can only be used with combine="weighted"'),
        ('Vote(members=[C45()], combine="weighted", weights=[1, 2])', "2 weights for 1 member"),
        ('Vote(members=[C45()], combine="weighted", weights=[0])', "above 0"),
    ],
)
def test_contradictions_are_refused_as_typed(text, message):
    with pytest.raises(KauriError, match=message):
        registry.parse(text, Learner)


def test_a_member_that_does_not_suit_the_target_is_named_before_training():
    run = quiet()
    with pytest.raises(KauriError, match="NaiveBayes in Vote needs a class"):
        Vote(members=[ZeroR(), Bagging(base=NaiveBayes())]).fit(mixed("number"), run)
    assert run.fraction == 0


def test_a_nested_ensemble_with_filters_saves_and_loads(tmp_path):
    boosted = AdaBoostM1(base=Filtered(filters=[Discretize()], base=NaiveBayes()), rounds=3)
    inner = Vote(members=[boosted, RandomForest(members=3)], combine="weighted")
    learner = Filtered(filters=[Impute()], base=Stacking(members=[Bagging(base=inner, members=2), KNN()], folds=2))
    model, new = learner.fit(mixed(), quiet(jobs=1)), mixed(seed=1)
    save_model(model, tmp_path / "m.kauri")
    expected = model.predict(new, quiet()).scores
    assert np.array_equal(load_model(tmp_path / "m.kauri").predict(new, quiet()).scores, expected)
    assert np.array_equal(learner.fit(mixed(), quiet(jobs=4)).predict(new, quiet()).scores, expected)
    assert model.keeps_rows


def test_the_explanation_of_a_row_is_its_votes():
    data = sample("iris")
    model = Vote(members=[C45(), NaiveBayes(), ZeroR()], combine="uniform").fit(data, quiet())
    explanation = model.explain(data, 149, quiet())
    assert explanation.headline == '"Iris-virginica" is the prediction of 2 of 3 members.'
    assert (explanation.terms[2].label, explanation.terms[2].detail) == ("3 ZeroR", "predicts Iris-setosa")


BASES = [starting_value(kind, None) for kind in registry.entries(Learner) if kind.family != "Ensembles"]


@pytest.mark.parametrize("base", BASES, ids=lambda base: base.name)
def test_any_learner_can_be_a_member(base, tmp_path):
    task = min(base.tasks())
    data, inner = mixed(task, rows=50), AdaBoostM1(base=base, rounds=2) if task == "class" else base
    model = Bagging(base=inner, members=2).fit(data, quiet(jobs=1))
    save_model(model, tmp_path / "m.kauri")
    assert np.array_equal(load_model(tmp_path / "m.kauri").score(data, quiet()), model.score(data, quiet()))
    assert model.explain(data, 0, quiet()).scores() == pytest.approx(model.score(data, quiet())[0])


def test_stacking_learns_nothing_from_a_class_without_rows():
    data = sample("glass")  # one of its seven classes has no rows
    model = Stacking(members=[KNN()]).fit(data, quiet())
    # The one neighbour of a training row is the row itself, so only a broken meta model gets most of them wrong.
    assert (model.answer(data, quiet())[1] == data.target).mean() > 0.8
