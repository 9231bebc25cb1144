"""The miner and every learner's pruning, against listing all the rules."""

import itertools
from typing import NamedTuple

import numpy as np
import pytest

from algorithms import CAREN, CBA
from algorithms.core import Attribute, Cancelled, Dataset, stats
from algorithms.learners.rules.association import levels
from algorithms.learners.rules.association.apriori_c import Shortest
from algorithms.learners.rules.association.caren import Improving
from algorithms.learners.rules.association.cba import Pessimistic
from algorithms.learners.rules.association.cmar import Correlated
from algorithms.learners.rules.association.items import Items
from algorithms.learners.rules.association.miner import MiningLimits, Sieve, mine
from algorithms.learners.rules.association.rba import NarrowingSieve
from algorithms.learners.rules.metrics import pessimistic_rate
from algorithms.numerics.binning import Binning
from tests.support import quiet, sample

SEEDS = range(12)


def random_data(seed, numeric=False):
    random = np.random.default_rng(seed)
    rows, labels = random.integers(20, 150), ("a", "b", "c")
    columns = [random.integers(-(seed % 2), random.integers(2, 4), rows) for _ in range(4)]
    columns.append(np.where(random.random(rows) < 0.9, columns[0], 0))
    target = np.where(random.random(rows) < 0.6, (columns[0] + columns[1] * columns[2]) % 3, 0)
    fields = [(Attribute(f"x{place}", "nominal", labels), column) for place, column in enumerate(columns)]
    last = (
        (Attribute("y"), target + random.integers(0, 2, rows))
        if numeric
        else (Attribute("y", "nominal", labels), target)
    )
    return Dataset.of([*fields, last], random.integers(1, 5, rows) / 2 if seed % 3 == 0 else None)


def items_of(data):
    return Items.of(data, Binning.automatic(data, quiet()), 0, quiet())


class Rule(NamedTuple):
    items: tuple
    label: int
    cover: float
    hits: float
    merit: float

    @property
    def rank(self):
        return -self.merit, -self.hits, len(self.items), self.items, self.label


def every_rule(data, items, length):
    masks, rules = [c.holds(data.columns[c.attribute]) for c in items.conditions], {}
    for size in range(length + 1):
        for chosen in itertools.combinations(range(len(items)), size):
            rows = np.logical_and.reduce([np.ones(len(data), bool), *(masks[item] for item in chosen)])
            if cover := data.weights[rows].sum():
                if not data.schema.classes:
                    spread = stats.mean_and_deviation(data.target[rows], data.weights[rows])[1]
                    rules[chosen, 0] = Rule(chosen, 0, cover, cover, -round(spread**2, 10))
                for label in range(len(data.schema.classes)):
                    hits = data.weights[rows & (data.target == label)].sum()
                    rules[chosen, label] = Rule(chosen, label, cover, hits, hits / cover)
    return rules


def below(rule, rules, immediate=False, labels=None):
    sizes = range(len(rule.items) - 1 if immediate else 0, len(rule.items))
    subsets = [subset for size in sizes for subset in itertools.combinations(rule.items, size)]
    return [rules[subset, label] for subset in subsets for label in labels or [rule.label]]


def listed(mined):
    return [
        (tuple(line[line >= 0].tolist()), label)
        for line, label in zip(mined.rules.items, mined.rules.labels, strict=True)
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_miner_and_the_sieves_agree_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(levels, "CANDIDATES_AT_ONCE", 7 if seed % 2 else 1000)
    data = random_data(seed)
    items, limits = items_of(data), MiningLimits(1 + seed % 4, [0.5, 0.2, 0.7][seed % 3], 4 - seed % 3, 10_000)
    rules, totals = every_rule(data, items, limits.max_length), data.class_counts()
    valid = [r for r in rules.values() if r.items and r.hits >= limits.least_hits and r.merit >= limits.least_merit]
    valid.sort(key=lambda rule: rule.rank)
    met = set(valid)

    def new(rule):
        return all(sub.cover > rule.cover and sub.merit < 1 for sub in below(rule, rules))

    def rate(rule):
        return pessimistic_rate(np.array(rule.cover), np.array(rule.cover - rule.hits))

    def cba(rule):
        best = rule.hits == max(rules[rule.items, label].hits for label in range(3))
        return new(rule) and best and all(rate(rule) <= rate(sub) for sub in below(rule, rules, immediate=True))

    def cmar(rule):
        own, wrong = totals[rule.label], rule.cover - rule.hits
        chi2 = stats.chi_square(np.array([[rule.hits, wrong], [own - rule.hits, totals.sum() - own - wrong]]))
        outranked = any(sub in met and sub.rank < rule.rank for sub in below(rule, rules, labels=range(3)))
        return not outranked and rule.merit > own / totals.sum() and chi2 > 3.841

    for sieve, keeps in [
        (Sieve(), new),
        (Pessimistic(), cba),
        (Correlated(totals), cmar),
        (Improving(), lambda rule: all(rule.merit > sub.merit for sub in below(rule, rules))),
        (Shortest(limits.least_merit), lambda rule: new(rule) and met.isdisjoint(below(rule, rules))),
    ]:
        mined, expected = mine(items, limits, sieve, quiet()), list(filter(keeps, valid))
        assert listed(mined) == [(rule.items, rule.label) for rule in expected], sieve
        assert mined.rules.cover.tolist() == [rule.cover for rule in expected] and not mined.hit_rules


@pytest.mark.parametrize("seed", SEEDS)
def test_rules_for_a_number_agree_with_brute_force(seed):
    data = random_data(seed, numeric=True)
    items = items_of(data)
    rules = every_rule(data, items, 3)
    frequent = {key: rule for key, rule in rules.items() if rule.items and rule.cover >= 3}
    expected = {key: r.merit for key, r in frequent.items() if all(r.merit > s.merit for s in below(r, rules, True))}
    mined = mine(items, MiningLimits(3, -np.inf, 3, 10_000), NarrowingSieve(), quiet(), numeric=True)
    assert dict(zip(listed(mined), mined.rules.merit, strict=True)) == pytest.approx(expected, abs=1e-9)


def test_the_bound_keeps_the_best_rules_and_not_the_first():
    items = items_of(sample("vote"))
    whole = mine(items, MiningLimits(5, 0.5, 2, 10_000), Sieve(), quiet())
    bounded = mine(items, MiningLimits(5, 0.5, 2, 40), Sieve(), quiet())
    assert listed(bounded) == listed(whole)[:40] and bounded.found == whole.found > 200
    assert bounded.hit_rules and not whole.hit_rules


def test_a_bound_that_bites_names_its_option():
    run = quiet()
    model = CAREN(min_support=0, max_length=16, max_rules=300).fit(sample("vote"), run)
    assert len(model.rules) == 300 and "Raise max_rules" in run.warnings[0] and run.warnings[0] in model.describe()
    assert "raise max_length" in CBA(max_length=1).fit(sample("tennis")).describe()
    assert "max_" not in CBA().fit(sample("tennis")).describe()


def test_stop_acts_while_mining():
    run, lengths = quiet(), []

    class Stopping(Sieve):
        def extends(self, rules):
            lengths.append(rules.items.shape[1])
            if lengths[-1] == 3:
                run.cancel()
            return super().extends(rules)

    with pytest.raises(Cancelled):
        mine(items_of(sample("soybean")), MiningLimits(1, 0, 30, 80_000), Stopping(), run)
    assert lengths.count(3) == 1 and max(lengths) == 3
