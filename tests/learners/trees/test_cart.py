import numpy as np
import pytest

from algorithms import AID, CART, KauriError
from algorithms.core import Attribute, Dataset, stats
from algorithms.learners.trees.growers import binary
from algorithms.learners.trees.pruning.complexity import Nesting, risks
from algorithms.numerics.held_back import inner_folds
from tests.learners.trees.plain import best_binary_gain, by, column, impurity, random_data, view, viewer, working
from tests.support import quiet, sample, table, worked
from workbench.views.trees.retrace import retrace

FULL = {"pruning": "none", "complexity": 0, "min_split": 2, "min_leaf": 1}


def fit(learner, data):
    return learner.fit(data, quiet())


def errors(model, data):
    return model.predict(data, quiet()).wrong().sum()


def test_birthwt_and_iris_are_the_trees_of_rpart():
    births, iris = (fit(CART(pruning="none"), sample(name)) for name in ("birthwt", "iris"))
    assert "\n\nptl <= 0.5\n" in births.describe()
    assert (births.tree.leaves, errors(births, sample("birthwt"))) == (6, 43)
    assert (iris.tree.leaves, errors(iris, sample("iris"))) == (3, 6)


def test_cpu_is_the_tree_of_rpart():
    data = sample("cpu")
    model = fit(CART(pruning="none"), data)
    assert model.facts() == {"leaves": 5, "size": 9, "root": "MMAX"}
    assert np.sqrt(np.mean((model.predict(data, quiet()).decisions - data.target) ** 2)) == pytest.approx(82.70011)
    assert model.curve.training[-1] == pytest.approx(82.70011**2 / data.target.var())


@pytest.mark.parametrize(("left", "gini"), [((6, 0), 0), ((5, 2), 0.371), ((4, 3), 0.486)])
def test_gini_of_the_textbooks_splits(left, gini):
    data = table(
        x=["l"] * left[0] + ["r"] * (6 - left[0]) + ["l"] * left[1] + ["r"] * (6 - left[1]), y=list("aaaaaabbbbbb")
    )
    contest = working(fit(CART(**FULL), data), data)["Competing splits"]
    assert (column(contest, "Gini after")[0], column(contest, "Gini gain")[0]) == pytest.approx(
        (gini, 0.5 - gini), abs=5e-4
    )


def test_a_split_that_leaves_gini_at_a_half_is_not_made():
    assert len(fit(CART(**FULL), table(x=list("lllrrr") * 2, y=list("aaaaaabbbbbb"))).tree) == 1


def test_the_scan_of_taxable_income_peaks_at_the_textbooks_cut():
    data = worked("taxable-income")
    shown = working(fit(CART(**FULL), data), data)
    (scan,) = shown[f"Cuts of {data.schema[0].name}"].series
    assert scan.x[scan.y.argmax()] == 97.5
    assert stats.gini(data.class_counts()) - scan.y.max() == pytest.approx(0.3)
    assert column(shown["Competing splits"], "Branches") == ["≤ 97.5 | > 97.5"]


@pytest.mark.parametrize("seed", range(9))
def test_every_split_is_the_best_of_all_cuts_and_subsets(seed):
    classes, criterion = [(2, "gini"), (4, "gini"), (3, "entropy"), (0, "variance")][seed % 4]
    data = random_data(seed, classes, rows=60, nulls=0.1 * (seed > 2), weighted=seed % 3, labels=5)
    data = data.with_weights(data.weights + 1)  # the order of labels is exact only while min_leaf binds nothing
    model = CART(**FULL | {"min_split": 16}, criterion=criterion if classes else "gini").growth(data, quiet()).grown
    tree = model.tree
    assert tree.leaves > 3
    for node in np.flatnonzero(tree.branches):
        rows, known = model.holds(node, data), data.known(tree.attribute[node])
        sides = [model.holds(child, data) & known for child in tree.children(node)]
        gain = impurity(data, rows & known, criterion) - sum(impurity(data, side, criterion) for side in sides)
        assert gain == pytest.approx(max(best_binary_gain(data, rows, index, criterion) for index in range(4)))
        assert tree.weight[node] == pytest.approx(data.weights[rows].sum())


def test_many_labels_are_ordered_by_their_principal_component():
    codes = np.arange(600) % 60
    labels = Attribute("depot", "nominal", tuple(map(str, range(60))))
    data = Dataset.of([(labels, codes), (Attribute("y", "nominal", tuple("abc")), codes * 7 % 11 % 3)])
    model = fit(CART(pruning="none"), data)
    assert (model.tree.leaves, errors(model, data)) == (3, 0)


def test_ordinal_labels_are_only_cut_in_their_order():
    data = table(grade=list("abcde") * 6, y=list("pqqpp") * 6)
    assert "grade in {a, d, e}" in fit(CART(**FULL), data).describe()
    model = fit(CART(**FULL, ordinal=["grade"]), data)
    assert "grade in {a, b, c}\n|   grade = a: p" in model.describe()
    assert errors(model, data) == 0


