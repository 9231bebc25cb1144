from dataclasses import replace

import numpy as np
import pytest

from algorithms import AID, C45, CART, CHAID, ID3, Bagging, DecisionStump, evaluate
from algorithms.learners.trees.cautions import cautions
from tests.learners.trees.plain import by, column, random_data, titled, view, viewer, working
from tests.support import quiet, sample, table
from workbench.views.catalog import views_of
from workbench.views.results.viewing import evaluation_viewer
from workbench.views.trees.working import working as node_working


def fit(learner, data):
    return learner.fit(data, quiet())


def test_segments_of_the_titanic():
    data = sample("titanic")
    segments = view(fit(CHAID(max_depth=1), data), "Segments", Show="all figures")["Segments"]
    assert column(segments, "Segment") == ["sex = Female", "sex = Male"]
    assert column(segments, "Rows") == [470, 1731] and column(segments, "Yes") == pytest.approx([344, 367])
    assert column(segments, "Index") == pytest.approx(100 * np.array([344 / 470, 367 / 1731]) / (711 / 2201))
    assert column(segments, "Cum. gain") == pytest.approx([344 / 711, 1])
    assert column(segments, "Flag") == ["deviant, high", ""]
    assert segments.pick(0)(data).sum() == 470


@pytest.mark.parametrize("classes", [0, 2])
def test_held_out_segments_count_the_held_out_rows_in_the_training_order(classes):
    data, new = random_data(0, classes, rows=300), random_data(0, classes, rows=200)
    model = fit(CART(pruning="none"), data)
    trained = view(model, "Segments", data, new)["Segments"]
    held_out = view(model, "Segments", data, new, Rows="held-out")["Segments"]
    assert column(held_out, "Node") == column(trained, "Node") and "held-out" in held_out.note
    values = new.target == 0 if classes else new.target
    for row, mean in enumerate(column(held_out, "Response" if classes else "Mean")):
        rows = held_out.pick(row)(new)
        assert column(held_out, "Rows")[row] == rows.sum()
        assert mean == pytest.approx(values[rows].mean()) if rows.any() else np.isnan(mean)


def test_a_row_with_a_null_counts_in_part_in_several_segments():
    data = sample("labor")
    model = fit(C45(), data)
    again = view(model, "Segments", data, data, Rows="held-out")["Segments"]
    assert column(again, "Rows") == pytest.approx([15.27, 10.77, 30.96], abs=0.005)
    assert all("plus some rows with missing" in text for text in column(again, "Segment"))
    assert "value is missing" in view(model, "Rules", data)["Rules"].note


def test_only_a_segment_that_takes_in_missing_values_says_so():
    data = table(a=[*"p" * 20, *"q" * 21], b=[*"uv" * 20, None], y=[*"n" * 20, *"ny" * 10, "y"])
    segments = view(fit(C45(), data), "Segments", data)["Segments"]
    for row, text in enumerate(column(segments, "Segment")):
        assert ('with missing "b"' in text) == ("b =" in text and bool(segments.pick(row)(data)[-1]))
    assert {"missing" in text for text in column(segments, "Segment")} == {True, False}


def test_a_split_evaluation_offers_its_own_held_out_rows():
    result = evaluate(CHAID(), sample("titanic"), quiet(), split=66)
    (segments,) = [each for each in views_of(result.model) if each.name == "Segments"]
    shown = titled(segments.build(evaluation_viewer(result, quiet(), {"Rows": "held-out"})))["Segments"]
    assert sum(column(shown, "Rows")) == len(result.predictions) == 748
    assert "the tree that was grown without them" in shown.note


def test_tiny_extreme_segments_are_flagged():
    data = table(x=list("a" * 50 + "b" * 3), y=[0.5, 1.5] * 25 + [30] * 3)
    assert column(view(fit(AID(), data), "Segments")["Segments"], "Flag") == ["tiny, high", ""]


def test_importance_shares_out_the_entropy_removed():
    data = sample("tennis")
    shown = view(fit(ID3(), data), "Importance", data)["Importance"]
    shares = by(shown, "Attribute", "Importance")
    assert shares["outlook"] == pytest.approx(0.2467 / 0.9403, abs=1e-4)
    assert shares["humidity"] == pytest.approx(5 / 14 * 0.971 / 0.9403, abs=1e-4)
    unused = data.schema[1].name
    assert shares[unused] == 0
    assert "Measured on the training rows" in shown.note
    assert f'Not tested: "{unused}"' in shown.note


def test_a_perfect_surrogate_gets_its_tests_credit():
    data = table(x=[*range(40)], twin=[*range(40)], y=list("a" * 15 + "b" * 25))
    assert by(view(fit(CART(), data), "Importance")["Importance"], "Attribute", "As surrogate") == {"x": 0, "twin": 1}


def test_interactions_give_the_response_by_pairs():
    data = sample("titanic")
    pairs = view(fit(CHAID(), data), "Interactions", data)["Pairs"]
    rates = dict(
        zip(zip(column(pairs, "sex"), column(pairs, "class"), strict=True), column(pairs, "Share of Yes"), strict=True)
    )
    assert (rates["Female", "1st"], rates["Male", "2nd"]) == pytest.approx((141 / 145, 25 / 179))


