"""Gradient boosting and the additive model, against slow obvious versions and data whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import Additive, GradientBoosting, KauriError
from algorithms.core import Attribute, Dataset
from algorithms.core.blocks import Blocks
from tests.support import mixed, quiet, table

both = pytest.mark.parametrize("learner", [GradientBoosting(leaves=4), Additive()], ids=lambda learner: learner.name)


def fit(learner, data, jobs=1):
    """A target with just two numbers stays a number."""
    target = replace(data.schema.target, settled=True), data.target
    return learner.fit(data.with_fields({data.schema.target_index: target}), quiet(jobs=jobs))


def scores(model, data):
    return model.predict(data, quiet()).scores


def yes_or_no(marks):
    return np.where(marks, "yes", "no").tolist()


@pytest.mark.parametrize("task", ["number", "class"])
def test_rounds_equal_newton_steps_worked_out_slowly(task):
    """One input with two values leaves the trees no choice."""
    random = np.random.default_rng(0)
    x, weights = np.repeat([0.0, 1.0], 100), random.integers(1, 4, 200)
    y = 5 * x + random.normal(size=200) if task == "number" else 1.0 * (random.random(200) < 0.1 + 0.8 * x)
    y[0] = 0
    data = table(weights, x=x, y=y if task == "number" else yes_or_no(y))
    if task == "number":
        score = np.full(200, np.average(y, weights=weights))
    else:
        score = np.full(200, np.log((weights @ y + 0.5) / (weights @ (1 - y) + 0.5)))
    answer = (lambda s: s) if task == "number" else (lambda s: 1 / (1 + np.exp(-s)))
    for _ in range(3):
        errors = y - answer(score)
        curvature = np.ones(200) if task == "number" else answer(score) * (1 - answer(score))
        for leaf in (x == 0, x == 1):
            score[leaf] += 0.3 * (weights * errors)[leaf].sum() / ((weights * curvature)[leaf].sum() + 2)
    model = fit(GradientBoosting(rounds=3, rate=0.3, leaves=2, bags=1), data)
    assert scores(model, data)[:, -1] == pytest.approx(answer(score))


def test_the_trees_in_their_usual_form_add_up_to_the_model():
    data, new = mixed("number", 200), mixed("number", seed=1, nulls=0.3)
    model = fit(GradientBoosting(rounds=8, bags=2), data)
    total = model.start + sum(tree.mix(new, values, quiet()) for tree, values in map(model.tree, range(16)))
    assert model.loss.answers(total) == pytest.approx(scores(model, new))


@both
@pytest.mark.parametrize(("task", "direction"), [("number", 1), ("class", -1)])
def test_monotone_holds_against_the_data(learner, task, direction):
    random = np.random.default_rng(1)
    x, other = random.uniform(0, 6, (2, 400))
    y = direction * (x + 3 * np.sin(2 * x) * (other > 2)) + random.normal(size=400) / 3
    order = np.argsort(y)  # so that "yes" is the second class
    data = table(x=x[order], other=other[order], y=y[order] if task == "number" else yes_or_no(y[order] > y.mean()))
    grid = table(x=np.tile(np.linspace(-1, 7, 90), 7), other=np.arange(7).repeat(90))

    def steps(model):
        return direction * np.diff(scores(model, grid)[:, -1].reshape(7, 90))

    assert steps(fit(learner, data)).min() < -1e-3
    bound = steps(fit(replace(learner, monotone={"x": direction}), data))
    assert bound.min() >= -1e-12 and bound.sum(axis=1).min() > 0.5


@both
def test_monotone_refuses_labels_and_three_classes(learner):
    with pytest.raises(KauriError, match='"colour" is not one'):
        fit(replace(learner, monotone={"colour": 1}), mixed("number"))
    with pytest.raises(KauriError, match="two classes"):
        fit(replace(learner, monotone={"size": 1}), mixed())


@both
@pytest.mark.parametrize("level", [0, 10, 30])
def test_missing_values_get_what_they_had_in_training(learner, level):
    x = np.tile([1, 2, 3, 4, np.nan], 40)
    model = fit(learner, table(x=x, y=np.where(np.isnan(x), level, 10 * (x > 2))))
    assert scores(model, table(x=[1, 4, None]))[:, 0] == pytest.approx([0, 10, level], abs=0.5)


@both
def test_weights_settle_rows_that_disagree(learner):
    data = table([9, 1, 1, 9] * 50, x=[0, 0, 1, 1] * 50, y=[0, 10, 0, 10] * 50)
    assert scores(fit(learner, data), table(x=[0, 1]))[:, 0] == pytest.approx([1, 9], abs=0.3)


@both
@pytest.mark.parametrize("task", ["class", "number"])
def test_terms_add_up_to_the_prediction(learner, task):
    model, new = fit(learner, mixed(task, 150)), mixed(task, 8, seed=1, nulls=0.3)
    explained = [model.explain(new, row, quiet()) for row in range(8)]
    assert np.array([each.scores() for each in explained]) == pytest.approx(scores(model, new))
    assert all(len(each.terms) > 2 for each in explained)


def test_a_known_additive_function_is_recovered():
    random = np.random.default_rng(2)
    a, b, noise = random.uniform(-2, 2, (3, 1500))
    label = random.choice(["p", "q"], 1500)
    truths = {"a": np.sin(2 * a), "b": b**2, "label": 1.0 * (label == "p")}
    data = table(a=a, b=b, noise=noise, label=label.tolist(), y=sum(truths.values()) + random.normal(size=1500) / 4)
    model = fit(Additive(), data)
    assert [model.title_of(term) for term in model.terms[:3]] == ["b", "a", "label"]
    for term in model.terms:
        found = model.loss.unit * term.values[term.grid.cells(model.bins.by_column(data, quiet())), 0]
        truth = truths.get(model.title_of(term), 0 * noise)
        assert np.abs(found - (truth - truth.mean())).mean() < 0.05


@pytest.mark.parametrize("own_effect", [0, 1])
def test_a_pair_is_found_even_if_its_inputs_tell_nothing_alone(own_effect):
    a, b, c = np.indices((6, 6, 12)).reshape(3, -1) - 2.5
    data = table(a=a, b=b, c=c, y=np.sign(a * b) + own_effect * c)
    model = fit(Additive(), data)
    assert "a × b" in [model.title_of(term) for term in model.terms[:2]]
    assert np.abs(scores(model, data)[:, 0] - data.target).mean() < 0.1
    assert fit(Additive(pairs=0), data).facts()["pairs"] == 0


@both
def test_noise_scores_at_the_baseline(learner):
    random = np.random.default_rng(3)
    data = table(**{f"x{i}": random.normal(size=2400) for i in range(8)}, y=yes_or_no(random.random(2400) < 0.5))
    new = data.take(np.arange(400, 2400))
    chances = scores(fit(learner, data.take(np.arange(400))), new)[np.arange(2000), new.target]
    assert -np.log(chances).mean() < 1.02 * np.log(2)


@both
def test_jobs_do_not_matter_where_threads_are_used(learner):
    data = mixed(rows=1200)  # three classes in five bags pass the size from which bags get threads
    assert np.array_equal(scores(fit(learner, data), data), scores(fit(learner, data, jobs=3), data))


@both
def test_a_class_with_one_row(learner):
    data = table(x=[*range(60), 30], y=["a"] * 30 + ["b"] * 30 + ["lone"])
    predictions = fit(learner, data).predict(table(x=[5, 55]), quiet())
    assert predictions.predicted == ["a", "b"] and (predictions.scores > 0).all()


@pytest.mark.parametrize("learner", [GradientBoosting(rounds=20, rate=0.5, bags=1), Additive()], ids=str)
def test_two_hundred_classes(learner):
    codes = np.arange(400) % 200
    data = table(half=codes // 100, y=[f"class {code}" for code in codes])
    assert scores(fit(learner, data), table(half=[0, 1]))[:, :100].sum(axis=1) == pytest.approx([1, 0], abs=0.2)


@pytest.mark.parametrize("learner, most_rounds", [(GradientBoosting(leaves=4, bags=1), 500), (Additive(pairs=0), 150)])
def test_many_classes_that_never_stop_gaining_get_few_rounds_and_are_still_learnt(learner, most_rounds):
    codes = np.arange(360) % 120
    data = table(tens=codes // 10, ones=codes % 10, y=[f"class {code}" for code in codes])
    model = fit(learner, data)
    assert len(model.curves[0].training) <= most_rounds + 1
    assert scores(model, data)[np.arange(360), codes].mean() > 0.6


@both
def test_ten_thousand_labels(learner):
    label = Attribute("label", "nominal", ("common", *(f"rare {number}" for number in range(10_000))))
    codes = np.append(np.zeros(2000, int), 1 + np.arange(20_000) // 2)
    data = Dataset.of([(label, codes), (Attribute("y"), np.where(codes, 1.0, 9.0))])
    model = fit(learner, data)
    assert scores(model, table(label=["rare 9999", "common"]))[:, 0] == pytest.approx([1, 9], abs=0.2)


@both
def test_columns_without_any_value(learner):
    alone = fit(learner, table(empty=[None] * 40, y=[1, 3] * 20))
    assert not alone.uses() and scores(alone, table(empty=[7]))[0, 0] == pytest.approx(2, abs=0.05)
    beside = fit(learner, table(empty=[None] * 40, x=[0, 1] * 20, y=[1, 3] * 20))
    assert list(beside.uses()) == [1]


@both
def test_by_group_it_does_not_learn_the_groups_by_heart(learner):
    random, groups = np.random.default_rng(4), np.arange(600) // 10
    data = table(x=random.normal(size=60)[groups], y=random.normal(size=60)[groups])

    def explained(rows):
        return 1 - np.var(scores(fit(learner, rows), data)[:, 0] - data.target) / np.var(data.target)

    assert explained(replace(data, blocks=Blocks("group", groups))) < explained(data) - 0.25


@both
def test_by_time_it_still_learns_from_the_latest_rows(learner):
    kinds = ["a", "b"] * 135 + ["new"] * 30
    data = table(kind=kinds, y=[{"a": 0, "b": 10, "new": 30}[kind] for kind in kinds])
    model = fit(learner, replace(data, blocks=Blocks("time", np.arange(300))))
    assert scores(model, table(kind=["a", "b", "new"]))[:, 0] == pytest.approx([0, 10, 30], abs=3)
