import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from algorithms import BayesNet, Filtered, KauriError, NaiveBayes, SelectBest, evaluate
from algorithms.core import Attribute, Dataset, stats
from algorithms.learners.bayes import inference, structure
from algorithms.learners.bayes.network_model import Node
from tests.support import mixed, quiet, sample, table
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of


def labels(name, count):
    return Attribute(name, "nominal", tuple(map(str, range(count))))


def related(seed, nulls=0.0, rows=300, sizes=(3, 2, 4, 2, 3, 2)):
    """Each attribute mostly follows two of those before it."""
    random = np.random.default_rng(seed)
    columns = [random.integers(0, 3, rows)]
    for size in sizes:
        one, other = random.integers(0, len(columns), 2)
        follows = (columns[one] + columns[other] // 2) % size
        columns.append(np.where(random.random(rows) < 0.3, random.integers(0, size, rows), follows))
    inputs = [np.where(random.random(rows) < nulls, -1, column) for column in columns[1:]]
    fields = [(labels(f"x{i}", size), column) for i, (size, column) in enumerate(zip(sizes, inputs, strict=True))]
    return Dataset.of([*fields, (labels("y", 3), columns[0])])


def manual(*arcs):
    return BayesNet(structure="manual", arcs=arcs)


def counts(data, indices):
    found = np.zeros([len(data.schema[index].values) for index in indices])
    for row in zip(*(data.columns[index] for index in indices), strict=True):
        found[row] += min(row) >= 0
    return found


@pytest.mark.parametrize(("name", "count"), [("tennis", 1), ("vote", 0.5), ("soybean", 1)])
def test_without_arcs_it_is_naive_bayes(name, count):
    data = sample(name)
    naive = NaiveBayes(prior_count=count).fit(data, quiet()).predict(data, quiet()).scores
    for learner in (manual(), BayesNet(structure="k2", max_parents=1)):
        model = replace(learner, prior_count=count).fit(data, quiet())
        assert model.predict(data, quiet()).scores == pytest.approx(naive)


@pytest.mark.parametrize("seed", range(4))
def test_tan_is_the_heaviest_of_all_spanning_trees_and_starts_at_the_first_attribute(seed, monkeypatch):
    monkeypatch.setattr(structure, "BATCH_CELLS", 500 * (seed + 1))
    data = related(seed, sizes=(3, 2, 4, 2, 3))

    def entropy(*indices):
        return stats.entropy(counts(data, [5, *indices]).ravel())

    pairs = itertools.permutations(range(5), 2)
    information = {(a, b): entropy(a) + entropy(b) - entropy(a, b) - entropy() for a, b in pairs}

    def weight(parents):
        ends = range(5)
        for _ in range(5):
            ends = [(0, *parents)[node] for node in ends]
        return -1 if any(ends) else sum(information[parent, child] for child, parent in enumerate(parents, 1))

    root, *others = BayesNet().fit(data, quiet()).nodes
    assert root.parents == () and all(len(node.parents) == 1 for node in others)
    heaviest = max(map(weight, itertools.product(range(5), repeat=4)))
    assert weight([node.parents[0] for node in others]) == pytest.approx(heaviest)


@pytest.mark.parametrize(("seed", "most"), [(0, 2), (1, 3), (2, 3), (3, 9)])
def test_k2_adds_the_best_earlier_attribute_while_the_score_rises(seed, most):
    data = related(seed)

    def score(child, parents):
        size = len(data.schema[child].values)
        rows = counts(data, [6, *parents, child]).reshape(-1, size)
        return sum(math.lgamma(size) - math.lgamma(r.sum() + size) + sum(map(math.lgamma, r + 1)) for r in rows)

    for child, node in enumerate(BayesNet(structure="k2", max_parents=most).fit(data, quiet()).nodes):
        parents = []
        for _ in range(most - 1):
            rivals = [parents, *([*parents, other] for other in range(child) if other not in parents)]
            parents = rivals[np.argmax([score(child, rival) for rival in rivals])]
        assert node.parents == tuple(sorted(parents))


def test_k2_does_not_favour_a_parent_for_the_rows_that_its_nulls_hide():
    sparse, child, y = np.random.default_rng(0).integers(0, 2, (3, 2000))
    sparse[:1000] = -1
    data = Dataset.of([(labels("sparse", 2), sparse), (labels("child", 2), child), (labels("y", 2), y)])
    assert BayesNet(structure="k2").fit(data, quiet()).arcs == []


LOOPS = [(f"x{parent}", f"x{child}") for parent, child in ("50", "51", "02", "12", "23", "14", "34", "54")]


@pytest.mark.parametrize("learner", [BayesNet(), BayesNet(structure="k2", max_parents=4), manual(*LOOPS)], ids=str)
@pytest.mark.parametrize("room", [inference.MOST_WORKING_CELLS, 3000])
def test_nulls_are_summed_out_of_the_joint_distribution(learner, room, monkeypatch):
    monkeypatch.setattr(inference, "MOST_WORKING_CELLS", room)
    data, new = related(0, nulls=0.1), related(1, nulls=0.45, rows=150)
    model = learner.fit(data, quiet())
    operands = [data.class_counts() + 1, [6]]
    for child, node in enumerate(model.nodes):
        family = [6, *node.parents, child]
        smoothed = counts(data, family) + 1
        operands += [smoothed / smoothed.sum(axis=-1, keepdims=True), family]
    joint = np.einsum(*operands, range(7))
    for row, scores in enumerate(model.predict(new, quiet()).scores):
        known = tuple(slice(None) if column[row] < 0 else column[row] for column in new.columns[:6])
        expected = joint[known].reshape(-1, 3).sum(axis=0)
        assert scores == pytest.approx(expected / expected.sum())
        if row < 20:
            assert np.exp(model.explain(new, row, quiet()).total()) == pytest.approx(expected / (len(data) + 3))


def test_an_explanation_names_the_parents_and_what_was_summed_out():
    model = manual(("outlook", "temp"), ("temp", "humidity")).fit(sample("tennis"), quiet())
    new = table(outlook=["sunny", "sunny"], temp=["hot", None], humidity=["high", "high"], wind=["true", None])
    complete, lacking = ([(t.label, t.detail) for t in model.explain(new, row, quiet()).terms] for row in (0, 1))
    assert complete[2:4] == [("temp = hot", "given outlook = sunny"), ("humidity = high", "given temp = hot")]
    assert lacking[2:] == [("humidity = high", 'given outlook = sunny, with the missing "temp" summed out')]


def test_a_chain_of_1500_nulls_neither_recurses_nor_underflows():
    random = np.random.default_rng(0)
    fields = [(labels(f"x{i}", 2), column) for i, column in enumerate(random.integers(0, 2, (1502, 30)))]
    model = manual(*((f"x{i}", f"x{i + 1}") for i in range(1500))).fit(Dataset.of(fields), quiet())
    new = Dataset.of([(a, column if a.name == "x1500" else np.full(30, -1)) for a, column in fields])
    assert (model.predict(new, quiet()).scores > 0.05).all()


def test_a_weight_is_a_repetition():
    data = mixed(rows=200)
    weights = np.random.default_rng(0).integers(1, 4, len(data))
    repeated = data.take(np.repeat(np.arange(len(data)), weights))
    for learner in (BayesNet(), BayesNet(structure="k2", max_parents=3)):
        assert learner.fit(data.with_weights(weights), quiet()).describe() == learner.fit(repeated, quiet()).describe()


def test_numbers_are_binned_and_the_cuts_printed():
    result = evaluate(BayesNet(), sample("iris"), quiet())
    assert "petallength: 2.45, 4.75" in result.model.describe()
    assert result.measures.accuracy > 0.9


@pytest.mark.parametrize(
    ("arcs", "words"),
    [
        ([("temp", "wind"), ("wind", "outlook"), ("outlook", "temp")], 'cycle: "wind" → "outlook" → "temp" → "wind"'),
        ([("temp", "temp")], 'cycle: "temp" → "temp"'),
        ([("temp", "wind"), ("WIND", "temp")], 'cycle: "temp" → "wind" → "temp"'),
        ([("wind", "play")], 'cycle: .*"wind" → "play"'),
        ([("temp", "wnd")], 'no attribute "wnd". Did you mean "wind"'),
    ],
)
def test_wrong_arcs_are_refused_by_name(arcs, words):
    with pytest.raises(KauriError, match=words):
        manual(*arcs).fit(sample("tennis"), quiet())


def test_arcs_need_the_manual_structure_and_learnable_ends():
    with pytest.raises(KauriError, match="manual"):
        BayesNet(arcs=[("temp", "wind")])
    data = sample("tennis")
    data = data.with_fields({1: (replace(data.schema[1], identifier=True), data.columns[1])})
    with pytest.raises(KauriError, match='"temp", which is free text or an identifier'):
        manual(("temp", "wind")).fit(data, quiet())


def test_repeated_arcs_and_those_from_the_class_change_nothing():
    model = manual(("play", "wind"), ("temp", "wind"), ("temp", "wind")).fit(sample("tennis"), quiet())
    assert model.arcs == [("temp", "wind")]


def test_a_table_too_large_is_refused_when_drawn_and_avoided_in_a_search():
    codes = np.arange(1500)
    data = Dataset.of([(labels("shop", 1500), codes), (labels("till", 1500), codes), (labels("y", 2), codes % 2)])
    with pytest.raises(KauriError, match='"till" given "y" and "shop" would have 4,500,000 cells'):
        manual(("shop", "till")).fit(data, quiet())
    run = quiet()
    assert BayesNet().fit(data, run).arcs == BayesNet(structure="k2").fit(data, run).arcs == []
    assert '"till" has only the class as its parent' in run.warnings[0]


def test_a_row_whose_nulls_are_too_entangled_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(inference, "MOST_WORKING_CELLS", 20)
    with pytest.raises(KauriError, match='A row has no value for "x'):
        manual(*LOOPS).fit(related(0), quiet()).predict(related(1, nulls=0.6), quiet())


def test_a_nodes_table_has_a_row_for_each_class_and_parent_value():
    model = manual(("humidity", "wind")).fit(sample("tennis"), quiet())
    (graph,) = views_of(model)[0].build(viewer_of(model, quiet(), None, None, {}))
    assert (graph.names[0], graph.arcs) == ("play", [(3, 4)])
    assert graph.node_table(4).text().splitlines()[:4] == [
        "P(wind | play, humidity)",
        "The probability of each value of wind. The option prior_count was added to every count.",
        "play  humidity   true  false",
        "yes   high      0.400  0.600",
    ]


@pytest.mark.parametrize("parents", [(9,), (-1,), (0,), (1, 1)])
def test_a_stored_network_with_wrong_arcs_is_refused(parents):
    model = manual().fit(sample("tennis"), quiet())
    with pytest.raises(KauriError):
        replace(model, nodes=(Node(parents, np.ones((2, 3 ** len(parents), 3))), *model.nodes[1:])).check()


def test_tan_by_the_bayesian_score_joins_what_weka_joins():
    """Weka 3.9.7, TAN -S BAYES, on the contact lenses table. Mutual information finds one of these three pairs."""
    inputs = itertools.product(["young", "middle", "old"], ["myope", "hypermetrope"], ["no", "yes"], ["low", "normal"])
    columns = dict(zip(["age", "sight", "astigmatism", "tears"], zip(*inputs, strict=True), strict=True))
    data = table(**columns, lenses=list("nsnhnsnh" + "nsnhnsnn" + "nnnhnsnn"))
    arcs = BayesNet(score="bayes", prior_count=0.5).fit(data, quiet()).arcs
    assert set(map(frozenset, arcs)) == {frozenset(["tears", name]) for name in ("age", "sight", "astigmatism")}


@pytest.mark.parametrize("search", ["tan", "k2"])
def test_a_search_among_too_many_inputs_is_refused_with_advice_that_works(monkeypatch, search):
    monkeypatch.setattr("algorithms.learners.bayes.network.MOST_SEARCHED", 3)
    data = sample("tennis")
    with pytest.raises(KauriError, match=r"every pair of 4 inputs.*SelectBest"):
        BayesNet(structure=search).fit(data)
    assert Filtered(filters=[SelectBest(k=3)], base=BayesNet(structure=search)).fit(data).inner.facts()["arcs"] <= 2
    assert BayesNet(structure="manual").fit(data).arcs == []
