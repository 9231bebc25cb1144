"""A result with ranges, from the errors at hand and without training again."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from algorithms.core import KauriError, Learner, Model, Run
from algorithms.core.blocks import Blocks
from algorithms.core.matching import conform
from algorithms.core.notation import parse_as
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.evaluation.result import Evaluation
from algorithms.filters.filtered import Filtering
from algorithms.meta.wrappers.layers import layers
from algorithms.meta.wrappers.margins import HeldOutErrors, Margins
from algorithms.meta.wrappers.with_range import INNER_FOLDS, RangedModel, WithRange

FEWEST_ROWS = 20
EARLIEST = "The earliest tested rows have no range, because there are no earlier errors to learn it from."


def ranged_part(model: Model) -> RangedModel | None:
    return next((layer for layer in layers(model) if isinstance(layer, RangedModel)), None)


def objection_to_ranges(evaluation: Evaluation) -> str:
    """Empty if they can be added."""
    if evaluation.task != "number":
        return "Only a predicted number can have a range."
    if ranged_part(evaluation.model):
        return "These predictions have ranges already."
    if evaluation.protocol.mode == "training" or evaluation.protocol.filters_on_all:
        return "A range needs the errors on rows that the model has not seen. Test it by cross-validation first."
    if len(np.unique(evaluation.predictions.row_numbers)) < FEWEST_ROWS:
        return f"A range needs the errors of at least {FEWEST_ROWS} tested rows."
    return ""


def with_ranges_added(
    evaluation: Evaluation, coverage: float, run: Run, allow_absent: Collection[str] = ()
) -> Evaluation:
    """The model learns its ranges from all the errors, but each tested row gets its range from other rows' errors."""
    if objection := objection_to_ranges(evaluation):
        raise KauriError(objection)
    model, predictions, errors = evaluation.model, evaluation.predictions, _errors(evaluation, run, allow_absent)
    low, high = np.full((2, len(predictions)), np.nan)
    for fold in inner_cross_validation(errors.table, INNER_FOLDS, run.part(0)):
        if errors.table.weights[fold.training].any():
            margins = Margins.learnt(errors.take(fold.training), coverage, run.part(0.8 / INNER_FOLDS, quiet=True))
            cues = errors.table.take(fold.test)
            low[fold.test], high[fold.test] = margins.around(predictions.decisions[fold.test], cues, run.part(0))
    learner = _with_range(parse_as(model.origin.learner, Learner), coverage)
    origin = replace(model.origin, learner=learner.notation(full=True))
    warnings = list(evaluation.warnings)
    margins = Margins.learnt(errors, coverage, run.part(0.2).noting(warnings))
    if np.isnan(low).any():
        warnings.append(EARLIEST)
    return replace(
        evaluation,
        model=RangedModel(model.schema, model, margins, origin=origin),
        learner=evaluation.learner and learner,
        predictions=replace(predictions, low=low, high=high),
        warnings=tuple(warnings),
    )


def _errors(evaluation: Evaluation, run: Run, allow_absent: Collection[str]) -> HeldOutErrors:
    model, predictions, tested = evaluation.model, evaluation.predictions, evaluation.tested
    order = np.argsort(tested.row_numbers, kind="stable")
    rows = tested.take(order[np.searchsorted(tested.row_numbers[order], predictions.row_numbers)])
    if rows.blocks is None and evaluation.protocol.mode == "bootstrap":  # it tests a row several times
        rows = replace(rows, blocks=Blocks("group", rows.row_numbers))
    spared = [model.schema[index].name for index in model.spares()]
    rows = conform(rows, model.schema, model.uses(), run.part(0, quiet=True), [*allow_absent, *spared])
    return HeldOutErrors.of(model, rows, predictions.decisions, predictions.actual)


def _with_range(learner: Learner, coverage: float) -> Learner:
    """Filters stay outermost in the notation, as in any run."""
    if isinstance(learner, Filtering):
        return replace(learner, base=_with_range(learner.base, coverage))
    return WithRange(base=learner, coverage=coverage)
