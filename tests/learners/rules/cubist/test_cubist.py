from dataclasses import replace

import numpy as np
import pytest

from algorithms import Composite, Cubist, evaluate
from algorithms.core.conditions import Condition
from algorithms.learners.rules.cubist import learner as cubist
from algorithms.learners.rules.cubist.simplify import Simplifier
from tests.learners.functions.plain import exhibits, view_columns
from tests.support import mixed, quiet, sample, table


def answers(model, data):
    return model.predict(data, quiet()).scores[:, 0]


def wavy(rows=600, seed=0):
    x, z, w = np.random.default_rng(seed).uniform(-2, 2, (3, rows))
    return table(x=x, z=z, w=w, y=np.sin(2 * x) + z * w + np.random.default_rng(seed + 1).normal(size=rows) / 4)


@pytest.mark.parametrize(
    ("name", "learner", "peer"),
    [
        ("cpu", Cubist(), 65.031),
        ("auto", Cubist(), 3.0767),
        ("auto", Cubist(neighbors=5), 2.8620),
        ("auto", Cubist(committees=10), 2.8977),
    ],
    ids=str,
)
def test_is_level_with_the_original_or_ahead(name, learner, peer):
    assert evaluate(learner, sample(name), quiet(jobs=1)).measures.rmse < 1.03 * peer


def test_rules_rise_by_mean_and_terms_fall_by_contribution():
    data = wavy()
    model = Cubist().fit(data, quiet())
    (rules,) = exhibits(model, "Rules")
    columns = view_columns(model, "Rules")
    assert len(rules) > 3 and columns["Mean"] == sorted(columns["Mean"])
    for rule in range(len(rules)):
        covered = data.target[rules.pick(rule)(data)]
        assert (columns["Rows"][rule], columns["Mean"][rule]) == pytest.approx((len(covered), covered.mean()))
        assert model.members[0].ranges[rule].tolist() == [covered.min(), covered.max()]
        equation = view_columns(model, "Equations", Rule=rule)
        deviations = [data.columns[data.schema.index(name)].std() for name in equation["Term"][1:]]
        assert (np.diff(np.abs(equation["Coefficient"][1:]) * deviations) <= 0).all()


def test_a_row_gets_the_mean_of_its_rules_each_clipped_to_its_range():
    model, new = Cubist().fit(wavy(), quiet()), wavy(seed=5)
    new = new.with_fields({1: (new.schema[1], 2 * new.columns[1])})
    (member,) = model.members
    raw = np.zeros((len(member), len(new)))
    for rule in range(len(member)):
        equation = view_columns(model, "Equations", Rule=rule)
        inputs = [np.ones(len(new)), *(new.columns[new.schema.index(name)] for name in equation["Term"][1:])]
        raw[rule] = np.dot(equation["Coefficient"], inputs)
    low, high = member.ranges.T[:, :, None]
    clipped = np.clip(raw, low - (high - low) / 20, high + (high - low) / 20)
    met = np.array([member.rules.covers(rule, new) for rule in range(len(member))])
    assert met.sum(axis=0).max() > 1 and (clipped != raw)[met].any()
    assert answers(model, new) == pytest.approx((clipped * met).sum(axis=0) / met.sum(axis=0))


def test_a_row_that_meets_no_rule_gets_the_mean():
    data = wavy()
    model = Cubist().fit(data, quiet())
    (member,) = model.members
    nowhere = tuple(replace(condition, low=100.0, high=np.inf) for condition in member.rules.conditions)
    model = replace(model, members=(replace(member, rules=replace(member.rules, conditions=nowhere)),))
    assert answers(model, data) == pytest.approx(data.target.mean())
    assert model.explain(data, 0, quiet()).scores() == pytest.approx(data.target.mean())


def test_a_target_that_is_never_negative_is_not_predicted_so():
    model = Cubist().fit(table(x=range(20), y=range(0, 40, 2)), quiet())
    assert answers(model, table(x=[-50, 7, 90], y=[0, 0, 0])) == pytest.approx([0, 14, 38 + 1.9])


def test_each_member_learns_what_makes_up_for_the_last(monkeypatch):
    data, targets, member = wavy(), [], cubist._member

    def spy(builder, filled, order, target, *rest):
        targets.append(target)
        return member(builder, filled, order, target, *rest)

    monkeypatch.setattr(cubist, "_member", spy)
    model = Cubist(committees=3).fit(data, quiet())
    alone = [answers(replace(model, members=(one,)), data) for one in model.members]
    assert np.array(targets) == pytest.approx(np.array([data.target, *(2 * data.target - p for p in alone[:2])]))
    assert answers(model, data) == pytest.approx(np.mean(alone, axis=0))


def test_neighbours_are_those_of_composite():
    data, new = mixed("number"), mixed("number", seed=1)
    model = Cubist(neighbors=4).fit(data, quiet())
    assert model.keeps_rows
    assert answers(model, new) == pytest.approx(answers(Composite(base=Cubist(), k=4).fit(data, quiet()), new))
    assert model.explain(new, 0, quiet()).scores() == pytest.approx(answers(model, new)[:1])


def test_needless_conditions_and_rules_are_dropped():
    data = table(x=[0, 0, 1, 1] * 5, z=[0, 1, 0, 1] * 5, y=[1, 1, 9, 9] * 5)
    flat = Cubist().fit(table(x=[0, 1], z=[0, 1], y=[0.5, 0.5]), quiet()).members[0].equations.take(np.zeros(3, int))
    equations = replace(flat, averages=np.array([1.0, 1, 9]))
    low_x = Condition(0, high=0.5)
    leaves = [[low_x, Condition(1, high=0.5)], [low_x, Condition(1, low=0.5)], [Condition(0, low=0.5)]]
    simplifier = Simplifier(data, data.target, quiet())
    for leaf, conditions in enumerate(leaves):
        inside = np.all([c.holds(data.columns[c.attribute]) for c in conditions], axis=0)
        simplifier.add_leaf(conditions, np.flatnonzero(inside), equations.take(np.array([leaf])), 1)
    assert list(simplifier.rule_set(equations).rules.sentences(data.schema)) == ["x <= 0.5", "x > 0.5"]


def test_splitting_on_residuals_finds_a_bend_under_a_steep_trend():
    x, z = np.random.default_rng(0).uniform(-1, 1, (2, 400))
    model = Cubist().fit(table(x=x, z=z, y=10 * x + np.abs(z)), quiet())
    usage = view_columns(model, "Usage")
    assert usage["Attribute"] == ["z", "x"] and usage["In conditions"] == pytest.approx([1, 0])


@pytest.mark.parametrize("most", [1, 3, 8])
def test_max_rules_bounds_the_rules(most):
    assert most // 3 <= Cubist(max_rules=most).fit(wavy(), quiet()).facts()["rules"] <= most
