from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn import calibration, metrics

from algorithms import CostSensitive, KauriError, LinearRegression, NaiveBayes, OneR, ZeroR, evaluate
from algorithms.evaluation.significance import corrected_t_test
from algorithms.evaluation.thresholds import Steps, short_threshold
from tests.support import mixed, quiet, sample, table, worked
from workbench.views.base.charts import Stack
from workbench.views.base.viewer import Viewer
from workbench.views.curves.calibration import Bins, brier_score
from workbench.views.curves.of_scores import score_views
from workbench.views.curves.views import curve_views
from workbench.views.results.comparison import comparison, mismatch
from workbench.views.results.viewing import evaluation_views


def shown(results, name, **settings):
    (view,) = [each for each in curve_views(results) if each.name == name]
    exhibits = view.build(Viewer(quiet(), settings={key.replace("_", " "): value for key, value in settings.items()}))
    return {part.title: part for each in exhibits for part in (each.parts if isinstance(each, Stack) else [each])}


def column(exhibit, title):
    return next(list(each.values) for each in exhibit.table().columns if each.title == title)


def scored(scores, labels):
    """A result with these scores for the class "p"."""
    result = evaluate(ZeroR(), table(x=[5] * len(labels), y=list(labels)), quiet(), training=True)
    both = np.column_stack([scores, 1 - np.array(scores)])[:, :: 1 if labels[0] == "p" else -1]
    return replace(result, predictions=replace(result.predictions, scores=both))