@pytest.mark.parametrize("ordinal", [[], ["hint"]])
def test_a_null_follows_the_surrogates_and_then_the_majority(ordinal):
    data = table(
        x=[*range(10)],
        against=[9, 8, 7, 1, 6, 5, 4, 3, 2, 0],
        hint=list("uuvvvwwuuu"[::-1]),
        other=list("llrlrrrrrl"),
        y=list("aaaabbbbbb"),
    )
    model = fit(CART(**FULL, ordinal=ordinal), data)
    agreement = by(working(model, data)["Surrogates"], "Attribute", "Agreement")
    assert agreement == pytest.approx({"against": 0.9, "other": 0.8, "hint": 0.7})
    new = table(
        x=[None] * 6, against=[8, 2, None, None, None, None], other=["r", "l", "l", None, None, None],
        hint=["v", "u", "v", "u", "v", None],
    )  # fmt: skip
    assert model.predict(new, quiet()).predicted == list("abaabb")
    assert fit(CART(**FULL, surrogates=0), data).predict(new, quiet()).predicted == ["b"] * 6


def test_new_rows_need_not_have_the_surrogates():
    model, run = fit(CART(pruning="none"), sample("iris")), quiet()
    assert model.predict(table(petallength=[1.0, 6], petalwidth=[0.2, 2.2]), run).decisions.tolist() == [0, 2]
    assert "not in the data" in run.warnings[0]
    with pytest.raises(KauriError, match="petalwidth"):
        model.predict(table(petallength=[1.0]), quiet())


def test_costs_choose_the_cheapest_class_and_priors_reweight():
    data = table(x=list("l" * 10 + "r" * 10), y=list("aaaaaaaabb" + "aaaaaaaaaa"))
    assert len(fit(CART(**FULL), data).tree) == 1
    costly = fit(CART(**FULL, costs={("b", "a"): 5}), data).predict(table(x=["l", "r"]), quiet())
    assert costly.predicted == ["b", "a"] and costly.scores[0] == pytest.approx([0.8, 0.2])
    for priors in ({"a": 1, "b": 1}, {"b": 0.5}):
        even = fit(CART(**FULL, priors=priors), data).predict(table(x=["l"]), quiet())
        assert even.scores[0, 1] == pytest.approx(1 / (1 + 8 / 18))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": {("yess", "no"): 2}}, 'Did you mean "yes"'),
        ({"costs": {("yes", "yes"): 2}}, "must cost 0"),
        ({"priors": {"yes": 1}}, "add up to less than 1"),
        ({"priors": {"maybe": 0.1}}, "not a class"),
    ],
)
def test_bad_costs_and_priors_are_explained(options, message):
    with pytest.raises(KauriError, match=message):
        fit(CART(**options), sample("tennis"))


def test_a_tie_is_flagged_and_can_be_drawn():
    data = table(x=[1.0] * 4, y=list("abab"))
    assert 'A tie between "a" and "b"' in working(fit(CART(), data), data)["Node 0"].note
    drawn = [CART(ties="random").fit(data, quiet(seed)) for seed in range(12)]
    assert {model.answer_text(0) for model in drawn} == {"a", "b"}
    assert all(model.predict(data, quiet()).predicted == [model.answer_text(0)] * 4 for model in drawn)


@pytest.mark.parametrize("classes", [0, 3])
def test_the_sequence_is_that_of_removing_weakest_links(classes):
    model = fit(CART(**FULL), random_data(classes, classes, rows=120))
    expected = []
    while len(model.tree) > 1:
        tree, risk = model.tree, risks(model) / risks(model)[0]
        is_leaf = (tree.branches == 0).astype(float)
        links = (risk - tree.summed_up(risk * is_leaf)) / np.maximum(tree.summed_up(is_leaf) - 1, 1)
        weakest = links[tree.branches > 0].min()
        model = model.cut_back(links < weakest + 1e-12)[0]
        expected.append((weakest, model.tree.leaves))
    complexity, leaves = zip(*expected[::-1], strict=True)
    assert model.curve.complexity[:-1] == pytest.approx(complexity)
    assert tuple(model.curve.leaves[:-1]) == leaves


@pytest.mark.parametrize("classes", [0, 2])
def test_cross_validation_scores_each_fold_at_the_geometric_means(classes):
    data = random_data(5, classes, rows=200)
    curve = fit(CART(folds=3), data).curve
    folds, steps = inner_folds(data, 3, quiet()), curve.complexity
    root = data.target.var() if not classes else 0.5
    for place, complexity in enumerate([1, *np.sqrt(steps[:-1] * steps[1:])]):
        losses = []
        for fold in folds:
            tree = fit(CART(pruning="none", complexity=complexity), data.take(fold.training))
            scored = tree.predict(data.take(fold.test), quiet())
            losses += list(scored.wrong() if classes else (scored.decisions - scored.actual) ** 2)
        assert curve.judged[place] == pytest.approx(np.mean(losses) / root)
        assert curve.standard_error[place] == pytest.approx(np.std(losses) / np.sqrt(200) / root)
    assert curve.chosen == curve.judged.round(9).argmin()


