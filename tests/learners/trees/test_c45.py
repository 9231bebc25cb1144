import numpy as np
import pytest

from algorithms import C45, ID3, KauriError
from algorithms.core import Attribute, Dataset
from algorithms.evaluation.shuffling import shuffled
from algorithms.learners.trees.growers import multiway_grower as grow
from algorithms.learners.trees.pruning import pessimistic
from algorithms.learners.trees.structure import tree
from tests.learners.trees.plain import PlainC45, by, outline, random_data, working
from tests.support import quiet, sample, table, worked


def fit(learner, data):
    return learner.fit(data, quiet())


def lines(model):
    return model.describe().split("\n\n")[1].splitlines()


def test_labor_is_the_textbooks_pruned_tree():
    assert lines(fit(C45(), sample("labor"))) == [
        "wage-increase-first-year <= 2.5: bad (15.27/2.27)",
        "wage-increase-first-year > 2.5",
        "|   statutory-holidays <= 10: bad (10.77/4.77)",
        "|   statutory-holidays > 10: good (30.96/1.0)",
    ]
    assert fit(C45(raising=False), sample("labor")).facts()["leaves"] == 2


def test_labors_unpruned_tree_has_every_weight_of_a_plain_version():
    data = sample("labor")
    assert outline(fit(C45(pruning="none"), data)) == PlainC45(data).outline(pruned=False)


@pytest.mark.parametrize(
    ("laplace", "expected"),
    [(False, [0.820, 0.820, 0.124, 0.820, 0.952]), (True, [0.794, 0.794, 0.185, 0.794, 0.912])],
)
def test_labors_held_out_third_gets_the_textbooks_probabilities(laplace, expected):
    data = sample("labor")
    order = shuffled(len(data), 1, quiet())
    scores = fit(C45(laplace=laplace), data.take(order[:38])).predict(data.take(order[38:]), quiet()).scores
    assert scores[:5, 1] == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "pruned", "unpruned"),
    [
        ("labor", (3, 5), (13, 22)),
        ("iris", (5, 9), (5, 9)),
        ("vote", (6, 11), (19, 37)),
        ("diabetes", (20, 39), (22, 43)),
        ("soybean", (61, 93), (121, 175)),
        ("credit-g", (103, 140), (359, 466)),
    ],
)
def test_leaves_and_size_are_those_of_j48(name, pruned, unpruned):
    for learner, expected in ((C45(), pruned), (C45(pruning="none"), unpruned)):
        facts = fit(learner, sample(name)).facts()
        assert (facts["leaves"], facts["size"]) == expected


def test_a_threshold_is_a_value_of_the_training_rows():
    assert "pedi <= 0.56" in [line.split(":")[0].strip("| ") for line in lines(fit(C45(), sample("diabetes")))]


def test_a_null_is_shared_among_the_branches():
    data = worked("tennis-null")
    model = fit(C45(), data)
    leaves = [line.split("(")[1].rstrip(")") for line in lines(model) if "(" in line]
    assert leaves == ["2.0", "3.38/0.38", "3.23", "2.38/0.38", "3.0"]
    contest = working(model, data)["Competing splits"]
    assert by(contest, "Attribute", "Gain")["outlook"] == pytest.approx(0.199, abs=5e-4)
    assert by(contest, "Attribute", "SplitInfo")["outlook"] == pytest.approx(1.809, abs=5e-4)
    new = model.predict(worked("tennis-null-new"), quiet())
    assert new.scores[0, new.classes.index("yes")] == pytest.approx(0.443, abs=5e-4)


