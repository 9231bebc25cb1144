from dataclasses import replace

import numpy as np
import pytest

from algorithms import M5, KauriError, evaluate, registry
from algorithms.core import Attribute, Dataset
from algorithms.learners.trees.model_trees import builder
from algorithms.learners.trees.model_trees import grower as grow
from algorithms.learners.trees.structure.tree import LEAF
from tests.learners.functions.plain import exhibits, view_columns
from tests.support import mixed, quiet, sample, table
from workbench.views.catalog import explanation_exhibits


def answers(model, data):
    return model.predict(data, quiet()).scores[:, 0]


def tent():
    """Two straight lines with a step between them."""
    x = np.arange(100.0)
    return table(x=x, y=np.where(x < 50, 2 * x, 500 - 3 * x))


@pytest.mark.parametrize(
    ("name", "leaves", "m5p"),
    [("cpu", "linear", 60.711), ("auto", "linear", 2.8718), ("cpu", "mean", 109.194), ("auto", "mean", 3.5371)],
)
def test_is_level_with_m5p_or_ahead(name, leaves, m5p):
    assert evaluate(M5(leaves=leaves), sample(name), quiet()).measures.rmse < 1.03 * m5p


def test_is_the_first_choice_for_a_number():
    assert registry.first_choice(sample("cpu")) == M5()


def test_recovers_straight_lines_exactly():
    text = M5(smoothing=False).fit(tent(), quiet()).describe()
    assert "x <= 49.5: LM1 (50/0.0%)\nx > 49.5: LM2 (50/0.0%)" in text
    assert "LM2: y = 500 - 3 * x" in text
    plane = table(x=np.arange(30.0), z=np.arange(30.0) % 7, y=1 + 2 * np.arange(30.0) - 5 * (np.arange(30) % 7))
    assert "LM1: y = 1 + 2 * x - 5 * z" in M5().fit(plane, quiet()).describe()


def test_smooths_a_regression_tree_by_the_formula():
    data = table(x=range(8), y=[0, 0, 0, 10, 10, 10, 10, 10])
    model = M5(leaves="mean", smoothing_constant=15).fit(data, quiet())
    assert answers(model, data)[[0, -1]] == pytest.approx([(3 * 0 + 15 * 6.25) / 18, (5 * 10 + 15 * 6.25) / 20])
    assert answers(M5(leaves="mean", smoothing=False).fit(data, quiet()), data) == pytest.approx(data.target)


def test_folded_equations_equal_smoothing_along_the_path():
    data, new = mixed("number", rows=200), mixed("number", rows=30, seed=1, nulls=0.2)
    model = M5(pruned=False).fit(data, quiet())
    values = model.equations.terms.values(new)
    for row, expected in enumerate(answers(model, new)):
        explanation = model.explain(new, row, quiet())
        *above, node = sorted(explanation.nodes)
        passed = model.equations.answers(values[row], node)
        for parent in reversed(above):
            rows = model.tree.weight[node]
            passed, node = (rows * passed + 15 * model.equations.answers(values[row], parent)) / (rows + 15), parent
        assert passed == pytest.approx(expected)
        assert explanation_exhibits(model, explanation, quiet())[1].columns[3].values[-1] == pytest.approx(expected)


def test_every_split_has_the_largest_sdr():
    data = sample("cpu")
    model = M5(pruned=False).fit(data, quiet())
    tree, root_deviation = model.tree, data.target.std()
    for node in range(len(tree)):
        rows = data.take(tree.reach(data, node) > 0)
        y, least = rows.target, max(2, len(rows) / 100)
        sides = [rows.columns[index] <= cut for index in rows.schema.inputs for cut in np.unique(rows.columns[index])]
        spreads = [s.sum() * y[s].std() + (~s).sum() * y[~s].std() for s in sides if min(s.sum(), (~s).sum()) >= least]
        assert (len(y), y.mean(), y.std()) == pytest.approx(
            (tree.weight[node], *model.means[node], *model.deviations[node])
        )
        if tree.attribute[node] == LEAF:
            assert len(y) < 4 or y.std() < 0.05 * root_deviation or not spreads
        else:
            children = tree.children(node)
            assert tree.weight[children] @ model.deviations[children, 0] == pytest.approx(min(spreads))


def test_errors_are_those_of_the_equations_and_pruning_follows_their_estimates():
    data = mixed("number", rows=300)
    grown, pruned = (M5(pruned=flag, smoothing=False).fit(data, quiet()) for flag in (False, True))
    tree, values = grown.tree, grown.equations.terms.values(data)

    def estimate(squares, n, v):
        return np.sqrt(squares / n) * ((n + 2 * v) / (n - v) if n > v else 10)

    def best(node):
        """The squared error and the parameters of the subtree, once pruned."""
        inside = tree.reach(data, node) > 0
        squares = np.square(grown.equations.answers(values[inside], node) - data.target[inside]).sum()
        own = squares, 1 + np.count_nonzero(grown.equations.coefficients[node])
        assert grown.errors[node] == pytest.approx(np.sqrt(squares / inside.sum()), abs=1e-6)
        if tree.attribute[node] == LEAF:
            return own
        below = np.sum([best(child) for child in tree.children(node)], axis=0) + np.array([0, 1])
        return min(own, below, key=lambda option: estimate(option[0], inside.sum(), option[1]))

    assert len(pruned.tree) < len(tree)
    assert np.square(answers(pruned, data) - data.target).sum() == pytest.approx(best(0)[0])