def random_scores(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(4, 80)
    positive = np.append(random.random(rows - 2) < 0.4, [True, False])
    weights = np.append(random.integers(0, 4, rows - 2) / 3, [1, 1])
    return (0.8 * random.random(rows) + 0.2 * positive).round(1 + seed % 2), positive, weights


@pytest.fixture(scope="module")
def twenty():
    return {"model": evaluate(ZeroR(), worked("roc-scores"), quiet(), training=True)}


def test_the_twenty_scored_cases(twenty):
    roc = shown(twenty, "ROC", Score="score", Hull=True, Threshold=0.54)
    assert [column(roc["Areas"], name)[0] for name in ("AUC", "Gini", "Hull")] == pytest.approx([0.68, 0.36, 0.755])
    hull = next(series for series in roc["ROC"].series if series.name.startswith("convex hull"))
    assert list(zip(hull.x, hull.y, strict=True)) == [(0, 0), (0, 0.2), (0.1, 0.5), (0.5, 0.8), (0.9, 1), (1, 1)]
    assert roc["ROC"].note == "AUC 0.680, Gini 0.360. The accuracy is highest (70.0%) at the threshold 0.54."
    assert roc["At the threshold"].counts.tolist() == [[5, 5], [1, 9]]
    assert roc["At the threshold"].rows_of(1, 0).tolist() == [3]
    assert column(roc["Hull bins"], "Scores from") == [0.8, 0.54, 0.38, 0.3, 0.1]
    assert column(roc["Hull bins"], "Share p") == pytest.approx([1, 3 / 4, 3 / 7, 2 / 6, 0])
    assert column(roc["Scores"], "Score ≥")[roc["Scores"].highlight[0]] == 0.54


def test_the_line_of_equal_cost_touches_the_hull(twenty):
    chart = shown(twenty, "ROC", Score="score", Hull=True, Cost_ratio="5")["ROC"]
    line = next(series for series in chart.series if series.name == "lowest cost (slope 0.2)")
    assert np.interp(0.9, line.x, line.y) == pytest.approx(1)
    assert "cost is lowest (9) at the threshold 0.3" in chart.note


def test_gains_and_lift_of_the_twenty(twenty):
    gains = shown(twenty, "Gains", Score="score")
    assert column(gains["Deciles"], "Found") == pytest.approx([2, 1, 2, 0, 1, 1, 1, 0, 1, 1])
    assert column(gains["Deciles"], "Cum. lift")[:3] == pytest.approx([2, 1.5, 5 / 3])
    assert np.flatnonzero(gains["Deciles"].pick(1)(worked("roc-scores"))).tolist() == [2, 3]
    lift = shown(twenty, "Lift", Score="score")["Lift"].series[0]
    assert np.interp([0.1, 0.2, 1], lift.x, lift.y) == pytest.approx([2, 1.5, 1])


@pytest.mark.parametrize("seed", range(20))
def test_auc_equals_pair_counting_with_ties_and_weights(seed):
    scores, positive, weights = random_scores(seed)
    wins = (np.sign(scores[positive, None] - scores[~positive]) + 1) / 2
    pairs = np.outer(weights[positive], weights[~positive])
    steps = Steps.of(scores, positive, weights)
    assert steps.auc == pytest.approx(np.average(wins, weights=pairs))
    assert steps.average_precision == pytest.approx(
        metrics.average_precision_score(positive, scores, sample_weight=weights)
    )
    assert brier_score(steps) == pytest.approx(metrics.brier_score_loss(positive, scores, sample_weight=weights))
    region = ConvexHull([*zip(steps.fp_rate, steps.tp_rate, strict=True), (1, 0)])
    assert steps.hull_area == pytest.approx(region.volume)
    assert all(steps.at(short_threshold(steps.scores, step)) == step for step in range(len(steps)))


def test_a_threshold_parts_scores_that_differ_in_their_last_digit():
    scores = np.array([np.inf, 1, np.nextafter(1, 0), 1e-310, 5e-324, 0])
    assert [short_threshold(scores, step) for step in (1, 2, 3, 5)] == [1, 0.9, 1e-310, 0]


def test_a_tie_is_a_diagonal_and_is_shared_among_deciles():
    results = {"tied": scored([0.9, 0.5, 0.5, 0.5, 0.1], "ppnnn")}
    curve = shown(results, "ROC", Class="p")["ROC"].series[0]
    assert list(zip(curve.x, curve.y, strict=True)) == [(0, 0), (0, 0.5), (2 / 3, 1), (1, 1)]
    assert column(shown(results, "Gains", Class="p")["Deciles"], "Found")[2:8] == pytest.approx([1 / 6] * 6)


def test_calibration_bins_equal_scikit_learns():
    random = np.random.default_rng(0)
    scores = random.random(500) ** 2
    positive = random.random(500) < scores
    for equal_rows, strategy in ((False, "uniform"), (True, "quantile")):
        bins = Bins.of(Steps.of(scores, positive, np.ones(500)), 10, equal_rows)
        observed, predicted = calibration.calibration_curve(positive, scores, n_bins=10, strategy=strategy)
        assert [*bins.observed, *bins.predicted] == pytest.approx([*observed, *predicted])


def test_where_each_curve_leads_or_falls_under_the_diagonal():
    results = {"early": scored([0.9, 0.1, 0.5, 0.4], "ppnn"), "late": scored([0.6, 0.5, 0.9, 0.1], "ppnn")}
    roc = shown(results, "ROC", Class="p")
    assert list(zip(*(each.values for each in roc["Ranges"].columns), strict=True)) == [
        ("early", "is highest", 0, 0.5),
        ("late", "is highest", 0.5, 1),
        ("late", "is below the diagonal", 0, 0.5),
        ("early", "is below the diagonal", 0.5, 1),
    ]
    early, late = roc["ROC"].series[:2]
    assert early.colour != late.colour and early.stroke != late.stroke
    assert len(roc["ROC"].table()) == 10


def test_a_model_without_scores_is_one_point():
    result = evaluate(OneR(), sample("credit-g"), quiet(), cv=2)
    point, bad = shown({"OneR": result}, "ROC")["ROC"].series[0], result.measures.per_class["bad"]
    assert (point.mark, *point.x, *point.y) == ("points", bad.fp_rate, bad.recall)


def test_the_ranking_lists_rows_and_classes_by_score():
    result = evaluate(NaiveBayes(), mixed(), quiet(), cv=3)
    ranking = shown({"": result}, "Ranking", Class="high", Threshold=0.3)
    scores = result.predictions.scores[np.array(column(ranking["Ranking"], "Row")) - 1]
    assert scores[:, 2].tolist() == sorted(scores[:, 2], reverse=True)
    assert column(ranking["Ranking"], "Predicted").count(0) == (scores[:, 2] >= 0.3).sum()
    assert column(ranking["Ranking"], "Classes by probability")[0] == "high, middle, low"
    assert np.mean((np.array(column(ranking["Ranking"], "Its rank")) - 1) ** 2) == pytest.approx(
        result.measures.rank_error
    )


def test_residuals_and_tolerance():
    results = {"mean": evaluate(ZeroR(), table(x=[1, 2, 3, 4], y=[0.5, 2.5, 3.5, 7.5]), quiet(), training=True)}
    assert shown(results, "Residuals")["Residuals"].series[0].y.tolist() == [-3, -1, 0, 4]
    line = shown(results, "Tolerance")["Tolerance"].series[0]
    assert [line.y[line.x <= size].max() for size in (0, 1, 3.5, 4)] == [0.25, 0.5, 0.75, 1]


def awkward():
    names = [f"<b>&{'long ' * 60}{place}" for place in range(50)]
    yield "one class", NaiveBayes(), table(x=[1, 2, 3], y=["a"] * 3), {}
    yield "one class tested", NaiveBayes(), table(x=[1, 2], y=["a", "b"]), {"test": table(x=[1], y=["b"])}
    yield "a new class", NaiveBayes(), table(x=[1, 2], y=["a", "b"]), {"test": table(x=[1, 2], y=["c", "a"])}
    yield "only a new class", NaiveBayes(), table(x=[1, 2], y=["a", "b"]), {"test": table(x=[1], y=["c"])}
    yield "constant", ZeroR(), mixed(), {}
    yield "no weight", NaiveBayes(), table(weights=[1, 0, 1, 0], x=[1, 2, 3, 4], y=list("abac")), {}
    yield "fifty", NaiveBayes(), table(x=list(range(100)), y=names * 2), {}
    yield "all free", CostSensitive(base=ZeroR(), costs={("a", "b"): 0, ("b", "a"): 0}), table(y=list("abb")), {}
    yield "one number", LinearRegression(), table(x=[1], y=[2.5]), {}
    yield "dates", LinearRegression(), mixed().with_target("day"), {}


@pytest.mark.parametrize(
    ("name", "learner", "data", "how"), list(awkward()), ids=lambda value: value if isinstance(value, str) else ""
)
@pytest.mark.filterwarnings("error")
def test_awkward_results_give_a_picture_or_a_sentence(name, learner, data, how):
    result, sentences = evaluate(learner, data, quiet(), **how or {"training": True}), []
    for view in evaluation_views(result, [result]):
        for place in range(3) if view.name != "Bias and variance" else ():
            try:
                exhibits = view.build(Viewer(quiet(), settings={"Hull": True, "Class": place}))
            except KauriError as error:
                sentences.append(str(error))
                continue
            assert all(exhibit.text(3) for exhibit in exhibits)
            sentences.append(exhibits[0].note)
            for series in getattr(exhibits[0], "series", ()):
                assert np.isfinite([series.x, series.y]).all() and all(series.tips or ())
    wanted = {"one class": "needs two classes", "constant": "the same score", "no weight": "No scored row is"}
    assert wanted.get(name, "") in " ".join(sentences)


def test_results_pair_only_on_the_same_folds_and_overlay_only_on_the_same_rows():
    data = mixed(rows=200)
    zero, bayes = (evaluate(learner, data, quiet()) for learner in (ZeroR(), NaiveBayes()))
    reseeded = evaluate(NaiveBayes(), data, quiet(seed=2))
    compared, folds = comparison({"zero": zero, "bayes": bayes, "reseeded": reseeded, "same": zero})
    assert column(compared, "Verdict") == ["reference", "▲ better", "other folds: not tested", "no clear difference"]
    test = corrected_t_test(bayes.fold_scores, zero.fold_scores, 1 / 9)
    assert column(compared, "Difference")[1].startswith(f"+{100 * test.difference:.1f} ± ")
    assert [series.name for series in folds.series] == ["zero", "bayes", "same"]
    assert "the folds differ" in comparison({"bayes": bayes, "reseeded": reseeded})[0].note
    assert mismatch(bayes, reseeded) == ""
    assert mismatch(bayes, evaluate(ZeroR(), data, quiet(), split=50)) == "scored 100 rows, not the same 200"
    assert mismatch(bayes, evaluate(ZeroR(), mixed(rows=200, seed=1), quiet())) == "scored other rows"
    assert mismatch(bayes, evaluate(ZeroR(), data, quiet(), target="shape")) == 'predicts "shape", not "outcome"'


def test_with_costs_the_cheaper_result_is_the_better():
    learners = {"plain": NaiveBayes(), "costs": CostSensitive(base=NaiveBayes(), costs={("bad", "good"): 5})}
    compared = comparison({name: evaluate(each, sample("credit-g"), quiet()) for name, each in learners.items()})[0]
    assert column(compared, "Cost")[0] == 850 and column(compared, "Verdict")[1] == "▲ better"
    assert column(compared, "Accuracy")[1] < column(compared, "Accuracy")[0]


def test_an_attribute_of_scores_has_curves_without_a_model():
    data = table(age=[30, 40, 50, 60, 70], risk=[0.9, 0.3, np.nan, 0.4, 0.1], y=list("aaabb"))
    roc, *_ = score_views(data)
    viewer = Viewer(quiet(), settings={"Class": "a"})
    note = roc.build(viewer)[0].note
    assert viewer.controls["Score"][0].items == ["risk"]
    assert "AUC 0.750" in note and "missing score or class: 1 row." in note  # 3 of the 4 pairs are in order
    assert score_views(data.without([1])) == []
