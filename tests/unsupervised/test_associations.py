"""Apriori against brute force, worked figures and Weka's output."""

import itertools
import json
import os
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from algorithms import Apriori, registry
from algorithms.core import Cancelled, KauriError
from algorithms.core.frames import as_training_data
from algorithms.unsupervised.associations import lattice
from kauri_io import load_model, save_model
from tests.support import DATA, quiet, sample
from workbench.cli.main import main
from workbench.views.base.viewer import Viewer
from workbench.views.catalog import views_of

SHOPPING = [
    ["bread", "milk"],
    ["bread", "nappies", "beer", "eggs"],
    ["milk", "nappies", "beer", "cola"],
    ["bread", "milk", "nappies", "beer"],
    ["bread", "milk", "nappies", "cola"],
]


def order_lines(baskets=SHOPPING):
    lines = [(number, item) for number, items in enumerate(baskets) for item in items]
    return pd.DataFrame(lines, columns=["order", "product"])


def of_orders(**options):
    return Apriori(basket="order", item="product", **options)


def tick_table(ticked, unticked):
    products = sorted({item for items in SHOPPING for item in items})
    return pd.DataFrame({each: [ticked if each in items else unticked for items in SHOPPING] for each in products})


def brute_force(baskets, weights, support, confidence):
    counts = {}
    for items, weight in zip(baskets, weights, strict=True):
        for size in range(len(items) + 1):
            for part in itertools.combinations(items, size):
                counts[frozenset(part)] = counts.get(frozenset(part), 0) + int(weight)
    sets = {items: count for items, count in counts.items() if count >= support * counts[frozenset()]}
    rules = {}
    for both, left in itertools.product(sets, sets):
        if left and left < both and (own := Fraction(sets[both], sets[left])) >= confidence:
            shorter = [Fraction(sets[part | (both - left)], sets[part]) for part in sets if part < left]
            rules[left, both - left] = sets[both], max(shorter) >= own
    del sets[frozenset()]
    return sets, rules


def found_by(model):
    sets = {frozenset(each["items"]): each["count"] for each in model.frequent_sets().to_dict("records")}
    rules = {
        (frozenset(each["left"]), frozenset(each["right"])): (each["count"], each["adds_nothing"])
        for each in model.rules().to_dict("records")
    }
    assert (len(sets), len(rules)) == (model.facts()["itemsets"], model.facts()["found"])
    return sets, rules


@pytest.mark.parametrize("seed", range(12))
def test_a_weighted_table_with_missing_values_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(lattice, "SETS_AT_ONCE", 7)
    monkeypatch.setattr(lattice, "RULES_AT_ONCE", 50)
    random = np.random.default_rng(seed)
    cells = random.choice(np.array(["p", "q", None]), (random.integers(20, 90), 6), p=[0.65, 0.25, 0.1])
    weights = random.integers(0, 4, len(cells)) if seed % 2 else np.ones(len(cells))
    support, confidence = Fraction(1 + seed % 4, 20), Fraction(seed % 6, 5)
    data = as_training_data(pd.DataFrame(cells, columns=list("abcdef")), quiet(), None).with_weights(weights)
    model = Apriori(min_support=float(support), min_confidence=float(confidence)).fit(data, quiet())
    baskets = [[f"{name} = {cell}" for name, cell in zip("abcdef", row, strict=True) if cell] for row in cells]
    assert found_by(model) == brute_force(baskets, weights, support, confidence)
    ranks = list(zip(model.metrics.confidence, model.metrics.hits, strict=True))
    assert ranks == sorted(ranks, reverse=True)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_order_lines_with_repeats_agree_with_brute_force(seed):
    random = np.random.default_rng(seed)
    baskets = [random.integers(100, 107, random.integers(1, 9)).tolist() for _ in range(70)]
    model = of_orders(min_support=0.05, min_confidence=0.5).fit(order_lines(baskets).sample(frac=1, random_state=0))
    distinct = [set(map(str, items)) for items in baskets]
    assert found_by(model) == brute_force(distinct, [1] * 70, Fraction(1, 20), Fraction(1, 2))


def test_the_measures_of_a_worked_rule():
    rules = of_orders(min_support=0.6, min_confidence=0.7).fit(order_lines()).rules()
    assert (rules.left[0], rules.right[0], rules.conviction[0]) == (["beer"], ["nappies"], np.inf)
    (rule,) = [each for each in rules.to_dict("records") if each["right"] == ["beer"]]
    figures = [rule[name] for name in ("count", "support", "confidence", "lift", "leverage", "conviction")]
    assert figures == pytest.approx([3, 0.6, 0.75, 1.25, 0.12, 1.6])


@pytest.mark.parametrize("marks", [(1, 0), (1, None), ("yes", "no"), ("t", None), (True, False), ("X", None)])
def test_a_table_of_ticks_gives_what_its_order_lines_give(marks):
    options = {"min_support": 0.4, "min_confidence": 0.6}
    assert found_by(Apriori(**options).fit(tick_table(*marks))) == found_by(of_orders(**options).fit(order_lines()))


def test_not_bought_is_an_item_only_on_request_but_a_vote_against_always_is():
    assert "eggs = no" in Apriori(unticked="item").fit(tick_table("yes", "no")).item_names
    assert "eggs = 0" in Apriori(unticked="item").fit(tick_table(1, 0)).item_names
    assert "physician-fee-freeze = n" in Apriori().fit(sample("vote")).item_names


