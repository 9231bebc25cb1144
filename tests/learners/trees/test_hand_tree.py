import numpy as np
import pytest

from algorithms import C45, CART, Bagging, HandTree, KauriError, evaluate, weka
from algorithms.learners.trees.by_hand.offers import offers_for
from algorithms.learners.trees.by_hand.writing import Instruction, Question, read_instruction
from tests import test_contract as contract
from tests.support import mixed, quiet, sample, table

OF_MIXED = HandTree(
    splits=[
        "size <= 0",
        "size <= 0: colour",
        "size <= 0 and colour = green: day <= 2023-11-30",
        "size > 0: colour in {red, blue}",
        "size > 0 and colour = green: CART(min_split=4, min_leaf=2)",
    ]
)


def test_the_manuals_example():
    learner = HandTree(splits=["petallength <= 2.45", "petallength > 2.45: petalwidth <= 1.75"])
    counts = learner.fit(sample("iris")).tree.counts.tolist()
    assert counts == [[50, 50, 50], [50, 0, 0], [0, 50, 50], [0, 49, 5], [0, 1, 45]]


def test_a_missing_value_goes_down_both_branches_and_an_empty_leaf_answers_as_its_parent():
    data = table(x=[1.0, 2, 3, 9, None], y=[1.5, 2.5, 3.5, 10.5, 6.5])
    model = HandTree(splits=["x > 5", "x > 5.0: x <= 6", "x > 5 and x <= 6: x <= 5.5"]).fit(data)
    low, high = (7.5 + 0.75 * 6.5) / 3.75, (10.5 + 0.25 * 6.5) / 1.25
    predicted = model.predict(table(x=[0.0, 5.2, 9, None], y=[0.5] * 4), quiet()).decisions
    assert predicted == pytest.approx([low, high, high, 0.75 * low + 0.25 * high])


@pytest.mark.parametrize(
    ("finisher", "task"), [(C45(), "class"), (CART(pruning="none", min_split=6, min_leaf=2), "number")]
)
def test_a_finished_branch_is_the_learners_tree_and_stays_so_when_written_out(finisher, task):
    data = mixed(task, nulls=0)
    built = HandTree(splits=[str(finisher)]).built(data, quiet())
    expected = finisher.fit(data, quiet()).predict(data, quiet()).scores
    assert built.model.predict(data, quiet()).scores == pytest.approx(expected)
    written = HandTree.following(built.edited(len(built.paths) - 1, None))
    assert len(written.splits) > 3
    assert written.fit(data, quiet()).predict(data, quiet()).scores == pytest.approx(expected)


def test_offers_have_the_gains_worked_by_hand():
    outlook = ["sunny"] * 5 + ["overcast"] * 4 + ["rainy"] * 5
    play = ["yes"] * 2 + ["no"] * 3 + ["yes"] * 7 + ["no"] * 2
    offers = offers_for(table(outlook=outlook, play=play), quiet())
    assert [(str(o.question), round(o.gain, 3)) for o in offers] == [("outlook", 0.247), ("outlook = overcast", 0.226)]
    (offer,) = offers_for(table(x=[1.0, 2, 3, 4], y=[0.5, 2.5, 6.5, 8.5]), quiet())
    assert (str(offer.question), offer.gain) == ("x <= 2.5", pytest.approx(36 / 40))


def test_any_name_and_label_reads_back():
    random, pieces = np.random.default_rng(0), [*"ab<=>{},:'\" é(", " and ", " in ", "not", "C45("]
    for _ in range(300):
        a, b, c, d = ("".join(random.choice(pieces, random.integers(1, 5))) for _ in range(4))
        path = Question(a, "not in", (b, c)), Question(d, "in", (a,)), Question(c, ">", ("1",))
        for instruction in (Instruction(path, Question(b)), Instruction((), Question(a))):
            assert read_instruction(str(instruction)) == instruction


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        (["sise <= 1"], "size"),
        (["size"], "needs a cut"),
        (["size < 1"], "<= or >"),
        (["size <= nan"], "must be a number"),
        (["day <= 03/04/2024"], "must be a date"),
        (["colour <= 1"], "has labels"),
        (["colour = pink"], "no label"),
        (["outcome"], "the target"),
        (["colour", "shape"], "two splits"),
        (["size <= 1", "size <= 2: shape"], 'branches there are "size <= 1"'),
    ],
)
def test_a_wrong_split_is_refused_clearly(splits, message):
    with pytest.raises(KauriError, match=message):
        HandTree(splits=splits).fit(mixed())


def test_the_score_says_that_the_rows_were_in_view(kauri):
    def kinds(learner, **test):
        return [finding.kind for finding in evaluate(learner, mixed(), quiet(), **test).findings if finding.flatters]

    by_hand = HandTree(splits=["size <= 0"])
    assert kinds(by_hand, cv=2) == kinds(Bagging(base=by_hand), split=66) == ["hand"]
    assert kinds(by_hand, test=mixed(seed=1)) == kinds(HandTree(splits=["C45()"]), cv=2) == []
    assert "were visible" in str(kauri("evaluate", "sample:iris", "--learner", 'HandTree(splits=["petalwidth <= 1"])'))


def test_wekas_name_finds_it():
    assert weka.translate("weka.classifiers.trees.UserClassifier") == "HandTree()"


@pytest.mark.parametrize("task", ["class", "number"])
def test_a_tree_with_splits_keeps_the_contract(task, tmp_path):
    contract.test_notation_reads_back_and_is_python(OF_MIXED, task)
    contract.test_scores_are_sound_and_the_same_for_any_jobs(OF_MIXED, task)
    contract.test_a_saved_model_is_the_same_model(OF_MIXED, task, tmp_path)
    contract.test_a_model_of_format_1_still_predicts_the_same(OF_MIXED, task)
    contract.test_an_explanation_adds_up_to_its_prediction(OF_MIXED, task)
    contract.test_an_unseen_label_counts_as_missing(OF_MIXED, task)
    contract.test_views_build_at_both_ends_of_every_control(OF_MIXED, task)


def test_the_command_line_lists_the_competing_splits_of_a_leaf(kauri):
    status, output, _ = kauri(
        "evaluate", "sample:tennis", "--learner", "HandTree()", "--training", "--view", "Calculation"
    )
    assert status == 0
    assert "0.247" in output.partition("Competing splits")[2]
