import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from algorithms import RIPPER
from algorithms.core.blocks import Blocks
from algorithms.core.conditions import Condition
from algorithms.learners.rules.ripper.description_length import Coding
from algorithms.learners.rules.ripper.growing import RuleGrower
from tests.support import mixed, quiet, sample, table
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of


def every_condition(data, rows):
    for index in data.schema.inputs:
        values = np.unique(data.columns[index][rows & data.known(index)]).tolist()
        if data.schema[index].is_nominal:
            yield from (Condition(index, (value,)) for value in values)
        else:
            for low, high in itertools.pairwise(values):
                yield from (Condition(index, high=(low + high) / 2), Condition(index, low=(low + high) / 2))


@pytest.mark.parametrize("label", [0, 1, 2])
def test_each_condition_has_the_highest_gain_of_all(label):
    data = mixed(rows=90, seed=label)
    data = data.with_weights(np.random.default_rng(0).integers(1, 4, len(data)) / 2)
    grower, rows = RuleGrower(data, 2, None, quiet()), np.ones(len(data), bool)
    grower.aim_at(label)
    history = grower.rule(rows, ~rows, "built").history

    def gain(condition):
        kept = rows & condition.holds(data.columns[condition.attribute])
        (p, t), (P, T) = ((data.weights[r & (data.target == label)].sum(), data.weights[r].sum()) for r in (kept, rows))
        return p * (math.log2((p + 1) / (t + 1)) - math.log2((P + 1) / (T + 1))) if p >= 2 else 0

    for condition, shown in zip(history.grown, history.gains, strict=True):
        assert gain(condition) == pytest.approx(max(map(gain, every_condition(data, rows)))) == shown
        rows = rows & condition.holds(data.columns[condition.attribute])
    assert max(map(gain, every_condition(data, rows)), default=0) < 1e-6


def test_a_rule_hidden_in_noise_is_found_and_pruned_to_its_two_conditions():
    random = np.random.default_rng(0)
    (a, b), noise = random.choice(list("uv"), (2, 1500)).tolist(), random.normal(size=1500)
    hit = (np.array(a) == "u") & (np.array(b) == "v")
    y = np.where(hit ^ (random.random(1500) < 0.1), "yes", "no").tolist()
    model = RIPPER().fit(table(a=a, b=b, noise=noise, y=y), quiet())
    assert [set(text.split(" and ")) for text in model.rules.sentences(model.schema)] == [{"a = u", "b = v"}]
    assert not len(RIPPER().fit(table(a=a, b=b, noise=noise, y=random.permutation(y).tolist()), quiet()).rules)


def test_the_bits_of_a_rule_and_of_its_errors():
    coding = Coding(conditions=8, positives=4, total=15)
    assert coding.rule_bits(2) == pytest.approx((1 + 2 * 2 + 6 * math.log2(4 / 3)) / 2)
    assert coding.error_bits(hits=4, cover=4) == pytest.approx(4)


@pytest.mark.parametrize("kind", ["group", "time"])
def test_the_pruning_rows_follow_groups_and_times(kind):
    keys = np.arange(120) // 10
    data = replace(mixed(rows=120), blocks=Blocks(kind, keys))
    growing, pruning = RuleGrower(data, 2, 3, quiet()).split(keys != 3)
    assert pruning.any() and not set(keys[growing]) & set(keys[pruning]) and not (growing | pruning)[keys == 3].any()
    assert kind == "group" or keys[growing].max() < keys[pruning].min()


def test_the_view_steps_through_growing_to_the_pruned_rule():
    model = RIPPER().fit(sample("vote"), quiet())
    view = next(view for view in views_of(model) if view.name == "Growing")
    (first,), (last,) = (view.build(viewer_of(model, quiet(), None, None, chosen)) for chosen in ({"Step": 1}, {}))
    assert len(first) == 2 and first.columns[0].cell(1) == "physician-fee-freeze = y"
    kept = " ".join(last.columns[0].values[1 : last.highlight[0] + 1])
    assert kept == model.rules.sentences(model.schema)[0]
    assert last.columns[-1].values[last.highlight[0]] == last.columns[-1].values[1:].max()