def test_quantities_are_ticks_beside_an_attribute_of_another_kind():
    frame = pd.DataFrame({"tea": [2, 1, 0, 0, 0, 0], "jam": [1, 3, 0, 0, 0, 0], "oil": [0] * 5 + [1]})
    model = Apriori(min_support=0.3).fit(frame.assign(shop=list("nnssss")))
    assert model.item_names == ("tea", "jam", "shop = n", "shop = s")


def test_numbers_are_cut_into_bins_of_equal_frequency():
    frame = pd.DataFrame({"weight": np.arange(9) + 0.5, "size": list("sssmmmlll")})
    rules = found_by(Apriori(min_support=0.3).fit(frame))[1]
    assert rules[frozenset(["3 < weight <= 6"]), frozenset(["size = m"])] == (3, False)
    assert len(rules) == 6


def test_wekas_scheme_gives_wekas_levels_and_best_rule_on_vote():
    scheme = "weka.associations.Apriori -N 10 -T 0 -C 0.9 -D 0.05 -U 1.0 -M 0.1 -S -1.0 -c -1"
    facts = registry.parse(scheme, Apriori).fit(sample("vote")).facts()
    assert (facts["min_support"], facts["levels"], facts["rules"][0]["count"]) == (0.45, [20, 17, 6, 1], 219)
    assert registry.parse("Apriori -U 0.3 -M 0.3 -Z", Apriori) == Apriori(min_support=0.3, unticked="ignore")
    with pytest.raises(KauriError, match="Remove -T and -C"):
        registry.parse("Apriori -T 1", Apriori)


@pytest.mark.parametrize("bound", ["max_sets", "max_rules"])
def test_a_bound_leaves_a_complete_result_of_shorter_rules_and_names_its_option(bound):
    model = Apriori(min_support=0.2, **{bound: 1500}).fit(sample("vote"), run := quiet())
    assert bound in run.warnings[0] and run.warnings[0] in model.describe()
    assert found_by(model) == found_by(Apriori(min_support=0.2, max_length=model.sizes.max()).fit(sample("vote")))
    with pytest.raises(KauriError, match=bound):
        Apriori(min_support=0.2, **{bound: 2}).fit(sample("vote"))


@pytest.mark.parametrize(
    ("method", "frame", "words"),
    [
        (Apriori(basket="order"), order_lines(), "Name the item"),
        (Apriori(basket="order", item="order"), order_lines(), "different"),
        (Apriori(basket="order", item="prodcut"), order_lines(), 'mean "product"'),
        (of_orders(), order_lines([["tea"], ["jam"]]), "only one"),
        (Apriori(), order_lines()[["product"]], "two attributes"),
    ],
)
def test_bad_input_gets_a_clear_message(method, frame, words):
    with pytest.raises(KauriError, match=words):
        method.fit(frame, quiet())


def test_without_rules_it_says_what_to_lower():
    frame = order_lines([["tea", "jam"], ["tea"], ["jam"]] * 5)
    assert of_orders().fit(frame, run := quiet()).headline() == "0 rules"
    assert "50.0%" in run.warnings[-1] and "min_confidence=0.3" in run.warnings[-1]
    model = of_orders(min_support=0.9).fit(frame, run := quiet())
    assert "lower min_support" in run.warnings[-1]
    assert [len(view.build(Viewer(run))[0].table()) for view in views_of(model)] == [0, 0, 0]


def test_a_stop_acts_while_rules_are_made(monkeypatch):
    run, rules = quiet(), lattice.Lattice.rules

    def stopping(*arguments):
        run.cancel()
        rules(*arguments)
        pytest.fail("it went on")

    monkeypatch.setattr(lattice.Lattice, "rules", stopping)
    with pytest.raises(Cancelled):
        Apriori(min_support=0.3).fit(sample("vote"), run)


def test_a_stored_model_still_holds_its_rules_and_a_damaged_one_is_refused():
    path = DATA / "models" / "apriori.kauri"
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_model(of_orders(min_support=0.4, min_confidence=0.6).fit(order_lines()), path)
    model = load_model(path)
    assert found_by(model) == brute_force(SHOPPING, [1] * 5, Fraction(2, 5), Fraction(3, 5))
    with pytest.raises(KauriError):
        replace(model, left=model.left + 100).check()


def test_the_command_reads_order_lines(tmp_path, capsys):
    order_lines().to_csv(tmp_path / "orders.csv", index=False)
    method = "Apriori(min_support=0.6, min_confidence=0.7)"
    command = ["associate", str(tmp_path / "orders.csv"), "--method", method, "--basket", "order", "--item", "product"]
    assert main([*command, "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["itemsets"], record["found"]) == (8, 8)
    assert [record["rules"][0][name] for name in ("count", "confidence", "lift")] == [3, 1, 1.25]
    assert main([*command, "--view", "Rules", "--set", "Hide rules that add nothing=true"]) == 0
    assert "2 of 8 rules" in capsys.readouterr().out


def test_items_with_a_comma_in_their_name_can_be_told_apart():
    lines = order_lines().replace({"product": {"bread": "bread, white"}})
    model = Apriori(basket="order", item="product", min_support=0.6).fit(lines, quiet())
    pairs = model.texts(np.flatnonzero(model.sizes == 2))
    assert {"bread, white", "milk"} in [set(text.split(" + ")) for text in pairs]
