"""Data that breaks a careless solver, for every learner that solves equations."""

import threading

import numpy as np
import pytest

from algorithms import M5, Cubist, FisherDiscriminant, LinearRegression, Logistic
from algorithms.core import Attribute, Cancelled
from tests.learners.functions.plain import exhibits
from tests.support import mixed, quiet, table
from workbench.views.catalog import views_of

CLASSIFIERS = [FisherDiscriminant(), Logistic(ridge=1e-8)]
LEARNERS = [*CLASSIFIERS, LinearRegression(), M5(), M5(leaves="mean"), Cubist(committees=2)]
every_learner = pytest.mark.parametrize("learner", LEARNERS, ids=str)


def data_for(learner):
    (task,) = learner.tasks()
    return mixed(task, rows=200)


def scores(learner, data, new=None):
    """Also looks at everything that the model shows."""
    model = learner.fit(data, quiet())
    found = model.predict(new or data, quiet()).scores
    assert np.isfinite(found).all()
    assert model.explain(new or data, 0, quiet()).scores() == pytest.approx(found[0], rel=1e-9, abs=1e-7)
    texts = [part.text(20) for view in views_of(model) for part in exhibits(model, view.name, data)]
    assert not {"nan", "inf", "-inf"} & {*" ".join([str(model), *texts]).split()}
    return found


def replaced(data, index, column):
    return data.with_fields({index: (data.schema[index], column)})


@every_learner
def test_constant_columns_change_nothing(learner):
    data = data_for(learner)
    constants = [(Attribute("k"), np.full(200, 0.1)), (Attribute("c", "nominal", ("u", "v")), np.zeros(200))]
    assert scores(learner, data.spliced({0: [data.fields()[0], *constants]})) == pytest.approx(scores(learner, data))


@every_learner
def test_collinear_columns_do_no_harm(learner):
    data = data_for(learner)
    size, colour = data.fields()[:2]
    copies = [(Attribute("twice"), 2 * size[1] + 1), (Attribute("hue", "nominal", colour[0].values), colour[1])]
    with_copies, without = scores(learner, data.spliced({0: [size, *copies]})), scores(learner, data)
    # Trees and rules may choose other terms; one equation must not change at all.
    assert np.abs(with_copies - without).mean() < (1e-5 if learner.family == "Functions" else 0.25)


@every_learner
@pytest.mark.parametrize(("shift", "factor"), [(1e12, 1), (0, 1e150), (0, 1e-150)])
def test_the_unit_and_origin_of_an_input_do_not_matter(learner, shift, factor):
    data = data_for(learner)
    whole = np.nan_to_num(data.columns[0] * 100).round()
    moved, expected = replaced(data, 0, whole * factor + shift), scores(learner, replaced(data, 0, whole))
    assert scores(learner, moved) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("learner", LEARNERS[2:], ids=str)
@pytest.mark.parametrize(("shift", "factor"), [(1e12, 1), (0, 1e200), (0, 1e-200)])
def test_the_unit_and_origin_of_the_target_do_not_matter(learner, shift, factor):
    data = data_for(learner)
    whole = (data.target * 100).round() + 10_000
    moved, expected = replaced(data, 5, whole * factor + shift), scores(learner, replaced(data, 5, whole))
    assert (scores(learner, moved) - shift) / factor == pytest.approx(expected, abs=0.1)


@every_learner
def test_a_weight_acts_as_repetition(learner):
    data, times = data_for(learner), np.random.default_rng(0).integers(1, 4, 200)
    repeated = data.take(np.repeat(np.arange(200), times))
    assert scores(learner, data.with_weights(times)) == pytest.approx(scores(learner, repeated, data), abs=1e-6)


@every_learner
def test_more_columns_than_rows_still_finds_the_signal(learner):
    random = np.random.default_rng(0)
    signal = np.tile([-1.0, 1.0], 30)
    inputs = {f"x{i}": signal * (i < 40) + random.normal(size=60) / 2 for i in range(120)}
    data = table(**inputs, y=["a", "b"] * 30 if learner in CLASSIFIERS else signal + random.normal(size=60) / 10)
    found = scores(learner, data.take(slice(30)), data.take(slice(30, None)))
    leaning = found[:, -1] - 0.5 * (learner in CLASSIFIERS)
    assert (np.sign(leaning) == signal[30:]).mean() >= 0.85


@pytest.mark.parametrize("learner", CLASSIFIERS, ids=str)
def test_a_class_with_one_row_is_found(learner):
    data = table(x=[1, 2, 3, 2.5, 3.5, 4, 20], z=[1, 0, 2, 1, 2, 0, 1], y=list("aaabbbc"))
    assert scores(learner, data)[:, 2] == pytest.approx([0] * 6 + [1], abs=1e-4)


@pytest.mark.parametrize("learner", CLASSIFIERS, ids=str)
def test_separable_classes_are_separated(learner):
    data = table(x=[1, 2, 3, 1e4, 1e4 + 1, 1e4 + 2, 2e4, 2e4 + 1], y=list("aaabbbcc"))
    assert scores(learner, data) == pytest.approx(data.class_weights(), abs=1e-4)


@pytest.mark.parametrize("learner", [*CLASSIFIERS, LinearRegression()], ids=str)
def test_a_stop_does_not_wait_for_a_large_decomposition(learner, monkeypatch):
    run, released, waited = quiet(), threading.Event(), []

    def endless(_):
        run.cancel()
        waited.append(not released.wait(5))
        raise Cancelled

    inputs = {f"x{i}": column for i, column in enumerate(np.random.default_rng(0).normal(size=(320, 320)))}
    monkeypatch.setattr(np.linalg, "eigh", endless)
    with pytest.raises(Cancelled):
        learner.fit(table(**inputs, y=["a", "b"] * 160 if learner in CLASSIFIERS else range(320)), run)
    released.set()
    assert not any(waited)


@pytest.mark.parametrize("learner", [Logistic(), LinearRegression(select="m5")], ids=str)
def test_choices_made_from_few_rows_follow_weights_and_ignore_units(learner):
    data, times = data_for(learner).take(slice(30)), np.random.default_rng(0).integers(1, 3, 30)
    weighted = data.with_weights(times)
    expected = scores(learner, weighted)
    assert scores(learner, data.take(np.repeat(np.arange(30), times)), data) == pytest.approx(expected, abs=1e-5)
    assert scores(learner, replaced(weighted, 0, data.columns[0] * 1e9 + 5)) == pytest.approx(expected, abs=1e-5)
