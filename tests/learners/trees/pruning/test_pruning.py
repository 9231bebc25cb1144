import math

import numpy as np
import pytest

from algorithms import AID, C45, CART, CHAID, ID3
from algorithms.learners.trees.growers.growth import Fate
from tests.learners.trees.plain import by, column, random_data, viewer, working
from tests.support import quiet, sample, table, worked
from workbench.views.trees.retrace import retrace, unpruned_of

KEEP, CUT, RAISE = "Keep the subtree", "Make it a leaf", "Raise its largest branch"


def fit(learner, data):
    return learner.fit(data, quiet())


def test_education_becomes_a_leaf_by_the_textbooks_estimates():
    data = worked("education")
    model = fit(C45(), data)
    shown = working(model, data)
    estimates = by(shown["Pruning"], "Choice", "Estimated errors")
    assert len(model.tree) == 1
    assert (estimates[KEEP], estimates[CUT]) == pytest.approx((3.273, 2.476), abs=5e-4)
    assert column(shown["Pruning"], "Choice")[shown["Pruning"].highlight[0]] == CUT
    assert "Pruning removed its test" in shown["Node 0"].note


def test_backed_up_error_prunes_the_textbooks_example():
    data = worked("backed-up")
    model = fit(C45(pruning="backed_up", min_leaf=1), data)
    assert len(model.tree) == 1
    assert column(working(model, data)["Pruning"], "Per row") == pytest.approx([0.413, 0.375, 0.429, 0.333], abs=5e-4)
    assert fit(C45(pruning="backed_up"), sample("tennis")).tree.leaves == 5


def test_significance_keeps_tennis_although_its_root_is_not_significant():
    data = sample("tennis")
    model = fit(C45(pruning="significance"), data)
    assert model.tree.leaves == 5
    assert column(working(model, data, 1)["Pruning"], "p") == ["0.0253"]
    assert "a significant test lies below" in working(model, data)["Pruning"].note
    assert fit(C45(pruning="significance", alpha=0.02), data).tree.leaves == 1


def test_mdl_counts_the_bits_of_leaves_and_tests():
    data = table(x=[*range(12)], c=list("uv") * 6, y=list("aaaaaabbbbbb"))
    bits = by(working(fit(C45(pruning="mdl"), data), data)["Pruning"], "Choice", "Bits")
    assert bits[CUT] == pytest.approx(1 + 1 + math.log2(13) + math.log2(math.comb(12, 6)))
    assert bits[KEEP] == pytest.approx(1 + 1 + math.log2(9) + 2 * (1 + 1 + math.log2(7)))
    assert fit(C45(pruning="mdl"), sample("tennis")).tree.leaves == 1


@pytest.mark.parametrize("seed", range(4))
def test_reduced_error_leaves_no_subtree_that_a_leaf_would_match(seed):
    data = random_data(seed, rows=300, nulls=0)
    model = C45(pruning="reduced_error").fit(data, quiet(seed))
    growth = retrace(model, viewer(model, data))
    checking = growth.checking
    assert (len(growth.rows), checking.class_counts().std()) == (200, pytest.approx(0, abs=0.5))

    def errors(tree):
        return tree.predict(checking, quiet()).wrong().sum()

    assert errors(model) <= errors(growth.grown)
    for node in np.flatnonzero(model.tree.branches):
        assert errors(model.cut_back(np.arange(len(model.tree)) == node)[0]) > errors(model)


def test_labor_marks_what_was_pruned_and_raised():
    data = sample("labor")
    model = fit(C45(), data)
    before = unpruned_of(model, viewer(model, data))
    names = [before.model.schema[index].name if index >= 0 else "" for index in before.model.tree.attribute]
    fates = dict(zip(names, before.fates, strict=True))
    assert fates["statutory-holidays"] == Fate.RAISED
    assert before.fates[0] == Fate.KEPT and before.fates[2] == Fate.PRUNED
    assert sorted(before.final[before.fates != Fate.PRUNED]) == list(range(5))
    shown = working(model, data, 2)
    estimates = by(shown["Raising"], "Choice", "Estimated errors")
    assert estimates[RAISE] <= estimates[KEEP] + 0.1 < estimates[CUT] + 0.1
    contest = shown["Competing splits"]
    assert column(contest, "Attribute")[contest.highlight[0]] == "statutory-holidays"
    assert "before a subtree was raised" in contest.note


def test_there_is_no_unpruned_tree_without_pruning_or_without_the_rows():
    model = fit(C45(), sample("labor"))
    assert unpruned_of(model, viewer(model)) is None
    assert unpruned_of(model, viewer(model, sample("labor").take(slice(40)))) is None
    tennis = fit(ID3(), sample("tennis"))
    assert unpruned_of(tennis, viewer(tennis, sample("tennis"))) is None


def test_the_chi_square_stop_underfits_tennis():
    data = sample("tennis")
    model = fit(ID3(stop_alpha=0.05), data)
    assert len(model.tree) == 1
    assert "on outlook, has p = 0.17, above stop_alpha=0.05" in working(model, data)["Node 0"].note
    assert fit(ID3(stop_alpha=0.2), data).tree.leaves == 5


@pytest.mark.parametrize(
    ("options", "leaves", "node", "why"),
    [
        ({"max_depth": 1}, 3, 1, "max_depth=1"),
        ({"max_leaves": 4}, 4, 3, "max_leaves=4"),
        ({"max_leaves": 2}, 1, 0, "max_leaves=2"),
        ({"min_split": 6}, 3, 1, "min_split=6"),
        ({"min_gain": 0.25}, 1, 0, "gains 0.247, less than min_gain=0.25"),
        ({"purity": 0.64}, 1, 0, "64.3% of the rows, which reaches purity=0.64"),
        ({"purity": 0.65}, 5, 2, "the same play"),
    ],
)
def test_each_rule_stops_tennis_and_says_so(options, leaves, node, why):
    data = sample("tennis")
    model = fit(ID3(**options), data)
    assert model.tree.leaves == leaves
    assert why in working(model, data, node)[f"Node {node}"].note


@pytest.mark.parametrize(
    ("kind", "options", "classes"),
    [
        (C45, {"pruning": "none"}, 3),
        (CART, {"pruning": "none", "complexity": 0}, 3),
        (CART, {"pruning": "none", "complexity": 0}, 0),
        (CHAID, {}, 3),
        (CHAID, {}, 0),
        (AID, {}, 0),
    ],
)
def test_every_tree_heeds_every_rule(kind, options, classes):
    data = random_data(0, classes, rows=600)

    def tree(**rule):
        return fit(kind(**options, **rule), data).tree

    full = tree()
    assert tree(max_depth=2).depth.max() == 2 < full.depth.max()
    assert 1 < tree(max_leaves=9).leaves <= 9 < full.leaves
    large = tree(min_split=200)
    assert large.weight[large.branches > 0].min() >= 200
    assert len(tree(min_gain=2)) == len(tree(stop_alpha=1e-200)) == 1 < len(tree(stop_alpha=1e-9)) < len(full)
