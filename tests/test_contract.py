"""What every learner of the catalog must do. A new one is tested here without a line being added."""

import os
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from algorithms import Auto, KauriError, Learner, evaluate, registry
from algorithms.core import Attribute, Dataset
from algorithms.core.options import REQUIRED
from kauri_io import load_model, save_model
from tests.support import DATA, mixed, quiet, table
from workbench.views.base.viewer import Choice, Slider
from workbench.views.catalog import explanation_exhibits, views_of
from workbench.views.results.viewing import viewer_of


def variants(kind):
    """The defaults or the learner's own example, and then every other choice and switch, one at a time."""
    base = registry.parse(kind.example, Learner) if kind.example else kind()
    yield base
    for spec in kind.options():
        for value in spec.choices or ((False, True) if spec.type is bool else ()):
            if value != getattr(base, spec.name):
                try:
                    yield replace(base, **{spec.name: value})
                except KauriError:
                    continue  # it needs another option as well


KINDS = registry.entries(Learner)
DEFAULTS = [(next(variants(kind)), task) for kind in KINDS for task in sorted(next(variants(kind)).tasks())]
VARIANTS = [learner for kind in KINDS for learner in variants(kind)]
VARIANTS.remove(Auto(effort="thorough"))  # it is slow, and only adds learners that are tested here anyway
ALL = [(learner, task) for learner in VARIANTS for task in sorted(learner.tasks())]

defaults = pytest.mark.parametrize(("learner", "task"), DEFAULTS, ids=str)
every_variant = pytest.mark.parametrize(("learner", "task"), ALL, ids=str)


@cache
def trained(learner, task):
    return learner.fit(mixed(task), quiet(jobs=1))


def assert_sound(predictions):
    assert np.isfinite(predictions.scores).all()
    if predictions.classes:
        assert (predictions.scores >= 0).all()
        assert predictions.scores.sum(axis=1) == pytest.approx(1)
        assert ((predictions.decisions >= -1) & (predictions.decisions < len(predictions.classes))).all()


@pytest.mark.parametrize("kind", KINDS)
def test_has_help_and_a_family(kind):
    assert kind.summary().endswith(".") and len(kind.summary()) <= 90
    assert kind.family in registry.FAMILIES
    assert all(spec.option.help.endswith(".") for spec in kind.options())
    assert kind.example or all(spec.default is not REQUIRED for spec in kind.options())


@every_variant
def test_notation_reads_back_and_is_python(learner, task):
    for text in (repr(learner), learner.notation(full=True)):
        assert registry.parse(text, Learner) == learner
        compile(text, "notation", "eval")


@every_variant
def test_scores_are_sound_and_the_same_for_any_jobs(learner, task):
    new = mixed(task, seed=1, nulls=0.3)
    alone = trained(learner, task).predict(new, quiet(jobs=1))
    assert_sound(alone)
    assert np.array_equal(learner.fit(mixed(task), quiet(jobs=3)).predict(new, quiet(jobs=3)).scores, alone.scores)


@every_variant
def test_a_saved_model_is_the_same_model(learner, task, tmp_path):
    model, new = trained(learner, task), mixed(task, seed=1)
    save_model(model, tmp_path / "m.kauri")
    loaded = load_model(tmp_path / "m.kauri")
    assert loaded.describe() == model.describe() != ""
    assert loaded.predict(new, quiet()).to_frame().equals(model.predict(new, quiet()).to_frame())
    assert registry.parse(loaded.origin.learner, Learner) == learner


@defaults
def test_a_model_of_format_1_still_predicts_the_same(learner, task):
    """For a new learner, write its files once with KAURI_NEW_FIXTURES=1. Released ones never change."""
    path = DATA / "models" / "v1" / f"{learner.name}-{task}.kauri"
    new = mixed(task, rows=12, seed=1)
    if not path.exists() and os.environ.get("KAURI_NEW_FIXTURES"):
        save_model(trained(learner, task), path)
        np.savetxt(path.with_suffix(".txt"), trained(learner, task).predict(new, quiet()).scores, "%.10g")
    expected = np.loadtxt(path.with_suffix(".txt"), ndmin=2)
    assert load_model(path).predict(new, quiet()).scores == pytest.approx(expected, abs=1e-8)


