"""Train a learner, score it on rows that it has not seen, and put the baseline beside it."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.checks.finding import Finding, worst_first
from algorithms.checks.overlap import overlap_finding, seen_in_training
from algorithms.core import Dataset, Floats, KauriError, Learner, Model, Predictions, Run, first_highest, wording
from algorithms.core.blocks import Fold
from algorithms.core.memory import require_room, with_room_to_train
from algorithms.core.ranges import ranges_of
from algorithms.core.stored import stored_bytes
from algorithms.evaluation.measures import Measures, headline, measure
from algorithms.evaluation.protocols import Protocol
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.unlabelled import require_labels
from algorithms.filters.filtered import FilteredModel, Filtering
from algorithms.filters.skewing import restores_shares

FOLD_MODEL_BYTES = 100_000_000  # past this, a fold's model is trained again when someone asks for it


class FoldTrained(NamedTuple):
    """Published to the run, for whoever wants to look at a fold's model before it may be dropped."""

    place: int
    folds: int
    model: Model
    data: Dataset
    rows: Fold
    run: Run


def evaluate_by(
    protocol: Protocol,
    learner: Learner,
    data: Dataset,
    run: Run,
    read_test: Callable[[Model, Run], Dataset] | None = None,
    allow_absent: Collection[str] = (),
) -> Evaluation:
    """A test file is read only once there is a model, since the model says how to read it."""
    warnings: list[str] = []
    run = run.noting(warnings)
    data = learner.settle(protocol.blocked(data), run)
    if protocol.filters_on_all and protocol.resamples and isinstance(learner, Filtering):
        return _evaluate_filtered_first(protocol, learner, data, run)
    protocol = replace(protocol, filters_on_all=False)
    started = time.perf_counter()
    folds = protocol.folds(data, run.part(0)) if protocol.resamples else ()
    folding_seconds, started = time.perf_counter() - started, time.perf_counter()
    _require_room_for_scores(data, folds)
    share = 1 / (len(folds) + 1) if folds else 0.8
    run.announce("training on all rows")
    model = learner.fit(data, run.part(share)).with_ranges(data, run)
    trained = time.perf_counter()
    if folds:
        evaluation = _evaluate_folds(protocol, learner, model, data, folds, run.part(1 - share))
    elif read_test is None:
        run.announce("testing")
        evaluation = evaluate_model(model, data, run.part(1 - share), allow_absent)
    else:
        test = read_test(model, run.part(0))
        run.announce("testing")
        evaluation = evaluate_beside(model, data, test, run.part(1 - share), allow_absent, protocol.duplicates)
    seconds = {"train": trained - started, "evaluate": time.perf_counter() - trained + folding_seconds}
    return replace(
        evaluation,
        protocol=protocol,
        data=data,
        learner=learner,
        seed=run.seed,
        seconds=seconds,
        warnings=tuple(warnings),
    )


def _require_room_for_scores(data: Dataset, folds: Sequence[Fold]) -> None:
    """Each score is held twice: with its fold, and with those of all folds."""
    tested, classes = sum(len(fold.test) for fold in folds), len(data.schema.classes)
    if classes:
        work = f"Keeping the probabilities of {classes:,} classes for {tested:,} tested rows"
        require_room(work, data, 2 * 8 * tested * classes, "Use fewer rows or classes, or test on a smaller part.")


def _evaluate_filtered_first(protocol: Protocol, learner: Filtering, data: Dataset, run: Run) -> Evaluation:
    warnings: list[str] = []
    run = run.noting(warnings)
    run.warn("The filters were fitted on all rows, test rows included, so these figures are optimistic.")
    stages, filtered = learner.fit_filters(data, run.part(0.1))
    inner = evaluate_by(Protocol(protocol.mode, protocol.amount), learner.base, filtered, run.part(0.9))
    origin = replace(inner.model.origin, learner=learner.notation(full=True), ranges=ranges_of(data))
    model: Model = FilteredModel(data.schema.for_model, stages, inner.model, origin=origin)
    if any(map(restores_shares, learner.filters)):  # the tested rows were balanced too, but new rows will not be
        model = learner.fit(data, run.part(0, quiet=True))
    return replace(
        inner,
        model=model,
        protocol=protocol,
        data=data,
        learner=learner,
        warnings=tuple(warnings),
    )


def evaluate_beside(
    model: Model,
    training: Dataset,
    test: Dataset,
    run: Run,
    allow_absent: Collection[str],
    without_copies: bool = False,
) -> Evaluation:
    """As `evaluate_model`, where the training rows are at hand, so that their copies among the test rows show."""
    require_labels(model, test, run, allow_absent)
    seen = seen_in_training(training, test, run)
    if not seen.any():
        return evaluate_model(model, test, run, allow_absent)
    overlap = overlap_finding(test, seen, left_out=without_copies)
    evaluation = evaluate_model(model, test.take(~seen) if overlap.heeded else test, run, allow_absent)
    return replace(evaluation, findings=worst_first([overlap, *evaluation.findings]))


