"""Ranges hold as many true values as they promise, and are wider where the errors are."""

import json

import numpy as np
import pytest

from algorithms import (
    CART,
    KNN,
    Filtered,
    KauriError,
    LinearRegression,
    LogTarget,
    SelectBest,
    Tuned,
    WithRange,
    ZeroR,
    evaluate,
)
from algorithms.meta.wrappers.adding_ranges import EARLIEST, with_ranges_added
from kauri_io import load_model, save_model, write
from tests.support import quiet, table
from workbench.cli.main import main


def noisy(rows, seed=0):
    """The noise is five times as large where `risky` is 1, which the prediction does not show."""
    random = np.random.default_rng(seed)
    x, risky = random.normal(size=rows), random.integers(0, 2, rows)
    return table(x=x, risky=risky, y=3 * x + (1 + 4 * risky) * random.normal(size=rows))


def test_the_margin_is_the_conformal_quantile_of_the_held_out_errors():
    """With 5 rows, each is predicted by the mean of the others: errors 5, 3.75, 2.5, 1.25 and 12.5."""
    data = table(x=[0] * 5, y=[100.0, 101, 102, 103, 114])
    predictions = WithRange(base=ZeroR(), coverage=0.6).fit(data, quiet()).predict(data, quiet())
    assert (predictions.low[0], predictions.high[0]) == pytest.approx((99, 109))  # the 4th, since 0.6 * 6 = 3.6
    assert predictions.coverage == pytest.approx(0.8)
    run = quiet()
    assert WithRange(base=ZeroR()).fit(data, run).predict(data, quiet()).high[0] == pytest.approx(116.5)
    assert any("too narrow" in warning for warning in run.warnings)


def test_ranges_cover_both_kinds_of_row_and_survive_saving(tmp_path):
    save_model(WithRange(base=LinearRegression()).fit(noisy(1500), quiet()), tmp_path / "m.kauri")
    new = noisy(4000, seed=1)
    predictions, risky = load_model(tmp_path / "m.kauri").predict(new, quiet()), new.columns[1] == 1
    assert 0.88 < predictions.coverage < 0.93
    assert all(0.85 < predictions.take(rows).coverage < 0.96 for rows in (risky, ~risky))
    widths = predictions.high - predictions.low
    assert 3.5 < widths[risky].mean() / widths[~risky].mean() < 6


def test_errors_are_held_out_by_group():
    """A neighbour from the same group is almost exact, but new groups are far off."""

    def groups(seed):
        x, y = np.repeat(np.random.default_rng(seed).normal(size=(2, 150)), 3, axis=1)
        return table(g=[f"g{i // 3}" for i in range(450)], x=x, y=y)

    model = WithRange(base=KNN(k=1)).fit(groups(0), quiet(), group="g")
    assert model.predict(groups(1), quiet()).coverage > 0.82


def test_a_step_that_reads_the_target_hides_no_errors():
    def noise(rows, seed):
        return table(**{f"c{i}": cells for i, cells in enumerate(np.random.default_rng(seed).normal(size=(30, rows)))})

    inside = Filtered(filters=[SelectBest(k=3)], base=WithRange(base=LinearRegression()))
    outside = WithRange(base=Filtered(filters=[SelectBest(k=3)], base=LinearRegression()))
    first, second = (each.fit(noise(40, 0), quiet()).predict(noise(9, 1), quiet()) for each in (inside, outside))
    assert first.high == pytest.approx(second.high)


def test_a_range_inside_log_target_is_in_the_targets_units():
    x, noise = np.random.default_rng(0).normal(size=(2, 90))
    data = table(x=x, y=1000 * np.exp(x + noise / 3))
    assert (
        0.85 < LogTarget(base=WithRange(base=LinearRegression())).fit(data, quiet()).predict(data, quiet()).coverage < 1
    )


def test_a_tuned_model_keeps_the_ranges_of_its_base():
    learner = Tuned(base=WithRange(base=ZeroR()), grid={"coverage": [0.8]}, folds=2)
    assert learner.fit(noisy(60), quiet()).predict(noisy(300, seed=1), quiet()).coverage == pytest.approx(0.8, abs=0.12)


def test_added_ranges_change_no_prediction_and_are_judged_on_other_rows():
    before = evaluate(CART(pruning="none"), noisy(600), quiet(), cv=3)
    after = with_ranges_added(before, 0.9, quiet())
    assert after.model.base is before.model and after.learner == WithRange(base=CART(pruning="none"))
    assert np.array_equal(after.predictions.decisions, before.predictions.decisions)
    assert 0.86 < after.predictions.coverage < 0.94
    assert 0.86 < after.model.predict(noisy(2000, seed=1), quiet()).coverage < 0.95
    with pytest.raises(KauriError, match="has not seen"):
        with_ranges_added(evaluate(CART(), noisy(50), quiet(), training=True), 0.9, quiet())


def test_by_time_an_added_range_comes_from_earlier_errors_only():
    data = table(when=np.arange(90.0), y=np.arange(90.0) ** 3)
    after = with_ranges_added(evaluate(ZeroR(), data, quiet(), time="when"), 0.9, quiet())
    assert np.isnan(after.predictions.low[0]) and EARLIEST in after.warnings
    assert after.predictions.coverage < 0.3  # the errors keep growing, and the figure admits it


def test_the_command_line_gives_coverage_low_and_high(tmp_path, capsys):
    write(noisy(60), file := str(tmp_path / "d.csv"))
    scored = tmp_path / "p.csv"
    main(
        ["evaluate", file, "--learner", "WithRange(base=ZeroR())", "--cv", "3", "--json", "--predictions", str(scored)]
    )
    cells = np.genfromtxt(scored, delimiter=",", names=True)
    inside = (cells["low"] <= cells["actual"]) & (cells["actual"] <= cells["high"])
    assert json.loads(capsys.readouterr().out)["coverage"] == pytest.approx(inside.mean())
