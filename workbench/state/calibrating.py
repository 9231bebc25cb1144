"""A result again, with calibrated probabilities."""

from dataclasses import replace

from algorithms.core import Run
from algorithms.evaluation.checked import evaluate_checked
from algorithms.meta.wrappers.calibrated import with_calibration
from algorithms.meta.wrappers.layers import calibrated_part
from algorithms.meta.wrappers.redeciding import PICKED
from workbench.state.results import Result


def objection_to_calibrating(result: Result) -> str:
    """Empty if it can be done."""
    evaluation = result.evaluation
    if calibrated_part(result.model):
        return "These probabilities are calibrated already."
    if evaluation is None or evaluation.learner is None or evaluation.data is None:
        return "Calibrating needs the training rows, which a saved model does not keep."
    return ""


def calibrated(result: Result, run: Run) -> Result:
    """Trained and tested again, since a correction fitted to the scored rows would flatter itself on them."""
    before, new = result.evaluation, result.new_file
    assert before is not None and before.learner is not None and before.data is not None
    read_test = (lambda *_: before.tested) if before.protocol.mode == "test" else None
    learner, allow_absent = with_calibration(before.learner), new.allow_absent if new else ()
    evaluation = evaluate_checked(before.protocol, learner, before.data, run, read_test, allow_absent)
    if PICKED in before.warnings:
        evaluation = replace(evaluation, warnings=(*evaluation.warnings, PICKED))
    return Result.of(
        evaluation, recipe=result.recipe, new_file=new, source=result.source, tested_source=result.tested_source
    )