def test_the_one_standard_error_rule_takes_a_smaller_tree():
    data = random_data(2, 0, rows=500)
    best, cautious = (fit(CART(complexity=0.001, se=se), data) for se in (0, 1))
    curve = cautious.curve
    limit = curve.judged.min() + curve.standard_error[curve.judged.argmin()]
    assert cautious.tree.leaves == curve.leaves[curve.judged <= limit].min() < best.tree.leaves
    subtrees = view(cautious, "Pruning")["Subtrees"]
    assert column(subtrees, "Leaves")[subtrees.highlight[0]] == cautious.tree.leaves


def test_validation_grows_on_two_thirds_and_shows_both_samples():
    data = sample("diabetes")
    model = fit(CART(pruning="validation"), data)
    growth = retrace(model, viewer(model, data))
    risk = view(model, "Risk", data)["Risk"].table()
    assert by(risk, "Sample", "Rows") == {"training": 512, "validation": 256}
    assert column(risk, "Risk")[1] == pytest.approx(errors(model, growth.checking) / 256)
    nesting = Nesting.of(growth.grown, quiet())
    others = [growth.grown.cut_back(nesting.falls <= step)[0] for step in model.curve.complexity]
    assert errors(model, growth.checking) == min(errors(other, growth.checking) for other in others)


def test_the_size_of_the_pieces_changes_nothing(monkeypatch):
    data, new = random_data(1, rows=400), random_data(2, nulls=0.4)
    whole = fit(CART(**FULL), data)
    monkeypatch.setattr(binary, "CELLS_PER_PIECE", 1)
    pieced = CART(**FULL).fit(data, quiet(jobs=3))
    assert pieced.describe() == whole.describe()
    assert np.array_equal(pieced.predict(new, quiet()).scores, whole.predict(new, quiet()).scores)


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_the_targets_scale_and_offset_change_no_split(scale):
    data = random_data(0, 0, rows=200)
    moved = data.with_fields({4: (data.schema.target, (data.target + 1e6) * scale)})
    for learner in (CART(), AID()):
        assert np.array_equal(fit(learner, moved).tree.counts, fit(learner, data).tree.counts)


@pytest.mark.parametrize("seed", range(4))
def test_aid_splits_best_first_with_null_as_a_category(seed):
    data = random_data(seed, 0, rows=60, nulls=0.2)
    also = ["b"] * (seed % 2)
    data = data.take(data.known(1)) if also else data
    model, targets = fit(AID(max_leaves=6, also=also), data), [4, 1] if also else [4]
    splits, leaves = view(model, "Splits")["Splits"], [0]
    total = impurity(data, model.holds(0, data), "variance", targets)

    def best_gain(leaf):
        rows = model.holds(leaf, data)
        return max(best_binary_gain(data, rows, i, "variance", 1, True, targets) for i in {0, 1, 2, 3} - {*targets})

    assert column(splits, "Order") == [1, 2, 3, 4, 5]
    for node, share in by(splits, "Node", "Share of all").items():
        assert share == pytest.approx(max(map(best_gain, leaves)) / total)
        leaves = [*({*leaves} - {node}), *model.tree.children(node)]
    within = sum(impurity(data, model.holds(leaf, data), "variance", targets) for leaf in leaves)
    assert column(splits, "Cumulative")[-1] == pytest.approx(1 - within / total)


def test_aid_stops_at_a_share_of_the_roots_deviance():
    data = sample("auto")
    shares = column(view(fit(AID(max_leaves=100, min_explained=0.02), data), "Splits")["Splits"], "Share of all")
    assert 2 < len(shares) < 9 and min(shares) >= 0.02


def test_aid_can_part_the_nulls_from_everything_else():
    model = fit(AID(), table(x=[1.0, 2, 3, None, None], y=[0.5, 0.5, 0.5, 9.5, 9.5]))
    assert "x is known: 0.5 (3.0)\nx is missing: 9.5 (2.0)" in model.describe()


def test_further_targets_are_predicted_and_can_be_standardised():
    data = table(u=list("llrr") * 2, v=list("lrlr") * 2, big=[0, 0, 100, 100, 40, 40, 140, 140], y=[0.5, 1.5] * 4)
    plain, even = (fit(AID(also=["big"], max_leaves=2, standardize=on), data) for on in (False, True))
    assert (plain.facts()["root"], even.facts()["root"]) == ("u", "v")
    assert column(view(even, "Splits")["Splits"], "M²") == pytest.approx([0.5])
    frame = plain.predict(table(u=["r"]), quiet()).to_frame()
    assert (frame["predicted"][0], frame["predicted(big)"][0]) == (1, 120)
    with pytest.raises(KauriError, match="also must be numeric"):
        fit(AID(also=["u"]), data)
    run = quiet()
    AID(also=["a"]).fit(random_data(0, 0), run)
    assert 'with a missing value in "a"' in run.warnings[0]
