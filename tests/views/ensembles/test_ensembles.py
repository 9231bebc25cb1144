from dataclasses import replace

import numpy as np
import pytest

from algorithms import (
    C45,
    AdaBoostM1,
    Bagging,
    DecisionStump,
    Discretize,
    Filtered,
    LinearRegression,
    NaiveBayes,
    PostBagging,
    RandomForest,
    Stacking,
    Vote,
    ZeroR,
    evaluate,
)
from algorithms.evaluation.decompose import decompose
from tests.support import cells, mixed, quiet, sample, table, worked
from workbench.views.base.viewer import Viewer
from workbench.views.catalog import views_of
from workbench.views.ensembles.replay import typical_rows
from workbench.views.ensembles.watcher import Watcher
from workbench.views.results.bias_variance import selected_view
from workbench.views.results.viewing import evaluation_viewer, evaluation_views, viewer_of


def look(evaluation, name, **settings):
    views = {view.name: view for view in [*views_of(evaluation.model), *evaluation_views(evaluation)]}
    return views[name].build(evaluation_viewer(evaluation, quiet(), settings))


def lines(chart):
    return {series.name: series.y for series in chart.series}


def column(table, title):
    return next(list(each.values) for each in table.columns if each.title == title)


@pytest.mark.parametrize("testing", [{"cv": 3}, {"split": 60}, {"test": mixed(seed=4)}], ids=["cv", "split", "test"])
@pytest.mark.parametrize("filters", [[], [Discretize(method="frequency")]], ids=["raw", "filtered"])
def test_each_round_has_the_errors_of_an_ensemble_of_that_size(testing, filters):
    def run(learner, **how):
        return evaluate(Filtered(filters=filters, base=learner), mixed(), quiet(), **how)

    curves = lines(look(run(Bagging(members=3), **testing), "Rounds")[0])
    for size in (1, 2, 3):
        assert curves["held out"][size - 1] == pytest.approx(run(Bagging(members=size), **testing).measures.error_rate)
        training = run(Bagging(members=size), training=True)
        assert curves["training"][size - 1] == pytest.approx(training.measures.error_rate)
    assert curves["C45 alone"] == pytest.approx([run(C45(), **testing).measures.error_rate] * 2)


def test_the_held_out_curve_of_a_number_ends_at_the_rmse():
    result = evaluate(RandomForest(members=5), mixed("number"), quiet(), cv=3)
    chart, picture = look(result, "Rounds")
    assert lines(chart)["held out"][-1] == pytest.approx(result.measures.rmse)
    assert picture.x.title == "size" and lines(picture)["mean of 5"][-1] > lines(picture)["mean of 5"][0] + 3


def test_a_watcher_draws_the_same_curves_while_the_run_goes_on():
    learner, run, seen = AdaBoostM1(base=Bagging(base=DecisionStump(), members=2), rounds=4), quiet(jobs=1), []
    watcher = Watcher(learner, run)
    assert watcher.chart() is None
    run.listen(lambda _: seen.append(watcher.chart()))
    result = evaluate(learner, sample("iris"), run, cv=3)
    assert {len(lines(chart)["training"]) for chart in seen if chart} == {1, 2, 3, 4}
    afresh = lines(look(result, "Rounds")[0])
    assert afresh["held out"][-1] == pytest.approx(result.measures.error_rate)
    dropped = replace(result, fold_models=(None,) * 3)  # so that it cannot look at the folds again
    watcher.hand_over(dropped)
    for name, errors in lines(watcher.chart()).items():
        assert errors == pytest.approx(afresh[name]) == lines(look(dropped, "Rounds")[0])[name]


def test_the_replay_sizes_points_by_weight_over_the_combined_regions():
    data = worked("boosting")
    result = evaluate(AdaBoostM1(rounds=3), data, quiet(), training=True)

    def mistakes(picture):
        (left, right), (bottom, top), cells = picture.regions.x_range, picture.regions.y_range, picture.regions.cells
        x, y = (data.columns[data.schema.index(axis.title)] for axis in (picture.x, picture.y))
        at = (
            ((y - bottom) / (top - bottom) * len(cells)).astype(int),
            ((x - left) / (right - left) * cells.shape[1]).astype(int),
        )
        return np.count_nonzero(cells[at] != data.target)

    curve, second = look(result, "Rounds", Round=2)
    sizes = np.concatenate([series.sizes for series in second.series if series.name in ("plus", "minus")])
    assert sorted(sizes) == pytest.approx([10 / 14] * 7 + [10 / 6] * 3)
    assert "ε = 0.214 and the vote weight 1.299" in curve.note
    assert [mistakes(look(result, "Rounds", Round=number)[1]) for number in (1, 2, 3)] == [3, 3, 0]
    assert mistakes(look(result, "Rounds", **{"Member alone": True})[1]) == 3


