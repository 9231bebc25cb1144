from dataclasses import replace

import numpy as np
import pytest

from algorithms import MLP, KauriError, Run
from algorithms.core.blocks import Blocks, Fold
from algorithms.core.loss_curve import LossesSoFar
from algorithms.learners.functions.mlp.training import Pace, Training
from algorithms.learners.functions.scaled import ScaledRows
from tests.support import mixed, quiet, table
from workbench.views.base.viewer import Viewer
from workbench.views.catalog import views_of


def loss_of(model, data):
    scores = model.predict(data, quiet()).scores
    if data.schema.classes:
        return -data.weights @ np.log(scores[np.arange(len(data)), data.target]) / data.weights.sum()
    return data.weights @ np.square((scores[:, 0] - data.target) / model.scale) / 2 / data.weights.sum()


@pytest.mark.parametrize("task", ["class", "number"])
def test_backpropagation_gives_the_slope_of_the_weighted_loss(task):
    data = mixed(task, rows=20).with_weights(np.arange(1.0, 21))
    training = Training(ScaledRows.of(data, "standard", "MLP", quiet()), [3, 2], [], Pace(0.01, 0.9, 0), quiet())
    start = replace(MLP(hidden=[3, 2], epochs=1).fit(data, quiet()), layers=training.layers())
    training.advance(quiet())
    for depth, gradient in enumerate(training._layer_gradients):
        for place in ((0, 0), (-1, -1)):
            layers = [layer.copy() for layer in start.layers]
            layers[depth][place] += 1e-6
            slope = (loss_of(replace(start, layers=tuple(layers)), data) - loss_of(start, data)) / 1e-6
            assert gradient[0][place] == pytest.approx(slope, abs=1e-5)


def test_a_judging_network_learns_nothing_from_the_rows_that_it_holds_out():
    rows, fold = ScaledRows.of(mixed("number"), "standard", "MLP", quiet()), Fold(np.arange(60), np.arange(60, 90))
    spoilt = replace(rows, target=np.where(np.arange(90) < 60, rows.target, 9))
    first, second = (Training(each, [4], [fold], Pace(0.01, 0.9, 0.3), quiet()) for each in (rows, spoilt))
    for training in (first, second):
        training.advance(quiet())
    assert np.array_equal(first._parameters[1], second._parameters[1])
    assert not np.array_equal(first._parameters[0], second._parameters[0])


def test_without_hidden_units_it_arrives_at_least_squares():
    random = np.random.default_rng(0)
    x, z, noise = random.normal(size=(3, 30))
    data, design = table(x=x, z=z, y=2 * x - z + noise), np.column_stack([np.ones(30), x, z])
    found = MLP(hidden=[], epochs=300, decay=0, rate=0.05).fit(data, quiet()).predict(data, quiet()).decisions
    assert found == pytest.approx(design @ np.linalg.lstsq(design, data.target)[0], abs=1e-3)


def test_it_learns_exclusive_or_with_its_defaults():
    x, z = np.random.default_rng(0).uniform(-1, 1, (2, 400))
    data = table(x=x, z=z, y=np.where(x * z > 0, "same", "other").tolist())
    assert MLP().fit(data.take(slice(300)), quiet()).predict(data.take(slice(300, None)), quiet()).wrong().mean() < 0.1


def test_inner_folds_keep_groups_whole_so_that_copies_are_not_memorised():
    random = np.random.default_rng(0)
    data = table(**{f"x{i}": random.normal(size=40) for i in range(10)}, y=random.choice(["a", "b"], 40).tolist())
    group = np.repeat(np.arange(40), 4)
    copies = replace(data.take(group), row_numbers=np.arange(1, 161))
    by_group, shuffled = (MLP().fit(rows, quiet()) for rows in (replace(copies, blocks=Blocks("group", group)), copies))
    assert by_group.curve.held_out.min() > 0.6 and shuffled.curve.held_out.min() < 0.3
    assert by_group.curve.kept == by_group.curve.held_out.argmin() < shuffled.curve.kept


def test_it_publishes_its_losses_after_each_epoch():
    run, news = Run(), []
    run.listen(news.append)
    model = MLP(epochs=4).fit(mixed(), run)
    assert [len(each.curves[0].training) for each in news if isinstance(each, LossesSoFar)] == [2, 3, 4, 5]
    assert np.array_equal(news[-1].curves[0].training, model.curve.training)


def test_the_diagram_draws_each_weight_between_its_units_in_the_colour_of_its_sign():
    model = MLP(hidden=[], epochs=1).fit(table(a=[1.0, 2, 4], b=[3.0, 1, 2], y=[1.5, 2.5, 4.5]), quiet())
    model = replace(model, layers=(np.array([[9.0, 2, -3]]),))
    (chart,) = views_of(model)[0].build(Viewer(quiet()))
    starts = {series.name: chart.y.text(series.y[0]) for series in chart.series if series.mark == "line"}
    assert starts == {"positive weight": "a", "negative weight": "b"}


def test_a_network_that_is_too_large_is_refused():
    wide = table(**{f"x{i}": [0.0, 1, i] for i in range(3000)}, y=list("aba"))
    with pytest.raises(KauriError, match="limit of 3,000,000"):
        MLP(hidden=[512] * 8).fit(wide, quiet())