def test_min_leaf_stops_splitting():
    tree = M5(min_leaf=40, pruned=False).fit(sample("cpu"), quiet()).tree
    assert tree.weight[tree.attribute != LEAF].min() >= 40 and tree.leaves > 2


def test_labels_are_ordered_by_their_means():
    means = {"A": 9, "B": 7, "C": 4, "D": 0, "E": 2}
    data = table(motor=[*means] * 20, y=[*means.values()] * 20)
    model = M5().fit(data, quiet())
    columns = view_columns(model, "Indicators", data)
    assert [data.schema[0].values[code] for code in columns["Label"]] == list("DECBA")
    assert columns["Indicator"] == [
        "",
        "[motor in {E, C, B, A}]",
        "[motor in {C, B, A}]",
        "[motor in {B, A}]",
        "[motor = A]",
    ]
    assert answers(model, data) == pytest.approx(data.target, abs=1e-6)


def test_a_branch_names_only_the_labels_that_can_arrive():
    data = table(c=list("abcd") * 5, y=[0, 10, 100, 110] * 5)
    text = M5(leaves="mean", smoothing=False).fit(data, quiet()).describe()
    assert "c in {a, b}\n|   c = a: 0 (5/0.0%)\n|   c = b: 10 (5/0.0%)\nc in {c, d}\n|   c = c: 100" in text


def test_nulls_and_labels_without_rows_are_filled():
    data = mixed("number", rows=300)
    data = data.take(data.columns[1] != 2)
    model, new = M5(pruned=False).fit(data, quiet()), mixed("number", seed=1, nulls=0.3)
    size = np.where(new.known(0), new.columns[0], np.nanmean(data.columns[0]))
    colour = np.where(np.isin(new.columns[1], [0, 1]), new.columns[1], data.counts(1).argmax())
    filled = new.with_fields({0: (new.schema[0], size), 1: (new.schema[1], colour)})
    assert answers(model, new) == pytest.approx(answers(model, filled))
    assert "size is missing, so it counts as" in model.explain(new, int(new.known(0).argmin()), quiet()).headline


def test_thousands_of_labels_are_pooled_into_few_ranks():
    codes = np.arange(6000) % 3000
    data = Dataset.of(
        [(Attribute("c", "nominal", tuple(map(str, range(3000)))), codes), (Attribute("y"), codes / 3000)]
    )
    model = M5().fit(data, quiet())
    assert len(np.unique(model.equations.terms.encoding.ranks[0])) == 100
    assert answers(model, data) == pytest.approx(data.target, abs=0.01)


def test_only_the_strongest_terms_enter_when_there_are_too_many(monkeypatch):
    monkeypatch.setattr(builder, "MOST_TERMS", 1)
    assert M5().fit(mixed("number"), quiet()).equations.terms.read == (0,)


def test_threads_and_the_size_of_a_call_change_nothing(monkeypatch):
    data = mixed("number", rows=2000)
    expected = M5(pruned=False).fit(data, quiet(jobs=1)).describe()
    monkeypatch.setattr(grow, "CELLS_PER_CALL", 2000)
    monkeypatch.setattr(grow, "FEW_CELLS", 0)
    assert M5(pruned=False).fit(data, quiet(jobs=3)).describe() == expected


def test_a_leaf_too_large_for_one_call_is_read_in_full():
    y = np.append(np.zeros(250_000), [1.0, 1.0])
    model = M5().fit(Dataset.of([(Attribute("y", settled=True), y)]), quiet())
    assert (model.tree.weight[0], model.means[0, 0]) == pytest.approx((len(y), y.mean()))


def test_the_views_show_equations_raw_and_smoothed():
    model = M5().fit(tent(), quiet())
    assert view_columns(model, "Equations", Smoothed=False)["y ="][1] == "500 - 3 * x"
    intercept, _, slope, *_ = view_columns(model, "Equations")["y ="][1].split()
    assert float(intercept) - float(slope) * 99 == pytest.approx(answers(model, tent())[-1], abs=0.1)
    assert exhibits(model, "Tree")[0].details(2)[-2:] == [f"y = {intercept}", f"- {slope} * x"]


def test_the_working_agrees_with_the_tree():
    data = sample("auto")
    model = M5().fit(data, quiet())
    for node in range(len(model.tree)):
        tables = {part.title: part for part in exhibits(model, "Calculation", data, Node=node)}
        is_leaf = model.tree.attribute[node] == LEAF
        if not is_leaf:
            assert tables["Competing splits"].highlight == [0]
        if "Pruning" in tables or not is_leaf:
            keep, cut = tables["Pruning"].columns[1].values
            assert (cut <= keep) == is_leaf


@pytest.mark.parametrize("field", ["errors", "estimates"])
def test_a_damaged_model_is_refused(field):
    model = M5().fit(tent(), quiet())
    forking = replace(model.tree, null_branch=np.full(3, -1, np.int32))
    strange = replace(model.equations, terms=replace(model.equations.terms, attributes=np.array([7], np.int32)))
    for damaged in ({field: np.zeros(1)}, {"tree": forking}, {"equations": strange}):
        with pytest.raises(KauriError, match="inconsistent"):
            replace(model, **damaged).check()


def test_an_indicator_is_named_by_its_shorter_side():
    labels = list("abcdefghijklmnop")
    data = table(c=labels * 30, y=list(np.arange(16) / 2) * 30)
    names = view_columns(M5().fit(data, quiet()), "Indicators")["Indicator"]
    assert [names[rank] for rank in (1, 2, 8, 14)] == [
        "[c != a]",
        "[c not in {a, b}]",
        "[c ranked at or above i]",
        "[c in {o, p}]",
    ]