def test_laplace_changes_the_probabilities_but_not_the_tree():
    data = sample("labor")
    plain, smoothed = fit(C45(), data), fit(C45(laplace=True), data)
    assert lines(plain) == lines(smoothed)
    row = table(**{"wage-increase-first-year": [4.0], "statutory-holidays": [12.0]})
    assert plain.predict(row, quiet()).scores[0, 1] == pytest.approx(29.96 / 30.96, abs=1e-4)
    assert smoothed.predict(row, quiet()).scores[0, 1] == pytest.approx(30.96 / 32.96, abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_grows_and_prunes_as_a_plain_version_does(seed):
    data = random_data(seed, classes=2 + seed % 3, nulls=0.12 * (seed % 4 > 0), weighted=seed % 2)
    min_leaf = 1 + seed % 3
    plain = PlainC45(data, min_leaf)
    assert outline(fit(C45(pruning="none", min_leaf=min_leaf), data)) == plain.outline(pruned=False)
    assert outline(fit(C45(min_leaf=min_leaf, raising=seed < 10), data)) == plain.outline(True, raising=seed < 10)


@pytest.mark.parametrize("seed", range(6))
def test_raising_is_the_same_where_only_a_few_nulls_fork(seed):
    data = random_data(seed, rows=130, nulls=0.015)
    assert outline(fit(C45(min_leaf=1), data)) == PlainC45(data, 1).outline(pruned=True)


@pytest.mark.parametrize("classes", [2, 5])
def test_large_nodes_are_scanned_as_a_plain_version_does(classes):
    data = random_data(classes, classes=classes, rows=900, nulls=0.05 * (classes > 2))
    assert outline(fit(C45(pruning="none", min_leaf=40), data)) == PlainC45(data, 40).outline(pruned=False)


def test_the_size_of_the_pieces_changes_nothing(monkeypatch):
    data = random_data(1, rows=400)
    whole = fit(C45(), data).describe()
    monkeypatch.setattr(grow, "CELLS_PER_PIECE", 1)
    monkeypatch.setattr(pessimistic, "CASES_PER_PIECE", 1)
    monkeypatch.setattr(pessimistic, "SMALL_SUBTREE", 30)
    assert C45().fit(data, quiet(jobs=3)).describe() == whole


@pytest.mark.parametrize("nulls", [0.5, 0.8])
def test_mostly_missing_values_give_the_tree_of_a_plain_version(monkeypatch, nulls):
    monkeypatch.setattr(grow, "CELLS_PER_PIECE", 1)
    monkeypatch.setattr(pessimistic, "SMALL_SUBTREE", 0)
    data = random_data(2, rows=300, nulls=nulls)
    plain = PlainC45(data, 1)
    assert outline(fit(C45(min_leaf=1, pruning="none"), data)) == plain.outline(pruned=False)
    assert outline(fit(C45(min_leaf=1), data)) == PlainC45(data, 1).outline(pruned=True)


def test_forked_rows_may_be_sent_down_a_few_at_a_time(monkeypatch):
    data, learner = random_data(1, rows=400, nulls=0.5), C45(pruning="reduced_error")
    whole = fit(learner, data)
    scores = whole.score(data, quiet())
    monkeypatch.setattr(tree, "VISITS_PER_CALL", 20)
    assert fit(learner, data).describe() == whole.describe()
    assert np.array_equal(whole.score(data, quiet()), scores)


def test_a_weight_acts_as_repetition():
    data = random_data(3, rows=120, nulls=0)
    repeats = np.random.default_rng(0).integers(1, 3, len(data))
    repeated = data.take(np.repeat(np.arange(len(data)), repeats))
    assert lines(fit(C45(min_leaf=1), data.with_weights(repeats))) == lines(fit(C45(min_leaf=1), repeated))


def test_ordinal_labels_are_cut_in_their_order():
    data = table(size=["s", "m", "l", "xl"] * 4, y=["a", "a", "b", "b"] * 4)
    model = fit(C45(ordinal=["size"]), data)
    assert lines(model) == ["size in {s, m}: a (8.0)", "size in {l, xl}: b (8.0)"]
    assert model.predict(table(size=["xl", "m"]), quiet()).predicted == ["b", "a"]
    with pytest.raises(KauriError, match='Did you mean "size"'):
        fit(C45(ordinal=["sise"]), data)
    with pytest.raises(KauriError, match="not an input"):
        fit(C45(ordinal=["y"]), data)


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio", "gini"])
def test_id3_grows_the_tennis_tree(criterion):
    assert fit(ID3(criterion=criterion), sample("tennis")).facts() == {"leaves": 5, "size": 8, "root": "outlook"}


def test_id3_shows_the_textbooks_figures_for_tennis():
    data = sample("tennis")
    shown = working(fit(ID3(), data), data)
    assert "Entropy 0.9403" in shown["Node 0"].note
    expected = {
        "Gain": [0.247, 0.029, 0.152, 0.048],
        "SplitInfo": [1.577, 1.557, 1, 0.985],
        "Gini gain": [0.116, 0.019, 0.092, 0.031],
        "χ²": [3.547, 0.570, 2.800, 0.933],
    }
    for title, figures in expected.items():
        found = by(shown["Competing splits"], "Attribute", title)
        assert [found[name] for name in data.schema.names[:4]] == pytest.approx(figures, abs=5e-4)
    own = working(fit(ID3(criterion="gini"), data), data)["Competing splits"]
    assert by(own, "Attribute", "Gini gain")["outlook"] == pytest.approx(0.116, abs=5e-4)


def test_gain_prefers_many_labels_and_the_ratio_does_not():
    data = table(many=list("aabbccdd"), few=list("xxxxyyyz"), y=list("ppppqqqq"))
    assert fit(ID3(), data).facts()["root"] == "many"
    assert fit(ID3(criterion="gain_ratio"), data).facts()["root"] == "few"


def test_id3_stops_without_gain_and_an_empty_branch_answers_as_its_parent():
    assert fit(ID3(), table(a=list("xxyy"), b=list("uvuv"), y=list("pqqp"))).facts()["leaves"] == 1
    data = table(a=list("xxxyyyyy"), b=list("uvvuuwww"), y=list("pqqrrrrr"))
    scores = fit(ID3(), data).predict(table(a=["x"], b=["w"]), quiet()).scores
    assert scores[0] == pytest.approx([1 / 3, 2 / 3, 0])


def test_id3_bins_numbers_and_prints_the_cuts():
    model = fit(ID3(), sample("iris"))
    assert "petallength: 2.45, 4.75" in model.describe()
    assert lines(model)[0] == "petalwidth <= 0.8: Iris-setosa (50.0)"
    assert "0.8 < petalwidth <= 1.75" in lines(model)
    assert model.predict(sample("iris"), quiet()).wrong().sum() == 5


@pytest.mark.parametrize("heaviest", [1, 3])
def test_counts_of_words_give_the_same_tree_by_the_quick_way_and_the_usual_way(heaviest):
    random = np.random.default_rng(heaviest)
    counts = random.poisson(np.geomspace(2, 0.02, 300)[:, None], (300, 500)).astype(float)
    words = [(Attribute(f"w{number}"), column) for number, column in enumerate(counts)]
    target = Attribute("y", "nominal", ("a", "b", "c")), np.digitize(random.normal(size=300) @ counts, [-5, 5])
    constant = Attribute("same", "nominal", ("x",)), np.zeros(500, np.int32)  # a nominal input rules out the quick way
    weights = random.integers(1, heaviest + 1, 500).astype(float)
    quick, usual = (
        C45(pruning="none").fit(Dataset.of([*words, *more, target]).with_weights(weights), quiet())
        for more in ([], [constant])
    )
    assert quick.describe() == usual.describe() and len(quick.tree) > 50
    assert quick.tree.attribute.max() > 256  # past the inputs that are ranked first