def evaluate_model(model: Model, test: Dataset, run: Run, allow_absent: Collection[str] = ()) -> Evaluation:
    """Score a trained model on a test file."""
    require_labels(model, test, run, allow_absent)
    warnings: list[str] = []
    run = run.noting(warnings)
    predictions = model.predict(test, run, allow_absent=allow_absent)
    labelled, target = predictions.labelled(), wording.quoted(model.schema.target.name)
    if not predictions.weights[labelled].any():
        raise KauriError(f"{test.name or 'The test data'} has no values of the target {target} to test against.")
    if not labelled.all():
        run.warn(f"Left out: {wording.count(int((~labelled).sum()), 'row')} without a value for the target {target}.")
    predictions = predictions.take(labelled)
    evaluation = summarise(model, predictions, np.array([model.origin.prior]), test, run)
    far = model.far_rows(test, run.part(0, quiet=True), allow_absent)
    findings = tuple(Finding("far", each.column, each.text, rows=each.row_numbers) for each in far)
    return replace(evaluation, seed=model.origin.seed, warnings=tuple(warnings), findings=findings)


def score_fold(learner: Learner, data: Dataset, fold: Fold, run: Run) -> tuple[Model, Predictions, float]:
    """The fold's model, its predictions for the test rows that have a target, and the seconds that it trained."""
    training, test, started = data.take(fold.training), data.take(fold.test), time.perf_counter()
    model, seconds = learner.fit(training, run.part(0.9)), time.perf_counter() - started
    return model, model.predict(test.take(test.labelled()), run.part(0.1)), seconds


def _evaluate_folds(
    protocol: Protocol, learner: Learner, model: Model, data: Dataset, folds: Sequence[Fold], run: Run
) -> Evaluation:
    keep = stored_bytes(model) * len(folds) <= FOLD_MODEL_BYTES

    def one_fold(index: int, fold_run: Run) -> tuple[Model | None, Predictions, tuple[float, ...]]:
        try:
            fitted, predictions, _ = score_fold(learner, data, folds[index], fold_run)
        except KauriError as error:
            raise KauriError(f"In fold {index + 1} of {len(folds):,}: {error}") from None
        run.publish(FoldTrained(index, len(folds), fitted, data, folds[index], fold_run))
        return fitted if keep else None, predictions, fitted.origin.prior

    # The final model has given the warnings that a fold would repeat.
    scored = with_room_to_train(data, run).map(one_fold, range(len(folds)), noun="fold", quiet=True)
    models, parts, priors = zip(*scored, strict=True)
    predictions = Predictions.pooled(parts)
    if not predictions.weights.any():
        raise KauriError(f"The {protocol.text()} leaves no row with a target to test on.")
    evaluation = summarise(model, predictions, np.array(priors), data, run)
    estimate = estimate_632(model, data, predictions, run) if protocol.mode == "bootstrap" else None
    return replace(evaluation, fold_models=models if keep else (), estimate_632=estimate)


def estimate_632(model: Model, data: Dataset, left_out: Predictions, run: Run) -> float:
    seen = model.predict(data.take(data.labelled()), run.part(0, quiet=True))
    return 0.632 * headline(left_out) + 0.368 * headline(seen)


def summarise(model: Model, predictions: Predictions, priors: Floats, tested: Dataset, run: Run) -> Evaluation:
    """`priors` has the baseline's scores for each fold."""
    overall = np.array(model.origin.prior)
    return Evaluation(
        model=model,
        protocol=Protocol("test", 0),
        predictions=predictions,
        measures=measure(predictions, run),
        baseline=_baseline(predictions, priors, run),
        baseline_answer=predictions.classes[first_highest(overall)] if predictions.classes else "the mean",
        tested=tested,
    )


def _baseline(predictions: Predictions, priors: Floats, run: Run) -> Measures:
    rows = len(predictions)
    folds = np.zeros(rows, np.int32) if predictions.folds is None else predictions.folds
    if predictions.classes:
        # The rows of one fold and class all get the same answer, so one of them can carry their weight.
        groups = folds.astype(np.int64) * len(predictions.classes) + predictions.actual
        members = np.full(groups.max() + 1, -1)
        members[groups] = np.arange(rows)
        weights, members = np.bincount(groups, predictions.weights)[members >= 0], members[members >= 0]
        predictions, folds = replace(predictions.take(members), weights=weights.astype(np.float64)), folds[members]
    answers = first_highest(priors) if predictions.classes else priors[:, 0]
    priors = np.pad(priors, ((0, 0), (0, predictions.scores.shape[1] - priors.shape[1])))
    return replace(measure(replace(predictions, scores=priors[folds], decisions=answers[folds]), run), instances=rows)