def test_risk_and_confusion_stand_side_by_side():
    data = sample("birthwt")
    shown = view(fit(CART(pruning="none"), data), "Risk", data, data.take(slice(10)))
    bars, whisker, _ = shown["Risk"].series
    risk, error = 43 / 189, np.sqrt(43 * 146 / 189**3)
    assert bars.y[0] == pytest.approx(risk) and shown["Risk"].x.labels[0] == "training: 22.8%"
    assert whisker.y[[0, -1]] == pytest.approx([risk - error, risk + error])
    assert shown["Confusion matrix of the training rows"].counts[:, 0].tolist() == [118, 31]
    assert shown["Confusion matrix of the held-out rows"].counts.sum() == 10


def test_the_gain_table_has_the_entropy_before_and_after_the_split():
    data = sample("tennis")
    contest = working(fit(C45(), data), data)["Competing splits"]
    assert "H(S) is 0.940" in contest.note
    assert [each.title for each in contest.columns[1:3]] == ["Entropy after", "Gain"]
    assert [each.values[0] for each in contest.columns[1:3]] == pytest.approx([0.694, 0.247], abs=5e-4)


@pytest.mark.parametrize(
    ("learner", "advice", "mended"),
    [
        (
            CART(),
            'cross-validation error, so it was pruned. To keep the splits, set pruning="none"',
            {"pruning": "none"},
        ),
        (CART(complexity=0.2), "lower the option complexity", {"complexity": 0.01, "pruning": "none"}),
        (C45(confidence=0.0001), 'set pruning="none"', {"pruning": "none"}),
    ],
)
def test_a_tree_pruned_to_one_leaf_says_what_to_change(learner, advice, mended):
    data = sample("birthwt")
    (picture,) = view(fit(learner, data), "Tree", data).values()
    assert len(picture.tree) == 1 and advice in picture.note
    assert len(fit(replace(learner, **mended), data).tree) > 1


def test_cross_validation_gives_the_held_out_risk():
    result = evaluate(C45(), sample("iris"), quiet())
    (risk,) = [each for each in views_of(result.model) if each.name == "Risk"]
    assert by(risk.build(evaluation_viewer(result, quiet(), {}))[0].table(), "Sample", "Risk") == pytest.approx(
        {"training": 0.02, "held-out": 0.04}
    )


def test_a_node_shows_its_rows_with_their_weights_and_its_trend():
    data = sample("labor")
    rows = working(fit(C45(), data), data, 1)["Rows"]
    assert sum(column(rows, "Weight")) == pytest.approx(15.27, abs=0.005)
    assert by(rows, "Row", "Weight")[3] == pytest.approx(15 / 56)
    tennis = sample("tennis")
    trend = working(fit(ID3(), tennis), tennis)["Trend over outlook"]
    assert {series.name: series.y.tolist() for series in trend.series}["yes"] == [0.4, 1, 0.6]


@pytest.mark.parametrize(
    ("learner", "classes"),
    [
        (C45(ordinal=["c"]), 3), (C45(pruning="reduced_error"), 2), (ID3(pruning="pessimistic"), 3),
        (CART(priors={"p": 0.6}, costs={("q", "p"): 3}), 3), (CART(pruning="validation", ordinal=["c"]), 0),
        (CHAID(ordinal=["c"]), 2), (CHAID(), 0), (AID(also=["b"], standardize=True), 0),
    ],
    ids=str,
)  # fmt: skip
def test_the_winner_of_every_contest_is_the_nodes_own_test(learner, classes):
    data = random_data(7, classes, rows=250, weighted=True)
    model = fit(learner, data)
    shared = viewer(model, data)
    splits = by(view(model, "Splits")["Splits"], "Node", "Branches")
    assert len(splits) > 1
    for node in range(len(model.tree)):
        shown = titled(node_working(model, node, shared))
        assert all(exhibit.text(3) for exhibit in shown.values())
        if node in splits:
            contest = shown["Competing splits"]
            assert contest.highlight == [0] and column(contest, "Branches")[0] == splits[node]


def test_a_tree_that_cannot_be_retraced_still_shows_rival_splits():
    data = sample("iris")
    contest = working(fit(DecisionStump(), data), data)["Competing splits"]
    assert by(contest, "Attribute", "Gain")["petalwidth"] == pytest.approx(0.9183, abs=1e-4)


def test_a_member_of_an_ensemble_shows_its_own_working():
    data = sample("iris")
    bagging = fit(Bagging(members=2), data)
    weights = bagging.member_weights(1, data, quiet())
    assert "Pruning" in working(bagging.members[1], data.with_weights(weights))


def test_a_saved_model_shows_what_it_holds_and_says_what_it_lacks():
    shown = working(fit(C45(), sample("tennis")), None)
    assert column(shown["Branches"], "Rows") == [5, 4, 5]
    assert "need the training rows" in shown["Node 0"].note


def test_cautions():
    assert "fewer than" in cautions(sample("tennis"))[0] and not cautions(sample("titanic"))
    shaky = table(many=[f"m{row % 30}" for row in range(200)], rare=["r"] + ["s"] * 199, y=["a"] * 195 + ["b"] * 5)
    run = quiet()
    CHAID().fit(shaky, run)
    assert [('"y"' in text, '"many"' in text, '"rare"' in text).index(True) for text in run.warnings] == [0, 1, 2]
    assert "skewed" in cautions(table(y=[0.5] * 199 + [900]))[0]


def test_the_command_line_prints_the_working(kauri):
    status, output, _ = kauri(
        "evaluate", "sample:labor", "--learner", "C45", "--training", "--view", "Working", "--set", "Node=2",
        "--set", "Attribute=working-hours",
    )  # fmt: skip
    assert status == 0
    assert all(title in output for title in ("Competing splits", "Cuts of working-hours", "Raising", "Node 2"))