@every_variant
def test_prediction_ignores_the_target_and_the_order_of_columns(learner, task):
    model, new = trained(learner, task), mixed(task, seed=1)
    expected = model.predict(new, quiet()).scores
    shuffled = new.with_fields({5: (new.schema.target, new.target[::-1])})
    assert np.array_equal(model.predict(shuffled, quiet()).scores, expected)
    assert np.array_equal(model.predict(Dataset.of(new.fields()[-2::-1]), quiet()).scores, expected)


@every_variant
def test_an_explanation_adds_up_to_its_prediction(learner, task):
    model, new = trained(learner, task), mixed(task, rows=8, seed=2, nulls=0.25)
    for row, scores in enumerate(model.predict(new, quiet()).scores):
        explanation = model.explain(new, row, quiet())
        assert explanation.scores() == pytest.approx(scores, abs=1e-7)
        assert all(part.text() for part in explanation_exhibits(model, explanation, quiet()))


@every_variant
def test_views_build_at_both_ends_of_every_control(learner, task):
    model = trained(learner, task)
    for view in views_of(model):
        viewer = viewer_of(model, quiet(), mixed(task), mixed(task, seed=1), {})
        assert all(exhibit.text(5) for exhibit in view.build(viewer))
        for name, (control, _) in viewer.controls.items():
            last = len(control.items) - 1 if isinstance(control, Choice) else True
            for value in (control.low, control.high) if isinstance(control, Slider) else (0, last):
                assert view.build(viewer_of(model, quiet(), mixed(task), mixed(task, seed=1), {name: value}))
        try:
            assert view.build(viewer_of(model, quiet(), None, None, {}))
        except KauriError as error:
            assert "rows" in str(error)


@defaults
def test_an_unseen_label_counts_as_missing(learner, task):
    model, new = trained(learner, task), mixed(task, seed=1)
    strange = new.with_fields({1: (Attribute("colour", "nominal", ("mauve",)), np.zeros(len(new)))})
    blank = new.with_fields({1: (new.schema[1], np.full(len(new), -1))})
    assert np.array_equal(model.predict(strange, quiet()).scores, model.predict(blank, quiet()).scores)
    assert len(model.predict(new.take(slice(0)), quiet())) == 0


@defaults
def test_beats_the_baseline_or_is_one(learner, task):
    if learner.name == "HandTree":  # it is the baseline until someone gives it a split
        learner = replace(learner, splits=["size <= 0"])
    result = evaluate(learner, mixed(task, rows=240), quiet(), split=66)
    if task == "class":
        assert result.measures.accuracy >= result.baseline.accuracy + 0.1 * (learner.family != "Baselines")
    else:
        assert result.measures.rmse <= result.baseline.rmse * (1 if learner.family == "Baselines" else 0.95)


def degenerate(task):
    y = ["a", "b", "a", "b", "b", "a", "a", "b"] if task == "class" else [1.5, 2.5, 1.0, 3.0, 2.0, 0.5, 1.2, 3.3]
    x = [1.0, 2, 3, 4, 5, 6, 7, 8]
    whole = mixed(task)
    yield "one row", table(x=x[:1], c=["u"], y=y[:1])
    yield "one class", table(x=x, y=y[:1] * 8)
    yield "no inputs", table(y=y)
    yield (
        "all null",
        table(x=[None] * 8, y=y).spliced(
            {0: [(Attribute("x"), np.full(8, np.nan)), (Attribute("c", "nominal"), np.full(8, -1))]}
        ),
    )
    yield "constant and copied", table(k=[7.0] * 8, c=["u"] * 8, x=x, copy=x, y=y)
    yield "huge", table(x=[1e12 + v for v in x], z=[1e100 * v for v in x], tiny=[1e-100 * v for v in x], y=y)
    yield "a label per row", table(c=list("stuvwxyz"), y=y)
    yield "zero weights", table(weights=[0, 0, 0, 1, 0.5, 2, 0, 1e-3], x=x, y=y)
    yield "missing targets", table(x=x, y=[*y[:5], None, None, None])
    yield "absent class", whole.take(whole.target != 1)


@every_variant
def test_degenerate_data_gives_a_sound_model_or_a_clear_refusal(learner, task):
    for name, data in degenerate(task):
        try:
            model = learner.fit(data, quiet(jobs=1))
        except KauriError:
            assert name in ("one row", "no inputs", "zero weights", "missing targets"), name
            continue
        assert_sound(model.predict(data, quiet()))
        assert model.describe() and model.explain(data, 0, quiet()).table().text(), name
