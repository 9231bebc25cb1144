import numpy as np
import pytest

from algorithms import (
    C45,
    KNN,
    CostSensitive,
    Filtered,
    KauriError,
    Learner,
    NaiveBayes,
    SelectBest,
    Tuned,
    Vote,
    ZeroR,
    evaluate,
    registry,
)
from algorithms.core.dials import dial_named
from algorithms.inspection.sweep import sweeps_of
from tests.support import quiet, sample, table


def test_each_setting_gets_the_score_of_its_own_cross_validation():
    model = Tuned(base=KNN(), grid={"k": [100, 7, 1]}).fit(sample("iris"), quiet())
    scores = [evaluate(KNN(k=k), sample("iris"), quiet(), cv=5).score() for k in (100, 7, 1)]
    assert [each.score for each in model.tried] == pytest.approx(scores)
    assert registry.parse(model.base.origin.learner, Learner) == KNN(k=(100, 7, 1)[np.argmax(scores)])


def test_on_pure_noise_it_scores_at_the_baseline_though_its_inner_score_is_above():
    random, gains, inner_gains = np.random.default_rng(0), [], []
    for _ in range(4):
        data = table(**{f"x{i}": random.normal(size=80).tolist() for i in range(4)}, y=["a", "b"] * 40)
        result = evaluate(Tuned(base=KNN(), folds=2), data, quiet(jobs=1), cv=4)
        gains.append(result.score() - 0.5)
        inner_gains += [model.tried[model.chosen].score - 0.5 for model in result.fold_models]
    assert abs(np.mean(gains)) < 0.055 < np.mean(inner_gains)  # two standard errors of 320 guesses


def test_the_inner_folds_keep_a_group_together():
    random = np.random.default_rng(1)
    x, y = random.normal(size=40).repeat(5), random.choice(["a", "b"], 40).repeat(5)
    data = table(person=[f"p{row // 5}" for row in range(200)], x=x.tolist(), y=y.tolist())
    tuned = Tuned(base=KNN(), grid={"k": [1]})
    assert tuned.fit(data, quiet()).tried[0].score > 0.95
    assert tuned.fit(data, quiet(), group="person").tried[0].score < 0.7


def test_options_of_any_kind_and_depth_are_reached():
    base = Filtered(filters=[SelectBest(k=4)], base=Vote(members=[C45(), KNN()]))
    grid = {"SelectBest.k": [1], "weighting": ["inverse"], "base.C45.laplace": [True]}
    chosen = Tuned(base=base, grid=grid, folds=2).fit(sample("iris"), quiet()).base.origin.learner
    members = [C45(laplace=True), KNN(weighting="inverse")]
    assert registry.parse(chosen, Learner) == Filtered(filters=[SelectBest(k=1)], base=Vote(members=members))
    swapping = Tuned(base=Filtered(base=ZeroR()), grid={"base": [ZeroR(), NaiveBayes()], "filters": [[]]})
    assert registry.parse(swapping.notation(full=True), Learner) == swapping
    assert swapping.fit(sample("iris"), quiet()).setting_text(1) == "base=NaiveBayes(), filters=[]"


def test_a_sweep_uses_the_same_names():
    learner = Filtered(filters=[SelectBest(k=4)], base=Vote(members=[KNN(), KNN(k=3)]))
    assert {"SelectBest.k", "base.KNN.k", "base.KNN_2.k"} <= set(sweeps_of(learner))
    assert dial_named(learner, "base.members.1.k").turned(learner, 9).base.members == (KNN(), KNN(k=9))


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"k": [1]}, "fits several options"),
        ({"KNN.kk": [1]}, "has no option"),
        ({"KNN.k": [3, 0]}, "k must be"),
        ({"KNN.k": []}, "no value"),
        ({"KNN.k": [1], "base.k": [2]}, "twice"),
        ({"KNN.k": list(range(1, 51)), "SelectBest.k": list(range(1, 51))}, "above the limit"),
    ],
)
def test_a_wrong_grid_is_refused_before_any_work(grid, message):
    with pytest.raises(KauriError, match=message):
        Tuned(base=Filtered(filters=[SelectBest(k=2)], base=KNN()), grid=grid)


def test_the_usual_grid_is_bounded_and_starts_with_the_learners_own_setting():
    model = Tuned(base=C45(confidence=0.33), folds=2).fit(sample("iris"), quiet())
    assert 5 < len(model.tried) <= 20 and "confidence=0.33" in model.setting_text(0)


def test_a_learner_with_costs_is_tuned_by_its_cost():
    costly = CostSensitive(base=KNN(), costs={("bad", "good"): 20})
    model = Tuned(base=costly, grid={"k": [1, 15]}).fit(sample("labor"), quiet())
    costs = [evaluate(CostSensitive(base=KNN(k=k), costs=costly.costs), sample("labor"), cv=5).cost for k in (1, 15)]
    assert [each.score for each in model.tried] == pytest.approx(costs)
    assert model.chosen == np.argmin(costs)


@pytest.mark.parametrize(
    ("scheme", "learner"),
    [
        (
            'weka.classifiers.meta.CVParameterSelection -P "C 0.1 0.3 3" -P "M 1.0 4.0 3.0 R" -X 4 -S 1 '
            "-W weka.classifiers.trees.J48 -- -C 0.25 -M 2 -A",
            Tuned(base=C45(laplace=True), grid={"confidence": [0.1, 0.2, 0.3], "min_leaf": [1, 3, 4]}, folds=4),
        ),
        (
            "weka.classifiers.meta.GridSearch -E ACC -y-property classifier.minNumObj -y-min 0.0 -y-max 2.0 "
            "-y-step 1.0 -y-base 2.0 -y-expression pow(BASE,I) -filter weka.filters.AllFilter "
            "-x-property classifier.confidenceFactor -x-min 0.1 -x-max 0.3 -x-step 0.2 -x-base 10.0 -x-expression I "
            "-sample-size 100.0 -traversal COLUMN-WISE -log-file /home -S 1 -W weka.classifiers.trees.J48",
            Tuned(base=C45(), grid={"confidence": [0.1, 0.3], "min_leaf": [1, 2, 4]}, folds=10, measure="accuracy"),
        ),
    ],
)
def test_wekas_searches_can_be_pasted(scheme, learner):
    assert registry.parse(scheme, Learner) == learner


@pytest.mark.parametrize(
    ("flags", "message"),
    [('-P "Z 1 2 2"', "no counterpart of the option -Z"), ('-P "M 1 A 2"', "cannot read"), ("", "no option")],
)
def test_a_search_that_cannot_be_followed_says_why(flags, message):
    with pytest.raises(KauriError, match=message):
        registry.parse(f"weka.classifiers.meta.CVParameterSelection {flags} -W weka.classifiers.trees.J48", Learner)