def test_members_get_their_own_cross_validated_scores_and_a_flag_for_chance():
    members, data = [C45(), NaiveBayes(), ZeroR()], mixed()
    result = evaluate(Vote(members=members), data, quiet(), cv=3)
    alone = [evaluate(member, data, quiet(), cv=3) for member in members]
    table = look(result, "Members")[0]
    assert column(table, "Error") == pytest.approx([each.measures.error_rate for each in alone])
    differing = [np.mean(each.predictions.decisions != result.predictions.decisions) for each in alone]
    assert column(table, "Disagreement") == pytest.approx(differing)
    assert column(table, "Warning") == ["", "", "no better than guessing"]

    one, other = (each.predictions for each in alone[:2])
    same = (one.wrong() & (one.decisions == other.decisions)).sum() / (one.wrong() | other.wrong()).sum()
    assert column(look(result, "Correlated errors")[0], "1 C45")[:2] == pytest.approx([1, same])


def test_numeric_errors_are_correlated_about_zero():
    members, data = [LinearRegression(), DecisionStump()], mixed("number")
    gaps = [member.fit(data, quiet()).decide(data, quiet()) - data.target for member in members]
    table = look(evaluate(Vote(members=members), data, quiet(), training=True), "Correlated errors")[0]
    assert column(table, "2 DecisionStump")[0] == pytest.approx(np.corrcoef(gaps)[0, 1], abs=1e-6)


def test_bagged_members_are_paired_on_the_rows_that_both_left_out():
    data = mixed(rows=300)
    result = evaluate(Bagging(members=2), data, quiet(), training=True)
    rows = data.take(sum(result.model.member_weights(place, data, quiet()) for place in (0, 1)) == 0)
    one, other = (member.predict(rows, quiet()) for member in result.model.members)
    same = (one.wrong() & (one.decisions == other.decisions)).sum() / (one.wrong() | other.wrong()).sum()
    assert column(look(result, "Correlated errors")[0], "1 C45")[1] == pytest.approx(same)


def test_a_member_of_a_member_opens_as_a_model():
    result = evaluate(Vote(members=[ZeroR(), Bagging(members=2)]), mixed(), quiet(), training=True)
    settings = {"Member": "2 Bagging", "View": "One member", "Its member": "2 C45", "Its view": "Text"}
    assert look(result, "One member", **settings)[0].note == result.model.members[1].members[1].describe()


def test_a_saved_model_still_has_its_own_curve():
    model = RandomForest(members=4).fit(mixed(), quiet())
    (chart,) = views_of(model)[0].build(viewer_of(model, quiet(), None, None, {}))
    assert list(lines(chart)) == ["out of bag"] and lines(chart)["out of bag"][-1] == model.facts()["out_of_bag_error"]


def test_bias_and_variance_stand_beside_the_base_or_follow_an_option():
    def names(learner, **settings):
        result = evaluate(learner, mixed(), quiet(), training=True)
        chart, table = look(result, "Bias and variance", Samples="10", **settings)
        assert sum(lines(chart).values()) == pytest.approx(column(table, "Error"))
        return chart.x.labels

    assert names(Filtered(filters=[Discretize()], base=Bagging(members=2))) == ["C45", "Bagging"]
    assert names(DecisionStump()) == ["DecisionStump", "Bagging", "AdaBoostM1"]
    assert names(C45(), Compare="Along min_leaf") == ["1", "2", "4", "7", "14", "26", "50"]


def test_bias_and_variance_are_grouped_by_data_set():
    iris, labor = sample("iris"), sample("labor")
    cases = {"1": (ZeroR(), iris, 1), "2": (ZeroR(), labor, 1), "3": (NaiveBayes(), iris, 1)}
    chart, figures = selected_view(cases, Viewer(quiet(), settings={"Samples": "10"}))
    assert chart.x.labels == ["", "1", "3", "", "2"]
    assert [(guide.label, guide.x) for guide in chart.guides] == [("iris", 0), ("labor", 3)]
    assert column(figures, "Error")[2] == decompose(ZeroR(), labor, quiet(), 10).error
    two = {"1": cases["1"], "2": cases["2"]}
    chart, _ = selected_view(two, Viewer(quiet(), settings={"Samples": "10", "Compare": "With related learners"}))
    assert chart.x.labels == ["", "ZeroR", "Bagging", "AdaBoostM1"] * 2


def test_attributes_off_the_axes_follow_those_on_them():
    data = table(x=[0, 1, 2, 3], z=[10, 12, None, 16], c=["u", "v", "v", None], y=["a", "a", "b", "b"])
    rows = typical_rows(data, {0: np.array([0.5, 9.0])}, [0, 1, 2])
    assert cells(rows, "z") == pytest.approx([11, 16]) and cells(rows, "c") == ["v", "v"]


def test_sampled_members_are_judged_as_themselves_and_only_where_they_answer():
    data = sample("iris")
    result = evaluate(PostBagging(members=3), data, quiet(), cv=2)
    said = [member.decide(data, quiet()) for member in result.model.members]
    assert (said[0] < 0).any()
    expected = [(answers != data.target)[answers >= 0].mean() for answers in said]
    assert column(look(result, "Members")[0], "Error") == pytest.approx(expected)


def test_a_stack_explains_a_row_without_sixteen_digits():
    data = sample("vote")
    model = Stacking(members=[NaiveBayes(), C45()]).fit(data, quiet())
    values = [term.label.partition(" = ")[2] for term in model.explain(data, 3, quiet()).terms]
    assert 0 < max(map(len, values)) <= 10
